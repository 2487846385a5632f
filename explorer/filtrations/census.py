"""How large a Rips complex would be, estimated from a sample of distances before anything is built."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from explorer import limits
from explorer.errors import LimitError, positive_number
from explorer.filtrations.metric import Metric

# An unasked cap leaves about this many edges: a second's work, or neighbours enough to close large loops.
AUTOMATIC_EDGES, AUTOMATIC_NEIGHBOURS = 1_000_000, 100

Size = Callable[[np.ndarray], float]


def _rounded_down(scale: float) -> float:
    unit = 10.0 ** (math.floor(math.log10(scale)) - 1)
    return float(f"{math.floor(scale / unit) * unit:.2g}")


def _spoken(count: float) -> str:
    if count >= 1e15:
        return f"10^{math.log10(min(count, 1e308)):.0f}"
    return (
        f"{float(f'{count / 1e9:.2g}'):,g} billion"
        if count >= 1e9
        else f"{float(f'{count / 1e6:.3g}'):g} million"
    )


class Census:
    """Sizes are functions of the sampled points' numbers of neighbours."""

    def __init__(self, metric: Metric) -> None:
        self.metric = metric

    @cached_property
    def _sample(self) -> np.ndarray:
        """Distances from some points to many, each row ascending; a point is no neighbour of itself."""
        metric = self.metric
        rows, columns = (
            metric.spread(257),
            metric.spread(min(32_768, max(2_000, 500_000 // max(metric.array.shape[1], 1)))),
        )
        distances = np.where(rows[:, None] == columns, np.inf, metric.between(rows, columns))
        distances.sort(axis=1)
        return distances

    def neighbours(self, scale: float) -> np.ndarray:
        counts = [np.searchsorted(row, min(scale, np.finfo(float).max), "right") for row in self._sample]
        return np.array(counts) * (self.metric.size / max(self._sample.shape[1], 1))

    def simplices(self, dimension: int) -> Size:
        """Exact for edges. Above that, as if any two neighbours of a point were joined."""

        def size(neighbours: np.ndarray) -> float:
            choices = np.ones(len(neighbours))
            with np.errstate(over="ignore"):
                for i in range(min(dimension, self.metric.size)):
                    choices *= (neighbours - i).clip(min=0) / (i + 2)
                return float(self.metric.size * np.nan_to_num(choices).mean())

        return size

    def _largest_scale(self, size: Size, allowed: float) -> float:
        """The scale, to two digits, at which the size reaches `allowed`; 0 if it is past that at once."""
        finite = self._sample[np.isfinite(self._sample) & (self._sample > 0)]
        if not len(finite) or size(self.neighbours(0)) > allowed:
            return 0.0
        low, high = finite.min() / 2, finite.max() * 2
        for _ in range(24):
            middle = math.sqrt(low) * math.sqrt(high)
            low, high = (middle, high) if size(self.neighbours(middle)) <= allowed else (low, middle)
        return _rounded_down(low)

    def require(self, max_scale: float, size: Size, limit: float, what: str, advice: str = "") -> None:
        points = self.metric.size
        if size(np.array([points - 1.0])) <= limit or (estimate := size(self.neighbours(max_scale))) <= limit:
            return
        scale = self._largest_scale(size, 0.8 * limit)
        remedy = f"lower max_scale to about {scale:g}" if scale else "remove duplicate points"
        raise LimitError(
            f"About {_spoken(estimate)} {what} are over the limit of {_spoken(limit)}; "
            f"{remedy}, {advice}or subsample."
        )

    def cap(self, max_scale: float | None) -> tuple[float, list[str]]:
        """The cap in force, checked against the limit on edges, with a note if it was chosen here."""
        points, notes = self.metric.size, []
        if max_scale is not None:
            max_scale = positive_number("max_scale", max_scale, infinite=True)
        elif points <= limits.UNCAPPED_POINTS:
            max_scale = np.inf
        else:
            edges = min(max(AUTOMATIC_EDGES, points * AUTOMATIC_NEIGHBOURS / 2), limits.MAX_EDGES / 3)
            # Duplicates are joined at any scale, so they are no reason for a lower one.
            max_scale = (
                self._largest_scale(self.simplices(1), edges + self.simplices(1)(self.neighbours(0)))
                or np.inf
            )
            notes = [
                f"max_scale was set to {max_scale:g}, since there are over {limits.UNCAPPED_POINTS:,} points."
            ]
        self.require(max_scale, self.simplices(1), limits.MAX_EDGES, "edges")
        return max_scale, notes
