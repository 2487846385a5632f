"""Results kept in memory and on disk, under a digest of everything that they depend on."""

import hashlib
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
from cachetools import LRUCache

from explorer.errors import InputError
from explorer.modules.kernels.internals import SOURCES
from explorer.replacing import remove_stale, replacing
from explorer.resources import cache_folder, private_folder

# Raise it when an entry's layout or meaning changes; older entries are then never found, and age out.
# A change to the kernels does the same by itself.
VERSION = 1
MEMORY_BYTES = 256_000_000
DISK_MEGABYTES = 2_000
# A small entry is counted as this much, which also bounds their number.
LEAST_BYTES = 32_000

Arrays = tuple[np.ndarray, ...]


def digest(*parts: object) -> str:
    """SHA-256 of every byte of the arrays, and of the reprs of the rest."""
    summary = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            summary.update(f"{part.dtype.str}{part.shape}".encode())
            summary.update(np.ascontiguousarray(part).ravel().data)
        else:
            summary.update(f"{part!r};".encode())
    return summary.hexdigest()


def _size(arrays: Arrays) -> int:
    return 1000 + sum(array.nbytes for array in arrays)


class Cache:
    """Entries are files of a checksum and an .npz. A disk that fails costs time, and never a result."""

    def __init__(self, folder: Path, *, shared: bool = True) -> None:
        """A cache that is not shared lives and dies with the folder above it."""
        self.folder, self.shared = folder, shared
        megabytes = os.environ.get("LANDSCAPE_EXPLORER_CACHE_MB", str(DISK_MEGABYTES))
        if not megabytes.isdecimal():
            raise InputError(f"LANDSCAPE_EXPLORER_CACHE_MB must be a whole number, not {megabytes!r}.")
        self.disk_bytes = int(megabytes) * 1_000_000
        self._memory: LRUCache[str, Arrays] = LRUCache(MEMORY_BYTES, _size)
        self._room_on_disk = 0
        self._lock = Lock()

    def __reduce__(self) -> tuple:
        return (_shared_cache if self.shared else _own_cache), (self.folder,)

    def get(self, key: str, compute: Callable[[], Arrays], on_disk: bool = True) -> Arrays:
        """Copies of the arrays, so that no caller can spoil them for the next."""
        key = digest(VERSION, SOURCES, key)
        with self._lock:
            arrays = self._memory.get(key)
        if arrays is None:
            arrays = self._load(key) if on_disk else compute()
        if arrays is None:
            arrays = compute()
            with suppress(OSError):
                self._store(key, arrays)
        with self._lock, suppress(ValueError):  # it is larger than the whole memory
            self._memory[key] = arrays
        return tuple(array.copy() for array in arrays)

    def _load(self, key: str) -> Arrays | None:
        path = self.folder / f"{key}.entry"
        try:
            content = path.read_bytes()
            os.utime(path)
        except OSError:
            return None
        if content[:32] != hashlib.sha256(key.encode() + content[32:]).digest():
            return None
        with np.load(io.BytesIO(content[32:]), allow_pickle=False) as archive:
            return tuple(archive.values())

    def _store(self, key: str, arrays: Arrays) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, *arrays)
        payload = buffer.getvalue()
        size = max(32 + len(payload), LEAST_BYTES)
        if size > self.disk_bytes or not (self.shared or self.folder.parent.exists()):
            return
        private_folder(self.folder)
        with self._lock:
            if size > self._room_on_disk:
                self._make_room(size)
            self._room_on_disk -= size
        with replacing(self.folder / f"{key}.entry") as file:
            file.write(hashlib.sha256(key.encode() + payload).digest() + payload)

    def _make_room(self, size: int) -> None:
        """Removes the entries used longest ago. Room is claimed a little at a time: others write here too."""
        self._room_on_disk = max(size, self.disk_bytes // 50)
        remove_stale(self.folder, "*.partial")
        files = []
        for entry in os.scandir(self.folder):
            with suppress(FileNotFoundError):
                if entry.name.endswith(".entry"):
                    files.append(
                        (entry.stat().st_mtime_ns, max(entry.stat().st_size, LEAST_BYTES), entry.path)
                    )
        total = self._room_on_disk
        for _, taken, path in sorted(files, reverse=True):
            total += taken
            if total > self.disk_bytes:
                Path(path).unlink(missing_ok=True)


@cache
def _shared_cache(folder: Path) -> Cache:
    return Cache(folder)


def _own_cache(folder: Path) -> Cache:
    return Cache(folder, shared=False)


_own: ContextVar[Cache | None] = ContextVar("cache", default=None)


def current() -> Cache:
    return _own.get() or _shared_cache(cache_folder() / "modules")


@contextmanager
def kept_in(folder: Path) -> Iterator[None]:
    """What is computed inside is cached in `folder` alone, and is gone when that is removed."""
    token = _own.set(_own_cache(folder))
    try:
        yield
    finally:
        _own.reset(token)


class _Unkept(Cache):
    def __reduce__(self) -> tuple:
        return _Unkept, (self.folder,)

    def get(self, key: str, compute: Callable[[], Arrays], on_disk: bool = True) -> Arrays:
        return compute()


@contextmanager
def unkept() -> Iterator[None]:
    """What is computed inside will not be asked for again, and must not push out what will."""
    token = _own.set(_Unkept(Path()))
    try:
        yield
    finally:
        _own.reset(token)
