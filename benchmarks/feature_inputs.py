"""Made-up inputs as users bring them.

Each function writes one of a given size into a folder, and names it.
"""

import networkx as nx
import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist

TYPES = "T", "B", "Tumour", "Stroma"


def _tissue(random, count):
    """Cells 10 µm apart in a square. A third lie in clumps, most of them B cells, and a tenth are T cells."""
    side, clumped = 10 * count**0.5, count // 3
    middles = random.uniform(0, side, (count // 300 + 1, 2))
    clumps = middles[random.integers(len(middles), size=clumped)] + random.normal(0, 25, (clumped, 2))
    x, y = (np.vstack([clumps, random.uniform(0, side, (count - clumped, 2))]) % side).round(2).T
    shares = [0.1, 0.6, 0.2, 0.1], [0.1, 0.05, 0.45, 0.4]
    kinds = np.r_[
        random.choice(TYPES, clumped, p=shares[0]), random.choice(TYPES, count - clumped, p=shares[1])
    ]
    return pd.DataFrame({"x (µm)": x, "y (µm)": y, "cell type": kinds}).sample(frac=1, random_state=0)


def _saved(table, path):
    table.to_csv(path := path.with_suffix(".csv"), index=False)
    return path


def cells(path, random, count):
    return _saved(_tissue(random, count), path)


def vendor(path, random, count):
    """300 columns, as QuPath writes them.

    The measurements repeat every 5,000 rows, which is quick to write.
    """
    names = ["Image", "Object ID", "Classification", "Centroid X µm", "Centroid Y µm"]
    names += [f"Cell: Marker {number} mean" for number in range(295)]
    measured = [",".join(map(str, row)) for row in random.gamma(2, 10, (5_000, 295)).round(4).tolist()]
    with (path := path.with_suffix(".csv")).open("w", encoding="utf-8") as file:
        print(*names, sep=",", file=file)
        for row, (x, y, kind) in enumerate(_tissue(random, count).itertuples(index=False)):
            file.write(
                f"slide.svs,c{row:07x}-93f1-4b1c-8d2a-51b7c0a9d3f4,{kind},{x},{y},{measured[row % 5_000]}\n"
            )
    return path


def cohort(path, random, count):
    """Images of 1,000 cells, two from each patient."""
    images = (
        _tissue(random, 1_000).assign(
            image=f"i{number}", patient=f"p{number // 2}", group="AB"[number // 2 % 2]
        )
        for number in range(count)
    )
    return _saved(pd.concat(images), path)


def space(path, random, count):
    return _saved(pd.DataFrame(random.normal(size=(count, 3)), columns=list("xyz")), path)


def series(path, random, count):
    time = np.arange(count)
    values = np.sin(time / 13) + 0.4 * np.sin(time / 5.3) + random.normal(0, 0.1, count)
    return _saved(pd.DataFrame({"time": time, "value": values}), path)


def graph(path, random, count):
    edges = nx.powerlaw_cluster_graph(count, 3, 0.3, int(random.integers(2**31))).edges
    return _saved(pd.DataFrame(edges, columns=["source", "target"]), path)


def distances(path, random, count):
    points = random.normal(size=(count, 5))
    np.save(path := path.with_suffix(".npy"), cdist(points, points))
    return path


def image(path, random, side):
    import tifffile

    channels = gaussian_filter(random.normal(size=(2, side, side)), (0, 3, 3)).astype(np.float32)
    tifffile.imwrite(path := path.with_suffix(".tif"), channels, imagej=True, metadata={"axes": "CYX"})
    return path


def samples(path, random, count):
    """Of 50 points each."""
    np.save(path := path.with_suffix(".npy"), random.random((count, 50, 2)))
    return path
