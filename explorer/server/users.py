"""The users file: names, each with an argon2 hash of its password and an id."""

import json
import os
import re
import secrets
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from explorer.errors import InputError

FORMAT_VERSION = 2
SHORTEST_PASSWORD = 8


class Account(NamedTuple):
    """Uploads belong to the id, so a name that is removed and added again starts with none."""

    id: str
    hashed: str


def read_users(path: Path) -> dict[str, Account]:
    try:
        content = json.loads(path.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path.name} was written by a newer Landscape Explorer; upgrade this one.")
        users = {
            # Version 1 has the hash alone, and its uploads belong to the name.
            name: Account(name, entry) if content["format_version"] == 1 else Account(**entry)
            for name, entry in content["users"].items()
        }
        if all(account.hashed.startswith("$argon2") for account in users.values()):
            return users
    except FileNotFoundError:
        raise InputError(
            f"There is no users file {path}. Make it with `landscape-explorer users {path} add NAME`."
        ) from None
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise InputError(
        f"{path.name} is not a users file. Make a new one with `landscape-explorer users FILE add NAME`."
    )


def _write(path: Path, users: dict[str, Account]) -> None:
    """Whole or not at all, and readable by its owner alone."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".users") as folder:
        draft = Path(folder) / "users"
        draft.touch(0o600)
        entries = {name: account._asdict() for name, account in users.items()}
        content = json.dumps({"format_version": FORMAT_VERSION, "users": entries}, indent=2)
        draft.write_text(content + "\n", encoding="utf-8")
        if path.exists() and hasattr(os, "chown") and os.geteuid() == 0:
            # The server's own account must still be able to read it.
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        draft.replace(path)


def set_password(path: Path, name: str, password: str) -> None:
    if not re.fullmatch(r"[\w.@+-]{1,100}", name):
        raise InputError(f"A user's name is up to 100 letters, digits and . @ + - _, which {name!r} is not.")
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    users = read_users(path) if path.exists() else {}
    kept = users[name].id if name in users else f"{name}:{secrets.token_hex(8)}"
    _write(path, users | {name: Account(kept, PasswordHasher().hash(password))})


def remove_user(path: Path, name: str) -> None:
    users = read_users(path)
    if users.pop(name, None) is None:
        raise InputError(
            f"{path.name} has no user {name!r}; `landscape-explorer users {path} list` shows who is there."
        )
    _write(path, users)


@cache
def _decoy() -> str:
    return PasswordHasher().hash(os.urandom(16))


def verify(hashed: str | None, password: str) -> bool:
    """An unknown name takes as long as a known one, so that the time taken names no users."""
    try:
        return PasswordHasher().verify(hashed or _decoy(), password) and hashed is not None
    except (VerificationError, InvalidHashError):
        return False
