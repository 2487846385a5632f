"""The barcode of a presentation on one line.

Relations are taken as they enter, and each ends the youngest generator that it holds. That generator is from
then on a sum of others, which is brought up to date when it is next read. Most sums soon vanish, so a
relation that adds nothing is seen to at once, where a column reduction would walk it down to zero.
"""

import numpy as np

from explorer.modules.kernels import kernel, step
from explorer.modules.kernels.bits import grown

ALIVE = -1
# Of a generator's sum: where it starts, stops and may grow to in the pool, and how many were dead when it was
# read.
START, STOP, ROOM, DATE = range(4)


@step
def _add(held: np.ndarray, terms: np.ndarray, count: int, g: int) -> int:
    """`held` is 1 for a term that is listed an even number of times, and 2 for an odd one."""
    terms[np.uint64(count)], before = g, held[np.uint64(g)]
    held[np.uint64(g)] = 1 if before == 2 else 2
    return count + (before == 0)


@step
def _sum(
    entries: np.ndarray,
    start: int,
    stop: int,
    sums: np.ndarray,
    pool: np.ndarray,
    held: np.ndarray,
    terms: np.ndarray,
) -> int:
    """Writes these entries in the generators that are alive, and counts them. Their sums are up to date."""
    count = kept = 0
    for i in range(np.uint64(start), np.uint64(stop)):
        g = np.uint64(entries[i])
        if sums[g, START] == ALIVE:
            count = _add(held, terms, count, entries[i])
        for j in range(sums[g, START], sums[g, STOP]):
            count = _add(held, terms, count, pool[np.uint64(j)])
    for i in range(count):
        g = np.uint64(terms[i])
        terms[np.uint64(kept)], kept, held[g] = terms[i], kept + (held[g] == 2), 0
    return kept


@step
def _kept(
    sums: np.ndarray, g: int, terms: np.ndarray, count: int, pool: np.ndarray, used: int
) -> tuple[np.ndarray, int]:
    """Makes the terms g's sum. Returns the pool, and how much of it is used."""
    if sums[g, START] == ALIVE or sums[g, START] + count > sums[g, ROOM]:
        if used + 2 * count > len(pool):
            pool = grown(pool, used + 2 * count)
        sums[g, START], sums[g, ROOM], used = used, used + 2 * count, used + 2 * count
    for i in range(count):
        pool[sums[g, START] + i] = terms[i]
    sums[g, STOP] = sums[g, START] + count
    return pool, used


@kernel
def deaths_of(
    births: np.ndarray, times: np.ndarray, order: np.ndarray, indptr: np.ndarray, indices: np.ndarray
) -> np.ndarray:
    """When each generator dies.

    The relations, by columns, enter at `times`; `order` lists them as they do.
    """
    deaths, held = np.full(len(births), np.inf), np.zeros(len(births), np.uint8)
    sums, pool = np.full((len(births), 4), ALIVE, np.int32), np.empty(4 * len(births) + 16, np.int32)
    terms, stack = np.empty(len(births) + 1, np.int32), np.empty((len(births) + 1, 3), np.int32)
    used = dead = 0
    for r in order:
        for entry in range(indptr[r], indptr[r + 1]):
            # A frame is a generator, the next of its terms to look at, and whether one of those has died.
            g, top = indices[entry], -1
            while True:
                if sums[g, START] < sums[g, STOP] and sums[g, DATE] != dead:
                    top += 1
                    stack[top, 0], stack[top, 1], stack[top, 2], sums[g, DATE] = g, sums[g, START], 0, dead
                while top >= 0 and stack[top, 1] == sums[stack[top, 0], STOP]:
                    g, top = stack[top, 0], top - 1
                    if stack[top + 1, 2]:
                        count = _sum(pool, sums[g, START], sums[g, STOP], sums, pool, held, terms)
                        pool, used = _kept(sums, g, terms, count, pool, used)
                if top < 0:
                    break
                g = pool[stack[top, 1]]
                stack[top, 1] += 1
                stack[top, 2] |= sums[g, START] != ALIVE
        last = _sum(indices, indptr[r], indptr[r + 1], sums, pool, held, terms) - 1
        for i in range(last):
            if births[terms[i]] > births[terms[last]]:
                terms[i], terms[last] = terms[last], terms[i]
        if last >= 0:
            g, dead = terms[last], dead + 1
            deaths[g], sums[g, DATE] = times[r], dead
            pool, used = _kept(sums, g, terms, last, pool, used)
    return deaths


@step
def entering(grades: np.ndarray, orders: np.ndarray, s: float, c: float) -> tuple[np.ndarray, np.ndarray]:
    """When each grade (x, y) enters a line, at max(x, s·y + c); and their order, from those by x and by y."""
    times, order, i, j = np.empty(len(grades)), np.empty(len(grades), np.int64), 0, 0
    is_met = np.zeros(len(grades), np.bool_)
    place = 0
    while place < len(grades):
        # Each grade is met on both axes, and enters at the second meeting.
        x = grades[orders[0, i], 0] if i < len(grades) else np.inf
        y = s * grades[orders[1, j], 1] + c if j < len(grades) else np.inf
        g = order[place] = orders[0, i] if x <= y else orders[1, j]
        times[g], i, j = min(x, y), i + (x <= y), j + (x > y)
        place, is_met[g] = place + is_met[g], True
    return times, order
