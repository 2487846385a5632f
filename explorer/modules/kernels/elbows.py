"""The bars at the corner of each elbow: a path along one row of a grid, and then up one column."""

import numpy as np

from explorer.modules.kernels import kernel
from explorer.modules.kernels.bits import grown
from explorer.modules.kernels.lines import deaths_of


@kernel
def corner_bars(
    generators: np.ndarray,
    relations: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    column: int,
    height: int,
) -> np.ndarray:
    """For each of `height` rows, each bar at the corner, flat: the row, its first column, and its last row.

    Grades are the numbers of their nodes, and none is past the `column`. The matrix is by columns.
    """
    born, dead, order = (
        np.empty(len(generators)),
        np.empty(len(relations)),
        np.empty(len(relations), np.int64),
    )
    found, used = np.empty(3, np.int64), 0
    for row in range(height):
        for grades, times in (generators, born), (relations, dead):
            for i in range(len(grades)):
                times[i] = grades[i, 0] if grades[i, 1] <= row else column + grades[i, 1] - row
        starts = np.zeros(column + height + 2, np.int64)
        for time in dead:
            starts[int(time) + 1] += 1
        for i in range(1, len(starts)):
            starts[i] += starts[i - 1]
        for r, time in enumerate(dead):
            order[starts[int(time)]] = r
            starts[int(time)] += 1
        if used + 3 * len(born) > len(found):
            found = grown(found, used + 3 * len(born))
        for g, death in enumerate(deaths_of(born, dead, order, indptr, indices)):
            if born[g] <= column < death:
                found[used], found[used + 1] = row, int(born[g])
                found[used + 2] = int(min(death - column + row, height)) - 1
                used += 3
    return found[:used]
