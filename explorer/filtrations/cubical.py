"""The cubical filtration of an image: pixels are vertices, and a cell's grade is the join of its corners'."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from explorer.data import Image
from explorer.errors import InputError
from explorer.filtrations.cells import CellComplex, Cells
from explorer.filtrations.declaration import Declaration
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.representatives import OneParameter
from explorer.landscapes.grid import Axis, signs
from explorer.modules.boxes import Span
from explorer.modules.cache import digest
from explorer.modules.paths import MonotonePath
from explorer.modules.sliced import second_grades
from explorer.modules.sparse import Columns
from explorer.settings import Directions

# Of a presentation, for each pixel of an image and of a volume.
PIXEL_SECONDS = {2: 5e-6, 3: 2e-5}


class Cubical(CellComplex):
    name = "cubical"

    def __init__(self, image: Image, reverse: Sequence[bool]) -> None:
        axes = [Axis(name, downward) for name, downward in zip(image.names, reverse, strict=True)]
        super().__init__(axes, image, {"reverse": reverse[0] if len(set(reverse)) == 1 else tuple(reverse)})
        self._shape = image.channels.shape[1:]
        self.default_degree = len(self._shape) - 1
        self._grades = image.channels.reshape(len(axes), -1).T * signs(axes) + 0.0
        self.digest = digest(self.name, self._shape, self._grades)

    @cached_property
    def _blocks(self) -> Sequence[Cells]:
        vertices = np.arange(len(self._grades)).reshape(self._shape)
        blocks = [Cells.of_one_grade(Columns.zero(vertices.size), self._grades)]
        below: dict[tuple[int, ...], np.ndarray] = {(): vertices}
        for dimension in range(1, vertices.ndim + 1):
            # For each set of axes, the numbers of the cubes that extend along them.
            numbered: dict[tuple[int, ...], np.ndarray] = {}
            tables: list[np.ndarray] = []
            for axes in combinations(range(vertices.ndim - 1, -1, -1), dimension):
                sides = [
                    np.delete(below[tuple(each for each in axes if each != axis)], end, axis)
                    for axis in axes
                    for end in (-1, 0)
                ]
                first = sum(map(len, tables))
                numbered[axes] = first + np.arange(sides[0].size).reshape(sides[0].shape)
                tables.append(np.column_stack([side.ravel() for side in sides]))
            faces, below = np.vstack(tables), numbered
            # The first two faces of a cube hold all its corners.
            grades = np.maximum(blocks[-1].grades[faces[:, 0]], blocks[-1].grades[faces[:, 1]])
            blocks.append(Cells.of_one_grade(Columns.of_table(faces), grades))
        return blocks

    def _slice(self, path: MonotonePath) -> "Cubical":
        channels = np.array([self._grades[:, 0], second_grades(path, self._grades[:, 1:])])
        return Cubical(Image(channels.reshape(2, *self._shape)), [False, False])

    def _slice_seconds(self, degree: int) -> float:
        return len(self._grades) * PIXEL_SECONDS[len(self._shape)]

    def vertex_values(self) -> dict[int, np.ndarray]:
        return dict(enumerate((self._grades * signs(self.axes)).T.copy() + 0.0))

    def _spans(self) -> tuple[Span, ...]:
        return tuple(map(Span.of_values, self._grades.T))

    def _vertex_times(self, path: MonotonePath) -> np.ndarray:
        return path.entry(self._grades)

    def _barcode(self, degree: int, path: MonotonePath) -> np.ndarray:
        import gudhi

        cubes = gudhi.CubicalComplex(vertices=self._vertex_times(path).reshape(self._shape))
        cubes.compute_persistence(homology_coeff_field=2)
        return cubes.persistence_intervals_in_dimension(degree)

    def _along(self, degree: int, path: MonotonePath) -> OneParameter:
        cells, upper = self._cells(degree), self._cells(degree + 1)
        corners = cells.boundary.indices.reshape(-1, 2) if degree else np.arange(len(self._grades))[:, None]
        return OneParameter(corners, cells.times(path), upper.boundary, upper.times(path))


def cubical(image: Any, *, reverse: bool | Sequence[bool] = False) -> Cubical:
    """The cubical filtration of an image by its channels.

    Parameters
    ----------
    image : Image or array
        (parameters, height, width), or (parameters, depth, height, width) for a volume.
    reverse : bool or list of bool
        True lets bright pixels enter first, in all channels or in each.

    Returns
    -------
    Filtration
    """
    if isinstance(image, np.ndarray | list):
        image = Image(image)
    if not isinstance(image, Image):
        raise InputError(
            "A cubical filtration needs an image; for points or distances use function-rips or degree-rips."
        )
    directions = list(reverse) if isinstance(reverse, Sequence) else [reverse] * len(image.names)
    if len(directions) != len(image.names):
        raise InputError(f"reverse is one value, or one for each of the {len(image.names)} channels.")
    return Cubical(image, [bool(direction) for direction in directions])


class CubicalDeclaration(Declaration):
    key, label, data, rank, public = Cubical.name, "cubical", (Image,), 3, "cubical"

    reverse = Directions(False, label="High values first", doc="Let the brightest pixels enter first.")

    def build(self, data: Image) -> Cubical:
        return cubical(data, reverse=self.reverse)

    @classmethod
    def methods(cls, filtration: Filtration, data: str) -> str:
        return cls.sentence(filtration, data)
