// Buttons and keys that act on a note, or on those that are selected.

import { isTaken } from "./keys.js";
import { carryOut, showReceipt, undo } from "./orders.js";
import { element, elements, onRender } from "./page.js";
import { openSheet } from "./sheet.js";

export function offerActions() {
  const bar = document.querySelector("#selection");
  if (!(bar instanceof HTMLElement)) return; // the viewer is read-only
  const verbs = elements("[data-verb]", HTMLButtonElement, bar);

  const showSelection = () => {
    const chosen = selected();
    bar.hidden = chosen.length === 0;
    element("strong", HTMLElement, bar).textContent = `${chosen.length} selected`;
    for (const verb of verbs) verb.hidden = !applies(verb, chosen);
  };

  /** @param {boolean} checked */
  const selectAll = (checked) => {
    // With a note chosen or in focus, "all" is the list that it is in.
    const list = checked && (selected()[0] ?? document.activeElement)?.closest(".pile");
    for (const box of elements(".pick", HTMLInputElement, list || document)) box.checked = checked;
    showSelection();
  };

  /** @param {HTMLButtonElement} verb */
  const apply = (verb) => {
    const chosen = targets();
    if (!applies(verb, chosen)) {
      const name = verb.firstChild?.textContent?.trim();
      const message = chosen.length ? `“${name}” does not apply here.` : "Choose a note first, with j or x.";
      return showReceipt({ done: false, message });
    }
    const notes = [...new Set(chosen.map((note) => note.dataset.ref ?? ""))];
    start({ action: verb.dataset.verb ?? "", notes }, () => selectAll(false));
  };

  document.addEventListener("change", showSelection);
  onRender(showSelection);

  document.addEventListener("click", ({ target, detail }) => {
    const button = target instanceof Element && target.closest("button");
    // After the first click of two, another note's button may be under the pointer.
    if (!button || detail > 1) return;
    const { action, refs, by, verb } = button.dataset;
    if (action && refs) start({ action, notes: JSON.parse(refs), by });
    else if (verb) apply(button);
    else if (button.id === "select-all" || button.id === "select-none") selectAll(button.id === "select-all");
    else if (button.id === "undo") undo();
    else if (button.id === "dismiss") element("#receipt", HTMLElement).hidden = true;
  });

  document.addEventListener("keydown", (event) => {
    if (isTaken(event) || event.repeat) return;
    const verb = verbs.find(({ dataset }) => dataset.key === event.key);
    if (verb) apply(verb);
    else if (event.key === "x") elements(".pick", HTMLElement, document.activeElement?.closest(".entry") ?? bar)[0]?.click();
    else if (event.key === "X") selectAll(true);
    else if (event.key === "u") undo();
    else if (event.key === "Escape") selectAll(false);
    else return;
    event.preventDefault();
  });
}

function selected() {
  return elements("[data-ref]:has(> .pick:checked)", HTMLElement);
}

/** Returns the selected notes, or else the one in focus, or else the page's own. */
function targets() {
  const one = document.activeElement?.closest(".entry, [data-ref]") ?? document.querySelector("article[data-ref]");
  return selected().length === 0 && one instanceof HTMLElement ? [one] : selected();
}

/**
 * @param {HTMLElement} verb
 * @param {HTMLElement[]} notes
 */
function applies({ dataset }, notes) {
  const fits = notes.length >= (Number(dataset.least) || 1) && notes.length <= (Number(dataset.most) || Infinity);
  return fits && notes.every((note) => note.dataset.can?.split(" ").includes(dataset.verb ?? ""));
}

/**
 * Carries out an order, or opens the form that it needs.
 * @param {{action: string, notes: string[], by?: string}} order
 * @param {() => void} [whenDone]
 */
function start(order, whenDone) {
  const asks = ["edit", "overwrite"].includes(order.action) || (order.action === "supersede" && !order.by);
  if (asks) return openSheet(order.action, order.notes, whenDone);
  carryOut(order, (outcome) => {
    if (outcome.done) whenDone?.();
    showReceipt(outcome);
  });
}
