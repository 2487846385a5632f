"""Barcodes read straight off the definitions, sharing no code with the product.

Each filtration is spelled out as simplices with entry times, and gudhi does the rest. Weights have
maximum 1, and a downward axis is already negated.
"""

from itertools import combinations, product

import gudhi
import numpy as np


def entry(grade, point, weights):
    return max(w * (g - x) for g, x, w in zip(grade, point, weights, strict=True))


def bars_of(tree, degree, end=np.inf):
    pairs = tree.persistence(homology_coeff_field=2, persistence_dim_max=True)
    bars = [(birth, min(death, end)) for dimension, (birth, death) in pairs if dimension == degree]
    return np.array([bar for bar in bars if bar[0] < bar[1]]).reshape(-1, 2)


def flag_barcode(distances, arrivals, degree, point, weights, max_scale):
    tree = gudhi.SimplexTree()
    for a, time in enumerate(arrivals):
        tree.insert([a], time)
    for a, b in combinations(range(len(arrivals)), 2):
        if distances[a][b] <= max_scale and distances[a][b] < np.inf:
            tree.insert([a, b], max(arrivals[a], arrivals[b], weights[0] * (distances[a][b] - point[0])))
    if len(arrivals) > 40:
        tree.collapse_edges(2)
    tree.expansion(degree + 1)
    return bars_of(tree, degree, weights[0] * (max_scale - point[0]))


def function_rips_barcode(distances, values, degree, point, weights=(1, 1), max_scale=np.inf):
    arrivals = [entry((0, *np.atleast_1d(value)), point, weights) for value in values]
    return flag_barcode(distances, arrivals, degree, point, weights, max_scale)


def degree_rips_barcode(distances, degree, point, weights=(1, 1), max_scale=np.inf, step=1):
    arrivals = [
        min(entry((reach, -d), point, weights) for d, reach in enumerate(sorted(row)) if d % step == 0)
        for row in distances
    ]
    return flag_barcode(distances, arrivals, degree, point, weights, max_scale)


def complex_barcode(simplices, degree, point, weights=(1, 1)):
    """A simplex brings its faces: gudhi lowers a face's time to that of any simplex put on it."""
    tree = gudhi.SimplexTree()
    timed = [
        (entry(grade, point, weights), list(vertices))
        for vertices, grades in simplices
        for grade in np.atleast_2d(grades)
    ]
    for time, vertices in sorted(timed):
        tree.insert(vertices, time)
    return bars_of(tree, degree)


def image_barcode(channels, degree, point, weights=(1, 1)):
    """Each square is cut into two triangles that enter with it."""
    _, height, width = np.shape(channels)
    simplices = []
    for row, column, down, across in product(range(height), range(width), (0, 1), (0, 1)):
        if row + down < height and column + across < width:
            grade = channels[:, row : row + down + 1, column : column + across + 1].max(axis=(1, 2))
            first, last = row * width + column, (row + down) * width + column + across
            simplices += [({first, first + across, last}, grade), ({first, last - across, last}, grade)]
    return complex_barcode(simplices, degree, point, weights)


def heights(bars, k, t=0.0):
    tents = sorted((max(0.0, min(t - birth, death - t)) for birth, death in bars), reverse=True)
    return np.array((tents + [0.0] * k)[:k])
