"""What a worker process does before anyone waits for it."""

import bs4  # noqa: F401
import scipy.spatial  # noqa: F401

import explorer.dashboard.explore.form  # noqa: F401
from explorer.compiling import start_helper
from explorer.filtrations.declaration import declarations
from explorer.formats import last_file
from explorer.modules.kernels.internals import prepare
from explorer.progress import on_compiling

LAST_FILE_SECONDS = 120


def warm_up() -> None:
    prepare()
    on_compiling.append(start_helper)
    declarations()
    last_file.seconds = LAST_FILE_SECONDS
