"""From datasets to filtrations."""

from explorer.filtrations.builder import build
from explorer.filtrations.cells import ChainComplex, chain_complex
from explorer.filtrations.cubical import Cubical, cubical
from explorer.filtrations.declaration import Declaration, declarations
from explorer.filtrations.degree_rips import DegreeRips, degree_rips
from explorer.filtrations.density import DensitySurface, density_surface
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.function_rips import FunctionRips, function_rips
from explorer.filtrations.functions import FUNCTIONS
from explorer.filtrations.representatives import Representative
from explorer.filtrations.simplicial import SimplicialComplex, simplicial_complex

__all__ = [
    "FUNCTIONS",
    "ChainComplex",
    "Cubical",
    "Declaration",
    "DegreeRips",
    "DensitySurface",
    "Filtration",
    "FunctionRips",
    "Representative",
    "SimplicialComplex",
    "build",
    "chain_complex",
    "cubical",
    "declarations",
    "degree_rips",
    "density_surface",
    "function_rips",
    "simplicial_complex",
]
