"""The built-in functions on a graph's nodes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy

from explorer import limits
from explorer.data.graph import Graph
from explorer.errors import LimitError
from explorer.modules.kernels.heat import diagonal
from explorer.modules.kernels.lanes import WIDTH
from explorer.progress import on_threads, report, stoppable

DIFFUSION_TIME = 10.0
BLOCK = 1_000_000
STAGE = "Computing the heat kernel signature"
SMALL_GRAPH = 200  # nodes
MOST_TERMS = 1_000_000
ROUNDING, NEGLIGIBLE = 1e-13, 1e-16
# Finding all the eigenvectors of n nodes takes as long as n³ times so many steps of the series.
EIGENVECTOR_STEPS = 1


class NodeFunction(NamedTuple):
    """`words` and `values` take the diffusion time."""

    label: str
    words: str
    values: Callable[[Graph, float], np.ndarray]


def degree(graph: Graph, time: float) -> np.ndarray:
    return np.bincount(graph.edges.ravel(), minlength=len(graph)).astype(float)


def closeness(graph: Graph, time: float) -> np.ndarray:
    """One over the mean distance to the nodes in reach, times their share of all the others."""
    size = len(graph)
    if size * (size + len(graph.edges)) > limits.MAX_PATH_STEPS:
        raise LimitError.saying(
            "Closeness on {} would take too long; choose another <function>.", graph.words
        )
    adjacency, values, step = graph.adjacency(), np.zeros(size), max(1, BLOCK // max(size, 1))
    for start in range(0, size, step):
        report("Computing closeness", start, size)
        nodes = np.arange(start, min(start + step, size))
        steps = scipy.sparse.csgraph.dijkstra(adjacency, unweighted=True, indices=nodes)
        reached = np.isfinite(steps)
        values[nodes] = (reached.sum(axis=1) - 1) ** 2 / (steps.sum(axis=1, where=reached) * (size - 1)).clip(
            1
        )
    return values


def heat_kernel_signature(graph: Graph, time: float) -> np.ndarray:
    """The diagonal of exp(−tL), for the normalised Laplacian L. A node on no edge keeps all its heat."""
    report(STAGE)
    if len(graph) <= SMALL_GRAPH:
        joined = np.zeros((len(graph),) * 2)
        joined[tuple(graph.edges.T)] = 1
        values = _by_eigenvectors(joined + joined.T, time)
    else:
        values = _by_series(graph, time)
    # Nodes that a symmetry exchanges should enter together.
    return values.round(12)


def _by_eigenvectors(joined: np.ndarray, time: float) -> np.ndarray:
    degrees = joined.sum(axis=1)
    root = np.sqrt(degrees.clip(min=1))
    rates, modes = np.linalg.eigh(np.diag(degrees > 0) - joined / root / root[:, None])
    return modes**2 @ np.exp(-time * np.where(rates > ROUNDING, rates, 0))


def _by_series(graph: Graph, time: float) -> np.ndarray:
    """L = 1 − A, and exp(t(A − 1)) is the sum of 2 exp(−t) Iₖ(t) Tₖ(A), with half of the first term."""
    adjacency, degrees = graph.adjacency(), degree(graph, time)
    # Each term is a chance that a random walk ends so far out, whose spread is √t.
    most = 20 + 9 * time**0.5
    steps = len(graph) * (len(graph) + 2 * len(graph.edges)) * most / 2
    if len(graph) <= limits.MAX_SPECTRUM_NODES and steps > len(graph) ** 3 * EIGENVECTOR_STEPS:
        return stoppable(STAGE, lambda: _by_eigenvectors(adjacency.toarray(), time))
    if most > MOST_TERMS or steps * _share_in_reach(adjacency, most / 2) > limits.MAX_HEAT_STEPS:
        raise LimitError.saying(
            "The heat kernel signature on {} would take too long. Lower [diffusion_time], or choose another "
            "<function>, such as degree or a column.",
            graph.words,
        )
    coefficients = 2 * scipy.special.ive(np.arange(int(most) + 2), time)
    coefficients = coefficients[: np.count_nonzero(coefficients > NEGLIGIBLE) | 1]
    coefficients[0] /= 2
    root, indices = np.sqrt(degrees), adjacency.indices.astype(np.int32)
    matrix = (
        adjacency.indptr.astype(np.int64),
        indices,
        1 / (root[indices] * np.repeat(root, degrees.astype(int))),
    )
    # Nodes that are close have much the same nodes in reach.
    order = scipy.sparse.csgraph.reverse_cuthill_mckee(adjacency, True).astype(np.int32)
    blocks = [order[start : start + WIDTH] for start in range(0, len(order), WIDTH)]
    values = np.empty(len(graph))
    values[order] = np.concatenate(
        on_threads(STAGE, lambda nodes: diagonal(*matrix, nodes, coefficients), blocks)
    )
    return np.where(degrees > 0, values, 1.0)


def _share_in_reach(adjacency: Any, edges: float) -> float:
    """Of the nodes, from a block of them; by a few that are spread through the graph."""
    some = np.linspace(0, adjacency.shape[0] - 1, 8, dtype=int)
    steps = scipy.sparse.csgraph.dijkstra(adjacency, unweighted=True, indices=some, limit=edges + WIDTH / 2)
    return float(np.isfinite(steps).mean())


NODE_FUNCTIONS = {
    "degree": NodeFunction("degree", "node degree", degree),
    "closeness": NodeFunction("closeness", "closeness centrality", closeness),
    "hks": NodeFunction(
        "heat kernel signature",
        "the heat kernel signature of the normalised Laplacian at time {:g}",
        heat_kernel_signature,
    ),
}
