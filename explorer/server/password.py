"""Signing in against a users file."""

import asyncio
import hashlib
import logging
import math
import time
from typing import Any

from explorer.errors import InputError
from explorer.server.notice import show_notice
from explorer.server.options import ServerOptions
from explorer.server.signin import GatePage, SignInGate
from explorer.server.users import Account, read_users, verify

log = logging.getLogger("explorer")

FREE_ATTEMPTS, LONGEST_WAIT_SECONDS, FORGOTTEN_SECONDS = 3, 60, 900


class Throttle:
    """After a few failures under one key, each further attempt must wait twice as long as the last."""

    def __init__(self) -> None:
        self._failures: dict[str, tuple[int, float]] = {}

    def wait(self, keys: list[str], now: float) -> float:
        """How long until an attempt is allowed. One that is allowed counts as failed until `forgive`."""
        self._failures = {
            key: seen for key, seen in self._failures.items() if seen[1] > now - FORGOTTEN_SECONDS
        }
        seen = [self._failures.get(key, (0, now)) for key in keys]
        waits = (
            last + min(2 ** (count - FREE_ATTEMPTS), LONGEST_WAIT_SECONDS) - now
            for count, last in seen
            if count >= FREE_ATTEMPTS
        )
        if (wait := max(waits, default=0)) > 0:
            return wait
        self._failures |= {key: (count + 1, now) for key, (count, _) in zip(keys, seen, strict=True)}
        return 0

    def forgive(self, name: str, address: str) -> None:
        """The address keeps its other failures, or one good account would cover guesses at the rest."""
        self._failures.pop(name, None)
        if address in self._failures:
            count, last = self._failures[address]
            self._failures[address] = count - 1, last


def _stamp(account: Account) -> str:
    """A new password ends every visit begun with the old."""
    return hashlib.sha256(account.hashed.encode()).hexdigest()[:16]


class PasswordGate(SignInGate):
    def __init__(self, options: ServerOptions) -> None:
        assert options.users
        self._file = options.users
        if not read_users(self._file):
            raise InputError(
                f"{self._file.name} has no users. "
                f"Add one with `landscape-explorer users {self._file} add NAME`."
            )
        self.throttle = Throttle()
        # A hash takes 64 MB, so only so many are computed at once.
        self.hashing = asyncio.Semaphore(2)
        super().__init__(options, scope=self._file.resolve())

    def account(self, name: str) -> Account | None:
        """Read each time, so that changes need no restart."""
        try:
            return read_users(self._file).get(name)
        except (InputError, OSError):
            log.error("The users file cannot be read, so nobody can sign in")
            return None

    def stamp(self, name: str) -> str | None:
        account = self.account(name)
        return _stamp(account) if account else None

    def routes(self) -> list[tuple[Any, ...]]:
        return [("/login", PasswordPage, {"gate": self}), *super().routes()]


class PasswordPage(GatePage):
    gate: PasswordGate

    def get(self) -> None:
        show_notice(self, "Sign in to continue.", "form")

    async def post(self) -> None:
        gate, name = self.gate, self.get_body_argument("username", "")[:200]
        password = self.get_body_argument("password", "", strip=False)
        keys = [f"name {name}", f"address {self.request.remote_ip}"]
        if wait := math.ceil(gate.throttle.wait(keys, time.monotonic())):
            self.set_header("Retry-After", wait)
            return show_notice(self, f"Too many failed attempts. Try again in {wait} s.", "form", 429)
        account = gate.account(name)
        async with gate.hashing:
            right = await asyncio.to_thread(verify, account.hashed if account else None, password)
        if not (right and account):
            log.warning("Failed sign-in from %s", self.request.remote_ip)
            return show_notice(self, "That name and password do not match.", "form", 401)
        gate.throttle.forgive(*keys)
        gate.sign_in(self, f"user:{account.id}", name, _stamp(account))
        self.redirect(gate.return_address(self))
