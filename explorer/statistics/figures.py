"""The report's figures, as SVG in which users' names are text and samples are links."""

import base64
import io
from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.ticker import MaxNLocator
from PIL import Image

from explorer.colours import DIVERGING, SEQUENTIAL
from explorer.statistics.planes import axis_labels, boundary, pixel_edges
from explorer.statistics.summary import DOTTED, markup, number

LEFT, TOP, WIDTH, HEIGHT = 56, 8, 250, 220
LIMIT_COLOUR = "#2f9e44"  # in neither colour map


def picture(values: np.ndarray, low: float, high: float) -> str:
    """A PNG of (x, y) values, as a URL. A scale that starts below zero is diverging."""
    colours = DIVERGING if low < 0 else SEQUENTIAL
    levels = np.round((len(colours) - 1) * ((values.T[::-1] - low) / ((high - low) or 1)).clip(0, 1))
    image = Image.fromarray(levels.astype(np.uint8))
    image.putpalette(bytes.fromhex("".join(colours).replace("#", "")))
    image.save(file := io.BytesIO(), "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def padded(values: Sequence[float] | np.ndarray) -> tuple[float, float]:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = 0.06 * ((high - low) or abs(high) or 1)
    return low - room, high + room


class Plot:
    def __init__(self, x: tuple[float, float], y: tuple[float, float], labels: Sequence[str]) -> None:
        self.x_range, self.y_range, self.labels = x, y, labels
        self.x_ticks, self.y_ticks = (
            {tick: f"{tick:.10g}" for tick in MaxNLocator(5).tick_values(*side) if side[0] <= tick <= side[1]}
            for side in (x, y)
        )
        self.parts: list[str] = []

    def x(self, value: float) -> float:
        return round(LEFT + WIDTH * (value - self.x_range[0]) / (self.x_range[1] - self.x_range[0]), 1)

    def y(self, value: float) -> float:
        return round(TOP + HEIGHT * (self.y_range[1] - value) / (self.y_range[1] - self.y_range[0]), 1)

    def dot(self, x: float, y: float, colour: str, title: str, link: str) -> None:
        self.parts.append(
            f'<a href="#{link}"><circle cx="{self.x(x)}" cy="{self.y(y)}" r="3.5" fill="{colour}" '
            'opacity=".8">'
            f"<title>{markup(title)}</title></circle></a>"
        )

    def line(self, xs: Sequence[float], ys: Sequence[float], colour: str, dashed: bool = False) -> None:
        points = " ".join(f"{self.x(x)},{self.y(y)}" for x, y in zip(xs, ys, strict=True))
        self.parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{1 if dashed else 2}" '
            f'stroke-dasharray="{"4 3" if dashed else "none"}"/>'
        )

    def figure(self, caption: str) -> str:
        bottom = TOP + HEIGHT
        texts = [
            f'<text x="{self.x(at)}" y="{bottom + 14}">{markup(text)}</text>'
            for at, text in self.x_ticks.items()
        ]
        texts += [
            f'<text class="end" x="{LEFT - 4}" y="{self.y(at) + 3}">{text}</text>'
            for at, text in self.y_ticks.items()
        ]
        return (
            f'<figure><figcaption>{markup(caption)}</figcaption><svg viewBox="0 0 375 268" role="img" '
            f'aria-label="{markup(caption)}">{"".join(self.parts + texts)}<rect x="{LEFT}" y="{TOP}" '
            f'width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="#cdd4dc"/><text class="label" '
            f'x="{LEFT + WIDTH / 2}" y="{bottom + 32}">{markup(self.labels[0])}</text><text class="label" '
            f'transform="translate(11 {TOP + HEIGHT / 2}) rotate(-90)">{markup(self.labels[1])}</text>'
            "</svg></figure>"
        )


def heatmap(
    plane: xr.DataArray,
    low: float,
    high: float,
    caption: str,
    outline: np.ndarray | None = None,
    region: Sequence[Sequence[float]] | None = None,
    limited: np.ndarray | None = None,
) -> str:
    """Each node is the middle of its pixel. `outline` goes round the pixels where it is true.

    Dots go round those that are `limited`.
    """
    edges = [pixel_edges(plane[axis].values) for axis in plane.dims]
    plot = Plot((edges[0][0], edges[0][-1]), (edges[1][0], edges[1][-1]), axis_labels(plane))
    place = f'y="{TOP}" height="{HEIGHT}" preserveAspectRatio="none"'
    bar = LEFT + WIDTH + 6
    plot.parts += [
        f'<image x="{LEFT}" width="{WIDTH}" {place} href="{picture(plane.values, low, high)}"/>',
        f'<image x="{bar}" width="8" {place} href="{picture(np.linspace(low, high, 64)[None], low, high)}"/>',
        f'<text class="start" x="{bar + 11}" y="{TOP + 8}">{number(high, 2)}</text>',
        f'<text class="start" x="{bar + 11}" y="{TOP + HEIGHT}">{number(low, 2)}</text>',
    ]

    def surround(inside: np.ndarray, look: str) -> None:
        path = "".join(
            f"M{plot.x(a)} {plot.y(b)}L{plot.x(c)} {plot.y(d)}" for a, b, c, d in boundary(inside, *edges)
        )
        plot.parts.append(f'<path d="{path}" {look}/>')

    if outline is not None:
        surround(outline, 'stroke="#111" stroke-width="1.2" stroke-linecap="square"')
    if limited is not None and limited.any():
        surround(limited, f'stroke="{LIMIT_COLOUR}" stroke-width="2" stroke-dasharray="2 2.5"')
        caption += f"; {DOTTED}"
    if region is not None:
        (left, right), (bottom, top) = region[:2]
        plot.line(
            [left, right, right, left, left], [bottom, bottom, top, top, bottom], "#0b6e8a", dashed=True
        )
    return plot.figure(caption)
