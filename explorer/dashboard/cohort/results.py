"""One finished comparison on the screen."""

import asyncio
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

import holoviews as hv
import numpy as np
import panel as pn
import xarray as xr

from explorer.colours import SERIES
from explorer.dashboard.cohort import plots
from explorer.dashboard.cohort.look import STYLESHEETS, card, cards, hint, text
from explorer.errors import InputError
from explorer.landscapes import limited
from explorer.statistics import Comparison, summary
from explorer.statistics.members import Member
from explorer.statistics.planes import SLICED, against_count, plane
from explorer.statistics.summary import markup

LAYERS = ("Mean", "Lower edge of band", "Upper edge of band")
DOWNLOADS = {
    ".html": ("Report", "Save all of this as one HTML file."),
    ".json": ("JSON", "Save every figure and array, for another program."),
    ".csv": ("Samples CSV", "Save each sample's group, count and integral."),
}


def _plot(element: Any = None) -> pn.pane.HoloViews:
    return pn.pane.HoloViews(
        element,
        backend="bokeh",
        linked_axes=False,
        sizing_mode="stretch_width",
        height=plots.HEIGHT,
        margin=0,
    )


class Results(pn.viewable.Viewer):
    """`open_member` returns whether it could open the sample; if not, its landscape is shown here."""

    def __init__(self, result: Comparison, open_member: Callable[[Member], bool]) -> None:
        super().__init__()
        self.result = result
        self._open_member = open_member
        look: dict[str, Any] = {"margin": (0, 8, 0, 0), "align": "end", "stylesheets": STYLESHEETS}
        pairs = {summary.versus(pair): place for place, pair in enumerate(result.pairs)}
        self.pair = pn.widgets.Select(
            name="Pair", description="The two groups on show.", options=pairs, width=220, **look
        )
        self.k = pn.widgets.Select(
            name="k",
            description="Which landscape to show and integrate.",
            options=list(range(1, result.cohort.settings.k + 1)),
            width=60,
            **look,
        )
        self.layer = pn.widgets.Select(
            name="Show",
            description="Each group's mean, or an edge of the band that holds it.",
            options=list(LAYERS),
            width=170,
            **look,
        )
        downloads = [
            pn.widgets.FileDownload(
                callback=partial(self._file, suffix),
                filename=f"comparison{suffix}",
                label=label,
                description=sentence,
                width=110,
                **look,
            )
            for suffix, (label, sentence) in DOWNLOADS.items()
        ]
        self._region = hv.streams.Pipe(data=self.result.integrals["region"][:2])
        self._titles, self._heatmaps = [text() for _ in range(3)], [_plot() for _ in range(3)]
        self._map, self._scatter, self._sweep = _plot(), _plot(), _plot()
        self._scatter_title = text()
        self._sweep_title, self._region_table = text(), text(css_classes=["cohort-region"])

        hints = ["Drag on a heatmap to choose a region.", summary.outline_method(result)]
        hints += [SLICED] * (result.cohort.landscapes.ndim > 4)
        notes = "".join(f"<li>{markup(note)}</li>" for note in summary.notes(result))
        matrix = summary.titled("Distance matrix", result, "landscapes")
        mapped = summary.titled("Map of samples", result, "landscapes")
        legend = "".join(self._swatch(name) for name in result.design.names)
        self._layout = pn.Column(
            cards(
                card(text(summary.compared(result).html())),
                card(
                    text(summary.tests(result).html()),
                    *([text(f"<ul>{notes}</ul>")] if notes else []),
                    basis=600,
                ),
            ),
            pn.Row(
                self.pair,
                self.k,
                self.layer,
                pn.HSpacer(),
                *downloads,
                sizing_mode="stretch_width",
                margin=(0, 0, 8, 0),
            ),
            cards(*(card(title, plot) for title, plot in zip(self._titles, self._heatmaps, strict=True))),
            hint(" ".join(hints), margin=(0, 0, 8, 0)),
            cards(
                card(
                    text(f"<h2>{mapped} <span>{legend}</span></h2>"),
                    self._map,
                    hint("Samples that lie close together have similar landscapes. Click one to open it."),
                ),
                card(
                    self._scatter_title,
                    self._scatter,
                    hint("The table below has the groups' means, intervals and t-tests."),
                ),
                card(
                    self._sweep_title,
                    self._sweep,
                    hint(summary.SWEEP_METHOD),
                ),
            ),
            cards(
                card(self._region_table, basis=450), card(text(summary.accuracies(result).html()), basis=450)
            ),
            cards(
                card(
                    text(summary.groups(result).html()),
                    text(summary.distances(result).html(), margin=(12, 0, 0, 0)),
                    basis=450,
                ),
                card(
                    text(f"<h2>{matrix} <span>samples in order of group</span></h2>"),
                    _plot(plots.matrix(result)),
                ),
                card(text(summary.settings(result).html())),
            ),
            sizing_mode="stretch_width",
        )
        x, y = result.map.T
        self._map.object = plots.dots("cohort-map", result, x, y, summary.MAP_AXES, self._on_click)
        self._draw_heatmaps()
        self._draw_sweep()
        self._draw_integrals()
        for widget in self.pair, self.k, self.layer:
            widget.param.watch(lambda _: self._draw_heatmaps(), "value")
        self.pair.param.watch(lambda _: self._draw_sweep(), "value")
        self.k.param.watch(lambda _: self._integrate(self.result.integrals["region"]), "value")

    def __panel__(self) -> pn.Column:
        return self._layout

    async def _file(self, suffix: str) -> BytesIO:
        return BytesIO((await asyncio.to_thread(self.result.text, suffix)).encode())

    def _swatch(self, group: str) -> str:
        return f'<i style="background:{SERIES[self.result.design.names.index(group)]}"></i>{markup(group)}'

    def _draw_heatmaps(self) -> None:
        result, k, pair = self.result, self.k.value, self.result.pairs[self.pair.value]
        layer = LAYERS.index(self.layer.value)
        planes = [plane((result.mean(name), *result.band(name))[layer], k) for name in pair]
        top = float(np.nan_to_num(planes).max())
        for place, name in enumerate(pair):
            title = f"{self._swatch(name)} <span>{self.layer.value.lower()}, λ{k}</span>"
            self._draw_heatmap(
                place, title, planes[place], 0, top, plane(result.limited_nodes(name), k).values
            )
        difference, differs = plane(result.difference(*pair), k), plane(result.differs(*pair), k).values
        reach = float(abs(difference).max()) or 1
        title = (
            f"{markup(' − '.join(pair))} "
            f"<span>{'' if differs.any() else 'no node differs beyond chance'}</span>"
        )
        self._draw_heatmap(
            2, title, difference, -reach, reach, plane(result.limited_nodes(*pair), k).values, differs
        )

    def _draw_heatmap(
        self,
        place: int,
        title: str,
        values: xr.DataArray,
        low: float,
        high: float,
        capped: np.ndarray,
        outline: np.ndarray | None = None,
    ) -> None:
        self._titles[
            place
        ].object = f"<h2>{title}{f' <span>({summary.DOTTED})</span>' * bool(capped.any())}</h2>"
        self._heatmaps[place].object = plots.heatmap(
            f"cohort-heatmap-{place}", self._region, self._on_region, values, low, high, capped, outline
        )

    def _on_region(self, x: list[float], y: list[float]) -> None:
        self._integrate([x, y, *self.result.integrals["region"][2:]])

    def _integrate(self, region: Any) -> None:
        try:
            self.result = self.result.with_region(region, self.k.value)
        except InputError:  # a click, or a drag outside the box: the last region stays
            return
        self._region.send(self.result.integrals["region"][:2])
        self._draw_integrals()

    def _draw_integrals(self) -> None:
        across, labels = against_count(self.result.cohort.counts, self.result.integrals)
        self._scatter.object = plots.dots(
            "cohort-integrals", self.result, across, self.result.integrals["samples"], labels, self._on_click
        )
        title = summary.titled("Each sample's integral over the region", self.result, "region")
        self._scatter_title.object = f"<h2>{title}</h2>"
        self._region_table.object = summary.region(self.result).html()

    def _draw_sweep(self) -> None:
        found = self.result.comparisons[self.pair.value]["weight_sweep"]
        best = f"best at {summary.weights_text(found['best_weights'])}" if found else "not swept"
        title = summary.titled("Choosing weights", self.result, "weight_sweep")
        self._sweep_title.object = f"<h2>{title} <span>{best}</span></h2>"
        self._sweep.object = found and plots.sweep(found)

    def _on_click(self, place: int) -> None:
        if not self._open_member(member := self.result.cohort.members[place]):
            landscape = self.result.cohort.landscapes[place]
            values, capped = (
                plane(each, self.k.value) for each in (landscape, landscape.copy(data=limited(landscape)))
            )
            title = f"{self._swatch(member.group)} <span>sample {markup(member.name)}, λ{self.k.value}</span>"
            self._draw_heatmap(0, title, values, 0, float(values.max()), capped.values)
