"""Starts a server, in the order that gives the soonest first picture."""

import asyncio
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from explorer.errors import InputError
from explorer.recipe import Settings
from explorer.resources import cache_folder, private_folder
from explorer.server.options import ServerOptions
from explorer.server.pool import Pool
from explorer.server.startup import loading_libraries


@contextmanager
def _somewhere_to_write(options: ServerOptions) -> Iterator[None]:
    """One user can do with a folder that ends with the dashboard. A team's uploads must outlast it."""
    with ExitStack() as stack:
        try:
            TemporaryFile(dir=private_folder(cache_folder() / "server")).close()
        except OSError as error:
            if options.team:
                raise InputError(
                    f"The server cannot write in {cache_folder()}: {error.strerror}. "
                    "Set LANDSCAPE_EXPLORER_CACHE to a folder where it can."
                ) from None
            os.environ["LANDSCAPE_EXPLORER_CACHE"] = stack.enter_context(TemporaryDirectory())
        yield


def launch(
    options: ServerOptions,
    files: Sequence[Path] = (),
    settings: Settings | None = None,
    *,
    browser: bool = False,
) -> None:
    # The workers load their libraries while this process loads Panel.
    with _somewhere_to_write(options), closing(Pool.for_server(options)) as pool:
        with loading_libraries():
            from explorer.server import logs
            from explorer.server.site import Site

        logs.configure(logging.INFO if options.team else logging.WARNING)
        asyncio.run(Site(options, pool, files, settings).run(browser))
