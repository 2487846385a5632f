"""The web server: its routes, its upkeep, and how it starts and stops."""

import asyncio
import errno
import logging
import signal
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import panel as pn
from panel.io.server import get_server
from tornado.web import RequestHandler

from explorer.dashboard.app import Dashboard
from explorer.dashboard.server import logs, write_queue
from explorer.dashboard.server.gate import USER_HEADER, cookie_secret
from explorer.dashboard.server.options import PORT, Options, is_loopback
from explorer.dashboard.server.pool import Pool
from explorer.dashboard.server.signin import gate_for
from explorer.dashboard.server.storage import DataFolder, Uploads, expire
from explorer.dashboard.server.uploading import UploadHandler
from explorer.dashboard.workspace import Workspace
from explorer.errors import InputError
from explorer.resources import cache_folder
from explorer.settings import Settings

UPKEEP_SECONDS = 5
# How long a tab's state outlives its connection, which is also how long a page has to make one.
LINGER_SECONDS = 20
# Requests other than uploads are forms of a few words.
LARGEST_BODY_BYTES = 100_000

write_queue.mend()


class Health(RequestHandler):
    def initialize(self, pool: Pool) -> None:
        self._pool = pool

    def get(self) -> None:
        self.write({"status": "ok", **self._pool.load})


class Site:
    def __init__(
        self, options: Options, pool: Pool, files: Sequence[Path], settings: Settings | None
    ) -> None:
        self.options, self.pool, self.files, self.settings = options, pool, files, settings
        self.gate = gate_for(options)
        self.data = DataFolder(options.data) if options.data else None
        self.uploads = cache_folder() / "uploads" / ("team" if options.team else "local")

    def uploads_of(self, user: str) -> Uploads:
        return Uploads(self.uploads, user, int(self.options.max_upload_mb * 1e6))

    def tab(self) -> Dashboard:
        user = bytes.fromhex(str(pn.state.headers[USER_HEADER])).decode()
        return Dashboard(
            Workspace(
                self.files,
                self.settings,
                data=self.data,
                uploads=self.uploads_of(user),
                pool=self.pool,
                user=user,
            )
        )

    def listen(self, port: int) -> Any:
        options, secret = self.options, cookie_secret()
        server: Any = get_server(
            {"/": lambda: self.tab()},
            title="Landscape Explorer",
            address=options.address,
            port=port,
            prefix=options.prefix,
            location=False,
            # The gate compares each origin with the host asked for, which a list cannot: ports get forwarded.
            websocket_origin="*",
            auth_provider=self.gate,
            cookie_secret=secret,
            sign_sessions=True,
            secret_key=secret.encode(),
            include_headers=[USER_HEADER],
            include_cookies=[],
            # Only a proxy on this machine is believed about where a request came from.
            use_xheaders=bool(options.url) and is_loopback(options.address),
            unused_session_lifetime_milliseconds=1000 * LINGER_SECONDS,
            check_unused_sessions_milliseconds=1000 * UPKEEP_SECONDS,
            http_server_kwargs={"max_body_size": LARGEST_BODY_BYTES},
            extra_patterns=[
                (r"/health", Health, {"pool": self.pool}),
                (r"/upload", UploadHandler, {"gate": self.gate, "uploads_of": self.uploads_of}),
            ],
        )
        # Bokeh passes on none of Tornado's own settings.
        server._tornado.settings.update(websocket_nodelay=True)
        server._tornado.log_request = logs.log_request
        return server

    def _bound(self) -> Any:
        options = self.options
        port = PORT if options.port is None else options.port
        try:
            return self.listen(port)
        except OSError as error:
            if error.errno == errno.EADDRINUSE and options.port is None and not options.team:
                return self.listen(0)
            raise InputError(
                f"Cannot listen on {options.address} port {port}: {error.strerror}. "
                "Choose another --port or --address."
            ) from None

    async def run(self, browser: bool) -> None:
        options, stopping, loop = self.options, asyncio.Event(), asyncio.get_running_loop()
        server = self._bound()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        server.start()
        host = f"[{options.address}]" if ":" in options.address else options.address
        url = f"http://{host}:{server.port}{options.prefix}/"
        print(f"Landscape Explorer is at {url}  (Ctrl+C stops it)", flush=True)
        if browser:
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        while not stopping.is_set():
            await asyncio.to_thread(expire, self.uploads, 3600 * options.keep_uploads_hours)
            self.gate.evict()
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), UPKEEP_SECONDS)
        logging.getLogger("explorer").info("Stopping")
        server.unlisten()
        self.pool.close()
