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
from explorer.formats import columns, points, slides
from explorer.formats.parts import Parts
from explorer.formats.reader import interpret, is_matrix, load, with_sheet
from explorer.formats.selection import select
from explorer.formats.sheets import read_labels
from explorer.formats.source import SUFFIXES, listed, shown
from explorer.formats.table import Table
from explorer.notes import Quoting
from explorer.settings import Settings
from explorer.statistics.members import Member, stack_in, stem

NO_LABEL = ("", "#N/A", "NA", "NaN", "nan")


def expand(paths: Iterable[str | Path], but: Path | None, notes: list[str]) -> list[Path]:
    """The files named, and those in the folders named, each once."""
    files: dict[Path, Path] = {}
    others = 0
    for path in map(Path, paths):
        inside = [path]
        if path.is_dir():
            inside = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file()
                and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            ]
            others += sum(file.suffix.lower() not in SUFFIXES for file in inside)
            inside = [file for file in inside if file.suffix.lower() in SUFFIXES]
        files |= {file.resolve(): file for file in inside}
    if others:
        notes.append(
            f"{others:,} of the files were not read, since they end in none of {' '.join(SUFFIXES)}."
        )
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


def _require_labels(table: Table, rows: np.ndarray, names: Iterable[str]) -> None:
    for name in names:
        counts = table.counts(name, rows)
        if 2 * (lost := sum(counts.get(label, 0) for label in NO_LABEL)) > len(rows):
            raise InputError(
                f"{lost:,} of {len(rows):,} rows of {table.name} have no {name}. Fill it in, or choose the "
                "rows to compare with --where."
            )


def _naming(said: str, names: list[str]) -> str:
    """Samples that are no part of the result are only counted in it."""
    return Quoting(f"{said}: {listed(names)}.", f"{said}: {len(names):,}.")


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
        self._read = partial(load, datatype=settings.datatype, labels=named, sheet=settings.sheet)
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
            if stack := stack_in(path, self.settings.datatype, alone := len(files) == 1):
                members += self._stacked(whole, path, stack, alone)
            else:
                members += self._split(whole, path, alone) if self.in_files else [whole]
        if "group" not in self.in_files | self.in_sheet:
            _require_group_folders(list(map(Path, paths)), files)
            self.notes.append("Each file's group is the name of its folder.")
        return self._with_sheet(members)

    def _stacked(self, whole: Member, path: Path, stack: Parts, alone: bool) -> list[Member]:
        """The clouds or matrices of one array."""
        if self.in_files:
            raise InputError(f"{path.name} has no columns; give its groups by folder, or with --labels.")
        self.notes.append(f"{path.name} is taken as {len(stack.sizes):,} samples, numbered from 1.")

        def part(number: str) -> Any:
            found = self._load(path)
            assert isinstance(found, Parts)
            return interpret(found.part(number), self.settings.coordinates, None, stack.datatype)

        return [
            replace(
                whole,
                name=number if alone else f"{whole.name} {number}",
                load=partial(part, number),
                where={stack.column: number},
            )
            for number in stack.matching(self.settings.where)
        ]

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
        return with_sheet(
            interpret(found, settings.coordinates, settings.where, settings.datatype), settings.sheet
        )

    def _part(self, path: Path, rows: np.ndarray, where: Mapping[str, Any]) -> PointCloud:
        table = self._load(path)
        assert isinstance(table, Table)
        rows, in_force, notes = select(table, where, rows)
        functions = self.settings.function or ()
        wanted = {columns.key(name) for name in ([functions] if isinstance(functions, str) else functions)}
        keep = [name for name in table.columns if columns.key(name) in wanted]
        if len(keep) < len(wanted - set(FUNCTIONS)):
            keep = table.numeric  # for the error to list
        cloud = points.cloud(table, self.settings.coordinates, rows, in_force, notes, keep)
        return with_sheet(cloud, self.settings.sheet)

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
                # A misspelt value is an error, not a cohort of empty samples.
                _require_labels(table, select(table, conditions)[0], names.values())
        except InputError as error:
            if alone:
                raise
            return [replace(whole, group="", cause=str(error))]
        if alone and "sample" not in names:
            found = slides.dividing(
                table, np.arange(len(table)), points.positions(table, self.settings.coordinates)
            )
            if found and found[0] != names.get("group"):
                names["sample"] = found[0]
                self.notes.append(f"Each value of column {found[0]} is a sample.")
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
            if of_samples and not len(select(table, of_samples, rows)[0]):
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
            self.notes.append(_naming("Samples that `where` leaves out", dropped))
        return members

    def _parts(self, table: Table, names: Mapping[str, str]) -> list[tuple[dict[str, str], np.ndarray]]:
        labels = pd.DataFrame({role: table.labels(name) for role, name in names.items()})
        blank = labels.isin(NO_LABEL).any(axis=1).to_numpy()
        if blank.any():
            whose = f", in {listed(labels['sample'][blank].unique())}" if "sample" in labels else ""
            lacking = " or no ".join(
                name for role, name in names.items() if labels[role].isin(NO_LABEL).any()
            )
            said = f"{blank.sum():,} rows of {table.name} with no {lacking} were left out"
            self.notes.append(Quoting(f"{said}{whose}.", f"{said}."))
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
            self.notes.append(_naming(f"Named in {sheet.name}, but not among the samples", absent))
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
