"""The data that filtrations are built on: point clouds, distance matrices and images."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from explorer import distances as forms
from explorer import limits
from explorer.errors import InputError, LimitError


def as_numbers(name: str, values: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind != "c":
            return np.asarray(array, dtype=float, order="C")
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be real numbers, in rows of equal length.")


class MetricSpace:
    """Points with distances between them, and columns of values on them.

    `rows` numbers each point in its source table, from 1. `notes` are sentences for the user, and
    `settings` the choices made in reading.
    """

    def __init__(
        self,
        size: int,
        columns: Mapping[str, ArrayLike] | None = None,
        *,
        unit: str = "",
        scale_name: str = "scale",
        rows: ArrayLike | None = None,
        notes: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.columns: dict[str, np.ndarray] = {}
        for name, values in ({} if columns is None else columns).items():
            column = np.asarray(values)
            if column.shape != (size,):
                raise InputError(
                    f"Column {name!r} has shape {column.shape}; give one value for each of the {size} points."
                )
            self.columns[str(name)] = column.astype(float if column.dtype.kind in "biuf" else str, copy=False)
        self.rows = np.arange(1, size + 1) if rows is None else np.asarray(rows)
        self.unit = unit
        self.scale_name = scale_name
        self.notes = tuple(notes)
        self.settings = dict(settings or {})

    def __len__(self) -> int:
        return len(self.rows)

    def subset(self, index: ArrayLike) -> Self:
        """The points that `index` picks: a mask, or their positions."""
        index = np.asarray(index)
        part = copy(self)
        part.rows = self.rows[index]
        part.columns = {name: column[index] for name, column in self.columns.items()}
        return part


class PointCloud(MetricSpace):
    """An (n, d) array of points, at Euclidean distances."""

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
            raise LimitError(
                f"{len(array):,} points are over the limit of {limits.MAX_POINTS:,}; "
                "choose a cell type or slide with `where`, or subsample."
            )
        if not np.isfinite(array).all():
            row = np.flatnonzero(~np.isfinite(array).all(axis=1))[0]
            raise InputError(f"Point {row + 1} has a coordinate that is missing or infinite; leave it out.")
        super().__init__(len(array), columns, **description)
        self.points = array
        dimension = array.shape[1]
        default = "xyz"[:dimension] if dimension <= 3 else [f"x{i + 1}" for i in range(dimension)]
        self.coordinates = tuple(default if coordinates is None else coordinates)

    def subset(self, index: ArrayLike) -> Self:
        part = super().subset(index)
        part.points = self.points[np.asarray(index)]
        return part

    def __repr__(self) -> str:
        return f"<PointCloud of {len(self):,} points in {self.points.shape[1]} dimensions>"


class DistanceMatrix(MetricSpace):
    """Symmetric distances. The triangle inequality is not needed; pairs at `inf` are never joined.

    It takes a square matrix, one with only a triangle filled in, SciPy's condensed form, or a sparse
    matrix, whose absent pairs are at `inf`.
    """

    def __init__(
        self, distances: ArrayLike, columns: Mapping[str, ArrayLike] | None = None, **description: Any
    ) -> None:
        sparse = forms.is_sparse(distances)
        matrix = forms.from_sparse(distances) if sparse else as_numbers("Distances", distances)
        if matrix.ndim == 1:
            matrix = forms.from_condensed(matrix)
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InputError(f"A distance matrix must be square, not of shape {matrix.shape}.")
        forms.require_room(len(matrix))
        super().__init__(len(matrix), columns, **description)
        self.distances = forms.checked(forms.completed(matrix))

    def subset(self, index: ArrayLike) -> Self:
        part = super().subset(index)
        part.distances = np.ascontiguousarray(self.distances[np.asarray(index)][:, np.asarray(index)])
        return part

    def __repr__(self) -> str:
        return f"<DistanceMatrix of {len(self):,} points>"


class Image:
    """A (parameters, height, width) array: each channel is a parameter."""

    def __init__(
        self,
        channels: ArrayLike,
        *,
        names: Sequence[str] | None = None,
        notes: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        shape = np.shape(channels)
        if len(shape) != 3 or 0 in shape:
            raise InputError(f"An image must be an array of shape (channels, height, width), not {shape}.")
        if shape[1] * shape[2] > limits.MAX_PIXELS:
            raise LimitError(
                f"{shape[1]:,} × {shape[2]:,} pixels are over the limit of {limits.MAX_PIXELS:,}; "
                "crop the image, or scale it down."
            )
        self.channels = as_numbers("Pixels", channels)
        if not np.isfinite(self.channels).all():
            channel, row, column = np.argwhere(~np.isfinite(self.channels))[0] + 1
            raise InputError(
                f"Channel {channel} has no finite value at row {row}, column {column}; fill it in."
            )
        self.names = tuple(names or (f"channel {i + 1}" for i in range(shape[0])))
        if len(self.names) != shape[0]:
            raise InputError(f"The image has {shape[0]} channels but {len(self.names)} names.")
        self.notes = tuple(notes)
        self.settings = dict(settings or {})

    def __len__(self) -> int:
        return self.channels[0].size

    def __repr__(self) -> str:
        return "<Image of {} channels, {} × {} pixels>".format(*self.channels.shape)


Space = PointCloud | DistanceMatrix
Dataset = Space | Image


def from_array(data: Any) -> Space:
    """Points or distances, told apart as in a file."""
    if forms.is_sparse(data):
        return DistanceMatrix(data)
    array = as_numbers("Points", data)
    if array.ndim == 1 and forms.could_be_condensed(array):
        raise InputError(
            f"These {len(array):,} numbers could be points on a line, or the distances between "
            f"{forms.points_with(len(array)):,} points. Give PointCloud(array) or DistanceMatrix(array)."
        )
    if array.ndim != 2 or array.shape[0] != array.shape[1] or len(array) < 2:
        return PointCloud(array)
    # Three points in space may well have zeros on the diagonal.
    if not (forms.resembles_distances if len(array) > 3 else forms.is_plainly_distances)(array):
        return PointCloud(array, notes=["The array is square, and is read as points."] * (len(array) > 3))
    try:
        return DistanceMatrix(array, notes=["The array is square, and is read as distances."])
    except InputError as error:
        raise type(error)(f"{error} If the array's rows are points, give PointCloud(array).") from None


def as_space(data: object) -> Space:
    """A copy: the caller's array may change, and a module must stay true to its digest."""
    if isinstance(data, np.ndarray | list | tuple) or forms.is_sparse(data):
        data = from_array(data)
    if not isinstance(data, PointCloud | DistanceMatrix):
        raise InputError(
            f"This filtration needs a PointCloud or a DistanceMatrix, not {type(data).__name__}."
        )
    space = copy(data)
    if isinstance(space, PointCloud):
        space.points = space.points.copy()
    else:
        space.distances = space.distances.copy()
    return space
