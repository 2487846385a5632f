"""Sets of whole numbers as 64-bit words, and the working column that every reduction adds into."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload

from explorer.errors import LimitError
from explorer.limits import MAX_ENTRIES
from explorer.modules.kernels import step
from explorer.modules.kernels.internals import leading_zeros, trailing_zeros

TOO_DENSE = (
    f"The module's matrices grew past the limit of {MAX_ENTRIES:,} entries; "
    "lower the cap on scale or the degree, or use less data."
)


def lowest(word: np.uint64) -> int:
    return (int(word) & -int(word)).bit_length() - 1


def highest(word: np.uint64) -> int:
    return int(word).bit_length() - 1


@overload(lowest)
def _lowest(word: Any) -> Callable:
    def count(word: Any) -> Any:
        return np.int64(trailing_zeros(word))  # type: ignore[call-arg]

    return count


@overload(highest)
def _highest(word: Any) -> Callable:
    def count(word: Any) -> Any:
        return 63 - np.int64(leading_zeros(word))  # type: ignore[call-arg]

    return count


@step
def bit(i: int) -> np.uint64:
    """The place of `i` in its word, which is word i >> 6."""
    return np.uint64(1) << np.uint64(i & 63)


@step
def below(i: int) -> np.uint64:
    return bit(i) - np.uint64(1)


@step
def grown(pool: np.ndarray, size: int) -> np.ndarray:
    if size > MAX_ENTRIES:
        raise LimitError(TOO_DENSE)
    larger = np.empty(2 * size, pool.dtype)
    for i in range(len(pool)):
        larger[i] = pool[i]
    return larger


# A working column is three levels of words in one array. A bit of an upper level says that a word
# of the next is not zero, so adding an entry and finding the pivot both take constant time.
# Words 0 and 1 hold the places where the middle and bottom levels start.


@step
def working_column(rows: int) -> np.ndarray:
    middle = 2 + (rows >> 18) + 1
    bottom = middle + (rows >> 12) + 1
    column = np.zeros(bottom + (rows >> 6) + 1, np.uint64)
    column[0], column[1] = middle, bottom
    return column


@step
def toggle(column: np.ndarray, row: int) -> None:
    at = column[1] + np.uint64(row >> 6)
    before = column[at]
    column[at] = before ^ bit(row)
    if before == 0 or before == bit(row):
        at = column[0] + np.uint64(row >> 12)
        before = column[at]
        column[at] = before ^ bit(row >> 6)
        if before == 0 or before == bit(row >> 6):
            column[np.uint64(2 + (row >> 18))] ^= bit(row >> 12)


@step
def add(column: np.ndarray, entries: np.ndarray, start: int, stop: int) -> None:
    for i in range(start, stop):
        toggle(column, int(entries[np.uint64(i)]))


@step
def pivot(column: np.ndarray) -> int:
    """The highest row, or -1."""
    at = int(np.int64(column[0])) - 1
    while at > 2 and column[at] == 0:
        at -= 1
    row = -1
    if column[at] != 0:
        row = (at - 2) * 64 + highest(column[at])
        row = row * 64 + highest(column[column[0] + np.uint64(row)])
        row = row * 64 + highest(column[column[1] + np.uint64(row)])
    return row


@step
def drain(column: np.ndarray, entries: np.ndarray, at: int) -> int:
    """Empties the column into `entries` from `at` on, highest row first, and returns where it ends."""
    row = pivot(column)
    while row >= 0:
        entries[at] = row
        at += 1
        toggle(column, row)
        row = pivot(column)
    return at
