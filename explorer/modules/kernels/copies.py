"""The grades of cells, beside those of their faces."""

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


@kernel
def last_faces(
    grades: np.ndarray, indptr: np.ndarray, faces: np.ndarray, face_grades: np.ndarray
) -> np.ndarray:
    """Which faces are, of those that have some cell's own grade in two parameters, the highest-numbered."""
    is_last = np.zeros(len(face_grades), np.bool_)
    for cell in range(len(grades)):
        last = -1
        for face in faces[indptr[cell] : indptr[cell + 1]]:
            if face_grades[face, 0] == grades[cell, 0] and face_grades[face, 1] == grades[cell, 1]:
                last = max(last, face)
        if last >= 0:
            is_last[last] = True
    return is_last
