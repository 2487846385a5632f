"""The matching distance, by branch and bound over lines. `kernels/matchings.py` derives the bound."""

from functools import partial
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from explorer.errors import InputError, positive_number
from explorer.landscapes import heights
from explorer.landscapes.grid import signs, units_differ
from explorer.modules.kernels.matchings import Sorted, judge_cells, pushed
from explorer.modules.minimal import Graded, minimise
from explorer.modules.module import Module
from explorer.modules.paths import Line
from explorer.modules.presentation import Presentation, barcode
from explorer.modules.sparse import Columns
from explorer.progress import on_threads, part_of, report
from explorer.words import say

# With no error given, the search ends at this share of the distance, or after so many lines.
SHARE, MOST_LINES = 0.01, 50_000
# Large modules get fewer lines: so many generators, summed over the lines.
MOST_WORK, FEWEST_LINES = 50_000_000, 1_000
# An error above this share of the distance is worth so many times the lines.
ROUGH, OVERTIME = 0.1, 4
# A call of the kernel takes about so many generators, summed over its lines, so that it can soon be
# cancelled.
CALL = 200_000
# Modules with more than a few generators are cut down to what matters on a task's lines, which lie close
# together.
FEW_GENERATORS, LINES_A_TASK = 200, 64
# After a cell's s, c, ds and dc come its axis of weight 1, its bound, and the drift that s causes.
FULL, BOUND, DRIFT = 4, 5, 6
# So many of the longest bars are tried for the place at which two barcodes differ most.
LONGEST = 30
STAGE = "Matching barcodes"


class MatchingDistance(float):
    """A number, with the line on which it was found.

    Attributes
    ----------
    distance : float
        The bottleneck distance between the two barcodes on the line.
    error : float
        The matching distance lies between `distance` and `distance + error`.
    point, weights : tuple of float
        The line, as `barcode_along` takes it. The point is where the landscapes on it differ most.
    lines : int
        How many lines were tried.
    """

    error: float
    point: tuple[float, ...]
    weights: tuple[float, ...]
    lines: int

    def __new__(cls, distance: float, error: float, point: Any, weights: Any, lines: int) -> Self:
        found = super().__new__(cls, distance)
        found.error, found.lines = float(error), lines
        found.point, found.weights = tuple(map(float, point)), tuple(map(float, weights))
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.distance, self.error, self.point, self.weights, self.lines)

    @property
    def distance(self) -> float:
        return float(self)

    @property
    def is_rough(self) -> bool:
        """Whether the error is so large that the value must be given as a range."""
        return self.error > self.distance

    def words(self, digits: int) -> str:
        if self.is_rough:
            return f"between {self.distance:.{digits}g} and {self.distance + self.error:.{digits}g}"
        return f"{self.distance:.{digits}g}, and at most {self.error:.3g} more"

    def __str__(self) -> str:
        return self.words(6) if self.is_rough else repr(self.distance)

    def __repr__(self) -> str:
        point, weights = (", ".join(f"{value:.6g}" for value in each) for each in (self.point, self.weights))
        return f"<Matching distance {self.words(6)}, through ({point}) with weights ({weights})>"


class _Best(NamedTuple):
    """`full` is the axis of weight 1."""

    distance: float = 0.0
    full: int = 0
    s: float = 1.0
    c: float = 0.0


def matching_distance(
    m: Module, n: Module, error: float | None = None, *, relative_error: float | None = None
) -> MatchingDistance:
    """The greatest bottleneck distance between the barcodes of two modules on one line.

    It is taken over all lines `point + t / weights`, and is a lower bound for the interleaving distance.
    If either module has a `max_scale`, the bars of both end at the lesser.

    Parameters
    ----------
    m, n : Module
        Of two parameters.
    error, relative_error : float, optional
        The search ends when no line can beat the best by more than `error`, or by `relative_error` times
        the distance. By default it ends at 1%, or at the error that it reaches with a limited amount of
        work. That limit is four times as high while the error is over 10%.

    Returns
    -------
    MatchingDistance
        A float, with `distance`, `error`, and the line's `point` and `weights`.
    """
    pair = _presentations(m, n)
    budget = np.inf
    if error is None and relative_error is None:
        budget = min(
            max(MOST_WORK / (1 + sum(len(own.generators) for own in pair)), FEWEST_LINES), MOST_LINES
        )
    absolute = 0.0 if error is None else positive_number("error", error)
    share = (
        SHARE * (error is None)
        if relative_error is None
        else positive_number("relative_error", relative_error)
    )

    cap = min(m.max_scale, n.max_scale)
    matrices = [_ended(module, cap) for module in pair]
    grades = np.vstack([part for matrix in matrices for part in matrix[:2]])
    corner, sides = (grades.min(axis=0), np.ptp(grades, axis=0)) if len(grades) else np.zeros((2, 2))
    lasting = [np.isinf(barcode(g[:, 0], r[:, 0], columns)).sum() for g, r, columns in matrices]
    if lasting[0] != lasting[1] or all(map(np.array_equal, *map(_sorted, matrices))):
        distance = 0.0 if lasting[0] == lasting[1] else np.inf
        return MatchingDistance(distance, 0.0, (corner + sides) * signs(m.axes) + 0.0, (1, 1), 0)
    if not absolute and budget == np.inf:
        absolute = 1e-4 * share * sides.max()  # or a distance of 0 would never be settled

    best, reached, lines = _search(matrices, corner, sides, absolute, share, budget)
    weights, point = np.ones(2), corner.copy()
    weights[1 - best.full] = best.s
    point[1 - best.full] -= best.c / best.s
    point += _most_different(matrices, point, weights) / weights
    return MatchingDistance(best.distance, reached, point * signs(m.axes) + 0.0, weights, lines)


def _presentations(m: Any, n: Any) -> tuple[Presentation, Presentation]:
    for module in m, n:
        if not isinstance(module, Module):
            raise InputError(
                f"The matching distance is between modules, not a {type(module).__name__}; "
                "give each filtration's `homology()`."
            )
        if module.parameters != 2:
            raise InputError(
                f"The matching distance needs two parameters, not {module.parameters}; "
                "compare the landscapes instead."
            )
        if not isinstance(module, Presentation):
            raise InputError(say("The matching distance needs presentations; give <backend=presentation>."))
    if units_differ(*([axis.unit for axis in module.axes] for module in (m, n))):
        raise InputError("The modules are in different units; convert one's data to the other's unit.")
    for ours, theirs in zip(m.axes, n.axes, strict=True):
        if ours.downward != theirs.downward:
            raise InputError(
                say(
                    "The axes {} and {} run in opposite directions; give both modules the same [reverse].",
                    ours.name,
                    theirs.name,
                )
            )
    return m, n


def _ended(module: Presentation, cap: float) -> Graded:
    """The matrix, with a relation that ends each generator at the cap."""
    generators, relations, count = module.generators, module.relations, len(module.generators)
    columns = Columns(module.indptr, module.indices)
    if np.isfinite(cap):
        relations = np.minimum(np.vstack([relations, generators + np.array([np.inf, 0])]), [cap, np.inf])
        generators = np.minimum(generators, [cap, np.inf])
        columns = Columns.joined([columns, Columns.of_table(np.arange(count)[:, None])])
    return Graded(generators, relations, columns)


def _turned(matrix: Graded, corner: np.ndarray, full: int) -> Graded:
    """Measured from the corner, with the axis of weight 1 first."""
    generators, relations = (np.roll(grades - corner, full, axis=1).copy() for grades in matrix[:2])
    return Graded(generators, relations, matrix.columns)


def _sorted(matrix: Graded) -> Sorted:
    generators, relations, columns = matrix
    return generators, relations, relations.argsort(axis=0).T.copy(), columns.indptr, columns.indices


def _near(matrix: Graded, cells: np.ndarray) -> Graded:
    """A presentation with the same barcodes on the cells' middle lines. Most bars that are on none cancel."""
    if len(matrix.generators) <= FEW_GENERATORS:
        return matrix
    return minimise(Graded(pushed(matrix.generators, cells), pushed(matrix.relations, cells), matrix.columns))


def _first_cells(width: float, height: float) -> np.ndarray:
    """Past these offsets, all grades enter by one coordinate, and the barcodes only shift."""
    slopes, offsets = 4, 16
    dc = (width + height) / offsets / 2
    cells = [
        (s, c, 0.5 / slopes, dc)
        for s, c in product((np.arange(slopes) + 0.5) / slopes, np.linspace(dc - height, width - dc, offsets))
    ]
    # The best line often has equal weights, which is no cell's middle.
    return np.array([*((1, c, 0, 0) for c in np.linspace(-height, width, 2 * offsets + 1)), *cells])


def _halves(cells: np.ndarray) -> np.ndarray:
    """Each cell, cut across whichever of s and c drifts more."""
    rows, across = np.arange(len(cells)), (cells[:, DRIFT] < cells[:, 3]).astype(int)
    cells, shift = cells.copy(), np.zeros(cells.shape)
    cells[rows, 2 + across] /= 2
    shift[rows, across] = cells[rows, 2 + across]
    return np.vstack([cells - shift, cells + shift])


def _search(
    matrices: list[Graded], corner: np.ndarray, sides: np.ndarray, error: float, share: float, budget: float
) -> tuple[_Best, float, int]:
    """The best line, the error that is left, and the number of lines tried.

    The highest bounds are cut first.
    """
    turned = [[_turned(matrix, corner, full) for matrix in matrices] for full in range(2)]
    grades = [np.vstack([part for matrix in pair for part in matrix[:2]]) for pair in turned]
    cells = np.array(
        [(*cell, full, np.inf, 0) for full in range(2) for cell in _first_cells(*np.roll(sides, full))]
    )
    a_call = max(CALL // (1 + sum(len(matrix.generators) for matrix in matrices)), 1)
    a_task = int(np.clip(a_call, LINES_A_TASK, 256))
    best, lines, waiting = _Best(), 0, cells[:0]
    done = 0.0  # the share of the search

    def tasks_of(cells: np.ndarray, full: int) -> list[np.ndarray]:
        """In the order in which the lines pass the middle of the grades."""
        own = cells[cells[:, FULL] == full]
        own = own[np.argsort(own[:, 0] * grades[full][:, 1].mean() + own[:, 1], kind="stable")]
        return np.array_split(own, len(own) // a_task + 1)

    def judge(distance: float, task: np.ndarray) -> np.ndarray:
        full, own = int(task[0, FULL]), task[:, :4].copy()
        m, n = (_sorted(_near(matrix, own)) for matrix in turned[full])
        found = []
        for start in range(0, len(own), a_call):
            report(STAGE)
            found.append(
                judge_cells(
                    m, n, grades[full], own[start : start + a_call], distance, 2.0 * sides.max(), error, share
                )
            )
        return np.vstack(found)

    while True:
        tasks = [task for full in range(2) for task in tasks_of(cells, full) if len(task)]
        with part_of(STAGE, done, done, {}):
            found = np.vstack(on_threads(STAGE, partial(judge, best.distance), tasks))
        cells = np.vstack(tasks)
        if found[top := found[:, 0].argmax(), 0] > best.distance:
            best = _Best(found[top, 0], int(cells[top, FULL]), *cells[top, :2])
        cells[:, BOUND], cells[:, DRIFT] = np.minimum(cells[:, BOUND], found[:, 1]), found[:, 2]
        allowed, lines = max(error, share * best.distance), lines + len(cells)
        waiting = np.vstack([waiting, cells])
        waiting = waiting[waiting[:, BOUND] > best.distance + allowed]
        left = max(allowed, waiting[:, BOUND].max(initial=0) - best.distance)
        most = budget * (OVERTIME if left > ROUGH * best.distance else 1)
        if not len(waiting) or lines >= most:
            return best, left, lines
        done = max(done, lines / most, (allowed / left) ** 2)  # half the error takes four times the lines
        waiting = waiting[np.argsort(-waiting[:, BOUND], kind="stable")]
        count = max(4 * min(a_call, 256), LINES_A_TASK, lines // 16)
        cells, waiting = _halves(waiting[:count]), waiting[count:]


def _most_different(matrices: list[Graded], point: np.ndarray, weights: np.ndarray) -> float:
    """The time, at the middle of a long bar, at which the landscapes on a line differ most."""
    line = Line(point, tuple(weights))
    barcodes = [
        barcode(line.entry(generators), line.entry(relations), columns)
        for generators, relations, columns in matrices
    ]
    bars = np.vstack(barcodes)
    if not len(bars):
        return 0.0
    bars = bars[np.argsort(bars[:, 0] - bars[:, 1])[:LONGEST]]
    times = np.where(np.isinf(bars[:, 1]), bars[:, 0], bars.mean(axis=1))
    ours, theirs = (heights(own, times, LONGEST) for own in barcodes)
    return float(times[abs(ours - theirs).max(axis=0).argmax()])
