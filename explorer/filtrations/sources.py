"""Which numbers of the data are a filtration's grades, and how those move with the data."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from explorer.data import DistanceMatrix, Image, MetricSpace, PointCloud
from explorer.errors import InputError
from explorer.filtrations.cubical import Cubical, cubical
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.function_delaunay import FunctionDelaunay, function_delaunay
from explorer.filtrations.function_rips import FunctionRips, function_rips
from explorer.filtrations.lower_star import LowerStar
from explorer.filtrations.valuation import FunctionInputs
from explorer.modules.boxes import usual_ranges
from explorer.modules.sparse import ranges
from explorer.progress import on_threads
from explorer.settings import as_tuple

NUDGE = 1e-7
POINTS_A_BLOCK = 128
STEPS = 2**20


class GradeSources(ABC):
    """`values` has a column for each axis from `first` on. An axis before that is a scale."""

    first = 0

    def __init__(self, filtration: Any) -> None:
        self.filtration = filtration
        self.reverse = [axis.downward for axis in filtration.axes[self.first :]]

    @cached_property
    def values(self) -> np.ndarray:
        return np.column_stack(
            [own for axis, own in self.filtration.vertex_values().items() if axis >= self.first]
        )

    def near(self, axis: int, wanted: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
        """Grades on an axis, with all within `margin` of a wanted one; and the points that make each."""
        column = self.values[:, axis - self.first]
        return column, np.arange(len(column))

    def by_scale(self, owners: np.ndarray, slopes: np.ndarray) -> Any:
        """The gradient of the sum of these points' scales, each times its slope, if scales move."""
        return None

    def require_chain(self) -> None:
        raise InputError.saying("These data have no positions for a function to depend on; drop <chain>.")

    def chained(self, slopes: np.ndarray) -> Any:
        """The gradient of the sum of the function values, each times its slope."""
        raise NotImplementedError

    def nudged(self) -> "GradeSources":
        """Those of nearly the same data, with no ties."""
        random, values = np.random.default_rng(0), self.values
        # Evenly spaced, so that thousands of equal pixels stay apart by more than rounding.
        places = np.column_stack([random.permutation(len(values)) + 1 for _ in values.T]) / len(values)
        usual = usual_ranges(values)
        size = np.maximum(np.ptp(usual, axis=0), abs(usual).max(axis=0) / 100)
        return type(self)(self._rebuilt(values + NUDGE * np.where(size, size, 1) * places, random))

    @abstractmethod
    def _rebuilt(self, values: np.ndarray, random: np.random.Generator) -> Filtration: ...


class PixelSources(GradeSources):
    def _rebuilt(self, values: np.ndarray, random: np.random.Generator) -> Filtration:
        return cubical(Image(values.T.reshape(self.filtration.dataset.channels.shape)), reverse=self.reverse)


class NodeSources(GradeSources):
    """A simplex tree's own values, if they are the first axis, are held fixed."""

    def __init__(self, filtration: Any) -> None:
        self.first = filtration._first
        super().__init__(filtration)

    def near(self, axis: int, wanted: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
        if axis >= self.first:
            return super().near(axis, wanted, margin)
        own = np.unique(np.concatenate(self.filtration._own))
        return own, np.zeros(len(own), int)

    def _rebuilt(self, values: np.ndarray, random: np.random.Generator) -> Filtration:
        old = self.filtration
        return LowerStar(old.dataset, values, old.axes, {}, old._simplices[2:], old._own)


class PointSources(GradeSources):
    """A scale is the distance between two points. 0 and the cap are those of no points."""

    first = 1

    def __init__(self, filtration: Any) -> None:
        super().__init__(filtration)
        self.space: MetricSpace = filtration.dataset
        self.array, self.is_cloud = self.space.array, self.space.positions is not None

    def near(self, axis: int, wanted: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
        if axis:
            return super().near(axis, wanted, margin)
        scales, owners = self._scales(np.unique(wanted[wanted > 0]), margin)
        fixed = np.array([0, min(self.filtration.max_scale, np.finfo(float).max)])
        return np.r_[fixed, scales], np.vstack([np.zeros((2, owners.shape[1]), int), owners])

    def _scales(self, wanted: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
        """A block of points at a time, since all pairs would not fit in memory."""
        array, lengths, pairs = self.array, [np.empty(0)], [np.empty((0, 2), int)]
        if not len(wanted):
            return lengths[0], pairs[0]
        tree = scipy.spatial.KDTree(array) if self.is_cloud else None
        order = np.arange(len(array)) if tree is None else tree.indices
        place, longest = np.argsort(order), wanted[-1] + margin
        # A table of short steps of length rules out nearly all pairs, sooner than a search for each would.
        ends = ((wanted + np.c_[[-margin, margin]]).clip(0) / longest * STEPS).astype(int)
        may_be_wanted = np.zeros(STEPS + 1, bool)
        may_be_wanted[ranges((ends[0] - 1).clip(0), (ends[1] + 2).clip(max=STEPS + 1))] = True

        def search(start: int) -> tuple[np.ndarray, np.ndarray]:
            rows = order[start : start + POINTS_A_BLOCK]
            if tree is None:
                columns = order[start:]
                distances = array[rows][:, columns]
            else:
                low, high = array[rows].min(axis=0), array[rows].max(axis=0)
                reach = (np.linalg.norm(high - low) / 2 + longest) * (1 + 1e-6)
                columns = np.array(tree.query_ball_point((low + high) / 2, reach, return_sorted=False))
                columns = columns[place[columns] >= start]
                distances = scipy.spatial.distance.cdist(array[rows], array[columns])
            i, j = np.nonzero(distances <= longest)
            is_likely = may_be_wanted[(distances[i, j] / longest * STEPS).astype(int)]
            i, j = i[is_likely], j[is_likely]
            found, a, b = distances[i, j], rows[i], columns[j]
            above = np.searchsorted(wanted, found - margin).clip(max=len(wanted) - 1)
            kept = (abs(wanted[above] - found) <= margin) & (place[a] < place[b])
            return found[kept], np.c_[a[kept], b[kept]]

        for found, ends in on_threads("Finding the edges", search, range(0, len(array), POINTS_A_BLOCK)):
            lengths.append(found)
            pairs.append(ends)
        return np.concatenate(lengths), np.concatenate(pairs)

    def by_scale(self, owners: np.ndarray, slopes: np.ndarray) -> Any:
        return self._by_distance(owners[:, 0], owners[:, 1], slopes)

    def _by_distance(self, a: np.ndarray, b: np.ndarray, slopes: np.ndarray) -> Any:
        if not self.is_cloud:
            ends = np.minimum(a, b), np.maximum(a, b)
            return scipy.sparse.csr_array((slopes * (a != b), ends), self.array.shape)
        apart, total = self.array[a] - self.array[b], np.zeros(self.array.shape)
        lengths = np.linalg.norm(apart, axis=1)
        pulls = apart * (slopes / np.where(lengths, lengths, np.inf))[:, None]
        np.add.at(total, a, pulls)
        np.add.at(total, b, -pulls)
        return total

    def _computed(self) -> dict[int, str]:
        """By column, the functions that are computed from the positions."""
        settings = self.filtration.settings
        given = FunctionInputs.of(settings).columns
        return {i: name for i, name in enumerate(as_tuple(settings.get("function"))) if name not in given}

    def require_chain(self) -> None:
        for name in set(self._computed().values()) - {"codensity", "dtm"}:
            raise InputError.saying(
                "<chain> follows codensity and dtm, but not {}. Drop it, and multiply the gradient by values "
                "with that function's own derivative.",
                name,
            )

    def chained(self, slopes: np.ndarray) -> Any:
        total = self._by_distance(np.empty(0, int), np.empty(0, int), np.empty(0))
        for column, name in self._computed().items():
            count, rows = self.filtration.settings["neighbours"], np.flatnonzero(slopes[:, column])
            if not count or not len(rows):
                continue
            if self.is_cloud:
                lengths, others = scipy.spatial.KDTree(self.array).query(
                    self.array[rows], range(2, count + 2)
                )
            else:
                others = np.argsort(self.array[rows], axis=1, kind="stable")[:, 1 : count + 1]
                lengths = self.array[rows[:, None], others]
            if name == "codensity":
                shares = np.arange(count) == count - 1
            else:
                root = self.values[rows, column, None]
                shares = lengths / (count * np.where(root, root, np.inf))
            pulls = (shares * slopes[rows, column, None]).ravel()
            total = total + self._by_distance(np.repeat(rows, count), others.ravel(), pulls)
        if isinstance(self.space, PointCloud):
            for column, name in enumerate(as_tuple(self.filtration.settings.get("function"))):
                if name in self.space.coordinates and name not in self.space.columns:
                    total[:, self.space.coordinates.index(name)] += slopes[:, column]
        return total

    def _moved(self, random: np.random.Generator) -> Any:
        if self.is_cloud:
            centred = self.array - np.median(self.array, axis=0)
            return PointCloud(centred + NUDGE * np.ptp(usual_ranges(centred)) * random.random(centred.shape))
        shrink = np.triu(random.random(self.array.shape), 1)
        return DistanceMatrix(self.array * (1 - NUDGE * (shrink + shrink.T)))

    def _rebuilt(self, values: np.ndarray, random: np.random.Generator) -> Filtration:
        cap = self.filtration.max_scale
        return function_rips(self._moved(random), values, reverse=self.reverse, max_scale=cap)


class BallSources(PointSources):
    """A scale is the diameter of a least enclosing ball. Its owners are on its rim, and may repeat."""

    def _scales(self, wanted: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
        simplices, blocks, width = (
            self.filtration._simplices,
            self.filtration._blocks,
            self.array.shape[1] + 1,
        )
        scales, owners = [np.empty(0)], [np.empty((0, width), int)]
        for table, cells, faces in zip(simplices[1:width], blocks[1:], blocks, strict=False):
            inherited = faces.grades[cells.boundary.indices, 0].reshape(table.shape).max(axis=1)
            own = cells.grades[:, 0] > inherited * (1 + 1e-13)
            scales.append(cells.grades[own, 0])
            owners.append(np.pad(table[own], ((0, 0), (width - table.shape[1], 0)), "edge"))
        return np.concatenate(scales), np.concatenate(owners)

    def by_scale(self, owners: np.ndarray, slopes: np.ndarray) -> Any:
        """If the centre c is Σ sᵢpᵢ, with Σ sᵢ = 1, the radius R grows with pᵢ as sᵢ(pᵢ − c) / R."""
        owners, ball = np.unique(owners, axis=0, return_inverse=True)
        slopes, total = np.bincount(ball.ravel(), slopes, len(owners)), np.zeros(self.array.shape)
        rim = self.array[owners] - self.array[owners[:, :1]]
        inverse = np.linalg.pinv(rim)
        centres = np.einsum("bdp,bp->bd", inverse, (rim**2).sum(axis=2) / 2)
        shares = np.einsum("bdp,bd->bp", inverse, centres)
        shares[:, 0] += 1 - shares.sum(axis=1)
        radii = np.linalg.norm(centres, axis=1)
        shares *= (2 * slopes / np.where(radii, radii, np.inf))[:, None]
        np.add.at(total, owners, shares[..., None] * (rim - centres[:, None]))
        return total

    def _rebuilt(self, values: np.ndarray, random: np.random.Generator) -> Filtration:
        cap = self.filtration.max_scale
        return function_delaunay(self._moved(random), values, reverse=self.reverse[0], max_scale=cap)


KINDS: dict[type, type[GradeSources]] = {
    FunctionRips: PointSources,
    FunctionDelaunay: BallSources,
    Cubical: PixelSources,
    LowerStar: NodeSources,
}


def sources_of(filtration: Any) -> GradeSources | None:
    return next((own(filtration) for kind, own in KINDS.items() if isinstance(filtration, kind)), None)
