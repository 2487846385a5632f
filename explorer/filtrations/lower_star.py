"""Lower-star filtrations: a simplex enters once all its vertices have."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from explorer.data.graph import Graph, is_networkx
from explorer.errors import InputError, positive_number
from explorer.filtrations.cells import Cells, require_room
from explorer.filtrations.declaration import Declaration
from explorer.filtrations.faces import closure
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.node_functions import DIFFUSION_TIME, NODE_FUNCTIONS
from explorer.filtrations.simplicial import SimplicesOnData, tree_tables
from explorer.filtrations.valuation import FunctionDeclaration, unnamed
from explorer.landscapes.grid import Axis, signs
from explorer.modules.cache import digest
from explorer.modules.sparse import Columns
from explorer.settings import Directions, Functions, as_tuple, positive

DEFAULT = ("degree", "hks")


class LowerStar(SimplicesOnData):
    """`higher` has the simplices from triangles up. `own` has all simplices' values on a first axis."""

    name = "lower-star"

    def __init__(
        self,
        graph: Graph,
        values: np.ndarray,
        axes: Sequence[Axis],
        settings: Mapping[str, Any],
        higher: Sequence[np.ndarray] = (),
        own: Sequence[np.ndarray] = (),
    ) -> None:
        super().__init__(axes, graph, settings)
        self._tables = [np.arange(len(graph), dtype=np.int32)[:, None], graph.edges, *higher]
        self._own, self._first = own, int(bool(own))
        self._grades = values * signs(axes[self._first :]) + 0.0
        self.digest = digest(self.name, len(axes), self._grades, *self._tables, *own)

    @property
    def _simplices(self) -> Sequence[np.ndarray]:
        return self._tables

    @cached_property
    def _blocks(self) -> Sequence[Cells]:
        blocks = []
        for dimension, (table, faces) in enumerate(zip(self._tables, closure(self._tables)[1], strict=True)):
            grades = np.column_stack([*self._own[dimension : dimension + 1], self._grades[table].max(axis=1)])
            blocks.append(Cells.of_one_grade(Columns.of_table(faces), grades))
        return blocks

    def vertex_values(self) -> dict[int, np.ndarray]:
        return dict(enumerate((self._blocks[0].grades * signs(self.axes)).T.copy() + 0.0))


def _of_tree(tree: Any) -> tuple[Graph, list[np.ndarray], list[np.ndarray]]:
    """Its graph, its higher simplices, and the values of all."""
    require_room(tree.num_simplices())
    if tree.copy().make_filtration_non_decreasing():
        raise InputError(
            "A simplex of this tree enters before one of its faces; call make_filtration_non_decreasing."
        )
    tables, values = tree_tables(tree.get_simplices(), 2)
    if not all(np.isfinite(each).all() for each in values):
        raise InputError("This tree has infinite values; cut them off with prune_above_filtration.")
    names = np.sort(tables[0].ravel())
    tables, _, places = closure([np.searchsorted(names, table) for table in tables])
    graph = Graph(tables[1], nodes=range(len(names)))
    graph.nodes = names
    return graph, tables[2:], [each[np.argsort(place)] for each, place in zip(values, places, strict=True)]


def _named(graph: Graph, name: str, time: float) -> tuple[str, np.ndarray]:
    """A column wins over a built-in function of its name."""
    if name not in graph.columns and (own := NODE_FUNCTIONS.get(name.casefold())):
        return name.casefold(), own.values(graph, time)
    alike = [own for own in graph.numeric if own.casefold() == name.casefold()]
    if name not in alike and len(alike) != 1:
        fault = (
            f"Column {name!r} holds text" if name in graph.columns else f"A graph has no function {name!r}"
        )
        raise InputError(f"{fault}. Choose from {', '.join([*NODE_FUNCTIONS, *graph.numeric[:12]])}.")
    name = name if name in alike else alike[0]
    return name, graph.columns[name]


def lower_star(
    graph: Any,
    function: Any = DEFAULT,
    *,
    reverse: bool | Sequence[bool] | None = None,
    diffusion_time: float | None = None,
) -> LowerStar:
    """The filtration of a graph, or of a complex, by functions on its nodes.

    Parameters
    ----------
    graph : Graph, networkx graph or gudhi.SimplexTree
        A tree's own values are the first parameter, unless they are all equal and there are two functions
        or more. Its vertices are taken in ascending order.
    function : list of str, or array
        For each parameter a column's name, "degree", "closeness" or "hks", the heat kernel signature. Or
        an array with a row for each node, or what gives one when called with the graph.
    reverse : bool or list of bool, optional
        True lets high values enter first.
    diffusion_time : float, optional
        That of the heat kernel signature; by default 10.

    Returns
    -------
    Filtration
    """
    higher: list[np.ndarray] = []
    own: list[np.ndarray] = []
    if hasattr(graph, "get_simplices"):
        graph, higher, own = _of_tree(graph)
    elif is_networkx(graph):
        graph = Graph(graph)
    elif not isinstance(graph, Graph):
        raise InputError(
            "A lower-star filtration needs a Graph, a networkx graph or a SimplexTree, not "
            f"{type(graph).__name__}. For a list of edges, give Graph(edges)."
        )
    time = DIFFUSION_TIME if diffusion_time is None else positive_number("diffusion_time", diffusion_time)
    names = as_tuple(function)
    if names and all(isinstance(name, str) for name in names):
        terms = [_named(graph, name, time) for name in names]
    else:
        terms = unnamed(function(graph) if callable(function) else function, len(graph))
    for name, values in terms:
        for node in graph.nodes[~np.isfinite(values)][:1]:
            raise InputError(f"Node {node} has no finite value of {name}; give it one, or choose another.")
    directions = list(reverse) if isinstance(reverse, Sequence) else [reverse] * len(terms)
    if len(directions) != len(terms):
        raise InputError(f"reverse is one value, or one for each of the {len(terms)} functions.")
    axes = [Axis(name, bool(downward)) for (name, _), downward in zip(terms, directions, strict=True)]
    named, downward = zip(*((axis.name, axis.downward) for axis in axes), strict=True)
    settings: dict[str, Any] = {"function": named, "reverse": downward}
    settings |= {"diffusion_time": time} if "hks" in named and "hks" not in graph.columns else {}
    if len(terms) > 1 and len(np.unique(np.concatenate([[], *own]))) <= 1:
        own = []
    values = np.column_stack([values for _, values in terms])
    return LowerStar(graph, values, [Axis("filtration")] * bool(own) + axes, settings, higher, own)


class LowerStarDeclaration(Declaration):
    key, label, data, rank, public = LowerStar.name, "lower-star", (Graph,), 7, "lower_star"
    functions: ClassVar = {key: function.label for key, function in NODE_FUNCTIONS.items()}

    function = Functions(
        DEFAULT, label="Function", doc=f"What orders the nodes: columns, or {', '.join(NODE_FUNCTIONS)}."
    )
    reverse = Directions(label="High values first", doc="Let the nodes with the highest values enter first.")
    diffusion_time = positive(
        label="Diffusion time", doc="For how long heat spreads along a graph's edges, in the function hks."
    )

    def build(self, data: Graph) -> LowerStar:
        return lower_star(data, self.function, reverse=self.reverse, diffusion_time=self.diffusion_time)

    @classmethod
    def applying(cls, values: Mapping[str, Any]) -> list[str]:
        return ["function", *["diffusion_time"] * ("hks" in (values.get("function") or DEFAULT)), "reverse"]

    @classmethod
    def following(cls, before: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """A function that stays keeps its direction."""
        if "function" not in changes:
            return {}
        # Every filtration is asked. Two directions with no function named can only be a graph's.
        if not before.get("function") and len(as_tuple(before.get("reverse"))) == len(DEFAULT):
            before = {**before, "function": DEFAULT}
        unused = {} if "hks" in as_tuple(changes["function"] or DEFAULT) else {"diffusion_time": None}
        return {"reverse": FunctionDeclaration.following(before, changes)["reverse"], **unused}

    @classmethod
    def methods(cls, filtration: Filtration, data: str) -> str:
        columns = () if filtration.dataset is None else filtration.dataset.variables
        time = filtration.settings.get("diffusion_time", DIFFUSION_TIME)
        words = {name: own.words.format(time) for name, own in NODE_FUNCTIONS.items() if name not in columns}
        return cls.sentence(filtration, data, words)
