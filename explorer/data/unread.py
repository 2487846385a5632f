"""Columns that stay in their file until they are asked for.

A vendor's table has hundreds, and few are used.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np


class ColumnSource(Protocol):
    def column(self, name: str) -> np.ndarray: ...


@dataclass(frozen=True)
class Unread:
    """Some `rows` of a column that starts with numbers. It has an array's shape, and is cut as one is."""

    source: ColumnSource
    name: str
    rows: np.ndarray
    is_of_points: bool = False  # whose text is an array of str, where a table's is one of objects

    dtype = np.dtype(float)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows.shape

    def read(self) -> np.ndarray:
        values = self.source.column(self.name)[self.rows]
        return values.astype(str) if self.is_of_points and values.dtype.kind == "O" else values


class _Columns(dict):
    """It gives an array for each name, and reads an Unread one to do so."""

    def __getitem__(self, name: str) -> np.ndarray:
        if isinstance(values := super().__getitem__(name), Unread):
            values = self[name] = values.read()
        return values

    def __iter__(self) -> Iterator[str]:  # or dict() would copy what is stored
        return super().__iter__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Columns, (stored(self),)

    get, items, values = Mapping.get, Mapping.items, Mapping.values  # type: ignore[assignment]


def stored(columns: Mapping[str, Any]) -> dict[str, Any]:
    """A copy in which those that are Unread stay so."""
    return dict(dict.items(columns) if isinstance(columns, _Columns) else columns.items())


def readable(columns: dict[str, Any]) -> dict[str, np.ndarray]:
    """The reverse of `stored`."""
    return _Columns(columns) if any(isinstance(values, Unread) for values in columns.values()) else columns


def of_rows(columns: Mapping[str, Any], index: np.ndarray) -> dict[str, np.ndarray]:
    cut: dict[int, np.ndarray] = {}  # the unread ones share their rows

    def part(values: Any) -> Any:
        if not isinstance(values, Unread):
            return values[index]
        if id(values.rows) not in cut:
            cut[id(values.rows)] = values.rows[index]
        return replace(values, rows=cut[id(values.rows)])

    return readable({name: part(values) for name, values in stored(columns).items()})
