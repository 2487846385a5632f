"""Points of a's horizon that are joined to all of a lune, or to most of it, so that little is left to search.

`seen` is the horizon, and `tried` has its coordinates in groups, and one more group to work in.
"""

from typing import Any

import numpy as np

from explorer.modules.kernels import step
from explorer.modules.kernels.bits import bit, lowest
from explorer.modules.kernels.lanes import WIDTH, at_most, least, load, store
from explorer.modules.kernels.trees import Point, centres, dot, minus, square

NONE: Any = np.int64(-1)  # numba would compile a routine again for a plain -1
# A point this far inside a lune, or a ball, is there whatever the rounding.
WELL_INSIDE = 1 - 1e-6
# So many groups of a horizon are tried, and so many of its points on one rim.
TRIED, MOST_COVERING = 2, 5
# The corners of a polygon around the rim of a lune whose edge has length 1.
_ANGLES = np.arange(WIDTH) * 2 * np.pi / WIDTH
RIM = np.array([[np.cos(_ANGLES), np.sin(_ANGLES)]]) * 3**0.5 / 2 / np.cos(np.pi / WIDTH)
# The places on the inner side of two planes through an edge. Each normal is as long as the edge, or is 0.
Wedge = tuple[Point, Point]
NOWHERE = 0.0, 0.0, 0.0
ANYWHERE = NOWHERE, NOWHERE


@step
def _lane(tried: np.ndarray, group: int, i: int) -> Point:
    return tried[group, 0, i], tried[group, 1, i], tried[group, 2, i]


@step
def _cross(p: Point, q: Point) -> Point:
    return p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]


@step
def _of_length(v: Point, squared: float) -> Point:
    factor = np.sqrt(squared / dot(v, v))
    return v[0] * factor, v[1] * factor, v[2] * factor


@step
def other_half(here: Point, there: Point, p: Point) -> Point:
    """The normal of the half of the plane that does not hold p."""
    left = here[1] - there[1], there[0] - here[0], 0.0
    return minus(NOWHERE, left) if dot(minus(p, here), left) > 0 else left


@step
def central(tried: np.ndarray, seen: np.ndarray, here: Point, there: Point) -> tuple[int, int]:
    """The point that is deepest in the lune, and the deepest on the other side; or NONE."""
    left = right = NONE
    to_left = to_right = WELL_INSIDE * square(here, there)
    for group in range((len(seen) + WIDTH - 1) >> 6):
        p = centres(tried, group)
        store(tried, TRIED, 0, np.maximum(square(p, here), square(p, there)))
        depths = load(tried, TRIED, 0)
        is_left = at_most((there[1] - here[1]) * (p[0] - here[0]), (there[0] - here[0]) * (p[1] - here[1]))
        word = is_left & at_most(depths, to_left)
        if word:
            i = least(depths, word)
            left, to_left = np.int64(seen[group * WIDTH + i]), tried[TRIED, 0, i]
        word = ~is_left & at_most(depths, to_right)
        if word:
            i = least(depths, word)
            right, to_right = np.int64(seen[group * WIDTH + i]), tried[TRIED, 0, i]
    return (left, right) if to_left < to_right else (right, left)


@step
def _turned(word: np.uint64, places: int) -> np.uint64:
    return word >> np.uint64(places) | word << np.uint64(-places & WIDTH - 1)


@step
def cover(
    tried: np.ndarray, seen: np.ndarray, here: Point, there: Point, far: np.ndarray
) -> tuple[int, Wedge]:
    """Writes points that cover the rim of a lune in space. Returns their number, and the wedge that is left.

    The number is −1 if none is. The points lie in the ball whose diameter is the edge, and so are joined to
    each other. One that is joined to a stretch of the rim is joined to that whole wedge of the lune.
    """
    # All is measured from a, so that a short edge keeps its digits.
    v, w, squared = minus(there, here), minus(centres(tried, 0), here), square(here, there)
    in_ball = at_most(dot(w, w) + (1 - WELL_INSIDE) * squared, dot(w, v))
    if not in_ball:
        return 0, ANYWHERE
    e = _of_length((-v[1], v[0], 0.0) if abs(v[0]) > abs(v[2]) else (0.0, -v[2], v[1]), squared)
    f = _cross(_of_length(v, 1.0), e)
    for axis in range(3):
        store(tried, TRIED, axis, v[axis] / 2 + load(RIM, 0, 0) * e[axis] + load(RIM, 0, 1) * f[axis])
    uncovered, count, corner, first, last, stretch = ~np.uint64(0), 0, 0, 0, 0, WIDTH
    while count < MOST_COVERING:
        i = least(square(w, _lane(tried, TRIED, corner)), in_ball)
        corners = at_most(
            square(centres(tried, TRIED), minus(_lane(tried, 0, i), here)), WELL_INSIDE * squared
        )
        covered = corners & _turned(corners, 1)
        if not uncovered & covered:
            break
        far[count], count, uncovered = seen[i], count + 1, uncovered & ~covered
        if not uncovered:
            return -1, ANYWHERE
        first, last = (
            lowest(uncovered & ~_turned(uncovered, WIDTH - 1)),
            lowest(~uncovered & _turned(uncovered, WIDTH - 1)),
        )
        stretch = last - first & WIDTH - 1
        corner = first + stretch // 2 & WIDTH - 1
    if stretch > WIDTH // 2 or uncovered != _turned(bit(stretch) - np.uint64(1), -first & WIDTH - 1):
        return count, ANYWHERE
    unit = _of_length(v, 1.0)
    start, end = _cross(unit, _lane(tried, TRIED, first)), _cross(_lane(tried, TRIED, last), unit)
    return count, (_of_length(start, squared), _of_length(end, squared))
