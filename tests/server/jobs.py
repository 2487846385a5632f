"""Work for a worker process, which a test starts and ends through files."""

import os
import time

from explorer.progress import report


def held(folder):
    """Leaves a file named by its process, and runs until there is one named "go"."""
    (folder / str(os.getpid())).touch()
    report("Holding")
    while not (folder / "go").exists():
        time.sleep(0.01)
    return os.getpid()


def greedy(megabytes):
    hoard = b"x" * (megabytes * 1_000_000)
    time.sleep(60)
    return len(hoard)


def faulty(value):
    raise KeyError(value)
