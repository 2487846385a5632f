"""What is measured. multipers' Python imports this too, so it needs NumPy and SciPy alone.

The four workloads come from the reference folder, which must be on the path.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import workloads
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree


class Input(NamedTuple):
    """`kind` is function-rips, metric, degree-rips or cubical. A box of None is the module's own."""

    kind: str
    data: np.ndarray
    values: np.ndarray | None = None
    max_scale: float = np.inf
    degree: int = 1
    box: tuple | None = None


def _workload(name):
    points, values, cap = getattr(workloads, name)()
    return Input("function-rips", points, values, cap, 1, ((0, cap), (0, cap)))


def _codensity(points):
    return KDTree(points).query(points, 11)[0][:, -1]


def _cloud(points, max_scale=np.inf):
    return Input("function-rips", points, _codensity(points), max_scale)


def _degree_rips(points, degree, cap):
    # Off the whole numbers, so that no node lies on an edge of the module's support.
    return Input("degree-rips", points, None, cap, degree, ((0, cap), (0.5, 100.5)))


def _some(points, count):
    return points[np.random.default_rng(0).choice(len(points), count, replace=False)]


def sphere():
    points = np.random.default_rng(0).normal(size=(300, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return Input("function-rips", points, _codensity(points), 1.4, 2, ((0, 1.4), (0, 1.4)))


def image(degree):
    channels = gaussian_filter(np.random.default_rng(0).normal(size=(2, 256, 256)), (0, 3, 3))
    return Input(
        "cubical", (channels - channels.min()) / np.ptp(channels), None, np.inf, degree, ((0, 1),) * 2
    )


def normal(dimension, unrelated=False):
    random = np.random.default_rng(0)
    cloud = _cloud(random.normal(size=(1300, dimension)))
    return cloud._replace(values=random.random(1300)) if unrelated else cloud


def no_metric(count):
    random = np.random.default_rng(0)
    upper = np.triu(random.random((count, count)), 1)
    return Input("metric", upper + upper.T, random.random(count))


def slides(count):
    """As `ten_slides`, for any number of copies."""
    points, _, cap = workloads.slide()
    columns = max(2, round(count**0.5) - 1)
    copies = np.vstack([points + np.ptp(points, axis=0) * divmod(i, columns) for i in range(count)])
    copies += np.random.default_rng(0).normal(0, 2, copies.shape)
    return _cloud(copies, cap)._replace(box=((0, cap), (0, cap)))


INPUTS = {
    **{name: partial(_workload, name) for name in ("region", "torus", "slide", "ten_slides")},
    "degree_300": lambda: _degree_rips(_some(workloads.region()[0], 300), 1, 1.0),
    "degree_1000": lambda: _degree_rips(workloads.region()[0], 1, 1.0),
    "degree_2000": lambda: _degree_rips(_some(workloads.slide()[0], 2000), 0, 400.0),
    "sphere": sphere,
    "image_0": partial(image, 0),
    "image_1": partial(image, 1),
    "dimension_7": partial(normal, 7),
    "dimension_50": partial(normal, 50),
    "dimension_50_unrelated": partial(normal, 50, unrelated=True),
    "lattice": lambda: _cloud(np.argwhere(np.ones((40, 40))).astype(float)),
    "no_metric": partial(no_metric, 500),
    "uniform": lambda: _cloud(np.random.default_rng(0).uniform(0, 1e4, (150_000, 2)), 140.0),
    "no_cap": lambda: _cloud(_some(workloads.slide()[0], 3000)),
}


def named(name):
    """One of INPUTS, or slides_N; with _uncapped after it, a slide has no cap and a box to match."""
    if name.endswith("_uncapped"):
        return named(name.removesuffix("_uncapped"))._replace(max_scale=np.inf, box=((0, 1500), (0, 1500)))
    return slides(int(name.removeprefix("slides_"))) if name.startswith("slides_") else INPUTS[name]()
