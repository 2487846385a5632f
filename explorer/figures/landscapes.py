"""The panels that many figures share: data, heatmaps of landscapes, and the plots of a pattern test."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import xarray as xr

from explorer.colours import ACCENT
from explorer.figures.data import Look, draw_data
from explorer.figures.heatmaps import draw_heatmap, draw_surface
from explorer.figures.illustration import Illustration
from explorer.figures.panels import CurvesPanel, FigurePanel, TotalsPanel
from explorer.figures.pattern import draw_curves, draw_totals
from explorer.figures.picture import data_title, picture_of
from explorer.figures.planes import DOTTED, Heat, Plane, axis_labels, plane
from explorer.filtrations import Filtration
from explorer.landscapes import limited
from explorer.landscapes.measures import at_levels, ending_levels
from explorer.words import noun_of, numbers_text

USUAL_LEVELS = 5
HEIGHT = "λ(k, x) is how far both parameters can move from x, either way, while k features last."


def opening_of(landscape: xr.DataArray, name: str) -> str:
    attrs, axes = landscape.attrs, []
    for axis, is_downward in zip(landscape.dims[1:], attrs["downward"], strict=True):
        axes.append(f"{axis} (high values first)" if is_downward else str(axis))
    kind = f"the {attrs['filtration']} filtration" if attrs.get("filtration") else "a module"
    return (
        f"Persistence landscapes of the {noun_of(attrs['degree'])} in {name}, from {kind} by "
        f"{' and '.join(axes)}, with weights {numbers_text(attrs['weights'])}."
        + ("" if landscape.any() else " They are zero everywhere.")
    )


def heatmap_panel(name: str, heat: Heat, caption: str, extra: bool = False) -> FigurePanel:
    if heat.is_capped:
        caption += " At the dots, the cap on scale limits λ, so that its true value may be higher."
    title = f"{heat.title}\n{DOTTED}" if heat.is_capped else heat.title
    return FigurePanel(name, title, caption, partial(draw_heatmap, heat=heat), extra)


def surface_panel(heat: Heat, extra: bool = False) -> FigurePanel:
    title, caption = (
        "Surface, limited by max_scale" if heat.is_capped else "Surface",
        f"The heatmap “{heat.title}”, drawn as a surface.",
    )
    return FigurePanel("surface", title, caption, partial(draw_surface, heat=heat), extra, "3d")


def data_panel(picture: Mapping[str, Any], name: str = "data", title: str = "Data") -> FigurePanel:
    colouring = next(iter(picture["functions"]), None)
    caption = f"The data, coloured by {colouring['name']}." if colouring else "The data."
    draw = partial(draw_data, picture=picture, feature={}, shown_as=Look(colouring))
    return FigurePanel(name, data_title(picture, name=title), caption, draw)


def heat_of(landscape: xr.DataArray, k: int, top: float | None = None) -> Heat:
    """Its colours run from 0 to `top`, or are diverging if it has values below 0."""
    place = list(landscape["k"].values).index(k) + 1
    capped = limited(landscape) if "weights" in landscape.attrs else False
    values = plane(landscape, place)
    limits = None if values.min() < 0 else (0, top or float(values.max()))
    shown = Plane.of(landscape, place, limits, capped)
    # At the cap itself every landscape is zero, and that is no news.
    return Heat.of(f"k = {k}", "λ", shown)._replace(capped=shown.capped if shown.capped[:-1].any() else None)


def draw_one_parameter(axes: Any, landscape: xr.DataArray, k: int) -> None:
    values = at_levels(landscape, k)
    axes.plot(values[values.dims[0]], values, color=ACCENT)
    axes.set(xlabel=axis_labels(values)[0], ylabel="λ")


def level_panels(landscape: xr.DataArray, ks: Sequence[int]) -> list[FigurePanel]:
    """On one scale of colour."""
    caption = f"The landscape for each k. {HEIGHT}"
    if landscape.ndim == 2:
        return [
            FigurePanel(f"k{k}", f"k = {k}", caption, partial(draw_one_parameter, landscape=landscape, k=k))
            for k in ks
        ]
    if landscape.ndim > 3:
        caption += " Further parameters are at the end of their range."
    top = float(at_levels(landscape, ks).max())
    return [
        heatmap_panel(f"k{k}", heat_of(landscape, k, top), caption, place >= USUAL_LEVELS)
        for place, k in enumerate(ks)
    ]


def landscape_illustration(filtration: Filtration, landscape: xr.DataArray, name: str) -> Illustration:
    picture, ks = picture_of(filtration), list(ending_levels(landscape))
    panels = [data_panel(picture)] if picture and len(picture["x"]) else []
    panels += level_panels(landscape, ks)
    if landscape.ndim > 2:
        panels.append(surface_panel(heat_of(landscape, ks[0]), extra=True))
    opening = opening_of(landscape, name)
    return Illustration(opening, panels)


def pattern_panels(
    plots: Iterable[CurvesPanel | TotalsPanel],
    level: float,
    groups: Sequence[str] = (),
    tag: str = "",
) -> list[FigurePanel]:
    """`tag` ends their names."""
    bands = f"Bands are {100 * level:.3g}% intervals, and black squares mark significant differences."
    captions = {
        "ripley": f"Ripley's L counts the neighbours within each distance, less what chance gives. {bands}",
        "nearest": "The share of cells whose nearest neighbour is within each distance (G), "
        f"less its value by chance. {bands}",
    }
    panels = []
    for plot in plots:
        if isinstance(plot, CurvesPanel):
            caption, draw = captions[plot.name], partial(draw_curves, panel=plot, groups=groups)
        else:
            caption = (
                f"The total landscape of {plot.name}, which is the sum over all k. Each row uses only the "
                f"{plot.y_label}, as many as its percentage says. Colours are differences in standard "
                "deviations (SD), and outlined ones are significant."
            )
            draw = partial(draw_totals, panel=plot)
        panels.append(FigurePanel(plot.name + tag, plot.title, caption, draw))
    return panels
