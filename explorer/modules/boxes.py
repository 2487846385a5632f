"""Where to sample a module when the user gives no box. Everything here is in grades, which run upward."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.landscapes.grid import Grid, fit_weights
from explorer.modules.kernels.changes import along_rows

# The trial landscapes from which a box is cropped.
NODES, SETTLED = 25, 0.7
# A box keeps this share of their change along an axis, and cuts off no change above this share of the peak.
KEPT, HIGHEST_CUT, MARGIN = 0.96, 0.6, 0.1

Heights = Callable[[Grid, tuple[float, ...]], np.ndarray]


def few(count: int) -> int:
    """So many of `count` points are too few to decide a box."""
    return min(count // 10, 10)


@dataclass(frozen=True)
class Span:
    """The data's values on one axis. `usual` leaves out a few that lie far from the rest.

    A box ends by `stop`, past which the axis means nothing or nothing is known. An axis that `is_length`
    is measured as scale is.
    """

    low: float
    high: float
    usual: tuple[float, float]
    stop: float = np.inf
    is_length: bool = False

    @classmethod
    def between(cls, low: float, high: float, stop: float = np.inf) -> "Span":
        return cls(low, high, (low, high), stop)

    @classmethod
    def of_values(cls, values: np.ndarray, stop: float = np.inf, is_length: bool = False) -> "Span":
        if not len(values):
            return cls.between(0, 0)
        values = np.sort(values)
        low, high = values[few(len(values))], values[-1 - few(len(values))]
        reach = np.inf if _is_flat(low, high) else 2 * (high - low)
        usual = (
            values[values.searchsorted(low - reach)],
            values[values.searchsorted(high + reach, "right") - 1],
        )
        return cls(values[0], values[-1], usual, stop, is_length)


def usual_ranges(table: np.ndarray) -> np.ndarray:
    """Two rows, with the least and the greatest of each column's usual values."""
    return np.transpose([Span.of_values(column).usual for column in table.T])


def _is_flat(low: float, high: float) -> bool:
    """A side within rounding of zero is none: such is the codensity of evenly spaced points."""
    return high - low <= 1e-12 * max(abs(low), abs(high))


def roomy(
    spans: Sequence[Span], sides: np.ndarray, share: float, weights: tuple[float, ...] | None
) -> np.ndarray:
    """`sides`, each longer by this share of its usual values' range, so that features have room to rise."""
    flat = [_is_flat(*span.usual) for span in spans]
    lengths = [
        0 if is_flat else high - low for is_flat, (low, high) in zip(flat, sides.tolist(), strict=True)
    ]
    longer = []
    for axis, (span, (low, high)) in enumerate(zip(spans, sides.tolist(), strict=True)):
        room = share * (span.usual[1] - span.usual[0])
        if flat[axis]:
            room = max(lengths) or abs(sides).max() or 1.0
        # A constant has no range to keep to, and any length is a length that the data could have.
        if weights is not None and (flat[axis] or span.is_length):
            room = max(room, np.multiply(lengths, weights).max() / 2 / weights[axis])
        end = min(high + room, span.stop)
        longer.append((low if low < end else end - room, end))
    return np.array(longer, float)


def _changing(values: np.ndarray, nodes: np.ndarray) -> tuple[float, float]:
    """From where to where `values`, a row for each of `nodes`, change; with a margin at the end."""
    change, to_come, tops = along_rows(np.ascontiguousarray(values))
    if not change[-1]:
        return nodes[0], nodes[-1]
    start, top = nodes[change.searchsorted(0, "right") - 1], tops[-1]
    # A narrow mountain is a small share of the change, and must be seen all the same.
    end = max(np.interp(KEPT * change[-1], change, nodes), np.interp(-HIGHEST_CUT, to_come / -top, nodes))
    end = max(end, nodes[tops.searchsorted(KEPT * top)])
    return start, end + MARGIN * (end - start)


def cropped(
    heights: Heights, outer: np.ndarray, weights: tuple[float, ...] | None, passes: int
) -> np.ndarray:
    """The part of `outer` in which the landscapes change: not where they are zero, nor level ridges."""
    box = outer
    for _ in range(passes):
        grid = Grid(box, NODES)
        values = heights(grid, weights or fit_weights(box))
        sides = [
            _changing(values.swapaxes(axis + 1, 0).reshape(NODES, -1), nodes)
            for axis, nodes in enumerate(grid.nodes)
        ]
        box, before = np.minimum(sides, outer[:, 1:]), box
        # Fitted weights move with the box, and the landscapes with them.
        if (box[:, 1] - box[:, 0] > SETTLED * (before[:, 1] - before[:, 0])).all():
            break
    return box


def coarse_resolution(parameters: int) -> int:
    """Of a module that is known line by line."""
    return {1: 101, 2: 21, 3: 9}.get(parameters, 4)


def sharing_lines(
    sides: np.ndarray, weights: tuple[float, ...], resolution: int, *, grow: bool
) -> tuple[np.ndarray, tuple[int, ...]]:
    """The sides, to a whole number of steps that are in whole ratios to 1/w; and their numbers of nodes."""
    lengths = np.ptp(sides, axis=1) * weights
    parts = np.ceil(lengths.max() / np.where(lengths > 0, lengths, np.inf) / 2 - 1e-9).clip(min=1)
    steps = (lengths.max() or 1) / (resolution - 1) / parts
    counts = np.ceil(lengths / steps - 1e-6) if grow else np.floor(lengths / steps + 1e-6)
    whole = abs(counts - lengths / steps) <= 1e-6
    ends = np.where(whole, sides[:, 1], sides[:, 0] + counts * steps / weights)
    return np.c_[sides[:, 0], ends], tuple(int(count) + 1 for count in counts)
