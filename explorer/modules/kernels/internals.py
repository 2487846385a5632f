"""All that we use of numba beyond its public interface. tests/test_internals.py fails if any of it moves."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import cgutils as cgutils
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.cpython.unsafe.numbers import leading_zeros as leading_zeros
from numba.cpython.unsafe.numbers import trailing_zeros as trailing_zeros

from explorer import errors, limits, progress

WITHOUT_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
UNCOUNTED: dict[str, Any] = {"_nrt": False}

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
        # numba would first load all that it needs to compile, which takes longer than most commands' work.
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def keep_on_disk(compiled: Any, function: Callable[..., Any]) -> None:
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        compiled._cache = KernelCache(function)


COMPILING = "Compiling the kernels (on first use only, under a minute)"


def prepare() -> None:
    """Loads now the parts of numba that the first kernel would wait for. It compiles nothing."""
    rtsys.initialize(cpu_target.target_context)


class _Announcer(event.Listener):
    def on_start(self, compilation: event.Event) -> None:
        progress.announce_compiling(COMPILING)

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
