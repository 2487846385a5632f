"""Graphs whose edges enter one by one. An edge's rank is its place in that order."""

from typing import NamedTuple

import numpy as np

from explorer.modules.kernels import kernel, step

ABSENT = 2**31 - 1


class Adjacency(NamedTuple):
    """Each vertex's neighbours, ascending, with the ranks of the edges to them.

    The edge of rank i is `ends[order[i]]`.
    """

    indptr: np.ndarray
    neighbours: np.ndarray
    ranks: np.ndarray
    ends: np.ndarray
    order: np.ndarray


@kernel
def adjacency(size: int, ends: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, ...]:
    """The Adjacency of the edges `ends[order]`. `ends` is sorted, each row (later vertex, earlier vertex)."""
    rank = np.full(len(ends), ABSENT, np.int32)
    for i in range(len(order)):
        rank[order[i]] = i
    indptr = np.zeros(size + 2, np.int64)
    for e in range(len(ends)):
        if rank[e] != ABSENT:
            indptr[ends[e, 0] + 2] += 1
            indptr[ends[e, 1] + 2] += 1
    for a in range(size):
        indptr[a + 2] += indptr[a + 1]
    neighbours, ranks = np.empty(2 * len(order), np.int32), np.empty(2 * len(order), np.int32)
    for e in range(len(ends)):
        if rank[e] != ABSENT:
            for side in range(2):
                at = indptr[ends[e, side] + 1]
                neighbours[at], ranks[at] = ends[e, 1 - side], rank[e]
                indptr[ends[e, side] + 1] = at + 1
    return indptr[: size + 1], neighbours, ranks, ends, order


@step
def rank_of(indptr: np.ndarray, neighbours: np.ndarray, ranks: np.ndarray, a: int, b: int) -> int:
    at, count = indptr[a], indptr[a + 1] - indptr[a]
    while count > 1:
        half = count >> 1
        at += half * (neighbours[np.uint64(at + half)] <= b)
        count -= half
    return int(ranks[at]) if count and neighbours[at] == b else ABSENT


@kernel
def tile_bounds(graph: Adjacency, nearby: np.ndarray, least: int) -> np.ndarray:
    """Cuts `nearby` into runs whose vertices and neighbours are few: `least`, or four neighbourhoods."""
    indptr, neighbours = graph.indptr, graph.neighbours
    seen_in = np.full(len(nearby), -1, np.int64)
    bounds, tiles = np.zeros(len(nearby) + 2, np.int64), 0
    size, room = 0, least
    for i in range(len(nearby)):
        a = nearby[i]
        room = max(room, 4 * (indptr[a + 1] - indptr[a]))
        size += seen_in[a] != tiles
        seen_in[a] = tiles
        for b in neighbours[indptr[a] : indptr[a + 1]]:
            size += seen_in[b] != tiles
            seen_in[b] = tiles
        if size > room or i == len(nearby) - 1:
            tiles += 1
            bounds[tiles], size, room = i + 1, 0, least
    return bounds[: tiles + 1]


@kernel
def tile_vertices(graph: Adjacency, tile: np.ndarray, place: np.ndarray) -> np.ndarray:
    """A tile's vertices and their earlier or later neighbours. Marks them in `place`, which starts at -1."""
    indptr, neighbours = graph.indptr, graph.neighbours
    found, count = np.empty(len(place), np.int32), 0
    for a in tile:
        for i in range(indptr[a] - 1, indptr[a + 1]):
            b = a if i < indptr[a] else neighbours[i]
            if place[b] < 0:
                place[b], found[count] = 0, b
                count += 1
    return found[:count]


@kernel
def tile_edges(graph: Adjacency, vertices: np.ndarray, place: np.ndarray) -> np.ndarray:
    """The edges among `vertices`, each packed as its rank and the 16-bit places of its ends."""
    indptr, neighbours, ranks, _, _ = graph
    count = 0
    for a in vertices:
        count += indptr[a + 1] - indptr[a]
    edges, count = np.empty(count // 2 + 1, np.int64), 0
    for a in vertices:
        for i in range(indptr[a], indptr[a + 1]):
            b = neighbours[i]
            if b > a:
                break
            edges[count] = np.int64(ranks[i]) << 32 | np.int64(place[a]) << 16 | np.int64(place[b])
            count += place[b] >= 0
    return edges[:count]
