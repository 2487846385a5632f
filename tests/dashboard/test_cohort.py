import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import stats

import explorer

A, B = "$$x$$", "<b>x</b>"
WAIT = {"timeout": 60_000}
VIEW = "name => Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name(name))"
PIXEL = f"""([name, x, y]) => {{
    const view = ({VIEW})(name), box = view.el.getBoundingClientRect();
    return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)];
}}"""
DRAWN = """name => {
    const model = Bokeh.documents[0].get_model_by_name(name);
    return model && Bokeh.index.find_one(model)?.is_idle;
}"""


@pytest.fixture
def study(tmp_path):
    """Six rings and six blobs, with names that must stay text."""
    random, tables = np.random.default_rng(0), []
    for place in range(12):
        points = random.normal(0, 0.5, (30 + place, 2))
        if place % 2:
            points /= np.linalg.norm(points, axis=1, keepdims=True)
        labels = {"sample": f"=1+1 <i>{place}</i>", "group": (A, B)[place % 2]}
        tables.append(
            pd.DataFrame(
                {**labels, "x": points[:, 0], "y": points[:, 1], "$$f$$": random.random(len(points))}
            )
        )
    pd.concat(tables).to_csv(tmp_path / "study.csv", index=False)
    return tmp_path / "study.csv"


def open_view(page, url):
    page.goto(url)
    page.get_by_text("Compare groups", exact=True).click()
    return page.locator(".cohort")


def row(page, title, name):
    table = page.locator(f"h2:has-text('{title}') + .scroll")
    return table.locator("tr", has_text=name).first.locator("td").all_inner_texts()


def test_from_a_table_to_a_region_a_report_and_one_sample(page, serve_dashboard, study):
    view = open_view(page, serve_dashboard([study]))
    expect(view.get_by_text("Check the columns and settings")).to_be_visible(**WAIT)
    view.get_by_label("Function").select_option("$$f$$")
    view.get_by_label("Box").fill("0:2,0:2")
    view.get_by_role("button", name="Compare").click()
    expect(view.get_by_text("Do the groups differ?")).to_be_visible(**WAIT)
    # Of the 924 ways to split twelve samples in half, the true one and its mirror are the extremes.
    assert row(view, "Do the groups differ?", f"{A} vs {B}")[2] == f"{2 / 924:.2g}"
    assert view.locator("b, mjx-container").count() == 0

    page.wait_for_function(DRAWN, arg="cohort-heatmap-2")
    assert (
        page.evaluate(f"name => ({VIEW})(name).model.left[0].axis_label.type", "cohort-heatmap-2")
        == "PlainText"
    )
    page.mouse.move(*page.evaluate(PIXEL, ["cohort-heatmap-2", 1.8, 0.6]))
    page.mouse.down()
    page.mouse.move(*page.evaluate(PIXEL, ["cohort-heatmap-2", 0.8, 1.6]), steps=5)
    page.mouse.up()
    title = view.locator(".cohort-region h2")
    expect(title).not_to_contain_text("[0, 2] × [0, 2]", **WAIT)
    region = np.array(re.findall(r"[\d.]+", title.inner_text().partition("over")[2]), float).reshape(2, 2)
    np.testing.assert_allclose(region, [[0.8, 1.8], [0.6, 1.6]], atol=0.03)
    result = explorer.compare(study, sample="sample", group="group", function="$$f$$", box=[(0, 2), (0, 2)])
    integrals = np.array([explorer.landscapes.integral(each, region, 1) for each in result.cohort.landscapes])
    cells = row(view, "Integral of", f"{A} − {B}")
    assert float(cells[1]) == pytest.approx(integrals[::2].mean() - integrals[1::2].mean(), rel=0.02)
    assert float(cells[4]) == pytest.approx(
        stats.ttest_ind(integrals[::2], integrals[1::2], equal_var=False).pvalue, rel=0.15
    )
    expect(view.locator(".cohort-region")).to_contain_text("a description, not a test")

    with page.expect_download() as download:
        view.get_by_text("JSON", exact=True).click()
    saved = json.loads(download.value.path().read_text())
    assert saved["comparisons"][0]["groups"] == [A, B]
    np.testing.assert_allclose(saved["options"]["region"], region, atol=0.01)
    assert saved["comparisons"][0]["region"]["p_value"] == pytest.approx(float(cells[4]), rel=0.06)

    view.get_by_label("Max scale").fill("wide")
    view.get_by_role("button", name="Compare").click()
    expect(view.locator(".cohort-status")).to_contain_text("max_scale must be a number")
    expect(view.get_by_text("Do the groups differ?")).to_be_visible()

    page.wait_for_function(DRAWN, arg="cohort-map")
    place = int(result.map[:, 0].argmax())
    page.evaluate(f"name => ({VIEW})(name).el.scrollIntoView({{block: 'center'}})", "cohort-map")
    page.mouse.click(*page.evaluate(PIXEL, ["cohort-map", *result.map[place]]))
    expect(view).to_be_hidden(**WAIT)
    page.wait_for_url(re.compile(rf"where=sample.*i%3E{place}%3C"), **WAIT)


def test_it_opens_on_the_papers_circles_and_a_run_can_be_cancelled(page, serve_dashboard):
    view = open_view(page, serve_dashboard())
    expect(view.get_by_text("Do the groups differ?")).to_be_visible(**WAIT)
    assert row(view, "Do the groups differ?", "A vs B")[2] == "0.0001"
    view.get_by_label("Data").select_option("The paper's curvature")
    expect(view.locator(".cohort-status")).to_contain_text("of 300", **WAIT)
    view.get_by_role("button", name="Cancel").click()
    expect(view.locator(".cohort-status")).to_contain_text("Stopped", **WAIT)
    assert row(view, "Do the groups differ?", "A vs B")


def test_several_files_with_a_sheet_of_labels(page, serve_dashboard, study, tmp_path):
    names = [f"slide{n}.csv" for n in range(8)]
    for name, (_, sample) in zip(names, pd.read_csv(study).groupby("sample", sort=False), strict=False):
        sample[["x", "y"]].to_csv(tmp_path / name, index=False)
    sheet = pd.DataFrame({"file": names, "group": ["blob", "ring"] * 4, "unit": list("ppqqrrss")})
    sheet.to_csv(tmp_path / "labels.csv", index=False)
    view = open_view(page, serve_dashboard([tmp_path / name for name in [*names, "labels.csv"]]))
    view.get_by_label("Data").select_option("Several files…", **WAIT)
    view.get_by_label("Files, a sample each").select_option(names)
    view.get_by_label("Sheet with").select_option("labels.csv")
    view.get_by_role("button", name="Compare").click()
    expect(view.get_by_text("Do the groups differ?")).to_be_visible(**WAIT)
    assert row(view, "Do the groups differ?", "blob vs ring")[2] == f"{2 / 16:.2g}"


def test_the_unit_the_pairing_and_a_cap_are_said(page, serve_dashboard, study):
    table = pd.read_csv(study)
    table.assign(mouse=pd.factorize(table["sample"])[0] // 2).to_csv(study, index=False)
    view = open_view(page, serve_dashboard([study]))
    expect(view.get_by_text("Check the columns and settings")).to_be_visible(**WAIT)
    view.get_by_label("Resolution").fill("11")
    view.get_by_label("Max scale").fill("1.2")
    expect(view.get_by_label("Pairing")).to_have_value("Automatic")
    for label, choice, said in [
        ("Unit column", "Automatic", "6, by column mouse, chosen for its name"),
        ("Pairing", "Not paired", "no, units of one name in different groups are different"),
        ("Unit column", "Each sample", "12, each sample is its own"),
    ]:
        view.get_by_label(label).select_option(label=choice)
        view.get_by_role("button", name="Compare").click()
        expect(view).to_contain_text(said, **WAIT)
    assert row(view, "What was compared", "Input") == ["Input", '"study.csv"']
    expect(view).to_contain_text("dotted: limited by max_scale")
