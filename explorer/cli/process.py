"""The process of a command: it starts quickly, hears Ctrl-C at once, and does not linger."""

import atexit
import gc
import os
import signal
import sys
import time
from threading import Thread
from typing import NoReturn

from explorer.cli import COMMANDS, STOPPED, main, stopped

# How long a command has to stop by itself. It cannot while a kernel or a library is at work.
GRACE_SECONDS = 0.5
# Libraries make many objects and no garbage. A collection after so many costs nothing that shows.
OBJECTS_A_COLLECTION = 50_000


def _end_soon_after_ctrl_c() -> None:
    """Python handles a signal only between the main thread's steps, but writes it to this socket at once."""
    import socket

    from explorer.replacing import remove_unfinished

    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())

    # joblib's tracker cleans up after such an end, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")

    def watch() -> None:
        while heard.recv(1)[0] != signal.SIGINT:
            pass
        time.sleep(GRACE_SECONDS)
        remove_unfinished()
        if not STOPPED.is_set():
            os.write(2, b"\nStopped.\n")
        os._exit(130)

    Thread(target=watch, daemon=True).start()


def _hide_dask_unless_asked_for() -> None:
    """If Dask is installed, xarray loads all of it to ask whether an array is Dask's.

    That is a third of a start.
    """
    flags = (word.partition("=")[0] for word in sys.argv if word.startswith("--sc"))
    if not any(map("--scheduler".startswith, flags)):
        sys.modules.setdefault("dask", None)  # type: ignore[arg-type]


def run() -> NoReturn:
    is_a_server = sys.argv[1:2] == ["serve"] or not set(sys.argv[1:2]) & COMMANDS.keys()
    if not is_a_server:
        # Here, so that --help need not wait for them.
        from explorer.compiling import start_helper
        from explorer.progress import on_compiling

        _end_soon_after_ctrl_c()
        _hide_dask_unless_asked_for()
        on_compiling.append(start_helper)
        gc.set_threshold(OBJECTS_A_COLLECTION)
        gc.collect()  # which starts the counts anew, so that no fuller one comes while the libraries load
        atexit.register(gc.freeze)  # or the end would walk all of the libraries' objects, several times
    try:
        sys.exit(main())
    except KeyboardInterrupt:  # while the libraries load
        sys.exit(stopped())
