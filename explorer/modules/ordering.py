"""Stable orders of finite numbers."""

from functools import lru_cache

import numpy as np

from explorer.modules.kernels.edges import pack_values, unpack_values

FEW = 1_000


def stable_order(values: np.ndarray) -> np.ndarray:
    """A stable argsort.

    Sorting words that hold a value's leading bits and its place is several times faster than argsort; the few
    values that differ only in later bits are then put right.
    """
    if len(values) < FEW or not 0 < (span := values.max() - (low := values.min())) < np.inf:
        return values.argsort(kind="stable")
    values = np.require(values, float, ["C", "W"])
    spare, words = len(values).bit_length(), np.empty(len(values), np.int64)
    pack_values(values, float(low), float(span), spare, words)
    words.sort()
    among, is_sorted = unpack_values(words, spare, values)
    if not is_sorted:
        among[:-1] |= among[1:]
        words[among] = words[among][np.argsort(values[words[among]], kind="stable")]
    return words


def by_grade(grades: np.ndarray) -> np.ndarray:
    """The order by first parameter, then second."""
    order = stable_order(grades[:, 1])
    return order[stable_order(grades[:, 0][order])]


@lru_cache(64)
def _shuffle(count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count).argsort()


def shuffled_order(values: np.ndarray) -> np.ndarray:
    """Equal values are shuffled: points that come sorted in space make long chains of cancellations."""
    shuffle = (_shuffle if len(values) < FEW else _shuffle.__wrapped__)(len(values))
    return shuffle[stable_order(values[shuffle])]
