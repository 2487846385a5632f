"""Slides, fields, sheets, images and samples are never pooled or dropped unasked."""

import numpy as np
import pandas as pd
import pytest
import tifffile
from refusals import refused

import explorer
from explorer.errors import InputError
from explorer.formats import describe

RANDOM = np.random.default_rng(0)
CELLS = pd.DataFrame(RANDOM.random((120, 2)) * 100, columns=["x", "y"])
HALVES, KINDS = np.repeat([1, 2], 60), RANDOM.choice(["T", "B"], 120)
PIXELS = RANDOM.integers(0, 255, (3, 2, 6, 7)).astype(np.uint8)


@pytest.mark.parametrize(
    "table",
    [
        CELLS.assign(run=HALVES),
        CELLS.assign(run=HALVES, x=CELLS.x + 35 * HALVES),
        CELLS.assign(run=HALVES, x=CELLS.x / HALVES**2),
        CELLS.assign(run=HALVES, type=KINDS),
        CELLS.assign(run=HALVES, type=KINDS).sort_values(["type", "run"]),
    ],
)
def test_blocks_that_lie_on_top_of_each_other(table):
    with refused(r'2 slides that lie on top of each other.*--where "run=1"'):
        explorer.read(table)
    assert describe(table).slide == "run"
    assert (
        explorer.read(table, where={"run": 2}).points.tolist()
        == table[table.run == 2][["x", "y"]].values.tolist()
    )
    assert len(explorer.read(table, where={"run": "*"})) == 120


def test_a_few_chosen_cells_of_such_blocks():
    table = CELLS.assign(run=HALVES, type=np.where(CELLS.index % 40, "common", "rare"))
    with pytest.raises(InputError, match='column "run"'):
        explorer.read(table, where={"type": "rare"})


@pytest.mark.parametrize(
    "table",
    [
        CELLS.assign(run=HALVES, x=CELLS.x + 100 * HALVES),
        CELLS.assign(run=RANDOM.permutation(HALVES)),
        CELLS.assign(Phenotype=HALVES),
        CELLS.assign(cell_type_fine=HALVES),
        CELLS.assign(Classification=HALVES, Name=np.repeat(["T", "B"], 60)),
        CELLS.assign(area=HALVES),
        pd.DataFrame(
            [(x + y % 2 / 2, 0.87 * y, y) for y in range(10) for x in range(12)], columns=["x", "y", "strip"]
        ),
    ],
)
def test_tiles_classes_and_measurements_are_one_slide(table):
    assert len(explorer.read(table)) == 120
    assert describe(table).slide is None


@pytest.mark.parametrize("column", ["TMA core", "Annotation ID", "Sample No", "Metadata_Well", "frame"])
def test_names_that_need_no_blocks(column):
    with pytest.raises(InputError, match=f'column "{column}"'):
        explorer.read(CELLS.assign(**{column: ["A-1", "A-2"] * 60}))


@pytest.mark.parametrize(
    ("column", "values"),
    [("Region", ["tumour", "stroma"] * 60), ("core", [1, 2] * 60), ("stage", HALVES), ("patient", HALVES)],
)
def test_choosing_values_of_one_column_never_pools_another(column, values):
    table = CELLS.assign(Image=HALVES, **{column: values})
    for wanted in "*", list(set(values)):
        with pytest.raises(InputError, match='column "Image"'):
            explorer.read(table, where={column: wanted})


def test_pooled_images_take_their_patients_but_not_their_wells():
    table = CELLS.assign(Image=HALVES, patient=HALVES + 7)
    assert len(explorer.read(table, where={"Image": "*"})) == 120
    wells = table.assign(Well=[1, 2] * 60)
    with pytest.raises(InputError, match='column "Well"'):
        explorer.read(wells, where={"Image": "*"})
    assert describe(wells).within == {"1": "Well", "2": "Well", "*": "Well"}


def test_fields_of_view_are_one_slide_only_in_the_slides_coordinates(tmp_path):
    import anndata

    local, placed = CELLS.to_numpy(), CELLS.to_numpy() + 100 * HALVES[:, None]

    def saved(spatial, **obs):
        frame = pd.DataFrame({"fov": pd.Categorical(HALVES), **obs}, CELLS.index.astype(str))
        anndata.AnnData(obs=frame, obsm={"spatial": spatial}).write_h5ad(tmp_path / "a.h5ad")
        return tmp_path / "a.h5ad"

    assert (explorer.read(saved(placed)).points == placed).all()
    with pytest.raises(InputError, match='column "fov"'):
        explorer.read(saved(local))
    cosmx = saved(local, CenterX_global_px=placed[:, 0], CenterY_global_px=placed[:, 1])
    assert (explorer.read(cosmx).points == placed).all()
    with pytest.raises(InputError, match='column "fov"'):
        explorer.read(cosmx, coordinates=["spatial_x", "spatial_y"])


def test_a_sheet_is_chosen_by_name(tmp_path, file):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        CELLS[:5].round(3).to_excel(book, sheet_name="few, new", index=False)
        CELLS.assign(f=1).to_excel(book, sheet_name="many", index=False)
    with refused(r'2 sheets: "few, new", "many". Choose one, as in --sheet'):
        explorer.read(path)
    assert (describe(path).kind, describe(path).sheets) == ("workbook", ("few, new", "many"))
    cloud = explorer.read(path, sheet="Few, new")
    assert (cloud.points.tolist(), cloud.settings["sheet"]) == (
        CELLS[:5].round(3).values.tolist(),
        "Few, new",
    )
    with pytest.raises(InputError, match='no sheet "other"'):
        explorer.read(path, sheet="other")
    with pytest.raises(InputError, match="not a workbook"):
        explorer.read(file("x,y\n1,2\n"), sheet="many")


def test_a_faulty_sheet_is_not_passed_over(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        CELLS[:5].to_excel(book, sheet_name="good", index=False)
        pd.DataFrame([["x", "y"], *CELLS.values, [1, 2, 3]]).to_excel(book, index=False, header=False)
    with refused("--sheet"):
        explorer.read(path)


@pytest.mark.parametrize("channels", [1, 2])
def test_each_image_of_an_ome_tiff_is_a_slide(tmp_path, channels):
    with tifffile.TiffWriter(path := tmp_path / "a.ome.tif") as tiff:
        for n, pixels in enumerate(PIXELS[:, :channels]):
            names = [f"DAPI {n}", "CD8"][:channels]
            tiff.write(pixels, metadata={"axes": "CYX", "Name": f"core {n}", "Channel": {"Name": names}})
    for where in None, {"image": "*"}:
        with refused(r'3 images.*--where "image=core 0"'):
            explorer.read(path, where=where)
    image = explorer.read(path, where={"image": "core 2"})
    assert (image.channels == PIXELS[2, :channels]).all() and image.names == ("DAPI 2", "CD8")[:channels]


def test_a_slides_label_is_no_image_and_bare_pages_are_channels(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "a.ome.tif") as tiff:
        tiff.write(np.zeros((4, 4, 3), np.uint8), photometric="rgb", metadata={"Name": "label"})
        tiff.write(PIXELS[0], metadata={"axes": "CYX", "Channel": {"Name": ["DAPI", "CD8"]}})
    assert explorer.read(path).names == ("DAPI", "CD8")
    for page in PIXELS[0]:
        tifffile.imwrite(tmp_path / "b.tif", page, append=True)
    assert (explorer.read(tmp_path / "b.tif").channels == PIXELS[0]).all()


def test_a_stack_of_clouds_is_asked_about_and_compared(tmp_path):
    clouds = CELLS.to_numpy().reshape(6, 20, 2)
    np.save(path := tmp_path / "all.npy", clouds)
    with pytest.raises(InputError, match="6 clouds of 20 points, or one image"):
        explorer.read(path)
    with refused('--where "sample=1"'):
        explorer.read(path, datatype="points")
    assert (explorer.read(path, datatype="points", where={"sample": 3}).points == clouds[2]).all()
    assert explorer.read(path, datatype="image").channels.shape == (2, 6, 20)

    small = {"degree": 0, "k": 1, "resolution": 5, "sweep": False}
    expected = explorer.compare(list(clouds), group=list("aaabbb"), **small)
    (tmp_path / "labels.csv").write_text("sample,group\n1,a\n2,a\n3,a\n4,b\n5,b\n6,b\n")
    for name, some in ("a", clouds[:3]), ("b", clouds[3:]):
        (tmp_path / name).mkdir()
        np.save(tmp_path / name / "clouds.npy", some)
    for found in (
        explorer.compare(path, labels=tmp_path / "labels.csv", **small),
        explorer.compare([tmp_path / "a", tmp_path / "b"], **small),
    ):
        np.testing.assert_array_equal(found.cohort.landscapes, expected.cohort.landscapes)
        assert [member.group for member in found.cohort.members] == list("aaabbb")
