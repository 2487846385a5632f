"""H0 and H1 of degree-Rips, slice by slice.

At each degree the filtration has one parameter, and includes into the slice of the next lower degree.
The module is presented by all the slices' generators and relations, and one more relation for each
generator: that it equals its image in the next slice. No simplex is ever listed with all its grades.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer import limits
from explorer.modules.flag import MorseComplex
from explorer.modules.kernels import slices
from explorer.modules.kernels.graphs import ABSENT
from explorer.modules.minimal import Cycles, Graded, minimise
from explorer.modules.sparse import Columns, labels, offsets
from explorer.progress import on_threads

SLICES_A_JOB = 12


class Level(NamedTuple):
    """A presentation in one parameter. `images` writes the generators of the level before in its own."""

    births: np.ndarray
    deaths: np.ndarray
    relations: Columns
    images: Columns


def telescope(levels: Sequence[Level], grades: np.ndarray) -> Graded:
    """The minimal presentation of the levels, whose `grades` on the second axis ascend."""

    def graded(times: np.ndarray, level: int) -> np.ndarray:
        return np.c_[times, np.full(len(times), grades[level])]

    first = offsets(np.array([len(level.births) for level in levels]))
    generators, relations, columns = [], [], []
    for i, (births, deaths, boundaries, images) in enumerate(levels):
        generators.append(graded(births, i))
        relations.append(graded(deaths, i))
        columns.append(boundaries.shifted(first[i]))
        if i:
            relations.append(graded(levels[i - 1].births, i))
            columns.append(
                images.shifted(first[i]) + Columns.of_table(np.arange(first[i - 1], first[i])[:, None])
            )
    return minimise(Graded(np.vstack(generators), np.vstack(relations), Columns.joined(columns)))


class Slice(NamedTuple):
    """Times are ranks of edges, or -1 for scale 0. `express` writes another slice's `cycles` in these."""

    births: np.ndarray
    deaths: np.ndarray
    relations: Columns
    cycles: tuple[np.ndarray, ...]
    express: Callable[..., Columns]


class DegreeSlices:
    """`ends` is as `graphs.adjacency` takes it, and `order` sorts the edges by length."""

    def __init__(self, size: int, ends: np.ndarray, order: np.ndarray, nearby: np.ndarray) -> None:
        self.size, self.ends, self.order, self.nearby = size, ends, order, nearby
        self.ranked = ends[order]
        self.incident = Columns.of_table(self.ranked).transposed(size)

    def entry(self, neighbours: int) -> np.ndarray:
        """When each vertex first has so many neighbours."""
        entry = np.full(self.size, ABSENT if neighbours else -1, np.int32)
        if neighbours:
            enough = self.incident.lengths >= neighbours
            entry[enough] = self.incident.indices[self.incident.indptr[:-1][enough] + neighbours - 1]
        return entry

    def clusters(self, neighbours: int) -> Slice:
        entry = self.entry(neighbours)
        arrivals = np.argsort(entry)[: np.count_nonzero(entry != ABSENT)]
        founder, merges = slices.clusters(
            self.ranked, self.incident.indptr, self.incident.indices, entry, arrivals
        )
        founders = np.flatnonzero(founder == np.arange(self.size))
        label = labels(founders, self.size)
        return Slice(
            entry[founders],
            merges[:, 0],
            Columns.of_table(label[merges[:, 1:]]),
            (founders,),
            lambda vertices: Columns.of_table(label[founder[vertices], None]),
        )

    def loops(self, neighbours: int) -> Slice:
        order, times = slices.slice_order(self.ranked, self.entry(neighbours))
        morse = MorseComplex(np.zeros(self.size), self.ends, self.order[order], self.nearby, 1)
        ranks = morse.ranks(1)
        cycles = Cycles(np.c_[ranks, np.zeros(len(ranks))], morse.boundary(1), self.size)
        basis = cycles.basis()
        # With one parameter no basis cycle holds another's pivot, so pivots are coordinates.
        return Slice(
            times[ranks[cycles.pivots]],
            times[morse.ranks(2)],
            morse.boundary(2, cycles.pivots),
            (basis.indptr, morse.simplices(1)[basis.indices]),
            lambda indptr, edges: morse.express(indptr, edges, cycles.pivots),
        )

    def presentation(self, lengths: np.ndarray, degree: int, step: int) -> Graded:
        """The minimal presentation, if the edge of rank r has length `lengths[r]`."""
        levels = np.arange(0, self.incident.lengths.max(initial=0) + 1, step)[::-1]
        slice_at = self.loops if degree else self.clusters

        def run(cut: tuple[int, int]) -> list[tuple[np.ndarray, np.ndarray, Columns, Columns]]:
            above, found = slice_at(levels[cut[0] - 1]) if cut[0] else None, []
            for level in levels[cut[0] : cut[1]]:
                here = slice_at(level)
                images = here.express(*above.cycles) if above else Columns.zero(0)
                found.append((here.births, here.deaths, here.relations, images))
                above = here
            return found

        jobs = max(len(levels) // SLICES_A_JOB, min(limits.threads(), len(levels) // 4), 1)
        cuts = np.linspace(0, len(levels), jobs + 1, dtype=int)
        found = [each for part in on_threads("Slicing by degree", run, pairwise(cuts)) for each in part]

        scale = np.r_[lengths, 0.0]
        return telescope(
            [Level(scale[births], scale[deaths], *maps) for births, deaths, *maps in found], -levels
        )
