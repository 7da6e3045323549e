// Sends what the reader does to the server, and says what came of it.

import { element, render } from "./page.js";

/**
 * @typedef {object} Order
 * @property {string} action
 * @property {string[]} [notes] each as DIGEST/NAME
 * @property {string} [by]
 * @property {Record<string, string>} [fields]
 * @property {string} [undo]
 */
/** @typedef {{done: boolean, message: string, changed?: boolean, undo?: string}} Outcome */

/** Takes the token from the address that let the reader in. Unlike a cookie, this storage is for one port alone. */
export function keepToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.search);
}

/**
 * @param {Order} order
 * @returns {Promise<Outcome>}
 */
async function post(order) {
  const send = () =>
    fetch("/do", {
      method: "POST",
      headers: { "Content-Type": "application/json", "Memvault-Token": localStorage.getItem("token") ?? "" },
      body: JSON.stringify(order),
    });
  try {
    let response = localStorage.getItem("token") ? await send() : undefined;
    if (!response || response.status === 403) {
      response = await fetch("/token");
      if (response.ok) {
        localStorage.setItem("token", await response.text());
        response = await send();
      }
    }
    if (response.ok) return { done: true, ...(await response.json()) };
    return { done: false, changed: response.status === 409, message: `Not done: ${(await response.text()).trim()}.` };
  } catch {
    return { done: false, message: "The viewer did not answer, so this may not have been done. Run memvault view, and try again." };
  }
}

/**
 * Has an order carried out, unless another is under way, and shows the page as it then is.
 * @param {Order} order
 * @param {(outcome: Outcome) => unknown} [report] says what came of it
 */
export async function carryOut(order, report = showReceipt) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  try {
    const outcome = await post(order);
    if (outcome.undo) setUndoable([...undoable(), outcome.undo]);
    await render();
    await report(outcome);
  } finally {
    document.body.ariaBusy = "false";
  }
}

/** @param {Outcome} outcome */
export function showReceipt({ done, message, undo }) {
  const receipt = element("#receipt", HTMLElement);
  receipt.hidden = false;
  receipt.classList.toggle("failed", !done);
  element("span", HTMLElement, receipt).textContent = message;
  element("#undo", HTMLElement).hidden = !undo;
}

/** @returns {string[]} the keys of this tab's actions, the latest last */
function undoable() {
  return JSON.parse(sessionStorage.getItem("undo") ?? "[]");
}

/** @param {string[]} keys */
function setUndoable(keys) {
  sessionStorage.setItem("undo", JSON.stringify(keys));
}

export function undo() {
  const key = undoable().at(-1);
  if (!key) return showReceipt({ done: false, message: "There is nothing to undo." });
  carryOut({ action: "undo", undo: key }, (outcome) => {
    setUndoable(undoable().filter((other) => other !== key));
    showReceipt(outcome);
  });
}
