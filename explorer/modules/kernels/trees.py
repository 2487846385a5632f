"""A wide tree of points in space, whose nodes are balls that know the least number inside them.

Its entries, points and nodes alike, lie in groups of 64. One test covers a whole group, and gives a word with
a bit for each entry. A binary tree would spend its time waiting on branches.
A point is named by its place among the entries. Edges are ordered by their squared lengths as computed here,
then by the numbers of their ends.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.modules.kernels import kernel, routine, step
from explorer.modules.kernels.lanes import Lanes, load

DEEPEST = 32
NEVER = 2**31 - 1
# Coordinates are scaled to about this size, so that no two places are 0 apart when squared.
LARGEST = 2.0**200
# A test of a group errs towards keeping an entry, by this factor.
MARGIN = 1 + 1e-9
RADIUS, NUMBER = 3, 4
Point = tuple[float, float, float]


class Tree(NamedTuple):
    """A tree for each cloud. Its points come first, and its root last. Each group ascends by number.

    `balls` has each entry's centre and radius, and `lanes` has those and the numbers by group. `below` is the
    group that a node holds, and −1 for a point. `above` is the node that holds a group, and −1 for a root.
    Spare entries are numbered NEVER.
    """

    balls: np.ndarray
    lanes: np.ndarray
    numbers: np.ndarray
    below: np.ndarray
    above: np.ndarray


@step
def root_of(tree: Tree, place: int) -> int:
    group: Any = place >> 6
    while tree.above[group] >= 0:
        group = np.int64(tree.above[group]) >> 6
    return group


@step
def at(points: np.ndarray, place: int) -> Point:
    i = np.uint64(place)
    return points[i, 0], points[i, 1], points[i, 2]


@step
def centres(lanes: np.ndarray, group: int) -> tuple[Lanes, Lanes, Lanes]:
    return load(lanes, group, 0), load(lanes, group, 1), load(lanes, group, 2)


@step
def minus(p: Point, q: Point) -> Point:
    return p[0] - q[0], p[1] - q[1], p[2] - q[2]


@step
def dot(p: Point, q: Point) -> float:
    return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]


@step
def square(p: Point, q: Point) -> float:
    return dot(minus(p, q), minus(p, q))


@step
def name(first: int, second: int) -> int:
    """Of an edge, by its ends' numbers; it breaks ties of length."""
    return int(max(first, second)) << 32 | int(min(first, second))


@step
def _swap(tree: Tree, i: int, j: int) -> None:
    a, b = np.uint64(i), np.uint64(j)
    for axis in range(4):
        tree.balls[a, axis], tree.balls[b, axis] = tree.balls[b, axis], tree.balls[a, axis]
    tree.numbers[a], tree.numbers[b] = tree.numbers[b], tree.numbers[a]
    tree.below[a], tree.below[b] = tree.below[b], tree.below[a]


@routine
def _side(balls: np.ndarray, start: int, stop: int, axis: int) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for i in range(np.uint64(start), np.uint64(stop)):
        low, high = min(low, balls[i, axis] - balls[i, 3]), max(high, balls[i, axis] + balls[i, 3])
    return low, high


@routine
def _partition(tree: Tree, start: int, stop: int, cut: int) -> None:
    """Hoare's selection, along the widest axis: none of the points before `cut` lies past one after it."""
    balls, axis, widest = tree.balls, 0, -1.0
    for each in range(3):
        low, high = _side(balls, start, stop, np.int64(each))
        axis, widest = (each, high - low) if high - low > widest else (axis, widest)
    first, last, tries = start, stop - 1, 0
    while first < last:
        tries += 1
        i, j, middle = first, last, balls[first + tries * 2_654_435_761 % (last - first + 1), axis]
        while i <= j:
            while balls[np.uint64(i), axis] < middle:
                i += 1
            while balls[np.uint64(j), axis] > middle:
                j -= 1
            if i <= j:
                _swap(tree, i, j)
                i, j = i + 1, j - 1
        first, last = i if cut > j else first, j if cut < i else last


@routine
def _halve(tree: Tree, start: int, stop: int, width: int, runs: np.ndarray) -> None:
    """As a k-d tree does, at whole groups."""
    runs[0, 0], runs[0, 1], top = start, stop, 1
    while top:
        top -= 1
        start, stop, unit = runs[top, 0], runs[top, 1], width
        while unit * width < stop - start:
            unit *= width
        if stop - start > width:
            cut = start + (stop - start + unit - 1) // unit // 2 * unit
            _partition(tree, start, stop, cut)
            runs[top, 1], runs[top + 1, 0], runs[top + 1, 1] = cut, cut, stop
            top += 2


@routine
def _enclose(tree: Tree, first: int, root: int, count: int, width: int) -> None:
    """Sorts each group of a cloud of `count` points, and gives it a node."""
    balls, lanes, numbers, below, above = tree
    level, node = first, 0  # the first group of the next level, and the next free entry in it
    for group in range(first, root + 1):
        start = stop = group * width
        if group == level:
            count = (count + width - 1) // width
            level += count
            node = level * width
        while stop < start + width and numbers[stop] != NEVER:
            i, stop = stop, stop + 1
            while i > start and numbers[i] < numbers[i - 1]:
                _swap(tree, i, i - 1)
                i -= 1
        for i in range(width):
            for axis in range(4):
                lanes[group, axis, i] = balls[start + i, axis]
            lanes[group, NUMBER, i] = numbers[start + i]
            if below[start + i] >= 0:
                above[below[start + i]] = start + i
        if group < root:
            for axis in range(3):
                low, high = _side(balls, start, stop, np.int64(axis))
                balls[node, axis] = (low + high) / 2
            for i in range(start, stop):
                reach = np.sqrt(square(at(balls, i), at(balls, node))) + balls[i, 3]
                balls[node, 3] = max(balls[node, 3], MARGIN * reach)
            numbers[node], below[node] = numbers[start], group
            node += 1


@kernel
def grow(tree: Tree, firsts: np.ndarray, sizes: np.ndarray, width: int) -> None:
    runs = np.empty((2 * DEEPEST, 2), np.int64)
    for cloud, size in enumerate(sizes):
        _halve(tree, firsts[cloud] * width, firsts[cloud] * width + size, width, runs)
        _enclose(tree, firsts[cloud], firsts[cloud + 1] - 1, size, width)
