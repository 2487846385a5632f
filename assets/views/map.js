// A slide's tiles, coloured by a region that is dragged on their mean landscape.

/** @import { Box, Polygons, Tiles } from "../messages.js" */
/** @import { State, Store } from "../store.js" */

import { button, card, clamp, colourBar, extent, fill, h, number, onDrag, packed, select } from "../dom.js";
import { downloadItems } from "../downloads.js";
import { field, image, model, Plot } from "../plot.js";
import { gridError, tileValues } from "../tiling.js";
import { around, encloses, PICTURE, polyline, Slide } from "./slide.js";
import { againButton, statusView } from "./status.js";
import { menu, toolsView } from "./tools.js";

const NAMES = { integral: "Integral", excess: "Excess over chance", distance: "Distance to a tile" };
const LISTED = 8;
const DRAG_PIXELS = 4;

/**
 * As Bokeh's MultiPolygons takes it.
 * @param {Polygons} polygons
 */
function shapeOf(polygons) {
  const [xs, ys] = [0, 1].map((axis) =>
    polygons.map((rings) => rings.map((ring) => ring.map((at) => at[axis]))),
  );
  return { xs, ys };
}

/**
 * The tiles' mean λ, on which a region is dragged.
 * @param {Store} store
 */
function meanView(store) {
  const { theme, live, help } = store.state;
  const [plot, mapper] = [new Plot(theme), model("LinearColorMapper", { palette: theme.sequential })];
  plot.layer("image", "Image", PICTURE, { color_mapper: mapper }, "image");
  const frame = { fill_color: theme.highlight, fill_alpha: 0.1, line_color: theme.highlight, line_width: 2 };
  plot.layer("region", "Quad", ["left", "right", "bottom", "top"], frame, "overlay");
  const [header, footer] = [h("header"), h("footer")];

  onDrag(plot.element, (down) => {
    if (!plot.contains(down)) return null;
    const inside = (/** @type {PointerEvent} */ event) =>
      plot.toData(event).map((x, i) => Number(clamp(x, plot.window[i][0], plot.window[i][1]).toPrecision(4)));
    const from = inside(down);
    /** @param {PointerEvent} event */
    const move = (event) => {
      const region = inside(event).map((to, i) => [Math.min(from[i], to), Math.max(from[i], to)]);
      const far = Math.min(Math.abs(event.clientX - down.clientX), Math.abs(event.clientY - down.clientY));
      if (far > DRAG_PIXELS && region.every(([low, high]) => low < high))
        store.update({ region, dragging: true });
    };
    const end = () => {
      store.update({ dragging: false });
      store.ask({ region: store.state.region });
    };
    return { move, end };
  });

  store.watch(["tiles", "shown"], ({ tiles, shown }) => {
    if (!tiles) return;
    const [[nx, ny], [[x0, x1], [y0, y1]]] = [tiles.shape, tiles.box];
    const [rows, count] = [new Float32Array(nx * ny), tiles.values.length / (nx * ny)];
    tiles.values.forEach((value, at) => {
      rows[(at % ny) * nx + (Math.floor(at / ny) % nx)] += value / count;
    });
    const [dx, dy, high] = [(x1 - x0) / (nx - 1), (y1 - y0) / (ny - 1), extent(rows)[1]];
    mapper.setv({ low: 0, high: high || 1 });
    plot.feed("image", [
      { image: image(rows, ny, nx), x: x0 - dx / 2, y: y0 - dy / 2, dw: nx * dx, dh: ny * dy },
    ]);
    plot.window = tiles.box;
    plot.labels(...tiles.labels);
    const ks = Array.from({ length: tiles.k }, (_, i) => [String(i + 1), `k = ${i + 1}`]);
    fill(
      header,
      h("h2", {}, "The tiles' mean landscape"),
      h("span.push"),
      live && select("shown", help.shown, ks, String(shown), (k) => store.ask({ shown: k })),
      button("Whole box", "Colour the tiles by all of the landscape.", () => store.set({ region: null })),
    );
    fill(footer, colourBar(`λ${shown}`, theme.sequential, 0, high), h("span.push", {}, "Drag a region"));
  });
  store.watch(["region"], ({ region }) => {
    const [[left, right], [bottom, top]] = region ?? [[], []];
    plot.feed("region", region ? [{ left, right, bottom, top }] : []);
  });
  return { element: card("mean", header, h(".body", {}, plot.element), footer), plot };
}

/**
 * @param {Store} store
 * @param {HTMLElement} element Is filled.
 * @param {HTMLElement | null} side
 */
export function mapView(store, element, side) {
  const { theme, live, mapDownloads } = store.state;
  const slide = new Slide(store, {
    beneath(plot) {
      const look = {
        fill_color: field("colour"),
        fill_alpha: field("alpha"),
        line_color: "white",
        line_width: 0.5,
      };
      plot.layer("tiles", "MultiPolygons", ["xs", "ys", "colour", "alpha"], look);
      // Apart, since Bokeh makes a canvas for each shape of a layer that has any hatching.
      const hatch = { hatch_pattern: "/", hatch_color: theme.muted, hatch_weight: 0.5, hatch_scale: 8 };
      plot.layer("faults", "MultiPolygons", ["xs", "ys"], {
        ...hatch,
        fill_color: null,
        line_color: "white",
      });
    },
  });
  slide.plot.layer(
    "chosen",
    "MultiLine",
    ["xs", "ys"],
    { line_color: theme.highlight, line_width: 2.5 },
    "overlay",
  );
  const dashes = { line_color: theme.ink, line_width: 1.5, line_dash: [5, 3] };
  slide.plot.layer("reach", "MultiLine", ["xs", "ys"], dashes);
  const [tools, mean] = [toolsView(store, slide), meanView(store)];
  const [header, footer, ranking, files] = [h("header"), h("footer"), h(".listing"), h(".card")];
  const [problem, notes, tip] = [
    h(".error", { role: "alert", hidden: true }),
    h(".notes"),
    h(".tip", { hidden: true }),
  ];
  const saving = menu("Save", "Save the tiles, or each cell's tile.", files);
  slide.element.append(tip);
  const list = card("ranking", h("header", {}, h("h2", {}, "Highest tiles")), ranking);
  const panels = h(".atlas", {}, card("slide", header, slide.element, footer), mean.element, list);
  const notices = h(".notices.cohort-status", {}, live && statusView(store, true).element, problem, notes);
  fill(element, side, h("main", {}, notices, panels));
  /** @type {number[]} */
  let values = [];
  let shown = false;

  /** @param {number[]} point */
  const tileAt = (point) => {
    const { cores, polygons: whole } = store.state.tiles ?? {};
    const hits = (cores ?? whole ?? []).flatMap((polygons, tile) => {
      if (!encloses(polygons, point)) return [];
      const { xs, ys } = polyline(polygons[0][0]);
      const [x, y] = around(xs, ys, 0).map(([low, high]) => (low + high) / 2);
      return [{ tile, off: Math.hypot(x - point[0], y - point[1]) }];
    });
    return hits.sort((a, b) => a.off - b.off)[0]?.tile ?? -1;
  };

  /** @param {string} name */
  const open = (name) => live && store.send({ action: "open", name });

  slide.clicked = (point) => {
    const [tile, { tiles, colour }] = [tileAt(point), store.state];
    if (!tiles || tile < 0 || tiles.faults[tile]) return;
    if (colour === "distance" && tiles.names[tile] !== store.state.reference)
      store.set({ reference: tiles.names[tile] });
    else open(tiles.names[tile]);
  };

  let hovered = -1;
  /** @param {number} tile Only its core is coloured, if it overlaps others, so all of it is outlined. */
  const hover = (tile) => {
    const { tiles } = store.state;
    tip.hidden = tile < 0;
    if (tile !== hovered)
      slide.plot.feed("reach", (tiles?.cores && tiles.polygons[tile]?.flat().map(polyline)) || []);
    hovered = tile;
  };
  slide.plot.element.addEventListener("pointerleave", () => hover(-1));
  slide.plot.element.addEventListener("pointermove", (event) => {
    const { tiles, colour } = store.state;
    const tile = !event.buttons && slide.plot.contains(event) ? tileAt(slide.plot.toData(event)) : -1;
    hover(tile);
    if (!tiles || tile < 0) return;
    const value = tiles.faults[tile]
      ? `Left out: ${tiles.faults[tile]}`
      : `${NAMES[colour]}: ${number(values[tile])}`;
    fill(tip, h("b", {}, value), h("div", {}, `${tiles.names[tile]} · ${tiles.counts[tile]} points`));
    const { left, top, width } = slide.element.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    tip.style.transform = `translate(${x}px, ${y}px) translate(${x > width / 2 ? "calc(-100% - 12px)" : "12px"}, 12px)`;
  });

  /**
   * @param {Tiles} tiles
   * @param {Box} region
   * @param {State} state
   */
  const recolour = (tiles, region, { colour, reference, image }) => {
    values = tileValues(tiles, colour, region, reference);
    const kept = values.flatMap((value, tile) => (Number.isNaN(value) ? [] : [tile]));
    const top = Math.max(...kept.map((tile) => Math.abs(values[tile])));
    const [palette, low] = colour === "excess" ? [theme.diverging, -top] : [theme.sequential, 0];
    const rows = kept.map((tile) => {
      const share = top ? (values[tile] - low) / (top - low) : 0;
      const colour = palette[Math.round(share * (palette.length - 1))];
      return { ...shapeOf((tiles.cores ?? tiles.polygons)[tile]), colour, alpha: image ? 0.55 : 0.9 };
    });
    slide.plot.feed("tiles", rows);
    const chosen = colour === "distance" ? tiles.polygons[tiles.names.indexOf(reference)] : [];
    slide.plot.feed("chosen", chosen.flat().map(polyline));
    const error = colour === "integral" && `grid error about ${number(gridError(tiles, region), 2)}`;
    fill(
      footer,
      colourBar(NAMES[colour], palette, low, top),
      kept.length < values.length && h("span.hatched", {}, `${values.length - kept.length} left out`),
      h("span.push", { title: store.state.help.grid_error }, error),
    );
    const row = (/** @type {number} */ tile) =>
      h(
        "tr",
        { onclick: () => open(tiles.names[tile]), title: live ? "Open this tile in Explore." : "" },
        [tiles.names[tile], tiles.counts[tile], number(values[tile])].map((cell) => h("td", {}, cell)),
      );
    const headings = h(
      "tr",
      {},
      ["Tile", "Points", NAMES[colour]].map((name) => h("th", {}, name)),
    );
    const highest = kept.sort((a, b) => values[b] - values[a]).slice(0, LISTED);
    fill(ranking, h("table", {}, h("thead", {}, headings), h("tbody", {}, highest.map(row))));
  };

  store.watch(["tiles"], ({ tiles }) => {
    panels.hidden = !tiles;
    if (!tiles) return;
    const { x, y } = tiles.data;
    slide.dots = () => (store.state.image ? [] : [{ x, y, colours: packed([theme.muted]) }]);
    slide.plot.feed(
      "faults",
      (tiles.cores ?? tiles.polygons).filter((_, tile) => tiles.faults[tile]).map(shapeOf),
    );
    hover(-1);
    const corners = polyline((tiles.cores ?? tiles.polygons).flat(3));
    slide.hold({ ...tiles.data, x: Float64Array.from(corners.xs), y: Float64Array.from(corners.ys) });
    slide.repaint();
    tools.update();
    if (!shown) Promise.all([slide.show(), mean.plot.show()]);
    shown = true;
  });
  store.watch(["tiles", "region", "colour", "reference", "image"], (state) => {
    if (state.tiles) recolour(state.tiles, state.region ?? state.tiles.box, state);
  });
  store.watch(["tiles", "colour"], ({ tiles, colour }) => {
    if (!tiles) return;
    const choices = Object.entries(NAMES).filter(([name]) => live || name !== "excess" || tiles.expected);
    const choose = (/** @type {string} */ name) =>
      name === "excess" && !tiles.expected
        ? store.ask({ colour: name })
        : store.set({ colour: /** @type {State["colour"]} */ (name) });
    const shut = () => saving.removeAttribute("open");
    fill(files, downloadItems(store, mapDownloads, shut, tiles.copySuffix));
    const again = live ? ", and again to open it" : "";
    const hint =
      colour === "distance" ? `Click a tile to measure from it${again}` : live && "Click a tile to open it";
    fill(
      header,
      select("colour", "What the tiles are coloured by, over the region.", choices, colour, choose),
      h("span.hint.push", {}, hint),
      tools.element,
      button("Show all", store.state.help.whole, () => slide.whole()),
      live && saving,
    );
  });
  store.watch(["error", "tiles", "image"], ({ error, tiles, image }) => {
    problem.hidden = !error;
    fill(problem, h("span", {}, error?.text), againButton(store, error));
    fill(
      notes,
      tiles?.caption && h("span.guide", {}, tiles.caption),
      image?.frame && h("span.guide.frame", {}, image.frame),
      [...(tiles?.notes ?? []), image?.note].map((note) => note && h("span.note", {}, note)),
    );
  });
  store.watch(["busy", "unfinished", "loading"], ({ busy, unfinished, loading, colour }) => {
    // The excess may have been chosen, and then cancelled.
    const chooser = header.querySelector("select");
    if (chooser && !busy && !unfinished) chooser.value = colour;
    panels.classList.toggle("stale", Boolean(loading));
    element.dataset.state = busy || unfinished ? "busy" : "idle";
  });
  panels.hidden = true;
  // For tests, benchmarks and the browser's console.
  Object.assign(globalThis, {
    landscapeMap: { store, state: store.state, slide, mean, values: () => values },
  });
}
