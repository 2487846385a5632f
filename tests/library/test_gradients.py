"""Gradients against finite differences of literal landscapes."""

from itertools import product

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
