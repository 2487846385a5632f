"""The few simplices of a flag complex that matter, and their boundaries. docs/architecture.md derives it.

Vertices are numbered by function value and edges ranked by length. A simplex is its longest edge ab and
vertices c₁ > c₂ > ... of that edge's lune: the points already joined to both a and b. Its link is the
set of lune points before the last cᵢ and joined to them all. If adding the link's first point keeps
the simplex's grade, the two cancel. A simplex that cancels in neither direction is critical.

A simplex's key is the number with digits rank(ab), c₁, c₂, ... in the base of the number of vertices.
`level[v]` is the last vertex with v's function value.
"""

import numpy as np

from explorer.modules.kernels import kernel, step
from explorer.modules.kernels.bits import add, below, bit, drain, grown, lowest, working_column
from explorer.modules.kernels.graphs import Adjacency, rank_of

# Beside a plain 0, numba would make a word a float.
NONE = np.uint64(0)


@step
def _first(sets: np.ndarray, row: int, word: int) -> int:
    """The least member of `sets[row]`, which has none before `word`; or -1."""
    while word < sets.shape[1] and sets[row, word] == 0:
        word += 1
    return word * 64 + lowest(sets[row, word]) if word < sets.shape[1] else -1


@step
def _meets_before(adjacent: np.ndarray, v: int, links: np.ndarray, depth: int, c: int) -> bool:
    meets = adjacent[v, c >> 6] & links[depth, c >> 6] & below(c)
    for w in range(c >> 6):
        meets |= adjacent[v, w] & links[depth, w]
    return meets != 0


@step
def _joins_earlier(
    adjacent: np.ndarray, links: np.ndarray, depth: int, c: int, last: int, search: np.ndarray
) -> bool:
    """Whether a path in the link, through points up to `last`, leads from c to an earlier point."""
    joins = _meets_before(adjacent, c, links, depth, c)
    if not joins and c < last:
        unseen, frontier = 0, 1
        for w in range(links.shape[1]):
            search[unseen, w] = links[depth, w] if w <= last >> 6 else NONE
            search[frontier, w] = 0
        search[unseen, last >> 6] &= below(last) | bit(last)
        search[unseen, c >> 6] ^= bit(c)
        v = c
        while v >= 0 and not joins:
            for w in range(links.shape[1]):
                search[frontier, w] |= adjacent[v, w] & search[unseen, w]
                search[unseen, w] &= ~adjacent[v, w]
            v = _first(search, frontier, 0)
            if v >= 0:
                search[frontier, v >> 6] ^= bit(v)
                joins = _meets_before(adjacent, v, links, depth, c)
    return joins


@kernel
def critical_simplices(
    edges: np.ndarray,
    begin: int,
    vertices: np.ndarray,
    owned: np.ndarray,
    level: np.ndarray,
    base: int,
    degree: int,
) -> np.ndarray:
    """The critical simplices up to dimension `degree` + 1 on a tile's edges, as (dimension, key) rows.

    `edges` are packed as by `tile_edges`, in order. Those from `begin` on whose later end is `owned`
    are looked at. In the top dimension only boundaries matter, and two points that are connected in a
    link at one grade give the same boundary; so each component gives one simplex, by its first point.
    """
    size, words = len(vertices), (len(vertices) + 63) >> 6
    adjacent = np.zeros((size, words), np.uint64)
    links, untried = np.zeros((degree + 1, words), np.uint64), np.zeros((degree + 1, words), np.uint64)
    search, keys = np.zeros((2, words), np.uint64), np.zeros(degree + 2, np.int64)
    found, used = np.empty(4 * size + 16, np.int64), 0
    for e in range(len(edges)):
        a, b = edges[e] >> 16 & 0xFFFF, edges[e] & 0xFFFF
        if e >= begin and owned[a]:
            for w in range(words):
                links[0, w] = adjacent[a, w] & adjacent[b, w]
            keys[0], depth, arrived = edges[e] >> 32, 0, True
            while depth >= 0:
                if used + 2 * size + 2 > len(found):
                    found = grown(found, used + 2 * size + 2)
                if arrived:
                    last = level[a] if depth == 0 else size - 1
                    first = _first(links, depth, 0)
                    cancelled = 0 <= first <= last
                    if not cancelled:
                        found[used], found[used + 1] = depth + 1, keys[depth]
                        used += 2
                    for w in range(words):
                        untried[depth, w] = links[depth, w]
                    if depth == degree - 1:
                        c = first
                        while c >= 0:
                            if not (
                                cancelled
                                if c == first
                                else _joins_earlier(adjacent, links, depth, c, last, search)
                            ):
                                found[used], found[used + 1] = depth + 2, keys[depth] * base + vertices[c]
                                used += 2
                            untried[depth, c >> 6] ^= bit(c)
                            for w in range(words):
                                untried[depth, w] &= ~adjacent[c, w]
                            c = _first(untried, depth, c >> 6)
                    elif cancelled:
                        untried[depth, first >> 6] ^= bit(first)
                c = _first(untried, depth, 0) if depth < degree - 1 else -1
                arrived = c >= 0
                if arrived:
                    untried[depth, c >> 6] ^= bit(c)
                    for w in range(words):
                        links[depth + 1, w] = links[depth, w] & adjacent[c, w] if w <= c >> 6 else NONE
                    links[depth + 1, c >> 6] &= below(c)
                    keys[depth + 1] = keys[depth] * base + vertices[c]
                depth += 1 if arrived else -1
        adjacent[a, b >> 6] |= bit(b)
        adjacent[b, a >> 6] |= bit(a)
    return found[:used]


@step
def _key(indptr: np.ndarray, neighbours: np.ndarray, ranks: np.ndarray, simplex: np.ndarray) -> int:
    key = a = b = -1
    for i in range(len(simplex)):
        for j in range(i):
            rank = rank_of(indptr, neighbours, ranks, simplex[i], simplex[j])
            if rank > key:
                key, a, b = rank, simplex[i], simplex[j]
    previous = len(indptr)
    for _ in range(len(simplex) - 2):
        c = -1
        for v in simplex:
            if c < v < previous and v != a and v != b:
                c = v
        key, previous = key * (len(indptr) - 1) + c, c
    return key


@step
def _apex(
    indptr: np.ndarray, neighbours: np.ndarray, ranks: np.ndarray, simplex: np.ndarray, rank: int, last: int
) -> int:
    """The first point up to `last` that is joined to all of the simplex before edge `rank`; or -1."""
    apex, i, end = -1, indptr[simplex[0]], indptr[simplex[0] + 1]
    while apex < 0 and i < end and neighbours[i] <= last:
        if ranks[i] < rank:
            apex = neighbours[i]
            for j in range(1, len(simplex)):
                if apex >= 0 and rank_of(indptr, neighbours, ranks, simplex[j], apex) >= rank:
                    apex = -1
        i += 1
    return apex


@kernel
def flow(
    graph: Adjacency,
    level: np.ndarray,
    chain_indptr: np.ndarray,
    simplices: np.ndarray,
    critical: np.ndarray,
    label: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Writes chains of `simplices` in the critical ones, whose keys ascend; a label of -1 drops one.

    A simplex that cancels against its cone stands for the cone's other faces, which all come earlier.
    One that cancels against a face of its own stands for nothing.
    """
    indptr, neighbours, ranks, ends, order = graph
    base, corners = len(indptr) - 1, simplices.shape[1]
    column = working_column(len(label))
    # Where each simplex met so far has its image in the pool: a length, then the entries.
    image = {-1: 0}
    pool, used = np.zeros(2 * len(label) + 16, np.int32), 1
    out_indptr, out, written = np.zeros(len(chain_indptr), np.int64), np.empty(len(label) + 16, np.int32), 0
    # A frame is a key, how many of its cone's other faces are done, and those faces' keys, then images.
    frame = 2 + corners
    stack, simplex = np.empty(64 * frame, np.int64), np.empty(corners, np.int64)
    images = np.empty(len(simplices), np.int64)
    for s in range(len(simplices)):
        for i in range(corners):
            simplex[i] = simplices[s, i]
        top, stack[0], stack[1] = 0, _key(indptr, neighbours, ranks, simplex), -1
        while top >= 0:
            if used + len(label) + 2 > len(pool):
                pool = grown(pool, used + len(label) + 2)
            if top + 2 * frame > len(stack):
                stack = grown(stack, top + 2 * frame)
            key, done, at = stack[top], stack[top + 1], -1
            if done < 0:
                at = image.get(key, -1)
            if done < 0 and at < 0:
                rank = key
                for i in range(corners - 1, 1, -1):
                    rank, simplex[i] = rank // base, rank % base
                simplex[0], simplex[1] = ends[order[rank], 0], ends[order[rank], 1]
                last = level[simplex[0]] if corners == 2 else simplex[corners - 1] - 1
                apex = _apex(indptr, neighbours, ranks, simplex, rank, last)
                if apex >= 0:
                    for i in range(corners):
                        corner, simplex[i] = simplex[i], apex
                        stack[top + 2 + i] = _key(indptr, neighbours, ranks, simplex)
                        simplex[i] = corner
                    done = stack[top + 1] = 0
                else:
                    i, at = np.searchsorted(critical, key), 0
                    if i < len(critical) and critical[i] == key and label[i] >= 0:
                        at, pool[used], pool[used + 1] = used, 1, label[i]
                        used += 2
                    image[key] = at
            if done == corners:
                terms = at = 0
                for face in stack[top + 2 : top + frame]:
                    terms, at = terms + (face > 0), max(at, face)
                if terms > 1:
                    for face in stack[top + 2 : top + frame]:
                        add(column, pool, face + 1, face + 1 + pool[face])
                    end = drain(column, pool, used + 1)
                    pool[used] = end - used - 1
                    at, used = (used, end) if pool[used] else (0, used)
                image[key] = at
            if at < 0:
                stack[top + frame], stack[top + frame + 1] = stack[top + 2 + done], -1
                top += frame
            else:
                top -= frame
                if top >= 0:
                    stack[top + 2 + stack[top + 1]] = at
                    stack[top + 1] += 1
                images[s] = at
    for j in range(len(chain_indptr) - 1):
        if written + len(label) > len(out):
            out = grown(out, written + len(label))
        for at in images[chain_indptr[j] : chain_indptr[j + 1]]:
            add(column, pool, at + 1, at + 1 + pool[at])
        written = out_indptr[j + 1] = drain(column, out, written)
    return out_indptr, out[:written]
