import gc
import os
import signal
import weakref

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.errors import Cancelled
from explorer.filtrations.function_rips import FunctionRips
from explorer.progress import Watcher
from explorer.recipe import Settings
from explorer.samples import SAMPLES
from explorer.study.choices import Choices
from explorer.study.collecting import collect_samples
from explorer.study.parallel import Workers
from explorer.study.samples import Sample

pytestmark = pytest.mark.slow

OPTIONS = {"sample": "region", "group": "shape", "k": 2, "resolution": 11, "permutations": 99}
LOCAL = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}


def test_processes_give_the_numbers_of_one_thread(table):
    expected = explorer.compare(table, jobs=1, **OPTIONS).text(".json")
    assert explorer.compare(table, jobs=2, threads=False, **OPTIONS).text(".json") == expected


def test_dask_gives_the_same_numbers_with_a_worker_killed_midway(table):
    from distributed import Client, LocalCluster

    expected = explorer.compare(table, jobs=1, **OPTIONS).text(".json")
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster, Client(cluster) as client:
        victims = list(client.run(os.getpid).values())

        def kill(stage, done, total):
            if stage == "Computing modules" and done == 3 and len(victims) == 2:
                os.kill(victims.pop(), signal.SIGKILL)

        with Watcher(kill):
            found = explorer.compare(table, scheduler=cluster.scheduler_address, **OPTIONS)
    assert len(victims) == 1
    assert found.text(".json") == expected


def test_dask_draws_the_same_patterns():
    from distributed import LocalCluster

    points, options = np.random.default_rng(0).random((60, 2)), {"simulations": 19, "resolution": 11}
    expected = explorer.chance(points, jobs=1, **options)
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster:
        found = explorer.chance(points, scheduler=cluster.scheduler_address, **options)
        assert cluster.scheduler.n_tasks
    assert found.p_value == expected.p_value and expected.expected.any()
    np.testing.assert_array_equal(found.expected, expected.expected)


def test_an_interrupted_run_resumes_from_the_cache(table, tmp_path, monkeypatch):
    monkeypatch.setenv("LANDSCAPE_EXPLORER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(FunctionRips, "_is_small", False)  # small clouds are not stored
    built, build = [], FunctionRips._presentation
    monkeypatch.setattr(
        FunctionRips, "_presentation", lambda self, degree: built.append(self.digest) or build(self, degree)
    )
    watcher = Watcher(
        lambda stage, done, total: stage == "Computing modules" and done == 7 and watcher.cancel()
    )
    with pytest.raises(Cancelled), watcher:
        explorer.compare(table, jobs=1, **OPTIONS)
    assert 7 <= len(built) < 20
    assert sum(path.is_file() for path in (tmp_path / "cache").rglob("*")) >= 7
    explorer.compare(table, jobs=1, **OPTIONS)
    assert len(built) == len(set(built)) == 20


def test_the_data_of_finished_samples_are_let_go_once_their_room_is_full(monkeypatch):
    monkeypatch.setattr("explorer.study.run.KEPT_VALUES", 3 * 60)
    monkeypatch.setattr("explorer.study.parallel.POINTS_A_JOB", 30)
    alive, most = weakref.WeakSet(), []

    def load():
        gc.collect(1)
        alive.add(cloud := explorer.PointCloud(np.random.default_rng(0).random((30, 2))))
        most.append(len(alive))
        return cloud

    with Workers(2, threads=True) as workers:
        collect_samples(
            [Sample(str(n), "a", None, load) for n in range(60)],
            Settings(resolution=5),
            Choices(pattern=False),
            workers,
        )
    assert max(most) <= 13


def test_pairs_give_the_same_on_dask():
    from distributed import LocalCluster

    cells = pd.read_csv(SAMPLES["tumour"].path.with_name("tumours.csv")).query("`cell type` != 'macrophage'")
    options = {"sample": "patient", "group": "response", "pairs": "cell type", "permutations": 99}
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster:
        found = explorer.compare(cells, scheduler=cluster.scheduler_address, **options)
        assert cluster.scheduler.n_tasks
    assert found.to_dict() == explorer.compare(cells, jobs=1, **options).to_dict()
