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
var pressed = null;
if (globalThis.document) {
  const press = (event) => {
    pressed = event.composedPath()[0].closest?.("button, tr");
    if (pressed?.getRootNode().activeElement?.type === "text") pressed.setPointerCapture(event.pointerId);
  };
  addEventListener("pointerdown", press, true);
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => pressed = null, true);
}
function fill(element, ...children) {
  const focused = element.contains(element.getRootNode().activeElement) && element.getRootNode().activeElement;
  element.owed = (focused?.typing || element.contains(pressed ?? null)) && children;
  if (element.owed) {
    const later = () => setTimeout(() => element.owed && fill(element, ...element.owed));
    if (focused?.typing) for (const name of ["change", "blur"]) focused.addEventListener(name, later, { once: true });
    else for (const name of ["pointerup", "pointercancel"]) addEventListener(name, later, { once: true });
    return;
  }
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (!focused?.name) return;
  [...element.querySelectorAll("[name]")].find((control) => control.name === focused.name)?.focus();
}
function button(label, help, onclick, pressed2) {
  const element = h("button.button", { type: "button", name: label, title: help, onclick }, label);
  if (pressed2 !== void 0) element.setAttribute("aria-pressed", pressed2);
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
var TICK_MS = 1e3;
var PING_TICKS = 2;
var NOTICE_TICKS = 12;
var GRACE_TICKS = 3;
var LONG_GRACE_TICKS = 20;
var RETRY_MS = 1500;
var ANSWER_MS = 4e3;
var NOTICE = "The connection to the server is lost, so what is on screen may be out of date. This page will return to this view when the server is back. ";
var answerOf = (address) => fetch(address, { cache: "no-store", signal: AbortSignal.timeout(ANSWER_MS) }).then((answer) => answer.ok ? answer.json() : null).catch(() => null);
function watchConnection(model2, page2, leaving, isDownloading) {
  const { visit } = model2.config;
  const reload = button("Reload now", "Open this view afresh.", () => location.reload());
  const notice = h("p.error.offline", { role: "alert" }, NOTICE, reload);
  let [closed, asking, outage] = [false, false, false];
  let [silence, answering] = [0, Number.NaN];
  const show2 = (lost) => {
    notice.remove();
    for (const part of page2.children) part.toggleAttribute("inert", lost);
    if (lost) page2.prepend(notice);
  };
  const shouldReload = (patient) => {
    if (closed) return !patient;
    if (outage) return answering > GRACE_TICKS;
    return answering > LONG_GRACE_TICKS && !isDownloading();
  };
  const retry = async (patient) => {
    const answer = await answerOf(visit ? `visit?visit=${visit}` : "health");
    asking = notice.isConnected;
    if (!asking) return;
    if (answer) answering ||= 0;
    else [outage, answering] = [true, Number.NaN];
    if (answer?.ended) location.replace(answer.left ? "signed-out" : `signed-out${location.search}`);
    else if (answer && shouldReload(patient)) location.reload();
    else setTimeout(retry, RETRY_MS, false);
  };
  const lose = () => {
    if (notice.isConnected) return;
    show2(true);
    [outage, answering] = [false, Number.NaN];
    if (!asking) retry(true);
    asking = true;
  };
  setInterval(() => {
    silence += 1;
    answering += 1;
    if (silence === PING_TICKS && !closed) model2.send_msg({ view: "explore", message: { action: "ping" } });
    if (silence >= NOTICE_TICKS) lose();
  }, TICK_MS);
  model2.on("msg:custom", () => {
    silence = 0;
    if (notice.isConnected && !closed) show2(false);
  });
  model2.document.on_event("connection_lost", () => {
    closed = true;
    lose();
  });
  addEventListener("pagehide", () => closed || leaving());
}

// assets/downloads.js
var askers = /* @__PURE__ */ new WeakMap();
function asker(store) {
  let waiting = null;
  const sendIfDone = () => {
    const { busy, unfinished, hurried, dragging } = store.state;
    if (waiting === null || busy || unfinished || hurried || dragging) return;
    store.send({ action: "download", ...waiting });
    waiting = null;
  };
  for (
    const name of
    /** @type {const} */
    ["error", "cancelled"]
  ) {
    store.watch([name], (state) => {
      if (state[name]) waiting = null;
    });
  }
  store.watch(["busy", "unfinished", "hurried", "dragging"], () => waiting && setTimeout(sendIfDone));
  return (what, layout) => {
    waiting = layout ? { what, layout } : { what };
    setTimeout(sendIfDone);
  };
}
function download(store, what, layout) {
  if (!askers.has(store)) askers.set(store, asker(store));
  askers.get(store)?.(what, layout);
}
function downloadItems(store, files, close2, copySuffix = null) {
  const suits = (what) => !/\.(h5ad|zarr)$/.test(what) || what.endsWith(String(copySuffix));
  return files.filter(([what]) => suits(what)).map(
    ([what, label, about]) => button(label, about, () => {
      close2();
      if (what === "figure") store.update({ figuring: true });
      else download(store, what);
    })
  );
}

// assets/envelope.js
function trialOf({ chance, frame }) {
  const alike = chance?.weights.every((weight, i) => Math.abs(weight / (frame?.weights[i] ?? 0) - 1) < 1e-6);
  return alike ? chance : null;
}
function place({ box, shape }, point) {
  const at = box.map(([low, high], axis) => (point[axis] - low) / (high - low) * (shape[axis] - 1));
  return at.every((x, axis) => x > -1e-6 && x < shape[axis] - 1 + 1e-6) ? at : null;
}
function nearest(trial, values, k, point) {
  const [at, [nx, ny]] = [place(trial, point), trial.shape];
  return at ? values[((k - 1) * nx + Math.round(at[0])) * ny + Math.round(at[1])] : NaN;
}
function between(trial, values, k, point) {
  const [at, [nx, ny]] = [place(trial, point), trial.shape];
  if (!at) return NaN;
  const [i, j] = at.map((x, axis) => Math.max(0, Math.min(Math.floor(x), trial.shape[axis] - 2)));
  const [s, t, first] = [at[0] - i, at[1] - j, ((k - 1) * nx + i) * ny + j];
  const edge = (start) => (1 - t) * values[start] + t * values[start + 1];
  return (1 - s) * edge(first) + s * edge(first + ny);
}
function outline({ box, shape: [nx, ny], side }, k) {
  const [x, y] = box.map(
    ([low, high], axis) => (i) => low + (high - low) * (i - 0.5) / ([nx, ny][axis] - 1)
  );
  const at = (i, j) => i < 0 || j < 0 || i >= nx || j >= ny ? 0 : side[((k - 1) * nx + i) * ny + j];
  const edges = [];
  for (let i = 0; i <= nx; i++) {
    for (let j = 0; j <= ny; j++) {
      if (at(i, j) !== at(i - 1, j)) edges.push({ x0: x(i), x1: x(i), y0: y(j), y1: y(j + 1) });
      if (at(i, j) !== at(i, j - 1)) edges.push({ x0: x(i), x1: x(i + 1), y0: y(j), y1: y(j) });
    }
  }
  return edges;
}

// assets/bokeh-internals.js
var SPARE_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"];
var UPKEEP = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];
var nothing = () => "";
function lighten(plot, views) {
  for (const view of views) for (const visual of view.visuals ?? []) visual._get_css_value = nothing;
  Object.defineProperty(plot, "base_font_size", { value: plot.base_font_size });
  for (const renderer of plot.computed_renderer_views) {
    renderer.update_position = nothing;
    for (const name of SPARE_GLYPHS.filter((name2) => renderer[name2] && renderer[name2] !== renderer.glyph)) {
      for (const method of UPKEEP) renderer[name][method] = nothing;
    }
  }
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
    const renderer = model("GlyphRenderer", { data_source, glyph: model(glyph, attributes), level, visible: false });
    this.model.add_renderers(renderer);
  }
  // `rows` are objects with the layer's columns as keys.
  feed(name, rows) {
    const source = this.sources[name];
    const columns = Object.keys(source.data);
    if (!rows.length && !source.data[columns[0]].length) return;
    for (const renderer of this.model.renderers) if (renderer.data_source === source) renderer.visible = rows.length > 0;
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
    lighten(this.view, views.all_views());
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

// assets/views/dots.js
var SIZES = [0.85, 1, 1.2];
var FAINTEST = 1 / 16;
function disc(radius) {
  const cover = [];
  const reach = Math.ceil(radius);
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const share = clamp(radius + 0.5 - Math.hypot(dx, dy), 0, 1);
      if (share >= FAINTEST) cover.push(dx, dy, Math.round(256 * share));
    }
  }
  return Int32Array.from(cover);
}
function blend(under, over, share) {
  const was = under >>> 24;
  const rest = 256 - share;
  const weight = was === 255 ? share : Math.round(256 * share / (share + was * rest / 255 || 1));
  const redAndBlue = (under & 16711935) * (256 - weight) + (over & 16711935) * weight >>> 8 & 16711935;
  const green = (under & 65280) * (256 - weight) + (over & 65280) * weight >>> 8 & 65280;
  return was * rest + 255 * share >>> 8 << 24 | redAndBlue | green;
}
function paintDots(layers, [[x0, x1], [y0, y1]], width, height) {
  const pixels = new Uint32Array(width * height);
  const [sx, sy, ratio] = [width / (x1 - x0), height / (y1 - y0), devicePixelRatio];
  let visible = 1;
  for (const { x, y } of layers) {
    for (let i = 0; i < x.length; i++) if (x[i] >= x0 && x[i] <= x1 && y[i] >= y0 && y[i] <= y1) visible++;
  }
  const radius = clamp(0.2 * Math.sqrt(width * height / visible), 0.55 * ratio, 3.4 * ratio);
  for (const { x, y, colours, ranks } of layers) {
    for (const rank of ranks ? [0, 1, 2] : [1]) {
      const cover = disc(radius * SIZES[rank]);
      for (let i = 0; i < x.length; i++) {
        if (ranks && ranks[i] !== rank) continue;
        const px = Math.floor((x[i] - x0) * sx);
        const py = Math.floor((y[i] - y0) * sy);
        if (px < -9 || py < -9 || px > width + 9 || py > height + 9) continue;
        const colour = colours[colours.length > 1 ? i : 0];
        for (let c = 0; c < cover.length; c += 3) {
          const u = px + cover[c];
          const v = py + cover[c + 1];
          if (u < 0 || u >= width || v < 0 || v >= height) continue;
          const at = v * width + u;
          const share = cover[c + 2];
          if (share === 256) pixels[at] = colour;
          else
            pixels[at] = pixels[at] ? blend(pixels[at], colour, share) : colour & 16777215 | share << 24;
        }
      }
    }
  }
  return pixels;
}

// assets/views/slide.js
var PICTURE = ["image", "x", "y", "dw", "dh"];
var LOOK_MS = 150;
var CLICK_PIXELS = 4;
var around = (xs, ys, margin) => [extent(xs), extent(ys)].map(
  ([low, high]) => low <= high ? [low - margin * (high - low), high + margin * (high - low)] : [0, 1]
);
function encloses(polygons, [x, y]) {
  let inside = false;
  for (const ring of polygons.flat()) {
    ring.forEach(([x0, y0], i) => {
      const [x1, y1] = ring[(i + 1) % ring.length];
      if (y0 > y !== y1 > y && x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)) inside = !inside;
    });
  }
  return inside;
}
var polyline = (ring) => ({ xs: ring.map(([x]) => x), ys: ring.map(([, y]) => y) });
function casedLayer(plot, name, glyph, columns, colour, look = {}) {
  const round = { line_cap: "round", line_join: "round" };
  const unfilled = glyph === "Patches" && { fill_color: null };
  plot.layer(name, glyph, columns, {
    ...round,
    ...unfilled,
    line_color: "white",
    line_alpha: 0.85,
    line_width: 4
  });
  plot.layer(name, glyph, columns, { ...round, line_color: colour, line_width: 1.8, ...look });
}
function numbersLayer(plot, name, theme) {
  plot.layer(name, "Text", ["x", "y", "text"], {
    ...{ text_color: theme.ink, text_font_size: "11px", text_font_style: "bold" },
    ...{ text_align: "center", text_baseline: "middle" },
    ...{ background_fill_color: "white", background_fill_alpha: 0.8, padding: [1, 3], border_radius: 3 }
  });
}
var decoded = /* @__PURE__ */ new WeakMap();
async function decode({ content, box: [[x0, x1], [y0, y1]] }) {
  const bitmap = await createImageBitmap(new Blob([content], { type: "image/jpeg" }));
  const { width, height } = bitmap;
  const context = (
    /** @type {OffscreenCanvasRenderingContext2D} */
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(bitmap, 0, 0);
  const pixels = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
  return { image: image(pixels, height, width), x: x0, y: y0, dw: x1 - x0, dh: y1 - y0 };
}
var Slide = class {
  /** @type {Picture | null} */
  data = null;
  /** @type {() => Dots[]} */
  dots = () => [];
  /** @type {(() => object) | null} A row of the picture layer, for data that are pixels already. */
  pixels = null;
  /** @type {((window: Box, size: number[]) => Uint32Array | null) | null} Pixels to go under the points. */
  complex = null;
  /** @type {((down: PointerEvent) => Gesture) | null} In the place of panning. */
  tool = null;
  /** @type {(point: number[]) => void} */
  clicked = () => {
  };
  /** @type {Box} */
  #focus = [];
  #size = "";
  #scheduled = false;
  #looking = 0;
  #looked = "";
  isWhole = true;
  legend = h(".legend");
  #bar = h(".scale-bar", { hidden: true });
  /** @type {Store} */
  #store;
  #onImage = true;
  /**
   * @param {Store} store
   * @param {{ onImage?: boolean, beneath?: (plot: Plot) => void }} options `beneath` adds layers under the points.
   */
  constructor(store, { onImage = true, beneath = () => {
  } } = {}) {
    [this.#store, this.#onImage] = [store, onImage];
    const plot = new Plot(store.state.theme, { ticks: 4 });
    this.plot = plot;
    this.element = h(".body", {}, plot.element, this.#bar, this.legend);
    plot.layer("stain", "ImageRGBA", PICTURE, {}, "image");
    const veil = { fill_color: "white", fill_alpha: field("alpha"), line_color: null };
    plot.layer("veil", "Quad", ["left", "right", "bottom", "top", "alpha"], veil, "image");
    plot.layer("complex", "ImageRGBA", PICTURE, { global_alpha: 0.85 });
    beneath(plot);
    plot.layer("picture", "ImageRGBA", PICTURE);
    plot.onWheel((window2) => this.look(window2));
    onDrag(
      plot.element,
      (down) => this.data && plot.contains(down) ? (this.tool ?? this.#pan)(down) : null
    );
    if (onImage) {
      const channels = this.legend.appendChild(h("span"));
      const key = ([name, colour]) => h("span.key.channel", { style: `--key: ${colour}` }, name);
      store.watch(["image"], ({ image: image2 }) => fill(channels, image2?.key.map(key)));
      store.watch(["overview", "detail"], () => this.#stain());
    }
    store.watch(["flip", "opacity", "image"], () => this.repaint());
  }
  /** @param {PointerEvent} down */
  #pan = (down) => {
    const [window2, { width, height }, point] = [this.plot.window, this.plot.frame, this.plot.toData(down)];
    let moved = false;
    const move = (event) => {
      const shift = [down.clientX - event.clientX, event.clientY - down.clientY];
      moved ||= Math.hypot(...shift) > CLICK_PIXELS;
      const shares = [shift[0] / width, shift[1] / height];
      if (moved) this.look(window2.map((side, i) => side.map((end) => end + shares[i] * (side[1] - side[0]))));
    };
    return { move, end: () => moved || this.clicked(point) };
  };
  async #stain() {
    const { overview, detail } = this.#store.state;
    const patches = [overview, detail].filter((patch) => patch !== null && patch !== void 0);
    for (const patch of patches) if (!decoded.has(patch)) decoded.set(patch, decode(patch));
    const rows = await Promise.all(patches.map((patch) => decoded.get(patch) ?? {}));
    if (overview !== this.#store.state.overview || detail !== this.#store.state.detail) return;
    this.plot.feed("stain", rows);
    this.repaint();
  }
  /** @param {Picture | null} data Unless it lies where the last did, all of it comes into view. */
  hold(data) {
    const reach = (each) => each && String(around(each.x, each.y, 0));
    const moved = reach(data) !== reach(this.data);
    this.data = data;
    this.plot.element.style.visibility = data ? "" : "hidden";
    if (!data) return;
    this.plot.labels(...data.labels);
    this.plot.axes[1].visible = Boolean(data.labels[1]);
    if (moved) this.whole();
  }
  whole() {
    if (this.data) this.look(around(this.data.x, this.data.y, this.data.shape ? 0.01 : 0.04));
    this.isWhole = true;
  }
  /** @param {Box} window */
  look(window2) {
    this.isWhole = false;
    this.#focus = window2.map((side) => side.toSorted((a, b) => a - b));
    this.repaint();
  }
  repaint() {
    if (!this.#scheduled) queueMicrotask(() => this.#paint());
    this.#scheduled = true;
  }
  /** The window is the smallest about the focus in which a unit is as long across as up. */
  #paint() {
    this.#scheduled = false;
    const { data, plot } = this;
    const { state } = this.#store;
    if (!data || !plot.view?.frame.bbox.width) return;
    const sides = [plot.view.frame.bbox.width, plot.view.frame.bbox.height];
    this.#size = String(sides);
    const own = this.#focus.map(([low, high], i) => (high - low) / sides[i]);
    const units = own.map((unit) => (data.toScale ? Math.max(...own) : unit) || 1 / sides[0]);
    const window2 = this.#focus.map(
      ([low, high], i) => [-1, 1].map((sign) => (low + high + sign * units[i] * sides[i]) / 2)
    );
    const [[left, right], [bottom, top]] = window2;
    const downward = (data.downward || Boolean(state.image)) !== Boolean(state.flip);
    plot.window = [window2[0], downward ? [top, bottom] : window2[1]];
    const [columns, rows] = sides.map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    const dots = () => image(paintDots(this.dots(), window2, columns, rows), rows, columns);
    const box = { x: left, y: bottom, dw: right - left, dh: top - bottom };
    plot.feed("picture", [this.pixels ? this.pixels() : { image: dots(), ...box }]);
    const complex = this.complex?.(window2, [columns, rows]);
    plot.feed("complex", complex ? [{ image: image(complex, rows, columns), ...box }] : []);
    const stained = this.#onImage && state.overview;
    plot.feed("veil", stained ? [{ left, right, bottom, top, alpha: 1 - state.opacity }] : []);
    this.#measure(units[0], sides[0]);
    clearTimeout(this.#looking);
    if (!stained || !state.live || this.#looked === String(window2)) return;
    this.#looking = setTimeout(() => {
      this.#looked = String(window2);
      this.#store.send({ action: "look", window: window2, side: Math.max(columns, rows) });
    }, LOOK_MS);
  }
  /**
   * A bar of a round length, up to a quarter of the width.
   * @param {number} unit Of a pixel.
   * @param {number} width
   */
  #measure(unit, width) {
    this.#bar.hidden = !this.data?.unit;
    const power = 10 ** Math.floor(Math.log10(unit * width / 4));
    const length = power * ([5, 2].find((step) => step * power <= unit * width / 4) ?? 1);
    this.#bar.style.width = `${length / unit}px`;
    this.#bar.textContent = `${number(length)} ${this.data?.unit}`;
  }
  show() {
    const box = () => this.plot.view?.frame.bbox;
    return this.plot.show(() => this.#size !== String([box()?.width, box()?.height]) && this.repaint());
  }
};

// assets/views/summands.js
var isSummands = (layer) => layer === "signed" || layer === "intervals";
var onShow = ({ summands, layer }) => summands?.layer === layer ? summands : null;
function addSummandLayers(plot) {
  const colour = field("colour");
  plot.layer("staircases", "Patches", ["xs", "ys", "colour"], {
    fill_color: colour,
    fill_alpha: 0.3,
    line_color: colour
  });
  plot.layer("rectangles", "Segment", ["x0", "y0", "x1", "y1", "colour"], {
    line_color: colour,
    line_alpha: 0.6
  });
}
function drawSummands(plot, state) {
  const { shapes = [], ends = [], counts = [] } = onShow(state) ?? {};
  const { series, signs } = state.theme;
  plot.feed(
    "staircases",
    shapes.flatMap(
      ({ polygons }, i) => polygons.map(([rim]) => ({ ...polyline(rim), colour: series[i % series.length] }))
    )
  );
  plot.feed(
    "rectangles",
    Array.from(counts, (count, i) => {
      const [x0, y0, x1, y1] = ends.slice(4 * i, 4 * i + 4);
      return { x0, y0, x1, y1, colour: signs[Number(count < 0)] };
    })
  );
}
function summandsKey(state) {
  const [summands, { theme, help }] = [onShow(state), state];
  if (!summands) return null;
  const drawn = (summands.shapes ?? summands.counts ?? []).length;
  const [some, all] = [drawn, summands.total].map((count2) => count2.toLocaleString("en"));
  const count = drawn < summands.total ? `${some} of ${all}` : all;
  if (summands.shapes) {
    return h(
      "span.summands",
      { title: help.intervals },
      `${count} intervals, error ≤ ${number(summands.error ?? 0, 2)} · click one`
    );
  }
  const keys = ["positive", "negative"].map(
    (name, i) => h("span.key", { style: `--key: ${theme.signs[i]}` }, name)
  );
  return [keys, h("span.summands", { title: help.signed }, `${count} rectangles`)];
}
function chooseInterval(store, point) {
  const hits = (onShow(store.state)?.shapes ?? []).filter(({ polygons }) => encloses(polygons, point));
  const [shape] = hits.sort((a, b) => a.area - b.area);
  if (!shape) return false;
  const { frame, live } = store.state;
  if (live && shape.k > frame.k) store.ask({ k: shape.k, point: shape.point, shown: shape.k });
  else store.set({ point: shape.point, shown: Math.min(shape.k, frame.k) });
  return true;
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
function fieldsOf(state) {
  const { frame, layout, shown, side, theme, studies, layer } = state;
  const size = frame.shape[0] * frame.shape[1];
  const level = (values, k) => values.subarray((k - 1) * size, k * size);
  const ks = layout === "all" ? Array.from({ length: Math.min(frame.k, MOST_TILES) }, (_, i) => i + 1) : [shown];
  const first = Math.min(shown, studies[0].firstEnding);
  const top = (arrays) => Math.max(...arrays.flatMap((values) => ks.filter((k) => k >= first).flatMap((k) => extent(level(values, k)).map(Math.abs))));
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
  if (frame.layer && (state.live || layer !== "landscape")) {
    const { name, values, betti } = frame.layer;
    const scale = { name, palette: betti ? theme.greys : theme.sequential, low: 0, high: extent(values)[1] };
    tiles = [{ title: studies[side].caption, scale, values, betti }];
  }
  if (isSummands(layer)) {
    const own = landscape(side, shown, studies[side].caption);
    tiles = [{ ...own, scale: { ...heights, palette: theme.greys, high: extent(own.values)[1] } }];
  }
  const trial = trialOf(state);
  if (trial && (layer === "expected" || layer === "excess")) {
    const at = (_, i) => nearest(trial, trial[layer], shown, [node(frame, 0, Math.floor(i / frame.shape[1])), node(frame, 1, i % frame.shape[1])]);
    const values = Float32Array.from({ length: size }, at);
    const high = Math.max(0, ...extent(values).filter(Number.isFinite).map(Math.abs));
    const scale = layer === "excess" ? { name: "λ − expected", palette: theme.diverging, low: -high, high, signed: true } : { ...heights, name: "expected λ", high: Math.max(high, heights.high) };
    tiles = [{ title: layer, k: shown, side: 0, scale, values }];
  }
  return { tiles, surface, first, top: Math.max(...frame.landscapes.map((values) => extent(level(values, first))[1])) };
}
function followFields(store) {
  let waits = false;
  const follow = (state) => {
    const { frame, layout, shown, rest } = state;
    if (!frame) return;
    if (rest) frame.landscapes = rest;
    if (shown > frame.k) store.update({ shown: frame.k });
    waits = frame.landscapes[0].length < (layout === "all" ? frame.k : state.shown) * frame.shape[0] * frame.shape[1];
    if (!waits) store.update({ fields: fieldsOf(state) });
  };
  store.watch(["frame", "layout", "shown", "layer", "chance", "summands"], follow);
  store.watch(["rest"], (state) => waits && follow(state));
  let unpicked;
  store.watch(["frame", "point"], ({ frame, point, shown, structure }) => {
    if (!frame || point) return;
    const size = frame.shape[0] * frame.shape[1];
    const values = frame.landscapes[0].subarray((shown - 1) * size, shown * size);
    unpicked = store.allowed(summit(frame, values));
    store.set(structure ? { point: unpicked, structure } : { point: unpicked });
  });
  store.watch(["tissuePeaks"], ({ tissuePeaks, peaks, point, structure }) => {
    const [top] = tissuePeaks ?? [];
    if (!top || structure || String(point) !== String(unpicked) || top.height >= peaks?.[0]?.height) return;
    store.set({ point: store.allowed(top.point), shown: top.k });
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

// assets/complex.js
var MOST_EDGES = 2e4;
function eachEdge({ x, y }, points, scale, visit) {
  const sorted = points.toSorted((a, b) => x[a] - x[b]);
  for (let i = 0; i < sorted.length; i++) {
    const a = sorted[i];
    for (let j = i + 1; j < sorted.length && x[sorted[j]] - x[a] <= scale; j++) {
      const b = sorted[j];
      if (Math.abs(y[a] - y[b]) <= scale && Math.hypot(x[a] - x[b], y[a] - y[b]) <= scale && !visit(a, b))
        return false;
    }
  }
  return true;
}
function withDegree(places, scale, degree) {
  const counts = new Uint32Array(places.x.length);
  eachEdge(places, [...counts.keys()], scale, (a, b) => {
    counts[a]++;
    counts[b]++;
    return true;
  });
  return Uint8Array.from(counts, (count) => Number(scale >= 0 && count >= degree));
}
function hullOf({ x, y }, a, b, near) {
  const square = (p, q) => (x[p] - x[q]) ** 2 + (y[p] - y[q]) ** 2;
  const turn = (p, q, r) => (x[q] - x[p]) * (y[r] - y[p]) - (y[q] - y[p]) * (x[r] - x[p]);
  const most = square(a, b);
  const half = near.filter((c) => turn(a, b, c) > 0 && square(a, c) <= most && square(b, c) <= most);
  const hull = [a, b];
  for (const c of half.sort((p, q) => turn(a, q, p) || square(a, p) - square(a, q))) {
    while (hull.length > 2 && turn(hull[hull.length - 2], hull[hull.length - 1], c) <= 0) hull.pop();
    hull.push(c);
  }
  return hull;
}
function paintComplex(places, { present, scale, discs }, [[x0, x1], [y0, y1]], [width, height], theme) {
  const { x, y } = places;
  const reaches = (i) => x[i] >= x0 - scale && x[i] <= x1 + scale && y[i] >= y0 - scale && y[i] <= y1 + scale;
  const points = [...present.keys()].filter((i) => present[i] && reaches(i));
  const near = new Map(points.map((point) => [
    point,
    /** @type {number[]} */
    []
  ]));
  let count = 0;
  const join = (a, b) => {
    near.get(a)?.push(b);
    near.get(b)?.push(a);
    return ++count <= MOST_EDGES;
  };
  const hasEdges = !discs && eachEdge(places, points, scale, join);
  const context = (
    /** @type {OffscreenCanvasRenderingContext2D} */
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
  const zoom = width / (x1 - x0);
  const at = (i) => (
    /** @type {const} */
    [(x[i] - x0) * zoom, (y[i] - y0) * height / (y1 - y0)]
  );
  context.fillStyle = theme.complex;
  for (const a of scale > 0 ? points : []) {
    const own = near.get(a) ?? [];
    context.beginPath();
    if (!hasEdges) context.arc(...at(a), zoom * scale / 2, 0, 2 * Math.PI);
    for (const b of hasEdges ? own : []) {
      const hull = hullOf(places, a, b, own);
      if (hull.length < 3) continue;
      context.moveTo(...at(a));
      for (const corner of hull) context.lineTo(...at(corner));
    }
    context.fill();
  }
  const globalAlpha = Math.min(0.8, Math.max(0.15, 25 / Math.sqrt(count + 1)));
  Object.assign(context, { strokeStyle: theme.accent, lineWidth: 0.7 * devicePixelRatio, globalAlpha });
  for (const a of hasEdges ? points : []) {
    context.beginPath();
    for (const b of near.get(a)?.filter((b2) => b2 > a) ?? []) {
      context.moveTo(...at(a));
      context.lineTo(...at(b));
    }
    context.stroke();
  }
  return {
    pixels: new Uint32Array(context.getImageData(0, 0, width, height).data.buffer),
    edges: hasEdges ? count : null
  };
}

// assets/views/listing.js
var percent = (share) => `${Math.round(100 * share)}%`;
function listing(body, choose2) {
  let [by, sign] = [0, 1];
  const draw = (columns, rows, chosen) => {
    const heading = ({ name, help = "" }, column) => {
      const onclick = () => {
        [by, sign] = [column, column === by ? -sign : column ? -1 : 1];
        draw(columns, rows, chosen);
      };
      const order = column !== by ? "none" : sign > 0 ? "ascending" : "descending";
      const title = `${help} Click to sort.`.trim();
      return h("th", { "aria-sort": order }, h("button", { name: `by ${name}`, title, onclick }, name));
    };
    const line = (row) => {
      const held = row.shares.filter(([, cells]) => cells);
      const contents = held.map(
        ([kind, , share, ofSlide]) => `${kind} ${percent(share)} (${percent(ofSlide)})`
      );
      return h(
        "tr",
        {
          "aria-selected": row === chosen,
          tabIndex: 0,
          onclick: () => choose2(row),
          onkeydown: (event) => event.key === "Enter" && choose2(row)
        },
        columns.map(({ value, text: text2 }) => h("td", {}, text2 ? text2(row) : number(value(row)))),
        h("td", { title: contents.join("\n") }, contents.slice(0, 3).join(", "))
      );
    };
    const sorted = rows.toSorted((a, b) => sign * (columns[by].value(a) - columns[by].value(b)));
    const typed = rows[0].shares.length > 0 && "Contents (share of slide)";
    const headings = h("tr", {}, columns.map(heading), h("th", {}, typed));
    fill(body, h("table", {}, h("thead", {}, headings), h("tbody", {}, sorted.map(line))));
    const [left, selected] = [body.scrollLeft, body.querySelector("[aria-selected=true]")];
    selected?.scrollIntoView({ block: "nearest" });
    body.scrollLeft = left;
  };
  return draw;
}

// assets/views/tools.js
var STEP_PIXELS = 8;
var MOST_CORNERS = 80;
function wkt(polygons) {
  const ring = (points) => `(${points.map((point) => point.join(" "))})`;
  return `MULTIPOLYGON(${polygons.map((rings) => `(${rings.map(ring)})`)})`;
}
function menu(label, help, items) {
  const element = h("details.menu", {}, h("summary.button", { title: help }, label), items);
  addEventListener("pointerdown", (event) => {
    if (!event.composedPath().includes(element)) element.open = false;
  });
  return element;
}
function toolsView(store, slide) {
  const { help, theme, live } = store.state;
  const dashes = { line_cap: "butt", line_width: 1.5, line_dash: [5, 3] };
  casedLayer(slide.plot, "regions", "MultiLine", ["xs", "ys"], theme.ink, dashes);
  const [items, prompt] = [h(".card"), h("p.prompt", { hidden: true })];
  const element = menu("Tools", help.tools, items);
  slide.element.append(prompt);
  const outlines = () => Object.values(slide.data?.regions ?? {}).flat(2).map(polyline);
  const prefix = () => store.state.side ? "other_" : "";
  const stop = () => {
    slide.tool = null;
    prompt.hidden = true;
    slide.plot.element.style.cursor = "";
  };
  addEventListener("keydown", (event) => event.key === "Escape" && stop());
  const lasso = (name) => (down) => {
    const ring = [slide.plot.toData(down)];
    let last = down;
    const move = (event) => {
      if (Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < STEP_PIXELS) return;
      last = event;
      ring.push(slide.plot.toData(event));
      slide.plot.feed("regions", [...outlines(), polyline([...ring, ring[0]])]);
    };
    const end = () => {
      if (ring.length < 3) return slide.plot.feed("regions", outlines());
      stop();
      const [low, high] = slide.plot.window[0];
      const digits = Math.max(0, 3 - Math.floor(Math.log10(high - low)));
      const some = ring.filter((_, i) => i % Math.ceil(ring.length / MOST_CORNERS) === 0);
      const corners = [...some, some[0]].map((point) => point.map((x) => Number(x.toFixed(digits))));
      store.ask({ [prefix() + name]: wkt([...slide.data?.regions[name] ?? [], [corners]]) });
    };
    return { move, end };
  };
  const item = (label, about, act) => button(label, about, () => {
    element.open = false;
    act();
  });
  const drawing = (label, name) => item(label, help[name], () => {
    slide.tool = lasso(name);
    Object.assign(prompt, { hidden: false, textContent: "Drag around the region. Esc cancels." });
    slide.plot.element.style.cursor = "crosshair";
  });
  const opacity = h("input", { type: "range", name: "opacity", min: 0, max: 1, step: 0.05 });
  opacity.addEventListener("input", () => store.update({ opacity: Number(opacity.value) }));
  opacity.addEventListener("change", () => store.set({ opacity: Number(opacity.value) }));
  const channels = () => {
    const { channels: channels2 = [], chosen = [], colours = [] } = store.state.image ?? {};
    const quoted2 = (name) => `"${name.replaceAll('"', '""')}"`;
    const box = (name, i) => {
      const others = chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name];
      const onchange = () => store.ask({ channels: others.map(quoted2).join() });
      const input = h("input", { type: "checkbox", name, checked: chosen.includes(name), onchange });
      input.disabled = !others.length;
      return h("label.check", {}, input, h("span.key.channel", { style: `--key: ${colours[i]}` }, name));
    };
    return live && channels2.length > 1 && h(".choices", {}, channels2.map(box));
  };
  const update = () => {
    const { image: image2, flip, complex } = store.state;
    slide.plot.feed("regions", outlines());
    element.hidden = !slide.data?.flat;
    opacity.value = String(store.state.opacity);
    const clear = () => store.ask({ [`${prefix()}inside`]: "", [`${prefix()}outside`]: "" });
    fill(
      items,
      live && [drawing("Keep a region", "inside"), drawing("Leave out a region", "outside")],
      live && outlines().length > 0 && item("Clear the regions", "Analyse all the cells again.", clear),
      slide.complex && slide.data?.complex && (complex === "none" ? item("Draw the complex", help.complex, () => store.set({ complex: "edges" })) : item("Hide the complex", help.complex, () => store.set({ complex: "none" }))),
      item("Flip y", help.flip, () => store.set({ flip: !flip })),
      image2 && [h("label.slider", {}, h("span", {}, "Image"), opacity), channels()]
    );
  };
  store.watch(["image", "flip", "error", "complex"], update);
  return { element, update };
}

// assets/views/structures.js
var DRAWS = 99;
var MOST_K = 100;
var amount = (value) => value < 1e3 ? number(value) : Math.round(value).toLocaleString("en");
var COLUMNS = [
  { name: "No.", value: (each) => each.number },
  {
    name: "Kind",
    value: (each) => 4 * each.degree + 2 * Number(each.hasRim) + Number(each.isCut),
    text: ({ kind, hasRim, isCut }) => [kind, hasRim && "rim", isCut && "at edge"].filter(Boolean).join(", "),
    help: "Rim: the type is dense all round the void. At edge: the tissue's edge cuts it."
  },
  {
    name: "Area",
    value: (each) => each.area,
    text: (each) => amount(each.area),
    help: "In the table's unit, squared."
  },
  { name: "Cells", value: (each) => each.cells, text: (each) => amount(each.cells), help: "Of all types." },
  { name: "p", value: (each) => each.p, help: "It allows for all places and sizes that were tried." }
];
var listed = ({ structures, structureDraws }) => structureDraws && structures?.found || [];
var selectedStructure = (state) => listed(state).find(({ number: number2 }) => number2 === state.structure);
var structureAtX = (state) => {
  const place2 = state.placements?.found.find(({ number: number2 }) => number2 === state.structure);
  return String(place2?.point) === String(state.point) ? selectedStructure(state) : void 0;
};
function choose(store, found) {
  const { structure, studies, side, live } = store.state;
  if (!found || found.number === structure) return store.set({ structure: 0 });
  store.update({ structure: found.number });
  const degree = live && found.degree !== studies[side].degree && { [side ? "other_degree" : "degree"]: found.degree };
  store.ask({ structure: found.number, ...degree });
}
function structuresButton(store) {
  const open = () => {
    const { live, structureDraws } = store.state;
    store.update({
      aside: "structures",
      structureDraws: structureDraws || DRAWS,
      loopCount: live ? 0 : store.state.loopCount
    });
    const { studies, side } = store.state;
    if (live) store.ask({ structures: structureDraws || DRAWS, loops: 0, by_type: studies[side].hasTypes });
  };
  const element = button("Structures", store.state.help.structures, open);
  store.watch(
    ["studies", "side", "aside", "structures"],
    ({ studies, side, aside, live, structures, help }) => {
      const { hasType, hasTypes } = studies?.[side] ?? {};
      element.hidden = aside === "structures" || !(live ? hasType || hasTypes : structures);
      const title = hasType ? help.structures : `${help.structures} First choose one under Cell type.`;
      Object.assign(element, { disabled: !hasType, title });
    }
  );
  return element;
}
function outlineStructures(store, slide) {
  const { theme } = store.state;
  casedLayer(slide.plot, "structures", "MultiLine", ["xs", "ys", "colour"], field("colour"));
  numbersLayer(slide.plot, "structureNumbers", theme);
  store.watch(["structures", "structure", "structureDraws"], (state) => {
    const outlines = listed(state).flatMap(({ polygons, kind, number: number2 }) => {
      const colour = number2 === state.structure ? theme.highlight : theme.structures[kind];
      return polygons.flat().map((ring) => ({ ...polyline(ring), colour }));
    });
    slide.plot.feed("structures", outlines);
    const least = listed(state).length > 12 ? Math.max(...listed(state).map(({ area }) => area)) / 20 : 0;
    const named = listed(state).filter(({ area, number: number2 }) => area >= least || number2 === state.structure);
    slide.plot.feed(
      "structureNumbers",
      named.map(({ centre: [x, y], number: number2 }) => ({ x, y, text: String(number2) }))
    );
  });
  return (point) => {
    const found = listed(store.state);
    if (found.length)
      choose(
        store,
        found.find(({ polygons }) => encloses(polygons, point))
      );
    return found.length > 0;
  };
}
function followSelection(store) {
  let followed = "";
  store.watch(["placements", "structure", "busy"], (state) => {
    const { placements, structure, frame, live, busy } = state;
    const place2 = placements?.found.find(({ number: number2 }) => number2 === structure);
    if (!structure) followed = "";
    if (busy || !place2?.point || String(placements?.weights) !== String(frame.weights)) return;
    if (followed === JSON.stringify(place2) || place2.k > (live ? MOST_K : frame.k)) return;
    followed = JSON.stringify(place2);
    const further = { ...place2.k > frame.k && { k: place2.k }, ...place2.zoom && { zoom: place2.zoom } };
    const moved = { point: place2.point, shown: place2.k, structure };
    setTimeout(() => live ? store.ask({ ...moved, ...further }) : store.set(moved));
    if (live) store.update({ busy: true });
  });
}
function structuresView(store) {
  const { help, live, theme, structureDownloads } = store.state;
  const [header, said, body, files] = [
    h("header"),
    h("p.said", { role: "status" }),
    h(".listing"),
    h(".card")
  ];
  const element = card("structures", header, said, body);
  element.hidden = true;
  const saving = menu("Save", "Save these structures.", files);
  const list = listing(body, (found) => choose(store, found));
  followSelection(store);
  const close2 = () => {
    store.update({ aside: null, structure: 0, structureDraws: 0 });
    if (live) store.ask({ structures: 0 });
  };
  store.watch(["structureDraws"], ({ structureDraws, aside, structures }) => {
    const isShown = structureDraws && (live || structures);
    if (isShown || aside === "structures") store.update({ aside: isShown ? "structures" : null });
  });
  store.watch(["studies", "side"], ({ studies, side, aside }) => {
    if (aside === "structures" && studies && !studies[side].hasType) close2();
  });
  store.watch(["aside", "structureDraws", "studies"], ({ aside, structureDraws, studies, side }) => {
    element.hidden = aside !== "structures";
    if (element.hidden || !studies) return;
    const counts = [.../* @__PURE__ */ new Set([19, DRAWS, 999, structureDraws])].map((count) => [
      String(count),
      `${count} draws`
    ]);
    const shut = () => saving.removeAttribute("open");
    fill(files, downloadItems(store, structureDownloads, shut, studies[side].copySuffix));
    fill(
      header,
      h("h2", {}, "Structures"),
      h("span.push"),
      live && [
        select(
          "structures",
          help.structure_draws,
          counts,
          String(structureDraws),
          (structures) => store.ask({ structures })
        ),
        saving
      ],
      button("Close", "Show the surface again.", close2)
    );
  });
  store.watch(["aside", "structures", "structure", "placements", "busy", "unfinished"], (state) => {
    const { structures, structureDraws, structure, placements, busy, unfinished } = state;
    if (element.hidden) return;
    if (!structures)
      return fill(said, busy || unfinished ? "Finding structures…" : "They could not be found.");
    const [place2, chosen] = [
      placements?.found.find(({ number: number2 }) => number2 === structure),
      selectedStructure(state)
    ];
    const hasNoBar = chosen && !busy && !unfinished && (!place2?.point || place2.k > state.frame.k);
    const why = live ? "has no bar of its own among these landscapes" : "has no bar in this report";
    fill(
      said,
      structures.simulations < structureDraws && live && h("b", {}, "First answer. "),
      hasNoBar ? h("b", {}, `Number ${structure} ${why}.`) : structures.verdict,
      Object.entries(theme.structures).map(
        ([kind, colour]) => h("span.key", { style: `--key: ${colour}` }, kind)
      )
    );
  });
  store.watch(["aside", "structures", "structure"], (state) => {
    if (element.hidden || !listed(state).length) return fill(body);
    list(COLUMNS, listed(state), selectedStructure(state));
  });
  return { element };
}

// assets/views/types.js
var FAINT = 160;
var HIDDEN = 3;
function typeDots({ types, hiddenTypes, byType }) {
  if (!types || !byType) return null;
  const full = packed(types.kinds.map(({ colour }) => colour));
  const faint = full.map((colour) => blend(colour, 4294967295, FAINT));
  const hidden = types.kinds.map(({ name }) => hiddenTypes.includes(name));
  const { x, y, codes, chosen } = types;
  const colours = Uint32Array.from(codes, (code, i) => (chosen[i] ? full : faint)[code]);
  return { x, y, colours, ranks: codes.map((code, i) => hidden[code] ? HIDDEN : 2 * chosen[i]) };
}
function typesLegend(store) {
  const element = h(".types", { hidden: true });
  const hide = (hiddenTypes) => {
    store.update({ hiddenTypes });
    store.ask({ hidden_types: hiddenTypes.map((name) => `"${name.replaceAll('"', '""')}"`).join() });
  };
  store.watch(["types", "byType"], ({ types, byType, help }) => {
    element.hidden = !types || !byType;
    if (!types) return;
    const names = types.kinds.map(({ name }) => name);
    const chosen = new Set(types.codes.filter((_, i) => types.chosen[i]));
    const keys = types.kinds.map(({ name, count, colour }, code) => {
      const onclick = () => {
        const { hiddenTypes } = store.state;
        hide(
          hiddenTypes.includes(name) ? hiddenTypes.filter((each) => each !== name) : [...hiddenTypes, name]
        );
      };
      const ondblclick = () => hide(names.filter((each) => each !== name));
      const label = h(chosen.has(code) && chosen.size < names.length ? "b" : "span", {}, name);
      const look = { name, title: help.type_key, style: `--key: ${colour}`, onclick, ondblclick };
      return h("button.key", look, label, ` ${count.toLocaleString("en")}`);
    });
    const first = (is) => keys.filter((_, code) => chosen.has(code) === is);
    const all = h(
      "button.all",
      { name: "all types", title: "Show every type.", onclick: () => hide([]) },
      "Show all"
    );
    fill(element, all, first(true), first(false));
  });
  store.watch(["types", "byType", "hiddenTypes"], ({ hiddenTypes }) => {
    for (const key of element.querySelectorAll("button")) {
      if (key.matches(".all")) key.hidden = !hiddenTypes.length;
      else key.setAttribute("aria-pressed", String(!hiddenTypes.includes(key.name)));
    }
  });
  return element;
}

// assets/views/data.js
var ABSENT = "#d9dee4";
var ENDS = ["x0", "y0", "x1", "y1"];
var [INFLUENCE, TYPES] = ["influence", "types"];
var MOST_RINGS = 50;
var MOST_COUNTED = 5e3;
function presence({ signs }, data, point, feature) {
  if (point && data.complex === "degree" && !feature?.present && data.x.length <= MOST_COUNTED)
    return withDegree(data, point[0], point[1]);
  const present = feature?.present ? Uint8Array.from(feature.present) : new Uint8Array(data.x.length).fill(1);
  if (!point) return present;
  for (const { axis, values } of data.functions) {
    const [sign, bound] = [signs[axis], signs[axis] * point[axis]];
    for (let i = 0; i < values.length; i++) if (sign * values[i] > bound) present[i] = 0;
  }
  return data.scaled && point[0] < 0 ? present.fill(0) : present;
}
function tinted(values, palette, [low, high]) {
  const [colours, scale] = [packed(palette), (palette.length - 1) / (high - low || 1)];
  return Uint32Array.from(values, (value) => colours[Math.round((value - low) * scale)]);
}
var segments = ({ x, y }, edges) => Array.from({ length: edges.length / 2 }, (_, i) => {
  const [a, b] = [edges[2 * i], edges[2 * i + 1]];
  return { x0: x[a], y0: y[a], x1: x[b], y1: y[b] };
});
function loopFeature({ vertices }) {
  const edges = Int32Array.from(
    { length: 2 * vertices.length },
    (_, i) => vertices[(i + 1 >> 1) % vertices.length]
  );
  return { present: null, vertices, edges };
}
function dataView(store) {
  const { theme, help, live } = store.state;
  const slide = new Slide(store, {
    beneath(plot2) {
      plot2.layer("edges", "Segment", ENDS, { line_color: "#b4bcc6" });
      const filled = { fill_color: field("colour"), fill_alpha: 0.18 };
      casedLayer(plot2, "loops", "Patches", ["xs", "ys", "colour"], field("colour"), filled);
    }
  });
  const { plot } = slide;
  store.state.dataWindow = () => slide.isWhole ? null : plot.window;
  casedLayer(plot, "loop", "Segment", ENDS, theme.highlight, { line_width: 2 });
  plot.layer("coming", "Segment", ENDS, { line_color: theme.highlight, line_width: 1.5, line_dash: [2, 3] });
  plot.layer("rings", "Scatter", ["x", "y"], {
    size: 14,
    fill_color: null,
    line_color: theme.ink,
    line_width: 2
  });
  numbersLayer(plot, "numbers", theme);
  const clickStructure = outlineStructures(store, slide);
  const [finder, types] = [structuresButton(store), typesLegend(store)];
  const tools = toolsView(store, slide);
  const [header, footer, empty] = [h("header"), h("footer"), h("p.empty", { hidden: true })];
  slide.element.append(empty);
  const [absent, highlight] = packed([ABSENT, theme.highlight]);
  let [tints, colours] = [new Uint32Array(), new Uint32Array()];
  let [coloured, layer] = ["0", 0];
  let key = false;
  let marked = [];
  const view = {
    element: card("data", header, slide.element, types, footer),
    plot,
    /** How each point is drawn: 0 absent, 1 present, 2 on the representative. */
    ranks: new Uint8Array(),
    /** @type {number | null} Those of the complex that are drawn. */
    edges: null,
    show: () => slide.show(),
    lookAtStructure() {
      const ring2 = polyline(selectedStructure(store.state)?.polygons.flat(2) ?? []);
      slide.look(around(ring2.xs, ring2.ys, 0.5));
    },
    /** @param {ArrayLike<number>} vertices */
    lookAt(vertices) {
      if (!slide.data) return;
      const [xs, ys] = [slide.data.x, slide.data.y].map((values) => Array.from(vertices, (i) => values[i]));
      slide.look(around(xs, ys, 0.5));
    }
  };
  let byType = null;
  store.watch(["types", "byType", "hiddenTypes"], (state) => {
    byType = typeDots(state);
    footer.classList.toggle("by-type", Boolean(byType));
    slide.repaint();
  });
  slide.dots = () => {
    const { x = [], y = [], others = [] } = slide.data ?? {};
    if (byType) return [byType, { x, y, colours, ranks: view.ranks.map((rank) => rank === 2 ? 1 : 3) }];
    const second = others.map((each) => ({ ...each, colours: packed([theme.others]) }));
    return [...second, { x, y, colours, ranks: view.ranks }];
  };
  let complex = null;
  const crowded = h("p.prompt", { hidden: true }, help.crowded);
  slide.element.append(crowded);
  slide.complex = (window2, size) => {
    const painted = complex && slide.data && paintComplex(slide.data, complex, window2, size, theme);
    view.edges = painted?.edges ?? null;
    crowded.hidden = !painted || Boolean(complex?.discs) || view.edges !== null;
    return painted?.pixels ?? null;
  };
  const pixels = () => {
    const [dh, dw] = slide.data?.shape ?? [0, 0];
    const upright = new Uint32Array(dh * dw);
    for (let row = 0; row < dh; row++) {
      const start = (layer * dh + row) * dw;
      upright.set(colours.subarray(start, start + dw), (dh - 1 - row) * dw);
    }
    return { image: image(upright, dh, dw), x: -0.5, y: -0.5, dw, dh };
  };
  const tint = (data) => {
    const pull = coloured === INFLUENCE && store.state.influence;
    const shown = pull || (data.functions[Number(coloured)] ?? data.functions[0]);
    if (!shown) {
      [tints, key] = [new Uint32Array(data.x.length).fill(packed(theme.values)[70]), false];
      return;
    }
    const [least, most] = extent(shown.values);
    const top = Math.max(-least, most) || 1;
    const [palette, range] = pull ? [theme.diverging.with(127, ABSENT), [-top, top]] : [theme.values, [least, most]];
    tints = tinted(shown.values, palette, range);
    key = least <= most && colourBar(shown.name, palette, range[0], range[1]);
  };
  let pulling = [];
  let followed = "";
  const slider2 = h("input", { type: "range", name: "slice of the volume", min: 0, step: 1 });
  const readout = h("output");
  const sliceOf = ({ x, depth }, point) => Math.floor(point * depth / x.length);
  const showSlice = (data) => {
    Object.assign(slider2, { max: data.depth - 1, value: layer });
    readout.textContent = `${layer + 1} of ${data.depth}`;
    const rings = pulling.filter((i) => sliceOf(data, i) === layer).slice(0, MOST_RINGS);
    plot.feed(
      "rings",
      rings.map((i) => ({ x: data.x[i], y: data.y[i] }))
    );
    slide.repaint();
  };
  slider2.addEventListener("input", () => {
    layer = Number(slider2.value);
    if (slide.data) showSlice(slide.data);
  });
  slider2.addEventListener("change", () => store.set({ plane: layer }));
  const goToSliceOf = (data, points) => {
    if (data.depth === 1 || !points.length || followed === String(points)) return;
    followed = String(points);
    const counts = new Array(data.depth).fill(0);
    for (const point of points) counts[sliceOf(data, point)]++;
    if (counts[layer] === Math.max(...counts)) return;
    layer = counts.indexOf(Math.max(...counts));
    store.set({ plane: layer });
  };
  let lastCarried = null;
  const mark = ({ studies, side, point, selection, influence, playing, chosenLoop, complex: look }) => {
    const { data } = slide;
    if (!data) return;
    const hasComplex = look !== "none" && Boolean(data.complex) && coloured !== INFLUENCE;
    const carried = hasComplex && !live && chosenLoop ? loopFeature(chosenLoop) : null;
    const played = playing?.bar && playing.t < playing.bar[1] ? playing.feature ?? lastCarried : null;
    if (!playing) lastCarried = carried;
    const feature = playing ? played && { ...played, present: null } : selection?.feature ?? carried;
    const subject = [tints, point, feature, look];
    if (subject.every((part, i) => part === marked[i])) return;
    marked = subject;
    const ranks = presence(studies[side], data, point, feature);
    const count = ranks.reduce((sum2, rank) => sum2 + rank, 0);
    const pulled = coloured === INFLUENCE && influence;
    const discs = look === "discs" || data.complex === "discs";
    complex = hasComplex && point ? { present: ranks.slice(), scale: point[0], discs } : null;
    if (pulled) for (let i = 0; i < ranks.length; i++) ranks[i] = pulled.values[i] ? 2 : 0;
    else
      for (const vertex of feature?.vertices ?? [])
        if (ranks[vertex] || !(complex || playing)) ranks[vertex] = 2;
    view.ranks = ranks;
    colours = new Uint32Array(ranks.length);
    for (let i = 0; i < ranks.length; i++) {
      if (pulled || ranks[i] === 1) colours[i] = tints[i];
      else colours[i] = ranks[i] ? highlight : data.shape ? blend(tints[i], 4294967295, 200) : absent;
    }
    const ends = data.toScale && data.depth === 1 && !pulled ? feature?.edges ?? [] : [];
    const isThere = segments(data, ends).map(
      ({ x0, y0, x1, y1 }, i) => !complex || ranks[ends[2 * i]] && ranks[ends[2 * i + 1]] && Math.hypot(x1 - x0, y1 - y0) <= complex.scale
    );
    plot.feed(
      "loop",
      segments(data, ends).filter((_, i) => isThere[i])
    );
    plot.feed(
      "coming",
      segments(data, ends).filter((_, i) => !isThere[i])
    );
    pulling = pulled ? [...ranks.keys()].filter((i) => ranks[i]) : [];
    goToSliceOf(data, pulled ? pulling : Array.from(feature?.vertices ?? []));
    showSlice(data);
    const known = point && (feature?.present || data.complex === "degree" && ranks.length <= MOST_COUNTED || data.functions.length);
    const total = ranks.length.toLocaleString("en");
    const words = known ? `${count.toLocaleString("en")} of ${total} at x` : `${total} points`;
    const second = data.others.map(
      ({ name }) => h("span.key", { style: `--key: ${theme.others}`, title: name }, name)
    );
    fill(footer, key, h("span.present.push", { title: help.present }, words));
    fill(legend, second);
  };
  const legend = h("span");
  slide.legend.append(legend);
  store.watch(["studies", "side", "byType"], ({ studies, side, influenced, plane }) => {
    const study = studies?.[side];
    const isColoured = coloured === TYPES === Boolean(store.state.byType && study?.hasTypes);
    if (!study || study.data && study.data === slide.data && isColoured) return;
    const { data } = study;
    slide.hold(data);
    slide.pixels = data?.shape ? pixels : null;
    Object.assign(empty, { hidden: Boolean(data), textContent: study.noData });
    const choices = data?.functions.map(({ name }, i) => [String(i), name]) ?? [];
    if (live ? study.hasTypes : store.state.types) choices.push([TYPES, "cell type"]);
    if (live && study.differentiable) choices.push([INFLUENCE, "pull on λ"]);
    const own = store.state.coloured < (data?.functions.length ?? 0) ? store.state.coloured : 0;
    coloured = influenced && study.differentiable ? INFLUENCE : String(own);
    if (store.state.byType && choices.some(([name]) => name === TYPES)) coloured = TYPES;
    layer = Math.min(plane ?? (data?.depth ?? 1) >> 1, (data?.depth ?? 1) - 1);
    const recolour = (choice) => {
      coloured = choice;
      if (choice !== INFLUENCE && choice !== TYPES) store.set({ coloured: Number(choice) });
      if (store.state.byType !== (choice === TYPES)) {
        store.update({ byType: choice === TYPES });
        store.ask({ by_type: choice === TYPES });
      }
      if (live && study.differentiable) store.ask({ influence: choice === INFLUENCE });
      if (data) tint(data);
      mark(store.state);
    };
    fill(
      header,
      h("h2", {}, studies.length > 1 ? `Data of ${"AB"[side]}` : "Data"),
      data && data.depth > 1 ? h("label.slider", {}, "Slice", slider2, readout) : h("span.hint.push", { title: data?.caption ?? "" }, data?.caption),
      choices.length > 1 && select("colour", help.colour, choices, coloured, recolour),
      finder,
      tools.element,
      data && button("Show all", help.whole, () => slide.whole())
    );
    tools.update();
    if (!data) return fill(footer);
    plot.feed("edges", segments(data, data.edges ?? []));
    tint(data);
  });
  store.watch(["influence"], () => slide.data && tint(slide.data));
  const markSeldom = store.seldom(mark, true);
  store.watch(["studies", "side", "influence", "byType", "complex", "playing"], markSeldom);
  store.watchAtLeisure(["selection", "drawn"], (state) => state.frame === state.drawn && markSeldom(state));
  const ring = ({ vertices }) => Array.from(vertices, (i) => [slide.data?.x[i] ?? 0, slide.data?.y[i] ?? 0]);
  const listed2 = () => store.state.aside === "loops" && store.state.loops?.found || [];
  store.watch(["loops", "chosenLoop", "aside", "studies"], ({ chosenLoop }) => {
    const colour = (loop) => loop === chosenLoop ? theme.highlight : theme.accent;
    const middle = (values) => values.reduce((sum2, x) => sum2 + x, 0) / values.length;
    const rows = listed2().map((loop) => ({
      ...polyline(ring(loop)),
      colour: colour(loop),
      text: String(loop.number)
    }));
    plot.feed("loops", rows);
    plot.feed(
      "numbers",
      rows.map(({ xs, ys, text: text2 }) => ({ x: middle(xs), y: middle(ys), text: text2 }))
    );
  });
  slide.clicked = (point) => {
    if (store.state.aside !== "loops" && clickStructure(point)) return;
    const hits = listed2().filter((loop) => encloses([[ring(loop)]], point));
    if (listed2().length) store.set({ loop: hits.toSorted((a, b) => a.area - b.area)[0]?.number ?? 0 });
  };
  return view;
}

// assets/lines.js
var STEEP = 1e200;
var along = ({ point, weights }, signs, t) => point.map((x, i) => {
  const moved = x + signs[i] * t / weights[i];
  return Math.abs(moved) < 1e-12 * Math.abs(x) ? 0 : moved;
});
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
function barsOf({ studies, barcodes, frame, dragging, hurried, point: moving }, side, { point, weights }) {
  const { presentation, signs } = studies[side];
  if (presentation) return hurried ? null : barcodeAlong(presentation, point.map((x, i) => signs[i] * x), weights);
  const size = Math.max(...frame.home.map(([low, high], i) => (high - low) * weights[i]));
  for (const known of barcodes) {
    const { t, off } = position(known, point, signs);
    const lags = dragging && frame.sliced && known === barcodes.find((each) => each.side === side) && point === moving;
    if (known.side !== side || !close(known.weights, weights) || off > 1e-9 * size && !lags) continue;
    return Array.from({ length: known.bars.length / 2 }, (_, i) => [known.bars[2 * i] - t, known.bars[2 * i + 1] - t]);
  }
  return null;
}
var isSame = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) <= 1e-9 * (a[1] - a[0]);
var featureOf = (loop, traced) => ({ ...loopFeature(loop), present: traced?.present, encloses: loop });
function followLines(store) {
  let remembered = /* @__PURE__ */ new Map();
  store.watch(["studies", "barcodes"], () => remembered.clear());
  store.watch(["studies", "frame", "barcodes", "point", "pinned", "side", "shown", "feature", "direction", "hurried", "loops", "loop", "oneParameter", "playing"], (state) => {
    const { frame, point, pinned, side, studies, theme, shown, loops } = state;
    if (!frame || point?.length !== frame.weights.length) return store.update({ lines: [], selection: null, chosenLoop: null });
    const before = remembered;
    remembered = /* @__PURE__ */ new Map();
    const line = (side2, point2, weights, name, colour) => {
      const key = [side2, point2, weights].join(" ");
      const bars2 = before.get(key) ?? barsOf(state, side2, { point: point2, weights });
      remembered.set(key, bars2);
      return { side: side2, point: point2, weights, name, colour, bars: bars2 };
    };
    const axisOf = (direction) => studies.every((study) => study.presentation) ? ["horizontal", "vertical"].indexOf(direction) : -1;
    const ended = (bars2) => bars2.filter(([birth]) => birth < Math.sqrt(STEEP)).map((bar2) => bar2.map((t) => Math.abs(t) > Math.sqrt(STEEP) ? t * Infinity : t));
    const axial = (axis2, side2, point2, name, colour) => {
      const steep = line(side2, point2, [STEEP, STEEP].with(axis2, 1), name, colour);
      return { ...steep, bars: steep.bars && ended(steep.bars), axis: axis2 };
    };
    const names = studies.length > 1 ? ["A", "B"] : ["x"];
    const moving = names.map((name, i) => line(i, point, frame.weights, name, i ? theme.second : theme.ink));
    const fixed = pinned.map((pin, i) => {
      const [axis2, look] = [axisOf(pin.direction), [String(i + 1), theme.series[i % theme.series.length]]];
      return { ...axis2 < 0 ? line(side, pin.point, pin.weights ?? frame.weights, ...look) : axial(axis2, side, pin.point, ...look), pin: i };
    });
    const axis = axisOf(state.direction);
    const parallel = axis < 0 ? null : names.map((name, i) => axial(axis, i, point, name, i ? theme.second : theme.accent));
    const hasScaleOnly = state.oneParameter && axisOf("horizontal") === 0 && axis !== 1;
    const scaleOnly = hasScaleOnly ? axial(0, side, [0, studies[side].signs[1] * Math.sqrt(STEEP)], "scale alone", theme.scaleOnly) : null;
    const { bars } = moving[side] ?? moving[0];
    const traced = state.feature?.key.join() === [side, shown, ...point, ...frame.weights].join() ? state.feature : null;
    const alive = (bars ?? []).filter((bar2) => tent(bar2) > 0).sort((a, b) => tent(b) - tent(a));
    const atX = traced?.bar && alive.find((bar2) => close(traced.bar.filter(isFinite), bar2)) || alive[shown - 1];
    const onLine = loops && close([...loops.point, ...loops.weights], [...point, ...frame.weights]);
    const picked = onLine || !state.live ? loops?.found[state.loop - 1] : void 0;
    const { playing } = state;
    const isPlayed = (bar2) => bar2.every((end, i) => end === playing.bar[i] || Math.abs(end + playing.t - playing.bar[i]) < 1e-9 * (Math.abs(end) + Math.abs(playing.t)));
    const atRest = picked ? onLine && bars?.find((bar2) => isSame(picked.bar, bar2)) : atX;
    const bar = playing ? playing.bar && bars?.find(isPlayed) : atRest;
    const chosenLoop = picked ?? (onLine && bar && loops.found.find((loop) => isSame(loop.bar, bar)) || null);
    const feature = picked ? featureOf(picked, traced) : traced;
    const { degree, maxScale } = studies[side] ?? studies[0];
    const summed = degree ? alive : maxScale < Infinity ? alive.slice(1) : alive.filter(([, death]) => death < Infinity);
    const total = summed.reduce((sum2, bar2) => sum2 + tent(bar2), 0);
    const selection = { known: bars !== null, bar, height: atX ? tent(atX) : 0, total, feature, picked };
    store.update({ lines: [...moving, ...fixed], parallel, scaleOnly, selection, chosenLoop });
  });
}

// assets/views/loops.js
var LOOPS = 10;
var COUNTS = [5, LOOPS, 20, 50];
var shareText = ([, , share, ofSlide]) => `${percent(share)} (slide ${percent(ofSlide)})`;
function columnsOf(axis) {
  const capped = (name, value) => ({
    name,
    value,
    text: (loop) => `${loop.capped ? "≥ " : ""}${number(value(loop))}`
  });
  return [
    { name: "Loop", value: (loop) => loop.number },
    { name: "Born", value: (loop) => loop.birth[0], help: `Its ${axis}.` },
    { ...capped("Dies", (loop) => loop.death[0]), help: `Its ${axis}.` },
    capped("Height", (loop) => loop.height),
    { name: "Area", value: (loop) => loop.area },
    { name: "Cells", value: (loop) => loop.cells }
  ];
}
function loopsView(store) {
  const { help, live, loopDownloads } = store.state;
  const [header, body, files] = [h("header"), h(".listing"), h(".card")];
  const element = card("loops", header, body);
  element.hidden = true;
  const saving = menu("Save", "Save these loops.", files);
  const list = listing(
    body,
    (loop) => store.set({ loop: loop.number === store.state.loop ? 0 : loop.number })
  );
  const draw = ({ loops, chosenLoop, studies, busy, unfinished }) => {
    const waiting = busy || unfinished ? "Tracing the loops…" : "These loops could not be traced.";
    if (!loops) return fill(body, h("p.hint", {}, waiting));
    if (!loops.found.length) return fill(body, h("p.hint", {}, "There is no loop on this line."));
    list(columnsOf(studies[0].names[0]), loops.found, chosenLoop);
  };
  const close2 = () => {
    store.update({ aside: null, loop: 0, loopCount: 0 });
    if (live) store.ask({ loops: 0 });
  };
  store.watch(["loopCount"], ({ loopCount, aside }) => {
    if (loopCount || aside === "loops") store.update({ aside: loopCount ? "loops" : null });
  });
  store.watch(["studies", "side"], ({ studies, side, aside }) => {
    const { degree, data } = studies?.[side] ?? {};
    if (aside === "loops" && !(degree === 1 && data?.flat)) close2();
  });
  store.watch(
    ["aside", "loopCount", "studies", "direction"],
    ({ aside, loopCount, studies, side, parallel }) => {
      element.hidden = aside !== "loops";
      if (element.hidden) return;
      const counts = [.../* @__PURE__ */ new Set([...COUNTS, loopCount || LOOPS])].map((count) => [
        String(count),
        `${count} highest`
      ]);
      const shut = () => saving.removeAttribute("open");
      fill(files, downloadItems(store, loopDownloads, shut, studies[side].copySuffix));
      fill(
        header,
        h("h2", {}, "Loops"),
        h("span.hint.push", {}, live ? parallel && "On the slanted line" : "On the line of this report"),
        live && [
          select("loops", help.loops, counts, String(loopCount || LOOPS), (loops) => store.ask({ loops })),
          saving
        ],
        button("Close", "Show the surface again.", close2)
      );
    }
  );
  store.watch(["aside", "loops", "chosenLoop"], (state) => element.hidden || draw(state));
  store.watch(["busy", "unfinished"], (state) => element.hidden || state.loops || draw(state));
  return { element };
}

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
    return { birth, death, length, born: bar[0], lit: line.pin === void 0 && bar === selection.bar };
  });
  return bars.filter((bar) => bar.length > 0).sort((p, q) => q.lit - p.lit || q.length - p.length);
}
function barsView(store) {
  const { theme } = store.state;
  const [colour, ends] = [field("colour"), ["x0", "y0", "x1", "y1"]];
  const curves = new Plot(theme, { grid: true, xAxis: false });
  curves.axes[1].ticker.desired_num_ticks = 3;
  curves.layer("envelope", "Patches", ["xs", "ys"], { fill_color: theme.accent, fill_alpha: 0.16, line_color: null }, "overlay");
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
  const [title, more] = [h("span.title"), h(".actions")];
  const actions = h(".actions", {}, more);
  store.watch(["studies", "side", "direction", "aside", "loops", "oneParameter"], ({ studies, side, direction, aside, loops, live, help, oneParameter }) => {
    if (!studies) return;
    const directions = [["weighted", "Along the line"], ["horizontal", "Along the horizontal"], ["vertical", "Along the vertical"]];
    const turns = studies.every((study) => study.presentation);
    fill(title, turns ? select("direction", help.direction, directions, direction, (direction2) => store.set({ direction: direction2 })) : h("h2", {}, "Along the line"));
    const list = () => {
      store.update({ aside: "loops", loopCount: store.state.loopCount || LOOPS, structureDraws: 0 });
      if (live) store.ask({ loops: store.state.loopCount, structures: 0 });
    };
    const compare = () => {
      store.update({ oneParameter: !oneParameter });
      store.ask({ one_parameter: !oneParameter });
    };
    const isScaled = turns && studies[side].names[0] === "scale" && direction !== "vertical";
    fill(more, isScaled && button("One parameter", help.one_parameter, compare, oneParameter), aside !== "loops" && (live ? studies[side].degree === 1 && studies[side].data?.flat : loops) && button("All loops", help.loops, list));
  });
  const element = card("bars", h("header", {}, title, counts, actions), h(".body", {}, curves.element, barcode.element));
  const drawCurves = (state, [low, high]) => {
    const { frame, lines, studies, shown, side, selection, fields } = state;
    const [a] = frame.pair;
    const sign = studies[0].signs[a];
    const xs = Float64Array.from({ length: SAMPLES }, (_, i) => (sign > 0 ? low : high) + sign * (high - low) * i / (SAMPLES - 1));
    const rows = lines.flatMap((line, index) => {
      const heights = new Float64Array(frame.k * SAMPLES);
      const ts = xs.map((x) => sign * line.weights[a] * (x - line.point[a]));
      for (const [birth, death] of line.bars ?? []) addTents(heights, ts, birth, death);
      const ks = index === side ? Array.from({ length: frame.k }, (_, i) => i + 1).slice(fields.first - 1) : [shown];
      const curve = (k) => ({ xs, ys: heights.subarray((k - 1) * SAMPLES, k * SAMPLES), k, colour: line.colour, alpha: k === shown ? 1 : 0.3, width: k === shown ? 2 : 1 });
      return line.bars ? ks.map(curve) : [];
    });
    const trial = !state.parallel && lines.length > 0 && trialOf(state);
    const places = trial ? Array.from(xs, (x) => along(lines[0], studies[0].signs, sign * lines[0].weights[a] * (x - lines[0].point[a]))) : [];
    const edge = (name) => places.map((point) => [point[a], between(trial, trial[name], shown, point)]).filter(([, y]) => y >= 0);
    const band = [...edge("upper"), ...edge("lower").reverse()];
    const envelope = band.length ? [{ xs: band.map(([x]) => x), ys: band.map(([, y]) => y) }] : [];
    curves.feed("envelope", envelope);
    const top = Math.max(state.parallel ? 0 : fields.top, ...[...rows, ...envelope].map(({ ys }) => Math.max(...ys)).filter(Number.isFinite));
    curves.window = [[low, high], [0, 1.08 * top || 1]];
    curves.labels("", trial ? "λ, and chance" : "λ");
    curves.feed("curves", rows);
    curves.feed("x", selection?.known && !state.parallel ? [{ x: lines[0].point[a], y: selection.height }] : []);
  };
  const drawBarcode = ({ frame, lines, studies, playing }, [low, high], groups2) => {
    const most = Math.max(12, Math.floor(MOST_BARS / groups2.length));
    const visible = (bar) => bar.lit || bar.length > (high - low) / SAMPLES;
    const kept = groups2.map((bars) => bars.slice(0, most).filter(visible).sort((p, q) => p.born - q.born));
    const rows = Math.max(8, kept.reduce((sum2, bars) => sum2 + bars.length + 1, 1));
    const width = clamp(0.6 * (barcode.view?.frame.bbox.height || 150) / rows, 1.2, 5);
    let row = 0;
    const segments2 = kept.flatMap((bars, i) => {
      row++;
      return bars.flatMap(({ birth, death, lit }) => {
        const y = 1 - row++ / rows;
        const look = lit ? { colour: theme.highlight, width: Math.max(4, width) } : { colour: lines[i].colour, width };
        const bar = { x0: clamp(birth, low, high), x1: clamp(death, low, high), y0: y, y1: y, ...look };
        if (!playing) return bar;
        const reached = clamp(lines[0].point[frame.pair[0]], Math.min(bar.x0, bar.x1), Math.max(bar.x0, bar.x1));
        return [{ ...bar, colour: theme.rule }, { ...bar, x1: reached }];
      });
    });
    const x = lines[0]?.point[frame.pair[0]];
    barcode.window = [[low, high], [0, 1]];
    barcode.labels(`${studies[0].labels[frame.pair[0]]}, along the line`, "bars");
    barcode.feed("bars", segments2);
    barcode.feed("x", lines.length ? [{ x0: x, x1: x, y0: 0, y1: 1 }] : []);
    const count = (line, i) => {
      const part = kept[i].length < line.bars?.length ? `${kept[i].length} of ` : "";
      const text2 = line.bars ? `${part}${line.bars.length}${lines.length > 2 ? "" : line.bars.length === 1 ? " bar" : " bars"}` : "on release";
      return h(lines.length > 1 ? "span.key" : "span", { style: `--key: ${line.colour}`, title: store.state.help.bars }, lines.length > 1 ? `${line.name}: ${text2}` : text2);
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
  const draw = (given) => {
    if (!given.frame) return;
    const axis = given.lines.length > 0 ? given.parallel?.[0].axis : void 0;
    const alike = given.lines.filter((line) => line.axis === axis);
    const state = axis === void 0 ? { ...given, lines: alike } : { ...given, lines: [...given.parallel, ...alike], frame: { ...given.frame, pair: [axis, 1 - axis] } };
    range = axis === void 0 ? stretch(state) : state.frame.box[axis];
    groups = state.lines.map((line) => placed(state, line, range));
    drawCurves(state, range);
    const beside = state.scaleOnly && state.lines.length ? [state.scaleOnly] : [];
    drawBarcode({ ...state, lines: [...state.lines, ...beside] }, range, [...groups, ...beside.map((line) => placed(state, line, range))]);
    redrawDiagram(state);
  };
  store.watchAtLeisure(["lines", "drawn", "chance", "playing"], (state) => state.frame === state.drawn && draw(state));
  const show2 = () => Promise.all([curves.show(), barcode.show(), diagram.show()]);
  return { element, actions, curves, barcode, diagram, show: show2 };
}

// assets/views/chance.js
var COUNTS2 = [19, 199, 999];
function verdictView(store) {
  const element = h(".verdict.trial", { role: "status", hidden: true });
  let described = "";
  store.watch(["chance", "frame", "aside", "wantedSimulations", "wantedNull"], (state) => {
    const { chance, help, live, aside, wantedSimulations: wanted } = state;
    const fits = Boolean(trialOf(state));
    const description = JSON.stringify([chance?.verdict, fits, aside, wanted]);
    if (described === description) return;
    described = description;
    element.hidden = !chance;
    if (!chance) return void (aside === "simulated" && store.update({ aside: null }));
    const beside = aside === "simulated";
    const counts = [.../* @__PURE__ */ new Set([...COUNTS2, wanted])].map((count) => [String(count), `${count} draws`]);
    const nulls = chance.nulls.slice(1).map((name) => [name, `null: ${name}`]);
    const back = () => store.ask({ weights: chance.weights });
    fill(
      element,
      h(
        "span",
        {},
        chance.simulations < wanted && live && h("b", {}, "First answer. "),
        chance.verdict,
        !fits && h("b", {}, " The test is of other weights than those on screen.")
      ),
      h(
        ".actions",
        {},
        !fits && button("Its weights", "Return to the weights that were tested.", back),
        chance.simulated && button(
          "Simulated pattern",
          help.simulated,
          () => store.update({ aside: beside ? null : "simulated" }),
          beside
        ),
        live && [
          button("Save test", "Save the test as a page of its own.", () => download(store, "chance.html")),
          select("null", help.null, nulls, chance.null, (name) => store.ask({ null: name })),
          select(
            "simulations",
            help.simulations,
            counts,
            String(wanted),
            (simulations) => store.ask({ simulations })
          ),
          button("×", "Put the test away.", () => store.ask({ chance: null, null: "auto" }))
        ]
      )
    );
  });
  return { element };
}
function simulatedView(store) {
  const { theme } = store.state;
  const header = h(
    "header",
    {},
    h("h2", {}, "One simulated pattern"),
    h("span.hint.push", {}, "What chance looks like")
  );
  const element = card("simulated", header);
  let slide;
  const view = { element };
  store.watch(["aside", "chance"], ({ aside, chance, studies }) => {
    const data = chance?.simulated;
    element.hidden = aside !== "simulated" || !data;
    if (element.hidden || !data) return;
    if (!slide) {
      slide = new Slide(store, { onImage: false });
      element.append(slide.element);
      view.plot = slide.plot;
      slide.show();
    }
    const [own, real] = [data.functions[0]?.values, studies[0].data?.functions[0]?.values ?? []];
    const range = own && extent([...extent(own), ...extent(real)].filter(Number.isFinite));
    const colours = own ? tinted(own, theme.values, range) : packed([theme.values[70]]);
    const others = data.others.map((each) => ({ ...each, colours: packed([theme.others]) }));
    slide.dots = () => [...others, { x: data.x, y: data.y, colours }];
    slide.hold(data);
    slide.repaint();
  });
  element.hidden = true;
  return view;
}

// assets/views/gallery.js
function galleryView(store) {
  const { help } = store.state;
  const element = h("section.card.gallery", { hidden: true });
  let urls = [];
  store.watch(["gallery"], ({ gallery }) => {
    element.hidden = !gallery;
    for (const url of urls) URL.revokeObjectURL(url);
    urls = [];
    if (!gallery) return fill(element);
    const { name, column, group, total, slides, key, moreKeys, setting } = gallery;
    const tile = (slide) => {
      urls.push(URL.createObjectURL(new Blob([slide.picture], { type: "image/png" })));
      return h(
        "button.slide-tile",
        {
          name: `slide ${slide.name}`,
          title: help.gallery,
          onclick: () => store.ask({ [setting]: slide.where, by_type: true })
        },
        h("img", { src: urls.at(-1), alt: "" }),
        h("b", {}, slide.name),
        h("small", {}, `${slide.cells.toLocaleString("en")} cell${slide.cells === 1 ? "" : "s"}`)
      );
    };
    const groups = [...new Set(slides.map((slide) => slide.group))].sort().map((value) => {
      const own = slides.filter((slide) => slide.group === value);
      const count = h("span", {}, ` ${own.length} slide${own.length > 1 ? "s" : ""}`);
      return [
        group && h("h3", {}, `${group}: ${value || "(empty)"}`, count),
        h(".slide-tiles", {}, own.map(tile))
      ];
    });
    const compare = button(
      group ? `Compare by ${group}` : "Compare slides",
      help.compare_slides,
      () => store.send({ action: "compare_slides" })
    );
    compare.classList.add("primary");
    const part = slides.length < total ? ` The first ${slides.length} are shown; the rest are under Slide.` : "";
    fill(
      element,
      h(
        "header",
        {},
        h("h2", {}, `${total.toLocaleString("en")} slides of ${name}`),
        h("span.hint", {}, `By the column ${column}. Click one to open it.${part}`),
        setting === "where" && h(".push", {}, compare)
      ),
      h(
        "p.keys",
        {},
        key.map(([kind, colour]) => h("span.key", { style: `--key: ${colour}` }, kind)),
        moreKeys > 0 && h("span", {}, `and ${moreKeys} more`)
      ),
      h(".groups", {}, groups)
    );
  });
  return { element };
}

// assets/views/heatmap.js
var BETTI = [["generators", "#009e73"], ["relations", "#d55e00"], ["second syzygies", "#e6b800"]];
var RIM = 0.03;
var ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
function moveLine(store, pin, point, commit) {
  const to = store.allowed(point);
  const pinned = store.state.pinned.map((line, i) => i === pin ? { ...line, point: to } : line);
  const values = pin === void 0 ? { point: to } : { pinned };
  if (commit) return store.set(values);
  store.update(values);
  if (store.state.live && store.state.frame.sliced) store.ask(values, true);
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
    let point, isClick;
    const move = (event) => {
      isClick = event === down || isClick && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 4;
      moveLine(store, pin, point = pointAt(frame, this.#inside(event)), false);
    };
    store.update({ dragging: true, loop: pin === void 0 ? 0 : store.state.loop, shown: this.field.k ?? shown });
    move(down);
    const end = () => {
      store.update({ dragging: false });
      if (isClick && pin === void 0 && chooseInterval(store, point)) return;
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
    const place2 = [i, j].map((at, axis) => h("div", {}, `${studies[0].labels[frame.pair[axis]]} ${number(node(frame, axis, at), 4)}`));
    fill(this.tip, h("b", {}, value), place2);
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
    const trial = shown.k && trialOf(state);
    this.plot.feed("chance", trial ? outline(trial, shown.k) : []);
    drawSummands(this.plot, state);
    this.capped = dots.length > 0;
    this.plot.feed("cap", dots);
    const grades = ({ x, y, count }, kind) => Array.from(x, (_, i) => ({ x: x[i], y: y[i], size: (x.length > 200 ? 3.5 : 8) * Math.sqrt(count[i]), colour: BETTI[kind][1] }));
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
      const [enter2, leave] = passage(line, signs, frame.box, frame.pair);
      const [p2, q2] = [Math.max(from, enter2), Math.min(to, leave)].map((t) => along(line, signs, t));
      return Math.max(from, enter2) < Math.min(to, leave) ? [{ x0: p2[a], y0: p2[b], x1: q2[a], y1: q2[b], colour: line.colour }] : [];
    };
    const drawn = lines.filter((line, i) => i === 0 || line.pin !== void 0).concat(parallel?.slice(0, 1) ?? []).reverse();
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
function goToLine(store) {
  const { matching, frame } = store.state;
  const { weights, point, side, k, box } = matching;
  const sides = frame.home.map(([low, high], axis) => [Math.min(low, box[axis][0]), Math.max(high, box[axis][1])]);
  store.ask({ weights, point, side, shown: Math.min(k, frame.k), zoom: String(sides) === String(frame.home) ? null : sides });
}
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
    fill(footer, scales.map(({ name, palette, low, high }) => colourBar(name, palette, low, high)), cap, keys, summandsKey(state), !frame.layer && trialOf(state)?.significant && h("span.outlined", {}, "beyond chance"));
    empty.textContent = scales[0].high > 0 || frame.layer ? "" : frame.empty ?? state.help.empty_level;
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
    const offered = layers.filter(([key]) => frame.layers.includes(key) || key in frame.unavailable || tested && ["expected", "excess"].includes(key));
    const choices = offered.map(([key, label]) => key in frame.unavailable ? [key, `${label} (${frame.unavailable[key]})`, true] : [key, label]);
    const norms = [["1", "p = 1"], ["2", "p = 2"], ["inf", "p = ∞"]];
    fill(
      header,
      choices.length > 1 ? select("layer", help.layer, choices, layer, (layer2) => store.set({ layer: layer2 })) : h("h2", {}, "Landscape"),
      frame.distance === null && frame.difference && h("span.hint", { title: help.unlike }, "no distance"),
      Number.isFinite(frame.distance) && h("span.distance", { title: help.p }, "distance ", h("b", {}, number(frame.distance, 4)), h("span", { title: help.grid_error }, ` (grid error ≈ ${number(frame.distanceError, 2)})`), limited && " (limited by max_scale)"),
      Number.isFinite(frame.distance) && select("p", help.p, norms, p, (p2) => store.set({ p: p2 })),
      live && frame.matchable && !matching && button("Matching distance", help.matching, () => store.ask({ matching: true })),
      matching && h("span.distance.matching", { title: help.matching }, "matching ", ...matching.is_rough ? [h("b", {}, `${number(matching.distance)} to ${number(matching.distance + matching.error)}`)] : [h("b", {}, number(matching.distance, 4)), ` + at most ${number(matching.error, 2)}`]),
      matching && button("Go to its line", help.matching, () => goToLine(store)),
      h("span.hint.push", {}, testable || matching ? "" : precomputed ? "Drag the line" : "Drag the line · scroll to zoom"),
      testable && !testing && button("Test against chance", help.chance, () => store.ask({ chance: String(frame.weights) === String(frame.fit) ? "fit" : frame.weights })),
      testable && testing && !tested && state.chance && button("Test these weights", help.chance, () => store.ask({ chance: frame.weights })),
      frame.zoomed && button(chosen ? "Whole box" : "Default box", help.zoom, () => store.ask({ zoom: null })),
      !chosen && !isAll && !precomputed && button("Whole box", help.whole_box, () => store.ask({ zoom: whole }))
    );
  });
  return { element, tiles };
}

// assets/views/other.js
function otherSideView(store) {
  const { theme, help } = store.state;
  const [header, footer] = [h("header"), h("footer")];
  const element = card("other-side", header);
  element.hidden = true;
  let slide;
  const view = { element };
  let isWanted = true;
  const toggle = () => {
    isWanted = !isWanted;
    store.update({ aside: isWanted ? "other" : null });
  };
  const back = button("Other data", help.other_side, toggle);
  const dataOf = () => {
    const { studies, side } = store.state;
    const data = studies?.[1 - side]?.data;
    return data && !data.shape && studies[side].data ? data : null;
  };
  store.watch(["studies", "side", "aside"], ({ aside, side }) => {
    const isFree = !aside || aside === "other";
    const shown = isFree && isWanted && dataOf() ? "other" : isFree ? null : aside;
    if (shown !== (aside ?? null)) store.update({ aside: shown });
    element.hidden = shown !== "other";
    back.hidden = !(isFree && !isWanted && dataOf());
    fill(
      header,
      h("h2", {}, `Data of ${"AB"[1 - side]}`),
      h("span.push"),
      button("Surface", help.other_side, toggle)
    );
  });
  const draw = store.seldom(({ studies, side, point }) => {
    const data = dataOf();
    if (element.hidden || !data) return;
    if (!slide) {
      slide = new Slide(store, { onImage: false });
      element.append(slide.element, footer);
      view.plot = slide.plot;
      slide.show();
    }
    const [values, ranks, [absent]] = [
      data.functions[0]?.values,
      presence(studies[1 - side], data, point, null),
      packed([ABSENT])
    ];
    const tints = values ? tinted(values, theme.values, extent(values)) : new Uint32Array(ranks.length).fill(packed(theme.values)[70]);
    const colours = tints.map((tint, i) => ranks[i] ? tint : absent);
    const others = data.others.map((each) => ({ ...each, colours: packed([theme.others]) }));
    slide.dots = () => [...others, { x: data.x, y: data.y, colours, ranks }];
    if (slide.data !== data) slide.hold(data);
    slide.repaint();
    const [count, total] = [ranks.reduce((sum2, rank) => sum2 + rank, 0), ranks.length].map(
      (each) => each.toLocaleString("en")
    );
    fill(
      footer,
      h(
        "span.push",
        { title: help.present },
        values && point ? `${count} of ${total} at x` : `${total} points`
      )
    );
  });
  store.watchAtLeisure(["studies", "side", "aside", "point"], draw);
  return Object.assign(view, { back });
}

// assets/views/play.js
var SECONDS = 7;
var PAST = 1e-9;
function course({ lines, parallel, side, studies, frame }) {
  const line = (parallel ?? lines)[side];
  const { signs } = studies[0];
  const axes = line.axis === void 0 ? frame.pair : [line.axis];
  const ends = axes.map(
    (i) => frame.box[i].map((x) => signs[i] * line.weights[i] * (x - line.point[i])).sort((a, b) => a - b)
  );
  const at = (t) => line.point.map((x, i) => axes.includes(i) ? x + signs[i] * t / line.weights[i] : x);
  return {
    line,
    enter: Math.max(...ends.map(([low]) => low)),
    leave: Math.min(...ends.map(([, high]) => high)),
    at
  };
}
function recorder(plots) {
  const pictures = () => plots.flatMap((plot) => plot.view ? [plot.view.export("png").canvas] : []).filter(({ width: width2 }) => width2 > 1);
  const first = pictures();
  const even = (size) => 2 * Math.ceil(size / 2);
  const width = even(first.reduce((sum2, each) => sum2 + each.width, 0));
  const canvas = h("canvas", { width, height: even(Math.max(...first.map((each) => each.height))) });
  const context = (
    /** @type {CanvasRenderingContext2D} */
    canvas.getContext("2d")
  );
  const video = new MediaRecorder(canvas.captureStream(), { videoBitsPerSecond: 8e6 });
  let isWhole = false;
  video.ondataavailable = ({ data }) => isWhole && save(`landscape.${data.type.includes("mp4") ? "mp4" : "webm"}`, data);
  video.start();
  return {
    frame() {
      context.fillStyle = "white";
      context.fillRect(0, 0, canvas.width, canvas.height);
      let left = 0;
      for (const picture of pictures()) {
        context.drawImage(picture, left, (canvas.height - picture.height) / 2);
        left += picture.width;
      }
    },
    end(finished) {
      isWhole = finished;
      video.stop();
    }
  };
}
function playView(store, plots) {
  const { help } = store.state;
  const canPlay = () => {
    const { lines, studies, frame, loading } = store.state;
    return Boolean(frame && !loading && lines?.length && studies.every((study) => study.presentation));
  };
  let stop = null;
  const play = (isRecorded = false) => {
    if (stop) return stop(false);
    if (!canPlay()) return;
    const { enter: enter2, leave, at } = course(store.state);
    const { point, selection, complex, studies, frame, side } = store.state;
    if (!(enter2 < leave)) return;
    if (complex === "none" && studies[side].data?.complex) store.set({ complex: "edges" });
    const [video, start] = [isRecorded ? recorder(plots()) : null, performance.now()];
    let [request, last] = [0, point];
    const played = { feature: selection?.feature ?? null, bar: selection?.bar ?? null, t: enter2 };
    stop = (finished) => {
      cancelAnimationFrame(request);
      stop = null;
      video?.end(finished);
      store.update({ playing: null, dragging: false });
      if (store.state.studies === studies && store.state.point === last)
        store.set({ point: finished ? point : last });
    };
    const tick = () => {
      const share = (performance.now() - start) / 1e3 / SECONDS;
      const { state } = store;
      const isOvertaken = state.point !== last || state.frame !== frame || state.loading;
      if (share > 1 || isOvertaken) return stop?.(!isOvertaken);
      video?.frame();
      const t = enter2 + share * (leave - enter2);
      last = at(t);
      store.update({ point: last, playing: { ...played, t }, dragging: true });
      request = requestAnimationFrame(tick);
    };
    tick();
  };
  const step = (direction) => {
    stop?.(false);
    if (!canPlay()) return;
    const { line, enter: enter2, leave, at } = course(store.state);
    const past = PAST * (leave - enter2);
    const ahead = (line.bars ?? []).flat().filter((t) => t >= enter2 && t <= leave && direction * (t + past) > past / 2);
    const nearest2 = ahead.reduce((best, t) => Math.min(best, direction * t), Infinity);
    if (ahead.length) store.set({ point: at(direction * nearest2 + past) });
  };
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    const isTyping = target instanceof HTMLElement && target.matches("input:not([type=range]), select, textarea");
    if (isTyping || !toggle.checkVisibility() || !["[", "]"].includes(event.key)) return;
    step(event.key === "]" ? 1 : -1);
  });
  const [toggle, footer] = [button("Play", help.play, () => play()), h("footer.player", { hidden: true })];
  toggle.hidden = true;
  store.watch(["playing", "lines"], ({ playing }) => {
    const label = playing ? "■ Stop" : "▶ Play";
    if (toggle.textContent !== label) toggle.textContent = label;
    toggle.hidden = !(playing || store.state.studies?.every((study) => study.presentation));
  });
  let hasPlayed = false;
  let described = "";
  store.watch(["complex", "playing", "studies", "side"], ({ complex, playing, studies, side }) => {
    hasPlayed ||= Boolean(playing);
    const kind = studies?.[side]?.data?.complex;
    const moves = studies?.every((study) => study.presentation);
    footer.hidden = !(kind && complex !== "none" || hasPlayed && moves);
    if (described === String([complex, kind, moves])) return;
    described = String([complex, kind, moves]);
    const looks = [
      ["none", "Points alone"],
      ...kind === "discs" ? [] : [["edges", "Edges and triangles"]],
      ["discs", "Discs"]
    ];
    const chosen = kind === "discs" && complex === "edges" ? "discs" : complex;
    fill(
      footer,
      kind && select("complex", help.complex, looks, chosen, (complex2) => store.set({ complex: complex2 })),
      h("span.push"),
      moves && [
        button("Step back", help.step, () => step(-1)),
        button("Step on", help.step, () => step(1)),
        button("Save animation", help.animation, () => {
          stop?.(false);
          play(true);
        })
      ]
    );
  });
  return { toggle, footer, play: () => stop || play(), pause: () => stop?.(true) };
}

// assets/views/pins.js
var MOST_PINS = 6;
var written = (values) => (values ?? []).map((value) => Number(value.toPrecision(5))).join(", ");
function show(input, values) {
  if (!input.typing && input.value !== written(values)) input.value = written(values);
}
function linesPanel(store, nudge2) {
  const { help, theme, precomputed } = store.state;
  const numbers = (text2, name, positive = false) => {
    const words = text2.replaceAll("−", "-").split(/[\s,;()]+/);
    const [values, count] = [words.filter(Boolean).map(Number), store.state.frame.weights.length];
    const isFine = (value) => Number.isFinite(value) && (!positive || value > 0);
    if (values.length === count && values.every(isFine)) return values;
    const needs = `${count} numbers${positive ? " above 0" : ""}`;
    store.update({ error: { text: `${name} needs ${needs}, one for each axis, with commas between them.` } });
    return null;
  };
  const pointField = (name, apply) => textInput(name, help.point, "", "", (text2) => {
    const typed = numbers(text2, "A line's point");
    if (typed) apply(store.allowed(typed));
  });
  const swatch = (colour, pin2) => {
    const name = pin2 === void 0 ? "x" : pin2 + 1;
    const onkeydown = (event) => nudge2(event, pin2);
    const attributes = { name: `line ${name}`, title: help.nudge, style: `--key: ${colour}`, onkeydown };
    return h("button.swatch", attributes, name);
  };
  const pinnedRow = (i) => {
    const edit = (values) => {
      const { pinned } = store.state;
      store.set({ pinned: pinned.with(i, { ...pinned[i], ...values }) });
    };
    const point = pointField(`point of line ${i + 1}`, (point2) => edit({ point: point2 }));
    const slope = textInput(`weights of line ${i + 1}`, help.slope, "", "", (text2) => {
      const typed = text2.trim() ? numbers(text2, "A line's slope", true) : null;
      const weights = typed?.map((weight) => weight / Math.max(...typed)) ?? null;
      if (weights || !text2.trim()) edit({ weights, direction: "weighted" });
    });
    slope.disabled = Boolean(precomputed);
    const remove = button("×", help.unpin, () => store.set({ pinned: store.state.pinned.toSpliced(i, 1) }));
    const update = (pin2) => {
      show(point, pin2.point);
      show(slope, pin2.weights);
      slope.placeholder = pin2.direction === "weighted" ? "weights" : pin2.direction;
    };
    return { element: h(".line.pinned", {}, swatch(theme.series[i], i), point, slope, remove), update };
  };
  const x = pointField("point", (point) => store.set({ point }));
  const pin = button("Pin", help.pinned, () => {
    const { pinned, point, parallel } = store.state;
    const direction = parallel ? store.state.direction : "weighted";
    if (point) store.set({ pinned: [...pinned, { point, weights: null, direction }] });
  });
  const element = h(".lines", { hidden: true }, h(".line", {}, swatch(theme.ink), x, pin));
  const rows = [];
  const draw = ({ point, pinned }) => {
    if (!point) return;
    element.hidden = false;
    show(x, point);
    pin.disabled = pinned.length >= MOST_PINS;
    for (const row of rows.splice(pinned.length)) row.element.remove();
    pinned.forEach((each, i) => {
      if (!rows[i]) {
        rows[i] = pinnedRow(i);
        element.append(rows[i].element);
      }
      rows[i].update(each);
    });
  };
  store.watch(["point", "pinned"], store.seldom(draw));
  return element;
}

// assets/views/rail.js
var MOST_KINDS = 4;
var NOUNS = ["cluster", "loop", "void"];
function selectionPanel(store, dataView2) {
  const element = h(".selection");
  const draw = ({ selection, lines, studies, side, shown, help, live, layer, busy, unfinished, dragging, hurried }) => {
    if (!selection) return fill(element);
    const { bar, height, feature, known, picked } = selection;
    const structure = structureAtX(store.state);
    const { signs, degree, maxScale, data } = studies[side];
    const noun = NOUNS[degree] ?? "feature";
    const end = (t) => along(lines[0], signs, t);
    const capped = bar && Number.isFinite(maxScale) && end(bar[1])[0] >= maxScale - 1e-9 * Math.abs(maxScale);
    const death = bar && (capped ? "past max_scale" : Number.isFinite(bar[1]) ? tuple(end(bar[1])) : "never");
    const row = (name, value) => [h("dt", {}, name), h("dd", {}, value)];
    const count = feature?.vertices?.length;
    const traced = data && (count || live && !feature);
    const awaited = busy || unfinished || dragging || hurried ? "…" : "not traced";
    const inside = count && feature.encloses;
    const held = inside ? inside.shares.filter(([, cells]) => cells).slice(0, MOST_KINDS) : [];
    const kinds = held.map((share) => h(".share", {}, h("dt", {}, share[0]), h("dd", {}, shareText(share))));
    const encloses2 = inside && [row("area", `${number(inside.area)}${data.unit && ` ${data.unit}²`}`), held.length > 0 && row("inside", `${inside.cells.toLocaleString("en")} cell${inside.cells > 1 ? "s" : ""}:`), kinds];
    const action = (label, title, onclick) => Object.assign(button(label, title, onclick), { disabled: !count });
    fill(
      element,
      h(".height", { title: help.height }, `λ${studies.length > 1 ? ` of ${"AB"[side]} ` : ""}(${shown}, x) = `, h("b", {}, known ? number(height, 4) : "…")),
      layer === "total" && h(".height.total", {}, "total at x = ", h("b", {}, known ? number(selection.total, 4) : "…")),
      known && height >= lines[0].weights[0] * (maxScale - lines[0].point[0]) * (1 - 1e-9) && h("p.capped", { title: help.cap }, "limited by max_scale"),
      structure && h("b.picked", {}, `${structure.kind[0].toUpperCase()}${structure.kind.slice(1)} ${structure.number} of the table`),
      inside?.isGap && h("b.picked", { title: help.gap }, "Around glass, or a region left out"),
      picked && h("b.picked", {}, `Loop ${picked.number} of the table`),
      (bar || picked) && h("dl", {}, row("born", tuple(picked?.birth ?? end(bar[0]))), row("dies", bar ? death : tuple(picked.death)), traced && row(noun, count ? `${count.toLocaleString("en")} ${data.shape ? "pixel" : "point"}${count > 1 ? "s" : ""}` : awaited), encloses2),
      known && !bar && !picked && h("p.hint", {}, `${shown > 1 ? `Fewer than ${shown} ${noun}s are` : `No ${noun} is`} alive at x. Click on a hill of the heatmap.`),
      live && bar && traced && h(".actions", {}, action("Zoom to it", help.look, () => structure ? dataView2.lookAtStructure() : dataView2.lookAt(feature.vertices)), action("Save rows", help.rows, () => download(store, "rows")))
    );
  };
  store.watch(["selection", "layer", "structure", "placements"], store.seldom(draw));
  store.watch(["busy", "unfinished", "hurried"], (state) => state.dragging || state.selection?.feature || draw(state));
  return element;
}
function peaksPanel(store) {
  const element = h(".peaks");
  const draw = ({ peaks: all, tissuePeaks, help }) => {
    const peaks = tissuePeaks ?? all;
    const judged = ({ beyond }) => h(beyond ? "span.beyond" : "span.within", { title: help.beyond }, beyond ? "beyond chance" : "within chance");
    const jump = (peak) => store.set({ point: store.allowed(peak.point), shown: peak.k, layer: "landscape" });
    const row = (peak, i) => h("button.peak", { name: `peak ${i + 1}`, title: peak.capped ? `${help.peaks} ${help.cap}` : help.peaks, onclick: () => jump(peak) }, h("b", {}, `${peak.capped ? "≥ " : ""}${number(peak.height)}`), h("span", {}, `k = ${peak.k}`), "beyond" in peak ? judged(peak) : h("span", {}, tuple(peak.point)));
    const cap = peaks?.some((peak) => peak.capped) && h("p.hint", { title: help.cap }, "≥: limited by max_scale");
    fill(element, peaks?.length ? [peaks.map(row), cap, tissuePeaks && h("p.hint", {}, "Loops around glass are left out.")] : h("p.hint", {}, peaks ? "None in this box." : "Listed for the weights and box that this report was made with."));
  };
  store.watch(["peaks", "tissuePeaks"], draw);
  return element;
}
function railView(store, dataView2, diagram) {
  const part = (title, content) => h(".part", {}, h("h3", {}, title), content);
  const element = card(
    "rail",
    part("At the point x", selectionPanel(store, dataView2)),
    part("Highest peaks", peaksPanel(store)),
    part("Lines", linesPanel(store, (event, pin) => nudge(store, event, pin))),
    part("Persistence diagram", diagram.element)
  );
  return { element };
}

// assets/views/status.js
var duration = (seconds) => seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
function statusView(store, counted = false) {
  const [stage, bar] = [h("span"), h("progress")];
  const cancel = store.state.live && button("Cancel", store.state.help.cancel, () => {
    store.update({ cancelled: true });
    store.send({ action: "cancel" });
  });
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
var againButton = (store, error) => error?.again && button("Start again", store.state.help.again, () => store.ask({}));
function noticesView(store) {
  const [problem, notes] = [h(".error", { role: "alert", hidden: true }), h(".notes")];
  store.watch(["error"], ({ error, help, studies }) => {
    problem.hidden = !error;
    if (!error) return;
    const back = error.undo && button("Go back", help.undo, () => store.send({ action: "cancel" }));
    const cap = error.cap && button(error.cap.label, help.offer, () => store.ask({ [error.cap.name]: error.cap.value }));
    fill(problem, h("span", {}, error.text, error.undo && h("span.hint", {}, ` On screen is the last good view, of ${studies[0].name}.`)), h(".actions", {}, cap, againButton(store, error), back || button("Dismiss", help.dismiss, () => store.update({ error: null }))));
  });
  store.watch(["studies", "image", "chance"], ({ studies, precomputed, image: image2, chance }) => {
    if (!studies) return;
    const own = studies.flatMap(({ notes: notes2 }, i) => notes2.map((note) => studies.length > 1 ? `${"AB"[i]}: ${note}` : note));
    const { guide, noData } = studies[0];
    const bare = !studies.some((study) => study.data) && noData;
    fill(notes, (guide || bare) && !chance && h("span.guide", {}, guide || bare), image2?.frame && h("span.guide.frame", {}, image2.frame), [precomputed, ...own, image2?.note].map((note) => note && h("span.note", {}, note)));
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
  if (name === "zoom" || name === "region") return value.map((side) => side.join(":")).join(",");
  if (name === "pinned") return value.map((line) => [line.point, line.weights, line.direction !== "weighted" && line.direction].filter(Boolean).join("@")).join(";");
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
  state = { pinned: [], barcodes: [], point: null, shown: 1, side: 0, layout: "one", layer: "landscape", direction: "weighted", opacity: 0.7, loop: 0, coloured: 0, structure: 0, byType: false, hiddenTypes: [], complex: "none", oneParameter: false };
  #watchers = [];
  #changed = /* @__PURE__ */ new Set();
  #sent = 0;
  #done = -1;
  #waiting = null;
  #asked = NaN;
  #answered = NaN;
  #resting;
  #slid;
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
  // What Play is there to show is drawn at each of its frames.
  seldom(draw, whilePlaying = false) {
    let timer = null;
    return (state) => {
      if (state.dragging && !(whilePlaying && state.playing)) return void (timer ??= setTimeout(() => (timer = null, draw(state)), SELDOM_MS));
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
    this.update("point" in values || "shown" in values ? { loop: 0, structure: 0, ...values } : values);
    this.ask(values);
  }
  // In a hurry, a slider that is let go asks for its frame alone, and for the details once it rests.
  slide(values, moving) {
    const { hurried, coarsens } = this.state;
    if (hurried && !moving && !coarsens && this.#slid === JSON.stringify(values)) return void (this.#owed = true);
    this.#slid = JSON.stringify(values);
    this.#owed = false;
    this.ask(values, moving, moving || Boolean(hurried));
  }
  // While a slider is moving, one request is under way and only the newest waits behind it.
  ask(values, moving = false, brief = moving) {
    this.#waiting = { ...this.#waiting, ...values };
    if (moving && this.#done < this.#sent) return;
    const texts = Object.entries(this.#waiting).map(([name, value]) => [name, text(name, value)]);
    if ("weights" in this.#waiting) this.#asked ||= performance.now();
    this.#waiting = null;
    if (!moving) this.#owed = brief;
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
      const place2 = on((tick - low) / (high - low), near);
      stroke(context, [place2, out(place2, 4)]);
      write(number(tick, 6), out(place2, 13), angle, theme.muted, 11);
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
      const place3 = onSurface(along(line, signs, enter2 + (leave - enter2) * i / 60));
      if (place3) down ? path.lineTo(...place3) : path.moveTo(...place3);
      down = Boolean(place3);
    }
    const place2 = onSurface(line.point);
    if (place2) {
      path.moveTo(place2[0] + 2, place2[1]);
      path.arc(...place2, 2, 0, 7);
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
      timer = setTimeout(() => store.state.hurried || draw(2), REST_MS);
    }, delay);
  };
  store.watchAtLeisure(["fields", "drawn"], ({ frame, drawn }) => frame === drawn && redraw(0));
  store.watchAtLeisure(["lines"], store.seldom(drawLines));
  new ResizeObserver(() => store.state.drawn && redraw(0)).observe(stage);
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

// assets/views/tour.js
function tourView(store, stage, player) {
  const { tour, help, caption } = store.state;
  const element = h(".card.tour", { hidden: true, role: "region", ariaLabel: "Tour" });
  let before = "none";
  const go = (place2) => {
    player.pause();
    stage.querySelector(".toured")?.classList.remove("toured");
    element.hidden = place2 >= tour.length;
    intro.hidden = !caption || !element.hidden;
    if (element.hidden) return store.set({ complex: before });
    const [part, title, words] = tour[place2];
    stage.querySelector(`.card.${part}`)?.classList.add("toured");
    const isLast = place2 === tour.length - 1;
    const next = button(isLast ? "Done" : "Next", "Go on.", () => go(place2 + 1));
    next.classList.add("primary");
    fill(
      element,
      h("p", { ariaLive: "polite" }, h("b", {}, `${place2 + 1} of ${tour.length}. ${title}. `), words),
      h(
        ".actions",
        {},
        place2 > 0 && button("Back", "Return to the last step.", () => go(place2 - 1)),
        !isLast && button("Skip", "End the tour.", () => go(tour.length)),
        next
      )
    );
    if (part === "bars") queueMicrotask(player.play);
  };
  const start = () => {
    if (element.hidden) before = store.state.complex;
    store.set({ complex: before === "none" ? "edges" : before });
    go(0);
  };
  addEventListener("keydown", ({ key }) => key === "Escape" && !element.hidden && go(tour.length));
  const intro = h(
    ".card.intro",
    { hidden: !caption },
    h("p", {}, caption),
    button("How to read this", help.tour, start)
  );
  return { element, intro, button: button("Tour", help.tour, start) };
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
    const pressed2 = [same(frame.weights, frame.fit), same(frame.weights, ones)];
    if (presets.dataset.pressed === String([pressed2, ones])) return;
    presets.dataset.pressed = [pressed2, ones];
    if (precomputed) return;
    fill(
      presets,
      button("Fit box", help.fit, () => store.ask({ weights: "fit" }), pressed2[0]),
      button(`(${ones.join(", ")})`, help.ones, () => store.ask({ weights: ones }), pressed2[1])
    );
  });
  store.watch(["frame", "shown", "layout"], ({ frame, shown, layout }) => {
    if (!frame || levels.dataset.shown === String([frame.k, shown, layout])) return;
    levels.dataset.shown = [frame.k, shown, layout];
    const ks = Array.from({ length: frame.k }, (_, i) => String(i + 1));
    const choose2 = (k) => store.set({ shown: Number(k), layout: "one", layer: "landscape" });
    const each = ks.length > 6 ? select("shown", help.shown, ks.map((k) => [k, k]), String(shown), choose2) : ks.map((k) => button(k, help.shown, () => choose2(k), layout === "one" && Number(k) === shown));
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
  const [verdict, simulated, loops, structures, other, gallery] = [verdictView, simulatedView, loopsView, structuresView, otherSideView, galleryView].map((view) => view(store));
  const [heatmap, data, surface, bars] = [heatmapView, dataView, surfaceView, barsView].map((view) => view(store));
  const rail = railView(store, data, bars.diagram);
  const panels = h(".panels", {}, [data, heatmap, surface, simulated, loops, structures, other, bars, rail].map((view) => view.element));
  const stage = h(".instrument", {}, weightsView(store).element, panels);
  const player = playView(store, () => [data.plot, heatmap.tiles[0].plot, bars.barcode]);
  bars.actions.prepend(player.toggle);
  bars.element.append(player.footer);
  const tour = tourView(store, stage, player);
  const explore = h(".explore", {}, side, h("main", {}, tour.intro, tour.element, noticesView(store).element, verdict.element, gallery.element, stage));
  surface.element.append(h(".corner", {}, other.back));
  const bar = h("header.top", {}, h("h1", {}, h("span.mark"), "Landscape Explorer"), tabs, statusView(store).element, h(".actions.push", {}, tour.button, actions));
  const element = h(".explorer", {}, bar, explore);
  store.watch(["fields"], ({ fields }) => panels.dataset.tiles = fields.tiles.length > 3 ? "many" : fields.tiles.length);
  store.watch(["aside"], ({ aside }) => surface.element.style.visibility = aside ? "hidden" : "");
  store.watch(["aside", "side"], ({ aside, side: side2 }) => panels.classList.toggle("swapped", aside === "other" && side2 === 1));
  store.watch(["gallery"], ({ gallery: gallery2 }) => element.classList.toggle("browsing", Boolean(gallery2)));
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
  window.landscapeExplorer = { element, store, state: store.state, heatmap, data, surface, simulated, other, bars };
  return { element, explore, tour: tour.button };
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
function askToReplace(parent, names) {
  const [title, earlier] = names.length > 1 ? [`Replace ${names.length} uploads?`, "other files of these names"] : ["Replace the upload?", "another file of this name"];
  const effect = "Replace removes the earlier upload, and every view uses the new one in its place.";
  const dialog = h(
    "dialog.card.question",
    { ariaLabel: title },
    h("h2", {}, title),
    h("p", {}, `You have already uploaded ${earlier}:`),
    h(
      "ul",
      {},
      names.map((name) => h("li", {}, name))
    ),
    h("p.hint", {}, effect),
    h(
      ".actions",
      {},
      h("span.push"),
      button("Keep both", "The new file gets a number after its name.", () => dialog.close()),
      button("Replace", effect, () => dialog.close("replace"))
    )
  );
  parent.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "replace");
    };
  });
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
  const element = h(".upload", {}, zone, complaint, remark, kept);
  async function take(files) {
    const [keys, errors] = (
      /** @type {string[][]} */
      [[], []]
    );
    let renamed = [];
    for (const [i, file] of files.entries()) {
      const { key, name, namesake, error } = await upload(file, `upload?visit=${visit}`, (share) => {
        Object.assign(bar, { hidden: false, value: (i + share) / files.length });
        words.textContent = `Uploading, ${Math.floor(100 * bar.value)}%`;
      });
      const isFree = namesake !== key && !renamed.some(({ old }) => old === namesake);
      if (key && name !== file.name)
        renamed.push({ key, given: file.name, name, old: isFree ? namesake : "" });
      if (key) keys.push(key);
      else errors.push(files.length > 1 ? `${file.name}: ${error}` : `${error}`);
    }
    const mended = renamed.filter(({ old }) => old && !keys.includes(old));
    const replacing = {};
    const page2 = element.closest(".explorer") ?? element;
    if (mended.length && await askToReplace(
      page2,
      mended.map(({ given }) => given)
    )) {
      for (const { key, old } of mended) replacing[key] = `${old}`;
      renamed = renamed.filter(({ key }) => !replacing[key]);
    }
    if (keys.length) send({ action: "uploaded", keys, replacing });
    const remarks = renamed.map(({ given, name }) => `This ${given} is kept as ${name}.`);
    Object.assign(complaint, { hidden: !errors.length, textContent: errors.join(" ") });
    Object.assign(remark, { hidden: !remarks.length, textContent: remarks.join(" ") });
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
  return { element, take };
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

// assets/views/figure.js
var WIDTHS = [
  ["183", "Two columns, 183 mm"],
  ["89", "One column, 89 mm"]
];
var KINDS = [
  ["pdf", "With text that can be edited, as most journals ask."],
  ["svg", "With text that can be edited, for Inkscape or Illustrator."],
  ["png", "At 300 dots an inch."]
];
var SWITCHES = { lines: "Draw the lines", loops: "Draw loops and outlines" };
function figureDialog(store, host) {
  let layout = { panels: null, titles: {}, width: 183, lines: true, loops: true };
  const [picture, caption, choices] = [h("img", { alt: "The figure" }), h("p.caption"), h(".figure-choices")];
  const [problem, said] = [h(".error", { role: "alert", hidden: true }), h("span.hint")];
  const copy = button(
    "Copy caption",
    "Copy it, to paste beside the figure. It is also stored in the file.",
    () => {
      getSelection()?.selectAllChildren(caption);
      navigator.clipboard?.writeText(caption.textContent ?? "").catch(() => {
      });
    }
  );
  const savers = KINDS.map(
    ([kind, about]) => button(`Save ${kind.toUpperCase()}`, about, () => download(store, `figure.${kind}`, layout))
  );
  savers[0].classList.add("primary");
  const close2 = button("Close", "Return to the dashboard.", () => dialog.close());
  const dialog = h(
    "dialog.card.figure",
    { onclose: () => dialog.remove() },
    h("h2", {}, "Download figure"),
    problem,
    h(".figure-body", {}, choices, h(".figure-preview", {}, picture, caption)),
    h(".actions", {}, copy, said, h("span.push"), close2, savers.toReversed())
  );
  let [isAsking, isOwed] = [false, false];
  const change = (changes2) => {
    layout = { ...layout, ...changes2 };
    [dialog.dataset.state, said.textContent, problem.hidden] = ["drawing", "Drawing…", true];
    isOwed = isAsking;
    if (!isAsking) download(store, "figure.preview", layout);
    isAsking = true;
  };
  store.watch(["figuring"], () => {
    picture.removeAttribute("src");
    fill(choices);
    fill(caption);
    host.appendChild(dialog).showModal();
    isAsking = false;
    change({ panels: null, titles: {}, window: store.state.dataWindow?.() ?? null });
  });
  store.watch(["error"], ({ error }) => {
    if (!error || !dialog.open) return;
    Object.assign(problem, { hidden: false, textContent: error.text });
    [isAsking, said.textContent] = [false, ""];
  });
  store.watch(["file"], () => {
    if (!dialog.open || !isAsking) return;
    isAsking = false;
    change({});
  });
  store.watch(["preview"], ({ preview }) => {
    isAsking = false;
    if (isOwed) return change({});
    [dialog.dataset.state, said.textContent] = ["ready", ""];
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(new Blob([preview.picture], { type: "image/png" }));
    picture.classList.toggle("narrow", layout.width === 89);
    caption.textContent = preview.caption;
    layout.panels = preview.chosen;
    const row = ([name, title]) => {
      const toggle = () => {
        const others = (layout.panels ?? []).filter((each) => each !== name);
        if (!tick.checked && !others.length) tick.checked = true;
        else change({ panels: tick.checked ? [...others, name] : others });
      };
      const place2 = preview.chosen.indexOf(name);
      const tick = h("input", {
        type: "checkbox",
        name: `panel ${name}`,
        ariaLabel: title,
        checked: place2 >= 0,
        onchange: toggle
      });
      const retitle = (text2) => change({ titles: { ...layout.titles, [name]: text2 } });
      const letter = place2 < 0 ? "" : String.fromCharCode(97 + place2);
      return h(
        ".check",
        {},
        tick,
        h("b", {}, letter),
        textInput(`title ${name}`, `Its title: ${title}`, layout.titles[name] ?? title, "no title", retitle)
      );
    };
    const option = (name) => {
      const onchange = () => change({ [name]: !layout[name] });
      return h(
        "label.check",
        {},
        h("input", { type: "checkbox", name, checked: layout[name], onchange }),
        SWITCHES[name]
      );
    };
    fill(
      choices,
      select(
        "width",
        "The width at which it is printed.",
        WIDTHS,
        String(layout.width),
        (width) => change({ width: Number(width) })
      ),
      preview.switches.map(option),
      h("h3", {}, "Panels and their titles"),
      preview.panels.map(row)
    );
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
    let isEdited = false;
    const send = () => {
      isEdited = false;
      change(order.map(quoted).join(","));
    };
    const apply = () => {
      element.open = false;
      send();
    };
    const leave = (event) => isEdited && !event.composedPath().includes(element) && send();
    element.addEventListener("toggle", () => {
      for (const kind of ["pointerdown", "focusin"]) {
        const root = element.getRootNode();
        if (element.open) root.addEventListener(kind, leave, true);
        else root.removeEventListener(kind, leave, true);
      }
      if (isEdited && !element.open) send();
    });
    const update = ({ options = [], chosen = [], value, instant, help }) => {
      summary.textContent = value;
      const choose2 = (keys) => {
        order = keys;
        for (const box of choices.querySelectorAll("input")) box.checked = keys.includes(box.value);
      };
      const edit = (keys) => {
        choose2(keys);
        isEdited = true;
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
        choose2(chosen);
      });
      if (!element.open && !isEdited) choose2(chosen);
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
  const show2 = (items) => {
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
  return { element, show: show2 };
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
  const { help, cohortDownloads, pairDownloads } = store.state;
  const compare = button("Compare", help.compare, () => {
    store.send({ action: "compare" });
    main.scrollTo(0, 0);
    store.ask({});
  });
  compare.classList.add("primary");
  const side = formView(store, uploader).element;
  side.append(h(".submit", {}, compare));
  const [problem, remark] = [h(".error", { role: "alert", hidden: true }), h("p.remark", { role: "status" })];
  const toolbar = fieldsView(store, ".choosers");
  const downloads = h(".actions.push");
  const bar = h(".toolbar", { hidden: true }, toolbar.element, downloads);
  const results = h(".results", {}, bar, plots);
  const notices = h(".notices.cohort-status", {}, statusView(store, true).element, problem, remark);
  const main = h("main", {}, notices, results);
  fill(element, side, main);
  plots.addEventListener("click", (event) => {
    for (const each of event.composedPath()) {
      const { kind, sample, weights, box } = each instanceof HTMLElement ? each.dataset : {};
      if (kind !== void 0) return store.ask({ kind });
      if (weights !== void 0) {
        store.ask({ weights, box });
        store.send({ action: "compare" });
        return store.ask({});
      }
      if (sample !== void 0) return store.send({ action: "open", name: sample });
    }
  });
  const savers = (files) => {
    const items = downloadItems(store, files, () => rest.removeAttribute("open"));
    const rest = menu("Download", "Save the result in another form.", h(".card", {}, items.slice(2)));
    return [items[0], rest, items[1]];
  };
  let offered;
  store.watch(["toolbar"], (state) => {
    bar.hidden = !state.toolbar.length;
    toolbar.show(state.toolbar);
    const files = state.toolbar.some(({ id }) => id === "typePair") ? pairDownloads : cohortDownloads;
    if (files !== offered) fill(downloads, savers(files));
    offered = files;
  });
  store.watch(["stale"], ({ stale }) => results.classList.toggle("stale", stale));
  store.watch(["remark", "error"], (state) => {
    remark.textContent = state.remark;
    remark.hidden = !state.remark;
    problem.hidden = !state.error;
    const cap = state.error?.cap;
    const offer = cap && button(cap.label, help.offer, () => {
      store.ask({ [cap.name]: cap.value });
      compare.click();
    });
    fill(problem, h("span", {}, state.error?.text), h(".actions", {}, offer));
  });
  store.watch(["busy", "unfinished"], ({ busy, unfinished }) => {
    element.dataset.state = busy || unfinished ? "busy" : "idle";
  });
}

// assets/halved.js
function halved(values, [across, up]) {
  const coarse = values.slice();
  for (const [count, stride] of [
    [across, up],
    [up, 1]
  ]) {
    for (let at = 0; at < coarse.length; at++) {
      const node2 = Math.floor(at / stride) % count;
      if (node2 % 2 && node2 < count - 1) coarse[at] = (coarse[at - stride] + coarse[at + stride]) / 2;
    }
  }
  return coarse;
}

// assets/tiling.js
var changes = /* @__PURE__ */ new WeakMap();
function trapezoid([low, high], count, [from, to]) {
  const [weights, step] = [new Float64Array(count), (high - low) / (count - 1)];
  for (let i = 0; i < count - 1; i++) {
    const [start, end] = [from, to].map((x) => clamp((x - low) / step - i, 0, 1));
    weights[i] += step * (end - start) * (1 - (start + end) / 2);
    weights[i + 1] += step * (end - start) * (start + end) / 2;
  }
  return weights;
}
function tileValues({ names, faults, values, expected, box, shape }, colour, region, reference) {
  const [across, up] = box.map((side, axis) => trapezoid(side, shape[axis], region[axis]));
  const measure = Array.from(across).flatMap((weight) => Array.from(up, (other) => weight * other));
  const [size, kept] = [measure.length, names.filter((_, tile) => !faults[tile])];
  const origin = size * kept.indexOf(reference);
  let start = -size;
  return faults.map((fault) => {
    if (fault) return NaN;
    start += size;
    let sum2 = 0;
    for (let i = 0; i < size; i++) {
      const value = values[start + i];
      if (colour === "distance") sum2 += measure[i] * (value - values[origin + i]) ** 2;
      else sum2 += measure[i] * (colour === "excess" && expected ? value - expected[start + i] : value);
    }
    return colour === "distance" ? Math.sqrt(sum2) : sum2;
  });
}
function gridError(tiles, region) {
  if (!changes.has(tiles))
    changes.set(
      tiles,
      halved(tiles.values, tiles.shape).map((value, i) => value - tiles.values[i])
    );
  const moved = tileValues({ ...tiles, values: changes.get(tiles) ?? tiles.values }, "integral", region, "");
  return moved.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
}

// assets/views/map.js
var NAMES = { integral: "Integral", excess: "Excess over chance", distance: "Distance to a tile" };
var LISTED = 8;
var DRAG_PIXELS = 4;
function shapeOf(polygons) {
  const [xs, ys] = [0, 1].map(
    (axis) => polygons.map((rings) => rings.map((ring) => ring.map((at) => at[axis])))
  );
  return { xs, ys };
}
function meanView(store) {
  const { theme, live, help } = store.state;
  const [plot, mapper] = [new Plot(theme), model("LinearColorMapper", { palette: theme.sequential })];
  plot.layer("image", "Image", PICTURE, { color_mapper: mapper }, "image");
  const frame = { fill_color: theme.highlight, fill_alpha: 0.1, line_color: theme.highlight, line_width: 2 };
  plot.layer("region", "Quad", ["left", "right", "bottom", "top"], frame, "overlay");
  const [header, footer] = [h("header"), h("footer")];
  onDrag(plot.element, (down) => {
    if (!plot.contains(down)) return null;
    const inside = (event) => plot.toData(event).map((x, i) => Number(clamp(x, plot.window[i][0], plot.window[i][1]).toPrecision(4)));
    const from = inside(down);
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
      rows[at % ny * nx + Math.floor(at / ny) % nx] += value / count;
    });
    const [dx, dy, high] = [(x1 - x0) / (nx - 1), (y1 - y0) / (ny - 1), extent(rows)[1]];
    mapper.setv({ low: 0, high: high || 1 });
    plot.feed("image", [
      { image: image(rows, ny, nx), x: x0 - dx / 2, y: y0 - dy / 2, dw: nx * dx, dh: ny * dy }
    ]);
    plot.window = tiles.box;
    plot.labels(...tiles.labels);
    const ks = Array.from({ length: tiles.k }, (_, i) => [String(i + 1), `k = ${i + 1}`]);
    fill(
      header,
      h("h2", {}, "The tiles' mean landscape"),
      h("span.push"),
      live && select("shown", help.shown, ks, String(shown), (k) => store.ask({ shown: k })),
      button("Whole box", "Colour the tiles by all of the landscape.", () => store.set({ region: null }))
    );
    fill(footer, colourBar(`λ${shown}`, theme.sequential, 0, high), h("span.push", {}, "Drag a region"));
  });
  store.watch(["region"], ({ region }) => {
    const [[left, right], [bottom, top]] = region ?? [[], []];
    plot.feed("region", region ? [{ left, right, bottom, top }] : []);
  });
  return { element: card("mean", header, h(".body", {}, plot.element), footer), plot };
}
function mapView(store, element, side) {
  const { theme, live, mapDownloads } = store.state;
  const slide = new Slide(store, {
    beneath(plot) {
      const look = {
        fill_color: field("colour"),
        fill_alpha: field("alpha"),
        line_color: "white",
        line_width: 0.5
      };
      plot.layer("tiles", "MultiPolygons", ["xs", "ys", "colour", "alpha"], look);
      const hatch = { hatch_pattern: "/", hatch_color: theme.muted, hatch_weight: 0.5, hatch_scale: 8 };
      plot.layer("faults", "MultiPolygons", ["xs", "ys"], {
        ...hatch,
        fill_color: null,
        line_color: "white"
      });
    }
  });
  slide.plot.layer(
    "chosen",
    "MultiLine",
    ["xs", "ys"],
    { line_color: theme.highlight, line_width: 2.5 },
    "overlay"
  );
  const dashes = { line_color: theme.ink, line_width: 1.5, line_dash: [5, 3] };
  slide.plot.layer("reach", "MultiLine", ["xs", "ys"], dashes);
  const [tools, mean] = [toolsView(store, slide), meanView(store)];
  const [header, footer, ranking, files] = [h("header"), h("footer"), h(".listing"), h(".card")];
  const [problem, notes, tip] = [
    h(".error", { role: "alert", hidden: true }),
    h(".notes"),
    h(".tip", { hidden: true })
  ];
  const saving = menu("Save", "Save the tiles, or each cell's tile.", files);
  slide.element.append(tip);
  const list = card("ranking", h("header", {}, h("h2", {}, "Highest tiles")), ranking);
  const panels = h(".atlas", {}, card("slide", header, slide.element, footer), mean.element, list);
  const notices = h(".notices.cohort-status", {}, live && statusView(store, true).element, problem, notes);
  fill(element, side, h("main", {}, notices, panels));
  let values = [];
  let shown = false;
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
  const open = (name) => live && store.send({ action: "open", name });
  slide.clicked = (point) => {
    const [tile, { tiles, colour }] = [tileAt(point), store.state];
    if (!tiles || tile < 0 || tiles.faults[tile]) return;
    if (colour === "distance" && tiles.names[tile] !== store.state.reference)
      store.set({ reference: tiles.names[tile] });
    else open(tiles.names[tile]);
  };
  let hovered = -1;
  const hover = (tile) => {
    const { tiles } = store.state;
    tip.hidden = tile < 0;
    if (tile !== hovered)
      slide.plot.feed("reach", tiles?.cores && tiles.polygons[tile]?.flat().map(polyline) || []);
    hovered = tile;
  };
  slide.plot.element.addEventListener("pointerleave", () => hover(-1));
  slide.plot.element.addEventListener("pointermove", (event) => {
    const { tiles, colour } = store.state;
    const tile = !event.buttons && slide.plot.contains(event) ? tileAt(slide.plot.toData(event)) : -1;
    hover(tile);
    if (!tiles || tile < 0) return;
    const value = tiles.faults[tile] ? `Left out: ${tiles.faults[tile]}` : `${NAMES[colour]}: ${number(values[tile])}`;
    fill(tip, h("b", {}, value), h("div", {}, `${tiles.names[tile]} · ${tiles.counts[tile]} points`));
    const { left, top, width } = slide.element.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    tip.style.transform = `translate(${x}px, ${y}px) translate(${x > width / 2 ? "calc(-100% - 12px)" : "12px"}, 12px)`;
  });
  const recolour = (tiles, region, { colour, reference, image: image2 }) => {
    values = tileValues(tiles, colour, region, reference);
    const kept = values.flatMap((value, tile) => Number.isNaN(value) ? [] : [tile]);
    const top = Math.max(...kept.map((tile) => Math.abs(values[tile])));
    const [palette, low] = colour === "excess" ? [theme.diverging, -top] : [theme.sequential, 0];
    const rows = kept.map((tile) => {
      const share = top ? (values[tile] - low) / (top - low) : 0;
      const colour2 = palette[Math.round(share * (palette.length - 1))];
      return { ...shapeOf((tiles.cores ?? tiles.polygons)[tile]), colour: colour2, alpha: image2 ? 0.55 : 0.9 };
    });
    slide.plot.feed("tiles", rows);
    const chosen = colour === "distance" ? tiles.polygons[tiles.names.indexOf(reference)] : [];
    slide.plot.feed("chosen", chosen.flat().map(polyline));
    const error = colour === "integral" && `grid error about ${number(gridError(tiles, region), 2)}`;
    fill(
      footer,
      colourBar(NAMES[colour], palette, low, top),
      kept.length < values.length && h("span.hatched", {}, `${values.length - kept.length} left out`),
      h("span.push", { title: store.state.help.grid_error }, error)
    );
    const row = (tile) => h(
      "tr",
      { onclick: () => open(tiles.names[tile]), title: live ? "Open this tile in Explore." : "" },
      [tiles.names[tile], tiles.counts[tile], number(values[tile])].map((cell) => h("td", {}, cell))
    );
    const headings = h(
      "tr",
      {},
      ["Tile", "Points", NAMES[colour]].map((name) => h("th", {}, name))
    );
    const highest = kept.sort((a, b) => values[b] - values[a]).slice(0, LISTED);
    fill(ranking, h("table", {}, h("thead", {}, headings), h("tbody", {}, highest.map(row))));
  };
  store.watch(["tiles"], ({ tiles }) => {
    panels.hidden = !tiles;
    if (!tiles) return;
    const { x, y } = tiles.data;
    slide.dots = () => store.state.image ? [] : [{ x, y, colours: packed([theme.muted]) }];
    slide.plot.feed(
      "faults",
      (tiles.cores ?? tiles.polygons).filter((_, tile) => tiles.faults[tile]).map(shapeOf)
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
    const choose2 = (name) => name === "excess" && !tiles.expected ? store.ask({ colour: name }) : store.set({ colour: (
      /** @type {State["colour"]} */
      name
    ) });
    const shut = () => saving.removeAttribute("open");
    fill(files, downloadItems(store, mapDownloads, shut, tiles.copySuffix));
    const again = live ? ", and again to open it" : "";
    const hint = colour === "distance" ? `Click a tile to measure from it${again}` : live && "Click a tile to open it";
    fill(
      header,
      select("colour", "What the tiles are coloured by, over the region.", choices, colour, choose2),
      h("span.hint.push", {}, hint),
      tools.element,
      button("Show all", store.state.help.whole, () => slide.whole()),
      live && saving
    );
  });
  store.watch(["error", "tiles", "image"], ({ error, tiles, image: image2 }) => {
    problem.hidden = !error;
    fill(problem, h("span", {}, error?.text), againButton(store, error));
    fill(
      notes,
      tiles?.caption && h("span.guide", {}, tiles.caption),
      image2?.frame && h("span.guide.frame", {}, image2.frame),
      [...tiles?.notes ?? [], image2?.note].map((note) => note && h("span.note", {}, note))
    );
  });
  store.watch(["busy", "unfinished", "loading"], ({ busy, unfinished, loading, colour }) => {
    const chooser = header.querySelector("select");
    if (chooser && !busy && !unfinished) chooser.value = colour;
    panels.classList.toggle("stale", Boolean(loading));
    element.dataset.state = busy || unfinished ? "busy" : "idle";
  });
  panels.hidden = true;
  Object.assign(globalThis, {
    landscapeMap: { store, state: store.state, slide, mean, values: () => values }
  });
}

// assets/live.js
var VIEWS = [
  ["explore", "Explore"],
  ["map", "Map"],
  ["groups", "Compare groups"]
];
var ADDRESS_MS = 100;
function codeDialog(store, host, title) {
  const [code, said] = [h("pre"), h("span.hint")];
  const close2 = button("Close", "Return to the dashboard.", () => dialog.close());
  const actions = h(".actions", {}, said, h("span.push"), close2);
  const dialog = h("dialog.card", { onclose: () => dialog.remove() }, h("h2", {}, title), code, actions);
  store.watch(["code"], async (state) => {
    code.textContent = state.code;
    host.appendChild(dialog).showModal();
    try {
      await navigator.clipboard.writeText(state.code);
      said.textContent = "Copied to the clipboard.";
    } catch {
      said.textContent = "Select the code and copy it: this browser keeps its clipboard closed.";
    }
  });
}
function downloadMenu(store) {
  const items = downloadItems(store, store.state.downloads, () => element.removeAttribute("open"));
  const element = menu("Download", store.state.help.download, h(".card", {}, items));
  return element;
}
function keepAddress(store) {
  const write = () => {
    const { tab, address } = store.state;
    const parts = [tab !== "explore" && `view=${tab}`, address];
    const step = (history.state?.tab ?? tab) === tab ? "replaceState" : "pushState";
    history[step]({ tab }, "", `?${parts.filter(Boolean).join("&")}`);
  };
  addEventListener("popstate", ({ state }) => state?.tab && store.update({ tab: state.tab }));
  let timer = 0;
  store.watch(["tab"], write);
  store.watch(["address"], () => {
    clearTimeout(timer);
    timer = setTimeout(write, ADDRESS_MS);
  });
  write();
}
function render({ model: model2 }) {
  const { help, served, user, takesUploads, firstView } = model2.config;
  let downloading = false;
  const storeOf = (view) => {
    const store2 = new Store((message) => {
      if (message.action === "download") downloading = true;
      model2.send_msg({ view, message });
    });
    store2.watch(["file", "code", "preview"], () => {
      downloading = false;
    });
    Object.assign(store2.state, model2.config, { live: true });
    store2.watch(["file"], ({ file }) => save(file.name, file.content));
    return store2;
  };
  const stores = { explore: storeOf("explore"), map: storeOf("map"), groups: storeOf("groups") };
  const store = stores.explore;
  store.state.tab = VIEWS.find(([view]) => view === firstView)?.[0] ?? "explore";
  const zone = (view) => takesUploads ? uploadView(store, stores[view].send) : null;
  const zones = { explore: zone("explore"), map: null, groups: null };
  const report = button("Save report", help.report, () => download(store, "report"));
  report.classList.add("primary");
  const python = button("Copy as Python", help.python, () => download(store, "python"));
  const actions = [python, downloadMenu(store), report];
  const tabs = h("nav.tabs");
  const side = formView(store, zones.explore?.element ?? null).element;
  const { element, explore, tour } = page(store, { side, tabs, actions });
  const [map, groups] = [h(".mapped", { hidden: true }), h(".cohort", { hidden: true })];
  element.append(map, groups);
  codeDialog(store, element, "The same arrays in Python");
  codeDialog(stores.groups, element, "The same comparison in Python");
  for (const own of Object.values(stores)) figureDialog(own, element);
  if (user) element.prepend(h("p.account", {}, `${user} · `, h("a", { href: "logout" }, "Sign out")));
  const greeted = /* @__PURE__ */ new Set();
  const greet = (view) => {
    if (greeted.has(view)) return void (view === "map" && stores.map.send({ action: "enter" }));
    greeted.add(view);
    if (view === "groups") {
      zones.groups = zone(view);
      groupsView(stores.groups, groups, zones.groups?.element ?? null, model2.get_child("results"));
    }
    if (view === "map") {
      zones.map = zone(view);
      mapView(stores.map, map, formView(stores.map, zones.map?.element ?? null).element);
    }
    stores[view].update({ busy: true });
    stores[view].send({ action: "hello" });
  };
  store.watch(["tab"], ({ tab }) => {
    [explore.hidden, map.hidden, groups.hidden] = VIEWS.map(([view]) => view !== tab);
    for (const action of [tour, ...actions]) action.hidden = explore.hidden;
    fill(
      tabs,
      VIEWS.map(
        ([view, label]) => button(label, help[view], () => store.update({ tab: view }), tab === view)
      )
    );
    greet(tab);
  });
  if (served) {
    keepAddress(store);
    takeDrops(element, (files) => zones[store.state.tab]?.take(files));
    const leaving = () => {
      for (const [view] of VIEWS) if (greeted.has(view)) stores[view].send({ action: "cancel" });
    };
    watchConnection(model2, element, leaving, () => downloading);
  }
  model2.on("msg:custom", (message) => {
    if (message.pong) return;
    if (message.map) stores.map.receive(message.map);
    else if (message.groups) stores.groups.receive(message.groups);
    else store.receive(message);
  });
  store.update({ tab: store.state.tab });
  greet("explore");
  return element;
}
export {
  render
};
