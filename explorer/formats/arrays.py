"""NumPy's .npy files: points, distances or an image. Pickled objects are never loaded."""

import io
import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.errors import InputError
from explorer.formats.source import reading
from explorer.formats.table import Table, from_frame


def read_array(name: str, data: bytes) -> np.ndarray:
    with reading(name, ".npy file"):
        file = io.BytesIO(data)
        major, _ = np.lib.format.read_magic(file)
        header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
        shape, by_column, dtype = header(file)
        if dtype.hasobject:
            raise InputError(
                f"{name} holds pickled Python objects, which are not safe to open. Save an array of numbers."
            )
        # A view of the bytes: a header that claims more than there is fails, with nothing allocated.
        flat = np.frombuffer(data, dtype, math.prod(shape), file.tell())
        array = flat.reshape(shape, order="F" if by_column else "C")
    if not (array.ndim == 1 if dtype.names else dtype.kind in "biuf" and 1 <= array.ndim <= 3):
        raise InputError(
            f"{name} holds {dtype.name} values in shape {array.shape}. Save real numbers as (points, "
            "dimensions), (points, points) for distances, or (channels, height, width) for an image."
        )
    return array


def array_table(name: str, array: np.ndarray, labels: Sequence[str]) -> Table:
    if array.dtype.names:
        with reading(name, "table"):
            native = array.astype(array.dtype.newbyteorder("="))
            return from_frame(name, pd.DataFrame(native), labels)
    matrix = array[:, None] if array.ndim == 1 else array
    if not 0 < matrix.shape[1] <= 100_000:
        raise InputError(f"{name} has shape {array.shape}. Save it as (points, dimensions).")
    table = Table(name, named=False)
    table.columns = {f"column {place + 1}": column.astype(float) for place, column in enumerate(matrix.T)}
    if array.dtype.kind == "u" and min(matrix.shape) > 10:
        table.notes.append("The array's rows are read as points. For pixels, use --datatype image.")
    return table
