"""Distances within a point cloud or a distance matrix, without an n × n array for a cloud."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import scipy  # its parts load on first use, and a server that only draws never needs them

from explorer import limits
from explorer.data import MetricSpace
from explorer.errors import InputError
from explorer.modules.boxes import few
from explorer.modules.kernels import neighbours
from explorer.modules.kernels.edges import pack_pairs, unpack_pairs
from explorer.progress import free_threads, on_threads, report

BLOCK = 4_000_000
FEW_QUERIES, FEW_NEIGHBOURS = 1_000, 30  # for which a tree costs more than it saves
QUERIES_A_JOB = 20_000
POINTS_A_SLAB = 4_000
STRAY = 3


class Metric:
    def __init__(self, space: MetricSpace) -> None:
        self.space, self.size = space, len(space)
        self.array = space.array
        self._is_cloud = space.positions is not None
        self._loneliness: np.ndarray | None = None  # what `strays` needs, if it has been found on the way
        if self._is_cloud and self.size:
            side = np.ptp(self.array, axis=0).max()
            if side and not 1e-140 < side < 1e140:
                raise InputError(f"Coordinates that span {side:.3g} cannot be squared; change their unit.")

    @cached_property
    def _tree(self) -> "scipy.spatial.KDTree":
        return scipy.spatial.KDTree(self.array, balanced_tree=False)

    def between(self, rows: np.ndarray | slice, columns: np.ndarray | slice = slice(None)) -> np.ndarray:
        if not self._is_cloud:
            return self.array[rows][:, columns]
        return scipy.spatial.distance.cdist(self.array[rows], self.array[columns])

    def each_row(self, stage: str, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """`function` of the rows of the distance matrix, a block of rows at a time."""
        step = max(1, BLOCK // max(self.size, 1))
        blocks = (slice(start, start + step) for start in range(0, self.size, step))
        return np.concatenate(on_threads(stage, lambda block: function(self.between(block)), blocks))

    def nearest(self, count: int) -> np.ndarray:
        """The distances from each point to its `count` nearest others, ascending."""
        found = self._find_nearest(count)
        if 0 < few(self.size) <= count:
            self._loneliness = found[:, few(self.size) - 1].copy()
        return found

    def _find_nearest(self, count: int) -> np.ndarray:
        if not self._is_cloud:
            return self.each_row(
                "Finding neighbours", lambda rows: np.sort(np.partition(rows, count)[:, : count + 1])[:, 1:]
            )
        if self.size <= FEW_QUERIES and count <= FEW_NEIGHBOURS and self.array.shape[1] <= 3:
            points = np.zeros((1, self.size, 3))
            points[0, :, : self.array.shape[1]] = self.array
            return neighbours.nearest(points, points.take(points[0, :, 0].argsort(), 1), count + 1)[0, :, 1:]
        # A few points at a time, so that the search can be stopped.
        tree, blocks = self._tree, np.array_split(self.nearby(), self.size // QUERIES_A_JOB + free_threads())
        found = np.empty((self.size, count))

        def search(block: np.ndarray) -> None:
            found[block] = tree.query(self.array[block], range(2, count + 2))[0]

        on_threads("Finding neighbours", search, blocks)
        return found

    def strays(self) -> np.ndarray:
        """Which points lie, alone or with a few others, several times farther from the rest than is usual."""
        if not (count := few(self.size)):
            return np.zeros(self.size, bool)
        distances = self.nearest(count)[:, -1] if self._loneliness is None else self._loneliness
        usual = np.sort(distances)[-1 - max(count, self.size // 20)]
        return distances > (STRAY * usual or np.inf)

    def within(self, radius: float) -> np.ndarray:
        """How many points lie within `radius` of each, itself included."""
        # The tree compares squares, which rounds differently where a distance equals the radius.
        if self._is_cloud and self.size > 5_000:
            return self._tree.query_ball_point(
                self.array, radius * (1 + 1e-15), return_length=True, workers=limits.threads()
            )
        return self.each_row("Counting neighbours", lambda rows: np.count_nonzero(rows <= radius, axis=1))

    def spread(self, count: int) -> np.ndarray:
        """Up to `count` points spread evenly through the data, whatever order the data came in."""
        return self._lined_up[np.linspace(0, self.size - 1, min(count, self.size), dtype=int)]

    @cached_property
    def _lined_up(self) -> np.ndarray:
        if self._is_cloud:
            return np.argsort(self.array @ np.sqrt(np.arange(self.array.shape[1]) + np.pi))
        return np.argsort(self.array.sum(axis=1, where=np.isfinite(self.array)))

    def diameter(self) -> float:
        """The greatest finite distance; for a cloud, that from the point farthest from the centre."""
        if not self._is_cloud or not self.size:
            return float(self.array.max(initial=0, where=np.isfinite(self.array)))
        outermost = _squares(self.array - self.array.mean(axis=0)).argmax()
        return float(np.sqrt(_squares(self.array - self.array[outermost]).max()))

    def nearby(self) -> np.ndarray:
        """The points, in an order that keeps close ones together."""
        return self._tree.indices if self._is_cloud and self.size else np.arange(self.size)

    def edges(self, max_scale: float, numbering: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs within `max_scale` and their lengths, when vertex i is point `numbering[i]`.

        Each pair is (later vertex, earlier vertex), and they are sorted.
        """
        report("Listing edges")
        if not self._is_cloud:
            joined = np.tril((self.array <= min(max_scale, np.finfo(float).max))[numbering][:, numbering], -1)
            later, earlier = np.nonzero(joined)
            return np.stack([later, earlier], axis=1, dtype=np.int32), self.array[
                numbering[later], numbering[earlier]
            ]
        words = _pairs_within(self.array, max_scale * (1 + 1e-12), np.argsort(numbering))
        words.sort()
        ends, lengths = words.view(np.int32).reshape(-1, 2), np.empty(len(words))
        unpack_pairs(words, self.array[numbering], ends, lengths)
        if lengths.max(initial=0) > max_scale:
            return ends[lengths <= max_scale], lengths[lengths <= max_scale]
        return ends, lengths


def _squares(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", vectors, vectors)


def _pairs_within(points: np.ndarray, radius: float, vertex: np.ndarray) -> np.ndarray:
    """Packed, in no order. A slab of points at a time, so that threads share the work and reuse memory."""
    along = points[:, np.ptp(points, axis=0).argmax()] if len(points) else np.empty(0)
    lined_up = np.argsort(along)
    reach = np.searchsorted(along[lined_up], along[lined_up] + radius, side="right")
    slabs, start = [], 0
    while start < len(points):
        stop = min(start + POINTS_A_SLAB, len(points))
        # Pairs in a slab's margin are found twice, so it must be thick beside it.
        while 4 * (reach[stop - 1] - stop) > stop - start:
            stop = min(2 * stop - start, len(points))
        slabs.append((lined_up[start : reach[stop - 1]], stop - start))
        start = stop

    def pairs_of(slab: tuple[np.ndarray, int]) -> np.ndarray:
        members, own = slab
        tree = scipy.spatial.KDTree(points[members], balanced_tree=False)
        return pack_pairs(tree.query_pairs(radius, output_type="ndarray"), own, vertex[members])

    return np.concatenate([np.empty(0, np.int64), *on_threads("Listing edges", pairs_of, slabs)])
