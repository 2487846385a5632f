"""A two-parameter module as generators and relations: small enough to make every line instant."""

from functools import cached_property

import numpy as np

from explorer import limits
from explorer.modules.columns import Columns
from explorer.modules.kernels.bands import raise_landscape, split_band
from explorer.modules.minimal import Cycles, Graded
from explorer.modules.module import Module, Origin
from explorer.modules.paths import Path
from explorer.progress import on_threads

# Below this many generators and nodes, starting threads costs more than they save.
SMALL_MATRIX, SMALL_GRID = 300, 50_000


def barcode(births: np.ndarray, deaths: np.ndarray, rows: Columns) -> np.ndarray:
    """The bars of a one-parameter presentation. `rows` gives the relations that each generator is in."""
    generators, relations = (np.c_[times, times].astype(float, order="C") for times in (births, deaths))
    return split_band((generators, relations, rows.indptr, rows.indices), 0.0, 0.0)[0][:, ::2]


class Presentation(Module):
    """`generators` and `relations` are grades, with downward axes negated; the matrix is by columns."""

    backend = "presentation"

    def __init__(self, matrix: Graded, origin: Origin) -> None:
        super().__init__(origin)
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

    def _bars(self, path: Path) -> np.ndarray:
        return barcode(path.entry(self.generators), path.entry(self.relations), self._rows)

    def _heights(self, nodes: np.ndarray, weights: tuple[float, ...], k: int) -> np.ndarray:
        # Measured from a node, so that grades that are large and close together keep their digits.
        generators, relations, weighted = (
            np.ascontiguousarray((grades - nodes[0]) * weights)
            for grades in (self.generators, self.relations, nodes)
        )
        u, v = np.ascontiguousarray(weighted.T)
        matrix = generators, relations, self._rows.indptr, self._rows.indices
        heights = np.zeros((len(nodes), k))
        small = len(generators) < SMALL_MATRIX and len(nodes) < SMALL_GRID
        count = 1 if small else 2 * limits.threads()
        band = np.digitize(u - v, np.linspace(-v.max(), u.max(), count + 1)[1:-1])
        bands = [members for i in range(count) if len(members := np.flatnonzero(band == i))]
        on_threads(
            "Raising the landscape", lambda members: raise_landscape(matrix, u, v, members, heights), bands
        )
        return heights

    def _extent(self) -> tuple[np.ndarray, np.ndarray]:
        return self._measured_extent

    @cached_property
    def _measured_extent(self) -> tuple[np.ndarray, np.ndarray]:
        if self.is_zero:
            return self.origin.bounds, np.zeros(2)
        grades = np.vstack([self.generators, self.relations])
        low, high = grades.min(axis=0), grades.max(axis=0)
        across = [barcode(self.generators[:, axis], self.relations[:, axis], self._rows) for axis in (0, 1)]
        if self.origin.is_rips:
            low[0] = 0
            # Every H0 has one cluster that lasts; any more were cut short by the cap.
            if np.isfinite(self.max_scale) and (
                np.isinf(across[0]).sum() > (self.degree == 0) or high[0] == 0
            ):
                high[0] = self.max_scale
        longest = [
            np.diff(np.minimum(bars, top)).max(initial=0) for bars, top in zip(across, high, strict=True)
        ]
        return np.array([low, high]), (longest / np.where(high > low, high - low, 1))[::-1]
