"""What both views are: a state, the work that follows from it, and what the page has been told.

Every change of state, and every piece of work that ends, calls `_advance`. That starts the first thing
that is missing, and sends what is new; so whatever is sent belongs to the newest request. Nothing here
knows of Panel.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import RLock
from typing import Any, Generic, TypeVar, cast

from param.parameterized import batch_call_watchers, discard_events

from explorer.dashboard.address import ViewState
from explorer.dashboard.messages import Field, Fieldset, Offer, Problem, ToView, Update
from explorer.dashboard.sources import Sources
from explorer.dashboard.stage import Pending, Stage, sentence
from explorer.dashboard.vocabulary import on_screen
from explorer.data.frames import UnknownFrame
from explorer.errors import Cancelled, InputError, LimitError
from explorer.recipe import format_setting
from explorer.settings import settings_of

Choices = TypeVar("Choices", bound=ViewState)

# These hold arrays, and are compared by identity.
LARGE = {"studies", "frame", "rest", "overview", "detail", "tiles"}


class View(ABC, Generic[Choices]):
    """Setting a parameter of `state`, from any thread, brings the page up to date."""

    def __init__(
        self, sources: Sources, state: Choices, send: Callable[[Update], None], titles: Mapping[str, str]
    ) -> None:
        self.sources, self.state, self._send = sources, state, send
        self._lock = RLock()
        titles = {**titles, "download": "Preparing the file"}
        self._stages: dict[str, Stage] = {
            name: Stage(title, self._lock, self._advance, self._flush) for name, title in titles.items()
        }
        self._wanted: Update = {}  # what the browser should have
        self._sent: dict[str, Any] | None = None  # and what it has, once it has said hello
        self._serial, self._large = 0, set(LARGE)
        self._complaint: str | None = None
        self._refused: dict[str, str] = {}  # what was typed, and stays in its field to be mended
        self._asks_frame = False
        self._download: tuple[object, Callable[[], Update]] | None = None
        self._watcher = state.param.watch(self._follow, list(settings_of(type(state))), onlychanged=False)

    @abstractmethod
    def _advance(self) -> None: ...

    @abstractmethod
    def _act(self, message: ToView) -> None:
        """Whatever this view does with a message, before it advances."""

    def _follow(self, *_: object) -> None:
        with self._lock:
            self._advance()

    @contextmanager
    def _acting(self) -> Iterator[None]:
        """However much changes inside, the view advances once."""
        with self._lock, batch_call_watchers(self.state):
            yield
            self.state.param.trigger("source")

    def handle(self, message: ToView) -> None:
        with self._acting():
            if message["action"] == "hello":
                self._sent, self._serial = {}, 0
            elif message["action"] == "change":
                self._serial = message["serial"]
            self._act(message)
            if message["action"] == "cancel":  # last, since a return to the view on screen retries everything
                for stage in self._stages.values():
                    stage.cancel()

    def replace_keys(self, successors: Mapping[str, str]) -> None:
        """Each new upload takes the old one's place, and nothing that came from that is kept."""
        with self._acting():
            for old in filter(self.state.holds, successors):
                self._forget()
                self.state.replace_key(old, successors[old])
                self._complaint = None

    def complain(self, complaint: str) -> None:
        with self._acting():
            self._complaint = complaint

    def close(self) -> None:
        with self._lock:
            self._forget()
            self._sent, self._download, self._wanted = None, None, {}

    def _forget(self) -> None:
        for stage in self._stages.values():
            stage.forget()

    def _become(self, state: Choices) -> None:
        self._asks_frame &= state.source == self.state.source
        for name in settings_of(type(state)):
            if (value := getattr(state, name)) is not getattr(self.state, name):
                setattr(self.state, name, value)
        self._complaint, self._refused = None, {}
        for stage in self._stages.values():
            stage.retry()

    def _correct(self, **values: Any) -> None:
        """A change of state in the middle of an advance, which must not start another."""
        with discard_events(self.state):
            self.state.param.update(values)

    def _refuse(self, error: InputError, texts: Mapping[str, str]) -> None:
        form = self._wanted["form"]
        fields = [*(field for part in form for field in part["fields"]), *self._wanted.get("toolbar", ())]
        typed = {field["name"] for field in fields if field["kind"] == "text"}
        self._complaint = error.words
        self._refused = self._refused | {name: texts[name] for name in typed & texts.keys()}
        self._post({"form": self._with_refused(form)})  # a menu returns to what is in force

    def _kept(self, fields: list[Field]) -> list[Field]:
        return [
            field | {"value": self._refused[field["name"]], "wanted": True}
            if field["kind"] == "text" and field["name"] in self._refused
            else field
            for field in fields
        ]

    def _with_refused(self, form: list[Fieldset]) -> list[Fieldset]:
        return [Fieldset(title=part["title"], fields=self._kept(part["fields"])) for part in form]

    def _said(self, error: Exception) -> str:
        """A question about the frame also brings its fields into the form."""
        if isinstance(error, Cancelled):
            return "Cancelled."
        self._asks_frame |= isinstance(error, UnknownFrame)
        return sentence(error).words

    def _problem(
        self, text: str | None, undo: bool = False, cap: Offer | None = None, again: bool = False
    ) -> Problem | None:
        if not text:
            return None
        return Problem(text=on_screen(text), undo=undo, to=self._serial, cap=cap, again=again)

    def _offer_download(self) -> str | None:
        if self._download is None:
            return None
        try:
            with suppress(Cancelled):
                self._post(self._stages["download"].get(*self._download))
        except Pending:
            return None
        except InputError as error:
            self._complaint = self._said(error)
        self._download = None
        self._stages["download"].forget()
        return self._complaint

    def _flush(self) -> None:
        """Sends what has changed."""
        if self._sent is None:
            return
        wanted, sent = self._wanted, self._sent
        wanted["status"] = next(filter(None, (stage.status for stage in self._stages.values())), None)
        new = {
            name: value
            for name, value in wanted.items()
            if name not in sent or (value is not sent[name] if name in self._large else value != sent[name])
        }
        if new.keys() & {"done", "frame"} and "view" in wanted:
            new["view"] = wanted["view"]
        sent.update(new)
        if new:
            self._send(cast(Update, new))

    def _post(self, message: Update) -> None:
        if self._sent is not None:
            self._send(message)


def linked(state: Choices, query: Mapping[str, str], sources: Sources) -> tuple[Choices, str | None]:
    """The state that the address gives; or else `state`, with the reason if the address has a bad one."""
    if state.prefix + "source" not in query:
        return state, None
    try:
        given = state.from_query(query)
        for key in given.needed_keys:
            sources.locate(key)
        return given, None
    except InputError as error:
        return state, "The link could not be followed. " + error.words


def cap_offer(error: Exception, name: str = "max_scale") -> Offer | None:
    fitting = error.max_scale if isinstance(error, LimitError) else None
    value = format_setting("max_scale", fitting)
    return Offer(label=f"Set max scale to {value}", name=name, value=value) if fitting else None
