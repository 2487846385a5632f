"""Jobs in worker processes, here and on a Dask cluster."""

import math
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest
from server import jobs
from server.visitor import until

from explorer.errors import Cancelled, InputError, LimitError
from explorer.progress import Watcher
from explorer.server.options import ServerOptions
from explorer.server.pool import Pool
from explorer.server.worker import Failed, Job

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def jobs_can_be_imported():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent.parent))
        yield


@pytest.fixture
def pool_of():
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(closing(Pool.for_server(ServerOptions(**options))))


@pytest.fixture(params=["processes", "dask"])
def pool(request, pool_of):
    on_dask = request.param == "dask"
    return pool_of(workers=2, scheduler=on_dask and request.getfixturevalue("cluster").scheduler_address)


class Request:
    """A user who waits for `jobs.held`."""

    def __init__(self, pool, user, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.stages = folder, []
        self.watcher = Watcher(lambda stage, *_: self.stages.append(stage))
        self.future = ThreadPoolExecutor(1).submit(self._wait, pool, user)

    def _wait(self, pool, user):
        with self.watcher:
            return pool.run(Job(jobs.held, (self.folder,)), user)

    def running(self):
        until(lambda: "Holding" in self.stages)
        (mark,) = self.folder.iterdir()
        return int(mark.name)

    def finish(self):
        (self.folder / "go").touch()
        return self.future.result(60)


def test_cancel_ends_the_process(pool, tmp_path):
    ann = Request(pool, "ann", tmp_path)
    process = ann.running()
    assert process != os.getpid()
    ann.watcher.cancel()
    with pytest.raises(Cancelled):
        ann.future.result(60)
    until(lambda: not psutil.pid_exists(process))
    assert pool.run(Job(math.sqrt, (9,)), "ann") == 3


def test_a_short_job_that_is_cancelled_costs_no_worker(pool_of, tmp_path):
    pool = pool_of(workers=1)
    until(lambda: pool.workers[0].process)
    process = pool.workers[0].process.pid
    (tmp_path / "go").touch()
    ann = Request(pool, "ann", tmp_path)
    until(lambda: pool.load["running"])  # while the worker is still starting
    ann.watcher.cancel()
    with pytest.raises(Cancelled):
        ann.future.result(60)
    assert pool.run(Job(os.getpid, ()), "ann") == process


def test_workers_have_the_servers_priority(pool_of):
    assert pool_of(workers=1).run(Job(jobs.priority, ()), "ann") == jobs.priority()


def test_no_library_is_loaded_while_a_thread_waits_on_standard_input(pool_of):
    assert pool_of(workers=1).run(Job(jobs.standard_input, ()), "ann") == os.stat(os.devnull).st_ino


def test_a_worker_that_dies_costs_its_user_a_sentence_and_the_others_nothing(pool, tmp_path):
    ann, bob = (Request(pool, name, tmp_path / name) for name in ("ann", "bob"))
    spared = bob.running()
    os.kill(ann.running(), signal.SIGKILL)
    with pytest.raises(InputError, match="ended unexpectedly"):
        ann.future.result(60)
    assert pool.run(Job(math.sqrt, (9,)), "ann") == 3
    assert bob.finish() == spared


def test_equal_jobs_are_one_and_last_while_anyone_waits(pool, tmp_path):
    ann, bob, cy = (Request(pool, name, tmp_path) for name in ("ann", "bob", "cy"))
    (process,) = {request.running() for request in (ann, bob, cy)}
    assert pool.load == {"workers": 2, "running": 1, "waiting": 0}
    ann.watcher.cancel()
    with pytest.raises(Cancelled):
        ann.future.result(60)
    assert bob.finish() == cy.finish() == process


def test_cancelling_a_job_that_another_wants_frees_the_canceller(pool, tmp_path):
    ann = Request(pool, "ann", tmp_path / "both")
    process = ann.running()
    bob = Request(pool, "bob", tmp_path / "both")
    bob.running()
    ann.watcher.cancel()
    with pytest.raises(Cancelled):
        ann.future.result(60)
    again = Request(pool, "ann", tmp_path / "her own")
    assert again.running() == again.finish() != process
    assert bob.finish() == process


def test_a_second_tab_takes_an_idle_worker_and_gives_it_up_to_another_user(pool, tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.server.pool.QUIET_SECONDS", math.inf)
    first = Request(pool, "ann", tmp_path / "1")
    kept = first.running()
    second = Request(pool, "ann", tmp_path / "2")
    lent = second.running()
    bob = Request(pool, "bob", tmp_path / "3")
    bob.running()
    until(lambda: "number 1 in the queue" in second.stages[-1] and not psutil.pid_exists(lent))
    bobs = bob.finish()
    # Bob's next job finds his worker as he left it.
    assert pool.run(Job(os.getpid, ()), "bob") == bobs
    assert pool.load == {"workers": 2, "running": 1, "waiting": 1}
    monkeypatch.setattr("explorer.server.pool.QUIET_SECONDS", 0)
    assert (second.finish(), first.finish()) == (bobs, kept)


def test_a_user_who_fills_the_queue_does_not_shut_others_out(pool_of, tmp_path):
    pool, anns = pool_of(workers=2, queue=0), []
    for name in "12":
        anns.append(Request(pool, "ann", tmp_path / name))
        anns[-1].running()
    with pytest.raises(InputError, match="queue is full"):
        pool.run(Job(math.sqrt, (4,)), "ann")
    assert pool.run(Job(math.sqrt, (9,)), "bob") == 3
    for request in anns:
        request.finish()


def test_those_who_hold_no_worker_go_first_and_a_full_queue_says_so(pool_of, tmp_path):
    pool = pool_of(workers=2, queue=2)
    ann, bob = (Request(pool, name, tmp_path / name) for name in ("ann", "bob"))
    processes = {ann.running(), bob.running()}
    second = Request(pool, "ann", tmp_path / "second")
    until(lambda: any("number 1 in the queue" in stage for stage in second.stages))
    cy = Request(pool, "cy", tmp_path / "cy")
    until(lambda: "number 2 in the queue" in second.stages[-1])
    with pytest.raises(InputError, match="queue is full: you would be number 3"):
        pool.run(Job(math.sqrt, (9,)), "di")
    assert bob.finish() == cy.running()
    assert {request.finish() for request in (ann, cy, second)} == processes


def test_the_limit_on_time(pool_of, tmp_path):
    with pytest.raises(LimitError, match=r"limit of 0\.5 s"):
        pool_of(workers=1, job_seconds=0.5).run(Job(jobs.held, (tmp_path,)), "ann")


def test_the_limit_on_memory(pool_of):
    pool = pool_of(workers=1, job_memory_mb=600)
    with pytest.raises(LimitError, match="limit of 600 MB"):
        pool.run(Job(jobs.greedy, (700,)), "ann")
    assert pool.run(Job(math.sqrt, (9,)), "ann") == 3


def test_a_fault_is_logged_without_its_values(pool_of, caplog):
    with pytest.raises(Failed):
        pool_of(workers=1).run(Job(jobs.faulty, ("Secret-1",)), "ann")
    assert "KeyError" in caplog.text
    assert "Secret" not in caplog.text
