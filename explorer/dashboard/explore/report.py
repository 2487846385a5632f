"""The report: one HTML file with the dashboard's views, which needs no server and no network."""

from pathlib import Path
from typing import Any

import numpy as np
from bokeh.resources import Resources

from explorer.dashboard import bundle
from explorer.dashboard.bokeh_internals import serialised
from explorer.dashboard.config import config
from explorer.dashboard.explore.about import facts, methods
from explorer.dashboard.explore.frame import Request, frame_of
from explorer.dashboard.explore.scene import Scene, ShownLine, barcodes_message
from explorer.dashboard.explore.state import State
from explorer.dashboard.explore.study import load, studies_message
from explorer.dashboard.vocabulary import on_screen
from explorer.landscapes.grid import signs
from explorer.notes import Quoting
from explorer.progress import on_threads
from explorer.recipe import Settings
from explorer.reports import render

FORMAT_VERSION = 1
PRECOMPUTED_LINES = 21


def scene_of(path: Path, settings: Settings) -> Scene:
    """The view with which the dashboard would open this file."""
    state = State(source=path.name, settings=settings)
    studies = [load(path, state.sides[0][1])]
    return Scene(state, studies, frame_of(studies, Request.of(state, studies)))


def _precomputed(scene: Scene) -> tuple[list[ShownLine], str]:
    """The lines on screen, and others through evenly spaced points of the diagonal that they cross."""
    request, axes = scene.frame.request, scene.modules[0].axes
    a, b = request.pair
    start, end = np.transpose(request.box)
    if np.prod(signs(axes)[[a, b]]) > 0:
        start[b], end[b] = end[b], start[b]
    points = [
        tuple(map(float, start + share * (end - start))) for share in np.linspace(0, 1, PRECOMPUTED_LINES)
    ]
    if scene.state.point:
        points.append(scene.state.point)
    lines = [
        ShownLine("", side, point, request.weights) for point in points for side in range(len(scene.studies))
    ]
    first, last = (f"({', '.join(f'{value:.4g}' for value in point)})" for point in (start, end))
    weights = ", ".join(f"{weight:.4g}" for weight in request.weights)
    return lines + [line for line in scene.lines if line.name.isdecimal()], (
        f"There is no presentation, so this report carries precomputed lines, all with weights ({weights}): "
        f"{PRECOMPUTED_LINES} through evenly spaced points from {first} to {last}"
        f"{', and those that were on screen' * bool(scene.lines)}. A dragged line snaps to the nearest."
    )


def report(scene: Scene, points: bool = True) -> str:
    """Of the data it holds only the places and function values that are drawn; without `points`, none."""
    studies = studies_message(scene.studies)
    for message, study in zip(studies, scene.studies, strict=True):
        saved = (note.saved if isinstance(note, Quoting) else note for note in study.notes)
        message["notes"] = list(map(on_screen, saved))
    if not points:
        studies = [
            {**study, "data": None, "noData": "The data were left out of this report."} for study in studies
        ]
    frame: dict[str, Any] = {**scene.frame.message, "layer": None, "layers": ["landscape"], "unavailable": {}}
    title = " and ".join(dict.fromkeys(study.name for study in scene.studies))
    content: dict[str, Any] = {
        "config": config(),
        "about": {"title": title, "facts": facts(scene), "methods": methods(scene)},
        "studies": studies,
        "frame": frame,
        "view": {**scene.view_message(), "layer": "landscape"},
        "peaks": scene.frame.peaks(scene.state.side),
    }
    if not scene.has_presentations:
        lines, content["config"]["precomputed"] = _precomputed(scene)
        found = on_threads(
            "Precomputing lines", lambda line: barcodes_message(scene.modules, [line])[0], lines
        )
        content["barcodes"] = list(found)

    return render(
        "live.html",
        version=FORMAT_VERSION,
        title=title,
        style=bundle.stylesheet(),
        methods=content["about"]["methods"],
        report=serialised(content),
        worker=bundle.script("worker.js"),
        bokeh="\n".join(Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw),
        script=bundle.script("report.js"),
    )
