import anndata
import numpy as np
import pandas as pd
import pytest
import scipy
from refusals import refused
from scipy.spatial.distance import cdist

import explorer
from explorer.recipe import parse_setting

RANDOM = np.random.default_rng(0)
CELLS = pd.DataFrame(
    {
        "x": RANDOM.uniform(0, 100, 80),
        "y": RANDOM.uniform(0, 100, 80),
        "kind": RANDOM.choice(["T", "tumour", "other"], 80),
        "CAIX+": RANDOM.integers(0, 2, 80),
        "CD8": RANDOM.random(80),
    }
)
XY = ["x", "y"]


def values_of(data, **options):
    settings = explorer.Settings(**options)
    return abs(settings.filter(settings.read(data)).vertex_values()[1])


@pytest.mark.parametrize(
    ("condition", "chosen"),
    [("kind=tumour", CELLS.kind == "tumour"), ("CAIX+=1", CELLS["CAIX+"] == 1), ("CD8>0.7", CELLS.CD8 > 0.7)],
)
def test_distance_is_to_the_nearest_such_cell(condition, chosen):
    expected = cdist(CELLS[CELLS.kind == "T"][XY], CELLS[chosen][XY]).min(axis=1)
    np.testing.assert_allclose(
        values_of(CELLS, where={"kind": "T"}, function=f"distance:{condition}"), expected
    )


def test_density_is_a_gaussian_sum_and_enters_high_values_first():
    options = {"where": {"kind": "T"}, "function": "density:kind=tumour", "bandwidth": 30}
    sums = np.exp(
        -cdist(CELLS[CELLS.kind == "T"][XY], CELLS[CELLS.kind == "tumour"][XY], "sqeuclidean") / 1800
    )
    ratios = values_of(CELLS, **options) / sums.sum(axis=1)
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-3)
    settings = explorer.Settings(**options)
    assert settings.filter(settings.read(CELLS)).axes[1].downward


def test_a_type_that_is_not_there_is_named_and_a_flag_suggests_a_distance():
    with refused("Tumor"):
        values_of(CELLS, function="distance:kind=Tumor")
    settings = explorer.Settings(function="CAIX+")
    assert "distance:CAIX+=1" in " ".join(settings.filter(settings.read(CELLS)).notes)


@pytest.mark.parametrize(
    ("where", "query"),
    [("x<50", "x < 50"), ("CD8>=0.4", "CD8 >= 0.4"), ("20<x<60", "20 < x < 60"), ("kind!=T", "kind != 'T'")],
)
def test_comparisons_choose_rows(where, query, tmp_path):
    CELLS.to_csv(path := tmp_path / "cells.csv", index=False)
    np.testing.assert_allclose(
        explorer.read(path, where=parse_setting("where", where)).points, CELLS.query(query)[XY]
    )


@pytest.mark.parametrize("stored", [np.asarray, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix])
def test_a_gene_is_a_function_and_a_condition(stored, tmp_path):
    counts = np.random.default_rng(1).poisson(2, (80, 3)).astype(np.float32)
    content = anndata.AnnData(stored(counts), obsm={"spatial": CELLS[XY].to_numpy()})
    content.var_names = ["ACTB", "CD3E", "MKI67"]
    content.write_h5ad(path := tmp_path / "cells.h5ad")
    np.testing.assert_array_equal(
        values_of(path, function="MKI67", where={"CD3E": ">1"}), counts[counts[:, 1] > 1, 2]
    )
