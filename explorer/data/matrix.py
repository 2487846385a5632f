"""Points known only by the distances between them."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.data import distances as forms
from explorer.data.dataset import Drawing, as_numbers
from explorer.data.space import MetricSpace
from explorer.errors import InputError

LANDMARKS = 500


class DistanceMatrix(MetricSpace):
    """Points known by their symmetric distances.

    The triangle inequality is not needed. Pairs at `inf` are never joined.

    Parameters
    ----------
    distances : array or sparse matrix
        A square matrix, one with only a triangle filled in, SciPy's condensed form, or a sparse matrix,
        whose absent pairs are at `inf`.
    columns : dict, optional
        Named arrays with a value for each point, which can serve as functions.
    **description
        `unit` is that of lengths, and `rows` numbers each point in its table, from 1.
    """

    called = "a distance matrix"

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

    @property
    def array(self) -> np.ndarray:
        return self.distances

    @property
    def words(self) -> str:
        return f"the distances between {len(self):,} points"

    def drawing(self) -> Drawing:
        places = classical_scaling(self.distances) if len(self) else np.empty((0, 2))
        return Drawing.of_places(places, ["first axis", "second axis"], "distances, by classical scaling")

    def detached(self) -> Self:
        other = copy(self)
        other.distances = self.distances.copy()
        return other

    def subset(self, index: ArrayLike) -> Self:
        part = super().subset(index)
        part.distances = np.ascontiguousarray(self.distances[np.asarray(index)][:, np.asarray(index)])
        return part

    def __repr__(self) -> str:
        return f"<DistanceMatrix of {len(self):,} points>"


def classical_scaling(distances: np.ndarray) -> np.ndarray:
    """Landmarks are placed by classical scaling, and every point by its distances to them."""
    step = -(-len(distances) // LANDMARKS)
    to_landmarks = distances[:, ::step]
    farthest = to_landmarks.max(initial=0, where=np.isfinite(to_landmarks))
    squares = np.minimum(to_landmarks, 1.5 * farthest or 1) ** 2
    among = squares[::step]
    means = among.mean(axis=0)
    values, vectors = np.linalg.eigh(-(among - means - means[:, None] + means.mean()) / 2)
    kept = [i for i in np.argsort(-values)[:2] if values[i] > 1e-12 * values.max()]
    return -(squares - means) / 2 @ (vectors[:, kept] / np.sqrt(values[kept]))
