"""No cap but the user's: what is refused in its place, and what a cap forbids."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import explorer
from explorer import limits
from explorer.statistics import mean_landscape

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]


def uniform(*shape):
    return np.random.default_rng(0).uniform(size=shape)


def test_no_filtration_chooses_a_cap():
    points = uniform(3500, 4)
    for filtration in (
        explorer.function_rips(points[:, :2]),
        explorer.function_rips(points),
        explorer.function_rips(explorer.DistanceMatrix(cdist(points, points))),
        explorer.degree_rips(points),
    ):
        assert (filtration.max_scale, filtration.notes) == (np.inf, ())


def test_too_many_edges_are_refused_before_memory_is_spent_with_a_cap_that_fits():
    cloud = explorer.PointCloud(np.c_[uniform(300_000, 2), np.zeros((300_000, 2))])
    tracemalloc.start()
    with pytest.raises(explorer.LimitError, match="edges are over the limit") as refusal:
        explorer.function_rips(cloud, max_scale=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6
    cap = refusal.value.max_scale
    assert f"lower max_scale to about {cap:g}" in str(refusal.value)
    # Uniform points have n² π r² / 2 pairs within a small r.
    assert 0.5 < 300_000**2 * np.pi * cap**2 / 2 / limits.MAX_EDGES < 1
    assert explorer.function_rips(cloud, max_scale=cap).max_scale == cap


SLOW = {
    "five dimensions": lambda **cap: explorer.function_rips(uniform(600, 5), **cap).homology(1),
    "degree-Rips": lambda **cap: explorer.degree_rips(uniform(150, 2), **cap).homology(1),
    "gudhi": lambda **cap: explorer.function_rips(uniform(60, 2), **cap).homology(1, "gudhi").landscape(),
    "three parameters, by gudhi": lambda **cap: (
        explorer.function_rips(uniform(60, 2), uniform(60, 2) ** 2, **cap).homology(1, "gudhi").landscape()
    ),
}


@pytest.mark.parametrize("work", SLOW.values(), ids=SLOW)
def test_slow_work_is_refused_with_a_cap_that_fits_unless_one_is_given(monkeypatch, work):
    monkeypatch.setattr(limits, "MAX_UNASKED_SECONDS", 0.03)
    with pytest.raises(
        explorer.LimitError, match=r"no cap .* take about .* set max_scale to about"
    ) as refusal:
        work()
    assert 0 < refusal.value.max_scale < 1.5
    for cap in refusal.value.max_scale, np.inf:
        done = work(max_scale=cap)
        assert getattr(done, "attrs", vars(done) if hasattr(done, "origin") else {})["max_scale"] == cap


def test_a_minute_is_the_limit_and_a_rebuilt_filtration_keeps_to_it():
    first = explorer.function_rips(uniform(2500, 2))
    with pytest.raises(explorer.LimitError, match="minutes"):
        explorer.Settings(filtration="degree-rips").filter(first).homology(1)
    with pytest.raises(explorer.LimitError, match="minutes"):
        explorer.function_rips(uniform(60_000, 5))


def test_points_that_all_see_each_other_are_refused_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_HORIZON_PAIRS", 1e6)
    angles = uniform(20_000) * 2 * np.pi
    with pytest.raises(explorer.LimitError, match="set max_scale"):
        explorer.function_rips(np.c_[np.cos(angles), np.sin(angles)], uniform(20_000)[::-1]).homology(1)


def test_other_caps_and_degrees_are_incomparable():
    def landscape(cap, degree):
        return explorer.function_rips(SQUARE, max_scale=cap).homology(degree).landscape(1, [(0, 2)] * 2, 3)

    for other, words in (landscape(1.2, 1), "same max_scale"), (landscape(None, 0), "same degree"):
        with pytest.raises(explorer.InputError, match=words):
            explorer.distance(landscape(None, 1), other)
        with pytest.raises(explorer.InputError, match=words):
            mean_landscape([landscape(None, 1), other])


def test_a_rank_past_the_cap_is_refused():
    module = explorer.function_rips(SQUARE, np.zeros(4), max_scale=1.2).homology(1)
    assert module.rank((1, 0), (1.2, 0)) == 1
    for ask in lambda: module.rank((1, 0), (1.3, 0)), lambda: module.rank_function((1.3, 0)):
        with pytest.raises(explorer.InputError, match=r"max_scale is 1\.2"):
            ask()


def test_values_and_peaks_say_when_the_cap_limits_them():
    # The square's loop lives from 1 to √2.
    for cap, capped in (1.2, True), (1.9, False), (None, False):
        module = explorer.function_rips(SQUARE, np.zeros(4), max_scale=cap).homology(1)
        landscape = module.landscape(1, [(1, 1.5), (1, 2)], (41, 2))
        assert [peak.capped for peak in explorer.peaks(landscape)] == [capped]
        expected = capped & (landscape["scale"].values >= 1.1 - 1e-12)
        np.testing.assert_array_equal(explorer.limited(landscape)[0, :, 0], expected)
