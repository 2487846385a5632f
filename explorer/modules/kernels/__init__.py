"""The numba kernels. They take arrays alone, trust them, and release the GIL."""

from collections.abc import Callable
from typing import Any

from numba import njit

from explorer.modules.kernels.internals import UNCOUNTED, WITHOUT_WRAPPERS, keep_on_disk

# For the steps of kernels: inlined by LLVM, and without the wrappers that are half of compile time.
step = njit(forceinline=True, error_model="numpy", **WITHOUT_WRAPPERS)
# For a long step that allocates nothing: it is called, not inlined, and counts no references to its arrays.
routine = njit(**UNCOUNTED, **WITHOUT_WRAPPERS)
# For one that does allocate.
subkernel = njit(**WITHOUT_WRAPPERS)


def kernel(function: Callable[..., Any]) -> Any:
    """Call each with one signature only: two processes that cache different ones at once can swap them."""
    # No fastmath, since deaths are infinite; no parallel=True, which aborts when two threads call it.
    compiled = njit(nogil=True)(function)
    keep_on_disk(compiled, function)
    return compiled
