// The forms that open over a page. What is typed in one is kept until it is saved or discarded.

import { carryOut, showReceipt } from "./orders.js";
import { element, elements, load } from "./page.js";

/**
 * @param {string} action
 * @param {string[]} notes
 */
function addressOf(action, notes) {
  const address = new URL(action === "supersede" ? "/supersede" : "/edit", location.href);
  for (const note of notes) address.searchParams.append("note", note);
  if (action === "overwrite") address.searchParams.set("source", "1");
  return address;
}

/**
 * Returns the form at an address, or why there is none.
 * @param {URL} address
 */
async function fetchForm(address) {
  const page = (await load(address))?.page;
  const form = page?.querySelector("form.sheet");
  return form instanceof HTMLFormElement ? form : (page?.querySelector(".reason")?.textContent ?? "the viewer did not answer");
}

/**
 * @param {string} action
 * @param {string[]} notes
 * @param {() => void} [whenDone]
 */
export async function openSheet(action, notes, whenDone) {
  const address = addressOf(action, notes);
  const form = await fetchForm(address);
  if (typeof form === "string") return showReceipt({ done: false, message: `Not done: ${form}.` });
  const dialog = element("#sheet", HTMLDialogElement);
  dialog.replaceChildren(form);
  const draft = draftOf(form);
  if (draft.restore()) say(form, "This has text that you typed earlier and did not save.");
  if (!dialog.open) dialog.showModal();
  elements("[autofocus]", HTMLElement, form)[0]?.focus();

  form.addEventListener("input", draft.save);
  form.querySelector("[name=q]")?.addEventListener("input", () => showChoices(form, address));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  element("[data-discard]", HTMLElement, form).addEventListener("click", () => {
    draft.discard();
    dialog.close();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const data = new FormData(form);
    const fields = { ...changedFields(form), confirm: data.has("confirm") ? "yes" : "" };
    const order = { action: form.dataset.action ?? "", notes: form.dataset.ref ? [form.dataset.ref] : notes, fields };
    carryOut({ ...order, by: String(data.get("by") ?? "") }, async (outcome) => {
      if (outcome.done) {
        draft.discard();
        dialog.close();
        whenDone?.();
        return showReceipt(outcome);
      }
      say(form, outcome.message);
      if (outcome.changed && form.dataset.ref) await catchUp(form, address, outcome.message);
    });
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {string} message
 */
function say(form, message) {
  element(".fault", HTMLElement, form).textContent = message;
}

/** @param {HTMLFormElement} form */
function textFields(form) {
  return [...elements("input:not([type])", HTMLInputElement, form), ...elements("textarea", HTMLTextAreaElement, form)];
}

/** @param {HTMLFormElement} form */
function changedFields(form) {
  const changed = textFields(form).filter((field) => field.value !== field.defaultValue);
  return Object.fromEntries(changed.map((field) => [field.name, field.value]));
}

/** @param {HTMLFormElement} form */
function draftOf(form) {
  const key = `draft ${form.dataset.action} ${form.dataset.ref?.replace(/^\w*/, "")}`;
  return {
    save: () => sessionStorage.setItem(key, JSON.stringify(changedFields(form))),
    discard: () => sessionStorage.removeItem(key),
    restore() {
      /** @type {Record<string, string>} */
      const typed = JSON.parse(sessionStorage.getItem(key) ?? "{}");
      for (const field of textFields(form)) field.value = typed[field.name] ?? field.value;
      return Object.keys(changedFields(form)).length > 0;
    },
  };
}

/**
 * Brings the fields that the reader has not touched up to date with a note that has changed.
 * @param {HTMLFormElement} form
 * @param {URL} address
 * @param {string} refusal
 */
async function catchUp(form, address, refusal) {
  const fresh = await fetchForm(address);
  if (typeof fresh === "string" || fresh.dataset.action !== form.dataset.action) return;
  const typed = changedFields(form);
  for (const field of textFields(form)) {
    field.defaultValue = textFields(fresh).find(({ name }) => name === field.name)?.defaultValue ?? "";
    field.value = typed[field.name] ?? field.defaultValue;
  }
  form.dataset.ref = fresh.dataset.ref;
  say(form, `${refusal} What you typed is still here. Save again to put it in the place of what the note has now.`);
}

/**
 * Lists the notes that match what has been typed.
 * @param {HTMLFormElement} form
 * @param {URL} address
 */
async function showChoices(form, address) {
  const box = element("[name=q]", HTMLInputElement, form);
  const query = box.value;
  const search = new URL(address);
  search.searchParams.set("q", query);
  const fresh = await fetchForm(search);
  if (typeof fresh === "string") return say(form, fresh);
  if (box.value === query) element(".choices", HTMLElement, form).replaceWith(element(".choices", HTMLElement, fresh));
}
