// Keeps the reader's place: on the screen while the page changes, and in a list across Back.

const blocks = "main :is(h1, h2, h3, p, li, pre, tr, figure):not(.spread > h2)";

/** @param {Element} block */
export function isInSight(block) {
  const { top, bottom, height } = block.getBoundingClientRect();
  return height > 0 && bottom > 0 && top < innerHeight;
}

/**
 * Names a block by what it says, since a changed page may reuse its element for other text.
 * @param {Element} block
 */
function nameOf(block) {
  return block.id || `${block.closest("[id]")?.id} ${block.tagName} ${block.textContent}`;
}

/**
 * Notes what is being read and what has the focus. It returns a function that puts both back.
 * @returns {() => void}
 */
export function holdPlace() {
  const focused = document.activeElement;
  const stops = [...document.querySelectorAll("main .stop")];
  const entry = focused?.closest(".entry, .item");
  const position = stops.findIndex((stop) => stop === focused || entry?.contains(stop));
  const marks = [...document.querySelectorAll(blocks)]
    .filter((block) => scrollY > 0 && isInSight(block))
    .map((block) => ({ name: nameOf(block), top: block.getBoundingClientRect().top }));

  return () => {
    const byName = Map.groupBy(document.querySelectorAll(blocks), nameOf);
    const mark = marks.find(({ name }) => byName.get(name)?.length === 1);
    const block = mark && byName.get(mark.name)?.[0];
    if (mark && block) scrollBy(0, block.getBoundingClientRect().top - mark.top);

    if (position < 0 || (focused?.isConnected && document.activeElement === focused)) return;
    // If the note has left the list, the next one takes its turn.
    const next = [...stops.slice(position), ...stops.slice(0, position).reverse()].find((stop) => stop.isConnected);
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  };
}

/** Gives the focus back to the note that the reader left this page by. */
export function returnToStop() {
  document.addEventListener("click", ({ target }) => {
    const stop = target instanceof Element && target.closest("main a.stop");
    if (stop) history.replaceState({ stop: stop.getAttribute("href") }, "");
  });
  const left = history.state?.stop;
  const stop = typeof left === "string" && document.querySelector(`main a.stop[href="${CSS.escape(left)}"]`);
  if (stop instanceof HTMLElement) stop.focus({ preventScroll: true });
}
