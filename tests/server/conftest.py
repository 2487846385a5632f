import pytest
from dashboard import tissue
from server.visitor import PASSWORD

from explorer.dashboard.server.users import set_password


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    tissue.CELLS.to_csv(tmp_path / "data" / "cells.csv", index=False)
    return tmp_path / "data"


@pytest.fixture
def users(tmp_path):
    for name in "ann", "bob":
        set_password(tmp_path / "users.json", name, PASSWORD)
    return tmp_path / "users.json"


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def team(start_server, data, cache):
    """Starts `serve` on the data folder, with a cache of its own."""
    return lambda *options, **environment: start_server(
        "serve", "--data", data, *options, environment={"LANDSCAPE_EXPLORER_CACHE": str(cache)} | environment
    )


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None}
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, scheduler_kwargs=scheduler, **local) as cluster:
        yield cluster
