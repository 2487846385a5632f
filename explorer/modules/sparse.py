"""Sparse matrices over Z/2, held by columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from explorer.modules.kernels.columns import cancel_repeats, gather, relabel, transpose


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Where each of some runs starts when they are laid end to end, and where the last stops."""
    indptr = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=indptr[1:], dtype=np.int64)
    return indptr


def ranges(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """range(start[i], stop[i]) for each i, end to end."""
    indptr = offsets(stop - start)
    return np.repeat(start - indptr[:-1], stop - start) + np.arange(indptr[-1])


@dataclass(frozen=True)
class Columns:
    """Column j has its ones in rows `indices[indptr[j]:indptr[j + 1]]`: int32 and int64, for the kernels."""

    indptr: np.ndarray
    indices: np.ndarray

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[int]]) -> "Columns":
        return cls(offsets(np.fromiter(map(len, lists), np.int64)), np.fromiter(chain(*lists), np.int32))

    @classmethod
    def of_table(cls, table: np.ndarray) -> "Columns":
        """A column for each row of a two-dimensional array."""
        return cls(np.arange(len(table) + 1, dtype=np.int64) * table.shape[1], table.astype(np.int32).ravel())

    @classmethod
    def of_entries(cls, rows: np.ndarray, columns: np.ndarray, count: int) -> "Columns":
        """The sum of the given entries: one that is given twice is zero. Each column's rows ascend."""
        entries = np.sort(columns.astype(np.int64) << 32 | rows)
        return cls._without_repeats(offsets(np.bincount(columns, minlength=count)), entries.astype(np.int32))

    @classmethod
    def _without_repeats(cls, indptr: np.ndarray, indices: np.ndarray) -> "Columns":
        cancel_repeats(indptr, indices)
        return cls(indptr, indices[: indptr[-1]])

    @classmethod
    def of_pool(cls, start: np.ndarray, stop: np.ndarray, pool: np.ndarray) -> "Columns":
        indptr = offsets(stop - start)
        gather(start, indptr, pool, indices := np.empty(indptr[-1], np.int32))
        return cls(indptr, indices)

    @classmethod
    def zero(cls, count: int) -> "Columns":
        return cls.of_table(np.empty((count, 0)))

    @classmethod
    def joined(cls, parts: Sequence["Columns"]) -> "Columns":
        """The matrices side by side."""
        parts = parts or [cls.zero(0)]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(offsets(lengths), np.concatenate([part.indices for part in parts]))

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __getitem__(self, j: int) -> np.ndarray:
        return self.indices[self.indptr[j] : self.indptr[j + 1]]

    def __add__(self, other: "Columns") -> "Columns":
        return self.of_entries(
            np.r_[self.indices, other.indices], np.r_[self.owners, other.owners], len(self)
        )

    def __matmul__(self, other: "Columns") -> "Columns":
        terms = self.take(other.indices)
        return self.of_entries(terms.indices, other.owners[terms.owners], len(other))

    @property
    def lengths(self) -> np.ndarray:
        return self.indptr[1:] - self.indptr[:-1]

    @property
    def owners(self) -> np.ndarray:
        """The column of each entry."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def take(self, columns: np.ndarray) -> "Columns":
        return self.of_pool(self.indptr[:-1][columns], self.indptr[1:][columns], self.indices)

    def shifted(self, rows: int) -> "Columns":
        return Columns(self.indptr, self.indices + np.int32(rows))

    def in_rows(self, kept: np.ndarray, rows: int) -> "Columns":
        """Of `rows` rows, only those at the positions `kept`, in that order."""
        indptr, indices = np.zeros_like(self.indptr), np.empty_like(self.indices)
        relabel(self.indptr, self.indices, labels(kept, rows), indptr[1:], indices)
        return Columns(indptr, indices[: indptr[-1]])

    def transposed(self, rows: int) -> "Columns":
        indptr, owners = offsets(np.bincount(self.indices, minlength=rows)), np.empty_like(self.indices)
        transpose(self.indptr, self.indices, indptr.copy(), owners)
        return self._without_repeats(indptr, owners)


def labels(kept: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` things, its place in `kept`, or -1."""
    label = np.full(count, -1, np.int32)
    label[kept] = np.arange(len(kept))
    return label
