"""The state, and the order of work and messages, with no browser."""

import gc
import weakref
from threading import Event
from threading import enumerate as threads
from urllib.parse import parse_qsl

import numpy as np
import pytest
from dashboard import tissue
from dashboard.tab import Tab, opened
from scipy.spatial.distance import cdist, pdist

import explorer
from explorer.dashboard.explore import overlays, session
from explorer.dashboard.explore.session import Session
from explorer.dashboard.explore.state import State
from explorer.dashboard.sources import Sources
from explorer.dashboard.workspace import Workspace
from explorer.data.cloud import principal_components
from explorer.data.matrix import classical_scaling
from explorer.errors import Cancelled
from explorer.progress import report


class Held(Workspace):
    """Records each module that is asked for, and holds it until `go` is set or the work is cancelled."""

    def __init__(self, files):
        super().__init__(files)
        self.loads, self.go, self.started, self.cancelled = [], Event(), Event(), Event()
        self.go.set()

    def run(self, keys, function, *args):
        if function.__name__ == "load":
            self.loads.append(args[1])
            self.started.set()
            try:
                while not self.go.wait(0.01):
                    report("Held")
            except Cancelled:
                self.cancelled.set()
                raise
        return function(*args)

    def hold(self):
        self.go.clear()
        self.started.clear()


@pytest.fixture
def workspace(folder):
    return Held([folder / "cells.csv"])


def test_only_the_newest_request_is_drawn(workspace):
    tab = opened(workspace)
    tab.messages.clear()
    workspace.hold()
    tab.change(max_scale="1")
    workspace.started.wait()
    with tab.session._lock:  # so that both arrive before the first has stopped
        tab.change(max_scale="2")
        tab.change(max_scale="3")
    workspace.go.set()
    tab.settle()
    assert [message["studies"][0]["maxScale"] for message in tab.messages if "studies" in message] == [3]
    assert [settings.max_scale for settings in workspace.loads] == [None, 1, 3]


def test_outdated_work_is_stopped(workspace):
    tab = opened(workspace)
    workspace.hold()
    tab.change(max_scale="1")
    tab.until(lambda state: state["status"] and state["status"]["stage"] == "Held")
    tab.change(max_scale="")
    assert workspace.cancelled.wait(60)


def test_the_grid_and_the_lines_never_recompute_the_module(workspace):
    tab = opened(workspace)
    for name, text in {
        "k": "2",
        "box": "0:3,0:9",
        "resolution": "11",
        "weights": "1,1",
        "point": "1,2",
        "zoom": "1:2,3:4",
    }.items():
        tab.change(**{name: text})
        tab.settle()
    assert tab.state["frame"]["landscapes"][0].size == 2 * 11 * 11
    assert len(workspace.loads) == 1


def test_a_move_of_the_slider_is_answered_with_the_frame_alone(workspace):
    tab = opened(workspace)
    tab.messages.clear()
    tab.change(moving=True, weights="1,0.2")
    tab.until(lambda state: state["done"] == 1)
    assert {name for message in tab.messages for name in message} <= {
        "frame",
        "view",
        "done",
        "unfinished",
        "status",
    }


def test_a_slow_frame_is_coarse_only_while_the_slider_moves(workspace, monkeypatch):
    monkeypatch.setattr("explorer.dashboard.explore.session.SLOW_FRAME_SECONDS", 0)
    tab = opened(workspace)
    for moving, nodes in (True, 41), (False, 101):
        tab.change(moving=moving, weights="1,0.2")
        tab.until(lambda state: state["done"] == tab.serial)
        assert tab.state["frame"]["shape"] == [nodes, nodes]


def test_cancelling_the_first_work_leaves_a_sentence_and_a_way_on(workspace):
    workspace.hold()
    tab = Tab(Session(Sources(workspace), State.opened(*workspace.start), print))
    workspace.started.wait()
    tab.session.handle({"action": "cancel"})
    assert workspace.cancelled.wait(60)
    tab.settle()
    assert (tab.state["error"]["text"], tab.state["error"]["again"]) == ("Cancelled.", True)
    workspace.go.set()
    tab.change()  # as Start again does
    tab.settle()
    assert tab.state["error"] is None and tab.state["studies"][0]["name"] == "cells.csv"


def test_work_that_follows_the_picture_stays_cancelled_until_the_next_change(workspace, monkeypatch):
    tab, starts, ended = opened(workspace), [], Event()

    def endless():
        starts.append(True)
        while not ended.wait(0.01):
            report("Held")

    monkeypatch.setattr(overlays.Feature, "job", lambda self, scene: (endless, ()))
    try:
        tab.change(k="2")
        tab.until(lambda state: state["status"] and state["status"]["stage"] == "Held")
        tab.session.handle({"action": "cancel"})
        tab.settle()
        assert (len(starts), tab.state["error"]) == (1, None)
        tab.change(k="3")
        tab.until(lambda state: state["status"] and state["status"]["stage"] == "Held")
        assert len(starts) == 2
    finally:
        ended.set()


def test_the_first_point_which_the_page_chooses_itself_does_not_undo_cancel(workspace):
    tab = opened(workspace)
    tab.session.handle({"action": "cancel"})
    tab.change(point="1,2")
    tab.settle()
    assert (tab.state["view"]["point"], tab.state["feature"], tab.state["error"]) == ((1, 2), None, None)
    tab.change(point="1,3")
    tab.settle()
    assert tab.state["feature"]["key"][2:4] == [1, 3]
    tab.session.handle({"action": "cancel"})
    tab.session.state.point = 1.0, 4.0  # as in a notebook
    tab.until(lambda state: state["feature"]["key"][2:4] == [1, 4])


def test_a_closed_tab_stops_its_work_and_frees_its_memory(workspace):
    before = set(threads())
    tab = opened(workspace)
    module, session = weakref.ref(tab.session.scene.modules[0]), weakref.ref(tab.session)
    workspace.hold()
    tab.change(max_scale="1")
    workspace.started.wait()
    tab.session.close()
    assert workspace.cancelled.wait(60)
    del tab
    while running := set(threads()) - before:
        running.pop().join()
    gc.collect()
    assert module() is None and session() is None


@pytest.mark.parametrize("name", ["source", "other_source"])
@pytest.mark.parametrize(
    "key", ["{}", "file:{}", "file:gaps.csv", "upload:{}", "given", "file:gaps.csv~other"]
)
def test_a_link_names_data_by_key_alone(workspace, folder, name, key):
    tab = opened(workspace, f"source=file:cells.csv&{name}={key.format(folder / 'gaps.csv')}")
    assert "not available" in tab.state["error"]["text"]
    assert all(study["name"] == "cells.csv" for study in tab.state.get("studies", ()))


@pytest.mark.parametrize(
    "text",
    ["k=0", "k=1000", "resolution=3000", "shown=x", "side=7", "pair=1,1", "pair=0", "point=1",
     "point=nan,1", "pinned=1,1@0,1", "zoom=1:1,2:3", "layer=x", "p=0", "weights=1,2,3",
     "box=0:1", "degree=-1", "function=none", "datatype=x"],
)  # fmt: skip
def test_a_bad_link_gives_a_sentence(workspace, text):
    message = opened(workspace, f"source=file:cells.csv&{text}").state["error"]["text"]
    assert message.endswith(".") and "foresee" not in message


def test_a_state_survives_its_url():
    changes = {
        "function": "colour B",
        "where": '"a,b=c&d"',
        "other_source": "sample:nuclei",
        "other_neighbours": "4",
    }
    state = (
        State.opened("sample:circles")
        .changed(changes)
        .changed({"pinned": "0.1,2;3,4@1,0.5", "zoom": "0:0.3,1:2"})
    )
    assert (state.settings.box, state.settings.where, state.other_settings.neighbours) == (
        None,
        {"a,b": "c&d"},
        4,
    )
    again = State.from_query(dict(parse_qsl(state.to_query(), keep_blank_values=True)))
    assert again.param.values() | {"name": ""} == state.param.values() | {"name": ""}


@pytest.mark.parametrize("count", [3, 40, 1200])
def test_flat_data_are_projected_without_distortion(count):
    rng = np.random.default_rng(0)
    flat = rng.normal(size=(count, 2)) * (3, 1)
    points = flat @ np.linalg.qr(rng.normal(size=(7, 2)))[0].T + 5
    projected, share = principal_components(points)
    assert share == pytest.approx(1)
    np.testing.assert_allclose(pdist(projected), pdist(flat))
    np.testing.assert_allclose(pdist(classical_scaling(cdist(points, points))), pdist(flat))


POINTS = tissue.CD8[["x", "y"]].to_numpy()
CLOUD = explorer.PointCloud(POINTS, {"stain": tissue.CD8.stain})


@pytest.mark.parametrize("kind", ["path", "frame", "array", "cloud", "filtration", "module"])
def test_explore_takes_what_a_notebook_has(folder, kind):
    table = {"where": {"Celltype": "CD8"}, "function": "stain"}
    data, settings = {
        "path": lambda: (folder / "cells.csv", table),
        "frame": lambda: (tissue.CELLS, table),
        "array": lambda: (POINTS, {"neighbours": 2}),
        "cloud": lambda: (CLOUD, {"function": "stain"}),
        "filtration": lambda: (explorer.function_rips(CLOUD, "stain"), {}),
        "module": lambda: (explorer.function_rips(CLOUD, "stain").homology(1), {}),
    }[kind]()
    dashboard = explorer.explore(data, box=tissue.BOX, k=1, resolution=5, **settings)
    tab = Tab(dashboard.session)
    tab.settle()
    assert tab.state["error"] is None
    cells = tissue.CD8.assign(stain=np.sort(tissue.distances())[:, 2]) if kind == "array" else tissue.CD8
    expected = [tissue.landscape((1, 1 / 3), cells=cells)((x, y)) for x in range(5) for y in range(0, 13, 3)]
    np.testing.assert_allclose(tab.state["frame"]["landscapes"][0], expected, atol=1e-6)
    tab.session.handle({"action": "download", "what": "python"})
    tab.until(lambda state: "code" in state or state["error"])
    names = {"data": data}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(tab.state["code"], names)
    np.testing.assert_allclose(names["landscape"].values.ravel(), expected, atol=1e-9)


def test_setting_the_state_in_python_changes_the_page(folder):
    tab = opened(Workspace([folder / "cells.csv"]))
    tab.session.state.settings = tab.session.state.settings.replace(k=2)
    tab.until(lambda state: state["frame"]["k"] == 2)
    tab.session.state.shown = 2
    tab.until(lambda state: "shown=2" in state["query"])
    assert tab.state["view"]["shown"] == 2


def test_degree_0_opens_on_the_clusters_that_end(folder):
    tab = opened(Workspace([folder / "cells.csv"]), tissue.QUERY + "&shown=1")
    tab.change(degree="0")
    tab.settle()
    assert tab.state["view"]["shown"] == 2 and min(peak["k"] for peak in tab.state["peaks"]) == 2
    tab.change(shown="1")
    tab.settle()
    assert tab.state["view"]["shown"] == 1


def test_a_new_overlay_is_one_class(folder, monkeypatch):
    class Count(overlays.Detail):
        name, title = "count", "Counting the points"

        def job(self, scene):
            return (len, (scene.study.dataset,)) if scene.state.point else None

    monkeypatch.setattr(session, "DETAILS", [*overlays.DETAILS, Count()])
    tab = opened(Workspace([folder / "cells.csv"]))
    assert tab.state["count"] is None
    tab.change(point="1,1")
    tab.settle()
    assert tab.state["count"] == len(tissue.CD8)
