"""What a report says of itself: its settings, its versions, and a paragraph for a paper."""

from importlib.metadata import version
from platform import python_version
from typing import Any

import numpy as np

import explorer
from explorer.dashboard.scene import Scene
from explorer.dashboard.study import Study
from explorer.datasets import DistanceMatrix, Image
from explorer.modules import Presentation
from explorer.settings import format_setting

FUNCTION_WORDS = {
    "codensity": (
        "neighbours",
        "codensity (the distance to the farthest of a point's {} nearest neighbours)",
    ),
    "dtm": ("neighbours", "the distance to measure ({} neighbours)"),
    "gaussian": ("bandwidth", "a Gaussian density estimate (bandwidth {:.6g})"),
    "balldensity": ("bandwidth", "a ball density estimate (radius {:.6g})"),
    "eccentricity": ("power", "eccentricity (power {:g})"),
}


def _data_words(study: Study) -> str:
    data, where = study.dataset, study.module.settings.get("where")
    if data is None:
        return f"the filtration given in {study.name}" if study.filtration else "the given module"
    if isinstance(data, Image):
        return "the {} × {} pixels of {}".format(*data.channels.shape[1:], study.name)
    points = (
        f"the distances between {len(data):,} points"
        if isinstance(data, DistanceMatrix)
        else f"{len(data):,} points"
    )
    return f"{points} of {study.name}" + (f" (rows with {format_setting('where', where)})" if where else "")


def _module_words(study: Study) -> str:
    module, settings = study.module, study.module.settings

    def parameter(axis: Any) -> str:
        setting, words = FUNCTION_WORDS.get(axis.name, ("", ""))
        return (
            words.format(settings[setting]) if setting in settings else axis.label
        ) + ", decreasing" * axis.downward

    kind = str(settings.get("filtration", "")).replace("rips", "Rips").replace("-surface", " surface")
    text = f"the {kind} filtration of " * bool(kind) + _data_words(study)
    text = f"homology in degree {module.degree} of {text}, with parameters " + " and ".join(
        map(parameter, module.axes)
    )
    if settings.get("degree_step", 1) > 1:
        text += f", degrees being rounded down to multiples of {settings['degree_step']}"
    if np.isfinite(module.max_scale):
        text += f"; the scale was capped at {module.max_scale:.6g}, and bars still alive there were ended"
    return text


def _engine_words(study: Study) -> str:
    if isinstance(study.module, Presentation):
        return "a minimal presentation"
    return f"one {'GUDHI ' * bool(study.filtration and study.filtration.runs_gudhi)}barcode for each line"


def methods(scene: Scene) -> str:
    request = scene.frame.request
    modules = ". The second was ".join(map(_module_words, scene.studies))
    box = " × ".join(f"[{low:.6g}, {high:.6g}]" for low, high in request.box)
    weights = ", ".join(f"{weight:.6g}" for weight in request.weights)
    return (
        f"Multiparameter persistence landscapes (Vipond, JMLR 21, 2020) were computed with "
        f"Landscape Explorer {explorer.__version__}, with coefficients in Z/2. "
        f"The {'first ' * (len(scene.studies) > 1)}module was {modules}. "
        f"The landscapes k = 1 to {request.k}, with weights ({weights}), were evaluated exactly at the "
        f"{' × '.join(map(str, request.shape))} nodes of a regular grid on {box}, from "
        f"{' and from '.join(dict.fromkeys(map(_engine_words, scene.studies)))}."
    )


def facts(scene: Scene) -> list[tuple[str, list[tuple[str, str]]]]:
    """Headings, each with its names and values."""
    request, sections = scene.frame.request, []
    for study, side in zip(
        scene.studies, (" of A", " of B") if len(scene.studies) > 1 else ("",), strict=True
    ):
        settings = [
            (name, format_setting(name, value))
            for name, value in study.module.settings.items()
            if value is not None
        ]
        sections.append(
            (f"Settings{side}", [("input", study.name), *settings, ("digest", study.module.origin.digest)])
        )
    grid = {"k": request.k, "box": request.box, "resolution": request.shape, "weights": request.weights}
    libraries = [(name, version(name)) for name in ("numpy", "numba", "gudhi", "bokeh")]
    return [
        *sections,
        (
            "Grid, as exported",
            [(name, format_setting(name, value).replace(",", ", ")) for name, value in grid.items()],
        ),
        ("Versions", [("explorer", explorer.__version__), ("Python", python_version()), *libraries]),
    ]
