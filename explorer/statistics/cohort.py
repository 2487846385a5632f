"""The landscapes of many samples, on one grid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr

from explorer import limits
from explorer.datasets import DistanceMatrix, PointCloud
from explorer.errors import InputError, LimitError, whole_number
from explorer.filtrations import FUNCTIONS
from explorer.formats.source import listed
from explorer.landscapes import Box, Grid, heights
from explorer.landscapes.grid import checked_box, covering, signs
from explorer.modules import Module
from explorer.notes import prefixed
from explorer.progress import report
from explorer.settings import Settings
from explorer.statistics.design import Design
from explorer.statistics.frame import Survey, commonest, mismatches, shared_filtration, shared_grid, survey
from explorer.statistics.geometry import RATIOS, swept_weights, with_samples
from explorer.statistics.members import Member, subsample
from explorer.statistics.parallel import Failure, Workers, attempt

SWEEP_RESOLUTION = 26


@dataclass(frozen=True)
class Cohort:
    """Each array has an entry for each of `members`, in the order of the input.

    `counts` are the points that went into each landscape, and `original_counts` those before any
    subsampling. `sweep` holds the landscapes at each of `sweep_weights`, on a coarser grid. `on_region`
    holds them on the region to be integrated over, if that reaches outside the box.
    """

    members: tuple[Member, ...]
    failed: tuple[Member, ...]
    settings: Settings
    landscapes: xr.DataArray
    scale_only: xr.DataArray
    sweep: tuple[xr.DataArray, ...]
    on_region: xr.DataArray | None
    counts: np.ndarray | None
    original_counts: np.ndarray | None
    notes: tuple[str, ...]

    @property
    def sweep_weights(self) -> list[tuple[float, ...]]:
        return [landscapes.attrs["weights"] for landscapes in self.sweep]

    @property
    def has_units(self) -> bool:
        return any(member.unit is not None for member in self.members)

    def design(self, among: Sequence[str] | None = None) -> Design:
        units = [member.unit for member in self.members] if self.has_units else None
        return Design([member.group for member in self.members], units, among)


def scale_only_landscape(module: Module, nodes: np.ndarray, k: int) -> np.ndarray:
    """The one-parameter landscapes along the first axis, with every other parameter at its end."""
    sign, box = signs(module.axes), np.array(module.whole_box())
    # So far out, every grade enters the line by its first coordinate alone.
    point = sign * ((sign[:, None] * box).max(axis=1) + 2 * np.ptp(box, axis=1).sum())
    point[0] = sign[0] * (sign[0] * box[0]).min()
    return heights(module.barcode_along(tuple(point)), sign[0] * (nodes - point[0]), k)


def _landscapes(data: Any, settings: Settings, swept: list[Settings]) -> tuple[Any, ...]:
    module = settings.module(settings.filter(data))
    landscape = settings.landscape(module)
    nodes = landscape[landscape.dims[1]].values
    return (
        landscape,
        scale_only_landscape(module, nodes, settings.k),
        *(each.landscape(module) for each in swept),
    )


class _Run:
    """Passes over the samples. One that fails leaves the later passes, or stops the run."""

    def __init__(self, members: Sequence[Member], settings: Settings, skip_failed: bool, seed: int) -> None:
        self.settings = settings
        self.members, self.skip_failed, self.seed = list(members), skip_failed, seed
        self.failed: list[Member] = []
        self.equal_count: int | None = None

    def data(self) -> Iterator[Any]:
        for member in self.members:
            yield Failure(member.cause) if member.cause else attempt(self._load, member)

    def _load(self, member: Member) -> Any:
        assert member.load is not None
        data = member.load()
        if self.equal_count is None:
            return data
        if isinstance(data, PointCloud | DistanceMatrix):
            data = self.settings.filter(data).dataset  # without the rows that have no function value
        return subsample(data, self.equal_count, self.seed, member.name)

    def surveys(self, settings: Settings, workers: Workers) -> list[Survey]:
        found = workers.map("Reading samples", survey, self.data(), len(self.members), settings)
        return self.keep(mismatches(list(found)))

    def keep(self, results: Sequence[Any]) -> list[Any]:
        pairs = list(zip(self.members, results, strict=True))
        self.failed += [
            replace(m, cause=result.cause, load=None) for m, result in pairs if isinstance(result, Failure)
        ]
        self.members = [member for member, result in pairs if not isinstance(result, Failure)]
        if self.failed and not (self.skip_failed and self.members):
            raise InputError(self._failures())
        return [result for result in results if not isinstance(result, Failure)]

    def _failures(self) -> str:
        causes: dict[str, list[str]] = {}
        for member in self.failed:
            causes.setdefault(str(member.cause), []).append(member.name)
        lines = [f"{listed(names, 30)}: {cause}" for cause, names in causes.items()]
        if not self.members:
            return "\n".join(["Every sample failed.", *lines[:5]])
        count = f"{len(self.failed):,} of {len(self.failed) + len(self.members):,} samples failed."
        return "\n".join([f"{count} Mend them, or go on without them with --skip-failed.", *lines])


def compute_cohort(
    members: Sequence[Member],
    settings: Settings,
    workers: Workers,
    *,
    equal_counts: bool | int = False,
    sweep: bool | None = None,
    skip_failed: bool = False,
    seed: int = 0,
    notes: Sequence[str] = (),
    region: Box | None = None,
) -> Cohort:
    run, notes = _Run(members, settings, skip_failed, seed), list(notes)
    surveys = run.surveys(settings, workers)
    if all(found.count == 0 for found in surveys):
        raise InputError("No sample has any point. Check the files, and the spelling of `where`.")
    before = {member.name: found.count for member, found in zip(run.members, surveys, strict=True)}
    if equal_counts is not False:
        run.equal_count = _equal_count(equal_counts, before)
        surveys = run.surveys(settings, workers)
        notes += _subsampling_notes(run.equal_count, surveys[0])
    notes += _sample_notes(run.members, surveys)
    counts = {member.name: found.count for member, found in zip(run.members, surveys, strict=True)}

    parameters = len(surveys[0].axes)
    shared = shared_grid(
        shared_filtration(settings, surveys), parameters, workers, run.data, len(run.members)
    )
    assert shared.box is not None and shared.resolution is not None
    grid = Grid(shared.box, shared.resolution)
    grid.require_room(whole_number("k", shared.k, 1))
    if len(run.members) * shared.k * np.prod(grid.shape, dtype=float) > 5 * limits.MAX_VALUES:
        raise LimitError(
            f"The cohort would hold over {5 * limits.MAX_VALUES:,} values; lower resolution or k."
        )
    if sweep is None:
        sweep = parameters == 2 and shared.backend != "gudhi" and min(grid.shape) > 1
        if not sweep:
            notes.append(
                "Weights were not swept, since that is slow without a presentation; --sweep does it."
            )
    coarse = min(SWEEP_RESOLUTION, *grid.shape)
    swept = (
        [replace(shared, weights=w, resolution=coarse) for w in swept_weights(shared.box, RATIOS)]
        if sweep
        else []
    )

    # A region chosen in advance must not be cut by a box that the data chose, nor move that box.
    beyond = region is not None and covering([shared.box, checked_box(region, parameters)]) != shared.box
    others = swept + [replace(shared, box=region)] * beyond

    found = workers.map("Computing landscapes", _landscapes, run.data(), len(run.members), shared, others)
    results = run.keep(list(found))
    report("Gathering landscapes")
    template = results[0][0].copy()
    neighbours = [result[0].attrs.get("neighbours") for result in results]
    if len(set(neighbours)) > 1:
        usual = template.attrs["neighbours"] = commonest(neighbours)
        odd = [m.name for m, own in zip(run.members, neighbours, strict=True) if own != usual]
        notes.append(f"{listed(odd)}: neighbours is not {usual}, since the default drops to fit the points.")
    template.attrs["where"] = settings.where
    line = xr.DataArray(results[0][1], {dim: template[dim] for dim in template.dims[:2]}, template.dims[:2])
    landscapes, scale_only, *sweeps = (
        with_samples(like, np.stack([np.asarray(result[place]) for result in results]))
        for place, like in enumerate([template, line, *results[0][2:]])
    )

    def column(by_name: dict[str, int | None]) -> np.ndarray | None:
        values = [by_name[member.name] for member in run.members]
        return None if None in values else np.array(values)

    return Cohort(
        tuple(replace(member, load=None) for member in run.members),
        tuple(run.failed),
        shared,
        landscapes,
        scale_only,
        tuple(sweeps[: len(swept)]),
        sweeps[-1] if beyond else None,
        column(counts),
        column(before),
        tuple(dict.fromkeys(notes)),
    )


def _equal_count(wanted: bool | int, counts: dict[str, int | None]) -> int:
    if wanted is not True:
        return whole_number("equal_counts", wanted, 1)
    name = min(counts, key=lambda name: counts[name] or 0)
    if counts[name] == 0:
        raise InputError(
            f"Sample {name} has no points, so equal counts would leave none. Give a count, as in "
            "--equal-counts 50 --skip-failed."
        )
    return counts[name] or 1


def _subsampling_notes(count: int, first: Survey) -> list[str]:
    notes = [f"Every sample was subsampled to {count:,} points."]
    function = first.settings.get("function") or ()
    for name in [function] if isinstance(function, str) else function:
        if name not in FUNCTIONS or FUNCTIONS[name].setting not in first.settings:
            notes.append(
                f"The values of {name} date from before subsampling. If they measure density, they still "
                "carry the original counts; --function codensity is computed afresh from the points drawn."
            )
    return notes


def _sample_notes(members: Sequence[Member], surveys: Sequence[Survey]) -> list[str]:
    whose: dict[str, list[str]] = {}
    for member, found in zip(members, surveys, strict=True):
        for note in ["It has no points, so its landscapes are zero."] if found.count == 0 else found.notes:
            whose.setdefault(note, []).append(member.name)
    return [
        note if len(names) == len(members) else prefixed(f"{listed(names)}: ", note)
        for note, names in whose.items()
    ]
