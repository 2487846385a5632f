"""Loops and tiles, and their way back to the tools that the cells came from."""

import json

import anndata
import h5py
import literal
import numpy as np
import pandas as pd
import pytest
import shapely
from refusals import refused
from scipy.spatial.distance import cdist

import explorer
from explorer.cli import main
from explorer.tissue import tiling

AREA = 12 * np.sin(np.pi / 12)  # of a regular 24-gon in the unit circle
RINGS = {"where": {"cell type": "T"}, "function": "f", "weights": (1, 1)}
LINE = ["--where", "cell type=T", "--function", "f", "--weights", "1,1", "--point", "8,100"]


def polygon(corners, radius, middle):
    angles = 2 * np.pi * np.arange(corners) / corners
    return middle + radius * np.c_[np.cos(angles), np.sin(angles)]


@pytest.fixture(scope="module")
def rings():
    """Two rings of T cells. The larger holds three tumour cells and a B cell; another B cell lies apart."""
    points = np.r_[polygon(24, 10, (0, 0)), polygon(24, 6, (60, 0)), polygon(4, 2, (0, 0)), [[30, 0]]]
    kinds = ["T"] * 48 + ["tumour"] * 3 + ["B"] * 2
    ids = [f"00{i}" for i in range(53)]
    return pd.DataFrame({"cell id": ids, "x": points[:, 0], "y": points[:, 1], "cell type": kinds, "f": 0.0})


@pytest.fixture(scope="module")
def slide():
    """Three by two squares of side 100. One is empty but for its corners, and one has a void."""
    points = np.random.default_rng(0).uniform(0, (300, 200), (700, 2))
    kept = ~(points > (200, 100)).all(axis=1) & (np.linalg.norm(points - 50, axis=1) > 33)
    points = np.r_[[[0, 0], [299, 199]], points[kept]]
    return pd.DataFrame(
        {"x": points[:, 0], "y": points[:, 1], "zone": np.where(points[:, 0] < 100, "a", "b")}
    )


def features(path):
    """Each must be an annotation as QuPath documents them."""
    content = json.loads(path.read_text(), parse_constant=pytest.fail)
    assert content["type"] == "FeatureCollection"
    for feature in content["features"]:
        about = feature["properties"]
        assert (feature["type"], about["objectType"]) == ("Feature", "annotation")
        assert isinstance(about["name"], str) and isinstance(about["classification"]["name"], str)
        assert [0 <= part <= 255 for part in about["classification"]["color"]] == [True] * 3
        assert {type(value) for value in about["measurements"].values()} <= {int, float}
        shape = shapely.geometry.shape(feature["geometry"])
        assert shape.is_valid
        yield shape, about


def test_loops_by_hand(rings):
    large, small = explorer.loops(rings, 5, (8, 100), **RINGS)
    for loop, radius in (large, 10), (small, 6):
        side, chord = 2 * radius * np.sin(np.pi / 24), np.sqrt(3) * radius
        assert (loop.birth[0], loop.death[0], loop.height) == pytest.approx((side, chord, (chord - side) / 2))
        assert loop.area == pytest.approx(AREA * radius**2)
    assert large.contents[:2] == [("tumour", 3, 3 / 4, 3 / 53), ("B", 1, 1 / 4, 2 / 53)]
    assert not len(small.inside)


def test_loops_go_to_qupath_in_pixels_and_to_the_cells_by_their_ids(rings, tmp_path):
    rings.sample(frac=1, random_state=0).to_csv(table := tmp_path / "cells.csv", index=False)
    outputs = ["-o", f"{tmp_path}/loops.geojson", "-o", f"{tmp_path}/loops.csv"]
    assert main(["loops", str(table), *LINE, "--pixel-size", "0.5", *outputs]) == 0
    (shape, about), _ = features(tmp_path / "loops.geojson")
    assert shape.bounds == pytest.approx((-20, -20, 20, 20))
    assert (
        about["measurements"]["area"] == pytest.approx(100 * AREA)
        and about["measurements"]["tumour inside"] == 3
    )
    saved = (
        pd.read_csv(tmp_path / "loops.csv", dtype=str).set_index("cell id").loc[rings["cell id"]].fillna("-")
    )
    assert "".join(saved.loop) == "1" * 24 + "2" * 24 + "1111-"
    assert "".join(saved.on_loop) == "1" * 24 + "2" * 24 + "-----"


def test_loops_are_added_to_a_copy_of_an_anndata_file(rings, tmp_path):
    obs = rings.set_index("cell id")[["cell type", "f"]].astype({"cell type": "category"})
    content = anndata.AnnData(np.eye(53), obs, obsm={"spatial": rings[["x", "y"]].to_numpy()})
    content.write_h5ad(source := tmp_path / "cells.h5ad")
    before = source.read_bytes()
    assert main(["loops", str(source), *LINE, "-o", f"{tmp_path}/copy.h5ad"]) == 0
    assert main(["loops", str(source), *LINE, "-o", str(source), "--force"]) != 0
    copy = anndata.read_h5ad(tmp_path / "copy.h5ad")
    assert copy.obs.loop.value_counts().to_dict() == {"1": 28, "2": 24} and (np.eye(53) == copy.X).all()
    assert source.read_bytes() == before

    again = ["loops", str(source), *LINE, "--count", "1", "-o", f"{tmp_path}/copy.h5ad"]
    assert main(again) == 0
    copy = anndata.read_h5ad(tmp_path / "copy.h5ad")
    assert copy.obs.loop.value_counts().to_dict() == {"1": 28}
    copy.write_h5ad(tmp_path / "copy.h5ad")  # which makes it the user's
    assert main(again) == 1
    assert main([*again, "--force"]) == 0
    with h5py.File(tmp_path / "copy.h5ad", "r+") as edited:
        edited["X"][0, 0] = 7
    assert main(again) == 1


def test_each_tile_has_its_own_cells_landscape_and_an_empty_one_is_no_zero(slide):
    box = ((0, 60), (10, 40))
    found = explorer.slide_map(slide, 100, neighbours=3, box=box, weights=(1, 1), resolution=4, k=1)
    table = found.table().set_index("tile")
    assert table["count"].sum() == len(slide) and table.integral.idxmax() == "row 1, column 1"
    assert table.index[table.integral.isna()].tolist() == table.index[table.left_out != ""].tolist()
    assert table.index[table.integral.isna()].tolist() == ["row 2, column 3"]
    own = slide.query("x < 100 and y < 100")[["x", "y"]]
    distances, (xs, ys) = cdist(own, own), (np.linspace(*side, 4) for side in box)
    bars = [
        literal.function_rips_barcode(distances, np.sort(distances)[:, 3], 1, (x, y)) for x in xs for y in ys
    ]
    values = np.reshape([literal.heights(each, 1) for each in bars], (4, 4))
    assert table.integral.iloc[0] == pytest.approx(np.trapezoid(np.trapezoid(values, ys), xs))


def test_excess_and_distance_point_at_the_void(slide):
    found = explorer.slide_map(slide, 100, excess=True, k=1)
    assert np.nanargmax(found.values("excess")) == 0
    distances = found.values("distance", reference="row 1, column 2")
    assert distances[1] == 0 and np.nanargmax(distances) == 0
    assert distances[0] == pytest.approx(explorer.distance(*found.landscapes[:2]))


@pytest.mark.parametrize("middle", [(500, 500), (330, 640)])
def test_the_default_tiles_hold_a_void_wider_than_a_hundred_cells(middle):
    points = np.random.default_rng(0).uniform(0, 1000, (2500, 2))
    found = explorer.slide_map(points[np.hypot(*(points - middle).T) > 130], k=1)
    highest = found.tiles[np.nanargmax(found.values())]
    assert highest.shape.contains(shapely.Point(middle).buffer(130))
    cores = [tile.core for tile in found.tiles]
    assert sum(core.area for core in cores) == pytest.approx(shapely.union_all(cores).area)
    assert shapely.union_all(cores).area == pytest.approx(np.ptp(points, axis=0).prod())


def test_a_large_slide_has_its_loop_measured_on_a_part_of_its_points(monkeypatch):
    monkeypatch.setattr(tiling, "MANY_POINTS", 5_000)
    monkeypatch.setattr(tiling, "KEPT_POINTS", 2_000)
    points = np.random.default_rng(0).uniform(0, 1000, (10_000, 2))
    points = points[np.hypot(*(points - 430).T) > 110]
    # The void is 220 wide, and its rim lies within a square of 22 on each side.
    assert tiling.default_tiling(explorer.PointCloud(points), explorer.Settings()) in [(500, 250), (600, 300)]


def test_the_default_tiles_fit_on_a_narrow_biopsy():
    points = np.random.default_rng(0).uniform(0, (4000, 300), (2500, 2))
    points = points[np.hypot(*(points - (2000, 150)).T) > 130] @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    table = explorer.slide_map(points, k=1).table()
    assert (table.left_out == "").sum() > 10


def test_overlap_and_regions(slide, tmp_path):
    tiles = explorer.slide_map(slide, 100, 50).table().set_index("tile")
    assert tiles["count"]["row 2, column 2"] == len(slide.query("50 <= x < 150 and 50 <= y < 150"))
    by_column = explorer.slide_map(slide, regions="zone").table()
    assert dict(by_column[["tile", "count"]].values) == slide.zone.value_counts().to_dict()
    drawn = {
        "type": "Feature",
        "geometry": shapely.box(0, 0, 50, 100).__geo_interface__,
        "properties": {"name": "L"},
    }
    (path := tmp_path / "regions.geojson").write_text(json.dumps([drawn]))
    given = explorer.slide_map(slide, regions=path, pixel_size=2).table()
    assert given[["tile", "count"]].values.tolist() == [["L", (slide.x <= 100).sum()]]


def test_the_map_command(slide, tmp_path):
    slide.to_csv(table := tmp_path / "slide.csv", index=False)
    outputs = ["-o", f"{tmp_path}/m.geojson", "-o", f"{tmp_path}/m.csv", "--cells", f"{tmp_path}/c.csv"]
    assert main(["map", str(table), "--tile", "100", *outputs]) == 0
    tiles, cells = pd.read_csv(tmp_path / "m.csv"), pd.read_csv(tmp_path / "c.csv")
    assert cells.tile.tolist() == [
        f"row {y // 100 + 1:g}, column {x // 100 + 1:g}" for x, y, _ in slide.values
    ]
    for (shape, about), row in zip(features(tmp_path / "m.geojson"), tiles.to_dict("records"), strict=True):
        assert shape.area == 10_000 and about["count"] == row["count"] == (cells.tile == about["name"]).sum()
        assert about["measurements"].get("integral", np.nan) == pytest.approx(row["integral"], nan_ok=True)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"tile": 5}, "No tile"),
        ({"tile": 100, "overlap": 100}, "less than"),
        ({"tile": 100, "overlap": 99.99}, "tiles"),
        ({"tile": -1}, "tile"),
        ({"regions": "nothing"}, "no column"),
    ],
)
def test_refusals(slide, options, said):
    with refused(said):
        explorer.slide_map(slide, **options)


def test_regions_keep_and_leave_out_cells_and_units_reach_the_axes(slide):
    named = slide.rename(columns={"x": "x (µm)", "y": "y (µm)"})
    settings = explorer.Settings(inside="0:200,0:200", outside=shapely.box(100, 100, 300, 300))
    cloud = settings.read(named)
    assert len(cloud) == len(slide.query("x <= 200 and (x < 100 or y < 100)")) and cloud.drawing().downward
    assert "µm" in settings.filter(cloud).axes[0].label
    given = explorer.Settings(length_unit="mm")
    assert "mm" in given.filter(given.read(slide)).axes[0].label
