"""The page that stands in for the dashboard until someone is let in."""

from html import escape
from string import Template
from typing import Literal

from tornado.web import RequestHandler

from explorer.dashboard import theme
from explorer.resources import ASSETS


def show_notice(
    handler: RequestHandler, message: str, offer: Literal["form", "link", "nothing"], status: int = 200
) -> None:
    handler.set_status(status)
    handler.set_header("Cache-Control", "no-store")
    handler.finish(
        Template((ASSETS / "signin.html").read_text(encoding="utf-8")).substitute(
            style=theme.stylesheet(),
            message=escape(message),
            kind="error" if status >= 400 else "hint",
            shown=offer,
        )
    )
