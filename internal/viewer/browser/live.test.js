// An open page follows the vault, and keeps the reader's place.

import assert from "node:assert/strict";
import { test } from "node:test";
import { minute, open, Repository } from "./harness.js";

const top = async (locator) => Math.round((await locator.boundingBox()).y);
const focusedNote = (page) => page.evaluate(() => document.activeElement.closest("[data-id]")?.dataset.id);

function withParcels(t) {
  const shop = new Repository(t);
  for (let i = 0; i < 60; i++) shop.note(`note${i}`, { title: `Parcel ${i}`, description: "Weighed and sent.", created: minute(i * 400) });
  return shop;
}

test("new notes move neither what is being read nor the focus", (t) => {
  const shop = withParcels(t);
  return shop.visit("/", async (page) => {
    for (const id of ["note40", "note20"]) { // the second is the last of its page
      const entry = page.locator(`[data-id=${id}]`);
      await entry.locator(".stop").focus();
      const before = await top(entry);
      await page.locator(`[data-id="${shop.memvault("note", "add", `Ship to Norway after ${id}`)}"]`).waitFor();
      assert.ok(Math.abs((await top(entry)) - before) <= 1);
      assert.equal(await focusedNote(page), id);
    }
  });
});

test("an edit above does not move the paragraph being read, and a deletion leaves it there", (t) => {
  const shop = new Repository(t);
  const paragraphs = Array.from({ length: 80 }, (_, i) => `Paragraph ${i}.`).join("\n\n");
  shop.note("long", {}, paragraphs);
  return shop.visit("/note/long", async (page) => {
    const paragraph = page.getByText("Paragraph 50.");
    await paragraph.scrollIntoViewIfNeeded();
    const before = await top(paragraph);
    shop.note("long", {}, `An opening.\n\nAnd more.\n\n${paragraphs}`);
    await page.getByText("An opening.").waitFor();
    assert.ok(Math.abs((await top(paragraph)) - before) <= 1);
    shop.remove(".memory/long.md");
    await page.getByRole("alert").getByText("has been deleted").waitFor();
    assert.ok(await paragraph.isVisible());
  });
});

test("pages follow cited code and settings", (t) => {
  const shop = new Repository(t);
  const code = (rate) => `func Due(net int) int {\n\trate := ${rate}\n\treturn net * rate / 100\n}\n`;
  shop.write("tax.go", code(19));
  const id = shop.memvault("note", "add", "--type", "decision", "--file", "tax.go:1-4", "One rate");
  shop.commit();
  return shop.visit(`/note/${id}`, async (page) => {
    shop.write("tax.go", code(210));
    await page.locator(".excerpt", { hasText: "210" }).getByText("edited since").waitFor();
    await open(page, "/attention");
    shop.write("tax.go", code(19));
    await page.getByText("All is in order").waitFor();
    await open(page, "/context");
    shop.memvault("config", "set", "--user", "recall.mode", "manual");
    await page.getByText("Recall is set to manual").waitFor();
  });
});

test("a stopped server is said to be, and a search waits for it", (t) => {
  const shop = withParcels(t);
  return shop.visit("/decisions", async (page) => {
    await shop.stop();
    await page.getByRole("alert").getByText("has stopped").waitFor();
    const failed = page.waitForEvent("requestfailed", (request) => request.url().includes("/search"));
    await page.getByRole("searchbox").fill("parcel");
    await failed;
    assert.equal(new URL(page.url()).pathname, "/decisions");
    if (process.platform !== "linux") return; // elsewhere a new start needs its token
    await shop.serve();
    await page.locator("#alert:empty").waitFor({ state: "attached" });
    await page.getByRole("searchbox").press("Enter");
    await page.getByText("60 notes").waitFor();
  });
});

test("after Back, j goes on from the hit that was opened", (t) =>
  withParcels(t).visit("/search", async (page) => {
    await page.locator(".stop").nth(15).click();
    await page.waitForURL("/note/note44");
    await page.goBack();
    await page.locator("#live[data-connected]").waitFor();
    await page.keyboard.press("j");
    assert.equal(await focusedNote(page), "note43");
  }));
