"""Three and more parameters, and volumes."""

from itertools import permutations, product

import literal
import numpy as np
import pytest
import tifffile
from refusals import refused
from scipy.spatial.distance import cdist

import explorer
from explorer.modules.sliced import Sliced


def assert_landscapes(module, barcode, random, box):
    weights = random.uniform(0.3, 1, module.parameters)
    weights /= weights.max()
    for given in weights, np.ones(module.parameters):  # with the second, nodes share slices
        found = module.landscape(2, box, 3, given)
        nodes = product(*(np.linspace(*side, 3) for side in box))
        expected = np.array([literal.heights(barcode(node, given), 2) for node in nodes])
        np.testing.assert_allclose(found.values.reshape(2, -1).T, expected, atol=1e-12)
    assert expected.any()


@pytest.mark.parametrize(
    ("degree", "dimension", "functions", "cap"),
    [(0, 2, 2, None), (1, 2, 2, None), (1, 2, 3, 0.45), (1, 5, 2, None), (2, 3, 2, None)],
)
def test_rips(degree, dimension, functions, cap):
    random = np.random.default_rng(degree)
    points = random.normal(size=(30, dimension))
    points /= np.linalg.norm(points, axis=1, keepdims=True) * {2: 3, 3: 2.1, 5: 1.6}[dimension]
    values, distances = random.random((30, functions)).round(1), cdist(points, points)
    rips = explorer.function_rips(
        points, values * ([-1] + [1] * (functions - 1)), max_scale=cap, reverse=False
    )
    values = values * ([-1] + [1] * (functions - 1))
    module, box = rips.homology(degree), [(0.05, 0.75), (-0.5, 0.2), *[(0.5, 1.2)] * (functions - 1)]
    assert isinstance(module, Sliced)

    def barcode(point, weights):
        return literal.function_rips_barcode(distances, values, degree, point, weights, cap or np.inf)

    assert_landscapes(module, barcode, random, box)
    point, weights = np.mean(box, axis=1), (0.7, 1, *[0.4] * (functions - 1))
    np.testing.assert_allclose(
        module.barcode_along(point, weights),
        sorted(map(tuple, barcode(point, weights))) or np.empty((0, 2)),
        atol=1e-12,
    )
    by_gudhi, start = rips.homology(degree, "gudhi"), [0.3, *(high - 0.4 for _, high in box[1:])]
    np.testing.assert_array_equal(module.hilbert_function(box, 3), by_gudhi.hilbert_function(box, 3))
    np.testing.assert_array_equal(module.rank_function(start, box, 3), by_gudhi.rank_function(start, box, 3))


@pytest.mark.parametrize("degree", [0, 1])
def test_images(degree):
    random = np.random.default_rng(1)
    channels = (random.random((3, 6, 7)) ** 3).round(2)
    module = explorer.cubical(channels).homology(degree)
    assert isinstance(module, Sliced)
    assert_landscapes(
        module, lambda *line: literal.image_barcode(channels, degree, *line), random, [(0.2, 0.8)] * 3
    )


def test_a_downward_function_is_the_upward_one_negated():
    random = np.random.default_rng(0)
    points, values = random.random((40, 2)), random.random((40, 2))
    upward = explorer.function_rips(points, values).homology(1).landscape(1, [(0, 0.4), (0, 2), (0, 2)], 5)
    turned = explorer.function_rips(points, values * (1, -1), reverse=(False, True)).homology(1)
    assert upward.any()
    np.testing.assert_allclose(
        turned.landscape(1, [(0, 0.4), (0, 2), (-2, 0)], 5)[..., ::-1], upward, atol=1e-12
    )


def test_the_default_grid_finds_the_peak_of_three_parameters():
    points = np.random.default_rng(0).random((300, 2))
    module = explorer.function_rips(points, ["codensity", "eccentricity"]).homology(1)
    found = module.landscape(1, weights="fit")
    # With every point in, λ is at its highest: half the longest bar of scale alone.
    bars = literal.function_rips_barcode(cdist(points, points), np.full(300, -9), 1, (0, 0))
    assert found.max() > 0.7 * found.attrs["weights"][0] * np.diff(bars).max() / 2


def test_too_many_slices_are_refused():
    module = explorer.cubical(np.random.default_rng(0).random((4, 300, 300))).homology(1)
    with refused("Lower resolution"):
        module.landscape(1, [(0, 1)] * 4, 20, (1, 0.91, 0.83, 0.77))


def volume_barcode(channels, degree, point, weights):
    """Each cube is cut into simplices along its rising paths, which enter with the least cube around them."""
    shape, simplices = channels.shape[1:], []
    for corner, order, size in product(np.ndindex(shape), permutations(range(3)), range(4)):
        path = np.cumsum([corner, *np.eye(3, dtype=int)[list(order[:size])]], axis=0)
        if (path[-1] < shape).all():
            cube = channels[:, *(slice(low, high + 1) for low, high in zip(corner, path[-1], strict=True))]
            simplices.append((np.ravel_multi_index(path.T, shape).tolist(), cube.max(axis=(1, 2, 3))))
    return literal.complex_barcode(simplices, degree, point, weights)


@pytest.mark.parametrize(("degree", "parameters"), [(0, 2), (1, 2), (2, 2), (2, 3)])
def test_volumes(degree, parameters):
    random = np.random.default_rng(0)
    channels = random.random((parameters, 3, 4, 5)) / 2
    channels[:, 1, 1:3, 1:4:2] += 0.5
    filtration, point, weights = (
        explorer.cubical(channels),
        [0.5] * parameters,
        (1, *[0.6] * (parameters - 1)),
    )
    bars = volume_barcode(channels, degree, point, weights)
    assert len(bars) and filtration.default_degree == 2
    for backend in "auto", "gudhi":
        module = filtration.homology(degree, backend)
        np.testing.assert_allclose(module.barcode_along(point, weights), sorted(map(tuple, bars)), atol=1e-12)
        found = module.landscape(2, [(0.5, 0.9)] * parameters, 2, weights).values.reshape(2, -1)[:, 0]
        np.testing.assert_allclose(found, literal.heights(bars, 2), atol=1e-12)


def test_a_stack_of_slices_is_a_volume(tmp_path):
    voxels = np.random.default_rng(0).integers(0, 255, (2, 5, 6, 7), np.uint8)
    tifffile.imwrite(tmp_path / "stack.tif", voxels.swapaxes(0, 1), imagej=True, metadata={"axes": "ZCYX"})
    np.save(tmp_path / "both.npy", voxels)
    np.save(tmp_path / "one.npy", voxels[0])
    for name in "stack.tif", "both.npy":
        np.testing.assert_array_equal(explorer.read(tmp_path / name).channels, voxels)
    np.testing.assert_array_equal(explorer.read(tmp_path / "one.npy", datatype="volume").channels, voxels[:1])


def test_slices_that_were_taken_for_channels_get_their_remedy(tmp_path):
    voxels = np.random.default_rng(0).random((15, 6, 7))
    for layer in voxels:
        tifffile.imwrite(tmp_path / "stack.tif", layer, append=True, metadata=None)
    with pytest.raises(explorer.InputError, match=r"15 parameters.*datatype='volume'"):
        explorer.cubical(explorer.read(tmp_path / "stack.tif")).homology(1).landscape()
    np.testing.assert_array_equal(explorer.read(tmp_path / "stack.tif", datatype="volume").channels, [voxels])


@pytest.mark.parametrize(("degree", "cap"), [(0, None), (1, None), (1, 0.3)])
def test_the_rows_of_a_heatmap_bound_each_other_and_stay_exact(degree, cap):
    random = np.random.default_rng(3)
    points, values, weights = random.random((22, 2)), random.random((22, 2)) * [1, 0.8], (1, 0.9, 0.6)
    module = explorer.function_rips(points, values, max_scale=cap).homology(degree)
    found = module.landscape(2, [(0.1, 0.35), (0.3, 1.1), (0.7, 0.7)], (4, 75, 1), weights)
    nodes = product(np.linspace(0.1, 0.35, 4), np.linspace(0.3, 1.1, 75), [0.7])
    distances, cap = cdist(points, points), cap or np.inf
    bars = (literal.function_rips_barcode(distances, values, degree, node, weights, cap) for node in nodes)
    expected = np.array([literal.heights(own, 2) for own in bars])
    np.testing.assert_allclose(found.values.reshape(2, -1).T, expected, atol=1e-12)
    assert expected.any()
