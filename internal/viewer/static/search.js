// Searches as the reader types, keeping the query and filters in the address.

import { element, onRender, render } from "./page.js";

const pause = 80; // milliseconds without a key before a search starts

export function searchAsYouType() {
  const box = element("#query", HTMLInputElement);
  let timer = 0;
  let shown = location.pathname + location.search;

  function search() {
    const filters = document.querySelector("#filters");
    const fields = filters instanceof HTMLFormElement ? new FormData(filters) : new FormData();
    fields.set("q", box.value);
    const address = new URL("/search", location.href);
    for (const [name, value] of fields) {
      if (typeof value === "string" && value) address.searchParams.append(name, value);
    }
    // One step back leaves the search, however many keys it took.
    history[location.pathname === "/search" ? "replaceState" : "pushState"](null, "", address);
    shown = location.pathname + location.search;
    render();
  }

  /** @param {Event} event */
  function schedule(event) {
    if (!(event.target instanceof Element) || !event.target.closest("#search, #filters")) return;
    if (event.type === "submit") event.preventDefault();
    if (event instanceof InputEvent && event.isComposing) return;
    clearTimeout(timer);
    timer = setTimeout(search, pause);
  }

  for (const type of ["input", "compositionend", "submit"]) document.addEventListener(type, schedule);
  addEventListener("popstate", () => {
    if (shown !== location.pathname + location.search) location.reload();
  });

  // On a narrow screen the filters would push the results out of sight.
  onRender(() => {
    const filters = document.querySelector(".filters:not(.seen)");
    filters?.classList.add("seen");
    if (matchMedia("(max-width: 50rem)").matches) filters?.removeAttribute("open");
  });
}
