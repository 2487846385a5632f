"""A two-parameter module as generators and relations: small enough to make every line instant."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from explorer.errors import InputError, LimitError
from explorer.landscapes import Grid
from explorer.landscapes.measures import first_ending
from explorer.modules.approximation import Approximation, staircases
from explorer.modules.boxes import Span, cropped, roomy
from explorer.modules.kernels.lines import deaths_of
from explorer.modules.kernels.tents import Canvas, raise_tents
from explorer.modules.minimal import Cycles, Graded
from explorer.modules.module import Guides, Module, Origin
from explorer.modules.ordering import stable_order
from explorer.modules.paths import MonotonePath
from explorer.modules.signed import Elbows, elbows_of
from explorer.modules.sparse import Columns
from explorer.modules.summands import Staircase
from explorer.progress import free_threads, on_threads

# Below this many generators and nodes, starting threads costs more than they save.
SMALL_MATRIX, SMALL_GRID = 300, 50_000
# So many landscapes decide the default box, whatever k is.
LEVELS = 3
MOST_LINES = 100_000  # of an approximation


def barcode(births: np.ndarray, times: np.ndarray, relations: Columns) -> np.ndarray:
    """The bars of a one-parameter presentation, whose relations enter at `times`."""
    births, times = np.array(births, float), np.array(times, float)
    entered = np.flatnonzero(times < np.inf)
    deaths = deaths_of(
        births, times, entered[stable_order(times[entered])], relations.indptr, relations.indices
    )
    return np.column_stack([births, deaths]).compress(deaths > births, 0)


def _bands_of(offsets: np.ndarray, generators: np.ndarray, count: int) -> np.ndarray:
    """Each node's band, of `count` that share the work, which lies where the grades do."""
    own = np.subtract(*generators[:: len(generators) // 1_000 + 1].T)
    own = np.sort(np.r_[offsets.mean(), own[(offsets.min() < own) & (own < offsets.max())]])
    return np.digitize(offsets, own[np.arange(1, count) * len(own) // count])


class Presentation(Module):
    """`generators` and `relations` are grades, with downward axes negated; the matrix is by columns."""

    backend = "presentation"

    def __init__(self, matrix: Graded, origin: Origin, guides: Callable[[], Guides] | Guides = ()) -> None:
        super().__init__(origin, guides)
        self.generators, self.relations, self._columns = matrix
        self.indptr, self.indices = self._columns.indptr, self._columns.indices
        self._rows = self._columns.transposed(len(self.generators))

    def __repr__(self) -> str:
        sizes = f"{len(self.generators):,} generators, {len(self.relations):,} relations"
        return f"<Presentation of H{self.degree}: {sizes}>"

    @property
    def is_zero(self) -> bool:
        return len(self.generators) == 0

    def betti_numbers(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """β₀, β₁ and β₂, each as an (n, 2) array in which a grade stands as often as it counts."""
        syzygies = Cycles(self.relations, self._columns, len(self.generators)).grades
        b0, b1, b2 = (grades * self._signs + 0.0 for grades in (self.generators, self.relations, syzygies))
        return b0, b1, b2

    def _bars(self, path: MonotonePath) -> np.ndarray:
        return barcode(path.entry(self.generators), path.entry(self.relations), self._columns)

    def _heights(self, nodes: np.ndarray, weights: tuple[float, ...], k: int) -> np.ndarray:
        return self._by_bands(nodes, weights, k)

    def _totals(self, nodes: np.ndarray, weights: tuple[float, ...]) -> np.ndarray:
        return self._by_bands(nodes, weights, 1, self._to_cap(nodes, weights), self._sums_endless)[:, 0]

    def _elbows(self, across: np.ndarray, up: np.ndarray) -> Elbows:
        return elbows_of(Graded(self.generators, self.relations, self._columns), across, up)

    def approximation(
        self, error: float | None = None, box: Any = None, weights: Any = None
    ) -> Approximation:
        grid, weights = self._weighted_grid(box, 2, weights)
        nodes = self._nodes(grid)
        corner, sides = nodes[0, 0], (nodes[-1, -1] - nodes[0, 0]) * weights
        error = sides.max() / 100 if error is None else error
        if not (isinstance(error, int | float) and 0 < error < np.inf):
            raise InputError(f"error must be a number above 0, not {error!r}.")
        if (count := int(np.ceil(sides.sum() / error)) + 1) > MOST_LINES:
            raise LimitError(
                f"That error takes {count:,} lines. Raise it to {sides.sum() / (MOST_LINES - 2):.3g}, or "
                f"narrow the box."
            )
        generators, relations = (
            np.ascontiguousarray((own - corner) * weights) for own in (self.generators, self.relations)
        )
        shapes = staircases(
            (generators, relations, self._rows.indptr, self._rows.indices), -sides[1], float(error), count
        )
        shapes = [Staircase(lower / weights + corner, upper / weights + corner) for lower, upper in shapes]
        return Approximation(self, shapes, float(error), grid.box, weights)

    def _by_bands(self, nodes: np.ndarray, weights: tuple[float, ...], k: int, *summing: Any) -> np.ndarray:
        # Measured from a node, so that grades that are large and close together keep their digits.
        generators, relations = (
            np.ascontiguousarray((grades - nodes[0]) * weights)
            for grades in (self.generators, self.relations)
        )
        u, v = places = np.array([(nodes[:, axis] - nodes[0, axis]) * weights[axis] for axis in range(2)])
        matrix = generators, relations, self._rows.indptr, self._rows.indices
        canvas = Canvas(places, np.zeros((len(nodes), k)), *summing)
        orders = np.array([np.arange(len(v)), stable_order(v)])
        bands = [orders]
        if len(generators) >= SMALL_MATRIX or len(nodes) >= SMALL_GRID:
            band = _bands_of(u - v, generators, free_threads())
            bands = [orders[band[orders] == each].reshape(2, -1) for each in np.unique(band)]
        on_threads("Raising the landscape", lambda members: raise_tents(matrix, members, canvas), bands)
        return canvas.heights

    @cached_property
    def _grade_bounds(self) -> np.ndarray:
        if self.is_zero:
            return self.origin.bounds
        grades = np.concatenate([self.generators, self.relations])
        low, high = grades.min(axis=0), grades.max(axis=0)
        if self.origin.is_rips:
            low[0] = 0
        if np.isfinite(self.max_scale):
            # Every H0 has one cluster that lasts; any more were cut short by the cap.
            bars = barcode(self.generators[:, 0], self.relations[:, 0], self._columns)
            if np.isinf(bars).sum() > (self.degree == 0) or high[0] == 0:
                high[0] = self.max_scale
        return np.array([low, high])

    def _unguided_sides(self, weights: tuple[float, ...] | None) -> np.ndarray:
        return self.structure(weights)

    def structure(self, weights: tuple[float, ...] | None) -> np.ndarray:
        """The least and greatest grade, on each axis, of the part in which the landscapes change."""
        spans, (low, high) = list(self.origin.spans), self._grade_bounds
        if self.origin.is_rips:
            spans[0] = Span.between(0, high[0], self.max_scale)
        usual = np.array([span.usual for span in spans], float)
        sides = usual.copy()
        sides[:, 0] = np.where(low < usual[:, 1], np.maximum(low, usual[:, 0]), usual[:, 0])
        outer = roomy(spans, sides, 0.5, weights)
        if self.origin.is_rips and high[0]:
            outer[0, 1] = min(1.05 * high[0], self.max_scale)

        def heights(grid: Grid, weights: tuple[float, ...]) -> np.ndarray:
            values = self._values(grid.grades((1.0, 1.0)), weights, LEVELS + 1)
            ending = values[first_ending(self.settings) - 1 :][:LEVELS]
            return ending if ending.any() else values[:LEVELS]

        # Only on Rips axes can the grades reach many times farther than the structure.
        passes = 0 if self.is_zero else 3 if self.origin.is_rips else 1
        box = cropped(heights, outer, weights, passes)
        if self.origin.is_rips:
            box[0, 0] = 0
        return box
