"""Joining a sheet to the cells, on whichever of its columns names their samples, patients or ids."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.unread import readable, stored
from explorer.errors import InputError
from explorer.formats.source import listed, shown
from explorer.formats.tables import columns
from explorer.formats.tables.sheets import SheetSource, read_sheet
from explorer.formats.tables.table import Table, counts_rows
from explorer.study.labels import BLANK

# These stand in the place of a column of the cells, for the ways in which a sheet may name their file.
FILE_NAMES = ("\0sample", "\0file", "\0stem")


class Key(NamedTuple):
    """A column of the sheet, and that of the cells whose values it has."""

    column: str
    of_cells: str


class Sheet:
    def __init__(self, source: SheetSource, labels: Sequence[str] = ()) -> None:
        self.table = read_sheet(source, labels)
        self._written = read_sheet(source, list(self.table.columns))  # with 007 and 1.10 as they stand
        self.name, self.keys = self.table.name, list[Key]()

    def _names(self, column: str, as_written: bool) -> np.ndarray:
        return (self._written if as_written else self.table).labels(column)

    def _is_unique(self, names: Iterable[str]) -> bool:
        """Whether these columns tell apart all the rows that differ."""
        rows = pd.DataFrame(self._written.columns).drop_duplicates()
        return not rows.duplicated(list(names)).any()

    def choose_keys(self, held: Mapping[str, Collection[str]], identifiers: Collection[str]) -> None:
        """`held` has the values of the cells' columns that the sheet shares, and of their `identifiers`."""
        shares: dict[Key, float] = {}
        named = [own for own in self.table.columns if any(_are_akin(own, name) for name in identifiers)]
        for column, values in self.table.columns.items():
            # If the column that is meant matches nothing, row numbers must not stand in for it.
            if named and column not in named and counts_rows(values) and not columns.among(column, held):
                continue
            names = {*self._names(column, True), *self._names(column, False)} - BLANK
            for of_cells, known in held.items():
                if of_cells in identifiers or _are_alike(column, of_cells):
                    shares[Key(column, of_cells)] = len(names.intersection(known)) / max(len(known), 1)
        if not (most := max(shares.values(), default=0)):
            raise InputError.saying(
                "No column of {} names the samples, patients or cells. Its columns are {}. Give it one with "
                "the same names as in the cells' table or files, or name the samples' column with <sample>.",
                self.name,
                listed(self.table.columns),
            )

        def merit(key: Key) -> tuple[bool, bool, bool, bool, float]:
            # Row numbers match numbered samples by accident, and so may a column such as age.
            is_counter, unique = counts_rows(self.table.columns[key.column]), self._is_unique([key.column])
            is_own = key.of_cells in identifiers
            return _are_akin(*key) and unique, is_own and not is_counter, is_own, unique, shares[key]

        best, *others = sorted((key for key in shares if shares[key] >= most / 2), key=merit, reverse=True)
        self.keys = [best]
        for key in others:  # as cells that are numbered anew in each image need
            is_new = key.column not in self.key_columns and (_are_alike(*key) or key.of_cells in FILE_NAMES)
            if is_new and not self._is_unique(self.key_columns):
                self.keys.append(key)

    @property
    def key_columns(self) -> list[str]:
        return [key.column for key in self.keys]

    def not_among(self, held: Mapping[str, Collection[str]]) -> list[str]:
        """The names in its first key that no cell has."""
        column, of_cells = self.keys[0]
        known = BLANK.union(*(held[each] for each in (FILE_NAMES if of_cells in FILE_NAMES else [of_cells])))
        pairs = zip(self._names(column, True), self._names(column, False), strict=True)
        return list(dict.fromkeys(written for written, typed in pairs if known.isdisjoint([written, typed])))

    def _codes(self, cells: Table, file_names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """A number for each row of the sheet and of the cells, equal where their keys are; or else -1."""
        of_sheet, of_cells = np.zeros(len(self.table), int), np.zeros(len(cells), int)
        for key in self.keys:
            column = columns.among(key.of_cells, cells.columns)
            codes, names = pd.factorize(self._names(key.column, column is None or column in cells.faults))
            if column is None:
                spelled = [name for name in file_names if key.of_cells in FILE_NAMES and name in names]
                wanted = np.array(spelled[:1] or [""], object)
            else:
                wanted = cells.labels(column)
            matches = np.where(wanted == "", -1, pd.Index(names).get_indexer(wanted))
            of_sheet = of_sheet * len(names) + codes
            of_cells = np.where((matches < 0) | (of_cells < 0), -1, of_cells * len(names) + matches)
        return of_sheet, of_cells

    def joined(
        self, cells: Table, file_names: Sequence[str], names: Iterable[str], of_sheets: Collection[str]
    ) -> Table:
        """The cells with these of the sheet's columns.

        They replace any of the cells' own, and fill in those that earlier sheets gave (`of_sheets`).
        """
        rows, of_cells = self._codes(cells, file_names)
        joined = replace(cells, columns=readable(stored(cells.columns)), faults=dict(cells.faults), _found={})
        for name in names:
            given = pd.DataFrame({"key": rows, "value": self.table.labels(name)}).drop_duplicates()
            given = given[(given["value"] != "") & given["key"].isin(of_cells)]
            for row in given.index[given["key"].duplicated()][:1]:
                raise self._two_values(name, row, f"{self.name} gives")
            values = given.set_index("key")["value"].reindex(of_cells).fillna("").to_numpy(object)
            if (before := columns.among(name, cells.columns)) and columns.among(name, of_sheets):
                earlier = cells.labels(before)
                for cell in np.flatnonzero((values != "") & (earlier != "") & (values != earlier))[:1]:
                    row = int(np.argmax(rows == of_cells[cell]))
                    raise self._two_values(name, row, f"{self.name} and another sheet give")
                values = np.where(values == "", earlier, values)
            if before:
                del joined.columns[before]
                joined.faults.pop(before, None)
            joined.add(name, pd.Series(values), label=name in self.table.faults)
        return joined

    def _two_values(self, name: str, row: int, subject: str) -> InputError:
        whose = " ".join(f"{column} {shown(self._names(column, True)[row])}" for column in self.key_columns)
        return InputError(f"{subject} two values of {name} for {whose}. Keep one of them.")


def _are_alike(column: str, of_cells: str) -> bool:
    return columns.key(column) == columns.key(of_cells)


def _are_akin(column: str, of_cells: str) -> bool:
    return _are_alike(column, of_cells) or all(map(columns.names_patients, (column, of_cells)))
