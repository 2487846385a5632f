// A Bokeh plot that lives in the browser alone: built once, then fed new data.

import { lighten } from "./bokeh-internals.js";
import { h } from "./dom.js";

export const model = (name, attributes) => new Bokeh.Models[name](attributes);
export const field = (name) => ({ field: name });

// Bokeh's images are typed arrays with a shape: rows, then columns.
export function image(values, rows, columns) {
  const dtype = values instanceof Uint32Array ? "uint32" : "float32";
  return Bokeh.require("core/util/ndarray").ndarray(values.buffer, { dtype, shape: [rows, columns] });
}

export class Plot {
  constructor(theme, { grid = false, ticks = 5, xAxis = true, yAxis = true } = {}) {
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
      lod_threshold: null,
    });
    const hidden = { major_label_text_font_size: "0px", major_tick_line_color: null };
    this.axes = [xAxis, yAxis].map((shown, dimension) => {
      const ticker = model("BasicTicker", { desired_num_ticks: ticks });
      const axis = model("LinearAxis", { ...theme.axis, ticker, ...(shown ? {} : hidden) });
      this.model.add_layout(axis, dimension ? "left" : "below");
      if (grid && (shown || !dimension)) {
        this.model.add_layout(model("Grid", { dimension, ticker, grid_line_color: "#eef1f4" }));
      }
      return axis;
    });
  }

  // A glyph whose fields are the columns of `this.sources[name]`. Overlays are repainted on their own.
  layer(name, glyph, columns, attributes = {}, level = "glyph") {
    const data_source = (this.sources[name] ??= model("ColumnDataSource", {
      data: Object.fromEntries(columns.map((column) => [column, []])),
    }));
    const renderer = model("GlyphRenderer", { data_source, glyph: model(glyph, attributes), level, visible: false });
    this.model.add_renderers(renderer);
  }

  // `rows` are objects with the layer's columns as keys.
  feed(name, rows) {
    const source = this.sources[name];
    const columns = Object.keys(source.data);
    if (!rows.length && !source.data[columns[0]].length) return;
    // An empty layer would take as long to paint as a small one.
    for (const renderer of this.model.renderers) if (renderer.data_source === source) renderer.visible = rows.length > 0;
    source.data = Object.fromEntries(columns.map((column) => [column, rows.map((row) => row[column])]));
  }

  labels(...texts) {
    texts.forEach((text, i) => {
      // PlainText, since a bare string between $$ is read as mathematics.
      if (this.axes[i].axis_label?.text !== text) this.axes[i].axis_label = text && model("PlainText", { text });
    });
  }

  get window() {
    return [this.model.x_range, this.model.y_range].map((range) => [range.start, range.end]);
  }

  set window([x, y]) {
    this.model.x_range.setv({ start: x[0], end: x[1] });
    this.model.y_range.setv({ start: y[0], end: y[1] });
  }

  async show(painted = () => {}) {
    const document = new (Bokeh.require("document").Document)();
    document.add_root(this.model);
    const views = await Bokeh.embed.add_document_standalone(document, this.element);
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
    return [x0 + ((clientX - left) / width) * (x1 - x0), y1 - ((clientY - top) / height) * (y1 - y0)];
  }

  toPage([x, y]) {
    const [[x0, x1], [y0, y1]] = this.window;
    const { left, top, width, height } = this.frame;
    return [left + ((x - x0) / (x1 - x0)) * width, top + ((y1 - y) / (y1 - y0)) * height];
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
      const factor = Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY * (event.deltaMode ? 0.05 : 0.002))));
      const centre = this.toData(event);
      zoom(this.window.map((side, i) => side.map((end) => centre[i] + (end - centre[i]) * factor)));
    };
    this.element.addEventListener("wheel", turn, { passive: false });
  }
}
