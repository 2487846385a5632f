"""What a cohort shares when no settings are given, which no one sample may decide."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import explorer

QUICK = {"permutations": 2000, "sweep": False}


def tissue(rng, count, hole):
    points = rng.uniform(-500, 500, (2 * count, 2))
    return points[np.hypot(*points.T) > hole][:count]


def cohort(size, count):
    rng = np.random.default_rng(0)
    return [tissue(rng, count, 220 * (i % 2)) for i in range(size)], ["none", "hole"] * (size // 2)


def with_far_points(points):
    return np.vstack([points, 20_000 * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])])


@pytest.mark.parametrize("spoil", [with_far_points, lambda points: 100 * points])
@pytest.mark.slow
def test_one_odd_sample_leaves_the_box_the_verdict_and_the_features(spoil):
    samples, groups = cohort(40, 200)
    spoiled = [spoil(samples[0]), *samples[1:]]
    before, after = (explorer.compare(each, group=groups, **QUICK) for each in (samples, spoiled))
    np.testing.assert_allclose(after.settings["box"], before.settings["box"], rtol=0.1)
    assert after.comparisons[0]["p_value"] == before.comparisons[0]["p_value"] == 1 / 2001
    assert after.classification["landscapes"]["accuracy"] >= 0.95
    features = explorer.LandscapeTransformer(resolution=21).fit_transform(spoiled)
    assert features[1:].any(axis=1).all()
    assert cross_val_score(LogisticRegression(), features, groups).mean() >= 0.95


@pytest.mark.slow
def test_one_more_cell_changes_nothing():
    samples, groups = cohort(10, 3000)
    more = [np.vstack([samples[0], [(0.5, 0.5)]]), *samples[1:]]
    for each in samples, more:
        result = explorer.compare(each, group=groups, **QUICK)
        assert result.settings["max_scale"] == np.inf
        assert result.comparisons[0]["p_value"] == 2 / 252


def test_a_files_cap_is_shared_by_all():
    samples, groups = cohort(4, 60)
    filtrations = [
        explorer.function_rips(points, max_scale=cap)
        for points, cap in zip(samples, (None, 300, 200, None), strict=True)
    ]
    result = explorer.compare(filtrations, group=groups, **QUICK)
    assert result.settings["max_scale"] == 200


def test_a_region_that_leaves_the_box_is_integrated_whole_and_moves_nothing():
    samples, groups = cohort(4, 100)
    region = [(100, 900), (100, 900)]
    plain, result = (explorer.compare(samples, group=groups, region=each, **QUICK) for each in (None, region))
    assert result.settings == plain.settings
    assert result.integrals["region"] == [[100, 900], [100, 900]]
    for points, found in zip(samples, result.integrals["samples"], strict=True):
        fine = (
            explorer.function_rips(points).homology(1).landscape(1, region, 301, result.settings["weights"])
        )
        assert found == pytest.approx(explorer.integral(fine), rel=0.03)
