"""Starts a server, in the order that gives the soonest first picture."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path

from explorer.dashboard.server.options import Options
from explorer.dashboard.server.pool import Pool
from explorer.dashboard.server.startup import loading_libraries
from explorer.settings import Settings


def launch(
    options: Options, files: Sequence[Path] = (), settings: Settings | None = None, *, browser: bool = False
) -> None:
    # The workers load their libraries while this process loads Panel.
    pool = Pool.for_server(options)
    try:
        with loading_libraries():
            from explorer.dashboard.server import logs
            from explorer.dashboard.server.site import Site

        logs.configure(logging.INFO if options.team else logging.WARNING)
        asyncio.run(Site(options, pool, files, settings).run(browser))
    finally:
        pool.close()
