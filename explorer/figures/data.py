"""Data as points, with a feature drawn on them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from explorer.colours import ACCENT, HIGHLIGHT


def draw_data(axes: Any, picture: Mapping[str, Any], feature: dict[str, Any]) -> None:
    places = np.c_[picture["x"], picture["y"]]
    look: dict[str, Any] = {"s": np.clip(6000 / len(places), 0.3, 14), "rasterized": len(places) > 5000}
    if picture["shape"]:
        look |= {"marker": "s", "s": (210 / max(picture["shape"])) ** 2}
    look["linewidth"] = 0
    present = np.ones(len(places), bool) if feature.get("present") is None else feature["present"] > 0
    axes.scatter(*places[~present].T, color="#d0d5dc", **look)
    if picture["functions"]:
        name, values = (picture["functions"][0][key] for key in ("name", "values"))
        dots = axes.scatter(
            *places[present].T, c=values[present], vmin=values.min(), vmax=values.max(), **look
        )
        axes.figure.colorbar(dots, label=name)
    else:
        axes.scatter(*places[present].T, color=ACCENT, **look)
    if "vertices" in feature:
        edges = list(places[feature["edges"]].reshape(-1, 2, 2))
        axes.add_collection(LineCollection(edges, color=HIGHLIGHT, linewidth=1.4))
        axes.scatter(*places[feature["vertices"]].T, color=HIGHLIGHT, **look)
    axes.set(title="Data", xlabel=picture["labels"][0], ylabel=picture["labels"][1])
    axes.set_aspect("equal", "datalim")
