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


def explore(data: Any = None, **settings: Any) -> Dashboard:
    """The dashboard, for a notebook's cell to show.

    Parameters
    ----------
    data : optional
        A path, a DataFrame, an array of points, a dataset, a filtration or a module. By default, a sample.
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
    chosen = Settings(**settings) if settings else None
    if data is None or isinstance(data, str | os.PathLike):
        return Dashboard(Workspace([] if data is None else [Path(data)], chosen))
    return Dashboard(Workspace(), data, State.opened(GIVEN, chosen))
