import numpy as np
import pytest

import explorer
from explorer.errors import InputError
from explorer.formats import write_scc

EDGES = "1 0 ; 0 1\n1 0 ; 1 2\n0 2 ; 0 2 # the last edge\n"
VERTICES = "0 0 ;\n0 0 ;\n0 0\n"


@pytest.mark.parametrize(("sizes", "last"), [("1 3 3", VERTICES), ("1 3 3", ""), ("1 3 3 0", VERTICES)])
def test_a_triangle(file, sizes, last):
    complex_ = explorer.read(file(f"# a triangle\nscc2020\n2\n{sizes}\n4 3 ; 0 1 2\n{EDGES}{last}"))
    assert complex_.homology().barcode_along((0, 0)).tolist() == [[2, 4]]
    if last:
        assert sorted(complex_.homology(0).barcode_along((0, 0)).tolist()) == [[0, 1], [0, 1], [0, np.inf]]


def test_three_parameters(file):
    module = explorer.read(file("scc2020\n3\n1 1 0\n1 2 5 ; 0\n1 2 0 ;\n")).homology()
    assert module.barcode_along((0, 0, 0)).tolist() == [[2, 5]]


def test_a_rectangle_is_written_as_the_format_says(tmp_path):
    write_scc(explorer.rectangles([((0, 1), (10, 2))]), tmp_path / "m.scc")
    lines = [line for line in (tmp_path / "m.scc").read_text().splitlines() if not line.startswith("#")]
    assert lines[:3] == ["scc2020", "2", "2 1 0"]
    assert (sorted(lines[3:5]), lines[5:]) == (["0.0 2.0 ; 0", "10.0 1.0 ; 0"], ["0.0 1.0 ;"])


@pytest.mark.parametrize("degree", [0, 1])
def test_a_capped_and_reversed_module_reads_back(tmp_path, oracle, degree):
    from scipy.spatial.distance import cdist

    random = np.random.default_rng(1)
    points, values = random.random((40, 2)), random.random(40)
    rips = explorer.function_rips(explorer.PointCloud(points), values, reverse=True, max_scale=0.3)
    write_scc(rips.homology(degree), tmp_path / "m.scc")
    landscape = explorer.read(tmp_path / "m.scc").homology().landscape(2, [(0.1, 0.3), (-0.2, 0.6)], 5)
    assert landscape.any()
    for i, x in enumerate(landscape["scale"].values):
        for j, y in enumerate(landscape["function"].values):
            bars = oracle.function_rips_barcode(
                cdist(points, points), -values, degree, (x, -y), max_scale=0.3
            )
            np.testing.assert_allclose(landscape[:, i, j], oracle.heights(bars, 2), atol=1e-12)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("2\n1 1 0\n1 ; 0\n0 0 ;\n", "line 4"),
        ("2\n0 1 0\n0 0 ;\n1 1 ;\n", "line 5"),
        ("two\n", "line 2"),
        ("2\n9999999999 1\n", "ends after line 3"),
    ],
)
def test_faults_name_their_line(file, body, message):
    with pytest.raises(InputError, match=message):
        explorer.read(file("scc2020\n" + body))


@pytest.mark.parametrize("backend", ["presentation", "gudhi"])
@pytest.mark.parametrize("last", ["0 0 ;\n0 1 1 0 ;\n0 0 ;\n", ""])
def test_several_grades_to_a_cell(file, backend, last):
    """The loop closes at (1, 4) or (4, 1), and is filled at (2, 7) or (6, 2)."""
    text = f"scc2020\n2\n1 3 3\n2 7 6 2 ; 0 1 2\n1 4 4 1 ; 0 1\n0 1 1 0 ; 1 2\n0 0 ; 0 2\n{last}"
    module = explorer.read(file(text)).homology(1, backend)
    for point, bar in ((0, 0), [4, 6]), ((0, 4), [1, 3]), ((4, 0), [1, 2]):
        assert module.barcode_along(point).tolist() == [bar]
    with pytest.raises(InputError, match="Line 4: it enters before"):
        explorer.read(file(text.replace("6 2 ;", "3 2 ;")))
