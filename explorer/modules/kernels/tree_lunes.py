"""What lunes.py finds with bitsets in H0 and H1, found in a tree. docs/architecture.md derives it.

An edge ab has b before a. Its lune is the set of points whose edges to both ends come before it.
"""

from typing import Any

import numpy as np

from explorer.modules.kernels import kernel, routine, step
from explorer.modules.kernels.bits import bit, drain, grown, lowest, toggle, working_column
from explorer.modules.kernels.covers import (
    ANYWHERE,
    NONE,
    NOWHERE,
    TRIED,
    WELL_INSIDE,
    Wedge,
    central,
    cover,
    other_half,
)
from explorer.modules.kernels.lanes import WIDTH, at_most, load, zeros
from explorer.modules.kernels.trees import (
    DEEPEST,
    MARGIN,
    NEVER,
    RADIUS,
    Point,
    Tree,
    at,
    centres,
    dot,
    minus,
    name,
    root_of,
    square,
)

# More than a lune can hold of points that are not joined to one another, with those that cover its rim.
MOST_APART = 24


@step
def _joined(points: np.ndarray, numbers: np.ndarray, c: int, d: int, squared: float, edge: int) -> bool:
    """Whether cd comes before the edge of this squared length and name."""
    own = square(at(points, c), at(points, d))
    return own < squared or (own == squared and name(numbers[c], numbers[d]) < edge)


@step
def _within(lanes: np.ndarray, group: int, p: Point, reach: float, sign: float) -> np.uint64:
    """The entries that come within `reach` of p; or, if `sign` is −1, that lie wholly within it."""
    bound = reach + sign * load(lanes, group, RADIUS)
    return at_most(square(centres(lanes, group), p), bound * abs(bound))


@routine
def _first(
    tree: Tree,
    a: int,
    b: int,
    before: int,
    wedge: Wedge,
    near: tuple[int, int],
    far: np.ndarray,
    stack: np.ndarray,
) -> int:
    """The least point of ab's lune that is numbered below `before`, or any that precedes a; or NONE.

    It lies in the `wedge`, and is joined to none of `far`. If points are named in `near`, any point that is
    joined to them will do. `stack` has, at each depth, a group's first entry and those that are left of it.
    """
    points, lanes, numbers, below, _ = tree
    here, there = at(points, a), at(points, b)
    squared, edge = square(here, there), name(numbers[a], numbers[b])
    reach, enough = MARGIN * np.sqrt(squared), numbers[a] if near[0] < 0 else NEVER
    depth, group, found = -1, root_of(tree, a), NONE
    while True:
        if group >= 0:
            word = _within(lanes, group, here, reach, 1.0) & _within(lanes, group, there, reach, 1.0)
            word &= ~(bit(a) * np.uint64(a >> 6 == group) | bit(b) * np.uint64(b >> 6 == group))
            for normal in wedge:
                if word and dot(normal, normal):
                    word &= at_most(
                        -reach * load(lanes, group, RADIUS), dot(minus(centres(lanes, group), here), normal)
                    )
            if word and near[0] >= 0:
                word &= _within(lanes, group, at(points, near[0]), reach, 1.0)
            for i in range(len(far) - 1, -1, -1):
                if word:
                    word &= ~_within(lanes, group, at(points, far[i]), reach / MARGIN**2, -1.0)
            depth += 1
            stack[depth, 0], stack[depth, 1] = group * WIDTH, word
        word, group = stack[depth, 1], NONE
        c: Any = np.int64(stack[depth, 0]) + lowest(word) if word else NONE
        if c < 0 or numbers[c] >= before:
            if depth == 0:
                return found
            depth -= 1
            continue
        stack[depth, 1], group = word & word - np.uint64(1), below[c]
        fits: Any = group < 0
        for other in np.int64(a), np.int64(b), near[0], near[1]:
            fits = fits and (other < 0 or _joined(points, numbers, c, other, squared, edge))
        for i in range(len(far)):
            fits = fits and not _joined(points, numbers, c, far[i], squared, edge)
        if fits:
            if numbers[c] < enough:
                return c
            found, before = c, numbers[c]


@step
def _pieces(
    tree: Tree,
    a: int,
    b: int,
    seen: np.ndarray,
    tried: np.ndarray,
    planar: bool,
    degree: int,
    pieces: np.ndarray,
    far: np.ndarray,
    stack: np.ndarray,
) -> int:
    """Writes, and counts, the points that start a new piece of ab's lune; those before a come at once.

    Only a point that is joined to none found before it can do so.
    """
    points, numbers = tree.balls, tree.numbers
    here, there, number = at(points, a), at(points, b), numbers[a]
    squared, edge = square(here, there), name(number, numbers[b])
    # Most lunes are settled by a's horizon, with no search.
    apart, wedge = (0, ANYWHERE) if planar else cover(tried, seen, here, there, far)
    count, pieces[0], own_half = int(apart != 0), far[0], ANYWHERE
    if apart < 0 or (count and degree == 0):
        return count
    c, second = central(tried, seen, here, there)
    while True:
        if c < 0:
            c = _first(
                tree, a, b, np.int64(NEVER if degree else number), wedge, (NONE, NONE), far[:apart], stack
            )
        if c < 0:
            return count
        new = count == 0 or not _joined(points, numbers, c, pieces[0], squared, edge)
        if new and count:
            near = c, NONE if numbers[c] > number else pieces[0]
            new = _first(tree, a, b, np.int64(max(number, numbers[c])), own_half, near, far[:0], stack) < 0
        pieces[count] = c
        count += new
        p = at(points, c)
        covers_half = planar and max(square(p, here), square(p, there)) < WELL_INSIDE * squared
        if degree == 0 or (covers_half and own_half != ANYWHERE):
            return count
        if covers_half:
            wedge = other_half(here, there, p), NOWHERE
            own_half = minus(NOWHERE, wedge[0]), NOWHERE
        else:
            far[apart] = c
            apart += 1
        c, second = second, NONE


@routine
def _cells_of(
    tree: Tree,
    a: int,
    seen: np.ndarray,
    planar: bool,
    degree: int,
    cells: np.ndarray,
    tried: np.ndarray,
    pieces: np.ndarray,
    stack: np.ndarray,
) -> int:
    """Writes a's rows of `critical_cells`, flat, and returns their length."""
    near, used = seen[: TRIED * WIDTH], 0
    for j in range((len(near) + WIDTH - 1) & -WIDTH):
        for axis in range(3):  # a itself is in no lune, and fills the last group
            tried[j >> 6, axis, j & 63] = tree.balls[near[j] if j < len(near) else a, axis]
    for j in range(len(seen)):
        b = np.int64(seen[j])
        count = _pieces(tree, a, b, near, tried, planar, degree, pieces[0], pieces[1], stack)
        critical = count == 0 or tree.numbers[pieces[0, 0]] > tree.numbers[a]
        for piece in range(-1 if critical else 1, count):
            cells[used], cells[used + 1] = a, b
            cells[used + 2] = pieces[0, piece] if piece >= 0 else NONE
            cells[used + 3] = b if critical else pieces[0, 0]
            used += 4
    return used


@kernel
def critical_cells(
    tree: Tree, places: np.ndarray, indptr: np.ndarray, seen: np.ndarray, planar: bool, degree: int
) -> np.ndarray:
    """Among the edges from `places` to their horizons: the critical ones and the relations, as (a, b, c, d).

    A relation is the cycle a c b d. Where ab is critical d is b, which makes it the boundary of abc. The
    critical edge itself has NONE for c.
    """
    stack, tried = np.empty((DEEPEST, 2), np.uint64), zeros(TRIED + 1, 3, np.float64)
    pieces, cells, used = np.empty((2, MOST_APART), np.int64), np.empty(32 * len(places), np.int32), 0
    for i, a in enumerate(places):
        own = seen[indptr[i] : indptr[i + 1]]
        if used + 4 * MOST_APART * len(own) > len(cells):
            cells = grown(cells, used + 4 * MOST_APART * len(own))
        used += _cells_of(tree, a, own, planar, degree, cells[used:], tried, pieces, stack)
    return cells[:used]


@kernel
def boundaries(
    tree: Tree, indptr: np.ndarray, ends: np.ndarray, relations: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Writes relations in the critical edges. Those from a lead to `ends[indptr[a]:indptr[a + 1]]`.

    Any other edge ab stands for ac + cb, with c any point of its lune before a: two choices differ by
    relations of no later grade. A critical ac is taken if there is one, which seldom leaves a search to do.
    """
    points, numbers = tree.balls, tree.numbers
    column, waiting = working_column(len(ends)), np.empty(16, np.int32)
    stack, none = np.empty((DEEPEST, 2), np.uint64), np.empty(0, np.int64)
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
                    c = _first(tree, a, b, np.int64(numbers[a]), ANYWHERE, (NONE, NONE), none, stack)
                    waiting[top], waiting[top + 1], waiting[top + 2], waiting[top + 3] = a, c, c, b
                    top += 4
                    break
                toggle(column, taken)
                a = np.int64(ends[taken])
        if written + len(ends) > len(out):
            out = grown(out, written + len(ends))
        written = out_indptr[r + 1] = drain(column, out, written)
    return out_indptr, out[:written]
