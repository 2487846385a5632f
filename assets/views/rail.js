// Beside the plots: what is at x, the highest peaks, and the lines as numbers.

import { button, card, fill, h, number, textInput, tuple } from "../dom.js";
import { nearest, trialOf } from "../envelope.js";
import { along } from "../lines.js";
import { nudge } from "./heatmap.js";
import { shareText } from "./loops.js";

const MOST_PINS = 6;
const MOST_KINDS = 4;
const NOUNS = ["cluster", "loop", "void"];

const written = (values) => values.map((value) => Number(value.toPrecision(5))).join(", ");

function selectionPanel(store, dataView) {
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
    const inside = count && feature.encloses;
    const kinds = inside ? inside.shares.slice(0, MOST_KINDS).map((share) => row(share[0], shareText(share))) : [];
    const encloses = inside && [row("area", `${number(inside.area)}${data.unit && ` ${data.unit}²`}`), kinds];
    const action = (label, title, onclick) => Object.assign(button(label, title, onclick), { disabled: !count });
    fill(
      element,
      h(".height", { title: help.height }, `λ${studies.length > 1 ? ` of ${"AB"[side]} ` : ""}(${shown}, x) = `, h("b", {}, known ? number(height, 4) : "…")),
      known && height >= lines[0].weights[0] * (maxScale - lines[0].point[0]) * (1 - 1e-9) && h("p.capped", { title: help.cap }, "limited by max_scale"),
      bar && h("dl", {}, row("born", tuple(end(bar[0]))), row("dies", death), traced && row(noun, count ? `${count.toLocaleString("en")} ${data.shape ? "pixel" : "point"}${count > 1 ? "s" : ""}` : "…"), encloses),
      known && !bar && h("p.hint", {}, `${shown > 1 ? `Fewer than ${shown} ${noun}s are` : `No ${noun} is`} alive at x. Click on a hill of the heatmap.`),
      bar && traced && h(".actions", {}, action("Zoom to it", help.look, () => dataView.lookAt(feature.vertices)), action("Save rows", help.rows, () => store.send({ action: "download", what: "rows" }))),
    );
  };
  store.watch(["selection"], store.seldom(draw));
  return element;
}

function peaksPanel(store) {
  const element = h(".peaks");
  let fitted;
  const draw = (state) => {
    const { peaks, help } = state;
    const trial = (fitted = trialOf(state));
    const judged = (peak) => (nearest(trial, trial.side, peak.k, peak.point) > 0 ? h("span.beyond", { title: help.beyond }, "beyond chance") : h("span.within", { title: help.beyond }, "within chance"));
    const jump = (peak) => store.set({ point: store.allowed(peak.point), shown: peak.k, layer: "landscape" });
    const row = (peak, i) =>
      h("button.peak", { name: `peak ${i + 1}`, title: peak.capped ? `${help.peaks} ${help.cap}` : help.peaks, onclick: () => jump(peak) }, h("b", {}, `${peak.capped ? "≥ " : ""}${number(peak.height)}`), h("span", {}, `k = ${peak.k}`), trial ? judged(peak) : h("span", {}, tuple(peak.point)));
    const cap = peaks?.some((peak) => peak.capped) && h("p.hint", { title: help.cap }, "≥: limited by max_scale");
    fill(element, peaks?.length ? [peaks.map(row), cap] : h("p.hint", {}, peaks ? "None in this box." : "Listed for the weights and box that this report was made with."));
  };
  store.watch(["peaks"], draw);
  store.watch(["frame", "chance"], (state) => state.peaks !== undefined && (trialOf(state) ?? null) !== (fitted ?? null) && draw(state));
  return element;
}

function linesPanel(store) {
  const element = h(".lines");
  const { help, theme } = store.state;

  // The numbers typed, or null with a sentence saying what is wrong.
  const numbers = (text, name, positive) => {
    const values = text.replaceAll("−", "-").split(/[\s,;()]+/).filter(Boolean).map(Number);
    const count = store.state.frame.weights.length;
    const fine = values.length === count && values.every((value) => Number.isFinite(value) && (!positive || value > 0));
    if (fine) return values;
    store.update({ error: { text: `${name} needs ${count} numbers${positive ? " above 0" : ""}, one for each axis, with commas between them.` } });
    return null;
  };
  const pointField = (name, point, apply) =>
    textInput(name, help.point, written(point), "", (text) => {
      const typed = numbers(text, "A line's point");
      if (typed) apply(store.allowed(typed));
    });
  const swatch = (colour, pin) =>
    h("button.swatch", { name: `line ${pin === undefined ? "x" : pin + 1}`, title: help.nudge, style: `--key: ${colour}`, onkeydown: (event) => nudge(store, event, pin) }, pin === undefined ? "x" : pin + 1);

  const pinnedRow = (line, i) => {
    const edit = (values) => store.set({ pinned: store.state.pinned.with(i, { ...line, ...values }) });
    const slope = textInput(`weights of line ${i + 1}`, help.slope, line.weights ? written(line.weights) : "", "weights", (text) => {
      const weights = text.trim() ? numbers(text, "A line's slope", true) : null;
      if (weights || !text.trim()) edit({ weights: weights?.map((weight) => weight / Math.max(...weights)) ?? null });
    });
    slope.disabled = Boolean(store.state.precomputed);
    const remove = button("×", help.unpin, () => store.set({ pinned: store.state.pinned.toSpliced(i, 1) }));
    return h(".line.pinned", {}, swatch(theme.series[i], i), pointField(`point of line ${i + 1}`, line.point, (point) => edit({ point })), slope, remove);
  };

  const draw = ({ point, pinned }) => {
    if (!point) return;
    const pin = button("Pin", help.pinned, () => store.set({ pinned: [...pinned, { point: store.state.point, weights: null }] }));
    pin.disabled = pinned.length >= MOST_PINS;
    fill(element, h(".line", {}, swatch(theme.ink), pointField("point", point, (point) => store.set({ point })), pin), pinned.map(pinnedRow));
  };
  store.watch(["point", "pinned"], store.seldom(draw));
  return element;
}

export function railView(store, dataView, diagram) {
  const part = (title, content) => h(".part", {}, h("h3", {}, title), content);
  const element = card(
    "rail",
    part("At the point x", selectionPanel(store, dataView)),
    part("Highest peaks", peaksPanel(store)),
    part("Lines", linesPanel(store)),
    part("Persistence diagram", diagram.element),
  );
  return { element };
}
