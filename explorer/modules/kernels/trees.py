"""A k-d tree of points in space whose nodes know the least number under them.

A point is named by its place in the tree. Node i has children 2i and 2i + 1; the second half are leaves.
Edges are ordered by their squared lengths as computed here, then by the numbers of their ends.
"""

from typing import NamedTuple

import numpy as np

from explorer.modules.kernels import step

LEAF = 16
DEEPEST = 64
NEVER = 2**31 - 1

Point = tuple[float, float, float]


class Tree(NamedTuple):
    """Each leaf holds `leaf` places, by ascending number; the spare ones are numbered NEVER."""

    points: np.ndarray
    numbers: np.ndarray
    boxes: np.ndarray
    least: np.ndarray
    leaf: int


def tree_of(points: np.ndarray, numbers: np.ndarray) -> Tree:
    """Of one or more points with up to three coordinates."""
    depth = ((len(points) - 1) // LEAF).bit_length()
    leaves = 1 << depth
    leaf = -(-len(points) // leaves)
    # Spare places repeat points, so that all nodes of a level have one size and split in one call.
    order: np.ndarray = np.resize(np.arange(len(points)), leaves * leaf)
    numbers = np.r_[numbers, np.full(len(order) - len(points), NEVER)].astype(np.int32)
    points, order = points[order].T.copy(), np.arange(len(order))
    boxes, least = np.zeros((2 * leaves, 2, 3)), np.zeros(2 * leaves, np.int32)
    for level in range(depth + 1):
        nodes, order = slice(1 << level, 2 << level), order.reshape(1 << level, -1)
        inside = points[:, order]
        low, high = inside.min(axis=2).T, inside.max(axis=2).T
        boxes[nodes, 0, : len(points)], boxes[nodes, 1, : len(points)] = low, high
        least[nodes] = numbers[order].min(axis=1)
        if level < depth:
            widest = inside[(high - low).argmax(axis=1), np.arange(len(order))]
            order = np.take_along_axis(order, widest.argpartition(order.shape[1] // 2), 1)
    order = np.take_along_axis(order, numbers[order].argsort(), 1).ravel()
    placed = np.zeros((len(order), 3))
    placed[:, : len(points)] = points[:, order].T
    return Tree(placed, numbers[order], boxes.reshape(-1, 6), least, leaf)


@step
def at(points: np.ndarray, place: int) -> Point:
    i = np.uint64(place)
    return points[i, 0], points[i, 1], points[i, 2]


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
def corners(boxes: np.ndarray, node: int) -> tuple[Point, Point]:
    i = np.uint64(node)
    return (boxes[i, 0], boxes[i, 1], boxes[i, 2]), (boxes[i, 3], boxes[i, 4], boxes[i, 5])


# Rounding is monotone, so these two bound the computed squares of a box's points exactly.


@step
def nearest(low: Point, high: Point, p: Point) -> float:
    q = min(max(p[0], low[0]), high[0]), min(max(p[1], low[1]), high[1]), min(max(p[2], low[2]), high[2])
    return square(p, q)


@step
def farthest(low: Point, high: Point, p: Point) -> float:
    u, v = minus(p, low), minus(high, p)
    w = max(u[0], v[0]), max(u[1], v[1]), max(u[2], v[2])
    return dot(w, w)


@step
def name(first: int, second: int) -> int:
    """Of an edge, by its ends' numbers; it breaks ties of length."""
    return int(max(first, second)) << 32 | int(min(first, second))


@step
def surround(stack: np.ndarray, leaves: int, leaf: int) -> int:
    """Stacks nodes that make up the whole tree, with `leaf` on top and the larger ones below."""
    top, node = 0, leaves + leaf
    while node >> top > 1:
        top += 1
    for i in range(top):
        stack[i] = (node >> (top - 1 - i)) ^ 1
    stack[top] = node
    return top + 1
