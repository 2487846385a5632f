"""Interval modules, their distances, and ranks from landscapes, against the definitions on a lattice."""

from itertools import permutations, product

import numpy as np
import pytest

import explorer
from explorer.errors import InputError
from explorer.modules import axis_barcode


def holds(shape, x):
    return any(np.all(np.less_equal(a, x) & np.less(x, b)) for a, b in product(*shape))


def staircase(random, parameters=2, top=7):
    """With whole corners. Thin ones, whose overlaps fall apart, are common."""
    while True:
        lower = random.integers(0, top - 1, (random.integers(1, 4), parameters))
        upper = lower[random.integers(len(lower), size=3)] + random.integers(1, 6, (3, parameters))
        shape = lower.tolist(), upper[: random.integers(1, 4)].clip(max=top).tolist()
        try:
            explorer.intervals([shape])
        except InputError:
            continue
        return shape


def rank(shapes, a, b):
    return sum(holds(shape, a) and holds(shape, b) for shape in shapes)


@pytest.mark.parametrize("seed", range(8))
def test_ranks_and_landscapes_are_those_of_the_definition(seed):
    random, parameters = np.random.default_rng(seed), 3 if seed > 5 else 2
    shapes = [staircase(random, parameters, 5) for _ in range(3)]
    shapes.append(([[1] * parameters], [[np.inf] + [2] * (parameters - 1), [3] * parameters]))
    module = explorer.intervals(shapes)
    for _ in range(40):
        a = random.integers(0, 5, parameters)
        b = a + random.integers(0, 3, parameters)
        assert module.rank(a, b) == explorer.rank_from_landscapes(module, a, b) == rank(shapes, a, b)
    weights = np.array([1, 0.5, 1][:parameters])
    values = module.landscape(2, [(1, 4)] * parameters, 4, weights).values
    for node in np.ndindex(values.shape[1:]):
        x = np.add(node, 1)
        ranks = [rank(shapes, x - t / weights, x + t / weights) for t in np.arange(0.25, 3, 0.5)]
        assert values[:, *node] == pytest.approx([np.greater(ranks, k).sum() / 2 for k in (0, 1)])
    rest = [1.5] * (parameters - 1)
    bars = axis_barcode(module, 0, [0, *rest])
    for x in range(7):
        assert ((bars[:, 0] <= x) & (x < bars[:, 1])).sum() == rank(shapes, [x, *rest], [x, *rest])


def cells(shape):
    """In halves of a unit."""
    return {x for x in product(range(14), repeat=2) if holds(shape, np.divide(x, 2))} if shape else set()


def moved(x, shift):
    return x[0] + shift, x[1] + shift


def widest_map(source, target, shift):
    """Where a map can be 1: from everywhere, clear whatever keeps a square from commuting."""
    ones = {x for x in source if moved(x, shift) in target}
    while True:
        size = len(ones)
        for x, (i, j) in product(source, [(0, 1), (1, 0)]):
            y = x[0] + i, x[1] + j
            if moved(y, shift) in target and (x in ones) != (y in ones):
                ones -= {x, y}
        if len(ones) == size:
            return ones


def interleaving(a, b):
    a, b = cells(a), cells(b)
    for shift in range(15):
        f, g = widest_map(a, b, shift), widest_map(b, a, shift)
        if all(
            x in there and moved(x, shift) in back
            for own, there, back in [(a, f, g), (b, g, f)]
            for x in own
            if moved(x, 2 * shift) in own
        ):
            return shift / 2


def test_the_interleaving_distance_of_two_intervals():
    random, closer = np.random.default_rng(0), 0
    for _ in range(120):
        a = staircase(random)
        b = [(np.array(own) + random.integers(-1, 2, np.shape(own))).clip(0, 7).tolist() for own in a]
        try:
            m, n = explorer.intervals([a]), explorer.intervals([b])
        except InputError:
            continue
        expected = interleaving(a, b)
        assert explorer.bottleneck_distance(m, n) == expected, (a, b)
        scaled = (explorer.intervals([[np.multiply(own, 0.1) + 0.7 for own in shape]]) for shape in (a, b))
        assert explorer.bottleneck_distance(*scaled) == pytest.approx(expected / 10), (a, b)
        closer += expected < max(interleaving(a, None), interleaving(b, None))
    assert closer > 15


@pytest.mark.parametrize("seed", range(6))
def test_distances_over_all_matchings_and_proposition_34(seed):
    random = np.random.default_rng(seed)
    ours, theirs = ([staircase(random) for _ in range(count)] for count in (2, 3))
    m, n = explorer.intervals(ours), explorer.intervals(theirs)
    pairs = list(product(ours + [None] * 3, theirs + [None] * 2))
    costs = np.reshape([interleaving(a, b) for a, b in pairs], (5, 5))
    areas = np.reshape([len(cells(a) | cells(b)) / 4 for a, b in pairs], (5, 5))
    matchings = range(5), np.array(list(permutations(range(5))))
    bottleneck = costs[matchings].max(axis=1).min()
    assert explorer.bottleneck_distance(m, n) == explorer.wasserstein_distance(m, n, np.inf) == bottleneck
    assert explorer.wasserstein_distance(m, n, 5000) == pytest.approx(bottleneck, rel=1e-3)
    assert explorer.matching_distance(m, n, 0.1) <= bottleneck + 1e-9
    landscapes = [module.landscape(3, [(0, 7)] * 2, 141) for module in (m, n)]
    for p in 1, 2.5:
        plain, weighted = ((w * costs**p)[matchings].sum(axis=1).min() ** (1 / p) for w in (1, areas))
        assert explorer.wasserstein_distance(m, n, p) == pytest.approx(plain)
        assert explorer.wasserstein_distance(m, n, p, weighted=True) == pytest.approx(weighted)
        assert 0 < explorer.distance(*landscapes, p) <= weighted


def test_rectangles_empty_sums_and_infinite_corners():
    square, nothing = explorer.rectangles([((0, 0), (4, 4)), ((1, 1), (1, 9))]), explorer.intervals([])
    assert explorer.bottleneck_distance(square, explorer.intervals([((0, 1), (4, 4.5))])) == 1
    assert explorer.wasserstein_distance(square, nothing, 2, weighted=True) == pytest.approx(8)
    assert explorer.wasserstein_distance(nothing, nothing) == 0
    far = np.inf, np.inf
    quadrant, notched = explorer.rectangles([((0, 0), far)]), explorer.intervals([([(0, 3), (2, 0)], far)])
    assert explorer.bottleneck_distance(quadrant, notched) == 2
    assert explorer.wasserstein_distance(notched, notched, weighted=True) == 0
    assert explorer.wasserstein_distance(quadrant, square) == np.inf
    assert explorer.bottleneck_distance(notched, square) == np.inf
    cubes = [explorer.intervals([(lower, (9, 9, 9))]) for lower in [(0, 0, 0), [(0, 0, 2), (1, 1, 0)]]]
    assert explorer.bottleneck_distance(*cubes) == 1


def test_the_rank_from_one_array_of_landscapes():
    shapes = [([(0.1, 0.1)], [(5.1, 7.1)]), ([(1.1, 2.1), (2.1, 0.3)], [(6.1, 6.1)])]
    landscapes = explorer.intervals(shapes).landscape(3, [(0, 8)] * 2, 17, (1, 0.5))
    for x, y, r in product(range(7), range(5), range(3)):
        a, b = (x, y), (x + r, y + 2 * r)
        assert explorer.rank_from_landscapes(landscapes, a, b) == rank(shapes, a, b)
    for given, a, b, words in [
        (landscapes, (1, 1), (2, 2), "no line"),
        (landscapes, (1.1, 1), (2.1, 3), "nearest node"),
        (landscapes, (2, 3), (1, 1), "swap"),
        (landscapes[:1], (3, 3), (4, 5), "raise k"),
        (landscapes.values, (3, 3), (4, 5), "Give a module"),
    ]:
        with pytest.raises(InputError, match=words):
            explorer.rank_from_landscapes(given, a, b)


def test_the_rank_on_a_downward_axis_past_eight():
    points = np.c_[np.arange(20.0), np.zeros(20)]
    module = explorer.function_rips(points, np.arange(20.0), reverse=True).homology(0)
    assert explorer.rank_from_landscapes(module, (0, 8), (0.5, 3)) == 12
    assert explorer.rank_from_landscapes(module, (0, 8), (1, 8)) == 1


@pytest.mark.parametrize(
    ("corners", "words"),
    [
        ([([(0, 5), (5, 0)], [(1, 6), (6, 1)])], "not connected"),
        ([([(0, 0), (5, 5)], [(2, 2)])], "no rectangle"),
        ([([(0, 0)], [(2, 2, 2)])], "different lengths"),
        ([((0, 0), (1, 1)), ((0,), (1,))], "numbers of parameters"),
        ([1, 2], "such as"),
    ],
)
def test_refusals(corners, words):
    with pytest.raises(InputError, match=words):
        explorer.intervals(corners)


def test_distances_refuse_other_modules():
    square = explorer.rectangles([((0, 0), (1, 1))])
    with pytest.raises(InputError, match="matching_distance"):
        explorer.bottleneck_distance(square, explorer.function_rips(np.eye(3)).homology())
    with pytest.raises(InputError, match="1 or more"):
        explorer.wasserstein_distance(square, square, 0.5)
