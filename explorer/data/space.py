"""What point clouds and distance matrices have in common."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.data.dataset import Dataset
from explorer.data.unread import Unread, of_rows, readable, stored
from explorer.errors import InputError


class Genes(Protocol):
    def find(self, name: str) -> str | None: ...

    def values(self, name: str) -> np.ndarray: ...


class MetricSpace(Dataset):
    """Points with distances between them, and columns of values on them.

    `rows` numbers each point in its source table, from 1. `genes` are further columns of that table,
    which are read only when they are named.
    """

    genes: "Genes | None" = None
    can_be_drawn_anew = True  # by a null model

    def __init__(
        self,
        size: int,
        columns: Mapping[str, ArrayLike] | None = None,
        *,
        unit: str = "",
        scale_name: str = "scale",
        rows: ArrayLike | None = None,
        notes: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        held: dict[str, Any] = {}
        for name, values in stored({} if columns is None else columns).items():
            if isinstance(values, Unread):
                held[name] = replace(values, is_of_points=True)
                continue
            column = np.asarray(values)
            if column.shape != (size,):
                raise InputError(
                    f"Column {name!r} has shape {column.shape}; give one value for each of the {size} points."
                )
            held[str(name)] = column.astype(float if column.dtype.kind in "biuf" else str, copy=False)
        self.columns = readable(held)
        self.rows = np.arange(1, size + 1) if rows is None else np.asarray(rows)
        self.unit = unit
        self.scale_name = scale_name
        super().__init__(notes, settings)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    @abstractmethod
    def array(self) -> np.ndarray:
        """The coordinates, or else the distances."""

    @abstractmethod
    def detached(self) -> Self:
        """A copy with an array of its own."""

    @property
    def variables(self) -> dict[str, np.ndarray]:
        return self.columns

    def column(self, name: str) -> tuple[str, np.ndarray] | None:
        """The column or gene of this name, perhaps in another case, under its own name."""
        columns = self.variables
        alike = [name] if name in columns else [own for own in columns if own.casefold() == name.casefold()]
        if len(alike) == 1:
            return alike[0], columns[alike[0]]
        gene = self.genes.find(name) if self.genes and not alike else None
        return (gene, self.genes.values(gene)[self.rows - 1]) if self.genes and gene else None

    def keeping(self, names: Iterable[str]) -> Self:
        """A copy with only these columns, so that it is quick to cut and to send."""
        other = copy(self)
        found = dict(filter(None, map(self.column, names)))
        derived = self.variables.keys() - self.columns.keys()
        other.columns, other.genes = {name: found[name] for name in found if name not in derived}, None
        return other

    def table(self, index: np.ndarray) -> dict[str, np.ndarray]:
        variables = {name: values[index] for name, values in self.variables.items()}
        # A column of the user's may be called "row" too.
        return {"row" + " number" * ("row" in variables): self.rows[index]} | variables

    def subset(self, index: ArrayLike) -> Self:
        """The points that `index` picks: a mask, or their positions."""
        index = np.asarray(index)
        part = copy(self)
        part.rows = self.rows[index]
        part.columns = of_rows(self.columns, index)
        return part
