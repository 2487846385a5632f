"""Direct sums of rectangle modules, the paper's examples."""

from functools import partial
from typing import Any

import numpy as np

from explorer.data import as_numbers
from explorer.errors import InputError
from explorer.landscapes import Axis
from explorer.modules.boxes import Span
from explorer.modules.cache import digest
from explorer.modules.minimal import Graded, minimise
from explorer.modules.module import Module, Origin
from explorer.modules.paths import MonotonePath
from explorer.modules.sparse import Columns
from explorer.modules.staircases import FiberedSum, PresentedSum
from explorer.modules.summands import Staircase


def rectangles(corners: Any) -> Module:
    """The sum of rectangle modules [a, b).

    Parameters
    ----------
    corners : list of (a, b)
        An upper corner may be infinite.

    Returns
    -------
    Module
    """
    array = as_numbers("Rectangles", corners)
    if array.shape == (0,):
        array = array.reshape(0, 2, 2)
    if array.ndim != 3 or array.shape[1] != 2 or array.shape[2] == 0:
        raise InputError("Give each rectangle as its lower and upper corner, such as ((0, 1), (10, 2)).")
    lower, upper = array[:, 0], array[:, 1]
    if len(wrong := np.flatnonzero(~(np.isfinite(lower) & (lower <= upper)).all(axis=1))):
        raise InputError(
            f"Rectangle {wrong[0] + 1} needs a finite lower corner that is nowhere above its upper one."
        )
    # A rectangle ends where it meets each of its upper sides.
    rectangle, axis = np.nonzero(np.isfinite(upper))
    relations = lower[rectangle]
    relations[np.arange(len(axis)), axis] = upper[rectangle, axis]
    grades = np.vstack([lower, relations]) if len(lower) else np.zeros((1, array.shape[2]))
    axes = tuple(Axis(f"x{i + 1}") for i in range(array.shape[2]))
    spans = tuple(map(Span.between, grades.min(axis=0), grades.max(axis=0)))
    origin = Origin(axes, spans, digest("rectangles", array))
    module = (
        PresentedSum(minimise(Graded(lower, relations, Columns.of_table(rectangle[:, None]))), origin)
        if len(axes) == 2
        else FiberedSum(partial(_bars, lower, relations, rectangle), origin)
    )
    module.summands = [Staircase(a[None], b[None]) for a, b in array[(lower < upper).all(axis=1)]]
    return module


def _bars(
    lower: np.ndarray, relations: np.ndarray, rectangle: np.ndarray, degree: int, path: MonotonePath
) -> np.ndarray:
    deaths = np.full(len(lower), np.inf)
    np.minimum.at(deaths, rectangle, path.entry(relations))
    births = path.entry(lower)
    return np.c_[births, deaths][births < deaths]
