"""Times one input in this process, and prints the figures as JSON.

python ours.py INPUT OUT.npy [REPEATS] [GUDHI_LINES]

Each repeat starts from an empty cache; times are medians. OUT.scc gets the presentation.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import inputs
import numpy as np
from scipy.spatial import KDTree

import explorer
from explorer.landscapes import heights
from explorer.progress import on_threads

ANY_WEIGHTS = (1, 0.37)


def filtration(given):
    if given.kind == "cubical":
        return explorer.cubical(explorer.Image(given.data))
    data = (explorer.DistanceMatrix if given.kind == "metric" else explorer.PointCloud)(given.data)
    if given.kind == "degree-rips":
        return explorer.degree_rips(data, max_scale=given.max_scale)
    return explorer.function_rips(data, given.values, max_scale=given.max_scale)


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def load_kernels(given):
    """A small input of the same kind, and a cloud that is large enough to be cut into tiles."""
    corner = {"cubical": np.s_[:, :20, :20], "metric": np.s_[:40, :40]}.get(given.kind, np.s_[:40])
    values = None if given.values is None else given.values[:40]
    filtration(given._replace(data=given.data[corner], values=values)).homology(given.degree).landscape()
    explorer.function_rips(np.random.default_rng(0).random((2000, 2)), max_scale=0.03).homology(1)


def by_gudhi(given, landscape, count):
    """From `count` evenly spaced diagonals of the grid: the time for all 201, and the gap to ours."""
    module, weights = filtration(given).homology(given.degree, "gudhi"), landscape.attrs["weights"]
    values = landscape.values[:, :, ::-1] if module.axes[1].downward else landscape.values
    xs, ys = (landscape[axis.name].values[:: -1 if axis.downward else 1] for axis in module.axes)

    def gap(offset):
        i, j = max(-offset, 0), max(offset, 0)
        ours = np.diagonal(values, offset, 1, 2)
        bars = module.barcode_along((xs[i], ys[j]), weights)
        return abs(heights(bars, (xs[i : i + ours.shape[1]] - xs[i]) * weights[0], 5) - ours).max()

    offsets = ((np.arange(count) + 0.5) * 201 / count).astype(int) - 100
    gaps, seconds = timed(on_threads, "", gap, offsets)
    return {"gudhi_s": seconds * 201 / count, "gudhi_lines": count, "gudhi_gap": float(max(gaps))}


def edges(given):
    size = len(given.data)
    if np.isinf(given.max_scale):
        return size * (size - 1) // 2
    tree = KDTree(given.data)
    return (int(tree.count_neighbors(tree, given.max_scale)) - size) // 2


def measure(given, output, cache, repeats=1, lines=0):
    os.environ["LANDSCAPE_EXPLORER_CACHE"] = cache
    load_kernels(given)
    times = []
    for repeat in range(repeats):
        os.environ["LANDSCAPE_EXPLORER_CACHE"] = f"{cache}/{repeat}"
        module, building = timed(lambda: filtration(given).homology(given.degree))
        choosing = 0 if given.box else timed(module.default_box)[1]
        landscape, raising = timed(module.landscape, 5, given.box, 101, "fit")
        times.append(
            (building, choosing, raising, timed(module.landscape, 5, given.box, 101, ANY_WEIGHTS)[1])
        )
    names = "module_s", "box_s", "landscape_s", "any_weights_s"
    figures = dict(zip(names, np.median(times, axis=0), strict=True))
    # getrusage would count the parent's memory, which is more than a small run takes.
    figures["peak_mb"] = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
    figures["generators"], figures["relations"] = len(module.generators), len(module.relations)
    figures["edges"] = edges(given)
    np.save(output, landscape.values)
    if len(module.indices) < 1_000_000:
        explorer.write_scc(module, output.with_suffix(".scc"))
    return figures | (by_gudhi(given, landscape, lines) if lines else {})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        print(
            json.dumps(measure(inputs.named(sys.argv[1]), Path(sys.argv[2]), cache, *map(int, sys.argv[3:])))
        )
