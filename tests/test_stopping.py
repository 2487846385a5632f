"""Ctrl-C, Cancel and a kill; and the wait for kernels on first use."""

import os
import signal
import subprocess
import sys
import time
from importlib import import_module
from pkgutil import iter_modules
from threading import Event

import numba
import pytest

from explorer.compiling import use_every_kernel
from explorer.errors import Cancelled
from explorer.formats import write_output
from explorer.modules import cache, kernels
from explorer.progress import Watcher, on_threads, stoppable
from explorer.study.parallel import attempt

# The command's work is a library call that hears no signal, in the middle of a write.
STUCK = """
import ctypes, signal
from explorer.cli import compute, process
from explorer.formats import write_output
from explorer.formats.outputs import Folder

def stuck(*_):
    print("stuck", flush=True)
    mutex, libc = ctypes.create_string_buffer(64), ctypes.CDLL(None)
    libc.pthread_mutex_lock(mutex), libc.pthread_mutex_lock(mutex)

def blocks():
    yield b"half"
    stuck()

compute.run = lambda args: write_output(Folder(stuck, 0) if args.force else blocks(), args.file)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits ignoring it
process.run()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no nameless files")
@pytest.mark.parametrize(
    ("ending", "flags", "code"),
    [(signal.SIGINT, [], 130), (signal.SIGINT, ["--force"], 130), (signal.SIGKILL, [], -9)],
)
def test_a_command_that_is_deaf_ends_and_leaves_nothing(tmp_path, ending, flags, code):
    words = [sys.executable, "-c", STUCK, "compute", tmp_path / "out", *flags]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "stuck\n"
        process.send_signal(ending)
        try:
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, said.count("Stopped."), list(tmp_path.iterdir())) == (code, code > 0, [])


def test_what_a_killed_process_left_goes_with_the_next_write(tmp_path):
    stale, fresh, users = (
        tmp_path / name for name in (f".{'a' * 16}.partial", f".{'b' * 16}.partial", "a.partial")
    )
    for path in stale, fresh, users:
        path.touch()
    for path in stale, users:
        os.utime(path, (time.time() - 3600,) * 2)
    write_output(b"new", tmp_path / "out")
    assert (stale.exists(), fresh.exists(), users.exists()) == (False, True, True)
    cache.Cache(tmp_path).get("key", lambda: ())
    assert (fresh.exists(), users.exists()) == (True, False)


@pytest.mark.parametrize(
    "run", [lambda call: stoppable("", call), lambda call: on_threads("", lambda _: call(), "ab")]
)
def test_cancel_is_heard_while_a_call_goes_on(run):
    released, watcher = Event(), Watcher()
    with watcher, pytest.raises(Cancelled):
        run(lambda: (watcher.cancel(), released.wait()))
    released.set()


@pytest.mark.slow
def test_compiling_inside_a_sample_is_told():
    stages = []
    with Watcher(lambda stage, *_: stages.append(stage)):
        assert attempt(numba.njit(lambda number: number + 1), 1) == 2
    assert kernels.internals.COMPILING in stages


@pytest.mark.slow
def test_the_helper_compiles_every_kernel():
    script = f"import {__name__.rpartition('.')[2]} as tests; print(tests.unused_kernels())"
    paths = os.pathsep.join([os.path.dirname(__file__), os.environ.get("PYTHONPATH", "")])
    assert (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": paths}
        ).strip()
        == b"[]"
    )


def unused_kernels():
    use_every_kernel()
    modules = (import_module(f"{kernels.__name__}.{each.name}") for each in iter_modules(kernels.__path__))
    return [
        name
        for module in modules
        for name, own in vars(module).items()
        if getattr(own, "targetoptions", {}).get("nogil") and not own.signatures
    ]
