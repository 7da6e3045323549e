// The server renders every page. These modules add what only a browser can.

import { highlightCode } from "./code.js";
import { drawGraph } from "./graph.js";
import { listenForKeys } from "./keys.js";
import { followVault } from "./live.js";
import { element, load, onRender } from "./page.js";
import { searchAsYouType } from "./search.js";

onRender(highlightCode);
onRender(drawGraph);
onRender(showHistory);
searchAsYouType();
listenForKeys();
followVault();

async function showHistory() {
  const link = document.querySelector("#history");
  if (!(link instanceof HTMLAnchorElement)) return;
  const commits = (await load(link.href))?.querySelector(".history");
  if (commits) link.replaceWith(commits);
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
