"""What every kind of data can say for itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.data.unread import stored
from explorer.errors import InputError


def as_numbers(name: str, values: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind != "c":
            return np.asarray(array, dtype=float, order="C")
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be real numbers, in rows of equal length.")


class Drawing(NamedTuple):
    """A place in the plane for each point. `shape` is (height, width) if they are the pixels of a grid.

    A volume has `depth` such grids, one after another. `edges` are pairs of points, end to end. `unit` is
    that of both axes, and `downward` says that y is drawn so.
    """

    x: np.ndarray
    y: np.ndarray
    labels: Sequence[str]
    caption: str = ""
    shape: tuple[int, int] | None = None
    depth: int = 1
    edges: np.ndarray | None = None
    to_scale: bool = True
    downward: bool = False
    unit: str = ""

    @classmethod
    def of_places(cls, places: np.ndarray, labels: Sequence[str], caption: str = "") -> Self:
        x, y = np.pad(places, ((0, 0), (0, 2 - places.shape[1]))).T.copy()
        return cls(x, y, labels, caption)


class Dataset(ABC):
    """`notes` are sentences for the user, and `settings` the choices made in reading."""

    called: ClassVar[str]
    counted: ClassVar[str] = "points"

    def __init__(self, notes: Sequence[str] = (), settings: Mapping[str, Any] | None = None) -> None:
        self.notes, self.settings = tuple(notes), dict(settings or {})

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def words(self) -> str:
        """What a methods paragraph calls it."""

    @abstractmethod
    def drawing(self) -> Drawing: ...

    @abstractmethod
    def table(self, index: np.ndarray) -> dict[str, np.ndarray]:
        """The columns that identify and describe these points."""

    @property
    def positions(self) -> np.ndarray | None:
        """A row of coordinates for each point, if the data have them."""
        return None

    @property
    def dimension(self) -> int | None:
        return None if self.positions is None else self.positions.shape[1]

    @property
    def variables(self) -> dict[str, np.ndarray]:
        """The named values on the points, which a function may be chosen from."""
        return {}

    @property
    def numeric(self) -> tuple[str, ...]:
        return tuple(name for name, values in stored(self.variables).items() if values.dtype.kind == "f")

    def for_heatmap(self) -> "Dataset":
        """Itself, or a form of it whose filtration has two parameters."""
        return self
