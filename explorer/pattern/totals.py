"""The total landscapes of many small clouds, in degrees 0 and 1, a row for each share of their points.

A row is the limit of the total landscape as the function's weight grows: that of the points whose function is
among the lowest so many. The clouds are searched together, and no edge joins two of them.
Along one line, the bars that end in the cokernel of a boundary map are those of the homology, so the critical
cells need not be made into a presentation.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from explorer import limits
from explorer.errors import LimitError
from explorer.landscapes.tents import tents
from explorer.modules.horizon import Horizon
from explorer.modules.kernels.lines import deaths_of
from explorer.modules.ordering import stable_order
from explorer.modules.sparse import Columns

# The nodes, in spacings.
SCALES = np.geomspace(0.07, 4, 14)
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
    horizon = Horizon(points, np.arange(len(points), dtype=float), np.inf, sizes)
    if horizon.pairs > limits.MAX_HORIZON_PAIRS:
        raise LimitError.saying("These points are too many for the pattern test. Give <pattern=False>.")
    ends, (edges, relations, boundaries) = horizon.chains(1)
    cells = np.c_[np.zeros(len(points)), horizon.values], edges, relations
    totals = np.zeros((2, len(shares), len(sizes), len(SCALES)))
    for degree, matrix in enumerate([Columns.of_table(ends), boundaries]):
        (births, born_at), (times, dead_at) = (own.T.copy() for own in cells[degree : degree + 2])
        order, of_bar, entry = stable_order(times), owner[born_at.astype(int)], row[dead_at.astype(int)]
        for place, own in enumerate(totals[degree]):
            deaths = deaths_of(births, times, order[entry[order] <= place], matrix.indptr, matrix.indices)
            bars = np.flatnonzero((births < SCALES[-1]) & (deaths > SCALES[0]) & (deaths < np.inf))
            for scale, heights in enumerate(tents(np.c_[births[bars], deaths[bars]], SCALES).T):
                own[:, scale] = np.bincount(of_bar[bars], heights, len(sizes))
    by_cloud = np.moveaxis(totals, 2, 0)
    parts = np.split(by_cloud, np.cumsum([len(each) for each in clouds])[:-1])
    return [part / group.values.shape[1] for part, group in zip(parts, groups, strict=True)]
