"""One slice of degree-Rips: the one-parameter filtration at a fixed degree. Times are ranks of edges."""

import numpy as np

from explorer.modules.kernels import kernel
from explorer.modules.kernels.forests import root_of
from explorer.modules.kernels.graphs import ABSENT


@kernel
def slice_order(ends: np.ndarray, entry: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edges that ever enter, in order, and when. An edge waits for its ends; ties go by length."""
    starts = np.zeros(len(ends) + 1, np.int32)
    for e in range(len(ends)):
        time = max(e, entry[ends[e, 0]], entry[ends[e, 1]])
        if time != ABSENT:
            starts[time + 1] += 1
    for time in range(len(ends)):
        starts[time + 1] += starts[time]
    order, times = np.empty(starts[-1], np.int64), np.empty(starts[-1], np.int32)
    for e in range(len(ends)):
        time = max(e, entry[ends[e, 0]], entry[ends[e, 1]])
        if time != ABSENT:
            order[starts[time]], times[starts[time]] = e, time
            starts[time] += 1
    return order, times


@kernel
def clusters(
    ends: np.ndarray, indptr: np.ndarray, incident: np.ndarray, entry: np.ndarray, arrivals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """H0 of a slice. `incident` lists each vertex's edges by length; `arrivals`, the vertices by entry.

    A vertex that enters beside a present one joins its cluster; any other founds one. Returns each
    vertex's founder, and the merges as (time, founder, founder).
    """
    founder, parent = np.full(len(entry), -1, np.int64), np.arange(len(entry))
    merges, merged, apart = np.empty((len(entry), 3), np.int64), 0, 0
    e = 0
    for i in range(len(arrivals) + 1):
        time = entry[arrivals[i]] if i < len(arrivals) else len(ends)
        # While there is one cluster, no edge can merge anything.
        while e < time and apart > 1:
            a, b = founder[ends[e, 0]], founder[ends[e, 1]]
            if a >= 0 and b >= 0 and a != b and root_of(parent, a) != root_of(parent, b):
                parent[root_of(parent, a)] = root_of(parent, b)
                merges[merged, 0], merges[merged, 1], merges[merged, 2] = e, a, b
                merged, apart = merged + 1, apart - 1
            e += 1
        if i == len(arrivals):
            break
        v, e = arrivals[i], max(time, 0)
        for edge in incident[indptr[v] : indptr[v + 1]]:
            if edge > time or (founder[v] >= 0 and apart == 1):
                break
            a, b = founder[v], founder[ends[edge, 0] + ends[edge, 1] - v]
            if a < 0:
                founder[v] = b
            elif b >= 0 and root_of(parent, a) != root_of(parent, b):
                parent[root_of(parent, a)] = root_of(parent, b)
                merges[merged, 0], merges[merged, 1], merges[merged, 2] = time, a, b
                merged, apart = merged + 1, apart - 1
        if founder[v] < 0:
            founder[v] = v
            apart += 1
    return founder, merges[:merged]
