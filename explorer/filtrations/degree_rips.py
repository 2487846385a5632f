"""Degree-Rips: at (r, d), the Rips complex at scale r of the points with d or more others within r."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import param

from explorer import limits
from explorer.data import as_space
from explorer.data.space import MetricSpace
from explorer.errors import whole_number
from explorer.filtrations.census import Budget, Census
from explorer.filtrations.declaration import Declaration
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.metric import Metric
from explorer.filtrations.rips import Rips, cap_setting
from explorer.landscapes import Axis
from explorer.modules.boxes import Span
from explorer.modules.cache import digest
from explorer.modules.minimal import Graded
from explorer.modules.ordering import stable_order
from explorer.modules.paths import MonotonePath
from explorer.modules.sparse import ranges
from explorer.modules.telescope import DegreeSlices
from explorer.words import say

# Of an edge in one slice, on two cores, in H0 and in H1.
VISIT_SECONDS = 4e-10, 6e-8


class DegreeRips(Rips):
    name = "degree-rips"

    def __init__(self, metric: Metric, max_scale: float | None, step: int) -> None:
        super().__init__(metric, [Axis("degree", downward=True)], max_scale, {"degree_step": step}, ())
        self.step = step
        self.digest = digest(self.name, type(metric.space).__name__, metric.array, step, self.max_scale)

    def _subset(self, kept: np.ndarray) -> "DegreeRips":
        return DegreeRips(Metric(self.dataset.subset(kept)), self.given_cap, self.step)

    def _spans(self) -> tuple[Span, ...]:
        most = np.ceil(Census(self._metric).neighbours(self.max_scale).max(initial=0))
        return self._scales(), Span.between(-max(most, 1), 0, 0)

    def _no_presentation(self, degree: int) -> str | None:
        return "Degree-Rips has a presentation in degrees 0 and 1 only" if degree > 1 else None

    def _budgets(self, census: Census, degree: int, backend: str) -> list[Budget]:
        budgets = super()._budgets(census, degree, backend)
        if backend == "gudhi":
            return budgets

        def visits(neighbours: np.ndarray) -> float:
            return census.simplices(1)(neighbours) * neighbours.max() / self.step

        # An edge costs H0 a tenth of what it costs H1, or less.
        limit, advice = limits.MAX_SLICE_EDGES * (1 if degree else 10), say("raise [degree_step], ")
        budgets.append(Budget(visits, limit, "edges over all degrees", advice))
        if self.given_cap is None:
            seconds = VISIT_SECONDS[degree]
            budgets.insert(
                0, Budget(lambda counts: seconds * visits(counts), limits.MAX_UNASKED_SECONDS, "", advice)
            )
        return budgets

    @cached_property
    def _vertex_grades(self) -> tuple[np.ndarray, np.ndarray]:
        """Each grade (distance to the d-th neighbour, −d) for d above 0, and whose it is."""
        ends, lengths = self._edges
        vertices, lengths = ends.ravel(), np.repeat(lengths, 2)
        order = np.lexsort((lengths, vertices))
        counts = np.bincount(vertices)
        neighbours = ranges(np.ones_like(counts), counts + 1)
        kept = neighbours % self.step == 0
        return np.c_[lengths[order], -neighbours][kept], vertices[order][kept]

    def _vertex_times(self, path: MonotonePath) -> np.ndarray:
        grades, vertices = self._vertex_grades
        times = path.entry(np.zeros((len(self.dataset), 2)))
        np.minimum.at(times, vertices, path.entry(grades))
        return times

    def _presentation(self, degree: int) -> Graded:
        # Shuffled: points that come sorted in space make long chains of cancellations.
        numbering = np.random.default_rng(0).permutation(len(self.dataset))
        ends, lengths = self._metric.edges(self.max_scale, numbering)
        order = stable_order(lengths)
        slices = DegreeSlices(len(numbering), ends, order, np.argsort(numbering)[self._metric.nearby()])
        return slices.presentation(lengths[order], degree, self.step)


def degree_rips(data: Any, *, max_scale: float | None = None, degree_step: int = 1) -> DegreeRips:
    """The degree-Rips filtration, over (scale, degree); degree runs downward.

    Parameters
    ----------
    data : PointCloud, DistanceMatrix or array
    max_scale : float, optional
        The longest distance at which points are joined. By default there is no cap.
    degree_step : int
        Each point's number of neighbours is rounded down to a multiple of this.

    Returns
    -------
    Filtration
    """
    return DegreeRips(Metric(as_space(data)), max_scale, whole_number("degree_step", degree_step, 1))


class DegreeRipsDeclaration(Declaration):
    key, label, rank, public = DegreeRips.name, "degree-Rips", 2, "degree_rips"
    shared: ClassVar = {"max_scale": min}

    max_scale = cap_setting()
    degree_step = param.Integer(
        1,
        bounds=(1, None),
        label="Degree step",
        doc="Round degree-Rips' neighbour counts down to multiples of this; 1 is exact.",
    )

    def build(self, data: MetricSpace) -> DegreeRips:
        return degree_rips(data, max_scale=self.max_scale, degree_step=self.degree_step)

    @classmethod
    def methods(cls, filtration: Filtration, data: str) -> str:
        step = filtration.settings["degree_step"]
        return cls.sentence(filtration, data) + f", degrees being rounded down to multiples of {step}" * (
            step > 1
        )
