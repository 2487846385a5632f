"""Work off the event loop, of which only the newest request counts."""

import logging
import time
from collections.abc import Callable
from copy import copy
from threading import Event, RLock, Thread, Timer
from typing import Generic, TypeVar

from explorer.dashboard.messages import Status
from explorer.errors import OUT_OF_MEMORY, Cancelled, InputError
from explorer.progress import Pace, Watcher

Value = TypeVar("Value")

QUIET_SECONDS = 0.2  # before a stage is worth showing


class Pending(Exception):
    """The value is not there yet."""


def sentence(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return copy(error)  # without the traceback, which holds the work's arrays
    if isinstance(error, MemoryError):
        return InputError(OUT_OF_MEMORY)
    if isinstance(error, OSError):
        return InputError(f"A file could not be read: {error.strerror or 'it is gone'}.")
    logging.getLogger("explorer").error("Unexpected failure", exc_info=error)
    return InputError(f"This failed for a reason we did not foresee ({type(error).__name__}); see the log.")


class _Job:
    """One computation, and how far it has come."""

    def __init__(self, key: object, title: str, show: Callable[[], None]) -> None:
        self.key, self.stopped, self.visible = key, Event(), False
        self.status: Status = {"stage": title}
        self.watcher = Watcher(self._note)
        self._pace = Pace()
        self._shown = time.monotonic()
        self._show = show

    def _note(self, stage: str, done: int, total: int) -> None:
        now, new = time.monotonic(), stage != self.status["stage"]
        left = self._pace.seconds_left(stage, done, total)
        self.status = {"stage": stage, "done": done, "total": total, "left": left}
        if self.visible and (new or now - self._shown > QUIET_SECONDS):
            self.reveal()

    def reveal(self) -> None:
        self.visible, self._shown = True, time.monotonic()
        self._show()

    def stop(self) -> None:
        self.stopped.set()
        self.watcher.cancel()


class Stage(Generic[Value]):
    """Remembers one value, and computes another on a thread when it is asked for under a new key.

    Its methods are called with `lock` held, and it holds `lock` when it calls `finished` or `progressed`.
    """

    def __init__(
        self, title: str, lock: RLock, finished: Callable[[], None], progressed: Callable[[], None]
    ) -> None:
        self._title, self._lock, self._finished, self._progressed = title, lock, finished, progressed
        self._known: tuple[object, Value] | None = None
        self._failed: tuple[object, Exception] | None = None
        self._job: _Job | None = None

    @property
    def status(self) -> Status | None:
        job = self._job
        return job.status if job and job.visible and not job.stopped.is_set() else None

    def get(self, key: object, compute: Callable[[], Value], delay: float = 0) -> Value:
        """The value; or raises Pending, or what computing it raised. `delay` waits for a newer request."""
        if self._job and self._job.key != key:
            self.abandon()
        if self._known and self._known[0] == key:
            return self._known[1]
        if self._failed and self._failed[0] == key:
            raise copy(self._failed[1])
        if self._job is None:
            self._job = _Job(key, self._title, self._show)
            Thread(target=self._work, args=(self._job, compute, delay), daemon=True).start()
        raise Pending

    def abandon(self) -> None:
        """The work under way is no longer wanted."""
        if self._job:
            self._job.stop()

    def cancel(self) -> None:
        """Stops the work; asking for it again raises Cancelled, until `retry`."""
        if self._job:
            self._job.stop()
            self._failed, self._job = (self._job.key, Cancelled()), None

    def refuse(self, key: object) -> None:
        """As `cancel`, of work that has not started."""
        self._failed = key, Cancelled()

    def retry(self) -> None:
        self._failed = None

    def forget(self) -> None:
        self.cancel()
        self._known = self._failed = None

    def _show(self) -> None:
        with self._lock:
            self._progressed()

    def _work(self, job: _Job, compute: Callable[[], Value], delay: float) -> None:
        known = failed = None
        if not job.stopped.wait(delay):
            timer = Timer(QUIET_SECONDS, job.reveal)
            timer.start()
            try:
                with job.watcher:
                    known = job.key, compute()
            except Cancelled:
                pass
            except Exception as error:
                failed = job.key, sentence(error)
            timer.cancel()
        with self._lock:
            if self._job is job:
                if not (known or failed or job.stopped.is_set()):
                    failed = job.key, InputError("The work was stopped; change a setting to start again.")
                self._job, self._known, self._failed = None, known or self._known, failed
                self._finished()
