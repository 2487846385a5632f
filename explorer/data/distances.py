"""The forms in which distances are kept, and the one full matrix that each stands for."""

import math
from typing import Any

import numpy as np

from explorer import limits
from explorer.errors import InputError, LimitError


def require_room(points: int) -> None:
    if points > limits.MAX_MATRIX_POINTS:
        raise LimitError(
            f"A distance matrix of {points:,} points is over the limit of "
            f"{limits.MAX_MATRIX_POINTS:,}; give coordinates, or subsample."
        )


def points_with(pairs: int) -> int | None:
    """How many points have this many pairs, if any number does."""
    points = (1 + math.isqrt(1 + 8 * pairs)) // 2
    return points if points * (points - 1) // 2 == pairs else None


def could_be_condensed(values: np.ndarray) -> bool:
    return (points_with(len(values)) or 0) > 3 and bool((values >= 0).all())


def from_condensed(values: np.ndarray) -> np.ndarray:
    """The rows above the diagonal, end to end, as SciPy's pdist and R's dist give them."""
    from scipy.spatial.distance import squareform

    points = points_with(len(values))
    if points is None:
        raise InputError(
            f"A list of distances has one for each pair, and no number of points has {len(values):,} pairs. "
            "Complete it, or give the square matrix."
        )
    require_room(points)
    return squareform(values)


def from_pairs(first: np.ndarray, second: np.ndarray, values: np.ndarray, points: int) -> np.ndarray:
    """As in Ripser, a pair may be listed either way round, and one that is not listed is never joined."""
    require_room(points)
    matrix = np.full((points, points), np.inf)
    np.fill_diagonal(matrix, 0)
    matrix[second, first] = values
    matrix[first, second] = values
    return matrix


def is_sparse(data: object) -> bool:
    return hasattr(data, "tocoo")  # without importing scipy.sparse


def from_sparse(sparse: Any) -> np.ndarray:
    if sparse.shape != (sparse.shape[0],) * 2 or sparse.dtype.kind not in "biuf":
        raise InputError(
            f"A sparse matrix holds distances, so it must be real and square, not of shape {sparse.shape}. "
            "Give points as a dense array."
        )
    require_room(sparse.shape[0])
    entries = sparse.tocoo(copy=True)
    entries.sum_duplicates()
    return from_pairs(entries.row, entries.col, entries.data, sparse.shape[0])


def completed(matrix: np.ndarray) -> np.ndarray:
    """If only one side of the diagonal is filled in, the other is its mirror image."""
    if len(matrix) > 2 and not np.array_equal(matrix[0], matrix[:, 0]):
        for whole in matrix, matrix.T:
            if not np.nan_to_num(np.triu(whole)).any():
                half = np.tril(whole, -1)
                if np.count_nonzero(half) > 0.9 * math.comb(len(half), 2):
                    return half + half.T
    return matrix


def is_hollow(matrix: np.ndarray) -> bool:
    return not np.nan_to_num(matrix.diagonal()).any()


def is_nearly_symmetric(matrix: np.ndarray) -> bool:
    corner = matrix[:1000, :1000]
    return bool(np.isclose(corner, corner.T, rtol=1e-6, atol=0, equal_nan=True).mean() > 0.9)


def is_plainly_distances(matrix: np.ndarray) -> bool:
    return is_hollow(matrix) and is_nearly_symmetric(matrix) and bool(matrix.any())


def resembles_distances(matrix: np.ndarray) -> bool:
    """A faulty matrix does too, so that it is refused and not read as points."""
    if len(matrix) < 3:
        return len(matrix) == 2 and is_plainly_distances(matrix)
    return is_hollow(matrix) or (len(matrix) > 3 and is_nearly_symmetric(matrix))


def checked(matrix: np.ndarray) -> np.ndarray:
    def entry(i: int, j: int) -> str:
        return f"row {i + 1}, column {j + 1} is {matrix[i, j]:.12g}"

    if not (matrix >= 0).all():
        i, j = np.argwhere(~(matrix >= 0))[0]
        raise InputError(
            f"Distances must be 0 or more, but {entry(i, j)}. Use inf for a pair that is never joined."
        )
    # Libraries that compute each half separately differ in the last digits, and leave dust on the diagonal.
    size = matrix.max(initial=0, where=np.isfinite(matrix))
    if (matrix.diagonal() > 1e-7 * size).any():
        i = int(np.argmax(matrix.diagonal()))
        raise InputError(
            f"A point must be at distance 0 from itself, but {entry(i, i)}. Is this a similarity?"
        )
    if not matrix.diagonal().any() and np.array_equal(matrix, matrix.T):
        return matrix
    uneven = ~np.isclose(matrix, matrix.T, rtol=1e-9, atol=1e-14 * size)
    if uneven.any():
        i, j = np.argwhere(uneven)[0]
        raise InputError(f"A distance matrix must be symmetric, but {entry(i, j)} and {entry(j, i)}.")
    matrix = np.minimum(matrix, matrix.T)
    np.fill_diagonal(matrix, 0)
    return matrix
