"""On first use, a second process compiles kernels on another core, for this work and for later work."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from explorer import limits


@cache
def start_helper() -> None:
    """It ends when this process does. What it has compiled by then is on disk."""
    if limits.threads() > 1:
        paths = [str(Path(__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        )


def use_every_kernel() -> None:
    """Those that come last in a computation are first, since the other process starts with the rest."""
    import numpy as np
    import pandas as pd

    import explorer
    from explorer.modules import cache
    from explorer.modules.kernels.fields import copy_fields
    from explorer.modules.kernels.matchings import pushed

    random = np.random.default_rng(0)
    points, rectangle = random.random((1_100, 2)), explorer.rectangles([((0, 0), (1, 1))])
    with cache.unkept():
        rectangle.landscape()
        explorer.cubical(explorer.Image(random.random((2, 9, 9)))).homology(1).hilbert_function(resolution=2)
        rips = explorer.function_rips(points[:99])
        rips.loop_at((0.15, 1), None, 1)
        module = rips.homology(1)
        module.signed_barcode(resolution=9)
        module.approximation()
        explorer.function_rips(random.random((1_100, 4)), max_scale=0.2).homology(1)
        explorer.function_delaunay(points[:99]).homology(1)
        for degree in range(2):
            explorer.core_delaunay(points[:99]).homology(degree)
            explorer.degree_rips(points[:30]).homology(degree)
        explorer.matching_distance(rectangle, explorer.rectangles([]), 1)
        pushed(points, np.ones((1, 4)))
        explorer.lower_star(explorer.Graph([(node, node + 1) for node in range(999)]))
        copy_fields(np.frombuffer(b"\n", np.uint8), ord(","), np.ones(1, bool), np.empty(1, np.uint8))
        kinds = np.where(np.hypot(*points.T) < 0.3, "a", random.choice(["a", "b", "b", "b"], len(points)))
        cells = pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "cell type": kinds})
        explorer.chance(cells, where={"cell type": "a"}, simulations=19, jobs=1)
        explorer.structures(cells, where={"cell type": "a"}, jobs=1)


if __name__ == "__main__":
    from explorer.study.parallel import end_with

    end_with(int(sys.argv[1]))
    use_every_kernel()
