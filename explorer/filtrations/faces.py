"""Simplices as tables of ascending vertices, and their faces."""

from collections.abc import Sequence

import numpy as np


def _ranks(rows: np.ndarray) -> np.ndarray:
    """Numbers that sort as the rows do."""
    base, keys = int(rows.max(initial=0)) + 1, np.zeros(len(rows), np.int64)
    for column in rows.T:
        if (int(keys.max(initial=0)) + 1) * base >= 2**63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + column
    return keys


def closure(given: Sequence[np.ndarray]) -> tuple[list[np.ndarray], list[np.ndarray], list[np.ndarray]]:
    """From some simplices of each dimension, all of them and their faces, sorted.

    For each dimension there are three tables: the simplices; where the face that lacks each of a simplex's
    vertices is among those below; and where each of the given simplices went.
    """
    simplices, faces, places = [], [], []
    above = np.empty((0, len(given) + 1), np.int32)
    for width in range(len(given), 0, -1):
        sides = above[:, [[j for j in range(width + 1) if j != i] for i in range(width + 1)]]
        rows = np.vstack([sides.reshape(-1, width), given[width - 1]], dtype=np.int32)
        keys, place = np.unique(_ranks(rows), return_inverse=True)
        first = np.empty(len(keys), np.int64)
        first[place] = np.arange(len(rows))
        faces.append(place[: above.size].reshape(above.shape).astype(np.int32))
        places.append(place[above.size :])
        simplices.append(above := rows[first])
    return simplices[::-1], [np.empty((len(above), 0), np.int32), *faces[:0:-1]], places[::-1]
