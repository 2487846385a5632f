"""The pattern test, on effects that are planted in made-up tissue."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from refusals import refused
from scipy.spatial.distance import cdist
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.stats.multitest import multipletests

import explorer
from explorer.cli import main
from explorer.pattern.cells import in_space, some_of
from explorer.pattern.curves import neighbour_distances, pair_shares, shares_within
from explorer.progress import Watcher
from explorer.reports.pattern import cells_words
from explorer.statistics.regression import Regression
from explorer.statistics.scores import kernel_of

SMALL = {"sample": "patient", "k": 1, "resolution": 5, "permutations": 499, "sweep": False}
OF_T = {"where": {"type": "T"}, **SMALL}
X, Y = "Centroid X µm", "Centroid Y µm"


def section(random, liking=None, count=80, cells=700):
    """Tumour lies in three nests. T cells are `count` of the others, each as likely as `liking` says."""
    points, nests = random.uniform(0, 500, (cells, 2)), random.uniform(100, 400, (3, 2))
    to_nest, to_spot = cdist(points, nests).min(axis=1), cdist(points, random.uniform(150, 350, (1, 2)))[:, 0]
    odds = {
        None: 1.0,
        "clump": 1 + 60 * (to_spot < 70),
        "ring": (to_spot > 50) + 60 * (abs(to_spot - 60) < 10),
        "near": 1 + 8 * (to_nest < 80),
    }[liking] * ((to_nest > 50) | (liking == "ring"))  # a nest would break the ring
    kinds = np.where(to_nest <= 50, "tumour", np.where(random.random(cells) < 0.1, "B", "other")).astype(
        object
    )
    kinds[random.choice(cells, count, replace=False, p=odds / odds.sum())] = "T"
    kinds[0] = "rare"
    return pd.DataFrame({X: points[:, 0], Y: points[:, 1], "type": kinds})


def cohort(first, second, size=8, seed=0):
    random = np.random.default_rng(seed)
    arms = [("A", first)] * size + [("B", second)] * size
    return pd.concat(
        section(random, **own).assign(patient=f"P{i}", arm=arm) for i, (arm, own) in enumerate(arms)
    )


@pytest.fixture(scope="module")
def shifted():
    return cohort({}, {"liking": "near"})


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_classic_curves_are_those_of_their_definitions(dimension):
    random, radii = np.random.default_rng(0), np.array([1.0, 2.0, 3.5])
    a, b = (in_space(random.integers(0, 9, (count, dimension)) * 1.0) for count in (30, 20))
    own, cross = cdist(a, a) + np.diag(np.full(30, np.inf)), cdist(a, b)
    for others, distances, pairs in (None, own, 30 * 29), (b[None], cross, 30 * 20):
        assert pair_shares(a[None], others, radii)[0] == pytest.approx(
            [(distances <= r).sum() / pairs for r in radii]
        )
        found = shares_within(neighbour_distances(a[None], others), radii)[0]
        assert found == pytest.approx([(distances.min(axis=1) <= r).mean() for r in radii])


def test_every_subset_is_as_likely():
    subsets, counts = np.unique(some_of(5, 2, 10_000, np.random.default_rng(0)), axis=0, return_counts=True)
    assert len(subsets) == 10 and (subsets[:, 0] < subsets[:, 1]).all() and abs(counts - 1000).max() < 120


def test_whitening_makes_no_difference_out_of_unequal_spreads():
    """Rows that are at right angles have nothing in common, so every split of them must look alike."""
    rows = np.diag(np.repeat([2.0, 1.0], 10))
    kernel, by_spread, mixed = (
        kernel_of(rows - rows.mean(axis=0)),
        np.repeat([1, -1], 10),
        np.tile([1, -1], 10),
    )
    assert by_spread @ kernel @ by_spread == pytest.approx(mixed @ kernel @ mixed, rel=0.02)


def test_an_estimate_is_that_of_least_squares_with_robust_errors():
    x, z, y = np.random.default_rng(0).normal(size=(3, 20))
    fitted = sm.OLS(y, np.c_[x, z, np.ones(20)]).fit(cov_type="HC2", use_t=True)
    found = Regression(x[:, None], z[:, None], 0, 0).estimate(y, 0.95)
    assert [found["mean"], found["low"], found["high"]] == pytest.approx(
        [fitted.params[0], *fitted.conf_int()[0]]
    )


@pytest.mark.parametrize("arm", ["A", "B"])
def test_a_clump_is_told_as_more_grouped_in_its_own_group(arm):
    arms = [{"liking": "clump"}, {}]
    result = explorer.compare(cohort(*(arms if arm == "A" else arms[::-1])), group="arm", **OF_T)
    found = result.comparisons[0]["pattern"]
    assert found["p_value"] <= 0.01 and list(found["parts"]) == ["clusters", "loops", "ripley", "nearest"]
    assert re.search(rf"In {arm}, T cells are more tightly grouped at [\d.]+ to \d+ µm", result.verdict)
    assert re.search(
        r"nearest other one is [\d.]+ µm less \(95% interval [\d.]+ to [\d.]+ less\)", result.verdict
    )
    low, high = found["grouping"]["distances"]
    assert low < 70 and high > 40, "the clump's radius"
    ripley = found["curves"]["ripley"]
    assert min(np.compress(ripley["differs"], ripley["sides"][arm]["low"])) > 0
    assert "to the classic curves" in result.verdict and "two parameters add" in result.verdict


@pytest.mark.slow
def test_a_ring_is_seen_by_the_loops():
    result = explorer.compare(cohort({"liking": "ring", "cells": 1500}, {"cells": 1500}), group="arm", **OF_T)
    found = result.comparisons[0]["pattern"]
    assert found["parts"]["loops"] <= 0.01 and "landscapes of loops" in result.verdict
    excess = result.difference("A", "B", pattern=True).sel(degree=1, share=0.4)
    assert excess.max() > -excess.min() and result.differs("A", "B", pattern=True).sel(degree=1).any()


@pytest.mark.slow
def test_abundance_alone_is_no_difference_of_pattern():
    rejected = []
    for seed in range(6):
        table = cohort({"liking": "clump", "count": 80}, {"liking": "clump", "count": 80}, seed=seed)
        lost = (
            (table.arm == "B") & (table.type == "T") & (np.random.default_rng(seed).random(len(table)) < 0.6)
        )
        found = explorer.compare(
            table.assign(type=table.type.mask(lost, "other")), group="arm", **OF_T
        ).comparisons[0]
        rejected.append([found["count"]["p_value"] <= 0.05, found["pattern_p_value"] <= 0.05])
    by_count, pattern = np.sum(rejected, axis=0)
    assert by_count == 6 and pattern <= 1


@pytest.mark.slow
def test_degree_function_box_and_the_order_of_rows_do_not_move_it(shifted):
    def p_value(table=shifted, **settings):
        return explorer.compare(table, group="arm", **OF_T, **settings).comparisons[0]["pattern"]["parts"]

    usual = p_value()
    assert usual == p_value(degree=0, function="dtm", box=((0, 9), (0, 9)))
    assert usual == p_value(shifted.sample(frac=1, random_state=0))


@pytest.mark.slow
def test_cells_that_lie_near_nests_are_told_as_closer_and_by_how_much(shifted):
    result = explorer.compare(shifted, group="arm", towards={"type": "tumour"}, **OF_T)
    assert re.search(r"In B, T cells are closer to tumour cells at", result.verdict)
    assert "The landscapes differ" not in result.verdict

    def excess(cells):
        points = cells[[X, Y]].to_numpy()
        distances = cdist(points, points[cells.type == "tumour"]).min(axis=1)
        return np.median(distances[cells.type == "T"]) - np.median(distances[cells.type != "tumour"])

    by_hand = shifted.groupby(["arm", "patient"])[[X, Y, "type"]].apply(excess).groupby("arm").mean()
    size = result.comparisons[0]["pattern"]["distance"]
    assert size["mean"] == pytest.approx(by_hand["A"] - by_hand["B"], abs=5) and size["low"] > 0
    by_function = explorer.compare(shifted, group="arm", function="distance:type=tumour", **OF_T)
    assert by_function.comparisons[0]["pattern"]["distance"] == size


def test_a_sample_with_no_second_type_or_few_cells_leaves_only_the_pattern_test(shifted):
    table = shifted[~((shifted.patient == "P0") & (shifted.type == "tumour"))]
    table = table[~((table.patient == "P9") & (table.type == "T") & (table.index > 15))]
    result = explorer.compare(table, group="arm", towards={"type": "tumour"}, **OF_T)
    assert (result.comparisons[0]["units"], result.comparisons[0]["pattern"]["units"]) == (16, 14)
    assert any('"P0", "P9"' in note and "too few" in note for note in result.notes)


@pytest.mark.slow
def test_a_group_that_cannot_be_tested_is_said_so_and_costs_the_others_nothing(shifted):
    bare = shifted[shifted.patient.isin(["P0", "P1"]) & (shifted.type != "tumour")]
    table = pd.concat([shifted, bare.assign(patient=bare.patient + "c", arm="C")])
    options = {"group": "arm", "towards": {"type": "tumour"}, **OF_T}
    result = explorer.compare(table, **options)
    assert (
        result.comparisons[0]["pattern_p_value"]
        == explorer.compare(shifted, **options).comparisons[0]["pattern_p_value"]
    )
    assert "cannot be tested between A and C, and between B and C" in result.verdict
    pairs = explorer.compare(table, group="arm", pairs="type", where={"type": ["T", "tumour"]}, **SMALL)
    assert "No pair can be tested between A and C" in pairs.verdict and len(pairs.tables[0].rows) == 2
    assert any("fewer than 10 units" in note for note in pairs.notes)


def test_paired_regions_are_compared_within_patients():
    table = cohort({"liking": "clump"}, {})
    table["patient"] = table.patient.str[1:].astype(int) % 8
    result = explorer.compare(table, group="arm", **OF_T)
    assert result.compared["paired_units"] == 8 and result.comparisons[0]["pattern_p_value"] == 2 / 256


def test_survival_has_a_hazard_ratio_and_the_samples_have_their_scores(shifted):
    random, patients = np.random.default_rng(0), [f"P{i}" for i in range(16)]
    sheet = pd.DataFrame(
        {"patient": patients, "months": random.exponential(np.repeat([80, 4], 8)).round(1), "dead": 1}
    )
    result = explorer.compare(
        shifted, labels=sheet, survival="months,dead", towards={"type": "tumour"}, **OF_T
    )
    (found,) = result.associations
    lived = sheet.set_index("patient").loc[found["unit_names"]]
    fitted = PHReg(
        lived.months, (np.array(found["scores"]) > 0)[:, None] * 1.0, lived.dead, ties="breslow"
    ).fit()
    ratio, (low, high) = found["hazard_ratio"], np.exp(fitted.conf_int()[0])
    assert (
        ratio["ratio"] == pytest.approx(np.exp(fitted.params[0]))
        and ratio["low"] <= low < high <= ratio["high"]
    )
    assert found["pattern"]["hazard_ratio"]["high"] < 1, "the farther from tumour, the safer"
    assert sum(curve["at_risk"][0][1] for curve in found["curves"]) == 16
    saved = pd.read_csv(io.StringIO(result.text(".csv"))).set_index("name").loc[found["unit_names"]]
    assert saved["months"].tolist() == lived.months.tolist() and set(saved["where"]) == {"type=T"}
    assert saved["score, survival (months)"].tolist() == pytest.approx(found["scores"])
    assert "Numbers at risk" in result.text(".html")


@pytest.mark.slow
def test_pairs_are_the_single_tests_with_false_discovery_rates(shifted):
    pairs = explorer.compare(shifted, group="arm", pairs="type", **SMALL)
    assert len(pairs.results) == 4 * 3 and pairs.too_few == ["rare"]
    raw = [row["pattern_p_value"] for row in pairs.results]
    assert [row["q_value"] for row in pairs.results] == pytest.approx(multipletests(raw, method="fdr_bh")[1])
    for kind, other in ("T", "tumour"), ("B", "T"):
        alone = explorer.compare(shifted, group="arm", where={"type": kind}, towards={"type": other}, **SMALL)
        assert pairs[kind, other].rows[0]["pattern"]["parts"] == alone.comparisons[0]["pattern"]["parts"]
    assert "In B, T cells are closer to tumour cells" in pairs["T", "tumour"].verdict
    two = explorer.compare(shifted, group="arm", pairs="type", where={"type": ["T", "tumour"]}, **SMALL)
    assert two.results[0]["pattern"]["parts"] == pairs[next(iter(two.entries))].rows[0]["pattern"]["parts"]


@pytest.mark.slow
def test_pairs_on_the_command_line(shifted, tmp_path, capsys):
    shifted.assign(type=shifted.type.replace("B", "=<b>B")).to_csv(
        table := tmp_path / "cells.csv", index=False
    )
    outputs = [word for ending in ("json", "html", "csv") for word in ("-o", f"{tmp_path}/out.{ending}")]
    assert (
        main(["compare", str(table), "--sample", "patient", "--group", "arm", "--pairs", "type", *outputs])
        == 0
    )
    assert "too few cells" in capsys.readouterr().out
    rows = {
        (row["type"], row["other"]): row for row in json.loads((tmp_path / "out.json").read_text())["results"]
    }
    assert rows["T", "tumour"]["q_value"] <= 0.01
    page = (tmp_path / "out.html").read_text()
    assert page.count('href="#part-') == 12 and "<b>B" not in page
    assert "'=<b>B" in (tmp_path / "out.csv").read_text()


@pytest.mark.slow
def test_each_type_has_a_rate_and_one_bar_that_only_grows(shifted):
    shown = []
    with Watcher(lambda stage, done, total: "each value" in stage and shown.append(done / total)):
        overview = explorer.compare(shifted, group="arm", each="type", **SMALL)
    assert shown == sorted(shown) and shown[0] < 0.05 and shown[-1] > 0.85
    assert overview.too_few == ["rare"] and len(overview.findings) == 4
    raw = [each["pattern_p_value_unadjusted"] for each in overview.findings]
    assert [each["q_value"] for each in overview.findings] == pytest.approx(
        multipletests(raw, method="fdr_bh")[1]
    )


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"towards": {"type": "tumour"}}, "Choose the first"),
        ({"towards": {"type": ["tumour", "stromma"]}, "where": {"type": "T"}}, '"stromma".*Its values are'),
        ({"pairs": "type", "where": {"type": ["T", "B", "stromma"]}}, "stromma"),
        ({"towards": {"type": "T"}, "where": {"type": "T"}}, "two kinds differ"),
        ({"towards": {"sort": "tumour"}, "where": {"type": "T"}}, "sort"),
        ({"towards": "tumour", "where": {"type": "T"}}, "must name a column"),
        ({"pairs": "type", "each": "type"}, "Drop it"),
        ({"pairs": "type", "group": None}, "something to compare"),
        ({"pairs": "type", "where": {"type": "T"}}, "two types"),
    ],
)
def test_refusals(shifted, options, said):
    with refused(said):
        explorer.compare(shifted, **{"group": "arm"} | options, **SMALL)


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ({"type": "T cell"}, "T cells"),
        ({"type": ["macrophages", "CD8"]}, "macrophages and CD8 cells"),
        ({"cluster": "3"}, "cells with cluster=3"),
        ({"CD8": ">0.4"}, "cells with CD8>0.4"),
    ],
)
def test_the_cells_are_called_as_the_user_calls_them(conditions, words):
    assert cells_words(conditions) == words


def test_one_sample_is_told_as_clustered_or_spread_or_as_closer():
    random, options = np.random.default_rng(1), {"simulations": 39, "k": 1, "resolution": 5}
    clump = explorer.chance(section(random, "clump"), where={"type": "T"}, **options)
    assert clump.p_value == 1 / 40 and "T cells are more clustered than chance" in clump.verdict
    lattice = np.mgrid[:9, :9].reshape(2, -1).T + random.uniform(0, 0.3, (81, 2))
    assert "more evenly spread than chance" in explorer.chance(lattice, **options).verdict
    near = explorer.chance(
        section(random, "near"), where={"type": "T"}, function="distance:type=tumour", **options
    )
    assert "T cells are closer to tumour cells than chance" in near.verdict


def test_the_shared_cases(shared):
    cases, of_t = shared / "data" / "cases", {"where": {"type": "T"}}
    linked = explorer.compare(
        cases / "share_only.csv.gz", sample="patient", outcome="til", **of_t
    ).associations[0]
    assert linked["p_value"] < 0.01 and linked["pattern_p_value"] > 0.05
    void = explorer.chance(cases / "six_cores_void.csv", **of_t)
    assert void.is_significant and np.hypot(*void.pattern["void"]["centre"]) < 20
    assert "clustered" not in void.verdict
    clump = explorer.chance(cases / "one_aggregate.csv", **of_t)
    assert "more clustered than chance" in clump.verdict and clump.pattern["void"] is None
