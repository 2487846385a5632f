"""Gradients against finite differences of literal landscapes."""

from itertools import combinations, product

import gudhi
import literal
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import explorer
from explorer.errors import InputError
from explorer.filtrations.gradients import differentiable

STEP, WEIGHTS, BOX = 1e-6, (1, 0.7), ((0.31, 1.62), (0.43, 1.71))


def ring(seed, count=9, dimension=2):
    random = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    points = random.normal(0, 0.12, (count, dimension))
    points[:, :2] += np.c_[np.cos(angles), np.sin(angles)]
    return points, random.random(count), random


def summed(barcode, coefficients, box=BOX):
    nodes = product(*(np.linspace(*side, n) for side, n in zip(box, coefficients.shape[1:], strict=True)))
    values = [literal.heights(barcode(node), len(coefficients)) for node in nodes]
    return (np.transpose(values).ravel() * coefficients.ravel()).sum()


def differences(function, array):
    steps = STEP * np.eye(array.size).reshape(-1, *array.shape)
    return np.reshape([function(array + h) - function(array - h) for h in steps], array.shape) / (2 * STEP)


def agree(found, expected):
    assert abs(expected).max() > 1e-3
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("seed", "degree", "cap", "sign"),
    [(0, 1, np.inf, 1), (1, 0, np.inf, 1), (2, 1, 1.5, -1), (3, 0, 1.2, -1)],
)
def test_function_rips(seed, degree, cap, sign):
    points, values, random = ring(seed, dimension=2 + seed % 2)
    coefficients = random.normal(size=(2, 4, 3))

    def total(p, f):
        return summed(
            lambda x: literal.function_rips_barcode(cdist(p, p), f, degree, x, WEIGHTS, cap), coefficients
        )

    options = {"degree": degree, "weights": WEIGHTS, "coefficients": coefficients[..., ::sign]}
    options["box"] = BOX[0], sorted(sign * np.array(BOX[1]))
    found, of_matrix = (
        explorer.gradient(
            explorer.function_rips(data, sign * values, reverse=sign < 0, max_scale=cap), **options
        )
        for data in (points, explorer.DistanceMatrix(cdist(points, points)))
    )
    assert found.value == pytest.approx(total(points, values))
    agree(sign * found.values[:, 0], differences(lambda f: total(points, f), values))
    agree(found.positions, by_points := differences(lambda p: total(p, values), points))
    agree(differences(lambda p: (of_matrix.distances.toarray() * cdist(p, p)).sum(), points), by_points)
    assert ((of_matrix.influence > 1e-9) == (found.influence > 1e-9)).all()


@pytest.mark.parametrize("name", ["codensity", "dtm"])
def test_an_integral_through_the_function(name):
    points = ring(5)[0]
    trapezoid = np.outer(*(np.array([0.5, 1, 1, 0.5]) * np.ptp(side) / 3 for side in BOX))[None]

    def total(p):
        near = np.sort(cdist(p, p))[:, 1:3]
        f = near[:, -1] if name == "codensity" else np.sqrt((near**2).mean(axis=1))
        return summed(lambda x: literal.function_rips_barcode(cdist(p, p), f, 1, x, WEIGHTS), trapezoid)

    filtration = explorer.function_rips(points, name, neighbours=2)
    found = explorer.gradient(filtration, weights=WEIGHTS, box=BOX, resolution=4, chain=True)
    assert found.value == pytest.approx(total(points))
    agree(found.positions, differences(total, points))


def test_one_value_in_three_parameters():
    points, _, random = ring(6)
    values, x, w = random.random((9, 2)), (1.2, 2, 1.05), (1, 0.5, 0.8)
    found = explorer.gradient(explorer.function_rips(points, values), x, 1, w)

    def total(f):
        return literal.heights(literal.function_rips_barcode(cdist(points, points), f, 1, x, w), 1)[0]

    agree(found.values, differences(total, values))


@pytest.mark.parametrize("degree", [0, 1])
def test_an_image(degree):
    random = np.random.default_rng(degree)
    channels, coefficients = random.random((2, 3, 4)), random.normal(size=(2, 3, 3))
    channels[:, 1, 1] += 1
    found = explorer.gradient(
        explorer.cubical(channels), weights=WEIGHTS, degree=degree, box=BOX, coefficients=coefficients
    )
    expected = differences(
        lambda c: summed(lambda x: literal.image_barcode(c, degree, x, WEIGHTS), coefficients), channels
    )
    agree(found.values, expected.reshape(2, -1).T)
    assert found.positions is None


def enclosing_diameter(points):
    """The least of the balls that hold all, among those centred in the span of a few on their rim."""
    diameters = []
    for size in range(1, min(len(points), points.shape[1] + 1) + 1):
        for first, *others in combinations(points, size):
            sides = np.reshape(others, (-1, len(first))) - first
            centre = first + np.linalg.solve(2 * sides @ sides.T, (sides**2).sum(axis=1)) @ sides
            diameters.append(2 * np.linalg.norm(points - centre, axis=1).max())
    return min(diameters)


@pytest.mark.parametrize(("dimension", "degree"), [(2, 0), (2, 1), (3, 1), (3, 2)])
def test_function_delaunay(dimension, degree):
    points, values, random = ring(7, 6, dimension)
    box = (0.9, 1.9), (0.9, 1.7)
    if degree == 2:
        points = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]) * 0.55 + points[:4] / 20
        values, box = values[:4], ((1.78, 1.93), (0.9, 1.7))
    coefficients = random.normal(size=(2, 6, 2))
    cells = [list(own) for size in range(degree + 2) for own in combinations(range(len(points)), size + 1)]

    def total(p, f):
        cech = [(own, (enclosing_diameter(p[own]), f[own].max())) for own in cells]
        return summed(lambda x: literal.complex_barcode(cech, degree, x, WEIGHTS), coefficients, box)

    filtration = explorer.function_delaunay(points, values)
    found = explorer.gradient(filtration, weights=WEIGHTS, degree=degree, box=box, coefficients=coefficients)
    agree(found.positions, differences(lambda p: total(p, values), points))
    np.testing.assert_allclose(found.values[:, 0], differences(lambda f: total(points, f), values), atol=1e-5)


@pytest.mark.parametrize("degree", [0, 1])
def test_a_graph(degree):
    random, edges = np.random.default_rng(3), [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (3, 4), (4, 5)]
    values, coefficients = random.random((6, 2)), random.normal(size=(2, 3, 3))

    def total(f):
        simplices = [(own, f[list(own)].max(axis=0)) for own in [*edges, *zip(range(6))]]
        return summed(lambda x: literal.complex_barcode(simplices, degree, x, WEIGHTS), coefficients)

    filtration = explorer.lower_star(explorer.Graph(edges), values)
    found = explorer.gradient(filtration, weights=WEIGHTS, degree=degree, box=BOX, coefficients=coefficients)
    agree(found.values, differences(total, values))


def test_ties_on_a_graph_a_tree_and_a_lattice():
    graph = explorer.Graph([(0, 1), (1, 2), (2, 0), (3, 4)])
    found = explorer.gradient(explorer.lower_star(graph, np.ones((5, 2))), (2, 3))
    assert found.values[:3].sum(axis=0).tolist() == [-1, 0] and not found.values[3:].any()
    tree = gudhi.SimplexTree()
    for value, edge in enumerate([(0, 1), (1, 2), (0, 2)]):
        tree.insert(edge, value)
    filtration = explorer.lower_star(tree, [1.0, 2.0, 2.0])
    assert explorer.gradient(filtration, (9, 3)).values[1:].sum() == -1
    assert not explorer.gradient(filtration, (3, 9)).values.any()
    # Growing the lattice by a share grows the diagonal, at which each loop ends, by that share.
    lattice = np.argwhere(np.ones((4, 4))).astype(float)
    found = explorer.gradient(explorer.function_delaunay(lattice, np.zeros(16)), (1.3, 5))
    assert (found.positions * lattice).sum() == pytest.approx(2**0.5, abs=1e-5)


def test_a_coordinate_as_the_function():
    points = ring(0)[0]
    found = explorer.gradient(
        explorer.function_rips(points, "y"), (1.2, points[:, 1].max() + 0.01), chain=True
    )
    assert found.positions.tolist() == [[0, -1] if y == points[:, 1].max() else [0, 0] for y in points[:, 1]]


def test_among_equal_numbers_the_right_one_is_found():
    channels = np.zeros((2, 5, 5))
    channels[:, 2, 2] = channels[:, 0, :] = 4
    found = explorer.gradient(explorer.cubical(channels), (3, 3.5))
    assert found.value == 1 and np.flatnonzero(found.influence).tolist() == [12]
    assert found.values[12].tolist() == [1, 0]
    # A unit square's loop is born by one of its sides, and not by the equal edge far away.
    points = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (9, 0), (10, 0)], float)
    found = explorer.gradient(explorer.function_rips(points, np.zeros(6)), (1.1, 5))
    assert sorted(found.influence[:4]) == pytest.approx([0, 0, 1, 1]) and not found.influence[4:].any()


def test_zero_and_refusals():
    points, values, _ = ring(0)
    filtration = explorer.function_rips(points, values)
    assert not explorer.gradient(filtration, (50, 50)).influence.any()
    assert explorer.gradient(explorer.function_rips(np.empty((0, 2))), (1, 1)).positions.shape == (0, 2)
    assert differentiable(filtration) and not differentiable(explorer.degree_rips(points))
    for given, options, words in [
        (explorer.degree_rips(points), {"point": (1, 1)}, "No gradient"),
        (filtration, {}, "either"),
        (filtration, {"point": (1, 1), "k": 0}, "whole number"),
        (filtration, {"box": BOX, "coefficients": np.ones((3, 3))}, "shape"),
        (explorer.function_rips(points, "gaussian"), {"point": (1, 1), "chain": True}, "not gaussian"),
    ]:
        with pytest.raises(InputError, match=words):
            explorer.gradient(given, **options)


@pytest.mark.parametrize("build", [explorer.function_rips, explorer.function_delaunay])
def test_a_far_point_does_not_turn_the_gradient(build):
    random = np.random.default_rng(0)
    points = np.vstack([random.random((150, 2)), [(999_999, 999_999)]])
    grid = {"box": ((0, 0.4), (0.1, 0.4)), "resolution": 15}
    found = explorer.gradient(build(points), chain=True, **grid).positions
    step = 1e-9 * found / np.linalg.norm(found)
    ahead, behind = (
        explorer.integral(build(points + h).homology(1).landscape(1, **grid)) for h in (step, -step)
    )
    assert (found * step).sum() == pytest.approx((ahead - behind) / 2, rel=1e-4, abs=0)
