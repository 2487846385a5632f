"""Who counts as independent, who is paired, and how every result says so."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from refusals import refused

import explorer
from explorer.cli import main
from explorer.errors import InputError
from explorer.formats.tables import columns

SMALL = {"k": 1, "resolution": 7, "permutations": 999, "sweep": False}
COLUMNS = {"sample": "region", "group": "shape"}


def counts(result):
    return tuple(result.compared[key] for key in ("samples", "units", "paired_units"))


@pytest.fixture
def files(cells, tmp_path):
    def write(keep=("x", "y", "patient")):
        for (shape, name), rows in cells.groupby(["shape", "region"]):
            (tmp_path / "study" / shape).mkdir(parents=True, exist_ok=True)
            rows[list(keep)].to_csv(tmp_path / "study" / shape / f"{name}.csv", index=False)
        return tmp_path / "study"

    return write


def test_the_names_of_units():
    names = (
        "Patient,PatientID,patient_id,Patient No.,Patient #,patient-nr,patients,ID_patient,Metadata_Patient,"
        "Image_Metadata_Mouse,donor,Donor Code,mice,Mouse Number,case,case_submitter_id,Participant ID,"
        "subject,USUBJID,animal_id,individual,pt_id,bcr_patient_barcode,Patient name,paciente"
    )
    assert [name for name in names.split(",") if not columns.names_patients(name)] == []
    others = "patient_age,case_control,mouse weight,donor_sex,ratio,pt,showcase,sample,patient group"
    assert [name for name in others.split(",") if columns.names_patients(name)] == []


@pytest.mark.slow
def test_a_patient_is_the_unit_wherever_it_is_named(cells, files, tmp_path):
    expected = explorer.compare(cells, **COLUMNS, unit="patient", **SMALL).comparisons[0]
    sheet = cells[["region", "patient", "shape"]].drop_duplicates()
    sheet.set_axis(["file", "Donor No.", "group"], axis=1).to_csv(tmp_path / "sheet.csv", index=False)
    frames = [rows for _, rows in cells.groupby("region")]
    groups = [rows["shape"].iloc[0] for rows in frames]
    for given, options in (
        (lambda: cells.rename(columns={"patient": "Participant ID"}), COLUMNS),
        (lambda: cells, {"group": "shape"}),
        (files, {}),
        (lambda: files("xy"), {"labels": tmp_path / "sheet.csv"}),
        (lambda: frames, {"group": groups}),
        (lambda: [explorer.read(frame) for frame in frames], {"group": groups}),
    ):
        found = explorer.compare(given(), **options, **SMALL)
        assert counts(found) == (20, 5, 5)
        assert found.comparisons[0]["p_value"] == 2 / 32
        assert found.comparisons[0]["statistic"] == pytest.approx(expected["statistic"])
        assert counts(explorer.compare(given(), **options, unit="None", **SMALL)) == (20, 20, 0)


@pytest.mark.slow
def test_the_best_of_several_columns_is_the_unit(cells):
    several = cells.assign(case=cells.region, subject="human", **{"Patient name": "Dr " + cells.patient})
    assert explorer.compare(several, **COLUMNS, **SMALL).compared["unit_column"] == "patient"
    verdict = cells.drop(columns="patient").assign(case=np.where(cells["shape"] == "ring", "case", "control"))
    assert counts(explorer.compare(verdict, **COLUMNS, **SMALL)) == (20, 20, 0)
    single = explorer.compare(cells.assign(patient="of " + cells["shape"]), **COLUMNS, **SMALL)
    assert "no test of patients" in single.verdict and np.isnan(single.comparisons[0]["p_value"])


def test_a_file_without_the_patient_fails_and_one_that_names_it_once_keeps_its_rows(cells, files):
    first = (folder := files()) / "ring/1.1.csv"
    rows = pd.read_csv(first)
    rows.assign(patient=rows.patient.where(rows.index == 0)).to_csv(first, index=False)
    found = explorer.compare(folder, **SMALL)
    assert counts(found) == (20, 5, 5) and found.cohort.counts.sum() == len(cells)
    rows[["x", "y"]].to_csv(first, index=False)
    with pytest.raises(InputError, match=r'"1\.1": It has no patient, as other files have'):
        explorer.compare(folder, **SMALL)


def test_files_may_be_named_after_their_patients(cells, tmp_path):
    for number, (_, rows) in enumerate(list(cells.groupby("region"))[:6]):
        rows[["x", "y"]].to_csv(tmp_path / f"m{number}.csv", index=False)
    (tmp_path / "sheet.csv").write_text("mouse,group,age\n" + "".join(f"m{n},{n % 2},9\n" for n in range(6)))
    assert counts(explorer.compare(tmp_path, labels=tmp_path / "sheet.csv", **SMALL)) == (6, 6, 0)


@pytest.mark.slow
def test_mice_numbered_alike_can_be_unpaired(cells):
    paired, apart = (explorer.compare(cells, **COLUMNS, paired=each, **SMALL) for each in (None, False))
    renamed = cells.assign(patient=cells.patient + cells["shape"])
    (ours,), (theirs,) = apart.comparisons, explorer.compare(renamed, **COLUMNS, **SMALL).comparisons
    np.testing.assert_equal(ours | {"unit_names": None}, theirs | {"unit_names": None})
    assert (counts(apart), apart.comparisons[0]["p_value"]) == ((20, 10, 0), 2 / 252)
    assert "paired=False" in str(paired) and "paired=False" not in str(apart)
    with pytest.raises(InputError, match="nothing can be paired"):
        explorer.compare(renamed, **COLUMNS, paired=True, **SMALL)
    numbered = {"sample": [0, 0, 1, 1, 2, 2], "group": list("ababab"), **SMALL}
    clouds = np.random.default_rng(0).random((6, 9, 2))
    for options, units in ({}, 3), ({"paired": False}, 6), ({"unit": "none"}, 6):
        assert explorer.compare(clouds, **numbered, **options).compared["units"] == units


@pytest.mark.parametrize("missing", ["NA", "n/a", "#N/A", "-", "unknown", ""])
def test_an_unknown_unit_is_no_patient(cells, files, tmp_path, missing):
    unknown = cells.assign(patient=cells.patient.mask(cells.region.isin(["1.1", "2.1"]), missing))
    sheet = unknown[["region", "shape", "patient"]].drop_duplicates()
    sheet.set_axis(["file", "group", "unit"], axis=1).to_csv(tmp_path / "sheet.csv", index=False)
    for given, options in (unknown, COLUMNS), (files("xy"), {"labels": tmp_path / "sheet.csv"}):
        with refused(r"(?s)2 of 20 samples failed.*--unit none"):
            explorer.compare(given, **options, **SMALL)
    with pytest.raises(InputError, match="a label for each"):
        explorer.compare([np.eye(2)] * 4, group=list("abab"), unit=["p", "q", missing, missing], **SMALL)


@pytest.mark.slow
def test_na_is_a_group_unless_it_is_plainly_a_gap(cells, files, tmp_path):
    named = cells.assign(shape=cells["shape"].replace("ring", "NA"))
    named.to_csv(tmp_path / "named.csv", index=False)
    named[["region", "shape"]].drop_duplicates().to_csv(tmp_path / "sheet.csv", index=False)
    for found in (
        explorer.compare(tmp_path / "named.csv", **COLUMNS, **SMALL),
        explorer.compare(files(), group="shape", labels=tmp_path / "sheet.csv", **SMALL),
    ):
        assert [(group["name"], group["samples"]) for group in found.groups] == [("NA", 10), ("blob", 10)]
    gaps = cells.assign(shape=cells["shape"].mask(cells.index % 10 == 0, "NA"))
    assert explorer.compare(gaps, **COLUMNS, **SMALL).design.names == ("blob", "ring")
    numbers = cells.assign(
        shape=cells["shape"].map({"ring": "1", "blob": "2"}).mask(cells.region == "1.1", "NA")
    )
    with pytest.raises(InputError, match=r'"1\.1": It has no shape'):
        explorer.compare(numbers, **COLUMNS, **SMALL)


@pytest.mark.slow
def test_every_result_begins_with_what_was_compared(table, tmp_path, capsys):
    outputs = [f"-o{tmp_path}/out.{suffix}" for suffix in ("json", "html", "csv")]
    assert (
        main(["compare", str(table), "--group", "shape", "--no-paired", "--resolution", "7", *outputs]) == 0
    )
    texts = {suffix: (tmp_path / f"out.{suffix}").read_text("utf-8") for suffix in ("json", "html", "csv")}
    for start in (
        "\n".join(capsys.readouterr().out.splitlines()[:18]),
        texts["html"].partition("<summary>Details")[2].split("<section")[1],
        pd.read_csv(io.StringIO(texts["csv"]))["compared"][0],
    ):
        for fact in (
            "cells.csv",
            "20, by column region",
            "by column shape",
            "10, by column patient",
            "no, units",
        ):
            assert fact in start
    assert list(json.loads(texts["json"]).items())[5] == (
        "compared",
        {
            "inputs": ["cells.csv"], "labels": None, "sample_column": "region", "group_column": "shape",
            "unit_column": "patient", "samples": 20, "units": 10, "paired": False, "paired_units": 0,
        },
    )  # fmt: skip
    assert str(tmp_path) not in "".join(texts.values())
