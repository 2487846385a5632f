"""The built-in functions on a metric space."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from explorer import limits
from explorer.errors import InputError, LimitError, positive_number, whole_number
from explorer.filtrations import other_rows
from explorer.filtrations.metric import Metric
from explorer.words import named, say

NEIGHBOURS = 10
# RIVET's default bandwidth is this percentile of the distances; past so many points, of a spread of them.
PERCENTILE, PERCENTILE_POINTS = 20, 5_000


def _neighbours(metric: Metric, given: Any) -> int:
    others = max(metric.size - 1, 0)
    count = min(NEIGHBOURS, others) if given is None else whole_number("neighbours", given, min(1, others))
    if count > others:
        raise InputError(
            named("neighbours")
            + f" is {count}, but each point has only {others} others; give at most {others}."
        )
    if count * metric.size > limits.MAX_EDGES:
        raise LimitError(
            f"{count:,} neighbours for each of {metric.size:,} points are too many; "
            + say("lower [neighbours] to ")
            + f"{limits.MAX_EDGES // metric.size:,}."
        )
    return count


def _bandwidth(metric: Metric, given: Any) -> float:
    if given is not None:
        return positive_number("bandwidth", given)
    points = metric.spread(PERCENTILE_POINTS)
    distances = metric.between(points, points)[np.tri(len(points), k=-1, dtype=bool)]
    distances = distances[(distances > 0) & np.isfinite(distances)]
    return float(np.percentile(distances, PERCENTILE)) if len(distances) else 1.0


def _power(metric: Metric, given: Any) -> float:
    return 1.0 if given is None else positive_number("power", given, infinite=True)


def _over_all_pairs(metric: Metric, name: str, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    if metric.size > limits.MAX_ALL_PAIRS_POINTS:
        raise LimitError(
            f"{name} visits every pair of points, and {metric.size:,} are over its limit of "
            f"{limits.MAX_ALL_PAIRS_POINTS:,}; use codensity or dtm, or subsample."
        )
    return metric.each_row(f"Computing {name}", function)


def codensity(metric: Metric, neighbours: int) -> np.ndarray:
    """The distance to the `neighbours`-th other point."""
    return metric.nearest(neighbours)[:, -1] if neighbours else np.zeros(metric.size)


def distance_to_measure(metric: Metric, neighbours: int) -> np.ndarray:
    """The root mean square of the distances to the `neighbours` nearest other points."""
    return np.sqrt((metric.nearest(neighbours) ** 2).mean(axis=1)) if neighbours else np.zeros(metric.size)


def gaussian_density(metric: Metric, bandwidth: float) -> np.ndarray:
    """Σ exp(−d² / 2σ²) over all points, scaled to sum to 1."""
    density = _over_all_pairs(
        metric, "gaussian", lambda rows: np.exp(-0.5 * (rows / bandwidth) ** 2).sum(axis=1)
    )
    return density / density.sum()


def ball_density(metric: Metric, bandwidth: float) -> np.ndarray:
    """The number of points within `bandwidth`, scaled to sum to 1."""
    counts = metric.within(bandwidth)
    return counts / counts.sum()


def eccentricity(metric: Metric, power: float) -> np.ndarray:
    """(mean of dᵖ over all points)^(1/p)."""

    def mean(rows: np.ndarray) -> np.ndarray:
        farthest = rows.max(axis=1)
        if np.isinf(farthest).any():
            raise InputError("Eccentricity is infinite where distances are; use codensity or a density.")
        # In units of the farthest, so that a high power neither overflows nor vanishes.
        return farthest * ((rows / np.where(farthest > 0, farthest, 1)[:, None]) ** power).mean(axis=1) ** (
            1 / power
        )

    return _over_all_pairs(metric, "eccentricity", mean)


class Function(NamedTuple):
    values: Callable[[Metric, Any], np.ndarray]
    setting: str
    in_force: Callable[[Metric, Any], Any]
    downward: bool
    is_length: bool
    label: str
    words: str  # for a methods paragraph, with a place for its setting


FUNCTIONS = {
    "codensity": Function(
        codensity, "neighbours", _neighbours, downward=False, is_length=True, label="codensity",
        words="codensity (the distance to the farthest of a point's {} nearest neighbours)",
    ),
    "dtm": Function(
        distance_to_measure, "neighbours", _neighbours, downward=False, is_length=True,
        label="distance to measure", words="the distance to measure ({} neighbours)",
    ),
    "gaussian": Function(
        gaussian_density, "bandwidth", _bandwidth, downward=True, is_length=False,
        label="Gaussian density", words="a Gaussian density estimate (bandwidth {:.6g})",
    ),
    "balldensity": Function(
        ball_density, "bandwidth", _bandwidth, downward=True, is_length=False,
        label="ball density", words="a ball density estimate (radius {:.6g})",
    ),
    "eccentricity": Function(
        eccentricity, "power", _power, downward=True, is_length=True,
        label="eccentricity", words="eccentricity (power {:g})",
    ),
}  # fmt: skip


def built_in(name: str) -> Function | None:
    """One of FUNCTIONS, or one of other rows, such as distance:Celltype=Tumour."""
    if (condition := other_rows.condition_of(name)) is None:
        return FUNCTIONS.get(name.casefold())
    cells = f"the cells with {condition}".replace("{", "{{").replace("}", "}}")
    if name.casefold().startswith("distance"):
        return Function(
            partial(other_rows.distance, condition), "", lambda *_: None, downward=False, is_length=True,
            label=f"distance to {condition}", words=f"the distance to the nearest of {cells}",
        )  # fmt: skip
    return Function(
        partial(other_rows.density, condition), "bandwidth", partial(other_rows.bandwidth, condition),
        downward=True, is_length=False, label=f"density of {condition}",
        words=f"a Gaussian density estimate of {cells} (bandwidth {{:.6g}})",
    )  # fmt: skip
