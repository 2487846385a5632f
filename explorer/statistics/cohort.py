"""The landscapes of many samples, on one grid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr

from explorer import limits
from explorer.errors import InputError, LimitError, whole_number
from explorer.formats.source import listed
from explorer.landscapes import Box, Grid, heights
from explorer.landscapes.grid import checked_box, covering, signs
from explorer.modules import Module
from explorer.notes import prefixed
from explorer.progress import report
from explorer.settings import Settings
from explorer.statistics.design import Design
from explorer.statistics.equal_counts import choose_draw
from explorer.statistics.frame import Survey, commonest, shared_filtration, shared_grid
from explorer.statistics.geometry import RATIOS, swept_weights, with_samples
from explorer.statistics.members import Member
from explorer.statistics.parallel import Workers
from explorer.statistics.passes import Passes
from explorer.statistics.study import Study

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
    study: Study
    counted: str  # "points" or "pixels"

    @property
    def first_axis(self) -> str:
        """What `scale_only` runs along. Only a Rips complex is known to have a scale there."""
        is_rips = str(self.landscapes.attrs.get("filtration")).endswith("rips")
        return "scale" if is_rips else str(self.landscapes.dims[2])

    @property
    def sweep_weights(self) -> list[tuple[float, ...]]:
        return [landscapes.attrs["weights"] for landscapes in self.sweep]

    @property
    def has_units(self) -> bool:
        return any(member.unit is not None for member in self.members)

    def design(self, among: Sequence[str] | None = None) -> Design:
        return self.study.design(self.members, among)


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
    study: Study | None = None,
) -> Cohort:
    run, notes, study = Passes(members, settings, workers, skip_failed, seed), list(notes), study or Study()
    surveys = run.surveys()
    if all(found.count == 0 for found in surveys):
        raise InputError("No sample has any point. Check the files, and the spelling of `where`.")
    before = {member.name: found.count for member, found in zip(run.members, surveys, strict=True)}
    if equal_counts is not False:
        run.draw = choose_draw(run, equal_counts, study, surveys[0], notes)
        surveys = run.surveys()
    notes += _sample_notes(run.members, surveys)
    counts = {member.name: found.count for member, found in zip(run.members, surveys, strict=True)}

    parameters = len(surveys[0].axes)
    shared = shared_filtration(settings, surveys)
    if not all(found.fits for found in surveys):
        run.require_room(shared)
    shared = shared_grid(shared, parameters, workers, run.data, len(run.members))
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

    results = run.keep(run.map("Computing landscapes", _landscapes, shared, others))
    report("Gathering landscapes")
    template = results[0][0].copy()
    neighbours = [result[0].attrs.get("neighbours") for result in results]
    if len(set(neighbours)) > 1:
        usual = template.attrs["neighbours"] = commonest(neighbours)
        odd = [m.name for m, own in zip(run.members, neighbours, strict=True) if own != usual]
        notes.append(f"{listed(odd)}: neighbours is not {usual}, since the default drops to fit the points.")
    template.attrs["where"] = settings.where
    line = xr.DataArray(results[0][1], {dim: template[dim] for dim in template.dims[:2]}, template.dims[:2])
    line.attrs = {"max_scale": template.attrs.get("max_scale", np.inf), "weights": (1.0,)}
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
        study,
        "pixels" if surveys[0].is_image else "points",
    )


def _sample_notes(members: Sequence[Member], surveys: Sequence[Survey]) -> list[str]:
    whose: dict[str, list[str]] = {}
    for member, found in zip(members, surveys, strict=True):
        for note in ["It has no points, so its landscapes are zero."] if found.count == 0 else found.notes:
            whose.setdefault(note, []).append(member.name)
    return [
        note if len(names) == len(members) else prefixed(f"{listed(names)}: ", note)
        for note, names in whose.items()
    ]
