"""Cohorts of landscapes, and what can be inferred from them."""

from explorer.statistics.comparison import Comparison, Options
from explorer.statistics.geometry import (
    distance_matrix,
    interleaving_lower_bound,
    kernel,
    mean_landscape,
    sample_map,
)
from explorer.statistics.run import compare
from explorer.statistics.transformer import LandscapeTransformer

__all__ = [
    "Comparison",
    "LandscapeTransformer",
    "Options",
    "compare",
    "distance_matrix",
    "interleaving_lower_bound",
    "kernel",
    "mean_landscape",
    "sample_map",
]
