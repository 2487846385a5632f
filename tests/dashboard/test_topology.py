"""Slices, volumes, gradients, the matching distance and lines along an axis, in the browser."""

import literal
import numpy as np
import pytest
from dashboard.screen import Screen
from scipy.spatial.distance import cdist

RANDOM = np.random.default_rng(0)
POINTS, VALUES = RANDOM.random((45, 2)), RANDOM.random((45, 2))
DISTANCES = cdist(POINTS, POINTS)


@pytest.fixture
def marked(tmp_path, serve_dashboard):
    np.savetxt(
        path := tmp_path / "m.csv", np.c_[POINTS, VALUES], delimiter=",", header="x,y,f,g", comments=""
    )
    return serve_dashboard([path]) + "&source=file:m.csv"


def test_a_slice_is_at_full_resolution_and_its_line_drags(page, marked):
    screen = Screen(page, marked + "&function=f,g&box=0:0.6,0:1.5,0:1.5&weights=1,0.5,0.4&point=0.3,1,1.2")

    def barcode(point):
        return literal.function_rips_barcode(DISTANCES, VALUES, 1, point, screen.weights)

    assert screen.heatmap()[2].shape == (101, 101)
    screen.assert_heatmap(lambda place: literal.heights(barcode((*place, 1.2)), 1)[0])
    page.mouse.move(*screen.place((0.3, 1)))
    page.mouse.down()
    page.mouse.move(*screen.place((0.22, 1.3)), steps=3)
    page.wait_for_function(
        "String(landscapeExplorer.state.barcodes[0].point) === String(landscapeExplorer.state.point)"
    )
    page.wait_for_timeout(300)
    assert screen.point[0] == pytest.approx(0.22, abs=0.01)
    screen.assert_bars(barcode(screen.point), screen.point, screen.weights)
    page.mouse.up()


def test_the_points_that_move_a_value_are_coloured(page, marked):
    screen = Screen(page, marked + "&function=f")
    screen.type("point", ", ".join(map(str, screen.point + 0.004)))
    screen.choose("colour", "pull on λ")
    pulling = np.flatnonzero(screen.read("state.influence.values"))

    def value(points, values):
        bars = literal.function_rips_barcode(cdist(points, points), values, 1, screen.point, screen.weights)
        return literal.heights(bars, 1)[0]

    nudges = 1e-7 * np.eye(45)
    moved = [value(POINTS + np.outer(each, (1, 0.37)), VALUES[:, 0] + each) for each in nudges]
    assert (
        len(pulling)
        and pulling.tolist() == np.flatnonzero(abs(moved - value(POINTS, VALUES[:, 0])) > 1e-12).tolist()
    )


def test_compare_with_goes_to_the_line_of_the_matching_distance(page, marked):
    import gudhi

    screen = Screen(page, marked + "&function=f&other_source=file:m.csv&other_function=g")
    screen.press("Matching distance")
    distance = screen.read("state.matching.distance")
    screen.press("Go to its line")
    bars = [
        literal.function_rips_barcode(DISTANCES, each, 1, screen.point, screen.weights) for each in VALUES.T
    ]
    assert distance > 0 and gudhi.bottleneck_distance(*bars, 0) == pytest.approx(distance, rel=1e-6)


def test_a_horizontal_line_is_the_barcode_of_the_points_so_far(page, marked):
    screen = Screen(page, marked + "&function=f&box=0:1,0:1&point=0.3,0.8")
    screen.control("direction").select_option("horizontal")
    screen.settle()
    present = VALUES[:, 0] <= 0.8
    bars = literal.flag_barcode(
        DISTANCES[np.ix_(present, present)], np.zeros(present.sum()), 1, (0, 0), (1, 1), np.inf
    )
    screen.assert_bars(bars, (0, 0), (1, 1), colours=[screen.read("state.theme.accent")])


def test_a_volume_is_seen_by_slices(page, serve_dashboard, tmp_path):
    radii = np.linalg.norm(np.indices((9, 9, 9)) - 4, axis=0)
    np.save(path := tmp_path / "ball.npy", [abs(radii - 3), np.indices((9, 9, 9))[0] / 8])
    screen = Screen(page, serve_dashboard([path]))
    assert screen.read("state.studies[0].degree") == 2 and screen.heatmap()[2].max() > 0
    middle = screen.read("data.plot.sources.picture.data.image[0]")
    screen.slide("slice of the volume", 0)
    assert (
        "1 of 9" in screen.text(".data header")
        and screen.read("data.plot.sources.picture.data.image[0]") != middle
    )
