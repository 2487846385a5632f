"""The fields of the settings form: which ones this data set has, and what they offer."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from explorer.dashboard.config import HELP
from explorer.dashboard.frame import GUDHI_RESOLUTION
from explorer.dashboard.sources import OTHER, sample_of
from explorer.dashboard.state import GRID_SETTINGS, PREFIXES, State
from explorer.dashboard.study import Study
from explorer.datasets import Dataset, Image, MetricSpace, PointCloud
from explorer.errors import InputError
from explorer.filtrations import FUNCTIONS, Filtration
from explorer.formats import Description, describe
from explorer.formats.selection import EVERY
from explorer.modules import Module, Presentation
from explorer.settings import BACKENDS, Settings, format_setting
from explorer.settings import HELP as SETTINGS_HELP

Field = dict[str, Any]
Options = Iterable[tuple[str, str]]

FUNCTION_NAMES = {"dtm": "distance to measure", "gaussian": "Gaussian density", "balldensity": "ball density"}
FILTRATIONS = {
    "function-rips": "function-Rips",
    "degree-rips": "degree-Rips",
    "density-surface": "density surface",
}
DATATYPES = {
    "metric": "distances",
    "metric_fn": "distances with a function",
    "points_fn": "points with a function",
}
DEGREES = {"0": "0: clusters", "1": "1: loops", "2": "2: voids"}


def description_of(place: Any, settings: Settings) -> Description:
    if isinstance(place, MetricSpace):
        numeric = tuple(name for name, column in place.columns.items() if column.dtype.kind == "f")
        return Description("matrix", numeric=numeric)
    if isinstance(place, np.ndarray | list):
        return Description("matrix")
    if isinstance(place, Dataset | Filtration | Module):
        return Description("filtration")
    return describe(place, settings.datatype, settings.sheet, settings.coordinates)


def _columns(state: State, side: int, description: Description) -> dict[str, str | None]:
    """The slide and cell type columns: the user's choice, or the recognised ones."""
    chosen = {name: getattr(state, PREFIXES[side] + name) for name in ("slide", "cell_type")}
    return {
        name: column if column in description.categories else getattr(description, name)
        for name, column in chosen.items()
    }


def _inner_slide(description: Description, where: Mapping[str, Any]) -> str | None:
    """The column that cuts the chosen slide up again."""
    chosen = where.get(description.slide or "")
    return description.within.get(chosen) if isinstance(chosen, str) else None


def require_choices(state: State, side: int, description: Description) -> None:
    """The reader asks these too, but in the command line's words, and not of the user's slide column."""
    settings = state.sides[side][1]
    if description.kind == "workbook":
        raise InputError(f"This workbook has {len(description.sheets):,} sheets. Choose one under Sheet.")
    if description.datatypes and not description.datatype:
        raise InputError("This file does not say what its numbers are. Choose under The file holds.")
    if (
        description.kind == "table"
        and description.numeric
        and not (settings.coordinates or description.coordinates)
    ):
        raise InputError("Which columns hold the positions? Tick them under Coordinates, and press Apply.")
    roles, where = _columns(state, side, description), settings.where or {}
    column = roles["slide"]
    if description.parts and not where and len(parts := description.categories[str(column)]) > 1:
        raise InputError(f"This file holds {len(parts):,} {column}s. Choose one under {str(column).title()}.")
    # A condition on a patient, say, may leave one slide; the reader finds out.
    chosen = column in where or (column == description.slide and bool(where.keys() - {roles["cell_type"]}))
    if column is not None and not chosen and len(slides := description.categories[column]) > 1:
        raise InputError(
            f"This table holds {len(slides):,} slides, named in its column {column}. Choose one under Slide."
        )
    if (inner := _inner_slide(description, where)) and not where.keys() - set(roles.values()):
        raise InputError(
            f"These rows hold several slides, named in column {inner}. Choose one under {inner}."
        )


def _short(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(
            ":".join(map(_short, item)) if isinstance(item, tuple) else _short(item) for item in value
        )
    return f"{float(f'{value:.4g}'):g}" if isinstance(value, float) else str(value)


class _Form:
    def __init__(self, state: State, description: Description, study: Study | None) -> None:
        self.state, self.description, self.study = state, description, study
        self.settings = state.sides[state.side][1]
        self.in_force: Mapping[str, Any] = study.module.settings if study else {}
        self.where = dict(self.in_force.get("where") or self.settings.where or {})

    def value(self, name: str, default: Any = None) -> Any:
        given = getattr(self.settings, name)
        return self.in_force.get(name, default) if given is None else given

    def field(self, kind: str, name: str, label: str, value: str | None = None, **more: Any) -> Field:
        key = name if name in GRID_SETTINGS else PREFIXES[self.state.side] + name
        text = self.state.text(key) if value is None else value
        return {
            "kind": kind,
            "name": key,
            "label": label,
            "help": HELP.get(name) or SETTINGS_HELP[name],
            "value": text,
            **more,
        }

    def text(self, name: str, label: str, default: Any = None, **more: Any) -> Field:
        """Empty, it shows the value in force."""
        shown = self.in_force.get(name) if default is None else default
        return self.field("text", name, label, placeholder="auto" if shown is None else _short(shown), **more)

    def select(self, name: str, label: str, options: Options, value: str, **more: Any) -> Field:
        options = list(options)
        if value not in dict(options):
            options.insert(0, (value, value or ("auto" if name == "degree" else "Choose…")))
        return self.field("select", name, label, value, options=options, **more)

    def data(self) -> list[Field]:
        description, fields = self.description, []
        if len(description.sheets) > 1 or self.settings.sheet:
            asking = description.kind == "workbook"
            options = [("", "Automatic")] * (not asking) + [(name, name) for name in description.sheets]
            fields.append(
                self.select("sheet", "Sheet", options, self.settings.sheet or "", wide=True, wanted=asking)
            )
        if description.datatypes:
            options = [(name, DATATYPES.get(name, name)) for name in description.datatypes]
            fields.append(
                self.select(
                    "datatype",
                    "The file holds",
                    options,
                    description.datatype or "",
                    wide=True,
                    wanted=not description.datatype,
                )
            )
        if description.kind in ("table", "image"):
            chosen = (
                self.in_force.get("coordinates") or self.value("coordinates") or description.coordinates or ()
            )
            label = "Channels" if description.kind == "image" else "Coordinates"
            options = [(name, name) for name in description.numeric]
            chosen = [name for name in chosen if name in description.numeric]
            fields.append(
                self.field(
                    "checklist",
                    "coordinates",
                    label,
                    ", ".join(chosen) or "Choose…",
                    options=options,
                    chosen=chosen,
                    wide=True,
                    wanted=not chosen,
                )
            )
        if description.parts:
            part = str(description.slide)
            fields.append({**self.values("part", part.title(), part), "wide": True, "help": HELP["part"]})
        elif description.kind == "table":
            columns = _columns(self.state, self.state.side, description)
            if columns["slide"]:
                fields += self.rows("slide", "Slide", columns["slide"])
            if (inner := _inner_slide(description, self.where)) and inner not in columns.values():
                fields.append({**self.values("inner_slide", inner, inner), "wide": True})
            if set(description.categories) - {columns["slide"]}:
                fields += self.rows("cell_type", "Cell type", columns["cell_type"])
            if fields[-1]["kind"] == "select":
                fields.append(self.text("where", "Row filter", "all rows", wide=True))
        return fields

    def rows(self, role: str, label: str, column: str | None) -> list[Field]:
        """A menu of columns, and one of that column's values."""
        others = {name: value for name, value in self.where.items() if name != column}
        # A column that is no longer the slide's must not be asked about again.
        released = (
            {**others, column: EVERY} if role == "slide" and column == self.description.slide else others
        )
        also = {PREFIXES[self.state.side] + "where": format_setting("where", released)}
        names = [(name, name) for name in self.description.categories]
        chooser = self.select(
            role,
            f"{label} column" if column else "Choose rows by",
            names,
            column or "",
            also=also,
            wide=not column,
        )
        return [chooser] if column is None else [chooser, self.values(role, label, column)]

    def values(self, role: str, label: str, column: str) -> Field:
        """A menu of a column's values, whose choices are whole `where` settings."""
        where = self.where
        others = {name: value for name, value in where.items() if name != column}
        counts = self.description.categories[column]
        options = [
            (format_setting("where", {**others, column: value}), f"{value or '(empty)'} ({count:,})")
            for value, count in counts.items()
        ]
        if role == "cell_type":
            options.insert(0, (format_setting("where", others), "All"))
        elif role != "part":
            options.append((format_setting("where", {**others, column: EVERY}), "All, pooled"))
        value = format_setting("where", {**others, column: where[column]} if column in where else others)
        if value not in dict(options):
            options.insert(0, (value, _short(where[column]) if column in where else "Choose…"))
        values = self.select(
            "where",
            label,
            options,
            value,
            wanted=role != "cell_type" and column not in where and not self.study,
        )
        return {**values, "id": f"{PREFIXES[self.state.side]}{role}_value"}

    def filtration(self) -> list[Field]:
        data = self.study.dataset if self.study else None
        if self.description.kind == "image" or isinstance(data, Image):
            return [self.reverse()]
        if self.description.kind in ("filtration", "workbook") and data is None:
            return []
        kind = self.value("filtration", "function-rips")
        flat = data is None or (isinstance(data, PointCloud) and data.points.shape[1] <= 2)
        options = [(name, label) for name, label in FILTRATIONS.items() if flat or name != "density-surface"]
        fields = [self.select("filtration", "Kind", options, kind, wide=kind == "density-surface")]
        if kind != "density-surface":
            cap = self.in_force.get("max_scale", np.inf)
            fields.append(self.text("max_scale", "Max scale", "no cap" if cap == np.inf else cap))
        else:
            fields.append(self.text("bandwidth", "Greatest bandwidth", wide=True, help=HELP["bandwidths"]))
        if kind == "degree-rips":
            fields.append(self.text("degree_step", "Degree step"))
        return fields + (self.functions() if kind == "function-rips" else [])

    def functions(self) -> list[Field]:
        """A menu for each function, and one to add another."""
        given = self.value("function", "codensity")
        chosen = [given] if isinstance(given, str) else list(given)
        data = self.study.dataset if self.study else None
        columns = self.description.numeric or [
            name for name, column in getattr(data, "columns", {}).items() if column.dtype.kind == "f"
        ]
        names = {name: FUNCTION_NAMES.get(name, name) for name in FUNCTIONS} | {
            name: name for name in columns
        }
        prefix, fields = PREFIXES[self.state.side], []
        for i in range(len(chosen) + 1):

            def replaced(*items: str, i: int = i) -> str:
                return format_setting("function", [*chosen[:i], *items, *chosen[i + 1 :]])

            options = [
                (replaced(name), label)
                for name, label in names.items()
                if name not in chosen[:i] + chosen[i + 1 :]
            ]
            if i:
                options.insert(0, (replaced(), "None"))
            menu = self.select(
                "function",
                "Add a function" if i == len(chosen) else f"Function {i + 1}" if i else "Function",
                options,
                format_setting("function", chosen),
            )
            fields.append({**menu, "id": f"{prefix}function_{i + 1}", "help": HELP["more"]} if i else menu)
        used = dict.fromkeys(FUNCTIONS[name].setting for name in chosen if name in FUNCTIONS)
        return [
            *fields[:-1],
            *(self.text(name, name.capitalize()) for name in used),
            self.reverse(),
            {**fields[-1], "wide": True},
        ]

    def reverse(self) -> Field:
        value = self.value("reverse", False)
        if np.ndim(value) and len(set(value)) > 1:
            return self.text("reverse", "High values first")
        return self.field("check", "reverse", "High values first", str(bool(np.all(value))).lower())

    def homology(self) -> list[Field]:
        degree = self.select("degree", "Degree", DEGREES.items(), str(self.value("degree", "")))
        used = self.in_force.get("backend") if self.settings.backend == "auto" else None
        backends = [
            (name, f"auto: {used}" if name == "auto" and used == "gudhi" else name) for name in BACKENDS
        ]
        return [degree, self.select("backend", "Back end", backends, self.settings.backend)]

    def grid(self) -> list[Field]:
        module = self.study.module if self.study else None
        resolution = module and (
            module.default_resolution if isinstance(module, Presentation) else GUDHI_RESOLUTION
        )
        box = module.default_box() if module and len(self.state.sides) == 1 else None
        return [
            self.text("k", "Landscapes (k)", 5),
            self.text("resolution", "Resolution", resolution),
            self.text("box", "Box", box, wide=True),
        ]


def form_message(
    state: State, labels: Mapping[str, str], description: Description | None, study: Study | None
) -> list[dict[str, Any]]:
    """The sections of the form, the first of which stands above the drop zone."""
    form = _Form(state, description or Description("filtration"), study)
    comparing, sample = len(state.sides) > 1, sample_of(state.source)

    def shared(kind: str, name: str, label: str, options: Options) -> Field:
        value, options = state.text(name), list(options)
        if value not in dict(options):
            options.append((value, "Its second module" if value.endswith(OTHER) else "Not available"))
        return {
            "kind": kind,
            "name": name,
            "label": label,
            "help": HELP[name],
            "value": value,
            "options": options,
            "wide": True,
        }

    others = {"": "Nothing", state.source: "The same data, other settings"}
    if sample and sample.other:
        others[state.source + OTHER] = "The sample's second file"
    others |= {key: label for key, label in labels.items() if key not in others}
    comparison = [
        shared("select", "other_source", "Beside it (B)" if comparing else "Compare with", others.items())
    ]
    if comparing:
        comparison.append(shared("segments", "side", "", [("0", "Settings of A"), ("1", "Settings of B")]))
    sections = [
        ("", comparison),
        ("Data", form.data()),
        ("Filtration", form.filtration()),
        ("Landscape", form.homology() + form.grid()),
    ]
    source = shared("select", "source", "Data set (A)" if comparing else "Data set", labels.items())
    return [{"title": title, "fields": fields} for title, fields in [("", [source]), *sections] if fields]
