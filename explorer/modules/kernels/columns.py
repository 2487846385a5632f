"""Rearrangements of a sparse matrix, each in one or two passes."""

import numpy as np

from explorer.modules.kernels import kernel


@kernel
def gather(start: np.ndarray, indptr: np.ndarray, pool: np.ndarray, indices: np.ndarray) -> None:
    """Fills each column from its `start` in the pool."""
    for j in range(len(start)):
        shift = start[j] - indptr[j]
        for i in range(indptr[j], indptr[j + 1]):
            indices[np.uint64(i)] = pool[np.uint64(i + shift)]


@kernel
def relabel(
    indptr: np.ndarray, indices: np.ndarray, label: np.ndarray, ends: np.ndarray, kept: np.ndarray
) -> None:
    """Writes the entries' labels in `kept`, but for those of −1; and where each column of them `ends`."""
    used = 0
    for j in range(len(ends)):
        for i in range(indptr[j], indptr[j + 1]):
            row = kept[np.uint64(used)] = label[indices[np.uint64(i)]]
            used += row >= 0
        ends[j] = used


@kernel
def transpose(indptr: np.ndarray, indices: np.ndarray, ends: np.ndarray, owners: np.ndarray) -> None:
    """Writes each row's columns in `owners`, from its place in `ends` on, which moves to where they end."""
    for j in range(len(indptr) - 1):
        for i in range(indptr[j], indptr[j + 1]):
            row = indices[np.uint64(i)]
            owners[ends[row]] = j
            ends[row] += 1


@kernel
def cancel_repeats(indptr: np.ndarray, indices: np.ndarray) -> None:
    """Takes out each two equal entries that follow one another in a column, in place."""
    used = start = 0
    for j in range(len(indptr) - 1):
        for i in range(start, indptr[j + 1]):
            if used > indptr[j] and indices[np.uint64(used - 1)] == indices[np.uint64(i)]:
                used -= 1
            else:
                indices[np.uint64(used)] = indices[np.uint64(i)]
                used += 1
        start, indptr[j + 1] = indptr[j + 1], used
