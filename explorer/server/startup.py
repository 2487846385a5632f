"""What shortens the start of the server and of its workers."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_libraries() -> Iterator[None]:
    """Libraries make no garbage, so neither their import nor any later collection need walk them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
