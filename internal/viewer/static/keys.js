// Keyboard use: / searches, j and k walk the notes, digits choose a section.

import { element, elements } from "./page.js";
import { isInSight } from "./place.js";

/**
 * Reports whether a key is for a field or a form, or is a shortcut of the browser's.
 * @param {KeyboardEvent} event
 */
export function isTaken(event) {
  const typing = event.target instanceof Element && event.target.closest("input:not(.pick), select, textarea, dialog");
  return Boolean(typing) || event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
}

export function listenForKeys() {
  const box = element("#query", HTMLInputElement);

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const inBox = target === box && !event.isComposing;
    const onEntry = target instanceof Element && target.matches(".stop");
    if (inBox && key === "Escape") box.blur();
    else if (inBox && key === "ArrowDown") step(1);
    else if (isTaken(event)) return;
    else if (key === "/") box.select(), box.focus();
    else if (key === "j" || (key === "ArrowDown" && onEntry)) step(1);
    else if (key === "k" || (key === "ArrowUp" && onEntry)) step(-1);
    else if (key === "o") document.activeElement?.closest(".entry")?.querySelector(".unfold")?.toggleAttribute("open");
    else if (/^[1-9]$/.test(key)) elements("#sections a", HTMLElement)[Number(key) - 1]?.click();
    else return;
    event.preventDefault();
  });

  /**
   * Moves the focus to the next or previous note; above the first is the search box.
   * If no note has it, the first in sight gets it.
   * @param {1 | -1} direction
   */
  function step(direction) {
    const stops = elements("main .stop", HTMLElement);
    const focused = document.activeElement;
    const current = stops.findIndex((stop) => stop === focused || focused?.closest(".entry, .item:has(> .stop)")?.contains(stop));
    if (current < 0) {
      (stops.find(isInSight) ?? stops.find((stop) => stop.getBoundingClientRect().top > 0))?.focus();
    } else if (current + direction < 0 && location.pathname === "/search") {
      box.focus();
    } else {
      stops[current + direction]?.focus();
    }
  }
}
