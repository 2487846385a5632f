"""The data sets that a tab can name: those of its workspace, and in a notebook the one in hand."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from explorer.dashboard.workspace import Result, Workspace
from explorer.samples import SAMPLES, Sample

GIVEN = "given"
# After a sample's key, this names the sample's second file.
OTHER = "~other"


def sample_of(key: str) -> Sample | None:
    kind, _, name = key.removesuffix(OTHER).partition(":")
    return SAMPLES.get(name) if kind == "sample" else None


class Sources:
    def __init__(self, workspace: Workspace, given: Any = None) -> None:
        self.workspace, self.given = workspace, given

    def labels(self) -> dict[str, str]:
        labels = {} if self.given is None else {GIVEN: "Your data"}
        return labels | self.workspace.sources()

    def locate(self, key: str) -> Any:
        """A path, or the object given in a notebook."""
        sample = sample_of(key)
        if key == GIVEN and self.given is not None:
            return self.given
        if sample and sample.other and key.endswith(OTHER):
            return sample.other
        return self.workspace.path(key)

    def in_code(self, key: str) -> Any:
        """As `locate`, with a user's file as the text that a program would name it by."""
        is_file = isinstance(place := self.locate(key), Path) and not sample_of(key)
        return self.workspace.path_in_code(key) if is_file else place

    def version(self, key: str) -> tuple[object, ...]:
        """Differs once the file has been replaced."""
        place = self.locate(key)
        return (key, place.stat().st_mtime_ns, place.stat().st_size) if isinstance(place, Path) else (key,)

    def run(self, keys: Iterable[str], function: Callable[..., Result], *args: Any) -> Result:
        return self.workspace.run([key.removesuffix(OTHER) for key in keys], function, *args)
