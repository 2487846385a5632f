"""The tiles that a slide gets when the user gives none."""

import numpy as np

from explorer.data import PointCloud
from explorer.data.tissue import Tissue
from explorer.filtrations import FunctionRips
from explorer.recipe import Settings
from explorer.study.sharing import FEWEST_POINTS
from explorer.study.tiles import tiles_of
from explorer.study.windows import area_of
from explorer.tissue.loops import highest_loops

POINTS_A_TILE = 100
# Each point is in nine tiles; on a slide with more points than this, in four.
MANY_POINTS = 50_000
# The highest loop of such a slide is looked for among about so many of its points.
KEPT_POINTS = 20_000
# Wide tiles do not fit on narrow tissue. Those that are kept must hold this share of the points.
COVERED = 0.9


def _round_lengths(length: float) -> np.ndarray:
    """In order, from well below this one to above it."""
    powers = 10.0 ** (np.floor(np.log10(length)) + np.r_[-1:2])
    return np.outer(powers, [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8]).ravel()


def _thinned(filtration: FunctionRips, side: float) -> FunctionRips:
    """With the first point to enter each square.

    A loop that is much wider than one keeps its place and life.
    """
    order, squares = filtration._numbering, np.floor(filtration.dataset.array / side)
    return filtration._subset(np.sort(order[np.unique(squares[order] @ (1, 1j), return_index=True)[1]]))


def _loop_width(cloud: PointCloud, area: float, settings: Settings) -> float:
    """That of the whole slide's highest loop, where that is quick to find; else 0."""
    if settings.degree not in (None, 1) or len(cloud) < 4 * FEWEST_POINTS:
        return 0
    filtration = settings.filter(cloud)
    if (
        not isinstance(filtration, FunctionRips)
        or filtration.name != FunctionRips.name
        or len(filtration.axes) != 2
    ):
        return 0
    if len(filtration.dataset) > MANY_POINTS:
        filtration = _thinned(filtration, np.sqrt(area / KEPT_POINTS))
    found = highest_loops(filtration, settings.without_grid.replace(backend="auto"), 1)
    return max((float(np.ptp(found.cloud.points[loop.vertices], axis=0).max()) for loop in found), default=0)


def default_tiling(cloud: PointCloud, settings: Settings) -> tuple[float, float]:
    """A side, and an overlap so wide that the highest loop lies whole in some tile, wherever it is."""
    area = min(area_of(cloud), Tissue(cloud).area) or 1
    least = np.sqrt(area * min(POINTS_A_TILE / max(len(cloud), 1), 1 / 4))
    if width := _loop_width(cloud, area, settings):
        steps = 3 if len(cloud) <= MANY_POINTS else 2
        wanted = max(least / steps, width / (steps - 1))
        longest = np.ptp(cloud.tissue, axis=0).max() / (steps + 0.5)  # that leaves two tiles
        lengths = _round_lengths(min(wanted, longest))
        step = min(lengths[lengths >= min(wanted, longest)][0], lengths[lengths <= longest][-1])
        side, overlap = (float(f"{count * step:.12g}") for count in (steps, steps - 1))
        held = [tile.points for tile in tiles_of(cloud, side, overlap) if not tile.fault]
        if held and np.count_nonzero(np.bincount(np.concatenate(held))) >= COVERED * len(cloud):
            return side, overlap
    return float(min(_round_lengths(least), key=lambda length: abs(length - least))), 0.0
