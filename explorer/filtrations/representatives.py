"""From a bar to the cluster or loop that it stands for."""

from typing import NamedTuple

import numpy as np

from explorer.modules.columns import Columns
from explorer.modules.minimal import Cycles, reduce


class OneParameter(NamedTuple):
    """Vertices or edges as rows of vertex numbers, with their times; and the boundaries that fill them."""

    cells: np.ndarray
    times: np.ndarray
    boundaries: Columns
    boundary_times: np.ndarray


class Representative(NamedTuple):
    """A cycle that is present from `birth` and is first a boundary at `death`, unless `capped`.

    `cells` are its edges in H1, and its one or two vertices in H0. `vertices` are the points that the
    loop runs through, or that the cluster holds at t = 0.
    """

    birth: float
    death: float
    capped: bool
    cells: np.ndarray
    vertices: np.ndarray


def representative(complex_: OneParameter, k: int, end: float) -> Representative | None:
    """Of the bar with the k-th highest tent at t = 0, when nothing is known past `end`.

    A reduced boundary is such a cycle: its last cell is the birth, and were it a boundary any sooner,
    an earlier column would hold that pivot. For a loop it is the rim of the hole that closes.
    """
    by_birth, by_death = (
        np.argsort(times, kind="stable") for times in (complex_.times, complex_.boundary_times)
    )
    cells, times = complex_.cells[by_birth], complex_.times[by_birth]
    boundaries = complex_.boundaries.take(by_death).in_rows(by_birth, len(cells))
    emptied_by, reduced = reduce(boundaries, len(cells))
    killers = np.flatnonzero(emptied_by < 0)
    killed = reduced.indices[reduced.indptr[killers]]
    deaths = np.full(len(cells), np.inf)
    deaths[killed] = complex_.boundary_times[by_death[killers]]

    is_loop = cells.shape[1] == 2
    faces = Columns.of_table(cells) if is_loop else Columns.zero(len(cells))
    cycles = Cycles(np.c_[np.arange(len(cells)), np.zeros(len(cells))], faces, cells.max(initial=-1) + 1)
    tents = np.minimum(-times, np.minimum(deaths, end))[cycles.pivots]
    if np.count_nonzero(tents > 0) < k:
        return None
    bar = np.argsort(-tents, kind="stable")[k - 1]
    born = cycles.pivots[bar]
    cycle = reduced[killers[killed == born][0]] if born in killed else cycles.basis()[bar]
    members = cycle if is_loop else _cluster(boundaries, complex_.boundary_times[by_death], born, len(cells))
    return Representative(
        float(times[born]),
        float(min(deaths[born], end)),
        bool(deaths[born] > end),
        cells[cycle],
        np.unique(cells[members]),
    )


def _cluster(edges: Columns, times: np.ndarray, vertex: int, size: int) -> np.ndarray:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = edges.indices.reshape(-1, 2)[times <= 0]
    _, component = connected_components(
        coo_array((np.ones(len(ends)), tuple(ends.T)), (size, size)), directed=False
    )
    return np.flatnonzero(component == component[vertex])
