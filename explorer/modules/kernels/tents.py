"""From a presentation to a landscape: `bands.py` splits off summands, and their tents are raised here.

A summand's tent stands on a hook: a strip of u, and a strip of v. So a band keeps its nodes in both orders.
"""

from typing import NamedTuple

import numpy as np

from explorer.modules.kernels import kernel, routine, step
from explorer.modules.kernels.bands import Matrix, split_band

ROUNDING = 1e-15


class Canvas(NamedTuple):
    """Node x lies at `places[:, x]`, and `heights[x]` gets λ(1), λ(2), ... there.

    If there are `ceilings`, it gets the sum of all tents instead, each cut at `ceilings[x]`; and that leaves
    out the bars with no end, unless it is `endless`.
    """

    places: np.ndarray
    heights: np.ndarray
    ceilings: np.ndarray = np.empty(0)
    endless: bool = True


@routine
def _raise(
    summands: np.ndarray, nodes: np.ndarray, begin: int, end: int, low: float, high: float, canvas: Canvas
) -> None:
    places, heights, ceilings, endless = canvas
    last = np.uint64(heights.shape[1] - 1)
    for s in range(len(summands)):
        born_u, born_v, dead_u, dead_v = summands[s, 0], summands[s, 1], summands[s, 2], summands[s, 3]
        if dead_u == np.inf and not endless:
            continue
        for axis in range(2):
            # No node has an offset outside the band, which shortens each strip. They meet at u = dead_u.
            start, stop = max(born_u, born_v + low), dead_u
            if axis:
                start, stop = max(born_v, dead_u - high - ROUNDING * (abs(dead_u) + abs(high))), dead_v
            if not start < stop:
                continue
            i, past = begin, end
            while i < past:
                half = (i + past) >> 1
                is_before = places[axis, np.uint64(nodes[axis, np.uint64(half)])] < start
                i, past = (half + 1, past) if is_before else (i, half)
            for j in range(np.uint64(i), np.uint64(end)):
                x = np.uint64(nodes[axis, j])
                if places[axis, x] >= stop:
                    break
                u, v = places[0, x], places[1, x]
                tent = min(u - born_u, v - born_v, max(dead_u - u, dead_v - v))
                if axis and u < dead_u:
                    continue
                if len(ceilings):
                    heights[x, 0] += max(0.0, min(tent, ceilings[x]))
                elif tent > heights[x, last]:
                    k = last
                    while k > 0 and heights[x, k - np.uint64(1)] < tent:
                        heights[x, k] = heights[x, k - np.uint64(1)]
                        k -= np.uint64(1)
                    heights[x, k] = tent


@step
def _middle(matrix: Matrix, low: float, high: float) -> float:
    """The mean offset of the grades within a band. Most are near one line, and stay unsplit around it."""
    total, count = (low + high) / 2, 1
    for grades in matrix[0], matrix[1]:
        for i in range(len(grades)):
            offset = grades[i, 0] - grades[i, 1]
            is_within = (low < offset) & (offset < high)
            total, count = total + (offset if is_within else 0.0), count + is_within
    return max(total / count, low)


@step
def _halve(offsets: np.ndarray, nodes: np.ndarray, middle: float, high: float, upper: np.ndarray) -> int:
    """Moves the nodes up to the `middle` offset to the front, and counts them. Each half keeps its order."""
    cut = above = np.uint64(0)
    for i in range(len(nodes)):
        x = nodes[cut] = upper[above] = nodes[i]
        is_lower = (offsets[np.uint64(x)] <= middle) & (offsets[np.uint64(x)] < high)
        cut, above = cut + np.uint64(is_lower), above + np.uint64(not is_lower)
    for i in range(above):
        nodes[cut + np.uint64(i)] = upper[i]
    return np.int64(cut)  # type: ignore[return-value]


@kernel
def raise_tents(matrix: Matrix, nodes: np.ndarray, canvas: Canvas) -> None:
    """`nodes` lists some nodes twice: as they ascend in u, and in v."""
    offsets, upper = np.empty(canvas.places.shape[1]), np.empty(nodes.shape[1], nodes.dtype)
    for x in nodes[0]:
        offsets[x] = canvas.places[0, x] - canvas.places[1, x]
    bands = [(matrix, 0, nodes.shape[1])]
    while bands:
        matrix, begin, end = bands.pop()
        low, high = np.inf, -np.inf
        for i in range(begin, end):
            offset = offsets[np.uint64(nodes[0, np.uint64(i)])]
            low, high = min(low, offset), max(high, offset)
        summands, rest = split_band(matrix, low, high)
        _raise(summands, nodes, begin, end, low, high, canvas)
        if len(rest[0]):
            middle, cut = _middle(rest, low, high), begin
            for axis in range(2):
                cut = begin + _halve(offsets, nodes[axis, begin:end], middle, high, upper)
            bands.append((rest, begin, cut))
            bands.append((rest, cut, end))
