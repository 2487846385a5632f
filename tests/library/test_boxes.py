"""The default box: it shows the structure, and no few points decide it."""

import numpy as np
import pytest

import explorer
from explorer.samples import SAMPLES

NUCLEI = explorer.read(SAMPLES["nuclei"].path)
CIRCLE = np.c_[np.cos(np.arange(30) * np.pi / 15), np.sin(np.arange(30) * np.pi / 15)]
CORNERS = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


@pytest.mark.parametrize(("noise", "weights"), [(0, None), (0, "fit"), (0, (1, 0.2)), (0.01, "fit")])
def test_the_peak_has_room_to_rise(weights, noise):
    # The loop of 30 points on the unit circle lives from their spacing to √3.
    module = explorer.function_rips(CIRCLE, 1 + noise * np.arange(30)).homology(1)
    landscape = module.landscape(1, resolution=201, weights=weights)
    half_life = (3**0.5 - 2 * np.sin(np.pi / 30)) / 2
    assert landscape.max() == pytest.approx(landscape.attrs["weights"][0] * half_life, rel=0.05)
    assert landscape.attrs["box"][0][0] == 0


def test_the_structure_of_the_nuclei_fills_it_and_the_whole_box_holds_every_grade():
    module = explorer.function_rips(NUCLEI).homology(1)
    first = module.landscape(1, weights="fit").values[0]
    assert first[-10:].max() > 0.2 * first.max()
    # Stripes are rows that repeat the top one.
    assert (abs(first - first[:, -1:]).max(axis=0) < 0.02 * first.max()).mean() < 0.25
    low, high = np.transpose(module.whole_box())
    grades = np.vstack(module.betti_numbers()[:2])
    assert ((low <= grades) & (grades <= high)).all()
    assert (
        module.landscape(
            1, module.whole_box(), 401, module.landscape(1, weights="fit").attrs["weights"]
        ).max()
        < first.max() / 0.8
    )


@pytest.mark.parametrize("weights", [None, "fit", (1, 1e-3)])
@pytest.mark.parametrize("function", ["gaussian", "balldensity", "eccentricity", "DAB"])
def test_it_runs_at_most_half_the_values_range_past_them(function, weights):
    filtration = explorer.function_rips(NUCLEI, function)
    low, high = filtration.homology(1).landscape(1, resolution=2, weights=weights).attrs["box"][1]
    least, greatest = filtration.values.min(), filtration.values.max()
    assert least - (greatest - least) / 2 - 1e-12 <= low < high <= greatest + (greatest - least) / 2 + 1e-12
    assert low >= 0 or function == "DAB"


@pytest.mark.parametrize("weights", [None, "fit"])
def test_no_degree_is_negative(weights):
    module = explorer.degree_rips(NUCLEI.points[:200]).homology(1)
    assert module.landscape(1, resolution=2, weights=weights).attrs["box"][1][0] >= 0


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("distance", [1000, 1e5])
@pytest.mark.parametrize("function", ["codensity", "a column"])
def test_four_far_points_leave_it_as_it_was(function, distance, degree):
    def box(points):
        values = function if function == "codensity" else np.resize(NUCLEI.columns["DAB"], len(points))
        return explorer.function_rips(points, values).homology(degree).default_box()

    far = np.vstack([NUCLEI.points, 256 + distance * CORNERS])
    np.testing.assert_allclose(box(far), box(NUCLEI.points), rtol=1e-9)


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("extreme", [-1e6, 1e6])
def test_a_few_extreme_values_do_not_stretch_it(extreme, degree):
    values = NUCLEI.columns["DAB"].copy()
    pixels = np.random.default_rng(0).random((2, 20, 20))
    reach = abs(values).max()
    values[:3] = pixels[1, 9, 9] = extreme
    assert (
        np.abs(explorer.function_rips(NUCLEI.points, values).homology(degree).default_box()[1]).max()
        < 2 * reach
    )
    assert np.abs(explorer.cubical(pixels).homology(degree).default_box()).max() < 2


@pytest.mark.parametrize("weights", [None, "fit", (1, 0.3)])
@pytest.mark.parametrize(
    "filtration",
    [
        explorer.function_rips(NUCLEI.points[:60]),
        explorer.function_rips(NUCLEI.points[:60], "gaussian", max_scale=90),
        explorer.degree_rips(NUCLEI.points[:40]),
        explorer.cubical(np.random.default_rng(0).random((2, 9, 9))),
    ],
)
def test_both_back_ends_have_one_box_and_the_same_weights(filtration, weights):
    ours, theirs = (
        filtration.homology(1, backend).landscape(1, weights=weights) for backend in ("presentation", "gudhi")
    )
    assert theirs.any()
    assert [ours.attrs[name] for name in ("box", "weights")] == [theirs.attrs["box"], theirs.attrs["weights"]]


@pytest.mark.parametrize("build", [explorer.function_rips, explorer.function_delaunay])
def test_points_that_repeat_up_to_rounding_get_the_box_of_those_that_repeat_exactly(build):
    sine = np.sin(2 * np.pi * np.arange(400) / 20)
    near, exact = (
        build(explorer.delay_embedding(series, 2, 5)).homology(1).landscape(1, weights="fit")
        for series in (sine, np.tile(sine[:20], 20))
    )
    assert exact.max() > 0.01 and float(near.max()) == pytest.approx(float(exact.max()), rel=0.2)


@pytest.mark.parametrize("sign", [1, -1])
def test_two_functions_have_a_box_in_which_several_points_have_entered_both(sign):
    # By x alone or y alone, six clusters are there at once. By both, the second comes at (0, 1) or (1, 0).
    lattice = np.mgrid[:6, :6].reshape(2, -1).T * 1.0
    module = explorer.function_rips(lattice, sign * lattice, reverse=sign < 0).homology(0)
    assert module.landscape(2, weights=(1, 1, 1), resolution=22)[1].max() == pytest.approx(0.5, abs=0.05)


def test_outliers_of_one_function_do_not_pass_their_values_to_the_other_functions_last_points():
    random = np.random.default_rng(0)
    points, values = random.random((2, 300, 2))
    values[:8, 0] = 1e6
    assert np.max(explorer.function_rips(points, values).homology(1).default_box()) < 2
