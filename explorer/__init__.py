"""Exact multiparameter persistence landscapes."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from explorer.version import __version__

if TYPE_CHECKING:
    from explorer.collections.collection import collect as collect
    from explorer.comparing import compare as compare
    from explorer.dashboard.notebook import explore as explore
    from explorer.data import DistanceMatrix as DistanceMatrix
    from explorer.data import Image as Image
    from explorer.data import PointCloud as PointCloud
    from explorer.data.graph import Graph as Graph
    from explorer.errors import InputError as InputError
    from explorer.errors import LimitError as LimitError
    from explorer.filtrations import Declaration as Declaration
    from explorer.filtrations import chain_complex as chain_complex
    from explorer.filtrations import density_surface as density_surface
    from explorer.filtrations import simplicial_complex as simplicial_complex
    from explorer.filtrations.core_delaunay import core_delaunay as core_delaunay
    from explorer.filtrations.cubical import cubical as cubical
    from explorer.filtrations.degree_rips import degree_rips as degree_rips
    from explorer.filtrations.delay import delay_embedding as delay_embedding
    from explorer.filtrations.foreign import from_multipers as from_multipers
    from explorer.filtrations.function_delaunay import function_delaunay as function_delaunay
    from explorer.filtrations.function_rips import function_rips as function_rips
    from explorer.filtrations.gradients import gradient as gradient
    from explorer.filtrations.lower_star import lower_star as lower_star
    from explorer.formats import read as read
    from explorer.formats import write_landscape as write_landscape
    from explorer.formats import write_scc as write_scc
    from explorer.formats.saved import read_landscape as read_landscape
    from explorer.landscapes import Axis as Axis
    from explorer.landscapes import distance as distance
    from explorer.landscapes import integral as integral
    from explorer.landscapes import limited as limited
    from explorer.landscapes import norm as norm
    from explorer.landscapes import peaks as peaks
    from explorer.landscapes.measures import distance_error as distance_error
    from explorer.landscapes.measures import integral_error as integral_error
    from explorer.landscapes.ranks import rank_from_landscapes as rank_from_landscapes
    from explorer.modules import rectangles as rectangles
    from explorer.modules.interval_distances import bottleneck_distance as bottleneck_distance
    from explorer.modules.interval_distances import wasserstein_distance as wasserstein_distance
    from explorer.modules.matching import matching_distance as matching_distance
    from explorer.modules.staircases import intervals as intervals
    from explorer.recipe import Settings as Settings
    from explorer.simulating import chance as chance
    from explorer.statistics import LandscapeTransformer as LandscapeTransformer
    from explorer.tissue.loops import loops as loops
    from explorer.tissue.maps import slide_map as slide_map

# Resolved on first use, so that the command line starts without numba or Panel.
_HOMES = {
    "InputError": "errors",
    "LimitError": "errors",
    "PointCloud": "data",
    "DistanceMatrix": "data",
    "Image": "data",
    "Axis": "landscapes",
    "distance": "landscapes",
    "integral": "landscapes",
    "distance_error": "landscapes.measures",
    "integral_error": "landscapes.measures",
    "limited": "landscapes",
    "norm": "landscapes",
    "peaks": "landscapes",
    "rectangles": "modules",
    "Declaration": "filtrations",
    "function_rips": "filtrations",
    "degree_rips": "filtrations",
    "cubical": "filtrations",
    "density_surface": "filtrations",
    "simplicial_complex": "filtrations",
    "chain_complex": "filtrations",
    "Graph": "data.graph",
    "delay_embedding": "filtrations.delay",
    "function_delaunay": "filtrations.function_delaunay",
    "core_delaunay": "filtrations.core_delaunay",
    "lower_star": "filtrations.lower_star",
    "from_multipers": "filtrations.foreign",
    "intervals": "modules.staircases",
    "bottleneck_distance": "modules.interval_distances",
    "wasserstein_distance": "modules.interval_distances",
    "matching_distance": "modules.matching",
    "rank_from_landscapes": "landscapes.ranks",
    "gradient": "filtrations.gradients",
    "read": "formats",
    "read_landscape": "formats.saved",
    "write_landscape": "formats",
    "write_scc": "formats",
    "Settings": "recipe",
    "collect": "collections.collection",
    "chance": "simulating",
    "compare": "comparing",
    "loops": "tissue.loops",
    "slide_map": "tissue.maps",
    "LandscapeTransformer": "statistics",
    "explore": "dashboard.notebook",
}
__all__ = [*_HOMES, "__version__"]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"explorer.{_HOMES[name]}"), name)
    if name.startswith("_") or not find_spec(f"explorer.{name}"):
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return import_module(f"explorer.{name}")


def __dir__() -> list[str]:
    return __all__
