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


def _distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct key is, in their order; and each key's number among them."""
    spare = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + spare < 64:
        # Sorting keys that carry their places is several times faster than argsort.
        order = np.sort(keys << spare | np.arange(len(keys))) & (1 << spare) - 1
    else:
        order = np.argsort(keys)
    keys, is_new, place = keys[order], np.ones(len(keys), bool), np.empty(len(keys), np.int64)
    is_new[1:] = keys[1:] != keys[:-1]
    place[order] = is_new.cumsum() - 1
    return order[is_new], place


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
        first, place = _distinct(_ranks(rows))
        faces.append(place[: above.size].reshape(above.shape).astype(np.int32))
        places.append(place[above.size :])
        simplices.append(above := rows.take(first, axis=0))
    return simplices[::-1], [np.empty((len(above), 0), np.int32), *faces[:0:-1]], places[::-1]
