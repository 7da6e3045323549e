// Searches and filters as the reader types, keeping both in the address.

import { element, onRender, render } from "./page.js";

const pause = 80; // milliseconds without a key before a search starts

export function searchAsYouType() {
  const box = element("#query", HTMLInputElement);
  let timer = 0;
  let shown = location.pathname + location.search;

  /** @param {HTMLFormElement} form the search box's, or the filters' */
  async function search(form) {
    const address = new URL(form.action);
    const filters = document.querySelector(`#filters[action="${address.pathname}"]`);
    const fields = filters instanceof HTMLFormElement ? new FormData(filters) : new FormData();
    if (address.pathname === "/search") fields.set("q", box.value);
    for (const [name, value] of fields) {
      if (typeof value === "string" && value) address.searchParams.append(name, value);
    }
    if (!filters) document.querySelector("#filters")?.removeAttribute("id"); // another page's must not be kept
    await render(address);
    shown = location.pathname + location.search;
  }

  /** @param {Event} event */
  function schedule(event) {
    const form = event.target instanceof Element && event.target.closest("#search, #filters");
    if (!(form instanceof HTMLFormElement)) return;
    if (event.type === "submit") event.preventDefault();
    if (event instanceof InputEvent && event.isComposing) return;
    clearTimeout(timer);
    timer = setTimeout(search, pause, form);
  }

  for (const type of ["input", "compositionend", "submit"]) document.addEventListener(type, schedule);
  addEventListener("popstate", () => {
    if (shown !== location.pathname + location.search) location.reload();
  });

  // On a narrow screen the filters would push the results out of sight.
  const seen = new WeakSet();
  onRender(() => {
    const filters = document.querySelector(".filters");
    if (!filters || seen.has(filters)) return;
    seen.add(filters);
    if (matchMedia("(max-width: 50rem)").matches) filters.removeAttribute("open");
  });
}
