"""Installed elsewhere, the command has its samples and assets."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import running
from dashboard.screen import Screen

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent


def run(*words, **more):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True, **more).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_opens_a_sample(source, tmp_path, page, monkeypatch):
    copy, target = tmp_path / "copy", tmp_path / "installed"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info"))
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, copy)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        for words in ["init"], ["add", "."], [*author, "commit", "-m", "copy"]:
            run("git", *words, cwd=copy)
        requirement = f"git+{copy.as_uri()}"
    alone = "--no-deps", "--no-index", "--no-build-isolation"
    run(sys.executable, "-m", "pip", "install", *alone, "--target", target, requirement)
    shutil.rmtree(copy)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(target))
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # the sample is tiny, and compiling is not what is tested
    found = run(sys.executable, "-c", "from explorer.resources import *; print(ASSETS, SAMPLE_DATA)")
    assert found.split() == [str(target / "explorer" / name) for name in ("assets", "sample_data")]
    assert "compute" in run(target / "bin" / "landscape-explorer", "--help")
    with running(["--no-browser"], tmp_path / "log") as server:
        screen = Screen(page, f"{server.entrance}&source=sample:example3&weights=0.1,1")
        assert screen.text(".height b") == "0.5"
        page.goto("about:blank")
