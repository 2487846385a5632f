"""A view as a figure for print."""

import io
from threading import Lock
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from explorer.colours import DIVERGING, SEQUENTIAL, SERIES
from explorer.dashboard import theme
from explorer.dashboard.scene import Scene, barcodes
from explorer.dashboard.study import captions
from explorer.landscapes import limited

MOST_BARS = 60
PANEL_INCHES = (4.0, 3.4)
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # users' names are not mathematics
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.edgecolor": theme.MUTED,
}
_drawing = Lock()  # Matplotlib's settings are global


class Field(NamedTuple):
    """One heatmap. `name` is that of its values, and `limits` the range of its colours.

    `capped` marks the nodes at which max_scale limits them.
    """

    title: str
    name: str
    values: np.ndarray
    limits: tuple[float, float]
    capped: np.ndarray

    @property
    def colours(self) -> dict[str, Any]:
        low, high = self.limits
        return {
            "cmap": ListedColormap(DIVERGING if low else SEQUENTIAL),
            "vmin": low,
            "vmax": high,
        }


def _fields(scene: Scene) -> list[Field]:
    frame, shape = scene.frame, scene.frame.message["shape"]
    if frame.counts is not None:
        counts = frame.counts.values.reshape(shape)
        title = "Rank from x" if frame.request.start else "Hilbert function"
        unknown = frame.counts[frame.counts.dims[0]] > frame.counts.attrs["max_scale"]
        capped = unknown.broadcast_like(frame.counts).values.reshape(shape)
        return [Field(title, str(frame.counts.name), counts, (0, counts.max() or 1), capped)]
    ks = np.arange(frame.request.k) if scene.state.layout == "all" else np.array([scene.shown - 1])
    sides = np.array([landscape.values.reshape(-1, *shape)[ks] for landscape in frame.landscapes])
    capped = np.array([limited(landscape).reshape(-1, *shape)[ks] for landscape in frame.landscapes])
    heights = (0, sides.max() or 1)
    if len(sides) == 1:
        return [Field(f"k = {k + 1}", "λ", sides[0, i], heights, capped[0, i]) for i, k in enumerate(ks)]
    difference = sides[0] - sides[1]
    gap = abs(difference).max() or 1
    differences = [
        Field(f"A − B, k = {k + 1}", "A − B", difference[i], (-gap, gap), capped[0, i] | capped[1, i])
        for i, k in enumerate(ks)
    ]
    both = [
        Field(f"{name}: {caption}", "λ", sides[i, 0], heights, capped[i, 0])
        for i, (name, caption) in enumerate(zip("AB", captions(scene.studies), strict=True))
    ]
    return differences if len(ks) > 1 else both + differences


def _colour(scene: Scene, line: int) -> str:
    moving = (theme.INK, theme.SECOND)[: len(scene.studies) * bool(scene.state.point)]
    return (*moving, *SERIES)[line]


def _plane(axes: Any, scene: Scene) -> list[np.ndarray]:
    """Labels the heatmap's two axes, and gives their nodes."""
    request = scene.frame.request
    a, b = request.pair
    x, y = (scene.modules[0].axes[axis].label for axis in request.pair)
    axes.set(xlabel=x, ylabel=y, xlim=request.box[a], ylim=request.box[b])
    return [np.linspace(*request.box[axis], request.shape[axis]) for axis in request.pair]


def _heatmap(axes: Any, scene: Scene, field: Field) -> None:
    request, (xs, ys) = scene.frame.request, _plane(axes, scene)
    mesh = axes.pcolormesh(xs, ys, field.values.T, rasterized=True, **field.colours)
    axes.figure.colorbar(mesh, label=field.name)
    i, j = np.nonzero(field.capped[:-1:2, ::3])
    axes.scatter(xs[2 * i], ys[3 * j], s=0.8, color="grey", linewidth=0)
    axes.set_title(field.title + "\ndotted: limited by max_scale" * bool(field.capped[:-1].any()))
    for place, line in enumerate(scene.lines):
        if line.name != "B":
            start, end = scene.at(line, np.array([0, np.ptp(xs) * line.weights[request.pair[0]]]))[
                :, request.pair
            ]
            axes.axline(start, end, color=_colour(scene, place), linewidth=1.2)
            axes.scatter(*start, s=30, color=_colour(scene, place), edgecolors="white", zorder=3)


def _surface(axes: Any, scene: Scene, field: Field) -> None:
    nodes = np.meshgrid(*_plane(axes, scene), indexing="ij")
    axes.plot_surface(
        *nodes, field.values, rcount=101, ccount=101, antialiased=False, rasterized=True, **field.colours
    )
    axes.set_zlabel(field.name)
    axes.set_title("Limited by max_scale" * bool(field.capped[:-1].any()))
    axes.view_init(30, -120)
    axes.set_box_aspect(None, zoom=0.9)
    axes.locator_params(nbins=4)


def _barcode(axes: Any, scene: Scene) -> None:
    a = scene.frame.request.pair[0]
    side, row, drawn, total = scene.frame.request.box[a], 0, 0, 0
    for place, (line, bars) in enumerate(zip(scene.lines, barcodes(scene.modules, scene.lines), strict=True)):
        ends = scene.at(line, bars)[:, :, a].clip(*side)
        lengths = abs(ends[:, 1] - ends[:, 0])
        kept = np.sort(np.argsort(-lengths)[: min(MOST_BARS, np.count_nonzero(lengths))])
        colours = np.full(len(bars), _colour(scene, place))
        tents = np.minimum(-bars[:, 0], bars[:, 1])
        if place == scene.state.side and np.count_nonzero(tents > 0) >= scene.shown:
            colours[np.argsort(-tents, kind="stable")[scene.shown - 1]] = theme.HIGHLIGHT
        axes.hlines(-row - np.arange(len(kept)), *ends[kept].T, colors=colours[kept].tolist(), linewidth=1.8)
        row, drawn, total = row + len(kept) + 2, drawn + len(kept), total + len(bars)
    title = f"Barcode: the {drawn:,} longest in the box, of {total:,} bars" if drawn < total else "Barcode"
    if np.isfinite(cap := scene.modules[0].max_scale):
        title += f"\nbars are ended at max_scale {cap:g}"
    label = f"{scene.modules[0].axes[a].label}, along the line"
    axes.set(title=title, xlabel=label, xlim=side, ylim=(-row - 1, 2), yticks=[])


def _data(axes: Any, picture: dict[str, Any], feature: dict[str, Any]) -> None:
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
        axes.scatter(*places[present].T, color=theme.ACCENT, **look)
    if "vertices" in feature:
        edges = list(places[feature["edges"]].reshape(-1, 2, 2))
        axes.add_collection(LineCollection(edges, color=theme.HIGHLIGHT, linewidth=1.4))
        axes.scatter(*places[feature["vertices"]].T, color=theme.HIGHLIGHT, **look)
    axes.set(title="Data", xlabel=picture["labels"][0], ylabel=picture["labels"][1])
    axes.set_aspect("equal", "datalim")


def figure(scene: Scene, feature: dict[str, Any], kind: str) -> bytes:
    """`kind` is "svg" or "png"."""
    fields, picture = _fields(scene), scene.studies[scene.state.side].picture
    picture = picture if picture and len(picture["x"]) else None
    count = bool(picture) + max(len(fields), 2) + bool(scene.lines)
    columns = 2 if count in (2, 4) else 3
    rows = -(-count // columns)
    with _drawing, matplotlib.rc_context(STYLE):
        sheet = Figure((PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows), layout="constrained")

        cells = iter(sheet.add_gridspec(rows, columns))  # type: ignore[call-overload]
        if picture:
            _data(sheet.add_subplot(next(cells)), picture, feature)
        for field in fields:
            _heatmap(sheet.add_subplot(next(cells)), scene, field)
        if len(fields) == 1:
            _surface(sheet.add_subplot(next(cells), projection="3d"), scene, fields[0])
        if scene.lines:
            _barcode(sheet.add_subplot(next(cells)), scene)
        file = io.BytesIO()
        sheet.savefig(file, format=kind, dpi=300)
    return file.getvalue()
