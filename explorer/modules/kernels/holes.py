"""The holes of a filtered triangulation of a disc, by duality.

A hole is a piece of the triangles that have not entered, joined across edges that have not. Backwards in time
pieces merge. The one whose last triangle enters sooner ends there: forwards, it is a hole that is born with
that edge, and dies with that triangle. So each triangle names a hole, and its parent names the piece that it
left. The outside is the last triangle, which never enters.
"""

import numpy as np

from explorer.modules.kernels import kernel
from explorer.modules.kernels.bits import grown
from explorer.modules.kernels.forests import root_of


@kernel
def partings(sides: np.ndarray, order: np.ndarray, deaths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each triangle: its parent, and the place in `order` of the edge with which its hole is born.

    `sides` has the two triangles beside each edge, and `order` lists the edges as they enter.
    """
    roots, parents, born = np.arange(len(deaths)), np.arange(len(deaths)), np.full(len(deaths), -1)
    for place in range(len(order) - 1, -1, -1):
        a, b = root_of(roots, sides[order[place], 0]), root_of(roots, sides[order[place], 1])
        if a != b:
            younger, elder = (a, b) if deaths[a] < deaths[b] else (b, a)
            roots[younger] = parents[younger] = elder
            born[younger] = place
    return parents, born


@kernel
def inclusion(
    parents: np.ndarray, born: np.ndarray, births: np.ndarray, later: np.ndarray, lives: np.ndarray
) -> np.ndarray:
    """A filtration's holes as sums of a larger one's: flat pairs of a triangle and a place in `later`.

    `later` has each hole of the larger one with its parent, and `lives` their births and deaths. Such a hole
    is a term of each that was born in its life, and then held either it or its parent, but not both.
    """
    pairs, used = np.empty(4 * len(later) + 2, np.int64), 0
    for hole in range(len(later)):
        a, b = later[hole, 0], later[hole, 1]
        while a != b:
            a, b = (a, b) if born[a] > born[b] else (b, a)
            if births[a] < lives[hole, 0]:
                break
            if births[a] < lives[hole, 1]:
                if used == len(pairs):
                    pairs = grown(pairs, used)
                pairs[used], pairs[used + 1], used = a, hole, used + 2
            a = parents[a]
    return pairs[:used]
