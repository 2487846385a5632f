"""Aggregates and voids: what is planted is found, and nothing else; and how they reach files and cohorts."""

import json

import numpy as np
import pandas as pd
import pytest
import scipy
import shapely
from refusals import refused

import explorer
from explorer.cli import main
from explorer.data.outline import Extent
from explorer.landscapes.measures import halved
from explorer.pattern.mesh import Mesh
from explorer.pattern.scan import scanned, windows_of
from explorer.tissue.placing import placement

T = {"type": "T"}


def tissue(seed=0, share=0.2, aggregates=(), voids=(), rims=(), size=2000, keep=None):
    """Cells in a square of side 1,000. Each disc is (x, y, radius)."""
    random = np.random.default_rng(seed)
    points = random.uniform(0, 1000, (size, 2))
    shares = np.full(size, share)
    for discs, own in (rims, 0.7), (aggregates, 0.95), (voids, 0):
        for *middle, radius in discs:
            shares[np.linalg.norm(points - middle, axis=1) < radius] = own
    kinds = np.where(random.random(size) < shares, "T", np.where(points[:, 1] < 500, "stroma", "tumour"))
    table = pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "type": kinds})
    return table if keep is None else table[keep(*points.T)].reset_index(drop=True)


def overlap(polygon, x, y, radius):
    disc = shapely.Point(x, y).buffer(radius)
    return (polygon & disc).area / (polygon | disc).area


def ring(x, y):
    return np.hypot(x - 500, y - 500) > 250


def test_a_windows_score_is_the_binomial_likelihood_ratio():
    table = tissue(size=200)
    points, chosen = table[["x", "y"]].to_numpy(), (table["type"] == "T").to_numpy()
    finest = scanned(list(windows_of(Mesh(points, Extent()))), chosen, 19, 0).sizes[0]
    for cell in range(0, 200, 20):
        inside = np.argsort(np.linalg.norm(points - points[cell], axis=1))[:20]
        parts = chosen[inside], np.delete(chosen, inside)
        apart = sum(scipy.stats.bernoulli.logpmf(part, part.mean()).sum() for part in parts)
        expected = apart - scipy.stats.bernoulli.logpmf(chosen, chosen.mean()).sum()
        assert finest.scores[cell, 2] == pytest.approx(np.sign(parts[0].mean() - chosen.mean()) * expected)


@pytest.mark.parametrize("keep", [None, ring, lambda x, y: (abs(x - 500) > 100) & (abs(y - 500) > 100)])
def test_random_labels_seldom_have_a_structure(keep):
    found = [
        len(explorer.structures(tissue(seed, size=500, keep=keep), where=T, simulations=19))
        for seed in range(20)
    ]
    assert np.count_nonzero(found) <= 3  # four or more has a chance of 1.6%


def test_an_aggregate_and_a_void_are_outlined_with_their_contents():
    table = tissue(aggregates=[(250, 250, 90)], voids=[(650, 650, 160)])
    aggregate, void = found = explorer.structures(table, where=T)
    assert overlap(aggregate.polygon, 250, 250, 90) > 0.7 and overlap(void.polygon, 650, 650, 160) > 0.7
    assert found.table[["kind", "p_value", "cut_by_edge"]].values.tolist() == [
        ["aggregate", 0.01, False],
        ["void", 0.01, False],
    ]
    assert np.abs(found.table[["x", "y"]].to_numpy() - [[250, 250], [650, 650]]).max() < 30
    for each, (_, row) in zip(found, found.table.iterrows(), strict=True):
        held = table["type"][shapely.intersects_xy(each.polygon, table["x"], table["y"])]
        assert row["cells"] == len(held) and row["area"] == each.polygon.area
        assert all(row[f"{kind} inside"] == (held == kind).sum() for kind in ("T", "stroma", "tumour"))
    assert found.verdict.startswith("T cells form 1 aggregate and 1 void.") and void.dense_rim is False
    shuffled = explorer.structures(
        table.sample(frac=1, random_state=0).rename(columns={"type": "k"}), where={"k": "T"}
    )
    pd.testing.assert_frame_equal(shuffled.table, found.table)


def test_sizes_far_apart_and_near_neighbours_are_told_apart():
    discs = [(300, 650, 220), (600, 150, 60), (780, 150, 60)]
    found = explorer.structures(tissue(share=0.1, aggregates=discs, size=5000), where=T)
    assert [each.kind for each in found] == ["aggregate"] * 3
    assert all(max(overlap(each.polygon, *disc) for each in found) > 0.7 for disc in discs)


def test_a_rim_and_an_edge_are_marked():
    found = explorer.structures(
        tissue(voids=[(600, 600, 170)], rims=[(600, 600, 220)], aggregates=[(0, 200, 130)]), where=T
    )
    assert [each.dense_rim for each in found if each.kind == "void"] == [True]
    assert [each.centre[0] < 130 for each in found] == [each.cut_by_edge for each in found]
    assert found.table["cut_by_edge"].sum() == 1


def test_the_rest_of_the_tissue_is_no_void():
    found = explorer.structures(tissue(share=0.01, aggregates=[(200, 500, 300)]), where=T)
    assert [each.kind for each in found] == ["aggregate"]


def test_glass_and_a_region_left_out_are_no_findings():
    void = (130, 500, 105)
    whole, hole = tissue(share=0.3, voids=[void], size=5000), shapely.Point(560, 500).buffer(260)
    glass = whole[~shapely.intersects_xy(hole, whole["x"], whole["y"])]
    for table, options in (glass, {}), (whole, {"outside": hole}):
        (found,) = explorer.structures(table, where=T, **options)
        assert overlap(found.polygon, *void) > 0.6
        loops = explorer.loops(table, 3, where=T, **options)
        assert overlap(loops[0].polygon, *void) > 0.5 and not any(
            overlap(each.polygon, 560, 500, 260) > 0.3 for each in loops
        )
        assert (
            overlap(explorer.loops(table, 1, where=T, with_gaps=True, **options)[0].polygon, 560, 500, 260)
            > 0.8
        )
    small = shapely.Point(700, 500).buffer(140)
    for table, options in (
        (whole[~shapely.intersects_xy(small, whole["x"], whole["y"])], {}),
        (whole, {"outside": small}),
    ):
        top = explorer.slide_map(table, 400, 300, where=T, **options).table().nlargest(1, "integral").iloc[0]
        assert top["x"] < 320 and abs(top["y"] - 500) < 120


def test_far_fragments_get_tiles_of_their_own_size():
    table = pd.concat(
        [
            tissue(seed).assign(
                x=lambda t, seed=seed: t["x"] + 9000 * seed, y=lambda t, seed=seed: t["y"] + 9000 * (seed % 2)
            )
            for seed in range(3)
        ]
    )
    found = explorer.slide_map(table, where=T)
    assert found.side <= 800 and set(found.table().dropna()["x"] // 9000) == {0, 1, 2}


@pytest.mark.parametrize("degree", [0, 1])
def test_a_structures_bar_is_traced_in_its_own_place(degree):
    table = tissue(
        aggregates=[(200, 200, 100), (800, 150, 80)], voids=[(300, 700, 170), (750, 650, 140)], size=4000
    )
    filtration = explorer.function_rips(cloud := explorer.read(table, where=T))
    module = filtration.homology(degree)
    weights = module.landscape(1, resolution=5, weights="fit").attrs["weights"]
    own = [each for each in explorer.structures(cloud) if each.kind == ("aggregate", "void")[degree]]
    assert len(own) == 2
    for each in own:
        point, k = placement(filtration, module, weights, each.polygon)
        places = cloud.points[filtration.representative(degree, point, weights, k).vertices]
        assert len(places) > 3 and each.polygon.contains(shapely.Point(places.mean(axis=0)))


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (tissue(), {}, "choose the type"),
        (tissue().query("type == 'T'"), {"where": T}, "all the cells"),
        (np.random.default_rng(0).random((99, 2)), {}, "all the cells"),
        (tissue(size=20, share=0.5), {"where": T}, "under 24 cells"),
        (tissue().assign(z=np.arange(2000) % 7.0), {"where": T}, "in the plane"),
        (tissue(), {"where": T, "level": 0.999}, "simulations"),
    ],
)
def test_what_cannot_be_searched_is_refused(data, options, words):
    with refused(words):
        explorer.structures(data, **options)


def test_a_stray_cell_and_twins_change_nothing_much():
    table = tissue(aggregates=[(250, 250, 90)])
    stray = pd.DataFrame({"x": [1e6], "y": [1e6], "type": ["T"]})
    (found,) = explorer.structures(pd.concat([table, table[:50], stray]), where=T)
    assert overlap(found.polygon, 250, 250, 90) > 0.7


def test_the_command_writes_the_table_the_outlines_and_each_cell(tmp_path):
    table = tissue(aggregates=[(250, 250, 90)]).replace("tumour", "=<b>t")
    table.to_csv(path := tmp_path / "cells.csv", index=False)
    outputs = [word for name in ("s.csv", "s.geojson", "s.html") for word in ("-o", str(tmp_path / name))]
    assert (
        main(
            [
                "structures",
                str(path),
                "--where",
                "type=T",
                "--pixel-size",
                "0.5",
                *outputs,
                "--cells",
                str(tmp_path / "c.csv"),
            ]
        )
        == 0
    )
    (row,), cells = pd.read_csv(tmp_path / "s.csv").to_dict("records"), pd.read_csv(tmp_path / "c.csv")
    (feature,) = json.loads((tmp_path / "s.geojson").read_text())["features"]
    inside = shapely.intersects_xy(
        shapely.geometry.shape(feature["geometry"]), 2 * table["x"], 2 * table["y"]
    )
    assert (cells["structure"] == 1).tolist() == inside.tolist() and row["cells"] == inside.sum()
    assert "'=<b>t inside" in row and feature["properties"]["classification"]["name"] == "Aggregate"
    assert (tmp_path / "s.html").read_text().count("<path ") == 1


@pytest.fixture(scope="module")
def cohort():
    """Six patients of A have two images with two aggregates each, and six of B have one smaller in each."""
    discs = {"A": [(250, 250, 130), (700, 700, 130)], "B": [(500, 500, 100)]}
    return pd.concat(
        tissue(seed, 0.1, discs[group], size=900).assign(
            image=f"i{seed}", patient=f"p{seed // 2}", group=group, score=float(group == "A") + seed // 2 / 99
        )
        for seed, group in enumerate("A" * 12 + "B" * 12)
    ).rename(columns={"x": "x (µm)", "y": "y (µm)"})


@pytest.fixture(scope="module")
def compared(cohort):
    return explorer.compare(
        cohort, group="group", where=T, outcome="score", sweep=False, resolution=11, permutations=999
    )


def test_plain_tissue_between_aggregates_is_no_void(compared):
    # At a rate of 5%, more than three of 24 images would have one in 3% of cohorts.
    assert sum(bool(each.of_kind("void")) for each in compared.cohort.structures.samples) <= 3


def test_a_cohort_gives_one_table(cohort, tmp_path):
    nearly_empty = cohort[:3].assign(image="tiny")
    found = explorer.structures(table := pd.concat([cohort, nearly_empty]), where=T, group="group")
    assert found.counts["aggregates"].tolist() == [2] * 12 + [1] * 12 + [0] and '"tiny"' in found.notes[-1]
    assert found.table.query("sample == 'i13'")[["group", "unit"]].values.tolist() == [["B", "p6"]]
    alone = explorer.structures(cohort, where={"image": "i13", **T})
    assert alone[0].polygon == found[found.table["sample"].tolist().index("i13")].polygon
    found.save(tmp_path / "cells.csv", cells=True)
    cells = pd.read_csv(tmp_path / "cells.csv")
    assert (
        cells["image"].tolist() == table["image"].tolist()
        and cells["structure"].count() == found.table["cells"].sum()
    )
    with refused("one image"):
        found.save(tmp_path / "all.geojson")


def test_compare_tests_their_number_and_size_by_patient(compared):
    measures = compared.comparisons[0]["structures"]["measures"]
    number, size = measures["aggregate_number"], measures["aggregate_size"]
    assert number["units"] == 12 and number["p_value"] < 0.02 and size["p_value"] < 0.05
    assert [1e6 * number["means"][group] for group in "AB"] == pytest.approx([2, 1], rel=0.12)
    assert [size["means"][group] for group in "AB"] == pytest.approx(
        [np.pi * 130**2, np.pi * 100**2], rel=0.25
    )
    assert "more aggregates of T cells in A than in B: 2.1 against 1.1 per mm²" in compared.verdict
    assert "With a higher score, there are more aggregates" in compared.verdict
    assert "equally abundant" not in compared.verdict.partition("more aggregates of T cells in A")[2][:60]


def test_structures_that_only_more_cells_reveal_are_called_so():
    """Both groups have one faint aggregate. B has lost six in seven of the type."""
    tables = []
    for seed, group in enumerate("A" * 8 + "B" * 8):
        table = tissue(seed, 0.3, rims=[(500, 500, 150)], size=1200)
        lost = (
            (np.random.default_rng([1, seed]).random(1200) < 6 / 7) & (table["type"] == "T") & (group == "B")
        )
        tables.append(table.assign(type=table["type"].mask(lost, "stroma"), image=seed, group=group))
    result = explorer.compare(
        pd.concat(tables), group="group", where=T, sweep=False, resolution=11, permutations=999
    )
    assert (
        "more aggregates of T cells in A" in result.verdict
        and "but not once the type is equally abundant" in result.verdict
    )


@pytest.mark.slow
def test_the_report_has_verdict_dots_images_and_landscapes_in_order(compared):
    page = compared.text(".html")
    titles = (
        'class="verdict"',
        "Each dot is one patient",
        "Most typical: A",
        "Most extreme: B",
        "Mean landscapes",
        ">Details<",
        "What was compared",
    )
    assert (places := list(map(page.index, titles))) == sorted(places)
    assert [len(each.picture.outlines) for each in compared.gallery.items] == [2, 2, 1, 1]
    assert len({each.picture.bar for each in compared.gallery.items}) == 1
    assert "Most typical" not in compared.without_points().text(".html") and "Most typical" in compared.text(
        ".html"
    )


def test_the_extreme_image_is_the_most_grouped_and_never_one_that_is_nearly_empty():
    radii = {"A": [90, 100, 110, 200, 95, 105], "B": [0] * 6}
    tables = [
        tissue(10 * ord(group) + place, 0.15, [(500, 500, radius)], size=900).assign(
            image=f"{group}{place}", group=group
        )
        for group in radii
        for place, radius in enumerate(radii[group])
    ]
    tables.append(tissue(1, 0.01, size=900).assign(image="A9", group="A"))
    result = explorer.compare(
        pd.concat(tables), group="group", where=T, sweep=False, resolution=11, structures=False
    )
    typical, extreme, *_ = (
        each.caption.partition(":")[0].removeprefix("image ") for each in result.gallery.items
    )
    assert extreme == "A3" and typical not in ("A3", "A9")


def test_the_grids_error_is_estimated_from_half_as_many_nodes(compared):
    module = explorer.function_rips(tissue(size=300)[["x", "y"]].to_numpy()).homology(1)
    fine, coarse, exact = (module.landscape(1, module.default_box(), nodes, "fit") for nodes in (41, 21, 641))
    assert explorer.integral(halved(fine)) == pytest.approx(explorer.integral(coarse))
    moved = abs(explorer.integral(coarse) - explorer.integral(fine))
    assert (
        abs(explorer.integral(exact) - explorer.integral(fine))
        < 2 * moved
        < explorer.integral_error(fine) / 10
    )
    assert "at most" not in str(compared).partition("Integral of")[2]
    assert 0 < compared.integrals["grid_error_estimate"] < compared.integrals["grid_error"] / 10
