"""Times the work that has a target against an earlier checkout, pandas or NumPy, and writes targets.md.

    python benchmarks/targets.py EARLIER_CHECKOUT

Each run is a new process with an empty cache, which first does a small case untimed. The two sides take
turns, and the quickest of each side's runs counts.
"""

import compileall
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import feature_inputs as inputs
import numpy as np
import pandas as pd

import explorer

HERE = Path(__file__).resolve().parent
PAGE = """# Speed targets

`python benchmarks/targets.py EARLIER_CHECKOUT` writes this page, in one run, on {machine}.
The earlier checkout is release 0.2.0. The inputs are those of [the features' table](features.md),
with another seed. Both checkouts have their bytecode, as they do when pip installs them.

{table}
"""
CAP_BYTES = 4_000_000_000


def landscapes(path):
    explorer.function_rips(explorer.read(path)).homology(1).landscape(weights="fit")


def eigenvectors(path):
    joined = explorer.read(path).adjacency().toarray()
    root = np.sqrt(joined.sum(axis=1))
    rates, modes = np.linalg.eigh(np.eye(len(joined)) - joined / root / root[:, None])
    return (modes**2 @ np.exp(-10 * rates)).tolist()


def matching(path):
    points = np.array_split(explorer.read(path).points, 2)
    found = explorer.matching_distance(*(explorer.function_rips(own).homology(1) for own in points))
    return found.error / found.distance


def under_a_cap(path):
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    return len(explorer.read(path))


WORK = {
    "read": lambda path: len(explorer.read(path)),
    "pandas": lambda path: len(pd.read_csv(path)),
    "capped": under_a_cap,
    "hks": lambda path: explorer.lower_star(explorer.read(path)).vertex_values()[1].tolist(),
    "eigh": eigenvectors,
    "matching": matching,
    "transformer": lambda path: explorer.LandscapeTransformer().fit_transform(np.load(path)).shape,
    "map": lambda path: explorer.slide_map(path).side,
    "series": landscapes,
}


def run(work, small, large):
    WORK[work](small)
    start = time.perf_counter()
    result = WORK[work](large)
    seconds, status = time.perf_counter() - start, Path("/proc/self/status").read_text()
    print(json.dumps([seconds, int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6, result]))


def in_checkout(checkout, *words):
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {
            "PYTHONPATH": f"{checkout}{os.pathsep}{HERE}",
            "LANDSCAPE_EXPLORER_CACHE": cache,
        }
        start = time.perf_counter()
        said = subprocess.check_output([sys.executable, "-P", *map(str, words)], env=environment, cwd=cache)
        return time.perf_counter() - start, said


def rows(earlier, folder):
    from performance import aim, duration

    def files(write, small, large):
        return [
            write(folder / f"{write.__name__}{size}", np.random.default_rng([2, size]), size)
            for size in (small, large)
        ]

    def timed(checkout, work, paths):
        return json.loads(in_checkout(checkout, __file__, "--run", work, *paths)[1].splitlines()[-1])

    def race(work, paths, other=None, runs=2):
        sides = (HERE.parent, work), (HERE.parent, other) if other else (earlier, work)
        turns = [[timed(*side, paths) for side in sides] for _ in range(runs)]
        return [min(own, key=lambda run: run[0]) for own in zip(*turns, strict=True)]

    def row(words, ours, theirs, whose, target):
        ratio = theirs[0] / ours[0]
        return (
            words,
            duration(ours[0]),
            f"{duration(theirs[0])}, {whose}",
            f"{ratio:.1f} times faster",
            aim(target, ratio >= target),
        )

    paths = files(inputs.vendor, 9_000, 200_000)
    (ours, theirs), size = race("read", paths, "pandas"), paths[1].stat().st_size / 1e6
    yield row("Reading a vendor's table of 200,000 rows and 300 columns", ours, theirs, "pandas", 2)
    yield (
        "Its peak memory",
        f"{ours[1]:,.0f} MB",
        f"{theirs[1]:,.0f} MB, pandas",
        "",
        aim(f"the file's {size:,.0f} MB", ours[1] < size),
    )
    paths = files(inputs.vendor, 9_000, int(200_000 * 3_990 / size))
    seconds, megabytes, _ = timed(HERE.parent, "capped", paths)
    yield (
        f"Such a table of {paths[1].stat().st_size / 1e6:,.0f} MB, with 4 GB of address space",
        f"{duration(seconds)}, {megabytes:,.0f} MB",
        "",
        "",
        "opens",
    )
    paths[1].unlink()

    ours, theirs = race("hks", files(inputs.graph, 1_000, 4_000), "eigh", 1)
    assert abs(np.subtract(ours[2], theirs[2])).max() < 1e-11
    yield row("The default functions of a graph of 4,000 nodes, equal to 1e-11", ours, theirs, "`eigh`", 5)

    ours, theirs = race("matching", files(inputs.cells, 40, 10_000), runs=1)
    is_met = ours[2] <= 0.1 and ours[0] <= theirs[0]
    errors = (f"{duration(own[0])}, error {own[2]:.0%}" for own in (ours, theirs))
    yield "The matching distance of two clouds of 5,000", *errors, "", aim("10%, in that time", is_met)

    for words, work, paths, target in (
        (
            "The transformer, on 1,000 samples of 50 points",
            "transformer",
            files(inputs.samples, 30, 1_000),
            4,
        ),
        ("A map of 100,000 cells", "map", files(inputs.cells, 3_000, 100_000), 3),
        ("A series of 10,000", "series", files(inputs.series, 3_000, 10_000), 5),
    ):
        yield row(words, *race(work, paths), "earlier", target)

    script = "import parameters, pathlib; print(parameters.on_screen(pathlib.Path.cwd())[1] / 1000)"
    turns = [
        [[float(in_checkout(each, "-c", script)[1])] for each in (HERE.parent, earlier)] for _ in range(2)
    ]
    words = "A full slice of three parameters, of 500 points, from a change of weights to the screen"
    yield row(words, *map(min, zip(*turns, strict=True)), "earlier", 4)

    command = "-m", "explorer", "compute", files(inputs.cells, 20, 200)[1], "-o", "out.npz"
    turns = [[in_checkout(each, *command) for each in (HERE.parent, earlier)] for _ in range(9)]
    yield row("`compute` of 200 cells, as a whole process", *map(min, zip(*turns, strict=True)), "earlier", 2)


def main(earlier):
    from performance import machine, table

    for checkout in HERE.parent, Path(earlier):
        compileall.compile_dir(checkout / "explorer", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        found = table("Work|Here|Beside|Ratio|Aim", rows(Path(earlier).resolve(), Path(folder)))
    print(found)
    (HERE / "targets.md").write_text(PAGE.format(machine=machine(), table=found), encoding="utf-8")


if __name__ == "__main__":
    run(*sys.argv[2:]) if sys.argv[1] == "--run" else main(sys.argv[1])
