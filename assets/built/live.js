// assets/dom.js
function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name in element && !name.includes("-")) element[name] = value;
    else element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}
function fill(element, ...children) {
  const focused = element.contains(element.getRootNode().activeElement) && element.getRootNode().activeElement;
  element.owed = focused?.typing && children;
  if (element.owed) {
    const later = () => setTimeout(() => element.owed && fill(element, ...element.owed));
    for (const name of ["change", "blur"]) focused.addEventListener(name, later, { once: true });
    return;
  }
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (!focused?.name) return;
  [...element.querySelectorAll("[name]")].find((control) => control.name === focused.name)?.focus();
}
function button(label, help, onclick, pressed) {
  const element = h("button.button", { type: "button", name: label, title: help, onclick }, label);
  if (pressed !== void 0) element.setAttribute("aria-pressed", pressed);
  return element;
}
function select(name, help, options, value, onchange) {
  const choices = options.map(([key, label, disabled]) => h("option", { value: key, selected: key === value, disabled }, label));
  const attributes = { name, title: help, onchange: (event) => onchange(event.target.value) };
  return h("select.input", attributes, choices);
}
function textInput(name, help, value, placeholder, onchange) {
  const attributes = { name, title: help, value, placeholder, spellcheck: false, autocomplete: "off" };
  const element = h("input.input", attributes);
  for (const kind of ["input", "change", "blur"]) element.addEventListener(kind, () => element.typing = kind === "input");
  element.addEventListener("change", () => onchange(element.value));
  return element;
}
function card(name, ...children) {
  return h(`section.card.${name}`, {}, ...children);
}
function number(value, digits = 3) {
  if (!Number.isFinite(value)) return value < 0 ? "−∞" : "∞";
  const size = Math.abs(value);
  const rounded = size >= 10 ** digits && size < 1e7 ? Math.round(value) : Number(value.toPrecision(digits));
  const text2 = size !== 0 && (size < 1e-4 || size >= 1e7) ? rounded.toExponential() : String(rounded);
  return text2.replace("-", "−");
}
var tuple = (values, digits) => `(${Array.from(values, (value) => number(value, digits)).join(", ")})`;
function colourBar(name, palette, low, high) {
  const stops = palette.filter((_, i) => i % 15 === 0 || i === palette.length - 1);
  const ramp = h("span.ramp", { style: `background: linear-gradient(to right, ${stops})` });
  return h("span.colour-bar", {}, h("span.name", { title: name }, name), number(low), ramp, number(high));
}
function packed(palette) {
  const bytes = palette.flatMap((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)).concat(255));
  return new Uint32Array(Uint8Array.from(bytes).buffer);
}
function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return [low, high];
}
var clamp = (value, low, high) => Math.min(high, Math.max(low, value));
function onDrag(element, start) {
  element.addEventListener("pointerdown", (down) => {
    const gesture = down.button === 0 && start(down);
    if (!gesture) return;
    const over = new AbortController();
    element.setPointerCapture(down.pointerId);
    element.addEventListener("pointermove", gesture.move, { signal: over.signal });
    const end = () => {
      over.abort();
      gesture.end?.();
    };
    for (const name of ["pointerup", "pointercancel"]) element.addEventListener(name, end, { signal: over.signal });
  });
}
function save(name, content, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 6e4);
}

// assets/connection.js
var RETRY_MS = 1500;
var NOTICE = "The connection to the server is lost. This page will return to this view when the server is back.";
var answerOf = (address) => fetch(address, { cache: "no-store" }).then((answer) => answer.ok ? answer.json() : null).catch(() => null);
function watchConnection(model2, page2, leaving) {
  const { visit } = model2.config;
  let lost = false;
  const retry = async (patient) => {
    const answer = await answerOf(visit ? `visit?visit=${visit}` : "health");
    if (answer?.ended) location.replace("signed-out");
    else if (answer && !patient) location.reload();
    else setTimeout(retry, RETRY_MS, false);
  };
  addEventListener("pagehide", () => lost || leaving());
  model2.document.on_event("connection_lost", () => {
    if (lost) return;
    lost = true;
    for (const part of page2.children) part.toggleAttribute("inert", true);
    page2.prepend(h("p.error.offline", { role: "alert" }, NOTICE));
    retry(true);
  });
}

// assets/fields.js
var MOST_TILES = 24;
var node = (frame, axis, i) => {
  const [low, high] = frame.box[frame.pair[axis]];
  return Math.min(high, low + (high - low) * i / (frame.shape[axis] - 1));
};
function pointAt(frame, [x, y]) {
  const point = frame.box.map(([low]) => low);
  [point[frame.pair[0]], point[frame.pair[1]]] = [x, y];
  return point;
}
function summit(frame, values) {
  const [low, high] = extent(values);
  const at = values.findIndex((value) => Math.abs(value) >= Math.max(-low, high) * (1 - 1e-6));
  if (low === high) return frame.box.map(([from, to]) => (from + to) / 2);
  return pointAt(frame, [node(frame, 0, Math.floor(at / frame.shape[1])), node(frame, 1, at % frame.shape[1])]);
}
function fieldsOf({ frame, layout, shown, side, theme, studies }) {
  const size = frame.shape[0] * frame.shape[1];
  const level = (values, k) => values.subarray((k - 1) * size, k * size);
  const ks = layout === "all" ? Array.from({ length: Math.min(frame.k, MOST_TILES) }, (_, i) => i + 1) : [shown];
  const top = (arrays) => Math.max(...arrays.flatMap((values) => ks.flatMap((k) => extent(level(values, k)).map(Math.abs))));
  const heights = { name: "λ", palette: theme.sequential, low: 0, high: top(frame.landscapes) };
  const landscape = (side2, k, title) => ({ title, k, side: side2, scale: heights, values: level(frame.landscapes[side2], k) });
  let tiles = ks.map((k) => landscape(0, k, `k = ${k}`));
  let surface = tiles[ks.indexOf(shown)] ?? landscape(0, shown, `k = ${shown}`);
  if (frame.difference) {
    const high = top([frame.difference]);
    const scale = { name: "A − B", palette: theme.diverging, low: -high, high, signed: true };
    const difference = (k, title) => ({ title, k, scale, values: level(frame.difference, k) });
    surface = difference(shown, "Difference, A − B");
    const sides = studies.map((study, i) => landscape(i, shown, `${"AB"[i]} · ${study.caption}`));
    tiles = layout === "all" ? ks.map((k) => difference(k, `A − B, k = ${k}`)) : [...sides, surface];
  }
  if (frame.layer) {
    const { name, values, betti } = frame.layer;
    const scale = { name, palette: betti ? theme.greys : theme.sequential, low: 0, high: extent(values)[1] };
    tiles = [{ title: studies[side].caption, scale, values, betti }];
  }
  return { tiles, surface, top: Math.max(...frame.landscapes.map((values) => extent(level(values, 1))[1])) };
}
function followFields(store) {
  store.watch(["frame", "layout", "shown"], (state) => {
    if (!state.frame) return;
    if (state.shown > state.frame.k) store.update({ shown: state.frame.k });
    store.update({ fields: fieldsOf(state) });
  });
  store.watch(["frame", "point"], ({ frame, point, shown }) => {
    if (!frame || point) return;
    const size = frame.shape[0] * frame.shape[1];
    const values = frame.landscapes[0].subarray((shown - 1) * size, shown * size);
    store.set({ point: store.allowed(summit(frame, values)) });
  });
}

// assets/barcode.js
function sum(a, b) {
  const total = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (j === b.length || i < a.length && a[i] < b[j]) total.push(a[i++]);
    else if (i === a.length || b[j] < a[i]) total.push(b[j++]);
    else i++, j++;
  }
  return total;
}
function barcodeAlong({ generators, relations, indptr, indices, maxScale }, grade, weights) {
  const [born, dead] = [generators, relations].map((grades) => {
    const times = new Float64Array(grades.length / 2);
    for (let i = 0; i < times.length; i++) times[i] = Math.max((grades[2 * i] - grade[0]) * weights[0], (grades[2 * i + 1] - grade[1]) * weights[1]);
    return times;
  });
  const [holder, held] = [new Int32Array(dead.length).fill(-1), new Array(dead.length)];
  const deaths = new Float64Array(born.length).fill(Infinity);
  for (let next = born.length - 1; next >= 0; next--) {
    let [g, row] = [next, indices.subarray(indptr[next], indptr[next + 1])];
    while (row.length) {
      let first = row[0];
      for (let i = 1; i < row.length; i++) if (dead[row[i]] < dead[first]) first = row[i];
      const [rival, other] = [holder[first], held[first]];
      if (rival < 0 || born[rival] < born[g]) {
        [holder[first], held[first], deaths[g]] = [g, row, dead[first]];
        if (rival < 0) break;
        [g, deaths[rival]] = [rival, Infinity];
      }
      row = sum(row, other);
    }
  }
  const [cap, bars] = [weights[0] * (maxScale - grade[0]), []];
  for (let g = 0; g < born.length; g++) if (Math.min(deaths[g], cap) > born[g]) bars.push([born[g], Math.min(deaths[g], cap)]);
  return bars;
}
function enter(heights, count, x, height) {
  let at = heights.length - count + x;
  if (!(height > heights[at])) return;
  for (; at >= count && heights[at - count] < height; at -= count) heights[at] = heights[at - count];
  heights[at] = height;
}
function addTents(heights, ts, birth, death) {
  for (let x = 0; x < ts.length && ts[x] < death; x++) enter(heights, ts.length, x, Math.min(ts[x] - birth, death - ts[x]));
}

// assets/lines.js
var along = ({ point, weights }, signs, t) => point.map((x, i) => x + signs[i] * t / weights[i]);
function passage({ point, weights }, signs, box, axes) {
  const ends = axes.map((i) => box[i].map((x) => signs[i] * weights[i] * (x - point[i])).sort((a, b) => a - b));
  return [Math.max(...ends.map((end) => end[0])), Math.min(...ends.map((end) => end[1]))];
}
var tent = ([birth, death], t = 0) => Math.max(0, Math.min(t - birth, death - t));
var close = (a, b) => a.every((x, i) => Math.abs(x - b[i]) <= 1e-9 * Math.abs(x));
function position(known, point, signs) {
  const ts = point.map((x, i) => signs[i] * known.weights[i] * (x - known.point[i]));
  const [low, high] = [Math.min(...ts), Math.max(...ts)];
  return { t: (low + high) / 2, off: high - low };
}
function snapped(point, barcodes, signs) {
  const positions = barcodes.map((known2) => ({ known: known2, ...position(known2, point, signs) }));
  const { known, t } = positions.reduce((best, other) => other.off < best.off ? other : best);
  return along(known, signs, t);
}
function barsOf({ studies, barcodes, frame }, side, { point, weights }) {
  const { presentation, signs } = studies[side];
  if (presentation) return barcodeAlong(presentation, point.map((x, i) => signs[i] * x), weights);
  const size = Math.max(...frame.home.map(([low, high], i) => (high - low) * weights[i]));
  for (const known of barcodes) {
    const { t, off } = position(known, point, signs);
    if (known.side !== side || !close(known.weights, weights) || off > 1e-9 * size) continue;
    return Array.from({ length: known.bars.length / 2 }, (_, i) => [known.bars[2 * i] - t, known.bars[2 * i + 1] - t]);
  }
  return null;
}
function followLines(store) {
  let remembered = /* @__PURE__ */ new Map();
  store.watch(["studies", "barcodes"], () => remembered.clear());
  store.watch(["studies", "frame", "barcodes", "point", "pinned", "side", "shown", "feature"], (state) => {
    const { frame, point, pinned, side, studies, theme, shown } = state;
    if (!frame || point?.length !== frame.weights.length) return store.update({ lines: [], selection: null });
    const before = remembered;
    remembered = /* @__PURE__ */ new Map();
    const line = (side2, point2, weights, name, colour) => {
      const key = [side2, point2, weights].join(" ");
      const bars2 = before.get(key) ?? barsOf(state, side2, { point: point2, weights });
      remembered.set(key, bars2);
      return { side: side2, point: point2, weights, name, colour, bars: bars2 };
    };
    const names = studies.length > 1 ? ["A", "B"] : ["x"];
    const moving = names.map((name, i) => line(i, point, frame.weights, name, i ? theme.second : theme.ink));
    const fixed = pinned.map((pin, i) => {
      const colour = theme.series[i % theme.series.length];
      return { ...line(side, pin.point, pin.weights ?? frame.weights, String(i + 1), colour), pin: i };
    });
    const { bars } = moving[side] ?? moving[0];
    const feature = state.feature?.key.join() === [side, shown, ...point, ...frame.weights].join() ? state.feature : null;
    const alive = (bars ?? []).filter((bar2) => tent(bar2) > 0).sort((a, b) => tent(b) - tent(a));
    const bar = feature?.bar && alive.find((bar2) => close(feature.bar.filter(isFinite), bar2)) || alive[shown - 1];
    const selection = { known: bars !== null, bar, height: bar ? tent(bar) : 0, feature };
    store.update({ lines: [...moving, ...fixed], selection });
  });
}

// assets/plot.js
var model = (name, attributes) => new Bokeh.Models[name](attributes);
var field = (name) => ({ field: name });
function image(values, rows, columns) {
  const dtype = values instanceof Uint32Array ? "uint32" : "float32";
  return Bokeh.require("core/util/ndarray").ndarray(values.buffer, { dtype, shape: [rows, columns] });
}
var Plot = class {
  constructor(theme, { grid = false, ticks: ticks2 = 5, xAxis = true, yAxis = true } = {}) {
    this.element = h(".plot");
    this.sources = {};
    this.model = model("Plot", {
      sizing_mode: "stretch_both",
      x_range: model("Range1d"),
      y_range: model("Range1d"),
      toolbar_location: null,
      outline_line_color: theme.rule,
      min_border_left: 54,
      min_border_right: 14,
      min_border_top: 6,
      min_border_bottom: 5,
      lod_threshold: null
    });
    const hidden = { major_label_text_font_size: "0px", major_tick_line_color: null };
    this.axes = [xAxis, yAxis].map((shown, dimension) => {
      const ticker = model("BasicTicker", { desired_num_ticks: ticks2 });
      const axis = model("LinearAxis", { ...theme.axis, ticker, ...shown ? {} : hidden });
      this.model.add_layout(axis, dimension ? "left" : "below");
      if (grid && (shown || !dimension)) {
        this.model.add_layout(model("Grid", { dimension, ticker, grid_line_color: "#eef1f4" }));
      }
      return axis;
    });
  }
  // A glyph whose fields are the columns of `this.sources[name]`. Overlays are repainted on their own.
  layer(name, glyph, columns, attributes = {}, level = "glyph") {
    const data_source = this.sources[name] ??= model("ColumnDataSource", {
      data: Object.fromEntries(columns.map((column) => [column, []]))
    });
    const renderer = model("GlyphRenderer", { data_source, glyph: model(glyph, attributes), level });
    this.model.add_renderers(renderer);
  }
  // `rows` are objects with the layer's columns as keys.
  feed(name, rows) {
    const source = this.sources[name];
    const columns = Object.keys(source.data);
    if (!rows.length && !source.data[columns[0]].length) return;
    source.data = Object.fromEntries(columns.map((column) => [column, rows.map((row) => row[column])]));
  }
  labels(...texts) {
    texts.forEach((text2, i) => {
      if (this.axes[i].axis_label?.text !== text2) this.axes[i].axis_label = text2 && model("PlainText", { text: text2 });
    });
  }
  get window() {
    return [this.model.x_range, this.model.y_range].map((range) => [range.start, range.end]);
  }
  set window([x, y]) {
    this.model.x_range.setv({ start: x[0], end: x[1] });
    this.model.y_range.setv({ start: y[0], end: y[1] });
  }
  async show(painted = () => {
  }) {
    const document2 = new (Bokeh.require("document")).Document();
    document2.add_root(this.model);
    const views = await Bokeh.embed.add_document_standalone(document2, this.element);
    this.view = views.get_one(this.model);
    for (const view of views.all_views()) for (const visual of view.visuals ?? []) visual._get_css_value = () => "";
    Object.defineProperty(this.view, "base_font_size", { value: this.view.base_font_size });
    this.view.repainted.connect(painted);
    this.view.request_repaint();
  }
  // The frame inside the axes, in the page's pixels.
  get frame() {
    const { left, top } = this.view.el.getBoundingClientRect();
    const { x, y, width, height } = this.view.frame.bbox;
    return { left: left + x, top: top + y, width, height };
  }
  toData({ clientX, clientY }) {
    const [[x0, x1], [y0, y1]] = this.window;
    const { left, top, width, height } = this.frame;
    return [x0 + (clientX - left) / width * (x1 - x0), y1 - (clientY - top) / height * (y1 - y0)];
  }
  toPage([x, y]) {
    const [[x0, x1], [y0, y1]] = this.window;
    const { left, top, width, height } = this.frame;
    return [left + (x - x0) / (x1 - x0) * width, top + (y1 - y) / (y1 - y0) * height];
  }
  contains({ clientX, clientY }) {
    if (!this.view) return false;
    const { left, top, width, height } = this.frame;
    return clientX >= left && clientX <= left + width && clientY >= top && clientY <= top + height;
  }
  // Calls `zoom` with the window that each turn of the wheel asks for, about the pointer.
  onWheel(zoom) {
    const turn = (event) => {
      if (!this.contains(event)) return;
      event.preventDefault();
      const factor = Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY * (event.deltaMode ? 0.05 : 2e-3))));
      const centre = this.toData(event);
      zoom(this.window.map((side, i) => side.map((end) => centre[i] + (end - centre[i]) * factor)));
    };
    this.element.addEventListener("wheel", turn, { passive: false });
  }
};

// assets/views/bars.js
var MOST_BARS = 60;
var MOST_DOTS = 400;
var SAMPLES = 401;
function stretch({ frame, lines, studies }) {
  const [a, b] = frame.pair;
  const [[low, high], [bottom, top]] = [frame.box[a], frame.box[b]];
  const { signs } = studies[0];
  const ends = lines.flatMap((line) => {
    const width = Math.min(high - low, (top - bottom) * line.weights[b] / line.weights[a]);
    const [enter2, leave] = passage(line, signs, frame.box, frame.pair);
    const start = clamp(line.point[a] + signs[a] * (enter2 + leave) / 2 / line.weights[a] - width / 2, low, high - width);
    return width > 0.4 * (high - low) ? [low, high] : [start, start + width];
  });
  return ends.length ? [Math.min(...ends), Math.max(...ends)] : [low, high];
}
function placed({ frame, studies, selection }, line, [low, high]) {
  const [a] = frame.pair;
  const at = (t) => line.point[a] + studies[0].signs[a] * t / line.weights[a];
  const bars = (line.bars ?? []).map((bar) => {
    const [birth, death] = [at(bar[0]), at(bar[1])];
    const length = Math.abs(clamp(death, low, high) - clamp(birth, low, high));
    return { birth, death, length, born: bar[0], lit: bar === selection.bar && line.pin === void 0 };
  });
  return bars.filter((bar) => bar.length > 0).sort((p, q) => q.lit - p.lit || q.length - p.length);
}
function barsView(store) {
  const { theme } = store.state;
  const [colour, ends] = [field("colour"), ["x0", "y0", "x1", "y1"]];
  const curves = new Plot(theme, { grid: true, xAxis: false });
  curves.axes[1].ticker.desired_num_ticks = 3;
  curves.layer("curves", "MultiLine", ["xs", "ys", "colour", "alpha", "width"], { line_color: colour, line_alpha: field("alpha"), line_width: field("width") }, "overlay");
  curves.layer("x", "Scatter", ["x", "y"], { size: 8, fill_color: theme.highlight, line_color: "white" }, "overlay");
  const barcode = new Plot(theme, { grid: true, yAxis: false });
  barcode.layer("x", "Segment", ends, { line_color: theme.muted, line_dash: [3, 3] }, "overlay");
  barcode.layer("bars", "Segment", [...ends, "colour", "width"], { line_color: colour, line_width: field("width") }, "overlay");
  const diagram = new Plot(theme, { ticks: 3 });
  diagram.model.min_border_left = 40;
  diagram.layer("diagonal", "Segment", ends, { line_color: theme.rule });
  const dot = { marker: field("marker"), size: field("size"), fill_color: colour, fill_alpha: 0.8, line_color: null };
  diagram.layer("dots", "Scatter", ["x", "y", "colour", "size", "marker"], dot, "overlay");
  const counts = h("span.keys.push");
  const element = card("bars", h("header", {}, h("h2", {}, "Along the line"), counts), h(".body", {}, curves.element, barcode.element));
  const drawCurves = ({ frame, lines, studies, shown, side, selection, fields }, [low, high]) => {
    const [a] = frame.pair;
    const sign = studies[0].signs[a];
    const xs = Float64Array.from({ length: SAMPLES }, (_, i) => (sign > 0 ? low : high) + sign * (high - low) * i / (SAMPLES - 1));
    const rows = lines.flatMap((line, index) => {
      const heights = new Float64Array(frame.k * SAMPLES);
      const ts = xs.map((x) => sign * line.weights[a] * (x - line.point[a]));
      for (const [birth, death] of line.bars ?? []) addTents(heights, ts, birth, death);
      const ks = index === side ? Array.from({ length: frame.k }, (_, i) => i + 1) : [shown];
      const curve = (k) => ({ xs, ys: heights.subarray((k - 1) * SAMPLES, k * SAMPLES), k, colour: line.colour, alpha: k === shown ? 1 : 0.3, width: k === shown ? 2 : 1 });
      return line.bars ? ks.map(curve) : [];
    });
    const top = Math.max(fields.top, ...rows.map(({ ys }) => Math.max(...ys)));
    curves.window = [[low, high], [0, 1.08 * top || 1]];
    curves.labels("", "λ");
    curves.feed("curves", rows);
    curves.feed("x", selection?.known ? [{ x: lines[0].point[a], y: selection.height }] : []);
  };
  const drawBarcode = ({ frame, lines, studies }, [low, high], groups2) => {
    const most = Math.max(12, Math.floor(MOST_BARS / groups2.length));
    const visible = (bar) => bar.lit || bar.length > (high - low) / SAMPLES;
    const kept = groups2.map((bars) => bars.slice(0, most).filter(visible).sort((p, q) => p.born - q.born));
    const rows = Math.max(8, kept.reduce((sum2, bars) => sum2 + bars.length + 1, 1));
    const width = clamp(0.6 * (barcode.view?.frame.bbox.height || 150) / rows, 1.2, 5);
    let row = 0;
    const segments = kept.flatMap((bars, i) => {
      row++;
      return bars.map(({ birth, death, lit }) => {
        const y = 1 - row++ / rows;
        const look = lit ? { colour: theme.highlight, width: Math.max(4, width) } : { colour: lines[i].colour, width };
        return { x0: clamp(birth, low, high), x1: clamp(death, low, high), y0: y, y1: y, ...look };
      });
    });
    const x = lines[0]?.point[frame.pair[0]];
    barcode.window = [[low, high], [0, 1]];
    barcode.labels(`${studies[0].labels[frame.pair[0]]}, along the line`, "bars");
    barcode.feed("bars", segments);
    barcode.feed("x", lines.length ? [{ x0: x, x1: x, y0: 0, y1: 1 }] : []);
    const count = (line, i) => {
      const part = kept[i].length < line.bars?.length ? `${kept[i].length} of ` : "";
      const text2 = line.bars ? `${part}${line.bars.length}${lines.length > 2 ? "" : line.bars.length === 1 ? " bar" : " bars"}` : "on release";
      return h("span.key", { style: `--key: ${line.colour}`, title: store.state.help.bars }, lines.length > 1 ? `${line.name}: ${text2}` : text2);
    };
    fill(counts, lines.map(count));
  };
  const drawDiagram = ({ lines }, [low, high], groups2) => {
    const margin = 0.05 * (high - low);
    if (diagram.sources.diagonal.data.x0[0] !== low || diagram.sources.diagonal.data.x1[0] !== high) {
      diagram.window = [[low - margin, high + margin], [low - margin, high + margin]];
      diagram.feed("diagonal", [{ x0: low, y0: low, x1: high, y1: high }]);
      diagram.labels("birth", "death");
    }
    const dots = groups2.flatMap(
      (bars, i) => bars.slice(0, MOST_DOTS).map(({ birth, death, lit }) => {
        const [x, y] = [clamp(birth, low, high), clamp(death, low, high)];
        const marker = x === birth && y === death ? "circle" : "triangle";
        return { x, y, marker, colour: lit ? theme.highlight : lines[i].colour, size: lit ? 10 : 5.5 };
      })
    );
    diagram.feed("dots", dots.reverse());
  };
  let range, groups;
  const redrawDiagram = store.seldom((state) => drawDiagram(state, range, groups));
  const draw = (state) => {
    if (!state.frame) return;
    range = stretch(state);
    groups = state.lines.map((line) => placed(state, line, range));
    drawCurves(state, range);
    drawBarcode(state, range, groups);
    redrawDiagram(state);
  };
  store.watchAtLeisure(["lines", "drawn"], (state) => state.frame === state.drawn && draw(state));
  const show = () => Promise.all([curves.show(), barcode.show(), diagram.show()]);
  return { element, curves, barcode, diagram, show };
}

// assets/views/data.js
var ABSENT = "#d9dee4";
function disc(radius) {
  const cover = [];
  const reach = Math.ceil(radius);
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const share = clamp(radius + 0.5 - Math.hypot(dx, dy), 0, 1);
      if (share > 0) cover.push(dx, dy, Math.round(256 * share));
    }
  }
  return Int32Array.from(cover);
}
function blend(under, over, share) {
  const redAndBlue = (under & 16711935) * (256 - share) + (over & 16711935) * share >>> 8 & 16711935;
  return 4278190080 | redAndBlue | (under & 65280) * (256 - share) + (over & 65280) * share >>> 8 & 65280;
}
function paintPoints({ x, y }, ranks, colours, [[x0, x1], [y0, y1]], width, height, ratio) {
  const pixels = new Uint32Array(width * height).fill(4294967295);
  const [sx, sy] = [width / (x1 - x0), height / (y1 - y0)];
  let visible = 0;
  for (let i = 0; i < x.length; i++) visible += x[i] >= x0 && x[i] <= x1 && y[i] >= y0 && y[i] <= y1;
  const radius = clamp(0.2 * Math.sqrt(width * height / (visible + 1)), 0.55 * ratio, 3.4 * ratio);
  for (const rank of [0, 1, 2]) {
    const cover = disc(radius * [0.85, 1, 1.2][rank]);
    for (let i = 0; i < x.length; i++) {
      if (ranks[i] !== rank) continue;
      const px = Math.floor((x[i] - x0) * sx), py = Math.floor((y[i] - y0) * sy);
      if (px < -9 || py < -9 || px > width + 9 || py > height + 9) continue;
      for (let c = 0; c < cover.length; c += 3) {
        const u = px + cover[c], v = py + cover[c + 1];
        if (u >= 0 && u < width && v >= 0 && v < height) pixels[v * width + u] = blend(pixels[v * width + u], colours[i], cover[c + 2]);
      }
    }
  }
  return { image: image(pixels, height, width), x: x0, y: y0, dw: x1 - x0, dh: y1 - y0 };
}
function presence({ data, signs }, point, feature) {
  const present = feature?.present ? Uint8Array.from(feature.present) : new Uint8Array(data.x.length).fill(1);
  if (!point) return present;
  for (const { axis, values } of data.functions) {
    const [sign, bound] = [signs[axis], signs[axis] * point[axis]];
    for (let i = 0; i < values.length; i++) if (sign * values[i] > bound) present[i] = 0;
  }
  return data.scaled && point[0] < 0 ? present.fill(0) : present;
}
function dataView(store) {
  const { theme, help } = store.state;
  const plot = new Plot(theme, { ticks: 4 });
  plot.layer("picture", "ImageRGBA", ["image", "x", "y", "dw", "dh"], {}, "image");
  plot.layer("loop", "Segment", ["x0", "y0", "x1", "y1"], { line_color: theme.highlight, line_width: 2, line_cap: "round" });
  const [header, footer, empty] = [h("header"), h("footer"), h("p.empty", { hidden: true })];
  const element = card("data", header, h(".body", {}, plot.element, empty), footer);
  const [palette, [absent, highlight]] = [packed(theme.values), packed([ABSENT, theme.highlight])];
  const view = { element, plot };
  let data, tints, colours, focus, size, scheduled;
  let coloured = 0;
  let marked = [];
  const paint = () => {
    scheduled = false;
    if (!data || !plot.view?.frame.bbox.width) return;
    const { width, height } = plot.view.frame.bbox;
    size = `${width} ${height}`;
    const unit = Math.max((focus[0][1] - focus[0][0]) / width, (focus[1][1] - focus[1][0]) / height) || 1 / width;
    const window2 = focus.map(([low, high], i) => [-1, 1].map((sign) => (low + high + sign * unit * [width, height][i]) / 2));
    plot.window = window2;
    const [columns, rows] = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (!data.shape) return plot.feed("picture", [paintPoints(data, view.ranks, colours, window2, columns, rows, devicePixelRatio)]);
    const [dh, dw] = data.shape;
    const upright = new Uint32Array(dh * dw);
    for (let row = 0; row < dh; row++) upright.set(colours.subarray(row * dw, (row + 1) * dw), (dh - 1 - row) * dw);
    plot.feed("picture", [{ image: image(upright, dh, dw), x: -0.5, y: -0.5, dw, dh }]);
  };
  const repaint = () => {
    if (!scheduled) queueMicrotask(paint);
    scheduled = true;
  };
  const look = (window2) => {
    focus = window2;
    repaint();
  };
  const around = (xs, ys, margin) => [extent(xs), extent(ys)].map(([low, high]) => low <= high ? [low - margin * (high - low), high + margin * (high - low)] : [0, 1]);
  const whole = () => look(around(data.x, data.y, data.shape ? 0.01 : 0.04));
  const tint = () => {
    const shown = data.functions[coloured];
    const [low, high] = shown ? extent(shown.values) : [];
    const scale = (palette.length - 1) / (high - low || 1);
    tints = shown ? Uint32Array.from(shown.values, (value) => palette[Math.round((value - low) * scale)]) : new Uint32Array(data.x.length).fill(palette[70]);
    view.key = shown && low <= high && colourBar(shown.name, theme.values, low, high);
  };
  const mark = ({ studies, side, point, selection }) => {
    if (!data) return;
    const feature = selection?.feature;
    const subject = [tints, point, feature];
    if (subject.every((part, i) => part === marked[i])) return;
    marked = subject;
    const ranks = view.ranks = presence(studies[side], point, feature);
    const count = ranks.reduce((sum2, rank) => sum2 + rank, 0);
    for (const vertex of feature?.vertices ?? []) ranks[vertex] = 2;
    colours = new Uint32Array(ranks.length);
    for (let i = 0; i < ranks.length; i++) {
      colours[i] = ranks[i] === 1 ? tints[i] : ranks[i] ? highlight : data.shape ? blend(tints[i], 4294967295, 200) : absent;
    }
    const edges = feature?.edges ?? [];
    const segment = (_, i) => ({ x0: data.x[edges[2 * i]], y0: data.y[edges[2 * i]], x1: data.x[edges[2 * i + 1]], y1: data.y[edges[2 * i + 1]] });
    plot.feed("loop", Array.from({ length: edges.length / 2 }, segment));
    const known = point && (feature?.present || data.functions.length);
    const total = ranks.length.toLocaleString("en");
    fill(footer, view.key, h("span.present.push", { title: help.present }, known ? `${count.toLocaleString("en")} of ${total} at x` : `${total} points`));
    repaint();
  };
  store.watch(["studies", "side"], ({ studies, side }) => {
    const study = studies?.[side];
    if (!study || study.data && study.data === data) return;
    const moved = !data || !study.data || String(around(data.x, data.y, 0)) !== String(around(study.data.x, study.data.y, 0));
    data = study.data;
    empty.hidden = Boolean(data);
    empty.textContent = study.noData;
    plot.element.style.visibility = data ? "" : "hidden";
    const choices = data?.functions.map(({ name }, i) => [String(i), name]) ?? [];
    const recolour = (index) => {
      coloured = Number(index);
      tint();
      mark(store.state);
    };
    coloured = 0;
    fill(
      header,
      h("h2", {}, studies.length > 1 ? `Data of ${"AB"[side]}` : "Data"),
      h("span.hint.push", { title: data?.caption ?? "" }, data?.caption),
      choices.length > 1 && select("colour", help.colour, choices, "0", recolour),
      data && button("Show all", help.whole, whole)
    );
    if (!data) return fill(footer);
    plot.labels(...data.labels);
    plot.axes[1].visible = Boolean(data.labels[1]);
    tint();
    if (moved) whole();
  });
  store.watch(["studies", "selection"], store.seldom(mark));
  plot.onWheel(look);
  onDrag(plot.element, (down) => {
    if (!data || !plot.contains(down)) return null;
    const [window2, { width }] = [plot.window, plot.frame];
    const unit = (window2[0][1] - window2[0][0]) / width;
    const shift = (event) => [down.clientX - event.clientX, event.clientY - down.clientY];
    return { move: (event) => look(window2.map((side, i) => side.map((end) => end + unit * shift(event)[i]))) };
  });
  view.lookAt = (vertices) => look(around(...[data.x, data.y].map((values) => Float64Array.from(vertices, (i) => values[i])), 0.5));
  view.show = () => plot.show(() => size !== `${plot.view.frame.bbox.width} ${plot.view.frame.bbox.height}` && repaint());
  return view;
}

// assets/views/heatmap.js
var BETTI = [["generators", "#009e73"], ["relations", "#d55e00"], ["second syzygies", "#e6b800"]];
var RIM = 0.03;
var ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
function moveLine(store, pin, point, commit) {
  const to = store.allowed(point);
  const pinned = store.state.pinned.map((line, i) => i === pin ? { ...line, point: to } : line);
  const values = pin === void 0 ? { point: to } : { pinned };
  return commit ? store.set(values) : store.update(values);
}
function nudge(store, event, pin) {
  const { frame, point, pinned, precomputed } = store.state;
  if (!(event.key in ARROWS) || !point) return;
  event.preventDefault();
  const moved = [...pin === void 0 ? point : pinned[pin].point];
  frame.pair.forEach((axis, i) => {
    const [low, high] = frame.box[axis];
    const step = (high - low) * (event.shiftKey || precomputed ? 0.1 : 0.01);
    moved[axis] = clamp(moved[axis] + ARROWS[event.key][i] * step, low, high);
  });
  moveLine(store, pin, moved, true);
}
function isCapped({ frame, studies }, { side, k }, i, j) {
  const scale = frame.pair[0] === 0 ? node(frame, 0, i) : frame.box[0][0];
  const at = ((k - 1) * frame.shape[0] + i) * frame.shape[1] + j;
  const limits = ({ maxScale }, each) => k ? frame.landscapes[each][at] >= frame.weights[0] * (maxScale - scale) * (1 - 1e-6) : scale > maxScale;
  return side === void 0 ? studies.some(limits) : limits(studies[side], side);
}
function isLimited(state, k = 1) {
  const [nx, ny] = state.frame.shape;
  if (state.studies.every(({ maxScale }) => maxScale === Infinity)) return false;
  for (let i = 0; i < nx - 1; i++) for (let j = 0; j < ny; j++) if (isCapped(state, { k }, i, j)) return true;
  return false;
}
var Tile = class {
  constructor(store, painted) {
    const { theme } = store.state;
    this.store = store;
    const plot = this.plot = new Plot(theme);
    this.mapper = model("LinearColorMapper", { palette: theme.sequential });
    const [ends, edges, colour] = [["x0", "y0", "x1", "y1"], ["left", "right", "bottom", "top"], field("colour")];
    plot.layer("image", "Image", ["image", "x", "y", "dw", "dh"], { color_mapper: this.mapper }, "image");
    plot.layer("cap", "Scatter", ["x", "y", "colour"], { marker: "square", size: 1.6, fill_color: colour, line_color: null });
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
    plot.element.addEventListener("pointerleave", () => this.tip.hidden = true);
    plot.element.addEventListener("keydown", (event) => nudge(store, event));
    plot.onWheel((window2) => {
      if (store.state.precomputed) return;
      plot.window = window2;
      clearTimeout(this.zooming);
      this.zooming = setTimeout(() => this.#zoom(window2), 200);
    });
  }
  #zoom(window2) {
    const { frame } = this.store.state;
    this.zooming = null;
    this.store.ask({ zoom: frame.home.map((side, axis) => window2[frame.pair.indexOf(axis)] ?? side) });
  }
  #inside(event) {
    return this.plot.toData(event).map((value, i) => clamp(value, ...this.plot.window[i]));
  }
  #dragLine(down) {
    const { store } = this;
    const { frame, pinned, shown } = store.state;
    const near = ({ point: point2 }) => {
      const [x, y] = this.plot.toPage(frame.pair.map((axis) => point2[axis]));
      return Math.hypot(x - down.clientX, y - down.clientY) < 7;
    };
    const held = pinned.findIndex(near);
    const pin = held < 0 ? void 0 : held;
    let point;
    const move = (event) => moveLine(store, pin, point = pointAt(frame, this.#inside(event)), false);
    store.update({ dragging: true, shown: this.field.k ?? shown });
    move(down);
    const end = () => {
      store.update({ dragging: false });
      if (store.state.shown !== shown) store.ask({ shown: store.state.shown });
      moveLine(store, pin, point, true);
    };
    return { move, end };
  }
  #dragBox(down) {
    if (this.store.state.precomputed) return null;
    const from = this.#inside(down);
    let window2;
    const move = (event) => {
      const wide = Math.abs(event.clientX - down.clientX) > 4 && Math.abs(event.clientY - down.clientY) > 4;
      const sides = this.#inside(event).map((to, i) => [Math.min(from[i], to), Math.max(from[i], to)]);
      this.plot.feed("zoom", [{ left: sides[0][0], right: sides[0][1], bottom: sides[1][0], top: sides[1][1] }]);
      window2 = wide && sides;
    };
    const end = () => {
      this.plot.feed("zoom", []);
      if (window2) this.#zoom(window2);
    };
    return { move, end };
  }
  #hover(event) {
    const { state } = this.store;
    const { frame, studies } = state;
    this.tip.hidden = Boolean(state.dragging) || !this.plot.contains(event);
    if (this.tip.hidden) return;
    const [i, j] = this.plot.toData(event).map((value2, axis) => {
      const [low, high] = frame.box[frame.pair[axis]];
      return Math.round(clamp((value2 - low) / (high - low), 0, 1) * (frame.shape[axis] - 1));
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
    const { values, scale, title, betti } = this.field = shown;
    const [nx, ny] = frame.shape;
    const [[x0, x1], [y0, y1]] = frame.pair.map((axis) => frame.box[axis]);
    const [dx, dy] = [(x1 - x0) / (nx - 1), (y1 - y0) / (ny - 1)];
    const rows = new Float32Array(nx * ny);
    for (let i = 0; i < nx; i++) for (let j = 0; j < ny; j++) rows[j * nx + i] = values[i * ny + j];
    const [low, high] = scale.high > 0 ? [scale.low, scale.high] : [scale.signed ? -1 : 0, 1];
    this.mapper.setv({ palette: scale.palette, low, high });
    this.plot.feed("image", [{ image: image(rows, ny, nx), x: x0 - dx / 2, y: y0 - dy / 2, dw: nx * dx, dh: ny * dy }]);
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
    this.capped = dots.length > 0;
    this.plot.feed("cap", dots);
    const grades = ({ x, y, count }, kind) => Array.from(x, (_, i) => ({ x: x[i], y: y[i], size: (x.length > 200 ? 3.5 : 8) * Math.sqrt(count[i]), colour: BETTI[kind][1] }));
    const margin = ({ x, y }) => Math.min((x - x0) / (x1 - x0), (x1 - x) / (x1 - x0), (y - y0) / (y1 - y0), (y1 - y) / (y1 - y0));
    const inside = (betti ?? []).flatMap(grades).filter((dot) => margin(dot) > -1e-9);
    this.plot.feed("betti", inside.filter((dot) => margin(dot) >= RIM));
    this.plot.feed("rim", inside.filter((dot) => margin(dot) < RIM));
    this.frame = frame;
  }
  drawLines({ frame, lines, selection, studies, side, shown }) {
    const { signs } = studies[0];
    const [a, b] = frame.pair;
    const segment = (line, from, to) => {
      const [enter2, leave] = passage(line, signs, frame.box, frame.pair);
      const [p2, q2] = [Math.max(from, enter2), Math.min(to, leave)].map((t) => along(line, signs, t));
      return Math.max(from, enter2) < Math.min(to, leave) ? [{ x0: p2[a], y0: p2[b], x1: q2[a], y1: q2[b], colour: line.colour }] : [];
    };
    const drawn = lines.filter((line, i) => i === 0 || line.pin !== void 0).reverse();
    this.plot.feed("lines", drawn.flatMap((line) => segment(line, -Infinity, Infinity)));
    const inside = ({ point }) => frame.pair.every((axis) => point[axis] >= frame.box[axis][0] && point[axis] <= frame.box[axis][1]);
    this.plot.feed("points", drawn.filter(inside).map(({ point, colour }) => ({ x: point[a], y: point[b], colour })));
    const lit = selection?.bar && this.field.k === shown && this.field.side === side;
    this.plot.feed("bar", lit ? segment(lines[0], ...selection.bar) : []);
    if (!lit) return this.plot.feed("box", []);
    const [p, q] = [-1, 1].map((sign) => along(lines[0], signs.map(Math.abs), sign * selection.height));
    const [[x0, x1], [y0, y1]] = frame.pair.map((axis) => [p, q].map((corner) => clamp(corner[axis], ...frame.box[axis])));
    const upright = [x0, x1].filter((x) => x === p[a] || x === q[a]).map((x) => ({ x0: x, x1: x, y0, y1 }));
    const level = [y0, y1].filter((y) => y === p[b] || y === q[b]).map((y) => ({ x0, x1, y0: y, y1: y }));
    this.plot.feed("box", [...upright, ...level]);
  }
};
function heatmapView(store) {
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
    fill(footer, scales.map(({ name, palette, low, high }) => colourBar(name, palette, low, high)), cap, keys);
    empty.textContent = scales[0].high > 0 || frame.layer ? "" : frame.empty ?? state.help.empty_level;
    empty.hidden = !empty.textContent;
  });
  store.watch(["fields", "lines"], (state) => {
    if (state.fields) tiles.slice(0, state.fields.tiles.length).forEach((tile) => tile.drawLines(state));
  });
  let described;
  store.watch(["frame", "layer", "p"], ({ frame, layer, layers, help, p, studies, precomputed }) => {
    if (!frame) return;
    const { whole } = frame;
    const isAll = frame.pair.every((axis) => frame.box[axis][0] <= whole[axis][0] && frame.box[axis][1] >= whole[axis][1]);
    const chosen = String(whole) === String(frame.home);
    const limited = frame.difference && isLimited({ frame, studies });
    const description = JSON.stringify([layer, frame.layers, frame.unavailable, frame.zoomed, frame.distance, p, whole, isAll, limited]);
    if (described === description) return;
    described = description;
    const offered = layers.filter(([key]) => frame.layers.includes(key) || key in frame.unavailable);
    const choices = offered.map(([key, label]) => key in frame.unavailable ? [key, `${label} (${frame.unavailable[key]})`, true] : [key, label]);
    const norms = [["1", "p = 1"], ["2", "p = 2"], ["inf", "p = ∞"]];
    fill(
      header,
      choices.length > 1 ? select("layer", help.layer, choices, layer, (layer2) => store.set({ layer: layer2 })) : h("h2", {}, "Landscape"),
      frame.distance === null && frame.difference && h("span.hint", { title: help.unlike }, "no distance"),
      Number.isFinite(frame.distance) && h("span.distance", { title: help.p }, "distance ", h("b", {}, number(frame.distance, 4)), limited && " (limited by max_scale)"),
      Number.isFinite(frame.distance) && select("p", help.p, norms, p, (p2) => store.set({ p: p2 })),
      h("span.hint.push", {}, precomputed ? "Drag the line" : "Drag the line · scroll to zoom"),
      frame.zoomed && button(chosen ? "Whole box" : "Default box", help.zoom, () => store.ask({ zoom: null })),
      !chosen && !isAll && !precomputed && button("Whole box", help.whole_box, () => store.ask({ zoom: whole }))
    );
  });
  return { element, tiles };
}

// assets/views/rail.js
var MOST_PINS = 6;
var NOUNS = ["cluster", "loop", "void"];
var written = (values) => values.map((value) => Number(value.toPrecision(5))).join(", ");
function selectionPanel(store, dataView2) {
  const element = h(".selection");
  const draw = ({ selection, lines, studies, side, shown, help, live }) => {
    if (!selection) return fill(element);
    const { bar, height, feature, known } = selection;
    const { signs, degree, maxScale, data } = studies[side];
    const noun = NOUNS[degree] ?? "feature";
    const end = (t) => along(lines[0], signs, t);
    const capped = bar && Number.isFinite(maxScale) && end(bar[1])[0] >= maxScale - 1e-9 * Math.abs(maxScale);
    const death = bar && (capped ? "past max_scale" : Number.isFinite(bar[1]) ? tuple(end(bar[1])) : "never");
    const row = (name, value) => [h("dt", {}, name), h("dd", {}, value)];
    const count = feature?.vertices?.length;
    const traced = live && data && (count || !feature);
    const action = (label, title, onclick) => Object.assign(button(label, title, onclick), { disabled: !count });
    fill(
      element,
      h(".height", { title: help.height }, `λ${studies.length > 1 ? ` of ${"AB"[side]} ` : ""}(${shown}, x) = `, h("b", {}, known ? number(height, 4) : "…")),
      known && height >= lines[0].weights[0] * (maxScale - lines[0].point[0]) * (1 - 1e-9) && h("p.capped", { title: help.cap }, "limited by max_scale"),
      bar && h("dl", {}, row("born", tuple(end(bar[0]))), row("dies", death), traced && row(noun, count ? `${count.toLocaleString("en")} ${data.shape ? "pixel" : "point"}${count > 1 ? "s" : ""}` : "…")),
      known && !bar && h("p.hint", {}, `${shown > 1 ? `Fewer than ${shown} ${noun}s are` : `No ${noun} is`} alive at x. Click on a hill of the heatmap.`),
      bar && traced && h(".actions", {}, action("Zoom to it", help.look, () => dataView2.lookAt(feature.vertices)), action("Save rows", help.rows, () => store.send({ action: "download", what: "rows" })))
    );
  };
  store.watch(["selection"], store.seldom(draw));
  return element;
}
function peaksPanel(store) {
  const element = h(".peaks");
  store.watch(["peaks"], ({ peaks, help }) => {
    const jump = (peak) => store.set({ point: store.allowed(peak.point), shown: peak.k, layer: "landscape" });
    const row = (peak, i) => h("button.peak", { name: `peak ${i + 1}`, title: peak.capped ? `${help.peaks} ${help.cap}` : help.peaks, onclick: () => jump(peak) }, h("b", {}, `${peak.capped ? "≥ " : ""}${number(peak.height)}`), h("span", {}, `k = ${peak.k}`), h("span", {}, tuple(peak.point)));
    const cap = peaks?.some((peak) => peak.capped) && h("p.hint", { title: help.cap }, "≥: limited by max_scale");
    fill(element, peaks?.length ? [peaks.map(row), cap] : h("p.hint", {}, peaks ? "None in this box." : "Listed for the weights and box that this report was made with."));
  });
  return element;
}
function linesPanel(store) {
  const element = h(".lines");
  const { help, theme } = store.state;
  const numbers = (text2, name, positive) => {
    const values = text2.replaceAll("−", "-").split(/[\s,;()]+/).filter(Boolean).map(Number);
    const count = store.state.frame.weights.length;
    const fine = values.length === count && values.every((value) => Number.isFinite(value) && (!positive || value > 0));
    if (fine) return values;
    store.update({ error: { text: `${name} needs ${count} numbers${positive ? " above 0" : ""}, one for each axis, with commas between them.` } });
    return null;
  };
  const pointField = (name, point, apply) => textInput(name, help.point, written(point), "", (text2) => {
    const typed = numbers(text2, "A line's point");
    if (typed) apply(store.allowed(typed));
  });
  const swatch = (colour, pin) => h("button.swatch", { name: `line ${pin === void 0 ? "x" : pin + 1}`, title: help.nudge, style: `--key: ${colour}`, onkeydown: (event) => nudge(store, event, pin) }, pin === void 0 ? "x" : pin + 1);
  const pinnedRow = (line, i) => {
    const edit = (values) => store.set({ pinned: store.state.pinned.with(i, { ...line, ...values }) });
    const slope = textInput(`weights of line ${i + 1}`, help.slope, line.weights ? written(line.weights) : "", "weights", (text2) => {
      const weights = text2.trim() ? numbers(text2, "A line's slope", true) : null;
      if (weights || !text2.trim()) edit({ weights: weights?.map((weight) => weight / Math.max(...weights)) ?? null });
    });
    slope.disabled = Boolean(store.state.precomputed);
    const remove = button("×", help.unpin, () => store.set({ pinned: store.state.pinned.toSpliced(i, 1) }));
    return h(".line.pinned", {}, swatch(theme.series[i], i), pointField(`point of line ${i + 1}`, line.point, (point) => edit({ point })), slope, remove);
  };
  const draw = ({ point, pinned }) => {
    if (!point) return;
    const pin = button("Pin", help.pinned, () => store.set({ pinned: [...pinned, { point: store.state.point, weights: null }] }));
    pin.disabled = pinned.length >= MOST_PINS;
    fill(element, h(".line", {}, swatch(theme.ink), pointField("point", point, (point2) => store.set({ point: point2 })), pin), pinned.map(pinnedRow));
  };
  store.watch(["point", "pinned"], store.seldom(draw));
  return element;
}
function railView(store, dataView2, diagram) {
  const part = (title, content) => h(".part", {}, h("h3", {}, title), content);
  const element = card(
    "rail",
    part("At the point x", selectionPanel(store, dataView2)),
    part("Highest peaks", peaksPanel(store)),
    part("Lines", linesPanel(store)),
    part("Persistence diagram", diagram.element)
  );
  return { element };
}

// assets/views/status.js
var duration = (seconds) => seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
function statusView(store, counted = false) {
  const [stage, bar] = [h("span"), h("progress")];
  const cancel = store.state.live && button("Cancel", store.state.help.cancel, () => store.send({ action: "cancel" }));
  const element = h(".status", { role: "status", hidden: true }, bar, stage, cancel);
  store.watch(["status"], ({ status }) => {
    element.hidden = !status;
    if (!status) return;
    const doing = counted && status.total ? `${status.stage}: ${status.done} of ${status.total}` : status.stage;
    stage.textContent = stage.title = status.left ? `${doing} · about ${duration(status.left)} left` : doing;
    if (status.total) Object.assign(bar, { max: status.total, value: status.done });
    else bar.removeAttribute("value");
  });
  return { element };
}
function noticesView(store) {
  const [problem, notes] = [h(".error", { role: "alert", hidden: true }), h(".notes")];
  store.watch(["error"], ({ error, help, studies }) => {
    problem.hidden = !error;
    if (!error) return;
    const back = error.undo && button("Go back", help.undo, () => store.send({ action: "cancel" }));
    const cap = error.cap && button(`Set max scale to ${error.cap.value}`, help.offer, () => store.ask({ [error.cap.name]: error.cap.value }));
    fill(problem, h("span", {}, error.text, error.undo && h("span.hint", {}, ` On screen is the last good view, of ${studies[0].name}.`)), h(".actions", {}, cap, back || button("Dismiss", help.dismiss, () => store.update({ error: null }))));
  });
  store.watch(["studies"], ({ studies, precomputed }) => {
    const own = studies.flatMap(({ notes: notes2 }, i) => notes2.map((note) => studies.length > 1 ? `${"AB"[i]}: ${note}` : note));
    const { guide, noData } = studies[0];
    const bare = !studies.some((study) => study.data) && noData;
    fill(notes, (guide || bare) && h("span.guide", {}, guide || bare), [precomputed, ...own].map((note) => note && h("span.note", {}, note)));
  });
  return { element: h(".notices", {}, problem, notes) };
}

// assets/store.js
var SELDOM_MS = 120;
var SLOW_MS = 300;
var SLOW_PAINT_MS = 100;
var REST_MS = 1200;
function text(name, value) {
  if (value === null) return "";
  if (typeof value === "string") return value;
  if (name === "zoom") return value.map((side) => side.join(":")).join(",");
  if (name === "pinned") return value.map((line) => [line.point, line.weights].filter(Boolean).join("@")).join(";");
  return String(value);
}
function standard(value) {
  if (ArrayBuffer.isView(value) && value.shape) {
    return new globalThis[value[Symbol.toStringTag]](value.buffer, value.byteOffset, value.length);
  }
  if (Array.isArray(value)) return value.map(standard);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, standard(part)]));
}
var Store = class {
  state = { pinned: [], barcodes: [], point: null, shown: 1, side: 0, layout: "one", layer: "landscape" };
  #watchers = [];
  #changed = /* @__PURE__ */ new Set();
  #sent = 0;
  #done = -1;
  #waiting = null;
  #asked = NaN;
  #answered = NaN;
  #resting;
  #owed = false;
  // whether the details of the frame were put off
  constructor(send) {
    this.send = send;
  }
  // Calls `draw(state)` once after any of `names` change. What it changes is seen by later watchers.
  watch(names, draw) {
    this.#watchers.push({ names, draw });
  }
  // As `watch`, for the views that can wait while a machine is too slow to keep up with the slider.
  watchAtLeisure(names, draw) {
    this.watch([...names, "hurried"], (state) => state.hurried || draw(state));
  }
  // `draw`, but during a drag only a few times a second, which leaves the frames to the line and its barcode.
  seldom(draw) {
    let timer = null;
    return (state) => {
      if (state.dragging) return void (timer ??= setTimeout(() => (timer = null, draw(state)), SELDOM_MS));
      clearTimeout(timer);
      timer = null;
      draw(state);
    };
  }
  // A slow answer to the slider puts the page in a hurry, which ends once the slider rests.
  #hurryIfSlow() {
    const now = performance.now();
    const slow = now - this.#asked > SLOW_MS || now - this.#answered > SLOW_PAINT_MS;
    if (slow && !this.state.hurried) this.update({ hurried: true });
  }
  painted(drawn) {
    this.#hurryIfSlow();
    this.#asked = this.#answered = NaN;
    this.update({ drawn });
    if (this.state.hurried) this.#awaitRest();
  }
  #awaitRest() {
    clearTimeout(this.#resting);
    const check = () => {
      const { busy, frame, drawn } = this.state;
      if (busy || frame !== drawn) return this.#awaitRest();
      this.update({ hurried: false });
      if (this.#owed) this.ask({});
    };
    this.#resting = setTimeout(check, REST_MS);
  }
  update(values) {
    if (!this.#changed.size) queueMicrotask(() => this.#flush());
    Object.assign(this.state, values);
    for (const name of Object.keys(values)) this.#changed.add(name);
  }
  #flush() {
    try {
      for (const { names, draw } of this.#watchers) {
        if (names.some((name) => this.#changed.has(name))) draw(this.state);
      }
    } finally {
      this.#changed.clear();
    }
  }
  // Where a line may go: anywhere, unless a report carries precomputed lines.
  allowed(point) {
    const { precomputed, barcodes, studies } = this.state;
    return precomputed ? snapped(point, barcodes, studies[0].signs) : point;
  }
  // A change that the page can show at once.
  set(values) {
    this.update(values);
    this.ask(values);
  }
  // In a hurry, a slider that is let go asks for its frame alone, and for the details once it rests.
  slide(values, moving) {
    this.ask(values, moving, moving || Boolean(this.state.hurried));
  }
  // While a slider is moving, one request is under way and only the newest waits behind it.
  ask(values, moving = false, brief = moving) {
    this.#waiting = { ...this.#waiting, ...values };
    if (moving && this.#done < this.#sent) return;
    const texts = Object.entries(this.#waiting).map(([name, value]) => [name, text(name, value)]);
    if ("weights" in this.#waiting) this.#asked ||= performance.now();
    this.#waiting = null;
    this.#owed = brief && !moving;
    this.update({ busy: true });
    this.send({ action: "change", values: Object.fromEntries(texts), moving, brief, serial: ++this.#sent });
  }
  receive(message) {
    const { done = -1, view, ...values } = standard(message);
    this.#done = Math.max(this.#done, done);
    if (values.frame && this.#asked) this.#answered ||= performance.now();
    if (values.frame) this.#hurryIfSlow();
    else if (done === this.#sent) this.#asked = NaN;
    if (view && this.#done === this.#sent && !this.state.dragging) {
      const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(this.state[name]);
      Object.assign(values, Object.fromEntries(Object.entries(view).filter(differs)));
    }
    this.update({ ...values, busy: this.#done < this.#sent });
    if (this.#waiting) this.ask({}, true);
  }
};

// assets/views/surface.js
var HEIGHT = 0.5;
var MOST_NODES = 151;
var HOME = { azimuth: -0.55, elevation: 0.55 };
function camera({ azimuth, elevation }, width, height, floor) {
  const [ca, sa, ce, se] = [Math.cos(azimuth), Math.sin(azimuth), Math.cos(elevation), Math.sin(elevation)];
  const size = Math.max(1, Math.min((width - 76) / Math.SQRT2, (height - 58) / (Math.SQRT2 * se + HEIGHT * ce * 0.8)));
  const middle = floor + HEIGHT * 0.42;
  return (u, v, z) => {
    const [across, away] = [(u - 0.5) * ca - (v - 0.5) * sa, (u - 0.5) * sa + (v - 0.5) * ca];
    return [width / 2 + 8 + size * across, height / 2 - 12 - size * (away * se + (z - middle) * ce), away * ce - z * se];
  };
}
function fillTriangle({ width, height, pixels, depths, colours }, vertices, a, b, c) {
  const ax = vertices[a], ay = vertices[a + 1];
  const bx = vertices[b] - ax, by = vertices[b + 1] - ay, cx = vertices[c] - ax, cy = vertices[c + 1] - ay;
  const area = bx * cy - cx * by;
  const right = Math.min(width - 1, Math.floor(ax + Math.max(0, bx, cx)));
  const bottom = Math.min(height - 1, Math.floor(ay + Math.max(0, by, cy)));
  for (let y = Math.max(0, Math.ceil(ay + Math.min(0, by, cy))); y <= bottom; y++) {
    for (let x = Math.max(0, Math.ceil(ax + Math.min(0, bx, cx))); x <= right; x++) {
      const s = ((x - ax) * cy - cx * (y - ay)) / area, t = (bx * (y - ay) - (x - ax) * by) / area, r = 1 - s - t;
      if (!(s >= -1e-4 && t >= -1e-4 && r >= -1e-4)) continue;
      const depth = r * vertices[a + 2] + s * vertices[b + 2] + t * vertices[c + 2];
      if (depth >= depths[y * width + x]) continue;
      depths[y * width + x] = depth;
      const colour = colours[r * vertices[a + 3] + s * vertices[b + 3] + t * vertices[c + 3] + 0.5 | 0];
      const light = r * vertices[a + 4] + s * vertices[b + 4] + t * vertices[c + 4] | 0;
      const redAndBlue = (colour & 16711935) * light >>> 8 & 16711935;
      pixels[y * width + x] = 4278190080 | redAndBlue | (colour & 65280) * light >>> 8 & 65280;
    }
  }
}
function relief({ values, scale }, [nx, ny]) {
  const span = scale.high - scale.low;
  const floor = scale.signed ? -HEIGHT / 2 : 0;
  const level = (u, v) => {
    const x = clamp(u, 0, 1) * (nx - 1), y = clamp(v, 0, 1) * (ny - 1);
    const i = Math.min(x | 0, nx - 2), j = Math.min(y | 0, ny - 2), at = i * ny + j;
    const near = values[at] + (y - j) * (values[at + 1] - values[at]);
    const far = values[at + ny] + (y - j) * (values[at + ny + 1] - values[at + ny]);
    return span > 0 ? (near + (x - i) * (far - near)) / span * HEIGHT : 0;
  };
  return { level, floor };
}
function paintSurface(canvas, ratio, project, { level, floor }, shape, palette, azimuth) {
  const { width, height } = canvas;
  const picture = new ImageData(width, height);
  const depths = new Float32Array(width * height).fill(Infinity);
  const target = { width, height, depths, pixels: new Uint32Array(picture.data.buffer), colours: packed(palette) };
  const [nx, ny] = shape.map((count) => Math.min(count, MOST_NODES));
  const [du, dv] = [1 / (nx - 1), 1 / (ny - 1)];
  const [lu, lv] = [-0.6 * Math.cos(azimuth - 0.7), 0.6 * Math.sin(azimuth - 0.7)];
  const vertices = new Float32Array(nx * ny * 5);
  for (let i = 0, at = 0; i < nx; i++) {
    for (let j = 0; j < ny; j++, at += 5) {
      const [u, v] = [i * du, j * dv];
      const z = level(u, v);
      const su = (level(u + du, v) - level(u - du, v)) / (2 * du), sv = (level(u, v + dv) - level(u, v - dv)) / (2 * dv);
      const [x, y, depth] = project(u, v, z);
      vertices[at] = x * ratio;
      vertices[at + 1] = y * ratio;
      vertices[at + 2] = depth;
      vertices[at + 3] = clamp((z - floor) / HEIGHT, 0, 1) * (palette.length - 1);
      vertices[at + 4] = 255 * clamp(0.74 + 0.32 * (0.8 - su * lu - sv * lv) / Math.sqrt(1 + su * su + sv * sv), 0, 1);
    }
  }
  for (let i = 0; i < nx - 1; i++) {
    for (let j = 0; j < ny - 1; j++) {
      const corner = (i * ny + j) * 5;
      fillTriangle(target, vertices, corner, corner + ny * 5, corner + ny * 5 + 5);
      fillTriangle(target, vertices, corner, corner + ny * 5 + 5, corner + 5);
    }
  }
  canvas.getContext("2d").putImageData(picture, 0, 0);
  return (x, y) => depths[Math.round(y * ratio) * width + Math.round(x * ratio)];
}
function ticks([low, high], count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return step > 0 ? Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step) : [0];
}
function stroke(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  context.stroke();
}
function paintAxes(context, project, floor, sides, labels, scale, theme) {
  Object.assign(context, { strokeStyle: "#c9d0d8", lineWidth: 1, textAlign: "center", textBaseline: "middle" });
  const write = (text2, [x2, y2], angle, colour, size) => {
    context.save();
    Object.assign(context, { fillStyle: colour, font: `${size}px ${theme.font}` });
    context.translate(x2, y2);
    context.rotate(angle);
    context.fillText(text2, 0, 0, 220);
    context.restore();
  };
  const corners = [[0, 0], [1, 0], [1, 1], [0, 1]];
  stroke(context, [...corners, corners[0]].map(([u2, v2]) => project(u2, v2, floor)));
  sides.forEach(([low, high], axis) => {
    const on = (along2, across) => axis ? project(across, along2, floor) : project(along2, across, floor);
    const near = on(0.5, 0)[1] > on(0.5, 1)[1] ? 0 : 1;
    const [from, to] = [on(0, near), on(1, near)];
    const angle = Math.atan((to[1] - from[1]) / (to[0] - from[0]));
    const outward = Math.sign(Math.cos(angle) * (on(0.5, near)[1] - on(0.5, 0.5)[1]) - Math.sin(angle) * (on(0.5, near)[0] - on(0.5, 0.5)[0]));
    const out = ([x2, y2], pixels) => [x2 - outward * pixels * Math.sin(angle), y2 + outward * pixels * Math.cos(angle)];
    for (const tick of ticks([low, high], Math.hypot(to[0] - from[0], to[1] - from[1]) > 170 ? 4 : 3)) {
      const place = on((tick - low) / (high - low), near);
      stroke(context, [place, out(place, 4)]);
      write(number(tick, 6), out(place, 13), angle, theme.muted, 11);
    }
    write(labels[axis], out(on(0.5, near), 29), angle, theme.ink, 12);
  });
  const [u, v] = corners.reduce((a, b) => project(...b, 0)[0] < project(...a, 0)[0] ? b : a);
  stroke(context, [project(u, v, floor), project(u, v, floor + HEIGHT)]);
  const [x, y] = project(u, v, floor + HEIGHT);
  write(scale.name, [x, y - 12], 0, theme.ink, 12);
  context.textAlign = "right";
  for (const tick of ticks([scale.low, scale.high], 3)) {
    const [x2, y2] = project(u, v, tick / (scale.high - scale.low || 1) * HEIGHT);
    stroke(context, [[x2, y2], [x2 - 4, y2]]);
    if (tick !== scale.low) write(number(tick), [x2 - 6, y2], 0, theme.muted, 11);
  }
}
function paintLines(context, { project, level, depthAt }, { frame, lines, studies }) {
  const { signs } = studies[0];
  const onSurface = (point) => {
    const [u, v] = frame.pair.map((axis) => (point[axis] - frame.box[axis][0]) / (frame.box[axis][1] - frame.box[axis][0]));
    const [x, y, depth] = project(u, v, level(u, v));
    return u >= -1e-9 && u <= 1 + 1e-9 && v >= -1e-9 && v <= 1 + 1e-9 && !(depth > depthAt(x, y + 1) + 0.06) ? [x, y] : null;
  };
  for (const line of lines.filter((line2, i) => i === 0 || line2.pin !== void 0)) {
    const [enter2, leave] = passage(line, signs, frame.box, frame.pair);
    const path = new Path2D();
    for (let i = 0, down = false; i <= 60 && enter2 < leave; i++) {
      const place2 = onSurface(along(line, signs, enter2 + (leave - enter2) * i / 60));
      if (place2) down ? path.lineTo(...place2) : path.moveTo(...place2);
      down = Boolean(place2);
    }
    const place = onSurface(line.point);
    if (place) {
      path.moveTo(place[0] + 2, place[1]);
      path.arc(...place, 2, 0, 7);
    }
    for (const [strokeStyle, lineWidth] of [["#ffffffa0", 3.5], [line.colour, 1.5]]) {
      Object.assign(context, { strokeStyle, lineWidth, lineJoin: "round" }).stroke(path);
    }
  }
}
function surfaceView(store) {
  const [axes, hills, marks] = [h("canvas"), h("canvas"), h("canvas")];
  const stage = h(".stage", { role: "img", ariaLabel: "The landscape as a surface" }, axes, hills, marks);
  const [title, hint] = [h("h2", {}, "Surface"), h("span.hint.push")];
  const element = card("surface", h("header", {}, title, hint), h(".body", {}, stage));
  const view = { element, angles: HOME };
  let scene, timer;
  const cleared = (canvas, ratio) => {
    const [width, height] = [stage.clientWidth, stage.clientHeight].map((side) => Math.ceil(side * ratio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.reset();
    context.scale(ratio, ratio);
    return context;
  };
  const drawLines = () => scene?.frame === store.state.frame && paintLines(cleared(marks, devicePixelRatio), scene, store.state);
  const draw = (ratio) => {
    const { fields, frame, studies, theme } = store.state;
    if (!fields || !stage.clientWidth || !stage.clientHeight) return;
    const { scale, k } = fields.surface;
    const heights = relief(fields.surface, frame.shape);
    const project = camera(view.angles, stage.clientWidth, stage.clientHeight, heights.floor);
    const [sides, labels] = [frame.box, studies[0].labels].map((all) => frame.pair.map((axis) => all[axis]));
    title.textContent = frame.difference ? `Difference, k = ${k}` : `Surface, k = ${k}`;
    hint.textContent = isLimited(store.state, k) ? "limited by max_scale" : "Drag to turn";
    paintAxes(cleared(axes, devicePixelRatio), project, heights.floor, sides, labels, scale, theme);
    cleared(hills, ratio);
    const depthAt = paintSurface(hills, ratio, project, heights, frame.shape, scale.palette, view.angles.azimuth);
    scene = { project, depthAt, level: heights.level, frame };
    view.field = fields.surface;
    drawLines();
  };
  const redraw = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      draw(1);
      timer = setTimeout(() => draw(2), REST_MS);
    }, delay);
  };
  store.watchAtLeisure(["fields", "drawn"], ({ frame, drawn }) => frame === drawn && redraw(0));
  store.watchAtLeisure(["lines"], store.seldom(drawLines));
  new ResizeObserver(() => redraw(0)).observe(stage);
  onDrag(stage, (down) => {
    const { azimuth, elevation } = view.angles;
    const move = ({ clientX, clientY }) => {
      const tilted = clamp(elevation + (clientY - down.clientY) / 150, 0.05, Math.PI / 2);
      view.angles = { azimuth: azimuth + (clientX - down.clientX) / 150, elevation: tilted };
      redraw(0);
    };
    return { move };
  });
  stage.addEventListener("dblclick", () => {
    view.angles = HOME;
    redraw(0);
  });
  return view;
}

// assets/views/weights.js
var DECADES = 2;
var normalised = (weights) => weights.map((weight) => weight / Math.max(...weights));
var same = (a, b) => a.length === b.length && a.every((x, i) => Math.abs(x - b[i]) <= 1e-9 * x);
function slider(name, help, [min, max], step, moved) {
  const input = h("input", { type: "range", name, title: help, ariaLabel: name, min, max, step });
  input.addEventListener("input", () => moved(Number(input.value), "moving"));
  input.addEventListener("change", () => moved(Number(input.value), "released"));
  return input;
}
function weightsView(store) {
  const [sliders, presets, levels, slices] = [h(".sliders"), h(".presets"), h(".segments"), h(".slices")];
  const element = h(".card.strip", {}, h(".row", {}, sliders, presets, levels), slices);
  const { help } = store.state;
  let inputs = [], readouts = [], typed, built, raw = [];
  const positions = (weights) => (weights.length === 2 ? [weights[0] / weights[1]] : weights).map(Math.log10);
  const showWeights = (weights) => {
    const shown = normalised(weights);
    if (typed.getRootNode().activeElement !== typed) typed.value = shown.map((weight) => number(weight).replace("−", "-")).join(", ");
    readouts.forEach((readout, i) => readout.textContent = number(shown.length === 2 ? shown[0] / shown[1] : shown[i]));
  };
  const build = ({ frame, studies, precomputed }) => {
    const live = studies.every((study) => study.presentation);
    const move = (i) => (position2, phase) => {
      raw = raw.length === 2 ? [10 ** position2, 1] : raw.with(i, 10 ** position2);
      showWeights(raw);
      if (live) store.slide({ weights: normalised(raw) }, phase === "moving");
      else if (phase === "released") store.ask({ weights: normalised(raw) });
    };
    const names = frame.fit.length === 2 ? ["w₁ / w₂"] : studies[0].names;
    inputs = positions(frame.fit).map((fit, i) => {
      const now = positions(frame.weights)[i];
      const range = [Math.min(fit - DECADES, 0, now), frame.fit.length === 2 ? Math.max(fit + DECADES, 0, now) : 1];
      return slider(frame.fit.length === 2 ? "weight" : `weight ${i + 1}`, help.slider, range, "any", move(i));
    });
    readouts = inputs.map(() => h("output"));
    typed = textInput("weights", help.weights, "", "fit", (weights) => store.ask({ weights }));
    typed.ariaLabel = "Weights";
    for (const input of [...inputs, typed]) input.disabled = Boolean(precomputed);
    fill(sliders, h("h2", {}, "Weights"), inputs.map((input, i) => h("label.slider", {}, h("span", { title: names[i] }, names[i]), input, readouts[i])), typed);
    raw = [];
  };
  store.watch(["frame", "busy"], (state) => {
    const { frame, studies, busy, precomputed } = state;
    if (!frame) return;
    const outside = positions(frame.weights).some((at, i) => !(at >= inputs[i]?.min - 1e-9 && at <= Number(inputs[i]?.max) + 1e-9));
    if (built?.studies !== studies || !same(built.fit, frame.fit) || outside) build(state);
    built = { studies, fit: frame.fit };
    if (!raw.length || !busy && !same(normalised(raw), frame.weights)) {
      raw = [...frame.weights];
      positions(raw).forEach((position2, i) => inputs[i].value = position2);
      showWeights(raw);
    }
    const ones = frame.weights.map(() => 1);
    const pressed = [same(frame.weights, frame.fit), same(frame.weights, ones)];
    if (presets.dataset.pressed === String([pressed, ones])) return;
    presets.dataset.pressed = [pressed, ones];
    if (precomputed) return;
    fill(
      presets,
      button("Fit box", help.fit, () => store.ask({ weights: "fit" }), pressed[0]),
      button(`(${ones.join(", ")})`, help.ones, () => store.ask({ weights: ones }), pressed[1])
    );
  });
  store.watch(["frame", "shown", "layout"], ({ frame, shown, layout }) => {
    if (!frame || levels.dataset.shown === String([frame.k, shown, layout])) return;
    levels.dataset.shown = [frame.k, shown, layout];
    const ks = Array.from({ length: frame.k }, (_, i) => String(i + 1));
    const choose = (k) => store.set({ shown: Number(k), layout: "one", layer: "landscape" });
    const each = ks.length > 6 ? select("shown", help.shown, ks.map((k) => [k, k]), String(shown), choose) : ks.map((k) => button(k, help.shown, () => choose(k), layout === "one" && Number(k) === shown));
    const all = () => store.set({ layout: layout === "all" ? "one" : "all", layer: "landscape" });
    fill(levels, h("h2", {}, "k"), each, frame.k > 1 && button("All", help.layout, all, layout === "all"));
  });
  store.watch(["frame"], ({ frame, studies, precomputed }) => {
    const { names, labels } = studies[0];
    const others = names.map((_, axis) => axis).filter((axis) => !frame.pair.includes(axis));
    const pairs = names.flatMap((first, a) => names.slice(a + 1).map((second, i) => [`${a},${a + 1 + i}`, `${first} × ${second}`]));
    const cut = (axis) => {
      const readout = h("output", {}, number(frame.box[axis][0]));
      const input = slider(`slice ${axis + 1}`, help.slice, frame.home[axis], "any", (value, phase) => {
        readout.textContent = number(value);
        if (phase === "released") store.set({ point: store.state.point.with(axis, value) });
      });
      Object.assign(input, { value: frame.box[axis][0], disabled: Boolean(precomputed) });
      return h("label.slider", {}, h("span", { title: labels[axis] }, `at ${labels[axis]}`), input, readout);
    };
    const choice = select("pair", help.pair, pairs, String(frame.pair), (pair) => store.ask({ pair, zoom: null }));
    choice.disabled = Boolean(precomputed);
    if (others.length || slices.children.length) fill(slices, others.length > 0 && [h("h2", {}, "Axes"), choice, others.map(cut)]);
  });
  return { element };
}

// assets/page.js
function page(store, { side, tabs, actions }) {
  followFields(store);
  followLines(store);
  const [heatmap, data, surface, bars] = [heatmapView, dataView, surfaceView, barsView].map((view) => view(store));
  const rail = railView(store, data, bars.diagram);
  const panels = h(".panels", {}, [data, heatmap, surface, bars, rail].map((view) => view.element));
  const stage = h(".instrument", {}, weightsView(store).element, panels);
  const explore = h(".explore", {}, side, h("main", {}, noticesView(store).element, stage));
  const bar = h("header.top", {}, h("h1", {}, h("span.mark"), "Landscape Explorer"), tabs, statusView(store).element, h(".actions.push", {}, actions));
  const element = h(".explorer", {}, bar, explore);
  store.watch(["fields"], ({ fields }) => panels.dataset.tiles = fields.tiles.length > 3 ? "many" : fields.tiles.length);
  store.watch(["studies"], ({ studies }) => panels.classList.toggle("bare", !studies.some((study) => study.data)));
  let built;
  store.watch(["drawn"], () => {
    built ??= new Promise((resolve) => setTimeout(resolve)).then(() => Promise.all([data.show(), bars.show()])).then(() => store.update({ ready: true }));
  });
  store.watch(["busy", "frame", "drawn", "ready", "status", "loading", "unfinished", "hurried"], ({ busy, frame, drawn, ready, status, loading, unfinished, hurried }) => {
    panels.classList.toggle("hurried", Boolean(hurried));
    stage.inert = Boolean(loading) || !frame;
    stage.classList.toggle("blank", !frame);
    element.dataset.state = busy || status || unfinished || hurried || frame && (frame !== drawn || !ready) ? "busy" : "idle";
  });
  store.watch(["drawn"], ({ drawn }) => dispatchEvent(new CustomEvent("landscape-drawn", { detail: drawn })));
  window.landscapeExplorer = { element, store, state: store.state, heatmap, data, surface, bars };
  return { element, explore };
}

// assets/upload.js
var INVITATION = "Drop files here, or browse";
function put(file, address, progressed) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `${address}&name=${encodeURIComponent(file.name)}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => progressed(event.loaded / event.total);
    request.onloadend = () => resolve(request.response);
    request.send(file);
  });
}
async function upload(file, address, progressed) {
  const refusal = await fetch(`${address}&size=${file.size}`).then((answer2) => answer2.json()).catch(() => null);
  const answer = !refusal || refusal.error ? refusal : await put(file, address, progressed);
  return answer ?? { error: "The upload did not get through. Reload the page, and try again." };
}
function expiry(seconds) {
  const when = new Date(1e3 * seconds);
  return `kept until ${when.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}`;
}
function uploadView(store, send) {
  const { help, visit } = store.state;
  const input = h("input", { type: "file", multiple: true, onchange: () => take([...input.files ?? []]) });
  const [words, bar] = [h("span", {}, INVITATION), h("progress", { max: 1, hidden: true })];
  const complaint = h("p.error", { role: "alert", hidden: true });
  const remark = h("p.hint", { role: "status", hidden: true });
  const [summary, list] = [h("summary", { title: help.uploads }), h("ul")];
  const all = button("Remove my uploads", help.remove, () => send({ action: "remove_uploads" }));
  const kept = h(".uploads", { hidden: true }, h("details", {}, summary, list), all);
  const zone = h("label.drop", { title: help.drop }, input, words, bar);
  async function take(files) {
    const [keys, errors, renamed] = (
      /** @type {string[][]} */
      [[], [], []]
    );
    for (const [i, file] of files.entries()) {
      const { key, name, error } = await upload(file, `upload?visit=${visit}`, (share) => {
        Object.assign(bar, { hidden: false, value: (i + share) / files.length });
        words.textContent = `Uploading, ${Math.floor(100 * bar.value)}%`;
      });
      if (key) keys.push(key);
      else errors.push(files.length > 1 ? `${file.name}: ${error}` : `${error}`);
      if (key && name !== file.name) renamed.push(`This ${file.name} is kept as ${name}.`);
    }
    if (keys.length) send({ action: "uploaded", keys });
    Object.assign(complaint, { hidden: !errors.length, textContent: errors.join(" ") });
    Object.assign(remark, { hidden: !renamed.length, textContent: renamed.join(" ") });
    bar.hidden = true;
    words.textContent = INVITATION;
    input.value = "";
  }
  addEventListener("click", () => {
    remark.hidden = true;
  });
  store.watch(["uploads"], ({ uploads }) => {
    kept.hidden = !uploads.length;
    summary.textContent = `${uploads.length} ${uploads.length === 1 ? "upload" : "uploads"}`;
    const rows = uploads.map(({ key, name, expires }) => {
      const remove = button("×", help.remove_one, () => send({ action: "remove_uploads", key }));
      remove.ariaLabel = `Remove ${name}`;
      return h("li", {}, h("span", {}, name, h("small", {}, expiry(expires))), remove);
    });
    fill(list, rows);
  });
  return { element: h(".upload", {}, zone, complaint, remark, kept), take };
}
function takeDrops(page2, take) {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    page2.classList.add("dropping");
  });
  addEventListener("dragleave", () => page2.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    page2.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

// assets/views/form.js
var MANY_CHOICES = 6;
var LONG_CHOICE = 32;
var quoted = (name) => /[",]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
function onNews() {
  let last = "";
  return (key, draw) => {
    if (last !== JSON.stringify(key)) draw();
    last = JSON.stringify(key);
  };
}
var CONTROLS = {
  text(name, change) {
    let typing = false;
    const element = h("input.input", { name, spellcheck: false, autocomplete: "off" });
    element.addEventListener("input", () => {
      typing = true;
    });
    element.addEventListener("blur", () => {
      typing = false;
    });
    element.addEventListener("change", () => {
      typing = false;
      change(element.value);
    });
    const update = ({ value, placeholder = "" }) => {
      element.placeholder = placeholder;
      if (!typing && element.value !== value) element.value = value;
    };
    return { element, update };
  },
  select(name, change) {
    const [element, news] = [h("select.input", { name, onchange: () => change(element.value) }), onNews()];
    const update = ({ options = [], value }) => {
      const choices = () => options.map(([key, label, disabled]) => h("option", { value: key, disabled }, label));
      news(options, () => fill(element, choices()));
      element.value = value;
    };
    return { element, update };
  },
  check(name, change) {
    let texts = ["false", "true"];
    const onchange = () => change(texts[Number(element.checked)]);
    const element = h("input", { type: "checkbox", name, onchange });
    const update = ({ options, value }) => {
      texts = options?.map(([key]) => key) ?? texts;
      element.checked = value === texts[1];
    };
    return { element, update };
  },
  // Unless it is instant, choices are applied together, since each step on the way could be long work.
  checklist(name, change) {
    let order = [];
    const [summary, choices, actions] = [h("summary.input", { name }), h(".choices"), h(".actions")];
    const [element, news] = [h("details.checklist", {}, summary, choices, actions), onNews()];
    const send = () => change(order.map(quoted).join(","));
    const apply = () => {
      element.open = false;
      send();
    };
    const update = ({ options = [], chosen = [], value, instant, help }) => {
      summary.textContent = value;
      const choose = (keys) => {
        order = keys;
        for (const box of choices.querySelectorAll("input")) box.checked = keys.includes(box.value);
      };
      const edit = (keys) => {
        choose(keys);
        if (instant) send();
      };
      const toggle = (key) => edit(order.includes(key) ? order.filter((each) => each !== key) : [...order, key]);
      news(options, () => {
        const box = (key) => h("input", { type: "checkbox", value: key, onchange: () => toggle(key) });
        fill(
          choices,
          options.map(([key, label]) => h("label.check", {}, box(key), label))
        );
        const all = button("Tick all", help, () => edit(options.map(([key]) => key)));
        const none = button("Tick none", help, () => edit([]));
        fill(actions, instant ? options.length > MANY_CHOICES && [all, none] : button("Apply", help, apply));
        choose(chosen);
      });
      if (!element.open) choose(chosen);
    };
    return { element, update };
  },
  segments(_, change) {
    const [element, news] = [h(".segments"), onNews()];
    const update = ({ options = [], value, help }) => {
      const buttons = () => options.map(([key, label]) => button(label, help, () => change(key), key === value));
      news([options, value], () => fill(element, buttons()));
    };
    return { element, update };
  }
};
function labelled(store, field2) {
  let current = field2;
  const change = (text2) => store.ask({ ...current.also, [current.name]: text2 });
  const [control, label] = [CONTROLS[field2.kind](field2.id ?? field2.name, change), h("span")];
  const [isCheck, whole] = [field2.kind === "check", h("small")];
  const element = isCheck ? h("label.check", {}, control.element, label) : h(".field", {}, label, control.element, whole);
  const update = (next) => {
    current = next;
    label.textContent = next.label;
    label.hidden = !next.label;
    element.title = next.help;
    element.classList.toggle("wide", isCheck || Boolean(next.wide));
    element.classList.toggle("wanted", Boolean(next.wanted));
    control.element.ariaLabel = next.label || next.help;
    const choice = next.options?.find(([key]) => key === next.value)?.[1] ?? "";
    whole.textContent = choice;
    whole.hidden = choice.length <= LONG_CHOICE || next.value.startsWith("sample:");
    control.update(next);
  };
  return { element, update };
}
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}
function fieldsView(store, selector = ".fields") {
  const element = h(selector);
  let controls = /* @__PURE__ */ new Map();
  const show = (items) => {
    const before = controls;
    controls = /* @__PURE__ */ new Map();
    for (const item of items) {
      const isTitle = typeof item === "string";
      const key = isTitle ? item : `${item.kind} ${item.id ?? item.name}`;
      const made = () => isTitle ? { element: h("h3.wide", {}, item), update() {
      } } : labelled(store, item);
      const control = before.get(key) ?? made();
      if (!isTitle) control.update(item);
      controls.set(key, control);
    }
    arrange(
      element,
      [...controls.values()].map((control) => control.element)
    );
  };
  return { element, show };
}
function formView(store, uploader) {
  const [top, rest] = [fieldsView(store), fieldsView(store)];
  const element = h("aside.side", {}, top.element, uploader, h(".sections", {}, rest.element));
  store.watch(["form"], ({ form: [first, ...others] }) => {
    top.show(first.fields);
    rest.show(others.flatMap(({ title, fields }) => title ? [title, ...fields] : fields));
  });
  return { element };
}

// assets/views/groups.js
function groupsView(store, element, uploader, plots) {
  const { help, cohortDownloads } = store.state;
  const compare = button("Compare", help.compare, () => {
    store.send({ action: "compare" });
    store.ask({});
  });
  compare.classList.add("primary");
  const side = formView(store, uploader).element;
  side.append(h(".submit", {}, compare));
  const [problem, remark] = [h(".error", { role: "alert", hidden: true }), h("p.remark", { role: "status" })];
  const toolbar = fieldsView(store, ".choosers");
  const downloads = cohortDownloads.map(
    ([what, label, about]) => button(label, about, () => store.send({ action: "download", what }))
  );
  const bar = h(".toolbar", { hidden: true }, toolbar.element, h(".actions.push", {}, downloads));
  const results = h(".results", {}, bar, plots);
  const notices = h(".notices.cohort-status", {}, statusView(store, true).element, problem, remark);
  fill(element, side, h("main", {}, notices, results));
  store.watch(["toolbar"], (state) => {
    bar.hidden = !state.toolbar.length;
    toolbar.show(state.toolbar);
  });
  store.watch(["stale"], ({ stale }) => results.classList.toggle("stale", stale));
  store.watch(["remark", "error"], (state) => {
    remark.textContent = state.remark;
    remark.hidden = !state.remark;
    problem.hidden = !state.error;
    const cap = state.error?.cap;
    const offer = cap && button(`Set max scale to ${cap.value}`, help.offer, () => {
      store.ask({ [cap.name]: cap.value });
      compare.click();
    });
    fill(problem, h("span", {}, state.error?.text), h(".actions", {}, offer));
  });
  store.watch(["busy", "unfinished"], ({ busy, unfinished }) => {
    element.dataset.state = busy || unfinished ? "busy" : "idle";
  });
}

// assets/live.js
var VIEWS = [
  ["explore", "Explore"],
  ["groups", "Compare groups"]
];
var ADDRESS_MS = 100;
function codeDialog(store) {
  const [code, said] = [h("pre"), h("span.hint")];
  const close2 = button("Close", "Return to the dashboard.", () => dialog.close());
  const actions = h(".actions", {}, said, h("span.push"), close2);
  const dialog = h("dialog.card", {}, h("h2", {}, "The same arrays in Python"), code, actions);
  store.watch(["code"], async (state) => {
    code.textContent = state.code;
    dialog.showModal();
    try {
      await navigator.clipboard.writeText(state.code);
      said.textContent = "Copied to the clipboard.";
    } catch {
      said.textContent = "Select the code and copy it: this browser keeps its clipboard closed.";
    }
  });
  return dialog;
}
function downloadMenu(store) {
  const items = store.state.downloads.map(
    ([what, label, help]) => button(label, help, () => {
      menu.open = false;
      store.send({ action: "download", what });
    })
  );
  const summary = h("summary.button", { title: store.state.help.download }, "Download");
  const menu = h("details.menu", {}, summary, h(".card", {}, items));
  addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(menu)) menu.open = false;
  });
  return menu;
}
function keepAddress({ explore, groups }) {
  const opened = [...new URLSearchParams(location.search)].filter(([name]) => name !== "token");
  const part = (ofGroups) => String(
    new URLSearchParams(
      opened.filter(([name]) => name !== "view" && name.startsWith("groups.") === ofGroups)
    )
  );
  const write = () => {
    const view = explore.state.tab === "groups" ? "view=groups" : "";
    const parts = [view, explore.state.query ?? part(false), groups.state.query ?? part(true)];
    history.replaceState(null, "", `?${parts.filter(Boolean).join("&")}`);
  };
  let timer = 0;
  for (const store of [explore, groups]) {
    store.watch(["query", "tab"], () => {
      clearTimeout(timer);
      timer = setTimeout(write, ADDRESS_MS);
    });
  }
  write();
}
function render({ model: model2 }) {
  const { help, served, user, takesUploads } = model2.config;
  const storeOf = (view) => {
    const store2 = new Store((message) => model2.send_msg({ view, message }));
    Object.assign(store2.state, model2.config, { live: true });
    store2.watch(["file"], ({ file }) => save(file.name, file.content));
    return store2;
  };
  const stores = { explore: storeOf("explore"), groups: storeOf("groups") };
  const store = stores.explore;
  store.state.tab = served && new URLSearchParams(location.search).get("view") === "groups" ? "groups" : "explore";
  const zone = (view) => takesUploads ? uploadView(store, stores[view].send) : null;
  const zones = { explore: zone("explore"), groups: null };
  const download = (what) => () => store.send({ action: "download", what });
  const report = button("Save report", help.report, download("report"));
  report.classList.add("primary");
  const actions = [button("Copy as Python", help.python, download("python")), downloadMenu(store), report];
  const tabs = h("nav.tabs");
  const side = formView(store, zones.explore?.element ?? null).element;
  const { element, explore } = page(store, { side, tabs, actions });
  const groups = h(".cohort", { hidden: true });
  element.append(groups, codeDialog(store));
  if (user) element.prepend(h("p.account", {}, `${user} · `, h("a", { href: "logout" }, "Sign out")));
  const greeted = /* @__PURE__ */ new Set();
  const greet = (view) => {
    if (greeted.has(view)) return;
    greeted.add(view);
    if (view === "groups") {
      zones.groups = zone(view);
      groupsView(stores.groups, groups, zones.groups?.element ?? null, model2.get_child("results"));
    }
    stores[view].update({ busy: true });
    stores[view].send({ action: "hello" });
  };
  store.watch(["tab"], ({ tab }) => {
    [explore.hidden, groups.hidden] = [tab !== "explore", tab !== "groups"];
    for (const action of actions) action.hidden = explore.hidden;
    fill(
      tabs,
      VIEWS.map(
        ([view, label]) => button(label, help[view], () => store.update({ tab: view }), tab === view)
      )
    );
    greet(tab);
  });
  if (served) {
    keepAddress(stores);
    takeDrops(element, (files) => zones[store.state.tab]?.take(files));
    watchConnection(model2, element, () => {
      for (const [view] of VIEWS) if (greeted.has(view)) stores[view].send({ action: "cancel" });
    });
  }
  model2.on(
    "msg:custom",
    (message) => message.groups ? stores.groups.receive(message.groups) : store.receive(message)
  );
  store.update({ tab: store.state.tab });
  greet("explore");
  return element;
}
export {
  render
};
