"""Grids, the values that barcodes give on them, and what is measured of those values."""

from explorer.landscapes.grid import Axis, Box, Grid, fit_weights, normalised_weights
from explorer.landscapes.measures import (
    distance,
    integral,
    limited,
    norm,
    peaks,
    require_comparable,
    trapezoid_weights,
)
from explorer.landscapes.tents import heights

__all__ = [
    "Axis",
    "Box",
    "Grid",
    "distance",
    "fit_weights",
    "heights",
    "integral",
    "limited",
    "norm",
    "normalised_weights",
    "peaks",
    "require_comparable",
    "trapezoid_weights",
]
