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
def pack_lengths(lengths: np.ndarray, longest: float, spare: int, words: np.ndarray) -> None:
    """Each length as a rounded share of the longest, then its place in the last `spare` bits."""
    for e in range(len(lengths)):
        words[e] = np.int64(lengths[e] / longest * (1 << 62 - spare)) << spare | e


@kernel
def unpack_lengths(words: np.ndarray, spare: int) -> np.ndarray:
    """Leaves the places in `words`, and says which share was that of the word before."""
    tied, last = np.empty(len(words), np.bool_), -1
    for e in range(len(words)):
        tied[e], last = words[e] >> spare == last, words[e] >> spare
        words[e] &= (1 << spare) - 1
    return tied
