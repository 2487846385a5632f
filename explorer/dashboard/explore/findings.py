"""Chance, the feature at x, the highest loops, gradients and the matching distance, as the page takes them.

Each job imports its own libraries, which the first picture would otherwise wait for.
"""

from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from explorer.dashboard.explore.frame import Tested
from explorer.dashboard.explore.study import Study, find_feature
from explorer.figures.picture import picture_of
from explorer.filtrations import Filtration
from explorer.filtrations.gradients import gradient
from explorer.landscapes.grid import signs
from explorer.modules.module import Module
from explorer.nulls.choice import null_names
from explorer.recipe import Settings
from explorer.study.choices import Simulating

if TYPE_CHECKING:
    from explorer.reports.chance import Chance

Vector = tuple[float, ...]
Message = dict[str, Any]


class ChanceTest(NamedTuple):
    result: "Chance"
    message: dict[str, Any]

    @property
    def grid(self) -> Tested:
        return Tested(self.message["box"], self.message["shape"])


def tested_settings(filtration: Filtration, settings: Settings) -> Settings:
    """The form shows the default degree whether or not it was chosen, so both must give one test."""
    return settings.without("degree") if settings.degree == filtration.default_degree else settings


def tested_peaks(result: "Chance") -> list[Message]:
    return [peak._asdict() | {"beyond": beyond} for peak, beyond in result.degrees[result.degree].peaks()]


def run_test(filtration: Filtration, settings: Settings, null: str, count: int, name: str) -> ChanceTest:
    from explorer.simulating import against_chance
    from explorer.study.parallel import Workers

    settings = tested_settings(filtration, settings)
    with Workers(threads=True) as workers:
        result = against_chance(filtration, settings, Simulating(null=null, simulations=count), workers, name)
    envelope, attrs = result.degrees[result.degree], result.observed.attrs
    message = {
        "verdict": result.verdict,
        "null": result.null,
        "nulls": null_names(),
        "simulations": count,
        "significant": result.leaves_envelope,
        "box": attrs["box"],
        "weights": attrs["weights"],
        "shape": result.observed.shape[1:],
        "side": envelope.side.ravel(),
        "simulated": picture_of(result.example),
    }
    for layer in ("expected", "excess", "lower", "upper"):
        message[layer] = getattr(envelope, layer).values.astype(np.float32).ravel()
    return ChanceTest(result, message)


def loops_message(filtration: Filtration, module: Module, x: Vector, weights: Vector, count: int) -> Message:
    from explorer.tissue.loops import loops_along

    found = loops_along(filtration, module, x, weights, count)
    rows = []
    for loop in found:
        row = {name: getattr(loop, name) for name in ("number", "birth", "death", "height", "area", "capped")}
        row |= {"bar": loop.bar, "cells": len(loop.inside), "shares": list(map(list, loop.contents))}
        rows.append(row | {"vertices": loop.vertices.astype(np.int32)})
    return {"point": found.point, "weights": found.weights, "found": rows}


def feature_message(
    side: int, filtration: Filtration, degree: int, point: Vector, weights: Vector, k: int
) -> dict[str, Any]:
    """By its key, the page knows whether it is still that of the line on screen."""
    return find_feature(filtration, degree, point, weights, k) | {"key": [side, k, *point, *weights]}


def has_loops(study: Study) -> bool:
    return study.module.degree == 1 and study.picture is not None and study.picture["flat"]


def influence_message(filtration: Filtration, degree: int, x: Vector, weights: Vector, k: int) -> Message:
    values = gradient(filtration, x, k, weights, degree=degree).influence
    return {"name": f"pull on λ{k} at x", "values": values}


def matching_message(first: Module, second: Module) -> Message:
    """With the side and k whose landscape is the higher where they differ most, and a box around its bar."""
    from explorer.modules.matching import matching_distance

    found = matching_distance(first, second)
    alive, modules = [], (first, second)
    for module in modules:
        bars = module.barcode_along(found.point, found.weights)
        tents = np.minimum(-bars[:, 0], bars[:, 1])
        alive.append([(tents[i], bars[i]) for i in np.argsort(-tents, kind="stable") if tents[i] > 0])
    pairs = list(zip_longest(*alive, fillvalue=(0.0, np.zeros(2)))) or [((0.0, np.zeros(2)),) * 2]
    level = max(range(len(pairs)), key=lambda k: abs(pairs[k][0][0] - pairs[k][1][0]))
    side = int(pairs[level][1][0] > pairs[level][0][0])
    height, bar = pairs[level][side]
    times = 1.1 * np.where(np.isfinite(bar), bar, np.sign(bar) * height)
    ends = found.point + np.outer(times, signs(first.axes) / found.weights)
    message = {name: getattr(found, name) for name in ("distance", "error", "is_rough", "weights", "point")}
    return message | {"side": side, "k": level + 1, "box": np.sort(ends.T).tolist()}
