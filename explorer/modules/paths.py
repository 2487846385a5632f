"""Increasing paths through the parameter space. Along one, a filtration has a single parameter."""

from abc import ABC, abstractmethod
from functools import reduce

import numpy as np


class MonotonePath(ABC):
    @abstractmethod
    def passes(self, axis: int, grades: np.ndarray) -> np.ndarray:
        """When the path reaches each of these values on one axis."""

    @abstractmethod
    def end(self, max_scale: float) -> float:
        """When the path leaves the scales that are known."""

    def entry(self, grades: np.ndarray, first_axis: int = 0) -> np.ndarray:
        """When each grade enters. The last dimension of `grades` holds the axes from `first_axis` on."""
        times = (self.passes(first_axis + i, grades[..., i]) for i in range(grades.shape[-1]))
        return reduce(np.maximum, times)

    def ended(self, bars: np.ndarray, max_scale: float) -> np.ndarray:
        """The bars, sorted, none outliving the cap and none of length zero."""
        bars = np.minimum(np.reshape(bars, (-1, 2)), self.end(max_scale))
        bars = bars[bars[:, 1] > bars[:, 0]]
        return bars[np.lexsort(bars.T[::-1])]


class Line(MonotonePath):
    """point + t / weights."""

    def __init__(self, point: np.ndarray, weights: tuple[float, ...]) -> None:
        self.point, self.weights = point, weights

    def passes(self, axis: int, grades: np.ndarray) -> np.ndarray:
        return (grades - self.point[axis]) * self.weights[axis]

    def end(self, max_scale: float) -> float:
        return float((max_scale - self.point[0]) * self.weights[0])


class Stretch(Line):
    """A line of which only the times within `reach` of its point matter."""

    def __init__(self, point: np.ndarray, weights: tuple[float, ...], reach: float) -> None:
        super().__init__(point, weights)
        self.reach = reach


class Steps(MonotonePath):
    """At `points[t]` at time t. The points ascend on every axis."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = points

    def passes(self, axis: int, grades: np.ndarray) -> np.ndarray:
        times = np.searchsorted(self.points[:, axis], grades)
        return np.where(times < len(self.points), times, np.inf)

    def end(self, max_scale: float) -> float:
        return float(np.searchsorted(self.points[:, 0], max_scale, side="right"))


class AxisLine(Steps):
    """Through a point, parallel to one axis, whose grade is its time. Its two steps are its far ends."""

    def __init__(self, point: np.ndarray, axis: int) -> None:
        super().__init__(np.array([point, point], float))
        self.points[:, axis], self.axis = (-np.inf, np.inf), axis

    def passes(self, axis: int, grades: np.ndarray) -> np.ndarray:
        if axis == self.axis:
            return np.asarray(grades, float)
        return np.where(grades <= self.points[0, axis], -np.inf, np.inf)

    def end(self, max_scale: float) -> float:
        return max_scale if self.axis == 0 else np.inf
