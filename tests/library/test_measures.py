import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.landscapes import trapezoid_weights

# Over the square [0, 2]², λ₁ is a pyramid of height 1.
PYRAMID = explorer.rectangles([((0, 0), (2, 2))])
BOX = [(-1, 3), (-1, 3)]


def test_integrals_converge_to_the_pyramids_volume():
    errors = [abs(explorer.integral(PYRAMID.landscape(2, BOX, n)) - 4 / 3) for n in (21, 81, 321)]
    assert errors[0] > errors[1] > errors[2] < 1e-3
    fine = PYRAMID.landscape(2, BOX, 320)
    assert explorer.integral(fine, [(1, 3), (-1, 1)], k=1) == pytest.approx(1 / 3, abs=1e-3)
    for region in [(1, 9), (-1, 1)], [(5, 9), (-1, 1)]:
        with pytest.raises(explorer.InputError, match="known only from -1 to 3"):
            explorer.integral(fine, region)
    assert explorer.integral(fine, k=2) == 0
    # ∫ λ² = ∫₀¹ h² · 8(1 − h) dh
    assert explorer.norm(fine, 2) == pytest.approx((2 / 3) ** 0.5, abs=1e-3)


def test_threads_can_read_one_new_landscape_at_once():
    """As the dashboard's do, after each frame."""
    landscape, together = PYRAMID.landscape(3, BOX, 5), Barrier(3, timeout=20)

    def volume(shared):
        together.wait()
        return explorer.integral(shared)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(3) as threads:
            copies = [landscape.assign_coords(k=[1, 2, 3]) for _ in range(300)]
            volumes = set(threads.map(volume, [copy for copy in copies for _ in range(3)]))
    finally:
        sys.setswitchinterval(interval)
    assert volumes == {1}  # the apex is the only node above 0


def test_cells_are_clipped_to_the_region():
    nodes = np.linspace(0, 4, 5)
    assert trapezoid_weights(nodes, 0.25, 2.5) @ (3 * nodes + 1) == pytest.approx(
        1.5 * (2.5**2 - 0.25**2) + 2.25
    )


@pytest.mark.parametrize(
    "other", [{"box": [(-1, 3), (-1, 4)]}, {"resolution": 6}, {"weights": (1, 0.5)}, {"k": 2}]
)
def test_other_grids_and_weights_are_incomparable(other):
    settings = {"k": 1, "box": BOX, "resolution": 5}
    with pytest.raises(explorer.InputError, match="incomparable"):
        explorer.distance(PYRAMID.landscape(**settings), PYRAMID.landscape(**settings | other))


def test_peaks_are_listed_by_height_and_a_ridge_once_at_its_start():
    module = explorer.rectangles([((0, 0), (2, 2)), ((4, 1), (8, np.inf))])
    found = explorer.peaks(module.landscape(2, [(0, 8), (0, 8)], 33))
    assert found == [(1, (6, 3), 2, False), (1, (1, 1), 1, False)]


def test_one_k_is_measured_as_all_are():
    first = PYRAMID.landscape(2, BOX, 201).sel(k=1)
    assert explorer.integral(first) == pytest.approx(4 / 3, abs=1e-3)
    assert explorer.norm(first, 1) == pytest.approx(4 / 3, abs=1e-3)
    assert explorer.peaks(first) == [(1, (1, 1), 1, False)]


def test_micrometres_are_not_measured_against_pixels():
    def module(unit):
        table = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=[f"x{unit}", f"y{unit}"])
        return explorer.function_rips(explorer.read(table)).homology(1)

    def between_landscapes(*modules):
        return explorer.distance(*(each.landscape(1, ((0, 1), (0, 1)), 5) for each in modules))

    for distance in between_landscapes, explorer.matching_distance:
        assert distance(module(" (µm)"), module("")) == distance(module(" (µm)"), module(" (um)")) == 0
        with pytest.raises(explorer.InputError, match="different units"):
            distance(module(" (µm)"), module(" (px)"))
