// Keeps the page in step with the vault.

import { element, elements, render, stopped, warn } from "./page.js";

export function followVault() {
  const status = element("#live", HTMLElement);
  /** @type {EventSource | undefined} */
  let events;
  let interrupted = false;
  let leaving = false;

  // A browser allows six connections to one host, so hidden tabs give theirs up.
  function connectIfVisible() {
    events?.close();
    if (document.hidden) return;
    const source = new EventSource(`/events?${new URLSearchParams({ page: location.pathname })}`);
    events = source;
    source.onopen = () => {
      status.toggleAttribute("data-connected", true);
      status.textContent = "Live";
    };
    source.onerror = () => {
      if (leaving) return;
      interrupted = true;
      status.toggleAttribute("data-connected", false);
      status.textContent = "Stopped";
      warn(stopped);
      if (source.readyState === EventSource.CLOSED) render(); // it was refused, and this says why
    };
    source.onmessage = ({ data }) => {
      if (interrupted || data !== element("main", HTMLElement).dataset.version) showChanges();
      interrupted = false;
    };
  }

  addEventListener("beforeunload", () => {
    leaving = true;
    setTimeout(() => (leaving = false), 1000);
  });
  document.addEventListener("visibilitychange", connectIfVisible);
  connectIfVisible();
}

/** Renders the page again and points out the notes that were not on it. */
async function showChanges() {
  const entries = () => elements("main [data-id]", HTMLElement);
  const known = new Set(entries().map((entry) => entry.dataset.id));
  if (!(await render())) return;
  const arrivals = entries().filter((entry) => !known.has(entry.dataset.id));
  const marker = getComputedStyle(document.documentElement).getPropertyValue("--marker");
  const lit = { background: marker, boxShadow: `0 0 0 0.5rem ${marker}` };
  for (const entry of arrivals) entry.animate([{ ...lit, offset: 0 }, { ...lit, offset: 0.4 }], { duration: 4000, easing: "ease-out" });
  if (arrivals.length > 0) element("#news", HTMLElement).textContent = `New notes: ${arrivals.length}`;
}
