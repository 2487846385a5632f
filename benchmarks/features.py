"""Times every feature, with default settings, in Python, as a command and in the dashboard.

    python benchmarks/features.py [--seed N] [WORDS ...]

It writes features.md. With WORDS it times only the features whose names hold one, and prints their rows.
Another seed gives other inputs.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import feature_inputs as inputs
import numpy as np
from browser import COMMAND, chromium, server
from performance import duration, machine, table

import explorer
from explorer.compiling import use_every_kernel

PAGE = """# The speed of every feature

`python benchmarks/features.py` writes this page, on {machine}.

Each feature has its default settings, a usual input and one about ten times as large. The inputs are made
up, by `feature_inputs.py`. The kernels are compiled, and the cache of results is empty.

- **Python** is from the file to the result, with the libraries loaded.
- **Command** is the whole process, with its output written.
- **Dashboard** is from opening the address in Chromium until nothing more is computed. That includes the
  landscapes, their peaks and a loop.
- **Ctrl-C** and **Cancel** come halfway through a second run of the large input, if the first took over
  {long} s. Each time is until the command has ended, or until the server says that it has stopped.

{table}
"""
LONG_SECONDS = 4
T_CELLS, B_CELLS = ({"cell type": kind} for kind in "TB")


class Feature(NamedTuple):
    """In `command` and `address`, {0} and {1} are the files."""

    name: str
    sizes: tuple[int, int]
    counted: str
    write: Callable
    python: Callable
    command: str | None = "compute {0} -o out.npz"
    address: str | None = "source=file:{0}"


def landscapes(path, **settings):
    chosen = explorer.Settings(**settings)
    return chosen.landscape(chosen.module(chosen.filter(chosen.read(path))))


def module(path):
    return explorer.function_rips(explorer.read(path)).homology(1)


def filtered(name, sizes, setting, value):
    return Feature(
        name,
        sizes,
        "cells",
        inputs.cells,
        lambda path: landscapes(path, **{setting: value.split(",") if "," in value else value}),
        f"compute {{0}} --{setting} {value} -o out.npz",
        f"source=file:{{0}}&{setting}={value}",
    )


def of_cells(name, sizes, *ways):
    return Feature(name, sizes, "cells", inputs.cells, *ways)


def of_cohort(name, setting=None):
    """`setting` is the one that takes the column of cell types. With none, the T cells are compared."""
    given, text = ({setting: "cell type"}, "cell type") if setting else ({"where": T_CELLS}, "cell type=T")
    setting = setting or "where"
    return Feature(
        name,
        (20, 200),
        "images",
        inputs.cohort,
        lambda path: explorer.compare(path, group="group", **given),
        f"compare {{0}} --group group --{setting} {text.replace(' ', '_')}",
        f"view=groups&groups.source=file:{{0}}&groups.group=group&groups.{setting}={quote(text)}&groups.compared=true",
    )


def gradient(path):
    rips = explorer.function_rips(explorer.read(path))
    return explorer.gradient(rips, box=rips.homology(1).default_box(), weights="fit")


def summands(path):
    return (found := module(path)).signed_barcode(), found.approximation(weights="fit")


SLIDES, REGIONS = (10_000, 100_000), (1_000, 10_000)
FEATURES = [
    of_cells("Landscapes", SLIDES, landscapes),
    Feature("A vendor's table", (20_000, 200_000), "rows", inputs.vendor, landscapes),
    Feature("Points in space", (2_000, 20_000), "points", inputs.space, landscapes),
    Feature("A series", (2_000, 20_000), "values", inputs.series, landscapes),
    Feature("A graph", (2_000, 20_000), "nodes", inputs.graph, landscapes),
    Feature("A distance matrix", (600, 2_000), "rows and columns", inputs.distances, landscapes),
    Feature("An image", (256, 810), "pixels a side", inputs.image, landscapes),
    filtered("Degree-Rips", (200, 630), "filtration", "degree-rips"),
    filtered("Function-Delaunay", SLIDES, "filtration", "function-delaunay"),
    filtered("Delaunay-core", SLIDES, "filtration", "core-delaunay"),
    filtered("Gaussian density", (5_000, 50_000), "function", "gaussian"),
    filtered("Three parameters", (500, 5_000), "function", "codensity,eccentricity"),
    of_cells(
        "Signed barcode and intervals", REGIONS, summands,
        "compute {0} --signed-barcode a.csv --intervals b.csv", "source=file:{0}&layer=signed",
    ),
    of_cells("Gradient", REGIONS, gradient, "gradient {0} -o out.csv", "source=file:{0}&influence=true"),
    of_cells(
        "Matching distance", (500, 5_000), lambda *paths: explorer.matching_distance(*map(module, paths)),
        "distance {0} {1}", "source=file:{0}&other_source=file:{1}&matching=true",
    ),
    of_cells("Loops", SLIDES, explorer.loops, "loops {0} -o out.geojson", "source=file:{0}&loops=10"),
    of_cells("Map", SLIDES, explorer.slide_map, "map {0} -o out.csv", "view=map&map.source=file:{0}"),
    of_cells(
        "Chance, of T cells", (3_000, 30_000), lambda path: explorer.chance(path, where=T_CELLS),
        "chance {0} --where cell_type=T", "source=file:{0}&where=cell type%3DT&chance=fit",
    ),
    of_cells(
        "Structures, of B cells", SLIDES, lambda path: explorer.structures(path, where=B_CELLS),
        "structures {0} --where cell_type=B", "source=file:{0}&where=cell type%3DB&structures=99",
    ),
    of_cohort("Groups, of T cells"),
    of_cohort("Groups, each type", "each"),
    of_cohort("Groups, pairs of types", "pairs"),
    Feature(
        "The transformer", (1_000, 10_000), "samples of 50", inputs.samples,
        lambda path: explorer.LandscapeTransformer().fit_transform(np.load(path)), None, None,
    ),
    of_cells("A report", SLIDES, None, "export {0} -o out.html", None),
    of_cells("A figure", SLIDES, None, "compute {0} -o out.pdf", None),
]  # fmt: skip


def in_python(feature, paths):
    with tempfile.TemporaryDirectory() as cache:
        os.environ["LANDSCAPE_EXPLORER_CACHE"] = cache
        start = time.perf_counter()
        feature.python(*paths)
        return time.perf_counter() - start


def as_command(feature, paths, stop_after=None):
    with tempfile.TemporaryDirectory() as folder:
        words, start = [*COMMAND, *feature.command.format(*paths).split()], time.perf_counter()
        environment = os.environ | {"LANDSCAPE_EXPLORER_CACHE": folder}
        with subprocess.Popen(
            words, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            if stop_after:
                time.sleep(stop_after)
                start = time.perf_counter()
                process.send_signal(signal.SIGINT)
            said = process.communicate()[0]
        assert process.returncode == (130 if stop_after else 0), said
        assert not list(Path(folder).rglob("*.partial"))
        return time.perf_counter() - start


def in_dashboard(feature, paths, browser, stop_after=None):
    view = (
        ".cohort"
        if "view=groups" in feature.address
        else ".mapped"
        if "view=map" in feature.address
        else ".explorer"
    )
    with (
        tempfile.TemporaryDirectory() as cache,
        server([*COMMAND, *paths, "--no-browser"], cache) as running,
        browser.new_page(viewport={"width": 1440, "height": 900}) as page,
    ):
        time.sleep(1.5)  # its worker starts
        start = time.perf_counter()
        page.goto(f"{running.url}&{feature.address.format(*(path.name for path in paths))}")
        if stop_after:
            page.wait_for_timeout(1000 * max(start + stop_after - time.perf_counter(), 0))
            page.get_by_role("button", name="Cancel").first.click()
            start = time.perf_counter()
        idle = f"window.landscapeExplorer?.element.getRootNode().querySelector('{view}[data-state=idle]')"
        page.wait_for_function(idle, timeout=600_000, polling=50)
        seconds, errors = time.perf_counter() - start, page.locator(".error:visible").all_inner_texts()
        assert stop_after or not errors, errors
        return seconds


def rows(feature, folder, seed, browser):
    for size in feature.sizes:
        files = range(2 if "{1}" in (feature.command or "") else 1)
        paths = [
            feature.write(folder / f"input{file}", np.random.default_rng([seed, size, file]), size)
            for file in files
        ]
        python = feature.python and in_python(feature, paths)
        command = feature.command and as_command(feature, paths)
        dashboard = feature.address and in_dashboard(feature, paths, browser)
        is_long = [size == feature.sizes[1] and (own or 0) > LONG_SECONDS for own in (command, dashboard)]
        ctrl_c = is_long[0] and as_command(feature, paths, command / 2)
        cancel = is_long[1] and in_dashboard(feature, paths, browser, dashboard / 2)
        times = (duration(own) if own else "" for own in (python, command, dashboard, ctrl_c, cancel))
        row = feature.name if size == feature.sizes[0] else "", f"{size:,} {feature.counted}", *times
        print(*row, sep=" | ", file=sys.stderr, flush=True)
        yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    use_every_kernel()
    explorer.compare, explorer.LandscapeTransformer, explorer.slide_map  # noqa: B018 - loads their libraries
    chosen = [each for each in FEATURES if not args.words or any(word in each.name for word in args.words)]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        found = [row for feature in chosen for row in rows(feature, Path(folder), args.seed, browser)]
    if not args.words:
        text = table("Feature|Input|Python|Command|Dashboard|Ctrl-C|Cancel", found)
        page = PAGE.format(machine=machine(), long=LONG_SECONDS, table=text)
        Path(__file__).with_name("features.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
