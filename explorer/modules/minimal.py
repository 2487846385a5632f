"""Minimal presentations of two-parameter homology: chunk reduction, then Lesnick and Wright's method."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.modules.kernels.reduction import eliminate, insert_columns, insert_edges
from explorer.modules.ordering import by_grade, stable_order
from explorer.modules.sparse import Columns, labels
from explorer.progress import free_threads, on_threads, report, together

# Up to so many, starting threads costs more than they save.
FEW_COLUMNS = 5_000


class Graded(NamedTuple):
    """A map of free modules: the grades of its rows and of its columns, and the matrix."""

    generators: np.ndarray
    relations: np.ndarray
    columns: Columns


def _as_pairs(grades: np.ndarray) -> np.ndarray:
    """Complex numbers sort and compare as pairs do."""
    return np.ascontiguousarray(grades, float).view(complex).ravel()


def reduce(
    columns: Columns, rows: int, floors: np.ndarray | int = 0, order: np.ndarray | None = None
) -> tuple[np.ndarray, Columns]:
    """`insert_columns`: which insertion left each column without a pivot, and the reduced matrix."""
    floors = np.full(len(columns), floors, np.int64)
    order = np.arange(len(columns)) if order is None else order
    emptied_by, *pool = insert_columns(columns.indptr, columns.indices, int(rows), floors, order)
    return emptied_by, Columns.of_pool(*pool)


def _emptied_by(columns: Columns, rows: int, order: np.ndarray) -> np.ndarray:
    if (columns.lengths == 2).all():
        return insert_edges(columns.indices, int(rows), order)
    return reduce(columns, rows, 0, order)[0]


def _divide(columns: Columns, basis: Columns, holder: np.ndarray, *, quotient: bool) -> Columns:
    def part(indptr: np.ndarray) -> Columns:
        return Columns(*eliminate(indptr, columns.indices, basis.indptr, basis.indices, holder, quotient))

    cuts = np.linspace(
        0, len(columns), 2 + (len(columns) > FEW_COLUMNS) * 4 * (free_threads() - 1), dtype=int
    )
    parts = [columns.indptr[start : stop + 1] for start, stop in pairwise(cuts)]
    return Columns.joined(on_threads("Reducing relations", part, parts))


class Cycles:
    """A basis of the kernel of a graded matrix; in two parameters a kernel is free.

    Each basis cycle has a last column that no other has as its last: its `pivots` entry. So a cycle is
    known from its entries in the pivot columns, which are far fewer.
    """

    def __init__(self, grades: np.ndarray, columns: Columns, rows: int) -> None:
        order = by_grade(grades)
        grades, columns = grades.take(order, 0), columns.take(order)
        insertion = stable_order(grades[:, 1])
        emptied_by = _emptied_by(columns, rows, insertion)
        emptied = np.flatnonzero(emptied_by >= 0)
        self.pivots = order[emptied]
        self.grades = np.c_[grades[emptied, 0], grades[emptied_by[emptied], 1]]
        self._order, self._emptied = order, emptied
        self._matrix = columns, rows, insertion

    def _recording(self, recorded: np.ndarray) -> Columns:
        """The basis, in the recorded columns: rows of an identity matrix ride along under the floor."""
        columns, rows, insertion = self._matrix
        identity = Columns.of_entries(np.arange(len(recorded)), recorded, len(columns))
        _, reduced = reduce(
            columns.shifted(len(recorded)) + identity, len(recorded) + rows, len(recorded), insertion
        )
        return reduced.take(self._emptied)

    def basis(self) -> Columns:
        """The basis cycles, as sums of the matrix's columns."""
        cycles = self._recording(np.arange(len(self._order)))
        return Columns(cycles.indptr, self._order[cycles.indices].astype(np.int32))

    def quotient(self, grades: np.ndarray, boundaries: Columns) -> Graded:
        """The minimal presentation of these cycles modulo some, given by their entries in `pivots`."""
        # In their own order, relations that lie close together share the cycles that they read.
        tasks = [
            lambda: np.sort(_generating(grades, boundaries, len(self.pivots))),
            lambda: self._recording(self._emptied),
        ]
        needed, basis = together("Reducing relations", tasks, len(boundaries) > FEW_COLUMNS)
        holder = np.arange(len(self.pivots), dtype=np.int32)
        relations = _divide(boundaries.take(needed), basis, holder, quotient=True)
        return _cancel(Graded(self.grades, grades[needed], relations))[0]


def _generating(grades: np.ndarray, columns: Columns, rows: int) -> np.ndarray:
    """A least set of columns that generates what they all do: the rest vanish as they are inserted."""
    order = by_grade(grades)
    order = order[columns.lengths[order] > 0]
    emptied_by = _emptied_by(columns.take(order), rows, stable_order(grades[:, 1][order]))
    return order[emptied_by != np.arange(len(order))]


def _own_rows(of_rows: np.ndarray, of_columns: np.ndarray, columns: Columns) -> np.ndarray:
    """The first of the sorted rows that have each column's grade; past the last, if the column is in none.

    A column's rows of its own grade are its highest, so its highest row tells without a search.
    """
    rows, filled = len(of_rows), np.flatnonzero(columns.lengths)
    first = np.maximum.accumulate(np.arange(rows) * (of_rows != np.roll(of_rows, 1)))
    highest = np.maximum.reduceat(columns.indices, columns.indptr[filled])
    floors = np.full(len(columns), rows)
    floors[filled] = np.where(of_rows[highest] == of_columns[filled], first[highest], rows)
    return floors


def _cancel(matrix: Graded) -> tuple[Graded, np.ndarray, np.ndarray]:
    """Chunk reduction: cancels rows against columns of their own grade. Also gives the survivors of each."""
    rows = len(matrix.generators)
    order = by_grade(matrix.generators)
    columns = matrix.columns.in_rows(order, rows)
    floors = _own_rows(_as_pairs(matrix.generators)[order], _as_pairs(matrix.relations), columns)
    emptied_by, reduced = reduce(columns, rows, floors)
    cancelled, kept_columns = np.flatnonzero(emptied_by < 0), np.flatnonzero(emptied_by >= 0)
    basis = reduced.take(cancelled)
    holder = labels(basis.indices[basis.indptr[:-1]], rows)
    kept = np.flatnonzero(holder < 0)
    rest = _divide(reduced.take(kept_columns), basis, holder, quotient=False).in_rows(kept, rows)
    return (
        Graded(matrix.generators.take(order[kept], 0), matrix.relations.take(kept_columns, 0), rest),
        order[kept],
        kept_columns,
    )


def minimise(presentation: Graded) -> Graded:
    report("Minimising the presentation")
    generators, relations, columns = _cancel(presentation)[0]
    needed = _generating(relations, columns, len(generators))
    return Graded(generators, relations[needed], columns.take(needed))


def homology(upper: Graded, lower: Graded) -> Graded:
    """The minimal presentation of ker(lower) / im(upper)."""
    if not len(lower.columns.indices):
        return minimise(upper)
    report("Cancelling cells of equal grade")
    upper, cells, _ = _cancel(upper)
    lower, _, kept = _cancel(Graded(lower.generators, upper.generators, lower.columns.take(cells)))
    report("Finding cycles")
    cycles = Cycles(lower.relations, lower.columns, len(lower.generators))
    return cycles.quotient(upper.relations, upper.columns.in_rows(kept[cycles.pivots], len(cells)))
