"""Random subsets, nearest neighbours and close pairs, in many small clouds at once.

Clouds are (clouds, points, 3) arrays; one cloud alone serves all of the other argument's. `others` ascend in
x, so a search spreads from a point's own x, and stops when x alone is too far. Building a tree for each
cloud would take longer than that.
"""

import numpy as np

from explorer.modules.kernels import kernel, step
from explorer.modules.kernels.trees import at, square


@kernel
def subsets(size: int, uniforms: np.ndarray) -> np.ndarray:
    """For each row of `uniforms`, as many distinct numbers below `size`: a shuffle that stops early."""
    order, chosen = np.arange(size), np.empty(uniforms.shape, np.int64)
    for row in range(len(uniforms)):
        for i in range(uniforms.shape[1]):
            j = i + int(uniforms[row, i] * (size - i))
            order[i], order[j] = order[j], order[i]
            chosen[row, i] = order[i]
    return chosen


@step
def _first_from(cloud: np.ndarray, x: float) -> int:
    i, end = 0, len(cloud)
    while i < end:
        half = (i + end) >> 1
        i, end = (half + 1, end) if cloud[half, 0] < x else (i, half)
    return i


@kernel
def nearest(points: np.ndarray, others: np.ndarray, k: int) -> np.ndarray:
    """The distances from each point to the `k` nearest of the others, ascending."""
    found = np.full((max(len(points), len(others)), points.shape[1], k), np.inf)
    for c in range(len(found)):
        own, cloud = points[c % len(points)], others[c % len(others)]
        for a in range(len(own)):
            here = at(own, a)
            start = _first_from(cloud, here[0])
            for b, stride in (start, 1), (start - 1, -1):
                while 0 <= b < len(cloud) and (cloud[b, 0] - here[0]) ** 2 < found[c, a, k - 1]:
                    # Sinking through all places has no branch, and is quicker than finding its own.
                    squared = square(at(cloud, b), here)
                    for place in range(np.uint64(k)):
                        held = found[c, a, place]
                        found[c, a, place], squared = (
                            (squared if squared < held else held),
                            (held if squared < held else squared),
                        )
                    b += stride
    return np.sqrt(found)


@kernel
def close_pairs(points: np.ndarray, others: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """For each cloud and each of the ascending `radii`, the pairs of a point and another within it."""
    counts = np.zeros((max(len(points), len(others)), len(radii)))
    squares, reach = np.empty(others.shape[1]), radii[-1]
    for c in range(len(counts)):
        own, cloud = points[c % len(points)], others[c % len(others)]
        for a in range(len(own)):
            here, close = at(own, a), 0
            b = _first_from(cloud, here[0] - reach)
            while b < len(cloud) and cloud[np.uint64(b), 0] <= here[0] + reach:
                squared = squares[np.uint64(close)] = square(at(cloud, b), here)
                b, close = b + 1, close + (squared <= reach * reach)
            # Counting all again for each radius has no branch, and is quicker than finding each one's place.
            for place, radius in enumerate(radii):
                within = 0
                for i in range(close):
                    within += squares[np.uint64(i)] <= radius * radius
                counts[c, place] += within
    return counts
