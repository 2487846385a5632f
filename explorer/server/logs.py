"""Plain logs that hold no cell data: no query, no file name, and no exception's own words."""

import asyncio
import logging
import traceback

from tornado.web import RequestHandler

ROUTES = ("", "ws", "upload", "login", "logout", "signed-out", "visit")


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Other libraries quote requests and messages, in arguments or after their first few words.
        text = (
            record.getMessage()
            if record.name == "explorer"
            else f"{record.name}.{record.funcName}, line {record.lineno}"
        )
        line = f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {text}"
        if record.exc_info and record.exc_info[0]:
            line += "\n" + "".join(traceback.format_tb(record.exc_info[2])) + record.exc_info[0].__name__
        return line


def _matters(record: logging.LogRecord) -> bool:
    """A tab that closes while it is being written to is no fault."""
    cut_off = record.exc_info and record.exc_info[0] is asyncio.CancelledError
    return not cut_off and (record.name, record.funcName) != ("bokeh.server.views.ws", "send_message")


def configure(level: int) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_matters)
    handler.setFormatter(Discreet())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("explorer").setLevel(level)
    for name in ("bokeh", "panel", "param", "tornado", "distributed"):
        library = logging.getLogger(name)
        library.handlers.clear()
        library.propagate = True
        library.setLevel(logging.WARNING)
    # Bokeh warns that it checks no origins; the gate does.
    logging.getLogger("bokeh.server.util").setLevel(logging.ERROR)


def log_request(handler: RequestHandler) -> None:
    request, status = handler.request, handler.get_status()
    route = request.path.rpartition("/")[2]
    if route in ROUTES or status >= 400:
        shown = "/" + route if route in ROUTES else "another address"
        logging.getLogger("explorer").info(
            "%s %s %s %d in %.0f ms",
            request.remote_ip,
            request.method,
            shown,
            status,
            1000 * request.request_time(),
        )
