"""The kernels as plain Python, and compiled with every index checked."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SELECTION = (
    "literal and presentation and (lattice or several) or many_tiles and False-1 or spheres and literal-2"
    " or small_clouds and literal-pixels-1"
)


@pytest.mark.parametrize("switch", ["NUMBA_DISABLE_JIT", "NUMBA_BOUNDSCHECK"])
def test_the_oracle_tests_pass(switch, tmp_path):
    files = [
        Path(__file__).with_name(name)
        for name in ("test_rips.py", "test_complexes.py", "test_horizon.py", "test_delaunay.py")
    ]
    selection = SELECTION if switch == "NUMBA_DISABLE_JIT" else "not gudhi and not shared and not thousands"
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *files, "-k", selection],
        env=os.environ | {switch: "1", "NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-3000:]
