"""A large table whose measurements stay in the file gives what the same table gives when it is read whole."""

import gzip
import pickle

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.data.unread import in_transit
from explorer.formats import describe
from explorer.formats.reader import cells_of, load
from explorer.formats.tables import wide

ROWS, MARKERS = 700, [f"Cell: µ{number} mean" for number in range(14)]
RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "Object": [f"cell {row}" for row in range(ROWS)],
        "Class": RANDOM.choice(["T", "B, naive", '5" disc'], ROWS),
        **dict(zip(MARKERS[:7], RANDOM.gamma(2, 9, (7, ROWS)).round(4), strict=True)),
        "Centroid X µm": RANDOM.uniform(0, 90, ROWS).round(2),
        "Centroid Y µm": RANDOM.uniform(0, 90, ROWS).round(2),
        "CD8 positive": RANDOM.integers(0, 2, ROWS),
        "Note": RANDOM.choice(["", 'say "a, b"'], ROWS),
        **dict(zip(MARKERS[7:], RANDOM.gamma(2, 9, (7, ROWS)).round(4), strict=True)),
    }
)
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")


def with_line(text, number=600):
    lines = CLEAN.split("\n")
    return "\n".join([*lines[:number], text, *lines[number:]])


SAVED = {
    "clean": CLEAN,
    "tabs and Windows": TABLE.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("cp1252"),
    "decimal commas": TABLE.to_csv(index=False, sep=";", decimal=",").encode("utf-8-sig"),
    "all quoted": TABLE.to_csv(index=False, quoting=1),
    "gzipped": gzip.compress(CLEAN.encode()),
    "a title": "Exported, with care\n\n" + CLEAN,
    "no last line end": CLEAN.rstrip(),
    "an empty row": with_line("," * 19),
    "a comment": with_line("# checked"),
    "a total": CLEAN + "Total,," + "1," * 17 + "1\n",
}


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr(wide, "LARGE_BYTES", 30_000)
    monkeypatch.setattr(wide, "HEAD_BYTES", 20_000)


@pytest.mark.parametrize("saved", SAVED)
def test_every_value_is_that_of_the_table(file, monkeypatch, saved):
    path = file(SAVED[saved], "cells.csv")
    assert load(path).passed_over == {*MARKERS, "CD8 positive"}
    with in_transit():
        cloud = pickle.loads(pickle.dumps(explorer.read(path, where={"Class": "T"})))
    rows = TABLE[TABLE["Class"] == "T"]
    np.testing.assert_array_equal(cloud.points, rows[["Centroid X µm", "Centroid Y µm"]])
    pd.testing.assert_frame_equal(pd.DataFrame(cloud.columns), rows.reset_index(drop=True), check_dtype=False)
    found = describe(path), cloud.notes, cells_of(path, cloud).to_dict()

    monkeypatch.setattr(wide, "LARGE_BYTES", 10**9)
    whole = explorer.read(path, where={"Class": "T"})
    assert found == (describe(path), whole.notes, cells_of(path, whole).to_dict())


def test_only_the_columns_that_are_used_are_parsed(file, monkeypatch):
    asked, read = [], wide.WideFile.read
    monkeypatch.setattr(wide.WideFile, "read", lambda self, names: (asked.extend(names), read(self, names)))
    cloud = explorer.read(file(CLEAN), where={"Class": "T"})
    explorer.function_rips(cloud, MARKERS[9]).homology(1).landscape(resolution=3)
    assert set(MARKERS) < set(cloud.numeric) and asked == [MARKERS[9]]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (with_line("1," * 21 + "1"), "line 601: there are more cells than the header has names"),
        (with_line('a,"T' + ",1" * 18), "line 601: a quote is not closed"),
        (
            with_line("a,T" + ",1" * 17 + ",high"),
            'line 601: "high" in column "Cell: µ13 mean" is not a number',
        ),
    ],
)
def test_a_fault_far_down_is_named(file, content, said):
    with pytest.raises(explorer.InputError, match=said):
        explorer.read(file(content), coordinates=["Centroid X µm", MARKERS[-1]])


@pytest.mark.parametrize(
    "content", [with_line('"a\nb",T' + ",1" * 18), CLEAN.encode("utf-16"), CLEAN.replace("\n", "\r")]
)
def test_a_file_whose_lines_are_not_its_rows_is_read_whole(file, content):
    assert explorer.read(file(content)).columns[MARKERS[3]][-1] == TABLE[MARKERS[3]].iloc[-1]


def test_slides_that_are_numbered_under_any_name_are_not_pooled(file):
    with pytest.raises(explorer.InputError, match="2 slides"):
        explorer.read(file(TABLE.assign(batch=np.arange(ROWS) // 350).to_csv(index=False)))


def test_the_columns_are_arrays_however_they_are_taken_and_a_pickle_outlives_the_file(file):
    path = file(TABLE.assign(blank="").to_csv(index=False))
    columns = explorer.read(path).columns
    assert "700 values, read when" in repr(columns)
    taken = columns.pop(MARKERS[0]), columns.setdefault(MARKERS[4]), (columns | {})[MARKERS[8]]
    np.testing.assert_array_equal(taken, TABLE[[MARKERS[0], MARKERS[4], MARKERS[8]]].T)
    saved = pickle.dumps(explorer.read(path))
    path.unlink()
    np.testing.assert_array_equal(pickle.loads(saved).columns[MARKERS[-1]], TABLE[MARKERS[-1]])


def test_a_file_that_has_changed_is_not_read_further(file):
    cloud = explorer.read(file(CLEAN))
    file(with_line(CLEAN.split("\n")[5], 2))
    with pytest.raises(explorer.InputError, match="changed or moved since it was opened"):
        cloud.columns[MARKERS[0]]
