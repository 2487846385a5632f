"""The arrays on screen: each side's landscapes on one grid, and the layer shown in their place."""

import time
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from explorer.dashboard.explore.layers import LAYERS, SUMMAND_LAYERS
from explorer.dashboard.explore.state import State
from explorer.dashboard.explore.study import Study
from explorer.dashboard.vocabulary import on_screen
from explorer.errors import InputError, LimitError, whole_number
from explorer.landscapes import Box, Grid, distance, fit_weights, normalised_weights, peaks
from explorer.landscapes.grid import checked_box, checked_point, covering, units_differ
from explorer.landscapes.measures import halved
from explorer.modules import Module, Presentation, rectangles
from explorer.modules.fibered import Fibered
from explorer.modules.sliced import Sliced
from explorer.words import noun_of, say

if TYPE_CHECKING:
    from xarray import DataArray

MOST_VALUES = 5_000_000
MOST_LANDSCAPES = 100
COARSE_RESOLUTION = 41
ROUGH_ROWS, SKETCH_SECONDS = 26, 1.0
PEAKS = 5


class Tested(NamedTuple):
    box: Box
    shape: tuple[int, ...]


class Request(NamedTuple):
    """All that a frame depends on, besides its modules. `home` is the box before any zoom.

    `whole` holds every grade, unless the user chose the box.
    """

    k: int
    home: Box
    whole: Box
    box: Box
    shape: tuple[int, ...]
    weights: tuple[float, ...]
    pair: tuple[int, int]
    zoomed: bool
    layer: str
    side: int
    start: tuple[float, ...] | None
    p: float

    def holds(self, point: tuple[float, ...] | None) -> bool:
        sides = [self.box[axis] if axis in self.pair else side for axis, side in enumerate(self.home)]
        return point is None or all(low <= x <= high for x, (low, high) in zip(point, sides, strict=True))

    def sketch(self, studies: list[Study]) -> Self | None:
        """With fewer rows, to be shown first, if each row is a slice of its own and they take long."""
        modules, rows = [study.module for study in studies], self.shape[self.pair[1]]
        seconds = rows * sum(module.slice_seconds for module in modules if isinstance(module, Sliced))
        if self.pair[0] or rows <= 2 * ROUGH_ROWS or seconds < SKETCH_SECONDS:
            return None
        return self._replace(shape=(self.shape[0], *(min(count, ROUGH_ROWS) for count in self.shape[1:])))

    @classmethod
    def of(cls, state: State, studies: list[Study], coarse: bool = False, test: Tested | None = None) -> Self:
        """The grid of a `test` against chance takes the place of the default one, so that both agree."""
        modules = [study.module for study in studies]
        parameters, settings = modules[0].parameters, state.settings
        _check_state(state, modules)
        if settings.box is None:
            home = test.box if test else covering(module.default_box() for module in modules)
            whole = covering([home, *(module.whole_box() for module in modules)])
        else:
            whole = home = checked_box(settings.box, parameters)
        given = settings.weights
        weights = fit_weights(home) if given == "fit" else normalised_weights(given, parameters)
        # Until there is a point, the slice lies where most of the data have entered.
        ends = [home[i][::-1] if axis.downward else home[i] for i, axis in enumerate(modules[0].axes)]
        point = state.point or [(first + 2 * last) / 3 for first, last in ends]
        sides = home if state.zoom is None else checked_box(state.zoom, parameters)
        box = tuple(side if axis in state.pair else (point[axis],) * 2 for axis, side in enumerate(sides))
        if not all(box[axis][0] < box[axis][1] for axis in state.pair):
            raise InputError("The heatmap needs a box with some length on both of its axes; widen it.")

        resolution: Any = test.shape if test and state.zoom is None else settings.resolution
        by_lines = [module for module in modules if isinstance(module, Fibered)]
        if by_lines and not np.iterable(resolution):
            resolution = resolution or min(module.plane_resolution for module in by_lines)
            # Nodes along the first axis are in one slice, whatever their steps.
            if state.pair[0] or not all(isinstance(module, Sliced) for module in by_lines):
                box, resolution = modules[0].shared_line_grid(box, weights, resolution)
        shape = Grid(box, modules[0].default_resolution if resolution is None else resolution).shape
        k = whole_number("k", settings.k, 1)
        if k > MOST_LANDSCAPES or k * prod(shape) > MOST_VALUES:
            raise LimitError(
                f"The dashboard draws up to {MOST_LANDSCAPES} landscapes and {MOST_VALUES:,} values. "
                + say("Lower [k] or [resolution]; ")
                + "the compute command takes more."
            )
        if coarse:
            shape = tuple(min(count, COARSE_RESOLUTION) for count in shape)
        layer = state.layer if state.layer in layers_of(modules) else LAYERS[0]
        side, start = 0 if layer == LAYERS[0] else state.side, tuple(point) if layer == "rank" else None
        zoomed, p = state.zoom is not None, float(state.p)
        return cls(k, home, whole, box, shape, weights, state.pair, zoomed, layer, side, start, p)


def _check_state(state: State, modules: list[Module]) -> None:
    parameters = modules[0].parameters
    if len({tuple(axis.downward for axis in module.axes) for module in modules}) > 1:
        raise InputError(
            "A and B cannot be compared: they need the same number of parameters, running the same way. "
            "Give both the same filtration and direction."
        )
    if not 0 <= state.pair[0] < state.pair[1] < parameters:
        raise InputError(f"pair must be two of the axes, counted from 0 to {parameters - 1}.")
    for point, weights, *_ in ((state.point, None), *state.pinned):
        if point is not None:
            checked_point(point, parameters)
            normalised_weights(weights, parameters)


def layers_of(modules: list[Module]) -> list[str]:
    exact = all(isinstance(module, Presentation) for module in modules)
    return [layer for layer in LAYERS if exact or layer != "betti"]


def _unavailable(studies: list[Study]) -> dict[str, str]:
    """For each layer that cannot be shown, why, and what to do."""
    study = next((study for study in studies if not isinstance(study.module, Presentation)), None)
    if study is None:
        return {}
    if study.module.parameters > 2:
        remedy = "untick a channel" if study.picture and study.picture["shape"] else "remove a function"
        return {"betti": "need two parameters" if study.dataset is None else f"need two parameters: {remedy}"}
    if study.settings.backend == "gudhi":
        return {"betti": "not with gudhi: set Back end to auto"}
    return {"betti": "not in this degree: lower Degree"}


@dataclass(eq=False)
class Frame:
    request: Request
    landscapes: list["DataArray"]
    counts: "DataArray | None"
    message: dict[str, Any]
    seconds: float

    def first(self, levels: int) -> dict[str, Any]:
        """Its message, with the values of so many landscapes only."""
        end = levels * prod(self.message["shape"])
        return self.message | {"landscapes": [values[:end] for values in self.message["landscapes"]]}

    def peaks(self, side: int) -> list[dict[str, Any]]:
        return [peak._asdict() for peak in peaks(self.landscapes[side], PEAKS)]


def compute_arrays(modules: list[Module], request: Request) -> tuple[list["DataArray"], "DataArray | None"]:
    grid, module = (request.box, request.shape), modules[request.side]
    landscapes = [module.landscape(request.k, *grid, request.weights) for module in modules]
    if request.layer == "landscape":
        return landscapes, None
    if request.layer == "total":
        return landscapes, module.total_landscape(*grid, request.weights)
    if request.start is None:
        return landscapes, module.hilbert_function(*grid)
    return landscapes, module.rank_function(request.start, *grid)


@cache
def _load_kernels() -> None:
    """Apart from the first frame, which would otherwise be taken for a slow one."""
    rectangles([((0, 0), (1, 1))]).landscape(1, resolution=2)


def frame_of(studies: list[Study], request: Request, compute: Any = compute_arrays) -> Frame:
    modules = [study.module for study in studies]
    if all(study.quick for study in studies):
        _load_kernels()
    started = time.perf_counter()
    landscapes, counts = compute(modules, request)

    other_units = units_differ(*([axis.unit for axis in each.axes] for each in (modules[0], modules[-1])))

    def flat(values: np.ndarray) -> np.ndarray:
        return values.astype(np.float32).ravel()

    is_empty = not any(landscape.values.any() for landscape in landscapes)
    message: dict[str, Any] = {
        **{key: getattr(request, key) for key in ("k", "home", "whole", "box", "weights", "pair", "zoomed")},
        "shape": [request.shape[axis] for axis in request.pair],
        "fit": fit_weights(request.home) if np.ptp(request.home, axis=1).all() else request.weights,
        "landscapes": [flat(landscape.values) for landscape in landscapes],
        "layers": [*layers_of(modules), *(SUMMAND_LAYERS if "betti" in layers_of(modules) else ())],
        "sliced": all(isinstance(module, Sliced) for module in modules),
        "matchable": len(modules) == 2 and not other_units and "betti" in layers_of(modules),
        "unavailable": _unavailable(studies),
        "empty": on_screen(_why_empty(studies[0], request)) if is_empty else None,
    }
    if len(landscapes) > 1:
        message["difference"] = flat(landscapes[0].values - landscapes[1].values)
        # Both are worth seeing all the same.
        unlike = other_units or len({(module.degree, module.max_scale) for module in modules}) > 1
        message["distance"] = None if unlike else distance(landscapes[0], landscapes[1], request.p)
        if not unlike:
            coarse = distance(halved(landscapes[0]), halved(landscapes[1]), request.p)
            message["distanceError"] = abs(coarse - message["distance"])
    if counts is not None:
        betti = studies[request.side].betti_numbers if request.layer == "betti" else None
        message["layer"] = {"name": str(counts.name), "values": flat(counts.values), "betti": betti}
    return Frame(request, landscapes, counts, message, time.perf_counter() - started)


def _why_empty(study: Study, request: Request) -> str:
    module = study.module
    noun = noun_of(module.degree)
    if study.dataset is not None and len(study.dataset) == 0:
        return "No points are left. Choose other rows."
    if module.is_zero:
        other = "another degree, such as 0 for clusters" if module.degree else "another degree"
        if np.isinf(module.max_scale):
            return f"There are no {noun} anywhere. Try {other}."
        said = "There are no {} up to scale {:g}. Raise [max_scale], or try {}."
        return say(said, noun, module.max_scale, other)
    if request.zoomed:
        return f"No {noun} last in this part of the box. Press Whole box to see all of it."
    return (
        f"No {noun} last at any node of this grid. Clear the box to get the default one, "
        "raise the resolution, or try another degree."
    )
