"""A graph and a time series in the browser."""

import numpy as np
from dashboard.screen import Screen


def test_a_graph_has_its_own_functions_and_its_loop(page, start_server, tmp_path):
    (file := tmp_path / "ring.csv").write_text("source,target\na,b\nb,c\nc,d\nd,a\nd,e\n")
    screen = Screen(page, start_server(file, "--no-browser").entrance)
    assert screen.control("function").locator("option").all_text_contents() == ["degree", "closeness"]
    assert len(screen.read("state.studies[0].data.edges")) == 10
    screen.press("reverse")
    screen.choose("function_2", "closeness")
    assert screen.read("state.studies[0].signs") == [-1, 1]
    # The ring closes at degree 2, and at d's closeness: 4 others, 5 steps in all.
    w = screen.weights
    screen.assert_heatmap(lambda x: max(0, min(w[0] * (2 - x[0]), w[1] * (x[1] - 4 / 5))))


def test_a_series_is_drawn_and_its_code_runs(page, start_server, tmp_path):
    rows = np.c_[np.arange(80) / 2, np.sin(np.arange(80) / 3)]
    np.savetxt(file := tmp_path / "wave.csv", rows, delimiter=",", header="time,level", comments="")
    screen = Screen(page, start_server(file, "--no-browser").entrance)
    screen.type("delay", "4")
    screen.choose("filtration", "function-Delaunay")
    picture = screen.read("state.studies[0].data")
    np.testing.assert_allclose(np.c_[picture["x"], picture["y"]], rows[:72])
    screen.press("Copy as Python")
    page.locator("dialog[open]").wait_for()
    exec(screen.text("dialog pre"), names := {})
    assert names["landscape"].any()
    np.testing.assert_allclose(names["landscape"][0], screen.heatmap()[2], atol=1e-6)
