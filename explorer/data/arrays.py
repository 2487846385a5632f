"""Which kind of data a bare array is."""

from typing import Any

import numpy as np

from explorer.data import distances as forms
from explorer.data.cloud import PointCloud
from explorer.data.dataset import as_numbers
from explorer.data.graph import Graph, is_networkx
from explorer.data.matrix import DistanceMatrix
from explorer.data.space import MetricSpace
from explorer.errors import InputError


def from_array(data: Any) -> MetricSpace | Graph:
    """Points or distances, told apart as in a file; or the graph that networkx holds."""
    if is_networkx(data):
        return Graph(data)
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
        raise type(error)(error.words + " If the array's rows are points, give PointCloud(array).") from None


def as_space(data: object) -> MetricSpace:
    """A copy: the caller's array may change, and a module must stay true to its digest."""
    if isinstance(data, np.ndarray | list | tuple) or forms.is_sparse(data):
        data = from_array(data)
    if not isinstance(data, MetricSpace):
        raise InputError(
            f"This filtration needs a PointCloud or a DistanceMatrix, not {type(data).__name__}."
        )
    return data.detached()
