"""Places in the plane for a graph's nodes, about as far apart as they are along its edges."""

from typing import Any

import numpy as np
import scipy

PIVOTS, MOST_REFINED, SWEEPS = 30, 400, 150


def layout(adjacency: Any) -> np.ndarray:
    """Each component has a place of its own, in rows from the largest down. The result never varies."""
    count, component = scipy.sparse.csgraph.connected_components(adjacency, directed=False)
    order, sizes = np.argsort(component, kind="stable"), np.bincount(component)
    blocks, starts = adjacency[order][:, order], np.r_[0, sizes.cumsum()]
    parts = [
        _connected(blocks[start : start + size, start : start + size]) if size > 2 else np.eye(size, 2, -1)
        for start, size in zip(starts, sizes, strict=False)
    ]
    extents = np.reshape([np.ptp(part, axis=0) + 1 for part in parts], (count, 2))
    width, places = np.sqrt(extents.prod(axis=1).sum()), np.zeros((len(order), 2))
    x = y = height = 0.0
    for i in np.argsort(-sizes, kind="stable"):
        if x >= width:
            x, y, height = 0.0, y - height, 0.0
        corner = parts[i][:, 0].min(), parts[i][:, 1].max()
        places[order[starts[i] : starts[i + 1]]] = parts[i] - corner + (x, y)
        x, height = x + extents[i, 0], max(height, extents[i, 1])
    return places


def _connected(adjacency: Any) -> np.ndarray:
    """Pivot scaling (Brandes and Pich); then, for a small graph, stress majorisation."""
    size, random = adjacency.shape[0], np.random.default_rng(0)
    pivots = np.arange(size) if size <= MOST_REFINED else random.choice(size, PIVOTS, replace=False)
    steps = scipy.sparse.csgraph.dijkstra(adjacency, unweighted=True, indices=pivots)
    squares = steps**2 - (steps**2).mean(axis=0)
    places = np.linalg.svd(squares - squares.mean(axis=1)[:, None], full_matrices=False)[2][:2].T
    # Nodes with the same neighbours would lie on each other.
    places = places * steps.max() / np.ptp(places, axis=0).max() + random.normal(0, 0.05, (size, 2))
    if size > MOST_REFINED:
        return places
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / size)
    for _ in range(SWEEPS):
        pull = weights * steps / scipy.spatial.distance.cdist(places, places).clip(1e-9)
        places = inverse @ (pull.sum(axis=1)[:, None] * places - pull @ places)
    return places
