"""Cohorts of landscapes, and what can be inferred from them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.statistics.geometry import distance_matrix as distance_matrix
    from explorer.statistics.geometry import interleaving_lower_bound as interleaving_lower_bound
    from explorer.statistics.geometry import kernel as kernel
    from explorer.statistics.geometry import mean_landscape as mean_landscape
    from explorer.statistics.geometry import sample_map as sample_map
    from explorer.statistics.transformer import LandscapeTransformer as LandscapeTransformer

# Resolved on first use, so that a worker starts without scikit-learn.
_HOMES = {
    "distance_matrix": "geometry",
    "interleaving_lower_bound": "geometry",
    "kernel": "geometry",
    "mean_landscape": "geometry",
    "sample_map": "geometry",
    "LandscapeTransformer": "transformer",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
