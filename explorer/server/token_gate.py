"""With no sign-in, the address that the server prints is the key. Other accounts can reach the port too."""

import secrets

from tornado.web import Finish, RequestHandler

from explorer.server.gate import Gate
from explorer.server.identity import Identity
from explorer.server.notice import show_notice
from explorer.server.options import ServerOptions

REMEMBERED_DAYS = 30
NO_TOKEN = (
    "First open the address that landscape-explorer printed when it started, with its token. "
    "Then this link will work in this browser."
)


class TokenGate(Gate):
    """Each browser that has shown the token is a user. Its cookie outlasts the token, and so do bookmarks."""

    def __init__(self, options: ServerOptions) -> None:
        self._token = secrets.token_hex(24)
        # The token of one shared folder opens no other, and not its owner's own dashboard.
        super().__init__(options, scope=(options.team, options.data and options.data.resolve()))

    def entrance(self, url: str) -> str:
        return f"{url}?token={self._token}"

    def identify(self, handler: RequestHandler) -> Identity | None:
        browser = handler.get_signed_cookie(self.cookie, max_age_days=REMEMBERED_DAYS)
        return Identity(f"browser:{browser.decode()}") if browser else None

    def receive(self, handler: RequestHandler) -> Identity | None:
        known = self.identify(handler)
        if handler.request.path != self.options.prefix + "/":
            return known
        if secrets.compare_digest(handler.get_query_argument("token", "").encode(), self._token.encode()):
            # Version 0.1.0 gave "browser" to anyone. It admits nobody, but says whose its uploads are.
            former = handler.get_signed_cookie("browser", max_age_days=365)
            known = known or Identity(f"browser:{former.decode() if former else secrets.token_hex(16)}")
            self.set_cookie(handler, self.cookie, known.owner.removeprefix("browser:"), REMEMBERED_DAYS)
        if known is None:
            show_notice(handler, NO_TOKEN, "nothing", 403)
            raise Finish
        return known
