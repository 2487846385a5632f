"""Everything that the user has chosen in Compare groups, and its text form."""

from collections.abc import Callable, Mapping
from typing import Any, Self
from urllib.parse import urlencode

import param

from explorer.dashboard.changes import setting_text, with_change, with_text
from explorer.errors import InputError
from explorer.experiments import paper
from explorer.filtrations.declaration import declarations
from explorer.recipe import Settings, all_settings, filtration_settings, setting_called
from explorer.settings import Names, assign, formatted, parsed, settings_of
from explorer.statistics.choices import Gathering, Labelling, Testing

DISCS = "discs"
SEVERAL = "several"
CIRCLES = "sample:noisy-circles"
NO_COLUMN = "(none)"
PREFIX = "groups."  # of its names in the address
LAYERS = {"mean": "Mean", "lower": "Lower edge of band", "upper": "Upper edge of band"}
# These choose what is shown of a result, and call for no new one.
OF_DISPLAY = {"region", "region_k", "pair", "layer"}
PRESETS: dict[str, dict[str, Any]] = {
    CIRCLES: {"settings": paper.CIRCLES.replace(resolution=(61, 31)), **paper.CIRCLES_OPTIONS},
    DISCS: {"settings": paper.DISCS},
}


class CohortState(Labelling, Gathering, Testing):
    """A column that is None is guessed from its name; NO_COLUMN says that there is none."""

    source = param.String(doc="A data set's key, DISCS or SEVERAL.")
    files: Any = Names(doc="The keys of the samples, if there are several files.")
    labels: Any = param.String(None, doc="The key of the sheet that labels them.")
    settings = param.ClassSelector(class_=Settings, default=Settings(), instantiate=False)
    pair = param.Integer(0, bounds=(0, None), doc="The pair of groups on show.")
    layer: Any = param.Selector(objects=list(LAYERS))
    compared = param.Boolean(False, doc="Whether the result is that of these choices.")

    @classmethod
    def opened(cls, source: str, settings: Settings | None = None) -> Self:
        """The paper's cohorts come with their settings, and are compared at once."""
        if source in PRESETS:
            return cls(source=source, compared=True, **PRESETS[source])
        return cls(source=source, settings=settings or Settings())

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        state = cls.opened(query[PREFIX + "source"])
        for name in _text_names():
            if PREFIX + name in query:
                state._write(name, query[PREFIX + name])
        return state

    def to_query(self) -> str:
        start = self.opened(self.source)
        changed = [name for name in _text_names() if name == "source" or self.text(name) != start.text(name)]
        return urlencode({PREFIX + name: self.text(name) for name in changed}, safe=",:@")

    @property
    def sample_keys(self) -> list[str]:
        if self.source == SEVERAL:
            return [key for key in self.files or () if key != self.labels]
        return [] if self.source == DISCS else [self.source]

    @property
    def sheet_keys(self) -> list[str]:
        return [self.labels] if self.labels and self.source == SEVERAL else []

    def changed(self, texts: Mapping[str, str]) -> Self:
        """A copy with these values. Among the user's own files, a change of data keeps the other choices."""
        source = texts.get("source", self.source)
        fresh = source != self.source and bool(PRESETS.keys() & {source, self.source})
        state = self.opened(source) if fresh else type(self)(**self.param.values())
        for name, text in texts.items():
            state._write(name, text, with_change)
        if not fresh and not texts.keys() <= OF_DISPLAY:
            state.compared = False
        if "filtration" in texts and (kind := declarations().get(state.settings.filtration)):
            foreign = filtration_settings().keys() - settings_of(kind).keys()
            state.settings = state.settings.replace(**dict.fromkeys(foreign))
        return state

    def text(self, name: str) -> str:
        if setting_called(name):
            return setting_text(self.settings, name)
        return formatted(CohortState.param[name], getattr(self, name))

    def _write(
        self, name: str, text: str, write: Callable[[Settings, str, str], Settings] = with_text
    ) -> None:
        if name not in _text_names():
            raise InputError(f"There is no setting called {name!r}.")
        if setting_called(name):
            self.settings = write(self.settings, name, text)
        else:
            setting = CohortState.param[name]
            assign(self, {name: parsed(setting, text) if text.strip() else setting.default})


def _text_names() -> list[str]:
    return [*(name for name in settings_of(CohortState) if name != "settings"), *all_settings()]
