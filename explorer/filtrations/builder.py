"""The filtration that named settings ask for."""

from typing import Any

from explorer.datasets import Dataset, Image, PointCloud
from explorer.errors import InputError
from explorer.filtrations.cubical import cubical
from explorer.filtrations.degree_rips import degree_rips
from explorer.filtrations.density import BANDWIDTHS, density_surface
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.function_rips import function_rips


def _density_surface(data: Any, bandwidth: float | None = None) -> Filtration:
    """`bandwidth` is the greatest; the least keeps its default share of that."""
    if bandwidth is None or not isinstance(data, PointCloud) or data.points.shape[1] not in BANDWIDTHS:
        return density_surface(data)
    low, high = BANDWIDTHS[data.points.shape[1]]
    return density_surface(data, bandwidths=(low * (bandwidth / high), bandwidth))


BUILDERS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "function-rips": (
        function_rips,
        ("function", "reverse", "neighbours", "bandwidth", "power", "max_scale"),
    ),
    "degree-rips": (degree_rips, ("max_scale", "degree_step")),
    "cubical": (cubical, ("reverse",)),
    "density-surface": (_density_surface, ("bandwidth",)),
}


def build(data: Dataset | Filtration, filtration: str | None = None, **given: Any) -> Filtration:
    """With no `filtration`, the one that suits the data and the settings. These override a file's own."""
    if isinstance(data, Filtration):
        return _rebuilt(data, filtration, given)
    filtration = filtration or _implied(given) or ("cubical" if isinstance(data, Image) else "function-rips")
    if filtration not in BUILDERS:
        raise InputError(f"filtration must be one of {', '.join(BUILDERS)}, not {filtration!r}.")
    if isinstance(data, Image) and filtration != "cubical":
        raise InputError(
            f"An image takes the cubical filtration, not {filtration}; its channels are the parameters."
        )
    builder, takes = BUILDERS[filtration]
    for name in given:
        if name not in takes:
            raise InputError(f"{name} does not apply to the {filtration} filtration; leave it unset.")
    return builder(data, **given)


def _implied(given: dict[str, Any]) -> str | None:
    return "function-rips" if "function" in given else "degree-rips" if "degree_step" in given else None


def _rebuilt(original: Filtration, filtration: str | None, given: dict[str, Any]) -> Filtration:
    if not given and filtration in (None, original.name):
        return original
    if original.dataset is None:
        raise InputError(
            f"{next(iter(given), 'filtration')} does not apply: the file gives a whole {original.name}. "
            "Leave it unset."
        )
    filtration = filtration or _implied(given) or original.name
    same = filtration == original.name and given.get("function") in (None, original.settings.get("function"))
    takes = BUILDERS[filtration][1] if filtration in BUILDERS else ()
    kept = {
        name: original.settings[name]
        for name in takes
        if name in original.settings and (same or name == "max_scale")
    }
    if "max_scale" in kept:
        kept["max_scale"] = original.given_cap
    return build(original.dataset, filtration, **(kept | given)).with_defaults(degree=original.default_degree)
