// Places the nodes that the server drew, and shows a node's neighbours on hover.

import { layOut } from "./layout.js";

const inset = 28; // pixels kept clear at the edges

export function drawGraph() {
  const svg = document.querySelector(".graph");
  if (!(svg instanceof SVGSVGElement)) return;
  const nodes = [...svg.querySelectorAll("a")];
  const lines = [...svg.querySelectorAll("line")];
  const edges = lines.map((line) => ({ from: Number(line.dataset.from), to: Number(line.dataset.to) }));

  new ResizeObserver(() => {
    const { width, height } = svg.getBoundingClientRect();
    if (width === 0) return;
    const points = layOut(nodes.length, edges, width - 4 * inset, height - 2 * inset).map(({ x, y }) => ({
      x: x + 2 * inset,
      y: y + inset,
    }));
    nodes.forEach((node, i) => node.setAttribute("transform", `translate(${points[i].x} ${points[i].y})`));
    edges.forEach(({ from, to }, i) => {
      const ends = { x1: points[from].x, y1: points[from].y, x2: points[to].x, y2: points[to].y };
      for (const [name, value] of Object.entries(ends)) lines[i].setAttribute(name, String(value));
    });
    placeLabels(nodes, points, width);
    svg.classList.add("placed");
  }).observe(svg);

  /** @param {number} chosen the node to point out, or -1 for none */
  function spotlight(chosen) {
    const near = new Set([chosen]);
    edges.forEach(({ from, to }, i) => {
      if (lines[i].classList.toggle("near", from === chosen || to === chosen)) near.add(from).add(to);
    });
    nodes.forEach((node, i) => node.classList.toggle("near", near.has(i)));
  }
  nodes.forEach((node, i) => {
    for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => spotlight(i));
    for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => spotlight(-1));
  });
}

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * Puts each label below or above its node. One that would cover something in
 * both places shows on hover only; the server lists the weightiest nodes first.
 * @param {Element[]} nodes
 * @param {import("./layout.js").Point[]} points
 * @param {number} width
 */
function placeLabels(nodes, points, width) {
  /** @type {Box[]} */
  const taken = points.map(({ x, y }) => ({ x: x - 7, y: y - 7, width: 14, height: 14 }));
  const labels = nodes.flatMap((node) => node.querySelector("text") ?? []);
  const lengths = labels.map((label) => label.getComputedTextLength() + 8);
  labels.forEach((label, i) => {
    const { x, y } = points[i];
    const left = Math.max(0, Math.min(x - lengths[i] / 2, width - lengths[i]));
    const places = [y + 9, y - 25].map((top) => ({ x: left, y: top, width: lengths[i], height: 16 }));
    const free = places.find((place) => !taken.some((box) => overlap(box, place)));
    if (free) taken.push(free);
    nodes[i].classList.toggle("crowded", !free);
    label.setAttribute("x", String(left + lengths[i] / 2 - x));
    label.setAttribute("y", String((free ?? places[0]).y + 12 - y));
  });
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
