// Points are painted into one picture, which keeps 100,000 of them as smooth as ten.

/** @import { Box } from "../messages.js" */
/** @typedef {{ x: ArrayLike<number>, y: ArrayLike<number>, colours: Uint32Array, ranks?: Uint8Array }} Dots */

import { clamp } from "../dom.js";

const SIZES = [0.85, 1, 1.2]; // by rank
const FAINTEST = 1 / 16; // A fainter rim is not seen, and makes a dot of one pixel five times the work.

/**
 * The pixels of a disc about a pixel's centre, each with the share of it that is covered, out of 256.
 * @param {number} radius
 */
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

/**
 * @param {number} under
 * @param {number} over
 * @param {number} share Out of 256.
 */
export function blend(under, over, share) {
  const was = under >>> 24;
  const rest = 256 - share;
  const weight = was === 255 ? share : Math.round((256 * share) / (share + (was * rest) / 255 || 1));
  const redAndBlue = (((under & 0xff00ff) * (256 - weight) + (over & 0xff00ff) * weight) >>> 8) & 0xff00ff;
  const green = (((under & 0xff00) * (256 - weight) + (over & 0xff00) * weight) >>> 8) & 0xff00;
  return (((was * rest + 255 * share) >>> 8) << 24) | redAndBlue | green;
}

/**
 * Later layers lie on top, and so do higher ranks in each. One colour stands for all of a layer's.
 * @param {Dots[]} layers
 * @param {Box} window
 * @param {number} width
 * @param {number} height
 */
export function paintDots(layers, [[x0, x1], [y0, y1]], width, height) {
  const pixels = new Uint32Array(width * height);
  const [sx, sy, ratio] = [width / (x1 - x0), height / (y1 - y0), devicePixelRatio];
  let visible = 1;
  for (const { x, y } of layers) {
    for (let i = 0; i < x.length; i++) if (x[i] >= x0 && x[i] <= x1 && y[i] >= y0 && y[i] <= y1) visible++;
  }
  const radius = clamp(0.2 * Math.sqrt((width * height) / visible), 0.55 * ratio, 3.4 * ratio);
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
            pixels[at] = pixels[at] ? blend(pixels[at], colour, share) : (colour & 0xffffff) | (share << 24);
        }
      }
    }
  }
  return pixels;
}
