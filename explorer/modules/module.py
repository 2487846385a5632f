"""What every module can do, given its barcode along a path."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from explorer.errors import InputError, LimitError, whole_number
from explorer.landscapes.grid import (
    Axis,
    Box,
    Grid,
    checked_box,
    checked_point,
    covering,
    fit_weights,
    normalised_weights,
    signs,
)
from explorer.modules.boxes import Span, coarse_resolution, roomy, sharing_lines
from explorer.modules.paths import Line, MonotonePath, Steps
from explorer.modules.signed import Elbows, SignedBarcode, elbows_by_paths, signed_barcode
from explorer.progress import on_threads
from explorer.version import __version__
from explorer.words import say

if TYPE_CHECKING:
    from xarray import DataArray

MOST_SIGNED_NODES = 1_001
Resolution = int | Sequence[int] | None


@dataclass(frozen=True)
class Origin:
    """What a module knows of its filtration."""

    axes: tuple[Axis, ...]
    spans: tuple[Span, ...]
    digest: str
    degree: int = 0
    is_rips: bool = False
    max_scale: float = np.inf
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def bounds(self) -> np.ndarray:
        """The least and the greatest grade on each axis."""
        return np.transpose([(span.low, span.high) for span in self.spans])


class Guide(Protocol):
    def structure(self, weights: tuple[float, ...] | None) -> np.ndarray: ...


# Presentations, each with the axes that it shares with a module whose default box it is to decide.
Guides = Sequence[tuple[tuple[int, int], Guide]]


class Module(ABC):
    """A persistence module. Its methods take and give the user's own values; grades stay inside."""

    backend: str

    def __init__(self, origin: Origin, guides: Callable[[], Guides] | Guides = ()) -> None:
        self.origin, self._guides = origin, guides
        self._boxes: dict[object, np.ndarray] = {}
        self.axes, self.degree, self.max_scale = origin.axes, origin.degree, origin.max_scale
        self.parameters = len(self.axes)
        self.settings = {**origin.settings, "degree": self.degree, "backend": self.backend}
        self._signs = signs(self.axes)

    @property
    @abstractmethod
    def is_zero(self) -> bool:
        """Whether the module is known to be zero everywhere."""

    @abstractmethod
    def _bars(self, path: MonotonePath) -> np.ndarray:
        """The barcode along a path, in any order and with no regard to the cap."""

    @abstractmethod
    def _heights(self, nodes: np.ndarray, weights: tuple[float, ...], k: int) -> np.ndarray:
        """λ(1), ..., λ(k) at each grade, as (nodes, k), with no regard to the cap. The first axis ascends."""

    @abstractmethod
    def _totals(self, nodes: np.ndarray, weights: tuple[float, ...]) -> np.ndarray:
        """The sum of the tents at each grade, each ended at the cap. The first axis ascends."""

    @property
    def _sums_endless(self) -> bool:
        """Whether a total takes in the bars that do not end. Under a cap they all end there."""
        return bool(self.degree > 0 or np.isfinite(self.max_scale))

    def _to_cap(self, nodes: np.ndarray, weights: tuple[float, ...]) -> np.ndarray:
        return (weights[0] * (self.max_scale - nodes[:, 0])).clip(min=0)

    def _grid(self, box: Any, resolution: Resolution, weights: tuple[float, ...] | None = None) -> Grid:
        box = self.default_box(weights) if box is None else checked_box(box, self.parameters)
        return Grid(box, self.default_resolution if resolution is None else resolution)

    @property
    def default_resolution(self) -> int:
        return 101

    def _grade(self, point: Any) -> np.ndarray:
        return checked_point(point, self.parameters) * self._signs

    def _known_grade(self, point: Any) -> np.ndarray:
        grade = self._grade(point)
        if grade[0] > self.max_scale:
            raise InputError(
                say(
                    "The rank at {} {:g} is not known, since [max_scale] is {:g}. Raise [max_scale], or "
                    "leave it unset.",
                    self.axes[0].name,
                    grade[0],
                    self.max_scale,
                )
            )
        return grade

    def barcode_along(self, point: Any, weights: Any = None) -> np.ndarray:
        """The barcode on the line `point + t / weights`.

        Parameters
        ----------
        point : list of float
        weights : list of float or "fit", optional
            By default all 1, as in the paper. "fit" follows the box's diagonal.

        Returns
        -------
        (bars, 2) ndarray
            Each bar's birth and death in t.
        """
        if isinstance(weights, str) and weights == "fit":
            weights = fit_weights(self.default_box())
        line = Line(self._grade(point), normalised_weights(weights, self.parameters))
        return line.ended(self._bars(line), self.max_scale)

    def landscape(
        self, k: int = 5, box: Any = None, resolution: Resolution = None, weights: Any = None
    ) -> "DataArray":
        """The landscapes λ(1), ..., λ(k), exact at every node of a grid.

        Parameters
        ----------
        k : int
        box : list of (low, high), optional
            One for each axis. By default, `default_box`.
        resolution : int or list of int, optional
            The number of nodes along each axis.
        weights : list of float or "fit", optional
            By default all 1, as in the paper. "fit" follows the box's diagonal.

        Returns
        -------
        xarray.DataArray
            With dims ("k", *axes), and the settings in force as attributes.
        """
        k = whole_number("k", k, 1)
        grid, weights = self._weighted_grid(box, resolution, weights)
        grid.require_room(k)
        return self._array(
            "landscape", self._values(self._nodes(grid), weights, k), grid, k=k, weights=weights
        )

    def total_landscape(
        self, box: Any = None, resolution: Resolution = None, weights: Any = None
    ) -> "DataArray":
        """The sum of λ(k) over all k, exact at every node of a grid. In degree 0, of the bars that end.

        Parameters
        ----------
        box, resolution, weights
            As in `landscape`.

        Returns
        -------
        xarray.DataArray
        """
        grid, weights = self._weighted_grid(box, resolution, weights)
        grid.require_room(1)
        nodes = self._nodes(grid)
        totals = self._totals(nodes.reshape(-1, self.parameters), weights).reshape(grid.shape)
        if self.degree == 0 and self._sums_endless:  # the first cluster would not end under any cap
            totals = (totals - self._values(nodes, weights, 1)[0]).clip(min=0)
        return self._array("total", totals, grid, weights=weights)

    def _weighted_grid(
        self, box: Any, resolution: Resolution, weights: Any
    ) -> tuple[Grid, tuple[float, ...]]:
        if isinstance(weights, str) and weights == "fit":
            grid = self._grid(box, resolution)
            return grid, fit_weights(grid.box)
        weights = normalised_weights(weights, self.parameters)
        return self._grid(box, resolution, weights), weights

    def values_on(self, grid: Grid, weights: tuple[float, ...], k: int) -> np.ndarray:
        """The bare values of `landscape`, for weights that are already normalised."""
        downward = tuple(i + 1 for i, axis in enumerate(self.axes) if axis.downward)
        values = self._values(self._nodes(grid), weights, k)
        return np.flip(values, downward) if downward else values

    def _values(self, nodes: np.ndarray, weights: tuple[float, ...], k: int) -> np.ndarray:
        shape, nodes = nodes.shape[:-1], nodes.reshape(-1, self.parameters)
        heights = self._heights(nodes, weights, k).T
        if self.max_scale < np.inf:
            heights = np.minimum(heights, self._to_cap(nodes, weights))
        return heights.reshape(k, *shape)

    def hilbert_function(self, box: Any = None, resolution: Resolution = None) -> "DataArray":
        """The dimension of the module at each node.

        Parameters
        ----------
        box : list of (low, high), optional
            One for each axis. By default, `default_box`.
        resolution : int or list of int, optional
            The number of nodes along each axis.

        Returns
        -------
        xarray.DataArray
        """
        grid = self._grid(box, resolution)
        return self._array("dimension", self._ranks(grid, None), grid)

    def rank_function(self, a: Any, box: Any = None, resolution: Resolution = None) -> "DataArray":
        """The rank β(a, b) at each node b; zero where b does not come after a.

        Parameters
        ----------
        a : list of float
        box : list of (low, high), optional
            One for each axis. By default, `default_box`.
        resolution : int or list of int, optional
            The number of nodes along each axis.

        Returns
        -------
        xarray.DataArray
        """
        grid = self._grid(box, resolution)
        return self._array("rank", self._ranks(grid, self._known_grade(a)), grid, start=tuple(map(float, a)))

    def signed_barcode(self, box: Any = None, resolution: Resolution = None) -> SignedBarcode:
        """The rectangles whose ranks, some counted negatively, add up to the module's at the nodes of a grid.

        Parameters
        ----------
        box, resolution
            As in `landscape`. There must be two parameters.

        Returns
        -------
        (lower, upper, counts)
            Each rectangle's first node, last node and count. At nodes a ≤ b, the rank is the sum of the
            counts with lower ≤ a and b ≤ upper. On a downward axis, the greater value comes first.
        """
        if self.parameters != 2:
            raise InputError.saying("A signed barcode needs two parameters. Choose one [function].")
        nodes = self._nodes(grid := self._grid(box, resolution))
        if max(grid.shape) > MOST_SIGNED_NODES:
            raise LimitError.saying(
                "A signed barcode takes up to {:,} nodes a side. Lower [resolution].", MOST_SIGNED_NODES
            )
        across, up = nodes[:, 0, 0], nodes[0, :, 1]
        across = across[across <= self.max_scale]
        lower, upper, counts = signed_barcode(self._elbows(across, up), across, up)
        return SignedBarcode(lower * self._signs + 0.0, upper * self._signs + 0.0, counts)

    def _elbows(self, across: np.ndarray, up: np.ndarray) -> Elbows:
        return elbows_by_paths(self._bars, across, up)

    def approximation(self, error: float | None = None, box: Any = None, weights: Any = None) -> "Module":
        """A sum of interval modules whose barcodes on diagonal lines are within `error` of this one's.

        Parameters
        ----------
        error : float, optional
            In the bottleneck distance. By default, a hundredth of the box's longer weighted side.
        box : list of (low, high), optional
            The error holds on the lines that meet it. By default, `default_box`.
        weights : list of float or "fit", optional
            Those of the lines. By default all 1.

        Returns
        -------
        Module
            Its `corners` are those of its intervals, and it has the `error`.
        """
        raise InputError.saying(
            "An approximation needs a presentation: two parameters, and [backend] left at auto."
        )

    def rank(self, a: Any, b: Any) -> int:
        """The rank β(a, b): how many independent features at a are still there at b.

        Parameters
        ----------
        a, b : list of float

        Returns
        -------
        int
        """
        steps = Steps(np.array([self._known_grade(a), self._known_grade(b)]))
        for axis, first, second in zip(self.axes, *steps.points, strict=True):
            if first > second:
                order = "at least" if axis.downward else "at most"
                raise InputError(f"The rank from a to b needs a's {axis.name} to be {order} b's; swap them.")
        bars = steps.ended(self._bars(steps), self.max_scale)
        return int(np.count_nonzero((bars[:, 0] == 0) & (bars[:, 1] > 1)))

    def _ranks(self, grid: Grid, start: np.ndarray | None) -> np.ndarray:
        """One barcode serves each row of nodes along the first axis."""
        grid.require_room(1)
        nodes = self._nodes(grid)

        def row(index: Any) -> np.ndarray:
            points, ranks = nodes[:, *index], np.zeros(len(nodes), int)
            after = np.ones(len(points), bool) if start is None else (points >= start).all(axis=1)
            if after.any():
                steps = Steps(points[after] if start is None else np.vstack([start, points[after]]))
                bars = steps.ended(self._bars(steps), self.max_scale)
                times = np.arange(len(steps.points))[-after.sum() :]
                births, deaths = (bars if start is None else bars[bars[:, 0] == 0]).T
                ranks[after] = np.searchsorted(births, times, "right") - np.searchsorted(
                    np.sort(deaths), times, "right"
                )
            return ranks

        rows = on_threads("Counting features", row, product(*map(range, grid.shape[1:])))
        return np.transpose(rows).reshape(grid.shape)

    def _nodes(self, grid: Grid) -> np.ndarray:
        return grid.grades(self._signs.tolist())

    def _array(self, name: str, values: np.ndarray, grid: Grid, **settings: Any) -> "DataArray":
        from explorer.landscapes.array import Landscape

        downward = [i - self.parameters for i, axis in enumerate(self.axes) if axis.downward]
        coordinates: dict[str, np.ndarray] = {"k": np.arange(1, settings["k"] + 1)} if "k" in settings else {}
        coordinates |= {axis.name: nodes for axis, nodes in zip(self.axes, grid.nodes, strict=True)}
        attrs = {
            **self.settings,
            **settings,
            "max_scale": self.max_scale,
            "box": grid.box,
            "resolution": grid.shape[0] if len(set(grid.shape)) == 1 else grid.shape,
            "downward": tuple(axis.downward for axis in self.axes),
            "units": tuple(axis.unit for axis in self.axes),
            "digest": self.origin.digest,
            "version": __version__,
        }
        values = np.ascontiguousarray(np.flip(values, tuple(downward)))
        return Landscape(values, coordinates, tuple(coordinates), name, attrs)

    def default_box(self, weights: Any = None) -> Box:
        """Where the landscapes change, under these weights or fitted ones. No few points decide it."""
        weights = None if weights is None else normalised_weights(weights, self.parameters)
        if weights not in self._boxes:
            sides = self._default_sides(weights)
            if weights is not None:  # as gudhi needs it, so that both back ends have one box
                sides = sharing_lines(sides, weights, coarse_resolution(self.parameters), grow=False)[0]
            self._boxes[weights] = sides
        return self._box(self._boxes[weights])

    def whole_box(self) -> Box:
        """A box that holds the default one, and every grade at which the module changes."""
        return covering([self.box_of_grades(), self.default_box()])

    def box_of_grades(self) -> Box:
        low, high = self._grade_bounds
        return self._box(roomy(self.origin.spans, np.c_[low, high], 0.05, None))

    @cached_property
    def _grade_bounds(self) -> np.ndarray:
        return self.origin.bounds

    def _default_sides(self, weights: tuple[float, ...] | None) -> np.ndarray:
        if callable(self._guides):
            self._guides = self._guides()  # which also lets go of the filtration
        found: dict[int, list[np.ndarray]] = {}
        for axes, guide in self._guides:
            own = None if weights is None else normalised_weights([weights[axis] for axis in axes], 2)
            for axis, side in zip(axes, guide.structure(own), strict=True):
                found.setdefault(axis, []).append(side)
        if not found:
            return self._unguided_sides(weights)
        return np.array([(np.min(found[axis]), np.max(found[axis])) for axis in sorted(found)])

    def _unguided_sides(self, weights: tuple[float, ...] | None) -> np.ndarray:
        spans = self.origin.spans
        return roomy(spans, np.array([span.usual for span in spans], float), 0.25, weights)

    def _box(self, sides: np.ndarray) -> Box:
        return checked_box(np.sort(sides * self._signs[:, None], axis=1) + 0.0)

    def shared_line_grid(self, box: Any, weights: Any, resolution: int) -> tuple[Box, tuple[int, ...]]:
        """A box and resolution near those given whose nodes share lines: steps in whole ratios to 1/w."""
        sides = np.sort(checked_box(box, self.parameters) * self._signs[:, None], axis=1)
        weights, resolution = (
            normalised_weights(weights, self.parameters),
            whole_number("resolution", resolution, 2),
        )
        sides, shape = sharing_lines(sides, weights, resolution, grow=True)
        return self._box(sides), shape
