import numpy as np
import pandas as pd
import pytest
from conftest import running
from dashboard import tissue
from dashboard.screen import Screen
from PIL import Image


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """One file of each kind."""
    folder = tmp_path_factory.mktemp("files")
    tissue.CELLS.to_csv(folder / "cells.csv", index=False)
    slides = pd.concat(
        [tissue.CD8.assign(slide="left"), tissue.CD8.assign(slide="right", x=2 * tissue.CD8.x)]
    )
    slides.drop(columns="patient name").assign(batch=["one", "two"] * 28).to_csv(
        folder / "slides.csv", index=False
    )
    tissue.CD8.rename(columns={"x": "east", "y": "north"}).to_csv(folder / "unnamed.csv", index=False)
    tissue.CD8.assign(x=tissue.CD8.x.mask(tissue.CD8.index == 20)).to_csv(folder / "gaps.csv", index=False)
    names = {"x": "<b>x</b>", "y": "=1+1", "stain": "$$x$$", "oxygen": "</script><img src=x>{0}"}
    odd = tissue.CELLS.replace({"CD8": "<i>CD8</i>", "Secret-0": "=1+1"}).rename(columns=names)
    odd.to_csv(folder / "<u>$$y$$.csv", index=False)
    np.save(folder / "distances.npy", tissue.distances())
    pixels = np.random.default_rng(0).integers(0, 256, (8, 9, 3), np.uint8)
    Image.fromarray(pixels).save(folder / "colours.png")
    pixels[:, :, 2] = 0
    Image.fromarray(pixels).save(folder / "picture.png")
    Image.fromarray(pixels[:, :, 0]).save(folder / "grey.png")
    (folder / "triangle.txt").write_text(
        "--datatype bifiltration\n--homology 1\n"
        "0 ; 0 0\n1 ; 0 0\n2 ; 0 0\n0 1 ; 1 1\n0 2 ; 1 1\n1 2 ; 1 1\n0 1 2 ; 3 5\n"
    )
    return folder


@pytest.fixture(scope="session")
def url(folder, private_cache, tmp_path_factory):
    """It ends in the token; add settings with &."""
    with running(
        [*sorted(folder.iterdir()), "--no-browser"], tmp_path_factory.mktemp("server") / "log"
    ) as server:
        yield server.entrance
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def view(page, url):
    """Opens the dashboard with these URL settings; by default, on the CD8 cells."""
    return lambda more="", query=tissue.QUERY: Screen(page, f"{url}&{query}&{more}")
