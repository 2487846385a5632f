"""Axes, boxes, weights, and the grids on which landscapes are sampled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, prod
from typing import Any

import numpy as np

from explorer import limits
from explorer.data.dataset import as_numbers
from explorer.errors import InputError, LimitError, whole_number

Box = tuple[tuple[float, float], ...]

# With more parameters than this, nearly every node needs a run of its own.
MANY_PARAMETERS, MOST_NODES_OF_MANY = 6, 1_000_000


@dataclass(frozen=True)
class Axis:
    """A parameter of a filtration.

    Parameters
    ----------
    name : str
    downward : bool
        Whether the filtration grows as the value falls.
    unit : str
    """

    name: str
    downward: bool = False
    unit: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


def signs(axes: Sequence[Axis]) -> np.ndarray:
    """Multiplying by these turns the user's values into grades, which all run upward, and back."""
    return np.array([-1.0 if axis.downward else 1.0 for axis in axes])


def units_differ(first: Iterable[str], second: Iterable[str]) -> bool:
    """On any axis for which both name one."""
    return any(a and b and a.casefold() != b.casefold() for a, b in zip(first, second, strict=False))


def distinct_axes(axes: Iterable[Axis]) -> tuple[Axis, ...]:
    """The axes, renamed where two dimensions of a landscape would share a name."""
    taken, distinct = {"k", "landscape"}, []
    for axis in axes:
        name = axis.name or "parameter"
        while name in taken:
            name += "_"
        taken.add(name)
        distinct.append(replace(axis, name=name))
    return tuple(distinct)


def checked_point(point: Any, parameters: int) -> np.ndarray:
    array = as_numbers("A point", point)
    if array.shape != (parameters,) or not np.isfinite(array).all():
        raise InputError(f"A point needs {parameters} finite numbers, one for each axis, not {point!r}.")
    return array


def covering(boxes: Iterable[Box]) -> Box:
    sides = np.array(list(boxes))
    return tuple(zip(sides[:, :, 0].min(axis=0).tolist(), sides[:, :, 1].max(axis=0).tolist(), strict=True))


def typical(boxes: Sequence[Box]) -> Box:
    """The box that covers all of them but the outermost one, or twentieth, at each end of each axis."""
    sides, left_out = np.array(boxes), max(len(boxes) // 20, int(len(boxes) > 2))
    low, high = np.sort(sides[:, :, 0], axis=0)[left_out], np.sort(sides[:, :, 1], axis=0)[-1 - left_out]
    return tuple(zip(low.tolist(), high.tolist(), strict=True))


def checked_box(box: Any, parameters: int | None = None) -> Box:
    array = as_numbers("box", box)
    if array.ndim != 2 or array.shape[1] != 2 or parameters not in (None, len(array)):
        axes = "each axis" if parameters is None else f"each of the {parameters} axes"
        raise InputError(f"box needs a (low, high) pair for {axes}, such as 0:200,0:150; it was {box!r}.")
    sides = tuple((low, high) for low, high in array.tolist())
    for low, high in sides:
        if not -inf < low <= high < inf:
            raise InputError(
                f"Each side of box runs from a low to a higher finite value, not {low:g} to {high:g}."
            )
    return sides


def normalised_weights(weights: Any, parameters: int) -> tuple[float, ...]:
    """Weights divided by their maximum; None gives the paper's, all 1."""
    if weights is None:
        return (1.0,) * parameters
    array = np.empty(0) if isinstance(weights, str) else as_numbers("weights", weights)
    if array.shape != (parameters,) or not all(0 < weight < inf for weight in array.tolist()):
        raise InputError(f"weights must be {parameters} numbers above 0, one for each axis, not {weights!r}.")
    if min(numbers := array.tolist()) < 1e-100 * (greatest := max(numbers)):
        raise InputError(f"The weights {weights!r} are too far apart to compute with; rescale an axis.")
    return tuple(weight / greatest for weight in numbers)


def fit_weights(box: Any) -> tuple[float, ...]:
    """The weights whose lines run along the box's diagonal."""
    sides = [high - low for low, high in checked_box(box)]
    if not all(sides):
        raise InputError(
            "Weights cannot be fitted to a box with a side of length 0; give weights, or a wider box."
        )
    return normalised_weights([min(sides) / side for side in sides], len(sides))


class Grid:
    """`linspace(low, high, resolution)` on each axis. An axis with low = high and one node is a slice."""

    def __init__(self, box: Any, resolution: int | Sequence[int]) -> None:
        self.box = checked_box(box)
        self._grades: dict[tuple[float, ...], np.ndarray] = {}
        counts = list(resolution) if np.iterable(resolution) else [resolution] * len(self.box)  # type: ignore[arg-type, list-item]
        if len(counts) != len(self.box):
            raise InputError(f"resolution is one number, or one for each of the {len(self.box)} axes.")
        self.shape = tuple(
            1 if low == high else whole_number("resolution", count, 2)
            for count, (low, high) in zip(counts, self.box, strict=True)
        )

    def require_room(self, k: int) -> None:
        if len(self.shape) > MANY_PARAMETERS and prod(self.shape) > MOST_NODES_OF_MANY:
            raise LimitError.saying(
                "{} parameters are too many for a grid. If they are an image's channels, choose two or three "
                "as <coordinates>; if they are its slices, use <datatype=volume>.",
                len(self.shape),
            )
        if k * prod(self.shape) > limits.MAX_VALUES:
            fitting = int((limits.MAX_VALUES / k) ** (1 / len(self.shape)))
            advice = f"resolution to {fitting:,}" if fitting >= 2 else "k"
            raise LimitError(
                f"{k * prod(self.shape):,} values are over the limit of {limits.MAX_VALUES:,}; "
                f"lower {advice}."
            )

    @cached_property
    def nodes(self) -> list[np.ndarray]:
        return [np.linspace(*side, count) for side, count in zip(self.box, self.shape, strict=True)]

    def grades(self, signs: Sequence[float]) -> np.ndarray:
        """Each node times the `signs`, ascending along every axis. They are found once, for all modules."""
        if (key := tuple(signs)) not in self._grades:
            grades = np.empty((*self.shape, len(key)))
            for axis, (side, sign) in enumerate(zip(self.nodes, key, strict=True)):
                grades[..., axis] = (side * sign)[:: int(sign)].reshape(-1, *[1] * (len(key) - 1 - axis))
            self._grades[key] = grades
        return self._grades[key]
