"""Set-ups that are refused, on the settings alone."""

import io
import socket

import pytest

from explorer.cli import main
from explorer.server import launch, users
from explorer.server.options import ServerOptions

OAUTH = ["--oauth-provider", "github", "--oauth-key", "id", "--oauth-secret", "s"]


@pytest.fixture(autouse=True)
def launched(monkeypatch):
    found = []
    monkeypatch.setattr(launch, "launch", lambda options, *_, **__: found.append(options))
    monkeypatch.setattr(socket.socket, "bind", lambda *_: pytest.fail("a socket was opened"))
    return found


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *((["--address", address], "no sign-in") for address in ("0.0.0.0", "::", "", "192.0.2.1", "lab")),
        (["--url", "https://lab.example/landscapes"], "no sign-in"),
        (["--address", "0.0.0.0", *OAUTH], "--allow"),
        (["--allow", "*@lab.example"], "need --oauth-provider"),
        (["--oauth-provider", "oidc", *OAUTH[2:], "--allow", "*", "--oauth-issuer", "http://lab"], "https"),
        (["--workers", "0"], "--workers"),
        (["--max-upload-mb", "nan"], "--max-upload-mb"),
        (["--data", "no such folder"], "must be a folder"),
    ],
)
def test_an_unsafe_or_senseless_set_up_is_refused(options, cause, launched, capsys):
    assert main(["serve", *options]) == 1
    assert cause in capsys.readouterr().err
    assert launched == []


def test_the_defaults_are_loopback_and_500_megabytes(launched):
    assert main(["serve"]) == main([]) == 0
    assert [options.address for options in launched] == ["127.0.0.1"] * 2
    assert launched[0].max_upload_mb == 500


def test_sign_in_permits_any_address_and_flags_win_over_the_environment(launched, monkeypatch):
    for name, value in {"USERS": "users.json", "ADDRESS": "0.0.0.0", "WORKERS": "3", "QUEUE": "7"}.items():
        monkeypatch.setenv(f"LANDSCAPE_EXPLORER_{name}", value)
    assert main(["serve", "--queue", "9"]) == 0
    assert (launched[0].address, launched[0].workers, launched[0].queue) == ("0.0.0.0", 3, 9)


def test_secrets_may_not_lie_in_the_shared_folder(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="users file lies inside"):
        ServerOptions(data=tmp_path, users=tmp_path / "users.txt")
    monkeypatch.setenv("LANDSCAPE_EXPLORER_CACHE", str(tmp_path / "cache"))
    with pytest.raises(ValueError, match="cache folder"):
        ServerOptions(data=tmp_path)


def test_one_command_maintains_the_users_file(tmp_path, monkeypatch, capsys):
    file = tmp_path / "users.json"

    def run(*words, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed + "\n"))
        return main(["users", str(file), *words])

    assert run("add", "ann", typed="short") == 1
    assert run("add", "ann", typed="first passphrase") == run("add", "bob", typed="second passphrase") == 0
    assert "passphrase" not in file.read_text()
    assert file.stat().st_mode & 0o077 == 0
    hashed = users.read_users(file)["ann"].hashed
    assert hashed.startswith("$argon2id$")
    assert users.verify(hashed, "first passphrase") and not users.verify(hashed, "second passphrase")
    assert run("remove", "ann") == 0
    capsys.readouterr()
    assert run("list") == 0
    assert capsys.readouterr().out == "bob\n"
    file.write_text("x,y\n1,2\n")
    assert run("add", "ann", typed="first passphrase") == 1
    assert file.read_text() == "x,y\n1,2\n"
