from functools import partial
from itertools import combinations

import numpy as np
import pytest
from cases import assert_equals_oracle, random_complex, random_weights
from scipy.stats import gaussian_kde, multivariate_normal

import explorer

BACKENDS = ["presentation", "gudhi"]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_complexes_with_several_grades_a_simplex(reference, degree, backend):
    rng = np.random.default_rng(degree)
    for _ in range(8):
        simplices = random_complex(rng)
        module = explorer.simplicial_complex(simplices[::-1]).homology(degree, backend)
        assert_equals_oracle(
            module,
            partial(reference.complex_barcode, simplices, degree),
            [(0.3, 7), (0.1, 7)],
            random_weights(rng),
            4,
        )


def test_a_complex_in_three_parameters(reference):
    rng = np.random.default_rng(0)
    simplices = random_complex(rng, parameters=3)
    module = explorer.simplicial_complex(simplices).homology(1)
    assert (
        assert_equals_oracle(
            module, partial(reference.complex_barcode, simplices, 1), [(2, 6.5)] * 3, (1, 0.5, 0.7), 3
        )
        > 0
    )


@pytest.mark.parametrize(("parameters", "backend"), [(2, "presentation"), (2, "gudhi"), (3, "auto")])
@pytest.mark.parametrize("degree", [0, 1, 2])
def test_the_chain_complex_of_a_simplicial_one_has_its_homology(reference, degree, parameters, backend):
    rng = np.random.default_rng(degree)
    simplices = [(simplex, grades.min(axis=0)) for simplex, grades in random_complex(rng, 8, parameters, 1)]
    blocks = [[pair for pair in simplices if len(pair[0]) == size] for size in range(1, 5)]
    place = {simplex: i for block in blocks for i, (simplex, _) in enumerate(block)}
    boundaries = [
        [[place[face] for face in combinations(simplex, len(simplex) - 1) if face] for simplex, _ in block]
        for block in blocks
    ]
    module = explorer.chain_complex([[grade for _, grade in block] for block in blocks], boundaries).homology(
        degree, backend
    )
    assert_equals_oracle(
        module,
        partial(reference.complex_barcode, simplices, degree),
        [(0.5, 7.5)] * parameters,
        random_weights(rng, parameters),
        4,
    )


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("shape", [(2, 7, 6), (2, 1, 9), (2, 1, 1), (2, 9, 9)])
def test_images(reference, shape, degree, backend):
    rng = np.random.default_rng(shape)
    channels = rng.integers(0, 5, shape) if shape[1] < 9 else rng.uniform(0, 5, shape)
    module = explorer.cubical(explorer.Image(channels), reverse=(False, True)).homology(degree, backend)
    barcode = partial(reference.image_barcode, channels * np.array([1, -1])[:, None, None], degree)
    highest = assert_equals_oracle(module, barcode, [(1.5, 5.3), (-1, 3.5)], random_weights(rng))
    assert highest > 0 or shape[1] == 1


@pytest.mark.parametrize("parameters", [1, 3])
def test_images_of_other_numbers_of_channels(reference, parameters):
    channels = np.random.default_rng(1).uniform(0, 1, (parameters, 6, 6))
    module = explorer.cubical(explorer.Image(channels)).homology(0)
    assert (
        assert_equals_oracle(
            module,
            partial(reference.image_barcode, channels, 0),
            [(0.3, 1)] * parameters,
            (1,) * parameters,
            3,
        )
        > 0
    )
    assert module.landscape(weights="fit").ndim == parameters + 1


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("dimension", "mesh", "degree"), [(1, (30, 6), 0), (2, (7, 3), 0), (2, (7, 3), 1)])
def test_the_density_surface(reference, dimension, mesh, degree, backend):
    angles = np.linspace(0, 2 * np.pi, 13)[1:] + np.random.default_rng(0).normal(0, 0.1, 12)
    points = np.c_[np.cos(angles), np.sin(angles)][:, :dimension]
    surface = explorer.density_surface(points, bandwidths=(0.3, 0.6), mesh=mesh)
    simplices, means = surface.top_simplices()
    barcode = partial(
        reference.complex_barcode, list(zip(simplices.tolist(), means * (1, -1), strict=True)), degree
    )
    box = [(0.35, 0.6), (0.15 * means[:, 1].max(), 0.8 * means[:, 1].max())]
    assert assert_equals_oracle(surface.homology(degree, backend), barcode, box, (0.5, 1), 3) > 0


def test_the_surface_holds_gaussian_density_estimates_and_covers_its_mesh():
    rng = np.random.default_rng(0)
    values = rng.normal(30, 4, 22)
    surface = explorer.density_surface(values, mesh=(40, 5))
    for bandwidth, row in zip(surface.bandwidths, surface.density, strict=True):
        np.testing.assert_allclose(row, gaussian_kde(values, bandwidth)(surface.nodes[0]), atol=1e-12)
    simplices, means = surface.top_simplices()
    assert len(np.unique(simplices, axis=0)) == 2 * 39 * 4
    np.testing.assert_allclose(
        means[0], [(0.01 + 2 * 0.15) / 3, surface.density[[0, 1, 1], [0, 0, 1]].mean()]
    )

    points = rng.normal(size=(9, 2))
    surface = explorer.density_surface(points, mesh=(5, 2))
    variance = 0.57**2 * points.var(axis=0, ddof=1).mean()
    node = surface.nodes[0][1], surface.nodes[1][3]
    assert surface.density[1, 1, 3] == pytest.approx(multivariate_normal(node, variance).pdf(points).mean())


@pytest.mark.parametrize(
    ("simplices", "words"),
    [
        ([([0], (0, 0)), ([0, 1], (1, 1))], "Simplex 2: the face 1 of 0 1 is missing"),
        (
            [([0], (0, 0)), ([1], [(2, 0), (0, 2)]), ([0, 1], (1, 1))],
            "Simplex 3: 0 1 enters before its face 1",
        ),
        ([([0, 0], (0, 0))], "all different"),
        ([([0], (0, np.nan))], "2 finite numbers"),
    ],
)
def test_a_complex_that_is_none_is_refused(simplices, words):
    with pytest.raises(explorer.InputError, match=words):
        explorer.simplicial_complex(simplices)


@pytest.mark.parametrize(
    ("grades", "boundaries", "words"),
    [
        ([[(1, 0)], [(0, 1)]], [[], [[0]]], "enters before row 0"),
        ([[(0, 0)], [(0, 1)]], [[], [[1]]], "names row 1"),
        ([[(0, 0)], [(0, 0)], [(0, 0)]], [[], [[0]], [[0]]], "boundary of its boundary"),
    ],
)
def test_a_chain_complex_that_is_none_is_refused(grades, boundaries, words):
    with pytest.raises(explorer.InputError, match=words):
        explorer.chain_complex(grades, boundaries)


@pytest.mark.parametrize("backend", BACKENDS)
def test_empty_complexes_are_zero(backend):
    for filtration in explorer.simplicial_complex([]), explorer.chain_complex([], []):
        assert not filtration.homology(0, backend).landscape().values.any()
