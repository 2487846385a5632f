"""A view's session, with no browser."""

from queue import SimpleQueue
from urllib.parse import parse_qsl

from dashboard import tissue

from explorer.dashboard.explore.session import Session
from explorer.dashboard.explore.state import State
from explorer.dashboard.sources import Sources


class Tab:
    def __init__(self, session):
        self.session, self.inbox, self.serial, self.state, self.messages = session, SimpleQueue(), 0, {}, []
        session._send = self.inbox.put
        session.handle({"action": "hello"})

    def change(self, moving=False, **values):
        self.serial += 1
        pace = {"moving": moving, "brief": moving}
        self.session.handle({"action": "change", "values": values, "serial": self.serial, **pace})

    def until(self, condition):
        while not (self.inbox.empty() and condition(self.state)):
            self.messages.append(self.inbox.get(timeout=120))
            self.state |= self.messages[-1]

    def download(self, what):
        before = len(self.messages)
        self.session.handle({"action": "download", "what": what})
        self.until(
            lambda state: state["error"] or any(m.keys() & {"file", "code"} for m in self.messages[before:])
        )
        assert self.state["error"] is None
        return self.state

    def settle(self):
        self.until(lambda state: state.get("done") == self.serial and not state["unfinished"])


def opened(workspace, query=tissue.QUERY):
    tab = Tab(Session(Sources(workspace), State.opened(*workspace.start), print, dict(parse_qsl(query))))
    tab.settle()
    return tab
