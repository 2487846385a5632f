"""Keeps Map in step with its state: from the file to the tiles, and the image under them."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from explorer.dashboard.config import WORDS
from explorer.dashboard.explore.form import description_of, rows_fields
from explorer.dashboard.explore.report import report, scene_of
from explorer.dashboard.figures import figure_update, layout_of
from explorer.dashboard.form import SettingsForm, field_of, fieldsets, menu
from explorer.dashboard.messages import Field, Fieldset, ToView, Update, download_name
from explorer.dashboard.slide.state import COLUMN, MapState
from explorer.dashboard.slide.tiles import map_message, map_of, mapped, tiles_message, view_of
from explorer.dashboard.sources import Sources
from explorer.dashboard.stage import Pending
from explorer.dashboard.underlay import IMAGE_TITLES, OF_LOOK, Underlay, image_field, is_image, on_image
from explorer.dashboard.view import View, linked
from explorer.errors import Cancelled, InputError
from explorer.formats.description import Description
from explorer.formats.mark import sealed
from explorer.formats.regions.annotations import require_frame
from explorer.formats.regions.features import names_a_file
from explorer.recipe import Settings
from explorer.study.choices import CHOICES
from explorer.study.tiles import tile_text
from explorer.tissue.maps import ColouredMap, SlideMap, TiledCells

TITLES = {"description": "Reading the file", "map": "Computing the tiles", **IMAGE_TITLES}
HELP = WORDS["mapHelp"]
MOST_REGIONS = 500  # of a column that is offered


def file_of(
    what: str,
    found: SlideMap,
    state: MapState,
    underlay: Mapping[str, Any],
    layout: Mapping[str, Any] | None = None,
) -> Update:
    view, suffix = view_of(found, state), Path(what).suffix
    stem = found.source.stem if isinstance(found.source, Path) else "data"
    reference = view["reference"] if view["colour"] == "distance" else None
    coloured = ColouredMap(found, view["colour"], view["region"], view["shown"], reference)
    if what.startswith("figure."):
        from explorer.figures.data import draw_image  # Matplotlib is slow to import

        image = underlay.get("overview")
        beneath = partial(draw_image, image=image, opacity=state.opacity) if image else None
        downward = (found.cloud.downward or bool(state.image)) != state.flip
        return figure_update(
            coloured.illustration(downward, beneath), layout_of(layout), what, f"{stem}-map-"
        )
    if what == "map.html":
        scene = scene_of(found.source, found.of_slide.without_grid)
        scene.underlay = underlay
        content = sealed(report(scene, tiles=map_message(found, state), tab="map").encode())
    elif what.startswith("cells."):
        content = TiledCells(found).content(suffix)
    elif what.startswith("tiles."):
        if suffix == ".geojson":
            require_frame(found.cloud, for_qupath=True)
        content = coloured.content(suffix)
    else:
        raise InputError(f"There is no download called {what!r}.")
    return {"file": {"name": download_name(stem, what), "content": content}}


class MapSession(View[MapState]):
    """`explore` opens a source there, with settings and other choices as text."""

    def __init__(
        self,
        sources: Sources,
        state: MapState,
        send: Callable[[Update], None],
        explore: Callable[..., None],
        query: Mapping[str, str],
    ) -> None:
        state, complaint = linked(state, query, sources)
        super().__init__(sources, state, send, TITLES)
        self._explore, self._complaint, self._underlay = explore, complaint, Underlay(sources, self._stages)
        self.found: SlideMap | None = None
        self._drawn: tuple[object, ...] = ()
        self._simulated: object = None  # the map whose excess is known, which need not be made again without
        self._finished: tuple[MapState, object] | None = None  # the last map on show, with its `_simulated`
        self._follow()

    def _act(self, message: ToView) -> None:
        state, found = self.state, self.found
        if message["action"] == "change":
            self.change(message["values"])
        elif message["action"] == "cancel" and self._finished:
            self._become(self._finished[0])
            self._simulated = self._finished[1]
        elif message["action"] == "look":
            self._underlay.look = message["window"], message["side"]
        elif message["action"] == "open" and found:
            self._open(found, message["name"])
        elif message["action"] == "download" and found:
            job = file_of, message["what"], found, state.copy(), self._underlay.small, message.get("layout")
            self._download = object(), partial(self.sources.run, [state.source], *job)

    def change(self, texts: Mapping[str, str]) -> None:
        with self._acting():
            try:
                self._become(self.state.changed(texts))
            except InputError as error:
                self._refuse(error, texts)

    def _open(self, found: SlideMap, name: str) -> None:
        for tile in [tile for tile in found.tiles if tile.name == name and len(tile.points)][:1]:
            if found.column:
                own = found.settings.replace(where={**(found.settings.where or {}), found.column: name})
            else:
                own = found.settings.replace(inside=tile_text(found.cloud, tile))
            self.state.explored = name if found.column else own.inside
            look = {key: self.state.text(key) for key in ("image", *OF_LOOK, "shown")}
            self._explore(self.state.source, own.without("resolution", "image"), **look)

    def following(self, state: MapState) -> MapState:
        """Of the slide that Explore shows, or whose tile it shows. Of the same file, the cutting stays."""
        own = self.state
        if state.source != own.source:
            return state
        for name in ("tile", "overlap", "regions", "colour", "explored"):
            setattr(state, name, getattr(own, name))
        where, column = dict(state.settings.where or {}), own.regions.removeprefix(COLUMN)
        if own.explored and state.settings.inside == own.explored:
            state.settings = state.settings.replace(inside=own.settings.inside)
        elif own.explored and where.pop(column, None) == own.explored:
            of_map = {name: value for name, value in (own.settings.where or {}).items() if name == column}
            state.settings = state.settings.replace(where=where | of_map or None)
        return state

    def follow(self, state: MapState) -> None:
        with self._acting():
            self._become(self.following(state))

    def tiles_for(self, state: MapState) -> Callable[[], dict[str, Any]]:
        """A job that gives the map of this state, as a report carries it."""
        with self._lock:
            if self.found and state is self.state and not self._wanted.get("loading"):
                return partial(map_message, self.found, state.copy())
            settings, regions, _ = self._inputs(state)
            return partial(mapped, self.sources.locate(state.source), settings, regions, state.copy())

    def refresh(self, otherwise: MapState) -> None:
        """Keeps nothing of an upload that is gone."""
        with self._acting():
            lost, state = self.sources.workspace.has_lost, self.state
            if lost([state.source]):
                self._forget()
                self._become(otherwise)
            state.param.update({name: "" for name in ("image", "regions") if lost([getattr(state, name)])})

    def _forget(self) -> None:
        super()._forget()
        self.found, self._drawn, self._finished = None, (), None

    def _advance(self) -> None:
        state, wanted, problem, description = self.state, self._wanted, None, None
        wanted.update({"unfinished": True, "loading": True})
        again = False
        try:
            place, run = self.sources.locate(state.source), partial(self.sources.run, [state.source])
            read = self.sources.version(state.source), state.settings.of_table
            describe = partial(run, description_of, place, state.settings)
            description = self._stages["description"].get(read, describe)
            self.found = self._map(place)
            wanted.update({"loading": False, "done": self._serial})
            self._finished = state.copy(), self._simulated
            self._show(self.found)
            wanted["unfinished"] = not self._underlay.advance(state, self.found.cloud, wanted)
        except Pending:
            pass
        except Exception as error:
            problem, again = self._said(error), isinstance(error, Cancelled)
            if wanted["loading"]:
                self.found, self._drawn, wanted["tiles"] = None, (), None
            wanted.update({"unfinished": False, "loading": False, "done": self._serial})
        wanted["error"] = self._problem(self._offer_download() or self._complaint or problem, again=again)
        wanted.update({"form": self._with_refused(self._form(description)), "query": state.to_query()})
        wanted["unfinished"] |= self._download is not None
        self._flush()

    def _inputs(self, state: MapState) -> tuple[Settings, Any, list[str]]:
        """The settings, the column or file of regions, and the keys of the files that are read."""
        keys = list(filter(None, [state.source, state.image]))
        regions: Any = state.regions.removeprefix(COLUMN)
        if regions and regions == state.regions:
            keys, regions = [*keys, regions], self.sources.locate(regions)
        elif names_a_file(regions):  # which would be taken for a path
            raise InputError("A column of regions cannot have the name of a file. Rename it.")
        return on_image(state.settings, state, self.sources), regions, keys

    def _map(self, place: Any) -> SlideMap:
        state = self.state
        settings, regions, keys = self._inputs(state)
        cut = settings, state.tile, state.overlap, regions
        asked = [*map(self.sources.version, keys)], cut
        self._simulated = asked if state.colour == "excess" or self._simulated == asked else None
        excess = self._simulated is not None
        job = partial(self.sources.run, keys, map_of, place, *cut, excess)
        return self._stages["map"].get((asked, excess), job)

    def _show(self, found: SlideMap) -> None:
        self._wanted["view"] = view = view_of(found, self.state)
        if self._drawn != (id(found), view["shown"]):
            self._wanted["tiles"] = tiles_message(found, view["shown"])
            self._drawn = id(found), view["shown"]

    def _form(self, description: Description | None) -> list[Fieldset]:
        state, found, labels = self.state, self.found, self.sources.labels()
        description = description or Description("filtration")
        in_force, cells = (found.landscapes.attrs, found.cloud) if found else (None, None)
        form = SettingsForm(state.settings, description, in_force, cells)
        files = {key: label for key, label in labels.items() if self.sources.holds_regions(key, label)}
        named = {
            COLUMN + name: f"Regions by {name}"
            for name, values in description.categories.items()
            if 1 < len(values) <= MOST_REGIONS and name != description.cell_type
        }
        cuts = {"": "Square tiles", **named, **files}
        cutting = [menu("regions", "Cut into", HELP["regions"], cuts.items(), state.regions, wide=True)]
        if not state.regions:
            cutting += [
                field_of(CHOICES["tile"], state.tile, found and found.side),
                field_of(CHOICES["overlap"], state.overlap, found and found.overlap),
            ]
        slides = {key: label for key, label in labels.items() if key not in files and not is_image(label)}
        filtration: list[Field] = [each for each in form.filtration() if each["label"] != "Add a function"]
        rows = rows_fields(state.source, state.settings, description)
        grid = [form.field(name, wide=name == "box") for name in ("k", "resolution", "weights", "box")]
        return fieldsets(
            ("", [menu("source", "Data set", HELP["source"], slides.items(), state.source, wide=True)]),
            ("Tiles", cutting),
            ("Data", form.reading() + rows + form.placing(image_field(state, labels), self._asks_frame)),
            ("Filtration", filtration),
            ("Landscape", [form.homology()[0], *grid]),
        )
