// Each kind of item on Attention is what a command reports, can be settled from the page, and then goes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { listed, minute, open, order, press, Repository } from "./harness.js";

const piles = (page) => page.locator(".pile").evaluateAll((sections) => sections.map(({ id }) => id));
const code = (rate) => `package tax\n\nfunc Due(net int) int {\n\trate := ${rate}\n\treturn net * rate / 100\n}\n`;

test("a note whose code has changed is corrected, confirmed or retired, and goes", async (t) => {
  const shop = new Repository(t);
  shop.write("tax.go", code(19));
  const add = (type, title) => shop.memvault("note", "add", "--type", type, "--file", "tax.go:3-6", title);
  const [wrong, sound, dead] = [add("discovery", "Tax is 19%"), add("decision", "Round down"), add("decision", "One rate for all")];
  shop.commit();
  shop.write("tax.go", code(21));
  shop.commit();
  await shop.visit("/attention", async (page) => {
    assert.deepEqual(await piles(page), ["doubts", "stale"]);
    assert.match(await page.locator("#stale .hint").textContent(), /--confirm/);
    await page.locator(`[data-id="${wrong}"]`).getByRole("button", { name: "Edit" }).click();
    await page.getByLabel("Title").fill("Tax is 21%");
    await press(page, "#sheet", "Save");
    await press(page, `[data-id="${sound}"]`, "Confirm");
    await press(page, `[data-id="${dead}"]`, "Retire");
    assert.deepEqual(await piles(page), ["drafts"]);
    await press(page, "#drafts", "Commit all 3");
    await page.getByText("All is in order").waitFor();
  });
  assert.equal(shop.git("status", "--porcelain"), "");
  assert.equal(JSON.parse(shop.memvault("show", "--json", sound))[0].code, "current");
});

test("errors come first, all are counted, and decisions that agree can be said to", async (t) => {
  const shop = new Repository(t);
  const titles = [
    ...["Run tests in CI", "Run lint in CI"],
    ...["Log errors as JSON", "Log requests as JSON"],
    ...["Sign tags with GPG", "Sign commits with GPG"],
  ];
  titles.forEach((title, i) => shop.note(`pair${i}`, { type: "decision", title, created: minute(100 + i) }));
  shop.note("floats", { type: "decision" });
  shop.note("cents", { type: "decision", supersedes: "floats" });
  shop.note("decimals", { type: "decision", supersedes: "floats" });
  shop.commit();
  await shop.visit("/attention", async (page) => {
    assert.deepEqual(await piles(page), ["errors", "contradictions"]);
    assert.deepEqual(await page.locator(".tally a").allTextContents(), ["Errors 1", "Contradictions 3"]);
    for (let i = 0; i < 3; i++) await press(page, "#contradictions", "Both hold");
    await press(page, '#errors [data-id="cents"]', "This one holds");
    assert.deepEqual(await piles(page), ["drafts"]);
  });
  assert.equal(shop.memvault("reflect", "--json"), "[]");
  assert.ok(shop.passesCheck());
});

test("whatever check and status report is there, and can be settled", async (t) => {
  const shop = new Repository(t);
  shop.note("egg", { supersedes: "hen" });
  shop.note("hen", { supersedes: "egg" });
  shop.note("merged", {}, "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> feature");
  shop.note("retry", { type: "decision" });
  shop.note("backoff", { type: "decision", supersedes: "retry" });
  shop.note("jitter", { type: "bugfix", supersedes: "retry" });
  shop.note("twin");
  shop.note("other/twin", { title: "Another" });
  shop.write(".memory/broken.md", "---\ntitle: [\n---\n");
  shop.note("loose", {}, "See [[nowhere]].");
  for (const name of ["first", "second"]) shop.note(name, { title: "Parcels are weighed at the depot" });
  for (const name of ["deleted", "missed"]) shop.note(name);
  shop.commit();
  for (const name of ["deleted", "missed"]) shop.remove(`.memory/${name}.md`);
  shop.remove(JSON.parse(shop.memvault("note", "add", "--json", "Cleaned away")).path);
  shop.git("branch", "elsewhere");
  shop.note("abroad", { branch: "elsewhere", created: new Date().toISOString() });
  shop.write(".memory/map.svg", "<svg/>");
  shop.note("inbox/idea");

  await shop.visit("/attention", async (page) => {
    assert.deepEqual(await piles(page), ["errors", "lost", "deleted", "elsewhere", "files", "inbox", "duplicates", "warnings"]);
    assert.equal(await page.locator("#errors .item").count(), 5);
    const rewrite = async (within, text) => {
      await page.locator(within).getByRole("button", { name: "Edit the file" }).click();
      await page.getByLabel("The file").fill(text);
      assert.match(await press(page, "#sheet", "Save"), /^Saved/);
    };
    await press(page, '#errors [data-id="hen"]', "This one holds");
    await press(page, "#errors", "Both hold");
    await rewrite('#errors [data-id="merged"]', "# Merged\n\nOurs.\n");
    await rewrite("#errors .item:has-text('broken.md')", "# Mended\n");
    await press(page, '#errors [data-id="twin"]', "Drop");
    assert.ok(shop.passesCheck());

    await rewrite("#warnings", "# Loose\n");
    await press(page, "#duplicates", "This one holds");
    await press(page, "#lost", "Restore");
    await press(page, "#deleted .item:has-text('missed')", "Bring back");
    for (let i = 0; i < 2; i++) await press(page, "#deleted", "Commit the deletion");
    await press(page, "#elsewhere", "Commit");
    await press(page, "#files", "Commit");
    await press(page, "#inbox", "Keep");
    assert.deepEqual(await piles(page), ["drafts"]);
    await press(page, "#drafts", "Commit all");
    await page.getByText("All is in order").waitFor();
  });
  assert.equal(shop.git("status", "--porcelain"), "");
  assert.ok(shop.read(".memory/missed.md"));
});

test("a contradiction returns with the removal of the note that settled it", async (t) => {
  const shop = new Repository(t);
  shop.note("redis", { type: "decision", title: "Use Redis for sessions" });
  shop.note("postgres", { type: "decision", title: "Use Postgres for sessions" });
  shop.note("moved", { type: "change", supersedes: "redis" });
  shop.commit();
  await shop.visit("/attention", async (page) => {
    await page.getByText("All is in order").waitFor();
    shop.memvault("note", "remove", "moved");
    await page.locator("#contradictions").waitFor();
    assert.deepEqual(await listed(page, "#contradictions"), ["postgres", "redis"]);
  });
});

test("a note that should be encrypted can be", async (t) => {
  const shop = new Repository(t);
  shop.note("plain");
  shop.memvault("key", "show");
  shop.memvault("config", "set", "encrypt", "true");
  shop.commit();
  await shop.visit("/attention", async (page) => {
    await press(page, "#errors", "Encrypt");
    assert.ok(shop.passesCheck());
    await order(page, () => page.keyboard.press("u"));
    assert.deepEqual(await listed(page, "#errors"), ["plain"]);
  });
});

test("broken settings, and an inbox that git does not ignore, can be mended", async (t) => {
  const shop = new Repository(t);
  const files = ["config.yaml", ".gitignore"].map((name) => [name, shop.read(`.memory/${name}`)]);
  await shop.visit("/attention", async (page) => {
    shop.write(".memory/config.yaml", "format: [\n");
    shop.write(".memory/.gitignore", "");
    for (const [name, text] of files) {
      await page.locator(`#errors .item:has(.place:has-text("${name}"))`).getByRole("button", { name: "Edit the file" }).click();
      await page.getByLabel("The file").fill(text);
      assert.match(await press(page, "#sheet", "Save"), /^Saved/);
    }
    await page.getByText("All is in order").waitFor();
    await order(page, () => page.keyboard.press("u"));
    assert.ok(!shop.passesCheck());
  });
});

test("an inbox that git holds, and a file too large to be a note, can be settled by mouse and by keyboard", async (t) => {
  const shop = new Repository(t);
  const log = "A long log.\n".repeat(100_000);
  shop.write(".memory/build.md", log);
  shop.note("inbox/idea");
  shop.git("add", "-f", ".memory/inbox/idea.md");
  shop.commit();
  await shop.visit("/attention", async (page) => {
    const undo = () => order(page, () => page.keyboard.press("u"));
    assert.match(await press(page, "#errors", "Set aside"), /^Renamed .* to build.md.txt/);
    await undo();
    assert.match(await press(page, "#errors", "Take them out of git"), /^Took/);
    await undo();
    assert.equal(await page.locator("#errors .item").count(), 2);

    await open(page, "/attention");
    for (const key of ["j", "Tab", "j", "Tab"]) await page.keyboard.press(key);
    assert.match(await order(page, () => page.keyboard.press("Enter")), /^Renamed/);
    await open(page, "/attention");
    for (const key of ["j", "Tab"]) await page.keyboard.press(key);
    assert.match(await order(page, () => page.keyboard.press("Enter")), /^Took/);
    await press(page, "#deleted", "Commit the deletion");
    assert.deepEqual(await piles(page), ["inbox"]);
  });
  assert.ok(shop.passesCheck());
  assert.equal(shop.read(".memory/build.md.txt"), log);
  assert.equal(shop.git("ls-files", ".memory/inbox"), "");
});
