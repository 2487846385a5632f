"""The scripts and styles of the page, each as one text, since reports and notebooks can fetch nothing."""

from functools import cache

from explorer.dashboard import theme
from explorer.resources import ASSETS


@cache
def script(entry: str) -> str:
    """As `npm run build` bundled it from assets/."""
    return (ASSETS / "built" / entry).read_text(encoding="utf-8")


@cache
def stylesheet() -> str:
    return theme.stylesheet() + (ASSETS / "explorer.css").read_text(encoding="utf-8")
