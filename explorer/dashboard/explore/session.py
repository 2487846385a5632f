"""Keeps Explore in step with its state: from the file to the module, the frame and its details."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

from explorer.dashboard.explore.findings import ChanceTest
from explorer.dashboard.explore.form import SlideUnchosen, description_of, form_message, require_choices
from explorer.dashboard.explore.frame import Frame, Request, compute_arrays, frame_of
from explorer.dashboard.explore.gallery import gallery_message, kinds_in
from explorer.dashboard.explore.overlays import DETAILS, Barcodes, Chance, Detail, Overlay, Structures
from explorer.dashboard.explore.scene import Scene
from explorer.dashboard.explore.state import GESTURES, PREFIXES, State
from explorer.dashboard.explore.study import Study, load, studies_message
from explorer.dashboard.messages import ToView, Update
from explorer.dashboard.sources import Sources, sample_of
from explorer.dashboard.stage import Pending
from explorer.dashboard.underlay import IMAGE_TITLES, Underlay, on_image
from explorer.dashboard.view import View, cap_offer, linked
from explorer.data.frames import UnknownFrame
from explorer.errors import Cancelled, InputError
from explorer.modules import Presentation
from explorer.recipe import Settings, format_setting

CAPS = [prefix + "max_scale" for prefix in PREFIXES]
SLOW_FRAME_SECONDS = 0.15
WEIGHTS_REST_SECONDS = 1.2

TITLES = {
    **dict.fromkeys(("description A", "description B"), "Reading the file"),
    **dict.fromkeys(("study A", "study B"), "Computing the module"),
    "shared cap": "Computing the module",
    **dict.fromkeys(("rough frame", "frame"), "Computing the landscape"),
    "gallery": "Drawing the slides",
    **IMAGE_TITLES,
}


class OnlyGallery(Exception):
    """There is nothing more to compute until a slide is chosen."""


class Session(View[State]):
    def __init__(
        self,
        sources: Sources,
        state: State,
        send: Callable[[Update], None],
        query: Mapping[str, str] | None = None,
    ) -> None:
        state, complaint = linked(state, query or {}, sources)
        self._overlays = [Chance(), *DETAILS]
        titles = {overlay.name: overlay.title for overlay in self._overlays}
        firsts = {f"first {name}": title for name, title in titles.items()}
        super().__init__(sources, state.copy(), send, TITLES | firsts | titles)
        self._large |= {*titles, "gallery"}
        self._kinds: tuple[str, ...] = ()
        self.scene: Scene | None = None  # the last good view
        self.tiles: Callable[[], dict[str, Any]] | None = None  # gives the map for the next download
        self._slow, self._failing, self._complaint = False, False, complaint
        # A moving slider may get a coarser frame, and a brief request gets nothing but the frame.
        self._moving = self._brief = False
        self._retilted = 0.0
        self._cancelled_at: str | None = None  # the address of the view that Cancel left
        self._formed: tuple[Any, ...] = ()
        self._loading = 0  # the side whose module was asked for last
        self._reboxed = False  # whether a change of settings may have left x outside the box
        self._underlay = Underlay(sources, self._stages)
        self._follow()

    def _act(self, message: ToView) -> None:
        if message["action"] == "change":
            self._change(message["values"])
            self._moving, self._brief = message["moving"], message["brief"]
        elif message["action"] == "cancel" and self.scene:
            self._become(self._as_finished(self.scene))
            self._cancelled_at = self.state.to_query()
        elif message["action"] == "look":
            self._underlay.look = message["window"], message["side"]
        elif message["action"] == "download" and self.scene:
            from explorer.dashboard.explore import downloads  # too slow for the first picture

            scene = replace(self.scene, tiles=self.tiles)
            self._download = (
                object(),
                partial(downloads.prepare, message["what"], scene, self.sources, message.get("layout")),
            )

    def _as_finished(self, scene: Scene) -> State:
        """The state of a view on screen, less what was asked for and has not come."""
        state = scene.state.copy()
        state.cut_short = scene.chance is not None and scene.chance.result.simulations < state.simulations
        for overlay in self._overlays:
            if self._wanted.get(overlay.name) is None:
                overlay.withdraw(state)
        if found := scene.details.get(Structures.name):
            state.structures = found["simulations"]
        return state

    @property
    def gallery_group(self) -> str | None:
        return (self._wanted.get("gallery") or {}).get("group")

    def change(self, **texts: str) -> None:
        with self._acting():
            self._change(texts)

    def open(self, source: str, settings: Settings | None = None, **texts: str) -> None:
        with self._acting():
            self._become(State.opened(source, settings).changed(texts))
            self._post({"tab": "explore"})

    def refresh(self, complaint: str | None = None) -> None:
        """Offers the files that the workspace has now, and keeps nothing of an upload that is gone."""
        with self._acting():
            states = [self.state, *([self.scene.state] if self.scene else [])]
            if self.sources.workspace.has_lost(source for state in states for source, _ in state.sides):
                self._forget()
                self._become(State.opened(next(iter(self.sources.labels()))))
                self._complaint = complaint
            elif self.sources.workspace.has_lost([self.state.image]):
                self.state.image, self.state.channels = "", None

    def _forget(self) -> None:
        super()._forget()
        self.scene, self._formed = None, ()

    def _become(self, state: State) -> None:
        super()._become(state)
        self._moving = self._brief = False
        self._cancelled_at = None

    @property
    def _is_cancelled(self) -> bool:
        return self._cancelled_at is not None and self._cancelled_at == self.state.to_query()

    def _change(self, texts: Mapping[str, str]) -> None:
        good = self.scene.state if self.scene and self._failing and texts.keys() <= GESTURES else None
        # The page chooses its first point by itself. That must not wipe what was said of a link, or undo
        # Cancel.
        is_first_point = (
            self.state.point is None and "point" in texts and texts.keys() <= {"point", "structure"}
        )
        unread, is_cancelled = (self._complaint, self._is_cancelled) if is_first_point else (None, False)
        try:
            self._become((good or self.state).changed(self._with_cap(texts)))
            self._reboxed |= not texts.keys() <= GESTURES
            self._complaint, self._cancelled_at = unread, self.state.to_query() if is_cancelled else None
        except InputError as error:
            self._refuse(error, texts)
        self._retilted = time.monotonic() if "weights" in texts else 0.0

    def _with_cap(self, texts: Mapping[str, str]) -> Mapping[str, str]:
        """A new cap holds for both sides, and the weights stay, so that it alone changes the values."""
        cap = next((texts[name] for name in CAPS if name in texts), None)
        if cap is None or self.scene is None or not self.scene.state.has_data_of(self.state):
            return texts
        caps = {CAPS[side]: cap for side, module in enumerate(self.scene.modules) if module.origin.is_rips}
        return {"weights": format_setting("weights", self.scene.frame.request.weights), **texts, **caps}

    def _advance(self) -> None:
        self._offer_download()
        wanted, problem = self._wanted, self._complaint
        wanted.update({"loading": True, "unfinished": True})
        self._failing, offer, again = False, None, False
        try:
            studies = self._studies_or_gallery()
            wanted["loading"] = False
            chance, testing = self._chance(studies)
            frame, rough = self._frame(studies, chance)
            self._show(scene := Scene(self.state.copy(), studies, frame, chance, kinds=self._kinds))
            if rough or (self._brief and frame.message["sliced"]):
                # The page sends its next move once this one is done, so the line keeps up with the pointer.
                self._add_detail(Barcodes(), scene)
            wanted["done"] = self._serial
            if not (self._brief or rough):
                problem = self._add_details(scene) or self._complaint
                wanted["unfinished"] |= testing
        except Pending:
            pass
        except OnlyGallery:
            wanted.update({"loading": False, "unfinished": False, "done": self._serial})
            wanted["query"] = self.state.to_query()
        except Exception as error:
            problem, again = self._said(error), isinstance(error, Cancelled)
            self._failing, offer = True, cap_offer(error, CAPS[self._loading])
            wanted.update({"loading": False, "unfinished": False, "done": self._serial})
        undo = self._failing and self.scene is not None
        wanted["error"] = self._problem(problem, undo, offer, again)
        self._flush()

    def _sides(self) -> list[tuple[str, Settings]]:
        """The image lies under side A."""
        (source, settings), *others = self.state.sides
        return [(source, on_image(settings, self.state, self.sources)), *others]

    def _studies_or_gallery(self) -> list[Study]:
        """A file of many slides shows them all, until one is chosen."""
        gallery = None
        try:
            return self._studies()
        except SlideUnchosen as question:
            (source, settings), sources = self._sides()[self._loading], self.sources
            asked = sources.locate(source), settings.reading, question.description, PREFIXES[self._loading]
            key = sources.version(source), *asked[1:]
            gallery = self._stages["gallery"].get(
                key, partial(sources.run, [source], gallery_message, *asked)
            )
            raise OnlyGallery if gallery else question from None
        finally:
            self._wanted["gallery"] = gallery

    def _studies(self) -> list[Study]:
        state, sources, studies = self.state, self.sources, []
        form: list[Any] = [None, None]
        try:
            for side, (source, settings) in enumerate(self._sides()):
                self._loading = side
                place, version, name = sources.locate(source), sources.version(source), "AB"[side]
                describe = partial(sources.run, [source], description_of, place, settings)
                read = version, settings.of_table
                description = self._stages[f"description {name}"].get(read, describe)
                if side == state.side:
                    form[0], self._kinds = description, kinds_in(description)
                require_choices(state, side, description)
                draw = "" if side else state.draw
                study = partial(sources.run, [source], load, place, settings, draw)
                studies.append(self._stages[f"study {name}"].get((version, settings, draw), study))
                if side == state.side:
                    form[1] = studies[-1]
            studies = self._under_one_cap(studies)
            form[1] = studies[state.side]
        except Exception as error:
            self._asks_frame |= isinstance(error, UnknownFrame)
            for name in ("rough frame", "frame", *(detail.name for detail in DETAILS)):
                self._stages[name].abandon()
            raise
        finally:
            # The slider changes nothing in the form, and its frame should not wait for one.
            form.append(self._asks_frame)
            asked = () if self._brief else (state.of_form, sources.labels(), self._refused, *form)
            if asked and asked != self._formed:
                fields = form_message(state, sources.labels(), *form)
                self._wanted["form"], self._formed = self._with_refused(fields), asked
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
        source, settings = self._sides()[side]
        settings, draw = settings.replace(max_scale=min(caps)), "" if side else self.state.draw
        capped = partial(self.sources.run, [source], load, self.sources.locate(source), settings, draw)
        study = self._stages["shared cap"].get((studies[side], min(caps)), capped)
        return [study, studies[1]] if side == 0 else [studies[0], study]

    def _run(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return partial(self.sources.run, [source for source, _ in self.state.sides], function)

    def _chance(self, studies: list[Study]) -> tuple[ChanceTest | None, bool]:
        """The best answer so far of the test against chance, and whether a better one is coming."""
        jobs, found = Chance().jobs(self.state, studies), None
        for name in {"first chance", Chance.name} - jobs.keys():
            self._stages[name].forget()
        try:
            for name, (function, arguments) in jobs.items():
                found = self._stages[name].get(arguments, partial(self._run(function), *arguments))
        except Pending:
            return found, True
        except Cancelled:
            pass
        except InputError as error:
            self._complaint = error.words
            self._correct(chance=None, null="auto")
            return None, False
        return found, False

    def _frame(self, studies: list[Study], chance: ChanceTest | None) -> tuple[Frame, bool]:
        """And whether it is a rough one, which a finer will follow."""
        here, tested = all(study.quick for study in studies), chance.grid if chance else None
        request = Request.of(self.state, studies, self._moving and self._slow, tested)
        if self._reboxed and not request.holds(self.state.point):
            self._correct(point=None)  # the page then goes to the peak
            request = Request.of(self.state, studies, test=tested)
        self._reboxed = False
        compute = compute_arrays if here else self._run(compute_arrays)

        def computed(stage: str, request: Request) -> Frame:
            return self._stages[stage].get((studies, request), partial(frame_of, studies, request, compute))

        rough = None
        try:
            if sketch := request.sketch(studies):
                rough = computed("rough frame", sketch)
            frame = computed("frame", request)
        except Pending:
            if rough:
                return rough, True
            # The frame must not queue for a worker behind the details of the last one.
            if not here:
                for detail in DETAILS:
                    self._stages[detail.name].abandon()
                if sketch:
                    self._stages["frame"].abandon()
            raise
        if not self._moving:
            presented = all(isinstance(study.module, Presentation) for study in studies)
            self._slow = presented and frame.seconds > SLOW_FRAME_SECONDS
            self._wanted["coarsens"] = self._slow
        return frame, False

    def _show(self, scene: Scene) -> None:
        if self.scene is None or self.scene.studies != scene.studies:
            sample = sample_of(scene.state.source)
            self._wanted["studies"] = studies_message(scene.studies, sample.description if sample else "")
            for detail in DETAILS:
                self._draw(detail, detail.blank)
        self._show_frame(scene)
        self.scene, scene.underlay = scene, self._underlay.small
        self._draw(Chance(), scene.chance.message if scene.chance else None)
        self._wanted["view"] = scene.view_message()
        if not self._brief:
            self._wanted["query"] = scene.state.to_query()

    def _show_frame(self, scene: Scene) -> None:
        """A moving slider mostly waits for values, so it gets those on show first, and then the rest."""
        frame, is_part = scene.frame, self._brief and scene.state.layout == "one"
        if self.scene is None or self.scene.frame is not frame:
            self._wanted["frame"] = frame.first(scene.shown) if is_part else frame.message
            self._wanted["rest"] = None
        elif not self._brief and self._wanted["frame"] is not frame.message:
            self._wanted["rest"] = frame.message["landscapes"]

    def _draw(self, overlay: Overlay, message: object) -> None:
        self._wanted.update(cast(Update, {overlay.name: message}))

    def _add_detail(self, detail: Detail, scene: Scene) -> None:
        """Raises what its stage does."""
        jobs = {f"first {detail.name}": detail.first_job(scene), detail.name: detail.job(scene)}
        if not any(jobs.values()):
            self._draw(detail, detail.blank)
        delay = self._retilted + WEIGHTS_REST_SECONDS - time.monotonic() if detail.waits_for_weights else 0
        for name, job in jobs.items():
            if job is None:
                self._stages[name].forget()
                continue
            function, arguments = job
            work = partial(self._run(function) if detail.in_worker else function, *arguments)
            if detail.in_worker and self._is_cancelled:
                self._stages[name].refuse(job)
            scene.details[detail.name] = self._stages[name].get(job, work, max(delay, 0))
            self._draw(detail, scene.details[detail.name])

    def _add_details(self, scene: Scene) -> str | None:
        """Returns what went wrong, if anything did."""
        problem, cells = None, None if self.state.side else scene.study.dataset
        try:
            unfinished = not self._underlay.advance(self.state, cells, self._wanted)
        except InputError as error:
            problem, unfinished = error.words, False
        scene.underlay = self._underlay.small
        for detail in DETAILS:
            try:
                with suppress(Cancelled):
                    self._add_detail(detail, scene)
            except Pending:
                unfinished = True
            except InputError as error:
                problem = error.words
        self._wanted["unfinished"] = unfinished
        return problem
