"""Graphs and their lower-star filtrations, against networkx, SciPy and the literal complex."""

import json
import zipfile
from itertools import combinations

import gudhi
import literal
import networkx as nx
import numpy as np
import pytest
from scipy.linalg import expm

import explorer
from explorer.cli import main
from explorer.formats import read_graphs


def by_definition(graph, time=10):
    heat = expm(-time * nx.normalized_laplacian_matrix(graph).toarray()).diagonal()
    closeness = nx.closeness_centrality(graph)
    return {
        "degree": [graph.degree[node] for node in graph],
        "closeness": [closeness[node] for node in graph],
        "hks": heat,
        "mass": [graph.nodes[node].get("mass") for node in graph],
    }


@pytest.mark.parametrize("time", [1e-9, 0.3, 10, 400, 1e5])
def test_the_heat_kernel_signature_of_hundreds_of_nodes_is_the_matrix_exponential(time):
    parts = nx.gnm_random_graph(150, 200, 0), nx.path_graph(130), nx.star_graph(20), nx.empty_graph(3)
    graph = nx.disjoint_union_all(parts)
    found = explorer.lower_star(graph, diffusion_time=time).vertex_values()[1]
    np.testing.assert_allclose(found, by_definition(graph, time)["hks"], rtol=0, atol=1e-11 + 1e-15 * time)


def test_the_nodes_of_a_long_cycle_have_the_signature_of_its_spectrum():
    found = explorer.lower_star(nx.cycle_graph(20_000)).vertex_values()[1]
    rates = 1 - np.cos(2 * np.pi * np.arange(20_000) / 20_000)
    assert set(found) == {np.exp(-10 * rates).mean().round(12)}


def assert_module(filtration, simplices, degree, random):
    module, grades = filtration.homology(degree), np.array([grade for _, grade in simplices])
    signs = np.array([-1 if axis.downward else 1 for axis in filtration.axes])
    for _ in range(4):
        point = random.uniform(grades.min(axis=0), grades.max(axis=0) + 0.3)
        weights = random.permutation([1, *random.uniform(0.2, 1, len(point) - 1)])
        bars = np.reshape(module.barcode_along(point * signs, weights), (-1, 2))
        expected = literal.complex_barcode(simplices, degree, point, weights)
        for t in -0.2, 0, 0.2:
            assert literal.heights(bars, 6, t) == pytest.approx(literal.heights(expected, 6, t), abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_lower_star_is_the_literal_complex(seed):
    random = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(int(random.integers(3, 16)), 0.25, seed=seed)
    nx.set_node_attributes(graph, dict(enumerate(random.integers(0, 4, len(graph)).tolist())), "mass")
    names = random.permutation(["degree", "closeness", "hks", "mass"])[: 2 + (seed % 4 == 0)].tolist()
    reverse = (random.random(len(names)) < 0.4).tolist()
    grades = np.array([by_definition(graph, 2)[name] for name in names]).T * np.where(reverse, -1, 1)
    simplices = [(s, grades[list(s)].max(axis=0)) for s in [*((v,) for v in graph), *graph.edges]]
    for degree in 0, 1:
        filtration = explorer.lower_star(graph, names, reverse=reverse, diffusion_time=2)
        assert_module(filtration, simplices, degree, random)


@pytest.mark.parametrize("seed", range(4))
def test_a_simplex_tree_with_a_function(seed):
    random = np.random.default_rng(seed)
    tree, values = gudhi.SimplexTree(), random.random(7)
    for vertices in [*combinations(range(7), 1), *combinations(range(7), 3)]:
        tree.insert([3 * v + 2 for v in vertices], random.random())
    simplices = [(s, (own, max(values[v // 3] for v in s))) for s, own in tree.get_simplices()]
    for degree in 0, 1, 2:
        assert_module(explorer.lower_star(tree, values), simplices, degree, random)


def test_the_loop_of_a_ring_with_a_tail():
    graph = explorer.Graph(["ab", "bc", "cd", "da", "de", "ed", "ee"], {"f": [0, 1, 0, 1, 5]})
    assert (len(graph), len(graph.edges)) == (5, 5)
    loop = explorer.lower_star(graph, ["f", "degree"]).representative(1, (2, 4))
    assert sorted(graph.nodes[loop.vertices]) == list("abcd")
    drawn = graph.drawing()
    lengths = np.hypot(*(np.diff(axis[drawn.edges]) for axis in (drawn.x, drawn.y)))
    assert lengths == pytest.approx(1, abs=0.25)
    np.testing.assert_array_equal(drawn.x, graph.drawing().x)


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: explorer.Graph([(0, 1, 2)]), "pairs of nodes"),
        (lambda: explorer.Graph([1, 2]), "pairs of nodes"),
        (lambda: explorer.Graph([(0, 3)], {"f": [1, 2]}), "numbered from 0"),
        (lambda: explorer.Graph([(0, 10**12)]), "over the limit"),
        (lambda: explorer.Graph([("a", "b")], nodes="a"), "not among the nodes"),
        (lambda: explorer.lower_star(np.eye(3)), "needs a Graph"),
        (lambda: explorer.lower_star(nx.path_graph(3), "codensity"), "Choose from degree, closeness, hks"),
        (lambda: explorer.lower_star(nx.path_graph(3), [0, np.nan, 1]), "Node 1 has no finite value"),
        (lambda: explorer.lower_star(nx.path_graph(5001), diffusion_time=1e15), "would take too long"),
    ],
)
def test_refusals(make, said):
    with pytest.raises(explorer.InputError, match=said):
        make()


def named_edges(graph):
    return {frozenset(graph.nodes[edge]) for edge in graph.edges}


@pytest.mark.parametrize(
    ("name", "text", "datatype"),
    [
        ("g.csv", 'Source,Target,Weight\n1,007,3\n007,"b",1\n', None),
        ("g.edges", "# made by hand\n1 007 {}\n007 b {}\n", None),
        ("g.csv", "Contacts;;\n;;\ntarget;id;source\n007;1;1\n;;\nb;2;007\n", None),
        ("g.csv", "sep=,\nfrom,to\n1,007\n007,b\n", None),
        ("g.txt", "1\t007\r\n007\tb\r\n", "graph"),
    ],
)
def test_edge_lists(tmp_path, name, text, datatype):
    (tmp_path / name).write_text(text)
    graph = explorer.read(tmp_path / name, datatype=datatype)
    assert named_edges(graph) == {frozenset({"1", "007"}), frozenset({"007", "b"})}


def test_graphml(tmp_path):
    graph = nx.DiGraph([("a", "b"), ("b", "a")])
    graph.add_node("c", mass=2.5, kind="x")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    found = explorer.read(tmp_path / "g.graphml")
    assert named_edges(found) == {frozenset("ab")} and found.numeric == ("mass",)
    np.testing.assert_array_equal(found.columns["mass"], [np.nan, np.nan, 2.5])
    (tmp_path / "cut.graphml").write_text((tmp_path / "g.graphml").read_text()[:-30])
    with pytest.raises(explorer.InputError, match="not a valid GraphML"):
        explorer.read(tmp_path / "cut.graphml")


@pytest.fixture
def collection(tmp_path):
    """Rings, labelled 1, and paths, labelled -1, by turns."""
    graphs = [(nx.path_graph if n % 2 else nx.cycle_graph)(n) for n in range(4, 16)]
    (folder := tmp_path / "toy").mkdir()
    np.savetxt(folder / "T_A.txt", np.array(nx.disjoint_union_all(graphs).edges) + 1, "%d", ", ")
    np.savetxt(folder / "T_graph_indicator.txt", np.repeat(range(1, 13), range(4, 16)), "%d")
    np.savetxt(folder / "T_graph_labels.txt", [1, -1] * 6, "%d")
    np.savetxt(folder / "T_node_labels.txt", np.arange(114), "%d")
    return folder


def test_a_collection_whole_zipped_and_one_at_a_time(collection, tmp_path):
    with zipfile.ZipFile(tmp_path / "T.zip", "w") as archive:
        for file in collection.iterdir():
            archive.write(file, f"T/{file.name}")
    for path in collection, tmp_path / "T.zip":
        graphs, labels = read_graphs(path)
        assert labels == ["1", "-1"] * 6 and [len(graph.edges) for graph in graphs[:4]] == [4, 4, 6, 6]
    second = explorer.read(collection / "T_A.txt", where={"graph": 2})
    assert second.columns["label"].tolist() == [4, 5, 6, 7, 8] and second.label == "-1"
    with pytest.raises(explorer.InputError, match="holds 12 graphs"):
        explorer.read(collection / "T_A.txt")
    (collection / "T_A.txt").write_text("1, 2\n4, 5\n")
    with pytest.raises(explorer.InputError, match="line 2: this edge joins two graphs"):
        read_graphs(collection)


@pytest.mark.slow
def test_a_collection_is_a_cohort(collection, tmp_path):
    assert main(["compare", str(collection), "-o", str(tmp_path / "out.json")]) == 0
    assert json.loads((tmp_path / "out.json").read_text())["comparisons"][0]["p_value"] < 0.01
