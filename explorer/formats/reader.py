"""From a path to what it holds. The kind of file is told from its first bytes, not from its name."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from explorer.datasets import Dataset
from explorer.errors import InputError
from explorer.filtrations import Filtration
from explorer.formats import arrays, columns, images, last_file, rivet, scc, spreadsheets
from explorer.formats.delimited import read_delimited
from explorer.formats.h5ad import read_h5ad
from explorer.formats.images import Picture
from explorer.formats.source import contents, decode, first_bytes, other_kind, shown
from explorer.formats.table import Table, from_frame
from explorer.progress import report

Source: TypeAlias = str | Path | pd.DataFrame

DATATYPES = (*rivet.DATATYPES, "scc2020", "image")
TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
FOREIGN = (
    b"%PDF",
    b"\xff\xd8\xff",
    b"GIF8",
    b"\xd0\xcf\x11\xe0",
    b"BZh9",
    b"\xfd7zXZ",
    b"\x80\x04",
    b"\x80\x05",
)


@dataclass(frozen=True)
class Description:
    """What a file offers to choose from. For an image, `numeric` and `coordinates` name channels."""

    kind: str
    datatype: str | None = None
    datatypes: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    categories: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    coordinates: tuple[str, ...] | None = None
    cell_type: str | None = None
    slide: str | None = None


@dataclass(frozen=True)
class Text:
    """A RIVET or scc2020 file, not yet parsed."""

    name: str
    text: str
    datatype: str
    choices: tuple[str, ...] = ()


def load(path: Source, datatype: str | None = None, labels: Sequence[str] = ()) -> Table | Picture | Text:
    """`labels` are columns whose values are names, and are kept as they are written."""
    if datatype not in (None, *DATATYPES):
        raise InputError(f"datatype must be one of {', '.join(DATATYPES)}, not {shown(datatype)}.")
    found: Table | Picture | Text
    if isinstance(path, pd.DataFrame):
        indexed = any(name is not None and name not in path for name in path.index.names)
        found = from_frame("The table", path.reset_index(allow_duplicates=True) if indexed else path, labels)
    elif not isinstance(path, str | os.PathLike):
        raise InputError(
            "read takes a path or a DataFrame. For an array, use PointCloud, DistanceMatrix or Image."
        )
    else:
        file = Path(path)
        report(f"Reading {file.name}")
        found = last_file.parsed(file, (datatype, *labels), lambda: _open(file, datatype, labels))
    if isinstance(found, Table):
        found.add_halo_centres()
    allowed = {Table: ("points", "metric"), Picture: ("image",), Text: DATATYPES[:-1]}[type(found)]
    if datatype not in (None, *allowed):
        raise InputError(
            f"{found.name} cannot be read as {datatype}. Its datatype is {' or '.join(allowed)}."
        )
    return found


def _open(path: Path, datatype: str | None, labels: Sequence[str]) -> Table | Picture | Text:
    hdf5 = first_bytes(path).startswith(b"\x89HDF")
    return read_h5ad(path, labels) if hdf5 else _load(path.name, contents(path), datatype, labels)


def _load(name: str, data: bytes, datatype: str | None, labels: Sequence[str]) -> Table | Picture | Text:
    if data.startswith(b"\x93NUMPY"):
        array = arrays.read_array(name, data)
        if array.ndim == 3 or (datatype == "image" and not array.dtype.names):
            return images.array_picture(name, array)
        return arrays.array_table(name, array, labels)
    if data.startswith(b"\x89PNG"):
        return images.read_png(name, data)
    if data.startswith(TIFF):
        return images.read_tiff(name, data)
    if data.startswith(b"PK\3\4"):
        return spreadsheets.read_workbook(name, data, labels)
    if data.startswith(b"PAR1") and b"\0" in data[-8:]:
        return spreadsheets.read_parquet(name, data, labels)
    if data.startswith(FOREIGN):
        raise other_kind(name)
    text = decode(name, data)
    del data
    if text[:1000].lstrip().startswith(("{", "[{", "[[", "<?xml", "<!", "<html", "<svg")):
        raise other_kind(name)
    if scc.is_scc(name, text):
        return Text(name, text, "scc2020")
    if declared := rivet.declared_datatype(name, text):
        return Text(name, text, datatype or declared)
    if datatype in ("points_fn", "metric_fn", "bifiltration", "firep"):
        return Text(name, text, datatype, rivet.DATATYPES)
    if datatype == "metric":
        try:
            table = read_delimited(name, text, labels)
        except InputError:
            return Text(name, text, datatype, rivet.DATATYPES)
        return table if table.named or table.is_full_square() else Text(name, text, datatype, rivet.DATATYPES)
    return read_delimited(name, text, labels)


def is_matrix(table: Table, datatype: str | None, coordinates: Sequence[str] | None = None) -> bool:
    return datatype == "metric" or (datatype is None and coordinates is None and table.looks_like_distances())


def read(
    path: Source,
    *,
    coordinates: Sequence[str] | None = None,
    where: Mapping[str, Any] | None = None,
    datatype: str | None = None,
) -> Dataset | Filtration:
    """The points, distances or image in a file; for RIVET and scc2020, the filtration that it describes.

    `coordinates` names columns of a table, or channels of an image. `where` keeps the rows in which
    each column has the given value, or one of a list. `datatype` says what bare numbers mean.
    """
    if not isinstance(where, Mapping | None):
        raise InputError(
            f'where maps columns to values, such as {{"Celltype": "CD8"}}; it was {shown(where)}.'
        )
    return interpret(load(path, datatype, [str(name) for name in where or ()]), coordinates, where, datatype)


def interpret(
    found: Table | Picture | Text,
    coordinates: Sequence[str] | None,
    where: Mapping[str, Any] | None,
    datatype: str | None,
) -> Dataset | Filtration:
    if isinstance(coordinates, str):
        coordinates = [name.strip() for name in coordinates.split(",")]
    if isinstance(found, Table) and not is_matrix(found, datatype, coordinates):
        rows, in_force, notes = found.select(where)
        if datatype is None and coordinates is None and len(found) > 1 and found.square():
            notes.append("The table is square, and is read as points. For distances, use --datatype metric.")
        cloud = found.cloud(coordinates, rows, in_force, notes)
        if found.square():
            cloud.settings["datatype"] = "points"
        return cloud
    if where:
        raise InputError(f"{found.name} is not a table of points, so `where` has no rows to choose. Drop it.")
    if isinstance(found, Picture):
        return found.image(coordinates)
    if coordinates is not None:
        raise InputError(
            f"{found.name} is not a table of points, so it has no coordinates to choose. Drop them."
        )
    if isinstance(found, Table):
        guess = "The table is square, and is read as distances. For points, use --datatype points."
        return found.matrix([] if datatype else [guess])
    if found.datatype == "scc2020":
        return scc.read_scc(found.name, found.text)
    return rivet.read_rivet(found.name, found.text, datatype)


def describe(path: Source, datatype: str | None = None) -> Description:
    """What the menus for this file should offer. It never asks for a choice."""
    try:
        found = load(path, datatype)
    except InputError as error:
        if "--datatype points_fn" in str(error):
            return Description("filtration", None, rivet.DATATYPES)
        raise
    if isinstance(found, Text):
        kind = "matrix" if found.choices and found.datatype == "metric" else "filtration"
        return Description(kind, found.datatype, found.choices)
    if isinstance(found, Picture):
        return Description("image", "image", numeric=tuple(found.names), coordinates=found.varying())
    choices = ("points", "metric") if found.square() else ()
    if is_matrix(found, datatype):
        return Description("matrix", "metric", choices)
    recognised, categories, slide = found.recognised(), found.categories(), found.slide()
    if slide is not None:
        categories[slide] = found.counts(slide)
    return Description(
        "table",
        "points",
        choices,
        tuple(found.numeric),
        categories,
        recognised.names if recognised else None,
        columns.cell_type(categories),
        slide,
    )
