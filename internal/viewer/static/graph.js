// Places the nodes that the server drew, and shows a node's neighbours on hover.

import { layOut } from "./layout.js";

const rowHeight = 40; // pixels, for a node and its label
const leastHeight = 420;
const roominess = 2.6; // the graph's area over that of its nodes

const drawn = new WeakSet();

export function drawGraph() {
  const svg = document.querySelector(".graph");
  if (!(svg instanceof SVGSVGElement) || drawn.has(svg)) return;
  drawn.add(svg);
  const nodes = [...svg.children].filter((child) => child instanceof SVGAElement);
  const lines = [...svg.querySelectorAll("line")];
  const edges = lines.map((line) => ({ from: Number(line.dataset.from), to: Number(line.dataset.to) }));

  let drawnWidth = 0;
  new ResizeObserver(async () => {
    await document.fonts.ready; // labels are measured
    const width = svg.clientWidth;
    if (width === 0 || width === drawnWidth) return;
    drawnWidth = width;
    const sizes = nodes.map((node) => ({ width: Math.min(node.getBBox().width + 14, width), height: rowHeight }));
    const area = sizes.reduce((sum, size) => sum + size.width * size.height, 0);
    const height = Math.max(leastHeight, (roominess * area) / width);
    const points = layOut(sizes, edges, width, height);
    svg.setAttribute("height", String(height + rowHeight / 2));
    nodes.forEach((node, i) => node.setAttribute("transform", `translate(${points[i].x} ${points[i].y})`));
    edges.forEach(({ from, to }, i) => {
      const ends = { x1: points[from].x, y1: points[from].y, x2: points[to].x, y2: points[to].y };
      for (const [name, value] of Object.entries(ends)) lines[i].setAttribute(name, String(value));
    });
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
