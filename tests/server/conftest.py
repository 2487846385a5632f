import re
import shutil
import subprocess
from pathlib import Path

import pytest
from dashboard import tissue
from server.visitor import PASSWORD, free_port, listens, until

from explorer.server.users import set_password

DOCS = Path(__file__).parents[2] / "docs" / "serving.md"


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


@pytest.fixture
def behind_nginx(team, tmp_path):
    """Starts `serve` under a prefix, behind the configuration in the docs. Gives its `--url`."""
    if not shutil.which("nginx"):
        pytest.skip("needs nginx")
    started = []

    def start(*options, **environment):
        port = free_port()
        url = f"http://127.0.0.1:{port}/landscapes"
        server = team(*options, "--url", url, **environment)
        location = re.search(r"```nginx\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)[1]
        location = location.replace("http://127.0.0.1:5006", server.url.removesuffix("/landscapes/"))
        folders = "".join(
            f"{name}_temp_path {tmp_path};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; error_log stderr; events {{}}\n"
            f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port};\n{location} }} }}"
        )
        started.append(subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]))
        until(lambda: listens(port))
        return url

    yield start
    for nginx in started:
        nginx.terminate()
        nginx.wait()


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None}
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, scheduler_kwargs=scheduler, **local) as cluster:
        yield cluster
