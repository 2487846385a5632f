"""P-values that allow for the number of tests."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from explorer.statistics.results import Tested


def is_significant(p_value: Any, level: float) -> Any:
    """Of a number, or of each of an array's. A p-value that is None or NaN is not."""
    return p_value is not None and p_value <= 1 - level + 1e-12


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's adjusted p-values."""
    values = np.asarray(p, float)
    order = np.argsort(values)
    adjusted = np.empty(len(values))
    adjusted[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1)).clip(max=1)
    return adjusted


def adjust(tests: Sequence[Tested]) -> None:
    """`p_value` becomes Holm's. A test that could not be made is not counted."""
    for test in tests:
        test["p_value_unadjusted"] = float(test["p_value"])
    made = [test for test in tests if np.isfinite(test["p_value"])]
    for test, adjusted in zip(made, holm([test["p_value"] for test in made]), strict=True):
        test["p_value"] = float(adjusted)


def withhold(results: Any) -> None:
    """Every p-value in these becomes NaN."""
    for key, value in results.items() if isinstance(results, dict) else enumerate(results):
        if key == "parts":
            results[key] = dict.fromkeys(value, np.nan)
        elif isinstance(value, dict | list):
            withhold(value)
        elif re.search("(?<!least_)p_value(_unadjusted)?$", str(key)) and value is not None:
            results[key] = np.nan


def q_values(p: ArrayLike) -> np.ndarray:
    """Benjamini and Hochberg's false discovery rates.

    A test that could not be made, as NaN, is not counted.
    """
    values = np.array(p, float)
    if (made := np.isfinite(values)).any():
        values[made] = scipy.stats.false_discovery_control(values[made])
    return values
