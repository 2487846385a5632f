"""Jobs on a Dask cluster. Dask cannot stop a running task, so each runs in a Worker that can be killed."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from explorer.dashboard.server.worker import DIED, Allowance, Progress, Worker
from explorer.errors import Cancelled, InputError

POLL_SECONDS = 0.2

_idle: SimpleQueue[Worker] = SimpleQueue()


def _task(job: bytes, allowance: Allowance, name: str) -> bytes:
    """Runs on the cluster. It goes on for as long as the scheduler knows of someone who wants it."""
    from distributed import get_client

    client, latest, asked = get_client(), [("Computing on the cluster", 0, 0)], 0.0

    def wanted() -> bool:
        nonlocal asked
        if time.monotonic() < asked + POLL_SECONDS:
            return True
        asked = time.monotonic()
        return client.run_on_scheduler(_note, name, latest[0])

    try:
        worker = _idle.get_nowait()
    except Empty:
        worker = Worker()
    try:
        return worker.run(job, allowance, lambda *stage: latest.__setitem__(0, stage), wanted)
    finally:
        _idle.put(worker)


def _note(name: str, stage: tuple[str, int, int] | None, dask_scheduler: Any) -> Any:
    """On the scheduler: leaves a task's stage, and returns the last one left; None once it is unwanted."""
    task = dask_scheduler.tasks.get(name)
    if task is None or not task.who_wants:
        return None
    task.metadata = {**(task.metadata or {}), **({"stage": stage} if stage else {})}
    return task.metadata.get("stage")


class ClusterWorker:
    """A place in the pool, whose jobs go to the cluster."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def run(self, job: bytes, allowance: Allowance, progress: Progress, wanted: Callable[[], bool]) -> bytes:
        name = f"landscape-{uuid.uuid4().hex}"
        future = None
        try:
            future = self._client.submit(_task, job, allowance, name, key=name)
            while wanted():
                with suppress(TimeoutError):
                    return future.result(POLL_SECONDS)
                progress(
                    *(self._client.run_on_scheduler(_note, name, None) or ("Waiting for the cluster", 0, 0))
                )
        except InputError:
            raise
        except BaseException:  # Dask has many ways to say that a worker or the scheduler is gone
            raise InputError(DIED) from None
        finally:
            if future is not None:
                future.release()
        raise Cancelled

    def revive(self) -> None:
        """The cluster replaces its own workers."""

    def close(self) -> None:
        self._client.close()
