"""Function-Rips: at (r, f), the Rips complex at scale r of the points whose function is at most f."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from explorer import limits
from explorer.data import MetricSpace, as_space
from explorer.filtrations.census import Budget, Census
from explorer.filtrations.metric import Metric
from explorer.filtrations.representatives import OneParameter
from explorer.filtrations.rips import LUNE_SECONDS, Rips, cap_setting, checked_cap, edge_seconds, lune_budgets
from explorer.filtrations.valuation import FunctionDeclaration, Valuation, spans_of, valuation
from explorer.landscapes import Axis
from explorer.landscapes.grid import signs
from explorer.modules import cache
from explorer.modules.boxes import Span, usual_ranges
from explorer.modules.cache import digest
from explorer.modules.flag import MorseComplex
from explorer.modules.horizon import MOST_DIMENSIONS, Horizon
from explorer.modules.minimal import Graded
from explorer.modules.module import Guides
from explorer.modules.ordering import shuffled_order, stable_order
from explorer.modules.paths import Line, MonotonePath, Stretch
from explorer.modules.sliced import in_slice, second_grades
from explorer.modules.sparse import Columns
from explorer.modules.stacks import Stack

# Up to so many pairs a point in the plane and in space, horizons are taken with no estimate of the other way.
FEW_PAIRS = {True: 60, False: 200}
# Up to so many points in the plane are within every limit, and are presented together with other such clouds.
SMALL = 1_000
# Up to so many, that is quicker than keeping the module on disk.
TINY = 100
# Up to so many points in space, bitsets are taken with no estimate.
FEW_IN_SPACE = 1_000
# Seconds for each pair of a horizon, on two cores, in the plane and in space.
PAIR_SECONDS = {True: 3e-7, False: 5e-7}
# And for each point, to find its horizon and to cancel its cells.
POINT_SECONDS = 1e-5


class FunctionRips(Rips):
    """`values` has a column for each function, in the user's own values."""

    name = "function-rips"

    def __init__(self, valued: Valuation, max_scale: float | None) -> None:
        metric = valued.metric
        super().__init__(metric, valued.axes, max_scale, valued.settings, valued.notes)
        self.values, self._grades = valued.values, valued.grades
        self._lengths = [own and own.is_length for own in valued.built_ins]
        kind = type(metric.space).__name__
        self.digest = digest(self.name, kind, metric.array, self._grades, self.max_scale)

    def vertex_values(self) -> dict[int, np.ndarray]:
        return dict(enumerate(self.values.T.copy(), 1))

    def _subset(
        self, kept: np.ndarray, functions: slice = slice(None), values: np.ndarray | None = None
    ) -> "FunctionRips":
        metric, axes = Metric(self.dataset.subset(kept)), self.axes[1:][functions]
        values = (self.values if values is None else values)[kept, functions]
        part = FunctionRips(Valuation(metric, values, axes, (), {}, ()), self.given_cap)
        part._lengths = self._lengths[functions]
        return part

    def _spans(self) -> tuple[Span, ...]:
        return self._scales(), *spans_of(self._grades, self.axes[1:], self._lengths, self.dataset.positions)

    def _guides(self, degree: int, backend: str) -> Guides:
        """With more functions, scale and each function in turn: alone, and as the others delay it."""
        if len(self.axes) == 2:
            return super()._guides(degree, backend)
        kept = ~self._metric.strays()
        return [
            ((0, i + 1), self._subset(kept, slice(i, i + 1), values)._presented(degree))
            for values in (self.values, self._delayed())
            for i in range(len(self.axes) - 1)
        ]

    def _delayed(self) -> np.ndarray:
        """Each function's value when a point enters, if all rise through their quantiles together."""
        # Cut at the usual values, so that no further point is given an outlier's.
        quantiles = np.sort(np.minimum(self._grades, usual_ranges(self._grades)[1]), axis=0)
        ranks = np.max([np.searchsorted(np.sort(own), own) for own in self._grades.T], axis=0)
        return np.maximum(self._grades, quantiles[ranks]) * signs(self.axes[1:])

    def _slice(self, path: MonotonePath) -> "FunctionRips":
        times, metric = second_grades(path, self._grades)[:, None], self._metric
        if isinstance(path, Stretch) and not (kept := times[:, 0] < path.reach).all():
            times, metric = times[kept], Metric(self.dataset.keeping(()).subset(kept))
        return FunctionRips(Valuation(metric, times, [Axis("time")], (), {}, ()), self.given_cap)

    def _slices(self, paths: Sequence[MonotonePath]) -> Sequence["FunctionRips"]:
        stack(parts := list(map(self._slice, paths)))
        return parts

    def _slice_seconds(self, degree: int) -> float:
        part, size = self._slice(Line(np.zeros(len(self.axes)), (1.0,) * len(self.axes))), len(self._grades)
        part._require_room(degree, "presentation")
        if degree <= 1 and part._horizon:
            return part._horizon.pairs * PAIR_SECONDS[part._horizon.planar] + size * POINT_SECONDS
        census = Census(self._metric)
        return (
            edge_seconds(census, LUNE_SECONDS, degree)(census.neighbours(self.max_scale))
            + size * POINT_SECONDS
            if size
            else 0.0
        )

    @cached_property
    def _numbering(self) -> np.ndarray:
        return shuffled_order(self._grades[:, 0])

    @cached_property
    def _horizon(self) -> Horizon | None:
        """If it reaches these data, and bitsets would not be quicker."""
        if len(self.axes) > 2 or not _has_horizons(self.dataset):
            return None
        if self._metric.array.shape[1] == MOST_DIMENSIONS and len(self._grades) <= FEW_IN_SPACE:
            return None
        numbering = self._numbering
        horizon = Horizon(self._metric.array[numbering], self._grades[numbering, 0], self.max_scale)
        if horizon.pairs > limits.MAX_HORIZON_PAIRS:
            return None
        if horizon.pairs < FEW_PAIRS[horizon.planar] * len(numbering):
            return horizon
        census = Census(self._metric)
        quicker = Budget(edge_seconds(census, LUNE_SECONDS, 1), horizon.pairs * PAIR_SECONDS[horizon.planar])
        by_bitsets = [quicker, *lune_budgets(census, 1, self.given_cap)]
        return None if all(census.fits(self.max_scale, budget) for budget in by_bitsets) else horizon

    @property
    def _is_small(self) -> bool:
        return len(self.axes) == 2 and self.dataset.dimension == 2 and 0 < len(self._grades) <= SMALL

    @cached_property
    def _stacked(self) -> tuple[Stack, int] | None:
        """Set by `stack`: the other clouds that it is presented with, and its place among them."""
        return None

    @property
    def _is_worth_storing(self) -> bool:
        return self._stacked is None or len(self._grades) > TINY

    def _budgets(self, census: Census, degree: int, backend: str) -> list[Budget]:
        by_horizons = backend == "presentation" and degree <= 1 and (self._is_small or self._horizon)
        return [] if by_horizons else super()._budgets(census, degree, backend)

    def _vertex_times(self, path: MonotonePath) -> np.ndarray:
        return path.entry(np.c_[np.zeros(len(self._grades)), self._grades])

    def _presentation(self, degree: int) -> Graded:
        if degree <= 1 and self._stacked:
            return self._stacked[0].presentation(self._stacked[1], degree)
        if degree <= 1 and self._horizon:
            return self._horizon.presentation(degree)
        numbering = self._numbering
        ends, lengths = self._metric.edges(self.max_scale, numbering)
        # Ties must keep the order of their vertices, or a lattice's lunes fill at random.
        order = stable_order(lengths)
        morse = MorseComplex(
            self._grades[numbering, 0], ends, order, np.argsort(numbering)[self._metric.nearby()], degree
        )
        return morse.presentation(lambda ranks: lengths[order[ranks]])

    def _along(self, degree: int, path: MonotonePath) -> OneParameter:
        if len(self.axes) > 2:
            with cache.unkept():
                return self._slice(path)._along(degree, in_slice(path))
        if not self._horizon:
            return super()._along(degree, path)
        horizon = self._horizon

        def arrays() -> cache.Arrays:
            ends, (edges, relations, boundaries) = horizon.chains(degree)
            return self._numbering[ends], edges, relations, boundaries.indptr, boundaries.indices

        ends, edges, relations, *boundaries = cache.current().get(
            digest(self.digest, "chains", degree), arrays
        )
        if degree == 1:
            return OneParameter(
                ends, path.entry(edges), Columns(*boundaries), path.entry(relations), edges[:, 0]
            )
        vertices = np.arange(len(self._grades))[:, None]
        return OneParameter(vertices, self._vertex_times(path), Columns.of_table(ends), path.entry(edges))


def stack(filtrations: Iterable[object]) -> None:
    """The small clouds among these will be presented all at once, when the first of them is."""
    alike: dict[tuple[float, int], list[FunctionRips]] = {}
    for each in filtrations:
        if isinstance(each, FunctionRips) and each._is_small:
            # A cloud that is far smaller than another would be lost in the rounding of their shadows.
            size = math.frexp(abs(each._metric.array).max())[1] // 16
            alike.setdefault((each.max_scale, size), []).append(each)
    for (max_scale, _), members in alike.items():
        if len(members) > 1:
            clouds = [each._metric.array[each._numbering] for each in members]
            together = Stack(clouds, [each._grades[each._numbering, 0] for each in members], max_scale)
            for place, each in enumerate(members):
                each._stacked = together, place


def _has_horizons(space: MetricSpace) -> bool:
    return space.dimension is not None and space.dimension <= MOST_DIMENSIONS and len(space) > 0


def function_rips(
    data: Any,
    function: Any = "codensity",
    *,
    neighbours: int | None = None,
    bandwidth: float | None = None,
    power: float | None = None,
    reverse: bool | Sequence[bool] | None = None,
    max_scale: float | None = None,
) -> FunctionRips:
    """The function-Rips filtration, over (scale, function).

    Parameters
    ----------
    data : PointCloud, DistanceMatrix or array
    function : str, array or list of str
        A built-in, a column's name, "distance:Celltype=Tumour" or "density:Celltype=Tumour", an (n,) array,
        or what gives one when called with the points. A list of names or an (n, m) array gives more
        parameters.
    neighbours, bandwidth, power : optional
        The setting of a built-in function.
    reverse : bool or list of bool, optional
        True lets high values enter first. By default each function has its own direction.
    max_scale : float, optional
        The longest distance at which points are joined. By default there is no cap.

    Returns
    -------
    Filtration
    """
    max_scale = checked_cap(max_scale)

    def require_room(metric: Metric) -> None:
        """Of what no degree could afford."""
        census, cap = Census(metric), max_scale or np.inf
        if not _has_horizons(metric.space) and not all(
            census.fits(cap, budget) for budget in lune_budgets(census, 0, max_scale)
        ):
            census.require(cap, lune_budgets(census, 1, max_scale))

    given = {"neighbours": neighbours, "bandwidth": bandwidth, "power": power}
    return FunctionRips(valuation(as_space(data), function, reverse, given, require_room), max_scale)


class FunctionRipsDeclaration(FunctionDeclaration):
    key, label, rank, public = FunctionRips.name, "function-Rips", 1, "function_rips"

    max_scale = cap_setting()

    def build(self, data: MetricSpace) -> FunctionRips:
        return function_rips(data, **self.values)
