"""A file's bytes, within the limit on size, and the errors that every reader shares."""

import gzip
import importlib
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

from explorer import limits
from explorer.errors import Cancelled, InputError, LimitError, missing_extra
from explorer.progress import report
from explorer.words import say

KINDS = (
    "tables (CSV, TSV, TXT, also gzipped; xlsx, Parquet, .npy, AnnData .h5ad), Xenium folders, "
    "SpatialData stores, distance matrices, "
    "graphs (edge lists, GraphML, TU), RIVET and scc2020 files, and images (PNG, TIFF, .npy)"
)
# What is taken from a folder. A file that is named is read whatever its ending.
SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".gz", ".xlsx", ".parquet", ".npy", ".mtx", ".h5ad", ".png", ".tif", ".tiff"),
    *(".scc", ".graphml", ".edges", ".edgelist"),
)
RIVET_DATATYPES = ("points", "points_fn", "metric", "metric_fn", "bifiltration", "firep")
GZIP, ZIP = b"\x1f\x8b", b"PK\3\4"
DEFLATE_RATIO = 1032  # the most that deflate can pack


class Undecided(InputError):
    """The file can be read in several ways, and `setting` must choose among `choices`."""

    def __init__(self, message: str, setting: str = "datatype", choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.setting, self.choices = setting, tuple(choices)


def no_rows(name: str, what: str = "has no rows of data") -> InputError:
    return InputError(f"{name} {what}. Save it again with its rows.")


def other_kind(name: str, what: str = "is not a kind of file that can be read") -> InputError:
    return InputError(f"{name} {what}. Landscape Explorer reads {KINDS}.")


def require_size(name: str, size: int, verb: str = "is", limit: int | None = None) -> None:
    limit = limits.MAX_FILE_BYTES if limit is None else limit
    if size > limit:
        raise LimitError(
            f"{name} {verb} more than the limit of {limit / 1e6:,.6g} MB. "
            "Save only the rows and columns that you need, or one slide to a file."
        )


def require_unpacked_size(path: Path, limit: int) -> None:
    """Refuse a file that is over `limit` bytes, or unpacks to more. Damage is left for its reader to find."""
    size, start = path.stat().st_size, first_bytes(path)
    require_size(path.name, size, "is", limit)
    with (
        suppress(OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError, UnicodeError),
        path.open("rb") as file,
    ):
        if start.startswith(ZIP):
            # zipfile never gives more of a member than the directory declares.
            members = zipfile.ZipFile(file).infolist()
            require_size(path.name, sum(member.file_size for member in members), "unpacks to", limit)
        elif start.startswith(GZIP) and DEFLATE_RATIO * size > limit:
            file.seek(-4, io.SEEK_END)
            if (declared := int.from_bytes(file.read(4), "little")) <= DEFLATE_RATIO * size:
                require_size(path.name, declared, "is cut short, or unpacks to", limit)
            # The declared size wraps at 4 GiB, and covers the last member only.
            file.seek(0)
            with gzip.open(file) as stream:
                while stream.read(1 << 20):
                    require_size(path.name, stream.tell(), "unpacks to", limit)


def first_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise InputError(f"{path.name or 'That'} is a folder. Choose one file in it.")
    if not path.is_file():
        raise InputError(f"There is no file named {path.name}. Check its name and folder.")
    with reading(path.name, "file"), path.open("rb") as file:
        return file.read(8)


def contents(path: Path) -> bytes:
    """The whole file, unpacked if it is gzipped."""
    require_unpacked_size(path, limits.MAX_FILE_BYTES)
    if not first_bytes(path).startswith(GZIP):
        return path.read_bytes()
    with reading(path.name, "gzip file"), gzip.open(path) as stream:
        return stream.read()


def line_blocks(path: Path, name: str, size: int = 4_000_000) -> Iterator[bytes]:
    """The file, unpacked if it is gzipped, in pieces of about this size. Each ends a line."""
    is_packed, total = first_bytes(path).startswith(GZIP), path.stat().st_size
    with reading(name, "gzip file" if is_packed else "file"), path.open("rb") as file:
        stream = gzip.open(file) if is_packed else file  # noqa: SIM115
        while block := stream.read(size):
            block += stream.readline(limits.MAX_FILE_BYTES)
            report(f"Reading {name}", file.tell(), total)
            yield block if block.endswith(b"\n") else block + b"\n"


def text_of(name: str, data: bytes) -> str:
    """A text file's contents, with one kind of line end."""
    if not data:
        raise no_rows(name, "is empty")
    from bs4 import UnicodeDammit  # which a server leaves to its workers

    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise other_kind(name, 'holds NUL bytes. If it is a table, save it again as "CSV UTF-8"')
    return text.replace("\r\n", "\n").replace("\r", "\n")


def optional(module: str, extra: str, name: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise missing_extra(f"Reading {name}", extra) from None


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
        raise type(error)(say("{}: {}", name, error.words)) from None
