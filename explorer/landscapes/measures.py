"""Integrals, norms, distances and peaks of landscapes, over their recorded box and range of k."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from explorer.errors import InputError
from explorer.landscapes.attributes import recorded
from explorer.landscapes.grid import checked_box, units_differ

if TYPE_CHECKING:
    from xarray import DataArray


def trapezoid_weights(nodes: np.ndarray, low: float = -np.inf, high: float = np.inf) -> np.ndarray:
    """w such that w · values is the integral from `low` to `high` of the values joined by straight lines."""
    nodes = np.asarray(nodes, float)
    if len(nodes) == 1:
        return np.ones(1)
    start, end = np.clip(low, nodes[:-1], nodes[1:]), np.clip(high, nodes[:-1], nodes[1:])
    middle = ((start - nodes[:-1]) + (end - nodes[:-1])) / 2 / np.diff(nodes)
    return np.r_[(end - start) * (1 - middle), 0] + np.r_[0, (end - start) * middle]


def limited(landscape: "DataArray") -> np.ndarray:
    """Where λ is all that max_scale leaves room for, so that the true value may be higher.

    Parameters
    ----------
    landscape : xarray.DataArray
        As `Module.landscape` gives it.

    Returns
    -------
    ndarray of bool
        Of the landscape's shape.
    """
    settings = recorded(landscape)
    if np.isinf(cap := float(settings.get("max_scale", np.inf))):
        return np.zeros(landscape.shape, bool)
    axes = len(settings["weights"])
    room = settings["weights"][0] * (cap - landscape[landscape.dims[-axes]].values)
    return landscape.values >= room.reshape(-1, *[1] * (axes - 1)) * (1 - 1e-9)


def first_ending(settings: Mapping[str, Any]) -> int:
    """The k of the first landscape of the bars that end, given a module's or a landscape's settings.

    In degree 0, the oldest cluster of a filtration never ends. Its tent is λ₁, which says only when the first
    point enters, and is so high that it would decide any sum, test or peak that it took part in.
    """
    # Data give simplices or cubes. A complex that is given cell by cell says whether it is like them.
    has_clusters = "filtration" in settings or settings.get("augmented")
    return 2 if settings.get("degree") == 0 and has_clusters else 1


def ending_levels(landscape: "DataArray") -> list[int]:
    """Its values of k from `first_ending` on. If it holds λ₁ alone, that is what was asked for."""
    levels = np.atleast_1d(landscape["k"]).tolist()
    return [k for k in levels if k >= first_ending(recorded(landscape))] or levels


def at_levels(landscape: "DataArray", k: int | Sequence[int]) -> "DataArray":
    """`.sel(k=k)`, for a landscape that threads share: pandas fills an index on first use, with no lock."""
    return landscape.isel(k=np.vectorize(landscape["k"].values.tolist().index, [int])(k))


def _with_k(landscape: "DataArray") -> "DataArray":
    """As it is, or after `.sel(k=1)`."""
    return landscape if "k" in landscape.dims else landscape.expand_dims("k")


def integral(landscape: "DataArray", region: Any = None, k: int | Sequence[int] | None = None) -> float:
    """The integral of λ over a region, summed over k.

    Parameters
    ----------
    landscape : xarray.DataArray
        As `Module.landscape` gives it.
    region : list of (low, high), optional
        One for each axis, inside the box. By default, the box.
    k : int or list of int, optional
        By default all, but for the λ₁ of degree 0, which is the cluster that never ends.

    Returns
    -------
    float
    """
    landscape = _with_k(landscape)
    axes = landscape.dims[1:]
    chosen = ending_levels(landscape) if k is None else np.atleast_1d(k).tolist()
    if not np.isin(chosen, landscape["k"].values).all():
        raise InputError(
            f"The landscape holds k up to {int(landscape['k'].max())}, not {k}; compute it with a larger k."
        )
    values = at_levels(landscape, chosen).values.sum(axis=0)
    sides = [(-np.inf, np.inf)] * len(axes) if region is None else checked_box(region, len(axes))
    for axis, (low, high) in zip(axes, sides, strict=True):
        nodes = landscape[axis].values
        slack = 1e-9 * np.ptp(nodes) + 1e-15 * abs(nodes).max()
        if region is not None and (low < nodes[0] - slack or high > nodes[-1] + slack):
            raise InputError(
                f"The region has {axis} from {low:g} to {high:g}, but the landscape is known only from "
                f"{nodes[0]:.12g} to {nodes[-1]:.12g}. Compute it on a box that holds the region."
            )
        values = np.tensordot(trapezoid_weights(nodes, low, high), values, 1)
    return float(values)


def norm(landscape: "DataArray", p: float = 2) -> float:
    """The p-norm of a landscape, over its box and all k.

    Parameters
    ----------
    landscape : xarray.DataArray
        As `Module.landscape` gives it.
    p : float
        From 1 to inf.

    Returns
    -------
    float
    """
    if not p >= 1:
        raise InputError(f"p must be 1 or more, or inf, not {p!r}.")
    top = float(abs(landscape).max())
    if top == 0 or np.isinf(p):
        return top
    return top * integral((abs(landscape) / top) ** p, k=landscape["k"].values.tolist()) ** (1 / p)


def require_comparable(a: "DataArray", b: "DataArray") -> None:
    if a.shape != b.shape:
        raise InputError(
            f"Landscapes of shapes {a.shape} and {b.shape} are incomparable; use one k and resolution."
        )
    for mine, theirs in zip(a.dims, b.dims, strict=True):
        nodes = a[mine].values
        if not np.allclose(nodes, b[theirs].values, rtol=0, atol=1e-12 * np.ptp(nodes)):
            raise InputError("Landscapes on different grids are incomparable; compute both on one box.")
    shared = {"weights": "weights", "downward": "directions", "max_scale": "max_scale", "degree": "degree"}
    for name, words in shared.items():
        first, second = (np.asarray(recorded(x).get(name, ()), float) for x in (a, b))
        if first.shape != second.shape or not np.allclose(first, second, rtol=1e-12, atol=0):
            raise InputError(f"The landscapes are incomparable; compute both with the same {words}.")
    if units_differ(*(recorded(x).get("units", ()) for x in (a, b))):
        raise InputError(
            "Landscapes in different units are incomparable; convert one's data to the other's unit."
        )


def distance(a: "DataArray", b: "DataArray", p: float = 2) -> float:
    """The p-landscape distance ‖a − b‖_p.

    Parameters
    ----------
    a, b : xarray.DataArray
        Landscapes with one grid, weights, degree and cap.
    p : float
        From 1 to inf.

    Returns
    -------
    float
    """
    require_comparable(a, b)
    return norm(a.copy(data=a.values - b.values), p)


def _steps(landscape: "DataArray") -> np.ndarray:
    """The grid's weighted steps. Across one, λ changes by no more than its length (Lemma 20)."""
    nodes = [landscape[axis].values for axis in _with_k(landscape).dims[1:]]
    return np.array([np.diff(side).max(initial=0) for side in nodes]) * recorded(landscape)["weights"]


def halved(landscapes: "DataArray") -> "DataArray":
    """As a grid with every other node would give them. What that changes estimates the grid's own error."""
    values = landscapes.values.copy()
    for axis in range(-len(recorded(landscapes)["weights"]), 0):
        nodes = np.moveaxis(values, axis, 0)
        nodes[1:-1:2] = (nodes[:-2:2] + nodes[2::2]) / 2
    return landscapes.copy(data=values)


def integral_error(landscape: "DataArray", region: Any = None, k: int | Sequence[int] | None = None) -> float:
    """A bound on how far `integral` is from that of the true landscape, whatever lies between the nodes.

    Parameters
    ----------
    landscape, region, k
        As in `integral`.

    Returns
    -------
    float
    """
    # The trapezoid rule reads a place from nodes that are, on average, at most half a step off on each axis.
    steps = _steps(landscape)
    return float(min(steps.max(), steps.sum() / 2)) * integral(
        landscape.copy(data=np.ones(landscape.shape)), region, k
    )


def distance_error(landscape: "DataArray", p: float = 2) -> float:
    """A bound on how far a p-landscape distance on this grid is from the true one over its box.

    Parameters
    ----------
    landscape : xarray.DataArray
        Either of the two.
    p : float

    Returns
    -------
    float
    """
    # Their difference is 2-Lipschitz, and each place counts with its nearest node, half a step off or less.
    return float(_steps(landscape).max()) * norm(landscape.copy(data=np.ones(landscape.shape)), p)


class Peak(NamedTuple):
    """If it is `capped`, max_scale cuts it off, and the true one may be higher."""

    k: int
    point: tuple[float, ...]
    height: float
    capped: bool


def peaks(landscape: "DataArray", count: int = 5) -> list[Peak]:
    """The highest local maxima over all k.

    A level ridge counts once, at its earliest grade. In degree 0 they are those of the clusters that end;
    for λ₁, give `landscape.sel(k=1)`.

    Parameters
    ----------
    landscape : xarray.DataArray
        As `Module.landscape` gives it.
    count : int

    Returns
    -------
    list of Peak
        Each has `k`, `point`, `height` and `capped`.
    """
    from scipy import ndimage

    landscape = at_levels(_with_k(landscape), ending_levels(landscape))
    sides = [landscape[axis].values for axis in landscape.dims[1:]]
    direction = np.where(recorded(landscape).get("downward", [False] * len(sides)), -1, 1)
    found: list[Peak] = []
    # A summit under the cap's slope lies between nodes, so the node beside it may be the one on that slope.
    cut_off = ndimage.maximum_filter1d(limited(landscape), 3, axis=1)
    for k, values, capped in zip(landscape["k"].values, landscape.values, cut_off, strict=True):
        if len(found) >= count > 0 and values.max() <= found[count - 1].height:
            continue
        # Rounded, since a ridge is level only to the last digits.
        level = np.round(values / (values.max() or 1), 9)
        summit = (level == ndimage.maximum_filter(level, 3, mode="nearest")) & (level > 0)
        # A ledge touches a node of its own height that has a higher neighbour.
        slope = ndimage.maximum_filter(np.where(summit, -1, level), 3, mode="nearest")
        labels, _ = ndimage.label(summit, np.ones((3,) * len(sides)))
        nodes = np.argwhere(summit & ~np.isin(labels, labels[summit & (slope == level)]))
        nodes = nodes[np.argsort(nodes @ direction, kind="stable")]
        nodes = nodes[np.unique(labels[*nodes.T], return_index=True)[1]]
        for node in nodes[np.argsort(-values[*nodes.T], kind="stable")[:count]]:
            point = tuple(float(side[i]) for side, i in zip(sides, node, strict=True))
            found.append(Peak(int(k), point, float(values[*node]), bool(capped[*node])))
        found.sort(key=lambda peak: (-peak.height, peak.k))
    return found[:count]
