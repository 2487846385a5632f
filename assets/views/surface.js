// The landscape as a shaded surface that turns under the mouse.
// It is filled triangle by triangle into a depth buffer, which takes milliseconds with no GPU.

import { card, clamp, h, number, onDrag, packed } from "../dom.js";
import { along, passage } from "../lines.js";
import { REST_MS } from "../store.js";
import { isLimited } from "./heatmap.js";

const HEIGHT = 0.5; // of the tallest peak, where the box's sides are 1
const MOST_NODES = 151;
const HOME = { azimuth: -0.55, elevation: 0.55 };

// From the box's (u, v, z), with u and v in [0, 1], to pixels and depth.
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
      const colour = colours[(r * vertices[a + 3] + s * vertices[b + 3] + t * vertices[c + 3] + 0.5) | 0];
      const light = (r * vertices[a + 4] + s * vertices[b + 4] + t * vertices[c + 4]) | 0;
      const redAndBlue = (((colour & 0xff00ff) * light) >>> 8) & 0xff00ff;
      pixels[y * width + x] = 0xff000000 | redAndBlue | ((((colour & 0xff00) * light) >>> 8) & 0xff00);
    }
  }
}

// `level(u, v)` is the height between the nodes, and `floor` that of the colour scale's low end.
function relief({ values, scale }, [nx, ny]) {
  const span = scale.high - scale.low;
  const floor = scale.signed ? -HEIGHT / 2 : 0;
  const level = (u, v) => {
    const x = clamp(u, 0, 1) * (nx - 1), y = clamp(v, 0, 1) * (ny - 1);
    const i = Math.min(x | 0, nx - 2), j = Math.min(y | 0, ny - 2), at = i * ny + j;
    const near = values[at] + (y - j) * (values[at + 1] - values[at]);
    const far = values[at + ny] + (y - j) * (values[at + ny + 1] - values[at + ny]);
    return span > 0 ? ((near + (x - i) * (far - near)) / span) * HEIGHT : 0;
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
  // The lamp turns with the viewer, up and to their left.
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
      vertices[at + 4] = 255 * clamp(0.74 + (0.32 * (0.8 - su * lu - sv * lv)) / Math.sqrt(1 + su * su + sv * sv), 0, 1);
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
  const write = (text, [x, y], angle, colour, size) => {
    context.save();
    Object.assign(context, { fillStyle: colour, font: `${size}px ${theme.font}` });
    context.translate(x, y);
    context.rotate(angle);
    context.fillText(text, 0, 0, 220);
    context.restore();
  };
  const corners = [[0, 0], [1, 0], [1, 1], [0, 1]];
  stroke(context, [...corners, corners[0]].map(([u, v]) => project(u, v, floor)));
  sides.forEach(([low, high], axis) => {
    const on = (along, across) => (axis ? project(across, along, floor) : project(along, across, floor));
    const near = on(0.5, 0)[1] > on(0.5, 1)[1] ? 0 : 1;
    const [from, to] = [on(0, near), on(1, near)];
    const angle = Math.atan((to[1] - from[1]) / (to[0] - from[0]));
    const outward = Math.sign(Math.cos(angle) * (on(0.5, near)[1] - on(0.5, 0.5)[1]) - Math.sin(angle) * (on(0.5, near)[0] - on(0.5, 0.5)[0]));
    const out = ([x, y], pixels) => [x - outward * pixels * Math.sin(angle), y + outward * pixels * Math.cos(angle)];
    for (const tick of ticks([low, high], Math.hypot(to[0] - from[0], to[1] - from[1]) > 170 ? 4 : 3)) {
      const place = on((tick - low) / (high - low), near);
      stroke(context, [place, out(place, 4)]);
      write(number(tick, 6), out(place, 13), angle, theme.muted, 11);
    }
    write(labels[axis], out(on(0.5, near), 29), angle, theme.ink, 12);
  });
  const [u, v] = corners.reduce((a, b) => (project(...b, 0)[0] < project(...a, 0)[0] ? b : a));
  stroke(context, [project(u, v, floor), project(u, v, floor + HEIGHT)]);
  const [x, y] = project(u, v, floor + HEIGHT);
  write(scale.name, [x, y - 12], 0, theme.ink, 12);
  context.textAlign = "right";
  for (const tick of ticks([scale.low, scale.high], 3)) {
    const [x, y] = project(u, v, (tick / (scale.high - scale.low || 1)) * HEIGHT);
    stroke(context, [[x, y], [x - 4, y]]);
    if (tick !== scale.low) write(number(tick), [x - 6, y], 0, theme.muted, 11);
  }
}

// Each line, laid on the surface and broken where a hill hides it.
function paintLines(context, { project, level, depthAt }, { frame, lines, studies }) {
  const { signs } = studies[0];
  const onSurface = (point) => {
    const [u, v] = frame.pair.map((axis) => (point[axis] - frame.box[axis][0]) / (frame.box[axis][1] - frame.box[axis][0]));
    const [x, y, depth] = project(u, v, level(u, v));
    return u >= -1e-9 && u <= 1 + 1e-9 && v >= -1e-9 && v <= 1 + 1e-9 && !(depth > depthAt(x, y + 1) + 0.06) ? [x, y] : null;
  };
  for (const line of lines.filter((line, i) => i === 0 || line.pin !== undefined)) {
    const [enter, leave] = passage(line, signs, frame.box, frame.pair);
    const path = new Path2D();
    for (let i = 0, down = false; i <= 60 && enter < leave; i++) {
      const place = onSurface(along(line, signs, enter + ((leave - enter) * i) / 60));
      if (place) down ? path.lineTo(...place) : path.moveTo(...place);
      down = Boolean(place);
    }
    const place = onSurface(line.point);
    if (place) {
      path.moveTo(place[0] + 2, place[1]);
      path.arc(...place, 2, 0, 7);
    }
    for (const [strokeStyle, lineWidth] of [["#ffffffa0", 3.5], [line.colour, 1.5]]) {
      Object.assign(context, { strokeStyle, lineWidth, lineJoin: "round" }).stroke(path);
    }
  }
}

export function surfaceView(store) {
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
  // Quickly while things move, then with smooth edges once they rest.
  const redraw = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      draw(1);
      timer = setTimeout(() => store.state.hurried || draw(2), REST_MS);
    }, delay);
  };

  // A new frame waits until the heatmap has been painted.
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
