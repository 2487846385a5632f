import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def cells():
    """Five patients, each with two regions that are rings and two that are blobs."""
    random, tables = np.random.default_rng(0), []
    for patient in range(5):
        for place, shape in enumerate(["ring", "ring", "blob", "blob"]):
            points = random.normal(0, 0.5, (25 + patient + 3 * place, 2))
            if shape == "ring":
                points /= np.linalg.norm(points, axis=1, keepdims=True)
            labels = {"region": f"{patient + 1}.{10**place}", "patient": f"P{patient}", "shape": shape}
            tables.append(
                pd.DataFrame(
                    {**labels, "x": points[:, 0], "y": points[:, 1], "f": random.random(len(points))}
                )
            )
    return pd.concat(tables, ignore_index=True)


@pytest.fixture
def table(cells, tmp_path):
    cells.to_csv(tmp_path / "cells.csv", index=False)
    return tmp_path / "cells.csv"
