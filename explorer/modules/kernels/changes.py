"""How trial landscapes change along one axis, from which a default box is cropped."""

import numpy as np

from explorer.modules.kernels import kernel


@kernel
def along_rows(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row: all change up to it, the greatest change to come, and the greatest value so far."""
    rows = len(values)
    change, to_come, tops = np.zeros(rows), np.zeros(rows), np.zeros(rows)
    for row in range(rows):
        before = max(row - 1, 0)
        total, gap, top = 0.0, 0.0, tops[before]
        for i in range(values.shape[1]):
            total += abs(values[row, i] - values[before, i])
            gap, top = max(gap, abs(values[row, i] - values[rows - 1, i])), max(top, values[row, i])
        change[row], to_come[row], tops[row] = change[before] + total, gap, top
    for row in range(rows - 2, -1, -1):
        to_come[row] = max(to_come[row], to_come[row + 1])
    return change, to_come, tops
