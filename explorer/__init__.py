"""Exact multiparameter persistence landscapes."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Resolved on first use, so that the command line starts without numba or Panel.
_HOMES = {
    "InputError": "errors",
    "LimitError": "errors",
    "PointCloud": "datasets",
    "DistanceMatrix": "datasets",
    "Image": "datasets",
    "Axis": "landscapes",
    "distance": "landscapes",
    "integral": "landscapes",
    "limited": "landscapes",
    "norm": "landscapes",
    "peaks": "landscapes",
    "rectangles": "modules",
    "function_rips": "filtrations",
    "degree_rips": "filtrations",
    "cubical": "filtrations",
    "density_surface": "filtrations",
    "simplicial_complex": "filtrations",
    "chain_complex": "filtrations",
    "read": "formats",
    "write_landscape": "formats",
    "write_scc": "formats",
    "Settings": "settings",
    "compare": "statistics",
    "LandscapeTransformer": "statistics",
    "explore": "dashboard",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES.values():
        return import_module(f"explorer.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
