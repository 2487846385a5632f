"""No column's name decides a result, and draws come from the right cells."""

import json

import numpy as np
import pandas as pd
import pytest
from refusals import refused

import explorer
from explorer.cli import main

GRID = {"k": 2, "resolution": 9}
CHANCE, COMPARE = {"simulations": 19, **GRID}, {"permutations": 99, "sweep": False, **GRID}


def slide(seed=0, count=500):
    """The left half is one region. T cells are a random fifth of it, and are nowhere else."""
    random = np.random.default_rng(seed)
    x, y = random.random((2, count))
    is_t = (x < 0.5) & (random.random(count) < 0.2)
    return pd.DataFrame(
        {
            "x": x, "y": y, "Phenotype": np.where(is_t, "T", random.choice(["B", "stroma"], count)),
            "Classifier Label": np.where(x < 0.5, "Tumor", "Stroma"), "dist": 200 * x,
            "in_tumour": 1 * (x < 0.5), "area": random.uniform(10, 100, count), "CD8": random.random(count),
        }
    )  # fmt: skip


CELLS = slide()
IN_TUMOUR = int((CELLS.x < 0.5).sum())


@pytest.fixture(scope="module")
def cohort():
    random = np.random.default_rng(1)
    patients = [
        {"patient": f"P{n}", "arm": "AB"[n % 2], "platelets": 150 + 7.0 * n, "batch": n % 3 + 1,
         "months": 3 + n, "died": int(n % 4 > 0)}
        for n in random.permutation(12)
    ]  # fmt: skip
    return pd.concat(
        slide(2 * place + image, 150).assign(image=f"{patient['patient']}-{image}", **patient)
        for place, patient in enumerate(patients)
        for image in (0, 1)
    )


def numbers(value):
    """All of them, in their order."""
    if isinstance(value, dict | list):
        return [
            number
            for each in (value.values() if isinstance(value, dict) else value)
            for number in numbers(each)
        ]
    return [value] if isinstance(value, int | float) else []


@pytest.mark.parametrize(
    "region", [{"Classifier Label": "Tumor"}, {"dist": "<100"}, {"in_tumour": 1}, {"x": "<0.5"}]
)
def test_other_conditions_narrow_the_pool_of_a_type(region):
    result = explorer.chance(CELLS, where={"Phenotype": "T", **region}, **CHANCE)
    assert (result.null, result.pool) == ("labels", IN_TUMOUR) and result.example.dataset.points[
        :, 0
    ].max() < 0.5
    named = f"the sample's {IN_TUMOUR}" if "x" in region else f"{IN_TUMOUR} cells with {next(iter(region))}"
    assert named in result.verdict


def test_a_filter_does_not_change_the_null_model_of_a_marker():
    result = explorer.chance(CELLS, function="CD8", where={"area": ">12"}, **CHANCE)
    assert (result.null, result.count) == ("values", (CELLS.area > 12).sum())
    assert "area>12" in result.verdict


def test_a_lone_condition_is_a_type_if_it_mingles_and_a_place_if_it_lies_apart():
    marked, placed = (
        explorer.chance(CELLS, where=where, **CHANCE) for where in ({"CD8": ">0.7"}, {"in_tumour": 1})
    )
    assert (marked.null, marked.pool, placed.null) == ("labels", len(CELLS), "uniform")


@pytest.mark.parametrize("where", [{"area": ">12"}, {"CD8": ">0.7", "area": ">50"}])
def test_what_is_still_open_is_asked(where, cohort):
    with refused('Which cells should chance draw from.*--among "area>'):
        explorer.chance(CELLS, where=where, **CHANCE)
    with refused("Which cells should chance draw from"):
        explorer.compare(cohort, sample="image", group="arm", where=where, **COMPARE)
    assert len(explorer.read(CELLS, where=where))


def test_regions_under_the_name_of_a_type_are_asked_about():
    cells = CELLS.rename(columns={"Phenotype": "a", "Classifier Label": "Class"})
    where = {"a": "B", "Class": "Tumor"}
    with refused("Which cells should chance draw from"):
        explorer.chance(cells, where=where, **CHANCE)
    assert explorer.chance(cells, where=where, cell_type="a", **CHANCE).pool == IN_TUMOUR
    inside = explorer.chance(CELLS, where={"Phenotype": "B"}, inside="0:0.5,0:1", **CHANCE)
    assert f"the {IN_TUMOUR} cells in the chosen region" in inside.verdict


def test_among_names_the_pool_and_a_second_type_is_still_found():
    options = {"where": {"CD8": ">0.5"}, "among": {"Phenotype": "B"}, "function": "distance:Phenotype=T"}
    result, b = explorer.chance(CELLS, **options, **CHANCE), CELLS[CELLS.Phenotype == "B"]
    assert (result.count, result.pool) == ((b.CD8 > 0.5).sum(), len(b))
    assert set(result.example.dataset.points[:, 0]) <= set(b.x)
    assert (
        result.roles["among"] == {"Phenotype": "B"}
        and f"the {len(b)} cells with Phenotype=B" in result.verdict
    )


def test_a_column_that_gathers_whole_types_chooses_types():
    cells = CELLS.assign(Phenotype=CELLS.Phenotype.mask(CELLS.x > 0.5, "fibroblast"))
    cells["compartment"] = np.where(cells.Phenotype == "fibroblast", "stromal", "immune")
    options = {"where": {"compartment": "immune"}, **CHANCE}
    for roles in {}, {"cell_type": "compartment"}:
        result = explorer.chance(cells, **options, **roles)
        assert (result.null, result.pool) == ("labels", len(cells))
    assert explorer.chance(cells, cell_type="none", **options).null == "uniform"


# Names that propose other roles, or none.
@pytest.mark.parametrize(
    "names",
    [
        "abcdefghijklmno",
        [
            "region",
            "type",
            "image",
            "x",
            "y",
            "patient",
            "class",
            "area",
            "batch",
            "site",
            "well",
            "case",
            "group",
            "slide",
            "plate",
        ],
    ],
)
@pytest.mark.slow
def test_renamed_columns_with_their_roles_give_every_number(cohort, names):
    new = dict(zip(cohort.columns, names, strict=True))

    def results(table, name):
        shared = {
            "coordinates": [name("x"), name("y")], "cell_type": name("Phenotype"), "slide": name("image"),
        }  # fmt: skip
        where = {name("Phenotype"): "B", name("Classifier Label"): "Tumor"}
        compared = explorer.compare(
            table, sample=name("image"), group=name("arm"), unit=name("patient"), where=where,
            covariate=[name("platelets"), name("batch")], categorical=[name("batch")],
            survival=(name("months"), name("died")), **shared, **COMPARE,
        )  # fmt: skip
        one = explorer.chance(table, where={name("image"): "P3-0", **where}, **shared, **CHANCE)
        return numbers(compared.to_dict()), numbers(one.to_dict())

    assert results(cohort.rename(columns=new), new.get) == results(cohort, str)


@pytest.mark.slow
def test_a_result_gives_the_roles_that_repeat_it(cohort, tmp_path, capsys):
    first = explorer.compare(cohort, group="arm", where={"Phenotype": "B"}, **COMPARE)
    roles = {
        "coordinates": ["x", "y"],
        "sample": "image",
        "group": "arm",
        "unit": "patient",
        "cell_type": "Phenotype",
    }
    assert first.roles == roles | {"among": None, "categorical": []}
    again = explorer.compare(cohort, where={"Phenotype": "B"}, **first.roles, **COMPARE)
    assert again.comparisons == first.comparisons

    CELLS.rename(columns={"Phenotype": "kind"}).to_csv(table := tmp_path / "cells.csv", index=False)
    flags = ["--cell-type", "kind", "--where", "kind=T", "--among", "dist<100", "--simulations", "19"]
    assert main(["chance", str(table), *flags, "-o", str(saved := tmp_path / "out.json")]) == 0
    assert capsys.readouterr().out.startswith(
        'Roles: coordinates "x", "y"; cell type "kind"; drawn from dist<100.'
    )
    assert json.loads(saved.read_text())["roles"]["among"] == {"dist": "<100"}


@pytest.mark.parametrize("name", ["platelets", "fat mass", "percent ER", "batch"])
@pytest.mark.slow
def test_numbers_are_numbers_whatever_their_name(cohort, name):
    cells = cohort[["x", "y", "image", "arm", "patient"]]
    own, aged = (
        explorer.compare(
            cells.assign(**{each: cohort.platelets.values}), group="arm", covariate=each, **COMPARE
        )
        for each in (name, "age")
    )
    assert own.associations[0]["p_value"] == aged.associations[0]["p_value"]
    assert own.associations[0]["values"] == [150 + 7 * n for n in range(12)]


@pytest.mark.slow
def test_small_whole_numbers_are_a_choice(cohort):
    options = {"group": "arm", "covariate": "batch", **COMPARE}
    number, category = (explorer.compare(cohort, categorical=each, **options) for each in (None, "batch"))
    named = explorer.compare(cohort.assign(batch="b" + cohort.batch.astype(str)), **options)
    assert (
        category.comparisons[0]["studentised"]
        == named.comparisons[0]["studentised"]
        != number.comparisons[0]["studentised"]
    )
    assert "categorical='batch'" in str(number) and "categorical=" not in str(category)
    assert "batch (as a number)" in number.methods and category.roles["categorical"] == ["batch"]
