"""A filtration in one file appears everywhere. At 90 degrees, the toy's function is the column y."""

import importlib
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from dashboard import tissue
from dashboard.screen import Groups, Screen
from sklearn.base import clone

import explorer
from explorer.cli import main
from explorer.filtrations import declaration

BOX = ((0, 4), (-2, 6))


def by_y(weights, cells=tissue.CD8):
    return tissue.landscape(weights, cells=cells, function="y")


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setattr(declaration, "_REGISTERED", dict(declaration.declarations()))
    monkeypatch.delitem(sys.modules, "toy", raising=False)
    importlib.import_module("toy")


@pytest.fixture
def file(tmp_path):
    tissue.CD8.drop(columns="patient name").to_csv(tmp_path / "cells.csv", index=False)
    return tmp_path / "cells.csv"


def test_on_the_command_line(toy, file, tmp_path, capsys):
    command = [
        "compute",
        str(file),
        "-o",
        str(tmp_path / "out.npz"),
        "--box",
        "0:4,-2:6",
        "--resolution",
        "5",
    ]
    assert main([*command, "--filtration", "slope", "--angle", "90"]) == 0
    assert np.load(tmp_path / "out.npz")["landscape"][0, 2, 3] == pytest.approx(by_y((1, 0.5))((2, 4)))
    assert "angle        90" in capsys.readouterr().out
    assert main([*command, "--angle", "400"]) == 1
    assert "angle must be a number, 0 or more and at most 360" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["compare", "--help"])
    assert "The way uphill" in capsys.readouterr().out


@pytest.mark.slow
def test_in_the_transformer_and_its_processes(toy):
    transformer = explorer.LandscapeTransformer(
        k=1, box=BOX, resolution=5, filtration="slope", angle=10, n_jobs=2
    )
    values = (
        clone(transformer).set_params(angle=90, flatten=False).fit_transform([tissue.CD8[["x", "y"]]] * 2)
    )
    assert values[1, 0, 2, 3] == pytest.approx(by_y((1, 0.5))((2, 4))) != 0


def test_in_both_views_the_address_the_code_and_the_methods(toy, file, page, start_server, tmp_path):
    (about := tmp_path / "site" / "toy-1.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[explorer.filtrations]\nslope = toy\n")
    shutil.copy(Path(__file__).with_name("toy.py"), about.parent)
    server = start_server(file, "--no-browser", environment={"PYTHONPATH": str(about.parent)})
    screen = Screen(page, server.entrance)
    screen.choose("filtration", "slope")
    screen.type("angle", "90")
    page.wait_for_url("**/*filtration=slope&angle=90*")
    screen = Screen(page, page.url)
    screen.assert_heatmap(by_y(screen.weights))
    assert "the slope filtration of 28 points" in (report := screen.download("Save report").read_text())
    assert "(angle 90)" in report

    screen.press("Copy as Python")
    page.locator("dialog[open]").wait_for()
    exec(screen.text("dialog pre"), names := {})
    np.testing.assert_allclose(names["landscape"][0], screen.heatmap()[2], atol=1e-6)
    screen.press("Close")

    groups = Groups(page)
    groups.choose("source", "The paper's noisy circles")
    groups.choose("filtration", "slope")
    groups.type("angle", "45")
    groups.press("Compare")
    groups.says("slope")
    assert groups.row("Settings in force", "angle") == ["angle", "45"]
