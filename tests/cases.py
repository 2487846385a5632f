"""Seeded random inputs, awkward on purpose, and the check that a module equals an oracle."""

from itertools import combinations, product

import numpy as np
from literal import heights
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import explorer

SPACES = ("plane", "lattice", "duplicates", "space", "no metric", "few distances")


def random_space(rng, kind, size, void=False):
    """The dataset, and its distances. Few random points in a plane have a `void`, but a hexagon has."""
    if kind in ("no metric", "few distances"):
        drawn = (
            rng.uniform(0, 3, (size, size))
            if kind == "no metric"
            else rng.choice([0, 1, 1, 2, 2, 3, np.inf], (size, size))
        )
        distances = np.triu(drawn, 1) + np.triu(drawn, 1).T
        return explorer.DistanceMatrix(distances), distances
    if kind == "plane":
        points = rng.uniform(0, 4, (size, 2))
    elif kind == "lattice":
        points = rng.permutation(list(product(range(int(size**0.5) + 2), repeat=2)))[:size] / 2
    elif kind == "duplicates":
        angles = rng.integers(0, 10, size) * np.pi / 5
        points = 1.3 * np.c_[np.cos(angles), np.sin(angles)]
    else:
        points = rng.normal(size=(size, 3))
        points *= 1.5 / np.linalg.norm(points, axis=1, keepdims=True)
    if void and kind != "space":
        hexagon = 0.3 * np.array([(4, 0), (2, 3), (-2, 3), (-4, 0), (-2, -3), (2, -3)])
        points = np.vstack(
            [np.resize(hexagon, (12 if kind == "duplicates" else 6, 2)), points + np.array([3, 0])]
        )[:size]
    return explorer.PointCloud(points), cdist(points, points)


def random_values(rng, size):
    return [rng.uniform(0, 3, size), rng.integers(0, 3, size).astype(float), np.ones(size)][
        rng.choice(3, p=[0.5, 0.4, 0.1])
    ]


def random_weights(rng, parameters=2):
    weights = np.exp(rng.uniform(-2, 0, parameters)) if rng.random() < 0.7 else np.ones(parameters)
    return tuple(weights / weights.max())


def random_complex(rng, vertices=7, parameters=2, most_grades=3):
    """(vertices, grades) pairs with every face listed; some grades are redundant, and many are tied."""
    grades = {}
    for size, count in (4, 5), (3, 14), (2, 14), (1, vertices):
        for _ in range(count):
            simplex = sorted(rng.choice(vertices, size, replace=False).tolist())
            drawn = rng.integers(0, 5, (rng.integers(1, most_grades + 1), parameters)) + size - 1.0
            for corners in range(1, size + 1):
                for face in combinations(simplex, corners):
                    grades.setdefault(face, []).extend(drawn)
    return [(simplex, np.array(listed)) for simplex, listed in grades.items()]


def assert_equals_oracle(module, barcode, box, weights, resolution=5, k=3):
    """`barcode(point, weights)` takes grades, with downward axes negated. Returns the highest value."""
    landscape = module.landscape(k, box, resolution, weights)
    signs = np.where(landscape.attrs["downward"], -1, 1)
    tolerance = 1e-9 * np.ptp(box, axis=1).max()
    for index in np.ndindex(landscape.shape[1:]):
        point = np.array([np.linspace(*side, resolution)[i] for side, i in zip(box, index, strict=True)])
        bars = barcode(point * signs, weights)
        np.testing.assert_allclose(landscape.values[:, *index], heights(bars, k), rtol=0, atol=tolerance)
        if sum(index) % 4 == 0:
            assert_same_bars(module.barcode_along(point, weights), bars, tolerance)
    return float(landscape.max())


def assert_same_bars(ours, theirs, tolerance):
    assert (ours[:, 1] > ours[:, 0]).all()
    ours, theirs = (bars[bars[:, 1] - bars[:, 0] > tolerance] for bars in (ours, theirs))
    assert len(ours) == len(theirs)
    ours, theirs = (np.minimum(bars, 1e300) for bars in (ours, theirs))
    mine, other = linear_sum_assignment(cdist(ours, theirs, "chebyshev") > tolerance)
    np.testing.assert_allclose(ours[mine], theirs[other], rtol=0, atol=tolerance)
