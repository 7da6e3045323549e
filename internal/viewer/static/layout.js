// A force-directed layout without randomness, so a graph looks the same on every visit.

/** @typedef {{x: number, y: number}} Point */

const rounds = 400;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));
const gravity = 0.35;

/**
 * Spreads nodes over a rectangle, with the ends of each edge close together.
 * @param {number} count
 * @param {Array<{from: number, to: number}>} edges
 * @param {number} width
 * @param {number} height
 * @returns {Point[]}
 */
export function layOut(count, edges, width, height) {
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
  const xs = stretch(points.map(({ x }) => x), width, count);
  const ys = stretch(points.map(({ y }) => y), height, count);
  return xs.map((x, i) => ({ x, y: ys[i] }));
}

/** @param {number} distance */
function repel(distance) {
  return -1 / distance - 1 / distance ** 2;
}

/** @param {number} distance */
function attract(distance) {
  return distance * 0.7;
}

/**
 * Scales values to fill a length, or only its middle if there are few nodes.
 * @param {number[]} values
 * @param {number} length
 * @param {number} count
 */
function stretch(values, length, count) {
  const low = Math.min(...values);
  const high = Math.max(...values);
  const used = length * Math.min(1, Math.sqrt(count / 16));
  return values.map((value) => length / 2 + ((value - (low + high) / 2) / (high - low || 1)) * used);
}
