"""Where each OAuth provider is, and which of its statements about a user are believed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

import requests

from explorer.errors import InputError

TIMEOUT_SECONDS = 10
BASIC, POST = "client_secret_basic", "client_secret_post"
# Microsoft's names for tenants that anyone can join. The last is that of personal accounts.
OPEN_TENANTS = ("common", "organizations", "consumers", "9188040d-6c67-4c5b-b112-36a304b66dad")
# The names in --oauth-extra that set a field of Provider, and those that fill in its addresses.
FIELDS = {
    "AUTHORIZE_URL": "authorize",
    "TOKEN_URL": "token",
    "USER_URL": "userinfo",
    "USER_KEY": "name_claim",
    "CLIENT_AUTH": "client_auth",
    "scope": "scope",
}
PLACES = ("tenant", "subdomain", "url", "server", "LOGOUT_URL")


class NotAllowed(Exception):
    """Its sentence is shown to the one who tried to sign in."""


@dataclass(frozen=True)
class Provider:
    authorize: str
    token: str
    userinfo: str = ""
    name_claim: str = "email"
    scope: str = "openid email profile"
    client_auth: str = POST
    pkce: bool = False
    issuer: str | None = None
    tenant: str | None = None  # what `tid` must be
    one_tenant: bool = False  # its token address serves one organisation
    parameters: Mapping[str, str] = field(default_factory=dict)

    def name_in(self, claims: Mapping[str, Any]) -> str:
        """Some providers let anyone enter any address, so one counts only if somebody vouches for it."""
        name = claims.get(self.name_claim)
        if not isinstance(name, str | int) or name == "":
            raise NotAllowed(
                f"The provider did not give your {self.name_claim}. Ask whoever runs this server."
            )
        if self.tenant and claims.get("tid") != self.tenant:
            raise NotAllowed("Your account belongs to another organisation. Sign in with the one for here.")
        if self.name_claim == "email" or ("@" in str(name) and self.name_claim != "sub"):
            word = claims.get("email_verified", claims.get("xms_edov"))
            verified = word in (True, "true") and name == claims.get("email")
            in_issuer = claims.get("tid") in _tenants_in(self.issuer or "")
            fixed = self.tenant or self.one_tenant or in_issuer
            if not (verified or (fixed and word not in (False, "false"))):
                raise NotAllowed(
                    "The provider has not verified your address. Verify it there, and try again."
                )
        return str(name)


def _tenants_in(issuer: str) -> list[str]:
    return [part for part in urlsplit(issuer).path.split("/") if part and part not in OPEN_TENANTS]


def _discovered(issuer: str) -> Provider:
    try:
        address = issuer.rstrip("/") + "/.well-known/openid-configuration"
        found = requests.get(address, timeout=TIMEOUT_SECONDS).json()
        offered = found.get("scopes_supported", ["email", "profile"])
        methods = found.get("token_endpoint_auth_methods_supported", [BASIC])
        provider = Provider(
            found["authorization_endpoint"],
            found["token_endpoint"],
            found.get("userinfo_endpoint", ""),
            scope=" ".join(["openid", *(scope for scope in ("email", "profile") if scope in offered)]),
            client_auth=next((method for method in (POST, BASIC) if method in methods), ", ".join(methods)),
            pkce="S256" in found.get("code_challenge_methods_supported", ()),
            issuer=found["issuer"],
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"No OIDC provider describes itself at {issuer}; check --oauth-issuer.") from None
    if "{tenantid}" in str(provider.issuer):
        raise InputError(
            f"{issuer} signs in every Microsoft tenant, and any of them can claim your addresses. "
            "Put your own tenant's id in --oauth-issuer."
        )
    return provider


def _known(kind: str, extra: Mapping[str, str]) -> Provider:
    def given(name: str) -> str:
        if not extra.get(name):
            raise InputError(f"--oauth-provider {kind} needs --oauth-extra {name}=VALUE.")
        return extra[name]

    match kind:
        case "auth0":
            root = f"https://{given('subdomain')}.auth0.com"
            return Provider(f"{root}/authorize", f"{root}/oauth/token", f"{root}/userinfo")
        case "azure" | "azurev2":
            if extra.get("tenant", "").lower() in ("", *OPEN_TENANTS):
                raise InputError(
                    "Any Microsoft tenant can claim your addresses. Name yours with --oauth-extra tenant=ID."
                )
            version, claim = ("", "unique_name") if kind == "azure" else ("/v2.0", "email")
            root = f"https://login.microsoftonline.com/{extra['tenant']}/oauth2{version}"
            return Provider(f"{root}/authorize", f"{root}/token", name_claim=claim, one_tenant=True)
        case "bitbucket":
            root, user = "https://bitbucket.org/site/oauth2", "https://api.bitbucket.org/2.0/user"
            return Provider(f"{root}/authorize", f"{root}/access_token", user, "username", "account", BASIC)
        case "github":
            root, user = "https://github.com/login/oauth", "https://api.github.com/user"
            return Provider(f"{root}/authorize", f"{root}/access_token", user, "login", "")
        case "gitlab":
            root = f"https://{extra.get('url', 'gitlab.com')}"
            addresses = f"{root}/oauth/authorize", f"{root}/oauth/token", f"{root}/api/v4/user"
            return Provider(*addresses, "username", "read_user")
        case "google":
            root = "https://accounts.google.com/o/oauth2"
            return Provider(f"{root}/v2/auth", f"{root}/token")
        case "okta":
            server = extra.get("server", "default")
            root = f"https://{given('url')}/oauth2/{server}".rstrip("/") + "/v1"
            return Provider(f"{root}/authorize", f"{root}/token", f"{root}/userinfo")
        case "auth_code":
            return Provider(given("AUTHORIZE_URL"), given("TOKEN_URL"), client_auth="none", pkce=True)
    return Provider(given("AUTHORIZE_URL"), given("TOKEN_URL"))


def provider_for(kind: str, issuer: str | None, extra: Mapping[str, str]) -> Provider:
    provider = _discovered(issuer or "") if kind == "oidc" else _known(kind, extra)
    chosen: dict[str, Any] = {FIELDS[name]: value for name, value in extra.items() if name in FIELDS}
    provider = replace(
        provider,
        tenant=None if provider.one_tenant else extra.get("tenant"),
        parameters={name: value for name, value in extra.items() if name not in (*FIELDS, *PLACES)},
        **chosen,
    )
    if provider.client_auth not in (BASIC, POST, "none"):
        raise InputError(
            f"This server cannot identify itself to the provider by {provider.client_auth}. "
            f"Register it for {BASIC}, and give --oauth-extra CLIENT_AUTH={BASIC}."
        )
    return provider
