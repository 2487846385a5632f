"""A view as a figure for print."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from explorer.colours import HIGHLIGHT, INK, SCALE_ONLY, SECOND, SERIES
from explorer.dashboard.config import LAYER_NAMES
from explorer.dashboard.explore.findings import influence_message
from explorer.dashboard.explore.layers import CHANCE_LAYERS, SUMMAND_LAYERS
from explorer.dashboard.explore.scene import Scene, barcodes
from explorer.dashboard.explore.selection import scene_feature
from explorer.dashboard.explore.study import captions
from explorer.figures import heatmaps
from explorer.figures.barcodes import Bars, draw_barcodes, shown_words
from explorer.figures.complexes import has_room_for_edges, within_reach
from explorer.figures.data import CASING, Look, draw_data, draw_structures
from explorer.figures.illustration import Illustration, Layout
from explorer.figures.landscapes import HEIGHT, heatmap_panel, opening_of, surface_panel
from explorer.figures.panels import FigurePanel
from explorer.figures.picture import DataPicture, data_title
from explorer.figures.planes import Heat
from explorer.filtrations.gradients import differentiable
from explorer.landscapes.measures import at_levels, limited
from explorer.modules.presentation import Presentation
from explorer.reports.prose import prose
from explorer.words import numbers_text

Limits = tuple[float, float]


def _heats(scene: Scene) -> list[Heat]:
    frame, request, shape = scene.frame, scene.frame.request, scene.frame.message["shape"]
    nodes = [np.linspace(*request.box[axis], request.shape[axis]) for axis in request.pair]
    labels = [scene.modules[0].axes[axis].label for axis in request.pair]

    def heat(title: str, name: str, values: np.ndarray, limits: Limits, capped: np.ndarray) -> Heat:
        # At the cap itself every landscape is zero, and that is no news.
        return Heat(title, name, values, nodes, labels, limits, capped if capped[:-1].any() else None)

    if scene.chance and scene.layer in CHANCE_LAYERS:
        shown = at_levels(getattr(scene.chance.result, scene.layer), scene.shown)
        own, top = [shown[axis].values for axis in shown.dims], float(abs(shown).max()) or 1
        title, low = f"{LAYER_NAMES[scene.layer]}, k = {scene.shown}", -top * (scene.layer == "excess")
        return [Heat(title, "λ", shown.values, own, labels, (low, top))]
    if frame.counts is not None:
        counts = frame.counts.values.reshape(shape)
        unknown = frame.counts[frame.counts.dims[0]] > frame.counts.attrs["max_scale"]
        capped = unknown.broadcast_like(frame.counts).values.reshape(shape)
        return [heat(LAYER_NAMES[request.layer], str(frame.counts.name), counts, (0, counts.max()), capped)]
    ks = np.arange(request.k) if scene.state.layout == "all" else np.array([scene.shown - 1])
    sides = np.array([landscape.values.reshape(-1, *shape)[ks] for landscape in frame.landscapes])
    capped = np.array([limited(landscape).reshape(-1, *shape)[ks] for landscape in frame.landscapes])
    heights = (0, sides.max())
    if scene.layer in SUMMAND_LAYERS:
        own = scene.frame.landscapes[scene.state.side].values.reshape(-1, *shape)[scene.shown - 1]
        return [Heat(LAYER_NAMES[scene.layer], f"λ{scene.shown}", own, nodes, labels, (0, own.max()))]
    if len(sides) == 1:
        return [heat(f"k = {k + 1}", "λ", sides[0, i], heights, capped[0, i]) for i, k in enumerate(ks)]
    difference = sides[0] - sides[1]
    gap = abs(difference).max() or 1
    differences = [
        heat(f"A − B, k = {k + 1}", "A − B", difference[i], (-gap, gap), capped[0, i] | capped[1, i])
        for i, k in enumerate(ks)
    ]
    both = [
        heat(f"{name}: {caption}", "λ", sides[i, 0], heights, capped[i, 0])._replace(
            labels=[scene.modules[i].axes[axis].label for axis in request.pair]
        )
        for i, (name, caption) in enumerate(zip("AB", captions(scene.studies), strict=True))
    ]
    return differences if len(ks) > 1 else both + differences


def _colour(scene: Scene, line: int) -> str:
    moving = (INK, SECOND)[: len(scene.studies) * bool(scene.state.point)]
    return (*moving, *SERIES)[line]


def _heatmap(axes: Any, scene: Scene, heat: Heat, with_lines: bool, bar: np.ndarray | None) -> None:
    request, module = scene.frame.request, scene.modules[scene.frame.request.side]
    dotted = module if request.layer == "betti" and isinstance(module, Presentation) else None
    heatmaps.draw_heatmap(axes, heat, grey=dotted is not None or scene.layer in SUMMAND_LAYERS)
    axes.set(xlim=request.box[request.pair[0]], ylim=request.box[request.pair[1]])
    if scene.chance and scene.is_tested and scene.state.layout == "one" and scene.frame.counts is None:
        differs = at_levels(scene.chance.result.differs, scene.shown)
        nodes = [differs[axis].values for axis in differs.dims]
        heatmaps.draw_outline(axes, heat._replace(nodes=nodes), differs.values)
    if dotted:
        heatmaps.draw_betti_numbers(axes, dotted.betti_numbers())
    if (summands := scene.details.get("summands")) and scene.layer == "signed":
        heatmaps.draw_rectangles(axes, summands["ends"].reshape(-1, 2, 2), summands["counts"])
    elif summands:
        heatmaps.draw_staircases(axes, summands["shapes"])
    if with_lines:
        _lines(axes, scene)
    if bar is not None:
        axes.plot(
            *scene.at(scene.lines[0], bar)[:, request.pair].T, color=HIGHLIGHT, linewidth=1.8, zorder=2.5
        )


def _lines(axes: Any, scene: Scene) -> None:
    request = scene.frame.request
    lines = list(enumerate(scene.lines))
    if scene.state.point and scene.lines[0].axis is not None:  # the slanted line still gives λ at x
        lines.append((0, scene.lines[0]._replace(weights=request.weights)))
    for place, line in lines:
        if line.name != "B":
            along = request.pair[0] if line.axis is None else line.axis
            times = np.array([0, np.ptp(request.box[along]) * line.weights[along]])
            start, end = scene.at(line, times)[:, request.pair]
            axes.axline(start, end, color=_colour(scene, place), linewidth=0.9, path_effects=CASING)
            axes.scatter(*start, s=18, color=_colour(scene, place), edgecolors="white", zorder=3)


def _lit(scene: Scene, bars: np.ndarray, feature: dict[str, Any]) -> list[int]:
    """The place of the selected bar among those of the line through x, if there is one."""
    if "bar" in feature and np.isfinite(feature["bar"]).all():
        return [int(abs(bars - feature["bar"]).sum(axis=1).argmin())]
    tents = np.minimum(-bars[:, 0], bars[:, 1])
    return [bar for bar in np.argsort(-tents, kind="stable")[scene.shown - 1 : scene.shown] if tents[bar] > 0]


def _barcode(scene: Scene, feature: dict[str, Any]) -> FigurePanel:
    """Of the lines that run in the direction on show."""
    axis, lines = scene.lines[0].axis, scene.lines + scene.scale_only
    a = scene.frame.request.pair[0] if axis is None else axis
    side, groups = scene.frame.request.box[a], []
    for place, (line, bars) in enumerate(zip(lines, barcodes(scene.modules, lines), strict=True)):
        ends = scene.at(line, bars)[:, :, a]
        if place >= len(scene.lines):
            groups.append(Bars(ends, SCALE_ONLY, "scale alone"))
        elif line.axis == axis:
            lit = _lit(scene, bars, feature) if place == scene.state.side and axis is None else []
            groups.append(
                Bars(
                    ends,
                    _colour(scene, place),
                    "both parameters" if len(scene.lines) == 1 else f"line {line.name}",
                    lit,
                )
            )
    title, direction = "Barcode", "line" if axis is None else scene.state.direction
    if np.isfinite(cap := scene.modules[0].max_scale):
        title += f"\nbars are ended at max_scale {cap:g}"
    label = f"{scene.modules[0].axes[a].label}, along the {direction}"
    caption = prose(
        "captions.barcode",
        direction,
        numbers_text(scene.lines[0].point),
        scene.shown,
        any(each.lit for each in groups),
        bool(scene.scale_only),
    )
    return FigurePanel(
        "barcode",
        title,
        f"{caption} {shown_words(groups, side)}".strip(),
        partial(draw_barcodes, groups=groups, side=side, label=label),
    )


def _data(
    scene: Scene, picture: DataPicture, feature: dict[str, Any], layout: Layout, name: str
) -> FigurePanel:
    state, functions = scene.state, picture["functions"]
    colouring: Mapping[str, Any] | None = next(iter(functions[state.coloured :] or functions), None)
    is_pull = state.influence and state.point and differentiable(scene.study.filtration)
    if is_pull:
        colouring = influence_message(*scene.value_at_x)
        feature = {"present": colouring["values"] != 0}
    feature = feature if layout.loops else {"present": feature.get("present")}
    structures = (scene.details.get("structures") or {}).get("found", ()) if layout.loops else ()
    image, types = (
        {} if state.side else scene.underlay,
        None if state.influence else scene.details.get("types"),
    )
    look = Look(colouring, state.plane, image, state.opacity, state.flip, types, state.hidden_types or ())
    look = look._replace(window=layout.window)
    if state.complex != "none" and picture["complex"] and state.point and not is_pull:
        points = np.c_[picture["x"], picture["y"]][feature["present"] > 0]
        points = within_reach(points, state.point[0], layout.window)
        discs = "discs" in (state.complex, picture["complex"]) or not has_room_for_edges(
            points, state.point[0]
        )
        look = look._replace(complex=(state.point[0], discs))

    def draw(axes: Any) -> None:
        draw_data(axes, picture, feature, look)
        draw_structures(axes, structures, state.structure)

    kinds = {each["kind"] for each in structures}
    caption = prose("captions.data", name, look, feature, bool(is_pull), scene.study.module.degree, kinds)
    return FigurePanel("data", data_title(picture, state.plane, name), caption, draw)


def _data_panels(scene: Scene, feature: dict[str, Any], layout: Layout) -> Iterator[FigurePanel]:
    for side, study in enumerate(scene.studies):
        name = f"Data of {'AB'[side]}" if len(scene.studies) > 1 else "Data"
        if not (picture := study.picture) or not len(picture["x"]):
            continue
        if side == scene.state.side:
            yield _data(scene, picture, feature, layout, name)
        else:
            present = (
                study.filtration.present_at(point)
                if study.filtration and (point := scene.state.point)
                else None
            )
            look = Look(next(iter(picture["functions"]), None), flip=scene.state.flip)
            draw = partial(draw_data, picture=picture, feature={"present": present}, shown_as=look)
            yield FigurePanel(
                "other-data", data_title(picture, name=name), f"The data of {'AB'[side]}.", draw
            )


def scene_illustration(scene: Scene, layout: Layout) -> Illustration:
    with_lines = layout.lines
    heats, feature = _heats(scene), scene_feature(scene)
    panels = list(_data_panels(scene, feature, layout))
    switches = [name for name, is_drawn in (("lines", scene.lines), ("loops", panels)) if is_drawn]
    is_lit = (
        with_lines and len(heats) == 1 and scene.state.direction == "weighted" and scene.layer == "landscape"
    )
    bar = np.array(feature["bar"]) if is_lit and np.isfinite(feature.get("bar", np.nan)).all() else None
    for place, heat in enumerate(heats, 1):
        caption = prose(
            "captions.layer", scene, heat.name == "A − B", HEIGHT, with_lines and bool(scene.lines)
        )
        panel = heatmap_panel(f"heatmap{place}", heat, caption)
        panels.append(
            panel._replace(draw=partial(_heatmap, scene=scene, heat=heat, with_lines=with_lines, bar=bar))
        )
    panels.append(surface_panel(heats[-1], extra=len(heats) > 1 or scene.layer in SUMMAND_LAYERS))
    if scene.lines:
        panels.append(_barcode(scene, feature))
    names = scene.study.name
    if len(scene.studies) > 1:
        names = " and ".join(
            f"{side} ({name})" for side, name in zip("AB", captions(scene.studies), strict=True)
        )
    request = scene.frame.request
    cuts = [
        f"{axis.label} = {request.box[place][0]:.3g}"
        for place, axis in enumerate(scene.modules[0].axes)
        if place not in request.pair
    ]
    opening = opening_of(scene.frame.landscapes[0], names) + (
        f" The slice shown is at {', '.join(cuts)}." if cuts else ""
    )
    return Illustration(opening, panels, switches)
