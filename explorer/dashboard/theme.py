"""The look of every view, and the ways to show users' text as text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from bokeh.palettes import Viridis256

from explorer.resources import ASSETS

if TYPE_CHECKING:
    from bokeh.models import PlainText

FONT = "Inter, system-ui, -apple-system, Segoe UI, Helvetica, Arial, sans-serif"
INK = "#1c2530"
MUTED = "#5d6977"
RULE = "#dde2e8"
ACCENT = "#0b6e8a"
HIGHLIGHT = "#e8590c"
SECOND = "#7b61c4"  # side B of a comparison

# Okabe and Ito's colours, which stay apart under colour blindness: for groups and pinned lines.
SERIES = ("#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#d55e00")


def _ramp(count: int, darkest: float, chroma: float, hues: tuple[float, float]) -> tuple[str, ...]:
    """From near white, in equal steps of lightness in Oklab (Ottosson 2020), so equal steps look equal."""
    s = np.linspace(0, 1, count)
    lightness, hue = 0.98 + s * (darkest - 0.98), np.radians(np.linspace(*hues, count))
    a, b = chroma * np.sin(2.4 * s) * np.array([np.cos(hue), np.sin(hue)])
    cones = (lightness + np.array([[0.3963, 0.2158], [-0.1056, -0.0639], [-0.0895, -1.2915]]) @ [a, b]) ** 3
    light = (
        np.array([[4.0767, -3.3077, 0.231], [-1.2684, 2.6098, -0.3413], [-0.0042, -0.7034, 1.7076]]) @ cones
    )
    rgb = np.where(light < 0.0031, 12.92 * light, 1.055 * abs(light) ** (1 / 2.4) - 0.055).clip(0, 1)
    return tuple("#" + bytes(colour.tolist()).hex() for colour in np.round(255 * rgb.T).astype(int))


# Landscapes are zero over much of the box, so their scale starts pale.
SEQUENTIAL = _ramp(256, 0.27, 0.115, (135, 295))
DIVERGING = _ramp(128, 0.42, 0.14, (245, 260))[::-1] + _ramp(128, 0.42, 0.16, (50, 20))[1:]
VALUES = Viridis256

AXIS_STYLE: dict[str, Any] = {
    "axis_line_color": None,
    "minor_tick_line_color": None,
    "major_tick_line_color": "#b4bcc6",
    "major_tick_in": 0,
    "major_tick_out": 4,
    "major_label_text_font": FONT,
    "major_label_text_font_size": "11px",
    "major_label_text_color": MUTED,
    "axis_label_text_font": FONT,
    "axis_label_text_font_size": "12px",
    "axis_label_text_font_style": "normal",
    "axis_label_text_color": INK,
}


def stylesheet() -> str:
    """The CSS of cards, fields, buttons and tables, for `stylesheets=[...]` or a <style>."""
    colours = {"ink": INK, "muted": MUTED, "rule": RULE, "accent": ACCENT, "highlight": HIGHLIGHT}
    variables = "".join(f"--{name}: {value}; " for name, value in colours.items())
    rules = (ASSETS / "theme.css").read_text(encoding="utf-8")
    return f":host, :root {{ {variables}--font: {FONT}; }}\n{rules}"


def style(figure: Any) -> Any:
    """Give a Bokeh figure the product's look, and return it."""
    figure.update(outline_line_color=RULE, toolbar_location=None)
    for axis in figure.axis:
        axis.update(**AXIS_STYLE)
    for grid in figure.grid:
        grid.grid_line_color = "#eef1f4"
    return figure


def plain(text: str) -> PlainText:
    """A Bokeh title or axis label in which `$$` is not mathematics."""
    from bokeh.models import PlainText

    return PlainText(text=text)
