"""CSV, TSV and TXT tables."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from explorer.errors import InputError
from explorer.formats.layout import HEAD_LINES, SPACES, Layout, find_layout, is_comment, split
from explorer.formats.numerals import MISSING
from explorer.formats.source import listed, other_kind, require_size, shown
from explorer.formats.table import Table, is_label

SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average|median|sd|std|stdev|min|max", re.IGNORECASE)
REMARK = re.compile(r'^[ \t]*"?(?:#|```).*$', re.MULTILINE)


def _lines(text: str) -> Iterator[str]:
    return (match[1] for match in re.finditer(r"(.*)\n?", text))


def read_delimited(name: str, text: str, labels: Sequence[str] = (), separator: str | None = None) -> Table:
    head = list(islice(_lines(text), HEAD_LINES))
    layout = find_layout(head, separator)
    if layout is None:
        if text.strip():
            raise other_kind(name, "holds no table of numbers")
        raise InputError(f"{name} is empty. Save it again with its rows.")
    body = text[sum(len(line) + 1 for line in head[: layout.start]) :]
    if "#" in body or "```" in body:
        body = REMARK.sub(lambda line: "" if is_comment(line[0], layout.separator) else line[0], body)
    notes = [
        f"Line {index + 1}, {shown(head[index])}, is not data and was skipped." for index in layout.skipped
    ]
    body, summary = _without_summary(body.rstrip("\n"), layout)
    if summary:
        notes.append(f"Left out as a summary at the end: {listed(summary)}.")

    header = layout.header or []
    if layout.header and len(header) == layout.width - 1 and _has_row_names(head, layout):
        header = ["", *header]
    names = header + [""] * (layout.width - len(header))
    frame = _parse(name, body, layout, names, labels)
    # pandas reports lines as rows only if it keeps the blank ones.
    filled = np.zeros(len(frame), bool)
    for _, values in frame.items():
        filled |= (values.notna() & values.ne("")).to_numpy()
    lines = np.flatnonzero(filled) + layout.start + 1
    frame = frame if filled.all() else frame[filled]

    table = Table(name, named=layout.header is not None, notes=notes, place=lambda row: f"line {lines[row]}")
    for place, (_, values) in enumerate(frame.items()):
        column = names[place] if place < len(names) else ""
        held = (values.notna() & values.ne("")).to_numpy()
        if place >= (len(header) if layout.header else _usual_width(head, layout)) and held.any():
            raise _ragged(name, lines[np.argmax(held)], layout)
        if column or held.any():
            table.add(column, values, layout.mark, is_label(column, labels))
    if layout.separator == SPACES:
        _require_full_lines(name, body, layout, len(table.columns))
    return table


def _data_rows(head: list[str], layout: Layout) -> list[list[str]]:
    lines = (line for line in head[layout.start :][:30] if not is_comment(line, layout.separator))
    return [cells for line in lines if (cells := split(line, layout.separator))]


def _usual_width(head: list[str], layout: Layout) -> int:
    widths = [len(cells) for cells in _data_rows(head, layout)]
    return max(widths, key=lambda width: (widths.count(width), width), default=0)


def _require_full_lines(name: str, body: str, layout: Layout, width: int) -> None:
    """Between spaces, an empty cell leaves no trace but that the later ones move left."""
    for number, line in enumerate(_lines(body), layout.start + 1):
        if 0 < len(split(line, SPACES) if '"' in line else line.split()) < width:
            raise _ragged(name, number, layout, "fewer")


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


def _ragged(name: str, line: int, layout: Layout, more: str = "more") -> InputError:
    if layout.header is not None:
        return InputError(
            f"{name}, line {line}: there are {more} cells than the header has names. Name every column, "
            "write NA for a missing value, and put quotes around a cell that holds the separator."
        )
    return InputError(
        f"{name}, line {line}: the number of values differs from other lines'. If the first line holds a "
        "function's values, use --datatype points_fn (or metric_fn); for the upper triangle of a distance "
        "matrix, --datatype metric."
    )


def _parse(name: str, body: str, layout: Layout, names: list[str], labels: Sequence[str]) -> pd.DataFrame:
    # A few spare columns take trailing separators, and catch rows that are too long.
    first = body.partition("\n")[0]
    width = max(len(names), 0 if layout.separator == SPACES else _width(first, layout.separator)) + 2
    require_size(name, body.count("\n") * width, "would, as a table, take")
    numeric = {place for place in layout.numeric if not is_label(names[place], labels)}
    try:
        with warnings.catch_warnings(action="ignore"):
            return pd.read_csv(
                io.BytesIO(body.encode()),
                sep=r"\s+" if layout.separator == SPACES else layout.separator,
                header=None,
                names=range(width),
                index_col=False,
                dtype={place: str for place in range(width) if place not in numeric},
                na_values=dict.fromkeys(numeric, MISSING),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                decimal=layout.mark or ".",
                float_precision="round_trip",
                low_memory=False,
                engine="c",
            )
    except (pd.errors.ParserError, OverflowError) as error:
        if long := re.search(r"fields in line (\d+)", str(error)):
            raise _ragged(name, int(long[1]) + layout.start, layout) from None
        if quote := re.search(r"starting at row (\d+)", str(error)):
            line = int(quote[1]) + layout.start + 1
            raise InputError(f"{name}, line {line}: a quote is never closed. Close or remove it.") from None
        raise other_kind(name, "cannot be read as a table") from None


def _width(line: str, separator: str) -> int:
    try:
        return len(next(csv.reader([line], delimiter=separator), []))
    except csv.Error:
        return 0
