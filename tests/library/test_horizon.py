"""Function-Rips with no cap, by horizons: against the oracle, and against bitsets on thousands of points."""

from functools import partial
from importlib import import_module
from itertools import product

import numpy as np
import pytest
from cases import assert_equals_oracle, random_values, random_weights
from scipy.spatial.distance import cdist

import explorer
from explorer.filtrations.batches import modules_of
from explorer.modules import horizon


def circle(angles):
    return np.c_[np.cos(angles), np.sin(angles)]


def lattice(rng, size, dimension=2):
    return rng.permutation(list(product(range(int(size ** (1 / dimension)) + 2), repeat=dimension)))[:size]


CLOUDS = {
    "uniform": lambda rng, n: rng.random((n, 2)),
    "pixels": lambda rng, n: rng.integers(0, 3 * n**0.5, (n, 2)),
    "offset": lambda rng, n: 1e7 + rng.integers(0, 3 * n**0.5, (n, 2)) / 10,
    "lattice": lattice,
    "tenths": lambda rng, n: lattice(rng, n) * 0.1,
    "hexagons": lambda rng, n: lattice(rng, n) @ [[1, 0], [0.5, 3**0.5 / 2]],
    "coincident": lambda rng, n: rng.random((n // 2, 2))[rng.integers(0, n // 2, n)],
    "nearly coincident": lambda rng, n: (
        lattice(rng, n // 2)[rng.integers(0, n // 2, n)] + rng.choice([0, 1e-200, 2e-16, 1e-12, 1e-8], (n, 2))
    ),
    "line": lambda rng, n: rng.integers(0, 2 * n, (n, 1)) * [0.6, 0.8],
    "one coordinate": lambda rng, n: rng.random((n, 1)),
    "circle": lambda rng, n: circle(np.linspace(0, 2 * np.pi, n)),
    "two circles": lambda rng, n: (
        circle(np.arange(n) * 4 * np.pi / n) * (1 + (np.arange(n) >= n / 2))[:, None]
    ),
    "space": lambda rng, n: rng.random((n, 3)),
    "cubes": partial(lattice, dimension=3),
    "sphere": lambda rng, n: (points := rng.normal(size=(n, 3))) / np.linalg.norm(points, axis=1)[:, None],
}


@pytest.fixture(autouse=True)
def always_by_horizons(monkeypatch):
    monkeypatch.setattr(import_module("explorer.filtrations.function_rips"), "FEW_IN_SPACE", 0)
    monkeypatch.setattr(
        import_module("explorer.filtrations.function_rips"), "PAIR_SECONDS", {True: 0, False: 0}
    )


def cloud(kind, size, seed):
    rng = np.random.default_rng([list(CLOUDS).index(kind), seed])
    points = CLOUDS[kind](rng, size).astype(float)
    return rng, points, cdist(points, points)


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("kind", CLOUDS)
def test_small_clouds_equal_the_oracle(reference, kind, degree):
    highest = 0
    for seed in range(3):
        rng, points, distances = cloud(kind, 26, seed)
        size = distances.max()
        values, cap = random_values(rng, len(points)) * size / 10, 0.4 * size if seed == 2 else np.inf
        filtration = explorer.function_rips(points, values, max_scale=cap)
        assert filtration._horizon
        barcode = partial(reference.function_rips_barcode, distances, values, degree, max_scale=cap)
        box = [(0.05 * size, 0.5 * size), (0.1 * size, 0.5 * size)]
        found = assert_equals_oracle(filtration.homology(degree), barcode, box, random_weights(rng), 9)
        highest = max(highest, found)
    assert (highest > 0) == (degree == 0 or kind not in ("line", "one coordinate"))


@pytest.mark.parametrize("kind", CLOUDS)
@pytest.mark.slow
def test_thousands_of_points_give_the_betti_numbers_and_landscapes_of_bitsets(monkeypatch, kind):
    monkeypatch.setattr(horizon, "RELATIONS_A_JOB", 300)
    # On these, most pairs of points see each other.
    rng, points, distances = cloud(kind, 600 if "circle" in kind or kind == "sphere" else 2000, 0)
    functions = np.sort(distances)[:, 10], rng.integers(0, 5, len(points)) * 1.0, points[:, 0]
    for degree, values in (
        (0, functions[0]),
        (1, functions[0]),
        (1, functions[1 + list(CLOUDS).index(kind) % 2]),
    ):
        ours = explorer.function_rips(points, values)
        assert ours._horizon
        ours = ours.homology(degree)
        theirs = explorer.function_rips(explorer.DistanceMatrix(distances), values).homology(degree)
        for mine, other in zip(ours.betti_numbers(), theirs.betti_numbers(), strict=True):
            np.testing.assert_array_equal(*(grades[np.lexsort(grades.T)] for grades in (mine, other)))
        grid = 5, theirs.default_box(), 15, "fit"
        np.testing.assert_array_equal(ours.landscape(*grid), theirs.landscape(*grid))


@pytest.mark.parametrize("size", [3000, 3001, 10_000])
@pytest.mark.slow
def test_a_noisy_circle_has_its_peak_at_any_size(size):
    rng = np.random.default_rng(size)
    points = circle(rng.uniform(0, 2 * np.pi, size)) + rng.normal(0, 0.04, (size, 2))
    landscape = explorer.function_rips(points).homology(1).landscape(1)
    # The loop is born at once, and dies at √3 times the radius of the hole, which noise makes about 0.87.
    assert landscape.attrs["max_scale"] == np.inf
    assert float(landscape.max()) == pytest.approx(0.87 * 3**0.5 / 2, abs=0.06)


@pytest.mark.parametrize("diameter", [300, 1000])
def test_a_slides_peak_measures_its_void(diameter):
    points = np.random.default_rng(0).uniform(-1500, 1500, (9000, 2))
    module = explorer.function_rips(points[np.hypot(*points.T) > diameter / 2]).homology(1)
    landscape = module.landscape(1, weights="fit")
    # Half of a life from the cells' spacing, about 40, to √3 times the radius and a little more.
    half_life = float(landscape.max()) / landscape.attrs["weights"][0]
    assert half_life == pytest.approx((3**0.5 * (diameter / 2 + 8) - 40) / 2, abs=15)


def test_the_real_slide_has_the_presentation_of_the_uncapped_bitsets(shared):
    module = explorer.function_rips(
        explorer.read(shared / "data" / "immune" / "hypoxic_region.csv")
    ).homology()
    assert (len(module.generators), len(module.relations)) == (9_910, 14_739)
    assert float(module.landscape(1, [(0, 1500)] * 2).max()) == pytest.approx(131.1, abs=0.05)


@pytest.mark.parametrize("kind", ["uniform", "pixels", "space", "cubes"])
@pytest.mark.slow
def test_a_tree_of_three_levels_gives_the_betti_numbers_of_bitsets(kind):
    points = CLOUDS[kind](np.random.default_rng(1), 9000).astype(float)
    cap, four = 0.17 * np.ptp(points) / (5 - points.shape[1]) ** 1.5, ((0, 0), (0, 4 - points.shape[1]))
    values = explorer.function_rips(points).values
    ours, theirs = (
        explorer.function_rips(own, values, max_scale=cap) for own in (points, np.pad(points, four))
    )
    assert ours._horizon and not theirs._horizon
    for mine, other in zip(ours.homology(1).betti_numbers(), theirs.homology(1).betti_numbers(), strict=True):
        np.testing.assert_array_equal(*(grades[np.lexsort(grades.T)] for grades in (mine, other)))


@pytest.mark.parametrize("cap", [None, 0.7])
def test_clouds_that_are_presented_together_equal_the_oracle(oracle, cap):
    kinds = [kind for kind in CLOUDS if cloud(kind, 20, 0)[1].shape[1] == 2]
    clouds = [points / distances.max() for _, points, distances in (cloud(kind, 20, 0) for kind in kinds)]
    rng = np.random.default_rng(0)
    values = [random_values(rng, len(points)) / 10 for points in clouds]
    filtrations = [explorer.function_rips(*own, max_scale=cap) for own in zip(clouds, values, strict=True)]
    for points, own, modules in zip(clouds, values, modules_of(filtrations, [0, 1]), strict=True):
        for module in modules:
            barcode = partial(
                oracle.function_rips_barcode,
                cdist(points, points),
                own,
                module.degree,
                max_scale=cap or np.inf,
            )
            assert_equals_oracle(module, barcode, [(0.05, 0.5), (0.1, 0.5)], random_weights(rng), 3)
    assert sum(each._stacked is not None for each in filtrations) >= len(kinds) - 1


@pytest.mark.parametrize("kind", ["pixels", pytest.param("space", marks=pytest.mark.slow)])
def test_clouds_that_share_places_and_fill_groups_exactly_stay_apart(kind):
    """In four dimensions, each is presented by bitsets."""
    rng, sizes = np.random.default_rng(3), np.array([1, 1, 64, 65, 2, 4097, 128, 63])
    every = np.unique(CLOUDS[kind](rng, 5000), axis=0).astype(float)
    clouds, cap = (
        [rng.permutation(every[:size]) for size in sizes],
        0.06 * np.ptp(every) * (every.shape[1] - 1),
    )
    ranks = np.arange(sizes.sum(), dtype=float)
    together = horizon.Horizon(np.vstack(clouds), ranks, cap, sizes)
    apart = [
        explorer.function_rips(np.pad(points, ((0, 0), (0, 2))), own, max_scale=cap)
        for points, own in zip(clouds, np.split(ranks, sizes.cumsum()[:-1]), strict=True)
    ]
    for degree in 0, 1:
        theirs = zip(*(each.homology(degree).betti_numbers()[:2] for each in apart), strict=True)
        for mine, others in zip(together.presentation(degree)[:2], theirs, strict=True):
            assert len(mine) > 100
            np.testing.assert_allclose(*(own[np.lexsort(own.T)] for own in (mine, np.vstack(others))), 1e-12)
