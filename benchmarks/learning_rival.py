"""multipers' usual features: Hilbert signed measures of H0 and H1, convolved with a Gaussian.

multipers-python learning_rival.py TASK SHARED ORBITS LENGTH OUT.npy
"""

import json
import sys
import time
from pathlib import Path

import learning_inputs as inputs
import multipers
import numpy as np
from multipers.filtrations import DelaunayLowerstar

BANDWIDTHS = (0.02, 0.05, 0.15)  # as shares of the box's side

task = sys.argv[1]
samples = inputs.named(task, Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))[0]
nodes = [np.linspace(*side, inputs.RESOLUTION) for side in inputs.BOXES[task]]


def complex_of(shape, values):
    if task == "orbits":
        return DelaunayLowerstar(2 * shape, values)  # its scale is a radius
    grades, tree = np.transpose(values), multipers.SimplexTreeMulti(num_parameters=2)
    tree.insert_batch(np.arange(len(grades))[None], grades)
    tree.insert_batch(shape.T, grades[shape].max(axis=1))
    return tree


def measure(slicer, degree):
    """The signed grades of a minimal resolution: exact, and several times quicker than `signed_measure`."""
    resolution = multipers.ops.minimal_presentation(slicer, degree=degree, full_resolution=True)
    return np.asarray(resolution.get_filtrations()), (-1.0) ** (resolution.get_dimensions() - degree)


def features(sample):
    slicer = multipers.Slicer(complex_of(*sample))
    measures = [measure(slicer, degree) for degree in (0, 1)]

    # A Gaussian is a product over the axes, which is quicker than multipers' general convolution.
    def image(points, masses, share):
        x, y = (
            np.exp(-0.5 * ((side[:, None] - at) / (share * np.ptp(side))) ** 2)
            for side, at in zip(nodes, np.reshape(points, (-1, 2)).T, strict=True)
        )
        return (x * masses) @ y.T

    return [np.ravel([image(*each, share) for each in measures]) for share in BANDWIDTHS]


features(samples[0])
start = time.process_time()
found = np.stack([features(sample) for sample in samples], axis=1)
seconds = time.process_time() - start
np.save(sys.argv[5], found)
print(json.dumps({"seconds": seconds}))
