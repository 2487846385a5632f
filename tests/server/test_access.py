"""Who gets in: by password, by an OIDC provider on loopback, and from which pages."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from dashboard import tissue
from dashboard.screen import Screen
from server.visitor import PASSWORD, Visitor, free_port, listens, until

from explorer.dashboard.server.signin import Throttle
from explorer.dashboard.server.users import remove_user, set_password


def test_sign_in_covers_the_page_the_websocket_and_uploads(team, users, cache):
    url = team("--users", users).url
    ann, bob, stranger = Visitor(url), Visitor(url), Visitor(url)
    assert stranger.ask("GET").headers["Location"].startswith("./login")
    assert stranger.upload("a.csv", b"x,y\n").status_code == 403
    assert stranger.sign_in("ann", "not her password").status_code == 401
    assert ann.sign_in("ann").status_code == bob.sign_in("bob").status_code == 302
    assert ann.upload("a.csv", b"x,y\n").json() == {"key": "upload:a.csv"}
    # Downloads travel over the websocket, so this covers them too.
    token = ann.token()
    assert [visitor.websocket(token) for visitor in (stranger, bob, ann)] == [403, 403, 101]

    set_password(users, "ann", "a new passphrase")
    remove_user(users, "bob")
    assert ann.ask("GET").status_code == bob.ask("GET").status_code == 302
    secret = cache / "server" / "cookie-secret"
    assert len(secret.read_text()) == 64
    assert secret.stat().st_mode & 0o077 == cache.stat().st_mode & 0o077 == 0


def test_a_link_survives_signing_in_and_signing_out_ends_access(team, users, page):
    url = team("--users", users).url
    page.goto(f"{url}?{tissue.QUERY}&weights=1,0.5")
    page.fill("[name=username]", "ann")
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/?source=*")
    Screen(page, page.url).assert_heatmap(tissue.landscape((1, 0.5)))
    page.get_by_text("Sign out").click()
    page.get_by_text("You are signed out").wait_for()
    page.goto(url)
    assert "/login" in page.url


def test_failed_attempts_are_slowed(team, users):
    guesser = Visitor(team("--users", users).url)
    answers = [guesser.sign_in("ann", f"guess {n}") for n in range(8)]
    assert [answer.status_code for answer in answers[:3]] == [401] * 3
    assert answers[-1].status_code == 429
    assert "Try again in" in answers[-1].text


def test_the_wait_doubles_and_a_good_account_does_not_cover_guesses():
    throttle, keys = Throttle(), ["name ann", "address here"]
    assert [throttle.wait(keys, now) for now in (0, 0, 0, 0, 1, 1, 3, 3)] == [0, 0, 0, 1, 0, 2, 0, 4]
    assert throttle.wait(["name bob", "address here"], 7) == 0
    throttle.forgive("name bob", "address here")
    assert throttle.wait(["name cy", "address here"], 7) == 4
    assert throttle.wait(keys, 2000) == 0


@pytest.mark.parametrize("command", ["serve", "--no-browser"])
def test_it_listens_on_loopback_and_answers_only_its_own_pages(start_server, command):
    server = start_server(command)
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    visitor, elsewhere = Visitor(server.url), "elsewhere.example"
    token = visitor.token()
    assert visitor.websocket(token, Origin=f"http://{elsewhere}") == 403
    assert visitor.websocket(token, Origin="http://127.0.0.1:1") == 403
    assert visitor.websocket(token, Origin=f"http://{elsewhere}", Host=elsewhere) == 403
    assert visitor.ask("PUT", "upload?name=a", headers={"Origin": f"http://{elsewhere}"}).status_code == 403
    assert visitor.websocket(token) == 101


@pytest.fixture
def provider():
    port = free_port()
    people = [
        {"sub": "ann", "email": "ann@lab.example", "email_verified": True},
        {"sub": "eve", "email": "eve@elsewhere.example", "email_verified": True},
        {"sub": "unverified", "email": "boss@lab.example", "email_verified": False},
    ]
    claims = [word for person in people for word in ("--user-claims", json.dumps(person))]
    process = subprocess.Popen([Path(sys.executable).parent / "oidc-provider-mock", "-p", str(port), *claims])
    until(lambda: listens(port))
    yield f"http://127.0.0.1:{port}"
    process.terminate()
    process.wait()


def test_oidc_admits_those_allowed_and_no_others(team, provider):
    url = team(
        *("--oauth-provider", "oidc", "--oauth-issuer", provider, "--oauth-key", "landscapes"),
        *("--allow", "*@lab.example"),
        LANDSCAPE_EXPLORER_OAUTH_SECRET="shared with the provider",
    ).url

    def signed_in(name):
        visitor = Visitor(url)
        form = visitor.ask("GET", "?source=sample:circles", follow=True)
        assert form.url.startswith(provider)
        return visitor, visitor.session.post(form.url, data={"sub": name}, timeout=60)

    ann, answer = signed_in("ann")
    assert (answer.status_code, answer.url.replace("%3A", ":")) == (200, url + "?source=sample:circles")
    assert ann.websocket(ann.token()) == 101
    for name, cause in ("eve", "not among those allowed"), ("unverified", "has not verified"):
        visitor, answer = signed_in(name)
        assert (answer.status_code, cause in answer.text) == (403, True)
        assert visitor.upload("a.csv", b"x,y\n").status_code == 403
