"""The Delaunay filtrations against the Čech complex, the nerve of Voronoi cells, and whole numbers."""

from fractions import Fraction
from itertools import combinations, permutations

import literal
import numpy as np
import pytest
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist

import explorer
from explorer import limits
from explorer.cli import main
from explorer.modules.kernels import kernel
from explorer.modules.kernels.predicates import side, workspace


def circumball(points):
    """The least ball with all of them on its sphere, if there is one."""
    sides = points[1:] - points[0]
    half = (sides**2).sum(axis=1) / 2
    centre = np.linalg.lstsq(sides, half, rcond=1e-11)[0] if len(sides) else 0 * points[0]
    return points[0] + centre, np.linalg.norm(centre) if np.allclose(sides @ centre, half) else np.inf


def cech(points, values, top):
    """Every simplex, at the least ball that holds it among those through some of its vertices."""
    subsets = [s for size in range(1, top + 2) for s in combinations(range(len(points)), size)]
    balls = {s: circumball(points[list(s)]) for s in subsets}
    reach = {s: np.linalg.norm(points - centre, axis=1) for s, (centre, _) in balls.items()}
    return [
        (
            s,
            (
                2 * min(reach[t][list(s)].max() for n in range(len(s)) for t in combinations(s, n + 1)),
                values[list(s)].max(),
            ),
        )
        for s in subsets
    ]


def cloud(kind, dimension, random):
    if kind == "general":
        return random.random((11, dimension)) * 3
    if kind == "lattice":  # with repeats
        return random.integers(0, 3 if dimension == 3 else 4, (12, dimension)).astype(float)
    if kind == "decimals":
        return random.integers(0, 3, (12, dimension)) * 0.7 + 1000.1
    if kind == "flat":
        return (
            random.integers(0, 4, (10, dimension - 1)) @ random.integers(1, 3, (dimension - 1, dimension)) / 2
        )
    if kind == "round":
        points = random.normal(size=(11, dimension))
        return 2 * points / np.linalg.norm(points, axis=1, keepdims=True)
    shell = [p for p in np.argwhere(np.ones((11,) * dimension)) - 5 if p @ p == (25 if dimension == 2 else 9)]
    return np.vstack([random.permutation(shell)[:11], np.zeros(dimension)]) / 2


def assert_lines(filtration, simplices, degree, random, low, high):
    modules = [filtration.homology(degree, backend) for backend in ("presentation", "gudhi")]
    for _ in range(5):
        point, weights = random.uniform(low, high), random.permutation([1, random.uniform(0.05, 1)])
        expected = literal.complex_barcode(simplices, degree, point, weights)
        times = [0, *np.minimum(expected, 20).mean(axis=1)]
        for module in modules:
            at = point * [1, -1 if filtration.axes[1].downward else 1]
            bars = np.reshape(module.barcode_along(at, weights), (-1, 2))
            for t in times:
                assert literal.heights(bars, 8, t) == pytest.approx(literal.heights(expected, 8, t), abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("kind", ["general", "lattice", "decimals", "flat", "round", "cospherical"])
def test_function_delaunay_is_cech(kind, dimension, seed):
    random = np.random.default_rng(seed)
    points = cloud(kind, dimension, random)
    values = random.random(len(points)) if seed else random.integers(0, 3, len(points)) / 2
    simplices = cech(points - points[0], values, 3)
    filtration = explorer.function_delaunay(explorer.PointCloud(points), values)
    for degree in 0, 1, 2:
        assert_lines(filtration, simplices, degree, random, (0, 0), (4, 1.5))


@pytest.mark.parametrize("dimension", [2, 3])
def test_each_level_of_a_larger_lattice_is_its_alpha_complex(dimension):
    import gudhi

    random = np.random.default_rng(0)
    points = random.integers(0, 30 if dimension == 2 else 9, (500, dimension)).astype(float)
    values = random.integers(0, 5, 500)
    for degree in range(dimension):
        module = explorer.function_delaunay(points, values).homology(degree)
        for level in range(5):
            tree = gudhi.AlphaComplex(points[values <= level], precision="exact").create_simplex_tree()
            expected = 2 * np.sqrt(literal.bars_of(tree, degree))
            # Along this line the function passes no whole number until the scale is 500.
            bars = np.reshape(module.barcode_along((0, level + 0.25), (1e-3, 1))[:], (-1, 2)) * 1e3
            bars = bars[bars[:, 0] < 100]
            for t in np.linspace(0.9, 6, 30):
                assert literal.heights(bars.clip(max=99), 300, t) == pytest.approx(
                    literal.heights(expected.clip(max=99), 300, t), abs=1e-9
                )


def determinant(rows):
    return sum(
        (-1) ** sum(a > b for a, b in combinations(order, 2))
        * np.prod([Fraction(row[j]) for row, j in zip(rows, order, strict=True)])
        for order in permutations(range(len(rows)))
    )


def _inside(points, simplex):
    matrix, limbs = workspace()
    return side(points, simplex, 0, -1, len(points) - 1, matrix, limbs)


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_sphere_test_is_exact_at_the_largest_coordinates(dimension):
    inside, random, seen = kernel(_inside), np.random.default_rng(0), set()
    for _ in range(60):
        # Changes of sign and of order keep a point on its sphere.
        one = random.integers(2**50, 2**51, dimension)
        points = np.array(
            [random.permutation(one) * random.choice([-1, 1], dimension) for _ in range(dimension + 2)]
        )
        points[-1, 0] += random.integers(-1, 2)
        rows = points.tolist()
        if (turn := determinant([[*row, 1] for row in rows[:-1]])) == 0:
            continue
        simplex = np.array([[int(turn < 0), int(turn > 0), *range(2, dimension + 1)]], np.int32)
        expected = np.sign(sum(x * x for x in rows[0]) - sum(x * x for x in rows[-1]))
        assert inside(points.astype(float), simplex) == expected
        seen.add(expected)
    assert seen == {-1, 0, 1}


def core(points, ks):
    """A Delaunay simplex enters with the least empty ball through it or through a simplex that it is in."""
    cells = {
        s
        for top in Delaunay(points).simplices
        for n in range(len(top))
        for s in combinations(sorted(top), n + 1)
    }
    balls = {s: circumball(points[list(s)]) for s in cells}
    empty = {s: r for s, (centre, r) in balls.items() if cdist([centre], points).min() > r - 1e-9}
    nearest = np.sort(cdist(points, points))
    alpha = {s: min(r for t, r in empty.items() if set(s) <= set(t)) for s in cells}
    return [(s, [(2 * max(alpha[s], nearest[list(s), k - 1].max()), -k) for k in ks]) for s in cells]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("dimension", [2, 3])
def test_core_delaunay_is_its_definition(dimension, seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(30, dimension))
    points *= random.uniform(2, 2.5, (30, 1)) / np.linalg.norm(points, axis=1, keepdims=True)
    points[:3] *= 0.3 * (seed % 2) + 0.01
    ks = [[1, 2, 3, 5], [2, 4], [1], [1, 2, 4, 8, 16]][seed]
    for degree in 0, 1, 2:
        assert_lines(explorer.core_delaunay(points, ks), core(points, ks), degree, random, (0, -6), (5, 0))


def test_a_repeated_point_counts_twice_in_the_core():
    square = np.array([[0, 0], [2, 0], [2, 2], [0, 2]] * 2, float)
    module = explorer.core_delaunay(square, [1, 2, 3, 100]).homology(1)
    assert module.generators.tolist() == [[2, -2]]
    assert module.relations.tolist() == [[pytest.approx(8**0.5), -2]]


@pytest.mark.parametrize("make", [explorer.function_delaunay, explorer.core_delaunay])
def test_the_loop_of_a_ring_its_cap_and_its_unit(make):
    turns = np.random.default_rng(0).permutation(40) * np.pi / 20
    ring = np.c_[np.cos(turns), np.sin(turns)]
    point = (1, 1.5)
    loop = make(ring).representative(1, point, (1, 1))
    assert len(loop.vertices) > 6 and np.ptp(np.sign(np.sin(np.diff(turns[loop.vertices])))) == 0
    assert make(ring).homology().relations[:, 0].max() == pytest.approx(2) or make is explorer.core_delaunay
    assert np.max(make(ring, max_scale=1.25).homology().barcode_along(point, (1, 1))) == pytest.approx(0.25)
    for unit in 1e-100, 1e100:
        deaths = make(ring * unit).homology().relations[:, 0]
        assert np.isclose(deaths / unit, 2).any()


@pytest.mark.parametrize("make", [explorer.function_delaunay, explorer.core_delaunay])
@pytest.mark.parametrize("points", [np.empty((0, 2)), [[1.0, 2]], [[1.0, 2]] * 3, [[0.0], [1], [3]]])
def test_hardly_any_points(make, points):
    filtration = make(explorer.PointCloud(points))
    assert not filtration.homology(1).landscape(resolution=3).any()
    bars = np.reshape(filtration.homology(0).barcode_along((0, 0), (1, 1)), (-1, 2))
    assert np.isinf(bars).sum() == (len(points) > 0)


def test_refusals(monkeypatch):
    points = np.random.default_rng(0).random((50, 4))
    for make, said in [
        (lambda: explorer.function_delaunay(points), "up to three coordinates"),
        (lambda: explorer.core_delaunay(explorer.DistanceMatrix(cdist(points, points))), "needs points"),
        (lambda: explorer.function_delaunay(points[:, :2], ["x", "y"]), "one function, not 2"),
        (lambda: explorer.core_delaunay(points[:, :2], [0, 1]), "ks"),
        (lambda: explorer.core_delaunay(points[:, :2], []), "ks is empty"),
    ]:
        with pytest.raises(explorer.InputError, match=said):
            make()
    monkeypatch.setattr(limits, "MAX_DELAUNAY_SIMPLICES", 6000)
    along = np.linspace(-1, 1, 100)[:, None]
    skew = np.vstack([along * [1, 0, 0], along * [0, 1, 0] + [0, 0, 1]])  # every pair of steps is a simplex
    for many in skew, np.random.default_rng(0).random((1001, 2)):
        with pytest.raises(explorer.LimitError, match="6,000 simplices"):
            explorer.function_delaunay(many).homology()


@pytest.mark.parametrize("more", [["--filtration", "function-delaunay"], ["--ks", "1,3"]])
def test_on_the_command_line(more, tmp_path, capsys):
    assert main(["compute", "sample_data/circles.csv", "-o", str(tmp_path / "out.npz"), *more]) == 0
    assert "delaunay" in capsys.readouterr().out and np.load(tmp_path / "out.npz")["landscape"].any()


def test_a_file_keeps_its_function(tmp_path):
    (tmp_path / "square.txt").write_text("--datatype points_fn\n\n1 2 3 7\n0 0\n2 0\n2 2\n0 2\n")
    filtration = explorer.Settings(filtration="function-delaunay").filter(
        explorer.read(tmp_path / "square.txt")
    )
    assert filtration.homology(1).generators.tolist() == [[2, 7]]
