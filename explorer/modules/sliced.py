"""Three or more parameters, through presentations in two.

On a line, all axes but the first act as one: a cell enters them at the latest of its times on each. So the
lines that differ only in their first coordinate lie in one two-parameter module, which is called a slice.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer import limits
from explorer.errors import LimitError
from explorer.modules.fibered import Fibered, alike
from explorer.modules.module import Guides, Origin
from explorer.modules.paths import AxisLine, Line, MonotonePath, Steps, Stretch
from explorer.modules.presentation import Presentation
from explorer.progress import free_threads, on_threads
from explorer.words import say

# A default grid takes about so long, unless even the coarsest takes more.
USUAL_SECONDS = 8
STRIDES = 64, 8, 1
# Slices are presented together up to about so long.
JOB_SECONDS = 0.25


@dataclass(frozen=True)
class Slicing:
    """`present(paths)` gives their slices, in about `seconds` each. `waits` lifts the limit on time."""

    present: Callable[[Sequence[MonotonePath]], list[Presentation]]
    seconds: float
    waits: bool


def second_grades(path: MonotonePath, grades: np.ndarray) -> np.ndarray:
    """When these grades enter the path on all axes but the first; past its end, if they never do."""
    times = path.entry(grades, 1)
    if isinstance(path, Stretch):
        return times.clip(-path.reach, path.reach)
    return np.minimum(times, len(path.points)) if isinstance(path, Steps) else times


def in_slice(path: MonotonePath) -> MonotonePath:
    if isinstance(path, Steps):
        return Steps(np.c_[path.points[:, 0], np.arange(len(path.points))])
    assert isinstance(path, Line)
    return Line(np.array([path.point[0], 0.0]), (path.weights[0], 1.0))


class Sliced(Fibered):
    backend = "presentation"

    def __init__(
        self,
        run: Callable[[int, MonotonePath], np.ndarray],
        origin: Origin,
        guides: Callable[[], Guides],
        slicing: Slicing,
    ) -> None:
        super().__init__(run, origin, guides)
        self._slicing, self.slice_seconds = slicing, slicing.seconds

    def __repr__(self) -> str:
        return f"<H{self.degree} in {self.parameters} parameters, slice by slice>"

    def _finest(self, resolutions: tuple[int, ...], slices: Callable[[int], int]) -> int:
        fitting = (each for each in resolutions if slices(each) * self.slice_seconds <= USUAL_SECONDS)
        return next(fitting, resolutions[-1])

    @property
    def default_resolution(self) -> int:
        choices = (41, 21) if self.parameters == 3 else (21, 16, 11, 7, 4)
        return self._finest(choices, lambda nodes: (2 * nodes) ** (self.parameters - 2))

    @property
    def plane_resolution(self) -> int:
        return self._finest((101, 41, 21), lambda nodes: nodes)

    def _bars(self, path: MonotonePath) -> np.ndarray:
        # A complex that is listed whole is reduced sooner along one path than in a slice.
        if not self.origin.is_rips or isinstance(path, AxisLine):
            return super()._bars(path)
        return self._slicing.present([path])[0]._bars(in_slice(path))

    def _heights(self, nodes: np.ndarray, weights: tuple[float, ...], k: int) -> np.ndarray:
        return self._by_slices(
            nodes, weights, np.zeros((len(nodes), k)), partial(Presentation._heights, k=k), STRIDES
        )

    def _totals(self, nodes: np.ndarray, weights: tuple[float, ...]) -> np.ndarray:
        return self._by_slices(nodes, weights, np.zeros(len(nodes)), Presentation._totals, STRIDES[-1:])

    def _by_slices(
        self,
        nodes: np.ndarray,
        weights: tuple[float, ...],
        values: np.ndarray,
        read: Callable[..., np.ndarray],
        strides: Sequence[int],
    ) -> np.ndarray:
        """Fills `values` with `read(presentation, nodes, weights)` of each slice.

        One slice in each stride is taken, for each of the `strides` in turn. A landscape changes by no more
        than its node moves, so those that are done bound the others, in which cells that enter later do not
        matter.
        """
        slices = alike(self._lines(nodes, weights, first=1)[0])
        seconds = len(slices) * self.slice_seconds
        if seconds > 10 * limits.MAX_UNASKED_SECONDS and not self._slicing.waits:
            raise LimitError(
                say(
                    "This grid needs {:,} presentations, or about {:,.0f} minutes. ",
                    len(slices),
                    seconds / 60,
                )
                + say("Lower [resolution], or use fitted [weights], whose nodes share them.")
            )

        def reach(place: int, other: int) -> float:
            own, others = slices[place], slices[other]
            if len(own) != len(others):
                return np.inf
            # Where the nodes of a slice are apart on its second axis, they are so many times from its first.
            moves, length = abs(nodes[own] - nodes[others]) * weights, np.ptp(nodes[own, 1]) * weights[1]
            return float((values[others].max() + moves.max() + length) * (1 + 1e-9))

        def fill(job: tuple[np.ndarray, np.ndarray]) -> None:
            places, done = job
            paths = []
            for place in places:
                bound = reach(place, done[abs(done - place).argmin()]) if len(done) else np.inf
                paths.append(Stretch(nodes[slices[place][0]], weights, bound))
            for place, path, presented in zip(places, paths, self._slicing.present(paths), strict=True):
                own = nodes[slices[place]]
                placed = np.c_[own[:, 0], weights[1] * (own[:, 1] - path.point[1])]
                values[slices[place]] = read(presented, placed, (weights[0], 1.0))

        is_done = np.zeros(len(slices), bool)
        for stride in strides:
            places = np.arange(len(slices))[min(stride, len(slices)) // 3 :: stride]
            done, places = np.flatnonzero(is_done), places[~is_done[places]]
            jobs = math.ceil(len(places) * self.slice_seconds / JOB_SECONDS / free_threads()) * free_threads()
            jobs = min(max(jobs, 1), len(places))
            on_threads("Presenting each slice", fill, [(places[job::jobs], done) for job in range(jobs)])
            is_done[places] = True
        return values
