"""Samples that are given one by one: as arrays, DataFrames, datasets, modules, landscapes or files."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from explorer.data import Image, from_array
from explorer.data.dataset import Dataset
from explorer.data.distances import is_sparse
from explorer.data.graph import is_networkx
from explorer.errors import InputError
from explorer.filtrations import Cubical, Filtration
from explorer.formats.parts import Parts
from explorer.formats.reader import interpret, load
from explorer.formats.saved import is_saved_landscape, read_landscape
from explorer.formats.tables import columns
from explorer.formats.tables.options import ReadOptions
from explorer.formats.tables.selection import select
from explorer.formats.tables.table import Table
from explorer.modules import Module
from explorer.recipe import READING_SETTINGS, Settings
from explorer.study.given import GivenModule
from explorer.study.labels import IF_NO_UNIT, is_unknown, unit_column, unit_column_of
from explorer.study.samples import ONE_GROUP, Sample, file_names
from explorer.study.study import LabelRequest, Labels, Study
from explorer.words import named, say


def as_data(item: Any, settings: Settings) -> Any:
    if isinstance(item, xr.DataArray) and item.dims[:1] == ("k",):
        return item
    if isinstance(item, str | Path) and is_saved_landscape(Path(item)):
        return read_landscape(item)
    if isinstance(item, str | Path | pd.DataFrame):
        return settings.read(item)
    if given := [name for name in READING_SETTINGS if getattr(settings, name)]:
        raise InputError(named(given[0]) + " applies to files and DataFrames, and not to arrays or datasets.")
    if isinstance(item, Module):
        return GivenModule.under(item, settings)
    if isinstance(item, np.ndarray) and (item.ndim > 2 or settings.filtration == Cubical.name):
        item = Image(item[None] if item.ndim == 2 else item)
    if isinstance(item, Filtration):
        return settings.place(item.with_defaults())  # it chose its own settings, as a file may
    return settings.place(item if isinstance(item, Dataset) else from_array(item))


def stack_in(path: Path, datatype: str | None, alone: bool) -> Parts | None:
    """The samples in a .npy file with three axes."""
    try:
        found = load(path, datatype) if path.name.lower().removesuffix(".gz").endswith(".npy") else None
    except InputError:
        return None  # it fails by name, when it is read as one sample
    if not isinstance(found, Parts):
        return None
    # Among other files, three numbers to a row may as well be the colours of an image.
    if found.datatype is None and (alone or len(found.part("1").columns) < 3):
        return replace(found, datatype="points")
    return found if found.datatype else None


def as_list(samples: Any) -> list[Any]:
    """One sample, taken for many, would make a sample of each of its rows or columns."""
    if isinstance(samples, str | Path) and (stack := stack_in(Path(samples), None, alone=True)):
        return [interpret(stack.part(name), ReadOptions(datatype=stack.datatype)) for name in stack.sizes]
    single = isinstance(samples, str | Path | pd.DataFrame | Mapping | Dataset | Filtration | Module)
    flat = isinstance(samples, np.ndarray) and samples.dtype != object and samples.ndim < 3
    if is_sparse(samples):
        raise InputError("A sparse matrix holds the distances of one sample; give a list of samples.")
    if single or flat or is_networkx(samples) or not np.iterable(samples):
        raise InputError("Give a list of samples: arrays of points, DataFrames, datasets, modules or files.")
    return list(samples)


def _labels(role: str, labels: Labels, count: int) -> list[str]:
    given = [] if isinstance(labels, str | None) else list(labels)
    texts = [str(label) for label in given if pd.notna(label)]
    if not len(texts) == len(given) == count or (role == "unit" and any(map(is_unknown, texts))):
        raise InputError(f"In memory, {role} is a list with a label for each of the {count} samples.")
    return texts


def listed_samples(items: Sequence[Any], settings: Settings, names: Labels = None) -> list[Sample]:
    """Files are named after themselves, and other samples are numbered."""
    are_files = all(isinstance(item, str | Path) for item in items)
    if are_files and len(items) == 1 and stack_in(Path(items[0]), settings.datatype, alone=True):
        items, settings, are_files = as_list(items[0]), settings.replace(datatype=None), False
    if names is None:
        names = file_names(list(map(Path, items))) if are_files else range(1, len(items) + 1)
    return [
        Sample(name, load=partial(as_data, item, settings))
        for name, item in zip(_labels("sample", names, len(items)), items, strict=True)
    ]


def _units_in(item: Any, settings: Settings, column: str | None) -> tuple[str | None, set[str]]:
    """The column of one sample that names its unit, and the units that it names."""
    if isinstance(item, Dataset):
        held = {
            name: {str(value).removesuffix(".0") for value in np.unique(item.variables[name])}
            for name in item.variables
            if name == column or columns.names_patients(name)
        }
        column = column or unit_column(held, len(item))
        return column, held.get(column or "", set())
    if isinstance(item, str | Path | pd.DataFrame):
        with suppress(InputError):  # it fails by name, when it is read
            table = load(item, settings.datatype, [*settings.reading.labels, column or ""], settings.sheet)
            if isinstance(table, Table) and (name := table.find(column) if column else unit_column_of(table)):
                rows = select(table, settings.where, np.arange(len(table)))[0]
                return name, set(table.counts(name, rows) or table.counts(name))
    return column, set()


def _with_own_units(
    samples: list[Sample], items: Sequence[Any], settings: Settings, given: str | None
) -> tuple[list[Sample], str | None]:
    """With the units that a column of theirs names; and that column."""
    held = [_units_in(item, settings, given) for item in items]
    column = next((name for name, _ in held if name), None)
    if column is None:
        return samples, None
    cause = say("It needs one value in column {}, which names the units.{}", column, IF_NO_UNIT)
    known = [[unit for unit in units if not is_unknown(unit)] for _, units in held]
    return [
        replace(sample, unit=units[0]) if len(units) == 1 else sample.failing(cause)
        for sample, units in zip(samples, known, strict=True)
    ], column


def study_of_items(items: Sequence[Any], settings: Settings, request: LabelRequest) -> Study:
    for name in request.variables.columns:
        raise InputError(f"A list of samples has no column {name!r}. Give its values as a list.")
    samples, column = listed_samples(items, settings, request.sample), None
    count = len(samples)
    groups = [ONE_GROUP] * count if request.group is None else _labels("group", request.group, count)
    samples = [replace(sample, group=group) for sample, group in zip(samples, groups, strict=True)]
    if not isinstance(request.unit, str | None):
        units = _labels("unit", request.unit, count)
        samples = [replace(sample, unit=unit) for sample, unit in zip(samples, units, strict=True)]
    elif not request.has_no("unit") and len(items) == count:
        samples, column = _with_own_units(samples, items, settings, request.unit)
    inputs = [Path(item).name if isinstance(item, str | Path) else "data in memory" for item in items]
    roles, sources = {"unit": column} if column else {}, dict.fromkeys(("sample", "group", "unit"), "list")
    return Study(samples, request, list(dict.fromkeys(inputs)), columns=roles, sources=sources)
