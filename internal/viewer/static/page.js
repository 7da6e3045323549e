// Replaces part of the page with a fresh rendering from the server.

/** @type {Array<() => unknown>} */
const decorators = [];
/** @type {AbortController | undefined} */
let pending;
// The content as the server sent it, before any decorator.
let rendered = document.querySelector("main")?.innerHTML;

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
 * Fetches a page. It gives nothing if it is cancelled, or if the server has
 * stopped, which the footer says.
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
export async function load(address, signal) {
  try {
    const response = await fetch(address, { signal });
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return undefined;
  }
}

/**
 * Renders the current address again. A later call cancels an earlier one, so
 * a slow answer never overwrites a newer one.
 * @returns {Promise<boolean>} whether the page is now up to date
 */
export async function render() {
  pending?.abort();
  pending = new AbortController();
  const fresh = await load(location.href, pending.signal);
  if (!fresh) return false;
  // Replacing text with itself would only lose the reader's selection.
  const content = fresh.querySelector("main")?.innerHTML;
  if (content === rendered) return true;
  rendered = content;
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
