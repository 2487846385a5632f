"""Function-Delaunay: at (r, f), the union of balls of diameter r about the points with function up to f."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.data import Dataset, PointCloud
from explorer.errors import InputError
from explorer.filtrations.cells import Cells
from explorer.filtrations.delaunay import NEEDS, Delaunay, as_low_cloud, has_triangulation
from explorer.filtrations.faces import closure
from explorer.filtrations.metric import Metric
from explorer.filtrations.rips import cap_setting
from explorer.filtrations.valuation import FunctionDeclaration, Valuation, spans_of, valuation
from explorer.modules.boxes import Span
from explorer.modules.cache import digest
from explorer.modules.incremental import incremental_simplices, unit_of
from explorer.modules.kernels.delaunay import enclose
from explorer.modules.ordering import shuffled_order
from explorer.modules.paths import MonotonePath
from explorer.modules.sparse import Columns
from explorer.progress import report


class FunctionDelaunay(Delaunay):
    name = "function-delaunay"

    def __init__(self, valued: Valuation, max_scale: float | None) -> None:
        cloud = valued.metric.space
        assert isinstance(cloud, PointCloud)
        super().__init__(cloud, valued.axes[0], max_scale, valued.settings, valued.notes)
        self.values, self._grades = valued.values, valued.grades
        self._built_ins = valued.built_ins
        self.digest = digest(self.name, cloud.points, self._grades, self.max_scale)

    def vertex_values(self) -> dict[int, np.ndarray]:
        return {1: self.values[:, 0].copy()}

    def _vertex_times(self, path: MonotonePath) -> np.ndarray:
        return path.entry(np.c_[np.zeros(len(self._grades)), self._grades])

    def _subset(self, kept: np.ndarray) -> "FunctionDelaunay":
        metric = Metric(self.dataset.subset(kept))
        valued = Valuation(metric, self.values[kept], self.axes[1:], self._built_ins, {}, ())
        return FunctionDelaunay(valued, self.given_cap)

    def _spans(self) -> tuple[Span, ...]:
        lengths = [own and own.is_length for own in self._built_ins]
        return self._scales(), *spans_of(self._grades, self.axes[1:], lengths, self.dataset.positions)

    def _built(self) -> tuple[Sequence[np.ndarray], Sequence[Cells]]:
        report("Triangulating")
        values, points = self._grades[:, 0], self._points
        order = shuffled_order(values)
        given = [order[table] for table in incremental_simplices(points[order])]
        simplices, faces, _ = closure([np.sort(table) for table in given])
        unit = unit_of(points)
        scaled = points / unit
        blocks = [Cells.of_one_grade(Columns.zero(len(values)), np.c_[np.zeros(len(values)), values])]
        for table, sides in zip(simplices[1:], faces[1:], strict=True):
            grades = blocks[-1].grades.take(sides.T, axis=0).max(axis=0)
            if table.shape[1] <= points.shape[1] + 1:
                diameters = grades[:, 0] / unit
                enclose(scaled, table, diameters)
                grades[:, 0] = diameters * unit
            blocks.append(Cells.of_one_grade(Columns.of_table(sides), grades))
        return simplices, blocks


def function_delaunay(
    cloud: Any,
    function: Any = "codensity",
    *,
    neighbours: int | None = None,
    bandwidth: float | None = None,
    power: float | None = None,
    reverse: bool | None = None,
    max_scale: float | None = None,
) -> FunctionDelaunay:
    """The function-Delaunay filtration, over (scale, function). Scale is the diameter of the balls.

    It has the homology of the union of balls about the points, and so of their Čech complex.

    Parameters
    ----------
    cloud : PointCloud or array
        On a line, in the plane or in space.
    function : str or array
        One function, as for `function_rips`.
    neighbours, bandwidth, power : optional
        The setting of a built-in function.
    reverse : bool, optional
        True lets high values enter first. By default each function has its own direction.
    max_scale : float, optional
        Where bars are ended. It saves no time, and by default there is none.

    Returns
    -------
    Filtration
    """
    given = {"neighbours": neighbours, "bandwidth": bandwidth, "power": power}
    valued = valuation(as_low_cloud(cloud), function, reverse, given)
    if len(valued.axes) > 1:
        raise InputError.saying(
            "Function-Delaunay takes one [function], not {}; function-Rips takes more.", len(valued.axes)
        )
    return FunctionDelaunay(valued, max_scale)


class FunctionDelaunayDeclaration(FunctionDeclaration):
    key, label, rank, public = FunctionDelaunay.name, "function-Delaunay", 5, "function_delaunay"
    data, needs, one_function = (PointCloud,), NEEDS, True

    max_scale = cap_setting()

    def build(self, data: PointCloud) -> FunctionDelaunay:
        return function_delaunay(data, **self.values)

    @classmethod
    def takes(cls, data: Dataset) -> bool:
        return has_triangulation(data)
