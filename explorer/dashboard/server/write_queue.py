"""Mends the queue in which Panel 1.9 keeps updates while a websocket is busy. Later versions have another."""

from typing import Any

import panel.io.document


def mend() -> None:
    """A write that ends clears the mark of an update queued meanwhile, which is then never sent."""
    queue: Any = panel.io.document
    if not hasattr(queue, "_WRITE_MSGS"):
        return
    dispatch = queue._dispatch_msgs

    async def dispatch_all(document: Any) -> None:
        if document in queue._WRITE_MSGS:
            queue._WRITE_BLOCK[document] = True
        await dispatch(document)

    queue._dispatch_msgs = dispatch_all
