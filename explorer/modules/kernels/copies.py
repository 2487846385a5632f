"""Cells with several grades."""

import numpy as np

from explorer.modules.kernels import kernel


@kernel
def first_in_time(
    grades: np.ndarray, owners: np.ndarray, faces: np.ndarray, face_grades: np.ndarray, indptr: np.ndarray
) -> np.ndarray:
    """For each of `faces`, the first of its grades that precedes the grade of its owner, or -1."""
    copies = np.full(len(faces), -1, np.int32)
    for entry in range(len(faces)):
        for copy in range(indptr[faces[entry]], indptr[faces[entry] + 1]):
            precedes = True
            for axis in range(grades.shape[1]):
                precedes &= face_grades[copy, axis] <= grades[owners[entry], axis]
            if precedes:
                copies[entry] = copy
                break
    return copies
