"""The summands of a presentation over a band of lines.

In weighted coordinates every line has slope 1, and a grade (u, v) enters the line of offset c at
max(u, v + c). The difference of two such times is monotone in c, so one grade precedes another all
through a band of lines if it does at both ends. Row and column operations that respect this order
hold for the whole band. They split off summands of one generator and one relation, whose tents are
known in closed form; what is left goes on to each half of the band. On one line the order is total,
and nothing is left.

A matrix here is held by rows: `indptr` and `indices` give the relations that each generator is in.
"""

import numpy as np

from explorer.modules.kernels import step, subkernel
from explorer.modules.kernels.bits import grown

Matrix = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@step
def _entry_times(grades: np.ndarray, low: float, high: float) -> np.ndarray:
    times = np.empty((len(grades), 2))
    for i in range(len(grades)):
        times[i, 0] = max(grades[i, 0], grades[i, 1] + low)
        times[i, 1] = max(grades[i, 0], grades[i, 1] + high)
    return times


@step
def _precedes(times: np.ndarray, i: int, j: int) -> bool:
    return (times[i, 0] <= times[j, 0]) & (times[i, 1] <= times[j, 1])


@step
def _copy(source: np.ndarray, start: int, stop: int, target: np.ndarray, at: int) -> int:
    for i in range(stop - start):
        target[np.uint64(at + i)] = source[np.uint64(start + i)]
    return at + stop - start


@step
def _sum(pool: np.ndarray, i: int, i_stop: int, j: int, j_stop: int, total: np.ndarray) -> int:
    """Writes the sum of two ascending columns of `pool` into `total`, and returns its length.

    The first is often a large hole's rim and the second short, so the first is copied in runs.
    """
    length = 0
    for place in range(j, j_stop):
        row, end = pool[np.uint64(place)], i
        while end + 16 < i_stop and pool[np.uint64(end + 16)] < row:
            end += 16
        while end < i_stop and pool[np.uint64(end)] < row:
            end += 1
        length = _copy(pool, i, end, total, length)
        cancels = end < i_stop and pool[np.uint64(end)] == row
        total[np.uint64(length)] = row
        length, i = length + 1 - cancels, end + cancels
    return _copy(pool, i, i_stop, total, length)


@step
def _compacted(pool: np.ndarray, state: np.ndarray, more: int) -> tuple[np.ndarray, int]:
    """A new pool with only what is still in use, and room for `more`; and where that room starts."""
    size = more + len(state)
    for r in range(len(state)):
        size += state[r, 1] - state[r, 0]
    compact, used = grown(pool[:0], size), 0
    for r in range(len(state)):
        end = _copy(pool, state[r, 0], state[r, 1], compact, used)
        state[r, 0], state[r, 1], state[r, 2], used = used, end, end, end
    return compact, used


@subkernel
def split_band(matrix: Matrix, low: float, high: float) -> tuple[np.ndarray, Matrix]:
    """The summands that split off between two offsets, as (birth grade, death grade), and the rest.

    Rows are taken from the youngest down. A row g splits off with a column r if r precedes every other
    column that holds g, and every other row of r precedes g. The dual order, by relations,
    keeps redundant ones, and is several times slower on a grid.
    """
    generators, relations, indptr, indices = matrix
    rows, columns = len(generators), len(relations)
    born, dead = _entry_times(generators, low, high), _entry_times(relations, low, high)
    middle = np.empty(rows)
    for g in range(rows):
        middle[g] = born[g, 0] + born[g, 1]
    order = np.argsort(middle, kind="mergesort")

    # The rows of each column that are yet to be taken, ascending; the column waits at its highest.
    state = np.zeros((columns, 5), np.int32)
    start, stop, room, behind, kept_as = state[:, 0], state[:, 1], state[:, 2], state[:, 3], state[:, 4]
    for r in indices:
        stop[r] += 1
    used = 0
    for r in range(columns):
        start[r], stop[r], used = used, used, used + stop[r]
        room[r] = used
    pool, total = np.empty(2 * used + 16, np.int32), np.empty(rows + 1, np.int32)
    for row in range(rows):
        for i in range(indptr[order[row]], indptr[order[row] + 1]):
            pool[stop[indices[i]]] = row
            stop[indices[i]] += 1
    waiting = np.full(rows, -1, np.int64)
    for r in range(columns):
        kept_as[r] = -1
        if stop[r] > start[r]:
            row = pool[stop[r] - 1]
            behind[r], waiting[row] = waiting[row], r

    summands, split = np.empty((rows, 4)), 0
    kept_generators, kept_relations = np.empty((rows, 2)), np.empty((columns, 2))
    kept_indptr, kept_indices = np.zeros(rows + 1, np.int64), np.empty(used + 16, np.int32)
    kept_rows = kept_columns = entries = 0
    for row in range(rows - 1, -1, -1):
        g = order[row]
        # Only a column with no entry in a kept row can be added to others without touching those rows.
        first, r = -1, waiting[row]
        while r >= 0:
            if kept_as[r] < 0 and (first < 0 or dead[r, 0] + dead[r, 1] < dead[first, 0] + dead[first, 1]):
                first = r
            r = behind[r]
        splits, r = first >= 0 or waiting[row] < 0, waiting[row]
        while splits and r >= 0:
            splits, r = _precedes(dead, first, r), behind[r]
        if splits and first >= 0:
            for i in range(start[first], stop[first] - 1):
                splits &= _precedes(born, order[pool[i]], g)

        if first >= 0:
            stop[first] -= 1
        following = waiting[row]
        while following >= 0:
            r, following = following, behind[following]
            if splits and r == first:
                continue
            stop[r] -= r != first
            if splits or (r != first and first >= 0 and kept_as[r] < 0 and _precedes(dead, first, r)):
                if stop[first] > start[first]:
                    size = _sum(pool, start[r], stop[r], start[first], stop[first], total)
                    # Fresh memory costs more than copying back; and a column that grew will grow again.
                    if start[r] + size > room[r]:
                        if used + 2 * size > len(pool):
                            pool, used = _compacted(pool, state, 2 * size)
                        start[r], room[r], used = used, used + 2 * size, used + 2 * size
                    stop[r] = _copy(total, 0, size, pool, start[r])
            else:
                if kept_as[r] < 0:
                    kept_as[r] = kept_columns
                    for axis in range(2):
                        kept_relations[kept_columns, axis] = relations[r, axis]
                    kept_columns += 1
                if entries == len(kept_indices):
                    kept_indices = grown(kept_indices, entries)
                kept_indices[entries] = kept_as[r]
                entries += 1
            if stop[r] > start[r]:
                lower = pool[stop[r] - 1]
                behind[r], waiting[lower] = waiting[lower], r

        if not splits:
            kept_generators[kept_rows, 0], kept_generators[kept_rows, 1] = generators[g, 0], generators[g, 1]
            kept_rows += 1
            kept_indptr[kept_rows] = entries
        elif first < 0 or dead[first, 0] > born[g, 0] or dead[first, 1] > born[g, 1]:
            for axis in range(2):
                summands[split, axis] = generators[g, axis]
                summands[split, 2 + axis] = relations[first, axis] if first >= 0 else np.inf
            split += 1
    rest = (
        kept_generators[:kept_rows],
        kept_relations[:kept_columns],
        kept_indptr[: kept_rows + 1],
        kept_indices[:entries],
    )
    return summands[:split], rest
