import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import explorer

POINTS = np.random.default_rng(0).normal(size=(40, 3))
D = cdist(POINTS, POINTS)
OTHERS = np.sort(D)[:, 1:]
FIFTH = np.percentile(pdist(POINTS), 20)


def summing_to_one(values):
    return values / values.sum()


@pytest.mark.parametrize(
    "data", [explorer.PointCloud(POINTS), explorer.DistanceMatrix(D)], ids=["cloud", "matrix"]
)
@pytest.mark.parametrize(
    ("name", "settings", "expected", "downward"),
    [
        ("codensity", {}, OTHERS[:, 9], False),
        ("codensity", {"neighbours": 1}, OTHERS[:, 0], False),
        ("dtm", {"neighbours": 4}, np.sqrt((OTHERS[:, :4] ** 2).mean(axis=1)), False),
        ("gaussian", {"bandwidth": 0.7}, summing_to_one(np.exp(-(D**2) / 0.98).sum(axis=1)), True),
        ("gaussian", {}, summing_to_one(np.exp(-(D**2) / 2 / FIFTH**2).sum(axis=1)), True),
        ("balldensity", {}, summing_to_one((D <= FIFTH).sum(axis=1)), True),
        ("eccentricity", {}, D.mean(axis=1), True),
        ("eccentricity", {"power": 3}, (D**3).mean(axis=1) ** (1 / 3), True),
        ("eccentricity", {"power": np.inf}, D.max(axis=1), True),
    ],
)
def test_built_in_functions_and_their_directions(data, name, settings, expected, downward):
    filtration = explorer.function_rips(data, name, **settings)
    np.testing.assert_allclose(filtration.values[:, 0], expected)
    assert (filtration.axes[1].name, filtration.axes[1].downward) == (name, downward)
    assert settings.items() <= filtration.settings.items()
    assert explorer.function_rips(data, name, reverse=not downward).axes[1].downward != downward


def test_ball_density_of_many_points():
    lattice = np.indices((75, 75)).reshape(2, -1).T
    density = explorer.function_rips(lattice, "balldensity", bandwidth=2**0.5, max_scale=1).values.reshape(
        75, 75
    )
    np.testing.assert_allclose(density[[0, 0, 9], [0, 9, 9]] / density[9, 9], [4 / 9, 6 / 9, 1])


def test_the_default_neighbours_drop_to_fit_but_the_users_do_not():
    assert explorer.function_rips(POINTS[:5]).homology(0).landscape(resolution=2).attrs["neighbours"] == 4
    with pytest.raises(explorer.InputError, match="only 4 others"):
        explorer.function_rips(POINTS[:5], neighbours=5)


def test_rows_with_no_value_are_left_out_counted_and_said():
    cloud = explorer.PointCloud(POINTS[:4], {"Stain": [1, np.nan, 3, np.nan]})
    filtration = explorer.function_rips(cloud, "stain")
    assert filtration.notes == ("2 rows with no value of Stain were left out.",)
    assert filtration.dataset.rows.tolist() == [1, 3]
    assert filtration.values.tolist() == [[1], [3]]


def test_a_column_wins_over_a_built_in_unless_its_setting_is_given():
    cloud = explorer.PointCloud(POINTS, {"codensity": np.arange(40), "k": np.ones(40)})
    np.testing.assert_array_equal(explorer.function_rips(cloud, "codensity").values[:, 0], np.arange(40))
    np.testing.assert_allclose(
        explorer.function_rips(cloud, "codensity", neighbours=2).values[:, 0], OTHERS[:, 1]
    )
    np.testing.assert_array_equal(explorer.function_rips(cloud, "z").values[:, 0], POINTS[:, 2])
    assert explorer.function_rips(cloud, "k").homology(0).landscape(resolution=2).dims == ("k", "scale", "k_")


@pytest.mark.parametrize(
    ("function", "words"),
    [
        ("codensty", "Did you mean 'codensity'"),
        ("kind", "row 1 holds 'CD8'"),
        (np.zeros(3), "each of the 40 points"),
    ],
)
def test_a_function_that_is_none_is_refused(function, words):
    with pytest.raises(explorer.InputError, match=words):
        explorer.function_rips(explorer.PointCloud(POINTS, {"kind": ["CD8"] * 40}), function)
