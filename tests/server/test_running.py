"""Health, shutdown, Dask, and the nginx configuration of the docs."""

import re
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from dashboard import tissue
from dashboard.screen import Screen
from server.visitor import PASSWORD, Visitor, free_port, listens, lives, until

DOCS = Path(__file__).parents[2] / "docs" / "serving.md"


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_health_needs_no_sign_in_and_no_worker_outlives_the_server(team, users, ending):
    server = team("--users", users, "--workers", 2)
    health = Visitor(server.url).ask("GET", "health").json()
    assert health == {"status": "ok", "workers": 2, "running": 0, "waiting": 0}
    until(lambda: len(psutil.Process(server.pid).children()) == 2)
    workers = psutil.Process(server.pid).children()
    server.send_signal(ending)
    assert server.wait(60) == (0 if ending == signal.SIGTERM else -ending)
    until(lambda: not any(map(lives, workers)))
    assert "Traceback" not in server.log.read_text()


def test_with_a_scheduler_the_server_has_no_workers_of_its_own(team, cluster, page):
    server = team("--scheduler", cluster.scheduler_address)
    screen = Screen(page, f"{server.url}?{tissue.QUERY}")
    screen.assert_heatmap(tissue.landscape(screen.weights))
    assert psutil.Process(server.pid).children() == []


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_behind_nginx_under_a_prefix(team, users, page, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/landscapes"
    server = team("--users", users, "--url", url)
    location = re.search(r"```nginx\n(.*?)```", DOCS.read_text(), re.DOTALL)[1]
    location = location.replace("http://127.0.0.1:5006", server.url.removesuffix("/landscapes/"))
    folders = "".join(
        f"{name}_temp_path {tmp_path};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port};\n{location} }} }}"
    )
    nginx = subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"])
    try:
        until(lambda: listens(port))
        assert Visitor(url + "/").ask("GET", "health").json()["status"] == "ok"
        page.goto(f"{url}?{tissue.QUERY}")
        page.fill("[name=username]", "ann")
        page.fill("[name=password]", PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"{url}/?source=*")
        screen = Screen(page, page.url)
        screen.assert_heatmap(tissue.landscape(screen.weights))

        # Past nginx's own default limit of 1 MB.
        tissue.CD8.assign(padding="p" * 80_000).to_csv(tmp_path / "wide.csv", index=False)
        page.locator(".side input[type=file]").set_input_files(tmp_path / "wide.csv")
        page.wait_for_url(f"{url}/*upload:wide.csv*")
        screen.choose("function", "stain")
        screen.assert_heatmap(tissue.landscape(screen.weights))
        assert screen.download("Values (CSV)").read_text().startswith("k,scale,stain,landscape")
        page.get_by_text("Compare groups", exact=True).first.click()
        page.get_by_text("Do the groups differ?").wait_for(timeout=120_000)
        page.goto("about:blank")
    finally:
        nginx.terminate()
        nginx.wait()
