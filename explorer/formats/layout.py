"""Where the table is in a text file: its separator, its header and its first row of data."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass

from explorer.formats import columns
from explorer.formats.numerals import decimal_mark, is_number, is_text

HEAD_LINES = 200
HEAD_CELLS = 20_000
SPACES = " "  # any run of white space
NOTHING = "\x1f"  # the separator of a table with one column
COMMENT = re.compile(r'\s*"?(#(?![A-Z/0]+[!?]|N/A|NV\b)|```)')

Row = tuple[int, list[str]]  # a line's index and its cells


@dataclass(frozen=True)
class Layout:
    separator: str
    header: list[str] | None
    start: int  # the index of the first line of data
    width: int
    numeric: frozenset[int]
    mark: str | None
    skipped: tuple[int, ...]  # lines above the data that are neither header, blank nor comment
    plausible: bool


def split(line: str, separator: str) -> list[str]:
    """One line's cells, without the empty ones at its end."""
    if separator == SPACES:
        line = " ".join(line.split())
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        cells = [line]
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_layout(lines: list[str], known: str | None = None) -> Layout | None:
    """The first separator that gives numbers under a header, or numbers alone."""
    body = [line for line in lines if line.strip() and not COMMENT.match(line)]
    separators = ["\t", ";", "|", ",", SPACES, NOTHING]
    if known:
        separators = [known, NOTHING]
    elif body and (declared := re.fullmatch(r'"?sep=(.)"?\W*', body[0])):
        lines = ["" if line == body[0] else line for line in lines]
        separators = [declared[1], NOTHING]
    elif _is_one_column(body):
        separators = [NOTHING]
    elif body and " " in body[-1].strip() and all(map(is_number, body[-1].split())):
        separators = ["\t", SPACES, ",", NOTHING]  # 1,5 2,5
    found = None
    for separator in separators:
        layout = _layout(lines, separator)
        if layout and layout.plausible:
            return layout
        found = found or layout
    return found


def _is_one_column(body: list[str]) -> bool:
    """A single name over lines like 20,77."""
    return (
        len(body) > 1
        and is_text(body[0])
        and not re.search(r"[,;\t|]", body[0])
        and all(re.fullmatch(r"\s*[+-]?\d+(,\d+)?\s*", line) for line in body[1:])
    )


def _layout(lines: list[str], separator: str) -> Layout | None:
    rows: list[Row] = []
    comments: list[Row] = []
    budget = HEAD_CELLS
    for index, line in enumerate(lines):
        if is_comment(line, separator):
            comments.append((index, split(line.lstrip(" #"), separator)))
        elif cells := split(line, separator):
            rows.append((index, cells))
            if (budget := budget - len(cells)) < 0 and len(rows) > 12:
                break
    if not rows:
        return None
    late = [cells for _, cells in rows[len(rows) // 2 :]]
    width = max(map(len, late))
    if width == 1 and separator != NOTHING:
        return None
    numeric = frozenset(
        column
        for column in range(width)
        if sum(is_number(cell) - is_text(cell) for row in late for cell in row[column : column + 1]) > 0
    )

    def share(cells: list[str], test: Callable[[str], bool]) -> float:
        held = [cell for column, cell in enumerate(cells) if column in numeric]
        return sum(map(test, held)) / max(len(numeric), 1)

    # The header is the best of the lines of words above the first line of numbers.
    first = next(
        (
            place
            for place, (_, cells) in enumerate(rows)
            if share(cells, is_number) > 0.5 and not columns.coordinates(cells)
        ),
        len(rows),
    )
    worded = [
        row
        for row in rows[:first]
        if columns.coordinates(row[1])
        or (share(row[1], is_text) > 0.5 and len(row[1]) >= min(width, 2))
        or (len(row[1]) == width - 1 > 1 and all(map(is_text, row[1])))
        or (len(row[1]) >= width > 1 and not any(map(is_number, row[1])) and is_text(row[1][-1]))
    ]
    if not worded:
        end = rows[first][0] if first < len(rows) else len(lines)
        worded = [row for row in comments if row[0] < end and _names_columns(row[1], width)][-1:]
    if not worded and _counts_columns(rows):
        worded = rows[:1]
    header = max(
        worded,
        key=lambda row: (bool(columns.coordinates(row[1])), sum(map(bool, row[1]))),
        default=None,
    )
    if not numeric and not (header and columns.coordinates(header[1])):
        return None

    # A row with no number at all, just under the header, holds units; above it, a title.
    below = [row for row in rows if header is None or row[0] > header[0]]
    start = next(
        (
            index
            for index, cells in below
            if (share(cells, is_number) > 0 and (header or not is_text(cells[0]) or 0 not in numeric))
            or (header and share(cells, is_text) == 0 and not all(cell in "-" for cell in cells))
        ),
        len(lines),
    )
    mark = decimal_mark(
        cell
        for index, cells in rows
        if index >= start
        for column, cell in enumerate(cells)
        if column in numeric
    )
    return Layout(
        separator,
        header[1] if header else None,
        start,
        max([width] + [len(cells) for index, cells in rows if index >= start]),
        numeric,
        mark,
        tuple(row[0] for row in rows if row[0] < start and row is not header),
        plausible=header is not None or len(numeric) == width,
    )


def is_comment(line: str, separator: str) -> bool:
    """Whether a line is a remark. A row whose first cell is like #12 or #N/A is not."""
    if not COMMENT.match(line):
        return False
    return (
        separator == SPACES
        or not any(map(is_number, split(line, separator)[1:]))
        or (line.lstrip().startswith("# "))
    )


def _names_columns(cells: list[str], width: int) -> bool:
    """A header written as a comment, as by numpy.savetxt."""
    return len(cells) == width and columns.coordinates(cells) is not None


def _counts_columns(rows: list[Row]) -> bool:
    """Whether the first row is 0, 1, 2, ..., which pandas writes over columns with no names."""
    cells = rows[0][1]
    if cells[0] == "":
        return cells[1:] in ([str(n + base) for n in range(len(cells) - 1)] for base in (0, 1))
    return (
        cells == [str(n) for n in range(len(cells))]
        and len(rows) > 10
        and not any(cell.lstrip("-").isdigit() for _, row in rows[1:] for cell in row)
    )
