"""Delaunay-core: at (r, k), the alpha complex of diameter r on the points with k points within r / 2."""

from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import Any, ClassVar

import numpy as np

from explorer import limits
from explorer.data import Dataset, PointCloud
from explorer.errors import InputError, LimitError, whole_number
from explorer.filtrations.cells import Cells
from explorer.filtrations.declaration import Declaration
from explorer.filtrations.delaunay import NEEDS, Delaunay, as_low_cloud, has_triangulation
from explorer.filtrations.faces import closure
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.metric import Metric
from explorer.filtrations.rips import cap_setting
from explorer.filtrations.simplicial import tree_tables
from explorer.landscapes.grid import Axis
from explorer.modules.boxes import Span
from explorer.modules.cache import digest
from explorer.modules.holes import holes
from explorer.modules.incremental import USUAL, first_copies, unit_of
from explorer.modules.minimal import Graded
from explorer.modules.paths import MonotonePath
from explorer.modules.sparse import Columns, offsets
from explorer.progress import together
from explorer.settings import Counts, written

KS = (1, 2, 4, 8, 16, 32, 64)
# gudhi's triangulation is exact, and its squared radii are within this share. The setting is global.
PRECISION, _PRECISION_LOCK = 1e-12, Lock()


class CoreDelaunay(Delaunay):
    """`ks` ascend. The axis is not called k, which numbers the landscapes."""

    name = "core-delaunay"

    def __init__(self, cloud: PointCloud, ks: Sequence[int], max_scale: float | None) -> None:
        super().__init__(cloud, Axis("cover", downward=True), max_scale, {"ks": tuple(ks)})
        self.ks = tuple(ks)
        # No point ever has more about it than there are.
        self._reached = np.array([k for k in ks[::-1] if k <= len(cloud)], int)
        self.digest = digest(self.name, cloud.points, self._reached, self.max_scale)

    def _subset(self, kept: np.ndarray) -> "CoreDelaunay":
        return CoreDelaunay(self.dataset.subset(kept), self.ks, self.given_cap)

    def _spans(self) -> tuple[Span, ...]:
        return self._scales(), Span.between(-max(self._reached.max(initial=0), 2), -1, -1)

    def _require_room(self, degree: int, backend: str) -> None:
        super()._require_room(degree, backend)
        cells = USUAL[self._points.shape[1]] * len(self.dataset) * len(self._reached)
        if (
            cells > limits.MAX_CELLS
            or len(self.dataset) * self._reached.max(initial=0) > 10 * limits.MAX_ENTRIES
        ):
            raise LimitError.saying(
                "These [ks] are too many or too high for {}; lower them, or subsample.", self.dataset.words
            )

    @cached_property
    def _cores(self) -> np.ndarray:
        """For each point and each k, from the highest, twice the distance to its k-th nearest point."""
        if not len(self._reached):
            return np.empty((0, 0))
        points = self.dataset.points
        return 2 * Metric(self.dataset)._tree.query(points, self._reached, workers=limits.threads())[0]

    def _vertex_times(self, path: MonotonePath) -> np.ndarray:
        if not len(self._reached):
            return np.full(len(self.dataset), np.inf)
        return self._graded(Columns.zero(len(self._cores)), self._cores).times(path)

    def _graded(self, boundary: Columns, scales: np.ndarray) -> Cells:
        """A cell has a grade at each k at which its scale is less than at the k above."""
        scales = scales[:, ::-1]
        least = np.c_[scales[:, :-1] < scales[:, 1:], np.ones(len(scales), bool)][:, : scales.shape[1]]
        ks = np.broadcast_to(self._reached[::-1], scales.shape)
        return Cells(boundary, np.c_[scales[least], -ks[least]], offsets(least.sum(axis=1)))

    def _alpha(self) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """Simplices and their diameters. gudhi drops a repeated point, so that is hung on an edge."""
        import gudhi

        points = self._points[: None if len(self._reached) else 0]
        first, unit = first_copies(points), unit_of(points)
        distinct, repeated = (
            np.flatnonzero((first == np.arange(len(first))) == own) for own in (True, False)
        )
        alpha = gudhi.AlphaComplex
        with _PRECISION_LOCK:
            before = alpha.get_float_relative_precision()
            alpha.set_float_relative_precision(PRECISION)
            try:
                tree = alpha(points[distinct] / unit, precision="safe").create_simplex_tree()
            finally:
                alpha.set_float_relative_precision(before)
        tables, squares = tree_tables(tree.get_simplices(), 2)
        tables, diameters = [distinct[table] for table in tables], [2 * unit * np.sqrt(s) for s in squares]
        for dimension, more in enumerate([repeated[:, None], np.c_[first[repeated], repeated]]):
            tables[dimension] = np.vstack([tables[dimension], more])
            diameters[dimension] = np.r_[diameters[dimension], np.zeros(len(more))]
        return tables, diameters

    @cached_property
    def _entering(self) -> tuple[list[np.ndarray], list[np.ndarray], list[np.ndarray]]:
        """For each dimension the simplices, their faces, and their scales at each k from the highest."""
        (tables, diameters), cores = together("Triangulating", [self._alpha, lambda: self._cores], True)
        simplices, faces, places = closure(tables)
        scales = [cores]
        for sides, place, own in zip(faces[1:], places[1:], diameters[1:], strict=True):
            scales.append(np.maximum(scales[-1].take(sides.T, 0).max(axis=0), own[np.argsort(place), None]))
        return simplices, faces, scales

    def _built(self) -> tuple[Sequence[np.ndarray], Sequence[Cells]]:
        simplices, faces, scales = self._entering
        return simplices, list(map(self._graded, map(Columns.of_table, faces), scales))

    def _uncapped(self, degree: int) -> Graded:
        _, faces, scales = self._entering
        if degree == 1 and self.dataset.dimension == 2 and len(faces) == 3:
            return holes(faces[2], scales[1], scales[2], -self._reached)
        return super()._uncapped(degree)


def core_delaunay(cloud: Any, ks: Any = None, *, max_scale: float | None = None) -> CoreDelaunay:
    """The Delaunay-core filtration, over (scale, cover). Scale is a diameter; cover is k, and runs downward.

    A simplex of the alpha complex enters at k once each of its vertices has k points, itself included,
    within half the scale. That approximates the places that k of the balls cover.

    Parameters
    ----------
    cloud : PointCloud or array
        On a line, in the plane or in space.
    ks : list of int, optional
        The values of k at which the filtration changes; by default 1, 2, 4 and so on to 64.
    max_scale : float, optional
        Where bars are ended. It saves no time, and by default there is none.

    Returns
    -------
    Filtration
    """
    cloud = as_low_cloud(cloud)
    Metric(cloud)  # which refuses coordinates that cannot be squared
    chosen = sorted({whole_number("ks", k, 1) for k in np.ravel(KS if ks is None else ks).tolist()})
    if not chosen:
        raise InputError.saying("[ks] is empty; give one or more whole numbers, such as 1,2,4,8.")
    return CoreDelaunay(cloud, chosen, max_scale)


class CoreDelaunayDeclaration(Declaration):
    key, label, rank, public = CoreDelaunay.name, "Delaunay-core", 6, "core_delaunay"
    data, needs = (PointCloud,), NEEDS
    shared: ClassVar = {"max_scale": min}

    max_scale = cap_setting()
    ks = Counts(
        label="Cover counts",
        doc="The numbers of nearby points at which Delaunay-core changes; by default 1,2,4,8,16,32,64.",
    )

    def build(self, data: PointCloud) -> CoreDelaunay:
        return core_delaunay(data, self.ks, max_scale=self.max_scale)

    @classmethod
    def takes(cls, data: Dataset) -> bool:
        return has_triangulation(data)

    @classmethod
    def methods(cls, filtration: Filtration, data: str) -> str:
        ks = written(filtration.settings["ks"]).replace(",", ", ")
        return cls.sentence(filtration, data, {"cover": f"the number of points within half the scale ({ks})"})
