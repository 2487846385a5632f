// What lies along the lines: their barcodes, one-parameter landscapes and persistence diagrams.
// Positions are given by the heatmap's horizontal axis, so bars stay put as x slides along its line.

import { addTents } from "../barcode.js";
import { button, card, clamp, fill, h, select } from "../dom.js";
import { between, trialOf } from "../envelope.js";
import { along, passage } from "../lines.js";
import { field, Plot } from "../plot.js";
import { LOOPS } from "./loops.js";

const MOST_BARS = 60;
const MOST_DOTS = 400;
const SAMPLES = 401;

// The stretch of the horizontal axis in which the lines cross the box: all of it, unless they are steep.
function stretch({ frame, lines, studies }) {
  const [a, b] = frame.pair;
  const [[low, high], [bottom, top]] = [frame.box[a], frame.box[b]];
  const { signs } = studies[0];
  const ends = lines.flatMap((line) => {
    const width = Math.min(high - low, ((top - bottom) * line.weights[b]) / line.weights[a]);
    const [enter, leave] = passage(line, signs, frame.box, frame.pair);
    const start = clamp(line.point[a] + (signs[a] * (enter + leave)) / 2 / line.weights[a] - width / 2, low, high - width);
    return width > 0.4 * (high - low) ? [low, high] : [start, start + width];
  });
  return ends.length ? [Math.min(...ends), Math.max(...ends)] : [low, high];
}

// A line's bars that meet the stretch, with their ends on the horizontal axis, longest first.
function placed({ frame, studies, selection }, line, [low, high]) {
  const [a] = frame.pair;
  const at = (t) => line.point[a] + (studies[0].signs[a] * t) / line.weights[a];
  const bars = (line.bars ?? []).map((bar) => {
    const [birth, death] = [at(bar[0]), at(bar[1])];
    const length = Math.abs(clamp(death, low, high) - clamp(birth, low, high));
    return { birth, death, length, born: bar[0], lit: line.pin === undefined && bar === selection.bar };
  });
  return bars.filter((bar) => bar.length > 0).sort((p, q) => q.lit - p.lit || q.length - p.length);
}

export function barsView(store) {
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
    fill(title, turns ? select("direction", help.direction, directions, direction, (direction) => store.set({ direction })) : h("h2", {}, "Along the line"));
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
    const xs = Float64Array.from({ length: SAMPLES }, (_, i) => (sign > 0 ? low : high) + (sign * (high - low) * i) / (SAMPLES - 1));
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

  const drawBarcode = ({ frame, lines, studies, playing }, [low, high], groups) => {
    const most = Math.max(12, Math.floor(MOST_BARS / groups.length));
    const visible = (bar) => bar.lit || bar.length > (high - low) / SAMPLES;
    const kept = groups.map((bars) => bars.slice(0, most).filter(visible).sort((p, q) => p.born - q.born));
    const rows = Math.max(8, kept.reduce((sum, bars) => sum + bars.length + 1, 1));
    const width = clamp((0.6 * (barcode.view?.frame.bbox.height || 150)) / rows, 1.2, 5);
    let row = 0;
    const segments = kept.flatMap((bars, i) => {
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
    barcode.feed("bars", segments);
    barcode.feed("x", lines.length ? [{ x0: x, x1: x, y0: 0, y1: 1 }] : []);
    const count = (line, i) => {
      const part = kept[i].length < line.bars?.length ? `${kept[i].length} of ` : "";
      const text = line.bars ? `${part}${line.bars.length}${lines.length > 2 ? "" : line.bars.length === 1 ? " bar" : " bars"}` : "on release";
      return h(lines.length > 1 ? "span.key" : "span", { style: `--key: ${line.colour}`, title: store.state.help.bars }, lines.length > 1 ? `${line.name}: ${text}` : text);
    };
    fill(counts, lines.map(count));
  };

  // A triangle stands for a bar that runs on past the edge, or for ever.
  const drawDiagram = ({ lines }, [low, high], groups) => {
    const margin = 0.05 * (high - low);
    if (diagram.sources.diagonal.data.x0[0] !== low || diagram.sources.diagonal.data.x1[0] !== high) {
      diagram.window = [[low - margin, high + margin], [low - margin, high + margin]];
      diagram.feed("diagonal", [{ x0: low, y0: low, x1: high, y1: high }]);
      diagram.labels("birth", "death");
    }
    const dots = groups.flatMap((bars, i) =>
      bars.slice(0, MOST_DOTS).map(({ birth, death, lit }) => {
        const [x, y] = [clamp(birth, low, high), clamp(death, low, high)];
        const marker = x === birth && y === death ? "circle" : "triangle";
        return { x, y, marker, colour: lit ? theme.highlight : lines[i].colour, size: lit ? 10 : 5.5 };
      }),
    );
    diagram.feed("dots", dots.reverse());
  };

  let range, groups;
  const redrawDiagram = store.seldom((state) => drawDiagram(state, range, groups));
  const draw = (given) => {
    if (!given.frame) return;
    // The plots have one axis, so they show the lines that run in one direction.
    const axis = given.lines.length > 0 ? given.parallel?.[0].axis : undefined;
    const alike = given.lines.filter((line) => line.axis === axis);
    const state = axis === undefined ? { ...given, lines: alike } : { ...given, lines: [...given.parallel, ...alike], frame: { ...given.frame, pair: [axis, 1 - axis] } };
    range = axis === undefined ? stretch(state) : state.frame.box[axis];
    groups = state.lines.map((line) => placed(state, line, range));
    drawCurves(state, range);
    const beside = state.scaleOnly && state.lines.length ? [state.scaleOnly] : [];
    drawBarcode({ ...state, lines: [...state.lines, ...beside] }, range, [...groups, ...beside.map((line) => placed(state, line, range))]);
    redrawDiagram(state);
  };
  // A new frame waits until the heatmap has been painted, which shows whether there is time for more.
  store.watchAtLeisure(["lines", "drawn", "chance", "playing"], (state) => state.frame === state.drawn && draw(state));

  const show = () => Promise.all([curves.show(), barcode.show(), diagram.show()]);
  return { element, actions, curves, barcode, diagram, show };
}
