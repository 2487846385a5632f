"""Where the table is in a text file: its separator, its header and its first row of data."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import dropwhile

from explorer.formats import columns
from explorer.formats.numerals import decimal_mark, is_number, is_text

HEAD_LINES = 200
HEAD_CELLS = 20_000
SPACES = " "  # any run of white space
NOTHING = "\x1f"  # the separator of a table with one column
COMMENT = re.compile(r'\s*"?(#(?![A-Z/0]+[!?]|N/A|NV\b)|```)')

DIGITS = re.compile(r"(?<![\w^/])\d")  # a number, and not the 8 of CD8 or the 2 of µm^2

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
    elif (
        body
        and " " in body[-1].strip()
        and all(is_number(word) and word[-1] != "," for word in body[-1].split())
    ):
        separators = ["\t", SPACES, ",", NOTHING]  # 1,5 2,5
    found = None
    for separator in separators:
        layout = None if found and separator == NOTHING else _layout(lines, separator)
        if layout and layout.plausible:
            return layout
        found = found or layout
    return found


def _is_one_column(body: list[str]) -> bool:
    """A single name, perhaps under a title, over lines like 20,77."""
    values = list(dropwhile(lambda line: is_text(line) and not re.search(r"[,;\t|]", line), body))
    return 0 < len(values) < len(body) and all(
        re.fullmatch(r"\s*[+-]?\d+(,\d+)?\s*", line) for line in values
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
    if width == 1 and separator != NOTHING and not _all_end_with(lines, rows, separator):
        return None
    numeric = frozenset(
        column
        for column in range(width)
        if sum(is_number(cell) - is_text(cell) for row in late for cell in row[column : column + 1]) > 0
    )

    def share(cells: list[str], test: Callable[[str], bool]) -> float:
        held = [cell for column, cell in enumerate(cells) if column in numeric]
        return sum(map(test, held)) / max(len(numeric), 1)

    def has_words(cells: list[str]) -> bool:
        return share(cells, _is_word) > 0 or columns.coordinates(cells) is not None

    # The header is the best of the lines of words above the first line of numbers.
    numbers = (index for index, cells in rows if share(cells, is_number) > 0.5 and not has_words(cells))
    end = next(numbers, len(lines))
    worded = [
        (index, cells)
        for index, cells in rows
        if index < end
        and (
            columns.coordinates(cells)
            or (
                share(cells, is_text) > 0.5
                and len(cells) >= min(width, 2)
                and (has_words(cells) or width > 1)
            )
            or (len(cells) >= width and (width > 2 or not cells[0]) and has_words(cells))
            or (len(cells) >= width - 1 > 1 and all(map(is_text, cells)))
        )
    ]
    if not worded:
        worded = [row for row in comments if row[0] < end and _names_columns(row[1], width)][-1:]
    if not worded and _counts_columns(rows):
        worded = rows[:1]
    filled = {index for index, _ in rows}
    header = max(
        worded,
        key=lambda row: (
            bool(columns.coordinates(row[1])),
            sum(map(bool, row[1])),
            row[0] + 1 in filled,
            -len(row[1][0]) * (width == 1),
        ),
        default=None,
    )
    if not numeric and not (header and columns.coordinates(header[1])):
        return None

    def is_data(cells: list[str]) -> bool:
        """Not a title, nor units under the header. A spoilt number is data, so that it is reported."""
        if header is None:
            return (
                any(map(DIGITS.search, cells))
                and not (_is_word(cells[0]) and 0 in numeric)
                and (share(cells, is_number) > 0 or len(cells) == width > 1)
            )
        held = [cell for column, cell in enumerate(cells) if column in numeric]
        return any(map(DIGITS.search, held)) or not (has_words(cells) or all(cell in "-" for cell in cells))

    start = next((i for i, cells in rows if (header is None or i > header[0]) and is_data(cells)), len(lines))
    mark = decimal_mark(
        cell
        for index, cells in rows
        if index >= start
        for column, cell in enumerate(cells)
        if column in numeric
    )
    width = max([width] + [len(cells) for index, cells in rows if index >= start])
    names = header[1] if header else None
    if header and names and separator != SPACES:
        # Separators at the header's end stand for columns with no name.
        line = lines[header[0]]
        names = names + [""] * min(len(line) - len(line.rstrip(separator)), width - len(names))
    return Layout(
        separator,
        names,
        start,
        width,
        numeric,
        mark,
        tuple(row[0] for row in rows if row[0] < start and row != header),
        plausible=header is not None or len(numeric) == max(map(len, late)),
    )


def _is_word(cell: str) -> bool:
    return is_text(cell) and not DIGITS.search(cell)


def is_comment(line: str, separator: str) -> bool:
    """Whether a line is a remark. A row whose first cell is like #12 or #N/A is not."""
    if not COMMENT.match(line):
        return False
    return (
        separator == SPACES
        or not any(map(is_number, split(line, separator)[1:]))
        or (line.lstrip().startswith("# "))
    )


def _all_end_with(lines: list[str], rows: list[Row], separator: str) -> bool:
    return separator != SPACES and all(lines[index].endswith(separator) for index, _ in rows)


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
