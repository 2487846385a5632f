"""What the Rips filtrations share: along a path each is a flag complex, known by when its vertices enter."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from explorer import limits
from explorer.datasets import Space
from explorer.errors import LimitError
from explorer.filtrations.census import Census
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.metric import Metric
from explorer.filtrations.representatives import OneParameter
from explorer.filtrations.simplicial import gudhi_bars
from explorer.landscapes import Axis
from explorer.modules.flag import MorseComplex
from explorer.modules.paths import Path


class Rips(Filtration):
    dataset: Space
    _is_rips = True

    def __init__(
        self,
        metric: Metric,
        axes: Sequence[Axis],
        max_scale: float,
        settings: Mapping[str, Any],
        notes: Sequence[str],
    ) -> None:
        space = metric.space
        super().__init__(
            [Axis(space.scale_name, unit=space.unit), *axes],
            space,
            {**settings, "max_scale": max_scale},
            notes,
        )
        self.max_scale = max_scale
        vars(self)["_metric"] = metric

    @cached_property
    def _metric(self) -> Metric:
        return Metric(self.dataset)

    @cached_property
    def _edges(self) -> tuple[np.ndarray, np.ndarray]:
        return self._metric.edges(self.max_scale, np.arange(len(self.dataset)))

    @abstractmethod
    def _vertex_times(self, path: Path) -> np.ndarray: ...

    def _scales(self) -> tuple[float, float]:
        diameter = self._metric.diameter()
        return 0.0, min(self.max_scale, diameter)

    def _require_room(self, degree: int, backend: str) -> None:
        if degree > limits.MAX_RIPS_DEGREE:
            raise LimitError(f"Degree {degree} is over the limit of {limits.MAX_RIPS_DEGREE}; lower it.")
        census = Census(self._metric)
        if backend == "gudhi":
            census.require(self.max_scale, census.simplices(1), limits.MAX_GUDHI_EDGES, "edges for gudhi")
        if degree > 1:
            census.require(
                self.max_scale, census.simplices(degree), limits.MAX_SIMPLICES, f"{degree}-simplices"
            )

    def _graph(self, path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """When each vertex and edge enters, and which edges do before the path's end."""
        ends, lengths = self._edges
        vertices = self._vertex_times(path)
        edges = np.maximum(path.passes(0, lengths), np.maximum(vertices[ends[:, 0]], vertices[ends[:, 1]]))
        return vertices, edges, np.flatnonzero(edges < path.end(self.max_scale))

    def _barcode(self, degree: int, path: Path) -> np.ndarray:
        import gudhi

        vertices, edges, entered = self._graph(path)
        present = np.flatnonzero(vertices < path.end(self.max_scale))
        tree = gudhi.SimplexTree()
        tree.insert_batch(present[None], vertices[present])
        ends, times = self._edges[0][entered].T, edges[entered]
        if degree > 0 and len(times):
            ends, times = _collapsed(ends, times, len(vertices), degree)
        tree.insert_batch(ends, times)
        tree.expansion(degree + 1)
        return gudhi_bars(tree, degree)

    def _along(self, degree: int, path: Path) -> OneParameter:
        vertices, edges, entered = self._graph(path)
        ends, lengths = self._edges
        order = entered[np.lexsort((lengths[entered], edges[entered]))]
        morse = MorseComplex(np.zeros(len(vertices)), ends, order, self._metric.nearby(), degree)
        times = edges[order[morse.ranks(1)]] if degree else vertices
        return OneParameter(
            morse.simplices(degree), times, morse.boundary(degree + 1), edges[order[morse.ranks(degree + 1)]]
        )


def _collapsed(ends: np.ndarray, times: np.ndarray, size: int, degree: int) -> tuple[np.ndarray, np.ndarray]:
    """A far smaller graph with the same barcodes, if its flag complex fits in memory."""
    from gudhi.flag_filtration.edge_collapse import reduce_graph
    from scipy.sparse import coo_matrix
    from scipy.special import comb

    graph = reduce_graph(coo_matrix((times, tuple(ends)), (size, size)), nb_iterations=degree)
    ends = np.array([graph.row, graph.col])
    # Each simplex is a choice among the better-joined neighbours of its least-joined vertex.
    joined = np.bincount(ends.ravel(), minlength=size)
    upward = np.bincount(np.where(joined[graph.row] < joined[graph.col], graph.row, graph.col))
    if comb(upward, degree + 1).sum() > limits.MAX_SIMPLICES:
        raise LimitError(
            f"A line's complex may pass the limit of {limits.MAX_SIMPLICES:,} simplices; "
            "halve max_scale, or subsample."
        )
    return ends, graph.data
