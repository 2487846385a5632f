"""Horizons beside bitsets, on the same points with no cap. performance.py runs it."""

import time

import numpy as np
from scipy.spatial import KDTree

import explorer
from explorer.modules.horizon import Horizon


def _seconds(function):
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, sorted(map(tuple, result.generators))


def _torus(count, random):
    u, v = random.uniform(0, 2 * np.pi, (2, count))
    points = np.c_[(2 + np.cos(v)) * np.cos(u), (2 + np.cos(v)) * np.sin(u), np.sin(v)]
    return points + random.normal(0, 0.1, points.shape)


CLOUDS = {
    "in a square": lambda count, random: random.random((count, 2)),
    "in a cube": lambda count, random: random.random((count, 3)),
    "near a torus": _torus,
}


def both(points):
    """The seconds of each. Points in four dimensions have no horizons, so a zero column forces bitsets."""
    values = KDTree(points).query(points, 11)[0][:, -1]
    order = np.argsort(values)
    padded = np.pad(points, ((0, 0), (0, 4 - points.shape[1])))
    horizons, ours = _seconds(lambda: Horizon(points[order], values[order], np.inf).presentation(1))
    bitsets, theirs = _seconds(lambda: explorer.function_rips(padded, values, max_scale=np.inf).homology(1))
    np.testing.assert_allclose(sorted(np.ravel(ours)), sorted(np.ravel(theirs)), rtol=1e-12)
    return horizons, bitsets


def times():
    both(np.random.default_rng(0).random((50, 3)))  # loads the kernels
    for words, cloud in CLOUDS.items():
        for count in (1000, 4000):
            yield f"{count:,} points {words}", *both(cloud(count, np.random.default_rng(0)))
