"""All that we use of Bokeh beyond its public interface. tests/test_internals.py fails if any of it moves."""

from typing import Any

from bokeh.core.json_encoder import serialize_json
from bokeh.core.serialization import Serializer
from bokeh.util.token import get_token_payload


def application_of(server: Any) -> Any:
    """The Tornado application, whose own settings Bokeh does not pass on."""
    return server._tornado


def loop_of(document: Any) -> Any:
    return document.session_context.server_context.application_context.io_loop


def headers_in(token: str) -> dict[str, str]:
    return get_token_payload(token)["headers"]


def serialised(content: object) -> str:
    """JSON with its arrays inline, which BokehJS can decode."""
    return serialize_json(Serializer(deferred=False).encode(content))
