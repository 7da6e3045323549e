// Keeps the page in step with the vault.

import { element, render } from "./page.js";

export function followVault() {
  const status = element("#live", HTMLElement);
  /** @type {EventSource | undefined} */
  let events;

  /** @param {boolean} connected */
  function report(connected) {
    status.toggleAttribute("data-connected", connected);
    status.textContent = connected ? "Live" : "Stopped: run memvault view to carry on";
  }

  // A browser allows six connections to one host, so hidden tabs give theirs up.
  function connectIfVisible() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/events");
    events.onopen = () => report(true);
    events.onerror = () => report(false);
    events.onmessage = ({ data }) => {
      if (data !== element("main", HTMLElement).dataset.version) showChanges(data);
    };
  }

  document.addEventListener("visibilitychange", connectIfVisible);
  connectIfVisible();
}

/**
 * Renders the page again and points out the notes that were not on it.
 * @param {string} version the state of the vault that the server announced
 */
async function showChanges(version) {
  const entries = () => [...document.querySelectorAll("main [data-id]")];
  const known = new Set(entries().map((entry) => entry.getAttribute("data-id")));
  if (!(await render())) return;
  element("main", HTMLElement).dataset.version = version;
  const arrivals = entries().filter((entry) => !known.has(entry.getAttribute("data-id")));
  for (const entry of arrivals) entry.classList.add("arrived");
  element("#news", HTMLElement).textContent = arrivals.length ? `New notes: ${arrivals.length}` : "";
}
