"""Compiled kernels on disk, under a digest of all that is compiled into them."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache

from explorer import errors, limits

# numba watches a kernel's own file alone, but compiles in the steps and constants of the others.
_FILES = [*sorted(Path(__file__).parent.rglob("*.py")), Path(errors.__file__), Path(limits.__file__)]
SOURCES = hashlib.sha256(b"\0".join(path.read_bytes() for path in _FILES)).hexdigest()[:12]


class _Named(CompileResultCacheImpl):
    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        return f"{super().get_filename_base(fullname, abiflags)}.{SOURCES}"


class KernelCache(FunctionCache):
    """A disk that fails costs time, and never a result."""

    _impl_class = _Named

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)
