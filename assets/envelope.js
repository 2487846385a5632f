// A test against chance, read at any point of its grid.

/** @import { Grid, Trial } from "./messages.js" */

/**
 * The test, if it was made at the weights on screen.
 * @param {{ chance?: Trial | null, frame?: Grid }} state
 */
export function trialOf({ chance, frame }) {
  const alike = chance?.weights.every((weight, i) => Math.abs(weight / (frame?.weights[i] ?? 0) - 1) < 1e-6);
  return alike ? chance : null;
}

/**
 * Where a point lies among the nodes, or null outside the box.
 * @param {Grid} grid
 * @param {number[]} point
 */
function place({ box, shape }, point) {
  const at = box.map(([low, high], axis) => ((point[axis] - low) / (high - low)) * (shape[axis] - 1));
  return at.every((x, axis) => x > -1e-6 && x < shape[axis] - 1 + 1e-6) ? at : null;
}

/**
 * The value at the nearest node.
 * @param {Trial} trial
 * @param {ArrayLike<number>} values
 * @param {number} k
 * @param {number[]} point
 */
export function nearest(trial, values, k, point) {
  const [at, [nx, ny]] = [place(trial, point), trial.shape];
  return at ? values[((k - 1) * nx + Math.round(at[0])) * ny + Math.round(at[1])] : NaN;
}

/**
 * The value between the four nodes around the point.
 * @param {Trial} trial
 * @param {ArrayLike<number>} values
 * @param {number} k
 * @param {number[]} point
 */
export function between(trial, values, k, point) {
  const [at, [nx, ny]] = [place(trial, point), trial.shape];
  if (!at) return NaN;
  const [i, j] = at.map((x, axis) => Math.max(0, Math.min(Math.floor(x), trial.shape[axis] - 2)));
  const [s, t, first] = [at[0] - i, at[1] - j, ((k - 1) * nx + i) * ny + j];
  const edge = (/** @type {number} */ start) => (1 - t) * values[start] + t * values[start + 1];
  return (1 - s) * edge(first) + s * edge(first + ny);
}

/**
 * The edges of the nodes' pixels that part one side of chance from another.
 * @param {Trial} trial
 * @param {number} k
 */
export function outline({ box, shape: [nx, ny], side }, k) {
  const [x, y] = box.map(
    ([low, high], axis) =>
      (/** @type {number} */ i) =>
        low + ((high - low) * (i - 0.5)) / ([nx, ny][axis] - 1),
  );
  const at = (/** @type {number} */ i, /** @type {number} */ j) =>
    i < 0 || j < 0 || i >= nx || j >= ny ? 0 : side[((k - 1) * nx + i) * ny + j];
  const edges = [];
  for (let i = 0; i <= nx; i++) {
    for (let j = 0; j <= ny; j++) {
      if (at(i, j) !== at(i - 1, j)) edges.push({ x0: x(i), x1: x(i), y0: y(j), y1: y(j + 1) });
      if (at(i, j) !== at(i, j - 1)) edges.push({ x0: x(i), x1: x(i + 1), y0: y(j), y1: y(j) });
    }
  }
  return edges;
}
