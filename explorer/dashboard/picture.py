"""Any dataset as points in a plane, with the values that colour them."""

from typing import Any

import numpy as np

from explorer.datasets import DistanceMatrix, Image, PointCloud
from explorer.filtrations import Filtration, FunctionRips

LANDMARKS = 500


def principal_components(points: np.ndarray) -> tuple[np.ndarray, float]:
    """The first two, and the share of the variance that they keep."""
    centred = points - points.mean(axis=0)
    some = centred[:: max(1, len(points) // 5000)]
    _, sizes, directions = np.linalg.svd(some, full_matrices=False)
    share = (sizes[:2] ** 2).sum() / (sizes**2).sum() if sizes.any() else 1.0
    return centred @ directions[:2].T, float(share)


def classical_scaling(distances: np.ndarray) -> np.ndarray:
    """Landmarks are placed by classical scaling, and every point by its distances to them."""
    step = -(-len(distances) // LANDMARKS)
    to_landmarks = distances[:, ::step]
    farthest = to_landmarks.max(initial=0, where=np.isfinite(to_landmarks))
    squares = np.minimum(to_landmarks, 1.5 * farthest or 1) ** 2
    among = squares[::step]
    means = among.mean(axis=0)
    values, vectors = np.linalg.eigh(-(among - means - means[:, None] + means.mean()) / 2)
    kept = [i for i in np.argsort(-values)[:2] if values[i] > 1e-12 * values.max()]
    return -(squares - means) / 2 @ (vectors[:, kept] / np.sqrt(values[kept]))


def _plane(data: PointCloud | DistanceMatrix) -> tuple[np.ndarray, list[str], str]:
    if isinstance(data, DistanceMatrix):
        places = classical_scaling(data.distances) if len(data) else np.empty((0, 2))
        return places, ["first axis", "second axis"], "distances, by classical scaling"
    if data.points.shape[1] > 2 and len(data):
        places, share = principal_components(data.points)
        caption = f"{data.points.shape[1]}-D, projected: {share:.0%} of the variance"
        return places, ["principal component 1", "principal component 2"], caption
    labels = [f"{name} ({data.unit})" if data.unit not in name else name for name in data.coordinates]
    return data.points[:, :2], [*labels, ""][:2], ""


def picture_of(filtration: Filtration) -> dict[str, Any] | None:
    """Each function is the grade on one axis, so the browser can tell which points are present."""
    data, axes = filtration.dataset, filtration.axes
    if data is None:
        return None
    if isinstance(data, Image):
        height, width = data.channels.shape[1:]
        rows, columns = np.divmod(np.arange(height * width, dtype=np.float32), width)
        functions = [
            {"name": axis.label, "axis": i, "values": channel.ravel()}
            for i, (axis, channel) in enumerate(zip(axes, data.channels, strict=False))
        ]
        labels = ["pixels from the left", "pixels from the bottom"]
        return {
            "x": columns,
            "y": height - 1 - rows,
            "labels": labels,
            "functions": functions,
            "shape": [height, width],
            "caption": "",
            "scaled": False,
        }
    places, labels, caption = _plane(data)
    x, y = np.pad(places, ((0, 0), (0, 2 - places.shape[1]))).T.copy()
    values = filtration.values if isinstance(filtration, FunctionRips) else np.empty((len(data), 0))
    functions = [
        {"name": axes[i].label, "axis": i, "values": column} for i, column in enumerate(values.T.copy(), 1)
    ]
    return {
        "x": x,
        "y": y,
        "labels": labels,
        "functions": functions,
        "shape": None,
        "caption": caption,
        "scaled": bool(functions),
    }
