"""What must not decide a result: the files' order, a region, a tiny sample, the endless cluster."""

import io

import numpy as np
import pandas as pd
import pytest
from refusals import refused

import explorer

SMALL = {"k": 3, "resolution": 9, "permutations": 99, "sweep": False}


@pytest.fixture
def files(tmp_path):
    """B cells lie ten times as close as T cells, so their boxes have little in common."""
    random, paths = np.random.default_rng(0), []
    for number in range(14):
        points = np.r_[random.random((30, 2)), 0.1 * random.random((20, 2))]
        table = pd.DataFrame(points, columns=["x", "y"]).assign(
            type=["T"] * 30 + ["B"] * 20, arm="ab"[number % 2], age=random.normal()
        )
        table.to_csv(path := tmp_path / f"P{number}.csv", index=False)
        paths.append(path)
    return paths


@pytest.mark.parametrize("options", [{}, {"covariate": "age"}, {"equal_counts": 20, "skip_failed": True}])
@pytest.mark.slow
def test_the_order_of_the_files_changes_no_p_value(files, options):
    def p_values(paths):
        result = explorer.compare(paths, group="arm", where={"type": "T"}, **options, **SMALL)
        assert [sample.path for sample in result.cohort.members] == [
            path for path in paths if path.stem not in {each.name for each in result.cohort.failed}
        ]
        entries = result.comparisons + result.associations
        return [
            entry[key] for entry in entries for key in ("p_value", "pattern_p_value")
        ], result.classification

    assert p_values(files) == p_values(files[5:] + files[:5][::-1])


@pytest.mark.slow
def test_nor_does_it_with_a_list_of_groups(files):
    groups = list("ab" * 7)
    first, second = (
        explorer.compare(files[::step], group=groups[::step], **SMALL).comparisons[0] for step in (1, -1)
    )
    assert (first["p_value"], first["pattern_p_value"]) == (second["p_value"], second["pattern_p_value"])


@pytest.mark.slow
def test_a_region_changes_only_the_integrals_of_each_type(files):
    region = [(0.25, 0.45), (0.3, 0.6)]
    plain, drawn = (
        explorer.compare(files, group="arm", each="type", region=each, region_k=2, **SMALL)
        for each in (None, region)
    )
    assert plain["B"].settings["box"][0][1] < 0.25 and drawn.findings == plain.findings
    saved = pd.read_csv(io.StringIO(drawn.text(".csv")))
    assert saved.groupby("value").size().to_dict() == {"B": 14, "T": 14}
    assert set(saved["region"]) == {"0.25:0.45,0.3:0.6"} and set(saved["region_k"]) == {2}


@pytest.mark.slow
def test_each_type_goes_on_without_a_bad_file(files, tmp_path):
    (bad := tmp_path / "bad.csv").write_text("")
    with refused('(?s)1 of 15 samples failed.*"bad"'):
        explorer.compare([bad, *files], group="arm", each="type", **SMALL)
    found, clean = (
        explorer.compare(each, group="arm", each="type", skip_failed=True, **SMALL)
        for each in ([bad, *files], files)
    )
    assert found.findings == clean.findings and "Sample bad failed" in str(found)


def test_the_headline_of_each_type_does_not_lay_a_batch_to_the_arms():
    random = np.random.default_rng(0)
    table = pd.concat(
        pd.DataFrame(random.random((60, 2)) * (1 + n // 6), columns=["x", "y"]).assign(
            type=["T", "B"] * 30, patient=n, arm="ab"[n % 2], batch=f"run {n // 6}"
        )
        for n in range(12)
    )
    verdict = explorer.compare(table, group="arm", each="type", covariate="batch", **SMALL).verdict
    assert "do not differ significantly between a and b for any of them" in verdict
    assert "linked to batch for" in verdict


def test_ready_landscapes_give_any_of_their_k():
    clouds = list(np.random.default_rng(0).random((6, 150, 2)))
    ready = explorer.collect(clouds, k=8, resolution=9).landscapes
    result = explorer.compare(list(ready), group=list("ab" * 3), region_k=7)
    expected = [explorer.integral(each, k=7) for each in ready]
    assert any(expected) and result.integrals["samples"] == pytest.approx(expected)
    with refused("--region-k is 9, but there are only 8"):
        explorer.compare(list(ready), group=list("ab" * 3), region_k=9)


def test_all_samples_have_one_function_and_a_tiny_one_has_no_value():
    random = np.random.default_rng(0)
    clouds = [random.random((count, 2)) for count in (1, 4, 10, 11, 60, 60, 80, 80)]
    for given in {}, {"neighbours": 10}:
        result = explorer.compare(
            clouds, group=list("ab" * 4), degree=0, box=((0, 1), (0, 2)), **given, **SMALL
        )
        assert (
            result.cohort.landscapes.any(["k", "scale", "codensity"]).values.tolist()
            == [False] * 3 + [True] * 5
        )
        assert result.cohort.counts.tolist() == [1, 4, 10, 11, 60, 60, 80, 80]
        assert "10 nearest neighbours" in result.methods and "3 of the samples had too few" in result.methods


@pytest.mark.parametrize("k", [1, 3])
def test_the_cluster_that_never_ends_decides_nothing(k):
    """Two points enter at 0 and 1, and join at scale 3. Only the first differs between the groups."""

    def sample(first):
        return explorer.PointCloud([(0, 0), (3, 0)], {"f": [first, 1.0]})

    samples = [sample(-5.0 * (n % 2) - n / 100) for n in range(12)]
    options = {"function": "f", "degree": 0, "box": ((0, 4), (-6, 6)), "weights": (1, 1), "pattern": False}
    result = explorer.compare(
        samples, group=list("ab" * 6), **options, **SMALL | {"k": k, "resolution": (9, 13)}
    )
    scale, f = np.meshgrid(np.linspace(0, 4, 9), np.linspace(-6, 6, 13), indexing="ij")
    np.testing.assert_allclose(
        result.cohort.landscapes[1, 0], np.minimum(scale, f + 5.01).clip(0), atol=1e-12
    )
    np.testing.assert_allclose(
        result.cohort.landscapes[1, 1], np.min([scale, 3 - scale, f - 1], axis=0).clip(0), atol=1e-12
    )
    assert (
        result.comparisons[0]["p_value"] == 1
        and not result.differs("a", "b").any()
        and not result.distances.any()
    )
    assert result.integrals["k"] == 2 and np.ptp(result.integrals["samples"]) == 0
    assert (
        result.difference("a", "b")[0].min() < -1
        and np.ptp(result.with_region(None, 1).integrals["samples"]) > 1
    )
