// A force-directed layout without randomness, so a graph looks the same on every visit.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {{from: number, to: number}} Edge */

const rounds = 400;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));
const gravity = 0.5;

/**
 * Returns the centres of boxes spread over a rectangle, with the ends of each
 * edge close together.
 * @param {Size[]} sizes
 * @param {Edge[]} edges
 * @param {number} width
 * @param {number} height
 * @returns {Point[]}
 */
export function layOut(sizes, edges, width, height) {
  const count = sizes.length;
  const balanced = balance(count, edges);
  const xs = stretch(balanced.map(({ x }) => x), width * 0.85, count);
  const ys = stretch(balanced.map(({ y }) => y), Math.max(height * 0.9, height - 100), count);
  const points = xs.map((x, i) => ({ x: width / 2 + x, y: height / 2 + ys[i] }));
  for (let round = 0; round < rounds; round++) {
    const crowded = separate(points, sizes);
    points.forEach((point, i) => {
      point.x = clamp(point.x, sizes[i].width / 2, width);
      point.y = clamp(point.y, sizes[i].height / 2, height);
    });
    if (!crowded) break;
  }
  return points;
}

/**
 * Lets nodes repel each other while edges pull them together.
 * @param {number} count
 * @param {Edge[]} edges
 */
function balance(count, edges) {
  const points = Array.from({ length: count }, (_, i) => ({
    x: Math.sqrt(i) * Math.cos(i * goldenAngle),
    y: Math.sqrt(i) * Math.sin(i * goldenAngle),
  }));
  for (let round = 0; round < rounds; round++) {
    const forces = points.map(({ x, y }) => ({ x: -x * gravity, y: -y * gravity }));

    /**
     * @param {number} a
     * @param {number} b
     * @param {(distance: number) => number} pull negative to push apart
     */
    const act = (a, b, pull) => {
      const dx = points[b].x - points[a].x;
      const dy = points[b].y - points[a].y;
      const distance = Math.max(Math.sqrt(dx * dx + dy * dy), 0.01);
      const scale = pull(distance) / distance;
      forces[a].x += dx * scale;
      forces[a].y += dy * scale;
      forces[b].x -= dx * scale;
      forces[b].y -= dy * scale;
    };
    for (let a = 0; a < count; a++) {
      for (let b = 0; b < a; b++) act(a, b, repel);
    }
    for (const { from, to } of edges) act(from, to, attract);

    const stride = 1 - round / rounds;
    forces.forEach(({ x, y }, i) => {
      const scale = Math.min(0.2, stride / Math.hypot(x, y));
      points[i].x += x * scale;
      points[i].y += y * scale;
    });
  }
  return points;
}

/**
 * Nudges apart each two boxes that overlap, and reports whether any did.
 * @param {Point[]} points
 * @param {Size[]} sizes
 */
function separate(points, sizes) {
  let crowded = false;
  for (let a = 0; a < points.length; a++) {
    for (let b = 0; b < a; b++) {
      const dx = points[b].x - points[a].x;
      const dy = points[b].y - points[a].y;
      const across = (sizes[a].width + sizes[b].width) / 2 - Math.abs(dx);
      const down = (sizes[a].height + sizes[b].height) / 2 - Math.abs(dy);
      if (across <= 0 || down <= 0) continue;
      crowded = true;
      const axis = across < down ? "x" : "y";
      const step = (Math.min(across, down) / 2 + 0.5) * (Math.sign(axis === "x" ? dx : dy) || 1);
      points[a][axis] -= step;
      points[b][axis] += step;
    }
  }
  return crowded;
}

/**
 * @param {number} value
 * @param {number} margin
 * @param {number} length
 */
function clamp(value, margin, length) {
  return Math.max(margin, Math.min(value, length - margin));
}

/** @param {number} distance */
function repel(distance) {
  return -1 / distance - 1 / distance ** 2;
}

/** @param {number} distance */
function attract(distance) {
  return distance * 0.5;
}

/**
 * Scales values to fill a length around 0, or part of it if there are few nodes.
 * @param {number[]} values
 * @param {number} length
 * @param {number} count
 */
function stretch(values, length, count) {
  const low = Math.min(...values);
  const high = Math.max(...values);
  const used = length * Math.min(1, Math.sqrt(count / 16));
  return values.map((value) => ((value - (low + high) / 2) / (high - low || 1)) * used);
}
