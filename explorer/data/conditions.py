"""Which values of a column meet a condition."""

import operator
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from explorer.settings import COMPARISON, EXCEPT

EVERY = "*"
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def compared(numbers: np.ndarray, comparisons: Iterable[str]) -> np.ndarray:
    """Where all hold. A missing number meets none."""
    kept = np.ones(len(numbers), bool)
    for found in filter(None, map(COMPARISON.fullmatch, comparisons)):
        kept &= _OPERATORS[found[1]](numbers, float(found[2]))
    return kept


def fits(label: str, pattern: str) -> bool:
    """Only * is special, unlike in fnmatch: classes have names such as "CD8[hi]" and "Tumor?"."""
    label, (first, *others) = label.casefold(), pattern.casefold().split(EVERY)
    if not others:
        return label == first
    if not label.startswith(first):
        return False
    rest = label[len(first) :]
    for piece in others[:-1]:
        if piece not in rest:
            return False
        rest = rest[rest.index(piece) + len(piece) :]
    return rest.endswith(others[-1])


def meeting(column: np.ndarray, values: Sequence[str]) -> np.ndarray:
    """The rows of a dataset's column that meet all of these."""
    kept = np.ones(len(column), bool)
    for value in values:
        if value.startswith(EXCEPT):
            kept &= ~meeting(column, [value.removeprefix(EXCEPT).strip()])
        elif column.dtype.kind != "f":
            exact = column == value
            kept &= (
                exact if exact.any() else np.isin(column, [x for x in np.unique(column) if fits(x, value)])
            )
        elif COMPARISON.fullmatch(value):
            kept &= compared(column, [value])
        else:
            number = np.nan
            with suppress(ValueError):
                number = float({"true": "1", "false": "0"}.get(value.lower(), value))
            kept &= column == number
    return kept
