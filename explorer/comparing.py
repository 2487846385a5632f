"""`compare`: from samples and their labels, in any form, to a Comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.collections.collection import FEW_SAMPLES, compute_collection
from explorer.collections.files import Files
from explorer.collections.labels import NO_UNIT
from explorer.collections.members import (
    Member,
    as_list,
    distinct,
    from_lists,
    split_between_groups,
    with_own_units,
)
from explorer.collections.parallel import Workers
from explorer.errors import InputError
from explorer.recipe import Settings
from explorer.reports.comparison import Comparison
from explorer.settings import settings_of
from explorer.statistics.choices import Testing, testing
from explorer.statistics.cohort import Cohort
from explorer.statistics.equal_counts import choose_draw
from explorer.statistics.sampling import Sampling
from explorer.words import say


def _names(items: Sequence[Any], members: Sequence[Member]) -> list[str]:
    """Of the folders, and of the files that gave a sample."""
    used = {member.path for member in members}
    paths = [path for path in map(Path, items) if path in used or path.is_dir()]
    return [path.resolve().name if path.is_dir() else path.name for path in paths]


def _listed(
    items: Sequence[Any], settings: Settings, sample: Any, group: Any, unit: Any
) -> tuple[list[Member], Sampling]:
    if group is None:
        raise InputError(
            f"For data in memory, group is a list with a label for each of the {len(items)} samples."
        )
    members = from_lists(items, settings, sample, group, None if unit is NO_UNIT else unit)
    column = None
    if unit is None and len(items) == len(members):
        members, column = with_own_units(members, items, settings)
    names = [Path(item).name if isinstance(item, str | Path) else "data in memory" for item in items]
    return members, Sampling(
        tuple(dict.fromkeys(names)),
        columns={"unit": column} if column else {},
        otherwise=dict.fromkeys(("sample", "group", "unit"), "as listed"),
        default_unit=column is not None,
    )


def _members(
    samples: Any, settings: Settings, sample: Any, group: Any, unit: Any, labels: str | Path | None
) -> tuple[list[Member], Sampling, list[str]]:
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
    sampling = Sampling(
        ("a DataFrame",) if table else tuple(_names(items, members)),
        files.labels.name if files.labels else None,
        files.columns,
        {"sample": "by file", "group": "by folder"},
        files.found_unit,
    )
    return members, sampling, files.notes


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

    Parameters
    ----------
    samples : DataFrame, path, list or dict
        A table of many samples, a folder, or a list of files and folders. Or the samples themselves, as
        arrays, DataFrames or datasets.
    group, sample, unit : str or list, optional
        Columns of the files, or of the sheet `labels`. For a list of samples, lists. By default the unit is
        a column that names patients, mice or the like; "none" makes each sample its own.
    paired : bool, optional
        Whether units of one name in several groups are the same. By default they are.
    labels : path, optional
        A sheet whose first column names the samples or files.
    name : str, optional
        What the result calls its input.
    equal_counts : bool or int
        Cut the samples to one area, and draw so many points from each; with True, as many as all have.
    sweep : bool, optional
        Whether to try seven weights. By default it is done unless gudhi is used.
    skip_failed : bool
        Go on without samples that fail.
    jobs : int
        How many cores to use; -1 for all.
    scheduler : str, optional
        The address of a Dask scheduler to run on.
    threads : bool, optional
        Use threads, and not processes. By default, for under 100 samples.
    settings : Settings, optional
        Those of the landscapes, which keywords override.
    **options
        Any setting, such as `function`; and `p`, `permutations`, `level`, `seed`, `region` and `region_k`.

    Returns
    -------
    Comparison
    """
    of_tests = {key: options.pop(key) for key in settings_of(Testing) if key in options}
    settings, chosen = (settings or Settings()).replace(**options), testing(**of_tests)
    if chosen.region_k > settings.k:
        raise InputError(
            f"region_k is {chosen.region_k}, but only {settings.k} landscapes are computed; raise k."
        )
    if paired not in (None, True, False):
        raise InputError(f"paired must be True, False or None, not {paired!r}.")
    if isinstance(unit, str) and unit.casefold() == NO_UNIT:
        unit = NO_UNIT
    members, sampling, notes = _members(samples, settings, sample, group, unit, labels)
    paired = None if paired is None else bool(paired)
    sampling = replace(sampling, paired=paired, inputs=(name,) if name else sampling.inputs)
    pairing = unit is not NO_UNIT if paired is None else paired
    if pairing and all(member.unit is None for member in members) and split_between_groups(members):
        members = [replace(member, unit=member.name) for member in members]
        sampling = replace(sampling, otherwise={**sampling.otherwise, "unit": "by the samples' names"})
    members = distinct(members, notes)
    if not members:
        raise InputError(say("No sample is left to compare. Check the labels, and the spelling of <where>."))
    if not any(member.cause for member in members):
        sampling.checked_design(members)
    draw = None if equal_counts is False else partial(choose_draw, equal_counts, sampling)
    with Workers(jobs, scheduler, len(members) < FEW_SAMPLES if threads is None else threads) as workers:
        collection = compute_collection(
            members, settings, workers, choose_draw=draw, sweep=sweep, skip_failed=skip_failed,
            seed=chosen.seed, notes=notes, region=chosen.region,
        )  # fmt: skip
    return Comparison(Cohort(**vars(collection), sampling=sampling), chosen)
