"""The signed barcode by rectangles (Botnan, Oppermann and Oudot), exact on a grid.

It is the Möbius inversion of the rank. The barcode along an elbow, which runs along row j to column i and
then up, has done that for two of a rectangle's four coordinates: its bars at the corner are the rectangles
that reach column i and start by row j. Differences between neighbouring elbows do the other two.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.modules.kernels.elbows import corner_bars
from explorer.modules.minimal import Graded, minimise
from explorer.modules.paths import MonotonePath, Steps
from explorer.progress import on_threads

# From a column's number to its elbows' bars, as rows of (row, first column, last row).
Elbows = Callable[[int], np.ndarray]


class SignedBarcode(NamedTuple):
    """Each rectangle has its first node, its last node, and a count that may be negative."""

    lower: np.ndarray
    upper: np.ndarray
    counts: np.ndarray


def elbows_by_paths(
    bars_along: Callable[[MonotonePath], np.ndarray], across: np.ndarray, up: np.ndarray
) -> Elbows:
    def elbows(column: int) -> np.ndarray:
        found = []
        for row in range(len(up)):
            xs = np.r_[across[:column], np.full(len(up) - row, across[column])]
            bars = np.reshape(
                bars_along(Steps(np.c_[xs, np.r_[np.full(column, up[row]), up[row:]]])), (-1, 2)
            )
            bars = bars[(bars[:, 0] <= column) & (column < bars[:, 1])]
            found.append(
                np.c_[np.full(len(bars), row), bars[:, 0], np.minimum(bars[:, 1] - column + row, len(up)) - 1]
            )
        return np.vstack(found).astype(np.int64)

    return elbows


def _before(matrix: Graded, ends: tuple[int, int]) -> Graded:
    """The part whose grades are before these on both axes."""
    generators, relations = (np.flatnonzero((grades < ends).all(axis=1)) for grades in matrix[:2])
    columns = matrix[2].take(relations).in_rows(generators, len(matrix[0]))
    return Graded(matrix[0][generators], matrix[1][relations], columns)


def elbows_of(matrix: Graded, across: np.ndarray, up: np.ndarray) -> Elbows:
    """Grades move to the next node, and then much of the presentation cancels."""
    snapped = (
        np.c_[np.searchsorted(across, own[:, 0]), np.searchsorted(up, own[:, 1])] * 1.0 for own in matrix[:2]
    )
    on_grid = minimise(_before(Graded(next(snapped), next(snapped), matrix[2]), (len(across), len(up))))

    def elbows(column: int) -> np.ndarray:
        generators, relations, columns = _before(on_grid, (column + 1, len(up)))
        grades = map(np.ascontiguousarray, (generators, relations))
        return corner_bars(*grades, columns.indptr, columns.indices, column, len(up)).reshape(-1, 3)

    return elbows


def signed_barcode(elbows: Elbows, across: np.ndarray, up: np.ndarray) -> SignedBarcode:
    """In grades, on the nodes with these coordinates."""
    shape = len(across), len(up), len(up)

    def netted(keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distinct, places = np.unique(keys, return_inverse=True)
        sums = np.bincount(places, counts, len(distinct)).astype(np.int64)
        return distinct[sums != 0], sums[sums != 0]

    def starting(column: int) -> tuple[np.ndarray, np.ndarray]:
        """The rectangles that reach this column: by first column, first row and last row."""
        row, first, last = elbows(column).T
        keys, goes_on = np.ravel_multi_index((first, row, last), shape), last > row
        return netted(
            np.r_[keys, keys[goes_on] + len(up)], np.r_[np.ones(len(keys)), -np.ones(goes_on.sum())]
        )

    reaching = [*on_threads("Counting rectangles", starting, range(len(across))), (np.empty(0, int),) * 2]
    rows = [np.empty((0, 5), np.int64)]
    for column in range(len(across)):
        (keys, counts), (further, of_further) = reaching[column : column + 2]
        began = further < (column + 1) * len(up) ** 2
        keys, counts = netted(np.r_[keys, further[began]], np.r_[counts, -of_further[began]])
        first, row, last = np.unravel_index(keys, shape)
        rows.append(np.c_[first, row, np.full(len(keys), column), last, counts])
    first, row, final, last, counts = np.vstack(rows).T
    return SignedBarcode(np.c_[across[first], up[row]], np.c_[across[final], up[last]], counts)
