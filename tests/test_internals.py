"""Each private name of a library that we use is where we expect it, and does what we need."""

import numpy as np
import panel.io.document
from bokeh.models import Div
from bokeh.util.token import generate_jwt_token
from packaging.version import Version
from panel.custom import JSComponent

from explorer.dashboard import bokeh_internals, panel_internals
from explorer.modules.kernels import internals, kernel, routine


def _zeros(word):
    return internals.leading_zeros(word), internals.trailing_zeros(word)


def test_numba():
    compiled = kernel(_zeros)
    assert (
        isinstance(compiled._cache, internals.KernelCache)
        and internals.SOURCES in compiled._cache._impl.filename_base
    )
    assert compiled(np.uint64(0b1100)) == (60, 2)
    assert compiled.stats.cache_hits or compiled.stats.cache_misses
    assert routine(lambda x: x).targetoptions["_nrt"] is False
    internals.prepare()


def test_panel(monkeypatch):
    component, sent = JSComponent.__new__(JSComponent), []
    monkeypatch.setattr(JSComponent, "_send_event", lambda self, kind, data: sent.append((kind, data)))
    panel_internals.send(component, {"done": 1})
    event = panel_internals.message_event(Div(), {"done": 1})
    assert sent == [(type(event), event.data)]
    # The queue that is mended must be found wherever it is known to be faulty.
    assert hasattr(panel.io.document, "_WRITE_MSGS") or Version(panel.__version__) >= Version("1.10")


def test_panel_is_told_that_the_script_is_a_bundle():
    class Page(panel_internals.Bundled):
        _esm = "export function render() {}"

    model = Page().get_root()
    assert model.bundle and model.esm == Page._esm


def test_bokeh():
    assert bokeh_internals.headers_in(generate_jwt_token("id", extra_payload={"headers": {"a": "b"}})) == {
        "a": "b"
    }
    assert '"dtype":"int32"' in bokeh_internals.serialised({"x": np.arange(3, dtype=np.int32)})
