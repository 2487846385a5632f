"""`compare`: from samples and their labels, in any form, to a Comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.errors import InputError, whole_number
from explorer.formats.source import listed
from explorer.settings import NAMES, Settings
from explorer.statistics.cohort import compute_cohort
from explorer.statistics.comparison import Comparison, Options
from explorer.statistics.files import Files
from explorer.statistics.labels import NO_UNIT
from explorer.statistics.members import (
    Member,
    as_list,
    distinct,
    from_lists,
    split_between_groups,
    with_own_units,
)
from explorer.statistics.parallel import Workers
from explorer.statistics.study import Study


def _names(items: Sequence[Any], members: Sequence[Member]) -> list[str]:
    """Of the folders, and of the files that gave a sample."""
    used = {member.path for member in members}
    paths = [path for path in map(Path, items) if path in used or path.is_dir()]
    return [path.resolve().name if path.is_dir() else path.name for path in paths]


def _listed(
    items: Sequence[Any], settings: Settings, sample: Any, group: Any, unit: Any
) -> tuple[list[Member], Study]:
    members = from_lists(items, settings, sample, group, None if unit is NO_UNIT else unit)
    column = None
    if unit is None and len(items) == len(members):
        members, column = with_own_units(members, items, settings)
    names = [Path(item).name if isinstance(item, str | Path) else "data in memory" for item in items]
    return members, Study(
        tuple(dict.fromkeys(names)),
        columns={"unit": column} if column else {},
        otherwise=dict.fromkeys(("sample", "group", "unit"), "as listed"),
        default_unit=column is not None,
    )


def _members(
    samples: Any, settings: Settings, sample: Any, group: Any, unit: Any, labels: str | Path | None
) -> tuple[list[Member], Study, list[str]]:
    if isinstance(samples, Mapping):
        samples, sample = list(samples.values()), list(samples) if sample is None else sample
    table = isinstance(samples, pd.DataFrame)
    items = [samples] if table or isinstance(samples, str | Path) else as_list(samples)
    if not (table or (all(isinstance(item, str | Path) for item in items) and isinstance(group, str | None))):
        if labels is not None:
            raise InputError(
                "labels is a sheet for files or one table. For a list, give group as a list alone."
            )
        return *_listed(items, settings, sample, group, unit), []
    if not all(isinstance(name, str | None) for name in (sample, group, unit)):
        raise InputError("Give group, sample and unit all as names of columns, or all as lists.")
    files = Files(settings, sample, group, unit, None if labels is None else Path(labels))
    members = files.of_frame(samples) if table else files.members(items)
    return members, files.study(["a DataFrame"] if table else _names(items, members)), files.notes


def compare(
    samples: Any,
    *,
    group: str | Sequence[Any] | None = None,
    sample: str | Sequence[Any] | None = None,
    unit: str | Sequence[Any] | None = None,
    paired: bool | None = None,
    labels: str | Path | None = None,
    name: str | None = None,
    equal_counts: bool | int = False,
    sweep: bool | None = None,
    skip_failed: bool = False,
    jobs: int = -1,
    scheduler: str | None = None,
    threads: bool | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Comparison:
    """Compare groups of samples by their landscapes.

    `samples` is a DataFrame, a file, a folder or a list of files and folders; then `group`, `sample` and
    `unit` name columns, of these or of the sheet `labels`. Or it is a list or dict of samples, and they
    are lists.
    A column that names patients, mice or the like is the `unit` by default; "none" makes each sample its
    own. Units of one name in several groups are paired, unless `paired` is False. `name` is what the
    result calls its input.
    Other keywords are settings (`function`, `max_scale`, `k`, ...) and the fields of `Options`.
    """
    if unknown := options.keys() - {*NAMES, *Options.__dataclass_fields__}:
        raise TypeError(f"compare() has no setting {listed(sorted(unknown))}")
    settings = replace(settings or Settings(), **{key: options.pop(key) for key in NAMES if key in options})
    chosen = Options(**options)
    if chosen.region_k > whole_number("k", settings.k, 1):
        raise InputError(
            f"region_k is {chosen.region_k}, but only {settings.k} landscapes are computed; raise k."
        )
    if paired not in (None, True, False):
        raise InputError(f"paired must be True, False or None, not {paired!r}.")
    if isinstance(unit, str) and unit.casefold() == NO_UNIT:
        unit = NO_UNIT
    members, study, notes = _members(samples, settings, sample, group, unit, labels)
    paired = None if paired is None else bool(paired)
    study = replace(study, paired=paired, inputs=(name,) if name else study.inputs)
    pairing = unit is not NO_UNIT if paired is None else paired
    if pairing and all(member.unit is None for member in members) and split_between_groups(members):
        members = [replace(member, unit=member.name) for member in members]
        study = replace(study, otherwise={**study.otherwise, "unit": "by the samples' names"})
    members = distinct(members, notes)
    if not members:
        raise InputError("No sample is left to compare. Check the labels, and the spelling of `where`.")
    if not any(member.cause for member in members):
        study.checked_design(members)
    # Starting processes costs more than a small cohort does.
    with Workers(jobs, scheduler, len(members) < 100 if threads is None else threads) as workers:
        cohort = compute_cohort(
            members, settings, workers, equal_counts=equal_counts, sweep=sweep, skip_failed=skip_failed,
            seed=chosen.seed, notes=notes, region=chosen.region, study=study,
        )  # fmt: skip
    return Comparison(cohort, chosen)
