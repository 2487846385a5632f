"""The theorems of Vipond's paper, by their numbers there."""

from itertools import product

import numpy as np
import pytest
from algebra import Homology
from cases import random_complex, random_space, random_weights

import explorer

BOX = [(0, 3), (0, 4)]
seeds = pytest.mark.parametrize("seed", range(4))


def example(seed, degree=1):
    rng = np.random.default_rng(seed)
    points, values = random_space(rng, "plane", 60)[0].points, rng.uniform(0, 2, 60)

    def landscape(points=points, values=values, box=BOX, weights=random_weights(rng), cap=2.5):  # noqa: B008
        return (
            explorer.function_rips(points, values, max_scale=cap)
            .homology(degree)
            .landscape(4, box, 31, weights)
        )

    assert landscape().max() > 0.02
    return rng, points, values, landscape


@seeds
def test_the_definition_by_ranks(seed):
    rng = np.random.default_rng(seed)
    simplices, weights = random_complex(rng), np.array(random_weights(rng))
    landscape = (
        explorer.simplicial_complex(simplices).homology(1).landscape(2, [(2.3, 5.3), (2.6, 5.6)], 3, weights)
    )
    homology = Homology(simplices, 1)
    assert landscape.max() > 0
    for k, i, j in np.ndindex(landscape.shape):
        x, height = np.array([2.3 + 1.5 * i, 2.6 + 1.5 * j]), landscape.values[k, i, j]
        assert homology.rank(x - (height + 1e-6) / weights, x + (height + 1e-6) / weights) <= k
        assert height == 0 or homology.rank(x - (height - 1e-6) / weights, x + (height - 1e-6) / weights) > k


@seeds
@pytest.mark.parametrize("degree", [0, 1])
def test_lemma_20_positive_falling_and_lipschitz(seed, degree):
    landscape = example(seed, degree)[3]()
    values, (w1, w2) = landscape.values, landscape.attrs["weights"]
    assert values.min() >= 0
    assert (np.diff(values, axis=0) <= 0).all()
    assert abs(np.diff(values, axis=1)).max() <= w1 * 3 / 30 + 1e-12
    assert abs(np.diff(values, axis=2)).max() <= w2 * 4 / 30 + 1e-12
    assert abs(values[:, 1:, 1:] - values[:, :-1, :-1]).max() <= max(w1 * 3, w2 * 4) / 30 + 1e-12


@seeds
@pytest.mark.parametrize("parameters", [2, 3])
def test_proposition_23_sums_of_rectangles(seed, parameters):
    rng = np.random.default_rng(seed)
    lower = np.round(rng.uniform(0, 3, (400 if parameters == 2 else 9, parameters)), 1)
    upper = lower + rng.choice([0, 0.5, 1, 2.3, np.inf], lower.shape)
    weights, resolution = random_weights(rng, parameters), 23 if parameters == 2 else 4
    landscape = explorer.rectangles(np.stack([lower, upper], 1)).landscape(
        6, [(0, 5)] * parameters, resolution, weights
    )
    x = np.array(list(product(np.linspace(0, 5, resolution), repeat=parameters)))[:, None]
    each = (np.minimum(x - lower, upper - x) * weights).min(axis=2).clip(min=0)
    np.testing.assert_allclose(landscape.values.reshape(6, -1), np.sort(each)[:, :-7:-1].T, atol=1e-12)


@seeds
def test_theorem_30_stability(seed):
    rng, _, values, landscape = example(seed)
    moved = landscape(values=values + rng.uniform(-0.05, 0.05, len(values)))
    assert 0 < explorer.distance(landscape(), moved, np.inf) <= 0.05 + 1e-12


@seeds
def test_reordering_changes_nothing(seed):
    rng, points, values, landscape = example(seed)
    order = rng.permutation(len(points))
    np.testing.assert_allclose(landscape(points[order], values[order]), landscape(), atol=1e-14)


@pytest.mark.parametrize("factor", [1e-9, 1e-3, 1e9])
@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
def test_scaling_all_grades_scales_the_landscape(factor, backend):
    _, points, values, _ = example(0)

    def landscape(c):
        return (
            explorer.function_rips(c * points, c * values, max_scale=2.5 * c)
            .homology(1, backend)
            .landscape(weights="fit")
        )

    assert landscape(1).max() > 0.02
    np.testing.assert_allclose(landscape(factor).values / factor, landscape(1).values, atol=1e-11)


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
def test_large_values_close_together_keep_their_digits(backend):
    _, points, values, _ = example(0)
    points, values = (np.round(array * 2**20) / 2**20 for array in (points, values))
    near, far = (
        explorer.function_rips(points + shift, values + shift)
        .homology(1, backend)
        .landscape(3, [(0, 2), (shift, shift + 4)], 9, (1, 0.37))
        for shift in (0, 1e7)
    )
    assert near.max() > 0.02
    np.testing.assert_allclose(far.values, near.values, atol=1e-12)


@seeds
def test_proposition_36_ranks_are_read_back_from_weighted_landscapes(seed):
    rng = np.random.default_rng(seed)
    simplices = random_complex(rng)
    module, homology = explorer.simplicial_complex(simplices).homology(1), Homology(simplices, 1)
    for _ in range(15):
        a = rng.uniform(1, 5, 2)
        b = a + rng.uniform(0.1, 2, 2)
        x, weights = (a + b) / 2, (b - a).min() / (b - a)
        heights = module.landscape(20, np.c_[x, x], 2, weights).values.ravel()
        assert np.count_nonzero(heights > (b - a).min() / 2) == homology.rank(a, b)


@pytest.mark.parametrize("p", [1, 2, 4, np.inf])
def test_definition_29_the_triangle_inequality(p):
    a, b, c = (example(seed)[3](weights=(1, 0.5)) for seed in range(3))
    assert 0 < explorer.distance(a, c, p) <= explorer.distance(a, b, p) + explorer.distance(b, c, p)
    assert explorer.distance(a, a, p) == 0


def test_definition_35_a_lower_bound_on_the_interleaving_distance():
    corners = np.sort(np.random.default_rng(0).uniform(0, 4, (9, 2, 2)), axis=1)
    # A module and its shift by (δ, δ) are δ-interleaved.
    modules = explorer.rectangles(corners), explorer.rectangles(corners + 0.2)
    distances = [
        explorer.distance(*(module.landscape(9, BOX, 41, weights) for module in modules), np.inf)
        for weights in [(1, 1), (1, 0.3), (0.3, 1), (1, 0.05)]
    ]
    assert max(distances) == pytest.approx(0.2)


@seeds
def test_proposition_54_snapping_grades(seed):
    _, points, values, landscape = example(seed)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    snapped = landscape(explorer.DistanceMatrix(np.ceil(distances / 0.1) * 0.1), np.ceil(values / 0.1) * 0.1)
    assert 0 < explorer.distance(landscape(), snapped, np.inf) <= 0.1 + 1e-12


def test_example_3():
    m = explorer.rectangles([((0, 1), (10, 2)), ((4, 1), (6, 2))])
    n = explorer.rectangles([((0, 1), (6, 2)), ((4, 1), (10, 2))])
    box = [(0, 10), (0, 3)]
    np.testing.assert_allclose(m.landscape(2, box), n.landscape(2, box), atol=1e-14)
    assert m.landscape(2, box).max() == pytest.approx(0.5)
    for module, height in (m, 0.5), (n, 0.1):
        assert module.landscape(1, box, 3, (0.1, 1)).sel(k=1, x1=5, x2=1.5) == pytest.approx(height)


def test_no_phantom_peak_in_the_third_landscape():
    bars = [(0, 5), (0, 3), (1, 5), (3, 4), (4, 6), (1.5, 4)]
    module = explorer.rectangles([((birth, -99), (death, 99)) for birth, death in bars])
    third = module.landscape(3, [(0, 6), (0, 0)], 13).values[2, :, 0]
    np.testing.assert_allclose(third, [0, 0, 0, 0.5, 1, 1, 1, 0.5, 0, 0.5, 0, 0, 0])
