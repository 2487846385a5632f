"""Sizes past which work is refused before memory is spent. docs/limits.md gives the reasons."""

import os

MAX_FILE_BYTES = 4_000_000_000
MAX_POINTS = 5_000_000
MAX_MATRIX_POINTS = 20_000
MAX_EDGES = 150_000_000
MAX_GUDHI_EDGES = 20_000_000
MAX_SLICE_EDGES = 20_000_000_000
MAX_SIMPLICES = 200_000_000
MAX_RIPS_DEGREE = 20
MAX_CELLS = 20_000_000
MAX_ALL_PAIRS_POINTS = 200_000
MAX_ENTRIES = 500_000_000
MAX_PIXELS = 2048 * 2048
MAX_PLAIN_PIXELS = 80_000_000
MAX_VIEWED_PIXELS = 400_000_000
MAX_LOOPS = 1_000
MAX_TILES = 10_000
MAX_VALUES = 100_000_000
MAX_HORIZON_PAIRS = 1_000_000_000
MAX_SPECTRUM_NODES = 5_000
MAX_HEAT_STEPS = 2_000_000_000_000
MAX_PATH_STEPS = 5_000_000_000
MAX_DELAUNAY_SIMPLICES = 5_000_000
# Of work for which no max_scale was given, where it cannot be done by horizons.
MAX_UNASKED_SECONDS = 60


def threads() -> int:
    """The cores that this process may use. joblib and Dask set OMP_NUM_THREADS in their workers."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores, int(allowed))) if allowed.isdecimal() else cores
