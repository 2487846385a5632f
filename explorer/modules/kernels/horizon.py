"""The pairs of points that function-Rips H0 and H1 must look at. docs/architecture.md derives it.

Seen from a, each earlier point casts a shadow, a cone of half-angle 30°. No edge from a to an earlier point
in a shadow matters. In the plane a point also settles one half of the lunes in a wider cone, so two can hide
what neither does. A test may err towards keeping a pair, so each has a margin far above rounding.
"""

import numpy as np

from explorer.modules.kernels import kernel, routine, step
from explorer.modules.kernels.bits import below, bit, grown, lowest
from explorer.modules.kernels.lanes import WIDTH, at_most, least, load, single, store, zeros
from explorer.modules.kernels.trees import (
    DEEPEST,
    LARGEST,
    NUMBER,
    RADIUS,
    Point,
    Tree,
    at,
    centres,
    dot,
    minus,
    root_of,
)

# A shadow is a little narrower than 30° (cot² = 3), starts a little behind its point, and ends far behind it.
NARROWED, BEHIND, FAR = 3.03, 1.001, 1e9
# Shadows are tried in single precision, which is twice as quick. These absorb its rounding and underflow.
ONE, SLACK, TINY = 1.00001, 1e-3, 1e-30
# On a circle nearly every point casts one, and few hide anything.
MOST_SHADOWS = 512
# A view has these after the three coordinates of a direction.
SPREAD, DISTANCE, NEARNESS = 3, 4, 5


@step
def _look(tree: Tree, group: int, a: int, reach: float, views: np.ndarray, depth: int) -> np.uint64:
    """Writes the view of a group from a. Returns the entries that may have an earlier point in reach."""
    v, radius = minus(centres(tree.lanes, group), at(tree.balls, a)), load(tree.lanes, group, RADIUS)
    u = single(v[0] * (1 / LARGEST)), single(v[1] * (1 / LARGEST)), single(v[2] * (1 / LARGEST))
    distance = np.sqrt(dot(u, u) + TINY)
    nearness, diameter = 1 / distance, single(radius * (2.01 / LARGEST))
    for row, values in enumerate((u[0], u[1], u[2], diameter)):
        store(views, depth, row, values * nearness)
    store(views, depth, DISTANCE, distance)
    store(views, depth, NEARNESS, nearness)
    # The node that holds a goes first, since the nearest points cast the widest shadows.
    node = tree.above[a >> 6]
    while node >= 0 and node >> 6 != group:
        node = tree.above[node >> 6]
    if node >= 0:
        views[depth, DISTANCE, node & 63] = 0
    in_reach = at_most(distance, diameter * 0.5 + (ONE * reach / LARGEST + 2 * TINY**0.5))
    return in_reach & at_most(load(tree.lanes, group, NUMBER), tree.numbers[a] - 1)


@step
def _lane(views: np.ndarray, group: int, place: int) -> tuple[Point, float]:
    g, i = np.uint64(group), np.uint64(place)
    return (views[g, 0, i], views[g, 1, i], views[g, 2, i]), views[g, 3, i]


@step
def _hidden(
    views: np.ndarray, depth: int, planar: bool, direction: Point, apex: float
) -> tuple[np.uint64, np.uint64]:
    """The entries of a view for which a point settles the left half of the lune, and the right half."""
    x, y, z = centres(views, depth)
    along, share = dot((x, y, z), direction), apex * load(views, depth, NEARNESS)
    behind, is_near = along - share - load(views, depth, SPREAD), at_most(1 / FAR, share)
    if planar:
        across = NARROWED**0.5 * (x * direction[1] - y * direction[0])
        in_disc = is_near & at_most(SLACK, behind + 0.5 * load(views, depth, SPREAD))
        return in_disc & at_most(SLACK, behind + across), in_disc & at_most(SLACK, behind - across)
    in_shadow = is_near & at_most(NARROWED * (ONE - along * along), behind * abs(behind))
    return in_shadow, in_shadow


@step
def _facing(shadows: np.ndarray, block: int, planar: bool, direction: Point, spread: float) -> np.uint64:
    """Those of a block of shadows that are worth trying on a node."""
    widest = 0.0 if planar else 0.87
    cosine = widest * np.sqrt(1 - spread * spread / 4) - 0.2 * spread if spread < 2 else -2.0
    return at_most(cosine, dot(centres(shadows, block), direction))


@routine
def _horizon(
    tree: Tree,
    a: int,
    reach: float,
    planar: bool,
    seen: np.ndarray,
    shadows: np.ndarray,
    views: np.ndarray,
    path: np.ndarray,
    words: np.ndarray,
) -> int:
    """Writes a's horizon in `seen`, and counts it. The walk takes the nearest entry of a group first.

    For each group above the current one, `path` has the group, the number of shadows that were tried on it
    and the entry that was taken. `words` has the entries that are not settled on the left and on the right.
    """
    group, depth, count, tried, is_new = root_of(tree, a), 0, 0, 0, True
    left = right = np.uint64(0)
    while True:
        if is_new:
            left = right = _look(tree, group, a, reach, views, depth)
            tried = 0
        above, cast = max(depth - 1, 0), min(count, MOST_SHADOWS)
        direction, spread = _lane(views, above, path[above, 2])
        while left | right and tried < cast:
            block = tried >> 6
            useful = _facing(shadows, block, planar, direction, spread if depth else np.inf) & ~below(tried)
            if block == cast >> 6:
                useful &= below(cast)
            while useful:
                halves = _hidden(views, depth, planar, *_lane(shadows, block, lowest(useful)))
                left, right = left & ~halves[0], right & ~halves[1]
                useful &= useful - np.uint64(1)
            tried = (block + 1) * WIDTH
        is_new = False
        while left | right and not is_new:
            place = least(load(views, depth, DISTANCE), left | right)
            b, left, right = group * WIDTH + place, left & ~bit(place), right & ~bit(place)
            is_new = tree.below[b] >= 0
            if is_new:
                path[depth, 0], path[depth, 1], path[depth, 2] = group, count, place
                words[depth, 0], words[depth, 1] = left, right
                group, depth = tree.below[b], depth + 1
            else:
                direction, apex = (
                    _lane(views, depth, place)[0],
                    np.float32(BEHIND * views[depth, DISTANCE, place]),
                )
                halves = _hidden(views, depth, planar, direction, apex)
                left, right = left & ~halves[0], right & ~halves[1]
                if count < MOST_SHADOWS:
                    for row, value in enumerate((*direction, apex)):
                        shadows[count >> 6, row, count & 63] = value
                seen[count], count = b, count + 1
        if not is_new:
            if depth == 0:
                return count
            depth -= 1
            group, tried = path[depth, 0], path[depth, 1]
            left, right = words[depth, 0], words[depth, 1]


@kernel
def horizons(tree: Tree, places: np.ndarray, reach: float, planar: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each of `places` in turn, the earlier points within `reach` that no shadow was found to hide."""
    indptr, seen = np.zeros(len(places) + 1, np.int64), np.empty(48 * len(places), np.int32)
    shadows, views = zeros(MOST_SHADOWS // WIDTH, 4, np.float32), zeros(DEEPEST, 6, np.float32)
    path, words = np.zeros((DEEPEST, 3), np.int64), np.zeros((DEEPEST, 2), np.uint64)
    for i, a in enumerate(places):
        kept = indptr[i]
        if kept + tree.numbers[a] > len(seen):
            seen = grown(seen, kept + tree.numbers[a])
        indptr[i + 1] = kept + _horizon(tree, a, reach, planar, seen[kept:], shadows, views, path, words)
    return indptr, seen[: indptr[-1]]
