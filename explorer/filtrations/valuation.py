"""The values of the functions that order a space's points, and the settings that choose them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import param

from explorer.data import MetricSpace, as_numbers
from explorer.errors import InputError
from explorer.filtrations import other_rows
from explorer.filtrations.declaration import Declaration
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.functions import FUNCTIONS, Function, built_in
from explorer.filtrations.metric import Metric
from explorer.landscapes.grid import Axis, signs
from explorer.landscapes.ranks import ROUNDING
from explorer.modules.boxes import Span, usual_ranges
from explorer.progress import report
from explorer.settings import Directions, Functions, as_tuple, positive, settings_of
from explorer.words import Mention, say

_OF_FUNCTIONS = ("reverse", "neighbours", "bandwidth", "power")


class Valuation(NamedTuple):
    """`values` has a row for each point of `metric`, and a column for each function, in the user's values."""

    metric: Metric
    values: np.ndarray
    axes: Sequence[Axis]
    built_ins: Sequence[Function | None]
    settings: Mapping[str, Any]
    notes: Sequence[str]

    @property
    def grades(self) -> np.ndarray:
        return self.values * signs(self.axes) + 0.0


def spans_of(
    grades: np.ndarray, axes: Sequence[Axis], lengths: Sequence[bool | None], positions: np.ndarray | None
) -> list[Span]:
    """`lengths` says of each built-in function whether it is a length, and is None for any other."""
    spans = []
    for column, axis, is_length in zip(grades.T, axes, lengths, strict=True):
        # No built-in function is below 0.
        stop = 0 if is_length is not None and axis.downward else np.inf
        span = Span.of_values(column, stop, bool(is_length) and not axis.downward)
        is_rounding = span.is_length and positions is not None and _is_rounding(span.usual[1], positions)
        spans.append(replace(span, usual=(0, 0)) if is_rounding else span)
    return spans


def _is_rounding(length: float, positions: np.ndarray) -> bool:
    """Such is the codensity of points that repeat, as the windows of a periodic series do."""
    # The whole range is sooner found, and nearly always decides it.
    return (
        0 < length < ROUNDING * np.ptp(positions)
        and length < ROUNDING * np.ptp(usual_ranges(positions), axis=0).max()
    )


def valuation(
    space: MetricSpace,
    function: Any,
    reverse: bool | Sequence[bool] | None,
    given: Mapping[str, Any],
    require_room: Callable[[Metric], object] = lambda metric: None,
) -> Valuation:
    """`given` has the built-in functions' settings. `require_room` may refuse before they take their time."""
    terms = _terms(space, function, given)
    directions = list(reverse) if isinstance(reverse, Sequence) else [reverse] * len(terms)
    if len(directions) != len(terms):
        raise InputError(f"reverse is one value, or one for each of the {len(terms)} functions.")
    valued = np.ones(len(space), bool)
    for _, values in terms:
        valued &= True if values is None else np.isfinite(values)
    notes = [note for name, values in terms for note in _if_marker(space, name, values)]
    if not valued.all():
        names = " or ".join(name for name, values in terms if values is not None)
        if not valued.any():
            raise InputError(f"No point has a value of {names}; choose another function.")
        notes.append(_left_out(valued, f"no value of {names}"))
        space = space.subset(valued)
    require_room(metric := Metric(space))

    report("Computing the function")
    settings: dict[str, Any] = {}
    built_ins = [built_in(name) if values is None else None for name, values in terms]
    columns, axes = [], []
    for (name, values), own, downward in zip(terms, built_ins, directions, strict=True):
        if own is None:
            columns.append(np.asarray(values)[valued])
            axes.append(Axis(name, bool(downward)))
            continue
        setting = own.in_force(metric, given.get(own.setting))
        settings |= {own.setting: setting} if own.setting else {}
        columns.append(own.values(metric, setting) if len(space) else np.empty(0))
        axes.append(
            Axis(name, own.downward if downward is None else bool(downward), space.unit * own.is_length)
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
    return Valuation(metric, table, axes, built_ins, settings, notes)


def _if_marker(space: MetricSpace, name: str, values: np.ndarray | None) -> list[str]:
    if values is None or space.positions is None or name not in space.variables:
        return []
    if not ((values == 0) | (values == 1) | np.isnan(values)).all() or not (values == 1).any():
        return []
    remedy = Mention("function", f"distance:{name}=1")
    return [
        say(
            "{} holds only 0 and 1. For each point's distance to a cell that has a 1, choose {}.",
            name,
            remedy,
        )
    ]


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
    return unnamed(function(space.array) if callable(function) else function, len(space))


def unnamed(function: Any, size: int) -> list[tuple[str, Any]]:
    """The names and columns of functions that were given by their values."""
    values = as_numbers("function", function)
    if values.ndim not in (1, 2) or len(values) != size or 0 in values.shape[1:]:
        raise InputError(
            f"function has shape {values.shape}; give one value, or one row, for each of the {size} points."
        )
    if values.ndim == 1 or values.shape[1] == 1:
        return [("function", values.ravel())]
    return [(f"function {i + 1}", column) for i, column in enumerate(values.T)]


def _named(space: MetricSpace, name: str, given: Mapping[str, Any]) -> tuple[str, np.ndarray | None]:
    """A column wins over a built-in of its name, unless that built-in's setting is given."""
    if (own := built_in(name)) and (name not in space.variables or given.get(own.setting) is not None):
        return name.casefold() if name.casefold() in FUNCTIONS else name, None
    if (found := space.column(name)) is None:
        alike = [column for column in space.variables if column.casefold() == name.casefold()]
        close = alike or get_close_matches(name, [*space.variables, *FUNCTIONS], 3)
        choices = (
            f"Did you mean {' or '.join(map(repr, close))}?"
            if close
            else f"Choose from {', '.join([*FUNCTIONS, *space.numeric[:12]])}."
        )
        if name.casefold().startswith(("distance", "density")):
            choices = "For other rows, write their condition, as in distance:Celltype=Tumour."
        raise InputError(f"There is no column or built-in function {name!r}. {choices}")
    name, column = found
    if column.dtype.kind != "f":
        at = next((i for i, text in enumerate(column) if text.strip("+-.,0123456789 ")), None)
        holds = (
            "some of its rows hold text" if at is None else f"row {space.rows[at]} holds {str(column[at])!r}"
        )
        raise InputError(
            f"Column {name!r} cannot be the function, since {holds}; choose a column of numbers."
        )
    return name, column


class FunctionInputs(NamedTuple):
    """What a filtration's functions are taken from: columns, and conditions on other rows."""

    columns: list[str]
    conditions: list[str]

    @classmethod
    def of(cls, in_force: Mapping[str, Any]) -> Self:
        names = [name for name in as_tuple(in_force.get("function")) if isinstance(name, str)]
        computed = [name for name in names if name in FUNCTIONS and FUNCTIONS[name].setting in in_force]
        conditions = {name: found for name in names if (found := other_rows.condition_of(name))}
        return cls(
            [name for name in names if name not in (*computed, *conditions)], list(conditions.values())
        )

    @property
    def needed(self) -> list[str]:
        return [*self.columns, *map(other_rows.column_of, self.conditions)]


def _settings_used(function: Any) -> list[str]:
    built_ins = (built_in(str(name)) for name in as_tuple(function))
    return list(dict.fromkeys(own.setting for own in built_ins if own and own.setting))


class FunctionDeclaration(Declaration):
    """Of a filtration whose points enter by the values of functions."""

    shared: ClassVar = {"max_scale": min, "bandwidth": np.median, "neighbours": max}

    function = Functions(
        "codensity",
        label="Function",
        doc=f"What orders the points: a column, or one of {', '.join(FUNCTIONS)}. "
        "distance:Celltype=Tumour is the distance to the nearest such cell, and density:Celltype=Tumour "
        "their density.",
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
    bandwidth = positive(label="Bandwidth", doc="How far a density reaches, in the data's units.")
    power = positive(label="Power", doc="The exponent with which eccentricity averages distances.")

    @property
    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in settings_of(type(self))}

    @classmethod
    def applying(cls, values: Mapping[str, Any]) -> list[str]:
        others = [name for name in settings_of(cls) if name not in settings_of(FunctionDeclaration)]
        return [*others, "function", *_settings_used(values.get("function") or "codensity"), "reverse"]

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
        in_force = filtration.settings
        words = {
            name: own.words.format(in_force.get(own.setting))
            for name in as_tuple(in_force.get("function"))
            if (own := built_in(name)) and name not in FunctionInputs.of(in_force).columns
        }
        return cls.sentence(filtration, data, words)
