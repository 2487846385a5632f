"""The same work on each sample, on all cores or on a Dask cluster, with results in the order of the input."""

import math
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from contextvars import copy_context
from copy import copy
from dataclasses import dataclass
from threading import Thread, current_thread, main_thread
from typing import Any, Self

import joblib
import psutil

from explorer.data import PointCloud
from explorer.errors import InputError, LimitError
from explorer.progress import Watcher, report
from explorer.study.cluster import Cluster, Lost, Task
from explorer.study.filtered import Filtered
from explorer.words import say

# Below this many, starting processes costs more than it saves.
FEW_SAMPLES = 100
# Small samples are worked on together, up to about so many points.
POINTS_A_JOB = 6_000


@dataclass(frozen=True)
class Failure:
    cause: str
    limit: LimitError | None = None  # if the sample is too large


def attempt(function: Callable[..., Any], data: Any, *arguments: Any) -> Any:
    """One bad sample must not hide the others' causes."""
    if isinstance(data, Failure):
        return data
    try:
        with Watcher():  # the stages inside one sample are not the run's
            return function(data, *arguments)
    except LimitError as error:
        return Failure(error.words, copy(error))
    except InputError as error:
        return Failure(error.words)
    except MemoryError:
        return Failure(say("It ran out of memory; lower [max_scale], or subsample."))


def end_with(parent: int) -> None:
    """In a worker process. A parent that is killed cannot stop its workers, so each watches for that."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def _start(parallel: joblib.Parallel) -> None:
    """Ctrl-C reaches the workers too. They inherit being deaf to it, and are stopped from here."""
    if current_thread() is main_thread() and (handler := signal.getsignal(signal.SIGINT)) is not None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            started = parallel([joblib.delayed(int)()])
        finally:
            signal.signal(signal.SIGINT, handler)
        list(started)


def _batches(items: Iterable[Any], most: int) -> Iterator[list[Any]]:
    """Only point clouds share a batch."""
    batch: list[Any] = []
    points = 0
    for item in items:
        batch.append(item)
        cloud = item.data if isinstance(item, Filtered) else item
        points += len(cloud.cells) if isinstance(cloud, PointCloud) else POINTS_A_JOB
        if points >= POINTS_A_JOB or len(batch) >= most:
            yield batch
            batch, points = [], 0
    if batch:
        yield batch


class Workers:
    """Only a few samples are in flight at once, so memory does not grow with those that are done.

    With `threads` None, they are threads for a few samples and processes for many.
    """

    def __init__(
        self, jobs: int | None = -1, scheduler: str | None = None, threads: bool | None = False
    ) -> None:
        if jobs == 0:
            raise InputError("jobs must be 1 or more, or -1 for all cores.")
        self._jobs, self._scheduler, self._threads = jobs, scheduler, threads
        self._cluster: Cluster | None = None

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._cluster = Cluster(self._scheduler)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._cluster is not None:
            self._cluster.close()

    def _uses_threads(self, total: int) -> bool:
        return total < FEW_SAMPLES if self._threads is None else self._threads

    def starts_processes(self, total: int) -> bool:
        """Whether so many samples would go to several processes of this machine."""
        return (
            self._scheduler is None
            and not self._uses_threads(total)
            and joblib.effective_n_jobs(self._jobs) > 1
        )

    def in_processes(self) -> "Workers":
        return Workers(self._jobs, threads=False)

    def map(
        self, stage: str, function: Callable[..., Any], items: Iterable[Any], total: int, *arguments: Any
    ) -> Iterator[Any]:
        return self._counted(stage, self._results(function, items, total, arguments), total)

    def map_together(
        self,
        stage: str,
        function: Callable[..., list[Any]],
        items: Iterable[Any],
        total: int,
        *arguments: Any,
    ) -> Iterator[Any]:
        """As `map`, but `function` takes a list of the samples, and gives a result or a Failure for each."""
        # A cluster's workers may die, and each sample must then fail by itself.
        most = 1 if self._cluster else math.ceil(total / (2 * joblib.effective_n_jobs(self._jobs)))
        sizes: deque[int] = deque()

        def batches() -> Iterator[list[Any]]:
            for batch in _batches(items, most):
                sizes.append(len(batch))
                yield batch

        def results() -> Iterator[Any]:
            for found in self._results(function, batches(), total, arguments):
                size = sizes.popleft()
                yield from [found] * size if isinstance(found, Failure) else found

        return self._counted(stage, results(), total)

    def _results(
        self, function: Callable[..., Any], items: Iterable[Any], total: int, arguments: tuple
    ) -> Iterator[Any]:
        if self._cluster is None:
            return self._on_joblib(self._uses_threads(total), function, items, arguments)
        return self._on_dask(function, items, arguments)

    def _counted(self, stage: str, results: Iterable[Any], total: int) -> Iterator[Any]:
        self._stage = (stage, 0, total)
        report(*self._stage)
        for done, result in enumerate(results, 1):
            self._stage = (stage, done, total)
            report(*self._stage)
            yield result

    def _on_joblib(
        self, threads: bool, function: Callable[..., Any], items: Iterable[Any], arguments: tuple
    ) -> Iterator[Any]:
        # Threads take the caller's context, which says whose cache their modules go to.
        context = copy_context()
        task = (lambda *given: context.copy().run(attempt, *given)) if threads else attempt
        parallel = joblib.Parallel(
            self._jobs,
            return_as="generator",
            batch_size=1,
            max_nbytes=None,
            require="sharedmem" if threads else None,
            initializer=end_with,
            initargs=(os.getpid(),),
        )
        try:
            if not threads and joblib.effective_n_jobs(self._jobs) > 1:
                _start(parallel)
            yield from parallel(joblib.delayed(task)(function, item, *arguments) for item in items)
        except BrokenExecutor:
            raise InputError.saying(
                "A worker process died, most likely for lack of memory. Run again with <jobs=1> or a lower "
                "[max_scale]; finished samples are in the cache."
            ) from None

    def _on_dask(self, function: Callable[..., Any], items: Iterable[Any], arguments: tuple) -> Iterator[Any]:
        def collect(task: Task) -> Any:
            try:
                return task.result(lambda: report(*self._stage))
            except Lost:
                return Failure(
                    say("Each Dask worker that took it died; lower [max_scale], or give them more memory.")
                )

        assert self._cluster
        pending: deque[Task] = deque()
        window = 4 * max(2, self._cluster.threads)
        for item in items:
            pending.append(self._cluster.submit(attempt, function, item, *arguments))
            if len(pending) >= window:
                yield collect(pending.popleft())
        while pending:
            yield collect(pending.popleft())
