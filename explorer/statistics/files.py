"""Finding a cohort's samples, and their labels, in folders, tables and a sheet."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from explorer.datasets import PointCloud
from explorer.errors import InputError
from explorer.filtrations import FUNCTIONS
from explorer.formats import columns
from explorer.formats.reader import interpret, is_matrix, load
from explorer.formats.sheets import read_labels
from explorer.formats.source import SUFFIXES, listed, shown
from explorer.formats.table import Table
from explorer.settings import Settings
from explorer.statistics.members import Member, stem

NO_LABEL = ("", "#N/A", "NA", "NaN", "nan")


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


def _require_group_folders(named: list[Path], files: list[Path]) -> None:
    """The groups are the folders that were named, or those directly inside the only one."""
    remedy = (
        "name a column with --group, put each group's files in one folder, or give a sheet with --labels."
    )
    folders = [path.absolute() for path in named if path.is_dir()]
    for file in map(Path.absolute, files):
        inside = [file.relative_to(folder) for folder in folders if file.is_relative_to(folder)]
        if inside and min(len(path.parts) for path in inside) > 1 + (len(named) == 1):
            raise InputError(
                f"{file.name} lies in {file.parent.parent.name}/{file.parent.name}, and either folder could "
                f"be its group: {remedy}"
            )
    if len({path.absolute().parent.name for path in files}) == 1:
        raise InputError(f"Say which group each sample is in: {remedy}")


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
        self._read = partial(load, datatype=settings.datatype, labels=named)
        self._load = lru_cache(1)(self._read)
        if self.sheet is not None:
            self._note_patients(self.sheet, ())

    def of_frame(self, frame: pd.DataFrame) -> list[Member]:
        if "group" not in self.in_files | self.in_sheet or not self.in_files:
            raise InputError("For one DataFrame, name its columns: sample=..., group=...")
        self._load = lru_cache(1)(lambda _: self._read(frame))
        members = self._split(Member("table", "", None), Path(), alone=True)
        return self._with_sheet([replace(member, path=None) for member in members])

    def members(self, paths: Sequence[str | Path]) -> list[Member]:
        files = expand(paths, self.labels, self.notes)
        stems = Counter(map(stem, files))
        members = []
        for path in files:
            folder = path.absolute().parent.name
            name = stem(path) if stems[stem(path)] == 1 else f"{folder}/{path.name}"
            whole = Member(name, folder, None, partial(self._whole, path), path, self.settings.where)
            members += self._split(whole, path, len(files) == 1) if self.in_files else [whole]
        if "group" not in self.in_files | self.in_sheet:
            _require_group_folders(list(map(Path, paths)), files)
            self.notes.append("Each file's group is the name of its folder.")
        return self._with_sheet(members)

    def _note_patients(self, table: Table, used: Iterable[str]) -> None:
        if "unit" not in self.in_files | self.in_sheet:
            self.notes += [
                f"Samples are taken as independent. If some share a {name}, give --unit {name}."
                for name in table.columns
                if columns.PATIENT.fullmatch(columns.key(name))
                and name not in [*used, *self.in_sheet.values()]
            ]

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
        self._note_patients(table, names.values())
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
            if lacking := [names[role] for role, value in label.items() if value in NO_LABEL]:
                members.append(replace(whole, name=name, group="", cause=f"It has no {lacking[0]}."))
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
        # A sample with no labelled row at all is kept, to fail by name.
        samples = labels.get("sample", pd.Series([""] * len(labels)))
        lost = set(samples) - set(samples[~blank]) - set(NO_LABEL)
        kept = [rows for rows in parts if not blank[rows[0]] or samples[rows[0]] in lost]
        return [(labels.iloc[rows[0]].to_dict(), rows) for rows in kept]

    def _with_sheet(self, members: list[Member]) -> list[Member]:
        if (sheet := self.sheet) is None:
            return members
        others = (name for name in sheet.columns if name not in self.in_sheet.values())
        keys = sheet.labels(next(others, next(iter(sheet.columns))))
        known = {alias for member in members for alias in self._aliases(member)}
        if absent := [key for key in dict.fromkeys(keys) if key and key not in known]:
            self.notes.append(f"Named in {sheet.name}, but not among the samples: {listed(absent)}.")
        return [self._labelled(member, sheet, keys) for member in members]

    def _aliases(self, member: Member) -> list[str]:
        if member.path is None or "sample" in self.in_files:
            return [member.name]
        return [member.name, member.path.name, stem(member.path)]

    def _labelled(self, member: Member, sheet: Table, keys: np.ndarray) -> Member:
        aliases = self._aliases(member)
        rows = next((rows for alias in aliases if len(rows := np.flatnonzero(keys == alias))), ())
        found = {
            role: set(sheet.labels(name)[rows]) if len(rows) else set()
            for role, name in self.in_sheet.items()
        }
        for role, values in found.items():
            if len(values) != 1 or "" in values:
                cause = f"{sheet.name} must give it one {role}, in a row that names {shown(aliases[-1])}."
                hint = " If the file holds many samples, name their column with --sample."
                return replace(member, group="", cause=cause + hint * (len(aliases) > 1))
        return replace(member, **{role: values.pop() for role, values in found.items()})
