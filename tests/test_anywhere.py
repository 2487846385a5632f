"""Where nothing can be written, after an upgrade, in another code page, and when the command is killed."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from conftest import running
from server.visitor import Visitor, lives, until

import explorer
from explorer.limits import MAX_ENTRIES

pytestmark = pytest.mark.slow

PROBE = """
from explorer.modules.kernels import kernel
from explorer.modules.kernels.inner import number
from explorer.limits import MAX_ENTRIES

@kernel
def probe():
    return number() + MAX_ENTRIES
"""
INNER = "from explorer.modules.kernels import step\n\n@step\ndef number():\n    return {}\n"
ASK = "from explorer.modules.kernels.probe import probe; print(probe(), len(probe.stats.cache_hits))"


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    """The kernels' folder in a copy of the package, which new processes import. It has one more kernel."""
    root = Path(explorer.__file__).parent.parent
    shutil.copytree(root / "explorer", tmp_path / "explorer", ignore=shutil.ignore_patterns("__pycache__"))
    for name in "assets", "sample_data":
        (tmp_path / name).symlink_to(root / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    folder = tmp_path / "explorer" / "modules" / "kernels"
    (folder / "probe.py").write_text(PROBE)
    (folder / "inner.py").write_text(INNER.format(1))
    return folder


@pytest.fixture
def read_only(kernels, tmp_path, monkeypatch):
    """Files stand where the folders would be made, which stops root too."""
    for path in kernels / "__pycache__", tmp_path / "home":
        path.touch()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in "XDG_CACHE_HOME", "LANDSCAPE_EXPLORER_CACHE":
        monkeypatch.delenv(name, raising=False)


def python(code):
    done = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_a_kernel_is_cached_until_anything_in_it_changes(kernels):
    first = str(MAX_ENTRIES + 1)
    assert [python(ASK), python(ASK)] == [[first, "0"], [first, "1"]]
    (kernels / "inner.py").write_text(INNER.format(2))
    assert python(ASK) == [str(MAX_ENTRIES + 2), "0"]
    with open(kernels.parent.parent / "limits.py", "a") as limits:
        limits.write("MAX_ENTRIES = 10\n")
    assert python(ASK) == ["12", "0"]


def test_a_kernel_runs_when_its_cache_fails_later(kernels):
    folder = "import os, shutil; folder = probe.stats.cache_path"
    spoil = f"{folder}; shutil.rmtree(folder); open(folder, 'w').close(); print"
    assert python(ASK.replace("print", spoil)) == [str(MAX_ENTRIES + 1), "0"]


def test_the_library_needs_no_folder_to_write_in(read_only):
    read = "import explorer; print(len(explorer.read('sample_data/circles.csv')))"
    assert python(f"{read}; {ASK}") == ["200", str(MAX_ENTRIES + 1), "0"]


def test_nor_does_the_dashboard_and_a_team_server_says_what_it_needs(read_only, tmp_path):
    with running(["--no-browser"], tmp_path / "log") as server:
        assert Visitor.of(server).upload("a.csv", b"x,y\n").ok
    refused = subprocess.run([sys.executable, "-m", "explorer", "serve"], capture_output=True, text=True)
    assert refused.returncode == 1
    assert refused.stderr.startswith("error: ") and "Set LANDSCAPE_EXPLORER_CACHE" in refused.stderr


def cohort(path, samples):
    rows = np.arange(10 * samples)
    x, y = np.random.default_rng(0).random((2, len(rows)))
    groups = np.where(rows // 10 % 2, "γδ", "对照")
    pd.DataFrame({"x": x, "y": y, "sample": rows // 10, "group": groups}).to_csv(path, index=False)
    return [sys.executable, "-m", "explorer", "compare", path, "--sample", "sample", "--group", "group"]


def test_output_to_a_file_is_utf8_in_any_code_page(tmp_path):
    command, windows = cohort(tmp_path / "cells.csv", 8), os.environ | {"PYTHONIOENCODING": "cp1252"}
    with open(tmp_path / "out.txt", "wb") as out:
        subprocess.run([*command, "--resolution", "5"], stdout=out, env=windows, check=True)
    text = (tmp_path / "out.txt").read_text(encoding="utf-8")
    assert "γδ" in text and "对照" in text
    refused = subprocess.run([*command, "--unit", "患者"], capture_output=True, env=windows)
    assert "患者" in refused.stderr.decode()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_compare(ending, tmp_path):
    with subprocess.Popen([*cohort(tmp_path / "cells.csv", 2000), "--jobs", "2"]) as process:
        family = psutil.Process(process.pid).children
        until(lambda: sum("LokyProcess" in " ".join(child.cmdline()) for child in family()) == 2)
        children = family(recursive=True)
        process.send_signal(ending)
    assert process.returncode == -ending
    try:
        until(lambda: not any(map(lives, children)))
    finally:
        for child in filter(lives, children):
            child.kill()
