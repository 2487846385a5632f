"""What the report's and the dashboard's heatmaps share."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from explorer.statistics.results import Integrals

DOTTED = "dotted: limited by max_scale"
SLICED = "Heatmaps show the first two axes, with the others at their last node; tests use the whole grid."


def plane(landscape: xr.DataArray, k: int) -> xr.DataArray:
    """λ(k) over the first two axes, with the others at the end to which they run."""
    downward = landscape.attrs.get("downward", [False] * (landscape.ndim - 1))
    return landscape[(k - 1, slice(None), slice(None), *(0 if down else -1 for down in downward[2:]))]


def against_count(counts: np.ndarray | None, integrals: Integrals) -> tuple[np.ndarray, list[str]]:
    """What to plot each sample's integral against, and the axes' labels: its count, if counts differ."""
    label = f"integral of λ{integrals['k']}"
    if counts is None or not np.ptp(counts):
        return np.arange(1, len(integrals["samples"]) + 1), ["sample, in order", label]
    return counts, ["points", label]


def by_group(distances: np.ndarray, groups: list[str]) -> xr.DataArray:
    """The distance matrix with each group's samples together, as a plane to draw."""
    order, places = np.argsort(groups, kind="stable"), np.arange(1, len(groups) + 1)
    return xr.DataArray(distances[np.ix_(order, order)], {"sample": places, "other sample": places})


def axis_labels(values: xr.DataArray) -> list[str]:
    units = values.attrs.get("units", ("", ""))
    return [f"{axis} ({unit})" if unit else str(axis) for axis, unit in zip(values.dims, units, strict=False)]


def pixel_edges(nodes: np.ndarray) -> np.ndarray:
    half = (nodes[1] - nodes[0]) / 2 if len(nodes) > 1 else 0.5
    return np.r_[nodes - half, nodes[-1] + half]


def boundary(inside: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Rows (x0, y0, x1, y1): the pixels' edges that part the inside from the outside."""
    i, j = np.nonzero(np.diff(inside, axis=0, prepend=False, append=False))
    m, n = np.nonzero(np.diff(inside, axis=1, prepend=False, append=False))
    return np.r_[np.c_[x[i], y[j], x[i], y[j + 1]], np.c_[x[m], y[n], x[m + 1], y[n]]]


def padded(values: Sequence[float] | np.ndarray) -> tuple[float, float]:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = 0.06 * ((high - low) or abs(high) or 1)
    return low - room, high + room


def spread_out(count: int) -> np.ndarray:
    """Small steps sideways, so that equal values do not hide each other."""
    return 0.4 * (np.arange(count) * 0.618 % 1 - 0.5) * (count > 1)


def shorten(name: str, width: int) -> str:
    return name if len(name) <= width else name[: width - 1] + "…"
