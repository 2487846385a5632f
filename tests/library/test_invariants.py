"""Betti numbers, the Hilbert function and ranks, against plain linear algebra."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from algebra import Homology, rips_simplices
from cases import random_complex, random_space

import explorer


def counted(module):
    return [Counter(map(tuple, grades.tolist())) for grades in module.betti_numbers()]


def assert_koszul(module, homology, size):
    found = counted(module)
    for grade in product(range(size), repeat=2):
        assert tuple(counts.pop(grade, 0) for counts in found) == homology.betti(grade)
    assert not any(found)


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_betti_numbers_of_complexes(seed, degree):
    simplices = random_complex(np.random.default_rng(seed), 6)
    assert_koszul(explorer.simplicial_complex(simplices).homology(degree), Homology(simplices, degree), 9)


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_betti_numbers_of_rips_with_ties(seed, degree):
    rng = np.random.default_rng(seed)
    distances = np.triu(rng.integers(1, 6, (10, 10)), 1)
    distances, values = distances + distances.T, rng.integers(0, 4, 10)
    module = explorer.function_rips(explorer.DistanceMatrix(distances), values).homology(degree)
    assert_koszul(module, Homology(rips_simplices(distances, values, degree + 1), degree), 6)


@pytest.mark.parametrize("degree", [0, 1])
def test_betti_numbers_of_degree_rips(degree):
    distances = np.triu(np.random.default_rng(1).integers(1, 9, (9, 9)), 1)
    distances += distances.T
    reach = np.sort(distances)
    simplices = [
        (simplex, [(max(scale, reach[list(simplex), d].max()), -d) for d in range(9)])
        for simplex, (scale, _) in rips_simplices(distances, np.zeros(9), degree + 1)
    ]
    found, homology = (
        counted(explorer.degree_rips(explorer.DistanceMatrix(distances)).homology(degree)),
        Homology(simplices, degree),
    )
    assert found[0]
    for scale, d in product(range(9), repeat=2):
        assert tuple(counts[scale, d] for counts in found) == homology.betti((scale, -d))


def test_betti_numbers_worked_by_hand():
    assert counted(explorer.rectangles([((0, 1), (10, 2))])) == [
        {(0, 1): 1},
        {(10, 1): 1, (0, 2): 1},
        {(10, 2): 1},
    ]
    # A vertex with two grades is two generators that become one; a hollow triangle is free.
    assert counted(explorer.simplicial_complex([([0], [(1, 0), (0, 1)])]).homology(0)) == [
        {(1, 0): 1, (0, 1): 1},
        {(1, 1): 1},
        {},
    ]
    hollow = [([v], (0, 0)) for v in range(3)] + [([0, 1], (2, 0)), ([1, 2], (0, 3)), ([0, 2], (1, 1))]
    assert counted(explorer.simplicial_complex(hollow).homology(1)) == [{(2, 3): 1}, {}, {}]


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
@pytest.mark.parametrize("degree", [0, 1])
def test_hilbert_function_and_ranks(degree, backend):
    simplices = random_complex(np.random.default_rng(degree))
    axes = [explorer.Axis("up"), explorer.Axis("down", downward=True)]
    module = explorer.simplicial_complex([(s, grades * (1, -1)) for s, grades in simplices], axes).homology(
        degree, backend
    )
    homology, box, a = Homology(simplices, degree), [(0, 7), (-7, 0)], np.array([3, 2])
    dimensions, ranks = module.hilbert_function(box, 8), module.rank_function((3, -2), box, 8)
    assert ranks.max() > 0
    for b in product(range(8), repeat=2):
        at = {"up": b[0], "down": -b[1]}
        assert dimensions.sel(at) == homology.rank(b, b)
        assert ranks.sel(at) == (homology.rank(a, b) if (a <= b).all() else 0)
        if (a <= b).all():
            assert module.rank((3, -2), (b[0], -b[1])) == homology.rank(a, b)
    with pytest.raises(explorer.InputError, match="down to be at least"):
        module.rank((1, -2), (2, -1))


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
def test_nothing_is_counted_past_the_cap(backend):
    rng = np.random.default_rng(2)
    (space, distances), values = random_space(rng, "plane", 14), rng.uniform(0, 1, 14)
    homology = Homology(rips_simplices(distances, values, 1), 0)
    dimensions = (
        explorer.function_rips(space, values, max_scale=1)
        .homology(0, backend)
        .hilbert_function([(0, 1.5), (0, 1)], 4)
    )
    for i, j in np.ndindex(4, 4):
        assert dimensions[i, j] == (homology.rank((i / 2, j / 3), (i / 2, j / 3)) if i <= 2 else 0)
