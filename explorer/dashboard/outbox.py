"""Carries messages from any thread to a served page: all of them, and in order."""

from collections import deque
from typing import Any

from bokeh.document import Document

from explorer.dashboard.bokeh_internals import loop_of
from explorer.dashboard.panel_internals import message_event


class Outbox:
    """It sends under the document's lock. Panel may reorder messages, and calls Bokeh from their threads."""

    def __init__(self, model: Any) -> None:
        self._model, self._context = model, model.document.session_context
        self._loop = loop_of(model.document)
        self._messages: deque[object] = deque()

    def put(self, message: object) -> None:
        self._messages.append(message)
        self._loop.add_callback(self._context.with_locked_document, self._deliver)

    async def _deliver(self, document: Document) -> None:
        while self._messages:
            document.callbacks.send_event(message_event(self._model, self._messages.popleft()))
