"""The cohort view: a form, the work that it starts, and the newest result."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any

import panel as pn

from explorer.dashboard.cohort.form import DISCS, SEVERAL, Form
from explorer.dashboard.cohort.jobs import run_comparison
from explorer.dashboard.cohort.look import STYLESHEETS, card, text
from explorer.dashboard.cohort.results import Results
from explorer.dashboard.config import HELP
from explorer.dashboard.workspace import Workspace
from explorer.errors import Cancelled, InputError, LimitError
from explorer.formats import describe
from explorer.progress import Watcher
from explorer.settings import Settings, format_setting
from explorer.statistics import experiments
from explorer.statistics.members import Member
from explorer.statistics.summary import markup

PRESETS: dict[str, tuple[Settings, dict[str, Any]]] = {
    "sample:noisy-circles": (replace(experiments.CIRCLES, resolution=(61, 31)), experiments.CIRCLES_OPTIONS),
    DISCS: (experiments.DISCS, {}),
}
WELCOME = (
    "<h2>Compare groups of samples</h2><p>Choose a table with a column that names each row's sample and "
    "one that names its group, or several files. If samples share a patient, choose that column as the "
    "unit. Then press Compare.</p>"
)
log = logging.getLogger(__name__)


class CohortView(pn.viewable.Viewer):
    def __init__(self, workspace: Workspace, open_sample: Callable[[str, Settings], None]) -> None:
        super().__init__()
        self._workspace, self._open_sample = workspace, open_sample
        self._watcher: Watcher | None = None
        self.form = Form(workspace.uploader(self._on_upload))
        self._described: list[str] = []
        self._sheet = ""
        self.results: Results | None = None
        self._shown: list[str] = []  # the keys behind the results, and behind the work under way
        self._running: list[str] = []
        look: dict[str, Any] = {
            "sizing_mode": "stretch_width",
            "margin": 4,
            "stylesheets": STYLESHEETS,
        }
        self._compare = pn.widgets.Button(
            name="Compare",
            description="Compute every sample, and test the groups.",
            button_type="primary",
            on_click=self.compare,
            **look,
        )
        self._cancel = pn.widgets.Button(
            name="Cancel",
            description="Stop; finished samples are kept.",
            disabled=True,
            on_click=lambda _: self.close(),
            **look,
        )
        self._status = text(visible=False, margin=(0, 0, 8, 0), css_classes=["cohort-status"])
        self._offer = pn.widgets.Button(
            description=HELP["offer"], visible=False, on_click=self._take_cap, stylesheets=STYLESHEETS
        )
        self._cap = ""
        self._welcome = pn.Row(card(text(WELCOME)), sizing_mode="stretch_width")
        self._main = pn.Column(self._welcome, sizing_mode="stretch_width")
        buttons = pn.Row(self._compare, self._cancel, sizing_mode="stretch_width")
        side = card(buttons, self.form)
        side.styles |= {"flex": "0 0 320px", "align-self": "flex-start", "padding": "8px"}
        main = pn.Column(
            self._status, self._offer, self._main, styles={"flex": "1 1 400px", "min-width": "0"}
        )
        self._layout = pn.FlexBox(
            side,
            main,
            gap="8px",
            sizing_mode="stretch_width",
            styles={"padding": "8px"},
        )

        self.refresh()
        opened = workspace.start[0]
        self.form.source.value = opened if opened in self.form.source.values else "sample:noisy-circles"
        self.form.source.param.watch(self._on_source, "value")
        for field in self.form.files, self.form.labels:
            field.param.watch(self._on_files, "value")
        self.form.sheet.param.watch(self._on_sheet, "value")
        pn.state.execute(self._on_source)

    def __panel__(self) -> pn.FlexBox:
        return self._layout

    def refresh(self) -> None:
        """Offer the files that the workspace has now, and keep nothing of an upload that is gone."""
        if self._workspace.has_lost(self._running):
            self.close()
        if self._workspace.has_lost(self._shown):
            self.results, self._shown = None, []
            self._main[:] = [self._welcome]
            self._say("")
        self.form.offer_sources(self._workspace.sources())

    def close(self) -> None:
        if self._watcher is not None:
            self._watcher.cancel()

    def _on_upload(self, key: str) -> None:
        self.refresh()
        if self.form.source.value == SEVERAL:
            self.form.files.value = [*self.form.files.value, key]
        else:
            self.form.source.value = key

    def _keys(self) -> list[str]:
        source = self.form.source.value
        if source == SEVERAL:
            return [key for key in self.form.files.value if key != self.form.labels.value]
        return [] if source == DISCS else [source]

    async def _on_source(self, _: object = None) -> None:
        source = self.form.source.value
        if await self._describe() and source == self.form.source.value:
            self.form.fill(*PRESETS.get(source, (Settings(), {})))
            if source in PRESETS:
                await self.compare()
            else:
                self._say("Check the columns and settings, then press Compare.")

    async def _on_files(self, _: object) -> None:
        if self._keys()[:1] != self._described:
            await self._describe()

    async def _on_sheet(self, _: object) -> None:
        if (sheet := self.form.sheet.value) and sheet != self._sheet:
            await self._describe(sheet)

    async def _describe(self, sheet: str = "") -> bool:
        keys = self._described = self._keys()[:1]
        self._sheet = sheet
        self.close()
        description = (
            await self._run(keys, lambda: (describe, self._workspace.path(keys[0]), None, sheet or None))
            if keys
            else None
        )
        if keys == self._keys()[:1]:
            self.form.offer_columns(description, sheet)
        return description is not None or not keys

    async def compare(self, _: object = None) -> None:
        form, keys = self.form, self._keys()
        sheet = (form.labels.value or None) if form.source.value == SEVERAL else None
        sources: dict[Path | None, str] = {}

        def job() -> tuple[Any, ...]:
            if form.source.value == SEVERAL and not keys:
                raise InputError("Choose the files to compare.")
            paths = [self._workspace.path(key) for key in keys]
            sources.update(zip(paths, keys, strict=True))
            name = (
                None
                if form.source.value == SEVERAL
                else form.source.labels[form.source.values.index(form.source.value)]
            )
            labels = {"labels": sheet and self._workspace.path(sheet), "name": name}
            return run_comparison, paths or None, form.settings(), form.options() | labels

        used = [*keys, *filter(None, [sheet])]
        comparison = await self._run(used, job)
        if comparison is None or self._workspace.has_lost(used):
            return

        def open_member(member: Member) -> bool:
            if member.path in sources:
                self._open_sample(
                    sources[member.path], replace(comparison.cohort.settings, where=member.where)
                )
            return member.path in sources

        self.results, self._shown = Results(comparison, open_member), used
        self._main[:] = [self.results]

    async def _run(self, keys: list[str], job: Callable[[], tuple[Any, ...]]) -> Any:
        """Runs the function and arguments that `job` gives. None if it fails, or a newer one starts."""
        self.close()
        stages = ["Starting…"]

        def progress(stage: str, done: int, total: int) -> None:
            stages[0] = f"{stage}: {done:,} of {total:,}" if total else f"{stage}…"

        watcher = self._watcher = Watcher(progress)
        self._running, self._cancel.disabled = keys, False
        result, message, kind, cap = None, "", "error", None
        try:
            # A thread of its own: a few waiting users would fill the loop's, which sign-in and uploads need.
            thread = ThreadPoolExecutor(1)
            with watcher:
                work = asyncio.wrap_future(
                    thread.submit(copy_context().run, self._workspace.run, keys, *job())
                )
            thread.shutdown(wait=False)
            # If the server stops first, nobody reads the outcome, and asyncio would log it as a fault.
            work.add_done_callback(asyncio.Future.exception)
            while not work.done():
                if self._watcher is watcher:
                    self._say(stages[0])
                await asyncio.wait([work], timeout=0.2)
            result = work.result()
            if watcher.cancelled:
                raise Cancelled
        except Cancelled:
            result, message, kind = None, "Stopped. Finished samples are kept in the cache.", "status"
        except InputError as error:
            message, cap = str(error), error.max_scale if isinstance(error, LimitError) else None
        except Exception:
            log.exception("A comparison failed")
            message = "The comparison failed unexpectedly. The server's log has the details."
        if self._watcher is watcher:
            self._cancel.disabled = True
            self._say(message, kind)
            if cap:
                self._cap = format_setting("max_scale", cap)
                self._offer.param.update(name=f"Set max scale to {self._cap}", visible=True)
        return result

    async def _take_cap(self, _: object) -> None:
        self.form.texts["max_scale"].value = self._cap
        await self.compare()

    def _say(self, message: str, kind: str = "status") -> None:
        """The last result stays, dimmed, while it is not that of the form."""
        style = "white-space: pre-line" + "; padding: 8px 12px; background: var(--wash)" * (kind == "status")
        html = (
            f'<div class="{"error" if kind == "error" else "card"}" role="status" '
            f'style="{style}">{markup(message)}</div>'
        )
        self._offer.visible = False
        self._status.param.update(object=html, visible=bool(message))
        self._main.styles = {"opacity": "0.55" if message and self.results else "1"}
