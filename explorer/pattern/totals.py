"""The total landscapes of many small clouds, in degrees 0 and 1, a row for each share of their points.

A row is the limit of the total landscape as the function's weight grows: that of the points whose function is
among the lowest so many. The clouds are laid side by side, too far apart to be joined, and searched as one.
Along one line, the bars that end in the cokernel of a boundary map are those of the homology, so the critical
cells need not be made into a presentation.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from explorer import limits
from explorer.errors import LimitError
from explorer.modules.horizon import Horizon
from explorer.modules.kernels.tents import Canvas, raise_tents
from explorer.modules.sparse import Columns

# The nodes, in spacings.
SCALES = np.geomspace(0.07, 4, 14)
# No tent at a node depends on a greater scale than this. On the one line, each cloud has twice as much.
FARTHEST = 16
POINTS_A_BATCH = 8_000


class Valued(NamedTuple):
    """Clouds of one size, as (clouds, points, dimensions) in spacings, with a value at each point."""

    points: np.ndarray
    values: np.ndarray


def total_landscapes(groups: Sequence[Valued], shares: Sequence[float]) -> list[np.ndarray]:
    """For each group, a (clouds, degrees, shares, scales) array, divided by the number of points."""
    return [totals for batch in _batches(groups) for totals in _of_batch(batch, np.array(shares))]


def _batches(groups: Sequence[Valued]) -> Iterator[list[Valued]]:
    batch, size = [], 0
    for group in groups:
        batch.append(group)
        if (size := size + group.values.size) >= POINTS_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _entering(group: Valued, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points that enter any row, in the order of their values; and the row in which each does."""
    size = group.values.shape[1]
    ends = np.ceil(shares * size - 1e-9).astype(int)
    # Equal values are shuffled, or their order would be that of x.
    mixed = np.random.default_rng(0).permutation(size)
    order = mixed[group.values[:, mixed].argsort(axis=1, kind="stable")[:, : ends[-1]]]
    points = np.take_along_axis(group.points, order[..., None], axis=1)
    return points - points.min(axis=1, keepdims=True), np.searchsorted(ends, np.arange(ends[-1]), "right")


def _of_batch(groups: Sequence[Valued], shares: np.ndarray) -> list[np.ndarray]:
    clouds, entries = zip(*(_entering(group, shares) for group in groups), strict=True)
    sizes = np.concatenate([np.full(len(each), each.shape[1]) for each in clouds])
    owner = np.repeat(np.arange(len(sizes)), sizes)
    row = np.concatenate([np.tile(own, len(each)) for own, each in zip(entries, clouds, strict=True)])
    points = np.vstack([each.reshape(-1, each.shape[2]) for each in clouds])
    reach = 2 * max(points.max(), 1.0)
    points[:, :2] += 2.0 ** math.ceil(math.log2(2 * reach)) * np.c_[np.divmod(owner, math.isqrt(len(sizes)))]

    horizon = Horizon(points, np.arange(len(points), dtype=float), reach)
    if horizon.pairs > limits.MAX_HORIZON_PAIRS:
        raise LimitError.saying("These points are too many for the pattern test. Give <pattern=False>.")
    ends, (edges, relations, boundaries) = horizon.chains(1)
    vertices = np.c_[np.zeros(len(points)), horizon.values]
    matrices = Columns.of_table(ends).transposed(len(points)), boundaries.transposed(len(edges))

    nodes = (2 * FARTHEST * np.arange(len(sizes))[:, None] + SCALES).ravel()
    totals, uncapped = np.zeros((2, len(shares), len(nodes))), np.full(len(nodes), np.inf)
    places, orders = np.tile(nodes, (2, 1)), np.tile(np.arange(len(nodes)), (2, 1))
    cells = [_on_the_line(grades, owner, row) for grades in (vertices, edges, relations)]
    for degree, matrix in enumerate(matrices):
        (births, born_in), (deaths, dead_in) = cells[degree : degree + 2]
        for place, own in enumerate(totals[degree]):
            born, dead = np.flatnonzero(born_in <= place), np.flatnonzero(dead_in <= place)
            part = matrix.take(born).in_rows(dead, len(deaths))
            bars = births[born], deaths[dead], part.indptr, part.indices
            raise_tents(bars, orders, Canvas(places, own.reshape(-1, 1), uncapped, False))
    by_cloud = np.moveaxis(totals.reshape(2, len(shares), len(sizes), -1), 2, 0)
    parts = np.split(by_cloud, np.cumsum([len(each) for each in clouds])[:-1])
    return [part / group.values.shape[1] for part, group in zip(parts, groups, strict=True)]


def _on_the_line(grades: np.ndarray, owner: np.ndarray, row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cells' grades on one line that runs through all clouds in turn; and the rows that they enter."""
    last = grades[:, 1].astype(int)
    times = 2 * FARTHEST * owner[last] + np.minimum(grades[:, 0], FARTHEST)
    return np.c_[times, times], row[last]
