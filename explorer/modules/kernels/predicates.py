"""Which side of a plane or a sphere a point is on, exactly. Coordinates are whole numbers under 2⁵².

Each test is the sign of a determinant. Floats decide it if it is above their error; otherwise it is
computed in limbs of 26 bits, modulo a power of two that it cannot reach.
"""

import numpy as np

from explorer.modules.kernels import routine, step

BITS, LIMBS = 26, 11
MASK = (1 << BITS) - 1
# Twice Shewchuk's bound for the largest of these determinants, as a share of its permanent.
ERROR = 4e-15


@step
def workspace() -> tuple[np.ndarray, np.ndarray]:
    """A matrix, and a number in limbs for each set of its rows."""
    return np.zeros((4, 4)), np.zeros((16, LIMBS + 1), np.int64)


@routine
def _add_product(limbs: np.ndarray, total: int, factor: float, other: int) -> None:
    whole, carry, below = np.int64(factor), np.int64(0), np.int64(0)
    low, high = whole & MASK, whole >> BITS
    for i in range(LIMBS):
        carry += limbs[total, i] + low * limbs[other, i] + high * below
        limbs[total, i], below = carry & MASK, limbs[other, i]
        carry >>= BITS


@routine
def _exact_sign(matrix: np.ndarray, limbs: np.ndarray, size: int, dimension: int) -> int:
    """Each minor on the last columns is expanded along its first. Column `dimension` has squared lengths."""
    for rows in range(1 << size):
        for i in range(LIMBS):
            limbs[rows, i] = 0
    limbs[0, 0] = 1
    for rows in range(1, 1 << size):
        column, sign = size, 1.0
        for row in range(size):
            column -= rows >> row & 1
        for row in range(size):
            if not rows >> row & 1:
                continue
            if column < dimension:
                _add_product(limbs, rows, sign * matrix[row, column], rows ^ 1 << row)
            else:
                whole = (1 << size) - 1  # its place is free until the end
                for axis in range(dimension):
                    _add_product(limbs, whole, matrix[row, axis], 0)
                    _add_product(limbs, rows, matrix[row, axis], whole)
                    for i in range(LIMBS):
                        limbs[whole, i] = 0
            sign = -sign
    if limbs[(1 << size) - 1, LIMBS - 1] >> (BITS - 1):
        return -1
    any_bits = np.int64(0)
    for i in range(LIMBS):
        any_bits |= limbs[(1 << size) - 1, i]
    return 1 if any_bits else 0


@step
def _minor(m: np.ndarray, a: int, b: int, c: int) -> tuple[float, float]:
    """The determinant and the permanent of three rows, in the first three columns."""
    value = bound = 0.0
    for _ in range(3):
        left, right = m[b, 0] * m[c, 1], m[b, 1] * m[c, 0]
        value += m[a, 2] * (left - right)
        bound += abs(m[a, 2]) * (abs(left) + abs(right))
        a, b, c = b, c, a
    return value, bound


@routine
def side(
    points: np.ndarray, simplices: np.ndarray, s: int, without: int, p: int, m: np.ndarray, limbs: np.ndarray
) -> int:
    """1 if point `p` is inside, 0 if it is on, and -1 if it is outside a face or the sphere of simplex `s`.

    The face is that `without` one of its vertices; -1 asks for the sphere. The simplex must be positive: the
    determinant of its vertices, each with a 1 after it, is above 0.
    """
    dimension, size = points.shape[1], 0
    for i in range(dimension + 1):
        if i != without:
            square = 0.0
            for axis in range(dimension):
                m[size, axis] = points[simplices[s, i], axis] - points[p, axis]
                square += m[size, axis] * m[size, axis]
            m[size, dimension] = square
            size += 1
    if size == 2:
        left, right = m[0, 0] * m[1, 1], m[0, 1] * m[1, 0]
        value, bound = left - right, abs(left) + abs(right)
    elif size == 3:
        value, bound = _minor(m, 0, 1, 2)
    else:
        value = bound = 0.0
        for i in range(4):
            minor, permanent = _minor(m, (i + 1) & 3, (i + 2) & 3, (i + 3) & 3)
            value += m[i, 3] * (minor if i & 1 else -minor)
            bound += m[i, 3] * permanent
    sign = (1 if value > 0 else -1) if abs(value) > ERROR * bound else _exact_sign(m, limbs, size, dimension)
    return -sign if without >= 0 and (dimension - without) & 1 else sign
