"""The one-parameter landscapes of a barcode."""

import numpy as np
from numpy.typing import ArrayLike


def heights(bars: np.ndarray, t: ArrayLike, k: int) -> np.ndarray:
    """λ(1), ..., λ(k) at each `t`, as a (k, len(t)) array: the highest of the tents over the bars."""
    t = np.atleast_1d(np.asarray(t, float))
    bars = bars[(bars[:, 0] < t.max(initial=-np.inf)) & (bars[:, 1] > t.min(initial=np.inf))]
    tents = np.minimum(t - bars[:, :1], bars[:, 1:] - t).clip(min=0)
    highest = np.sort(tents, axis=0)[::-1][:k]
    return np.pad(highest, ((0, k - len(highest)), (0, 0)))
