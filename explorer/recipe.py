"""All that makes a landscape: how a file is read, its filtration, and the grid.

Filtrations are imported only when their settings are asked for, so that a server can start its workers first.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import param

from explorer.settings import (
    Conditions,
    Counts,
    Names,
    Offset,
    OneOf,
    Shape,
    Sides,
    Transform,
    Weights,
    assign,
    column_name,
    formatted,
    made_often,
    parsed,
    positive,
    settings_of,
    with_tuples,
    written,
)

if TYPE_CHECKING:
    from xarray import DataArray

    from explorer.data import Dataset
    from explorer.filtrations import Declaration, Filtration
    from explorer.formats.tables.options import ReadOptions
    from explorer.modules import Module

BACKENDS = ("auto", "presentation", "gudhi")


def _declarations() -> Mapping[str, type["Declaration"]]:
    from explorer.filtrations import declarations

    return declarations()


class FiltrationKey(OneOf):
    def names(self) -> list[str]:
        return list(_declarations())


class Reading(param.Parameterized):
    coordinates: Any = Names(
        label="Coordinates", doc="The columns that hold each point's position, such as x,y."
    )
    slide: Any = column_name(
        "Slide column",
        "The column that says which slide each row is from, or none. By default it is recognised.",
    )
    cell_type: Any = column_name(
        "Cell type column",
        "The column that says what kind each cell is, or none. By default it is recognised.",
    )
    where: Any = Conditions(
        label="Row filter",
        doc="Keep only the rows where a column has a value, such as Celltype=CD8, where * stands for any "
        "text; or where it compares, such as x<1500 or Celltype!=Tumour.",
    )
    among: Any = Conditions(
        label="Drawn from",
        doc="The cells that chance draws from, such as region=tumour. The row filter then chooses the cells "
        "that are tested, among these.",
    )
    datatype: Any = param.String(
        None,
        label="The file holds",
        doc="What bare numbers are: points, points_fn, metric, metric_fn, bifiltration, firep, "
        "image, graph or series.",
    )
    sheet: Any = param.Parameter(None, label="Sheet", doc="The sheet of a workbook to read.")
    dimension: Any = param.Integer(
        None,
        bounds=(1, None),
        label="Dimension",
        doc="For a time series: how many samples make each point of its delay embedding; by default 3.",
    )
    delay: Any = param.Integer(
        None,
        bounds=(1, None),
        label="Delay",
        doc="For a time series: the step between those samples; by default about a quarter of its period.",
    )


class Placing(param.Parameterized):
    inside: Any = Shape(
        label="Only inside", doc="Keep only the points in this region: a GeoJSON file, WKT, or 0:100,0:50."
    )
    outside: Any = Shape(
        label="Leave out", doc="Leave out the points in this region, such as a fold or a tear."
    )
    length_unit: Any = param.String(
        None, label="Length unit", doc="The unit of the coordinates, such as µm, if the header does not say."
    )
    pixel_size: Any = positive(
        label="Pixel size",
        doc="The side of an image's pixel, in the table's unit. GeoJSON is then in pixels.",
    )
    offset: Any = Offset(label="Offset", doc="The table's X,Y at the image's top left corner.")
    transform: Any = Transform(
        label="Transform",
        doc="A,B,C,D,E,F, if the cell at (x, y) is at the image's pixel (Ax + By + C, Dx + Ey + F).",
    )


class Homology(param.Parameterized):
    filtration: Any = FiltrationKey(label="Kind", doc="How the data become a growing shape.")
    degree: Any = param.Integer(
        None, bounds=(0, None), label="Degree", doc="What to count: 0 for clusters, 1 for loops, 2 for voids."
    )
    backend: Any = param.Selector(
        objects=list(BACKENDS),
        label="Back end",
        doc="How barcodes are computed: from a presentation (fast), or by gudhi line by line.",
    )


class Nodes(param.Parameterized):
    k: Any = param.Integer(
        5,
        bounds=(1, None),
        label="Landscapes (k)",
        doc="How many landscapes to compute: the k-th measures the k-th most lasting feature.",
    )
    box: Any = Sides(label="Box", doc="The range to sample on each axis, such as 0:200,0:150.")
    resolution: Any = Counts(label="Resolution", doc="The number of grid nodes along each axis.")
    weights: Any = Weights(
        "fit",
        label="Weights",
        doc="How much a step on each axis counts, such as 1,0.5; fit follows the box's diagonal.",
    )


READING_SETTINGS, GRID_SETTINGS = tuple(settings_of(Reading)), tuple(settings_of(Nodes))
PLACING_SETTINGS = tuple(settings_of(Placing))
_GENERAL = settings_of(Reading) | settings_of(Placing) | settings_of(Homology) | settings_of(Nodes)


@cache
def _of_filtrations(kinds: tuple[type["Declaration"], ...]) -> dict[str, param.Parameter]:
    found: dict[str, param.Parameter] = {}
    for kind in kinds:
        found |= {name: setting for name, setting in settings_of(kind).items() if name not in found}
    return found


def filtration_settings() -> dict[str, param.Parameter]:
    """Those of every filtration. Where several have one name, the first filtration's speaks for all."""
    return _of_filtrations(tuple(_declarations().values()))


def all_settings() -> dict[str, param.Parameter]:
    """Every setting, in the order in which they are listed."""
    first = {name: _GENERAL[name] for name in (*READING_SETTINGS, *PLACING_SETTINGS, "filtration")}
    return first | filtration_settings() | _GENERAL


def settings_in(attrs: Mapping[Any, Any]) -> dict[str, Any]:
    """Those that a module or its landscapes record as in force."""
    return {name: attrs[name] for name in all_settings() if attrs.get(name) not in (None, {})}


def setting_called(name: str) -> param.Parameter | None:
    return _GENERAL[name] if name in _GENERAL else filtration_settings().get(name)


def parse_setting(name: str, text: str) -> Any:
    return parsed(all_settings()[name], text)


def format_setting(name: str, value: Any) -> str:
    """The text that `parse_setting` reads back to exactly `value`."""
    setting = setting_called(name)
    return written(value) if setting is None else formatted(setting, value)


@made_often
class Settings(Reading, Placing, Homology, Nodes):
    """The settings of the command line, as one value that does not change.

    Parameters
    ----------
    image : path, optional
        The picture that the cells were found in. Its file may give the size of a pixel.
    **given
        Any of `landscape-explorer compute --help`, with underscores for hyphens. None leaves a setting
        to the file, or to its default.
    """

    def __init__(self, *, image: str | Path | None = None, **given: Any) -> None:
        super().__init__()
        # It is no setting with a text form: an address must not name a file, nor a result hold a path.
        self.image = None if image is None else Path(image)
        if unknown := [name for name in given if setting_called(name) is None]:
            raise TypeError(
                f"There is no setting {unknown[0]!r}. The settings are {', '.join(all_settings())}."
            )
        given = {name: value for name, value in given.items() if value is not None or name == "weights"}
        for name in given.keys() & {"inside", "outside"}:
            if not (isinstance(given[name], str) and Shape.TEXT.fullmatch(given[name])):
                from explorer.formats.regions.shapes import region_of

                given[name] = region_of(given[name]).text
        for name in given.keys() & {"offset", "transform"}:
            given[name] = with_tuples(given[name].tolist() if hasattr(given[name], "tolist") else given[name])
        assign(self, {name: value for name, value in given.items() if name in _GENERAL})
        self._declared: dict[type, Declaration] = {}  # one serves all the samples of a kind
        self._own = {name: value for name, value in given.items() if name not in _GENERAL}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in filtration_settings():
            raise AttributeError(name)
        return self._own.get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if "_own" in vars(self) and not name.startswith("_"):
            raise AttributeError(f"Settings do not change; use settings.replace({name}=...).")
        super().__setattr__(name, value)

    @property
    def given(self) -> dict[str, Any]:
        """Those that are not at their defaults."""
        general = {name: getattr(self, name) for name in _GENERAL}
        changed = {
            name: value
            for name, value in general.items()
            if type(value) is not type(default := _GENERAL[name].default) or value != default
        }
        return changed | ({"image": self.image} if self.image else {}) | dict(sorted(self._own.items()))

    def replace(self, **changes: Any) -> "Settings":
        """A copy with these changes."""
        return Settings(**self.given | changes)

    def without(self, *names: str) -> "Settings":
        return Settings(**{name: value for name, value in self.given.items() if name not in names})

    @property
    def without_grid(self) -> "Settings":
        """Those that a module depends on."""
        if "_without_grid" not in vars(self):
            self._without_grid = self.without(*GRID_SETTINGS)
        return self._without_grid

    @property
    def of_table(self) -> "Settings":
        """Those that say what a file holds, whichever rows are chosen."""
        names = ("datatype", "sheet", "coordinates", "slide", "cell_type")
        return Settings(**{name: getattr(self, name) for name in names})

    @property
    def of_cells(self) -> "Settings":
        """Those that say which cells are read, and where they lie."""
        return self.without(
            *(name for name in self.given if name not in (*READING_SETTINGS, *PLACING_SETTINGS))
        )

    @property
    def reading(self) -> "ReadOptions":
        from explorer.formats.tables.options import ReadOptions

        return ReadOptions.of(self.given)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self.given == other.given

    def __hash__(self) -> int:
        return hash(tuple(self.given))

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{name}={value!r}' for name, value in self.given.items())})"

    __str__ = __repr__

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker that unpickles a declaration imports its file, and so learns of a user's own filtration.
        return _restored, (tuple(_declarations().values()), self.given)

    def read(self, path: Any) -> "Dataset | Filtration":
        """The data of a file or DataFrame, or the filtration that a file describes."""
        from explorer.formats import read

        return self.place(read(path, **{name: getattr(self, name) for name in READING_SETTINGS}))

    def place(self, data: Any) -> Any:
        """The data in the region that these settings keep, with their unit and their frame."""
        from explorer.formats.placing import placed

        return placed(data, image=self.image, **{name: getattr(self, name) for name in PLACING_SETTINGS})

    def filter(self, data: "Dataset | Filtration") -> "Filtration":
        """The filtration of `data`. Where a file describes one, these settings override the file's."""
        from explorer.data import Dataset
        from explorer.filtrations.builder import build, built, declared

        if not isinstance(data, Dataset):
            return build(data, self.filtration, **self._own)
        if type(data) not in self._declared:
            self._declared[type(data)] = declared(type(data), self.filtration, self._own)
        return built(self._declared[type(data)], data)

    def module(self, filtration: "Filtration") -> "Module":
        """Its homology, in this degree and by this back end."""
        return filtration.homology(self.degree, self.backend)

    def landscape(self, module: "Module") -> "DataArray":
        """Its landscapes, on this grid."""
        return module.landscape(self.k, self.box, self.resolution, self.weights)


def _restored(kinds: Iterable[type["Declaration"]], given: Mapping[str, Any]) -> Settings:
    for kind in kinds:
        kind.register()
    return Settings(**given)
