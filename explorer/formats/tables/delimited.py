"""CSV, TSV and TXT tables."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from explorer.errors import InputError
from explorer.formats.source import listed, no_rows, other_kind
from explorer.formats.tables.columns import VISIUM
from explorer.formats.tables.layout import HEAD_LINES, SPACES, Layout, find_layout, is_comment, split
from explorer.formats.tables.numerals import decimal_mark, is_number
from explorer.formats.tables.records import first_lines, parse, ragged, written_cells
from explorer.formats.tables.table import Table, is_label

SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average|median|sd|std|stdev|min|max", re.IGNORECASE)
REMARK = re.compile(r'^[ \t]*"?(?:#|```).*$', re.MULTILINE)


def _lines(text: str) -> Iterator[str]:
    return (match[1] for match in re.finditer(r"(.*)\n?", text))


def read_delimited(
    name: str, text: str, labels: Sequence[str] = (), separator: str | None = None, headed: bool = False
) -> Table:
    """`separator` is given only for text that we wrote, whose numbers have no grouped digits.

    A table that is known to be `headed` need hold no numbers.
    """
    layout = find_layout(head_of(text), separator, headed)
    if layout is None:
        if text.strip() and headed:
            raise InputError(f"{name} needs a header, a column of samples or patients, and one more column.")
        if text.strip():
            raise other_kind(name, "holds no table of numbers")
        raise no_rows(name, "is empty")
    return table_in(name, text, layout, labels, is_ours=separator is not None)


def head_of(text: str) -> list[str]:
    return list(islice(_lines(text), HEAD_LINES))


def table_in(name: str, text: str, layout: Layout, labels: Sequence[str], is_ours: bool = False) -> Table:
    head = head_of(text)
    # A note never quotes a line: a title may hold a patient's name, and notes are saved with results.
    notes = [f"Line {index + 1} is not data, and was skipped." for index in layout.skipped]
    body = _without_comments(name, text[sum(len(line) + 1 for line in head[: layout.start]) :], layout, notes)
    body, summary = _without_summary(body.rstrip("\n"), layout)
    if summary:
        notes.append(f"Left out as a summary at the end: {listed(summary)}.")

    header = layout.header or _visium_header(layout)
    if header and len(header) == layout.width - 1 and _has_row_names(head, layout):
        header = ["", *header]
    names = header + [""] * (layout.width - len(header))
    numeric = {place for place in layout.numeric if not is_label(names[place], labels)}
    frame, mark = parse(name, body, layout, len(names), numeric), layout.mark
    if not is_ours and (dotted := _perhaps_grouped(frame, layout)):
        frame = parse(name, body, layout, len(names), numeric - dotted)
        mark = decimal_mark(pd.unique(frame[list(dotted)].fillna("").to_numpy().ravel())) or ","
    # pandas reports lines as rows only if it keeps the blank ones.
    filled = np.zeros(len(frame), bool)
    for _, values in frame.items():
        filled |= (values.notna() & values.ne("")).to_numpy()
    lines = first_lines(name, frame, body, layout)[filled]
    frame = frame if filled.all() else frame[filled]

    table = Table(name, named=bool(header), notes=notes, lines=lines, place=lambda row: f"line {lines[row]}")
    kept = []
    for place, (_, values) in enumerate(frame.items()):
        column = names[place] if place < len(names) else ""
        held = (values.notna() & values.ne("")).to_numpy()
        if place >= (len(header) or _usual_width(head, layout)) and held.any():
            raise ragged(name, lines[np.argmax(held)], layout)
        if column or held.any():
            table.add(column, values, mark, is_label(column, labels))
            kept.append(place)
    if layout.separator == SPACES:
        _require_full_lines(name, body, layout, len(table.columns))
    if header[:2] == ["0", "1"]:
        notes.append("The first row, 0, 1, ..., is taken as a header. If it is a point, write 0.0 for its 0.")
    table.cells = partial(
        written_cells, name, body, layout, lines, dict(zip(kept, table.columns, strict=True))
    )
    return table


def _without_comments(name: str, body: str, layout: Layout, notes: list[str]) -> str:
    """A comment that holds numbers may be a row that was struck out, so those are counted."""
    struck = 0

    def kept(line: re.Match[str]) -> str:
        nonlocal struck
        if not is_comment(line[0], layout.separator, layout.model):
            return line[0]
        struck += any(map(is_number, split(line[0], layout.separator)[1:]))
        return ""

    body = REMARK.sub(kept, body) if "#" in body or "```" in body else body
    if struck:
        if struck > (rows := sum(1 for line in _lines(body) if line.strip())):
            raise InputError(
                f"{name}: {struck:,} of {struck + rows:,} lines of numbers start with #, which makes them "
                "comments. Remove the #, or delete those lines."
            )
        notes.append(f"Skipped as comments, since they start with #: {struck:,} of the lines of numbers.")
    return body


def _visium_header(layout: Layout) -> list[str]:
    """Before version 2, Space Ranger wrote its table of positions with none."""
    spots = layout.width == len(VISIUM) and re.fullmatch(r"[ACGT]{16}-\d+", "".join(layout.model[:1]))
    return list(VISIUM) if spots else []


def _perhaps_grouped(frame: pd.DataFrame, layout: Layout) -> set[int]:
    """The columns with numbers such as 1.306, if the file's points may all be thousands separators."""
    if layout.mark is not None or layout.separator == ",":
        return set()
    dotted, foreign = set(), layout.separator == ";"
    for place, column in frame.select_dtypes("float").items():
        values = column.dropna().abs()
        if len(fractions := values[values % 1 > 0]):
            if not (fractions.between(1, 1000) & fractions.round(3).eq(fractions)).all():
                return set()
            dotted.add(place)
            foreign |= values[values % 1 == 0].between(100, 999).any()
    return dotted if foreign else set()


def _data_rows(head: list[str], layout: Layout) -> list[list[str]]:
    lines = (
        line for line in head[layout.start :][:30] if not is_comment(line, layout.separator, layout.model)
    )
    return [cells for line in lines if (cells := split(line, layout.separator))]


def _usual_width(head: list[str], layout: Layout) -> int:
    widths = [len(cells) for cells in _data_rows(head, layout)]
    return max(widths, key=lambda width: (widths.count(width), width), default=0)


def _require_full_lines(name: str, body: str, layout: Layout, width: int) -> None:
    """Between spaces, an empty cell leaves no trace but that the later ones move left."""
    for number, line in enumerate(_lines(body), layout.start + 1):
        if 0 < len(split(line, SPACES) if '"' in line else line.split()) < width:
            raise ragged(name, number, layout, "fewer")


def _has_row_names(head: list[str], layout: Layout) -> bool:
    """R leaves the column of row names out of the header, and quotes them."""
    rows = _data_rows(head, layout)
    firsts = [cells[0] for cells in rows]
    counted = firsts == [str(n + 1) for n in range(len(rows))] or 0 not in layout.numeric
    return len(set(firsts)) == len(rows) and (counted or head[layout.start].startswith('"'))


def _without_summary(body: str, layout: Layout) -> tuple[str, list[str]]:
    """ImageJ numbers its summary rows, so the word may be in the second cell."""
    words: list[str] = []
    while True:
        rest, _, last = body.rpartition("\n")
        word = next(filter(SUMMARY.fullmatch, [*filter(None, split(last, layout.separator))][:2]), "")
        if not word or word in rest:
            return body, words
        body, words = rest.rstrip("\n"), [word, *words]
