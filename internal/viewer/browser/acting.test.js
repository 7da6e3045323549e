// Acting on notes, undoing it, and being refused.

import assert from "node:assert/strict";
import { test } from "node:test";
import { listed, minute, order, press, Repository } from "./harness.js";

const key = (page, name) => order(page, () => page.keyboard.press(name));

test("the inbox is gone through by keyboard, and each step can be undone (Firefox too)", async (t) => {
  const shop = new Repository(t);
  shop.note("inbox/rule", { type: "decision" });
  shop.note("inbox/fix", { type: "bugfix" }, "The cause.");
  for (let i = 0; i < 3; i++) shop.note(`inbox/change${i}`, { type: "change", created: minute(i) });
  for (let i = 0; i < 45; i++) shop.note(`inbox/talk${i}`, { type: "summary", created: minute(i) });
  const inbox = () => JSON.parse(shop.memvault("keep", "--json")).map(({ id }) => id);
  const before = inbox();
  await shop.visit("/inbox", async (page) => {
    assert.deepEqual(await listed(page), ["rule", "fix", "change2", "change1", "change0"]);
    await page.keyboard.press("j");
    assert.equal(await key(page, "a"), "Kept “rule”.");
    await page.keyboard.press("o");
    await page.getByText("The cause.").last().waitFor();
    assert.equal(await key(page, "d"), "Dropped “fix”.");
    for (const name of ["x", "j", "x"]) await page.keyboard.press(name);
    await page.getByText("2 selected").waitFor();
    assert.equal(await key(page, "d"), "Dropped 2 notes.");
    assert.equal(await press(page, ".folded", "Drop all 45"), "Dropped 45 notes.");
    assert.deepEqual(inbox(), ["change0"]);
    for (let i = 0; i < 4; i++) assert.match(await key(page, "u"), /^Undone/);
  });
  assert.deepEqual(inbox(), before);
  assert.equal(shop.git("status", "--porcelain"), "");
  assert.deepEqual(JSON.parse(shop.memvault("status", "--json")).lost, []);
});

test("a note is superseded, retired and committed, and all of it undone", async (t) => {
  const shop = new Repository(t);
  shop.note("floats", { type: "decision", title: "Store floats" });
  shop.note("cents", { type: "decision", title: "Count whole cents" });
  shop.note("tabs", { type: "decision", title: "Indent with tabs" });
  shop.commit();
  const head = shop.git("rev-parse", "HEAD");
  shop.write("staged.txt", "mine\n");
  shop.git("add", "staged.txt");
  await shop.visit("/note/floats", async (page) => {
    await page.keyboard.press("s");
    await page.getByLabel("Search for it").fill("cents");
    await page.getByLabel("Count whole cents").check();
    await press(page, "#sheet", "Supersede");
    await page.locator(".notice", { hasText: "Count whole cents" }).waitFor();

    await page.getByRole("link", { name: "Decisions" }).click();
    await page.locator("#live[data-connected]").waitFor();
    await page.getByLabel("Select Indent with tabs").check();
    await press(page, "#selection", "Retire");
    await page.getByLabel("Select Count whole cents").check();
    await press(page, "#selection", "Commit");
    assert.equal(shop.git("show", "--format=", "--name-only"), ".memory/cents.md");
    assert.deepEqual(await page.locator(".retired .stop").allTextContents(), ["Indent with tabs", "Store floats"]);
    for (let i = 0; i < 3; i++) assert.match(await key(page, "u"), /^Undone/);
  });
  assert.equal(shop.git("rev-parse", "HEAD"), head);
  assert.equal(shop.git("status", "--porcelain"), "A  staged.txt");
});

test("typed text outlives a changed note, a stopped server, a reload and a deletion (Firefox too)", async (t) => {
  const shop = new Repository(t);
  shop.note("tax", {}, "Old text.");
  await shop.visit("/note/tax", async (page) => {
    const body = page.locator("#sheet [name=body]");
    await page.keyboard.press("e");
    await body.fill("Typed with care.");
    shop.note("tax", { title: "Renamed meanwhile" }, "Old text.");
    assert.match(await press(page, "#sheet", "Save"), /has changed meanwhile/);
    assert.match(shop.read(".memory/tax.md"), /Old text/);

    await shop.stop();
    assert.match(await press(page, "#sheet", "Save"), /did not answer/);
    await shop.serve();
    await page.goto(shop.address.replace("/?", "/note/tax?"));
    await page.locator("#live[data-connected]").waitFor();
    await page.keyboard.press("e");
    assert.equal(await body.inputValue(), "Typed with care.");
    assert.match(await press(page, "#sheet", "Save"), /^Saved/);
    assert.match(shop.read(".memory/tax.md"), /Renamed meanwhile[^]*Typed with care/);

    await page.keyboard.press("e");
    await body.fill("Too late.");
    shop.remove(".memory/tax.md");
    assert.match(await press(page, "#sheet", "Save"), /deleted meanwhile/);
    assert.equal(await body.inputValue(), "Too late.");
  });
});

test("a double click acts once, and a failed commit says why", async (t) => {
  const shop = new Repository(t);
  for (const name of ["one", "two"]) shop.note(`inbox/${name}`);
  shop.note("leaky", {}, "<<<<<<< HEAD\nours");
  await shop.visit("/attention", async (page) => {
    await order(page, () => page.locator("#inbox").getByRole("button", { name: "Drop" }).first().dblclick({ delay: 150 }));
    assert.equal((await listed(page, "#inbox")).length, 1);
    assert.match(await press(page, "#drafts", "Commit"), /^Not done: .*merge conflict/);
  });
});

test("a read-only viewer offers nothing", async (t) => {
  const shop = new Repository(t);
  shop.note("inbox/idea");
  await shop.serve("--read-only");
  await shop.visit("/attention", async (page) => {
    for (const name of ["j", "d"]) await page.keyboard.press(name);
    assert.equal(await page.locator("main :is(button, input)").count(), 0);
    assert.equal(await page.evaluate(async () => (await fetch("/do", { method: "POST" })).status), 405);
  });
  assert.ok(shop.read(".memory/inbox/idea.md"));
});
