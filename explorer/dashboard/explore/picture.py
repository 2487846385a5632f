"""A filtration's data as the page draws them."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from explorer.filtrations.filtration import Filtration


class Colouring(TypedDict):
    name: str
    axis: int
    values: np.ndarray


class DataPicture(TypedDict):
    """`scaled` says that the first axis is a scale, which no point waits for."""

    x: np.ndarray
    y: np.ndarray
    labels: Sequence[str]
    functions: list[Colouring]
    shape: tuple[int, int] | None
    caption: str
    scaled: bool


def picture_of(filtration: Filtration) -> DataPicture | None:
    """Each function is the grade on one axis, so the browser can tell which points are present."""
    if filtration.dataset is None:
        return None
    x, y, labels, caption, shape, *_ = filtration.dataset.drawing()
    functions = [
        Colouring(name=filtration.axes[axis].label, axis=axis, values=values)
        for axis, values in filtration.vertex_values().items()
    ]
    return DataPicture(
        x=x,
        y=y,
        labels=labels,
        functions=functions,
        shape=shape,
        caption=caption,
        scaled=bool(functions) and filtration._is_rips,
    )
