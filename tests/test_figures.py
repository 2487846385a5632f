"""Every result has a figure that can be printed, and each plot draws the values that it is given."""

import pickle
import re
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
import shapely
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image
from refusals import refused

import explorer
from explorer.cli import main
from explorer.figures.complexes import filled_polygons
from explorer.samples import SAMPLES

TUMOUR, COHORT = SAMPLES["tumour"].path, SAMPLES["tumour"].path.with_name("tumours.csv")
T = {"cell type": "T cell"}
QUICK = {"resolution": 9, "k": 1, "permutations": 99, "sample": "patient", "group": "response"}
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (5, 5)], float)


def square():
    return explorer.function_rips(SQUARE, np.array([0, 0, 0, 1, 2.0]))


def axes():
    return Figure().add_subplot()


def few_patients():
    cells = pd.read_csv(COHORT)
    return cells[cells.patient.isin(cells.groupby("response").patient.unique().str[:3].explode())]


RESULTS = {
    "chance": lambda: explorer.chance(TUMOUR, where=T, simulations=19, resolution=11),
    "structures": lambda: explorer.structures(TUMOUR, where=T, simulations=19),
    "loops": lambda: explorer.loops(TUMOUR, 3, where=T),
    "map": lambda: explorer.slide_map(TUMOUR, 500, where=T, resolution=9),
    "distance": lambda: explorer.matching_distance(
        *(explorer.rectangles([((0, 0), (side, side))]) for side in (1, 2))
    ),
    "gradient": lambda: explorer.gradient(square(), (1.1, 1.2)),
    "compare": lambda: explorer.compare(few_patients(), where=T, outcome="age", **QUICK),
    "each": lambda: explorer.compare(few_patients(), each="cell type", **QUICK),
    "pairs": lambda: explorer.compare(few_patients(), pairs="cell type", sample="patient", group="response"),
}
SLOW = ("compare", "each", "pairs")


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=pytest.mark.slow) if kind in SLOW else kind for kind in RESULTS]
)
@pytest.mark.slow
def test_every_result_has_a_figure_for_print(kind):
    result = RESULTS[kind]()
    with matplotlib.rc_context({"font.size": 3, "svg.fonttype": "path"}):  # a user's own settings
        figure = result.figure(result.panels)
        svg = ElementTree.fromstring(figure.content(".svg"))
    assert isinstance(figure, Figure) and float(svg.get("width")[:-2]) / 72 * 25.4 == pytest.approx(183)
    assert min(text.get_size() for text in figure.findobj(Text) if text.get_text().strip()) >= 6
    words = {text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")}
    letters = "abcdefghijklmnopqrstuvwxyz"[: len(result.panels)]
    assert len(letters) == 1 or set(letters) <= words
    assert figure.caption in "".join(svg.itertext()) and "None" not in figure.caption
    assert len(letters) == 1 or re.search(f"[(–]{letters[-1]}\\)", figure.caption)
    assert "data:image/png" in result._repr_html_()


def test_panels_titles_and_width_are_chosen(tmp_path):
    found = RESULTS["loops"]()
    figure = found.figure(["barcode", "data"], {"data": "$x$ mine"}, width=89)
    assert figure.get_figwidth() * 25.4 == pytest.approx(89)
    assert [each.get_title("left") for each in figure.axes] == ["Their bars", "$x$ mine"]
    assert figure.caption.index("(a) Each bar") < figure.caption.index("(b) The loops")
    figure.savefig(tmp_path / "mine.svg")
    words = set(ElementTree.parse(tmp_path / "mine.svg").getroot().itertext())
    assert "$x$ mine" in words and any(re.fullmatch(r"\d+ µm", word) for word in words)
    with refused("no panel"):
        found.figure(["map"])
    with refused("89 or 183"):
        found.figure(width=100)


def test_a_matching_distance_is_still_a_number():
    found = pickle.loads(pickle.dumps(RESULTS["distance"]()))
    assert found == pytest.approx(1, abs=0.02) and found.panels == ["barcode"]


@pytest.mark.parametrize(
    "command",
    [
        ["compute", TUMOUR, "--where", "cell type=T cell", "--resolution", "9", "--k", "2"],
        ["compute", SAMPLES["stains"].path, "--resolution", "9", "--k", "1"],
        ["export", SAMPLES["outliers"].path, "--resolution", "9", "--layer", "intervals"],
        ["distance", SAMPLES["example3"].path, SAMPLES["example3"].other],
        ["gradient", SAMPLES["outliers"].path, "--resolution", "9"],
        ["loops", SAMPLES["outliers"].path],
        ["map", SAMPLES["nuclei"].path, "--tile", "256", "--resolution", "9"],
        ["structures", TUMOUR, "--where", "cell type=T cell", "--simulations", "19"],
        ["chance", SAMPLES["outliers"].path, "--simulations", "19", "--resolution", "9"],
        ["compare", SAMPLES["noisy-circles"].path, "--group", "group", "--no-pattern", "--resolution", "7"],
        ["experiment", "modes"],
    ],
    ids=lambda command: command[0],
)
@pytest.mark.slow
def test_every_command_writes_a_figure(command, tmp_path, capsys):
    assert main([*map(str, command), "-o", str(tmp_path / "out.pdf"), "--figure-width", "89"]) == 0
    content = (tmp_path / "out.pdf").read_bytes()
    width = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", content)[1])
    assert width / 72 * 25.4 == pytest.approx(89) and b"/FontFile2" in content and b"/Type3" not in content
    assert "Caption: " in capsys.readouterr().out


def test_a_figure_replaces_only_our_own(tmp_path, capsys):
    command = ["loops", str(SAMPLES["outliers"].path), "--panels", "barcode"]
    outputs = [f"-o{tmp_path}/out.{kind}" for kind in ("png", "svg", "pdf")]
    assert main([*command, *outputs]) == main([*command, *outputs]) == 0
    with Image.open(tmp_path / "out.png") as picture:
        picture.load()
        assert (
            picture.width == pytest.approx(183 / 25.4 * 300, abs=1)
            and "Each bar" in picture.text["Description"]
        )
        picture.save(tmp_path / "out.png")
    assert main([*command, *outputs]) == main(command) == 1
    errors = capsys.readouterr().err
    assert "out.png exists" in errors and "--panels has no effect" in errors


def test_plots_draw_on_the_axes_that_they_are_given():
    module = explorer.rectangles([((0, 0), (4, 4)), ((1, 1), (3, 3))])
    landscape, ax = module.landscape(2, [(0, 4), (0, 4)], 5), axes()
    assert explorer.plot.landscape(landscape, 2, ax) is ax
    assert np.argwhere(ax.images[0].get_array()).tolist() == [[2, 2]]
    assert (
        explorer.plot.landscape(module.hilbert_function([(0, 4), (0, 4)], 5), ax=axes())
        .images[0]
        .get_array()
        .max()
        == 2
    )
    bars = explorer.plot.barcode(module, (0, 0), ax=axes()).collections[0].get_segments()
    assert [bar[:, 0].tolist() for bar in bars] == [[0, 4], [1, 3]]
    assert explorer.plot.surface(landscape, ax=Figure().add_subplot(projection="3d")).get_zlim()[1] >= 2
    np.testing.assert_array_equal(explorer.plot.data(SQUARE, axes()).collections[-1].get_offsets(), SQUARE)
    with refused("projection"):
        explorer.plot.surface(landscape, ax=ax)
    with refused("from 1 to 2"):
        explorer.plot.landscape(landscape, 3, ax)


def test_an_image_is_drawn_as_its_pixels():
    channel = np.array([[0, 1, 2], [3, 4, 9.0]])
    ax = explorer.plot.data(explorer.cubical(explorer.Image([channel, channel])), axes())
    drawn = ax.images[0].get_array()
    top_first = drawn if ax.yaxis_inverted() else drawn[::-1]
    np.testing.assert_allclose(top_first, matplotlib.colormaps["viridis"](channel / 9))


def test_the_complex_has_the_edges_triangles_and_loop_of_its_point():
    def drawn(point, **options):
        ax = explorer.plot.complex(square(), point, axes(), **options)
        return {each.get_gid(): each for each in ax.collections}, ax

    for point, edges, area in ((1.1, 0.5), 2, 0), ((1.1, 1.5), 4, 0), ((1.5, 0.5), 3, 0.5), ((1.5, 3), 6, 1):
        parts, _ = drawn(point)
        assert len(parts["edges"].get_segments()) == edges
        assert (
            shapely.union_all(
                [shapely.Polygon(each.vertices) for each in parts["triangles"].get_paths()]
            ).area
            == area
        )
    lit = drawn((1.1, 1.5))[1].collections[-1].get_offsets()
    assert sorted(map(tuple, lit)) == sorted(map(tuple, SQUARE[:4]))
    assert len(drawn((1.1, 1.5), discs=True)[0]["discs"].get_offsets()) == 4
    with refused("in the plane"):
        explorer.plot.complex(explorer.function_rips(np.eye(3), np.arange(3.0)), (1, 1))


@pytest.mark.parametrize("seed", range(4))
def test_the_filled_polygons_cover_just_the_triangles(seed):
    random = np.random.default_rng(seed)
    points, scale = (random.integers(0, 9, (30, 2)) / 9 if seed % 2 else random.random((30, 2))), 0.36
    triangles = [
        shapely.MultiPoint(corners).convex_hull
        for corners in combinations(points, 3)
        if all(np.linalg.norm(a - b) <= scale for a, b in combinations(corners, 2))
    ]
    ours = shapely.union_all([shapely.Polygon(rim) for rim in filled_polygons(points, scale) if len(rim) > 3])
    assert (ours ^ shapely.union_all([each for each in triangles if each.area])).area < 1e-9 < ours.area


def test_one_parameter_misses_the_circle_among_outliers_and_two_find_it():
    import gudhi

    points = pd.read_csv(SAMPLES["outliers"].path).to_numpy()
    tree = gudhi.RipsComplex(points=points, max_edge_length=0.7).create_simplex_tree(2)
    tree.compute_persistence()
    first, second = np.sort(np.diff(tree.persistence_intervals_in_dimension(1)).ravel())[::-1][:2]
    landscape = explorer.function_rips(points, "codensity").homology(1).landscape(2, weights="fit")
    assert first < 1.6 * second and landscape[0].max() > 3 * landscape[1].max()


def test_compute_writes_the_signed_barcode_and_the_intervals(tmp_path):
    files = ["--signed-barcode", str(tmp_path / "signed.csv"), "--intervals", str(tmp_path / "intervals.csv")]
    grid = ["--box", "0:12,0:3", "--resolution", "13,4", "--weights", "1,1", "--error", "0.1"]
    assert main(["compute", str(SAMPLES["example3"].path), *grid, *files]) == 0
    # The rectangles [0, 10) × [1, 2) and [4, 6) × [1, 2), by their first and last nodes.
    assert sorted(pd.read_csv(tmp_path / "signed.csv").iloc[:, :5].to_numpy().tolist()) == [
        [0, 1, 9, 1, 1],
        [4, 1, 5, 1, 1],
    ]
    corners = pd.read_csv(tmp_path / "intervals.csv")
    assert corners.interval.nunique() == 2 and corners.iloc[:, 2].max() == pytest.approx(10, abs=0.1)
