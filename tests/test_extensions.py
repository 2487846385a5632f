"""A test and a null model, each one class in another file, appear everywhere."""

import importlib
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dashboard.screen import Groups, Screen
from playwright.sync_api import expect

from explorer.cli import main
from explorer.nulls.models import null_models
from explorer.statistics.tests import cohort_tests

# Of the 252 ways to split ten samples in half, the true one and its mirror part the rings from the blobs.
P_VALUE = 2 / 252


@pytest.fixture
def toys(monkeypatch):
    for registry in null_models, cohort_tests:
        monkeypatch.setattr(registry, "added", registry())
    monkeypatch.delitem(sys.modules, "toy_statistics", raising=False)
    importlib.import_module("toy_statistics")


@pytest.fixture
def table(tmp_path):
    points = np.random.default_rng(0).normal(0, 0.2, (10, 40, 2))
    points[5:] /= np.linalg.norm(points[5:], axis=2, keepdims=True)
    rows = np.arange(400)
    cells = pd.DataFrame(points.reshape(-1, 2), columns=["x", "y"])
    cells.assign(sample=rows // 40, group=np.where(rows < 200, "blob", "ring")).to_csv(
        tmp_path / "cells.csv", index=False
    )
    return tmp_path / "cells.csv"


@pytest.mark.slow
def test_on_the_command_line_and_in_the_files(toys, table, tmp_path, capsys):
    flags = ["--null", "jitter", "--resolution", "11", "-o", str(saved := tmp_path / "out.json")]
    assert main(["compare", str(table), "--group", "group", *flags, "-o", f"{tmp_path}/out.html"]) == 0
    printed, result = " ".join(capsys.readouterr().out.split()), json.loads(saved.read_text())
    assert "p, highest value" in printed and "The highest value differs (p = 0.0079)" in printed
    assert (
        result["comparisons"][0]["height_p_value"] == result["comparisons"][0]["height"]["p_value"] == P_VALUE
    )
    assert "The highest of the 5 landscapes was tested too." in result["methods"]
    assert result["null"] == "jitter" and "as many points, each moved a little" in result["methods"]
    assert "p, highest value" in (tmp_path / "out.html").read_text()

    assert main(["chance", str(table), "--where", "sample=7", "--simulations", "19", *flags]) == 0
    result = json.loads(saved.read_text())
    assert (
        "of 40 points, each moved a little" in result["methods"] and "only fine detail" in result["verdict"]
    )
    with pytest.raises(SystemExit):
        main(["chance", "--help"])
    assert "uniform, jitter" in " ".join(capsys.readouterr().out.split())


def test_in_the_dashboard(table, page, start_server, tmp_path):
    (about := tmp_path / "site" / "toy-1.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[explorer.statistics]\ntoys = toy_statistics\n")
    shutil.copy(Path(__file__).with_name("toy_statistics.py"), about.parent)
    server = start_server(
        table, "--resolution", "11", "--no-browser", environment={"PYTHONPATH": str(about.parent)}
    )
    groups = Groups(page, server.entrance)
    groups.choose("null", "jitter")
    groups.press("Compare")
    assert groups.row("Do the groups differ?", "blob vs ring")[-2] == f"{P_VALUE:.2g}"
    for words in "p, highest value", "landscapes was tested too", "as many points, each moved a little":
        groups.says(words)

    screen = Screen(page, f"{server.url}?source=file:cells.csv&where=sample=2&simulations=19")
    screen.press("Test against chance")
    page.locator(".trial [name=null]").select_option("jitter")
    expect(page.locator(".trial")).to_contain_text("40 points, each moved a little", timeout=60_000)
