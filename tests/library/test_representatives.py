from itertools import combinations

import numpy as np
import pytest
from algebra import in_span
from cases import SPACES, random_space, random_values, random_weights
from scipy.sparse.csgraph import connected_components

import explorer


def lines(kind, build, degree):
    """Points where λ is not zero, with when each vertex and edge enters the line through them."""
    rng = np.random.default_rng(SPACES.index(kind))
    for cap in np.inf, 1.6, 2.5:
        space, distances = random_space(rng, kind, 24)
        values, weights = random_values(rng, 24), random_weights(rng)
        by_function = build == "function"
        filtration = (
            explorer.function_rips(space, values, max_scale=cap)
            if by_function
            else explorer.degree_rips(space, max_scale=cap)
        )
        landscape = filtration.homology(degree).landscape(2, [(0.1, 2.4), (0, 5)], 9, weights)
        for k, i, j in rng.permutation(np.argwhere(landscape.values > 1e-9))[:5]:
            x = np.linspace(0.1, 2.4, 9)[i], np.linspace(0, 5, 9)[j]
            if by_function:
                vertices = np.maximum(-x[0] * weights[0], (values - x[1]) * weights[1])
            else:
                vertices = np.maximum(
                    (np.sort(distances) - x[0]) * weights[0], (x[1] - np.arange(24)) * weights[1]
                ).min(axis=1)
            edges = np.maximum((distances - x[0]) * weights[0], np.maximum.outer(vertices, vertices))
            found = filtration.representative(degree, x, weights, k + 1)
            assert min(-found.birth, found.death) == pytest.approx(landscape.values[k, i, j])
            assert found.capped == (found.death == (cap - x[0]) * weights[0] < np.inf)
            np.testing.assert_array_equal(filtration.present_at(x), vertices <= 0)
            yield found, edges


@pytest.mark.parametrize("build", ["function", "degree"])
@pytest.mark.parametrize("kind", SPACES)
def test_the_loop_is_a_cycle_from_birth_and_first_a_boundary_at_death(kind, build):
    def chain(pairs):
        return sum(1 << (24 * int(min(pair)) + int(max(pair))) for pair in pairs)

    found = list(lines(kind, build, 1))
    assert found
    for loop, edges in found:
        assert not (np.bincount(loop.cells.ravel()) % 2).any()
        assert set(loop.vertices) == set(loop.cells.ravel())
        assert edges[tuple(loop.cells.T)].max() == pytest.approx(loop.birth)
        triangles = [
            (edges[np.ix_(t, t)].max(), chain(combinations(t, 2))) for t in combinations(range(24), 3)
        ]
        assert not in_span(chain(loop.cells), [edge for time, edge in triangles if time < loop.death - 1e-12])
        if not loop.capped and loop.death < np.inf:
            assert in_span(
                chain(loop.cells), [edge for time, edge in triangles if time <= loop.death + 1e-12]
            )


@pytest.mark.parametrize("build", ["function", "degree"])
@pytest.mark.parametrize("kind", ["plane", "lattice", "no metric"])
def test_the_cluster_is_the_component_of_the_bars_first_point(kind, build):
    found = list(lines(kind, build, 0))
    assert found
    for cluster, edges in found:
        component = connected_components(edges <= 0)[1]
        assert set(cluster.vertices) == set(np.flatnonzero(component == component[cluster.vertices[0]]))
        assert edges.diagonal()[cluster.vertices].min() == pytest.approx(cluster.birth)


def test_the_loop_of_an_image_goes_round_its_bright_pixel():
    channels = np.zeros((2, 3, 3))
    channels[:, 1, 1] = 4
    filtration = explorer.cubical(explorer.Image(channels))
    loop = filtration.representative(1, (1, 1))
    assert (loop.birth, loop.death, loop.vertices.tolist()) == (-1, 3, [0, 1, 2, 3, 5, 6, 7, 8])
    assert filtration.representative(1, (1, 1), k=2) is None
    assert filtration.representative(1, (5, 5)) is None
