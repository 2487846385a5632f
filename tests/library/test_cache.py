import errno
import os
import pickle
import stat
from concurrent.futures import ThreadPoolExecutor

import gudhi
import numpy as np
import pytest

import explorer
from explorer.filtrations import FunctionRips
from explorer.modules import cache

POINTS = np.random.default_rng(0).uniform(size=(40, 2))
BOX = [(0, 0.5), (0, 0.5)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LANDSCAPE_EXPLORER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "modules"


def counting(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(
        owner, name, lambda *args, **options: (calls.append(1), original(*args, **options))[1]
    )
    return calls


@pytest.fixture
def builds(monkeypatch, folder):
    return counting(monkeypatch, FunctionRips, "_presentation")


def restart():
    cache._shared_cache.cache_clear()


def landscape(points=POINTS, **settings):
    return explorer.function_rips(points, **settings).homology(1).landscape(3, BOX, 11).values


def test_a_module_is_built_once_whatever_is_asked_of_it(builds, folder):
    expected = landscape()
    module = explorer.function_rips(POINTS.copy()).homology(1)
    module.landscape(7, [(0, 1), (0, 2)], 17, (1, 0.3))
    module.barcode_along((0.1, 0.2), (0.4, 1))
    module.generators[:] = 0
    np.testing.assert_array_equal(landscape(), expected)
    restart()
    np.testing.assert_array_equal(landscape(), expected)
    assert len(builds) == 1
    assert stat.S_IMODE(folder.stat().st_mode) == stat.S_IMODE(folder.parent.stat().st_mode) == 0o700


def test_every_input_is_in_the_key(builds):
    moved = POINTS.copy()
    moved[17, 1] = np.nextafter(moved[17, 1], 1)
    for options in {}, {"points": moved}, {"neighbours": 3}, {"reverse": True}, {"max_scale": 0.3}:
        landscape(**options)
    explorer.function_rips(POINTS).homology(0)
    assert len(builds) == 6
    large = np.zeros(1_000_000)
    before, large[654_321] = cache.digest(large), 1
    assert cache.digest(large) != before


def test_data_changed_after_the_filtration_was_made_do_not_reach_the_cache(builds):
    points = POINTS.copy()
    filtration = explorer.function_rips(explorer.PointCloud(points))
    points *= 2
    through_the_cache = filtration.homology(1).landscape(3, BOX, 11)
    np.testing.assert_allclose(
        through_the_cache,
        explorer.function_rips(POINTS).homology(1, "gudhi").landscape(3, BOX, 11),
        atol=1e-12,
    )


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:300] + bytes([b[300] ^ 1]) + b[301:]]
)
def test_a_damaged_entry_is_recomputed_and_replaced(builds, folder, damage):
    expected = landscape()
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    for _ in range(2):
        restart()
        np.testing.assert_array_equal(landscape(), expected)
    assert len(builds) == 2


def test_a_write_that_fails_leaves_nothing_and_costs_no_result(builds, folder, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", full)
        first = landscape()
    assert list(folder.iterdir()) == []
    restart()
    np.testing.assert_array_equal(landscape(), first)


def test_both_levels_are_bounded_and_drop_what_was_used_longest_ago(folder, monkeypatch):
    monkeypatch.setenv("LANDSCAPE_EXPLORER_CACHE_MB", "1")
    monkeypatch.setattr(cache, "MEMORY_BYTES", 100_000)
    computed = []

    def get(key):
        return cache.current().get(str(key), lambda: (computed.append(key) or np.full(10_000, key),))[0][0]

    for key in range(1, 40):
        assert (get(0), get(key)) == (0, key)
        assert sum(path.stat().st_size for path in folder.iterdir()) <= 1_000_000
    get(1)
    assert computed == [*range(40), 1]


def test_writers_at_once_agree(folder):
    with ThreadPoolExecutor(4) as pool:
        results = list(
            pool.map(
                lambda _: cache.Cache(folder).get("key", lambda: (np.arange(10**5),))[0].sum(), range(16)
            )
        )
    assert results == [10**5 * (10**5 - 1) // 2] * 16
    assert len(list(folder.iterdir())) == 1


def test_gudhi_runs_once_for_each_line(folder, monkeypatch):
    runs = counting(monkeypatch, gudhi.SimplexTree, "compute_persistence")
    module = explorer.function_rips(POINTS).homology(1, "gudhi")
    module.landscape(3, BOX, 11)
    assert len(runs) == 21
    restart()
    module = pickle.loads(pickle.dumps(module))
    module.landscape(5, BOX, 6)
    module.barcode_along((0.3, 0.2))
    assert len(runs) == 21
    landscape = module.landscape(weights=(1, 0.37))
    assert len(runs) - 21 < landscape[0].size / 4


def test_a_private_cache_leaves_nothing_in_the_shared_one_or_after_its_removal(folder, tmp_path):
    owner = tmp_path / "owner"
    owner.mkdir()
    with cache.kept_in(owner / "cache"):
        landscape()
        module = pickle.loads(pickle.dumps(explorer.function_rips(POINTS).homology(1, "gudhi")))
    module.barcode_along((0, 0))
    assert len(list((owner / "cache").iterdir())) == 2
    owner.rename(tmp_path / "gone")
    module.barcode_along((0, 1))
    assert not owner.exists()
    assert not folder.exists()
