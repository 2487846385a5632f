"""H0 and H1 of function-Rips on points in the plane or in space, at all scales and with no list of edges."""

from itertools import pairwise

import numpy as np

from explorer.modules.kernels import tree_lunes
from explorer.modules.kernels.horizon import horizons
from explorer.modules.kernels.lanes import WIDTH, zeros
from explorer.modules.kernels.trees import LARGEST, NEVER, Tree, grow
from explorer.modules.minimal import Cycles, Graded, minimise
from explorer.modules.sparse import Columns, offsets, ranges
from explorer.progress import free_threads, on_threads, report

MOST_DIMENSIONS = 3
SAMPLED_POINTS = 48
PAIRS_A_JOB = 100_000
RELATIONS_A_JOB = 100_000


def _tree_of(points: np.ndarray, numbers: np.ndarray, sizes: np.ndarray) -> tuple[Tree, np.ndarray]:
    """Of clouds of one or more points with up to three coordinates; and the entries that are points."""
    groups = level = -(-sizes // WIDTH)
    while level.max() > 1:
        level = -(-level // WIDTH) * (level > 1)
        groups = groups + level
    firsts, size = offsets(groups), groups.sum() * WIDTH
    tree = Tree(
        np.zeros((size, 4)),
        zeros(firsts[-1], 5, np.float64),
        np.full(size, NEVER, np.int32),
        np.full(size, -1, np.int32),
        np.full(firsts[-1], -1, np.int32),
    )
    places = ranges(firsts[:-1] * WIDTH, firsts[:-1] * WIDTH + sizes)
    tree.balls[places, : points.shape[1]], tree.numbers[places] = points, numbers
    grow(tree, firsts, sizes, WIDTH)
    return tree, places


class Horizon:
    """Points are numbered by `values`, which ascend.

    They are one cloud, or several of these `sizes`, which no edge joins.
    """

    def __init__(
        self, points: np.ndarray, values: np.ndarray, max_scale: float, sizes: np.ndarray | None = None
    ) -> None:
        report("Sorting the points")
        self._chains: dict[int, tuple[np.ndarray, Graded]] = {}
        self.values, self.max_scale, self.planar = values, max_scale, points.shape[1] <= 2
        # Scaled by a power of two, which is exact.
        self._unit = 2.0 ** np.frexp(abs(points).max())[1] / LARGEST
        points = points / self._unit
        points[abs(points) < 1 / LARGEST] = 0
        with np.errstate(over="ignore"):
            self._reach = min(np.float64(max_scale) / self._unit, 8 * LARGEST)
        # A point that coincides with an earlier one hangs on it by an edge of length 0, and adds no more.
        clouds = np.zeros(len(points), int) if sizes is None else np.repeat(np.arange(len(sizes)), sizes)
        order = np.lexsort((*points.T, clouds))
        is_first = np.r_[True, (points[order[1:]] != points[order[:-1]]).any(axis=1) | (np.diff(clouds) > 0)]
        firsts = order[is_first]
        self._repeats = np.c_[order, firsts[is_first.cumsum() - 1]][~is_first]
        self._tree, self._places = _tree_of(points[firsts], firsts, np.bincount(clouds[is_first]))
        drawn = np.random.default_rng(0).choice(self._places, SAMPLED_POINTS)
        self.pairs = (
            len(self._places) * len(horizons(self._tree, drawn, self._reach, self.planar)[1]) / SAMPLED_POINTS
        )

    def presentation(self, degree: int) -> Graded:
        # H1's edges present H0 too.
        ends, (edges, relations, boundaries) = self._chains.get(1) or self.chains(degree)
        if degree == 0:
            return minimise(
                Graded(np.c_[np.zeros(len(self.values)), self.values], edges, Columns.of_table(ends))
            )
        report("Finding cycles")
        cycles = Cycles(edges, Columns.of_table(ends), len(self.values))
        return cycles.quotient(relations, boundaries.in_rows(cycles.pivots, len(edges)))

    def chains(self, degree: int) -> tuple[np.ndarray, Graded]:
        """The critical edges' ends; and their grades, with those of the relations among them in H1."""
        if degree not in self._chains:
            self._chains[degree] = self._search(degree)
        return self._chains[degree]

    def _search(self, degree: int) -> tuple[np.ndarray, Graded]:
        tree = self._tree

        def search(places: np.ndarray) -> tuple[np.ndarray, ...]:
            seen = horizons(tree, places, self._reach, self.planar)
            cells = tree_lunes.critical_cells(tree, places, *seen, self.planar, degree).reshape(-1, 4)
            is_edge = cells[:, 2] < 0
            return self._graded(cells[:, :2].compress(is_edge, 0)) + self._graded(cells.compress(~is_edge, 0))

        found = on_threads("Searching lunes", search, self._jobs(self._places, self.pairs, PAIRS_A_JOB))
        edges, edge_grades, relations, relation_grades = map(np.concatenate, zip(*found, strict=True))
        graph = offsets(np.bincount(edges[:, 0], minlength=len(tree.balls))), edges[:, 1].copy()
        parts = on_threads(
            "Following boundaries",
            lambda some: Columns(*tree_lunes.boundaries(tree, *graph, some)),
            self._jobs(relations, 10 * len(relations), 10 * RELATIONS_A_JOB),
        )
        repeat_grades = np.c_[np.zeros(len(self._repeats)), self.values[self._repeats[:, 0]]]
        return np.vstack([tree.numbers[edges], self._repeats]), Graded(
            np.vstack([edge_grades, repeat_grades]), relation_grades, Columns.joined(parts)
        )

    @staticmethod
    def _jobs(items: np.ndarray, work: float, most: int) -> list[np.ndarray]:
        count = int(max(work / most, min(work / 5_000, 4 * free_threads() - 3), 1))
        return [
            items[start:stop] for start, stop in pairwise(np.linspace(0, len(items), count + 1, dtype=int))
        ]

    def _graded(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those within the cap, and their grades. A cell's first two corners are its longest edge."""
        x, y, z, _ = (self._tree.balls.take(cells[:, 0], 0) - self._tree.balls.take(cells[:, 1], 0)).T
        lengths = np.sqrt(x * x + y * y + z * z) * self._unit
        kept = lengths <= self.max_scale
        grades = np.column_stack([lengths, self.values[self._tree.numbers.take(cells.T).max(axis=0)]])
        return (cells, grades) if kept.all() else (cells[kept], grades[kept])
