"""Nodes joined by edges, with columns of values on the nodes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from numbers import Real
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from explorer import limits
from explorer.data.dataset import Dataset, Drawing
from explorer.data.layout import layout
from explorer.errors import InputError, LimitError


def is_networkx(data: object) -> bool:
    return all(hasattr(data, name) for name in ("nodes", "edges", "is_directed"))


class Graph(Dataset):
    """An undirected graph. An edge that is repeated counts once, and one from a node to itself not at all.

    Parameters
    ----------
    edges : (m, 2) array, list of pairs, or networkx graph
        Whole numbers count the nodes from 0. Anything else names them, in the order of first mention.
        A networkx graph brings its nodes' attributes as columns.
    columns : dict, optional
        Named arrays with a value for each node, which can serve as functions.
    nodes : list, optional
        The names that `edges` use, in the order of `columns`. It may have nodes that are on no edge.
    label : str, optional
        The class of the whole graph.
    """

    called, counted = "a graph", "nodes"

    def __init__(
        self,
        edges: Any,
        columns: Mapping[str, ArrayLike] | None = None,
        *,
        nodes: Iterable[Hashable] | None = None,
        label: str | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        given, notes = {str(name): np.asarray(values) for name, values in (columns or {}).items()}, [*notes]
        if is_networkx(edges):
            nodes = list(edges.nodes if nodes is None else nodes)
            given = _attributes([edges.nodes[node] if node in edges else {} for node in nodes]) | given
            notes += ["The edges' directions are not used."] * edges.is_directed()
            edges = list(edges.edges())
        size = next((len(values) for values in given.values() if values.ndim), None)
        self.nodes, ends = _numbered(edges, nodes, size)
        for name, values in given.items():
            if values.shape != (len(self),):
                raise InputError(
                    f"Column {name!r} has shape {values.shape}; give one value for each of the "
                    f"{len(self):,} nodes."
                )
        self.columns = {name: v.astype(float if v.dtype.kind in "biuf" else str) for name, v in given.items()}
        if selfish := np.count_nonzero(ends[:, 0] == ends[:, 1]):
            notes.append(f"Edges from a node to itself were left out: {selfish:,}.")
        low, high = np.sort(ends[ends[:, 0] != ends[:, 1]], axis=1).T
        self.edges = np.stack(np.divmod(np.unique(low * len(self) + high), len(self)), axis=1, dtype=np.int32)
        self.label, self.rows = label, np.arange(1, len(self) + 1)
        super().__init__(notes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<Graph of {len(self):,} nodes and {len(self.edges):,} edges>"

    @property
    def words(self) -> str:
        return f"{len(self):,} nodes and {len(self.edges):,} edges"

    @property
    def variables(self) -> dict[str, np.ndarray]:
        return self.columns

    def adjacency(self) -> "scipy.sparse.csr_array":
        upper = scipy.sparse.csr_array((np.ones(len(self.edges)), tuple(self.edges.T)), (len(self),) * 2)
        return upper + upper.T

    def drawing(self) -> Drawing:
        drawn = Drawing.of_places(layout(self.adjacency()), ["", ""], "Laid out by its edges")
        return drawn._replace(edges=self.edges)

    def table(self, index: np.ndarray) -> dict[str, np.ndarray]:
        values = {name: column[index] for name, column in self.columns.items()}
        return {"node" + " name" * ("node" in values): self.nodes[index]} | values


def _require_room(nodes: int, edges: int) -> None:
    if nodes + edges > limits.MAX_CELLS:
        raise LimitError(
            f"{nodes:,} nodes and {edges:,} edges are over the limit of {limits.MAX_CELLS:,} in all. Use a "
            "part of the graph; or, if its numbers only name the nodes, list them as nodes."
        )


def _numbered(edges: Any, nodes: Iterable[Hashable] | None, size: int | None) -> tuple[np.ndarray, ...]:
    """The nodes' names, and the edges in their numbers."""
    _require_room(0, len(edges) if isinstance(edges, Sized) else 0)
    try:
        pairs = np.asarray(edges).tolist() if hasattr(edges, "__array__") else edges
        listed = [end for first, second in pairs for end in (first, second)]
        distinct = dict.fromkeys(listed)
    except (TypeError, ValueError):
        raise InputError("A graph's edges are pairs of nodes, such as [(0, 1), (1, 2)].") from None
    if nodes is None and all(isinstance(end, Real) and end % 1 == 0 for end in distinct):
        low, high = min(distinct, default=0), int(max(distinct, default=-1))
        size = high + 1 if size is None else size
        if low < 0 or high >= size:
            raise InputError(
                f"An edge ends at node {low if low < 0 else high}, but the {size:,} nodes are numbered "
                "from 0. If those numbers are names, list them as nodes."
            )
        _require_room(size, len(listed) // 2)
        return np.arange(size), np.array(listed, np.int64).reshape(-1, 2)
    names = list(distinct if nodes is None else nodes)
    number = {name: i for i, name in enumerate(names)}
    if len(number) < len(names):
        raise InputError("A node is listed twice; list each once.")
    _require_room(len(names), len(listed) // 2)
    try:
        ends = np.array([number[end] for end in listed], np.int64).reshape(-1, 2)
    except KeyError as missing:
        raise InputError(f"An edge ends at {missing}, which is not among the nodes; list it too.") from None
    return np.array([str(name) for name in names], object), ends


def _attributes(of_nodes: Sequence[Mapping[Any, Any]]) -> dict[str, np.ndarray]:
    """A column for each attribute. A node that lacks a number has NaN."""
    columns = {}
    for name in dict.fromkeys(name for held in of_nodes for name in held):
        values = [held.get(name) for held in of_nodes]
        if all(value is None or isinstance(value, Real | np.bool_) for value in values):
            columns[str(name)] = np.array(values, float)
        else:
            columns[str(name)] = np.array(["" if value is None else str(value) for value in values])
    return columns
