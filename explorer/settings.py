"""Every setting under its one name, with its one text form, and the way from a file to a landscape.

The library is imported only when it is used, so that `--help` can read this file at no cost.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.errors import InputError

if TYPE_CHECKING:
    from xarray import DataArray

    from explorer.datasets import Dataset
    from explorer.filtrations import Filtration
    from explorer.modules import Module

FILTRATIONS = ("function-rips", "degree-rips", "cubical", "density-surface")
BACKENDS = ("auto", "presentation", "gudhi")

HELP = {
    "coordinates": "The columns that hold each point's position, such as x,y.",
    "where": "Keep only the rows where a column has a value, such as Celltype=CD8; * stands for any text.",
    "datatype": "What bare numbers stand for: points, points_fn, metric, metric_fn, bifiltration, firep or "
    "image.",
    "sheet": "The sheet of a workbook to read.",
    "filtration": f"How the data become a growing shape: {', '.join(FILTRATIONS)}.",
    "function": "What orders the points: a column, or codensity, dtm, gaussian, balldensity or eccentricity.",
    "reverse": "Let the points with the highest function values enter first.",
    "neighbours": "How many nearby points codensity and distance to measure look at.",
    "bandwidth": "How far the Gaussian and ball densities reach, in the data's units.",
    "power": "The exponent with which eccentricity averages distances.",
    "max_scale": "The longest distance at which points are joined. By default there is no cap.",
    "degree_step": "Round degree-Rips' neighbour counts down to multiples of this; 1 is exact.",
    "degree": "What to count: 0 for clusters, 1 for loops, 2 for voids.",
    "backend": "How barcodes are computed: from a presentation (fast), or by gudhi line by line.",
    "k": "How many landscapes to compute: the k-th measures the k-th most lasting feature.",
    "box": "The range to sample on each axis, such as 0:200,0:150.",
    "resolution": "The number of grid nodes along each axis.",
    "weights": "How much a step on each axis counts, such as 1,0.5; fit follows the box's diagonal.",
}


@dataclass(frozen=True)
class Settings:
    """None leaves a setting to the file, or to its default."""

    coordinates: tuple[str, ...] | None = None
    where: Mapping[str, Any] | None = None
    datatype: str | None = None
    filtration: str | None = None
    function: str | tuple[str, ...] | None = None
    reverse: bool | tuple[bool, ...] | None = None
    neighbours: int | None = None
    bandwidth: float | None = None
    power: float | None = None
    max_scale: float | None = None
    degree_step: int | None = None
    degree: int | None = None
    backend: str = "auto"
    k: int = 5
    box: tuple[tuple[float, float], ...] | None = None
    resolution: int | tuple[int, ...] | None = None
    weights: str | tuple[float, ...] = "fit"
    sheet: str | None = None

    def read(self, path: str | Path) -> "Dataset | Filtration":
        from explorer.formats import read

        return read(path, **{name: getattr(self, name) for name in READING_SETTINGS})

    def filter(self, data: "Dataset | Filtration") -> "Filtration":
        """The filtration of `data`. Where a file describes one, these settings override the file's."""
        from explorer.filtrations import build

        given = {name: getattr(self, name) for name in FILTRATION_SETTINGS}
        return build(data, **{name: value for name, value in given.items() if value is not None})

    def module(self, filtration: "Filtration") -> "Module":
        return filtration.homology(
            filtration.default_degree if self.degree is None else self.degree, self.backend
        )

    def landscape(self, module: "Module") -> "DataArray":
        return module.landscape(self.k, self.box, self.resolution, self.weights)


NAMES = tuple(field.name for field in fields(Settings))
READING_SETTINGS = ("coordinates", "where", "datatype", "sheet")
FILTRATION_SETTINGS = NAMES[NAMES.index("filtration") : NAMES.index("degree")]


def _split(text: str) -> list[str]:
    """At commas; as in a CSV file, double quotes keep a name with a comma whole."""
    import csv

    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True))]


def _join(items: Any) -> str:
    return ",".join('"' + item.replace('"', '""') + '"' if set(item) & set(',"') else item for item in items)


def _one_or_many(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def parse_all(text: str) -> Any:
        items = tuple(map(parse, _split(text)))
        return items[0] if len(items) == 1 else items

    return parse_all


def _where(text: str) -> dict[str, Any]:
    values: dict[str, list[str]] = {}
    for condition in _split(text):
        column, value = condition.split("=", 1) if not condition.startswith("=") else condition.rsplit("=", 1)
        values.setdefault(column.strip(), []).append(value.strip())
    return {column: wanted[0] if len(wanted) == 1 else wanted for column, wanted in values.items()}


def _side(text: str) -> tuple[float, float]:
    low, high = text.split(":")
    return float(low), float(high)


def _one_of(choices: tuple[str, ...]) -> tuple[Callable[[str], str], str]:
    return lambda text: choices[choices.index(text.lower().replace("_", "-"))], "one of " + ", ".join(choices)


_PARSERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "coordinates": (lambda text: tuple(_split(text)), "column names, such as x,y"),
    "where": (_where, "COLUMN=VALUE, such as Celltype=CD8"),
    "datatype": (str, "a kind of data"),
    "sheet": (str, "the name of a sheet"),
    "filtration": _one_of(FILTRATIONS),
    "function": (_one_or_many(str), "the name of a column or a built-in function"),
    "reverse": (_one_or_many(lambda text: bool(("false", "true").index(text.lower()))), "true or false"),
    "neighbours": (int, "a whole number"),
    "bandwidth": (float, "a number"),
    "power": (float, "a number"),
    "max_scale": (float, "a number, or inf"),
    "degree_step": (int, "a whole number"),
    "degree": (int, "a whole number"),
    "backend": _one_of(BACKENDS),
    "k": (int, "a whole number"),
    "box": (lambda text: tuple(map(_side, _split(text))), "LOW:HIGH for each axis, such as 0:200,0:150"),
    "resolution": (_one_or_many(int), "a whole number"),
    "weights": (
        lambda text: "fit" if text.lower() == "fit" else tuple(map(float, _split(text))),
        "fit, or a number for each axis, such as 1,0.5",
    ),
}


def parse_setting(name: str, text: str) -> Any:
    import csv

    parse, form = _PARSERS[name]
    try:
        if text.strip():
            return parse(text.strip())
    except (ValueError, csv.Error):
        pass
    raise InputError(f"{name} must be {form}, not {text!r}.")


def format_setting(name: str, value: Any) -> str:
    """The text that `parse_setting` reads back to exactly `value`."""

    def word(item: Any) -> str:
        if isinstance(item, bool):
            return str(item).lower()
        return repr(float(item)).removesuffix(".0") if isinstance(item, float) else str(item)

    def many(item: Any) -> Any:
        return item if isinstance(item, list | tuple) else [item]

    if name == "sheet":
        return str(value)
    if name == "where":
        return _join(f"{column}={word(item)}" for column, wanted in value.items() for item in many(wanted))
    if name == "box":
        return ",".join(f"{word(low)}:{word(high)}" for low, high in value)
    return _join(map(word, many(value)))
