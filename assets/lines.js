// The lines on screen, their barcodes, and the bar that gives λ(k, x).
// A line is `point + t / weights` in the user's values, with a minus sign on each downward axis.

import { barcodeAlong } from "./barcode.js";

const STEEP = 1e200;

export const along = ({ point, weights }, signs, t) => point.map((x, i) => x + (signs[i] * t) / weights[i]);

// The t from which and to which a line is inside `box` on the given axes.
export function passage({ point, weights }, signs, box, axes) {
  const ends = axes.map((i) => box[i].map((x) => signs[i] * weights[i] * (x - point[i])).sort((a, b) => a - b));
  return [Math.max(...ends.map((end) => end[0])), Math.min(...ends.map((end) => end[1]))];
}

export const tent = ([birth, death], t = 0) => Math.max(0, Math.min(t - birth, death - t));

const close = (a, b) => a.every((x, i) => Math.abs(x - b[i]) <= 1e-9 * Math.abs(x));

// How far along `known` the point is, and how far off it, both in units of t.
function position(known, point, signs) {
  const ts = point.map((x, i) => signs[i] * known.weights[i] * (x - known.point[i]));
  const [low, high] = [Math.min(...ts), Math.max(...ts)];
  return { t: (low + high) / 2, off: high - low };
}

// The point of a precomputed line that is nearest to `point`.
export function snapped(point, barcodes, signs) {
  const positions = barcodes.map((known) => ({ known, ...position(known, point, signs) }));
  const { known, t } = positions.reduce((best, other) => (other.off < best.off ? other : best));
  return along(known, signs, t);
}

// With no presentation, a line has bars only if Python has sent those of the same line.
function barsOf({ studies, barcodes, frame, dragging, hurried, point: moving }, side, { point, weights }) {
  const { presentation, signs } = studies[side];
  if (presentation) return hurried ? null : barcodeAlong(presentation, point.map((x, i) => signs[i] * x), weights);
  const size = Math.max(...frame.home.map(([low, high], i) => (high - low) * weights[i]));
  for (const known of barcodes) {
    const { t, off } = position(known, point, signs);
    // In a drag, the last line that has come stands in for the one that is on its way.
    const lags = dragging && frame.sliced && known === barcodes.find((each) => each.side === side) && point === moving;
    if (known.side !== side || !close(known.weights, weights) || (off > 1e-9 * size && !lags)) continue;
    return Array.from({ length: known.bars.length / 2 }, (_, i) => [known.bars[2 * i] - t, known.bars[2 * i + 1] - t]);
  }
  return null;
}

// Keeps `state.lines` (the moving line on each side, then the pinned ones) and `state.selection`.
export function followLines(store) {
  let remembered = new Map();
  store.watch(["studies", "barcodes"], () => remembered.clear());
  store.watch(["studies", "frame", "barcodes", "point", "pinned", "side", "shown", "feature", "direction", "hurried"], (state) => {
    const { frame, point, pinned, side, studies, theme, shown } = state;
    if (!frame || point?.length !== frame.weights.length) return store.update({ lines: [], selection: null });
    const before = remembered;
    remembered = new Map();
    const line = (side, point, weights, name, colour) => {
      const key = [side, point, weights].join(" ");
      const bars = before.get(key) ?? barsOf(state, side, { point, weights });
      remembered.set(key, bars);
      return { side, point, weights, name, colour, bars };
    };
    const names = studies.length > 1 ? ["A", "B"] : ["x"];
    const moving = names.map((name, i) => line(i, point, frame.weights, name, i ? theme.second : theme.ink));
    const fixed = pinned.map((pin, i) => {
      const colour = theme.series[i % theme.series.length];
      return { ...line(side, pin.point, pin.weights ?? frame.weights, String(i + 1), colour), pin: i };
    });

    const { bars } = moving[side] ?? moving[0];
    const feature = state.feature?.key.join() === [side, shown, ...point, ...frame.weights].join() ? state.feature : null;
    const alive = (bars ?? []).filter((bar) => tent(bar) > 0).sort((a, b) => tent(b) - tent(a));
    // Bars can tie; then the one to light is the one whose loop is drawn.
    const bar = (feature?.bar && alive.find((bar) => close(feature.bar.filter(isFinite), bar))) || alive[shown - 1];
    const selection = { known: bars !== null, bar, height: bar ? tent(bar) : 0, feature };
    // A line along one axis is the limit of lines whose other weight grows without end.
    const still = state.direction === "weighted" || !studies.every((study) => study.presentation) ? -1 : Number(state.direction === "horizontal");
    const ended = (bars) => bars.filter(([birth]) => birth < Math.sqrt(STEEP)).map((bar) => bar.map((t) => (Math.abs(t) > Math.sqrt(STEEP) ? t * Infinity : t)));
    const axial = names.flatMap((name, i) => (still < 0 ? [] : [line(i, point, [1, 1].with(still, STEEP), name, i ? theme.second : theme.accent)]));
    const parallel = still < 0 ? null : axial.map((each) => ({ ...each, bars: each.bars && ended(each.bars), axis: 1 - still }));
    store.update({ lines: [...moving, ...fixed], parallel, selection });
  });
}
