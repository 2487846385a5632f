"""Where results may be written, and how they take an older file's place."""

import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from explorer.errors import InputError, LimitError
from explorer.formats.bundles import is_store
from explorer.formats.mark import is_sealed, sealed, with_mark_appended
from explorer.replacing import partial_beside, remove_stale, replacing
from explorer.words import say

MOST_ZIPPED = 500_000_000  # bytes of a folder that is sent as one file


class Folder(NamedTuple):
    """`write` makes it at a path. It has about `size` bytes."""

    write: Callable[[Path], None]
    size: int

    def zipped(self, name: str) -> bytes:
        if self.size > MOST_ZIPPED:
            raise LimitError(
                f"The copy would be over {MOST_ZIPPED / 1e6:,.0f} MB, which is too much for a download. "
                f"Write it on the command line, with -o {name}; or save the cells as CSV."
            )
        with tempfile.TemporaryDirectory() as folder:
            self.write(Path(folder, name))
            return Path(shutil.make_archive(f"{folder}/packed", "zip", folder, name)).read_bytes()


# A file's bytes, with the mark among them; or the blocks of a large file, to which the mark is appended.
Written = bytes | Iterator[bytes] | Folder
Writers = Mapping[str, Callable[[Any], Written]]


class Saveable:
    """A result, with a writer for each ending that it can be saved under."""

    writers: ClassVar[Writers]

    @property
    def _inputs(self) -> Iterable[object]:
        return ()

    def content(self, suffix: str) -> bytes:
        """The bytes that `save` would write under this ending. A folder is zipped."""
        if suffix not in self.writers:
            raise InputError(f"The result can be written as {' or '.join(self.writers)}, not {suffix!r}.")
        written = self.writers[suffix](self)
        return written.zipped(f"cells{suffix}") if isinstance(written, Folder) else b"".join(_sealed(written))

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Writes the format of the path's ending. With `force`, it replaces a file that is not our own."""
        path = check_output(path, self.writers, self._inputs, force)
        write_output(self.writers[path.suffix.lower()](self), path, force=True)


def _sealed(content: bytes | Iterator[bytes]) -> Iterable[bytes]:
    return [sealed(content)] if isinstance(content, bytes) else with_mark_appended(content)


def check_output(
    path: str | Path, suffixes: Collection[str], inputs: Iterable[object] = (), force: bool = False
) -> Path:
    """Refuse, before any work is done, a file that could not or must not be written.

    Of `inputs`, only the paths count.
    """
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path.name} must end in {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"The folder for {path.name} does not exist. Make it first.")
    read = [source for source in inputs if isinstance(source, str | Path) and os.path.exists(source)]
    if path.exists() and any(map(path.samefile, read)):
        raise InputError(f"{path.name} is the input, and would be overwritten. Choose another name.")
    for source in map(Path, read):
        in_store = is_store(source) and path.resolve().is_relative_to(source.resolve())
        if in_store or source.resolve().is_relative_to(path.resolve()):
            raise InputError(f"{path.name} and the input lie one in the other. Choose another place.")
    _require_replaceable(path, force)
    return path


def _require_replaceable(path: Path, force: bool) -> None:
    if not path.exists():
        return
    if path.suffix.lower() == ".zarr" and is_store(path):
        if not force:  # a store has no mark, since it may be too large to check
            raise InputError.saying(
                "{} exists. Choose another name, or replace it with <force=True>.", path.name
            )
        return
    if not path.is_file():
        raise InputError(
            f"{path.name} is {'a folder' if path.is_dir() else 'no ordinary file'}. Name a file."
        )
    # A rename needs no permission on the file that it replaces, and root has every permission.
    if not (os.access(path, os.W_OK) and path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)):
        raise InputError(f"{path.name} is read-only, so it is not replaced. Choose another name.")
    if not force and path.stat().st_size and not is_sealed(path):
        raise InputError(
            f"{path.name} exists, and is not a result as Landscape Explorer wrote it. Choose another name "
            + say("for the output, or replace it with <force=True>.")
        )


def write_output(content: Written, path: str | Path, *, force: bool = False) -> None:
    """The file takes the place of `path` only once it is complete."""
    _require_replaceable(path := Path(path), force)
    try:
        remove_stale(path.parent)
        if isinstance(content, Folder):
            return _write_folder(content, path)
        mode = stat.S_IMODE(path.stat().st_mode) if path.is_file() else None
        with replacing(path, 0o666 if mode is None else mode) as file:
            file.writelines(_sealed(content))
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:  # which the umask may have narrowed
            path.chmod(mode)
    except OSError as error:
        raise InputError(f"{path.name} could not be written: {error.strerror or error}.") from error


def _write_folder(content: Folder, path: Path) -> None:
    with partial_beside(path) as partial:
        partial.mkdir()
        content.write(partial / "new")
        if path.exists():
            path.rename(partial / "old")
        (partial / "new").rename(path)
