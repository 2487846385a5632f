"""A small cloud that keeps its filtration between stages, since making that is much of its time."""

from typing import NamedTuple

from explorer.data import PointCloud
from explorer.filtrations import Filtration, declarations
from explorer.recipe import Settings


class Filtered(NamedTuple):
    """The `filtration` is from before the samples' shared settings were chosen."""

    data: PointCloud
    filtration: Filtration

    def suits(self, shared: Settings) -> bool:
        given = ((name, getattr(shared, name)) for name in declarations()[self.filtration.name].shared)
        return all(value is None or value == self.filtration.settings.get(name) for name, value in given)
