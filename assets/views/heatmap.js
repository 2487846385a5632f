// The landscape as one heatmap or several, with the lines that are dragged on it.

import { button, card, clamp, colourBar, fill, h, number, onDrag, select } from "../dom.js";
import { outline, trialOf } from "../envelope.js";
import { node, pointAt } from "../fields.js";
import { along, passage } from "../lines.js";
import { field, image, model, Plot } from "../plot.js";
import { addSummandLayers, chooseInterval, drawSummands, summandsKey } from "./summands.js";

const BETTI = [["generators", "#009e73"], ["relations", "#d55e00"], ["second syzygies", "#e6b800"]];
const RIM = 0.03; // of the box
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

// Moves the line through x (no `pin`) or a pinned one to a point.
function moveLine(store, pin, point, commit) {
  const to = store.allowed(point);
  const pinned = store.state.pinned.map((line, i) => (i === pin ? { ...line, point: to } : line));
  const values = pin === undefined ? { point: to } : { pinned };
  if (commit) return store.set(values);
  store.update(values);
  // With more than two parameters each line has a presentation of its own, which Python makes.
  if (store.state.live && store.state.frame.sliced) store.ask(values, true);
}

// An arrow key moves a line by a hundredth of the box; with Shift, by a tenth.
export function nudge(store, event, pin) {
  const { frame, point, pinned, precomputed } = store.state;
  if (!(event.key in ARROWS) || !point) return;
  event.preventDefault();
  const moved = [...(pin === undefined ? point : pinned[pin].point)];
  frame.pair.forEach((axis, i) => {
    const [low, high] = frame.box[axis];
    const step = (high - low) * (event.shiftKey || precomputed ? 0.1 : 0.01);
    moved[axis] = clamp(moved[axis] + ARROWS[event.key][i] * step, low, high);
  });
  moveLine(store, pin, moved, true);
}

// λ is limited by the cap where it equals the distance left to it; a difference, where either side is.
function isCapped({ frame, studies }, { side, k }, i, j) {
  const scale = frame.pair[0] === 0 ? node(frame, 0, i) : frame.box[0][0];
  const at = ((k - 1) * frame.shape[0] + i) * frame.shape[1] + j;
  const limits = ({ maxScale }, each) => (k ? frame.landscapes[each][at] >= frame.weights[0] * (maxScale - scale) * (1 - 1e-6) : scale > maxScale);
  return side === undefined ? studies.some(limits) : limits(studies[side], side);
}

// Whether the cap limits the k-th landscape of either side anywhere short of the cap itself.
export function isLimited(state, k = 1) {
  const [nx, ny] = state.frame.shape;
  if (state.studies.every(({ maxScale }) => maxScale === Infinity)) return false;
  for (let i = 0; i < nx - 1; i++) for (let j = 0; j < ny; j++) if (isCapped(state, { k }, i, j)) return true;
  return false;
}

class Tile {
  constructor(store, painted) {
    const { theme } = store.state;
    this.store = store;
    const plot = (this.plot = new Plot(theme));
    this.mapper = model("LinearColorMapper", { palette: theme.sequential, nan_color: "white" });
    const [ends, edges, colour] = [["x0", "y0", "x1", "y1"], ["left", "right", "bottom", "top"], field("colour")];
    plot.layer("image", "Image", ["image", "x", "y", "dw", "dh"], { color_mapper: this.mapper }, "image");
    addSummandLayers(plot);
    plot.layer("cap", "Scatter", ["x", "y", "colour"], { marker: "square", size: 1.6, fill_color: colour, line_color: null });
    plot.layer("chance", "Segment", ends, { line_color: "white", line_width: 3, line_alpha: 0.7, line_cap: "square" });
    plot.layer("chance", "Segment", [], { line_color: "black", line_width: 1.2, line_cap: "square" });
    const dot = { size: field("size"), fill_color: colour, fill_alpha: 0.65, line_color: null };
    plot.layer("betti", "Scatter", ["x", "y", "size", "colour"], dot);
    plot.layer("rim", "Scatter", ["x", "y", "size", "colour"], dot, "overlay");
    plot.layer("lines", "Segment", [...ends, "colour"], { line_color: "white", line_width: 3.5, line_alpha: 0.8 }, "overlay");
    plot.layer("lines", "Segment", [], { line_color: colour, line_width: 1.5 }, "overlay");
    plot.layer("box", "Segment", ends, { line_color: "white", line_width: 2.5, line_alpha: 0.7 }, "overlay");
    plot.layer("box", "Segment", [], { line_color: theme.ink, line_dash: [4, 3] }, "overlay");
    plot.layer("bar", "Segment", ends, { line_color: "white", line_width: 6 }, "overlay");
    plot.layer("bar", "Segment", [], { line_color: theme.highlight, line_width: 3.5 }, "overlay");
    plot.layer("points", "Scatter", ["x", "y", "colour"], { size: 9, fill_color: colour, line_color: "white", line_width: 1.5 }, "overlay");
    plot.layer("zoom", "Quad", edges, { fill_color: theme.accent, fill_alpha: 0.15, line_color: theme.accent }, "overlay");

    this.title = h(".tile-title");
    this.tip = h(".tip", { hidden: true });
    this.element = h(".tile", {}, this.title, plot.element, this.tip);
    Object.assign(plot.element, { tabIndex: 0, role: "application", ariaLabel: "Heatmap. The arrow keys move the line." });
    this.#listen();
    plot.show(() => painted(this));
  }

  #listen() {
    const { plot, store } = this;
    onDrag(plot.element, (down) => plot.contains(down) && (down.shiftKey ? this.#dragBox(down) : this.#dragLine(down)));
    plot.element.addEventListener("pointermove", (event) => this.#hover(event));
    plot.element.addEventListener("pointerleave", () => (this.tip.hidden = true));
    plot.element.addEventListener("keydown", (event) => nudge(store, event));
    plot.onWheel((window) => {
      if (store.state.precomputed) return;
      plot.window = window;
      clearTimeout(this.zooming);
      this.zooming = setTimeout(() => this.#zoom(window), 200);
    });
  }

  #zoom(window) {
    const { frame } = this.store.state;
    this.zooming = null;
    this.store.ask({ zoom: frame.home.map((side, axis) => window[frame.pair.indexOf(axis)] ?? side) });
  }

  #inside(event) {
    return this.plot.toData(event).map((value, i) => clamp(value, ...this.plot.window[i]));
  }

  #dragLine(down) {
    const { store } = this;
    const { frame, pinned, shown } = store.state;
    const near = ({ point }) => {
      const [x, y] = this.plot.toPage(frame.pair.map((axis) => point[axis]));
      return Math.hypot(x - down.clientX, y - down.clientY) < 7;
    };
    const held = pinned.findIndex(near);
    const pin = held < 0 ? undefined : held;
    let point, isClick;
    const move = (event) => {
      isClick = event === down || (isClick && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 4);
      moveLine(store, pin, (point = pointAt(frame, this.#inside(event))), false);
    };
    store.update({ dragging: true, loop: pin === undefined ? 0 : store.state.loop, shown: this.field.k ?? shown });
    move(down);
    const end = () => {
      store.update({ dragging: false });
      if (isClick && pin === undefined && chooseInterval(store, point)) return;
      if (store.state.shown !== shown) store.ask({ shown: store.state.shown });
      moveLine(store, pin, point, true);
    };
    return { move, end };
  }

  #dragBox(down) {
    if (this.store.state.precomputed) return null;
    const from = this.#inside(down);
    let window;
    const move = (event) => {
      const wide = Math.abs(event.clientX - down.clientX) > 4 && Math.abs(event.clientY - down.clientY) > 4;
      const sides = this.#inside(event).map((to, i) => [Math.min(from[i], to), Math.max(from[i], to)]);
      this.plot.feed("zoom", [{ left: sides[0][0], right: sides[0][1], bottom: sides[1][0], top: sides[1][1] }]);
      window = wide && sides;
    };
    const end = () => {
      this.plot.feed("zoom", []);
      if (window) this.#zoom(window);
    };
    return { move, end };
  }

  #hover(event) {
    const { state } = this.store;
    const { frame, studies } = state;
    this.tip.hidden = Boolean(state.dragging) || !this.plot.contains(event);
    if (this.tip.hidden) return;
    const [i, j] = this.plot.toData(event).map((value, axis) => {
      const [low, high] = frame.box[frame.pair[axis]];
      return Math.round(clamp((value - low) / (high - low), 0, 1) * (frame.shape[axis] - 1));
    });
    const capped = isCapped(state, this.field, i, j) ? ", limited by the cap" : "";
    const value = `${this.field.scale.name} = ${number(this.field.values[i * frame.shape[1] + j], 4)}${capped}`;
    const place = [i, j].map((at, axis) => h("div", {}, `${studies[0].labels[frame.pair[axis]]} ${number(node(frame, axis, at), 4)}`));
    fill(this.tip, h("b", {}, value), place);
    const { left, top, width } = this.element.getBoundingClientRect();
    const x = event.clientX - left;
    this.tip.style.transform = `translate(${x}px, ${event.clientY - top}px) translate(${x > width / 2 ? "calc(-100% - 12px)" : "12px"}, 12px)`;
  }

  draw(state, shown) {
    const { frame, studies } = state;
    const { values, scale, title, betti } = (this.field = shown);
    const [nx, ny] = frame.shape;
    const [[x0, x1], [y0, y1]] = frame.pair.map((axis) => frame.box[axis]);
    const [dx, dy] = [(x1 - x0) / (nx - 1), (y1 - y0) / (ny - 1)];
    const rows = new Float32Array(nx * ny);
    for (let i = 0; i < nx; i++) for (let j = 0; j < ny; j++) rows[j * nx + i] = values[i * ny + j];
    // A field of zeros keeps zero's colour.
    const [low, high] = scale.high > 0 ? [scale.low, scale.high] : [scale.signed ? -1 : 0, 1];
    this.mapper.setv({ palette: scale.palette, low, high });
    // Each node is the centre of its pixel.
    this.plot.feed("image", [{ image: image(rows, ny, nx), x: x0 - dx / 2, y: y0 - dy / 2, dw: nx * dx, dh: ny * dy }]);
    // Bokeh does not repaint for equal values, and a frame counts as drawn once it is painted.
    this.plot.view?.request_repaint();
    if (!this.zooming) this.plot.window = [[x0, x1], [y0, y1]];
    this.plot.labels(...frame.pair.map((axis) => studies[shown.side ?? 0].labels[axis]));
    this.title.textContent = this.title.title = title;

    const dots = [];
    const [di, dj] = [Math.ceil(nx / 52), Math.ceil(ny / 36)];
    for (let i = di >> 1; i < nx - 1; i += di) {
      for (let j = dj >> 1; j < ny - 1; j += dj) {
        const colour = values[i * ny + j] > high / 2 ? "#ffffffb0" : "#1c253090";
        if (isCapped(state, shown, i, j)) dots.push({ x: node(frame, 0, i), y: node(frame, 1, j), colour });
      }
    }
    const trial = shown.k && trialOf(state);
    this.plot.feed("chance", trial ? outline(trial, shown.k) : []);
    drawSummands(this.plot, state);
    this.capped = dots.length > 0;
    this.plot.feed("cap", dots);
    const grades = ({ x, y, count }, kind) => Array.from(x, (_, i) => ({ x: x[i], y: y[i], size: (x.length > 200 ? 3.5 : 8) * Math.sqrt(count[i]), colour: BETTI[kind][1] }));
    // The frame would cut the dots near its edge; an overlay is not cut, but is painted anew in every drag.
    const margin = ({ x, y }) => Math.min((x - x0) / (x1 - x0), (x1 - x) / (x1 - x0), (y - y0) / (y1 - y0), (y1 - y) / (y1 - y0));
    const inside = (betti ?? []).flatMap(grades).filter((dot) => margin(dot) > -1e-9);
    this.plot.feed("betti", inside.filter((dot) => margin(dot) >= RIM));
    this.plot.feed("rim", inside.filter((dot) => margin(dot) < RIM));
    this.frame = frame;
  }

  drawLines({ frame, lines, parallel, selection, studies, side, shown }) {
    const { signs } = studies[0];
    const [a, b] = frame.pair;
    const segment = (line, from, to) => {
      const [enter, leave] = passage(line, signs, frame.box, frame.pair);
      const [p, q] = [Math.max(from, enter), Math.min(to, leave)].map((t) => along(line, signs, t));
      return Math.max(from, enter) < Math.min(to, leave) ? [{ x0: p[a], y0: p[b], x1: q[a], y1: q[b], colour: line.colour }] : [];
    };
    const drawn = lines.filter((line, i) => i === 0 || line.pin !== undefined).concat(parallel?.slice(0, 1) ?? []).reverse();
    this.plot.feed("lines", drawn.flatMap((line) => segment(line, -Infinity, Infinity)));
    const inside = ({ point }) => frame.pair.every((axis) => point[axis] >= frame.box[axis][0] && point[axis] <= frame.box[axis][1]);
    this.plot.feed("points", drawn.filter(inside).map(({ point, colour }) => ({ x: point[a], y: point[b], colour })));
    const lit = selection?.bar && this.field.k === shown && this.field.side === side;
    this.plot.feed("bar", lit ? segment(lines[0], ...selection.bar) : []);
    if (!lit) return this.plot.feed("box", []);
    const [p, q] = [-1, 1].map((sign) => along(lines[0], signs.map(Math.abs), sign * selection.height));
    // Overlays are not clipped to the frame, so the sides of x ± λ/w are clipped here.
    const [[x0, x1], [y0, y1]] = frame.pair.map((axis) => [p, q].map((corner) => clamp(corner[axis], ...frame.box[axis])));
    const upright = [x0, x1].filter((x) => x === p[a] || x === q[a]).map((x) => ({ x0: x, x1: x, y0, y1 }));
    const level = [y0, y1].filter((y) => y === p[b] || y === q[b]).map((y) => ({ x0, x1, y0: y, y1: y }));
    this.plot.feed("box", [...upright, ...level]);
  }
}

// The view widens to the bar that decides the matching distance, and shows that bar's side and k.
function goToLine(store) {
  const { matching, frame } = store.state;
  const { weights, point, side, k, box } = matching;
  const sides = frame.home.map(([low, high], axis) => [Math.min(low, box[axis][0]), Math.max(high, box[axis][1])]);
  store.ask({ weights, point, side, shown: Math.min(k, frame.k), zoom: String(sides) === String(frame.home) ? null : sides });
}

export function heatmapView(store) {
  const tiles = [];
  const [header, grid, footer, empty] = [h("header"), h(".tiles"), h("footer"), h("p.empty", { hidden: true })];
  const element = card("heatmap", header, h(".body", {}, grid, empty), footer);

  const painted = (tile) => {
    if (tile === tiles[0] && tile.frame !== store.state.drawn) store.painted(tile.frame);
  };

  store.watch(["fields"], (state) => {
    const { fields, frame } = state;
    while (tiles.length < fields.tiles.length) tiles.push(new Tile(store, painted));
    const shown = tiles.slice(0, fields.tiles.length);
    if (grid.children.length !== shown.length) {
      fill(grid, shown.map((tile) => tile.element));
      grid.style.setProperty("--columns", shown.length <= 3 ? shown.length : Math.ceil(Math.sqrt(shown.length * 1.5)));
    }
    shown.forEach((tile, i) => tile.draw(state, fields.tiles[i]));
    const scales = [...new Set(fields.tiles.map((tile) => tile.scale))];
    const keys = fields.tiles[0].betti ? BETTI.map(([name, colour], i) => h("span.key", { style: `--key: ${colour}` }, `${frame.layer.betti[i].total} ${name}`)) : [];
    const cap = shown.some((tile) => tile.capped) && h("span.capped", { title: state.help.cap }, "limited by max_scale");
    fill(footer, scales.map(({ name, palette, low, high }) => colourBar(name, palette, low, high)), cap, keys, summandsKey(state), !frame.layer && trialOf(state)?.significant && h("span.outlined", {}, "beyond chance"));
    empty.textContent = scales[0].high > 0 || frame.layer ? "" : (frame.empty ?? state.help.empty_level);
    empty.hidden = !empty.textContent;
  });

  store.watch(["fields", "lines"], (state) => {
    if (state.fields) tiles.slice(0, state.fields.tiles.length).forEach((tile) => tile.drawLines(state));
  });

  let described;
  store.watch(["frame", "layer", "p", "chance", "testing", "matching"], (state) => {
    const { frame, layer, layers, help, p, studies, precomputed, live, testing, matching } = state;
    if (!frame) return;
    const { whole } = frame;
    const isAll = frame.pair.every((axis) => frame.box[axis][0] <= whole[axis][0] && frame.box[axis][1] >= whole[axis][1]);
    const chosen = String(whole) === String(frame.home);
    const limited = frame.difference && isLimited({ frame, studies });
    const [tested, testable] = [Boolean(trialOf(state)), live && studies.length === 1 && studies[0].testable];
    const description = JSON.stringify([tested, testable, testing, matching, layer, frame.layers, frame.unavailable, frame.zoomed, frame.distance, p, whole, isAll, limited]);
    if (described === description) return;
    described = description;
    const offered = layers.filter(([key]) => frame.layers.includes(key) || key in frame.unavailable || (tested && ["expected", "excess"].includes(key)));
    const choices = offered.map(([key, label]) => (key in frame.unavailable ? [key, `${label} (${frame.unavailable[key]})`, true] : [key, label]));
    const norms = [["1", "p = 1"], ["2", "p = 2"], ["inf", "p = ∞"]];
    fill(
      header,
      choices.length > 1 ? select("layer", help.layer, choices, layer, (layer) => store.set({ layer })) : h("h2", {}, "Landscape"),
      frame.distance === null && frame.difference && h("span.hint", { title: help.unlike }, "no distance"),
      Number.isFinite(frame.distance) && h("span.distance", { title: help.p }, "distance ", h("b", {}, number(frame.distance, 4)), h("span", { title: help.grid_error }, ` (grid error ≈ ${number(frame.distanceError, 2)})`), limited && " (limited by max_scale)"),
      Number.isFinite(frame.distance) && select("p", help.p, norms, p, (p) => store.set({ p })),
      live && frame.matchable && !matching && button("Matching distance", help.matching, () => store.ask({ matching: true })),
      matching && h("span.distance.matching", { title: help.matching }, "matching ", ...(matching.is_rough ? [h("b", {}, `${number(matching.distance)} to ${number(matching.distance + matching.error)}`)] : [h("b", {}, number(matching.distance, 4)), ` + at most ${number(matching.error, 2)}`])),
      matching && button("Go to its line", help.matching, () => goToLine(store)),
      h("span.hint.push", {}, testable || matching ? "" : precomputed ? "Drag the line" : "Drag the line · scroll to zoom"),
      testable && !testing && button("Test against chance", help.chance, () => store.ask({ chance: String(frame.weights) === String(frame.fit) ? "fit" : frame.weights })),
      testable && testing && !tested && state.chance && button("Test these weights", help.chance, () => store.ask({ chance: frame.weights })),
      frame.zoomed && button(chosen ? "Whole box" : "Default box", help.zoom, () => store.ask({ zoom: null })),
      !chosen && !isAll && !precomputed && button("Whole box", help.whole_box, () => store.ask({ zoom: whole })),
    );
  });

  return { element, tiles };
}
