"""Points with coordinates."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from explorer import limits
from explorer.data.dataset import Drawing, as_numbers
from explorer.data.frames import Frame
from explorer.data.outline import Extent
from explorer.data.pool import Basis, Pool
from explorer.data.space import MetricSpace
from explorer.data.unread import readable, stored
from explorer.errors import InputError, LimitError


class PointCloud(MetricSpace):
    """Points at Euclidean distances.

    Parameters
    ----------
    points : (n, d) array
    columns : dict, optional
        Named arrays with a value for each point, which can serve as functions.
    coordinates : list of str, optional
        The names of the d coordinates.
    **description
        `unit` is that of lengths, and `rows` numbers each point in its table, from 1.
    """

    called = "a point cloud"
    # If the points are some of a sample's cells, such as those of one type: all of its cells.
    whole: "PointCloud | None" = None
    pool: Pool | None = None
    extent = Extent()
    downward = False  # whether y is drawn downward, as the tools that make cell tables draw it

    def __init__(
        self,
        points: ArrayLike,
        columns: Mapping[str, ArrayLike] | None = None,
        *,
        coordinates: Sequence[str] | None = None,
        **description: Any,
    ) -> None:
        array = as_numbers("Points", points)
        if array.ndim == 1:
            array = array[:, None]
        if array.ndim != 2 or array.shape[1] == 0:
            raise InputError(f"Points must be an array of shape (points, dimensions), not {array.shape}.")
        if len(array) > limits.MAX_POINTS:
            raise LimitError.saying(
                "{:,} points are over the limit of {:,}; choose a cell type or slide with <where>, or "
                "subsample.",
                len(array),
                limits.MAX_POINTS,
            )
        if not np.isfinite(array).all():
            row = np.flatnonzero(~np.isfinite(array).all(axis=1))[0]
            raise InputError(f"Point {row + 1} has a coordinate that is missing or infinite; leave it out.")
        super().__init__(len(array), columns, **description)
        self.points, self.frame = array, Frame.of_unit(self.unit)
        dimension = array.shape[1]
        default = "xyz"[:dimension] if dimension <= 3 else [f"x{i + 1}" for i in range(dimension)]
        self.coordinates = tuple(default if coordinates is None else coordinates)

    @property
    def array(self) -> np.ndarray:
        return self.points

    @property
    def positions(self) -> np.ndarray:
        return self.points

    @property
    def variables(self) -> dict[str, np.ndarray]:
        return readable(dict(zip(self.coordinates, self.points.T, strict=False)) | stored(self.columns))

    @property
    def words(self) -> str:
        return f"{len(self):,} points"

    def drawing(self) -> Drawing:
        if self.points.shape[1] > 2 and len(self):
            places, share = principal_components(self.points)
            caption = f"{self.dimension}-D, projected: {share:.0%} of the variance"
            return Drawing.of_places(places, ["principal component 1", "principal component 2"], caption)
        labels = [f"{name} ({self.unit})" if self.unit not in name else name for name in self.coordinates]
        plain = Drawing.of_places(self.points[:, :2], [*labels, ""][:2])
        return plain._replace(downward=self.downward, unit=self.unit) if self.dimension == 2 else plain

    @property
    def cells(self) -> "PointCloud":
        """All the cells of its sample."""
        return self if self.whole is None else self.whole

    @property
    def in_pool(self) -> np.ndarray:
        """Which of `cells` the points were chosen from."""
        return np.isin(self.cells.rows, self.rows if self.pool is None else self.pool.rows)

    @property
    def tissue(self) -> np.ndarray:
        """The places of all the cells in the part of the sample that the points were chosen from."""
        if self.pool is None or self.pool.basis is Basis.APART:
            return self.points
        return self.cells.points[self.in_pool]

    def keeping(self, names: Iterable[str]) -> Self:
        other = super().keeping(names := list(names))
        other.whole = None if self.whole is None else self.whole.keeping(names)
        return other

    def cut(self, extent: Extent) -> Self:
        """The points, and the other cells, that lie in this extent."""
        part = self.subset(extent.holds(self.points))
        part.whole, part.extent = None if self.whole is None else self.whole.cut(extent), extent
        return part

    def detached(self) -> Self:
        other = copy(self)
        other.points = self.points.copy()
        return other

    def subset(self, index: ArrayLike) -> Self:
        part = super().subset(index)
        part.points = self.points[np.asarray(index)]
        return part

    def __repr__(self) -> str:
        return f"<PointCloud of {len(self):,} points in {self.points.shape[1]} dimensions>"


def principal_components(points: np.ndarray) -> tuple[np.ndarray, float]:
    """The first two, and the share of the variance that they keep."""
    centred = points - points.mean(axis=0)
    some = centred[:: max(1, len(points) // 5000)]
    _, sizes, directions = np.linalg.svd(some, full_matrices=False)
    share = (sizes[:2] ** 2).sum() / (sizes**2).sum() if sizes.any() else 1.0
    return centred @ directions[:2].T, float(share)


def lies_flat(data: object) -> bool:
    """Whether these are places in the plane, as a slide's cells are."""
    return isinstance(data, PointCloud) and data.dimension == 2 and data.can_be_drawn_anew
