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
from explorer.statistics.comparison import Comparison, Options, checked_design
from explorer.statistics.files import Files
from explorer.statistics.members import Member, as_list, distinct, from_lists
from explorer.statistics.parallel import Workers


def _members(
    samples: Any, settings: Settings, sample: Any, group: Any, unit: Any, labels: str | Path | None
) -> tuple[list[Member], list[str]]:
    if isinstance(samples, Mapping):
        samples, sample = list(samples.values()), list(samples) if sample is None else sample
    table = isinstance(samples, pd.DataFrame)
    items = [samples] if table or isinstance(samples, str | Path) else as_list(samples)
    if not (table or (all(isinstance(item, str | Path) for item in items) and isinstance(group, str | None))):
        if labels is not None:
            raise InputError(
                "labels is a sheet for files or one table. For a list, give group as a list alone."
            )
        return from_lists(items, settings, sample, group, unit), []
    if not all(isinstance(name, str | None) for name in (sample, group, unit)):
        raise InputError("Give group, sample and unit all as names of columns, or all as lists.")
    files = Files(settings, sample, group, unit, None if labels is None else Path(labels))
    return files.of_frame(samples) if table else files.members(items), files.notes


def compare(
    samples: Any,
    *,
    group: str | Sequence[Any] | None = None,
    sample: str | Sequence[Any] | None = None,
    unit: str | Sequence[Any] | None = None,
    labels: str | Path | None = None,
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
    Other keywords are settings (`function`, `max_scale`, `k`, ...) and the fields of `Options`.
    """
    if unknown := options.keys() - {*NAMES, *Options.__dataclass_fields__}:
        raise TypeError(f"compare() has no setting {listed(sorted(unknown))}")
    settings = replace(
        settings or Settings(), **{name: options.pop(name) for name in NAMES if name in options}
    )
    chosen = Options(**options)
    if chosen.region_k > whole_number("k", settings.k, 1):
        raise InputError(
            f"region_k is {chosen.region_k}, but only {settings.k} landscapes are computed; raise k."
        )
    members, notes = _members(samples, settings, sample, group, unit, labels)
    members = distinct(members, notes)
    if not members:
        raise InputError("No sample is left to compare. Check the labels, and the spelling of `where`.")
    if not any(member.cause for member in members):
        checked_design(members)
    # Starting processes costs more than a small cohort does.
    with Workers(jobs, scheduler, len(members) < 100 if threads is None else threads) as workers:
        cohort = compute_cohort(
            members, settings, workers, equal_counts=equal_counts, sweep=sweep, skip_failed=skip_failed,
            seed=chosen.seed, notes=notes, region=chosen.region,
        )  # fmt: skip
    return Comparison(cohort, chosen)
