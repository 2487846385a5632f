"""The homology of a flag complex whose vertices and edges enter along different axes, by lunes."""

from collections.abc import Callable
from itertools import combinations, pairwise

import numpy as np

from explorer import limits
from explorer.errors import LimitError
from explorer.modules.kernels import graphs, lunes
from explorer.modules.minimal import Cycles, Graded, minimise
from explorer.modules.sparse import Columns, labels
from explorer.progress import on_threads, report
from explorer.words import say

# The bitsets of this many vertices stay in a core's own cache.
TILE = 1024
LARGEST_TILE = 2**16
# Work is cut into jobs of about these sizes, to share among threads and to show progress.
EDGES_A_JOB = 50_000
CHAINS_A_JOB = 20_000


class MorseComplex:
    """The critical simplices of a flag complex around one degree, which have the same homology there.

    Vertices are numbered by `values`, which ascend. `ends` is as `graphs.adjacency` takes it, and the
    edges enter in `order`. `nearby` lists the vertices so that close ones come together.
    """

    def __init__(
        self, values: np.ndarray, ends: np.ndarray, order: np.ndarray, nearby: np.ndarray, degree: int
    ) -> None:
        self.values, self.degree = values, degree
        if len(order) * len(values) ** degree >= 2**63:
            raise LimitError(
                f"Degree {degree} is too high for so many points; lower it, or use the gudhi back end."
            )
        self.graph = graphs.Adjacency(*graphs.adjacency(len(values), ends, order))
        self._level = np.searchsorted(values, values, side="right") - 1
        found = np.concatenate([np.empty(0, np.int64), *self._search(nearby)]).reshape(-1, 2)
        self._keys = {dimension: found[found[:, 0] == dimension, 1] for dimension in range(1, degree + 2)}
        # Those of the top dimension are never looked up, and stay in their tiles' order.
        for dimension in range(1, degree + 1):
            self._keys[dimension].sort()

    def _search(self, nearby: np.ndarray) -> list[np.ndarray]:
        graph, size, count = self.graph, len(self.values), len(self.graph.order)
        jobs = max(1, min(count // EDGES_A_JOB, 16 * limits.threads()))
        if size <= max(TILE, 8 * count / max(size, 1)):
            edges = (
                np.arange(count) << 32
                | (graph.ends[:, 0].astype(np.int64) << 16 | graph.ends[:, 1])[graph.order]
            )
            everything = np.arange(size, dtype=np.int32), np.ones(size, bool), self._level, size, self.degree
            cuts = np.linspace(0, count, jobs * self.degree**2 + 2, dtype=int)
            return on_threads(
                "Searching lunes",
                lambda cut: lunes.critical_simplices(edges[: cut[1]], cut[0], *everything),
                pairwise(cuts),
            )
        tiles = [nearby[start:stop] for start, stop in pairwise(graphs.tile_bounds(graph, nearby, TILE))]
        step = -(-len(tiles) // jobs)
        return on_threads(
            "Searching lunes", self._search_tiles, (tiles[i : i + step] for i in range(0, len(tiles), step))
        )

    def _search_tiles(self, tiles: list[np.ndarray]) -> np.ndarray:
        """An edge's lune lies among either end's neighbours, so bitsets need only span a tile's."""
        size = len(self.values)
        place, found = np.full(size, -1, np.int32), []
        for tile in tiles:
            vertices = np.sort(graphs.tile_vertices(self.graph, tile, place))
            if len(vertices) > LARGEST_TILE:
                raise LimitError(
                    say("A point has too many neighbours within [max_scale]; lower it, or subsample.")
                )
            place[vertices] = np.arange(len(vertices))
            edges = graphs.tile_edges(self.graph, vertices, place)
            edges.sort()
            owned = np.zeros(len(vertices), bool)
            owned[place[tile]] = True
            level = np.searchsorted(vertices, self._level[vertices], side="right") - 1
            found.append(lunes.critical_simplices(edges, 0, vertices, owned, level, size, self.degree))
            place[vertices] = -1
        return np.concatenate(found)

    def ranks(self, dimension: int) -> np.ndarray:
        """The rank of each critical simplex's longest edge."""
        return self._keys[dimension] // len(self.values) ** (dimension - 1)

    def simplices(self, dimension: int) -> np.ndarray:
        size = len(self.values)
        if dimension == 0:
            return np.arange(size, dtype=np.int32)[:, None]
        others = [self._keys[dimension] // size**digit % size for digit in range(dimension - 1)]
        longest = self.graph.ends[self.graph.order[self.ranks(dimension)]]
        return np.column_stack([longest, *others]).astype(np.int32)

    def express(self, indptr: np.ndarray, simplices: np.ndarray, kept: np.ndarray | None = None) -> Columns:
        """Chains of any simplices, written in the critical ones, or in those of them at `kept`."""
        critical = self._keys[simplices.shape[1] - 1]
        label = labels(np.arange(len(critical)) if kept is None else kept, len(critical))

        def part(cut: tuple[int, int]) -> Columns:
            bounds = indptr[cut[0] : cut[1] + 1]
            chains = bounds - bounds[0], np.ascontiguousarray(simplices[bounds[0] : bounds[-1]])
            return Columns(*lunes.flow(self.graph, self._level, *chains, critical, label))

        # Jobs share no memo, which pays only where they lie in different tiles.
        jobs = min(len(indptr) // CHAINS_A_JOB, len(self.values) // (4 * TILE))
        cuts = np.linspace(0, len(indptr) - 1, jobs + 2, dtype=int)
        return Columns.joined(on_threads("Following boundaries", part, pairwise(cuts)))

    def boundary(self, dimension: int, kept: np.ndarray | None = None) -> Columns:
        simplices = self.simplices(dimension)
        if dimension == 1:
            return Columns.of_table(simplices)
        faces = simplices[:, list(combinations(range(dimension + 1), dimension))].reshape(-1, dimension)
        return self.express(np.arange(len(simplices) + 1) * (dimension + 1), faces, kept)

    def presentation(self, length: Callable[[np.ndarray], np.ndarray]) -> Graded:
        """The minimal presentation, given the lengths of edges by their ranks."""

        def grades(dimension: int) -> np.ndarray:
            scale = length(self.ranks(dimension)) if dimension else np.zeros(len(self.values))
            return np.c_[scale, self.values[self.simplices(dimension).max(axis=1)]]

        degree = self.degree
        if degree == 0:
            return minimise(Graded(grades(0), grades(1), self.boundary(1)))
        report("Finding cycles")
        cycles = Cycles(grades(degree), self.boundary(degree), len(self.simplices(degree - 1)))
        return cycles.quotient(grades(degree + 1), self.boundary(degree + 1, cycles.pivots))
