"""Every simplex that is ever Delaunay as points arrive (Bowyer and Watson), and least enclosing balls.

A point on a simplex's sphere does not destroy it. That is the triangulation in which each point weighs
infinitesimally less than all before it, so ties are broken in one way throughout.
"""

import numpy as np

from explorer.modules.kernels import kernel, step
from explorer.modules.kernels.predicates import side, workspace

ALIVE = -1


@step
def _hints(points: np.ndarray, nearby: np.ndarray) -> np.ndarray:
    """For each point an earlier one that is close: the nearer of its two neighbours in `nearby`."""
    count = len(points)
    before, after, hints = np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count, np.int64)
    for i in range(1, len(nearby)):
        before[nearby[i]], after[nearby[i - 1]] = nearby[i - 1], nearby[i]
    for p in range(count - 1, points.shape[1], -1):
        a, b, lead = before[p], after[p], 0.0
        for axis in range(points.shape[1]):
            lead += abs(points[a, axis] - points[p, axis]) - abs(points[b, axis] - points[p, axis])
        hints[p], after[a], before[b] = a if lead < 0 else b, b, a
    return hints


@step
def _place(table: np.ndarray, row: int, value: int) -> int:
    i = 0
    while table[row, i] != value:
        i += 1
    return i


@kernel
def insert_points(
    points: np.ndarray, nearby: np.ndarray, simplices: np.ndarray, destroyer: np.ndarray
) -> int:
    """Fills `simplices`, and the point that destroyed each. Returns their number, or -1 if out of room.

    The points are distinct, and the first few are a positive simplex around the rest, which `nearby` lists.
    """
    room, width = simplices.shape
    across, cavity = np.empty((room, width), np.int32), np.empty(room, np.int32)
    spared_by, home = np.zeros(room, np.int32), np.zeros(len(points), np.int32)
    hints, (matrix, limbs), used = _hints(points, nearby), workspace(), 1
    for i in range(width):
        simplices[0, i], across[0, i] = i, -1
    destroyer[0] = ALIVE
    for p in range(width, len(points)):
        s, came, i = np.int64(home[hints[p]]), np.int64(-1), 0
        while i < width:
            t = np.int64(across[s, i])
            if t >= 0 and t != came and side(points, simplices, s, i, p, matrix, limbs) < 0:
                came, s, i = s, t, 0
            else:
                i += 1
        cavity[0], destroyer[s], size, done, first = s, p, 1, 0, used
        while done < size:
            s, done = np.int64(cavity[done]), done + 1
            for i in range(width):
                t = np.int64(across[s, i])
                if t >= 0 and destroyer[t] == p:
                    continue
                if t >= 0 and spared_by[t] != p:
                    if side(points, simplices, t, np.int64(-1), p, matrix, limbs) > 0:
                        cavity[size], destroyer[t], size = t, p, size + 1
                        continue
                    spared_by[t] = p
                if used == room:
                    return -1
                # A face of the cavity's wall is joined to p. The new simplex stands behind it for now.
                for j in range(width):
                    simplices[used, j], across[used, j] = p if j == i else simplices[s, j], s
                    home[simplices[used, j]] = used
                across[used, i], across[s, i], destroyer[used] = t, used, ALIVE
                if t >= 0:
                    across[t, _place(across, t, s)] = used
                used += 1
        # Two new simplices meet over a ridge of the wall: turn about it in the cavity to find the other.
        for new in range(first, used):
            i = _place(simplices, new, p)
            for j in range(width):
                if j == i:
                    continue
                s = np.int64(across[new, j])
                kept, t = np.int64(simplices[s, i]), np.int64(across[s, j])
                while t < first:
                    ahead = np.int64(simplices[t, _place(across, t, s)])
                    s, t, kept = t, np.int64(across[t, _place(simplices, t, kept)]), ahead
                across[new, j] = t
    return used


@kernel
def enclose(points: np.ndarray, simplices: np.ndarray, diameters: np.ndarray) -> None:
    """Raises `diameters` from the greatest of each simplex's faces to that of its least enclosing ball.

    The ball is a face's unless the circumcentre is inside. The squared radius is the greatest variance of
    any weights on the vertices, so weights that are spoilt by rounding can only give too little.
    """
    size, dimension = simplices.shape[1] - 1, points.shape[1]
    gram, system, weights = np.empty((size, size)), np.empty((size, size + 1)), np.empty(size)
    for s in range(len(simplices)):
        origin = simplices[s, 0]
        for i in range(size):
            for j in range(size):
                product = 0.0
                for axis in range(dimension):
                    product += (points[simplices[s, i + 1], axis] - points[origin, axis]) * (
                        points[simplices[s, j + 1], axis] - points[origin, axis]
                    )
                gram[i, j] = system[i, j] = product
            system[i, size] = gram[i, i] / 2
        inside = True
        for i in range(size):
            inside = inside and system[i, i] > 0
            for j in range(size):
                if inside and j != i:
                    factor = system[j, i] / system[i, i]
                    for column in range(i, size + 1):
                        system[j, column] -= factor * system[i, column]
        total = variance = 0.0
        for i in range(size):
            weights[i] = system[i, size] / system[i, i] if inside else 0.0
            inside, total = inside and weights[i] > 0, total + weights[i]
        if inside and total < 1:
            for i in range(size):
                variance += weights[i] * gram[i, i]
                for j in range(size):
                    variance -= weights[i] * weights[j] * gram[i, j]
            # A right angle must not enter a rounding error after its hypotenuse.
            if 4 * variance > diameters[s] ** 2 * (1 + 4e-15):
                diameters[s] = 2 * np.sqrt(variance)
