"""The samples of a cohort, from files, a table or memory: named and labelled, but read only when needed."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from explorer.datasets import Image, MetricSpace, PointCloud
from explorer.errors import InputError
from explorer.filtrations import FUNCTIONS, Filtration
from explorer.formats import columns
from explorer.formats.reader import interpret, is_matrix, load
from explorer.formats.sheets import read_labels
from explorer.formats.source import SUFFIXES, listed, shown
from explorer.formats.table import Table
from explorer.settings import Settings

NO_LABEL = ("", "#N/A", "NA", "NaN", "nan")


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


def as_data(item: Any) -> Any:
    return item if isinstance(item, MetricSpace | Image | Filtration) else PointCloud(item)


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

    return [
        Member(name, group, unit, partial(settings.read if isinstance(item, str | Path) else as_data, item))
        for item, name, group, unit in zip(
            items,
            each("sample", range(1, len(items) + 1) if names is None else names),
            each("group", groups),
            [None] * len(items) if units is None else each("unit", units),
            strict=True,
        )
    ]


def expand(paths: Iterable[str | Path], but: Path | None, notes: list[str]) -> list[Path]:
    """The files named, and those in the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        inside = [path]
        if path.is_dir():
            inside = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file()
                and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            ]
            if others := [file.name for file in inside if file.suffix.lower() not in SUFFIXES]:
                notes.append(f"Not read, by their file endings: {listed(others)}.")
            inside = [file for file in inside if file.suffix.lower() in SUFFIXES]
        files |= {file.resolve(): file for file in inside}
    if but is not None:
        files.pop(but.resolve(), None)
    if not files:
        raise InputError("There is no file to compare. Name files, or a folder that holds them.")
    return list(files.values())


class Files:
    """Finds the samples in files. It keeps one file in memory at a time."""

    def __init__(
        self, settings: Settings, sample: str | None, group: str | None, unit: str | None, labels: Path | None
    ) -> None:
        self.settings, self.notes = settings, list[str]()
        self.roles = {"sample": sample, "group": group, "unit": unit}
        self.labels = labels
        self.sheet = None if labels is None else read_labels(labels)
        # With a sheet of labels, the columns that it has are not looked for in the files.
        self.in_sheet = {
            role: name
            for role in ("group", "unit")
            for name in (self.sheet.columns if self.sheet else ())
            if columns.key(name) == columns.key(self.roles[role] or role)
        }
        self.in_files = {
            role: name for role, name in self.roles.items() if name and role not in self.in_sheet
        }
        named = [*self.in_files.values(), *(settings.where or ())]
        self._load = lru_cache(1)(partial(load, datatype=settings.datatype, labels=named))

    def members(self, paths: Iterable[str | Path]) -> list[Member]:
        files = expand(paths, self.labels, self.notes)
        stems = Counter(map(_stem, files))
        members = []
        for path in files:
            folder = path.absolute().parent.name
            name = _stem(path) if stems[_stem(path)] == 1 else f"{folder}/{path.name}"
            whole = Member(name, folder, None, partial(self._whole, path), path, self.settings.where)
            members += self._split(whole, path, len(files) == 1) if self.in_files else [whole]
        if self.sheet is not None:
            members = [self._labelled(member, self.sheet) for member in members]
        if "group" not in self.in_files | self.in_sheet:
            if len({path.absolute().parent.name for path in files}) == 1:
                raise InputError(
                    "Say which group each sample is in: name a column with --group, put each group's files "
                    "in a folder of its own, or give a sheet with --labels."
                )
            self.notes.append("Each file's group is the name of its folder.")
        return members

    def _whole(self, path: Path) -> Any:
        found, settings = self._load(path), self.settings
        if isinstance(found, Table) and not is_matrix(found, settings.datatype, settings.coordinates):
            return self._part(path, np.arange(len(found)), settings.where or {})
        return interpret(found, settings.coordinates, settings.where, settings.datatype)

    def _part(self, path: Path, rows: np.ndarray, where: Mapping[str, Any]) -> PointCloud:
        table = self._load(path)
        assert isinstance(table, Table)
        rows, in_force, notes = table.select(where, rows)
        functions = self.settings.function or ()
        wanted = {columns.key(name) for name in ([functions] if isinstance(functions, str) else functions)}
        keep = [name for name in table.columns if columns.key(name) in wanted]
        if len(keep) < len(wanted - set(FUNCTIONS)):
            keep = table.numeric  # for the error to list
        return table.cloud(self.settings.coordinates, rows, in_force, notes, keep)

    def _split(self, whole: Member, path: Path, alone: bool) -> list[Member]:
        """The samples that a table's columns divide it into."""
        try:
            table = self._load(path)
            if not isinstance(table, Table) or not len(table):
                raise InputError(
                    f"{path.name} has no rows with labels; give its group by folder, or with --labels."
                )
            names = {role: table.find(name) for role, name in self.in_files.items()}
            conditions = {table.find(name): value for name, value in (self.settings.where or {}).items()}
            if alone:
                table.select(conditions)  # a misspelt value is an error, not a cohort of empty samples
        except InputError as error:
            if alone:
                raise
            return [replace(whole, group="", cause=str(error))]
        if alone and "sample" not in names and (slide := table.slide()) not in (None, names.get("group")):
            names["sample"] = str(slide)
            self.notes.append(f"Each value of column {slide} is a sample.")
        if "unit" not in self.in_files | self.in_sheet:
            self.notes += [
                f"Samples are taken as independent. If some share a {name}, give --unit {name}."
                for name in table.columns
                if columns.PATIENT.fullmatch(columns.key(name)) and name not in names.values()
            ]
        parts = self._parts(table, names)
        # A condition on what all of a sample's rows share chooses samples; any other chooses points.
        of_samples = {
            name: value
            for name, value in conditions.items()
            if all(len(table.counts(name, rows)) == 1 for _, rows in parts)
            and (len(parts) > 1 or name in names.values())
        }
        of_points = {name: value for name, value in conditions.items() if name not in of_samples}
        members, dropped = [], []
        for label, rows in parts:
            name = label.get("sample", whole.name)
            if of_samples and not len(table.select(of_samples, rows)[0]):
                dropped.append(name)
                continue
            where = conditions | {names[role]: value for role, value in label.items()}
            loader = partial(self._part, path, rows, of_points)
            members.append(
                Member(name, label.get("group", whole.group), label.get("unit"), loader, path, where)
            )
        if dropped:
            self.notes.append(f"Samples that `where` leaves out: {listed(dropped)}.")
        return members

    def _parts(self, table: Table, names: Mapping[str, str]) -> list[tuple[dict[str, str], np.ndarray]]:
        labels = pd.DataFrame({role: table.labels(name) for role, name in names.items()})
        blank = labels.isin(NO_LABEL).any(axis=1).to_numpy()
        if blank.any():
            whose = f", in {listed(labels['sample'][blank].unique())}" if "sample" in labels else ""
            lacking = " or no ".join(
                name for role, name in names.items() if labels[role].isin(NO_LABEL).any()
            )
            self.notes.append(f"{blank.sum():,} rows of {table.name} with no {lacking} were left out{whose}.")
        parts = sorted(labels.groupby(list(labels)).indices.values(), key=lambda rows: rows[0])
        return [(labels.iloc[rows[0]].to_dict(), rows) for rows in parts if not blank[rows[0]]]

    def _labelled(self, member: Member, sheet: Table) -> Member:
        others = (name for name in sheet.columns if name not in self.in_sheet.values())
        keys = sheet.labels(next(others, next(iter(sheet.columns))))
        aliases = [member.name]
        if member.path is not None and "sample" not in self.in_files:
            aliases += [member.path.name, _stem(member.path)]
        rows = next((rows for alias in aliases if len(rows := np.flatnonzero(keys == alias))), ())
        found = {
            role: set(sheet.labels(name)[rows]) if len(rows) else set()
            for role, name in self.in_sheet.items()
        }
        for role, values in found.items():
            if len(values) != 1 or "" in values:
                cause = f"{sheet.name} must give it one {role}, in a row that names {shown(aliases[-1])}."
                return replace(member, group="", cause=cause)
        return replace(member, **{role: values.pop() for role, values in found.items()})


def distinct(members: list[Member], notes: list[str]) -> list[Member]:
    """Give each sample a name of its own. One that is split between groups is paired with itself."""
    names = Counter(member.name for member in members)
    if max(names.values(), default=1) == 1:
        return members
    if all(member.unit is None for member in members):
        if len({(member.name, member.group) for member in members}) == len(members):
            members = [replace(member, unit=member.name) for member in members]
            notes.append("Some samples are in more than one group, so each sample is a unit, and is paired.")
        else:
            notes.append(
                "Samples of one group that share a name are taken as independent; if not, give --unit."
            )
    for detail in (lambda m: m.path and _stem(m.path), lambda m: m.unit, lambda m: m.group):
        details: dict[str, set[Any]] = {}
        for member in members:
            details.setdefault(member.name, set()).add(detail(member))
        members = [
            replace(m, name=f"{m.name} ({detail(m)})") if len(details[m.name]) > 1 else m for m in members
        ]
    names = Counter(member.name for member in members)
    return [replace(m, name=f"{m.name} ({n})") if names[m.name] > 1 else m for n, m in enumerate(members, 1)]


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def subsample(data: Any, count: int, seed: int, name: str) -> MetricSpace:
    """`count` of the points. The draw depends on the seed and the sample's name, not on the other samples."""
    if not isinstance(data, MetricSpace):
        raise InputError("Only points and distance matrices can be subsampled to equal counts.")
    if len(data) < count:
        raise InputError(f"It has {len(data):,} points, fewer than the {count:,} to be drawn.")
    random = np.random.default_rng([seed, zlib.crc32(name.encode())])
    return data.subset(np.sort(random.choice(len(data), count, replace=False)))
