"""Filtrations from the objects of multipers, which is never imported."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.errors import InputError
from explorer.filtrations.cells import checked_complex, plain_axes, require_room
from explorer.filtrations.filtration import Filtration
from explorer.filtrations.simplicial import simplicial_complex
from explorer.landscapes.grid import Axis, signs
from explorer.modules.sparse import Columns, labels


def _grades(source: Any, given: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """A row for each finite grade, and whose it is. An object squeezed to a grid holds places in that."""
    if isinstance(given, np.ndarray) and given.ndim == 2:
        grades, owners = given.astype(float), np.arange(len(given))
    else:
        each = [np.reshape(grades, (-1, source.num_parameters)) for grades in given]
        grades = np.concatenate([np.empty((0, source.num_parameters)), *each])
        owners = np.repeat(np.arange(len(each)), np.array([len(grades) for grades in each], int))
    grid = getattr(source, "filtration_grid", None)
    if grid is not None and len(grid) and len(grid[0]):
        places = [
            column.clip(0, len(nodes)).astype(int) for column, nodes in zip(grades.T, grid, strict=True)
        ]
        grades = np.column_stack([np.r_[nodes, np.inf][at] for nodes, at in zip(grid, places, strict=True)])
    if (np.isnan(grades) | (grades == -np.inf)).any():
        raise InputError("A cell has a grade that is NaN or −∞, as one has until it is set. Give it numbers.")
    finite = np.isfinite(grades).all(axis=1)
    return grades[finite], owners[finite]


def from_multipers(source: Any, axes: Sequence[Axis | str] | None = None) -> Filtration:
    """The filtration that a multipers complex or presentation holds.

    A cell whose grade is infinite never enters. The homology of a presentation is its module.

    Parameters
    ----------
    source : SimplexTreeMulti or Slicer
    axes : list of Axis or str, optional
        An axis that runs downward is taken to be negated in `source`, as multipers has it.

    Returns
    -------
    Filtration
    """
    is_tree = hasattr(source, "get_simplices")
    if not hasattr(source, "num_parameters") or not (is_tree or hasattr(source, "get_boundaries")):
        raise InputError(
            f"from_multipers takes a SimplexTreeMulti or a Slicer, not {type(source).__name__}. "
            "For gudhi's SimplexTree, use lower_star."
        )
    named = plain_axes(axes, source.num_parameters)
    if len(named) != source.num_parameters:
        raise InputError(f"axes has {len(named)} names; give one for each of the {source.num_parameters}.")
    return _of_tree(source, named) if is_tree else _of_slicer(source, named)


def _of_tree(tree: Any, axes: list[Axis]) -> Filtration:
    listed = [(np.asarray(vertices).tolist(), np.array(grade)) for vertices, grade in tree.get_simplices()]
    require_room(len(listed))
    grades, owners = _grades(tree, [grade for _, grade in listed])
    entering, starts = np.unique(owners, return_index=True)
    each = zip(entering, np.split(grades * signs(axes), starts[1:]), strict=False)
    # Vertices first and ascending, so that they keep their numbers.
    simplices = sorted(((listed[i][0], own) for i, own in each), key=lambda pair: (len(pair[0]), pair[0]))
    return simplicial_complex(simplices, axes)


def _of_slicer(slicer: Any, axes: list[Axis]) -> Filtration:
    dimensions = np.asarray(slicer.get_dimensions(), int)
    require_room(len(dimensions))
    grades, owners = _grades(slicer, slicer.get_filtrations())
    boundaries, enters = slicer.get_boundaries(), np.bincount(owners, minlength=len(dimensions)) > 0
    rows = np.concatenate([np.empty(0, int), *boundaries]).astype(np.int32)
    matrix = Columns(np.cumsum([0, *map(len, boundaries)]), rows)
    arrays, columns, below = [], [], np.empty(0, int)
    for dimension in range(dimensions.max(initial=-1) + 1):
        cells = np.flatnonzero(enters & (dimensions == dimension))
        place, whole = labels(cells, len(dimensions))[owners], matrix.take(cells)
        arrays.append(((grades * signs(axes))[place >= 0], place[place >= 0]))
        columns.append(whole.in_rows(below, len(dimensions)))
        if len(columns[-1].indices) < len(whole.indices):
            raise InputError(
                f"A cell of dimension {dimension} has a face that never enters, or is not one dimension "
                "lower; call make_filtration_non_decreasing."
            )
        below = cells
    degree = getattr(slicer, "minpres_degree", -1)
    return checked_complex(arrays, columns, axes, degree if degree >= 0 else int(len(arrays) > 2))
