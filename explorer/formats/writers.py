"""Results to files, with their settings and a format version."""

import json
import math
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import pandas as pd

from explorer.formats.outputs import check_output, replacing

if TYPE_CHECKING:
    from xarray import DataArray

FORMAT_VERSION = 1
LANDSCAPE_SUFFIXES = (".npz", ".nc", ".csv")
# A number with a sign is none.
FORMULA = re.compile(r"(?![+-][.,]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?( ?%)?\Z)(\s*[=+\-@]|[\t\r])")


def jsonable(value: Any) -> Any:
    """Plain JSON has no infinity or NaN: they become "inf" and null."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def write_table(table: pd.DataFrame) -> str:
    """CSV text in which a spreadsheet takes no name or value for a formula."""

    def as_text(value: Any) -> Any:
        return "'" + value if isinstance(value, str) and FORMULA.match(value) else value

    safe = table.copy()
    for place, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biuf":
            safe.isetitem(place, table.iloc[:, place].astype(object).map(as_text))
    return safe.to_csv(
        index=False, header=[as_text(str(name)) for name in table.columns], lineterminator="\r\n"
    )


def write_landscape(landscape: "DataArray", path: str | Path, *, force: bool = False) -> None:
    path = check_output(path, LANDSCAPE_SUFFIXES, force=force)
    described = {**landscape.attrs, "axes": landscape.dims[1:], "format_version": FORMAT_VERSION}
    settings = json.dumps(jsonable(described))
    with replacing(path) as file:
        {".npz": _npz, ".nc": _netcdf, ".csv": _csv}[path.suffix.lower()](landscape, settings, file)


def _names(landscape: "DataArray", forbidden: str) -> list[str]:
    """The names of the dimensions, changed only where the format cannot hold them."""
    names = ["landscape", "settings", "axes", "format_version"]
    for dimension in landscape.dims:
        name = re.sub(forbidden, "_", str(dimension))
        while name in names:
            name += "_"
        names.append(name)
    return names[4:]


def _npz(landscape: "DataArray", settings: str, file: BinaryIO) -> None:
    names = _names(landscape, r"[/\\\0]")
    arrays: dict[str, Any] = {
        name: landscape[dimension].values for name, dimension in zip(names, landscape.dims, strict=True)
    }
    arrays |= {"axes": names[1:], "settings": settings, "format_version": FORMAT_VERSION}
    # numpy.savez takes names as keywords, and an axis may be called "allow_pickle".
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in {"landscape": landscape.values, **arrays}.items():
            with archive.open(name + ".npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def _netcdf(landscape: "DataArray", settings: str, file: BinaryIO) -> None:
    from xarray import DataArray

    names = _names(landscape, r"[^A-Za-z0-9_]")
    attrs: dict[str, Any] = {"settings": settings}
    for key, value in json.loads(settings).items():
        if key in ("weights", "max_scale"):
            attrs[key] = np.asarray(value, float)
        elif type(value) in (float, str) or (type(value) is int and abs(value) < 2**31):
            attrs[key] = value
        elif value is not None:
            attrs[key] = json.dumps(value)
    coords = {
        name: (name, landscape[dimension].values, {"long_name": str(dimension)})
        for name, dimension in zip(names, landscape.dims, strict=True)
    }
    file.write(DataArray(landscape.values, coords, names, "landscape", attrs).to_netcdf(engine="scipy"))


def _csv(landscape: "DataArray", settings: str, file: BinaryIO) -> None:
    """One row a value. The settings fill one cell, so that any program reads the file as a plain table."""
    nodes = np.meshgrid(*(landscape[dimension].values for dimension in landscape.dims), indexing="ij")
    table = pd.DataFrame({name: n.ravel() for name, n in zip(_names(landscape, r"\0"), nodes, strict=True)})
    table["landscape"] = landscape.values.ravel()
    table["settings"] = pd.Series([settings], dtype=object)
    file.write(write_table(table).encode())
