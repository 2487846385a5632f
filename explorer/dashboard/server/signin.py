"""Signing in: against a users file, or at an OAuth or OIDC provider through Panel's handlers."""

import asyncio
import hashlib
import json
import logging
import math
import time
from fnmatch import fnmatchcase
from html import escape
from string import Template
from typing import Any
from urllib.request import urlopen

import panel
from panel.auth import AUTH_PROVIDERS
from panel.util import base64url_decode
from tornado.web import HTTPError, RequestHandler

from explorer.dashboard import theme
from explorer.dashboard.server.gate import Gate, OpenGate
from explorer.dashboard.server.options import Options
from explorer.dashboard.server.users import read_users, verify
from explorer.errors import InputError
from explorer.resources import ASSETS

log = logging.getLogger("explorer")

SIGNED_IN_DAYS = 1
FREE_ATTEMPTS, LONGEST_WAIT_SECONDS, FORGOTTEN_SECONDS = 3, 60, 900


def gate_for(options: Options) -> Gate:
    if options.users:
        return PasswordGate(options)
    return OAuthGate(options) if options.oauth_provider else OpenGate(options)


def _page(handler: RequestHandler, message: str, *, form: bool, status: int = 200) -> None:
    handler.set_status(status)
    handler.set_header("Cache-Control", "no-store")
    handler.finish(
        Template((ASSETS / "signin.html").read_text(encoding="utf-8")).substitute(
            style=theme.stylesheet(),
            message=escape(message),
            kind="error" if status >= 400 else "hint",
            shown="form" if form else "link",
        )
    )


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


class SignInGate(Gate):
    def return_address(self, handler: RequestHandler) -> str:
        """Where the user was going, if that is the dashboard."""
        home, wanted = self.options.prefix + "/", handler.get_argument("next", "")
        return wanted if wanted.startswith(home + "?") and wanted.isprintable() else home

    @property
    def logout_url(self) -> str:
        return "/logout"

    @property
    def logout_handler(self) -> Any:
        gate = self

        class SignOut(RequestHandler):
            def get(self) -> None:
                gate.screen(self)
                for name in ("user", "id_token", "access_token", "refresh_token", "oauth_expiry"):
                    self.clear_cookie(name, **gate.cookie_options(self))
                _page(self, "You are signed out.", form=False)

        return SignOut


class PasswordGate(SignInGate):
    def __init__(self, options: Options) -> None:
        assert options.users
        if not read_users(options.users):
            raise InputError(
                f"{options.users.name} has no users. "
                f"Add one with `landscape-explorer users {options.users} add NAME`."
            )
        self.throttle = Throttle()
        # A hash takes 64 MB, so only so many are computed at once.
        self.hashing = asyncio.Semaphore(2)
        super().__init__(options)

    def hashed(self, name: str) -> str | None:
        """Read each time, so that changes need no restart."""
        assert self.options.users
        try:
            return read_users(self.options.users).get(name)
        except (InputError, OSError):
            log.error("The users file cannot be read, so nobody can sign in")
            return None

    @staticmethod
    def ticket(name: str, hashed: str) -> str:
        """What the cookie holds. A new password ends every sign-in made with the old."""
        return f"{name} {hashlib.sha256(hashed.encode()).hexdigest()[:16]}"

    def identify(self, handler: RequestHandler) -> str | None:
        ticket = (handler.get_signed_cookie("user", max_age_days=SIGNED_IN_DAYS) or b"").decode()
        name = ticket.partition(" ")[0]
        hashed = self.hashed(name) if name else None
        return f"user:{name}" if hashed and ticket == self.ticket(name, hashed) else None

    @property
    def login_handler(self) -> Any:
        gate = self

        class SignIn(RequestHandler):
            def prepare(self) -> None:
                gate.screen(self)

            def get(self) -> None:
                _page(self, "Sign in to continue.", form=True)

            async def post(self) -> None:
                name, password = (
                    self.get_body_argument("username", "")[:200],
                    self.get_body_argument("password", "", strip=False),
                )
                keys = [f"name {name}", f"address {self.request.remote_ip}"]
                if wait := math.ceil(gate.throttle.wait(keys, time.monotonic())):
                    self.set_header("Retry-After", wait)
                    return _page(
                        self, f"Too many failed attempts. Try again in {wait} s.", form=True, status=429
                    )
                hashed = gate.hashed(name)
                async with gate.hashing:
                    right = await asyncio.to_thread(verify, hashed, password)
                if not (right and hashed):
                    log.warning("Failed sign-in from %s", self.request.remote_ip)
                    return _page(self, "That name and password do not match.", form=True, status=401)
                gate.throttle.forgive(*keys)
                self.set_signed_cookie(
                    "user", gate.ticket(name, hashed), SIGNED_IN_DAYS, **gate.cookie_options(self)
                )
                self.redirect(gate.return_address(self))

        return SignIn


def _discovered(issuer: str) -> dict[str, str]:
    try:
        with urlopen(issuer.rstrip("/") + "/.well-known/openid-configuration", timeout=10) as response:
            found = json.load(response)
        return {
            "AUTHORIZE_URL": found["authorization_endpoint"],
            "TOKEN_URL": found["token_endpoint"],
            "USER_URL": found.get("userinfo_endpoint", ""),
        }
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"No OIDC provider describes itself at {issuer}; check --oauth-issuer.") from None


class OAuthGate(SignInGate):
    def __init__(self, options: Options) -> None:
        config: Any = panel.config
        extra = dict(pair.split("=", 1) for pair in options.oauth_extra)
        extra = _discovered(options.oauth_issuer or "") | extra if options.oauth_provider == "oidc" else extra
        scope = {"scope": extra["scope"].split()} if "scope" in extra else {}
        config.oauth_extra_params = extra | scope
        config.oauth_key, config.oauth_secret = options.oauth_key, options.oauth_secret
        config.oauth_expiry, config.cookie_path = SIGNED_IN_DAYS, options.prefix + "/"
        super().__init__(options)

    def allows(self, name: str) -> bool:
        return any(fnmatchcase(name.casefold(), pattern.casefold()) for pattern in self.options.allow)

    def identify(self, handler: RequestHandler) -> str | None:
        name = (handler.get_signed_cookie("user", max_age_days=SIGNED_IN_DAYS) or b"").decode()
        return f"{self.options.oauth_provider}:{name}" if name and self.allows(name) else None

    @property
    def login_handler(self) -> Any:
        gate, provider = self, str(self.options.oauth_provider)
        handler: Any = AUTH_PROVIDERS["generic" if provider == "oidc" else provider]

        class SignIn(handler):
            def prepare(self) -> None:
                gate.screen(self)

            @property
            def _redirect_uri(self) -> str:
                return (gate.options.url or f"{self.request.protocol}://{self.request.host}").rstrip(
                    "/"
                ) + "/login"

            def set_secure_cookie(self, name: str, value: Any, **options: Any) -> None:
                """Panel would keep the provider's tokens in cookies. Only who the user is matters here."""
                if name == "id_token" and _claims(value).get("email_verified") in (False, "false"):
                    raise NotAllowed(
                        "The provider has not verified your address. Verify it there, and sign in again."
                    )
                if name == "user" and not gate.allows(value):
                    raise NotAllowed(
                        f"{value} is not among those allowed here. Ask whoever runs this server."
                    )
                if not name.endswith("_token"):
                    self.set_signed_cookie(name, value, **options)

            def write_error(self, status_code: int, **details: Any) -> None:
                error = details["exc_info"][1]
                self.clear_cookie("user", **gate.cookie_options(self))
                sentence = (
                    str(error)
                    if isinstance(error, NotAllowed)
                    else "The provider did not sign you in. Try again."
                )
                _page(
                    self,
                    sentence,
                    form=False,
                    status=403 if isinstance(error, NotAllowed | HTTPError) else 502,
                )

        return SignIn


class NotAllowed(Exception):
    """No HTTPError, which Panel would catch in order to try another source for the name."""


def _claims(token: str | bytes) -> dict[str, Any]:
    parts = (token if isinstance(token, str) else token.decode()).split(".")
    return json.loads(base64url_decode(parts[len(parts) > 1]))
