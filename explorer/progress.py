"""How long work tells whoever is watching where it stands, and learns that it should stop."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, Token
from threading import Event
from typing import Self, TypeVar

from explorer import limits
from explorer.errors import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")


class Watcher:
    """Inside `with Watcher(callback):`, each `report` calls `callback(stage, done, total)`."""

    def __init__(self, callback: Callable[[str, int, int], object] | None = None) -> None:
        self.callback = callback
        self._cancelled = Event()
        self._tokens: list[Token[Watcher | None]] = []

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def __enter__(self) -> Self:
        self._tokens.append(_watcher.set(self))
        return self

    def __exit__(self, *exception: object) -> None:
        _watcher.reset(self._tokens.pop())


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def checkpoint() -> None:
    watcher = _watcher.get()
    if watcher is not None and watcher.cancelled:
        raise Cancelled


def report(stage: str, done: int = 0, total: int = 0) -> None:
    """A total of 0 means that the length of the stage is unknown."""
    checkpoint()
    watcher = _watcher.get()
    if watcher is not None and watcher.callback is not None:
        watcher.callback(stage, done, total)


def on_threads(stage: str, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`function` of each item, in order, on all cores. It must release the GIL to gain by them."""
    items = list(items)
    report(stage, 0, len(items))
    if len(items) == 1:
        yield function(items[0])
        return
    pool = ThreadPoolExecutor(limits.threads())
    try:
        for done, result in enumerate(pool.map(function, items), 1):
            report(stage, done, len(items))
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
