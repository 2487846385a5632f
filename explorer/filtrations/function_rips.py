"""Function-Rips: at (r, f), the Rips complex at scale r of the points whose function is at most f."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import param

from explorer import limits
from explorer.data import MetricSpace, as_numbers, as_space
from explorer.errors import InputError
from explorer.filtrations.census import Budget, Census
from explorer.filtrations.declaration import Declaration
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.functions import FUNCTIONS, Function
from explorer.filtrations.metric import Metric, by_length
from explorer.filtrations.representatives import OneParameter
from explorer.filtrations.rips import LUNE_SECONDS, Rips, cap_setting, checked_cap, edge_seconds, lune_budgets
from explorer.landscapes.grid import Axis, signs
from explorer.modules import cache
from explorer.modules.boxes import Span
from explorer.modules.cache import digest
from explorer.modules.flag import MorseComplex
from explorer.modules.horizon import MOST_DIMENSIONS, Horizon
from explorer.modules.minimal import Graded
from explorer.modules.module import Guides
from explorer.modules.paths import MonotonePath
from explorer.modules.sparse import Columns
from explorer.progress import report
from explorer.settings import Directions, Functions, as_tuple, positive, settings_of

_OF_FUNCTIONS = ("reverse", "neighbours", "bandwidth", "power")
# Up to so many pairs a point, horizons in the plane are taken with no estimate of the other way.
FEW_PAIRS = 60
# Up to so many points in space, bitsets are taken with no estimate.
FEW_IN_SPACE = 1_000
# Seconds for each pair of a horizon, on two cores, in the plane and in space.
PAIR_SECONDS = {True: 6e-7, False: 1.2e-6}


class FunctionRips(Rips):
    """`values` has a column for each function, in the user's own values."""

    name = "function-rips"

    def __init__(
        self,
        metric: Metric,
        values: np.ndarray,
        axes: Sequence[Axis],
        max_scale: float | None,
        settings: Mapping[str, Any],
        notes: Sequence[str],
        built_ins: Sequence[Function | None],
    ) -> None:
        super().__init__(metric, axes, max_scale, settings, notes)
        self.values, self._grades, self._built_ins = values, values * signs(axes) + 0.0, built_ins
        kind = type(metric.space).__name__
        self.digest = digest(self.name, kind, metric.array, self._grades, self.max_scale)

    def vertex_values(self) -> dict[int, np.ndarray]:
        return dict(enumerate(self.values.T.copy(), 1))

    def _subset(self, kept: np.ndarray, functions: slice = slice(None)) -> "FunctionRips":
        metric = Metric(self.dataset.subset(kept))
        values, axes = self.values[kept, functions], self.axes[1:][functions]
        return FunctionRips(metric, values, axes, self.given_cap, {}, (), self._built_ins[functions])

    def _spans(self) -> tuple[Span, ...]:
        def span(grades: np.ndarray, axis: Axis, built_in: Function | None) -> Span:
            # No built-in function is below 0.
            stop = 0 if built_in and axis.downward else np.inf
            return Span.of_values(grades, stop, bool(built_in and built_in.is_length and not axis.downward))

        return self._scales(), *map(span, self._grades.T, self.axes[1:], self._built_ins)

    def _guides(self, degree: int, backend: str) -> Guides:
        """With more functions, scale and each function in turn."""
        if len(self.axes) == 2:
            return super()._guides(degree, backend)
        kept = ~self._metric.strays()
        return [
            ((0, i + 1), self._subset(kept, slice(i, i + 1))._presented(degree))
            for i in range(len(self.axes) - 1)
        ]

    @cached_property
    def _numbering(self) -> np.ndarray:
        # Equal values are shuffled: points that come sorted in space make long chains of cancellations.
        return np.lexsort((np.random.default_rng(0).permutation(len(self._grades)), self._grades[:, 0]))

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
        if horizon.planar and horizon.pairs < FEW_PAIRS * len(numbering):
            return horizon
        census = Census(self._metric)
        quicker = Budget(edge_seconds(census, LUNE_SECONDS, 1), horizon.pairs * PAIR_SECONDS[horizon.planar])
        by_bitsets = [quicker, *lune_budgets(census, 1, self.given_cap)]
        return None if all(census.fits(self.max_scale, budget) for budget in by_bitsets) else horizon

    def _budgets(self, census: Census, degree: int, backend: str) -> list[Budget]:
        by_horizons = backend == "presentation" and degree <= 1 and self._horizon
        return [] if by_horizons else super()._budgets(census, degree, backend)

    def _vertex_times(self, path: MonotonePath) -> np.ndarray:
        return path.entry(np.c_[np.zeros(len(self._grades)), self._grades])

    def _presentation(self, degree: int) -> Graded:
        if degree <= 1 and self._horizon:
            return self._horizon.presentation(degree)
        numbering = self._numbering
        ends, lengths = self._metric.edges(self.max_scale, numbering)
        order = by_length(lengths)
        morse = MorseComplex(
            self._grades[numbering, 0], ends, order, np.argsort(numbering)[self._metric.nearby()], degree
        )
        return morse.presentation(lambda ranks: lengths[order[ranks]])

    def _along(self, degree: int, path: MonotonePath) -> OneParameter:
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
        A built-in, a column's name, or an (n,) array. A list of names or an (n, m) array gives more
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
    space = as_space(data)
    given = {"neighbours": neighbours, "bandwidth": bandwidth, "power": power}
    terms = _terms(space, function, given)
    directions = list(reverse) if isinstance(reverse, Sequence) else [reverse] * len(terms)
    if len(directions) != len(terms):
        raise InputError(f"reverse is one value, or one for each of the {len(terms)} functions.")

    valued = np.ones(len(space), bool)
    for _, values in terms:
        valued &= True if values is None else np.isfinite(values)
    notes = []
    if not valued.all():
        names = " or ".join(name for name, values in terms if values is not None)
        if not valued.any():
            raise InputError(f"No point has a value of {names}; choose another function.")
        notes.append(_left_out(valued, f"no value of {names}"))
        space = space.subset(valued)
    metric, max_scale = Metric(space), checked_cap(max_scale)
    if not _has_horizons(space):
        # What no degree could afford is refused before the function takes its time.
        census, cap = Census(metric), max_scale or np.inf
        if not all(census.fits(cap, budget) for budget in lune_budgets(census, 0, max_scale)):
            census.require(cap, lune_budgets(census, 1, max_scale))

    report("Computing the function")
    settings: dict[str, Any] = {}
    columns, axes = [], []
    for (name, values), downward in zip(terms, directions, strict=True):
        if values is not None:
            columns.append(values[valued])
            axes.append(Axis(name, bool(downward)))
            continue
        built_in = FUNCTIONS[name]
        setting = settings[built_in.setting] = built_in.in_force(metric, given[built_in.setting])
        columns.append(built_in.values(metric, setting) if len(space) else np.empty(0))
        axes.append(
            Axis(
                name,
                built_in.downward if downward is None else bool(downward),
                space.unit * built_in.is_length,
            )
        )
    unused = [name for name, value in given.items() if value is not None and name not in settings]
    notes += [f"{name} does not apply to this function, and was not used." for name in unused]
    table = np.column_stack(columns)
    if not (finite := np.isfinite(table).all(axis=1)).all():
        notes.append(_left_out(finite, "too few neighbours at a finite distance"))
        metric, table = Metric(space.subset(finite)), table[finite]

    named, reversed_ = tuple(name for name, _ in terms), tuple(axis.downward for axis in axes)
    settings |= (
        {"function": named, "reverse": reversed_}
        if len(terms) > 1
        else {"function": named[0], "reverse": reversed_[0]}
    )
    built_ins = [FUNCTIONS[name] if values is None else None for name, values in terms]
    return FunctionRips(metric, table, axes, max_scale, settings, notes, built_ins)


def _left_out(kept: np.ndarray, fault: str) -> str:
    count = np.count_nonzero(~kept)
    if 2 * count > len(kept):
        raise InputError(
            f"{count:,} of {len(kept):,} rows have {fault}, which is too many to leave out. "
            "Choose another function, or only the other rows."
        )
    return (
        f"1 row with {fault} was left out." if count == 1 else f"{count:,} rows with {fault} were left out."
    )


def _terms(
    space: MetricSpace, function: Any, given: Mapping[str, Any]
) -> list[tuple[str, np.ndarray | None]]:
    """Each function's name and values; a built-in's are None, as they wait on which rows are kept."""
    names = [function] if isinstance(function, str) else function
    if isinstance(names, list | tuple) and names and all(isinstance(name, str) for name in names):
        return [_named(space, name, given) for name in names]
    values = as_numbers("function", function)
    if values.ndim not in (1, 2) or len(values) != len(space) or 0 in values.shape[1:]:
        raise InputError(
            f"function has shape {values.shape}; "
            f"give one value, or one row, for each of the {len(space)} points."
        )
    if values.ndim == 1 or values.shape[1] == 1:
        return [("function", values.ravel())]
    return [(f"function {i + 1}", column) for i, column in enumerate(values.T)]


def _named(space: MetricSpace, name: str, given: Mapping[str, Any]) -> tuple[str, np.ndarray | None]:
    """A column wins over a built-in of its name, unless that built-in's setting is given."""
    columns = space.variables
    built_in = name.casefold()
    if built_in in FUNCTIONS and (name not in columns or given[FUNCTIONS[built_in].setting] is not None):
        return built_in, None
    matches = (
        [name] if name in columns else [column for column in columns if column.casefold() == name.casefold()]
    )
    if len(matches) != 1:
        close = matches or get_close_matches(name, [*columns, *FUNCTIONS], 3)
        choices = (
            f"Did you mean {' or '.join(map(repr, close))}?"
            if close
            else f"Choose from {', '.join([*FUNCTIONS, *space.numeric[:12]])}."
        )
        raise InputError(f"There is no column or built-in function {name!r}. {choices}")
    column = columns[matches[0]]
    if column.dtype.kind != "f":
        words = (i for i, text in enumerate(column) if text.strip("+-.,0123456789 "))
        at = next(words, 0)
        found = f"row {space.rows[at]} holds {str(column[at])!r}" if len(column) else "it holds text"
        raise InputError(
            f"Column {matches[0]!r} cannot be the function, since {found}; choose a column of numbers."
        )
    return matches[0], column


def _settings_used(function: Any) -> list[str]:
    built_ins = (FUNCTIONS.get(str(name).casefold()) for name in as_tuple(function))
    return list(dict.fromkeys(built_in.setting for built_in in built_ins if built_in))


class FunctionRipsDeclaration(Declaration):
    key, label, rank, public = FunctionRips.name, "function-Rips", 1, "function_rips"
    shared: ClassVar = {"max_scale": min, "bandwidth": np.median}

    function = Functions(
        "codensity",
        label="Function",
        doc=f"What orders the points: a column, or one of {', '.join(FUNCTIONS)}.",
    )
    reverse = Directions(
        label="High values first", doc="Let the points with the highest function values enter first."
    )
    neighbours = param.Integer(
        None,
        bounds=(0, None),
        label="Neighbours",
        doc="How many nearby points codensity and distance to measure look at.",
    )
    bandwidth = positive(
        label="Bandwidth", doc="How far the Gaussian and ball densities reach, in the data's units."
    )
    power = positive(label="Power", doc="The exponent with which eccentricity averages distances.")
    max_scale = cap_setting()

    def build(self, data: MetricSpace) -> FunctionRips:
        return function_rips(data, **{name: getattr(self, name) for name in settings_of(type(self))})

    @classmethod
    def applying(cls, values: Mapping[str, Any]) -> list[str]:
        return ["max_scale", "function", *_settings_used(values.get("function") or "codensity"), "reverse"]

    @classmethod
    def following(cls, before: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """A function that stays keeps its direction and its setting."""
        new = changes.get("function")
        if not isinstance(new, str | tuple | list) or not all(
            isinstance(name, str) for name in as_tuple(new)
        ):
            return {} if "function" not in changes else dict.fromkeys(_OF_FUNCTIONS)
        new = as_tuple(new)
        # If the first function was the default, it is named now that another joins it.
        old = as_tuple(before.get("function")) or new[:1] * (len(new) > 1)
        directions = as_tuple(before.get("reverse"))
        own = dict(zip(old, directions * len(old) if len(directions) == 1 else directions, strict=False))
        reverse = tuple(own.get(name) for name in new)
        kept = _settings_used([name for name in new if name in old])
        return dict.fromkeys(name for name in _OF_FUNCTIONS if name not in kept) | {
            "reverse": reverse if len(set(reverse)) > 1 else reverse[0]
        }

    @classmethod
    def methods(cls, filtration: Filtration, data: str) -> str:
        words = {
            name: built_in.words.format(filtration.settings[built_in.setting])
            for name, built_in in FUNCTIONS.items()
            if built_in.setting in filtration.settings
        }
        return cls.sentence(filtration, data, words)
