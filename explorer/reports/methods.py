"""A module in the words of a methods paragraph."""

import numpy as np

from explorer.filtrations.declaration import declarations, parameter_words
from explorer.filtrations.filtration import Filtration
from explorer.modules.module import Module
from explorer.modules.presentation import Presentation
from explorer.recipe import format_setting


def module_words(module: Module, filtration: Filtration | None, source: str) -> str:
    """`source` names the file. A module that was given ready has no `filtration`."""
    kind = declarations().get(filtration.name) if filtration else None
    if filtration and kind and filtration.dataset is not None:
        where = filtration.settings.get("where")
        rows = f" (rows with {format_setting('where', where)})" if where else ""
        origin = kind.methods(filtration, f"{filtration.dataset.words} of {source}{rows}")
    else:
        given = f"the filtration given in {source}" if filtration else "the given module"
        origin = f"{given}, with {parameter_words(module.axes)}"
    text = f"homology in degree {module.degree} of {origin}"
    if np.isfinite(module.max_scale):
        text += f"; the scale was capped at {module.max_scale:.6g}, and bars still alive there were ended"
    return text


def engine_words(module: Module, filtration: Filtration | None) -> str:
    if isinstance(module, Presentation):
        return "a minimal presentation"
    return f"one {'GUDHI ' * bool(filtration and filtration.runs_gudhi)}barcode for each line"
