"""Landscapes through netCDF and back, by our writer and by xarray's."""

from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import explorer
from explorer.samples import SAMPLES
from explorer.statistics import mean_landscape


@pytest.mark.parametrize(
    "write", [explorer.write_landscape, lambda landscape, path: landscape.to_netcdf(path)]
)
def test_a_reopened_landscape_is_measured_as_it_was(tmp_path, write):
    cloud = explorer.read(SAMPLES["nuclei"].path, where={"class": "DAB high"})
    module = explorer.function_rips(cloud, "gaussian", max_scale=70).homology(1)
    landscape = module.landscape(2, resolution=21, weights="fit")
    write(landscape, tmp_path / "a.nc")
    reopened = xr.load_dataarray(tmp_path / "a.nc")
    assert explorer.peaks(reopened) == explorer.peaks(landscape) != []
    assert explorer.distance(reopened, landscape) == 0
    assert explorer.integral(mean_landscape([reopened, landscape])) == pytest.approx(
        explorer.integral(landscape)
    )
    assert reopened.attrs["coordinate_columns"] == '["x (px)", "y (px)"]'
    assert np.shape(landscape.attrs["box"]) == (2, 2)
    with pytest.raises(explorer.InputError, match="same weights"):
        explorer.distance(reopened, module.landscape(2, landscape.attrs["box"], 21))
    write(reopened, tmp_path / "b.nc")
    assert xr.load_dataarray(tmp_path / "b.nc").identical(reopened)


def test_one_level_and_a_grid_of_counts_can_be_saved(tmp_path):
    module = explorer.rectangles([((0, 0), (2, 2))])
    for array in module.landscape(2).sel(k=1), module.hilbert_function():
        array.to_netcdf(tmp_path / "a.nc")
        assert xr.load_dataarray(tmp_path / "a.nc").equals(array)


def test_version_1_opens_and_is_measured():
    # The unit square's loop lives from 1 to √2.
    saved = xr.load_dataarray(Path(__file__).with_name("version1") / "landscape.nc")
    square = explorer.function_rips([(0, 0), (1, 0), (1, 1), (0, 1)], np.zeros(4)).homology(1)
    assert explorer.peaks(saved) == [(1, (1.2, 0.5), pytest.approx(0.2), False)]
    assert explorer.distance(saved, square.landscape(1, [(1, 1.4), (0, 1)], 3)) < 1e-15
