"""The point cloud in some rows of a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.data import PointCloud
from explorer.data.conditions import EVERY
from explorer.data.unread import of_rows, stored
from explorer.errors import InputError
from explorer.formats.source import listed, shown
from explorer.formats.tables import columns, slides
from explorer.formats.tables.options import ReadOptions
from explorer.formats.tables.pools import pool_of
from explorer.formats.tables.roles import TableRoles, coordinates_of, roles_of
from explorer.formats.tables.selection import select
from explorer.formats.tables.table import Table, counts_rows
from explorer.words import Mention, say

WIDEST_TEXT = 50_000_000  # characters in a column, once every row is padded to the longest


def chosen_rows(
    table: Table, options: ReadOptions, sample: np.ndarray | None = None
) -> tuple[np.ndarray, dict[str, Any], list[str]]:
    """As `select`, for the rows that meet both `where` and `among`."""
    rows, where, notes = select(table, options.where, sample)
    if options.among:
        rows = np.intersect1d(rows, select(table, options.among, sample)[0], assume_unique=True)
        if sample is None and not len(rows):
            raise InputError.saying("No row of {} meets both <where> and <among>. Change one.", table.name)
    return rows, where, notes


def cloud(
    table: Table, options: ReadOptions, sample: np.ndarray | None = None, keep: Sequence[str] | None = None
) -> PointCloud:
    """The chosen rows, with the columns in `keep`, or all. `sample` has the rows of one sample of many."""
    rows, where, notes = chosen_rows(table, options, sample)
    among = select(table, options.among, rows)[1] if options.among else {}
    (names, unit), roles = coordinates_of(table, options), roles_of(table, options)
    notes = [*table.notes, *notes, *_one_slide(table, rows, roles, among | where)]
    cells = slides.slide_rows(table, rows, roles) if sample is None and (where or among) else sample
    rows, lost = _placed(table, rows, names)
    notes += lost + _cautions(table, rows, options, names)

    chosen = _of_rows(table, rows, names, unit, keep)
    if cells is not None:
        cells = select(table, {name: where[name] for name in names if name in where}, cells)[0]
        cells = cells[np.isfinite(table.points(names, cells)).all(axis=1)]
        chosen.whole = _of_rows(table, cells, names, unit, keep) if len(cells) > len(rows) else None
        chosen.pool = pool_of(table, roles, cells, where, among)
    chosen.notes = tuple(notes)
    in_force = {
        "coordinates": names,
        "slide": slides.slide_column(table, roles),
        "cell_type": roles.cell_type,
        "where": where,
        "among": among,
    }
    chosen.settings = {name: value for name, value in in_force.items() if value}
    return chosen


def _placed(table: Table, rows: np.ndarray, names: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """The rows that have all their coordinates, and a note on any others."""
    placed = np.isfinite(table.points(names, rows)).all(axis=1)
    lost = int((~placed).sum())
    if not lost:
        return rows, []
    first = table.place(rows[np.argmin(placed)])
    if 2 * lost > len(rows):
        triangle = "" if table.named else say(" If it holds distances, use <datatype=metric>.")
        raise InputError(
            f"{lost:,} of {len(rows):,} rows of {table.name} lack a number in one of {listed(names, 4)}, the "
            f"first at {first}. Choose other coordinates, or fill in or delete those rows." + triangle
        )
    if lost == 1:
        return rows[placed], [f"1 row with a missing coordinate was left out at {first}."]
    return rows[placed], [f"{lost:,} rows with a missing coordinate were left out, the first at {first}."]


def _cautions(table: Table, rows: np.ndarray, options: ReadOptions, names: Sequence[str]) -> list[str]:
    notes = []
    guessed = options.coordinates is None and table.bare_columns()
    if guessed and len(rows) > 9 and counts_rows(table.columns[names[0]][rows]):
        notes.append("Column 1 counts the rows. If it is an index, choose the coordinates without it.")
    if "in_tissue" in table.numeric and (off := np.count_nonzero(table.columns["in_tissue"][rows] == 0)):
        notes.append(f"{off:,} of the spots lie off the tissue. To leave them out, choose in_tissue=1.")
    return notes


def _of_rows(
    table: Table, rows: np.ndarray, names: Sequence[str], unit: str, keep: Sequence[str] | None
) -> PointCloud:
    values = _values(table, rows, list(table.columns) if keep is None else keep)
    values = values if keep is None else dict(values)  # they will be needed, and perhaps on another machine
    found = PointCloud(table.points(names, rows), values, coordinates=names, unit=unit, rows=rows + 1)
    found.genes, found.downward = table.genes, holds_cells(table, names, unit)
    recognised = table.recognised()
    own = table.frame(rows) if recognised and recognised.names == tuple(names) else None
    found.frame = own or replace(found.frame, is_qupath=columns.is_of_qupath(names))
    return found


def holds_cells(table: Table, names: Sequence[str], unit: str) -> bool:
    """Whether the coordinates are those of a microscope's image."""
    found = table.recognised()
    if found is None or tuple(names) != found.names or table.bare_columns() or unit in ("km", "m"):
        return False
    return columns.is_of_a_microscope(names, table.columns)


def _one_slide(table: Table, rows: np.ndarray, roles: TableRoles, where: Mapping[str, Any]) -> list[str]:
    """Refuse to pool slides unasked, and say what is pooled."""

    def slides_of(column: str) -> list[str]:
        return [label for label in table.counts(column, rows) if label]

    found = slides.dividing(table, rows, roles)
    for column in slides.unasked(table, rows, found, where)[:1]:
        labels = slides_of(column)
        how = "" if roles.slides or columns.is_label(column) else " that lie on top of each other"
        option = say("{} or ", Mention("sheet", labels[0])) if column == "sheet" and table.sheets else ""
        first, every = (Mention("where", {column: value}) for value in (labels[0], EVERY))
        held = f"{table.name} holds {len(labels):,} slides{how}, named in column {shown(column)}"
        said = "{}: {}. Choose one, as in {}{}; or, if they share one coordinate system, take all with {}."
        raise InputError.saying(said, held, listed(labels, 6), option, first, every)
    return [
        f"The {len(slides_of(column)):,} slides of column {column} are pooled, as asked."
        for column in found
        if column in where
    ] or [
        f"The points of all {count:,} values of {column} are taken as parts of one slide."
        for column in filter(columns.is_label, table.columns)
        if column not in where and 1 < (count := len(table.counts(column, rows))) < len(rows)
    ]


def _values(table: Table, rows: np.ndarray, names: Iterable[str]) -> dict[str, np.ndarray]:
    held = stored(table.columns)
    values = of_rows({name: held[name] for name in names}, rows)
    for name in table.faults.keys() & values.keys():
        if max(map(len, values[name]), default=0) * len(rows) > WIDEST_TEXT:
            del values[name]
    return values
