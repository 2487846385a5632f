"""The report: one HTML file with the dashboard's views, which needs no server and no network."""

import json
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from bokeh.core.json_encoder import serialize_json
from bokeh.core.serialization import Serializer
from bokeh.resources import Resources

from explorer.dashboard import bundle
from explorer.dashboard.config import config
from explorer.dashboard.frame import Request, frame_of
from explorer.dashboard.methods import facts, methods
from explorer.dashboard.scene import Line, Scene, barcodes_message
from explorer.dashboard.state import State
from explorer.dashboard.study import load, studies_message
from explorer.landscapes.grid import signs
from explorer.notes import Quoting
from explorer.progress import on_threads
from explorer.settings import Settings

FORMAT_VERSION = 1
PRECOMPUTED_LINES = 21

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="landscape-report-version" content="{version}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>html, body {{ height: 100%; margin: 0; }}
{style}</style>
</head>
<body>
<noscript>This report needs JavaScript. {methods}</noscript>
<script id="report" type="application/json">{report}</script>
<script id="worker" type="application/json">{worker}</script>
<script>{bokeh}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def scene_of(path: Path, settings: Settings) -> Scene:
    """The view with which the dashboard would open this file."""
    state = State(source=path.name, settings=settings)
    studies = [load(path, state.sides[0][1])]
    return Scene(state, studies, frame_of(studies, Request.of(state, studies)))


def _precomputed(scene: Scene) -> tuple[list[Line], str]:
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
    lines = [Line("", side, point, request.weights) for point in points for side in range(len(scene.studies))]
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
        given = study.filtration.notes if study.filtration else ()
        message["notes"] = [
            note.saved if isinstance(note, Quoting) else shown
            for note, shown in zip(given, study.notes, strict=True)
        ]
    if not points:
        studies = [
            {**study, "data": None, "noData": "The data were left out of this report."} for study in studies
        ]
    frame = {**scene.frame.message, "layer": None, "layers": ["landscape"]}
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

    def inert(text: str) -> str:
        """JSON in which no name of the user's can end the script element."""
        return text.replace("<", "\\u003c")

    return PAGE.format(
        version=FORMAT_VERSION,
        title=escape(f"{title} · Landscape Explorer"),
        style=bundle.stylesheet(),
        methods=escape(content["about"]["methods"]),
        report=inert(serialize_json(Serializer(deferred=False).encode(content))),
        worker=inert(json.dumps(bundle.script("worker.js"))),
        bokeh="\n".join(Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw),
        script=bundle.script("report.js"),
    )
