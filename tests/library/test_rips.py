from functools import partial

import numpy as np
import pytest
from cases import SPACES, assert_equals_oracle, random_space, random_values, random_weights
from scipy.spatial.distance import cdist

import explorer
from explorer.filtrations.metric import Metric
from explorer.modules import flag
from explorer.modules.ordering import stable_order


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("kind", SPACES)
def test_function_rips_equals_the_oracle(reference, kind, degree, backend):
    rng = np.random.default_rng([SPACES.index(kind), degree])
    highest = 0
    for cap in (np.inf, 2.0, np.inf, 2.6):
        space, distances = random_space(rng, kind, 15 if degree == 2 else 22, void=degree == 2)
        values, reverse = random_values(rng, len(space)), bool(rng.integers(2))
        module = explorer.function_rips(space, values, reverse=reverse, max_scale=cap).homology(
            degree, backend
        )
        barcode = partial(
            reference.function_rips_barcode, distances, -values if reverse else values, degree, max_scale=cap
        )
        highest = max(
            highest, assert_equals_oracle(module, barcode, [(0.6, 2.55), (-1, 4)], random_weights(rng))
        )
    assert highest > 0


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("kind", SPACES)
def test_bitsets_of_several_words_agree_with_gudhi(kind, degree):
    rng = np.random.default_rng([SPACES.index(kind), degree])
    space, distances = random_space(rng, kind, 140 if degree == 1 else 80)
    cap = np.percentile(distances[(distances > 0) & (distances < np.inf)], 45)
    for filtration in (
        explorer.function_rips(space, rng.integers(0, 4, len(space)), max_scale=cap),
        explorer.degree_rips(space, max_scale=cap),
    ):
        grid = 8, [(0, cap), (0, 5)], 4, (1, 0.05)
        np.testing.assert_allclose(
            filtration.homology(degree).landscape(*grid),
            filtration.homology(degree, "gudhi").landscape(*grid),
            atol=1e-11,
        )
        if degree == 2:
            break


@pytest.mark.parametrize("degree", [2, 3])
def test_voids_of_spheres(reference, degree):
    rng = np.random.default_rng(degree)
    poles = np.vstack([np.eye(degree + 1), -np.eye(degree + 1)])
    points = np.resize(poles, (20, degree + 1)) + rng.normal(0, 0.12, (20, degree + 1))
    values = rng.uniform(0, 1, len(points))
    module = explorer.function_rips(points, values).homology(degree)
    barcode = partial(reference.function_rips_barcode, cdist(points, points), values, degree)
    assert assert_equals_oracle(module, barcode, [(1.3, 1.9), (0.5, 1.4)], (1, 0.6), resolution=6) > 0.02


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("as_matrix", [False, True])
def test_many_tiles_give_the_same_values(oracle, monkeypatch, degree, as_matrix):
    monkeypatch.setattr(flag, "TILE", 16)
    monkeypatch.setattr(flag, "EDGES_A_JOB", 200)
    monkeypatch.setattr(flag, "CHAINS_A_JOB", 10)
    rng = np.random.default_rng(degree)
    points = rng.uniform(0, 1, (260, 3)) * (14, 1.3, 1.3)
    values, distances = np.round(rng.uniform(0, 1, len(points)), 1), cdist(points, points)
    space = explorer.DistanceMatrix(distances) if as_matrix else explorer.PointCloud(points)
    module = explorer.function_rips(space, values, max_scale=1.1).homology(degree)
    barcode = partial(oracle.function_rips_barcode, distances, values, degree, max_scale=1.1)
    assert (
        assert_equals_oracle(module, barcode, [(0.5, 1.0), (0.6, 1.2)], (1, 0.7), resolution=3) > 0
        or degree == 2
    )
    assert not module.is_zero


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("kind", SPACES)
def test_degree_rips_equals_the_oracle(reference, kind, degree, backend):
    rng = np.random.default_rng([SPACES.index(kind), degree])
    highest = 0
    for cap, size in (np.inf, 18), (2.0, 44), (np.inf, 30):
        space, distances = random_space(rng, kind, size)
        module = explorer.degree_rips(space, max_scale=cap).homology(degree, backend)
        barcode = partial(reference.degree_rips_barcode, distances, degree, max_scale=cap)
        weights = (1, rng.choice([1, 0.37, 0.1, 0.03]))
        highest = max(highest, assert_equals_oracle(module, barcode, [(0.6, 2.5), (-1, 11)], weights))
    assert highest > 0


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
@pytest.mark.parametrize("degree", [0, 1])
def test_a_coarser_degree_axis_is_exact_for_its_steps_and_recorded(oracle, degree, backend):
    space, distances = random_space(np.random.default_rng(3), "plane", 35)
    module = explorer.degree_rips(space, degree_step=3).homology(degree, backend)
    barcode = partial(oracle.degree_rips_barcode, distances, degree, step=3)
    assert assert_equals_oracle(module, barcode, [(0.5, 2), (0, 9)], (1, 0.1)) > 0
    assert module.landscape(1, resolution=2).attrs["degree_step"] == 3


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
def test_three_parameters(reference, degree, backend):
    rng = np.random.default_rng(degree)
    space, distances = random_space(rng, "plane", 25)
    values = rng.uniform(0, 1, (25, 2))
    filtration = explorer.function_rips(space, values, reverse=(False, True), max_scale=2.5)
    module = filtration.homology(degree, backend)
    assert module.backend == backend
    barcode = partial(reference.function_rips_barcode, distances, values * (1, -1), degree, max_scale=2.5)
    assert (
        assert_equals_oracle(module, barcode, [(1, 2), (0.5, 1.5), (-0.5, 0.5)], (0.8, 1, 0.5), resolution=4)
        > 0
    )


def test_the_real_region_has_the_betti_numbers_of_multipers_and_the_oracles_values(shared, reference):
    rows = np.loadtxt(shared / "data" / "immune" / "cd68_region_17.txt", skiprows=4)
    module = explorer.function_rips(rows[:, :2], rows[:, 2], max_scale=1).homology(1)
    assert [len(grades) for grades in module.betti_numbers()[:2]] == [539, 787]
    # Below a cap of 0.3 the literal oracle is quick, and differs only by the cap's ramp.
    landscape = module.landscape(5, [(0.08, 0.14), (0.15, 0.3)], 2, (1, 0.37))
    bars = reference.function_rips_barcode(
        cdist(rows[:, :2], rows[:, :2]), rows[:, 2], 1, (0.14, 0.3), (1, 0.37), 0.3
    )
    np.testing.assert_allclose(landscape.values[:, 1, 1], reference.heights(bars, 5), atol=1e-10)
    assert landscape.values[4, 1, 1] > 0


@pytest.mark.parametrize("cap", [0, 1, 2.5, np.inf])
@pytest.mark.parametrize("shape", [(60,), (40, 3), (4, 30, 4)])
def test_slabs_list_each_edge_once(monkeypatch, shape, cap):
    monkeypatch.setattr("explorer.filtrations.metric.POINTS_A_SLAB", 5)
    rng = np.random.default_rng(0)
    points, numbering = 1e6 + rng.integers(0, shape, (300, len(shape))), rng.permutation(300)
    distances = cdist(points[numbering], points[numbering])
    ends, lengths = Metric(explorer.PointCloud(points)).edges(cap, numbering)
    np.testing.assert_array_equal(ends, np.argwhere(np.tril(distances <= cap, -1)))
    np.testing.assert_array_equal(lengths, distances[tuple(ends.T)])


def test_edges_sort_as_a_stable_argsort_would():
    rng = np.random.default_rng(0)
    lengths = rng.integers(0, 9, 5000) * (1 + rng.integers(0, 40, 5000) * 2.0**-52)
    np.testing.assert_array_equal(stable_order(lengths), np.argsort(lengths, kind="stable"))


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
@pytest.mark.parametrize("build", [explorer.function_rips, explorer.degree_rips])
@pytest.mark.parametrize("size", [0, 1, 2])
def test_too_few_points_for_a_loop_give_zeros(build, size, backend):
    points = np.arange(2.0 * size).reshape(size, 2)
    for data in explorer.PointCloud(points), explorer.DistanceMatrix(cdist(points, points)):
        module = build(data).homology(1, backend)
        assert module.is_zero == (backend == "presentation")
        for weights in None, "fit":
            assert not module.landscape(weights=weights).values.any()
        assert module.barcode_along((1, 1)).shape == (0, 2)
        assert len(build(data).homology(0, backend).barcode_along((0, 9), (1, 0.001))) == size


def test_a_bar_alive_at_the_cap_ends_there():
    square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    for cap, death in (None, 2**0.5), (1.25, 1.25):
        for backend in "presentation", "gudhi":
            module = explorer.function_rips(square, np.zeros(4), max_scale=cap).homology(1, backend)
            np.testing.assert_allclose(module.barcode_along((0, 5)), [[1, death]])
            np.testing.assert_allclose(
                module.landscape(1, [(1.2, 3), (5, 6)], 2)[0, :, 0], [min(0.2, death - 1.2), 0]
            )
