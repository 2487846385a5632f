"""The modules of many filtrations that are each used once, such as simulated patterns or a slide's tiles.

For a small cloud, Python's share of the time is larger than the kernels'. So small clouds are laid side by
side, too far apart to be joined, and presented as one. The functions are replaced by ranks that run on from
cloud to cloud, so each grade says whose it is.
"""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from explorer.filtrations.filtration import Filtration
from explorer.filtrations.function_rips import FunctionRips
from explorer.modules import Module, Presentation, cache
from explorer.modules.horizon import Horizon
from explorer.modules.minimal import Graded
from explorer.modules.sparse import offsets

SMALL = 500  # points
# A wider range of sizes would cost the smaller clouds digits, as they are moved.
SIZES = 1_000


def modules_of(
    filtrations: Sequence[Filtration], degrees: Sequence[int], backend: str = "auto"
) -> list[list[Module]]:
    """For each filtration, its module in each degree. They are not cached."""
    small = [each for each in filtrations if isinstance(each, FunctionRips) and _is_small(each)]
    sizes = [np.ptp(each.dataset.array, axis=0).max() for each in small]
    alike = (
        len(small) > 1 and len({each.max_scale for each in small}) == 1 and max(sizes) < SIZES * min(sizes)
    )
    found = (
        dict(zip(map(id, small), _together(small, degrees), strict=True))
        if alike and max(degrees) <= 1 and backend != "gudhi"
        else {}
    )
    with cache.unkept():
        for each in filtrations:
            if id(each) not in found:
                found[id(each)] = {degree: each.homology(degree, backend) for degree in sorted(degrees)[::-1]}
    return [[found[id(each)][degree] for degree in degrees] for each in filtrations]


def _is_small(rips: FunctionRips) -> bool:
    return len(rips.axes) == 2 and rips.dataset.dimension == 2 and 2 < len(rips.dataset) <= SMALL


def _together(filtrations: Sequence[FunctionRips], degrees: Sequence[int]) -> list[dict[int, Module]]:
    clouds = [each.dataset.array[each._numbering] for each in filtrations]
    values = np.concatenate([each._grades[each._numbering, 0] for each in filtrations])
    reach = 1.5 * max(np.ptp(points, axis=0).max() for points in clouds)
    pitch, across = 2.0 ** math.ceil(math.log2(2 * reach)), math.isqrt(len(clouds))
    laid = [
        points - points.min(axis=0) + pitch * np.array(divmod(i, across)) for i, points in enumerate(clouds)
    ]
    ranks, starts = np.arange(len(values), dtype=float), offsets(np.array(list(map(len, clouds))))
    horizon = Horizon(np.vstack(laid), ranks, min(reach, filtrations[0].max_scale))
    modules: list[dict[int, Module]] = [{} for _ in filtrations]
    for degree in sorted(degrees)[::-1]:
        parts = _summands(horizon.presentation(degree), starts, values)
        for own, each, part in zip(modules, filtrations, parts, strict=True):
            guides = partial(each._affordable_guides, degree, "presentation")
            own[degree] = Presentation(part, each._origin(degree), guides)
    return modules


def _summands(whole: Graded, starts: np.ndarray, values: np.ndarray) -> list[Graded]:
    def by_cloud(grades: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        order = np.argsort(grades[:, 1], kind="stable")
        ranks = grades[order, 1].astype(int)
        return order, np.c_[grades[order, 0], values[ranks]], np.searchsorted(ranks, starts)

    (rows, generators, first), (order, relations, columns) = map(by_cloud, whole[:2])
    matrix = whole.columns.take(order).in_rows(rows, len(rows))
    return [
        Graded(
            generators[first[i] : first[i + 1]],
            relations[columns[i] : columns[i + 1]],
            matrix.take(np.arange(columns[i], columns[i + 1])).shifted(-first[i]),
        )
        for i in range(len(starts) - 1)
    ]
