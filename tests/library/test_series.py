"""Delay embeddings against windows cut by hand."""

import json

import numpy as np
import pandas as pd
import pytest
from refusals import refused

import explorer
from explorer.cli import main
from explorer.formats import describe


@pytest.mark.parametrize("seed", range(6))
def test_the_windows_are_those_of_the_definition(seed):
    random = np.random.default_rng(seed)
    series, (dimension, delay) = random.random((40, 1 + seed % 2)), random.integers(1, 5, 2)
    series[random.integers(40)] = np.nan
    expected = {
        10 + i / 2: [x for j in range(dimension) for x in series[i + j * delay]]
        for i in range(40)
        if i + (dimension - 1) * delay < 40
    }
    expected = {time: window for time, window in expected.items() if not np.isnan(window).any()}
    cloud = explorer.delay_embedding(series.squeeze(), dimension, delay, times=10 + np.arange(40) / 2)
    assert isinstance(cloud, explorer.PointCloud)
    assert dict(zip(cloud.columns["time"], cloud.points.tolist(), strict=True)) == expected


def test_a_sine_is_the_unit_circle_and_is_drawn_as_a_series():
    sine = np.sin(np.arange(50) * np.pi / 20)
    cloud = explorer.delay_embedding(sine, 2, 10)
    module = explorer.function_delaunay(cloud, "time").homology()
    bars = module.barcode_along((0, 100), (1, 1))
    assert bars[np.ptp(bars, axis=1) > 1e-9].tolist() == [pytest.approx([2 * np.sin(np.pi / 40), 2])]
    drawn = cloud.subset([5, 2, 3]).drawing()
    assert drawn.x[drawn.edges].tolist() == [[2, 3], [3, 5]] and not drawn.to_scale
    assert drawn.y.tolist() == sine[[5, 2, 3]].tolist()


def test_files(tmp_path):
    days, sine = pd.date_range("2024-01-01", periods=300), np.sin(np.arange(300) * np.pi / 20.5)
    pd.DataFrame({"Date": days, "level": sine})[::-1].to_csv(tmp_path / "dated.csv", index=False)
    cloud = explorer.read(tmp_path / "dated.csv")
    assert cloud.settings["delay"] == 11  # the first whole number past a quarter of 41
    assert cloud.points[7] == pytest.approx(sine[[7, 18, 29]]) and cloud.columns["time"][7] == 7
    assert cloud.rows[7] == 293 and describe(tmp_path / "dated.csv").datatype == "series"
    assert explorer.read(tmp_path / "dated.csv", coordinates=["level"]).dimension == 1
    np.savetxt(tmp_path / "bare.txt", sine)
    assert explorer.read(tmp_path / "bare.txt", delay=2).points[0] == pytest.approx(sine[[0, 2, 4]])
    assert "series" in describe(tmp_path / "bare.txt").datatypes
    assert main(["compute", str(tmp_path / "dated.csv"), "--delay", "9", "-o", str(tmp_path / "o.npz")]) == 0
    assert np.load(tmp_path / "o.npz")["landscape"].any()


def test_a_cell_that_is_no_number_is_named(tmp_path):
    (path := tmp_path / "s.csv").write_text("time,level\n1,0.5\n2,about 3\n3,0.1\n4,0.2\n")
    with refused('line 3: "about 3" in column "level"'):
        explorer.read(path)


@pytest.mark.slow
def test_a_cohort_of_series_in_one_table(tmp_path):
    random, time = np.random.default_rng(0), np.arange(60)
    parts = [
        {
            "sample": f"s{i}",
            "group": "ab"[i % 2],
            "t": time,
            "v": i % 2 * np.sin(time / 3) + random.random(60) / 4,
        }
        for i in range(12)
    ]
    pd.concat(map(pd.DataFrame, parts)).to_csv(table := tmp_path / "all.csv", index=False)
    with pytest.raises(explorer.InputError, match="this time comes twice"):
        explorer.read(table)
    words = ["--sample", "sample", "--group", "group", "--delay", "5", "--resolution", "11"]
    assert main(["compare", str(table), *words, "-o", str(tmp_path / "out.json")]) == 0
    assert json.loads((tmp_path / "out.json").read_text())["comparisons"][0]["p_value"] < 0.01


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: explorer.delay_embedding([1, 2, 3], 3, 2), "spans 5 samples, and the series has 3"),
        (lambda: explorer.delay_embedding([1, 2, 3], 2, 0), "delay"),
        (lambda: explorer.delay_embedding([1, np.nan, 3]), "Every window lacks"),
        (lambda: explorer.delay_embedding([1, 2, 3], times=[1, 1, 2]), "increase"),
        (lambda: explorer.delay_embedding(np.zeros(10**6), 1000), "lower dimension"),
        (lambda: explorer.read(pd.DataFrame({"t": [1], "a": [1], "b": [1]}), delay=1), "Which column"),
        (lambda: explorer.read(pd.DataFrame({"t": ["soon"], "a": [1]})), "needs a number, or a date"),
    ],
)
def test_refusals(make, said):
    with pytest.raises(explorer.InputError, match=said):
        make()
