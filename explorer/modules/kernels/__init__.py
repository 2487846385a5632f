"""The numba kernels. They take arrays alone, trust them, and release the GIL."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core import event
from numba.core.registry import cpu_target

from explorer import progress
from explorer.modules.kernels.compiled import KernelCache

# For the steps of kernels: inlined by LLVM, and without the wrappers that are half of compile time.
step = njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)  # type: ignore[call-overload]
# For a long step that allocates nothing: it is called, not inlined, and counts no references to its arrays.
routine = njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)  # type: ignore[call-overload]

COMPILING = "Compiling the kernels (on first use only, under a minute)"


def kernel(function: Callable[..., Any]) -> Any:
    """Call each with one signature only: two processes that cache different ones at once can swap them."""
    # No fastmath, since deaths are infinite; no parallel=True, which aborts when two threads call it.
    compiled: Any = njit(nogil=True)(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        compiled._cache = KernelCache(function)
    return compiled


def prepare() -> None:
    """Loads now the parts of numba that the first kernel would wait for. It compiles nothing."""
    cpu_target.target_context.refresh()


class _Announcer(event.Listener):
    def on_start(self, compilation: event.Event) -> None:
        progress.announce(COMPILING)

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
