"""Narrow screens and long names."""

import pytest
from dashboard import tissue
from dashboard.screen import Screen
from server.visitor import PASSWORD

from explorer.cli import main
from explorer.server.users import set_password

CUT = """(all) => all.filter((each) =>
    each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 2)"""


def on_screen(page, locator):
    box, size = locator.bounding_box(), page.viewport_size
    return (
        box["x"] >= 0
        and box["x"] + box["width"] <= size["width"]
        and box["y"] + box["height"] <= size["height"]
    )


@pytest.mark.parametrize("size", [(390, 844), (1024, 768)])
def test_the_heatmap_the_slider_and_k_fit_together(page, view, folder, tmp_path, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    if size[0] > 1000:
        screen = view()
        assert on_screen(page, page.locator(".rail"))
    else:
        main(["export", str(folder / "cells.csv"), "-o", str(tmp_path / "report.html"), *tissue.OPTIONS])
        screen = Screen(page, (tmp_path / "report.html").as_uri())
    plot = page.locator(".tile .plot")
    assert all(on_screen(page, each) for each in (plot, screen.control("weight"), screen.control("All")))
    assert plot.bounding_box()["width"] > 290 and screen.control("weight").bounding_box()["width"] > 100


def test_long_names_can_be_read_and_cover_nothing(page, start_server, tmp_path):
    name = "firstname.middlename.lastname@pathology.some-university.example"
    set_password(tmp_path / "users.json", name, PASSWORD)
    files = [f"2026-03-14_patient_0042_tumour_core_region_{n}_cells.csv" for n in (1, 2)]
    (tmp_path / "data").mkdir()
    for file in files:
        tissue.CELLS.replace({"CD8": "CD8+ PD1+ T cell"}).to_csv(tmp_path / "data" / file, index=False)
    url = start_server("serve", "--data", tmp_path / "data", "--users", tmp_path / "users.json").url
    page.set_viewport_size({"width": 1280, "height": 720})
    page.request.post(
        url + "login", form={"username": name, "password": PASSWORD}, headers={"Origin": url[:-1]}
    )
    screen = Screen(page, f"{url}?source=file:{files[0]}&other_source=file:{files[1]}")
    page.evaluate("landscapeExplorer.store.update({ status: { stage: 'Computing the module', left: 100 } })")
    for control in screen.control("Cancel"), page.get_by_text("Sign out"), screen.control("Save report"):
        control.click(trial=True, timeout=5_000)
        assert on_screen(page, control)
    texts = page.locator(".account, .colour-bar .name, .tile-title, .keys, .field small:visible")
    assert texts.count() == 10
    assert texts.evaluate_all(CUT + ".map((each) => each.textContent)") == []
    assert screen.control("cell_type_value").bounding_box()["width"] > 200


def test_what_we_take_from_bokehs_plots_is_where_we_expect_it(view, page):
    view()
    missing = page.evaluate("""() => {
        const { view } = landscapeExplorer.heatmap.tiles[0].plot;
        const renderer = view.computed_renderer_views.find((each) => each.glyph);
        const replaced = [renderer, view.visuals.outline_line, renderer.muted_glyph].flatMap((each) =>
            Object.keys(each).filter((name) => each[name]?.name === "nothing").map((name) => [each, name]));
        const names = [...replaced, [view, "base_font_size"]];
        const spares = ["decimated_glyph", "selection_glyph", "nonselection_glyph"];
        return [
            names.length,
            names.filter(([each, name]) => !(name in Object.getPrototypeOf(each))).map(([, name]) => name),
            spares.filter((name) => !renderer[name]),
        ];
    }""")
    assert missing == [8, [], []]
