"""Complexes given cell by cell, each cell with one grade or several."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from explorer import limits
from explorer.data import as_numbers
from explorer.errors import InputError, LimitError
from explorer.filtrations.filtration import Filtration
from explorer.landscapes.grid import Axis, signs
from explorer.modules.boxes import Span
from explorer.modules.cache import digest
from explorer.modules.kernels.copies import first_in_time, last_faces
from explorer.modules.minimal import FEW_COLUMNS, Graded, homology
from explorer.modules.paths import MonotonePath
from explorer.modules.presentation import barcode
from explorer.modules.sparse import Columns, labels, offsets, ranges
from explorer.progress import together


class Cells(NamedTuple):
    """The cells of one dimension. Cell i enters at each of `grades[indptr[i]:indptr[i + 1]]`."""

    boundary: Columns
    grades: np.ndarray
    indptr: np.ndarray

    @classmethod
    def of_one_grade(cls, boundary: Columns, grades: np.ndarray) -> "Cells":
        return cls(boundary, grades, np.arange(len(grades) + 1))

    @classmethod
    def of_many_grades(cls, boundary: Columns, grades: np.ndarray, owners: np.ndarray) -> "Cells":
        """In two parameters, each cell keeps only its least grades, as a staircase that descends."""
        if np.array_equal(owners, np.arange(len(boundary))):
            return cls.of_one_grade(boundary, grades)
        order = np.lexsort((*grades.T[::-1], owners))
        grades, owners = grades[order], owners[order]
        if grades.shape[1] == 2:
            # Lowered cell by cell, so that one running minimum serves them all.
            height = np.unique(grades[:, 1], return_inverse=True)[1] - owners.astype(np.int64) * len(grades)
            least = height < np.r_[np.inf, np.minimum.accumulate(height)][:-1]
            grades, owners = grades[least], owners[least]
        return cls(boundary, grades, offsets(np.bincount(owners, minlength=len(boundary))))

    @property
    def owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.boundary)), np.diff(self.indptr))

    @property
    def corners(self) -> np.ndarray:
        """The grades that another of the same cell follows: there the cell's two copies become one."""
        is_followed = np.ones(len(self.grades), bool)
        is_followed[self.indptr[1:] - 1] = False
        return np.flatnonzero(is_followed)

    def times(self, path: MonotonePath) -> np.ndarray:
        return np.minimum.reduceat(path.entry(self.grades), self.indptr[:-1])


def lift(cells: Cells, faces: Cells) -> Columns:
    """The boundary from grades to grades: each face by a copy that is there in time, or -1 if none is."""
    boundary = cells.boundary.take(cells.owners)
    own, others = (np.ascontiguousarray(each.grades, float) for each in (cells, faces))
    copies = first_in_time(own, boundary.owners, boundary.indices, others, faces.indptr)
    return Columns(boundary.indptr, copies)


def first_late(cells: Cells, faces: Cells) -> tuple[int, int] | None:
    """The first cell that enters before one of its faces, and that face."""
    lifted = lift(cells, faces)
    for entry in np.flatnonzero(lifted.indices < 0)[:1]:
        grade = lifted.owners[entry]
        return int(cells.owners[grade]), int(
            cells.boundary[cells.owners[grade]][entry - lifted.indptr[grade]]
        )
    return None


def _free(cells: Cells, faces: Cells, ridges: Cells) -> Graded:
    """One boundary map of a free complex with the same homology (Chachólski, Scolamiero, Vaccarino).

    A cell with several grades has a copy at each, and at each corner of its staircase a link of one
    dimension more between two copies. So the columns are the cells' copies, then the faces' links.
    Copies of one face that should cancel in a boundary's boundary are joined by the links between them.
    """

    def grades(copies: Cells, linked: Cells) -> np.ndarray:
        joins = np.maximum(linked.grades[:-1], linked.grades[1:]).take(linked.corners, 0)
        return np.vstack([copies.grades, joins])

    if all(len(each.grades) == len(each.boundary) for each in (cells, faces, ridges)):
        return Graded(faces.grades, cells.grades, cells.boundary)
    links = Columns.of_table(np.c_[faces.corners, faces.corners + 1])
    boundary = Columns.joined([lift(cells, faces), links])
    if len(ridges.corners):
        copies = lift(faces, ridges) @ boundary
        start, stop = copies.indices[::2].astype(np.int64), copies.indices[1::2]
        between = labels(ridges.corners, len(ridges.grades))[ranges(start, stop)] + len(faces.grades)
        boundary += Columns.of_entries(between, np.repeat(copies.owners[::2], stop - start), len(boundary))
    return Graded(grades(faces, ridges), grades(cells, faces), boundary)


def _without_cleared(cells: Cells, cofaces: Cells) -> Cells:
    """A cell that is the last face of one with its own grade has the boundary of that one's other faces."""
    if not len(cofaces.grades) or any(len(each.grades) != len(each.boundary) for each in (cells, cofaces)):
        return cells
    own, others = (np.ascontiguousarray(each.grades, float) for each in (cofaces, cells))
    kept = np.flatnonzero(~last_faces(own, cofaces.boundary.indptr, cofaces.boundary.indices, others))
    return Cells.of_one_grade(cells.boundary.take(kept), cells.grades.take(kept, 0))


class CellComplex(Filtration):
    @property
    @abstractmethod
    def _blocks(self) -> Sequence[Cells]:
        """The cells of each dimension, from 0."""

    def _cells(self, dimension: int) -> Cells:
        if 0 <= dimension < len(self._blocks):
            return self._blocks[dimension]
        return Cells.of_one_grade(Columns.zero(0), np.empty((0, len(self.axes))))

    def _spans(self) -> tuple[Span, ...]:
        grades = np.vstack([self._cells(-1).grades, *(cells.grades for cells in self._blocks)])
        grades = grades if len(grades) else np.zeros((1, len(self.axes)))
        return tuple(map(Span.between, grades.min(axis=0), grades.max(axis=0)))

    def _presentation(self, degree: int) -> Graded:
        above, upper, middle, lower, lowest = (self._cells(degree + 2 - i) for i in range(5))
        maps = [
            partial(_free, _without_cleared(upper, above), middle, lower),
            partial(_free, middle, lower, lowest),
        ]
        return homology(*together("Building the module", maps, len(middle.grades) > FEW_COLUMNS))


class ChainComplex(CellComplex):
    name = "chain complex"
    runs_gudhi = False

    def __init__(self, blocks: Sequence[Cells], axes: Sequence[Axis]) -> None:
        super().__init__(axes)
        self._given = blocks
        # If each edge has an even number of ends, no vertex is ever a boundary, so H0 has an endless bar.
        if not (np.diff(self._cells(1).boundary.indptr) % 2).any():
            self.settings["augmented"] = True
        self.digest = digest(
            self.name,
            *(
                array
                for cells in blocks
                for array in (cells.grades, cells.indptr, cells.boundary.indptr, cells.boundary.indices)
            ),
        )

    @property
    def _blocks(self) -> Sequence[Cells]:
        return self._given

    def _barcode(self, degree: int, path: MonotonePath) -> np.ndarray:
        """gudhi takes no chain complex that is not of simplices or cubes, so each line is reduced here."""
        blocks = [self._cells(degree + 1 - i) for i in range(3)]
        grades = [np.c_[cells.times(path), np.zeros(len(cells.boundary))] for cells in blocks]
        births, deaths, columns = homology(
            *(Graded(grades[i + 1], grades[i], blocks[i].boundary) for i in range(2))
        )
        return barcode(births[:, 0], deaths[:, 0], columns)


def require_room(cells: int) -> None:
    if cells > limits.MAX_CELLS:
        raise LimitError(
            f"{cells:,} cells are over the limit of {limits.MAX_CELLS:,}; "
            "leave out the higher dimensions, or use less data."
        )


def plain_axes(axes: Sequence[Axis | str] | None, parameters: int) -> list[Axis]:
    if axes is None:
        return [Axis(f"x{i + 1}") for i in range(parameters)]
    return [axis if isinstance(axis, Axis) else Axis(axis) for axis in axes]


def _stacked(block: Any) -> tuple[np.ndarray, np.ndarray]:
    """The grades of one dimension, a row each, and the generator that each belongs to."""
    if (isinstance(block, np.ndarray) and block.ndim == 2) or not len(block):
        return as_numbers("Grades", block), np.arange(len(block))
    each = [np.atleast_2d(as_numbers("Grades", grades)) for grades in block]
    if len({grades.shape[1:] for grades in each}) > 1 or not all(grades.size for grades in each):
        raise InputError("Each generator needs one or more grades, all of one length.")
    return np.concatenate(each), np.repeat(np.arange(len(each)), [len(grades) for grades in each])


def chain_complex(
    grades: Sequence[Any],
    boundaries: Sequence[Sequence[Sequence[int]]],
    axes: Sequence[Axis | str] | None = None,
    *,
    default_degree: int | None = None,
    where: Sequence[Sequence[str]] | None = None,
) -> ChainComplex:
    """A filtration from a graded chain complex, lowest dimension first.

    Parameters
    ----------
    grades : list
        For each dimension, each generator's grade or grades.
    boundaries : list
        For each dimension, the rows of each generator's boundary.
    axes : list of Axis or str, optional
    default_degree : int, optional
    where : list, optional
        What errors call each generator, such as its line in a file.

    Returns
    -------
    Filtration
    """
    require_room(sum(map(len, grades)))
    if len(grades) != len(boundaries):
        raise InputError(
            f"There are grades for {len(grades)} dimensions, but boundaries for {len(boundaries)}."
        )
    arrays = [_stacked(block) for block in grades]
    axes = plain_axes(axes, next((array.shape[1] for array, _ in arrays if array.ndim == 2), 2))

    columns = []
    for dimension, ((array, _), lists) in enumerate(zip(arrays, boundaries, strict=True)):
        lists = lists if dimension or len(lists) else [[]] * len(grades[dimension])
        if len(lists) != len(grades[dimension]) or (len(array) and array.shape[1:] != (len(axes),)):
            raise InputError(
                f"Each generator of dimension {dimension} needs one boundary, and a grade of {len(axes)} "
                "numbers."
            )
        rows = len(grades[dimension - 1]) if dimension else 0
        for j, listed in enumerate(lists):
            for row in listed:
                if not 0 <= row < rows:
                    fault = f"its boundary names row {row}, but the {rows} rows below are numbered from 0"
                    raise _refusal(where, dimension, j, fault)
        columns.append(Columns.of_lists(lists))
    degree = max(len(columns) - 2, 0) if default_degree is None else default_degree
    return checked_complex(arrays, columns, axes, degree, where)


def _refusal(
    where: Sequence[Sequence[str]] | None, dimension: int, generator: int | np.integer, fault: str
) -> InputError:
    name = where[dimension][int(generator)] if where else f"dimension {dimension}, generator {generator}"
    return InputError(f"{name[0].upper()}{name[1:]}: {fault}.")


def checked_complex(
    grades: Sequence[tuple[np.ndarray, np.ndarray]],
    boundaries: Sequence[Columns],
    axes: Sequence[Axis],
    default_degree: int,
    where: Sequence[Sequence[str]] | None = None,
) -> ChainComplex:
    """Each dimension's `grades` come with the generator of each. The rows of `boundaries` must exist."""
    refusal, blocks = partial(_refusal, where), list[Cells]()
    for dimension, ((array, owners), boundary) in enumerate(zip(grades, boundaries, strict=True)):
        array = array.reshape(-1, len(axes)) * signs(axes) + 0.0
        for generator in owners[~np.isfinite(array).all(axis=1)][:1]:
            raise refusal(dimension, generator, "a grade must be finite")
        blocks.append(Cells.of_many_grades(boundary + Columns.zero(len(boundary)), array, owners))
    for dimension, (faces, cells) in enumerate(pairwise(blocks), 1):
        if late := first_late(cells, faces):
            raise refusal(
                dimension,
                late[0],
                f"it enters before row {late[1]} of its boundary; a grade must follow those of its faces",
            )
        for generator in np.flatnonzero((faces.boundary @ cells.boundary).lengths)[:1]:
            raise refusal(
                dimension,
                generator,
                "the boundary of its boundary is not zero, so this is no chain complex; check its rows",
            )
    return ChainComplex(blocks, axes).with_defaults(degree=default_degree)
