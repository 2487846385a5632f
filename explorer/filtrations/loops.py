"""One short closed curve in a given homology class. docs/architecture.md says why it is in that class."""

from typing import NamedTuple

import numpy as np
import scipy

from explorer.filtrations.metric import Metric

# An edge costs its length to this power. Above 1, a chord gives way to a point that it passes at an angle
# over 150°, so that a loop steps along a hole's rim and does not cut across it.
POWER = 1.05
MOST_STARTS, MOST_SWEEPS, MOST_BYSTANDERS = 10, 6, 150


class Skeleton(NamedTuple):
    """A cycle's class is the XOR of its edges' `words`. The class that is sought is 1."""

    ends: np.ndarray
    lengths: np.ndarray
    words: np.ndarray


def _costs(lengths: np.ndarray) -> np.ndarray:
    """Never 0, which SciPy takes for no edge; and of two equal ways, the one with fewer steps is less."""
    return (lengths / (lengths.max(initial=0) or 1)) ** POWER + 1e-12


def _way_back(previous: np.ndarray, vertex: int) -> list[int]:
    way = [vertex]
    while previous[way[-1]] >= 0:
        way.append(previous[way[-1]])
    return way


def shortest_loop(graph: Skeleton, starts: list[int]) -> np.ndarray:
    """Its vertices in order. One of `starts` must be joined to an odd cycle.

    An edge closes a loop with the shortest paths to its ends. If none of those has class 1, which takes
    several curves around a ring-shaped hole, the shortest of odd class is the one that parts from the rest.
    """
    (first, second), size = graph.ends.T, graph.ends.max() + 1
    costs = _costs(graph.lengths)
    matrix = scipy.sparse.csr_array((costs, (first, second)), (size, size))
    matrix = matrix + matrix.T
    best, loop, tried = (True, np.inf), [], set[int]()
    while starts and len(tried) < MOST_STARTS:
        if (start := starts.pop()) in tried:
            continue
        tried.add(start)
        reach = np.inf if best[0] else best[1]
        distance, previous = scipy.sparse.csgraph.dijkstra(
            matrix, indices=start, return_predecessors=True, limit=reach
        )
        # The class of the path to each vertex, in steps that double.
        word, above = np.zeros(size, np.int64), np.where(previous >= 0, previous, start)
        for child, parent in (first, second), (second, first):
            in_tree = previous[child] == parent
            word[child[in_tree]] = graph.words[in_tree]
        while (above != start).any():
            word, above = word ^ word[above], above[above]
        classes, around = word[first] ^ graph.words ^ word[second], distance[first] + costs + distance[second]
        odd = np.flatnonzero((classes & 1 == 1) & np.isfinite(around))
        if not len(odd):
            continue
        edge = odd[np.lexsort((around[odd], classes[odd] != 1))[0]]
        out, back = _way_back(previous, first[edge]), _way_back(previous, second[edge])
        shared = len(set(out) & set(back))
        found = classes[edge] != 1, around[edge] - 2 * distance[out[-shared]]
        if found < best:
            best, loop = found, out[: len(out) - shared + 1][::-1] + back[: len(back) - shared]
            # Seen from its far side, a loop shows the detour that it made to pass through its start.
            starts.append(first[edge])
    return np.array(loop)


def tightened(loop: np.ndarray, metric: Metric, present: np.ndarray, scale: float) -> np.ndarray:
    """Reroutes a loop of the Rips complex on the `present` points, a stretch at a time.

    The points within `scale` of one vertex form a cone, so all paths among them with the same ends are alike.
    """
    for _ in range(MOST_SWEEPS):
        before, left = set(loop.tolist()), len(loop)
        while left > 0:
            to_centre = metric.between(loop[:1])[0]
            inside = to_centre[loop] <= scale
            if inside.all():
                return loop
            behind, ahead = inside[::-1].argmin(), inside.argmin()
            stretch, rest = np.split(np.roll(loop, behind), [behind + ahead])
            others = np.setdiff1d(np.flatnonzero(present & (to_centre <= scale)), loop)
            others = others[np.argsort(metric.between(others, stretch).min(axis=1))[:MOST_BYSTANDERS]]
            points = np.r_[stretch, others]
            lengths = metric.between(points, points)
            joined = lengths <= scale
            costs = scipy.sparse.csr_array(_costs(np.where(joined, lengths, 0)) * joined)
            previous = scipy.sparse.csgraph.dijkstra(costs, indices=0, return_predecessors=True)[1]
            way = points[_way_back(previous, len(stretch) - 1)[::-1]]
            # The next centre is this stretch's end, so that the two overlap by half.
            loop, left = np.r_[way[-1:], rest, way[:-1]], left - max(ahead - 1, 1)
        if set(loop.tolist()) == before:
            break
    return loop
