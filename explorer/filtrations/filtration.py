"""What every filtration can do: give its homology as a module, by either back end."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from explorer.data import Dataset
from explorer.errors import InputError, LimitError, whole_number
from explorer.filtrations.representatives import OneParameter, Reduction, Representative, kth_highest
from explorer.landscapes.grid import (
    Axis,
    checked_point,
    distinct_axes,
    fit_weights,
    normalised_weights,
    signs,
)
from explorer.modules import Fibered, Module, Presentation, cache
from explorer.modules.boxes import Span
from explorer.modules.minimal import Graded
from explorer.modules.module import Guides, Origin
from explorer.modules.paths import Line, MonotonePath, Steps
from explorer.modules.sliced import Sliced, Slicing
from explorer.modules.sparse import Columns
from explorer.progress import report


class Filtration(ABC):
    """`settings` are those in force, and `notes` are sentences for the user; both include the dataset's."""

    name: str
    digest: str
    max_scale = np.inf
    given_cap: float | None = None
    default_degree = 1
    runs_gudhi = True  # on each line, if there is no presentation
    is_described = False  # by a file, which chose its settings
    _is_rips = False

    def __init__(
        self,
        axes: Iterable[Axis],
        dataset: Dataset | None = None,
        settings: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        self.axes, self.dataset = distinct_axes(axes), dataset
        self.settings = {} if dataset is None else {**dataset.settings, "filtration": self.name}
        self.settings |= settings or {}
        self.notes = (*(() if dataset is None else dataset.notes), *notes)

    def __repr__(self) -> str:
        return f"<{self.name} filtration over ({', '.join(axis.name for axis in self.axes)})>"

    def __getstate__(self) -> dict[str, Any]:
        """What is derived, such as a list of edges, is cheaper to derive again than to send."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def with_defaults(
        self,
        *,
        degree: int | None = None,
        notes: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> Self:
        """A copy that also carries what its file said."""
        other = copy(self)
        other.default_degree = self.default_degree if degree is None else whole_number("degree", degree, 0)
        other.is_described = True
        other.notes = tuple(dict.fromkeys([*self.notes, *notes]))
        other.settings = {**self.settings, **(settings or {})}
        return other

    def renamed(self, name: str, settings: Mapping[str, Any]) -> Self:
        """A copy that goes by the declaration that made it from this one. Its `settings` are the user's."""
        other, given = copy(self), {key: value for key, value in settings.items() if value is not None}
        in_force = {key: self.settings.get(key) for key in settings}
        other.name, read = name, {} if self.dataset is None else self.dataset.settings
        other.settings = {**read, "filtration": name, **in_force, **given, "max_scale": self.max_scale}
        return other

    @abstractmethod
    def _spans(self) -> tuple[Span, ...]:
        """The data's grades on each axis."""

    def _guides(self, degree: int, backend: str) -> Guides:
        """The presentations that decide the default box, if the module is not to decide its own."""
        if backend == "presentation" or self._no_presentation(degree):
            return []
        return [((0, 1), self._presented(degree))]

    @abstractmethod
    def _presentation(self, degree: int) -> Graded:
        """The minimal presentation, in two parameters."""

    @abstractmethod
    def _barcode(self, degree: int, path: MonotonePath) -> np.ndarray:
        """One persistence run along the path."""

    def _along(self, degree: int, path: MonotonePath) -> OneParameter | None:
        """The cells around degree 0 or 1 along the path, if they have vertices to be drawn on."""
        return None

    def _vertex_times(self, path: MonotonePath) -> np.ndarray | None:
        """When each point of the dataset enters, if those are the vertices."""
        return None

    def _no_presentation(self, degree: int) -> str | None:
        return None if len(self.axes) == 2 else f"A presentation needs two parameters, not {len(self.axes)}"

    def _require_room(self, degree: int, backend: str) -> None:  # noqa: B027
        """Raises LimitError if this homology is past a limit."""

    def _require_time(self, degree: int, runs: int) -> None:  # noqa: B027
        """Raises LimitError if so many runs of gudhi would take too long."""

    def homology(self, degree: int | None = None, backend: str = "auto") -> Module:
        """The homology over Z/2, as a module.

        Parameters
        ----------
        degree : int, optional
            By default 1, or the file's own.
        backend : {"auto", "presentation", "gudhi"}
            "auto" takes a presentation where there is one, or one for each slice of more parameters; else
            gudhi.

        Returns
        -------
        Module
        """
        degree = whole_number("degree", self.default_degree if degree is None else degree, 0)
        if backend not in ("auto", "presentation", "gudhi"):
            raise InputError(f"backend must be auto, presentation or gudhi, not {backend!r}.")
        if backend != "gudhi" and (slicing := self._slicing(degree)):
            guides = partial(self._affordable_guides, degree, "gudhi")
            return Sliced(self._barcode, self._origin(degree), guides, slicing)
        obstacle = self._no_presentation(degree)
        if obstacle and backend == "presentation":
            raise InputError(f"{obstacle}; use the gudhi back end.")
        if not obstacle and backend != "gudhi":
            return self._presented(degree, partial(self._affordable_guides, degree, "presentation"))
        self._require_room(degree, "gudhi")
        guides = partial(self._affordable_guides, degree, "gudhi")
        return Fibered(self._barcode, self._origin(degree), guides, partial(self._require_time, degree))

    def _slice(self, path: MonotonePath) -> "Filtration":
        """Over the first axis, and the time at which a cell enters the path on all the others."""
        raise NotImplementedError

    def _slices(self, paths: Sequence[MonotonePath]) -> Iterable["Filtration"]:
        return map(self._slice, paths)

    def _slice_seconds(self, degree: int) -> float | None:
        """About how long a slice's presentation takes; None if there are no slices."""
        return None

    def _slicing(self, degree: int) -> Slicing | None:
        if len(self.axes) < 3 or (seconds := self._slice_seconds(degree)) is None:
            return None
        return Slicing(partial(self._presented_slices, degree), seconds, self.given_cap is not None)

    def _presented_slices(self, degree: int, paths: Sequence[MonotonePath]) -> list[Presentation]:
        """Each is used once, so they are not cached."""
        return [
            Presentation(part._presentation(degree), Origin(part.axes, (), "", degree))
            for part in self._slices(paths)
        ]

    @property
    def _is_worth_storing(self) -> bool:
        """Whether its modules take longer to build than to write to a disk."""
        return True

    @cached_property
    def _known_spans(self) -> tuple[Span, ...]:
        return self._spans()

    def _origin(self, degree: int) -> Origin:
        return Origin(
            self.axes, self._known_spans, self.digest, degree, self._is_rips, self.max_scale, self.settings
        )

    def _presented(self, degree: int, guides: Callable[[], Guides] | Guides = ()) -> Presentation:
        def arrays() -> cache.Arrays:
            self._require_room(degree, "presentation")
            report("Building the module")
            generators, relations, columns = self._presentation(degree)
            return generators, relations, columns.indptr, columns.indices

        key = cache.digest(self.digest, degree)
        generators, relations, *columns = cache.current().get(key, arrays, self._is_worth_storing)
        return Presentation(Graded(generators, relations, Columns(*columns)), self._origin(degree), guides)

    def _affordable_guides(self, degree: int, backend: str) -> Guides:
        """gudhi is also for where no presentation can be had; then the values alone decide the box."""
        try:
            return self._guides(degree, backend)
        except LimitError:
            return []

    def _grade(self, point: Any) -> np.ndarray:
        return checked_point(point, len(self.axes)) * signs(self.axes)

    def vertex_values(self) -> dict[int, np.ndarray]:
        """By axis, the value at which each point or pixel enters, on the axes where it has just one."""
        return {}

    def present_at(self, point: Any) -> np.ndarray | None:
        """Which points or pixels have entered by `point`; None if they are not the vertices."""
        times = self._vertex_times(Steps(self._grade(point)[None]))
        return None if times is None else times == 0

    def representative(
        self, degree: int, point: Any, weights: Any = None, k: int = 1
    ) -> Representative | None:
        """The cluster or loop of the bar that gives λ(k, point).

        Parameters
        ----------
        degree : int
        point : list of float
        weights : list of float or "fit", optional
            By default all 1, as in the paper. "fit" follows the box's diagonal.
        k : int

        Returns
        -------
        Representative or None
            None if λ is 0, or none can be drawn.
        """
        k, degree = whole_number("k", k, 1), whole_number("degree", degree, 0)
        if isinstance(weights, str) and weights == "fit":
            weights = fit_weights(self.homology(degree).default_box())
        line = Line(self._grade(point), normalised_weights(weights, len(self.axes)))
        cells = self._along(degree, line) if degree <= 1 else None
        found = (
            None
            if cells is None
            else Reduction(cells, line.end(self.max_scale)).representative(kth_highest(k))
        )
        return found and self._on_data(found, line)

    def loops_of(self, bars: np.ndarray, point: Any, weights: Any = None) -> list[Representative]:
        """The loop of each of these finite bars of H1 on a line, in the middle of its life."""
        line = Line(self._grade(point), normalised_weights(weights, len(self.axes)))
        if not len(bars) or (cells := self._along(1, line)) is None:
            return []
        return self._loops(Reduction(cells, line.end(self.max_scale)), line, bars)

    def loop_at(self, point: Any, weights: Any, k: int) -> Representative | None:
        """As `loops_of`, for the bar that gives λ(k, point). So a bar has one loop, wherever x is on it."""
        line = Line(self._grade(point), normalised_weights(weights, len(self.axes)))
        if (cells := self._along(1, line)) is None:
            return None
        reduction = Reduction(cells, line.end(self.max_scale))
        if (life := reduction.life(kth_highest(k))) is None or np.isinf(life[1]):
            return self.representative(1, point, weights, k)
        return self._loops(reduction, line, np.array([life]))[0]

    def _loops(self, reduction: Reduction, line: Line, bars: np.ndarray) -> list[Representative]:
        loops = []
        for done, bar in enumerate(bars):
            report("Tracing the loops", done, len(bars))
            t, twins = bar.mean(), np.count_nonzero((bars[:done] == bar).all(axis=1))

            def choose(
                births: np.ndarray, deaths: np.ndarray, ends: Any = bar - t, twins: Any = twins
            ) -> int:
                return int(np.argsort(abs(births - ends[0]) + abs(deaths - ends[1]), kind="stable")[twins])

            found = reduction.representative(choose, t)
            assert found
            found = self._on_data(found, Line(line.point + t / np.array(line.weights), line.weights))
            loops.append(found._replace(birth=float(bar[0]), death=float(bar[1])))
        return loops

    def _on_data(self, found: Representative, line: Line) -> Representative:
        """With whatever the data add to what the cells alone show."""
        return found
