"""The kinds of file that are read. Each is told from its content, not from its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, NoReturn

from explorer import limits
from explorer.data import Dataset
from explorer.errors import InputError
from explorer.filtrations import Filtration
from explorer.formats import arrays
from explorer.formats.bundles import XENIUM, is_store, is_xenium
from explorer.formats.description import Content, Description
from explorer.formats.images import pictures
from explorer.formats.source import (
    RIVET_DATATYPES,
    ZIP,
    contents,
    first_bytes,
    other_kind,
    require_unpacked_size,
    text_of,
)
from explorer.formats.tables import spreadsheets, wide
from explorer.formats.tables.delimited import read_delimited
from explorer.formats.tables.h5ad import read_h5ad
from explorer.formats.tables.options import ReadOptions
from explorer.formats.tables.spatialdata import read_store
from explorer.formats.tables.table import Table
from explorer.formats.tables.xenium import read_xenium
from explorer.formats.topology import edge_lists, graphml, graphs, matrices, rivet, scc, triangles

Found = Table | Content

TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
PICKLES = (b"\x80\x04", b"\x80\x05")
FOREIGN = (b"%PDF", b"\xff\xd8\xff", b"GIF8", b"\xd0\xcf\x11\xe0", b"BZh9", b"\xfd7zXZ", *PICKLES)
ONLY_RIVET = ("points_fn", "metric_fn", "bifiltration", "firep")
MARKUP = ("{", "[{", "[[", "<?xml", "<!", "<html", "<svg")


@dataclass
class File:
    """With what the user said of it. `labels` are columns whose values are kept as they are written."""

    path: Path
    name: str
    datatype: str | None
    labels: Sequence[str]
    sheet: str | None

    @cached_property
    def data(self) -> bytes:
        return contents(self.path)

    @cached_property
    def text(self) -> str:
        text = text_of(self.name, self.data)
        del self.data  # the readers of bytes come first, and a large table needs the memory
        return text


@dataclass
class Text(Content):
    """A RIVET or scc2020 file, not yet parsed."""

    name: str
    text: str
    datatype: str
    choices: tuple[str, ...] = ()
    datatypes = (*RIVET_DATATYPES, "scc2020")

    def read(self, options: ReadOptions) -> Dataset | Filtration:
        self._refuse_table_options(options)
        if self.datatype == "scc2020":
            return scc.read_scc(self.name, self.text)
        return rivet.read_rivet(self.name, self.text, options.datatype)

    def describe(self, options: ReadOptions) -> Description:
        kind = "matrix" if self.choices and self.datatype == "metric" else "filtration"
        return Description(kind, self.datatype, self.choices)


class Reader(NamedTuple):
    """`read` may still pass the file on, by returning None."""

    tells: Callable[[File], object]
    read: Callable[[File], Found | None]


def _starts(*signatures: bytes) -> Callable[[File], bool]:
    return lambda file: file.data.startswith(signatures)


def _refuse(file: File) -> NoReturn:
    raise other_kind(file.name)


def _declared_rivet(file: File) -> Text | None:
    declared = rivet.declared_datatype(file.name, file.text)
    return Text(file.name, file.text, file.datatype or declared) if declared else None


def _table_of_distances(file: File) -> Table | None:
    """Rows that are broken anywhere are left to RIVET's reader."""
    try:
        table = read_delimited(file.name, file.text, file.labels)
    except InputError:
        return None
    return table if table.named or matrices.has_a_form(table) else None


def _is_large(file: File) -> bool:
    return (
        "data" not in vars(file)
        and file.datatype in (None, "points")
        and file.path.stat().st_size > wide.LARGE_BYTES
    )


def _wide_table(file: File) -> Table | None:
    def parse_head(head: bytes) -> Found:
        start = replace(file)
        start.data = head
        return parse(start)

    require_unpacked_size(file.path, limits.MAX_FILE_BYTES)
    return wide.read_wide(file.path, file.name, file.labels, parse_head)


# The first to take a file reads it.
READERS = (
    Reader(lambda f: is_xenium(f.path), lambda f: read_xenium(f.path, f.name, f.labels)),
    Reader(
        lambda f: f.name == XENIUM and f.path.is_file(),
        lambda f: read_xenium(f.path.parent, f.name, f.labels),
    ),
    Reader(lambda f: is_store(f.path), lambda f: read_store(f.path, f.name, f.labels, f.sheet)),
    Reader(lambda f: first_bytes(f.path).startswith(b"\x89HDF"), lambda f: read_h5ad(f.path, f.labels)),
    Reader(
        lambda f: f.datatype in (None, "graph") and graphs.is_collection(f.path),
        lambda f: graphs.read_collection(f.path),
    ),
    Reader(_is_large, _wide_table),
    Reader(_starts(b"\x93NUMPY"), lambda f: arrays.read_npy(f.name, f.data, f.datatype, f.labels)),
    Reader(_starts(b"\x89PNG"), lambda f: pictures.read_png(f.name, f.data)),
    Reader(_starts(*TIFF), lambda f: pictures.read_tiff(f.name, f.data, f.datatype)),
    Reader(lambda f: triangles.is_sparse(f.name, f.data), lambda f: triangles.read_sparse(f.name, f.data)),
    Reader(_starts(ZIP), lambda f: spreadsheets.read_workbook(f.name, f.data, f.labels, f.sheet)),
    Reader(
        lambda f: f.data.startswith(b"PAR1") and b"\0" in f.data[-8:],
        lambda f: spreadsheets.read_parquet(f.name, f.data, f.labels),
    ),
    Reader(_starts(*FOREIGN), _refuse),
    Reader(lambda f: graphml.is_graphml(f.text), lambda f: graphml.read_graphml(f.name, f.text)),
    Reader(lambda f: f.text[:1000].lstrip().startswith(MARKUP), _refuse),
    Reader(lambda f: scc.is_scc(f.name, f.text), lambda f: Text(f.name, f.text, "scc2020")),
    Reader(lambda f: rivet.declared_datatype(f.name, f.text), _declared_rivet),
    Reader(
        lambda f: f.datatype == "graph" or (f.datatype is None and edge_lists.is_edge_list(f.name, f.text)),
        lambda f: edge_lists.read_edge_list(f.name, f.text),
    ),
    Reader(
        lambda f: f.datatype not in ("points", "series", *ONLY_RIVET),
        lambda f: triangles.read_triangle(f.name, f.text, 2 if f.datatype else 3),
    ),
    Reader(lambda f: f.datatype == "metric", _table_of_distances),
    Reader(
        lambda f: f.datatype in ("metric", *ONLY_RIVET),
        lambda f: Text(f.name, f.text, str(f.datatype), RIVET_DATATYPES),
    ),
)


def parse(file: File) -> Found:
    """A file that no reader takes is a table of delimited text."""
    for reader in READERS:
        if reader.tells(file) and (found := reader.read(file)) is not None:
            return found
    return read_delimited(file.name, file.text, file.labels)
