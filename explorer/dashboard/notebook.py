"""The dashboard in a notebook's cell."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import panel as pn

from explorer.dashboard.app import Dashboard
from explorer.dashboard.explore.state import State
from explorer.dashboard.sources import GIVEN
from explorer.dashboard.workspace import Workspace
from explorer.errors import InputError
from explorer.recipe import Settings, all_settings


def explore(data: Any = None, *, image: str | Path | None = None, **settings: Any) -> Dashboard:
    """The dashboard, for a notebook's cell to show.

    Parameters
    ----------
    data : optional
        A path, a DataFrame, an array of points, a dataset, a filtration or a module. By default, a sample.
    image : path, optional
        A PNG, JPEG or TIFF to draw under the cells.
    **settings
        Those of `Settings`, such as `function="dtm"` or `max_scale=200`.

    Returns
    -------
    Dashboard
        A Panel object.
    """
    if unknown := settings.keys() - all_settings().keys():
        raise InputError(
            f"There is no setting called {min(unknown)!r}. The settings are {', '.join(all_settings())}."
        )
    pn.extension(inline=True)
    if not all(isinstance(name, str) for name in np.ravel(settings.get("function", "")).tolist()):
        raise InputError(
            "function must be a name here. For values, explore(explorer.function_rips(data, values))."
        )
    chosen, images = Settings(**settings) if settings else None, [Path(image)] if image else []
    if data is None or isinstance(data, str | os.PathLike):
        return Dashboard(Workspace([] if data is None else [Path(data), *images], chosen))
    start = State.opened(GIVEN, chosen)
    start.image = f"file:{images[0].name}" if images else ""
    return Dashboard(Workspace(images), data, start)
