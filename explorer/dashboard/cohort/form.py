"""What to compare, and how."""

from collections.abc import Mapping
from typing import Any

import panel as pn

from explorer.dashboard.cohort.look import STYLESHEETS
from explorer.dashboard.workspace import UPLOADED
from explorer.filtrations import FUNCTIONS
from explorer.formats import Description, columns
from explorer.settings import FILTRATIONS, HELP, Settings, format_setting, parse_setting
from explorer.statistics.labels import NO_UNIT

DISCS = "the paper's discs"
PAIRINGS = {"Automatic": None, "Paired": True, "Not paired": False}
SEVERAL = "several files"
LABELS = {
    "where": "Keep rows where",
    "coordinates": "Coordinates",
    "max_scale": "Max scale",
    "degree": "Degree",
    "k": "k",
    "neighbours": "Neighbours",
    "bandwidth": "Bandwidth",
    "resolution": "Resolution",
    "box": "Box",
    "weights": "Weights",
}

OWN_HELP = {
    "source": "A table of many samples, several files of one each, or an experiment of the paper.",
    "files": "Hold Ctrl or Shift to choose more than one.",
    "labels": "A table whose first column names the files, beside columns called group and unit.",
    "sheet": HELP["sheet"],
    "sample": "The column that says which region or slide each row is from.",
    "group": "The column with the conditions to compare.",
    "unit": "Samples that share a value here are averaged, and count as one observation. Automatic takes a "
    "column that names patients, donors or mice.",
    "paired": "Whether a unit that is named in two groups is one and the same. Automatic takes it to be.",
    "p": "How differences at all nodes add up to one distance; ∞ takes the largest.",
    "level": "How often the intervals, bands and outlines should be right.",
    "permutations": "How many times the labels are shuffled; more allow a smaller p.",
    "seed": "The same seed gives the same shuffles, folds and subsamples.",
    "count": "How many points to keep of each sample.",
}


class Form(pn.viewable.Viewer):
    """A field that is left empty takes its default."""

    def __init__(self, uploader: Any) -> None:
        super().__init__()
        look: dict[str, Any] = {
            "sizing_mode": "stretch_width",
            "margin": (3, 4),
            "stylesheets": STYLESHEETS,
        }

        def select(name: str, **more: Any) -> pn.widgets.Select:
            return pn.widgets.Select(name=name, **look, **more)

        self.source = select("Data")
        self.files = pn.widgets.MultiSelect(name="Files, a sample each", size=6, visible=False, **look)
        self.labels = select("Sheet with each file's group and unit", visible=False)
        self.sheet = select("Sheet of the workbook", options={"Automatic": ""}, visible=False)
        self.sample, self.group = select("Sample column"), select("Group column")
        self.unit = select("Unit column")
        self.paired = select("Pairing", options=list(PAIRINGS))
        self.filtration = select(
            "Filtration", options={"Automatic": ""} | {name: name for name in FILTRATIONS}
        )
        self.function = select("Function")
        self.reverse = pn.widgets.Checkbox(name="Highest values enter first", **look)
        self.texts = {
            name: pn.widgets.TextInput(name=label, placeholder="automatic", **look)
            for name, label in LABELS.items()
        }
        self.texts["where"].placeholder = "column=value"
        self.p = select("Norm", options={"1": 1, "2": 2, "4": 4, "∞": float("inf")}, value=2)
        self.level = select("Confidence", options={"95%": 0.95, "99%": 0.99})
        self.permutations = pn.widgets.IntInput(name="Permutations", value=10_000, start=1, step=1000, **look)
        self.seed = pn.widgets.IntInput(name="Seed", value=0, start=0, **look)
        self.equal = pn.widgets.Checkbox(name="Subsample to equal counts", **look)
        self.count = pn.widgets.TextInput(
            name="Points to draw", placeholder="the smallest count", visible=self.equal, **look
        )
        self.skip = pn.widgets.Checkbox(name="Go on without samples that fail", **look)
        self.region: Any = None

        for name, sentence in OWN_HELP.items():
            getattr(self, name).description = sentence
        of_settings: dict[str, Any] = {**self.texts, "function": self.function, "filtration": self.filtration}
        for name, field in of_settings.items():
            field.description = HELP[name]

        def explained(checkbox: pn.widgets.Checkbox, sentence: str) -> pn.Row:
            return pn.Row(
                checkbox, pn.widgets.TooltipIcon(value=sentence, margin=0), sizing_mode="stretch_width"
            )

        def row(*fields: Any) -> pn.Row:
            return pn.Row(
                *(self.texts[f] if isinstance(f, str) else f for f in fields), sizing_mode="stretch_width"
            )

        def heading(text: str) -> pn.pane.HTML:
            return pn.pane.HTML(f"<h3>{text}</h3>", margin=(10, 4, 0, 4), stylesheets=look["stylesheets"])

        self._columns = pn.Column(
            row(self.sample, self.group),
            row(self.unit, self.paired),
            row("where", "coordinates"),
            sizing_mode="stretch_width",
        )
        self._layout = pn.Column(
            self.source, pn.Column(uploader, margin=4, sizing_mode="stretch_width"),
            self.files, self.labels, self.sheet, self._columns,
            heading("Landscapes"),
            row(self.function, self.filtration),
            explained(self.reverse, HELP["reverse"]), row("neighbours", "bandwidth", "max_scale"),
            row("degree", "k", "resolution"), row("box", "weights"),
            heading("Statistics"),
            row(self.p, self.level), row(self.permutations, self.seed),
            explained(self.equal, "Cut the samples to equal areas, and draw as many points from each."),
            self.count,
            explained(self.skip, "Leave out samples that cannot be computed; the result names them."),
            sizing_mode="stretch_width",
        )  # fmt: skip

    def __panel__(self) -> pn.Column:
        return self._layout

    def offer_sources(self, sources: Mapping[str, str]) -> None:
        own = {key: label for key, label in sources.items() if not key.startswith("sample:")}
        files = {
            label.removesuffix(UPLOADED) + UPLOADED * key.startswith("upload:"): key
            for key, label in own.items()
        }
        self.files.options = files
        self.labels.options = {"None: use folders or a column": ""} | files
        self.source.options = (
            {"The paper's noisy circles": "sample:noisy-circles", "The paper's curvature": DISCS}
            | files
            | ({"Several files…": SEVERAL} if len(files) > 1 else {})
        )

    def offer_columns(self, description: Description | None, sheet: str = "") -> None:
        """Fill the menus, and choose the columns whose names say what they are."""
        several = self.source.value == SEVERAL
        self.files.visible = self.labels.visible = several
        self._columns.visible = self.source.value != DISCS
        found = description or Description("table")
        sheets = {"Automatic": ""} | {name: name for name in found.sheets}
        self.sheet.param.update(options=sheets, value=sheet * (sheet in sheets), visible=len(sheets) > 2)
        names = {name: name for name in found.categories if not found.parts}
        by_key = {columns.key(name): name for name in names}
        group = next(
            (by_key[key] for key in ("group", "condition", "treatment") if key in by_key), found.cell_type
        )
        self.sample.param.update(options={"(each file)": ""} | names, value=names.get(found.slide or "", ""))
        self.group.param.update(
            options={"(folder or sheet)": ""} | names, value="" if several else group or ""
        )
        self.unit.param.update(options={"Automatic": "", "Each sample": NO_UNIT} | names, value="")
        self.paired.value = "Automatic"
        self.function.options = {"Automatic": ""} | {name: name for name in (*FUNCTIONS, *found.numeric)}

    def fill(self, settings: Settings, options: Mapping[str, Any]) -> None:
        for name, field in self.texts.items():
            value = getattr(settings, name)
            field.value = "" if value is None else format_setting(name, value)
        self.function.value, self.filtration.value = settings.function or "", settings.filtration or ""
        self.p.value, self.level.value = options.get("p", 2), options.get("level", 0.95)
        self.region, self.reverse.value = options.get("region"), False

    def settings(self) -> Settings:
        given = {
            name: parse_setting(name, text)
            for name, field in self.texts.items()
            if (text := (field.value or "").strip())
        }
        return Settings(
            sheet=self.sheet.value or None,
            function=self.function.value or None,
            filtration=self.filtration.value or None,
            reverse=self.reverse.value or None,
            **given,
        )

    def options(self) -> dict[str, Any]:
        count = (self.count.value or "").strip()
        return {
            "sample": self.sample.value or None,
            "group": self.group.value or None,
            "unit": self.unit.value or None,
            "paired": PAIRINGS[self.paired.value],
            "p": self.p.value,
            "level": self.level.value,
            "permutations": self.permutations.value,
            "seed": self.seed.value,
            "region": self.region,
            "equal_counts": self.equal.value and (int(count) if count.isdecimal() else count or True),
            "skip_failed": self.skip.value,
        }
