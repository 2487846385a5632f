"""What lunes.py finds with bitsets in H0 and H1, found in a tree. docs/architecture.md derives it.

An edge ab has b before a. Its lune is the set of points whose edges to both ends come before it.
"""

from typing import Any

import numpy as np

from explorer.modules.kernels import kernel, routine, step
from explorer.modules.kernels.bits import drain, grown, toggle, working_column
from explorer.modules.kernels.trees import (
    DEEPEST,
    NEVER,
    Point,
    Tree,
    at,
    corners,
    farthest,
    name,
    nearest,
    square,
    surround,
)

NONE: Any = np.int64(-1)  # numba would compile a routine again for a plain -1
# In the plane, a point this far inside a lune is joined to its whole half, whatever the rounding.
WELL_INSIDE = 1 - 1e-6
# More than a lune can hold of points that are not joined to one another.
MOST_APART = 16
MOST_TRIED = 100


@step
def _joined(points: np.ndarray, numbers: np.ndarray, c: int, d: int, squared: float, edge: int) -> bool:
    """Whether cd comes before the edge of this squared length and name."""
    own = square(at(points, c), at(points, d))
    return own < squared or (own == squared and name(numbers[c], numbers[d]) < edge)


@step
def _across(here: Point, there: Point, x: float, y: float) -> float:
    """Positive to the left of the edge, in the plane."""
    return (there[0] - here[0]) * (y - here[1]) - (there[1] - here[1]) * (x - here[0])


@routine
def _first(
    tree: Tree,
    a: int,
    b: int,
    before: int,
    side: float,
    near: tuple[int, int],
    far: np.ndarray,
    stack: np.ndarray,
) -> int:
    """The least point of ab's lune that is numbered below `before`, or any that precedes a; or NONE.

    It lies on this `side` of ab, unless that is 0, and is joined to none of `far`. If points are named in
    `near`, any point that is joined to them will do.
    """
    points, numbers, boxes, least, leaf = tree
    here, there, leaves = at(points, a), at(points, b), len(least) // 2
    squared, edge = square(here, there), name(numbers[a], numbers[b])
    enough = numbers[a] if near[0] < 0 else NEVER
    top, found = surround(stack, leaves, a // leaf), NONE
    while top:
        top -= 1
        node = stack[top]
        low, high = corners(boxes, node)
        if (least[node] >= before) | (max(nearest(low, high, here), nearest(low, high, there)) > squared):
            continue
        x = low[0] if side * (there[1] - here[1]) > 0 else high[0]
        y = high[1] if side * (there[0] - here[0]) > 0 else low[1]
        outside = side * _across(here, there, x, y) < 0
        outside |= near[0] >= 0 and nearest(low, high, at(points, near[0])) > squared
        for i in range(len(far)):
            outside |= farthest(low, high, at(points, far[i])) < squared
        if outside:
            continue
        if node < leaves:
            earlier = 2 * node + (least[2 * node + 1] < least[2 * node])
            stack[top], stack[top + 1] = earlier ^ 1, earlier
            top += 2
            continue
        for c in range((node - leaves) * leaf, (node - leaves + 1) * leaf):
            number, p = numbers[np.uint64(c)], at(points, c)
            if number >= before:
                break
            beyond = max(square(p, here), square(p, there)) > squared
            if beyond | (side * _across(here, there, p[0], p[1]) < 0):
                continue
            fits: Any = True
            for other in np.int64(a), np.int64(b), near[0], near[1]:
                fits = fits and (other < 0 or _joined(points, numbers, c, other, squared, edge))
            for i in range(len(far)):
                fits = fits and not _joined(points, numbers, c, far[i], squared, edge)
            if fits:
                found, before = c, 0 if number < enough else number
                break
        if before == 0:
            break
    return found


@step
def _central(points: np.ndarray, here: Point, there: Point, seen: np.ndarray) -> tuple[int, int]:
    """Of `seen`, the point that is deepest in the lune, and the deepest on the other side; or NONE."""
    left = right = NONE
    to_left = to_right = WELL_INSIDE * square(here, there)
    for i in range(len(seen)):
        c = np.int64(seen[i])
        p = at(points, c)
        own, is_left = max(square(p, here), square(p, there)), _across(here, there, p[0], p[1]) > 0
        left, to_left = (c, own) if is_left & (own < to_left) else (left, to_left)
        right, to_right = (c, own) if (not is_left) & (own < to_right) else (right, to_right)
    return (left, right) if to_left < to_right else (right, left)


@routine
def _pieces(
    tree: Tree,
    a: int,
    b: int,
    seen: np.ndarray,
    planar: bool,
    degree: int,
    pieces: np.ndarray,
    far: np.ndarray,
    stack: np.ndarray,
) -> int:
    """Writes, and counts, the points that start a new piece of ab's lune; those before a come at once.

    Only a point that is joined to none found before it can do so.
    """
    points, numbers = tree.points, tree.numbers
    here, there, number = at(points, a), at(points, b), numbers[a]
    squared, edge = square(here, there), name(number, numbers[b])
    # Most lunes are settled by a's horizon, with no search.
    c, second = _central(points, here, there, seen)
    count, apart, side = 0, 0, 0.0
    while True:
        if c < 0:
            c = _first(
                tree, a, b, np.int64(NEVER if degree else number), side, (NONE, NONE), far[:apart], stack
            )
        if c < 0:
            return count
        new = count == 0 or not _joined(points, numbers, c, pieces[0], squared, edge)
        if new and count:
            near = c, NONE if numbers[c] > number else pieces[0]
            new = _first(tree, a, b, np.int64(max(number, numbers[c])), -side, near, far[:0], stack) < 0
        pieces[count] = c
        count += new
        p = at(points, c)
        covers_half = planar and max(square(p, here), square(p, there)) < WELL_INSIDE * squared
        if degree == 0 or (covers_half and side):
            return count
        if covers_half:
            side = -1.0 if _across(here, there, p[0], p[1]) > 0 else 1.0
        else:
            far[apart] = c
            apart += 1
        c, second = second, NONE


@kernel
def critical_cells(
    tree: Tree, places: np.ndarray, indptr: np.ndarray, seen: np.ndarray, planar: bool, degree: int
) -> tuple[np.ndarray, np.ndarray]:
    """Among the edges from `places` to their horizons: the critical ones (a, b), and relations (a, b, c, d).

    A relation is the cycle a c b d. Where ab is critical d is b, which makes it the boundary of abc.
    """
    stack = np.empty(DEEPEST, np.int64)
    pieces, far = np.empty(MOST_APART, np.int64), np.empty(MOST_APART, np.int64)
    edges, relations = np.empty(2 * len(seen), np.int32), np.empty(8 * len(places), np.int32)
    in_edges = in_relations = 0
    for i, a in enumerate(places):
        tried = seen[indptr[i] : min(indptr[i + 1], indptr[i] + MOST_TRIED)]
        for j in range(indptr[i], indptr[i + 1]):
            b = np.int64(seen[j])
            count = _pieces(tree, a, b, tried, planar, degree, pieces, far, stack)
            critical = count == 0 or tree.numbers[pieces[0]] > tree.numbers[a]
            if critical:
                edges[in_edges], edges[in_edges + 1] = a, b
                in_edges += 2
            for piece in range(0 if critical else 1, count):
                if in_relations == len(relations):
                    relations = grown(relations, in_relations)
                relations[in_relations], relations[in_relations + 1] = a, b
                relations[in_relations + 2] = pieces[piece]
                relations[in_relations + 3] = b if critical else pieces[0]
                in_relations += 4
    return edges[:in_edges].copy(), relations[:in_relations]


@kernel
def boundaries(
    tree: Tree, indptr: np.ndarray, ends: np.ndarray, relations: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Writes relations in the critical edges. Those from a lead to `ends[indptr[a]:indptr[a + 1]]`.

    Any other edge ab stands for ac + cb, with c any point of its lune before a: two choices differ by
    relations of no later grade. A critical ac is taken if there is one, which seldom leaves a search to do.
    """
    points, numbers = tree.points, tree.numbers
    column, stack, waiting = working_column(len(ends)), np.empty(DEEPEST, np.int64), np.empty(16, np.int32)
    out_indptr, out, written = np.zeros(len(relations) + 1, np.int64), np.empty(len(ends) + 16, np.int32), 0
    for r in range(len(relations)):
        for i in range(4):
            waiting[2 * i], waiting[2 * i + 1] = relations[r, i & 1], relations[r, 2 + (i >> 1)]
        top = 8
        while top:
            if top + 2 > len(waiting):
                waiting = grown(waiting, top + 2)
            top -= 2
            a, b = np.int64(waiting[top]), np.int64(waiting[top + 1])
            while a != b:
                a, b = (a, b) if numbers[a] > numbers[b] else (b, a)
                here, there = at(points, a), at(points, b)
                taken, rest = -1, square(here, there)
                for e in range(indptr[a], indptr[a + 1]):
                    p = at(points, ends[e])
                    if square(p, there) < rest and (ends[e] == b or square(p, here) < square(here, there)):
                        taken, rest = e, square(p, there)
                if taken < 0:
                    c = _first(tree, a, b, np.int64(numbers[a]), 0.0, (NONE, NONE), stack[:0], stack)
                    waiting[top], waiting[top + 1], waiting[top + 2], waiting[top + 3] = a, c, c, b
                    top += 4
                    break
                toggle(column, taken)
                a = np.int64(ends[taken])
        if written + len(ends) > len(out):
            out = grown(out, written + len(ends))
        written = out_indptr[r + 1] = drain(column, out, written)
    return out_indptr, out[:written]
