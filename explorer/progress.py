"""How long work tells whoever is watching where it stands, and learns that it should stop."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, Token, copy_context
from itertools import pairwise
from threading import Event
from typing import Any, Self, TypeVar

from explorer import limits
from explorer.errors import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")
POLL_SECONDS = 0.2


class Watcher:
    """Inside `with Watcher(callback):`, each `report` calls `callback(stage, done, total)`."""

    def __init__(self, callback: Callable[[str, int, int], object] | None = None) -> None:
        self.callback = callback
        self._cancelled = Event()
        self._outer: Watcher | None = None
        self._tokens: list[Token[Watcher | None]] = []

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def __enter__(self) -> Self:
        if (outer := _watcher.get()) is not self:
            self._outer = outer
        self._tokens.append(_watcher.set(self))
        return self

    def __exit__(self, *exception: object) -> None:
        _watcher.reset(self._tokens.pop())


class Pace:
    """How long the stage under way will still take, if it goes on as it began."""

    def __init__(self) -> None:
        self._stage, self._since, self._first, self._last = "", 0.0, 0, 0

    def seconds_left(self, stage: str, done: int, total: int) -> float | None:
        now = time.monotonic()
        if stage != self._stage or done < self._last:
            self._stage, self._since, self._first = stage, now, done
        self._last = done
        return (
            (now - self._since) * (total - done) / (done - self._first)
            if self._first < done < total
            else None
        )


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_on_pool: ContextVar[bool] = ContextVar("on_pool", default=False)
on_compiling: list[Callable[[], object]] = []


def announce(stage: str, done: int = 0, total: int = 0) -> None:
    """Tells the watcher, from a place where the work cannot stop."""
    watcher = _watcher.get()
    if watcher is not None and watcher.callback is not None:
        watcher.callback(stage, done, total)


def announce_compiling(stage: str) -> None:
    """The outermost watcher is told, since an inner one hides the stages inside a sample."""
    for call in on_compiling:
        call()
    watcher, callback = _watcher.get(), None
    while watcher is not None:
        callback, watcher = watcher.callback or callback, watcher._outer
    if callback is not None:
        callback(stage, 0, 0)


def _stop_if_cancelled() -> None:
    if (watcher := _watcher.get()) is not None and watcher.cancelled:
        raise Cancelled


def report(stage: str, done: int = 0, total: int = 0) -> None:
    """Tells the watcher, or raises Cancelled. A total of 0 means that the stage's length is unknown."""
    _stop_if_cancelled()
    if not _on_pool.get():
        announce(stage, done, total)


@contextmanager
def part_of(work: str, start: float, end: float, stage_ends: Mapping[str, float]) -> Iterator[None]:
    """The stages inside fill one bar, that of the whole `work`, from the share `start` to the share `end`."""
    outer = _watcher.get()
    if outer is None or (callback := outer.callback) is None:
        yield
        return
    spans, reached = dict(zip(stage_ends, pairwise([0, *stage_ends.values()]), strict=True)), 0.0

    def advance(stage: str, done: int, total: int) -> None:
        nonlocal reached
        if stage in spans and total:
            first, last = spans[stage]
            reached = max(reached, first + (last - first) * done / total)
        callback(work, round(100 * (start + (end - start) * reached)), 100)

    inner = Watcher(advance)
    inner._cancelled = outer._cancelled
    with inner:
        yield


def free_threads() -> int:
    """How many `on_threads` would use here. Work is not worth cutting up for one."""
    return 1 if _on_pool.get() else limits.threads()


def on_threads(stage: str, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function` of each item, in order, on all cores. It must release the GIL to gain by them.

    Stages inside `function` are not shown, and take no threads of their own.
    """
    items = list(items)
    report(stage, 0, len(items))
    if len(items) <= 1 or _on_pool.get():
        return [function(item) for item in items]
    context = copy_context()
    context.run(_on_pool.set, True)
    pool = ThreadPoolExecutor(limits.threads())
    try:
        futures = [pool.submit(context.copy().run, function, item) for item in items]
        return [_awaited(future, stage, done, len(items)) for done, future in enumerate(futures)]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _awaited(future: Future[Result], stage: str, done: int, total: int) -> Result:
    """The waiting thread hears Ctrl-C and Cancel, which one inside a kernel or a library does not."""
    while not wait([future], POLL_SECONDS).done:
        _stop_if_cancelled()
    report(stage, min(done + 1, total), total)
    return future.result()


def stoppable(stage: str, function: Callable[[], Result]) -> Result:
    """For one long call. If it is stopped, the caller goes on, and the call ends unheeded."""
    pool = ThreadPoolExecutor(1)
    try:
        return _awaited(pool.submit(copy_context().run, function), stage, 0, 0)
    finally:
        pool.shutdown(wait=False)


def together(stage: str, tasks: Sequence[Callable[[], Any]], worth_threads: bool) -> list[Any]:
    """The results of different tasks, in order."""
    if worth_threads:
        return on_threads(stage, lambda task: task(), tasks)
    report(stage)
    return [task() for task in tasks]
