"""The samples of a cohort: named and labelled, but read only when needed."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from explorer.datasets import Image, MetricSpace, from_array
from explorer.distances import is_sparse
from explorer.errors import InputError
from explorer.filtrations import Filtration
from explorer.formats.parts import Parts
from explorer.formats.reader import interpret, load
from explorer.settings import READING_SETTINGS, Settings


@dataclass(frozen=True)
class Member:
    """`path` and `where` are what opens this sample alone."""

    name: str
    group: str
    unit: str | None
    load: Callable[[], Any] | None = field(default=None, compare=False, repr=False)
    path: Path | None = None
    where: Mapping[str, Any] | None = None
    cause: str | None = None  # why it failed, if it did


def as_data(item: Any, settings: Settings) -> Any:
    if isinstance(item, str | Path | pd.DataFrame):
        return settings.read(item)
    if given := [name for name in READING_SETTINGS if getattr(settings, name)]:
        raise InputError(
            f"{given[0]} applies to files and DataFrames; choose before making an array or dataset."
        )
    return item if isinstance(item, MetricSpace | Image | Filtration) else from_array(item)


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
        return [interpret(stack.part(name), None, None, stack.datatype) for name in stack.sizes]
    single = isinstance(samples, str | Path | pd.DataFrame | Mapping | MetricSpace | Image | Filtration)
    flat = isinstance(samples, np.ndarray) and samples.dtype != object and samples.ndim < 3
    if single or flat or is_sparse(samples):
        raise InputError("Give a list of samples, each an array of points, a DataFrame, a dataset or a file.")
    return list(samples)


def from_lists(items: Sequence[Any], settings: Settings, names: Any, groups: Any, units: Any) -> list[Member]:
    def each(what: str, values: Any) -> list[str]:
        if (
            isinstance(values, str)
            or values is None
            or len(values) != len(items)
            or pd.isna(list(values)).any()
        ):
            raise InputError(
                f"For data in memory, {what} is a list with a label for each of the {len(items)} samples."
            )
        return [str(value) for value in values]

    if (
        len(items) == 1
        and isinstance(items[0], str | Path)
        and stack_in(Path(items[0]), settings.datatype, True)
    ):
        items, settings = as_list(items[0]), replace(settings, datatype=None)
    return [
        Member(name, group, unit, partial(as_data, item, settings))
        for item, name, group, unit in zip(
            items,
            each("sample", range(1, len(items) + 1) if names is None else names),
            each("group", groups),
            [None] * len(items) if units is None else each("unit", units),
            strict=True,
        )
    ]


def distinct(members: list[Member], notes: list[str]) -> list[Member]:
    """Give each sample a name of its own. One that is split between groups is paired with itself."""
    names = Counter(member.name for member in members)
    if max(names.values(), default=1) == 1:
        return members
    if all(member.unit is None for member in members):
        if len({(member.name, member.group) for member in members}) == len(members):
            members = [replace(member, unit=member.name) for member in members]
            notes.append(
                "Some samples are in more than one group, so each sample is a unit, and is paired. "
                "If they only "
                "share names, give each its own."
            )
        else:
            notes.append(
                "Samples of one group that share a name are taken as independent; if not, give --unit."
            )
    for detail in (lambda m: m.path and stem(m.path), lambda m: m.unit, lambda m: m.group):
        details: dict[str, set[Any]] = {}
        for member in members:
            details.setdefault(member.name, set()).add(detail(member))
        members = [
            replace(m, name=f"{m.name} ({detail(m)})") if len(details[m.name]) > 1 else m for m in members
        ]
    names = Counter(member.name for member in members)
    return [replace(m, name=f"{m.name} ({n})") if names[m.name] > 1 else m for n, m in enumerate(members, 1)]


def stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def subsample(data: Any, count: int, seed: int, name: str) -> MetricSpace:
    """`count` of the points. The draw depends on the seed and the sample's name, not on the other samples."""
    if not isinstance(data, MetricSpace):
        raise InputError("Only points and distance matrices can be subsampled to equal counts.")
    if len(data) < count:
        raise InputError(f"It has {len(data):,} points, fewer than the {count:,} to be drawn.")
    random = np.random.default_rng([seed, zlib.crc32(name.encode())])
    return data.subset(np.sort(random.choice(len(data), count, replace=False)))
