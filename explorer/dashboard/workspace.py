"""What one user may open, and where their work runs. Views reach files and heavy work through this alone."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import panel as pn
import param
from panel.custom import JSComponent

from explorer.dashboard import theme
from explorer.dashboard.server.identity import Identity
from explorer.dashboard.server.pool import Pool
from explorer.dashboard.server.storage import DataFolder, Uploads
from explorer.dashboard.server.worker import Job
from explorer.errors import InputError
from explorer.resources import ASSETS
from explorer.samples import SAMPLES
from explorer.settings import Settings

Result = TypeVar("Result")

ANYONE = Identity("browser:")
UPLOADED = " (uploaded)"


class DropZone(JSComponent):
    visit = param.String()

    _esm = (ASSETS / "upload.js").read_text(encoding="utf-8")


class Workspace:
    """A data set is named by a key: sample:NAME, file:NAME or upload:NAME@MARK.

    With no pool, work runs here. `changed` is called when uploads come or go.
    """

    def __init__(
        self,
        files: Sequence[Path] = (),
        settings: Settings | None = None,
        *,
        data: DataFolder | None = None,
        uploads: Uploads | None = None,
        pool: Pool | None = None,
        user: Identity = ANYONE,
        changed: Callable[[], object] = lambda: None,
    ) -> None:
        self._files = {Path(file).name: Path(file).absolute() for file in files}
        self._data, self._uploads, self._pool, self.user = data, uploads, pool, user
        first = f"file:{next(iter(self._files))}" if files else f"sample:{next(iter(SAMPLES))}"
        self.start = first, settings
        self._changed = changed

    def uploads(self) -> dict[str, Path]:
        listed = self._uploads.listed() if self._uploads else {}
        return {f"upload:{label}": path for label, path in listed.items()}

    def sources(self) -> dict[str, str]:
        files = [*self._files, *(self._data.names() if self._data else ())]
        return {
            **{f"sample:{key}": sample.title for key, sample in SAMPLES.items()},
            **{f"file:{name}": name for name in files},
            **{key: path.name + UPLOADED * (path.name in files) for key, path in self.uploads().items()},
        }

    def path(self, key: str) -> Path:
        kind, _, name = key.partition(":")
        path = None
        if kind == "sample" and name in SAMPLES:
            path = SAMPLES[name].path
        elif kind == "file":
            path = self._files.get(name) or (self._data.find(name) if self._data else None)
        elif kind == "upload":
            path = self.uploads().get(key)
        if path is None:
            raise InputError("That data set is not available to you here; choose another, or upload it.")
        return path

    def shareable(self, key: str) -> bool:
        return not key.startswith("upload:")

    def has_lost(self, keys: Iterable[str]) -> bool:
        """Whether any of these is an upload that is no longer there."""
        uploads = self.uploads()
        return any(not self.shareable(key) and key not in uploads for key in keys)

    def run(self, keys: Iterable[str], function: Callable[..., Result], *args: object) -> Result:
        """`function(*args)`, which reads the data sets `keys` or what came from them. Blocks."""
        if self._pool is None:
            return function(*args)
        keys, job = list(keys), Job(function, args)
        if self._uploads and not all(map(self.shareable, keys)):
            job = Job(function, args, self._uploads.cache, self._uploads.max_bytes)
        versions = tuple(
            (status.st_mtime_ns, status.st_size) for status in (self.path(key).stat() for key in keys)
        )
        return self._pool.run(job, self.user.owner, versions)

    def uploader(self, on_done: Callable[[str], None]) -> pn.viewable.Viewable:
        if self._uploads is None:
            return pn.Spacer(height=0, margin=0)
        zone = DropZone(
            visit=self.user.visit,
            stylesheets=[theme.stylesheet(), (ASSETS / "upload.css").read_text(encoding="utf-8")],
            sizing_mode="stretch_width",
            margin=0,
        )
        zone.on_msg(lambda event: on_done(str(event.data["key"])))
        zone.on_msg(lambda _: self._changed())
        return zone

    def remove_uploads(self) -> None:
        if self._uploads:
            self._uploads.remove()
            self._changed()
