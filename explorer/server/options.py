"""How a server is set up, and the set-ups that are refused. Nothing here opens a socket."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from explorer.errors import InputError, positive_number, whole_number
from explorer.resources import cache_folder

PORT = 5006
# Any provider that OIDC discovery describes, and those of providers.py.
PROVIDERS = (
    "oidc",
    "auth0",
    "auth_code",
    "azure",
    "azurev2",
    "bitbucket",
    "generic",
    "github",
    "gitlab",
    "google",
    "okta",
)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class ServerOptions:
    """`landscape-explorer serve --help` explains each."""

    data: Path | None = None
    address: str = "127.0.0.1"
    port: int | None = None
    url: str | None = None
    users: Path | None = None
    oauth_provider: str | None = None
    oauth_key: str | None = None
    oauth_secret: str | None = field(default=None, repr=False)
    oauth_issuer: str | None = None
    oauth_extra: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    workers: int | None = None
    queue: int = 50
    job_memory_mb: float | None = None
    job_seconds: float = 1800
    scheduler: str | None = None
    max_upload_mb: float = 500
    keep_uploads_hours: float = 24
    team: bool = True

    def __post_init__(self) -> None:
        self._check_access()
        if self.port is not None and whole_number("--port", self.port, 0) > 65535:
            raise InputError(f"--port must be at most 65535, not {self.port}.")
        whole_number("--workers", 1 if self.workers is None else self.workers, 1)
        whole_number("--queue", self.queue, 0)
        for name in ("job_memory_mb", "job_seconds", "max_upload_mb", "keep_uploads_hours"):
            if (value := getattr(self, name)) is not None:
                positive_number("--" + name.replace("_", "-"), value, infinite=name.startswith("job"))
        if self.data is not None:
            self._check_data(self.data.resolve())

    @property
    def signs_in(self) -> bool:
        return bool(self.users or self.oauth_provider)

    @property
    def prefix(self) -> str:
        return urlsplit(self.url or "").path.rstrip("/")

    @property
    def uploads(self) -> Path:
        return cache_folder() / "uploads" / ("team" if self.team else "local")

    def _check_access(self) -> None:
        url = urlsplit(self.url or "http://localhost")
        if url.scheme not in ("http", "https") or not url.hostname or url.query or url.fragment:
            raise InputError(
                "--url must be where users find the server, such as https://lab.example/landscapes, not "
                f"{self.url!r}."
            )
        for flag, host in ("--address", self.address), ("--url", url.hostname):
            if not (is_loopback(host) or self.signs_in):
                raise InputError(
                    f"{flag} {host!r} would let other machines in with no sign-in. "
                    "Set up sign-in with --users FILE "
                    "(made by `landscape-explorer users FILE add NAME`) or --oauth-provider."
                )
        if self.users and self.oauth_provider:
            raise InputError("Give --users or --oauth-provider, not both.")
        if not self.oauth_provider:
            if self.allow or self.oauth_key or self.oauth_issuer:
                raise InputError(
                    "--allow and the --oauth options need --oauth-provider; "
                    "without it nobody is asked to sign in."
                )
            return
        if self.oauth_provider not in PROVIDERS:
            raise InputError(
                f"--oauth-provider must be one of {', '.join(PROVIDERS)}, not {self.oauth_provider!r}."
            )
        if not self.oauth_key or not (self.oauth_secret or self.oauth_provider == "auth_code"):
            raise InputError(
                "OAuth needs the client's id in --oauth-key, and its secret in "
                "LANDSCAPE_EXPLORER_OAUTH_SECRET."
            )
        if not self.allow:
            raise InputError(
                "A provider signs in anyone with an account there. "
                "Say who may enter with --allow, such as '*@lab.example'."
            )
        issuer = urlsplit(self.oauth_issuer or "")
        if (
            self.oauth_provider == "oidc"
            and issuer.scheme != "https"
            and not is_loopback(issuer.hostname or "")
        ):
            raise InputError("--oauth-provider oidc needs the provider's https address in --oauth-issuer.")
        if wrong := [pair for pair in self.oauth_extra if "=" not in pair]:
            raise InputError(f"--oauth-extra must be NAME=VALUE, not {wrong[0]!r}.")

    def _check_data(self, data: Path) -> None:
        if not data.is_dir():
            raise InputError(f"--data must be a folder, and {self.data} is none.")
        for what, path in ("cache folder, with users' uploads,", cache_folder()), ("users file", self.users):
            inside = path is not None and path.resolve().is_relative_to(data)
            if (
                path
                and inside
                and not any(part.startswith(".") for part in path.resolve().relative_to(data).parts)
            ):
                raise InputError(
                    f"The {what} lies inside --data, where every user could open it. "
                    "Move it, or share a smaller folder."
                )
