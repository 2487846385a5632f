"""A process that runs one job at a time, and is killed when a job is cancelled or passes a limit.

Both directions carry pickles of our own objects, over pipes that only the two processes hold.
"""

import math
import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, Any, NamedTuple

import psutil

import explorer
from explorer import limits
from explorer.errors import Cancelled, InputError, LimitError
from explorer.progress import Watcher
from explorer.server.startup import loading_libraries
from explorer.words import say

POLL_SECONDS = 0.05
# A new worker takes seconds to start, so a job that nobody wants is killed only once it has had this much.
GRACE_CPU_SECONDS, GRACE_SECONDS = 0.5, 3
BEGUN = "begun"
DIED = say("The computation ended unexpectedly, perhaps for lack of memory. Try again, or lower [max_scale].")

Progress = Callable[[str, int, int], object]


class Job(NamedTuple):
    """Work on uploads is cached in its owner's `private_cache`, and reads files up to `max_file_bytes`."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    private_cache: Path | None = None
    max_file_bytes: int = limits.MAX_FILE_BYTES


class Allowance(NamedTuple):
    memory_bytes: float
    seconds: float


class Failed(Exception):
    """A fault of ours in a worker. It holds the places of the traceback, and no values."""


def _relay(pipe: IO[bytes], messages: SimpleQueue, closed: Callable[[], object]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
        while True:
            messages.put(pickle.load(pipe))
    closed()


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


class Worker:
    process: subprocess.Popen[bytes] | None = None

    def revive(self) -> subprocess.Popen[bytes]:
        """Starts the process if none is running, so that the next job finds the libraries loaded."""
        if self.process is not None and self.process.poll() is None:
            return self.process
        self.close()
        # -P keeps the working folder, which may be the data's, off the import path.
        paths = [str(Path(explorer.__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Libraries' warnings may quote the data.
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        )
        messages: SimpleQueue = SimpleQueue()
        self._messages = messages
        Thread(
            target=_relay, args=(self.process.stdout, messages, lambda: messages.put(None)), daemon=True
        ).start()
        return self.process

    def close(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()
            with suppress(OSError):
                self.process.stdin.close()  # type: ignore[union-attr]

    def run(self, job: bytes, allowance: Allowance, progress: Progress, wanted: Callable[[], bool]) -> bytes:
        """The pickled outcome of a pickled Job: a value, or the exception that it raised."""
        try:
            return self._watch(job, allowance, progress, wanted)
        except BaseException:
            self.close()
            raise

    def _watch(
        self, job: bytes, allowance: Allowance, progress: Progress, wanted: Callable[[], bool]
    ) -> bytes:
        deadline = time.monotonic() + allowance.seconds
        try:
            process = self.revive()
            assert process.stdin
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            usage = psutil.Process(process.pid)
            grace_cpu = grace = math.inf
            while wanted() or (_cpu_seconds(usage) < grace_cpu and time.monotonic() < grace):
                with suppress(Empty):
                    message = self._messages.get(timeout=POLL_SECONDS)
                    if message is None:
                        raise InputError(DIED)
                    if isinstance(message, bytes):
                        return message
                    if message == BEGUN:
                        grace_cpu = _cpu_seconds(usage) + GRACE_CPU_SECONDS
                        grace = time.monotonic() + GRACE_SECONDS
                    else:
                        progress(*message)
                if usage.memory_info().rss > allowance.memory_bytes:
                    raise LimitError(
                        say(
                            "The computation passed the limit of {:,.0f} MB; lower [max_scale], or "
                            "choose fewer points.",
                            allowance.memory_bytes / 1e6,
                        )
                    )
                if time.monotonic() > deadline:
                    raise LimitError(
                        say(
                            "The computation passed the limit of {:,g} s; lower [max_scale], or choose fewer "
                            "points.",
                            allowance.seconds,
                        )
                    )
        except (OSError, ValueError, psutil.Error) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(DIED) from None
        raise Cancelled


def _outcome(job: bytes) -> bytes:
    from explorer.data.unread import in_transit
    from explorer.modules import cache

    try:
        function, args, private_cache, limits.MAX_FILE_BYTES = pickle.loads(job)
        with cache.kept_in(private_cache) if private_cache else nullcontext(), in_transit():
            return pickle.dumps((function(*args), None), pickle.HIGHEST_PROTOCOL)
    except (InputError, OSError) as error:
        return pickle.dumps((None, error))
    except MemoryError:
        return pickle.dumps((None, MemoryError()))
    except Exception as error:
        return pickle.dumps(
            (None, Failed("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__))
        )


def serve() -> None:
    """The worker's side. It ends when the server does, even in the middle of a job."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes leave the standard streams to the libraries. On Windows, loading one hangs for as long as
    # a thread waits on standard input (numpy issue 24290), and jobs load them too.
    requests, answers, lock = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), Lock()
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)

    def send(*message: Any) -> None:
        with lock:
            pickle.dump(message[0] if len(message) == 1 else message, answers)
            answers.flush()

    with loading_libraries():  # before anyone waits for them
        from explorer.dashboard.warm_up import warm_up

        warm_up()
    jobs: SimpleQueue = SimpleQueue()
    Thread(target=_relay, args=(requests, jobs, lambda: os._exit(0)), daemon=True).start()

    with Watcher(send):
        while True:
            job = jobs.get()
            send(BEGUN)
            send(_outcome(job))
            del job
