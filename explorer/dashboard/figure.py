"""A view as a figure for print, drawn by HoloViews with Matplotlib."""

import io
from threading import Lock
from typing import Any

import holoviews as hv
import holoviews.plotting.mpl
import matplotlib
import numpy as np

from explorer.dashboard import theme
from explorer.dashboard.scene import Scene, barcodes
from explorer.dashboard.study import captions

MOST_BARS = 60
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # users' names are not mathematics
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.edgecolor": theme.MUTED,
}
_drawing = Lock()  # Matplotlib's settings are global


def _styled(element: Any, title: str | None = None, **options: Any) -> Any:
    if title is not None:
        # HoloViews reads braces in a title as fields to fill.
        options["hooks"] = [lambda plot, _: plot.handles["axis"].set_title(title)]
    return element.opts(backend="matplotlib", **options)


def _fields(scene: Scene) -> list[tuple[str, str, np.ndarray, tuple[float, float]]]:
    """Each heatmap on screen: its title, the name of its values, these, and the range of its colours."""
    frame, shape = scene.frame, scene.frame.message["shape"]
    if frame.counts is not None:
        counts = frame.counts.values.reshape(shape)
        return [
            (
                "Rank from x" if frame.request.start else "Hilbert function",
                str(frame.counts.name),
                counts,
                (0, counts.max() or 1),
            )
        ]
    ks = np.arange(frame.request.k) if scene.state.layout == "all" else np.array([scene.shown - 1])
    sides = np.array([landscape.values.reshape(-1, *shape)[ks] for landscape in frame.landscapes])
    heights = (0, sides.max() or 1)
    if len(sides) == 1:
        return [(f"k = {k + 1}", "λ", values, heights) for k, values in zip(ks, sides[0], strict=True)]
    difference = sides[0] - sides[1]
    gap = abs(difference).max() or 1
    differences = [
        (f"A − B, k = {k + 1}", "A − B", values, (-gap, gap))
        for k, values in zip(ks, difference, strict=True)
    ]
    both = [
        (f"{name}: {caption}", "λ", values[0], heights)
        for name, caption, values in zip("AB", captions(scene.studies), sides, strict=True)
    ]
    return differences if len(ks) > 1 else both + differences


def _colour(scene: Scene, index: int) -> str:
    moving = (theme.INK, theme.SECOND)[: len(scene.studies) * bool(scene.state.point)]
    return (*moving, *theme.SERIES)[index]


def _landscapes(scene: Scene) -> list[Any]:
    request, axes = scene.frame.request, scene.modules[0].axes
    a, b = request.pair
    xs, ys = (np.linspace(*request.box[axis], request.shape[axis]) for axis in request.pair)
    frame: dict[str, Any] = {
        "xlabel": axes[a].label,
        "ylabel": axes[b].label,
        "xlim": request.box[a],
        "ylim": request.box[b],
    }
    reach = 2 * np.ptp([*np.transpose(request.box), *(line.point for line in scene.lines)], axis=0).max()
    marks = []
    for i, line in enumerate(scene.lines):
        if line.name != "B":
            marks.append(
                _styled(
                    hv.Curve(scene.at(line, np.array([-reach, reach]))[:, [a, b]]),
                    color=_colour(scene, i),
                    linewidth=1.2,
                    **frame,
                )
            )
            marks.append(
                _styled(
                    hv.Points([(line.point[a], line.point[b])]),
                    color=_colour(scene, i),
                    edgecolors="white",
                    s=30,
                    **frame,
                )
            )
    panels, fields = [], _fields(scene)
    for title, name, values, limits in fields:
        colours: dict[str, Any] = {
            "cmap": list(theme.DIVERGING if limits[0] else theme.SEQUENTIAL),
            "clim": limits,
        }
        heatmap = _styled(
            hv.QuadMesh((xs, ys, values.T)), colorbar=True, clabel=name, rasterized=True, **colours, **frame
        )
        room = request.weights[0] * (scene.modules[0].max_scale - xs[:, None])
        capped = np.argwhere(
            (values >= room * (1 - 1e-9))[:-1:2, ::3] & (name == "λ" and a == 0 and len(scene.studies) == 1)
        )
        dots = _styled(
            hv.Points((xs[2 * capped[:, 0]], ys[3 * capped[:, 1]])),
            color="#808080",
            s=0.8,
            linewidth=0,
            **frame,
        )
        title += "; dotted: limited by max_scale" * bool(len(capped))
        panels.append(
            _styled(hv.Overlay([heatmap, dots, *marks]), title, show_legend=False, show_frame=True, **frame)
        )
    if len(fields) == 1:
        surface = hv.Surface(values.T[::-1], bounds=(xs[0], ys[0], xs[-1], ys[-1]))
        panels.append(
            _styled(
                surface,
                "",
                zlabel=name,
                azimuth=-120,
                elevation=30,
                rstride=1,
                cstride=1,
                linewidth=0,
                antialiased=False,
                labelled=["x", "y", "z"],
                **colours,
                **frame,
            )
        )
    return panels


def _barcode(scene: Scene) -> Any:
    a = scene.frame.request.pair[0]
    low, high = scene.frame.request.box[a]
    groups, row = [], 0
    for i, (line, bars) in enumerate(zip(scene.lines, barcodes(scene.modules, scene.lines), strict=True)):
        ends = scene.at(line, bars)[:, :, a].clip(low, high)
        lengths = abs(ends[:, 1] - ends[:, 0])
        kept = np.sort(np.argsort(-lengths)[: min(MOST_BARS, np.count_nonzero(lengths))])
        tents = np.minimum(-bars[:, 0], bars[:, 1])
        lit: Any = (
            np.argsort(-tents, kind="stable")[scene.shown - 1 : scene.shown] if i == scene.state.side else []
        )
        rows = -(row + np.arange(len(kept)))
        row += len(kept) + 2
        chosen = np.isin(kept, lit) & (tents[kept] > 0)
        for mask, colour in (~chosen, _colour(scene, i)), (chosen, theme.HIGHLIGHT):
            segments = hv.Segments((ends[kept[mask], 0], rows[mask], ends[kept[mask], 1], rows[mask]))
            groups += [_styled(segments, color=colour, linewidth=1.8)] * bool(mask.any())
    frame: dict[str, Any] = {
        "xlabel": f"{scene.modules[0].axes[a].label}, along the line",
        "xlim": (low, high),
        "ylim": (-row - 1, 2),
        "yaxis": None,
    }
    return _styled(hv.Overlay(groups or [hv.Curve([])]), "Barcode", show_legend=False, **frame)


def _data(scene: Scene, feature: dict[str, Any]) -> list[Any]:
    picture = scene.studies[scene.state.side].picture
    if picture is None or not len(picture["x"]):
        return []
    places = np.c_[picture["x"], picture["y"]]
    size = float(np.clip(6000 / len(places), 0.3, 14))
    look: dict[str, Any] = {"s": size, "linewidth": 0, "rasterized": len(places) > 5000}
    if picture["shape"]:
        look |= {"marker": "s", "s": (210 / max(picture["shape"])) ** 2}
    present = np.ones(len(places), bool) if feature.get("present") is None else feature["present"] > 0
    layers = [_styled(hv.Points(places[~present]), color="#d0d5dc", **look)]
    if picture["functions"]:
        name, values = (picture["functions"][0][key] for key in ("name", "values"))
        points = hv.Points((*places[present].T, values[present]), vdims="value")
        layers.append(
            _styled(
                points,
                color="value",
                cmap="viridis",
                clim=(values.min(), values.max()),
                colorbar=True,
                clabel=name,
                **look,
            )
        )
    else:
        layers.append(_styled(hv.Points(places[present]), color=theme.ACCENT, **look))
    if "vertices" in feature:
        layers.append(
            _styled(
                hv.Segments(places[feature["edges"]].reshape(-1, 4), ["x", "y", "x1", "y1"]),
                color=theme.HIGHLIGHT,
                linewidth=1.4,
            )
        )
        layers.append(_styled(hv.Points(places[feature["vertices"]]), color=theme.HIGHLIGHT, **look))
    half = 0.53 * np.ptp(places, axis=0).max() or 1
    xlim, ylim = ((centre - half, centre + half) for centre in (places.min(axis=0) + places.max(axis=0)) / 2)
    xlabel, ylabel = picture["labels"]
    return [
        _styled(
            hv.Overlay(layers),
            "Data",
            show_legend=False,
            show_frame=True,
            xlabel=xlabel,
            ylabel=ylabel,
            xlim=xlim,
            ylim=ylim,
        )
    ]


def figure(scene: Scene, feature: dict[str, Any], kind: str) -> bytes:
    """`kind` is "svg" or "png"."""
    with _drawing, matplotlib.rc_context(STYLE):
        landscapes, data = _landscapes(scene), _data(scene, feature)
        panels = [*data, *landscapes] if len(landscapes) == 2 else [*landscapes, *data]
        layout = hv.Layout([*panels, _barcode(scene)]).cols(2 if len(panels) == 3 else 3)
        drawn = hv.render(
            _styled(layout, hspace=0.55, vspace=0.3, fig_size=85, shared_axes=False, sublabel_format=""),
            backend="matplotlib",
        )
        file = io.BytesIO()
        drawn.savefig(file, format=kind, dpi=300, bbox_inches="tight")
    return file.getvalue()
