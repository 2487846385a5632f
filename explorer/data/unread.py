"""Columns that stay in their file until they are asked for.

A vendor's table has hundreds, and few are used.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

_in_transit = ContextVar("in_transit", default=False)


@contextmanager
def in_transit() -> Iterator[None]:
    """What is pickled inside goes to another process that has the file, so its columns stay unread."""
    token = _in_transit.set(True)
    try:
        yield
    finally:
        _in_transit.reset(token)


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

    def __repr__(self) -> str:
        return f"<{len(self.rows):,} values, read when they are asked for>"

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
        """A pickle may outlive the file."""
        return (_Columns, (stored(self),)) if _in_transit.get() else (dict, (dict(self),))

    def pop(self, name: str, *default: Any) -> Any:
        self.get(name)
        return super().pop(name, *default)

    def popitem(self) -> tuple[str, np.ndarray]:
        name = next(reversed(self), "")
        return name, self.pop(name)

    def setdefault(self, name: str, default: Any = None) -> Any:
        super().setdefault(name, default)
        return self[name]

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
