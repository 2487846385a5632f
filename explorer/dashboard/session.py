"""Keeps what a browser shows in step with its state. It knows nothing of Panel.

Every change of state, and every piece of work that ends, calls `_advance`. That walks from the file to
the last detail, starts the first thing that is missing, and sends what is new; so whatever is sent
belongs to the newest request.
"""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import RLock
from typing import Any

from explorer.dashboard import downloads
from explorer.dashboard.form import description_of, form_message, require_choices
from explorer.dashboard.frame import Frame, Request, compute_arrays, frame_of
from explorer.dashboard.scene import Scene, barcodes_message
from explorer.dashboard.sources import Sources, sample_of
from explorer.dashboard.stage import Pending, Stage, sentence
from explorer.dashboard.state import PREFIXES, State
from explorer.dashboard.study import Study, find_feature, load, studies_message
from explorer.errors import Cancelled, InputError, LimitError
from explorer.modules import Presentation
from explorer.settings import Settings, format_setting

Message = dict[str, Any]

# What the user does to the plots, as against the form. It applies to the view on screen.
GESTURES = {"weights", "zoom", "pair", "point", "pinned", "shown", "layout", "layer", "p"}
CAPS = [prefix + "max_scale" for prefix in PREFIXES]
SLOW_FRAME_SECONDS = 0.15
# While the weights keep changing, the cores are left to the landscapes.
FEATURE_DELAY_SECONDS = 1.2

TITLES = {
    **dict.fromkeys(("description A", "description B"), "Reading the file"),
    **dict.fromkeys(("study A", "study B"), "Computing the module"),
    "shared cap": "Computing the module",
    "frame": "Computing the landscape",
    "barcodes": "Computing the barcode",
    "peaks": "Finding the peaks",
    "feature": "Tracing the feature in the data",
    "download": "Preparing the file",
}


class Session:
    def __init__(
        self,
        sources: Sources,
        state: State,
        send: Callable[[Message], None],
        query: Mapping[str, str] | None = None,
    ) -> None:
        self.sources, self.state = sources, state
        self.scene: Scene | None = None  # the last good view
        self._send = send
        self._lock = RLock()
        self._stages: dict[str, Stage] = {
            name: Stage(title, self._lock, self._advance, self._flush) for name, title in TITLES.items()
        }
        self._wanted: Message = {}  # what the browser should have
        self._sent: Message | None = None  # and what it has, once it has said hello
        self._serial, self._slow, self._failing = 0, False, False
        # A moving slider may get a coarser frame, and a brief request gets nothing but the frame.
        self._moving = self._brief = False
        self._retilted = 0.0
        self._loading = 0  # the side whose module was asked for last
        self._reboxed = False  # whether a change of settings may have left x outside the box
        self._complaint: str | None = None
        self._download: tuple[object, Callable[[], Message]] | None = None
        if query and "source" in query:
            try:
                sources.locate(query["source"])
                self.state = State.from_query(query)
            except InputError as error:
                self._complaint = f"The link could not be followed. {error}"
        with self._lock:
            self._advance()

    def handle(self, message: Message) -> None:
        with self._lock:
            match message["action"]:
                case "hello":
                    self._sent, self._serial = {}, 0
                case "change":
                    self._serial = message["serial"]
                    self._change(message["values"])
                    self._moving, self._brief = message["moving"], message["brief"]
                case "cancel":
                    self._cancel()
                case "download" if self.scene:
                    self._download = (
                        object(),
                        partial(downloads.prepare, message["what"], self.scene, self.sources),
                    )
                case "remove_uploads":
                    self._remove_uploads()
            self._advance()

    def open(self, source: str, settings: Settings | None = None) -> None:
        with self._lock:
            self._become(State.opened(source, settings))
            self._post({"tab": "explore"})
            self._advance()

    def close(self) -> None:
        with self._lock:
            for stage in self._stages.values():
                stage.forget()
            self.scene, self._sent, self._download = None, None, None
            self._wanted.clear()

    def _become(self, state: State) -> None:
        self.state, self._complaint, self._moving, self._brief = state, None, False, False
        for stage in self._stages.values():
            stage.retry()

    def _change(self, texts: Mapping[str, str]) -> None:
        on_screen = self.scene.state if self.scene and self._failing and texts.keys() <= GESTURES else None
        # The page chooses its first point by itself, which must not wipe what was said of a link.
        unread = self._complaint if self.state.point is None and texts.keys() == {"point"} else None
        try:
            self._become((on_screen or self.state).changed(self._with_cap(texts)))
            self._reboxed |= not texts.keys() <= GESTURES
            self._complaint = unread
        except InputError as error:
            self._complaint = str(error)
            self._post({"form": self._wanted["form"]})  # the field returns to what is in force
        self._retilted = time.monotonic() if "weights" in texts else 0.0

    def _with_cap(self, texts: Mapping[str, str]) -> Mapping[str, str]:
        """A new cap holds for both sides, and the weights stay, so that it alone changes the values."""
        cap = next((texts[name] for name in CAPS if name in texts), None)
        if cap is None or self.scene is None or not self.scene.state.has_data_of(self.state):
            return texts
        caps = {
            name: cap for name, module in zip(CAPS, self.scene.modules, strict=False) if module.origin.is_rips
        }
        return {"weights": format_setting("weights", self.scene.frame.request.weights), **texts, **caps}

    def _cancel(self) -> None:
        for stage in self._stages.values():
            stage.cancel()
        if self.scene:
            self.state, self._complaint, self._moving, self._brief = self.scene.state, None, False, False

    def _remove_uploads(self) -> None:
        self.sources.workspace.remove_uploads()
        states = [self.state, *([self.scene.state] if self.scene else [])]
        if any(source.startswith("upload:") for state in states for source, _ in state.sides):
            for stage in self._stages.values():
                stage.forget()
            self.scene = None
            self._become(State.opened(next(iter(self.sources.labels()))))

    def _advance(self) -> None:
        wanted, problem = self._wanted, self._complaint
        wanted.update(loading=True, unfinished=True)
        self._failing, offer = False, None
        try:
            studies = self._studies()
            wanted["loading"] = False
            self._show(Scene(self.state, studies, self._frame(studies)))
            wanted["done"] = self._serial
            if not self._brief:
                problem = self._add_details() or problem
        except Pending:
            pass
        except Exception as error:
            stopped = isinstance(error, Cancelled)
            problem = (
                "Cancelled. Choose a data set or change a setting to start again."
                if stopped
                else str(sentence(error))
            )
            self._failing = True
            if isinstance(error, LimitError) and error.max_scale:
                offer = {"name": CAPS[self._loading], "value": format_setting("max_scale", error.max_scale)}
            wanted.update(loading=False, unfinished=False, done=self._serial)
        problem = self._offer_download() or problem
        wanted["error"] = problem and {
            "text": problem,
            "undo": self._failing and self.scene is not None,
            "to": self._serial,
            "cap": offer,
        }
        self._flush()

    def _studies(self) -> list[Study]:
        state, sources, studies = self.state, self.sources, []
        form: list[Any] = [None, None]
        try:
            for side, (source, settings) in enumerate(state.sides):
                self._loading = side
                place, version, name = sources.locate(source), sources.version(source), "AB"[side]
                describe = partial(sources.run, [source], description_of, place, settings)
                asked = version, settings.datatype, settings.sheet, settings.coordinates
                description = self._stages[f"description {name}"].get(asked, describe)
                if side == state.side:
                    form[0] = description
                require_choices(state, side, description)
                studies.append(
                    self._stages[f"study {name}"].get(
                        (version, settings), partial(sources.run, [source], load, place, settings)
                    )
                )
                if side == state.side:
                    form[1] = studies[-1]
            studies = self._under_one_cap(studies)
            form[1] = studies[state.side]
        except Exception:
            for name in ("frame", "barcodes", "feature"):
                self._stages[name].abandon()
            raise
        finally:
            if not self._brief:
                labels = sources.labels()
                self._wanted["form"] = form_message(state, labels, *form)
                self._wanted["uploads"] = any(key.startswith("upload:") for key in labels)
        if len(studies) == 1:
            self._stages["study B"].forget()
        return studies

    def _under_one_cap(self, studies: list[Study]) -> list[Study]:
        """A cap that one side has, from its file or its address, would show as a difference."""
        caps = [study.module.max_scale for study in studies]
        side = caps.index(max(caps))
        if min(caps) == max(caps) or not (studies[side].filtration and studies[side].module.origin.is_rips):
            self._stages["shared cap"].forget()
            return studies
        source, settings = self.state.sides[side]
        capped = partial(
            self.sources.run,
            [source],
            load,
            self.sources.locate(source),
            replace(settings, max_scale=min(caps)),
        )
        study = self._stages["shared cap"].get((studies[side], min(caps)), capped)
        return [study, studies[1]] if side == 0 else [studies[0], study]

    def _run(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return partial(self.sources.run, [source for source, _ in self.state.sides], function)

    def _frame(self, studies: list[Study]) -> Frame:
        here = all(study.quick for study in studies)
        request = Request.of(self.state, studies, coarse=self._moving and self._slow)
        if self._reboxed and not request.holds(self.state.point):
            self.state = self.state.changed({"point": ""})  # the page then goes to the peak
            request = Request.of(self.state, studies)
        self._reboxed = False
        compute = compute_arrays if here else self._run(compute_arrays)
        try:
            frame = self._stages["frame"].get(
                (studies, request), partial(frame_of, studies, request, compute)
            )
        except Pending:
            # The frame must not queue for a worker behind the details of the last one.
            for name in () if here else ("barcodes", "feature"):
                self._stages[name].abandon()
            raise
        if not self._moving:
            presented = all(isinstance(study.module, Presentation) for study in studies)
            self._slow = presented and frame.seconds > SLOW_FRAME_SECONDS
        return frame

    def _show(self, scene: Scene) -> None:
        if self.scene is None or self.scene.studies != scene.studies:
            sample = sample_of(scene.state.source)
            self._wanted.update(
                studies=studies_message(scene.studies, sample.description if sample else ""),
                barcodes=[],
                feature=None,
                peaks=[],
            )
        self.scene = scene
        self._wanted.update(frame=scene.frame.message, view=scene.view_message())
        if not self._brief:
            self._wanted["query"] = scene.state.to_query()

    def _add_details(self) -> str | None:
        """They are computed side by side, and a view is good without them."""
        assert self.scene
        scene, state = self.scene, self.state
        study, weights = scene.studies[state.side], scene.frame.request.weights
        details: dict[str, tuple[Any, ...]] = {
            "peaks": ((scene.frame, state.side), partial(scene.frame.peaks, state.side))
        }
        if not scene.has_presentations:
            details["barcodes"] = (
                (scene.studies, scene.lines),
                partial(self._run(barcodes_message), scene.modules, scene.lines),
            )
        if state.point and study.picture:
            key = [state.side, scene.shown, *state.point, *weights]
            find = partial(
                self._run(find_feature),
                study.filtration,
                study.module.degree,
                state.point,
                weights,
                scene.shown,
            )
            delay = max(0, self._retilted + FEATURE_DELAY_SECONDS - time.monotonic())
            details["feature"] = (study, key), lambda: {**find(), "key": key}, delay
        problem, unfinished = None, False
        for name, request in details.items():
            try:
                with suppress(Cancelled):
                    self._wanted[name] = self._stages[name].get(*request)
            except Pending:
                unfinished = True
            except InputError as error:
                problem = str(error)
        self._wanted["unfinished"] = unfinished
        return problem

    def _offer_download(self) -> str | None:
        if self._download is None:
            return None
        try:
            with suppress(Cancelled):
                self._post(self._stages["download"].get(*self._download))
        except Pending:
            return None
        except InputError as error:
            self._complaint = str(error)
        self._download = None
        self._stages["download"].forget()
        return self._complaint

    def _flush(self) -> None:
        """Sends what has changed. Arrays are compared by identity."""
        if self._sent is None:
            return
        wanted, sent = self._wanted, self._sent
        wanted["status"] = next(filter(None, (stage.status for stage in self._stages.values())), None)
        large = ("studies", "frame", "barcodes", "feature")
        new = {
            name: value
            for name, value in wanted.items()
            if name not in sent or (value is not sent[name] if name in large else value != sent[name])
        }
        if new.keys() & {"done", "frame"} and "view" in wanted:
            new["view"] = wanted["view"]
        sent.update(new)
        if new:
            self._send(new)

    def _post(self, message: Message) -> None:
        if self._sent is not None:
            self._send(message)
