"""The look of every view, and the ways to show users' text as text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bokeh.palettes import Viridis256

from explorer.colours import ACCENT, HIGHLIGHT, INK, MUTED, RULE
from explorer.resources import ASSETS

if TYPE_CHECKING:
    from bokeh.models import PlainText

FONT = "Inter, system-ui, -apple-system, Segoe UI, Helvetica, Arial, sans-serif"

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
