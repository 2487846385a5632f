"""Work for a worker process, which a test starts and ends through files."""

import os
import time
from pathlib import Path

from explorer.progress import report


def held(folder):
    """Leaves a file named by its process, and runs until there is one named "go"."""
    (folder / str(os.getpid())).touch()
    report("Holding")
    while not (folder / "go").exists():
        time.sleep(0.01)
    return os.getpid()


def priority():
    """Linux weighs sessions first, and processes within them."""
    session = Path("/proc/self/autogroup")
    return os.nice(0), session.exists() and session.read_text()


def standard_input():
    return os.fstat(0).st_ino


def greedy(megabytes):
    hoard = b"x" * (megabytes * 1_000_000)
    time.sleep(60)
    return len(hoard)


def faulty(value):
    raise KeyError(value)
