"""The matching distance, and lines parallel to an axis, against literal barcodes and gudhi's bottleneck."""

import pickle
from itertools import product

import gudhi.hera
import literal
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import explorer
from explorer.errors import Cancelled, InputError
from explorer.modules import axis_barcode
from explorer.modules.matching import FEW_GENERATORS
from explorer.progress import Watcher


def cloud(seed, count=12):
    random = np.random.default_rng(seed)
    angles = random.uniform(0, 2 * np.pi, count)
    points = np.c_[np.cos(angles), np.sin(angles)] + random.normal(0, 0.1, (count, 2))
    return points, random.random(count) * (1 + seed % 3)


@pytest.mark.parametrize(
    ("seed", "degree", "cap", "sign"),
    [(0, 1, np.inf, 1), (2, 0, np.inf, 1), (4, 1, 1.5, -1), (6, 0, 0.8, 1), (8, 1, np.inf, -1)],
)
@pytest.mark.slow
def test_the_line_attains_it_and_no_line_beats_it(seed, degree, cap, sign):
    clouds = cloud(seed), cloud(seed + 1)
    m, n = (
        explorer.function_rips(points, sign * values, reverse=sign < 0, max_scale=cap).homology(degree)
        for points, values in clouds
    )

    def on_line(point, weights):
        bars = (literal.function_rips_barcode(cdist(p, p), f, degree, point, weights, cap) for p, f in clouds)
        return gudhi.bottleneck_distance(*bars, 0)

    found, rough = explorer.matching_distance(m, n, 0.002), explorer.matching_distance(n, m, 0.2)
    assert found > 0.02 and found.error == 0.002
    assert on_line(np.multiply(found.point, (1, sign)), found.weights) == pytest.approx(found, abs=1e-9)
    assert found <= rough + rough.error and rough <= found + found.error
    slopes = [(1, 1), (1, 0.7), (0.7, 1), (1, 0.3), (0.3, 1), (1, 0.05), (0.05, 1)]
    assert max(on_line((1, y), w) for y, w in product(np.linspace(-2, 5, 29), slopes)) <= found + found.error


@pytest.mark.parametrize("seed", range(10))
def test_a_rough_bound_holds_for_rectangles(seed):
    random = np.random.default_rng(seed)
    lower = random.random((2, 4, 2))
    upper = lower + 2 * random.random((2, 4, 2))
    m, n = (explorer.rectangles(np.stack(pair, axis=1)) for pair in zip(lower, upper, strict=True))
    found, most = explorer.matching_distance(m, n, 0.03), 0
    for point, weights in zip(random.uniform(0, 2, (500, 2)), random.random((500, 2)), strict=True):
        w = weights / weights.max()
        bars = np.stack([((lower - point) * w).max(axis=2), ((upper - point) * w).min(axis=2)], axis=2)
        most = max(most, gudhi.bottleneck_distance(*(own[own[:, 0] < own[:, 1]] for own in bars), 0))
    assert most <= found + found.error


def test_known_distances():
    m = explorer.rectangles([((0, 1), (10, 2)), ((4, 1), (6, 2))])
    square, nothing = explorer.rectangles([((0, 0), (2, 2))]), explorer.rectangles([])
    found = explorer.matching_distance(square, nothing)
    assert found == pytest.approx(1) and found.error == pytest.approx(0.01)
    assert found.point == pytest.approx((1, 1)) and found.weights == (1, 1)
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.point, copy.error) == (found.distance, found.point, found.error)
    assert explorer.matching_distance(m, m) == explorer.matching_distance(nothing, nothing) == 0
    quadrant, later = (explorer.rectangles([(corner, (np.inf, np.inf))]) for corner in [(0, 0), (1, 3)])
    assert explorer.matching_distance(quadrant, square) == np.inf
    assert explorer.matching_distance(quadrant, later, relative_error=0.02) == pytest.approx(3)


def test_close_modules_end_at_a_stated_error():
    m, n = (explorer.rectangles([((0, 0), (2, top))]) for top in (2, 2 + 1e-6))
    found = explorer.matching_distance(m, n)
    assert found <= 1.001e-6 and 1e-6 < found.error < 0.1 and found.lines < 220_000
    assert str(found).startswith("between 1e-06 and 0.0") and "between" in repr(found)
    assert explorer.matching_distance(m, explorer.rectangles([]), 0.01).words(3) == "1, and at most 0.01 more"


def test_no_line_beats_the_bound_where_a_few_grades_lie_far_out():
    random = np.random.default_rng(5)
    m, n = (explorer.function_rips(random.standard_t(2, (60, 2)), neighbours=3).homology(1) for _ in range(2))
    found = explorer.matching_distance(m, n, relative_error=0.02)
    grades, greatest = np.vstack([m.generators, n.generators, m.relations, n.relations]), 0
    for point in grades[random.integers(len(grades), size=1500)] * random.uniform(0.8, 1.2, (1500, 2)):
        weights = random.permutation([1, random.uniform(0.02, 1)])
        bars = (module.barcode_along(point, weights) for module in (m, n))
        greatest = max(greatest, gudhi.hera.bottleneck_distance(*bars, 0))
    assert 0.8 * found < greatest <= found + found.error <= 1.0201 * found


@pytest.mark.parametrize(("degree", "cap"), [(1, None), (1, 9), (0, None)])
@pytest.mark.slow
def test_large_modules_which_are_cut_down_for_each_group_of_lines(degree, cap):
    random = np.random.default_rng(degree)
    clouds = [(own[:, :2], own[:, 2] / 2) for own in random.integers(60, size=(2, 500, 3)) * 1.0]  # with ties
    m, n = (explorer.function_rips(*own, max_scale=cap).homology(degree) for own in clouds)
    assert min(len(m.generators), len(n.generators)) > FEW_GENERATORS

    def on_line(point, weights):
        bars = (np.minimum(own.barcode_along(point, weights), 1e3) for own in (m, n))
        ended = (np.minimum(own, ((cap or np.inf) - point[0]) * weights[0]) for own in bars)
        return gudhi.hera.bottleneck_distance(*(own[own[:, 0] < own[:, 1]] for own in ended), 0)

    found = explorer.matching_distance(m, n, relative_error=0.05)
    assert found > 0.5 and on_line(found.point, found.weights) == pytest.approx(found, abs=1e-9)
    if cap:  # without one, the whole complex is too large to write down
        line = found.point, found.weights
        bars = (literal.function_rips_barcode(cdist(p, p), f, degree, *line, cap) for p, f in clouds)
        assert gudhi.hera.bottleneck_distance(*bars, 0) == pytest.approx(found, abs=1e-9)
    for point in random.uniform(0, (9, 30), (40, 2)):
        assert on_line(point, random.permutation([1, random.uniform(0.1, 1)])) <= found + found.error


def test_one_bar_shows_the_whole_search():
    m, n = (explorer.function_rips(*cloud(seed)).homology(1) for seed in (0, 1))
    shares = []
    with Watcher(lambda stage, done, total: stage.startswith("Matching") and shares.append(done / total)):
        explorer.matching_distance(m, n)
    assert shares == sorted(shares) and shares[0] == 0 < shares[-1] <= 1


def test_it_can_be_cancelled_and_refuses_in_words():
    filtration = explorer.function_rips(*cloud(0))
    m, n = filtration.homology(), explorer.function_rips(*cloud(1)).homology()
    with Watcher(lambda *_: watcher.cancel()) as watcher, pytest.raises(Cancelled):
        explorer.matching_distance(m, n)
    for other, words in [
        (filtration, "homology"),
        (filtration.homology(1, "gudhi"), "presentation"),
        (explorer.rectangles([((0, 0, 0), (1, 1, 1))]), "two parameters"),
        (explorer.function_rips(*cloud(1), reverse=True).homology(), "opposite"),
    ]:
        with pytest.raises(InputError, match=words):
            explorer.matching_distance(m, other)
    with pytest.raises(InputError, match="above 0"):
        explorer.matching_distance(m, n, 0)


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
@pytest.mark.parametrize(("degree", "sign"), [(0, 1), (1, 1), (1, -1)])
def test_horizontal_and_vertical_lines(backend, degree, sign):
    points, values = cloud(3, 25)
    filtration = explorer.function_rips(points, sign * values, reverse=sign < 0, max_scale=1.6)
    module, distances = filtration.homology(degree, backend), cdist(points, points)
    early = values <= 0.8
    level = literal.flag_barcode(distances[early][:, early], [0] * early.sum(), degree, (0, 0), (1, 1), 1.6)
    upright = literal.flag_barcode(
        np.where(distances <= 1.2, 0, np.inf), values, degree, (0, 0), (1, 1), np.inf
    )
    for axis, bars in ("scale", level), (1, upright):
        found = axis_barcode(module, axis, (1.2, sign * 0.8)) * (sign if axis == 1 else 1)
        assert len(bars)
        np.testing.assert_allclose(found, sorted(bars.tolist()), atol=1e-12)
    with pytest.raises(InputError, match="no axis"):
        axis_barcode(module, 2, (0, 0))
