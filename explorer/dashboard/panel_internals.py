"""All that we use of Panel beyond its public interface. tests/test_internals.py fails if any of it moves."""

from hashlib import sha256
from typing import Any

import panel.io.document
from panel.custom import JSComponent
from panel.io.server import get_server as get_server
from panel.models.esm import ESMEvent


class Bundled(JSComponent):
    """Its script needs no translating, on which the browser would spend a sixth of a second."""

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        properties = super()._get_properties(doc)
        return properties | {"bundle": sha256(properties["esm"].encode()).hexdigest()}


def send(component: Any, message: object) -> None:
    component._send_msg(message)


def message_event(model: Any, message: object) -> Any:
    return ESMEvent(model, message)


def mend_write_queue() -> None:
    """In Panel 1.9, a write that ends clears the mark of an update queued meanwhile, which is never sent."""
    queue: Any = panel.io.document
    if not hasattr(queue, "_WRITE_MSGS"):
        return
    dispatch = queue._dispatch_msgs

    async def dispatch_all(document: Any) -> None:
        if document in queue._WRITE_MSGS:
            queue._WRITE_BLOCK[document] = True
        await dispatch(document)

    queue._dispatch_msgs = dispatch_all
