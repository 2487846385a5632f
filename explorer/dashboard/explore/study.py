"""The slow step, from a file to its module, and the feature behind a point of its landscape."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from explorer.dashboard.vocabulary import on_screen
from explorer.data import Dataset, from_array
from explorer.data.cloud import PointCloud, lies_flat
from explorer.data.tissue import Tissue
from explorer.errors import InputError, whole_number
from explorer.figures.picture import DataPicture, picture_of
from explorer.filtrations import Filtration
from explorer.filtrations.gradients import differentiable
from explorer.filtrations.valuation import FunctionInputs
from explorer.formats.cell_labels import copy_suffix
from explorer.landscapes import Grid, fit_weights
from explorer.landscapes.grid import signs
from explorer.landscapes.measures import first_ending
from explorer.modules import Module, Presentation
from explorer.nulls.choice import suited_null
from explorer.recipe import Settings, format_setting
from explorer.settings import as_tuple
from explorer.study.samples import stem
from explorer.study.windows import Draw, subsample
from explorer.tissue.contents import enclosure, kind_column

QUICK_SECONDS = 0.02
NO_DATA = "This source describes its filtration directly, so it has no points to draw."


@dataclass(frozen=True)
class SlideCells:
    """Equal if the cells are, so that what is found among them outlasts a change of degree or function."""

    digest: bytes
    cloud: PointCloud = field(compare=False)

    @classmethod
    def of(cls, cloud: PointCloud) -> Self:
        column, cells = kind_column(cloud), cloud.cells
        digest = hashlib.blake2b(
            repr((column, cloud.settings.get("inside"), cloud.settings.get("outside"))).encode()
        )
        for array in (
            cloud.rows,
            cloud.in_pool,
            cells.rows,
            cells.points,
            *([cells.columns[column]] if column else []),
        ):
            digest.update(array.tobytes())
        return cls(digest.digest(), cloud)


@dataclass(eq=False)
class Study:
    """One data set under one choice of settings. A module given in a notebook has no filtration."""

    name: str
    settings: Settings
    filtration: Filtration | None
    module: Module
    picture: DataPicture | None
    described: bool = False  # whether the source gave the filtration, and not just data
    copy_suffix: str | None = None  # under which the source can be saved with each cell's loop
    cells: SlideCells | None = None  # if they lie on a slide
    may_have_gaps: bool = False
    quick: bool = False  # whether a landscape takes less time than its trip to a worker process would

    @property
    def dataset(self) -> Dataset | None:
        return self.filtration.dataset if self.filtration else None

    @property
    def slide_name(self) -> str:
        """That of the slide that was chosen, or else of the file."""
        settings = self.module.settings
        slide = (settings.get("where") or {}).get(settings.get("slide"))
        return slide if isinstance(slide, str) else stem(Path(self.name))

    @property
    def notes(self) -> list[str]:
        return list(self.filtration.notes if self.filtration else ())

    @cached_property
    def betti_numbers(self) -> list[dict[str, Any]]:
        assert isinstance(self.module, Presentation)
        counted = (np.unique(grades, axis=0, return_counts=True) for grades in self.module.betti_numbers())
        return [
            {
                "x": at[:, 0].copy(),
                "y": at[:, 1].copy(),
                "count": counts.astype(np.int32),
                "total": int(counts.sum()),
            }
            for at, counts in counted
        ]


def load(place: Any, settings: Settings, draw: str = "") -> Study:
    """`place` is a path, or what `explore` was given. `draw` is as in `State`."""
    name = place.name if isinstance(place, Path) else "data"
    if isinstance(place, Module):
        study = Study(name, settings, None, place, None)
    else:
        place = from_array(place) if isinstance(place, np.ndarray | list) else place
        data = place if isinstance(place, Dataset | Filtration) else settings.read(place)
        data = settings.place(data) if data is place else data
        drawn = _drawn(data, settings, draw) if draw else data
        filtration = settings.filter(drawn if isinstance(drawn, Filtration) else drawn.for_heatmap())
        study = Study(name, settings, filtration, settings.module(filtration), picture_of(filtration))
        study.described, study.copy_suffix = isinstance(data, Filtration), copy_suffix(place)
    if isinstance(cloud := study.dataset, PointCloud) and cloud.whole is not None:
        # The study goes to a worker with each job, and the other cells may have hundreds of columns.
        needed = FunctionInputs.of(study.module.settings).needed
        cloud.whole = cloud.whole.keeping([*filter(None, [kind_column(cloud)]), *needed])
    if isinstance(cloud, PointCloud) and lies_flat(cloud):
        study.cells = SlideCells.of(cloud)
        study.may_have_gaps = study.module.parameters == 2 and Tissue(cloud).may_have_gaps
    if study.module.parameters < 2:
        raise InputError("The heatmap needs two parameters, and this has one. The compute command takes it.")
    study.module.whole_box()  # measured here, off the event loop
    study.quick = isinstance(study.module, Presentation) and _line_seconds(study.module) < QUICK_SECONDS
    return study


def _drawn(data: Any, settings: Settings, draw: str) -> Dataset:
    try:
        count, area, seed, name = draw.split(",", 3)
        wanted = Draw(whole_number("draw", int(count), 1), float(area))
        number = whole_number("draw", int(seed), 0)
    except ValueError:
        raise InputError(f"draw cannot be {draw!r}; leave it out of the address for all points.") from None
    some = subsample(settings.filter(data).dataset, wanted, number, name)
    some.notes += (f"These are the {wanted.count:,} points that were drawn for the comparison.",)
    return some


def _line_seconds(module: Presentation) -> float:
    """That of the landscapes at one node."""
    box = module.default_box()
    node = Grid([(middle, middle) for middle in np.mean(box, axis=1)], 2)
    module.barcode_along(np.mean(box, axis=1))  # so that the server finds its kernel compiled
    start = time.thread_time()
    module.values_on(node, fit_weights(box), 1)
    return time.thread_time() - start


def captions(studies: list[Study]) -> list[str]:
    """What tells the studies apart: their files, or else their settings."""
    first, last = studies[0].module.settings, studies[-1].module.settings
    if studies[0].name != studies[-1].name:
        return [study.name for study in studies]
    names = [name for name in {**first, **last} if first.get(name) != last.get(name)]
    return [
        ", ".join(filter(None, (_apart(name, study, first, last) for name in names))) or study.name
        for study in studies
    ]


def _apart(name: str, study: Study, first: Mapping[str, Any], last: Mapping[str, Any]) -> str:
    """Of the conditions on rows, only those that differ are told."""
    if (value := study.module.settings.get(name)) is None:
        return ""
    if not isinstance(value, Mapping):
        return f"{name} {format_setting(name, value)}"
    ends = first.get(name) or {}, last.get(name) or {}
    own = {
        column: as_tuple(each) for column, each in value.items() if ends[0].get(column) != ends[1].get(column)
    }
    return "; ".join(f"{column} {', '.join(map(str, values))}" for column, values in own.items())


def by_rows(module: Presentation) -> dict[str, Any]:
    """The presentation as assets/barcode.js takes it."""
    relation = np.repeat(np.arange(len(module.relations), dtype=np.int32), np.diff(module.indptr))
    sizes = np.bincount(module.indices, minlength=len(module.generators))
    return {
        "generators": module.generators.ravel(),
        "relations": module.relations.ravel(),
        "indptr": np.r_[0, sizes.cumsum()].astype(np.int32),
        "indices": relation[np.argsort(module.indices, kind="stable")],
        "maxScale": float(module.max_scale),
    }


def studies_message(studies: list[Study], guide: str = "") -> list[dict[str, Any]]:
    return [
        {
            "name": study.name,
            "caption": caption,
            "guide": guide,
            "notes": list(map(on_screen, study.notes)),
            "names": [axis.name for axis in study.module.axes],
            "labels": [axis.label for axis in study.module.axes],
            "signs": signs(study.module.axes).tolist(),
            "degree": study.module.degree,
            "firstEnding": first_ending(study.module.settings),
            "maxScale": float(study.module.max_scale),
            "presentation": by_rows(study.module) if isinstance(study.module, Presentation) else None,
            "data": study.picture,
            "noData": NO_DATA,
            "hasType": bool(study.cells and study.cells.cloud.pool),
            "hasTypes": bool(study.cells and kind_column(study.cells.cloud)),
            "copySuffix": study.copy_suffix,
            "differentiable": differentiable(study.filtration),
            "testable": bool(study.filtration and suited_null(study.filtration))
            and study.module.parameters == 2,
        }
        for study, caption in zip(studies, captions(studies), strict=True)
    ]


def find_feature(
    filtration: Filtration, degree: int, point: tuple[float, ...], weights: tuple[float, ...], k: int
) -> dict[str, Any]:
    """The points present at `point`, and the loop or cluster of the bar that gives λ(k, point)."""
    present = filtration.present_at(point)
    feature: dict[str, Any] = {"present": None if present is None else present.ravel().astype(np.uint8)}
    on_slide = degree == 1 and lies_flat(filtration.dataset)
    if on_slide:
        found = filtration.loop_at(point, weights, k)
    else:
        found = filtration.representative(degree, point, weights, k)
    if found is not None:
        feature["bar"] = [float(found.birth), float(found.death)]
        feature["vertices"] = np.asarray(found.vertices, np.int32)
        feature["edges"] = np.array(found.cells if degree else [], np.int32).ravel()
        if on_slide and isinstance(cloud := filtration.dataset, PointCloud):
            shape, inside, shares = enclosure(cloud, found.vertices)
            feature["encloses"] = {
                "area": shape.area,
                "isGap": Tissue(cloud).is_gap(shape),
                "cells": len(inside),
                "shares": list(map(list, shares)),
            }
    return feature
