"""The pairs of points that function-Rips H0 and H1 must look at. docs/architecture.md derives it.

Seen from a, each earlier point casts a shadow, a cone of half-angle 30°. No edge from a to an earlier point
in a shadow matters. A test may err towards keeping a pair, so each has a margin far above rounding.
"""

import numpy as np

from explorer.modules.kernels import kernel, step
from explorer.modules.kernels.bits import grown
from explorer.modules.kernels.trees import (
    DEEPEST,
    Point,
    Tree,
    at,
    corners,
    dot,
    minus,
    nearest,
    square,
    surround,
)

# A shadow is a little narrower than 30° (cot² = 3), starts a little behind its point, and ends far behind it.
NARROWED, BEHIND, FAR = 3.03, 1.001, 1e9
# On a circle nearly every point casts one, and few hide anything.
MOST_SHADOWS, BLOCK = 400, 16


@step
def _hidden(shadows: np.ndarray, count: int, v: Point, radius: float) -> bool:
    """Whether the ball about a + v lies in a shadow: a column of a direction and the distance to its apex.

    Trying a whole block of shadows at once is quicker than stopping at the first.
    """
    squared, hidden = dot(v, v), False
    for i in range((count + BLOCK - 1) & -BLOCK):
        along = v[0] * shadows[0, i] + v[1] * shadows[1, i] + v[2] * shadows[2, i]
        depth = along - shadows[3, i] - 2.01 * radius
        inside = (depth > 0) & (depth * depth > NARROWED * (squared - along * along))
        hidden |= inside & (along < FAR * shadows[3, i])
    return hidden


@kernel
def horizons(tree: Tree, places: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """For each of `places` in turn, the earlier points within the squared `reach` that are in no shadow."""
    points, numbers, boxes, least, leaf = tree
    indptr, seen = np.zeros(len(places) + 1, np.int64), np.empty(32 * len(places), np.int32)
    found, shadows = np.empty(len(points), np.int32), np.zeros((4, MOST_SHADOWS))
    stack, leaves = np.empty(DEEPEST, np.int64), len(least) // 2
    for i, a in enumerate(places):
        here, number = at(points, a), numbers[a]
        top, count, cast = surround(stack, leaves, a // leaf), 0, 0
        while top:
            top -= 1
            node = stack[top]
            low, high = corners(boxes, node)
            if least[node] >= number or nearest(low, high, here) > reach:
                continue
            u, w = minus(low, here), minus(high, here)
            v = (u[0] + w[0]) / 2, (u[1] + w[1]) / 2, (u[2] + w[2]) / 2
            diagonal = square(low, high)
            if dot(v, v) > diagonal and _hidden(shadows, cast, v, np.sqrt(diagonal) / 2):
                continue
            if node < leaves:
                left, right = corners(boxes, 2 * node), corners(boxes, 2 * node + 1)
                nearer = 2 * node + (nearest(right[0], right[1], here) < nearest(left[0], left[1], here))
                stack[top], stack[top + 1] = nearer ^ 1, nearer
                top += 2
                continue
            for b in range((node - leaves) * leaf, (node - leaves + 1) * leaf):
                if numbers[np.uint64(b)] >= number:
                    break
                v = minus(at(points, b), here)
                if dot(v, v) <= reach and not _hidden(shadows, cast, v, 0.0):
                    found[count], distance = b, np.sqrt(dot(v, v))
                    count += 1
                    if cast < MOST_SHADOWS:
                        shadows[0, cast], shadows[1, cast] = v[0] / distance, v[1] / distance
                        shadows[2, cast], shadows[3, cast] = v[2] / distance, BEHIND * distance
                        cast += 1
        kept = indptr[i]
        if kept + count > len(seen):
            seen = grown(seen, kept + count)
        # The walk is only roughly from near to far, so a point may lie in the shadow of one found later.
        for j in range(count):
            seen[kept] = found[j]
            kept += not _hidden(shadows, cast, minus(at(points, found[j]), here), 0.0)
        for j in range(cast):
            shadows[3, j] = 0  # such a shadow hides nothing
        indptr[i + 1] = kept
    return indptr, seen[: indptr[-1]]
