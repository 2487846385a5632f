"""Times the Delaunay filtrations beside multipers, from points to five landscapes, and prints a table.

python benchmarks/delaunay.py SHARED_FOLDER [RUNS]

Each run is a new process on two threads, which first does a small case untimed, so that no tool is charged
for loading. The tools take turns, and each one's quickest run counts. It exits with 1 if values differ.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

TOLERANCE = 1e-9  # of the box's width
KS = 2 ** np.arange(7)
# Each has its words, and the ratio to multipers that we aim for.
RACES = {
    "slide": ("Function-Delaunay H1 of `slide`, 15,724 cells", 20),
    "sphere": ("Function-Delaunay H2 of 4,000 points on a sphere", 3),
    "core": ("Delaunay-core H1 of `slide`, k = 1, 2, 4 … 64", 10),
}


def given(name):
    """Points, their values or None for the core, the degree, and the box in grades."""
    if name == "sphere":
        points = np.random.default_rng(0).normal(size=(4000, 3))
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        return points, KDTree(points).query(points, 11)[0][:, -1], 2, ((0, 2.2), (0, 2.2))
    import workloads

    points, values, _ = workloads.slide()
    if name == "core":
        return points, None, 1, ((0, 1500), (-64, -1))
    return points, values, 1, ((0, 1500), (0, 1500))


def ours(points, values, degree, box):
    import explorer
    from explorer.modules import cache

    cloud, sign = explorer.PointCloud(points), -1 if values is None else 1
    made = explorer.core_delaunay(cloud, KS) if values is None else explorer.function_delaunay(cloud, values)
    with cache.unkept():
        module = made.homology(degree)
    yield
    landscape = module.landscape(5, (box[0], sorted(sign * end for end in box[1])), 101, "fit")
    # Our greatest weight is 1, and that of scale is 1 in multipers.
    stretch = max(np.ptp(box[0]) / np.ptp(box[1]), 1)
    ascending = np.argsort(sign * landscape[landscape.dims[2]].values)
    yield landscape.values[:, :, ascending] * stretch


def multipers(points, values, degree, box):
    import multipers
    from multipers.filtrations import CoreDelaunay, DelaunayLowerstar
    from multipers.invariants import persistence_landscape

    # Its scale is a radius.
    if values is None:
        free = multipers.ops.one_criticalify(multipers.Slicer(CoreDelaunay(2 * points, ks=KS)))
    else:
        free = multipers.Slicer(DelaunayLowerstar(2 * points, values))
    module = multipers.ops.minimal_presentation(free, degree=degree, full_resolution=False)
    yield
    grid, diagonal = [np.linspace(*side, 101) for side in box], [1, np.ptp(box[1]) / np.ptp(box[0])]
    yield persistence_landscape(
        module, degree=degree, ks=np.arange(5), grid=grid, direction=diagonal, n_jobs=2
    )


def run(tool, name, out):
    points, values, *rest = given(name)
    steps = {"ours": ours, "multipers": multipers}[tool]
    list(steps(points[:200], None if values is None else values[:200], *rest))
    work, start = steps(points, values, *rest), time.perf_counter()
    next(work)
    presented = time.perf_counter()
    landscape = next(work)
    print(json.dumps([presented - start, time.perf_counter() - presented]))
    np.save(out, landscape)


def timed(reference, tool, name, folder):
    python = sys.executable if tool == "ours" else reference / "multipers-python"
    paths = os.pathsep.join(map(str, [reference, Path(__file__).resolve().parent.parent]))
    environment = os.environ | {"PYTHONPATH": paths, "OMP_NUM_THREADS": "2"}
    words = [python, __file__, "--run", tool, name, f"{folder}/{tool}.npy"]
    done = subprocess.run(words, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def main(shared, runs=3):
    print("| Work | Ours: module + landscapes | multipers | Ratio | Target | Greatest value | Greatest gap |")
    print("|---|---|---|---|---|---|---|")
    equal = True
    for name, (words, target) in RACES.items():
        sys.path.append(str(reference := Path(shared).resolve() / "reference"))
        with tempfile.TemporaryDirectory() as folder:
            tools = "ours", "multipers"
            times = [[timed(reference, tool, name, folder) for tool in tools] for _ in range(int(runs))]
            mine, theirs = (np.load(f"{folder}/{tool}.npy") for tool in tools)
        best = [min(each, key=sum) for each in zip(*times, strict=True)]
        gap, seconds = abs(mine - theirs).max(), [f"{a:.2f} + {b:.2f} s" for a, b in best]
        equal &= bool(gap <= TOLERANCE * np.ptp(given(name)[3][0]))
        cells = [
            words,
            *seconds,
            f"{sum(best[1]) / sum(best[0]):.1f}",
            target,
            f"{mine.max():.3g}",
            f"{gap:.0e}",
        ]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    return not equal


if __name__ == "__main__":
    sys.exit(run(*sys.argv[2:]) if sys.argv[1] == "--run" else main(*sys.argv[1:]))
