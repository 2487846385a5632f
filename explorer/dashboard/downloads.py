"""The files and code that a view can be taken away as."""

import io
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from explorer.dashboard.python import python_code
from explorer.dashboard.scene import Scene, barcodes
from explorer.dashboard.sources import Sources
from explorer.dashboard.study import find_feature
from explorer.datasets import Image, PointCloud
from explorer.errors import InputError
from explorer.formats import write_landscape, write_table


def prepare(what: str, scene: Scene, sources: Sources) -> dict[str, Any]:
    """The message that carries one download."""
    if what == "python":
        return {"code": python_code(scene, [sources.locate(source) for source, _ in scene.state.sides])}
    name, content = sources.run([source for source, _ in scene.state.sides], file_of, what, scene)
    return {"file": {"name": f"{Path(scene.studies[0].name).stem}-{name}", "content": content}}


def file_of(what: str, scene: Scene) -> tuple[str, bytes]:
    match what:
        case "values.csv" | "values.npz":
            return _values(scene, Path(what).suffix)
        case "bars.csv":
            return what, write_table(bars_table(scene)).encode()
        case "rows":
            return "rows.csv", write_table(rows_table(scene)).encode()
        case "figure.svg" | "figure.png":
            from explorer.dashboard.figure import figure

            return what, figure(scene, scene_feature(scene), Path(what).suffix[1:])
        case "report" | "bare-report.html":
            from explorer.dashboard.report import report

            return "report.html", report(scene, points=what == "report").encode()
    raise InputError(f"There is no download called {what!r}.")


def _values(scene: Scene, suffix: str) -> tuple[str, bytes]:
    """One file; or, of two sides, an archive with a file for each and for their difference."""
    first, *others = scene.frame.landscapes
    arrays = {"values": first}
    if others:
        arrays = {"A": first, "B": others[0], "difference": first.copy(data=first.values - others[0].values)}
    with tempfile.TemporaryDirectory() as folder:
        for name, array in arrays.items():
            write_landscape(array, Path(folder, name + suffix))
        files = {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
    if not others:
        return files.popitem()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return "values.zip", packed.getvalue()


def bars_table(scene: Scene) -> pd.DataFrame:
    """Each bar's ends in t and on every axis, with the line that it lies on."""
    names = [axis.name for axis in scene.modules[0].axes]
    rows = [
        [line.name, *bar, *scene.at(line, bar).ravel(), *line.point, *line.weights]
        for line, bars in zip(scene.lines, barcodes(scene.modules, scene.lines), strict=True)
        for bar in bars
    ]
    places = [f"{part} {name}" for part in ("birth", "death", "point", "weight") for name in names]
    return pd.DataFrame(rows, columns=["line", "birth", "death", *places])


def scene_feature(scene: Scene) -> dict[str, Any]:
    study, point = scene.studies[scene.state.side], scene.state.point
    if study.filtration is None or study.picture is None or point is None:
        return {}
    return find_feature(
        study.filtration, study.module.degree, point, scene.frame.request.weights, scene.shown
    )


def rows_table(scene: Scene) -> pd.DataFrame:
    """The rows, or pixels, that the feature at x runs through."""
    study, vertices = scene.studies[scene.state.side], scene_feature(scene).get("vertices")
    data = study.dataset
    if vertices is None or data is None or study.picture is None:
        raise InputError(
            "There is no feature at x, so there are no rows to save. Click on a hill of the heatmap."
        )
    vertices = np.sort(vertices)
    columns: list[tuple[str, np.ndarray]]
    if isinstance(data, Image):
        row, column = np.divmod(np.arange(len(data)), data.channels.shape[2])
        columns = [
            ("row", row + 1),
            ("column", column + 1),
            *zip(data.names, data.channels.reshape(len(data.names), -1), strict=True),
        ]
    else:
        places = (
            dict(zip(data.coordinates, data.points.T, strict=True)) if isinstance(data, PointCloud) else {}
        )
        functions = {
            study.module.axes[shown["axis"]].name: shown["values"] for shown in study.picture["functions"]
        }
        named = places | data.columns
        columns = [
            ("row", data.rows),
            *named.items(),
            *(item for item in functions.items() if item[0] not in named),
        ]
    return pd.concat([pd.Series(values[vertices], name=name) for name, values in columns], axis=1)
