"""The array that a module gives, and its form in netCDF."""

import json
from typing import Any

import numpy as np
from xarray import DataArray

from explorer.landscapes.attributes import described, stored_names

NETCDF_VERSION = 2


def for_netcdf(array: DataArray) -> DataArray:
    """netCDF's attributes are text or flat numbers, and it gives one called `coordinates` a meaning."""
    settings = described(array, NETCDF_VERSION)
    attrs: dict[str, Any] = {"settings": json.dumps(settings)}
    for key, value in settings.items():
        if key in ("weights", "max_scale"):
            attrs[key] = np.asarray(value, float)
        elif type(value) in (float, str) or (type(value) is int and abs(value) < 2**31):
            attrs[key] = value
        elif value is not None:
            attrs["coordinate_columns" if key == "coordinates" else key] = json.dumps(value)
    names = stored_names(array, r"[^A-Za-z0-9_]")
    coords: dict[Any, Any] = {name: nodes.values for name, nodes in array.coords.items() if not nodes.ndim}
    for name, dimension in zip(names, array.dims, strict=True):
        coords[name] = name, array[dimension].values, {"long_name": str(dimension)} | array[dimension].attrs
    return DataArray(array.values, coords, names, array.name or "landscape", attrs)


class Landscape(DataArray):
    """A DataArray whose `attrs` keep their Python form, such as a box of pairs, and can still be saved."""

    __slots__ = ()

    def to_netcdf(self, *arguments: Any, **options: Any) -> Any:
        return for_netcdf(self).to_netcdf(*arguments, **options)
