"""The windows of a time series, as points."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.data.cloud import PointCloud
from explorer.data.dataset import Drawing


class DelayCloud(PointCloud):
    """Each point is a window. `times` are when they start, and `labels` name time and the first series."""

    can_be_drawn_anew = False
    times: np.ndarray
    labels: tuple[str, str]
    delay: int
    window: int

    @property
    def words(self) -> str:
        return f"the delay embedding (dimension {self.window}, delay {self.delay}, {len(self):,} points)"

    def drawing(self) -> Drawing:
        """The series itself, with each window at its first value."""
        order = np.argsort(self.times, kind="stable")
        edges, caption = np.c_[order[:-1], order[1:]], "Windows' first values"
        return Drawing(
            self.times, self.points[:, 0].copy(), self.labels, caption, edges=edges, to_scale=False
        )

    def subset(self, index: ArrayLike) -> Self:
        part = super().subset(index)
        part.times = self.times[np.asarray(index)]
        return part
