// Replaces part of the page with a fresh rendering from the server.

/** @type {Array<() => unknown>} */
const decorators = [];
/** @type {AbortController | undefined} */
let pending;

/**
 * Returns an element that every page has.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function element(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Calls decorate now, and again whenever the content is replaced.
 * @param {() => unknown} decorate
 */
export function onRender(decorate) {
  decorators.push(decorate);
  decorate();
}

/**
 * Renders the current address again. A later call cancels an earlier one, so
 * a slow answer never overwrites a newer one.
 * @returns {Promise<boolean>} whether the page was replaced
 */
export async function render() {
  pending?.abort();
  pending = new AbortController();
  let html;
  try {
    html = await (await fetch(location.href, { signal: pending.signal })).text();
  } catch {
    return false; // Cancelled, or the server has stopped, which the footer says.
  }
  const fresh = new DOMParser().parseFromString(html, "text/html");
  document.title = fresh.title;

  // Between two searches the filters stay, since the reader may be typing in one.
  const searching = document.querySelector("#results") && fresh.querySelector("#results");
  const focused = document.activeElement?.closest("main a")?.getAttribute("href");
  for (const selector of [searching ? "#results" : "main", "#sections"]) {
    const part = fresh.querySelector(selector);
    if (part) document.querySelector(selector)?.replaceWith(part);
  }
  for (const decorate of decorators) decorate();
  const link = focused && document.querySelector(`main a[href="${CSS.escape(focused)}"]`);
  if (link instanceof HTMLElement) link.focus({ preventScroll: true });
  return true;
}
