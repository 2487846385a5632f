"""A large text table with many columns of measurements, which stay in the file until they are asked for.

Its first lines tell which columns those are. The others are copied out of the file, line for line, and read
as any text table is. So it gives the same values and the same messages, in a small part of the time and
memory.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.unread import Unread, readable
from explorer.errors import InputError
from explorer.formats.source import line_blocks, text_of
from explorer.formats.tables import columns
from explorer.formats.tables.delimited import head_of, table_in
from explorer.formats.tables.layout import SPACES, Layout, find_layout
from explorer.formats.tables.records import written_cells
from explorer.formats.tables.table import FEW_NUMBERS, Table, is_label, tidy
from explorer.modules.kernels.fields import copy_fields
from explorer.progress import Watcher, free_threads, on_threads

LARGE_BYTES, HEAD_BYTES = 20_000_000, 1_000_000
FEWEST_PASSED_OVER = 10
# Row names and words such as "Total" stand in the first two columns, so those are always read.
FIRST = 2
MOST_AT_ONCE = 32


class _Irregular(Exception):
    """The file's lines may not be its rows."""


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@dataclass
class WideFile:
    """`layout` has the whole header.

    `lines` are those of the table's rows, and `waiting` the unread columns.
    """

    path: Path
    name: str
    layout: Layout
    labels: Sequence[str]
    stamp: tuple[int, int]
    waiting: dict[str, int]
    lines: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    faults: dict[str, tuple[int, str]] = field(default_factory=dict)
    _read: dict[str, np.ndarray] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_read": {}}

    def _blocks(self) -> Iterator[bytes]:
        if not self.path.is_file() or _stamp(self.path) != self.stamp:
            raise InputError(f"{self.name} has been changed or moved since it was opened. Open it again.")
        return line_blocks(self.path, self.name)

    def table_of(self, places: Sequence[int]) -> Table:
        """Of the columns at these places, which ascend."""
        whole, is_kept = self.layout, np.isin(np.arange(self.layout.width + 1), [*places, self.layout.width])

        def narrowed(block: bytes) -> bytes:
            out = np.empty(len(block), np.uint8)
            size = copy_fields(np.frombuffer(block, np.uint8), ord(whole.separator), is_kept, out)
            if size < 0:
                raise _Irregular
            return out[:size].tobytes()

        pieces, blocks = [], self._blocks()
        while some := list(islice(blocks, 2 * free_threads())):
            with Watcher():  # the blocks tell how far the file has been read
                pieces += on_threads("", narrowed, some)
        assert whole.header
        layout = replace(
            whole,
            header=[whole.header[place] for place in places],
            width=len(places),
            numeric=frozenset(i for i, place in enumerate(places) if place in whole.numeric),
            model=[whole.model[place] for place in places if place < len(whole.model)],
        )
        text, pieces = text_of(self.name, b"".join(pieces)), []
        return table_in(self.name, text, layout, self.labels)

    def column(self, name: str) -> np.ndarray:
        """Whoever has asked for several will ask for more, so as many again are read with it."""
        if name not in self._read:
            later = [
                own
                for own, place in self.waiting.items()
                if place >= self.waiting[name] and own not in self._read
            ]
            self.read(later[: min(len(self._read) + 1, MOST_AT_ONCE)])
        return self._read[name]

    def read(self, names: Sequence[str]) -> None:
        table = self.table_of([*range(FIRST), *(self.waiting[name] for name in names)])
        rows = pd.Index(table.lines).get_indexer(self.lines)  # −1 for one with none of these columns
        for name in names:
            self._read[name] = np.append(table.columns[name], "" if name in table.faults else np.nan)[rows]
            if name in table.faults:
                row, why = table.faults[name]
                self.faults[name] = int(np.argmax(rows == row)), why

    def cells(self, names: dict[int, str], rows: np.ndarray) -> pd.DataFrame:
        wanted, order = np.unique(self.lines[rows] - 1, return_inverse=True)
        kept, first = [], 0
        for block in self._blocks():
            lines = block.split(b"\n")[:-1]
            kept += [
                lines[line - first] for line in wanted[(first <= wanted) & (wanted < first + len(lines))]
            ]
            first += len(lines)
        body = text_of(self.name, b"\n".join([*kept, b""]) or b"\n")
        return written_cells(
            self.name, body, self.layout, np.arange(len(kept)) + self.layout.start + 1, names, order
        )


def _is_measurement(sample: Table, name: str, labels: Sequence[str]) -> bool:
    """Its values come in no blocks, as those of a column that names slides would."""
    if name in sample.faults or is_label(name, labels) or columns.cell_type([name]):
        return False
    codes = sample.codes(name)
    runs = 1 + np.count_nonzero(np.diff(codes))
    return bool(runs > min(len(codes) / 2, 10 * (codes.max() + 1)))


def read_wide(path: Path, name: str, labels: Sequence[str], parse: Callable[[bytes], object]) -> Table | None:
    """None unless it is such a table. `parse` reads the start of the file as if that were all of it."""
    stamp, head = _stamp(path), next(line_blocks(path, name, HEAD_BYTES))
    try:
        sample = parse(head)
    except InputError:
        return None
    if not isinstance(sample, Table) or sample.lines is None or sample.bare_columns() is not None:
        return None
    layout, names = find_layout(head_of(text_of(name, head))), list(sample.columns)
    assert layout and layout.header
    header, counts = list(map(tidy, layout.header)), Counter(map(tidy, layout.header))
    # With no decimal mark known, each column has a say in what the others' points mean.
    is_plain = (
        layout.separator != SPACES and layout.separator.isascii() and (layout.mark or layout.separator == ",")
    )
    # A matrix of distances is square, and all its columns are needed.
    is_long = stamp[0] / len(head) * len(sample) > 2 * len(names)
    if not (is_plain and is_long and layout.width <= len(header) == len(names)):
        return None
    recognised = sample.recognised()
    waiting = {
        own: place
        for place, own in enumerate(names)
        if place >= FIRST
        and counts[own] == 1
        and own not in (recognised.names if recognised else ())
        and columns.key(own) not in columns.HALO_CORNERS
        and _is_measurement(sample, own, labels)
    }
    if len(waiting) < FEWEST_PASSED_OVER:
        return None
    file = WideFile(
        Path(os.path.abspath(path)),
        name,
        replace(layout, header=names, width=len(names)),
        labels,
        stamp,
        waiting,
    )
    try:
        table = file.table_of([place for place, own in enumerate(names) if own not in waiting])
    except _Irregular:
        return None
    assert table.lines is not None
    file.lines, file.faults, rows = table.lines, table.faults, np.arange(len(table))
    table.columns = readable(
        {own: Unread(file, own, rows) if own in waiting else table.columns[own] for own in names}
    )
    table.passed_over, table.cells = frozenset(waiting), lambda rows: file.cells(dict(enumerate(names)), rows)
    table.measured = frozenset(
        own
        for own in waiting
        if len(values := np.unique(sample.columns[own])) > FEW_NUMBERS or (values % 1 > 0).any()
    )
    return table
