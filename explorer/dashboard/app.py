"""The dashboard of one browser tab or notebook cell."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import panel as pn
import param
from panel.custom import Child, JSComponent

from explorer.dashboard import bundle
from explorer.dashboard.config import config
from explorer.dashboard.outbox import Outbox
from explorer.dashboard.session import Message, Session
from explorer.dashboard.sources import GIVEN, Sources
from explorer.dashboard.state import State
from explorer.dashboard.workspace import Workspace
from explorer.errors import InputError
from explorer.settings import NAMES, Settings

NOTEBOOK_HEIGHT = 820
GONE = "The upload that was on screen has been removed."


class LandscapePage(JSComponent):
    """The views of assets/, as one Panel object: a slider's move is one message each way."""

    config = param.Dict()
    uploader = Child()
    cohort = Child()

    _esm = bundle.script("live.js")


class Dashboard(pn.viewable.Viewer):
    def __init__(self, workspace: Workspace, given: Any = None, start: State | None = None) -> None:
        super().__init__()
        document = pn.state.curdoc
        served = document is not None and document.session_context is not None
        self._workspace, self._served, self._document = workspace, served, document
        self._uploads, self._closed = workspace.uploads().keys(), False
        self._outbox: Outbox | None = None
        self._cohort: Any = None
        self._page = LandscapePage(
            config={**config(), "served": served, "user": workspace.user.name, "visit": workspace.user.visit},
            uploader=workspace.uploader(self._open),
            cohort=pn.Column(sizing_mode="stretch_width"),
            stylesheets=[bundle.stylesheet()],
            styles={"position": "fixed", "inset": "0"} if served else {},
            sizing_mode="stretch_both" if served else "stretch_width",
            height=None if served else NOTEBOOK_HEIGHT,
            margin=0,
        )
        self._page.on_msg(self._receive)
        arguments = pn.state.session_args if served else {}
        query = {name: values[-1].decode(errors="replace") for name, values in arguments.items()}
        # Work starts now, while the browser is still loading the page.
        self.session = Session(
            Sources(workspace, given), start or State.opened(*workspace.start), self._send, query
        )
        if served:
            pn.state.on_session_destroyed(partial(Dashboard._close, self))

    def __panel__(self) -> pn.viewable.Viewable:
        return self._page

    def _send(self, message: Message) -> None:
        if self._outbox:
            self._outbox.put(message)
        else:
            self._page._send_msg(message)

    def _receive(self, event: Any) -> None:
        if self._served and self._outbox is None:
            self._outbox = Outbox(event.model)
        if event.data["action"] != "groups":
            self.session.handle(event.data)
        elif self._cohort is None:
            from explorer.dashboard.cohort.view import CohortView

            self._cohort = CohortView(self._workspace, self._open)
            self._page.cohort.objects = [self._cohort]

    def _open(self, source: str, settings: Settings | None = None) -> None:
        self.session.open(source, settings)

    def follow_uploads(self) -> None:
        """Uploads come and go in the user's other tabs too, and with time."""
        uploads = self._workspace.uploads().keys()
        if uploads != self._uploads and self._document and not self._closed:
            self._uploads = uploads
            self._document.add_next_tick_callback(self._refresh)

    def _refresh(self) -> None:
        session, workspace = self.session, self._workspace
        states = [session.state, *([session.scene.state] if session.scene else [])]
        if workspace.has_lost(source for state in states for source, _ in state.sides):
            session.open(next(iter(workspace.sources())))
            self._send({"error": {"text": GONE}})
        else:
            session.handle({"action": "refresh"})  # any message brings the menus up to date
        if self._cohort is not None:
            self._cohort.refresh()

    def _close(self, _context: object) -> None:
        self._closed = True
        self.session.close()
        if self._cohort is not None:
            self._cohort.close()


def in_notebook(data: Any, settings: dict[str, Any]) -> Dashboard:
    if unknown := settings.keys() - set(NAMES):
        raise InputError(f"There is no setting called {min(unknown)!r}. The settings are {', '.join(NAMES)}.")
    pn.extension(inline=True)
    if not all(isinstance(name, str) for name in np.ravel(settings.get("function", "")).tolist()):
        raise InputError(
            "function must be a name here. For values, explore(explorer.function_rips(data, values))."
        )
    chosen = Settings(**settings) if settings else None
    if data is None or isinstance(data, str | os.PathLike):
        return Dashboard(Workspace([] if data is None else [Path(data)], chosen))
    return Dashboard(Workspace(), data, State.opened(GIVEN, chosen))
