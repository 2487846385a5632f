"""The same work on each sample, on all cores or on a Dask cluster, with results in the order of the input."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from threading import Thread
from typing import Any, Self

import joblib
import psutil

from explorer.errors import InputError, LimitError
from explorer.progress import Watcher, report
from explorer.scheduler import connect


@dataclass(frozen=True)
class Failure:
    cause: str
    max_scale: float | None = None  # a cap under which the sample fits, if it is too large


def attempt(function: Callable[..., Any], data: Any, *arguments: Any) -> Any:
    """One bad sample must not hide the others' causes."""
    if isinstance(data, Failure):
        return data
    try:
        with Watcher():  # the stages inside one sample are not the run's
            return function(data, *arguments)
    except LimitError as error:
        return Failure(str(error), error.max_scale)
    except InputError as error:
        return Failure(str(error))
    except MemoryError:
        return Failure("It ran out of memory; lower max_scale, or subsample.")


def _end_with(parent: int) -> None:
    """In a worker process. A parent that is killed cannot stop its workers, so each watches for that."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    Thread(target=watch, daemon=True).start()


class Workers:
    """Only a few samples are in flight at once, so memory does not grow with those that are done."""

    def __init__(self, jobs: int | None = -1, scheduler: str | None = None, threads: bool = False) -> None:
        if jobs == 0:
            raise InputError("jobs must be 1 or more, or -1 for all cores.")
        self._jobs, self._scheduler, self._threads = jobs, scheduler, threads
        self._client: Any = None

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._client = connect(self._scheduler)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._client is not None:
            self._client.close()

    def map(
        self, stage: str, function: Callable[..., Any], items: Iterable[Any], total: int, *arguments: Any
    ) -> Iterator[Any]:
        self._stage = (stage, 0, total)
        report(*self._stage)
        run = self._on_joblib if self._client is None else self._on_dask
        for done, result in enumerate(run(function, items, arguments), 1):
            self._stage = (stage, done, total)
            report(*self._stage)
            yield result

    def _on_joblib(
        self, function: Callable[..., Any], items: Iterable[Any], arguments: tuple
    ) -> Iterator[Any]:
        # Threads take the caller's context, which says whose cache their modules go to.
        context = copy_context()
        task = (lambda *given: context.copy().run(attempt, *given)) if self._threads else attempt
        parallel = joblib.Parallel(
            self._jobs,
            return_as="generator",
            batch_size=1,
            max_nbytes=None,
            require="sharedmem" if self._threads else None,
            initializer=_end_with,
            initargs=(os.getpid(),),
        )
        try:
            yield from parallel(joblib.delayed(task)(function, item, *arguments) for item in items)
        except BrokenExecutor:
            raise InputError(
                "A worker process died, most likely for lack of memory. Run again with --jobs 1 or a lower "
                "max_scale; finished samples are in the cache."
            ) from None

    def _on_dask(self, function: Callable[..., Any], items: Iterable[Any], arguments: tuple) -> Iterator[Any]:
        from distributed import KilledWorker

        def collect(future: Any) -> Any:
            while True:
                try:
                    return future.result(timeout=0.5)
                except TimeoutError:
                    report(*self._stage)
                except KilledWorker:
                    return Failure(
                        "Each Dask worker that took it died; lower max_scale, or give them more memory."
                    )

        # A task carries its data, so the scheduler can give it to another worker if one dies.
        pending: deque[Any] = deque()
        window = 4 * max(2, sum(self._client.nthreads().values()))
        for item in items:
            pending.append(self._client.submit(attempt, function, item, *arguments, pure=False))
            if len(pending) >= window:
                yield collect(pending.popleft())
        while pending:
            yield collect(pending.popleft())
