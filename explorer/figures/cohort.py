"""The figures of a comparison's report, as SVG in which users' names are text and samples are links."""

import base64
import io
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast
from xml.etree import ElementTree

import numpy as np
import xarray as xr
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.patches import Rectangle

from explorer.colours import ACCENT, INK, MUTED, SERIES
from explorer.figures.heatmaps import Heat, colours, draw_heatmap, draw_outline
from explorer.figures.planes import DOTTED, axis_labels, padded, shorten, spread_out
from explorer.figures.style import drawing
from explorer.statistics.results import SurvivalCurve, SweepResult

SVG, XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
ElementTree.register_namespace("", SVG)
ElementTree.register_namespace("xlink", XLINK)


class Dot(NamedTuple):
    x: float
    y: float
    colour: str
    title: str
    link: str


class Captioned(NamedTuple):
    caption: str
    svg: Markup


def one_axes() -> Any:
    """Placed by hand: a layout engine would double the time of each of some fifty figures."""
    axes = Figure((4, 2.9)).add_axes((0.16, 0.16, 0.64, 0.8))
    axes.locator_params(nbins=5)
    return axes


def as_svg(axes: Any, titles: Mapping[str, str] | None = None) -> Markup:
    """`titles` are shown where the pointer rests on a link."""
    axes.figure.savefig(
        file := io.BytesIO(),
        format="svg",
        dpi=200,
        metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")),
    )
    root = ElementTree.fromstring(file.getvalue())
    for link in root.iter(f"{{{SVG}}}a"):
        link.attrib.pop("target", None)
        ElementTree.SubElement(link, f"{{{SVG}}}title").text = (titles or {})[link.attrib[f"{{{XLINK}}}href"]]
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img"}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def heatmap_svg(
    heat: Heat, outline: np.ndarray | None = None, region: Sequence[Sequence[float]] | None = None
) -> Markup:
    with drawing():
        axes = one_axes()
        draw_heatmap(axes, heat, axes.figure.add_axes((0.82, 0.16, 0.025, 0.8)))
        if outline is not None:
            draw_outline(axes, heat, outline)
        if region is not None:
            (left, right), (bottom, top) = region[:2]
            look: dict[str, Any] = {"fill": False, "edgecolor": ACCENT, "linestyle": "--", "gid": "region"}
            axes.add_patch(Rectangle((left, bottom), right - left, top - bottom, **look))
        return as_svg(axes)


def dots_svg(dots: Sequence[Dot], labels: Sequence[str], to_scale: bool = False) -> Markup:
    with drawing():
        axes, (x, y, shades, titles, links) = one_axes(), zip(*dots, strict=True)
        axes.scatter(x, y, s=22, c=shades, alpha=0.8, linewidth=0).set_urls(links)
        axes.set(xlabel=labels[0], ylabel=labels[1])
        if to_scale:
            axes.set_aspect("equal", "datalim")
        return as_svg(axes, dict(zip(links, titles, strict=True)))


def sweep_svg(sweep: SweepResult, ticks: Sequence[str], labels: Sequence[str]) -> Markup:
    with drawing():
        axes = one_axes()
        axes.plot(sweep["separation"], "o-", color=ACCENT, markersize=4)
        axes.axhline(sweep["threshold"], color=MUTED, linestyle="--", linewidth=1)
        axes.set_xticks(range(len(ticks)), ticks)
        axes.set(
            xlabel=labels[0], ylabel=labels[1], ylim=padded([0, sweep["threshold"], *sweep["separation"]])
        )
        return as_svg(axes)


def thumbnail(values: np.ndarray, top: float) -> str:
    """A PNG of (x, y) values, as a URL."""
    imsave(
        file := io.BytesIO(),
        values.T,
        format="png",
        origin="lower",
        metadata=cast(Any, {"Software": None}),
        **colours(0, top),
    )
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def captioned_heatmap(
    title: str, values: xr.DataArray, low: float, high: float, capped: np.ndarray | None = None, **marks: Any
) -> Captioned:
    nodes = [values[axis].values for axis in values.dims]
    heat = Heat(title, "", values.values, nodes, axis_labels(values), (low, high), capped)
    return Captioned(title + f"; {DOTTED}" * heat.is_capped, heatmap_svg(heat, **marks))


def strips_svg(values: Mapping[str, np.ndarray], label: str) -> Markup:
    """Each group's values side by side, with their mean."""
    with drawing():
        axes = one_axes()
        for place, (own, colour) in enumerate(zip(values.values(), SERIES, strict=False)):
            axes.scatter(place + spread_out(len(own)), own, s=22, color=colour, alpha=0.8, linewidth=0)
            axes.hlines(own.mean(), place - 0.3, place + 0.3, color=INK, linewidth=1.2)
        axes.set_xticks(range(len(values)), [shorten(name, 40 // len(values) + 2) for name in values])
        axes.set(ylabel=label, xlim=(-0.6, len(values) - 0.4))
        return as_svg(axes)


def scatter_svg(x: Sequence[Any], y: np.ndarray, labels: Sequence[str]) -> Markup:
    with drawing():
        axes = one_axes()
        axes.scatter(x, y, s=22, color=ACCENT, alpha=0.8, linewidth=0)
        axes.set(xlabel=labels[0], ylabel=labels[1])
        return as_svg(axes)


def survival_svg(curves: Sequence[SurvivalCurve], label: str) -> Markup:
    with drawing():
        axes = one_axes()
        for curve, colour in zip(curves, SERIES[::5], strict=False):
            axes.step(
                curve["times"],
                curve["survival"],
                where="post",
                color=colour,
                label=f"{curve['name']} ({curve['units']})",
            )
            axes.plot(*np.reshape(curve["censored"], (-1, 2)).T, "|", color=colour)
        axes.set(xlabel=label, ylabel="share without the event", ylim=(-0.02, 1.02))
        axes.legend(frameon=False)
        return as_svg(axes)
