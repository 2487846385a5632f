"""The team server under load and after faults, on loopback. Prints the table of docs/serving.md.

python benchmarks/team.py SHARED_FOLDER [PART...]

Needs Linux: the full disk is a small tmpfs in a mount namespace of the server's own.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import numpy as np
import psutil
from browser import COMMAND, chromium, open_view, server, settle, write_table

import explorer
from explorer.server.site import LINGER_SECONDS, UPKEEP_SECONDS

SECONDS = 120
REGION = "&source=file:region.csv&function=f&max_scale=1"
SLIDE = "&source=file:slide.csv&function=f&box=0:200,0:200&weights=1,1&max_scale="

# A move is timed from when it was due, until its heatmap or a later move's has been painted.
EACH_SECOND = """([start, positions]) => {
    const slider = landscapeExplorer.element.querySelector("input[name=weight]");
    positions.forEach((position, i) => setTimeout(() => {
        slider.value = position;
        for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name));
    }, start + 1000 * i - Date.now()));
    const delays = [];
    window.delays = new Promise((resolve) => addEventListener("landscape-drawn", async ({ detail }) => {
        const drawn = Math.log10(detail.weights[0] / detail.weights[1]);
        const move = positions.findIndex((position) => Math.abs(position - drawn) < 1e-9);
        await new Promise(requestAnimationFrame);
        while (delays.length <= move) delays.push(Date.now() - start - 1000 * delays.length);
        if (delays.length === positions.length) resolve(delays);
    }));
}"""


@contextmanager
def team(folder, before=()):
    with tempfile.TemporaryFile("w+") as log:
        with server(
            [*before, *COMMAND, "serve", "--data", folder / "data"], folder / "cache", log
        ) as process:
            yield process
        log.seek(0)
        assert " ERROR " not in (text := log.read()), text


def ten_tabs(browser, folder):
    faults, random = [], np.random.default_rng(0)
    with team(folder) as process:
        tabs = [open_view(browser, process.url + REGION) for _ in range(10)]
        other = open_view(browser, process.url + SLIDE + "200")
        for page in *tabs, other:
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(error))
        start = time.time() + 2
        for page in tabs:
            positions = random.uniform(-0.6, 0.6, SECONDS).tolist()
            page.evaluate(EACH_SECOND, [1000 * (start + random.random()), positions])
        slides = 0
        while time.time() < start + SECONDS:
            slides += 1
            other.fill("[name=max_scale]", str(200 + slides / 1000))
            other.press("[name=max_scale]", "Enter")
            settle(other)
        delays = np.array([page.evaluate("delays") for page in tabs])
        for page in *tabs, other:
            settle(page)
            page.close()
    yield (
        f"Ten tabs move the slider once a second on `region`, while another computes `slide` {slides} times",
        f"{np.mean(delays < 500):.1%} of {delays.size:,} updates in under 500 ms; "
        f"median {np.median(delays):.0f} ms, "
        f"95th percentile {np.percentile(delays, 95):.0f} ms; {len(faults)} errors",
    )
    yield (
        "The same in its first ten seconds, and after them",
        f"{np.mean(delays[:, :10] < 500):.0%}, {np.mean(delays[:, 10:] < 500):.1%} in under 500 ms",
    )


def closed_tabs(browser, folder):
    megabytes = []
    with team(folder) as process:
        parent = psutil.Process(process.pid)
        for count in 20, 180:
            for _ in range(count):
                open_view(browser, process.url + REGION).close()
            time.sleep(LINGER_SECONDS + 2 * UPKEEP_SECONDS)
            megabytes.append([each.memory_info().rss / 1e6 for each in (parent, *parent.children())])
    for name, (early, late) in ("the server", np.array(megabytes)[:, 0]), ("all", np.sum(megabytes, axis=1)):
        yield (
            f"Memory of {name}{' its processes' * (name == 'all')} after 20 closed tabs, and after 200",
            f"{early:.0f} MB, {late:.0f} MB: {late / early - 1:+.1%}",
        )


def gap(browser, process, folder, cap):
    """Between the slide on screen and the library's, which has a cache of its own; as a share of the top."""
    with open_view(browser, f"{process.url}{SLIDE}{cap}") as page:
        shown = np.array(page.evaluate("Array.from(landscapeExplorer.state.drawn.landscapes[0])"))
    module = explorer.function_rips(
        explorer.read(folder / "data" / "slide.csv"), "f", max_scale=cap
    ).homology(1)
    expected = module.landscape(5, [(0, 200), (0, 200)], 101).values.ravel()
    error = abs(shown - expected).max() / expected.max()
    return f"{'right' if error < 1e-6 else 'WRONG'}, to {error:.0e} (the screen's single precision)"


def kill_in_mid_write(browser, process, entries, with_server):
    """Asks for new modules until a kill leaves one half written. Gives that one's cap."""

    def strike(victims, before):
        while os.listdir(entries) == before:
            pass
        for victim in victims:
            victim.send_signal(signal.SIGSTOP)
        for victim in victims:
            victim.send_signal(signal.SIGKILL if set(entries.glob("*.partial")) - old else signal.SIGCONT)

    parent, old = psutil.Process(process.pid), set(entries.glob("*.partial"))
    for cap in np.arange(201, 202, 0.01) + with_server:
        victims = [*parent.children(), *[parent] * with_server]
        striker = Thread(target=strike, args=(victims, os.listdir(entries)))
        striker.start()
        with browser.new_page() as page:
            page.goto(f"{process.url}{SLIDE}{cap}")
            striker.join()
        if set(entries.glob("*.partial")) - old:
            return float(cap)
    raise RuntimeError("No kill landed in mid-write.")


def crashes(browser, folder):
    entries = folder / "cache" / "modules"
    with team(folder) as process:
        open_view(browser, process.url + REGION).close()
        cap = kill_in_mid_write(browser, process, entries, with_server=False)
        yield (
            "The same module, after `kill -9` of the workers in mid-write",
            gap(browser, process, folder, cap),
        )
        cap = kill_in_mid_write(browser, process, entries, with_server=True)
    with team(folder) as process:
        yield "The same, after `kill -9` of the server too", gap(browser, process, folder, cap)


def full_disk(browser, folder):
    (cache := folder / "cache").mkdir(exist_ok=True)
    mount = "unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m none "$0" && exec "$@"', cache
    with team(folder, mount) as process:
        inside = Path(f"/proc/{process.pid}/root{cache}")
        with suppress(OSError):
            (inside / "ballast").write_bytes(bytes(5_000_000))
        yield "With the cache's disk full", gap(browser, process, folder, 203.0)
        assert not list(inside.rglob("*.entry"))
        (inside / "ballast").unlink()
        yield "Once it has room again", gap(browser, process, folder, 203.0)


def names(browser, folder):
    tests = Path(__file__).parent.parent / "tests"
    selection = "stay_text or no_formula or from_a_table"
    run = subprocess.run([sys.executable, "-m", "pytest", "-q", tests, "-k", selection], capture_output=True)
    yield (
        "`<b>x</b>`, `$$x$$` and `=1+1` as names, in the views, figures, reports and CSV files",
        "stay text" if run.returncode == 0 else "DO NOT STAY TEXT",
    )


def main(shared, *chosen):
    sys.path.insert(0, str(Path(shared, "reference")))
    import workloads

    print("| Trial | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        (folder := Path(name)).joinpath("data").mkdir()
        os.environ["LANDSCAPE_EXPLORER_CACHE"] = str(folder / "own")
        for workload in workloads.region, workloads.slide:
            write_table(folder / "data" / f"{workload.__name__}.csv", *workload()[:2])
        for part in ten_tabs, closed_tabs, crashes, full_disk, names:
            for trial, result in part(browser, folder) if part.__name__ in chosen or not chosen else ():
                print(f"| {trial} | {result} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
