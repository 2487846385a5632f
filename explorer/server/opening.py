"""Opens the user's browser on the dashboard."""

import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from explorer.reports import render


@contextmanager
def opened_in_browser(address: str) -> Iterator[None]:
    """By way of a private file, as Jupyter does: every account can read a browser's command line."""
    with TemporaryDirectory(prefix="landscape-explorer-") as folder:
        page = Path(folder, "open.html")
        page.write_text(render("opening.html", url=address), encoding="utf-8")
        Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
