"""The landscapes of a slide's tiles, on a grid that holds the usual tile's and the most striking one's."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from explorer import limits
from explorer.data import PointCloud
from explorer.errors import InputError, LimitError
from explorer.filtrations.batches import modules_of
from explorer.landscapes import Grid
from explorer.landscapes.grid import checked_box, signs
from explorer.modules import Module
from explorer.nulls.choice import AUTO, chosen_null, suited_null
from explorer.nulls.models import NullModel
from explorer.nulls.simulation import Simulation
from explorer.progress import on_threads, report
from explorer.recipe import Settings
from explorer.study.collecting import far_point
from explorer.study.parallel import POINTS_A_JOB, Failure, Workers
from explorer.study.seeds import seed_of
from explorer.study.sharing import box_of_all, defaults_of, shared_filtration, with_grid
from explorer.study.stacking import with_samples

RESOLUTION = 31
# The tiles that choose the grid: some from all over the slide, and those with the longest bars.
SPREAD, STRIKING = 8, 3
# Large tiles differ less, so fewer from all over will do: those that hold about so many points, and two at
# least.
SPREAD_POINTS = 60_000


class Presented(NamedTuple):
    name: str
    cloud: PointCloud
    module: Module
    longest: float  # of the bars along the first axis


def _presented(tiles: Sequence[tuple[str, PointCloud]], settings: Settings) -> list[Presented]:
    filtrations = [settings.filter(cloud) for _, cloud in tiles]
    modules, found = modules_of(filtrations, [settings.degree], settings.backend), []
    for tile, (module,) in zip(tiles, modules, strict=True):
        if module.parameters != 2:
            raise InputError.saying("A map needs two parameters. Choose one [function].")
        box = module.origin.bounds.T * signs(module.axes)[:, None]
        lengths = np.diff(module.barcode_along(far_point(module, box)))
        found.append(Presented(*tile, module, lengths[np.isfinite(lengths)].max(initial=0)))
    return found


def _values(
    tiles: Sequence[Presented], settings: Settings, null: type[NullModel] | None, seed: int
) -> list[np.ndarray]:
    """Each tile's landscapes; under a null model, followed by what chance gives."""
    grid, found = Grid(settings.box, settings.resolution), []
    for name, cloud, module, _ in tiles:
        arrays = [module.values_on(grid, settings.weights, settings.k)]
        if null:
            arrays.append(Simulation(null, settings.filter(cloud), settings).expected(seed, seed_of(name)))
        found.append(np.array(arrays))
    return found


def _spread(tiles: Sequence[Any]) -> list[Any]:
    count = np.clip(SPREAD_POINTS // np.mean([len(cloud) for _, cloud, *_ in tiles]), 2, SPREAD)
    return [tiles[i] for i in np.linspace(0, len(tiles) - 1, min(int(count), len(tiles)), dtype=int)]


def _with_grid(tiles: Sequence[Presented], settings: Settings) -> Settings:
    striking = sorted(tiles, key=lambda tile: -tile.longest)[:STRIKING]
    box = settings.box or box_of_all([tile.module for tile in (*_spread(tiles), *striking)], settings)
    return with_grid(settings, checked_box(box, 2), settings.backend, RESOLUTION)


def _require_room(count: int, settings: Settings) -> None:
    square = ((0.0, 1.0),) * 2
    nodes = with_grid(settings.replace(weights="fit"), square, settings.backend, RESOLUTION).resolution
    if count * settings.k * math.prod(Grid(square, nodes).shape) > (most := limits.MAX_VALUES):
        raise LimitError.saying(
            "The tiles would hold over {:,} values; raise [tile], or lower [resolution].", most
        )


def tile_landscapes(
    tiles: Sequence[tuple[str, PointCloud]], settings: Settings, excess: bool, seed: int, workers: Workers
) -> tuple[xr.DataArray, np.ndarray | None, Settings]:
    """With what chance gives, if `excess`; and the settings that all share."""
    _require_room(len(tiles), settings)
    sizes = np.cumsum([len(cloud) for _, cloud in tiles])
    batch = sizes // min(POINTS_A_JOB, sizes[-1] // limits.threads() + 1)

    def in_batches(title: str, job: Callable[..., list], items: Sequence[Any], *shared: Any) -> list[Any]:
        batches = [[items[i] for i in np.flatnonzero(batch == each).tolist()] for each in np.unique(batch)]
        found: list[Any] = []
        for result in workers.map(title, job, batches, len(batches), *shared):
            if isinstance(result, Failure):
                raise result.limit or InputError("A tile failed. " + result.cause)
            found += result
        return found

    defaults = on_threads("Reading the tiles", lambda tile: defaults_of(tile[1], settings), _spread(tiles))
    settings = shared_filtration(settings, defaults)
    presented = in_batches("Computing the tiles' modules", _presented, tiles, settings)
    report("Choosing the grid")
    settings = _with_grid(presented, settings)
    template = settings.landscape(presented[0].module)
    null = chosen_null(AUTO, [suited_null(settings.filter(tiles[0][1]))]) if excess else None
    values = np.array(in_batches("Computing the tiles", _values, presented, settings, null, seed))
    return with_samples(template, values[:, 0]), values[:, 1] if null else None, settings
