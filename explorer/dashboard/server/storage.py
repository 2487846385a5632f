"""The files that users may open: a shared folder's, and each user's own uploads."""

import hashlib
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path, PurePosixPath

from explorer.errors import InputError
from explorer.formats.source import SUFFIXES
from explorer.resources import private_folder

MOST_LISTED = 5_000
LISTING_SECONDS = 3
# A user's uploads together may take this many times the limit on one.
QUOTA = 10


class DataFolder:
    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._listed: tuple[float, list[str]] = (-LISTING_SECONDS, [])

    def find(self, name: str) -> Path | None:
        """The file, if it is neither hidden nor, once links are followed, outside the folder."""
        try:
            path = (self._root / name).resolve(strict=True)
            parts = (*PurePosixPath(name).parts, *path.relative_to(self._root).parts)
        except (OSError, ValueError, RuntimeError):
            return None
        hidden = any(part.startswith((".", "/")) for part in parts)
        return path if not hidden and path.suffix.lower() in SUFFIXES and path.is_file() else None

    def names(self) -> list[str]:
        if time.monotonic() > self._listed[0] + LISTING_SECONDS:
            names: list[str] = []
            for folder, folders, files in os.walk(self._root):
                folders[:] = sorted(name for name in folders if not name.startswith("."))
                inside = (Path(folder, file).relative_to(self._root).as_posix() for file in sorted(files))
                names += (
                    name
                    for name in inside
                    if name.lower().endswith(SUFFIXES) and name.isprintable() and self.find(name)
                )
                if len(names) >= MOST_LISTED:
                    break
            self._listed = time.monotonic(), names[:MOST_LISTED]
        return self._listed[1]


class Uploads:
    """One user's uploads, and beside them all that is cached from them."""

    def __init__(self, root: Path, user: str, max_bytes: int) -> None:
        self.folder = root / hashlib.sha256(user.encode()).hexdigest()
        self.cache, self._files = self.folder / "cache", self.folder / "files"
        self.max_bytes = max_bytes

    def names(self) -> list[str]:
        try:
            return sorted(os.listdir(self._files))
        except FileNotFoundError:
            return []

    def find(self, name: str) -> Path | None:
        return self._files / name if name in self.names() else None

    def require_room(self, size: int) -> None:
        if size > self.max_bytes:
            raise InputError(
                f"The file is over the limit of {self.max_bytes / 1e6:,g} MB for an upload. "
                "Save only the rows and columns that you need."
            )
        if (
            size + sum(path.stat().st_size for path in self.folder.glob("*/*") if path.parent != self.cache)
            > QUOTA * self.max_bytes
        ):
            raise InputError(
                f"Your uploads would pass {QUOTA * self.max_bytes / 1e6:,g} MB together. "
                "Remove them, and try again."
            )

    def arriving(self, name: str) -> Path:
        """Where to write an upload until it is whole, under a name that is a file's and nothing more."""
        name = re.sub(r"[\x00-\x1f/\\:]", "_", name).strip(". ") or "upload"
        name = name.encode(errors="replace")[-200:].decode(errors="ignore")
        return private_folder(self.folder / f"arriving-{os.urandom(8).hex()}") / name

    def keep(self, arrived: Path) -> str:
        if self.find(arrived.name):
            shutil.rmtree(self.cache, ignore_errors=True)
        arrived.replace(private_folder(self._files) / arrived.name)
        return arrived.name

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def expire(root: Path, seconds: float) -> None:
    """Removes uploads older than this, with their owners' caches, and any that never finished arriving."""
    oldest = time.time() - seconds
    for folder in root.glob("*"):
        with suppress(FileNotFoundError):
            for path in [*folder.glob("files/*"), *folder.glob("arriving-*/*")]:
                if path.stat().st_mtime < oldest:
                    path.unlink()
                    shutil.rmtree(folder / "cache", ignore_errors=True)
            if not [*folder.glob("files/*"), *folder.glob("arriving-*/*")]:
                shutil.rmtree(folder, ignore_errors=True)
