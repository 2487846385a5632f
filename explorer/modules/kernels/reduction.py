"""Column reduction over Z/2. A matrix is `indptr` and `indices`: the rows of each column in turn."""

import numpy as np

from explorer.modules.kernels import kernel
from explorer.modules.kernels.bits import add, drain, grown, pivot, toggle, working_column


@kernel
def insert_columns(
    indptr: np.ndarray, indices: np.ndarray, rows: int, floors: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Inserts the columns, in `order`, into one reduced matrix. Rows under a column's floor are no pivots.

    The lower-numbered column keeps a contested pivot and the other reduces on. So after each insertion
    the matrix is that of the standard algorithm on the columns so far: number them by one parameter
    and insert them by the other, and one pass sees every grade (Lesnick and Wright). Only the chain of
    evicted columns is touched, which is what Kerber and Rolle's queues achieve.

    Returns, for each column, the one whose insertion left it without a pivot (or -1), and its entries
    at the end, highest first, as start, stop and pool.
    """
    count = len(order)
    emptied_by = np.full(count, -1, np.int64)
    start, stop = np.zeros(count, np.int64), np.zeros(count, np.int64)
    # A column's number, start, stop and room lie together at its pivot: each lookup is a cache miss.
    held = np.full((rows, 4), -1, np.int32)
    pool, used = np.empty(len(indices) + rows, np.int32), 0
    column = working_column(rows)
    for inserted in order:
        j, at, room = inserted, 0, 0
        add(column, indices, indptr[j], indptr[j + 1])
        while j >= 0:
            row = pivot(column)
            rival = held[row, 0] if row >= floors[j] else -1
            if 0 <= rival < j:
                add(column, pool, held[row, 1], held[row, 2])
                continue
            if used + 2 * rows > len(pool):
                pool = grown(pool, used + 2 * rows)
            length = drain(column, pool, used) - used
            if length <= room:
                for i in range(length):
                    pool[at + i] = pool[used + i]
            else:
                # A column that outgrew its place once will again.
                at, room = used, 2 * length if room else length
                used += room
            if row < floors[j]:
                emptied_by[j], start[j], stop[j] = inserted, at, at + length
                break
            if rival >= 0:
                add(column, pool, at, at + length)
                add(column, pool, held[row, 1], held[row, 2])
            held[row, 2] = at + length
            held[row, 0], j = j, rival
            held[row, 1], at = at, held[row, 1]
            held[row, 3], room = room, held[row, 3]
    for row in range(rows):
        if held[row, 0] >= 0:
            start[held[row, 0]], stop[held[row, 0]] = held[row, 1], held[row, 2]
    return emptied_by, start, stop, pool


@kernel
def insert_edges(ends: np.ndarray, rows: int, order: np.ndarray) -> np.ndarray:
    """The first result of `insert_columns`, where each column has two entries and so always will."""
    emptied_by, held = np.full(len(order), -1, np.int64), np.full((rows, 2), -1, np.int32)
    for inserted in order:
        j, a, b = inserted, np.int64(ends[2 * inserted]), np.int64(ends[2 * inserted + 1])
        while a != b and j >= 0:
            row, b = np.uint64(max(a, b)), min(a, b)
            rival, a = np.int64(held[row, 0]), np.int64(held[row, 1])
            if rival < 0 or rival > j:
                held[row, 0], held[row, 1], j = j, b, rival
        if j >= 0:
            emptied_by[j] = inserted
    return emptied_by


@kernel
def eliminate(
    indptr: np.ndarray,
    indices: np.ndarray,
    basis_indptr: np.ndarray,
    basis_indices: np.ndarray,
    holder: np.ndarray,
    quotient: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Divides each column by a basis in which column `holder[row]` has pivot `row`.

    Returns the pivots of the basis columns used if `quotient`, and otherwise the remainder.
    """
    rows = len(holder)
    out_indptr = np.zeros(len(indptr), np.int64)
    out, used = np.empty(indptr[-1] - indptr[0] + rows, np.int32), 0
    column = working_column(rows)
    for j in range(len(indptr) - 1):
        if used + rows > len(out):
            out = grown(out, used + rows)
        add(column, indices, indptr[j], indptr[j + 1])
        row = pivot(column)
        while row >= 0:
            divisor = holder[row]
            if (divisor >= 0) == quotient:
                out[used] = row
                used += 1
            if divisor >= 0:
                add(column, basis_indices, basis_indptr[divisor], basis_indptr[divisor + 1])
            else:
                toggle(column, row)
            row = pivot(column)
        out_indptr[j + 1] = used
    return out_indptr, out[:used]
