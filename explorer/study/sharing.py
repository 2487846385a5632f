"""The settings that all samples share, chosen from the data and never from their labels."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.data.cloud import PointCloud
from explorer.data.dataset import Dataset
from explorer.data.space import MetricSpace
from explorer.errors import LimitError, whole_number
from explorer.filtrations import Filtration
from explorer.filtrations.declaration import declarations
from explorer.filtrations.function_rips import stack
from explorer.landscapes import Axis, Box, Grid, fit_weights, normalised_weights
from explorer.landscapes.grid import checked_box, covering, typical
from explorer.modules import Module
from explorer.nulls.choice import OpenPool, suited_null
from explorer.nulls.models import NullModel
from explorer.progress import on_threads
from explorer.recipe import Settings
from explorer.study.filtered import Filtered
from explorer.study.parallel import Failure, Workers, attempt

# Steps in a whole-number ratio to the weights let many nodes share a line.
RATIOS = (1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8)
WIDER_RATIOS = (1 / 128, 1 / 32, 32, 128)  # for when the best of those is at an edge
RESOLUTION = 51
SLICED_RESOLUTION = 21  # for three parameters
COARSE_RESOLUTION = 9  # for gudhi, where a line can cost seconds
MOST_KEPT_VALUES = 200  # of a cloud whose filtration is kept between stages
FEWEST_POINTS = 15  # that have a pattern to speak of


@dataclass(frozen=True)
class SampleDefaults:
    """What one sample would choose if it were alone. The last two are only for a test of the pattern."""

    count: int | None
    dimension: int | None
    axes: tuple[Axis, ...]
    max_scale: float
    degree: int
    settings: dict[str, Any]
    notes: tuple[str, ...]
    counted: str
    unit: str
    is_rips: bool
    fits: bool
    null: type[NullModel] | OpenPool | None
    has_pool: bool


def _without_neighbours(data: Any, settings: Settings) -> Filtration | None:
    """With as many as it has, if it has fewer points than its function needs."""
    if not isinstance(data, MetricSpace) or not settings.neighbours or len(data) > settings.neighbours:
        return None
    filtration = settings.replace(neighbours=None).filter(data)
    return filtration if "neighbours" in filtration.settings else None


def filtration_of(data: Any, settings: Settings) -> Filtration:
    """A point with no k-th neighbour never enters, so a sample with too few points is as one with none.

    With fewer neighbours it would have another function, whose values say nothing about the others'.
    """
    if isinstance(data, Filtered):
        if data.suits(settings):
            return data.filtration
        data = data.data
    if _without_neighbours(data, settings):
        return settings.replace(neighbours=None).filter(data.subset(np.empty(0, int)))
    return settings.filter(data)


def _own_filtration(data: Any, settings: Settings) -> Filtration:
    return _without_neighbours(data, settings) or settings.filter(data)


def defaults_of(data: Any, settings: Settings) -> SampleDefaults:
    return _defaults(_own_filtration(data, settings), settings)


def defaults_of_each(batch: Sequence[Any], settings: Settings) -> list[Any]:
    """For each sample its defaults, and itself as `Filtered` if it is a small cloud; or its Failure."""

    def read(data: Any) -> tuple[SampleDefaults, Filtered | None]:
        filtration = _own_filtration(data, settings)
        is_small = isinstance(data, PointCloud) and data.cells.points.size <= MOST_KEPT_VALUES
        return _defaults(filtration, settings), Filtered(data, filtration) if is_small else None

    return [attempt(read, data) for data in batch]


def _defaults(filtration: Filtration, settings: Settings) -> SampleDefaults:
    fits = True
    try:
        _require_room(filtration, settings)
    except LimitError:
        fits = False  # it may yet, once it is subsampled or has another file's cap
    dataset = filtration.dataset
    return SampleDefaults(
        count=None if dataset is None else len(dataset),
        dimension=None if dataset is None else dataset.dimension,
        axes=tuple(filtration.axes),
        max_scale=filtration.max_scale,
        degree=filtration.default_degree,
        settings=dict(filtration.settings),
        notes=tuple(filtration.notes),
        counted=Dataset.counted if dataset is None else dataset.counted,
        unit=dataset.unit if isinstance(dataset, PointCloud) else "",
        is_rips=filtration._is_rips,
        fits=fits,
        null=suited_null(filtration),
        has_pool=isinstance(dataset, PointCloud) and dataset.pool is not None,
    )


def refusal(data: Any, settings: Settings) -> None:
    """Raises the LimitError that computing this sample would, without computing it."""
    _require_room(filtration_of(data, settings), settings)


def _require_room(filtration: Filtration, settings: Settings) -> None:
    degree = filtration.default_degree if settings.degree is None else settings.degree
    degree = whole_number("degree", degree, 0)
    if settings.backend != "gudhi" and filtration._slicing(degree):  # which has looked for room
        return
    if settings.backend != "gudhi" and not filtration._no_presentation(degree):
        filtration._require_room(degree, "presentation")
    elif settings.backend != "presentation":
        filtration._require_room(degree, "gudhi")
        unit_box = ((0.0, 1.0),) * len(filtration.axes)
        shape = Grid(unit_box, with_grid(settings.without("weights"), unit_box, "gudhi").resolution).shape
        # So many diagonals cover the grid.
        filtration._require_time(degree, math.prod(shape) - math.prod(side - 1 for side in shape))


def of_each(
    batch: Sequence[Any], function: Callable[..., Any], settings: Settings, *arguments: Any
) -> list[Any]:
    """`function(filtration, *arguments)` of each sample, or its Failure.

    Small ones are presented together.
    """
    stack(filtrations := [attempt(filtration_of, data, settings) for data in batch])
    return [attempt(function, each, *arguments) for each in filtrations]


def extent(filtration: Filtration, settings: Settings) -> tuple[Box, bool]:
    module = settings.module(filtration)
    return own_box(module, settings), module.is_zero


def own_box(module: Module, settings: Settings) -> Box:
    return module.default_box(None if isinstance(settings.weights, str) else settings.weights)


def box_of_all(modules: Sequence[Module], settings: Settings) -> Box:
    """A zero module's box is arbitrary, and must not stretch the others'."""
    chosen = dict.fromkeys(module for module in modules if not module.is_zero) or modules[:1]
    return covering(on_threads("Choosing the grid", lambda module: own_box(module, settings), chosen))


def commonest(values: Iterable[Any]) -> Any:
    """Of several that are as common, the same one in any order."""
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], repr(value)))


def mismatches(defaults: Sequence[SampleDefaults | Failure]) -> list[SampleDefaults | Failure]:
    """A sample fails if its axes, units, dimension or kind of filtration are not those of most."""
    good = [each for each in defaults if isinstance(each, SampleDefaults)]
    dimensions = {each.dimension for each in good if each.count} - {None}

    def kind(found: SampleDefaults) -> str:
        axes = " and ".join(f"{axis.label} downward" if axis.downward else axis.label for axis in found.axes)
        space = f", in {found.dimension} dimensions" if found.count and len(dimensions) > 1 else ""
        return f"{found.settings.get('filtration', 'a complex')} over {axes}{space}"

    usual = commonest(map(kind, good)) if good else ""
    return [
        Failure(f"It is {kind(found)}, but the others are {usual}.")
        if isinstance(found, SampleDefaults) and kind(found).casefold() != usual.casefold()
        else found
        for found in defaults
    ]


def shared_filtration(settings: Settings, defaults: Sequence[SampleDefaults]) -> Settings:
    """Of each setting that the filtration's samples must share, one value for what each would choose."""
    kind = declarations().get(defaults[0].settings.get("filtration", ""))
    chosen: dict[str, Any] = {}
    for name, combined in kind.shared.items() if kind else ():
        values = [each.settings[name] for each in defaults if name in each.settings and (each.count or 0) > 1]
        if getattr(settings, name) is None and values and math.isfinite(value := combined(values)):
            chosen[name] = value if isinstance(value, int) else float(value)
    if settings.degree is None:
        chosen["degree"] = commonest(found.degree for found in defaults)
    return settings.replace(**chosen)


def shared_grid(
    settings: Settings, parameters: int, workers: Workers, data: Callable[[], Iterable[Any]], total: int
) -> Settings:
    """A box that suits the samples, which no one of them decides, and the weights for it."""
    if (box := settings.box) is None:
        extents = workers.map_together(
            "Computing modules", of_each, data(), total, extent, settings, settings
        )
        found = [each for each in extents if not isinstance(each, Failure)]
        # A zero module's box is arbitrary, and must not stretch the others'.
        boxes = [own for own, zero in found if not zero] or [own for own, _ in found]
        box = typical(boxes or [((0.0, 1.0),) * parameters])
    return with_grid(settings, checked_box(box, parameters), settings.backend)


def with_grid(settings: Settings, box: Box, backend: str, resolution: int = RESOLUTION) -> Settings:
    """The settings with this box, and with weights and a resolution for it, unless they give their own."""
    fitted = isinstance(settings.weights, str) and settings.weights == "fit"
    weights = fit_weights(box) if fitted else normalised_weights(settings.weights, len(box))
    quick = {} if backend == "gudhi" else {2: resolution, 3: SLICED_RESOLUTION}
    nodes = quick.get(len(box), COARSE_RESOLUTION) if settings.resolution is None else settings.resolution
    return settings.replace(box=box, weights=weights, resolution=nodes)


def swept_weights(box: Box, ratios: Sequence[float] = RATIOS) -> list[tuple[float, ...]]:
    """The box's own weights, with those of all axes but the first multiplied by each ratio."""
    first, *others = fit_weights(box)
    swept = [np.array([first, *(ratio * weight for weight in others)]) for ratio in ratios]
    return [tuple((weights / weights.max()).tolist()) for weights in swept]
