"""The same page in a Jupyter notebook, and the saved report in Firefox."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import nbformat
import pytest
from dashboard import tissue
from dashboard.screen import PLAIN, Screen
from server.visitor import free_port, listens, until
from tornado.websocket import websocket_connect

from explorer.cli import main

pytestmark = pytest.mark.slow


@contextmanager
def started(*command, **more):
    process = subprocess.Popen(list(map(str, command)), **more)
    try:
        yield process
    finally:
        process.terminate()
        process.communicate(timeout=30)


def test_a_notebooks_cell(browser, folder, tmp_path):
    code = f"""import explorer, pandas
cells = pandas.read_csv({str(folder / "cells.csv")!r})
explorer.explore(cells, where={{"Celltype": "CD8"}}, function="stain", box={tissue.BOX})"""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata=kernel),
        tmp_path / "a.ipynb",
    )
    port, homes = (
        free_port(),
        dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"), str(tmp_path)),
    )
    options = (
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--IdentityProvider.token=test",
    )
    with (
        started(sys.executable, "-m", "notebook", *options, cwd=tmp_path, env=os.environ | homes),
        browser.new_context(viewport={"width": 1600, "height": 1200}) as context,
    ):
        until(lambda: listens(port))
        context.route(re.compile(r"https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        screen = Screen.__new__(Screen)
        page = screen.page = context.new_page()
        page.goto(f"http://127.0.0.1:{port}/notebooks/a.ipynb?token=test")
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(
            state="attached", timeout=120_000
        )

        def ran():
            """Jupyter ignores the keys until its kernel has started."""
            if "[ ]" not in page.locator(".jp-InputPrompt").first.inner_text():
                return True
            page.wait_for_timeout(3000)
            if page.locator("dialog").count():  # which it may also say
                page.keyboard.press("Escape")
            elif "[ ]" in page.locator(".jp-InputPrompt").first.inner_text():
                page.locator(".jp-Cell .cm-content").first.click()
                page.keyboard.press("Control+Enter")

        until(ran)
        screen.settle()
        screen.assert_heatmap(tissue.landscape((1, 1 / 3)))
        screen.press("(1, 1)")
        screen.assert_heatmap(tissue.landscape((1, 1)))


class InFirefox(Screen):
    """Driven by WebDriver BiDi: Playwright needs a Firefox of its own, which no package supplies."""

    def __init__(self, address, url):
        self._thread, self._loop, self._count = ThreadPoolExecutor(1), asyncio.new_event_loop(), 0

        async def connect():
            return await websocket_connect(address + "/session")

        self._socket = self._wait(connect())
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.getTree")["contexts"][0]["context"]
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")
        self.settle()

    def _wait(self, coroutine):
        return self._thread.submit(self._loop.run_until_complete, coroutine).result(120)

    def _call(self, method, **params):
        async def exchange():
            self._count += 1
            await self._socket.write_message(
                json.dumps({"id": self._count, "method": method, "params": params})
            )
            return json.loads(await self._socket.read_message())

        answer = self._wait(exchange())
        assert answer["type"] == "success", answer
        return answer["result"]

    def run(self, code):
        answer = self._call(
            "script.evaluate", expression=code, target={"context": self._context}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def settle(self):
        until(lambda: self.run("window.landscapeExplorer?.element.dataset.state") == "idle")

    def read(self, expression):
        return json.loads(self.run(f"({PLAIN})(landscapeExplorer.{expression} ?? null)"))

    def click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._call(
            "input.performActions",
            context=self._context,
            actions=[{"type": "pointer", "id": "mouse", "actions": steps}],
        )
        self.settle()


def test_the_report_in_firefox(folder, tmp_path):
    if not (firefox := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox")
    assert (
        main(["export", str(folder / "cells.csv"), "-o", str(tmp_path / "report.html"), *tissue.OPTIONS]) == 0
    )
    (profile := tmp_path / "profile").mkdir()
    port = free_port()
    options = "--headless", "--offline", "--no-remote", "--profile", profile, "--remote-debugging-port", port
    with started(
        firefox, *options, env=os.environ | {"HOME": str(tmp_path), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    ):
        until(lambda: listens(port))
        screen = InFirefox(f"ws://127.0.0.1:{port}", (tmp_path / "report.html").as_uri())
        screen.assert_heatmap(tissue.landscape((1, 1 / 3)))
        screen.click_at(*screen.place((1.2, 7)))
        assert screen.point == pytest.approx((1.2, 7), abs=0.1)
        screen.assert_bars(tissue.barcode(screen.point, (1, 1 / 3)), screen.point, (1, 1 / 3))
        screen.run("""document.querySelector('[name="(1, 1)"]').click()""")
        screen.settle()
        screen.assert_heatmap(tissue.landscape((1, 1)))
