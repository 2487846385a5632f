"""Lists of edges, as words that NumPy sorts quickly. Fresh memory costs more than the arithmetic here."""

import numpy as np

from explorer.modules.kernels import kernel


@kernel
def pack_pairs(pairs: np.ndarray, own: int, vertex: np.ndarray) -> np.ndarray:
    """Each pair that has one of the first `own` points, as its later vertex, then its earlier one."""
    words, count = np.empty(len(pairs), np.int64), 0
    for e in range(len(pairs)):
        a, b = vertex[pairs[e, 0]], vertex[pairs[e, 1]]
        words[count] = max(a, b) << 32 | min(a, b)
        count += min(pairs[e, 0], pairs[e, 1]) < own
    return words[:count]


@kernel
def unpack_pairs(words: np.ndarray, points: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> None:
    """`ends` may lie in the memory of `words`."""
    for e in range(len(words)):
        a, b, total = words[e] >> 32, words[e] & 0xFFFFFFFF, 0.0
        for axis in range(points.shape[1]):
            total += (points[a, axis] - points[b, axis]) ** 2
        ends[e, 0], ends[e, 1], lengths[e] = a, b, np.sqrt(total)


@kernel
def pack_values(values: np.ndarray, low: float, span: float, spare: int, words: np.ndarray) -> None:
    """Each value as a rounded share of the span, then its place in the last `spare` bits."""
    for e in range(len(values)):
        words[e] = np.int64((values[e] - low) / span * (1 << 62 - spare)) << spare | e


@kernel
def unpack_values(words: np.ndarray, spare: int, values: np.ndarray) -> tuple[np.ndarray, bool]:
    """Leaves the places in `words`.

    Says which share was that of the word before, and if the values ascend.
    """
    tied, last, is_sorted = np.empty(len(words), np.bool_), -1, True
    for e in range(len(words)):
        tied[e], last = words[e] >> spare == last, words[e] >> spare
        words[e] &= (1 << spare) - 1
        if tied[e]:
            is_sorted &= values[words[e - 1]] <= values[words[e]]
    return tied, is_sorted
