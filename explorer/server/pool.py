"""A bounded pool of workers, with a bounded queue, in which equal jobs are one."""

import logging
import pickle
import time
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Condition, Event, Thread
from typing import Any

import psutil

from explorer import limits
from explorer.errors import Cancelled, InputError
from explorer.progress import report
from explorer.server.options import ServerOptions
from explorer.server.remote import RemoteWorker
from explorer.server.worker import POLL_SECONDS, Allowance, Failed, Job, Worker
from explorer.study.cluster import Cluster

log = logging.getLogger("explorer")

# A job that carries data is some tab's own; only those that name a file and settings are compared.
SMALL_JOB_BYTES = 100_000
# Unless they are needed sooner, all workers but one start this late, after the first picture.
SPARE_SECONDS = 6
# They are needed once a job has waited this long: a start takes more than most jobs do.
NEEDED_SECONDS = 0.5
# A job that gave way takes the last worker again only after this much quiet: one view is several jobs.
QUIET_SECONDS = 10


@dataclass(eq=False)
class _Ticket:
    job: bytes
    name: str
    key: Hashable
    wanted_by: list[str] = field(default_factory=list)
    asked: float = field(default_factory=time.monotonic)
    gave_way: bool = False
    stage: tuple[str, int, int] | None = None
    outcome: bytes = b""
    done: Event = field(default_factory=Event)


class Pool:
    """A user may take every worker that is idle, and gives the last one back when another user asks."""

    def __init__(self, workers: Sequence[Worker | RemoteWorker], allowance: Allowance, queue: int) -> None:
        self.workers, self._allowance, self._queue = workers, allowance, queue
        self._last_ended = 0.0
        self._waiting: list[_Ticket] = []
        self._running: list[_Ticket] = []
        self._changed, self._closed = Condition(), False
        self._threads = [Thread(target=self._work, args=(worker,), daemon=True) for worker in workers]
        for thread in self._threads:
            thread.start()

    @classmethod
    def for_server(cls, options: ServerOptions) -> "Pool":
        count = options.workers or (min(max(2, limits.threads()), 8) if options.team else 2)
        memory = psutil.virtual_memory().total * 0.8 / (count if options.team else 1)
        allowance = Allowance(
            options.job_memory_mb * 1e6 if options.job_memory_mb else memory, options.job_seconds
        )
        cluster = Cluster(options.scheduler) if options.scheduler else None
        workers = [RemoteWorker(cluster) if cluster else Worker() for _ in range(count)]
        return cls(workers, allowance, options.queue)

    @property
    def load(self) -> dict[str, int]:
        return {"workers": len(self.workers), "running": len(self._running), "waiting": len(self._waiting)}

    def run(self, job: Job, user: str, files: Hashable = ()) -> Any:
        """Blocks, and relays progress. `files` tells versions of the job's files apart."""
        ticket = self._join(job, user, files)
        try:
            while not ticket.done.wait(POLL_SECONDS):
                report(*(ticket.stage or self._place(ticket)))
        finally:
            with self._changed:
                ticket.wanted_by.remove(user)
                if not ticket.wanted_by and ticket in self._waiting:
                    self._waiting.remove(ticket)
        value, error = pickle.loads(ticket.outcome)
        if isinstance(error, Failed):
            log.error("A job failed in its worker:\n%s", error)
        if error is not None:
            raise error
        return value

    def _join(self, job: Job, user: str, files: Hashable) -> _Ticket:
        import joblib  # not before the workers have started

        from explorer.data.unread import in_transit

        with in_transit():
            pickled = pickle.dumps(job, pickle.HIGHEST_PROTOCOL)
            key = (joblib.hash(job), files) if len(pickled) < SMALL_JOB_BYTES else object()
        with self._changed:
            if self._closed:
                raise Cancelled
            ticket = next(
                (other for other in self._running + self._waiting if other.key == key and other.wanted_by),
                None,
            )
            if ticket is None:
                idle = len(self.workers) - len(self._running)
                lent = self._holder() not in (None, user) and not self._is_another_waiting()
                ahead = sum(map(self._may_start, self._waiting)) if idle else len(self._waiting)
                if ahead >= self._queue + idle and not lent:
                    raise InputError(
                        f"The server's queue is full: you would be number {len(self._waiting) + 1}. "
                        "Try again in a minute."
                    )
                ticket = _Ticket(pickled, getattr(job.function, "__name__", "job"), key)
                self._waiting.append(ticket)
                self._changed.notify_all()
            ticket.wanted_by.append(user)
            return ticket

    def _held(self, user: str) -> int:
        """A job that others want too, or that the user has cancelled, is not counted against them."""
        return sum(set(ticket.wanted_by) == {user} for ticket in self._running)

    def _holder(self) -> str | None:
        """The user who holds every worker, of two or more."""
        users = (user for ticket in self._running for user in ticket.wanted_by)
        return next((user for user in users if self._held(user) == len(self.workers) > 1), None)

    def _is_another_waiting(self) -> bool:
        holder = self._holder()
        return any(user != holder for ticket in self._waiting for user in ticket.wanted_by)

    def _in_turn(self) -> list[_Ticket]:
        """Those who hold the fewest workers go first."""
        return sorted(self._waiting, key=lambda ticket: min(map(self._held, ticket.wanted_by)))

    def _may_start(self, ticket: _Ticket) -> bool:
        takes_last = min(map(self._held, ticket.wanted_by)) == len(self.workers) - 1
        return not (ticket.gave_way and takes_last and time.monotonic() < self._last_ended + QUIET_SECONDS)

    def _place(self, ticket: _Ticket) -> tuple[str, int, int]:
        with self._changed:
            if ticket not in self._waiting:
                return "Starting the work", 0, 0
            return (
                f"The workers are busy: you are number {self._in_turn().index(ticket) + 1} in the queue",
                0,
                0,
            )

    def _next(self) -> _Ticket | None:
        with self._changed:
            while not self._closed:
                if ticket := next(filter(self._may_start, self._in_turn()), None):
                    self._waiting.remove(ticket)
                    self._running.append(ticket)
                    self._changed.notify_all()
                    return ticket
                self._changed.wait(1 if self._waiting else None)
        return None

    def _await_need(self) -> None:
        end = time.monotonic() + SPARE_SECONDS
        with self._changed:
            while not self._closed and (now := time.monotonic()) < end:
                if self._running and any(now > each.asked + NEEDED_SECONDS for each in self._waiting):
                    return
                self._changed.wait(POLL_SECONDS if self._waiting else end - now)

    def _work(self, worker: Worker | RemoteWorker) -> None:
        if worker is not self.workers[0]:
            self._await_need()
        while not self._closed:
            with suppress(OSError):  # the next job tries again, and tells its user
                worker.revive()
            if ticket := self._next():
                self._serve(worker, ticket)
            del ticket
        worker.close()

    def _serve(self, worker: Worker | RemoteWorker, ticket: _Ticket) -> None:
        def wanted() -> bool:
            if self._closed:
                raise Cancelled  # with no grace
            with self._changed:
                in_the_way = ticket is self._running[-1] and self._holder() and self._is_another_waiting()
                return bool(ticket.wanted_by) and not in_the_way

        start, ending, stopped = time.monotonic(), "ended", False
        try:
            ticket.outcome = worker.run(
                ticket.job, self._allowance, lambda *stage: setattr(ticket, "stage", stage), wanted
            )
        except Exception as error:
            ticket.outcome, ending = pickle.dumps((None, error)), f"was stopped ({type(error).__name__})"
            stopped = isinstance(error, Cancelled)
        log.info("Job %s %s after %.2f s", ticket.name, ending, time.monotonic() - start)
        with self._changed:
            self._running.remove(ticket)
            self._last_ended = time.monotonic()
            if stopped and ticket.wanted_by and not self._closed:
                ticket.gave_way, ticket.stage = True, None
                self._waiting.insert(0, ticket)
            else:
                ticket.done.set()
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for ticket in self._waiting:
                ticket.outcome = pickle.dumps((None, Cancelled()))
                ticket.done.set()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join(5)
