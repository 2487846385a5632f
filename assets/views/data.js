// The data, coloured by the function, with what is present at x and the loop or cluster found there.
// Points are painted into one picture, which keeps 100,000 of them as smooth as ten.

import { button, card, clamp, colourBar, extent, fill, h, onDrag, packed, select } from "../dom.js";
import { image, Plot } from "../plot.js";

const ABSENT = "#d9dee4";

// The pixels of a disc about a pixel's centre, each with the share of it that is covered, out of 256.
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
  const redAndBlue = (((under & 0xff00ff) * (256 - share) + (over & 0xff00ff) * share) >>> 8) & 0xff00ff;
  return 0xff000000 | redAndBlue | ((((under & 0xff00) * (256 - share) + (over & 0xff00) * share) >>> 8) & 0xff00);
}

// `ranks` says how each point is drawn: 0 absent, 1 present, 2 on the representative. Higher ones lie on top.
function paintPoints({ x, y }, ranks, colours, [[x0, x1], [y0, y1]], width, height, ratio) {
  const pixels = new Uint32Array(width * height).fill(0xffffffff);
  const [sx, sy] = [width / (x1 - x0), height / (y1 - y0)];
  let visible = 0;
  for (let i = 0; i < x.length; i++) visible += x[i] >= x0 && x[i] <= x1 && y[i] >= y0 && y[i] <= y1;
  const radius = clamp(0.2 * Math.sqrt((width * height) / (visible + 1)), 0.55 * ratio, 3.4 * ratio);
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

// Python says which points are present, unless their own values decide it.
function presence({ data, signs }, point, feature) {
  const present = feature?.present ? Uint8Array.from(feature.present) : new Uint8Array(data.x.length).fill(1);
  if (!point) return present;
  for (const { axis, values } of data.functions) {
    const [sign, bound] = [signs[axis], signs[axis] * point[axis]];
    for (let i = 0; i < values.length; i++) if (sign * values[i] > bound) present[i] = 0;
  }
  return data.scaled && point[0] < 0 ? present.fill(0) : present;
}

export function dataView(store) {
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

  // The smallest window about `focus` in which a unit is as long across as up.
  const paint = () => {
    scheduled = false;
    if (!data || !plot.view?.frame.bbox.width) return;
    const { width, height } = plot.view.frame.bbox;
    size = `${width} ${height}`;
    const unit = Math.max((focus[0][1] - focus[0][0]) / width, (focus[1][1] - focus[1][0]) / height) || 1 / width;
    const window = focus.map(([low, high], i) => [-1, 1].map((sign) => (low + high + sign * unit * [width, height][i]) / 2));
    plot.window = window;
    const [columns, rows] = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (!data.shape) return plot.feed("picture", [paintPoints(data, view.ranks, colours, window, columns, rows, devicePixelRatio)]);
    const [dh, dw] = data.shape;
    const upright = new Uint32Array(dh * dw);
    for (let row = 0; row < dh; row++) upright.set(colours.subarray(row * dw, (row + 1) * dw), (dh - 1 - row) * dw);
    plot.feed("picture", [{ image: image(upright, dh, dw), x: -0.5, y: -0.5, dw, dh }]);
  };
  const repaint = () => {
    if (!scheduled) queueMicrotask(paint);
    scheduled = true;
  };
  const look = (window) => {
    focus = window;
    repaint();
  };
  const around = (xs, ys, margin) => [extent(xs), extent(ys)].map(([low, high]) => (low <= high ? [low - margin * (high - low), high + margin * (high - low)] : [0, 1]));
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
    // New weights alone change nothing here.
    if (subject.every((part, i) => part === marked[i])) return;
    marked = subject;
    const ranks = (view.ranks = presence(studies[side], point, feature));
    const count = ranks.reduce((sum, rank) => sum + rank, 0);
    for (const vertex of feature?.vertices ?? []) ranks[vertex] = 2;
    colours = new Uint32Array(ranks.length);
    for (let i = 0; i < ranks.length; i++) {
      colours[i] = ranks[i] === 1 ? tints[i] : ranks[i] ? highlight : data.shape ? blend(tints[i], 0xffffffff, 200) : absent;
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
    if (!study || (study.data && study.data === data)) return;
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
      data && button("Show all", help.whole, whole),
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
    const [window, { width }] = [plot.window, plot.frame];
    const unit = (window[0][1] - window[0][0]) / width;
    const shift = (event) => [down.clientX - event.clientX, event.clientY - down.clientY];
    return { move: (event) => look(window.map((side, i) => side.map((end) => end + unit * shift(event)[i]))) };
  });

  view.lookAt = (vertices) => look(around(...[data.x, data.y].map((values) => Float64Array.from(vertices, (i) => values[i])), 0.5));
  view.show = () => plot.show(() => size !== `${plot.view.frame.bbox.width} ${plot.view.frame.bbox.height}` && repaint());
  return view;
}
