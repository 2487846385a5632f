"""The form as a person uses it."""

import numpy as np
import pytest
from dashboard import tissue
from dashboard.screen import Screen, drop_on_page
from playwright.sync_api import expect


def test_an_answer_leaves_alone_what_is_being_typed(view, page):
    screen = view(query="source=file:cells.csv")
    screen.control("neighbours").click()
    page.keyboard.type("17")
    screen.control("max_scale").click()
    for key in "350":
        page.keyboard.type(key)
        screen.settle()
    assert (screen.control("max_scale").input_value(), screen.read("state.studies[0].maxScale")) == (
        "350",
        1e308,
    )
    page.keyboard.press("Enter")
    page.wait_for_url("**/*neighbours=17&max_scale=350*")


def test_so_does_a_line_that_moves(view, page):
    screen = view()
    screen.control("point").fill("")
    page.keyboard.type("1.5,")
    page.evaluate("landscapeExplorer.store.set({ point: [3, 3] })")
    screen.settle()
    page.keyboard.type("7\n")
    screen.settle()
    assert screen.point.tolist() == [1.5, 7]


def test_each_function_keeps_its_settings_and_has_its_own_direction(view):
    screen = view(query="source=file:cells.csv&where=Celltype=CD8&resolution=3")
    screen.type("neighbours", "4")
    screen.press("reverse")
    screen.choose("function_2", "stain")
    assert (screen.read("state.studies[0].signs"), screen.control("neighbours").input_value()) == (
        [1, -1, 1],
        "4",
    )
    screen.press("reverse_2")
    screen.press("reverse")
    assert screen.read("state.studies[0].signs") == [1, 1, -1]
    screen.choose("function_2", "None")
    assert screen.read("state.studies[0].signs") == [1, 1]
    fourth = np.sort(tissue.distances())[:, 4]
    assert screen.read("state.studies[0].data.functions[0].values") == pytest.approx(fourth)


def test_a_file_dropped_on_the_plots_opens(page, serve_dashboard, tmp_path):
    screen = Screen(page, serve_dashboard())
    tissue.CD8.to_csv(tmp_path / "mine.csv", index=False)
    drop_on_page(page, tmp_path / "mine.csv")
    page.wait_for_url("**/*upload:mine.csv*")
    assert screen.read("state.studies[0].data.x") == list(tissue.CD8.x)


@pytest.mark.parametrize(
    ("query", "menu", "words"),
    [
        (
            tissue.QUERY + "&layer=betti&backend=gudhi",
            "layer",
            "Betti numbers (not with gudhi: set Back end to auto)",
        ),
        (
            "source=file:colours.png&resolution=3",
            "layer",
            "Betti numbers (need two parameters: untick a channel)",
        ),
        (
            "source=file:cells.csv&coordinates=x,y,stain",
            "filtration",
            "density surface (needs one or two coordinates)",
        ),
    ],
)
def test_what_cannot_be_chosen_says_why(view, query, menu, words):
    expect(view(query=query).control(menu).locator("option:disabled")).to_have_text(words)


def test_errors_name_the_controls(view):
    screen = view()
    screen.type("where", "Celltype=CD8,patient name=Secret-40")
    assert "all the conditions of “Row filter”" in screen.error
    screen.press("Go back")
    screen.type("k", "0")
    assert screen.error == "Landscapes (k) must be a whole number, 1 or more, not 0."
