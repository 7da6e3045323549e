// The server renders every page. These modules add what only a browser can.

import { offerActions } from "./actions.js";
import { highlightCode } from "./code.js";
import { drawGraph } from "./graph.js";
import { listenForKeys } from "./keys.js";
import { followVault } from "./live.js";
import { keepToken } from "./orders.js";
import { element, load, onRender } from "./page.js";
import { returnToStop } from "./place.js";
import { searchAsYouType } from "./search.js";

keepToken();
returnToStop();
onRender(highlightCode);
onRender(drawGraph);
onRender(showHistory);
searchAsYouType();
listenForKeys();
offerActions();
followVault();

async function showHistory() {
  const place = document.querySelector("#history");
  if (!(place instanceof HTMLElement)) return;
  const address = (place.dataset.address ??= element("a", HTMLAnchorElement, place).href);
  const commits = (await load(address))?.page.querySelector(".history");
  if (commits) place.replaceChildren(commits);
}

// The choice is a cookie, so that the server can send each page in the right
// colours and none flashes.
element("#theme", HTMLButtonElement).addEventListener("click", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme === system ? "" : theme;
  document.cookie = `memvault-theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=strict`;
});

document.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element && target.closest("[data-copy]");
  if (!(button instanceof HTMLElement) || !button.lastElementChild) return;
  await navigator.clipboard.writeText(button.dataset.copy ?? "");
  button.lastElementChild.textContent = "copied";
});
