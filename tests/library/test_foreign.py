"""multipers' objects, by stand-ins with its methods, and its files. multipers itself is not needed."""

from itertools import combinations
from types import SimpleNamespace

import literal
import numpy as np
import pytest

import explorer


def simplices_of(random, copies):
    """Each grade of a simplex is at least the same one of each face."""
    grades = {}
    for s in (s for size in (1, 2, 3) for s in combinations(range(6), size)):
        faces = [grades[face] for face in combinations(s, len(s) - 1) if face]
        grades[s] = np.max([random.integers(0, 4 * len(s), (copies, 2)), *faces], axis=0).astype(float)
    return list(grades.items())


def slicer_of(simplices, **more):
    number = {s: i for i, (s, _) in enumerate(simplices)}
    faces = [np.array([number[f] for f in combinations(s, len(s) - 1) if f], np.uint32) for s in number]
    grades = [grade for _, grade in simplices]
    return SimpleNamespace(
        num_parameters=2,
        minpres_degree=-1,
        get_dimensions=lambda: np.array([len(s) - 1 for s in number]),
        get_boundaries=lambda: tuple(faces),
        get_filtrations=lambda: np.vstack(grades) if len(grades[0]) == 1 else tuple(grades),
        **more,
    )


def scc_of(simplices, comma):
    blocks = [[pair for pair in simplices if len(pair[0]) == size] for size in (3, 2, 1)]
    lines = ["scc2020", "2", " ".join(str(len(block)) for block in blocks)]
    for block, below in zip(blocks, [*blocks[1:], []], strict=True):
        lines += ["# a block", ""]
        for s, grades in block:
            rows = [str(i) for i, (face, _) in enumerate(below) if set(face) < set(s)]
            lines.append(comma.join(map(str, grades.ravel())) + " ; " * bool(rows) + " ".join(rows))
    return "\n".join(lines)


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_trees_slicers_and_files_are_the_literal_complex(seed, copies, tmp_path):
    random = np.random.default_rng(seed)
    simplices = simplices_of(random, copies)
    never = [
        (s, grades + np.inf) if i >= len(simplices) - 2 else (s, grades)
        for i, (s, grades) in enumerate(simplices)
    ]
    tree = SimpleNamespace(
        num_parameters=2, get_simplices=lambda: [(np.array(s), g.squeeze()) for s, g in never[::-1]]
    )
    squeezed = slicer_of([(s, 2 * g) for s, g in never], filtration_grid=[np.arange(30) / 2] * 2)
    made = [explorer.from_multipers(source) for source in (tree, slicer_of(never), squeezed)]
    for comma in " ", ", ":  # read at once, and line by line
        (tmp_path / "m.scc").write_text(scc_of(simplices[:-2], comma))
        made.append(explorer.read(tmp_path / "m.scc"))
    for degree in 0, 1, 2:
        point = random.uniform(0, 8, 2)
        expected = sorted(literal.complex_barcode(simplices[:-2], degree, point, (1, 0.5)).tolist())
        for filtration in made:
            bars = sorted(filtration.homology(degree).barcode_along(point, (1, 0.5)).tolist())
            np.testing.assert_allclose(bars, expected)


def test_a_resolution_is_its_module(tmp_path):
    """The rectangle from (0, 1) to (5, 4): a generator, two relations and a syzygy."""
    (tmp_path / "m.scc").write_text(
        "scc2020\n2\n1 2 1 0 \n# Block of dimension 3\n5 4 ; 0 1 \n# Block of dimension 2\n"
        "5 1 ; 0 \n0 4 ; 0 \n# Block of dimension 1\n0 1 ; \n# Block of dimension 0\n\n"
    )
    slicer = SimpleNamespace(
        num_parameters=2,
        minpres_degree=1,
        get_dimensions=lambda: [1, 2, 2, 3],
        get_boundaries=lambda: [[], [0], [0], [1, 2]],
        get_filtrations=lambda: np.array([[0, 1], [5, 1], [0, 4], [5, 4]]),
    )
    for filtration in explorer.read(tmp_path / "m.scc"), explorer.from_multipers(slicer):
        assert filtration.homology().degree == 1
        assert filtration.homology().barcode_along((0, 0)).tolist() == [[1, 4]]
    downward = explorer.from_multipers(slicer, ["r", explorer.Axis("d", downward=True)])
    assert downward.homology().barcode_along((0, -1)).tolist() == [[0, 3]]


def test_refusals():
    with pytest.raises(explorer.InputError, match="SimplexTreeMulti or a Slicer, not list"):
        explorer.from_multipers([])
    with pytest.raises(explorer.InputError, match="until it is set"):
        explorer.from_multipers(slicer_of([((0,), np.array([[0, -np.inf]]))]))
