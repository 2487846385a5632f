"""Results to files, with their settings and a format version."""

import json
import re
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import pandas as pd

from explorer.formats.outputs import check_output, replacing
from explorer.landscapes.attributes import described, stored_names

if TYPE_CHECKING:
    from xarray import DataArray

FORMAT_VERSION = 1
LANDSCAPE_SUFFIXES = (".npz", ".nc", ".csv")
# A number with a sign is none.
FORMULA = re.compile(r"(?![+-][.,]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?( ?%)?\Z)(\s*[=+\-@]|[\t\r])")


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
    """Save landscapes with their settings.

    Parameters
    ----------
    landscape : xarray.DataArray
        As `Module.landscape` gives it.
    path : path
        Ending in .npz, .nc or .csv.
    force : bool
        Replace a file even if this program did not write it.
    """
    path = check_output(path, LANDSCAPE_SUFFIXES, force=force)
    with replacing(path) as file:
        {".npz": _npz, ".nc": _netcdf, ".csv": _csv}[path.suffix.lower()](landscape, file)


def _settings(landscape: "DataArray") -> str:
    return json.dumps(described(landscape, FORMAT_VERSION))


def _label(values: "DataArray") -> str:
    """A Hilbert or rank function is saved as a landscape is, with no k and under its own name."""
    return "landscape" if values.dims[0] == "k" else str(values.name)


def _npz(landscape: "DataArray", file: BinaryIO) -> None:
    names = stored_names(landscape, r"[/\\\0]")
    arrays: dict[str, Any] = {
        name: landscape[dimension].values for name, dimension in zip(names, landscape.dims, strict=True)
    }
    arrays |= {
        "axes": names[_label(landscape) == "landscape" :],
        "settings": _settings(landscape),
        "format_version": FORMAT_VERSION,
    }
    # numpy.savez takes names as keywords, and an axis may be called "allow_pickle".
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in {_label(landscape): landscape.values, **arrays}.items():
            with archive.open(name + ".npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def _netcdf(landscape: "DataArray", file: BinaryIO) -> None:
    from explorer.landscapes.array import for_netcdf

    file.write(for_netcdf(landscape.rename("landscape")).to_netcdf(engine="scipy"))


def _csv(landscape: "DataArray", file: BinaryIO) -> None:
    """One row a value. The settings fill one cell, so that any program reads the file as a plain table."""
    nodes = np.meshgrid(*(landscape[dimension].values for dimension in landscape.dims), indexing="ij")
    table = pd.DataFrame(
        {name: n.ravel() for name, n in zip(stored_names(landscape, r"\0"), nodes, strict=True)}
    )
    table[_label(landscape)] = landscape.values.ravel()
    table["settings"] = pd.Series([_settings(landscape)], dtype=object)
    file.write(write_table(table).encode())
