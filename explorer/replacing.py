"""Files that take their place only once they are complete, and leave nothing behind if they never are."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

OURS = "." + "[0-9a-f]" * 16 + ".partial"
# No writer leaves its file alone for so long, so one that is older was left by a process that was killed.
STALE_SECONDS = 600
_under_way: set[Path] = set()


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def remove_stale(folder: Path, pattern: str = OURS) -> None:
    for path in folder.glob(pattern):
        with suppress(OSError):
            if max(each.lstat().st_mtime for each in (path, *path.rglob("*"))) < time.time() - STALE_SECONDS:
                _remove(path)


def remove_unfinished() -> None:
    """For a process that is about to end without unwinding."""
    for path in list(_under_way):
        with suppress(OSError):
            _remove(path)


@contextmanager
def partial_beside(path: Path) -> Iterator[Path]:
    """A name to write under, at which nothing is left afterwards."""
    _under_way.add(partial := path.with_name(f".{secrets.token_hex(8)}.partial"))
    try:
        yield partial
    finally:
        _remove(partial)
        _under_way.discard(partial)


def _nameless(folder: Path, mode: int) -> int | None:
    """Linux drops such a file even if its process is killed. Other systems, and some disks, have none."""
    with suppress(AttributeError, OSError):
        if os.path.isdir("/proc/self/fd"):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


@contextmanager
def replacing(path: Path, mode: int = 0o600) -> Iterator[BinaryIO]:
    with partial_beside(path) as partial:
        nameless = _nameless(path.parent, mode)
        with open(nameless or partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            if nameless:
                file.flush()
                # Given a folder's handle, Python calls linkat, which alone follows the link. It goes unused.
                os.link(f"/proc/self/fd/{nameless}", partial, src_dir_fd=nameless)
        os.replace(partial, path)
