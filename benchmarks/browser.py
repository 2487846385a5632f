"""What a user waits for in Chromium, on loopback. performance.py runs it.

Times are taken in the page, from a gesture to the frame after the one that painted its result.
A workload is (points, function values, max_scale), as in the reference folder's workloads.py.
"""

import compileall
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

COMMAND = [sys.executable, "-m", "explorer"]

MOVE_WEIGHT = """async ([shift, release]) => {
    const slider = landscapeExplorer.element.querySelector("input[name=weight]");
    const drawn = new Promise((resolve) => addEventListener("landscape-drawn", resolve, { once: true }));
    const start = performance.now();
    slider.value = Number(slider.value) + shift;
    slider.dispatchEvent(new Event("input"));
    if (release) slider.dispatchEvent(new Event("change"));
    const { weights, shape } = (await drawn).detail;
    await new Promise(requestAnimationFrame);
    const ms = performance.now() - start;
    const gap = Math.log10(weights[0] / weights[1]) - slider.value;
    if (Math.abs(gap) > 1e-9) throw Error("other weights were drawn");
    return { ms, shape };
}"""

# One pointer move in each frame of the browser; counts the times that the plot was really repainted.
SWEEP = """async ([name, moves]) => {
    const { heatmap, data, bars } = landscapeExplorer;
    const [moved, watched] = name === "line" ? [heatmap.tiles[0].plot, bars.barcode] : [data.plot, data.plot];
    const { left, top, width, height } = moved.frame;
    let paints = 0;
    watched.view.repainted.connect(() => paints++);
    const start = performance.now();
    for (let i = 0; i < moves; i++) {
        const share = 0.5 + 0.3 * Math.sin(i / 10);
        const place = { clientX: left + share * width, clientY: top + share * height };
        moved.element.dispatchEvent(new PointerEvent("pointermove", place));
        await new Promise(requestAnimationFrame);
    }
    return (1000 * paints) / (performance.now() - start);
}"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        # The shell has no toolbar, which the whole browser keeps drawing even when it is headless.
        found = filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "google-chrome")))
        browser = playwright.chromium.launch(executable_path=next(found, None))
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def server(command, cache, log=None, **environment):
    """The command's process, with its `url`. That ends in the token; add settings with &."""
    process = subprocess.Popen(
        [*map(str, command), "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=log,
        text=True,
        env=os.environ | {"LANDSCAPE_EXPLORER_CACHE": str(cache)} | environment,
    )
    try:
        process.url = re.search(r"http://\S+", process.stdout.readline())[0]
        yield process
    finally:
        process.terminate()
        process.wait()
        process.stdout.close()


@contextmanager
def dashboard(arguments=(), **environment):
    """The URL of the local dashboard, started with an empty cache."""
    command = [*COMMAND, *arguments, "--no-browser"]
    with tempfile.TemporaryDirectory() as cache, server(command, cache, **environment) as process:
        yield process.url


def write_table(path, points, values):
    names = ",".join("xyz"[: points.shape[1]])
    np.savetxt(path, np.c_[points, values], delimiter=",", header=f"{names},f", comments="")


@contextmanager
def saved(workload):
    """The workload as a file, with the options that read it."""
    points, values, max_scale = workload
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "workload.csv")
        write_table(path, points, values)
        yield [path, "--function", "f", "--max-scale", max_scale]


def settle(page):
    page.wait_for_function(
        "window.landscapeExplorer?.element.dataset.state === 'idle'", timeout=300_000, polling=50
    )
    if error := page.evaluate("landscapeExplorer.state.error"):
        raise RuntimeError(error["text"])


def open_view(browser, url):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    settle(page)
    return page


def move_weight(page, shift, release=True):
    """Moves the slider by `shift` decades. Gives the `ms` to its heatmap, and that one's `shape`."""
    return page.evaluate(MOVE_WEIGHT, [shift, release])


def _weight_changes(page, release, moves=20):
    moved = []
    for shift in np.diff(np.random.default_rng(0).uniform(-0.6, 0.6, moves), prepend=0):
        moved.append(move_weight(page, shift, release))
        page.wait_for_timeout(250)
    page.dispatch_event("input[name=weight]", "change")
    settle(page)
    times = [move["ms"] for move in moved]
    return {
        "median_ms": float(np.median(times)),
        "worst_ms": max(times),
        "grid": min(move["shape"] for move in moved),
    }


def _frames_a_second(page, name):
    page.locator(".tile .plot" if name == "line" else ".data .plot").hover()
    page.mouse.down()
    rate = float(np.median([page.evaluate(SWEEP, [name, 120]) for _ in range(3)]))
    page.mouse.up()
    settle(page)
    return rate


def _click_to_loop(page):
    """The page opens on the highest peak, so the click is beside it, where no loop has been sought yet."""
    peak = page.evaluate(
        "landscapeExplorer.heatmap.tiles[0].plot.toPage(landscapeExplorer.state.peaks[0].point)"
    )
    page.mouse.move(peak[0] + 3, peak[1] - 3)
    start = time.perf_counter()
    page.mouse.down()
    page.mouse.up()
    settle(page)
    if not page.evaluate("landscapeExplorer.data.plot.sources.loop.data.x0.length"):
        raise RuntimeError("No loop was drawn.")
    return time.perf_counter() - start


def interaction(browser, workload):
    """A weight change, while the slider is held and when it is let go; and the barcode's rate in a drag."""
    with saved(workload) as arguments, dashboard(arguments) as url, open_view(browser, url) as page:
        return {
            "loop_s": _click_to_loop(page),
            "moving": _weight_changes(page, release=False),
            "released": _weight_changes(page, release=True),
            "drag_fps": _frames_a_second(page, "line"),
        }


def first_picture(browser, compiled=True):
    """Seconds from the command to the default sample's heatmap, in a browser that is already open."""
    with (
        tempfile.TemporaryDirectory() as kernels,
        browser.new_page(viewport={"width": 1440, "height": 900}) as page,
    ):
        start = time.perf_counter()
        with dashboard(**({} if compiled else {"NUMBA_CACHE_DIR": kernels})) as url:
            page.goto(url, wait_until="commit")
            if not compiled:
                page.get_by_text("Compiling the kernels").wait_for(timeout=60_000)
            page.wait_for_function("window.landscapeExplorer?.state.drawn", timeout=300_000)
            return time.perf_counter() - start


def data_view(browser, points=100_000):
    """Frames a second while the data view is panned, and while the line is dragged, which recolours it."""
    rng = np.random.default_rng(0)
    workload = rng.uniform(0, 1, (points, 2)), rng.uniform(0, 1, points), 1.2 / np.sqrt(points)
    with saved(workload) as arguments, dashboard(arguments) as url, open_view(browser, url) as page:
        return {"pan_fps": _frames_a_second(page, "data"), "drag_fps": _frames_a_second(page, "line")}


def report(browser, workload):
    """The exported file's size, and its speed from file://."""
    with saved(workload) as arguments:
        path = arguments[0].with_suffix(".html")
        subprocess.run(
            [*COMMAND, "export", *map(str, arguments), "-o", path], check=True, capture_output=True
        )
        with open_view(browser, path.as_uri()) as page:
            speed = {
                "weight": _weight_changes(page, release=False),
                "drag_fps": _frames_a_second(page, "line"),
            }
        return {"megabytes": path.stat().st_size / 1e6, **speed}


def measure(region, slide):
    compileall.compile_dir(Path(__file__).parent.parent / "explorer", quiet=1)  # as installing it does
    with chromium() as browser:
        figures = {"region": interaction(browser, region), "slide": interaction(browser, slide)}
        figures["uncapped"] = interaction(browser, (*slide[:2], np.inf))
        first_picture(browser)  # compiles whatever the default sample needs
        return figures | {
            "first_picture_s": float(np.median([first_picture(browser) for _ in range(3)])),
            "very_first_picture_s": first_picture(browser, compiled=False),
            "100000_points": data_view(browser),
            "report": report(browser, region),
        }
