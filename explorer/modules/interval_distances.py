"""Bottleneck and Wasserstein distances between sums of interval modules (Definitions 6, 7 and 9)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from explorer.errors import InputError, positive_number
from explorer.modules.module import Module
from explorer.modules.staircases import IntervalSum
from explorer.modules.summands import Staircase, interleaving, volume
from explorer.progress import report

Summands = Sequence[Staircase]


def bottleneck_distance(m: Module, n: Module) -> float:
    """Over all matchings of the summands, the least of the greatest interleaving distance in a pair.

    A summand with no partner is paired with 0.

    Parameters
    ----------
    m, n : Module
        From `intervals` or `rectangles`.

    Returns
    -------
    float
    """
    return _bottleneck(_interleavings(*_summands(m, n)))


def wasserstein_distance(m: Module, n: Module, p: float = 1, *, weighted: bool = False) -> float:
    """Over all matchings of the summands, the least p-norm of the pairs' interleaving distances.

    Parameters
    ----------
    m, n : Module
        From `intervals` or `rectangles`.
    p : float
        1 or more. Infinity gives the bottleneck distance.
    weighted : bool
        Multiply each pair's term by the volume of the union of its intervals. This persistence-weighted
        distance is never less than the p-distance between the landscapes (Proposition 34).

    Returns
    -------
    float
    """
    if (p := positive_number("p", p, infinite=True)) < 1:
        raise InputError(f"p must be 1 or more, not {p:g}.")
    ours, theirs = _summands(m, n)
    costs = _interleavings(ours, theirs)
    if weighted and p < np.inf:
        volumes = _padded(
            np.array([[volume(a, b) for b in theirs] for a in ours]),
            [*map(volume, ours)],
            [*map(volume, theirs)],
        )
        costs = costs * np.where(costs > 0, volumes, 0) ** (1 / p)
    unit = _bottleneck(costs)
    if p == np.inf or unit in (0, np.inf):
        return unit
    # In this unit the best sum is from 1 to the number of pairs, so a high power cannot overflow.
    terms = np.minimum(costs / unit, (len(costs) + 1) ** (1 / p)) ** p
    return float(unit * terms[scipy.optimize.linear_sum_assignment(terms)].sum() ** (1 / p))


def _summands(m: Any, n: Any) -> tuple[Summands, Summands]:
    if not (isinstance(m, IntervalSum) and isinstance(n, IntervalSum)):
        raise InputError(
            "This distance matches interval summands, so it needs modules from `intervals` or `rectangles`. "
            "For any other two, use `matching_distance`."
        )
    if len({shape.lower.shape[1] for shape in (*m.summands, *n.summands)}) > 1:
        raise InputError("The modules have different numbers of parameters; give two with the same.")
    return m.summands, n.summands


def _padded(pairs: np.ndarray, ours: Sequence[float], theirs: Sequence[float]) -> np.ndarray:
    """A square table, in which each side has an empty interval for each summand of the other."""
    rows, columns = len(ours), len(theirs)
    table = np.zeros((rows + columns,) * 2)
    table[:rows, :columns] = pairs.reshape(rows, columns)
    table[:rows, columns:], table[rows:, :columns] = np.reshape(ours, (-1, 1)), theirs
    return table


def _interleavings(ours: Summands, theirs: Summands) -> np.ndarray:
    radii = [[shape.radius for shape in own] for own in (ours, theirs)]
    pairs = np.maximum.outer(*radii)
    if not pairs.size:
        return _padded(pairs, *radii)
    # Two rectangles either shrink to 0, or move corner to corner.
    corners = np.array([np.r_[shape.lower[0], shape.upper[0]] for shape in theirs])
    rectangular = np.array([shape.is_rectangle for shape in theirs])
    for i, shape in enumerate(ours):
        report("Interleaving the summands", i, len(ours))
        own = np.r_[shape.lower[0], shape.upper[0]]
        moves = np.subtract(corners, own, out=np.zeros(corners.shape), where=corners != own)
        pairs[i] = np.minimum(pairs[i], abs(moves).max(axis=1))
        for j in np.flatnonzero(~(rectangular & shape.is_rectangle)).tolist():
            pairs[i, j] = interleaving(shape, theirs[j])
    return _padded(pairs, *radii)


def _bottleneck(costs: np.ndarray) -> float:
    levels = np.unique(np.r_[0, costs.ravel()])
    low, high = 0, len(levels) - 1
    while low < high:
        middle = (low + high) // 2
        barred = costs > levels[middle]
        if barred[scipy.optimize.linear_sum_assignment(barred)].any():
            low = middle + 1
        else:
            high = middle
    return float(levels[low])
