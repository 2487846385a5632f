"""Which column means what, in each instrument's export."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from explorer.errors import InputError
from explorer.formats.source import listed, shown

# Each pattern is matched against a name's key, with @ standing for x, y or z. The first wins.
COORDINATES = (
    "spatial@",  # AnnData
    "centroid@(?P<unit>[\u03bcu]m|px|microns?)?",  # QuPath
    "cell@position(?P<unit>microns?|pixels?)?",  # inForm
    "@centroid",  # Xenium or MCMICRO
    "center@global(?P<unit>px)",  # CosMx
    "center@",  # MERSCOPE
    "locationcenter@",  # CellProfiler
    "@(?P<unit>[\u03bcumnck]?m|px|microns?|pixels?)?",
)
HALO_CORNERS = ("xmin", "xmax", "ymin", "ymax")
CELL_TYPES = (
    "celltype", "phenotype", "classification", "class", "classifierlabel", "cellclass",
    "annotation", "cluster", "leiden", "type",
)  # fmt: skip
SLIDE = re.compile(r"(image|slide|sample|library|sheet)(name|id|number|location|filename|tag)?")
# These name separate pieces of tissue in some tables, and parts of one piece in others.
PERHAPS_SLIDE = re.compile(
    r"(region|roi|fov|core|section|slice|file|specimen|origident|patient|case|donor|subject|mouse|animal)"
    r"(name|id|number)?"
)
PATIENT = re.compile(r"(patient|case|donor|subject|mouse|animal)(name|id|number)?")
_UNITS = {"\u03bcm": "µm", "um": "µm", "micron": "µm", "pixel": "px"}


@dataclass(frozen=True)
class Coordinates:
    names: tuple[str, ...]
    unit: str = ""


def key(name: str) -> str:
    """A name without the case, spaces and punctuation that change from one save to the next."""
    name = name.replace("\\xb5", "µ")  # as Windows programs save it
    return re.sub(r"[\s_.:()\[\]]|(?<=\w)-(?=\w)", "", unicodedata.normalize("NFKC", name).lower())


def find(wanted: str, names: Sequence[str], file: str) -> str:
    """The column that the user means by `wanted`."""
    if wanted in names:
        return wanted
    matches = [name for name in names if key(name) in (key(wanted), key(f"column {wanted}"))]
    matches = matches or [name for name in names if key(re.sub(r"[(\[].*", "", name)) == key(wanted)]
    if len(matches) != 1:
        raise InputError(f"{file} has no column {shown(wanted)}. Its columns are {listed(matches or names)}.")
    return matches[0]


def coordinates(names: Iterable[str]) -> Coordinates | None:
    keys = {name: key(name) for name in names}
    for pattern in COORDINATES:
        by_unit: dict[str, dict[str, list[str]]] = {}
        for axis in "xyz":
            expression = re.compile(pattern.replace("@", axis))
            for name, text in keys.items():
                if match := expression.fullmatch(text):
                    unit = (match.groupdict().get("unit") or "").removesuffix("s")
                    by_unit.setdefault(_UNITS.get(unit, unit), {}).setdefault(axis, []).append(name)
        for unit, axes in by_unit.items():
            if "x" in axes and "y" in axes:
                found = tuple(name for names in axes.values() for name in names)
                # Only the user knows what to do with both X and x (one is often R's row number), or with
                # a z in another unit.
                stray_z = "z" not in axes and any("z" in other for other in by_unit.values())
                return None if stray_z or len(found) != len(axes) else Coordinates(found, unit)
    return None


def has_tiles(names: Iterable[str]) -> bool:
    """CosMx and MERSCOPE place every field of view in the coordinates of the whole slide."""
    return not {"centerxglobalpx", "centerx"}.isdisjoint(map(key, names))


def cell_type(names: Iterable[str]) -> str | None:
    keys = {key(name): name for name in names}
    return next((keys[wanted] for wanted in CELL_TYPES if wanted in keys), None)


def is_label(name: str) -> bool:
    """Whether a column names things, so that 1.1 and 1.10 are different values."""
    return bool(SLIDE.fullmatch(key(name)) or PERHAPS_SLIDE.fullmatch(key(name)))
