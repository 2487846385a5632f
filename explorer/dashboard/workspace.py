"""What one user may open, and where their work runs."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import panel as pn

from explorer.errors import InputError
from explorer.samples import SAMPLES
from explorer.settings import Settings

Result = TypeVar("Result")


class Workspace:
    def __init__(self, files: Sequence[Path] = (), settings: Settings | None = None) -> None:
        self._paths = {f"sample:{key}": sample.path for key, sample in SAMPLES.items()}
        self._labels = {f"sample:{key}": sample.title for key, sample in SAMPLES.items()}
        for file in map(Path, files):
            self._paths[f"file:{file.name}"] = file
            self._labels[f"file:{file.name}"] = file.name
        self.start = (f"file:{Path(files[0]).name}" if files else next(iter(self._paths)), settings)
        self._folder = Path(tempfile.mkdtemp())
        weakref.finalize(self, shutil.rmtree, self._folder, True)

    def sources(self) -> dict[str, str]:
        return dict(self._labels)

    def path(self, key: str) -> Path:
        if key not in self._paths:
            raise InputError("That data set is not available here; choose another.")
        return self._paths[key]

    def shareable(self, key: str) -> bool:
        return not key.startswith("upload:")

    def run(self, keys: Iterable[str], function: Callable[..., Result], *args: Any) -> Result:
        return function(*args)

    def uploader(self, on_done: Callable[[str], None]) -> pn.viewable.Viewable:
        dropper = pn.widgets.FileInput()

        def keep(_: object) -> None:
            name = Path(str(dropper.filename)).name
            dropper.save(str(self._folder / name))
            self._paths[f"upload:{name}"], self._labels[f"upload:{name}"] = self._folder / name, name
            on_done(f"upload:{name}")

        dropper.param.watch(keep, "value")
        return dropper

    def remove_uploads(self) -> None:
        for key in [key for key in self._paths if key.startswith("upload:")]:
            self._paths.pop(key).unlink()
            del self._labels[key]
