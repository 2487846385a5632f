import numpy as np
import pytest
from dashboard import tissue

import explorer


def test_a_collection_needs_no_groups():
    tiles = {"rings": tissue.CD8, "all": tissue.CELLS}
    found = explorer.collect(tiles, function="stain", box=tissue.BOX, resolution=5)
    assert found.table.to_dict("list") == {"name": ["rings", "all"], "count": [28, 42]}
    expected = [tissue.landscape((1, 1 / 3), cells=cells)((1, 6)) for cells in tiles.values()]
    assert np.any(expected) and found.landscapes[:, 0, 1, 2].values == pytest.approx(expected)


def test_modules_go_on_one_grid():
    corners = {"small": ((0, 0), (2, 3)), "large": ((1, 1), (8, 6))}
    modules = {name: explorer.rectangles([own]) for name, own in corners.items()}
    found = explorer.collect(modules, k=1, resolution=9, weights=(1, 1))
    assert found.table["name"].tolist() == ["small", "large"]
    x, y = np.meshgrid(found.landscapes["x1"], found.landscapes["x2"], indexing="ij")
    for values, ((a, b), (c, d)) in zip(found.landscapes.values, corners.values(), strict=True):
        assert values.any()
        np.testing.assert_allclose(
            values[0], np.min([x - a, y - b, c - x, d - y], axis=0).clip(0), atol=1e-12
        )


def test_modules_must_suit_each_other_and_the_settings():
    points = np.random.default_rng(0).random((20, 2))
    capped, whole = (explorer.function_rips(points, max_scale=cap).homology() for cap in (0.5, None))
    assert explorer.collect([capped, capped]).landscapes.attrs["max_scale"] == 0.5
    for samples, settings, words in [
        ([capped, whole], {}, "build all with one"),
        ([whole], {"function": "dtm"}, "function does not apply to a module"),
        ([whole, whole, explorer.function_rips(points, "dtm").homology()], {}, "the others are"),
        ([whole, explorer.function_rips(points).homology(0)], {}, "degrees run from 0 to 1"),
        ([whole], {"degree": 0}, "of degree 1, not 0"),
        (whole, {}, "list of samples"),
    ]:
        with pytest.raises(explorer.InputError, match=words):
            explorer.collect(samples, **settings)
