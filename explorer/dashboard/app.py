"""The dashboard of one browser tab or notebook cell: one page, and a session for each of its views."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import panel as pn
import param
from panel.custom import Child, JSComponent

from explorer.dashboard import bundle, panel_internals
from explorer.dashboard.config import config
from explorer.dashboard.explore.session import Session
from explorer.dashboard.explore.state import State
from explorer.dashboard.messages import Addressed, Update, ViewName
from explorer.dashboard.outbox import Outbox
from explorer.dashboard.sources import Sources
from explorer.dashboard.workspace import Workspace

if TYPE_CHECKING:
    from explorer.dashboard.cohort.session import CohortSession

NOTEBOOK_HEIGHT = 820
GONE = "The upload that was on screen has been removed."
# So many files dropped on Explore are taken for a cohort.
COHORT_FILES = 3


class LandscapePage(JSComponent):
    """The views of assets/, as one Panel object: a slider's move is one message each way."""

    config = param.Dict()
    results = Child()

    _esm = bundle.script("live.js")


class Dashboard(pn.viewable.Viewer):
    """`session.state` holds what Explore shows; setting its parameters changes the page."""

    def __init__(self, workspace: Workspace, given: Any = None, start: State | None = None) -> None:
        super().__init__()
        document = pn.state.curdoc
        served = document is not None and document.session_context is not None
        self._workspace, self._document = workspace, document if served else None
        self._uploads, self._closed = workspace.uploads(), False
        self._outbox: Outbox | None = None
        self._groups: CohortSession | None = None
        self._results = pn.Column(sizing_mode="stretch_width")
        about = {
            "user": workspace.user_name,
            "visit": workspace.visit,
            "takesUploads": workspace.takes_uploads,
        }
        self._page = LandscapePage(
            config={**config(), "served": served, **about},
            results=self._results,
            stylesheets=[bundle.stylesheet()],
            styles={"position": "fixed", "inset": "0"} if served else {},
            sizing_mode="stretch_both" if served else "stretch_width",
            height=None if served else NOTEBOOK_HEIGHT,
            margin=0,
        )
        self._page.on_msg(self._receive)
        arguments = pn.state.session_args if served else {}
        self._query = {name: values[-1].decode(errors="replace") for name, values in arguments.items()}
        # Work starts now, while the browser is still loading the page.
        self.session = Session(
            Sources(workspace, given), start or State.opened(*workspace.start), self._send, self._query
        )
        if served:
            pn.state.on_session_destroyed(partial(Dashboard._close, self))

    def __panel__(self) -> pn.viewable.Viewable:
        return self._page

    @property
    def groups(self) -> "CohortSession":
        """Compare groups. It starts on first use, since its libraries take seconds to load."""
        if self._groups is None:
            from explorer.dashboard.cohort.pane import CohortPane

            def send(message: Update) -> None:
                self._send({"groups": message})

            parts = self.session.sources, self._results, send, self._later, self.session.open, self._query
            self._groups = CohortPane(*parts).session
        return self._groups

    def _later(self, function: Callable[[], None]) -> None:
        if self._document is None:
            function()
        elif not self._closed:
            self._document.add_next_tick_callback(function)

    def _send(self, message: Update) -> None:
        if self._outbox:
            self._outbox.put(message)
        else:
            panel_internals.send(self._page, message)

    def _receive(self, event: Any) -> None:
        if self._document and self._outbox is None:
            self._outbox = Outbox(event.model)
        addressed: Addressed = event.data
        view, message = addressed["view"], addressed["message"]
        if message["action"] == "uploaded":
            self._take(view, [key for key in message["keys"] if key in self._workspace.sources()])
        elif message["action"] == "remove_uploads":
            self._workspace.remove_uploads(message.get("key"))
            self._refresh()
        else:
            (self.groups if view == "groups" else self.session).handle(message)
        if message["action"] == "hello":
            self._send({"uploads": self._uploads})

    def _take(self, view: ViewName, keys: list[str]) -> None:
        if keys and (view == "groups" or len(keys) >= COHORT_FILES):
            self.groups.take(keys)
            self._send({"tab": "groups"})
        elif keys:
            self.session.open(keys[-1])
        self._workspace.uploads_changed()

    def follow_uploads(self) -> None:
        """Uploads come and go in the user's other tabs too, and with time."""
        if (uploads := self._workspace.uploads()) != self._uploads:
            self._uploads = uploads
            self._later(partial(self._refresh, GONE))

    def _refresh(self, complaint: str | None = None) -> None:
        self._send({"uploads": self._uploads})
        self.session.refresh(complaint)
        if self._groups is not None:
            self._groups.refresh()

    def _close(self, _context: object) -> None:
        self._closed = True
        self.session.close()
        if self._groups is not None:
            self._groups.close()
