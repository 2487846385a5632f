"""A table from any container, and the points or distances that it holds."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from explorer.datasets import DistanceMatrix, PointCloud
from explorer.errors import InputError
from explorer.formats import columns
from explorer.formats.columns import Coordinates
from explorer.formats.numerals import is_number, to_numbers
from explorer.formats.source import listed, shown

EVERY = "*"
MOST_CATEGORIES = 5_000
WIDEST_TEXT = 50_000_000  # characters in a column, once every row is padded to the longest


@dataclass
class Table:
    """Columns of floats or of text. `faults` says why a column of text is not one of numbers."""

    name: str
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    named: bool = True
    notes: list[str] = field(default_factory=list)
    faults: dict[str, tuple[int, str]] = field(default_factory=dict)
    place: Callable[[int], str] = lambda row: f"row {row + 1}"

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def add(self, name: str, values: pd.Series, mark: str | None = ".", label: bool = False) -> None:
        name = base = _tidy(name) or f"column {len(self.columns) + 1}"
        copies = 1
        while name in self.columns:
            copies += 1
            name = f"{base} ({copies})"
        if values.dtype.kind in "iu" and label:
            values = values.astype(str)  # long identifiers do not fit a float
        if values.dtype.kind in "biuf":
            self.columns[name] = values.to_numpy(float, na_value=np.nan)
            return
        codes, spellings = pd.factorize(values)
        texts = np.array([*map(_tidy, spellings), ""], dtype=object)[codes]
        numbers, fault = to_numbers(texts, mark)
        # Labels become numbers only where that loses nothing: not 007, nor 1.1 beside 1.10.
        if (
            label
            and not fault
            and not all(
                text.removesuffix(".0") == plain
                for text, plain in set(zip(texts, _spelled(numbers), strict=True))
            )
        ):
            fault = (0, "is a label")
        self.columns[name] = texts if fault else numbers
        if fault:
            self.faults[name] = fault

    @property
    def numeric(self) -> list[str]:
        return [name for name in self.columns if name not in self.faults]

    def find(self, column: str) -> str:
        return columns.find(column, list(self.columns), self.name)

    def labels(self, column: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        values = self.columns[column][rows]
        return values if column in self.faults else _spelled(values)

    def counts(self, column: str, rows: np.ndarray | slice = slice(None)) -> dict[str, int]:
        values = self.columns[column][rows]
        codes, distinct = pd.factorize(values, sort=True, use_na_sentinel=False)
        names = distinct if column in self.faults else _spelled(distinct)
        return dict(zip(names, np.bincount(codes).tolist(), strict=True))

    def categories(self) -> dict[str, dict[str, int]]:
        """The columns that rows can be chosen by."""
        found = {}
        for name, values in self.columns.items():
            distinct = pd.unique(values)
            most = MOST_CATEGORIES if name in self.faults or columns.is_label(name) else 30
            if name not in self.faults and (np.nan_to_num(distinct, posinf=0.5, neginf=0.5) % 1).any():
                continue
            if len(distinct) <= most and (len(distinct) < len(self) or name in self.faults):
                found[name] = self.counts(name)
        return found

    def recognised(self) -> Coordinates | None:
        if not self.named:
            names = tuple(name for name in self.columns if not columns.is_label(name))
            return None if self.faults.keys() & names or not names else Coordinates(names)
        return columns.coordinates(self.columns)

    def add_halo_centres(self) -> None:
        names = {columns.key(name): name for name in self.columns}
        if self.recognised() is None and all(corner in names for corner in columns.HALO_CORNERS):
            for axis in "xy":
                low, high = (self.numbers(names[axis + end]) for end in ("min", "max"))
                self.columns[axis] = (low + high) / 2
            self.notes.append("x and y are the middle of XMin, XMax, YMin and YMax.")

    def numbers(self, column: str) -> np.ndarray:
        if column in self.faults:
            row, why = self.faults[column]
            raise InputError(
                f"{self.name}, {self.place(row)}: {shown(self.columns[column][row])} in column "
                f"{shown(column)} {why}. Write it as a plain number, such as 1234.5, or leave the cell empty."
            )
        return self.columns[column]

    def slide(self, rows: np.ndarray | slice = slice(None)) -> str | None:
        """The column that splits these rows into the most slides, if any splits them."""
        most, found = 1, None
        for name in filter(columns.is_label, self.columns):
            counts = self.counts(name, rows)
            labels = [label for label in counts if label]
            if len(labels) == sum(counts.values()) > 3:
                continue  # it names rows
            if not columns.SLIDE.fullmatch(columns.key(name)):
                compartments = columns.key(name).startswith(("region", "roi")) and not any(
                    letter.isdigit() for label in labels for letter in label
                )
                if compartments or (columns.key(name) == "fov" and columns.has_tiles(self.columns)):
                    continue
            if len(labels) > most:
                most, found = len(labels), name
        return found

    def select(
        self, where: Mapping[str, Any] | None, among: np.ndarray | None = None
    ) -> tuple[np.ndarray, dict[str, Any], list[str]]:
        """The rows that `where` keeps, `where` in the table's own names, and notes.

        A value that no row has is refused, unless the rows are `among` those of one sample of many.
        """
        start = rows = np.arange(len(self)) if among is None else among
        in_force, notes = {}, []
        for given, wanted in (where or {}).items():
            column = self.find(str(given))
            many = isinstance(wanted, list | tuple | set | np.ndarray)
            values = [_tidy(value) for value in (wanted if many else [wanted])]
            in_force[column] = values if many else values[0]
            held = self.counts(column, start)
            if EVERY in values and EVERY not in held:
                continue
            meant = []
            for value in values:
                meant += (matches := _meant(value, held, column not in self.faults))
                if held and not matches and among is None:
                    raise InputError(
                        f"No row of {self.name} has {shown(value)} in column {shown(column)}. "
                        f"Its values are {listed(held)}."
                    )
            rows = rows[pd.Series(self.labels(column, rows)).isin(meant).to_numpy()]
            folded = {label.casefold() for label in meant}
            if alike := [label for label in held if label.casefold() in folded and label not in meant]:
                notes.append(
                    f"Rows whose {column} is {listed(alike)}, in another letter case, were left out."
                )
        if len(self) and not len(rows) and among is None:
            raise InputError(f"No row of {self.name} meets all the conditions of `where`. Drop one of them.")
        return rows, in_force, notes

    def cloud(
        self,
        coordinates: Sequence[str] | None,
        rows: np.ndarray,
        where: Mapping[str, Any],
        notes: Sequence[str] = (),
        keep: Sequence[str] | None = None,
    ) -> PointCloud:
        """The points of these rows, with the columns in `keep`, or all."""
        names, unit = self.choose(coordinates)
        notes = [*self.notes, *notes]
        slide = self.slide(rows)
        if slide is not None:
            slides = [label for label in self.counts(slide, rows) if label]
            chosen = [name for name in where if columns.is_label(name) and len(self.counts(name, rows)) > 1]
            if not chosen:
                raise InputError(
                    f"{self.name} holds {len(slides):,} slides, named in column {shown(slide)}: "
                    f'{listed(slides, 6)}. Choose one, as in --where "{slide}={slides[0]}"; or, if they '
                    f'share one coordinate system, take all with --where "{slide}={EVERY}".'
                )
            notes.append(f"The {len(slides):,} slides of column {slide} are pooled, as asked.")
        else:
            notes += [
                f"The points of all {count:,} values of {name} are taken as parts of one slide."
                for name in filter(columns.is_label, self.columns)
                if name not in where and 1 < (count := len(self.counts(name, rows))) < len(rows)
            ]
        points = np.column_stack([self.numbers(name)[rows] for name in names])
        placed = np.isfinite(points).all(axis=1)
        if lost := int((~placed).sum()):
            if lost == len(rows):
                raise InputError(
                    f"No row of {self.name} has a number in each of {listed(names)}. Choose other "
                    "coordinates."
                )
            notes.append(
                f"{lost:,} row{'s' * (lost > 1)} with a missing coordinate {'were' if lost > 1 else 'was'} "
                f"left out{', the first' * (lost > 1)} at {self.place(rows[np.argmin(placed)])}."
            )
        rows = rows[placed]
        if not self.named and coordinates is None and len(rows) > 9 and (np.diff(points[:, 0]) == 1).all():
            notes.append("Column 1 counts the rows. If it is an index, choose the coordinates without it.")
        settings = {"coordinates": names} | ({"where": dict(where)} if where else {})
        return PointCloud(
            points[placed],
            self._values(rows, self.columns if keep is None else keep),
            coordinates=names,
            unit=unit,
            rows=rows + 1,
            notes=notes,
            settings=settings,
        )

    def choose(self, coordinates: Sequence[str] | None) -> tuple[tuple[str, ...], str]:
        """The coordinate columns, and their unit."""
        found = self.recognised()
        if coordinates is None:
            if found is not None:
                return found.names, found.unit
            for name in () if self.named else self.faults:
                if np.mean([is_number(cell) for cell in self.columns[name][:200]]) > 0.5:
                    self.numbers(name)
            example = ",".join(self.numeric[:2])
            raise InputError(
                f"Which columns of {self.name} are the coordinates? Its columns of numbers are "
                f'{listed(self.numeric) or "none"}. Choose them, as in --coordinates "{example}".'
            )
        names = tuple(self.find(str(name)) for name in coordinates)
        if not names or len(set(names)) < len(names):
            raise InputError("coordinates must name one or more columns, each once.")
        return names, found.unit if found and set(names) <= set(found.names) else ""

    def _values(self, rows: np.ndarray, names: Any) -> dict[str, np.ndarray]:
        values = {name: self.columns[name][rows] for name in names}
        return {
            name: column
            for name, column in values.items()
            if name not in self.faults or max(map(len, column), default=0) * len(rows) <= WIDEST_TEXT
        }

    def square(self) -> list[str] | None:
        """The columns that could be a distance matrix, in the order of the rows."""
        names = list(self.columns)
        if not 0 < len(self) <= len(names) or (self.named and self.recognised()):
            return None
        if self.named and len(names) > len(self):
            rows = (list(self.labels(name)) for name in [*self.faults, names[0]])
            matching = (found for found in rows if len(set(found) & self.columns.keys()) == len(self))
            names = next(matching, names[1:])
        return names if len(names) == len(self) and self.faults.keys().isdisjoint(names) else None

    def is_full_square(self) -> bool:
        """Square, and not the rows above a diagonal, which leave the last row short."""
        names = self.square()
        return names is not None and len(names) > 1 and not np.isnan(self.columns[names[1]][-1])

    def looks_like_distances(self) -> bool:
        """A faulty matrix looks like one too, so that it is refused and not read as points."""
        names = self.square()
        whole = names is not None
        names = names or ([] if self.named else self.numeric[: len(self)])
        if len(names) < (2 if whole else 4):
            return False
        matrix = np.column_stack([self.columns[name][: len(names)] for name in names])
        hollow = not np.nan_to_num(matrix.diagonal()).any()
        symmetric = np.isclose(matrix, matrix.T, rtol=1e-6, atol=0, equal_nan=True).mean() > 0.9
        if len(names) == 2 or not whole:
            return bool(hollow and symmetric and matrix.any())
        return bool(hollow or (symmetric and len(names) > 3))

    def matrix(self, notes: Sequence[str] = ()) -> DistanceMatrix:
        names = self.square()
        if names is None:
            for name in list(self.faults)[self.named :]:
                self.numbers(name)
            raise InputError(
                f"{self.name} has {len(self):,} rows and {len(self.columns):,} columns, so it is not a "
                "distance matrix. Complete it, or read its rows as points with --datatype points."
            )
        try:
            return DistanceMatrix(
                np.column_stack([self.columns[name] for name in names]),
                {"name": np.array(names)} if self.named else {},
                notes=[*self.notes, *notes],
                settings={"datatype": "metric"},
            )
        except InputError as error:
            raise type(error)(
                f"{self.name}: {error} If its rows are points, use --datatype points."
            ) from None


def from_frame(name: str, frame: pd.DataFrame, labels: Sequence[str] = ()) -> Table:
    table = Table(name)
    for place, column in enumerate(map(str, frame.columns)):
        table.add(column, frame.iloc[:, place], label=is_label(column, labels))
    return table


def is_label(name: str, labels: Sequence[str]) -> bool:
    return columns.is_label(name) or columns.key(name) in map(columns.key, labels)


def _meant(value: str, held: Mapping[str, int], numeric: bool) -> list[str]:
    """The labels that a user means by `value`: itself, or else it in another case, or 1 for 1.0 and true."""
    if value in held:
        return [value]
    spellings = {value.casefold()}
    if numeric:
        numbers, fault = to_numbers(np.array([{"true": "1", "false": "0"}.get(value.lower(), value)]), ".")
        spellings |= set() if fault else set(_spelled(numbers))
    return [label for label in held if label.casefold() in spellings]


def _tidy(value: object) -> str:
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip()


def _spelled(numbers: np.ndarray) -> np.ndarray:
    codes, distinct = pd.factorize(numbers)
    return np.array([*(repr(value).removesuffix(".0") for value in distinct.tolist()), ""], dtype=object)[
        codes
    ]
