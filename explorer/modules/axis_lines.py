"""Barcodes along horizontal and vertical lines, which no weights give."""

from typing import Any

import numpy as np

from explorer.errors import InputError
from explorer.modules.module import Module
from explorer.modules.paths import AxisLine


def axis_barcode(module: Module, axis: int | str, point: Any) -> np.ndarray:
    """The barcode on the line through `point` along which one parameter alone changes.

    Parameters
    ----------
    module : Module
    axis : int or str
        The parameter that changes, by name or place: 0 for a horizontal line, 1 for a vertical one.
    point : list of float

    Returns
    -------
    (bars, 2) ndarray
        Each bar's birth and death, as values of that parameter. On a downward axis births are the greater.
    """
    names = [own.name for own in module.axes]
    if axis not in (*names, *range(len(names))):
        raise InputError(f"There is no axis {axis!r}; give one of {', '.join(names)}, or its place from 0.")
    place = names.index(axis) if isinstance(axis, str) else int(axis)
    line = AxisLine(module._known_grade(point) if place else module._grade(point), place)
    return line.ended(module._bars(line), module.max_scale) * module._signs[place] + 0.0
