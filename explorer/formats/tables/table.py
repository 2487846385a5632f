"""A table from any container."""

import unicodedata
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from explorer.data.conditions import spelled
from explorer.data.frames import Frame
from explorer.data.space import Genes
from explorer.errors import InputError
from explorer.formats.source import shown
from explorer.formats.tables import columns
from explorer.formats.tables.columns import Coordinates
from explorer.formats.tables.numerals import to_numbers

Found = TypeVar("Found")

MOST_CATEGORIES, FEW_NUMBERS = 5_000, 30


@dataclass
class Table:
    """Columns of floats or of text. `faults` says why a column of text is not one of numbers.

    `cells` gives some of the rows as the file has them. `sheets` are those of its workbook that hold tables.
    `frame` gives that of some rows, if the files beside the table do. Of a wide file, the columns that were
    `passed_over` are read when they are asked for. They vary from row to row, and `measured` ones are no
    categories.
    """

    name: str
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    named: bool = True
    notes: list[str] = field(default_factory=list)
    faults: dict[str, tuple[int, str]] = field(default_factory=dict)
    lines: np.ndarray | None = None  # of a text file, that on which each row starts
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    cells: Callable[[np.ndarray], pd.DataFrame] = lambda rows: pd.DataFrame(index=rows)
    sheets: tuple[str, ...] = ()
    genes: Genes | None = None
    slide: str | None = None  # the column of slides, if its format says
    frame: Callable[[np.ndarray], Frame | None] = lambda rows: None
    passed_over: frozenset[str] = frozenset()
    measured: frozenset[str] = frozenset()
    _found: dict[Hashable, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def add(self, name: str, values: pd.Series, mark: str | None = ".", label: bool = False) -> None:
        name = base = tidy(name) or f"column {len(self.columns) + 1}"
        copies = 1
        while name in self.columns:
            copies += 1
            name = f"{base} ({copies})"
        if values.dtype.kind in "iu" and label:
            values = values.astype(str).mask(values.isna(), "")  # long identifiers do not fit a float
        if values.dtype.kind in "biuf":
            self.columns[name] = values.to_numpy(float, na_value=np.nan)
            return
        codes, spellings = pd.factorize(values)
        texts = np.array([*map(tidy, spellings), ""], dtype=object)[codes]
        numbers, fault = to_numbers(texts, mark)
        # Labels become numbers only where that loses nothing: not 007, nor 1.1 beside 1.10.
        if (
            label
            and not fault
            and not all(
                text.removesuffix(".0") == plain
                for text, plain in set(zip(texts, spelled(numbers), strict=True))
            )
        ):
            fault = (0, "is a label. Choose a column of numbers.")
        self.columns[name] = texts if fault else numbers
        if fault:
            self.faults[name] = fault

    @property
    def numeric(self) -> list[str]:
        return [name for name in self.columns if name not in self.faults]

    def at_hand(self) -> dict[str, np.ndarray]:
        return {name: self.columns[name] for name in self.columns if name not in self.passed_over}

    def find(self, column: str) -> str:
        """A gene becomes a column once it is named."""
        is_new = self.genes and columns.key(column) not in map(columns.key, self.columns)
        if is_new and self.genes and (gene := self.genes.find(column)):
            self.columns[gene] = self.genes.values(gene)
        return columns.find(column, list(self.columns), self.name)

    def labels(self, column: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        values = self.columns[column][rows]
        return values if column in self.faults else spelled(values)

    def counts(self, column: str, rows: np.ndarray | slice = slice(None)) -> dict[str, int]:
        values = self.columns[column][rows]
        codes, distinct = pd.factorize(values, sort=True, use_na_sentinel=False)
        names = distinct if column in self.faults else spelled(distinct)
        return dict(zip(names, np.bincount(codes).tolist(), strict=True))

    def points(self, coordinates: Sequence[str], rows: np.ndarray) -> np.ndarray:
        return np.column_stack([self.numbers(name)[rows] for name in coordinates])

    def codes(self, column: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The values, numbered from 0, with -1 for an empty cell."""
        codes, distinct = pd.factorize(self.columns[column][rows])
        for blank in np.flatnonzero(distinct == "") if column in self.faults else ():
            codes = np.where(codes == blank, -1, codes - (codes > blank))
        return codes

    def categories(self) -> dict[str, dict[str, int]]:
        """The columns that rows can be chosen by."""
        found = {}
        for name in [name for name in self.columns if name not in self.measured]:
            values = self.columns[name]
            distinct = pd.unique(values)
            most = MOST_CATEGORIES if name in self.faults or columns.is_label(name) else FEW_NUMBERS
            if name not in self.faults and (np.nan_to_num(distinct, posinf=0.5, neginf=0.5) % 1).any():
                continue
            if len(distinct) <= most and (len(distinct) < len(self) or name in self.faults):
                found[name] = self.counts(name)
        return found

    def remembered(self, key: Hashable, find: Callable[[], Found]) -> Found:
        """What holds for the whole table is found once, and not for each of its samples."""
        if key not in self._found:
            self._found[key] = find()
        return self._found[key]

    def bare_columns(self) -> list[str] | None:
        """The columns of a table with no header, or with one that only numbers them, as pandas' does."""
        names = list(self.columns)
        if not self.named:
            return [name for name in names if not columns.is_label(name)]
        names = names[names[:1] == ["column 1"] :]  # an index
        numberings = ([str(first + place) for place in range(len(names))] for first in (0, 1))
        return names if names and names in numberings else None

    def recognised(self) -> Coordinates | None:
        if (bare := self.bare_columns()) is not None:
            names = tuple(bare)
            return None if self.faults.keys() & names or not names else Coordinates(names)
        return self.remembered(len(self.columns), lambda: columns.coordinates(self.columns))

    def add_halo_centres(self) -> None:
        names = {columns.key(name): name for name in self.columns}
        if self.recognised() is None and all(corner in names for corner in columns.HALO_CORNERS):
            for axis in "xy":
                low, high = (self.numbers(names[axis + end]) for end in ("min", "max"))
                self.columns[axis] = (low + high) / 2
            self.notes.append("x and y are the middle of XMin, XMax, YMin and YMax.")

    def numbers(self, column: str) -> np.ndarray:
        values = self.columns[column]  # reading it may find a fault
        if column in self.faults:
            row, why = self.faults[column]
            raise InputError(
                f"{self.name}, {self.place(row)}: {shown(self.columns[column][row])} in column "
                f"{shown(column)} {why}"
            )
        return values


def from_frame(name: str, frame: pd.DataFrame, labels: Sequence[str] = ()) -> Table:
    table = Table(name)
    for place, column in enumerate(map(str, frame.columns)):
        table.add(column, frame.iloc[:, place], label=is_label(column, labels))
    names = list(table.columns)
    table.cells = lambda rows: decoded(frame.iloc[rows].set_axis(names, axis=1))
    return table


def counts_rows(values: np.ndarray) -> bool:
    return len(values) > 1 and values.dtype.kind == "f" and bool((np.diff(values) == 1).all())


def is_label(name: str, labels: Sequence[str]) -> bool:
    return columns.is_label(name) or columns.key(name) in map(columns.key, labels)


def _text(value: bytes) -> str:
    """Bytes that are no text, such as a UUID's, stay distinct as escapes."""
    return value.decode(errors="backslashreplace")


def decoded(frame: pd.DataFrame) -> pd.DataFrame:
    """With text in the place of bytes, as which Parquet, HDF5 and NumPy files may keep it."""
    frame = frame.copy()
    for place, (_, column) in enumerate(list(frame.items())):
        if column.dtype.kind in "OS" and any(isinstance(cell, bytes) for cell in column):
            cells = [_text(cell) if isinstance(cell, bytes) else cell for cell in column]
            frame.isetitem(place, np.array(cells, object))
    return frame


def tidy(value: object) -> str:
    text = _text(value) if isinstance(value, bytes) else str(value)
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip()
