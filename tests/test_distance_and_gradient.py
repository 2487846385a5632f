"""The commands `distance` and `gradient`, on shapes whose answers are known by hand."""

import re

import pandas as pd
import pytest

from explorer.cli import main


def rectangle(path, width, height):
    path.write_text(f"x,y,f\n0,0,0\n{width},0,0.1\n{width},{height},0.2\n0,{height},0.3\n")
    return str(path)


def test_distance(tmp_path, capsys):
    # The loops live from 4 to 5 and from 12 to 13, so each is nearer to nothing than to the other.
    files = rectangle(tmp_path / "a.csv", 3, 4), rectangle(tmp_path / "b.csv", 5, 12)
    assert main(["distance", *files, "--function", "f", "--error", "0.05"]) == 0
    said = capsys.readouterr().out
    assert float(re.search(r"in H1: ([\d.]+), and at most 0.05 more", said)[1]) == pytest.approx(0.5)
    assert "with weights (1, " in said
    assert main(["distance", *files, "--backend", "gudhi"]) == 1
    assert "--backend presentation" in capsys.readouterr().err


def test_distance_names_a_small_file_and_says_when_its_search_gave_up(tmp_path, capsys):
    files = rectangle(tmp_path / "a.csv", 3, 4), rectangle(tmp_path / "b.csv", 3, 4.000001)
    assert main(["distance", *files, "--function", "f"]) == 0
    assert "stopped at its limit" in capsys.readouterr().out
    assert main(["distance", files[0], files[0]]) == 0
    assert capsys.readouterr().out == "Matching distance in H1: 0, and at most 0 more.\n"
    (tmp_path / "b.csv").write_text("x,y\n0,0\n1,0\n0,1\n")
    assert main(["distance", *files]) == 1
    assert re.search(r"b\.csv: .*neighbours is 3.*at most 2", capsys.readouterr().err)


def test_gradient(tmp_path, capsys):
    output = tmp_path / "out.csv"
    words = ["gradient", rectangle(tmp_path / "a.csv", 3, 4), "--function", "f", "-o", str(output)]
    assert main([*words, "--point", "4.5,0.5", "--weights", "1,1"]) == 0
    assert "is 0.2. Rows that move it: 1 of 4." in capsys.readouterr().out
    table = pd.read_csv(output)
    assert table["d_f"].tolist() == [0, 0, 0, -1] and not table[["d_x", "d_y"]].any(axis=None)
    assert main([*words, "--point", "4.9,9", "--weights", "1,1"]) == 0
    assert sorted(pd.read_csv(output)["d_x"]) == pytest.approx([-0.6, 0, 0, 0.6])
    assert main(words) == 0 and "The integral of λ(1)" in capsys.readouterr().out
    output.write_text("somebody,else\n")
    assert main(words) == 1 and "--force" in capsys.readouterr().err
