"""The matching distance between real regions, beside multipers' at equal error, on two threads.

    python benchmarks/matching.py SHARED

Each tool is timed from its own minimal presentations of H1, in processor time summed over its threads.
multipers' Python runs this file too.
"""

import csv
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

CASES = [(("FoxP3-1", "FoxP3-3"), 0.1), (("FoxP3-1", "FoxP3-3"), 0.05), (("CD68-1", "CD68-2"), 0.1)]
# At its default depth of 8, multipers may stop short of the error that it is asked for.
DEPTH = 20


def regions(shared, names):
    with (shared / "data" / "immune" / "regions.csv").open() as file:
        rows = list(csv.DictReader(file))
    columns = "x", "y", "codensity_10"
    return [
        np.array([[row[c] for c in columns] for row in rows if row["region"] == name], float)
        for name in names
    ]


def theirs(shared, names, error):
    import multipers
    from multipers.distances import matching_distance
    from multipers.filtrations import RipsLowerstar

    def module(table):
        tree = RipsLowerstar(points=table[:, :2], function=table[:, 2], threshold_radius=np.inf)
        tree.collapse_edges(-2)
        tree.expansion(2)
        return multipers.ops.minimal_presentation(multipers.Slicer(tree), degree=1, full_resolution=False)

    m, n = map(module, regions(shared, names))
    start = time.process_time()
    distance, stats = matching_distance(
        m, n, degree=1, strategy="hera", delta=error, hera_max_depth=DEPTH, hera_n_jobs=2, return_stats=True
    )
    return {"seconds": time.process_time() - start, "distance": float(distance), **stats}


def main(shared):
    import explorer

    explorer.matching_distance(
        explorer.rectangles([((0, 0), (1, 1))]), explorer.rectangles([])
    )  # loads kernels
    print("| Regions | Error | Ours | multipers | Our time | Its time | Times faster |\n" + "|---" * 7 + "|")
    for number, (names, error) in enumerate(CASES):
        tables = regions(shared, names)
        m, n = (explorer.function_rips(table[:, :2], table[:, 2]).homology(1) for table in tables)
        start = time.process_time()
        ours = explorer.matching_distance(m, n, relative_error=error)
        seconds = time.process_time() - start
        words = [shared / "reference" / "multipers-python", __file__, shared, str(number)]
        peer = json.loads(subprocess.check_output(words).splitlines()[-1])
        assert peer["actual_max_depth"] < DEPTH, peer
        # Both are values on some line, so each must be within the other's bound.
        assert peer["distance"] <= ours + ours.error and ours <= peer["distance"] * (1 + error), (ours, peer)
        sizes = " and ".join(f"{len(table):,}" for table in tables)
        print(
            f"| {', '.join(names)} ({sizes} cells) | {error:.0%} | {ours:.5f} | {peer['distance']:.5f} "
            f"| {seconds:.2f} s | {peer['seconds']:.2f} s | {peer['seconds'] / seconds:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) > 2:
        print(json.dumps(theirs(Path(sys.argv[1]), *CASES[int(sys.argv[2])])))
    else:
        main(Path(sys.argv[1]))
