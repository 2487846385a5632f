"""multipers on the inputs that the reference folder's peer.py does not cover, timed in the same way.

multipers-python rival.py INPUT OUT.npy [PRESENTATION.scc]

With a presentation of ours, it reads that and builds nothing.
"""

import json
import sys
import time
from pathlib import Path

import inputs
import multipers
import numpy as np
from multipers.filtrations import Cubical, DegreeRips, RipsLowerstar
from multipers.invariants import persistence_landscape


def complex_of(given):
    if given.kind == "cubical":
        return Cubical(np.ascontiguousarray(np.moveaxis(given.data, 0, -1)))
    if given.kind == "degree-rips":
        # The quickest that we found: more passes gain nothing in H1, and in H0 they end in an error.
        collapses = 3 if given.degree else None
        tree = DegreeRips(points=given.data, threshold_radius=given.max_scale, collapse=collapses)
    else:
        tree = RipsLowerstar(points=given.data, function=given.values, threshold_radius=given.max_scale)
        tree.collapse_edges(-2)
    tree.expansion(given.degree + 1)
    slicer = multipers.Slicer(tree)
    return multipers.ops.one_criticalify(slicer) if slicer.is_kcritical else slicer


given = inputs.named(sys.argv[1])
downward = given.kind == "degree-rips"
x, y = (np.linspace(*side, 101) for side in given.box)
y = -y[::-1] if downward else y
steps = np.array([x[1] - x[0], y[1] - y[0]])

start = time.perf_counter()
if len(sys.argv) > 3:
    module, degree = multipers.Slicer(sys.argv[3]), 1
else:
    degree = given.degree
    module = multipers.ops.minimal_presentation(
        complex_of(given), degree=degree, full_resolution=False, backend="mpfree"
    )
presented = time.perf_counter()
landscape = persistence_landscape(
    module, degree=degree, ks=np.arange(5), grid=[x, y], direction=steps / steps.min(), n_jobs=2
)
done = time.perf_counter()

# Its bars outlive the cap; ours end there.
landscape = np.minimum(landscape, (steps.min() / steps[0] * (given.max_scale - x))[:, None])
np.save(sys.argv[2], landscape[:, :, ::-1] if downward else landscape)
# getrusage would count the parent's memory, which is more than a small run takes.
peak_mb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
print(json.dumps({"module_s": presented - start, "landscape_s": done - presented, "peak_mb": peak_mb}))
