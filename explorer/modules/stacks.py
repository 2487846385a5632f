"""The presentations of many small clouds in the plane, found at once.

For a small cloud, Python's share of the time is larger than the kernels'. So the clouds are presented as one,
in which no edge joins two of them. The functions are replaced by ranks that run on from cloud to cloud, so
each grade says whose it is.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from explorer.modules.horizon import Horizon
from explorer.modules.minimal import Graded
from explorer.modules.ordering import stable_order
from explorer.modules.sparse import Columns, offsets


class Stack:
    """Each cloud's points are numbered by its `values`, which ascend."""

    def __init__(self, clouds: Sequence[np.ndarray], values: Sequence[np.ndarray], max_scale: float) -> None:
        self._clouds, self._values, self._max_scale = clouds, np.concatenate(values), max_scale
        self._starts = offsets(np.array(list(map(len, clouds))))
        self._presented: dict[int, list[Graded]] = {}

    @cached_property
    def _horizon(self) -> Horizon:
        points = np.vstack(self._clouds)
        return Horizon(points, np.arange(len(points), dtype=float), self._max_scale, np.diff(self._starts))

    def presentation(self, cloud: int, degree: int) -> Graded:
        if degree not in self._presented:
            self._presented[degree] = self._summands(self._horizon.presentation(degree))
        return self._presented[degree][cloud]

    def _summands(self, whole: Graded) -> list[Graded]:
        def by_cloud(grades: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[tuple[int, int]]]:
            order = stable_order(grades[:, 1])
            ranks = grades[order, 1].astype(int)
            spans = pairwise(np.searchsorted(ranks, self._starts).tolist())
            return order, np.c_[grades[order, 0], self._values[ranks]], list(spans)

        (rows, generators, own_rows), (order, relations, own_columns) = map(by_cloud, whole[:2])
        matrix, parts = whole.columns.take(order).in_rows(rows, len(rows)), []
        for (top, bottom), (left, right) in zip(own_rows, own_columns, strict=True):
            indptr = matrix.indptr[left : right + 1]
            columns = Columns(indptr - indptr[0], matrix.indices[indptr[0] : indptr[-1]]).shifted(-top)
            parts.append(Graded(generators[top:bottom].copy(), relations[left:right].copy(), columns))
        return parts
