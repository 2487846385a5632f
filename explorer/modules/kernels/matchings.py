"""Bottleneck distances between barcodes, and bounds on them over a cell of lines.

A grade (x, y), with y ≥ 0, enters the line (s, c) at max(x, s·y + c), where 0 < s ≤ 1. A cell is
(s, c, ds, dc): the lines within ds and dc of its middle one. From the middle to any other, a grade's
time moves by something between 0 and Δs·y + Δc. So all moves lie in a range of some length r; and since
a shift of both barcodes changes no distance, each end of each bar may be taken to move by r / 2 at most.
"""

import numpy as np

from explorer.modules.kernels import kernel, step
from explorer.modules.kernels.bands import Matrix, split_band


@step
def _bars(matrix: Matrix, s: float, c: float) -> np.ndarray:
    """In order of birth: `split_band` takes the generators from the youngest down."""
    generators, relations, indptr, indices = matrix
    born, dead = np.empty_like(generators), np.empty_like(relations)
    for i in range(len(born)):
        born[i, 0] = born[i, 1] = max(generators[i, 0], s * generators[i, 1] + c)
    for i in range(len(dead)):
        dead[i, 0] = dead[i, 1] = max(relations[i, 0], s * relations[i, 1] + c)
    summands = split_band((born, dead, indptr, indices), 0.0, 0.0)[0]
    bars = np.empty((len(summands), 2))
    for i in range(len(bars)):
        bars[-1 - i, 0], bars[-1 - i, 1] = summands[i, 0], summands[i, 2]
    return bars


@step
def _covers(bars: np.ndarray, others: np.ndarray, reach: float, short: float) -> bool:
    """Whether each bar of half-length over `short` can have a partner of its own within `reach`."""
    first, low = np.empty(len(bars), np.int64), 0
    for i in range(len(bars)):
        while low < len(others) and bars[i, 0] - others[low, 0] > reach:
            low += 1
        first[i] = low
    holder, seen = np.full(len(others), -1, np.int64), np.full(len(others), -1, np.int64)
    partner, reached_from = np.full(len(bars), -1, np.int64), np.empty(len(others), np.int64)
    queue = np.empty(len(bars), np.int64)
    for root in range(len(bars)):
        if bars[root, 1] - bars[root, 0] <= 2 * short:
            continue
        # Breadth first, for a path that ends at a free partner.
        queue[0], head, tail, free = root, 0, 1, -1
        while head < tail and free < 0:
            i, head = queue[head], head + 1
            for j in range(first[i], len(others)):
                if others[j, 0] - bars[i, 0] > reach:
                    break
                if seen[j] != root and (
                    bars[i, 1] == others[j, 1] or abs(bars[i, 1] - others[j, 1]) <= reach
                ):
                    seen[j], reached_from[j] = root, i
                    if holder[j] < 0:
                        free = j
                        break
                    queue[tail], tail = holder[j], tail + 1
        if free < 0:
            return False
        while free >= 0:
            i = reached_from[free]
            holder[free] = i
            partner[i], free = free, partner[i]
    return True


@step
def _matched(a: np.ndarray, b: np.ndarray, reach: float, short: float) -> bool:
    """One matching covers the long bars of both sides if each side has one (Mendelsohn and Dulmage)."""
    return _covers(a, b, reach, short) and _covers(b, a, reach, short)


@step
def _bottleneck(a: np.ndarray, b: np.ndarray, low: float, high: float) -> float:
    """By bisection, until no number lies between one that is too small and one that is enough."""
    while True:
        middle = low + (high - low) / 2
        if middle <= low or middle >= high:
            return high
        if _matched(a, b, middle, middle):
            high = middle
        else:
            low = middle


@step
def _highest_moved(grades: np.ndarray, s: float, c: float) -> float:
    """The greatest y of a grade that enters by y on some line below (s, c); -1 if there is none."""
    top = -1.0
    for i in range(len(grades)):
        if s * grades[i, 1] + c > grades[i, 0]:
            top = max(top, grades[i, 1])
    return top


@kernel
def judge_cells(
    m: Matrix, n: Matrix, cells: np.ndarray, best: float, most: float, error: float, share: float
) -> np.ndarray:
    """For each cell, its middle line's distance if that is the best so far, and r in two parts, by s and c.

    Both parts are 0 if no line of the cell can beat the best by more than `error`, or by `share` of it.
    No distance is above `most`.
    """
    found = np.zeros((len(cells), 3))
    for i in range(len(cells)):
        s, c, ds, dc = cells[i, 0], cells[i, 1], cells[i, 2], cells[i, 3]
        a, b = _bars(m, s, c), _bars(n, s, c)
        if not _matched(a, b, best, best):
            best = found[i, 0] = _bottleneck(a, b, best, most)
        top = -1.0
        for grades in (m[0], m[1], n[0], n[1]):
            top = max(top, _highest_moved(grades, s + ds, c + dc))
        if top < 0:
            continue
        # Two matched bars may part by r, while a bar's half-length grows by r / 2.
        r, allowed = ds * top + dc, best + max(error, share * best)
        if r > 2 * allowed or not _matched(a, b, allowed - r, allowed - r / 2):
            found[i, 1], found[i, 2] = ds * top, dc
    return found
