import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import explorer
from explorer.errors import InputError

SQUARE = "0 0\n1,0\n 1e+000 1 \n0 1\n"
UPPER = "1 1.5 1\n1 1.5\n1\n"
TRIANGLE = "0 ; 0 0\n1 ; 0 0\n2 ; 0 0\n0 1 ; 1 0\n1 2 ; 1 0\n0 2 ; 3 1 1 2\n0 1 2 ; 4 4\n"
FIREP = "2 1 0\n3 1 ; 0\n1 4 ; 0\n1 1 ;\n"


def bars(path, point, degree=1, **options):
    return explorer.read(path, **options).homology(degree).barcode_along(point).tolist()


@pytest.mark.parametrize(
    ("text", "death"),
    [
        ("# a square\n--datatype points_fn\n--xbins 10\n-y 5\n\n0.5 0 0 1.25\n" + SQUARE, 2**0.5),
        ("points\n2\n9\nheight\n0 0 0.5\n1 0 0\n1 1 0\n0 1 1.25\n", 2**0.5),
        ("--datatype metric_fn\n0.5 0 0 1.25\n" + UPPER, 1.5),
        ("--datatype metric_fn\n0.5 0 0 1.25\n0 1 1.5 1\n1 0 1 1.5\n1.5 1 0 1\n1 1.5 1 0\n", 1.5),
        ("metric\nheight\n0.5 0 0 1.25\ndistance\n9\n1 1.5\n1 1 1.5 1\n", 1.5),
        ("--datatype metric_fn\n--maxdist 1.375\n0.5 0 0 1.25\n" + UPPER, 1.375),
    ],
)
def test_a_square_whose_last_corner_enters_at_one_and_a_quarter(file, text, death):
    np.testing.assert_allclose(bars(file(text), (0, 0)), [[1.25, death]])


@pytest.mark.parametrize(
    "text",
    [
        "--datatype metric_fn\n--xreverse\n--xlabel density\n--ylabel r\n9 9 9 8.75\n" + UPPER,
        "metric\n[-] density\n9 9 9 8.75\nr\n9\n" + UPPER,
    ],
)
def test_the_x_axis_is_the_function_and_may_be_reversed(file, text):
    assert [(axis.name, axis.downward) for axis in explorer.read(file(text)).axes] == [
        ("r", False),
        ("density", True),
    ]
    assert bars(file(text), (0, 10)) == [[1.25, 1.5]]


@pytest.mark.parametrize(
    "text",
    [
        "--datatype metric\n" + UPPER,
        "metric\nno function\n4\ndistance\n9\n" + UPPER,
        "--datatype metric_fn\n--bifil degree\n5 6 7 8\n" + UPPER,
    ],
)
def test_no_function_means_degree_rips(file, text):
    # Each corner has two others within 1, and three only at 1.5, when the loop dies.
    assert bars(file(text), (0, 2)) == [[1, 1.5]]
    assert bars(file(text), (0, 4.25)) == []


@pytest.mark.parametrize(
    "function",
    ["balldensity[1.2]", "balldensity[]", "gaussian[0.7]", "gaussian[]", "eccentricity[2]", "eccentricity[]"],
)
def test_functions(file, function):
    points = np.random.default_rng(0).uniform(0, 3, (9, 2))
    d, fifth = squareform(pdist(points)), np.percentile(pdist(points), 20)
    expected = {
        "balldensity[1.2]": (d <= 1.2).sum(1),
        "balldensity[]": (d <= fifth + 1e-12).sum(1),
        "gaussian[0.7]": np.exp(-(d**2) / (2 * 0.7**2)).sum(1),
        "gaussian[]": np.exp(-(d**2) / (2 * fifth**2)).sum(1),
        "eccentricity[2]": (d**2).mean(1) ** 0.5,
        "eccentricity[]": d.mean(1),
    }[function]
    rips = explorer.read(file(f"--function {function}\n" + "\n".join(f"{x} {y}" for x, y in points)))
    np.testing.assert_allclose(rips.values[:, 0], expected / (1 if function[0] == "e" else expected.sum()))
    assert rips.axes[1].downward


@pytest.mark.parametrize("header", ["--datatype bifiltration\n", "bifiltration\nx\ny\n"])
def test_a_bifiltration_with_two_grades_for_an_edge(file, header):
    assert bars(file(header + TRIANGLE), (0, 0)) == [[2, 4]]
    assert bars(file(header + TRIANGLE), (2, 0)) == [[1, 4]]


@pytest.mark.parametrize(
    "header", ["--datatype bifiltration\n--yreverse\n-H 0\n", "bifiltration\nx\n[-] y\n"]
)
def test_a_reversed_bifiltration(file, header):
    path = file(header + "0 ; 0 9\n1 ; 0 8\n0 1 ; 0 5\n")
    assert sorted(bars(path, (0, 10), 0)) == [[1, np.inf], [2, 5]]


def test_the_homology_flag_sets_the_default_degree(file):
    assert explorer.read(file("--homology 0\n" + SQUARE)).default_degree == 0


@pytest.mark.parametrize("header", ["--datatype firep\n", "firep\nx\ny\n"])
def test_firep_of_a_rectangle(file, header):
    module = explorer.read(file(header + FIREP)).homology()
    assert module.barcode_along((0, 0)).tolist() == [[1, 3]]
    assert module.barcode_along((0, 2)).tolist() == [[1, 2]]


def test_firep_takes_the_kernel_too(file):
    assert bars(file("--datatype firep\n0 2 5\n1 0 ; 2 4\n0 2 ; 2 4\n"), (0, 0)) == [[2, np.inf]]


def test_datatype_serves_a_file_with_no_flags(file):
    np.testing.assert_allclose(
        bars(file("0,0,0,1.25\n" + SQUARE), (0, 0), datatype="points_fn"), [[1.25, 2**0.5]]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("--datatype bifiltration\n0 ; 0 0\n0 1 ; 1 1\n", "(?i)line 3"),
        ("--datatype bifiltration\n0 ; 0 0\n1 ; 2 0\n\n0 1 ; 1 1\n", "(?i)line 5"),
        ("--datatype bifiltration\n0 ; 0 0 1\n", "line 2: grades come as pairs"),
        ("--datatype firep\n1 1 0\n0 0 ; 0\n1 1 ;\n", "(?i)line 3"),
        ("--datatype firep\n1 1 0\n2 2 ; 1\n1 1 ;\n", "line 3: index 1"),
        ("--datatype firep\n1 1 0\n2 2 ; 0\n", "ends after line 3"),
        ("--datatype points_fn\n1 2 3\n" + SQUARE, "line 2: there are 3 function values for 4 points"),
        ("--datatype points\n0 0\n1 1 1\n", "line 3"),
        ("--datatype metric\n1 2\n-3\n", "line 3: distance 1 is -3"),
        ("--datatype metric\n1\n2 3\n4 5 6\n", "below the diagonal"),
        ("--datatype metric\n1 2 3\n4\n", "4 distances"),
        ("--maxdistance 3\n0 0\n", "line 1.*not one of RIVET's flags"),
    ],
)
def test_faults_are_refused_with_their_line(file, text, message):
    with pytest.raises(InputError, match=message):
        explorer.read(file(text))


def test_every_example_of_rivet_gives_a_result(shared):
    paths = sorted((shared / "data/rivet").iterdir())
    assert len(paths) > 30
    for path in paths:
        datatype = "points_fn" if path.name == "circle_300pts_density.csv" else None
        data = explorer.read(path, datatype=datatype)
        filtration = data if hasattr(data, "homology") else explorer.function_rips(data)
        landscape = filtration.homology(0 if "firep" not in path.name else 1).landscape(resolution=21)
        assert bool(landscape.any()) == (path.name != "bifiltration_empty.txt"), path.name
    with pytest.raises(InputError, match="points_fn"):
        explorer.read(shared / "data/rivet/circle_300pts_density.csv")
    old = explorer.read(shared / "data/immune/cd68_region_17.txt").homology(1)
    assert (len(old.generators), len(old.relations)) == (539, 787)


@pytest.mark.parametrize(
    ("label", "downward"),
    [("[-] f", True), ("[ - ] f", True), ("[- ]f", True), ("[ + ] f", False), ("[] f", False)],
)
def test_spaces_in_the_brackets_of_a_label(file, label, downward):
    axis = explorer.read(file(f"points\n2\n3\n{label}\n0 0 1\n1 0 2\n")).axes[1]
    assert (axis.name, axis.downward) == ("f", downward)


@pytest.mark.parametrize("flag", ["-k", "--koszul", "--numthreads 4", "--num_threads 4"])
def test_flags_about_running_change_nothing(file, flag):
    plain = explorer.read(file("--datatype points\n" + SQUARE)).digest
    assert explorer.read(file(f"{flag}\n{SQUARE}")).digest == plain
