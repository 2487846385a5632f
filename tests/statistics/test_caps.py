"""A cap on scale is named when one is needed, and owned up to wherever it limits a value."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import explorer
from explorer import limits
from explorer.errors import LimitError
from explorer.progress import Watcher

SMALL = {"k": 1, "resolution": 11, "permutations": 99}
LIMITED = "limited by max_scale"


def rings(**options):
    """A regular 12-gon's loop dies at √3 times its radius: only those of b outlive a cap of 1.5."""
    ring = np.c_[np.cos(angles := np.arange(12) * np.pi / 6), np.sin(angles)]
    clouds = [explorer.PointCloud(radius * ring, {"f": np.zeros(12)}) for radius in (0.5, 0.6, 1, 1.1)]
    return explorer.compare(
        clouds, group=list("aabb"), function="f", box=[(0, 1.4), (0, 2)], **options, **SMALL
    )


def test_each_output_says_which_values_a_cap_limits():
    result = rings(max_scale=1.5)
    assert f"Do the groups differ? ({LIMITED})" in str(result)
    assert "limits the integrals of 2 samples" in str(result)
    html = result.text(".html")
    assert f"Mean of b; dotted: {LIMITED}" in html and "Mean of a; dotted" not in html
    assert (html.count("∫ λ1 ≥"), html.count("∫ λ1 =")) == (2, 2)
    table = pd.read_csv(io.StringIO(result.text(".csv")))
    assert table["integral_limited_by_max_scale"].tolist() == [False, False, True, True]
    saved = json.loads(result.text(".json"))
    assert all(saved["limited_by_max_scale"].values())
    masks = np.array(saved["arrays"]["means_limited_by_max_scale"])
    np.testing.assert_array_equal(masks[1], result.mean("b") < rings().mean("b") - 1e-9)
    assert not masks[0].any()
    early = result.with_region([(0, 0.7), (0, 2)])
    assert not early.limited["region"] and "limits the integrals" not in str(early)


@pytest.mark.parametrize("cap", [None, 3])
def test_a_cap_that_limits_nothing_is_not_mentioned(cap):
    result = rings(max_scale=cap)
    assert LIMITED not in str(result) + result.text(".html")
    assert not any(result.to_dict()["limited_by_max_scale"].values())


@pytest.mark.parametrize("options", [{}, {"filtration": "degree-rips"}, {"backend": "gudhi"}])
def test_large_samples_are_refused_at_once_with_one_cap_for_all(monkeypatch, options):
    monkeypatch.setattr(limits, "MAX_EDGES", 2000)
    random = np.random.default_rng(0)
    sizes = (20, 1), (30, 1), (100, 3), (100, 1)
    samples = [explorer.DistanceMatrix(pdist(side * random.random((n, 2)))) for n, side in sizes]
    options = {**options, **SMALL, "group": list("abab"), "resolution": 3}
    stages = set()
    with pytest.raises(LimitError, match="2 of 4 samples are too large") as refusal:  # noqa: SIM117
        with Watcher(lambda stage, *_: stages.add(stage)):
            explorer.compare(samples, **options)
    assert "Reading samples" in stages and not any(stage.startswith("Computing") for stage in stages)
    cap = refusal.value.max_scale
    assert f"max_scale to {cap:g}" in str(refusal.value)
    assert 1000 < np.count_nonzero(np.triu(samples[3].distances <= cap, 1)) <= 2000
    assert explorer.compare(samples, max_scale=cap, **options).compared["samples"] == 4


def test_images_have_no_scale_and_no_points():
    pixels = np.random.default_rng(0).random((8, 2, 5, 5))
    result = explorer.compare(
        [explorer.Image(each, names=["DAPI", "CD8"]) for each in pixels], group=list("ab") * 4, **SMALL
    )
    for text in str(result), result.text(".html"):
        assert "p, DAPI alone" in text and "Pixels: median" in text
        assert "scale alone" not in text.lower() and "points" not in text.replace("points=", "").lower()
    assert "p, scale alone" in str(rings())
