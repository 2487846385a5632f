"""The Matplotlib settings under which every figure is drawn and saved."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from threading import RLock
from typing import Any

import matplotlib.style

from explorer.colours import MUTED

STYLE = {
    "text.parse_math": False,  # users' names are not mathematics
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.edgecolor": MUTED,
}
_lock = RLock()  # Matplotlib's settings are global


@contextmanager
def drawing(more: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Make and save figures inside this. A user's own matplotlibrc has no effect there."""
    with _lock, matplotlib.style.context(["default", STYLE, dict(more or {})]):
        yield
