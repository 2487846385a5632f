import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

import explorer
from explorer.cli import main
from explorer.errors import InputError

SMALL = {"k": 2, "resolution": 11, "permutations": 199}
COLUMNS = {"sample": "region", "group": "shape"}


def clouds(cells):
    regions = [region for _, region in cells.groupby("region", sort=False)]
    return [region[["x", "y"]].values for region in regions], [region["shape"].iloc[0] for region in regions]


def test_landscapes_are_exact_and_in_the_order_of_the_input(table, cells, oracle):
    cohort = explorer.compare(table, **COLUMNS, function="f", max_scale=1.5, **SMALL).cohort
    assert [member.name for member in cohort.members] == list(cells.region.unique())
    landscapes = cohort.landscapes
    for place, (_, region) in enumerate(cells.groupby("region", sort=False)):
        distances = cdist(region[["x", "y"]], region[["x", "y"]])
        point = (float(landscapes["scale"][8]), float(landscapes["f"][8]))
        bars = oracle.function_rips_barcode(distances, region.f.values, 1, point, landscapes.weights, 1.5)
        np.testing.assert_allclose(landscapes[place, :, 8, 8], oracle.heights(bars, 2), atol=1e-12)
        plain = oracle.function_rips_barcode(distances, np.zeros(len(region)), 1, (0, 0), max_scale=1.5)
        expected = np.transpose([oracle.heights(plain, 2, t) for t in landscapes["scale"].values])
        np.testing.assert_allclose(cohort.scale_only[place], expected, atol=1e-12)
    assert landscapes[:, 0, 8, 8].any()


def test_the_grid_and_bandwidth_do_not_depend_on_the_labels(cells):
    points, groups = clouds(cells)
    one, other = (
        explorer.compare(points, group=g, function="gaussian", **SMALL) for g in (groups, np.roll(groups, 1))
    )
    assert one.settings == other.settings
    assert one.cohort.settings.bandwidth == one.settings["bandwidth"]
    np.testing.assert_array_equal(one.cohort.landscapes, other.cohort.landscapes)


def test_the_unit_is_the_observation(table, cells):
    result = explorer.compare(table, **COLUMNS, unit="patient", region=[(0.5, 1.5), (0, 2)], **SMALL)
    (entry,) = result.comparisons
    assert (entry["paired_units"], entry["exact"], entry["p_value"]) == (5, True, 2 / 32)
    assert [(group["samples"], group["units"]) for group in result.groups] == [(10, 5), (10, 5)]
    means = pd.DataFrame(result.samples()).pivot_table("region_integral", "unit", "group")
    assert entry["region"]["p_value"] == pytest.approx(stats.ttest_rel(means.blob, means.ring).pvalue)
    assert any("no unadjusted p-value can be below 0.0625" in note for note in result.notes)


def test_copies_of_a_units_region_add_no_evidence(cells):
    points, _ = clouds(cells)
    points, groups, units = points[:10], ["a"] * 5 + ["b"] * 5, list(range(10))
    once = explorer.compare(points, group=groups, **SMALL)
    often = explorer.compare(points + points[:1] * 6, group=groups + ["a"] * 6, unit=units + [0] * 6, **SMALL)
    np.testing.assert_allclose(once.mean("a"), often.mean("a"), atol=1e-14)
    for key in "p_value", "statistic", "band_half_width":
        assert once.comparisons[0][key] == pytest.approx(often.comparisons[0][key])
    assert once.classification["landscapes"] == often.classification["landscapes"]


def test_a_sample_split_between_groups_is_paired(table):
    result = explorer.compare(table, sample="patient", group="shape", where={"region": "*"}, **SMALL)
    assert result.comparisons[0]["paired_units"] == 5
    assert [member.name for member in result.cohort.members][:2] == ["P0 (ring)", "P0 (blob)"]


def test_regions_are_not_pooled_into_one_sample(table):
    with pytest.raises(InputError, match="2 slides"):
        explorer.compare(table, sample="patient", group="shape", **SMALL)


@pytest.mark.slow
def test_three_groups_are_holm_adjusted(cells):
    points, _ = clouds(cells)
    result = explorer.compare(points, group=list("abcc") * 5, **SMALL)
    assert [entry["groups"] for entry in result.comparisons] == [["a", "b"], ["a", "c"], ["b", "c"]]
    assert [entry["p_value_unadjusted"] for entry in result.comparisons][1:] == [1 / 200] * 2
    assert [entry["p_value"] for entry in result.comparisons][1:] == pytest.approx([3 / 200] * 2)
    assert not result.differs("a", "b").any()
    assert result.differs("c", "a").any()


@pytest.fixture
def folder(cells, tmp_path):
    for (shape, name), region in cells.groupby(["shape", "region"]):
        (tmp_path / "study" / shape).mkdir(parents=True, exist_ok=True)
        region.to_csv(tmp_path / "study" / shape / f"{name}.csv", index=False)
    return tmp_path / "study"


@pytest.mark.slow
def test_folders_columns_and_a_sheet_give_the_same_answer(folder, table, cells):
    sheet = (
        cells[["region", "shape", "patient"]].drop_duplicates().set_axis(["file", "Group", "Unit"], axis=1)
    )
    sheet.to_csv(folder / "labels.csv", sep=";", index=False)
    sheet.iloc[:, ::-1].to_csv(folder.parent / "reversed.csv", index=False)
    expected = explorer.compare(table, **COLUMNS, unit="patient", **SMALL).comparisons[0]
    files = sorted(folder.glob("*/*.csv"))
    for found in (
        explorer.compare(folder, labels=folder / "labels.csv", **SMALL),
        explorer.compare(files, labels=folder.parent / "reversed.csv", **SMALL),
        explorer.compare(files, unit="patient", **SMALL),
        explorer.compare(files, group="shape", unit="patient", **SMALL),
    ):
        assert found.comparisons[0]["statistic"] == pytest.approx(expected["statistic"])
        assert found.comparisons[0]["paired_units"] == 5


@pytest.mark.slow
def test_a_failed_sample_is_named_and_one_with_no_loops_is_zero(folder):
    (folder / "ring/broken.csv").write_text("x,y,patient\n1,2,Q\n3,oops,Q\n4,5,Q\n6,7,Q\n")
    (folder / "ring/microns.csv").write_text("x (µm),y (µm),patient\n1,2,R\n3,4,R\n")
    (folder / "blob/line.csv").write_text("x,y,patient\n0,0,S\n1,0,S\n2,0,S\n")
    with pytest.raises(InputError, match=r'(?s)2 of 23 samples failed.*"broken".*line 3.*"microns".*µm'):
        explorer.compare(folder, **SMALL)
    result = explorer.compare(folder, skip_failed=True, **SMALL)
    assert [entry["name"] for entry in result.to_dict()["failed"]] == ["broken", "microns"]
    assert "broken failed" in str(result)
    assert "broken failed" in result.text(".html")
    place = [member.name for member in result.cohort.members].index("line")
    assert not result.cohort.landscapes[place].any()
    assert [group["samples"] for group in result.groups] == [11, 10]


def test_where_chooses_samples_or_points_and_drops_no_sample_silently(cells, tmp_path):
    typed = cells.assign(type=np.where((cells.region == "1.1") | (cells.index % 5 == 0), "B", "T"))
    typed.to_csv(tmp_path / "typed.csv", index=False)
    result = explorer.compare(
        tmp_path / "typed.csv", **COLUMNS, where={"type": "T", "patient": ["P0", "P1"]}, **SMALL
    )
    expected = (typed.type == "T").groupby(typed.region, sort=False).sum()[:8]
    assert result.cohort.counts.tolist() == expected.tolist()
    assert '1 of the 8 samples has no points: "1.1". It is counted, with landscapes of zero.' in result.notes
    assert any("are left out" in note and '"3.1"' in note for note in result.notes)


@pytest.mark.slow
def test_equal_counts_are_seeded_and_leave_the_count_nothing(table):
    first, again, other = (
        explorer.compare(table, **COLUMNS, function="f", equal_counts=True, seed=s, **SMALL)
        for s in (0, 0, 1)
    )
    assert set(first.cohort.counts) == {25}
    assert first.cohort.original_counts.max() == 38
    assert first.comparisons[0]["count"]["p_value"] == 1
    assert first.text(".json") == again.text(".json")
    assert not np.array_equal(first.cohort.landscapes, other.cohort.landscapes)
    assert any("date from before subsampling" in note for note in first.notes)
    with pytest.raises(InputError, match="25 points, fewer than the 26"):
        explorer.compare(table, **COLUMNS, equal_counts=26, **SMALL)


@pytest.mark.slow
def test_all_zero_landscapes_give_p_of_one():
    result = explorer.compare([np.eye(2)] * 8, group=list("ab") * 4, **SMALL)
    assert json.loads(result.text(".json"))["comparisons"][0]["p_value"] == 1
    assert "Every landscape is zero" in result.text(".html")


@pytest.mark.parametrize(
    "settings",
    [
        {"filtration": "degree-rips"},
        {"function": "f", "reverse": True},
        {"function": ("f", "codensity"), "resolution": 4},
    ],
)
@pytest.mark.slow
def test_other_filtrations(table, settings):
    result = explorer.compare(table, **COLUMNS, unit="none", **SMALL | settings)
    assert result.comparisons[0]["p_value"] <= 0.05
    assert result.comparisons[0]["scale_only"]["p_value"] <= 0.05
    assert "Mean of ring" in pickle.loads(pickle.dumps(result)).text(".html")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--group", "colour"], 'no column "colour"'),
        (["--group", "region", "--sample", "region"], "20 groups"),
        (["--group", "shape", "--region-k", "7"], "--region-k is 7, but there are only 5"),
        (["--group", "shape", "--overlap", "1"], "--overlap is that of tiles"),
        (["--group", "shape", "--p", "0.5"], "p must be"),
        (["--group", "shape", "--function", "g"], "no column or built-in function 'g'"),
    ],
)
def test_the_command_refuses_with_a_sentence(table, capsys, options, message):
    assert main(["compare", str(table), *options]) == 1
    assert message in capsys.readouterr().err


def test_names_stay_text_in_json_csv_and_the_offline_report(cells, tmp_path, page):
    named = cells.assign(
        shape=cells["shape"].map({"ring": "<b>x</b>", "blob": "$$x$$"}), region="=1+1 " + cells.region
    )
    named.rename(columns={"f": "<i>f</i>"}).to_csv(tmp_path / "cells.csv", index=False)
    outputs = [f"-o{tmp_path}/out.{suffix}" for suffix in ("json", "html", "csv")]
    options = [
        "--sample",
        "region",
        "--group",
        "shape",
        "--unit",
        "none",
        "--function",
        "<i>f</i>",
        "--resolution",
        "11",
    ]
    assert main(["compare", str(tmp_path / "cells.csv"), *options, *outputs]) == 0
    saved = json.loads((tmp_path / "out.json").read_text())
    assert (saved["format_version"], saved["comparisons"][0]["groups"]) == (3, ["$$x$$", "<b>x</b>"])
    assert 0 < saved["comparisons"][0]["p_value"] < 0.001
    assert pd.read_csv(tmp_path / "out.csv")["name"][0] == "'=1+1 1.1"
    page.goto((tmp_path / "out.html").as_uri())
    assert page.locator("h1").inner_text() == "Comparison of $$x$$, <b>x</b>"
    assert page.locator("b, script").count() == 0
    assert page.locator("svg", has_text="<i>f</i>").count() > 0
    page.get_by_text("Details", exact=True).click()
    page.locator("svg a").nth(19).click()
    assert page.locator(":target figcaption").inner_text() == "=1+1 5.1000"
    assert str(tmp_path) not in page.content() + json.dumps(saved)
