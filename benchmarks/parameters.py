"""Three parameters, through slices and through gudhi; and a change of weights on screen.

    python benchmarks/parameters.py

gudhi runs on an even share of the grid's lines, and its time is scaled to all of them. It exits with 1 if
values differ.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from browser import COMMAND, chromium, open_view, server

import explorer
from explorer.landscapes import heights
from explorer.progress import on_threads

POINTS = np.random.default_rng(0).random((500, 2))
FUNCTIONS, NODES, EVERY = ["codensity", "eccentricity"], 21, 13

# The times of the first picture, and of the one at full resolution.
TYPE_WEIGHTS = """async (last) => {
    const next = () => new Promise((resolve) => addEventListener("landscape-drawn", resolve, { once: true }));
    const [start, times] = [performance.now(), []];
    landscapeExplorer.store.ask({ weights: [1, 0.8, last] });
    for (let rows = 0; rows < 101; times.push(performance.now() - start)) {
        rows = (await next()).detail.shape[1];
        await new Promise(requestAnimationFrame);
    }
    await new Promise((resolve) => setTimeout(resolve, 2000));
    return [times[0], times.at(-1)];
}"""


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def library():
    rips = explorer.function_rips(POINTS, FUNCTIONS)
    box = rips.homology(1).landscape(1, resolution=2).attrs["box"]  # which also loads the kernels
    runs = [timed(lambda: rips.homology(1).landscape(5, box, NODES, "fit")) for _ in range(3)]
    landscape, ours = runs[0][0], np.median([seconds for _, seconds in runs])
    module, weights = rips.homology(1, "gudhi"), landscape.attrs["weights"]
    landscape = landscape[..., ::-1]  # eccentricity runs downward
    nodes = [landscape[axis].values for axis in landscape.dims[1:]]
    starts = [index for index in np.ndindex((NODES,) * 3) if min(index) == 0]

    def gap(start):
        along = np.array(start)[:, None] + np.arange(NODES - max(start))
        bars = module.barcode_along([side[i] for side, i in zip(nodes, start, strict=True)], weights)
        times = (nodes[0][along[0]] - nodes[0][start[0]]) * weights[0]
        return abs(heights(bars, times, 5) - landscape.values[:, *along]).max()

    gaps, seconds = timed(on_threads, "", gap, starts[::EVERY])
    theirs = seconds * len(starts) / len(gaps)
    print(f"Slices {ours:.2f} s; gudhi {theirs:.0f} s, from {len(gaps)} of {len(starts)} lines")
    print(f"{theirs / ours:.0f} times faster (target 100); values differ by {max(gaps):.1g}")
    return max(gaps) > 1e-9


def on_screen(folder):
    np.savetxt(table := folder / "points.csv", POINTS, delimiter=",", header="x,y", comments="")
    with chromium() as browser, server([*COMMAND, table, "--no-browser"], folder / "cache") as running:
        page = open_view(browser, f"{running.url}&source=file:points.csv&function={','.join(FUNCTIONS)}")
        return np.median([page.evaluate(TYPE_WEIGHTS, w) for w in np.linspace(0.3, 0.9, 7)], axis=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LANDSCAPE_EXPLORER_CACHE"] = folder
        differs = library()
        first, full = on_screen(Path(folder))
    print(f"A change of weights is on screen in {first:.0f} ms (target 1,000), and whole in {full:.0f} ms")
    sys.exit(int(differs))
