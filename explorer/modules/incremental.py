"""The incremental Delaunay complex of points in a given order (Alonso, Kerber, Lam and Lesnick)."""

import numpy as np
import scipy

from explorer import limits
from explorer.errors import LimitError
from explorer.modules.kernels.delaunay import insert_points
from explorer.words import say

# The points are rounded to whole numbers up to 2⁴⁷, which leaves room for a far simplex under 2⁵².
BITS = 47
# Simplices that a point makes in the plane and in space, if they come in no special order.
USUAL = {2: 6, 3: 27}


def too_many_simplices() -> LimitError:
    return LimitError(
        say(
            "The Delaunay complex of these points would pass the limit of {:,} simplices; choose fewer with "
            "<where>, or subsample.",
            limits.MAX_DELAUNAY_SIMPLICES,
        )
    )


def unit_of(points: np.ndarray) -> float:
    """The least power of two above the points' extent. Dividing by it rounds nothing."""
    return float(2.0 ** np.frexp(np.ptp(points, axis=0).max() if len(points) else 0)[1])


def first_copies(points: np.ndarray) -> np.ndarray:
    """For each point, the first that is equal to it."""
    order = np.lexsort(points.T)
    is_new = np.r_[True, np.diff(points[order], axis=0).any(axis=1)][: len(order)]
    first = np.empty(len(order), np.int32)
    first[order] = order[is_new][is_new.cumsum() - 1]
    return first


def incremental_simplices(points: np.ndarray) -> list[np.ndarray]:
    """For each dimension some simplices, of which all the others are faces.

    They are those that are ever Delaunay, each joined to the point that destroyed it. A simplex on the far
    corners is too wide to matter, so only its face on the points is kept. A repeated point hangs on an edge.
    """
    count, dimension = points.shape
    width = dimension + 1
    snapped = np.rint((points - points.min(axis=0, initial=np.inf)) / unit_of(points) * 2.0**BITS)
    first = first_copies(snapped)
    distinct, repeated = (np.flatnonzero((first == np.arange(count)) == own) for own in (True, False))
    corners = (np.eye(width, dimension) * 16 - 3) * 2.0**BITS
    every = np.vstack([corners, snapped[distinct]])
    nearby = scipy.spatial.KDTree(snapped[distinct], balanced_tree=False).indices.astype(np.int64) + width
    room, used = USUAL[dimension] * count + 10, -1
    while used < 0:
        room = min(4 * room, limits.MAX_DELAUNAY_SIMPLICES)
        made, destroyer = np.empty((room, width), np.int32), np.empty(room, np.int32)
        used = insert_points(every, nearby, made, destroyer)
        if used < 0 and room == limits.MAX_DELAUNAY_SIMPLICES:
            raise too_many_simplices()
    joined = np.sort(np.c_[made[:used], destroyer[:used]])
    sizes = np.count_nonzero(joined >= width, axis=1)
    given = [distinct[joined[sizes == size, -size:] - width] for size in range(1, width + 2)]
    given[1] = np.vstack([given[1], np.c_[first[repeated], repeated]])
    return given
