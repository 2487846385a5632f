"""Chance, loops, the image and the map, in the browser."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import shapely
from dashboard.screen import Groups, Screen
from PIL import Image
from playwright.sync_api import expect
from server.visitor import until

import explorer
from explorer.cli import main

RANDOM = np.random.default_rng(0)
POINTS = np.r_[[[0, 0], [299, 199]], RANDOM.uniform(0, (299, 199), (900, 2))]
POINTS = POINTS[np.linalg.norm(POINTS - 50, axis=1) > 33]


@pytest.fixture
def slide(tmp_path):
    """Its image is red above and blue below, at 2 µm a pixel."""
    pd.DataFrame(POINTS, columns=["x (µm)", "y (µm)"]).to_csv(tmp_path / "slide.csv", index=False)
    pixels = np.zeros((100, 150, 3), np.uint8)
    pixels[:50, :, 0] = pixels[50:, :, 2] = 255
    Image.fromarray(pixels).save(tmp_path / "stain.png")
    return tmp_path / "slide.csv", tmp_path / "stain.png"


def settled(page, view=".mapped"):
    page.wait_for_timeout(200)
    page.locator(f"{view}[data-state=idle]").wait_for(timeout=120_000)


def drag(page, places):
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place, steps=2)
    page.mouse.up()


def on_data(screen, point):
    return screen.read(f"data.plot.toPage({list(point)})")


def colours_at(page, places):
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return [int(np.argmax(picture.getpixel(tuple(map(round, place))))) for place in places]


def test_the_test_against_chance(page, serve_dashboard, slide):
    screen = Screen(page, serve_dashboard(slide[:1]) + "&source=file:slide.csv&simulations=39&resolution=21")
    screen.press("Test against chance")
    expected = explorer.chance(slide[0], simulations=39, resolution=21)
    assert expected.p_value == 0.025 and expected.verdict in screen.text(".trial")
    screen.choose("layer", "Excess over chance")
    np.testing.assert_allclose(screen.heatmap()[2], expected.excess[0], atol=1e-4)
    assert (
        len(screen.drawn("bars.curves", "envelope")["xs"])
        and "beyond chance" in screen.text(".peaks").lower()
    )
    screen.press("Simulated pattern")
    assert screen.read("state.chance.simulated.x.length") == len(POINTS)
    assert "global envelope" in screen.download("Save test").read_text()
    page.reload()
    screen.settle()
    assert "p = 0.025" in screen.text(".trial")


def test_a_long_test_gives_a_first_answer_and_can_be_cancelled(page, serve_dashboard, slide):
    screen = Screen(
        page, serve_dashboard(slide[:1]) + "&source=file:slide.csv&simulations=9999&resolution=21"
    )
    screen.control("Test against chance").click()
    expect(page.locator(".trial")).to_contain_text("First answer", timeout=120_000)
    screen.press("Cancel")
    assert "19 simulations" in screen.text(".trial") and "First answer" not in screen.text(".trial")


def test_cancel_on_the_map_stops_the_map_and_it_can_start_again(page, serve_dashboard, tmp_path):
    points = np.random.default_rng(0).random((60_000, 2))
    np.savetxt(path := tmp_path / "large.csv", points, delimiter=",", header="x,y", comments="")
    page.goto(serve_dashboard([path]) + "&view=map&map.source=file:large.csv")  # Explore is at work too
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".mapped .listing")).to_contain_text("row 1", timeout=120_000)


def test_loops_select_each_other_and_are_saved(page, serve_dashboard, slide):
    screen = Screen(page, serve_dashboard(slide[:1], ["--pixel-size", "1"]))
    screen.press("All loops")
    page.mouse.click(*on_data(screen, (50, 50)))
    expect(page.locator(".loops [aria-selected=true] td").first).to_have_text("1")
    page.locator(".loops tbody tr").nth(2).click()
    screen.settle()
    assert screen.read("state.chosenLoop.number") == 3
    screen.press("by Area")
    areas = [
        float(cell.replace(",", "")) for cell in page.locator(".loops td:nth-child(5)").all_inner_texts()
    ]
    assert len(areas) == 10 and areas == sorted(areas, reverse=True)
    page.locator(".loops summary").click()
    with page.expect_download() as download:
        page.locator(".loops .menu button").first.click()
    first = json.loads(download.value.path().read_text())["features"][0]
    assert shapely.geometry.shape(first["geometry"]).contains(shapely.Point(50, 50).buffer(25))


def test_a_dropped_image_lies_under_the_cells_with_y_downward(page, serve_dashboard, slide):
    screen = Screen(page, serve_dashboard(slide[:1]) + "&source=file:slide.csv&pixel_size=2")
    page.locator(".explore input[type=file]").set_input_files(slide[1])
    page.wait_for_function("landscapeExplorer.data.plot.sources.stain.data.image.length")
    screen.settle()
    above, below = on_data(screen, (35, 40)), on_data(screen, (35, 160))
    assert above[1] < below[1] and colours_at(page, [above]) == [0] and "µm" in screen.text(".scale-bar")
    page.locator(".data summary").click()
    screen.press("Flip y")
    flipped = on_data(screen, (35, 40))
    assert flipped[1] > above[1] and colours_at(page, [flipped]) == [0]


def test_a_drawn_region_is_kept_in_the_address_and_in_python(page, serve_dashboard, slide, monkeypatch):
    screen = Screen(page, serve_dashboard(slide[:1]))
    page.locator(".data summary").click()
    screen.control("Leave out a region").click()
    corners = [(100, 20), (200, 20), (200, 180), (100, 180), (100, 20)]
    drag(page, [on_data(screen, corner) for corner in corners])
    page.wait_for_function("location.search.includes('outside=')")
    screen.settle()
    page.reload()
    screen.settle()
    shown = screen.read("state.studies[0].data.x.length")
    assert shown == pytest.approx((abs(POINTS - (150, 100)) > (50, 80)).any(axis=1).sum(), abs=12)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.press("Copy as Python")
    until(lambda: "outside" in page.evaluate("navigator.clipboard.readText()"))
    exec(page.evaluate("navigator.clipboard.readText()"), names := {})
    assert shown in [len(each) for each in names.values() if isinstance(each, explorer.PointCloud)]


def test_the_map_recolours_and_opens_a_tile(page, serve_dashboard, slide):
    screen = Screen(page, serve_dashboard([slide[0], "--pixel-size", "1"]))
    page.locator(".tabs").get_by_text("Map").click()
    settled(page)
    (tile := page.locator(".mapped [name=tile]")).press_sequentially("100", delay=150)
    tile.press("Enter")
    settled(page)
    expected = explorer.slide_map(slide[0], 100)
    np.testing.assert_allclose(page.evaluate("landscapeMap.values()"), expected.values(), rtol=1e-5)
    (x0, x1), (y0, y1) = expected.landscapes.attrs["box"]
    corners = [[0.7 * x0 + 0.3 * x1, 0.6 * y0 + 0.4 * y1], [0.1 * x0 + 0.9 * x1, 0.1 * y0 + 0.9 * y1]]
    drag(page, [page.evaluate(f"landscapeMap.mean.plot.toPage({corner})") for corner in corners])
    settled(page)
    region = page.evaluate("landscapeMap.state.region")
    np.testing.assert_allclose(region, np.transpose(corners), rtol=0.05)
    np.testing.assert_allclose(
        page.evaluate("landscapeMap.values()"), expected.values(region=region), atol=1e-3
    )
    page.locator(".mapped summary", has_text="Save").click()
    with page.expect_download() as download:
        page.locator(".mapped .menu[open] button").first.click()
    assert json.loads(download.value.path().read_text())["settings"]["region"] == region
    page.mouse.click(*page.evaluate("landscapeMap.slide.plot.toPage([50, 50])"))
    page.wait_for_function(
        f"landscapeExplorer.state.studies[0].data.x.length === {(POINTS < 100).all(axis=1).sum()}"
    )
    screen.settle()
    assert page.locator(".explore").is_visible()


@pytest.mark.parametrize("private", [False, True])
def test_the_report_has_the_test_the_loops_the_map_and_the_image(page, slide, tmp_path, private):
    flags = ["--image", str(slide[1]), "--pixel-size", "2", "--tile", "100", "--chance", "--resolution", "21"]
    report = tmp_path / "report.html"
    assert main(["export", str(slide[0]), "-o", str(report), *flags, *["--without-points"] * private]) == 0
    page.context.set_offline(True)
    screen = Screen(page, report.as_uri())
    assert "differs from" in screen.text(".trial")
    held = [screen.read(f"state.{name} != null") for name in ("overview", "loops", "chance.simulated")]
    assert held == [not private] * 3 and page.locator(".tabs").get_by_text("Map").count() == (not private)
    if not private:
        screen.press("All loops")
        assert page.locator(".loops tbody tr").count() == 10
        page.locator(".tabs").get_by_text("Map").click()
        page.wait_for_function("landscapeMap.values().length === 6")
        assert np.argmax(page.evaluate("landscapeMap.values()")) == 0


def test_outcomes_and_each_type_in_compare_groups(page, serve_dashboard):
    groups = Groups(page, serve_dashboard())
    groups.control("source").select_option("sample:tumour~cohort")
    groups.settle()
    groups.says("In responder, T cells are closer to tumour cells")
    groups.says("Numbers at risk")
    groups.says("linked to survival")
    groups.choose("question", "How is each type arranged?")
    groups.press("Compare")
    groups.says("macrophage")
    groups.view.locator("tr[data-kind=macrophage] td").last.click()
    groups.says("cell type: macrophage")


def test_a_question_of_two_types_and_of_every_pair(page, serve_dashboard):
    groups = Groups(page, serve_dashboard() + "&groups.source=sample:tumour~cohort&groups.resolution=7")
    groups.choose("question", "How is A arranged?")
    groups.choose("question", "How does A lie towards B?")
    groups.control("type_b").click()
    tumour = groups.view.locator(".checklist[open]").get_by_label("tumour")
    tumour.uncheck()  # it is kept from the sample's own question
    groups.press("Compare")
    assert "Tick the types" in groups.error
    if not tumour.is_visible():
        groups.control("type_b").click()
    tumour.check()
    groups.press("Compare")
    groups.says("How T cells lie towards tumour cells")
    alone = groups.row("Which parts", "vs")

    groups.choose("question", "Every pair of types")
    groups.press("Compare")
    groups.says("ordered pairs of")
    for pair in "macrophage towards T cell", "T cell towards tumour":
        groups.view.locator(f"button[title^='{pair}']").first.click()
        expect(groups.view.get_by_role("heading", name=pair)).to_be_visible()
    assert groups.row("Which parts", "vs") == alone
    page.reload()
    expect(groups.view.get_by_role("heading", name=pair)).to_be_visible(timeout=60_000)
    groups.settle()
    assert all("q_value" in row for row in json.loads(groups.download("JSON").read_text())["results"])
