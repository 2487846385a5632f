"""Pixels, whose channels are the parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer import limits
from explorer.data.dataset import Dataset, Drawing, as_numbers
from explorer.errors import InputError, LimitError

CONSTANT = "constant"


class Image(Dataset):
    """An image, each of whose channels is a parameter.

    Parameters
    ----------
    channels : (parameters, height, width) array
    names : list of str, optional
        Those of the channels.
    """

    called, counted = "an image", "pixels"

    def __init__(
        self,
        channels: ArrayLike,
        *,
        names: Sequence[str] | None = None,
        notes: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        shape = np.shape(channels)
        if len(shape) != 3 or 0 in shape:
            raise InputError(f"An image must be an array of shape (channels, height, width), not {shape}.")
        if shape[1] * shape[2] > limits.MAX_PIXELS:
            raise LimitError(
                f"{shape[1]:,} × {shape[2]:,} pixels are over the limit of {limits.MAX_PIXELS:,}; "
                "crop the image, or scale it down."
            )
        self.channels = as_numbers("Pixels", channels)
        if not np.isfinite(self.channels).all():
            channel, row, column = np.argwhere(~np.isfinite(self.channels))[0] + 1
            raise InputError(
                f"Channel {channel} has no finite value at row {row}, column {column}; fill it in."
            )
        self.names = tuple(names or (f"channel {i + 1}" for i in range(shape[0])))
        if len(self.names) != shape[0]:
            raise InputError(f"The image has {shape[0]} channels but {len(self.names)} names.")
        super().__init__(notes, settings)

    def __len__(self) -> int:
        return self.channels[0].size

    @property
    def words(self) -> str:
        return "the {} × {} pixels".format(*self.channels.shape[1:])

    def drawing(self) -> Drawing:
        height, width = self.channels.shape[1:]
        rows, columns = np.divmod(np.arange(height * width, dtype=np.float32), width)
        labels = ["pixels from the left", "pixels from the bottom"]
        return Drawing(columns, height - 1 - rows, labels, shape=(height, width))

    def table(self, index: np.ndarray) -> dict[str, np.ndarray]:
        row, column = np.divmod(index, self.channels.shape[2])
        values = self.channels.reshape(len(self.names), -1)[:, index]
        return {"row": row + 1, "column": column + 1} | dict(zip(self.names, values, strict=True))

    def for_heatmap(self) -> "Image":
        if len(self.names) > 1:
            return self
        note = (
            "The image has one channel, so the second parameter is a constant, and the heatmap's top edge "
            "counts."
        )
        channels = np.r_[self.channels, np.zeros_like(self.channels)]
        return Image(
            channels, names=(*self.names, CONSTANT), notes=(*self.notes, note), settings=self.settings
        )

    def __repr__(self) -> str:
        return "<Image of {} channels, {} × {} pixels>".format(*self.channels.shape)
