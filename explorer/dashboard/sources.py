"""The data sets that a tab can name: those of its workspace, and in a notebook the one in hand."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from explorer.samples import SAMPLES, Sample

if TYPE_CHECKING:
    from explorer.dashboard.workspace import Workspace

Result = TypeVar("Result")

GIVEN = "given"
# After a sample's key, this names the sample's second file.
OTHER = "~other"


def sample_of(key: str) -> Sample | None:
    kind, _, name = key.removesuffix(OTHER).partition(":")
    return SAMPLES.get(name) if kind == "sample" else None


class Sources:
    def __init__(self, workspace: "Workspace", given: Any = None) -> None:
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

    def version(self, key: str) -> tuple[object, ...]:
        """Differs once the file has been replaced."""
        place = self.locate(key)
        return (key, place.stat().st_mtime_ns, place.stat().st_size) if isinstance(place, Path) else (key,)

    def run(self, keys: Iterable[str], function: Callable[..., Result], *args: Any) -> Result:
        return self.workspace.run([key.removesuffix(OTHER) for key in keys], function, *args)
