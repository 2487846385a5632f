// Beside the plots: what is at x, the highest peaks, and the lines as numbers.

import { button, card, fill, h, number, tuple } from "../dom.js";
import { download } from "../downloads.js";
import { along } from "../lines.js";
import { nudge } from "./heatmap.js";
import { shareText } from "./loops.js";
import { linesPanel } from "./pins.js";
import { structureAtX } from "./structures.js";

const MOST_KINDS = 4;
const NOUNS = ["cluster", "loop", "void"];

function selectionPanel(store, dataView) {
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
    const traced = data && (count || (live && !feature));
    const awaited = busy || unfinished || dragging || hurried ? "…" : "not traced";
    const inside = count && feature.encloses;
    const held = inside ? inside.shares.filter(([, cells]) => cells).slice(0, MOST_KINDS) : [];
    const kinds = held.map((share) => h(".share", {}, h("dt", {}, share[0]), h("dd", {}, shareText(share))));
    const encloses = inside && [row("area", `${number(inside.area)}${data.unit && ` ${data.unit}²`}`), held.length > 0 && row("inside", `${inside.cells.toLocaleString("en")} cell${inside.cells > 1 ? "s" : ""}:`), kinds];
    const action = (label, title, onclick) => Object.assign(button(label, title, onclick), { disabled: !count });
    fill(
      element,
      h(".height", { title: help.height }, `λ${studies.length > 1 ? ` of ${"AB"[side]} ` : ""}(${shown}, x) = `, h("b", {}, known ? number(height, 4) : "…")),
      layer === "total" && h(".height.total", {}, "total at x = ", h("b", {}, known ? number(selection.total, 4) : "…")),
      known && height >= lines[0].weights[0] * (maxScale - lines[0].point[0]) * (1 - 1e-9) && h("p.capped", { title: help.cap }, "limited by max_scale"),
      structure && h("b.picked", {}, `${structure.kind[0].toUpperCase()}${structure.kind.slice(1)} ${structure.number} of the table`),
      inside?.isGap && h("b.picked", { title: help.gap }, "Around glass, or a region left out"),
      picked && h("b.picked", {}, `Loop ${picked.number} of the table`),
      (bar || picked) && h("dl", {}, row("born", tuple(picked?.birth ?? end(bar[0]))), row("dies", bar ? death : tuple(picked.death)), traced && row(noun, count ? `${count.toLocaleString("en")} ${data.shape ? "pixel" : "point"}${count > 1 ? "s" : ""}` : awaited), encloses),
      known && !bar && !picked && h("p.hint", {}, `${shown > 1 ? `Fewer than ${shown} ${noun}s are` : `No ${noun} is`} alive at x. Click on a hill of the heatmap.`),
      live && bar && traced && h(".actions", {}, action("Zoom to it", help.look, () => (structure ? dataView.lookAtStructure() : dataView.lookAt(feature.vertices))), action("Save rows", help.rows, () => download(store, "rows"))),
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
    const row = (peak, i) =>
      h("button.peak", { name: `peak ${i + 1}`, title: peak.capped ? `${help.peaks} ${help.cap}` : help.peaks, onclick: () => jump(peak) }, h("b", {}, `${peak.capped ? "≥ " : ""}${number(peak.height)}`), h("span", {}, `k = ${peak.k}`), "beyond" in peak ? judged(peak) : h("span", {}, tuple(peak.point)));
    const cap = peaks?.some((peak) => peak.capped) && h("p.hint", { title: help.cap }, "≥: limited by max_scale");
    fill(element, peaks?.length ? [peaks.map(row), cap, tissuePeaks && h("p.hint", {}, "Loops around glass are left out.")] : h("p.hint", {}, peaks ? "None in this box." : "Listed for the weights and box that this report was made with."));
  };
  store.watch(["peaks", "tissuePeaks"], draw);
  return element;
}

export function railView(store, dataView, diagram) {
  const part = (title, content) => h(".part", {}, h("h3", {}, title), content);
  const element = card(
    "rail",
    part("At the point x", selectionPanel(store, dataView)),
    part("Highest peaks", peaksPanel(store)),
    part("Lines", linesPanel(store, (event, pin) => nudge(store, event, pin))),
    part("Persistence diagram", diagram.element),
  );
  return { element };
}
