"""A slide cut into parts: square tiles, given regions, or random halves."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely

from explorer import limits
from explorer.data import PointCloud
from explorer.data.cloud import lies_flat
from explorer.data.outline import Extent
from explorer.data.tissue import Tissue
from explorer.errors import InputError, LimitError
from explorer.filtrations.filtration import Filtration
from explorer.formats.regions.shapes import Region, shape_text
from explorer.formats.source import listed
from explorer.study.samples import Sample
from explorer.study.seeds import seed_of
from explorer.study.sharing import FEWEST_POINTS
from explorer.study.territories import territories
from explorer.words import say

PROBES = 8  # along each side of a tile, to see how much of it is tissue
SQUARE = "tile"
FEW, OFF, GAP = "too few cells", "mostly outside the tissue", "around a gap in the tissue"
NO_TILE = f"No tile has {FEWEST_POINTS} points and lies mostly in the tissue."
NO_TILE += say(" Change [tile], which is in the table's unit.")


class Tile(NamedTuple):
    """`points` are places in the cloud. `fault` says why it is left out, if it is.

    Of a tile that overlaps others, `core` is the part that is nearer to its middle than to theirs.
    """

    name: str
    shape: Any
    points: np.ndarray
    fault: str = ""
    kind: str = ""
    core: Any = None


def planar(data: Any) -> PointCloud:
    cloud = data.dataset if isinstance(data, Filtration) else data
    if not isinstance(cloud, PointCloud) or not lies_flat(cloud):
        raise InputError.saying("This needs points in the plane. Choose two columns as <coordinates>.")
    return cloud


def tiles_of(cloud: PointCloud, side: float, overlap: float = 0) -> list[Tile]:
    """Those that hold any of the sample's cells. A point on an edge belongs to the tile that starts there."""
    if overlap >= side:
        raise InputError.saying(
            "[overlap] is {:g}, and must be less than the tile's side, {:g}.", overlap, side
        )
    if not len(cells := cloud.tissue):
        return []
    step, reach = side - overlap, math.ceil(side / (side - overlap))
    origin = cells.min(axis=0)
    counts = np.floor((np.ptp(cells, axis=0) - side) / step).clip(min=-1) + 2

    def holding(points: np.ndarray) -> dict[tuple[int, int], np.ndarray]:
        last = np.floor((points - origin) / step)
        most_tiles = len(pd.unique(last @ (1, 1j))) * reach**2
        if most_tiles > 4 * limits.MAX_TILES or len(points) * reach**2 > limits.MAX_VALUES:
            raise _too_many(side)
        places = np.concatenate([last - back for back in np.ndindex(reach, reach)])
        index = np.tile(np.arange(len(points)), reach**2)
        ends = origin + places * step + side
        kept = ((places >= 0) & (places < counts) & (points[index] < ends)).all(axis=1)
        groups = pd.DataFrame(places[kept].astype(np.int64)).groupby([1, 0]).indices
        index = index[kept]
        return {place: np.sort(index[rows]) for place, rows in groups.items()}

    own = holding(cloud.points)
    places = sorted(own if cells is cloud.points else holding(cells))
    if len(places) > limits.MAX_TILES:
        raise _too_many(side)
    corners = origin + step * np.array(places)[:, ::-1]
    end = cells.max(axis=0)
    covered = _tissue_shares(tissue := Tissue(cloud), corners, side)
    found = []
    for (row, column), corner, share in zip(places, corners, covered, strict=True):
        points = own.get((row, column), np.empty(0, int))
        fault = OFF if share < 0.5 else FEW if len(points) < FEWEST_POINTS else ""
        if not fault and (share < 1 or cloud.extent.inside is not None) and _spans_gap(tissue, points):
            fault = GAP
        place, name = np.array([column, row]), f"row {row + 1}, column {column + 1}"
        near, far = corner + overlap / 2 * (place > 0), corner + side - overlap / 2 * (place < counts - 1)
        core = shapely.box(*near, *np.minimum(far, end)) if overlap else None
        found.append(Tile(name, shapely.box(*corner, *corner + side), points, fault, SQUARE, core))
    return found


def _spans_gap(tissue: Tissue, points: np.ndarray) -> bool:
    """The landscapes of these points would then measure the gap."""
    return tissue.is_gap(shapely.convex_hull(shapely.linestrings(tissue.cloud.points[points])))


def _too_many(side: float) -> LimitError:
    said = "A side of {:g} gives over {:,} tiles. Raise [tile], in the table's unit, or lower [overlap]."
    return LimitError.saying(said, side, limits.MAX_TILES)


def _tissue_shares(tissue: Tissue, corners: np.ndarray, side: float) -> np.ndarray:
    steps = (np.arange(PROBES) + 0.5) / PROBES * side
    probes = (corners[:, None] + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)).reshape(-1, 2)
    return tissue.holds(probes).reshape(len(corners), -1).mean(axis=1)


def _region(name: str, shape: Any, points: np.ndarray, kind: str = "") -> Tile:
    return Tile(name, shape, points, FEW if len(points) < FEWEST_POINTS else "", kind)


def regions_given(cloud: PointCloud, regions: Sequence[Region]) -> list[Tile]:
    kinds = Counter(each.kind for each in regions if each.kind)
    names = [
        each.name or (each.kind if kinds[each.kind] == 1 else f"{each.kind or 'region'} {place}")
        for place, each in enumerate(regions, 1)
    ]
    tiles = []
    for place, (name, region) in enumerate(zip(names, regions, strict=True), 1):
        distinct, shape = f"{name} ({place})" if names.count(name) > 1 else name, region.on(cloud)
        tiles.append(_region(distinct, shape, np.flatnonzero(Extent(shape).holds(cloud.points)), region.kind))
    return tiles


def regions_by(cloud: PointCloud, column: str) -> tuple[str, list[Tile]]:
    """The column's own name, and a region for each of its values, drawn closely around its cells."""
    if (found := cloud.cells.column(column)) is None:
        raise InputError(f"There is no column or GeoJSON file {column!r} among {listed(cloud.variables)}.")
    groups, regions = pd.Series(found[1]).groupby(found[1]).indices, []
    if len(groups) > limits.MAX_TILES:
        raise LimitError(f"Column {column!r} has over {limits.MAX_TILES:,} values. Choose one of regions.")
    shapes = territories(cloud.cells.points, list(groups.values()))
    for (value, rows), shape in zip(groups.items(), shapes, strict=True):
        points = np.flatnonzero(np.isin(cloud.rows, cloud.cells.rows[rows]))
        if value != "" and shape.area > 0:
            regions.append(_region(str(value).removesuffix(".0"), shape, points))
    return found[0], regions


def cloud_of(cloud: PointCloud, tile: Tile) -> PointCloud:
    """A tile's points. Its outline is their hull, since it may hold the tissue's edge."""
    part = cloud.subset(tile.points)
    part.extent, part.notes = Extent(outside=cloud.extent.outside), ()
    if cloud.whole is not None:
        low, high = np.reshape(tile.shape.bounds, (2, 2))
        near = np.flatnonzero(((low <= cloud.whole.points) & (cloud.whole.points <= high)).all(axis=1))
        inside = near[Extent(tile.shape).holds(cloud.whole.points[near])]
        part.whole = cloud.whole.subset(np.union1d(inside, np.searchsorted(cloud.whole.rows, part.rows)))
    return part


def cut_up(
    samples: Sequence[Sample],
    side: float | None,
    overlap: float,
    halves: int | None,
    seed: int,
    notes: list[str],
) -> list[Sample]:
    """Each sample's tiles, or random halves, as samples. Their unit is the sample's, or else the sample."""
    parts, faults = [], Counter[str]()
    for sample in samples:
        try:
            data = None if sample.cause or sample.load is None else sample.load()
            cloud = None if data is None else planar(data)
        except InputError as error:
            sample, cloud = replace(sample, cause=error.words), None
        if cloud is None:
            parts.append(sample)
            continue
        like = replace(sample, unit=sample.unit or sample.name)
        for tile in tiles_of(cloud, side, overlap) if side else ():
            faults[tile.fault] += 1
            if not tile.fault:
                name, load = f"{sample.name}, {tile.name}", partial(cloud_of, cloud, tile)
                parts.append(replace(like, name=name, load=load, inside=tile_text(cloud, tile)))
        for half in range(halves or 0):
            random = np.random.default_rng([seed, seed_of(f"{sample.name} {sample.group}"), half])
            rows = np.sort(random.permutation(len(cloud))[: len(cloud) // 2])
            name = f"{sample.name}, half {half + 1}"
            parts.append(replace(like, name=name, load=partial(cloud.subset, rows), where=None))
        notes += [note for note in cloud.notes if note not in notes and side]
    if side and not faults[""] and not any(part.cause for part in parts):
        raise InputError(NO_TILE)
    notes += left_out_notes(faults)
    return parts


def left_out_notes(faults: Mapping[str, int]) -> list[str]:
    reasons = {FEW: f"with {FEW} (under {FEWEST_POINTS})", OFF: "with less than half in the tissue"}
    said = "; ".join(f"{count:,} {reasons.get(why, why)}" for why, count in faults.items() if why)
    return [f"Of {sum(faults.values()):,} tiles or regions, some are left out: {said}."] if said else []


def tile_text(cloud: PointCloud, tile: Tile) -> str:
    """The setting `inside` that keeps the tile's points."""
    shape = tile.shape
    if tile.kind == SQUARE:
        left, top, right, bottom = shape.bounds
        shape = shapely.box(left, top, np.nextafter(right, left), np.nextafter(bottom, top))
    if cloud.extent.inside is not None:
        shape = shapely.make_valid(shape & cloud.extent.inside, method="structure", keep_collapsed=False)
    return shape_text(shape)
