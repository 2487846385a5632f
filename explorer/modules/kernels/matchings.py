"""Bottleneck distances between barcodes, and bounds on them over a cell of lines.

A grade (x, y), with y ≥ 0, enters the line (s, c) at max(x, s·y + c), where 0 < s ≤ 1. A cell is
(s, c, ds, dc): the lines within ds and dc of its middle one. From the middle to any other, a grade's
time moves by something between 0 and Δs·y + Δc. A grade that enters by the time t has y ≤ (t − c) / s. So the
moves of all such grades lie in one range, whose length is the cell's *drift* at t. By the induced matching
theorem, so do the moves of the ends of the bars that die by t. Two matched bars then part by no more than the
drift at the later death, and a bar grows by no more than that at its own.
"""

import numpy as np

from explorer.modules.kernels import kernel, step
from explorer.modules.kernels.lines import deaths_of, entering

# The grades of the generators and of the relations, the relations' orders by x and by y, and the matrix by
# columns.
Sorted = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@step
def _bars(matrix: Sorted, s: float, c: float) -> np.ndarray:
    """In order of death, in which the long ones lie apart from the many."""
    generators, relations, orders, indptr, indices = matrix
    births = np.maximum(generators[:, 0], s * generators[:, 1] + c)
    deaths = deaths_of(births, *entering(relations, orders, s, c), indptr, indices)
    bars, count = np.zeros((len(births), 3)), 0
    for g in range(len(births)):
        bars[count, 0], bars[count, 1] = births[g], deaths[g]
        count += deaths[g] > births[g]
    return bars[np.argsort(bars[:count, 1])]


@step
def _uncovered(bars: np.ndarray, others: np.ndarray, reach: float, drifts: float) -> int:
    """A bar that is too long to be left out, and has no partner of its own within `reach`; or −1.

    A bar is its birth, its death and its drift, which counts `drifts` times.
    """
    first, low = np.empty(len(bars), np.int64), 0
    for i in range(len(bars)):
        while low < len(others) and bars[i, 1] - others[low, 1] > reach:
            low += 1
        first[i] = low
    holder, seen = np.full(len(others), -1, np.int64), np.full(len(others), -1, np.int64)
    partner, reached_from = np.full(len(bars), -1, np.int64), np.empty(len(others), np.int64)
    queue = np.empty(len(bars), np.int64)
    for root in range(len(bars)):
        if bars[root, 1] - bars[root, 0] + drifts * bars[root, 2] <= 2 * reach:
            continue
        # Breadth first, for a path that ends at a free partner.
        queue[0], head, tail, free = root, 0, 1, -1
        while head < tail and free < 0:
            i, head = queue[head], head + 1
            for j in range(first[i], len(others)):
                if others[j, 1] - bars[i, 1] > reach:
                    break
                room = reach - drifts * max(bars[i, 2], others[j, 2])
                dies_near = bars[i, 1] == others[j, 1] or abs(bars[i, 1] - others[j, 1]) <= room
                if seen[j] != root and dies_near and abs(bars[i, 0] - others[j, 0]) <= room:
                    seen[j], reached_from[j] = root, i
                    if holder[j] < 0:
                        free = j
                        break
                    queue[tail], tail = holder[j], tail + 1
        if free < 0:
            return root
        while free >= 0:
            i = reached_from[free]
            holder[free] = i
            partner[i], free = free, partner[i]
    return -1


@step
def _bottleneck(
    a: np.ndarray, b: np.ndarray, low: float, high: float, drifts: float, share: float
) -> tuple[float, float]:
    """The least reach from `low` to `high` that has a matching, to within a `share` of its excess over `low`.

    Also the drift of the last bar that stood in the way. One matching covers the long bars of both sides if
    each side has one (Mendelsohn and Dulmage).
    """
    least, middle, drift = low, low, 0.0
    while True:
        is_enough = True
        for bars, others in (a, b), (b, a):
            bar = _uncovered(bars, others, middle, drifts) if is_enough else -1
            if bar >= 0:
                is_enough, drift = False, bars[bar, 2]
        low, high = (low, middle) if is_enough else (middle, high)
        middle = low + (high - low) / 2
        if middle <= low or middle >= high or high - low <= share * (low - least):
            return high, drift


@step
def _highest_moved(grades: np.ndarray, s: float, c: float) -> float:
    """The greatest y of a grade that enters by y on some line below (s, c); -1 if there is none."""
    top = -1.0
    for i in range(len(grades)):
        if s * grades[i, 1] + c > grades[i, 0]:
            top = max(top, grades[i, 1])
    return top


@kernel
def pushed(grades: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Each grade, as far up and to the right as it can go and still enter the cells' middle lines on time."""
    moved = grades.copy()
    for i in range(len(grades)):
        x = y = np.inf
        for j in range(len(cells)):
            s, c = cells[j, 0], cells[j, 1]
            x, y = min(x, s * grades[i, 1] + c), min(y, (grades[i, 0] - c) / s)
        moved[i, 0], moved[i, 1] = max(grades[i, 0], x), max(grades[i, 1], y)
    return moved


@kernel
def judge_cells(
    m: Sorted,
    n: Sorted,
    grades: np.ndarray,
    cells: np.ndarray,
    best: float,
    most: float,
    error: float,
    share: float,
) -> np.ndarray:
    """For each cell: its middle line's distance if that is the best so far, a bound on all its lines, and the
    part of the drift that s causes, where that decides the bound.

    `m` and `n` need only give the barcodes on the middle lines; `grades` are those of the two whole modules.
    A bound is sought no lower than the best plus `error`, or plus a `share` of it. No distance is above
    `most`.
    """
    found = np.zeros((len(cells), 3))
    for i in range(len(cells)):
        s, c, ds, dc = cells[i, 0], cells[i, 1], cells[i, 2], cells[i, 3]
        a, b = _bars(m, s, c), _bars(n, s, c)
        distance = _bottleneck(a, b, best, most, 0.0, 0.0)[0]
        if distance > best:
            best = found[i, 0] = distance
        top = _highest_moved(grades, s + ds, c + dc)
        if top < 0:
            continue
        for bars in a, b:
            for bar in range(len(bars)):
                bars[bar, 2] = ds * min(top, (bars[bar, 1] - c) / s) + dc
        # A bar that is not on the middle line may be as long as the greatest drift.
        widest = ds * top + dc
        least = max(best + max(error, share * best), widest / 2)
        found[i, 1], drift = _bottleneck(a, b, least, max(least, best + widest), 1.0, 0.2)
        found[i, 2] = (drift or widest) - dc
    return found
