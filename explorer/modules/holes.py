"""H1 of a triangulated disc that is filtered at a few levels. `kernels/holes.py` derives it."""

from typing import NamedTuple

import numpy as np

from explorer.modules.kernels.holes import inclusion, partings
from explorer.modules.minimal import Graded
from explorer.modules.ordering import stable_order
from explorer.modules.sparse import Columns, labels
from explorer.modules.telescope import Level, telescope
from explorer.progress import on_threads


class _Holes(NamedTuple):
    """Each array has a value for each triangle, but `lasting`, which lists those whose holes have a life."""

    parents: np.ndarray
    born: np.ndarray
    births: np.ndarray
    deaths: np.ndarray
    lasting: np.ndarray


def holes(
    faces: np.ndarray, edge_times: np.ndarray, triangle_times: np.ndarray, grades: np.ndarray
) -> Graded:
    """`faces` has each triangle's edges. The times have a column for each level, whose `grades` ascend."""
    sides, triangles = np.full((len(edge_times), 2), len(faces)), np.arange(len(faces)).repeat(3)
    sides[faces.ravel(), 0] = triangles
    is_second = sides[faces.ravel(), 0] != triangles
    sides[faces.ravel()[is_second], 1] = triangles[is_second]

    def at(level: int) -> _Holes:
        times, deaths = edge_times[:, level].copy(), np.r_[triangle_times[:, level], np.inf]
        parents, born = partings(sides, order := stable_order(times), deaths)
        births = np.r_[times[order], -np.inf][born]
        return _Holes(parents, born, births, deaths, np.flatnonzero(births[:-1] < deaths[:-1]))

    def presented(level: int) -> Level:
        own, images = found[level], Columns.zero(0)
        births, deaths = own.births[own.lasting], own.deaths[own.lasting]
        if level:
            before, later = found[level - 1], np.column_stack([own.lasting, own.parents[own.lasting]])
            sources, terms = inclusion(*before[:3], later, np.column_stack([births, deaths])).reshape(-1, 2).T
            sources = labels(before.lasting, len(before.born))[sources]
            images = Columns.of_entries(terms[sources >= 0], sources[sources >= 0], len(before.lasting))
        return Level(births, deaths, Columns.of_table(np.arange(len(births))[:, None]), images)

    found = on_threads("Finding the holes", at, range(len(grades)))
    return telescope(on_threads("Following the holes", presented, range(len(grades))), grades)
