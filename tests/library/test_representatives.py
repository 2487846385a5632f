from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from algebra import in_span
from cases import SPACES, random_space, random_values, random_weights
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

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
def test_the_loop_is_one_curve_at_x_and_first_a_boundary_at_death(kind, build):
    def chain(pairs):
        return sum(1 << (24 * int(min(pair)) + int(max(pair))) for pair in pairs)

    found = list(lines(kind, build, 1))
    assert found
    for loop, edges in found:
        assert len(set(loop.vertices)) == len(loop.vertices) > 3
        np.testing.assert_array_equal(loop.cells, np.c_[loop.vertices, np.roll(loop.vertices, -1)])
        assert loop.birth - 1e-12 <= edges[tuple(loop.cells.T)].max() <= 0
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
    assert (loop.birth, loop.death) == (-1, 3)
    assert loop.vertices.tolist() in ([0, 1, 2, 5, 8, 7, 6, 3], [0, 3, 6, 7, 8, 5, 2, 1])
    assert filtration.representative(1, (1, 1), k=2) is None
    assert filtration.representative(1, (5, 5)) is None


def winding_and_area(places):
    z = places @ (1, 1j)
    return abs(round(np.angle(np.roll(z, 1) / z).sum() / 2 / np.pi)), abs(
        (np.roll(z, 1) * z.conj()).imag.sum()
    ) / 2


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("count", "radius"), [(600, 200), (3000, 130)])
def test_the_loop_of_a_round_void_hugs_it(count, radius, seed):
    points = np.random.default_rng(seed).uniform(-500, 500, (count, 2))
    points = points[np.hypot(*points.T) > radius]
    filtration = explorer.function_rips(points)
    peak = explorer.peaks(filtration.homology(1).landscape(weights="fit"))[0]
    loop = filtration.representative(1, peak.point, "fit")
    assert min(-loop.birth, loop.death) == pytest.approx(peak.height)
    winding, area = winding_and_area(points[loop.vertices])
    assert winding == 1
    assert 0.8 < area / (np.pi * radius**2) < 1.5


def test_each_of_two_voids_that_were_one_has_its_own_loop():
    # The wall between them enters last, so at its birth the larger void's cycle goes round both.
    points = np.random.default_rng(0).uniform(-500, 500, (2500, 2))
    centres, radii = np.array([(-170, 0), (180, 0)]), (190, 120)
    points = points[(cdist(points, centres) > radii).all(axis=1)]
    filtration = explorer.function_rips(points, 60.0 * (np.hypot(*points.T) < 150))
    for k in 1, 2:
        loop = filtration.representative(1, (130, 200), k=k)
        windings = [winding_and_area(points[loop.vertices] - centre)[0] for centre in centres]
        assert windings == ([1, 0] if loop.death > 150 else [0, 1])


def test_rows_are_those_of_the_table_when_some_have_no_value():
    angles = np.arange(8) * np.pi / 4
    table = pd.DataFrame({"x": np.r_[9, 8, np.cos(angles)], "y": np.r_[9, 8, np.sin(angles)], "f": 0.0})
    table.loc[[0, 1], "f"] = np.nan
    loop = explorer.function_rips(explorer.read(table), "f").representative(1, (1.1, 1))
    around = [3, 4, 5, 6, 7, 8, 9, 10]
    assert loop.rows.tolist() in (around, around[:1] + around[:0:-1])
