import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from refusals import refused
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.stats.multitest import multipletests

import explorer
from explorer.cli import main
from explorer.statistics import survival
from explorer.statistics.regression import Regression

SMALL = {"k": 2, "resolution": 11, "permutations": 199, "sweep": False}
OF_T = {"sample": "patient", "where": {"kind": "T"}, **SMALL}


def slide(random, zone=0.0, tear=0.0, count=260):
    points = random.random((2 * count, 2))
    points = points[np.linalg.norm(points - 0.5, axis=1) > tear][:count]
    allowed = np.linalg.norm(points - 0.5, axis=1) > zone
    kinds = np.where(allowed & (random.random(count) < 0.25 / allowed.mean()), "T", "other")
    kinds[random.random(count) < 0.15] = "B"
    return pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "kind": kinds})


@pytest.fixture(scope="module")
def study():
    """T cells keep out of a zone that grows with age. The old score higher, and die sooner."""
    random = np.random.default_rng(0)
    return pd.concat(
        slide(random, zone=age / 60).assign(
            patient=f"P{age}", age=age, arm="old" if age + 4 * (-1) ** age > 11 else "young",
            score=age + random.normal(), noise=random.normal(), months=(30 - age) // 3, dead=int(age % 4 > 0),
        )
        for age in range(24)
    )  # fmt: skip


def test_the_statistic_is_that_of_least_squares_with_robust_errors():
    random = np.random.default_rng(0)
    x, z, values = random.normal(size=20), random.normal(size=(20, 2)), random.normal(size=(20, 6))
    fits = [sm.OLS(y, np.c_[x, sm.add_constant(z)]).fit(cov_type="HC2") for y in values.T]
    slopes, errors = np.array([(fit.params[0], fit.bse[0]) for fit in fits]).T
    model = Regression(x[:, None], z, 19, 0)
    np.testing.assert_allclose(model.effect(values), slopes)
    assert model.ratios(values @ values.T)[0] == pytest.approx(np.sqrt((slopes**2).sum() / (errors**2).sum()))


def test_residuals_give_the_score_of_coxs_model_with_ties_and_censoring():
    random = np.random.default_rng(0)
    z, x = random.normal(size=(40, 2)), random.normal(size=40)
    times, events = np.ceil(3 * random.exponential(np.exp(z[:, 0]))), (random.random(40) < 0.7) * 1.0
    fitted = PHReg(times, z, events, ties="breslow").fit().params
    score = PHReg(times, np.c_[z, x], events, ties="breslow").score(np.r_[fitted, 0])[-1]
    assert survival.martingale_residuals(times, events, z) @ x == pytest.approx(score, abs=1e-5)


def test_a_survival_curve_by_hand():
    found = survival.curve("", np.array([1.0, 2, 2, 3, 5]), np.array([1.0, 1, 0, 1, 0]), [0, 2, 4])
    assert found["at_risk"] == [(0, 5), (2, 4), (4, 1)]
    assert found["times"] == [0, 1, 2, 3, 5]
    np.testing.assert_allclose(found["survival"], [1, 0.8, 0.6, 0.3, 0.3])
    np.testing.assert_allclose(found["censored"], [(2, 0.6), (5, 0.3)])


@pytest.mark.parametrize(("differing", "is_pattern"), [({"tear": 0.3}, False), ({"zone": 0.3}, True)])
def test_a_tear_changes_the_landscapes_and_only_a_zone_the_pattern(differing, is_pattern):
    random = np.random.default_rng(0)
    table = pd.concat(
        slide(random, **differing if i < 7 else {}).assign(patient=i, arm="AB"[i < 7]) for i in range(18)
    )
    result = explorer.compare(table, group="arm", **OF_T)
    (found,) = result.comparisons
    assert found["p_value"] <= 0.01 and (found["pattern_p_value"] <= 0.05) == is_pattern
    assert ("does not" in result.verdict) != is_pattern
    assert bool(found["pattern"]["nodes_differing"]) == is_pattern


@pytest.mark.slow
def test_a_covariate_explains_a_difference(study):
    assert explorer.compare(study, group="arm", **OF_T).comparisons[0]["p_value"] <= 0.05
    adjusted = explorer.compare(study, group="arm", covariate="age", **OF_T)
    assert adjusted.comparisons[0]["p_value"] > 0.05 >= adjusted.associations[0]["p_value"]
    assert "allowing for age" in adjusted.verdict


@pytest.mark.slow
def test_an_outcome_and_survival(study, tmp_path):
    study.to_csv(table := tmp_path / "cells.csv", index=False)
    flags = "--sample patient --where kind=T --k 2 --resolution 11 --permutations 199 --outcome score"
    outputs = ["-o", f"{tmp_path}/out.json", "-o", f"{tmp_path}/out.html"]
    assert main(["compare", str(table), *flags.split(), "--survival", "months,dead", *outputs]) == 0
    outcome, lives = json.loads((tmp_path / "out.json").read_text())["associations"]
    assert max(each[key] for each in (outcome, lives) for key in ("p_value", "pattern_p_value")) <= 0.05
    assert np.corrcoef(outcome["scores"], outcome["values"])[0, 1] > 0.5 and outcome["nodes_differing"]
    low, high = (np.interp(5, curve["times"], curve["survival"]) for curve in lives["curves"])
    assert low > high
    assert "Kaplan" in (tmp_path / "out.html").read_text()
    assert explorer.compare(study, outcome="noise", **OF_T).associations[0]["p_value"] > 0.05


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"survival": "months"}, "two columns"),
        ({"survival": "months,age"}, "1 for an event"),
        ({"outcome": "arm"}, "arm"),
        ({"outcome": "age", "covariate": "age"}, "only one"),
        ({"covariate": "weight"}, "weight"),
        ({"tile": 0.001}, "tile"),
    ],
)
def test_refusals(study, options, said):
    with refused(said):
        explorer.compare(study, **options, **OF_T)


@pytest.mark.slow
def test_each_type_is_adjusted_across_types(study, tmp_path):
    overview = explorer.compare(study, sample="patient", group="arm", each="kind", **SMALL)
    alone = explorer.compare(study, group="arm", **OF_T).comparisons[0]
    assert overview["T"].comparisons[0]["pattern_p_value"] == alone["pattern_p_value"]
    for key in "p_value", "pattern_p_value":
        raw = [overview[each["value"]].comparisons[0][key] for each in overview.findings]
        np.testing.assert_allclose(
            [each[key] for each in overview.findings], multipletests(raw, method="holm")[1]
        )
    for suffix in "html", "json", "csv":
        overview.save(path := tmp_path / f"all.{suffix}")
        assert "other" in path.read_text()


def test_ready_landscapes_and_one_group(tmp_path):
    clouds, groups = list(np.random.default_rng(0).random((8, 30, 2))), list("AB" * 4)
    direct = explorer.compare(clouds, group=groups, **SMALL)
    ready = list(direct.cohort.landscapes)
    paths = [tmp_path / f"{i}.{'nc' if i % 2 else 'npz'}" for i in range(8)]
    for landscape, path in zip(ready, paths, strict=True):
        explorer.write_landscape(landscape, path)
    for given in ready, paths:
        found = explorer.compare(given, group=groups).comparisons[0]
        assert found["p_value"] == direct.comparisons[0]["p_value"] and found["pattern_p_value"] is None
    one = explorer.compare(ready)
    np.testing.assert_allclose(one.mean(one.groups[0]["name"]), np.mean(ready, axis=0))
    assert not one.comparisons and one.groups[0]["band_half_width"] > 0


def test_tiles_keep_their_patient_as_the_unit(study):
    few = study[study.age < 5].assign(side=lambda cells: np.where(cells.x < 0.5, "left", "right"))
    result = explorer.compare(few, sample="patient", group="side", tile=0.5, **SMALL)
    assert (result.compared["samples"], result.compared["paired_units"]) == (20, 5)
    assert result.comparisons[0]["least_p_value"] == 2 / 32


@pytest.mark.parametrize("parts", [{"tile": 0.25}, {"subsamples": 6}])
def test_parts_of_one_slide_give_no_p_value(parts):
    table = slide(np.random.default_rng(0), count=1500).query("kind != 'B'")
    result = explorer.compare(table, group="kind", **parts, **SMALL)
    assert "no test of patients" in result.verdict
    saved = result.to_dict()["comparisons"][0]
    assert saved["p_value"] is None and saved["pattern_p_value"] is None
