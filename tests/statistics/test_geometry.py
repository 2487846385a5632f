import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import explorer
from explorer.errors import InputError
from explorer.experiments import synthetic
from explorer.statistics import distance_matrix, interleaving_lower_bound, kernel, mean_landscape, sample_map


def pyramid(left, weights=None):
    """Of height 1 on a square of side 2: ∫ λ = 4/3 and ∫ λ² = 2/3."""
    return explorer.rectangles([((left, 0), (left + 2, 2))]).landscape(
        1, [(0, 4), (0, 2)], (401, 201), weights
    )


def test_distances_kernel_and_mean_of_two_pyramids():
    both = [pyramid(0), pyramid(2)]
    for p, expected in (1, 8 / 3), (2, (4 / 3) ** 0.5), (np.inf, 1):
        np.testing.assert_allclose(distance_matrix(both, p), [[0, expected], [expected, 0]], rtol=1e-3)
    np.testing.assert_allclose(kernel(both), np.eye(2) * 2 / 3, atol=1e-3)
    assert float(mean_landscape(both).max()) == pytest.approx(0.5)


def test_landscapes_at_other_weights_are_refused():
    with pytest.raises(InputError, match="incomparable"):
        distance_matrix([pyramid(0), pyramid(2, (1, 0.5))])


def test_the_map_recovers_points_of_a_plane():
    distances = pdist(np.random.default_rng(0).random((9, 2)))
    np.testing.assert_allclose(pdist(sample_map(squareform(distances))), distances)


def test_weights_raise_the_lower_bound_on_example_3():
    m = explorer.rectangles([((0, 1), (10, 2)), ((4, 1), (6, 2))])
    n = explorer.rectangles([((0, 1), (6, 2)), ((4, 1), (10, 2))])
    box = [(0, 10), (1, 2)]
    assert interleaving_lower_bound(m, n, box=box, weights=[(1, 1)]) == pytest.approx(0, abs=1e-12)
    # Both are 1/2-interleaved with zero, and with each other.
    assert 0.4 - 1e-9 <= interleaving_lower_bound(m, n, box=box) <= 0.5


@pytest.mark.parametrize(
    ("curvature", "cosine", "rank"), [(1, np.cos, 3), (-1, np.cosh, 3), (0, np.square, 4)]
)
def test_discs_have_their_curvature(curvature, cosine, rank):
    # The cosines of distances on a sphere are inner products in 3-space; likewise for the hyperboloid.
    distances = synthetic.disc(curvature, np.random.default_rng(0), 1500).distances
    assert np.linalg.matrix_rank(cosine(distances[:50, :50]), 1e-8) == rank
    assert 1.95 < distances.max() <= 2
    area = {1: lambda r: 1 - np.cos(r), -1: lambda r: np.cosh(r) - 1, 0: np.square}[curvature]
    middle = distances[distances.max(axis=1).argmin()]
    assert (middle < 0.7).mean() == pytest.approx(area(0.7) / area(1), abs=0.04)
