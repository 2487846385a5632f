"""Opens the user's browser on the dashboard."""

import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

PAGE = """<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url={0}">
<title>Landscape Explorer</title><a href="{0}">Open Landscape Explorer</a>"""


@contextmanager
def opened_in_browser(address: str) -> Iterator[None]:
    """By way of a private file, as Jupyter does: every account can read a browser's command line."""
    with TemporaryDirectory(prefix="landscape-explorer-") as folder:
        page = Path(folder, "open.html")
        page.write_text(PAGE.format(escape(address)), encoding="utf-8")
        Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
