"""A small cell table whose answers the literal oracle gives."""

import literal
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist


def _cells():
    rng = np.random.default_rng(3)

    def ring(count, radius, centre):
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
        return centre + radius * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, 0.05, (count, 2))

    # CD8: a wide ring that enters first, then a narrow one. CD68 cells lie all over both.
    points = np.vstack([ring(18, 2, (0, 0)), ring(10, 1, (6, 0)), rng.uniform((-2, -2), (7, 2), (14, 2))])
    return pd.DataFrame(
        {
            "x": points[:, 0],
            "y": points[:, 1],
            "Celltype": ["CD8"] * 28 + ["CD68"] * 14,
            "stain": np.r_[rng.uniform(0, 2, 18), rng.uniform(3, 5, 10), rng.uniform(0, 5, 14)],
            "oxygen": rng.uniform(0, 1, 42),
            "patient name": [f"Secret-{i}" for i in range(42)],
        }
    ).round(4)


CELLS = _cells()
CD8 = CELLS[CELLS.Celltype == "CD8"]
BOX = ((0, 4), (0, 12))
QUERY = "source=file:cells.csv&where=Celltype=CD8&function=stain&box=0:4,0:12"
OPTIONS = ["--where", "Celltype=CD8", "--function", "stain", "--box", "0:4,0:12"]


def distances(cells=CD8):
    return cdist(cells[["x", "y"]], cells[["x", "y"]])


def barcode(point, weights, cells=CD8, function="stain", degree=1, max_scale=np.inf):
    return literal.function_rips_barcode(
        distances(cells), cells[function].to_numpy(), degree, point, weights, max_scale
    )


def landscape(weights, k=1, **choices):
    return lambda point: literal.heights(barcode(point, weights, **choices), k)[-1]
