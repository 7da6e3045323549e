// Brings the page up to date with a fresh rendering from the server.

import { holdPlace } from "./place.js";
import { Idiomorph } from "./third-party/idiomorph.js";

export const stopped = "The viewer has stopped, so this page may be out of date. Run memvault view to carry on.";

/** @type {Array<() => unknown>} */
const decorators = [];
/** @type {{controller: AbortController, address?: URL, done: Promise<boolean>} | undefined} */
let pending;
// The content and the graph as the server sent them, before any decorator.
let rendered = document.querySelector("main")?.innerHTML;
let drawn = document.querySelector("#canvas")?.innerHTML;

/**
 * Returns an element that must be there.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function element(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Returns the elements that match.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
export function elements(selector, type, within = document) {
  return [...within.querySelectorAll(selector)].flatMap((found) => (found instanceof type ? [found] : []));
}

/**
 * Calls decorate now, and again whenever the content changes.
 * @param {() => unknown} decorate
 */
export function onRender(decorate) {
  decorators.push(decorate);
  decorate();
}

/**
 * Says, over the page, why it cannot be trusted. With "" it can be again.
 * @param {string} reason
 */
export function warn(reason) {
  element("#alert", HTMLElement).textContent = reason;
}

/**
 * Fetches a page. It gives nothing if it is cancelled, or after a warning.
 * @param {string | URL} address
 * @param {RequestInit} [options]
 */
export async function load(address, options) {
  try {
    const response = await fetch(address, options);
    const text = await response.text();
    if (response.status !== 403) return { status: response.status, page: new DOMParser().parseFromString(text, "text/html") };
    warn(`This page is no longer signed in: ${text}`);
  } catch {
    if (!options?.signal?.aborted) warn(stopped);
  }
  return undefined;
}

/**
 * Renders the current address again or, if it can be had, another. A later
 * call takes over from an earlier one, so a slow answer never overwrites a newer one.
 * @param {URL} [address]
 * @returns {Promise<boolean>} whether the page is now up to date
 */
export function render(address = pending?.address) {
  pending?.controller.abort();
  const controller = new AbortController();
  const done = show(address, controller.signal).then((shown) => {
    if (controller.signal.aborted) return pending?.done ?? shown;
    pending = undefined;
    return shown;
  });
  pending = { controller, address, done };
  return done;
}

/**
 * @param {URL | undefined} address
 * @param {AbortSignal} signal
 */
async function show(address, signal) {
  const last = elements("main [data-id]", HTMLElement).at(-1)?.dataset.id;
  const headers = last && !address ? { "Memvault-Through": encodeURIComponent(last) } : undefined;
  const answer = await load(address ?? location.href, { signal, headers });
  if (!answer) return false;
  // What was being read stays, so that it can still be copied.
  if (answer.status === 404 && !address && document.querySelector("article.note")) {
    warn("This note has been deleted. You are reading it as it was.");
    return false;
  }
  warn("");
  // One step back leaves a search, however many keys it took.
  if (address) history[address.pathname === location.pathname ? "replaceState" : "pushState"](null, "", address);

  const main = element("main", HTMLElement);
  const fresh = element("main", HTMLElement, answer.page);
  main.dataset.version = fresh.dataset.version;
  if (fresh.innerHTML === rendered) return true;
  rendered = fresh.innerHTML;
  document.title = answer.page.title;
  const restorePlace = address ? undefined : holdPlace();
  morph(element("#sections", HTMLElement), element("#sections", HTMLElement, answer.page));
  morph(main, fresh);
  for (const decorate of decorators) decorate();
  restorePlace?.();
  return true;
}

/**
 * Changes only what differs, and nothing that the reader has typed, ticked or unfolded.
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function morph(old, fresh) {
  const graph = fresh.querySelector("#canvas")?.innerHTML;
  if (graph !== drawn) old.querySelector("#canvas")?.remove();
  if (old.matches("main")) drawn = graph;
  Idiomorph.morph(old, fresh, {
    restoreFocus: false,
    callbacks: {
      beforeNodeMorphed: (node) => !(node instanceof Element && node.matches("#filters, #graph-form, #canvas, #history, .pick")),
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
}
