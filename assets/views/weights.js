// The strip above the plots: the weight sliders, the k on show, and the slice through further axes.

import { button, fill, h, number, select, textInput } from "../dom.js";

const DECADES = 2; // that a slider reaches on either side of the fitted weights

const normalised = (weights) => weights.map((weight) => weight / Math.max(...weights));
const same = (a, b) => a.length === b.length && a.every((x, i) => Math.abs(x - b[i]) <= 1e-9 * x);

function slider(name, help, [min, max], step, moved) {
  const input = h("input", { type: "range", name, title: help, ariaLabel: name, min, max, step });
  input.addEventListener("input", () => moved(Number(input.value), "moving"));
  input.addEventListener("change", () => moved(Number(input.value), "released"));
  return input;
}

export function weightsView(store) {
  const [sliders, presets, levels, slices] = [h(".sliders"), h(".presets"), h(".segments"), h(".slices")];
  const element = h(".card.strip", {}, h(".row", {}, sliders, presets, levels), slices);
  const { help } = store.state;
  let inputs = [], readouts = [], typed, built, raw = [];

  // Two parameters need one slider, for log w₁/w₂. More have one each, for log wᵢ.
  const positions = (weights) => (weights.length === 2 ? [weights[0] / weights[1]] : weights).map(Math.log10);
  const showWeights = (weights) => {
    const shown = normalised(weights);
    if (typed.getRootNode().activeElement !== typed) typed.value = shown.map((weight) => number(weight).replace("−", "-")).join(", ");
    readouts.forEach((readout, i) => (readout.textContent = number(shown.length === 2 ? shown[0] / shown[1] : shown[i])));
  };

  const build = ({ frame, studies, precomputed }) => {
    // Without a presentation the work is slow, and waits for the release.
    const live = studies.every((study) => study.presentation);
    const move = (i) => (position, phase) => {
      raw = raw.length === 2 ? [10 ** position, 1] : raw.with(i, 10 ** position);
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
    // The sliders are the user's until their last request has been answered.
    if (!raw.length || (!busy && !same(normalised(raw), frame.weights))) {
      raw = [...frame.weights];
      positions(raw).forEach((position, i) => (inputs[i].value = position));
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
      button(`(${ones.join(", ")})`, help.ones, () => store.ask({ weights: ones }), pressed[1]),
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
