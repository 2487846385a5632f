"""A file's bytes, within the limit on size, and the errors that every reader shares."""

import gzip
import importlib
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from explorer import limits
from explorer.errors import Cancelled, InputError, LimitError

KINDS = (
    "tables (CSV, TSV, TXT, also gzipped; xlsx, Parquet, .npy, AnnData .h5ad), distance matrices, "
    "RIVET and scc2020 files, and images (PNG, TIFF, .npy)"
)
GZIP = b"\x1f\x8b"
DEFLATE_RATIO = 1032  # the most that deflate can pack


def other_kind(name: str, what: str = "is not a kind of file that can be read") -> InputError:
    return InputError(f"{name} {what}. Landscape Explorer reads {KINDS}.")


def require_size(name: str, size: int, verb: str = "is") -> None:
    if size > limits.MAX_FILE_BYTES:
        raise LimitError(
            f"{name} {verb} more than the limit of {limits.MAX_FILE_BYTES / 1e6:,.6g} MB. "
            "Save only the rows and columns that you need, or one slide to a file."
        )


def first_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise InputError(f"{path.name or 'That'} is a folder. Choose one file in it.")
    if not path.is_file():
        raise InputError(f"There is no file named {path.name}. Check its name and folder.")
    with reading(path.name, "file"), path.open("rb") as file:
        return file.read(8)


def contents(path: Path) -> bytes:
    """The whole file, unpacked if it is gzipped."""
    size = path.stat().st_size
    require_size(path.name, size)
    if not first_bytes(path).startswith(GZIP):
        return path.read_bytes()
    with reading(path.name, "gzip file"), path.open("rb") as file:
        file.seek(-4, io.SEEK_END)
        declared = int.from_bytes(file.read(4), "little")
        if declared <= DEFLATE_RATIO * size:
            require_size(path.name, declared, "is cut short, or unpacks to")
        # The declared size wraps at 4 GiB and covers the last member only, so count before keeping.
        if DEFLATE_RATIO * size > limits.MAX_FILE_BYTES:
            with gzip.open(path) as stream:
                while stream.read(1 << 20):
                    require_size(path.name, stream.tell(), "unpacks to")
        with gzip.open(path) as stream:
            return stream.read()


def decode(name: str, data: bytes) -> str:
    """Text with every kind of line end as a newline."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None or "\0" in (text := str(match)):
        raise other_kind(name, "is neither UTF-8 text nor another kind of file that can be read")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def optional(module: str, extra: str, name: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            f'Reading {name} needs the "{extra}" extra: pip install "landscape-explorer[{extra}]"'
        ) from None


@contextmanager
def reading(name: str, kind: str) -> Iterator[None]:
    """Turn a library's failure on a damaged file into a sentence that holds no path."""
    try:
        yield
    except (InputError, Cancelled, MemoryError):
        raise
    except PermissionError:
        raise InputError(f"{name} cannot be opened: you have no permission to read it.") from None
    except Exception as error:  # each library has its own exceptions
        raise InputError(
            f"{name} cannot be read: it is damaged, cut short or not a valid {kind}. Save or copy it again."
        ) from error


def shown(text: object, width: int = 40) -> str:
    """A user's value, quoted and short enough for a sentence."""
    text = " ".join(str(text).split())
    return f'"{text if len(text) <= width else text[: width - 1] + "…"}"'


def listed(names: Iterable[object], most: int = 12) -> str:
    items = [shown(name, 60) for name in names]
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say which file an error of the library is about."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
