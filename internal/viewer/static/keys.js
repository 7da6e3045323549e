// Keyboard use: / searches, j and k walk the notes, digits choose a section.

import { element } from "./page.js";

export function listenForKeys() {
  const box = element("#query", HTMLInputElement);

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const { key, target } = event;
    const onEntry = target instanceof Element && target.matches(".stop");
    if (target === box && key === "Escape") box.blur();
    else if (key === "ArrowDown" && (target === box || onEntry)) step(1);
    else if (key === "ArrowUp" && onEntry) step(-1);
    else if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return;
    else if (key === "/") box.select(), box.focus();
    else if (key === "j") step(1);
    else if (key === "k") step(-1);
    else if (/^[1-6]$/.test(key)) element(`#sections a:nth-child(${key})`, HTMLElement).click();
    else return;
    event.preventDefault();
  });

  /**
   * Moves the focus to the next or previous note; above the first is the search box.
   * @param {1 | -1} direction
   */
  function step(direction) {
    const stops = [...document.querySelectorAll("main .stop")];
    const index = stops.findIndex((stop) => stop === document.activeElement) + direction;
    const next = index < 0 && location.pathname === "/search" ? box : stops[index];
    if (next instanceof HTMLElement) next.focus();
  }
}
