// Pages give the commands' answers, and cut nothing without saying so.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { listed, minute, open, Repository } from "./harness.js";

const text = async (page, selector) => (await page.locator(selector).first().innerText()).replace(/\s+/g, " ");
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

test("filters follow a renamed file, an absolute path and two tags", async (t) => {
  const shop = new Repository(t);
  shop.write("src/old.go", "package src\n");
  times(25, (i) => shop.note(`note${i}`, { files: ["src/old.go"], tags: i < 3 ? ["money", "tax"] : ["money"], created: minute(i) }));
  shop.note("rule", { type: "decision", files: ["src/old.go"], created: "2025-01-01" });
  shop.commit();
  shop.git("mv", "src/old.go", "src/new.go");
  await shop.visit("/", async (page) => {
    for (const committed of [false, true]) {
      if (committed) shop.commit();
      for (const file of ["src/new.go", join(shop.dir, "src/new.go")]) {
        await open(page, `/search?file=${file}`);
        assert.deepEqual(await listed(page), JSON.parse(shop.memvault("search", "--json", "--file", file)).map(({ id }) => id));
        assert.equal(await text(page, ".total"), "26 notes");
      }
    }
    await open(page, "/graph?file=src/new.go");
    assert.deepEqual(await page.locator(".graph [data-type=file] text").allTextContents(), ["new.go"]);
    await open(page, "/file?path=src/new.go");
    assert.deepEqual((await listed(page)).slice(0, 2), ["rule", "note24"]);
    for (const query of ["tag=money&tag=tax", "tag=money,tax"]) {
      await open(page, `/search?${query}`);
      assert.deepEqual(await listed(page), ["note2", "note1", "note0"]);
    }
    await open(page, "/graph?tag=none");
    await page.getByText("No note matches").waitFor();
  });
});

test("the graph of a busy file has its decisions, its size, arrows and distinct names", async (t) => {
  const shop = new Repository(t);
  const files = ["api/types.ts", "web/types.ts", "db/types.ts"];
  for (const file of files) shop.write(file, "export {}\n");
  shop.note("standing", { type: "decision", files: [files[0]], created: "2020-01-01", supersedes: "former" });
  shop.note("former", { type: "decision", files: [files[0]], created: minute(500) });
  times(89, (i) => shop.note(`note${i}`, { type: "change", files: [files[0], files[i % 3]], created: minute(i) }));
  shop.commit();
  await shop.visit("/graph", async (page) => {
    await page.getByLabel("File or folder").fill(files[0]);
    await page.getByRole("button", { name: "Draw" }).click();
    await page.waitForURL(/file=/);
    await page.locator(".graph.placed").waitFor();
    assert.match(await text(page, ".lede"), /^40 of 91 notes, decisions first/);
    assert.deepEqual(await page.locator(".graph a.retired text").allTextContents(), ["former"]);
    const arrow = await page.locator("line.replaces[marker-end]").evaluate(({ dataset }) => [dataset.from, dataset.to]);
    const labels = await page.locator(".graph text").allTextContents();
    assert.deepEqual(arrow.map((at) => labels[at]), ["standing", "former"]);
    assert.deepEqual(labels.slice(40).sort(), files.toSorted());
  });
});

test("the decisions that stand are those that a session is told of", async (t) => {
  const shop = new Repository(t);
  const decide = (name, properties) => shop.note(name, { type: "decision", created: new Date().toISOString(), ...properties });
  times(4, (i) => decide(`chain${i}`, { supersedes: times(i, (j) => `chain${j}`) }));
  times(3, (i) => decide(`part${i}`));
  decide("whole", { supersedes: ["part0", "part1", "part2"] });
  for (const name of ["boxed", "debated", "defended", "behind"]) decide(name);
  decide("inbox/private", { supersedes: "boxed" });
  decide("proposal", { supersedes: "debated", status: "proposed" });
  decide("refused", { supersedes: "defended", status: "rejected" });
  shop.commit();
  shop.git("branch", "older");
  decide("ahead", { supersedes: "behind" });
  shop.commit();
  shop.git("checkout", "-q", "older");
  await shop.visit("/decisions", async (page) => {
    const standing = await page.locator(".entry:not(.retired)").evaluateAll((entries) => entries.map((entry) => entry.dataset.id));
    assert.deepEqual(standing.sort(), ["ahead", "boxed", "chain3", "debated", "defended", "private", "proposal", "whole"]);
    const told = shop.memvault("context").split(/\W+/);
    for (const id of ["ahead", "boxed", "chain3", "debated", "defended", "whole"]) assert.ok(told.includes(id), id);
    const links = (id) => page.locator(`[data-id=${id}] .lineage`).allTextContents();
    assert.equal((await links("chain3")).length, 3);
    assert.equal((await links("chain0")).length, 3);
    assert.equal((await links("whole")).length, 3);
    assert.deepEqual(await links("boxed"), ["Stands until this is merged: private"]);
    assert.deepEqual(await links("refused"), ["Would have replaced defended"]);
    await page.locator("[data-id=behind]").getByRole("link", { name: "ahead" }).click();
    await page.getByText("on the default branch").waitFor();
  });
});

test("hits, backlinks, anchors and long ranges are counted and whole", async (t) => {
  const shop = new Repository(t);
  const source = (changed) => times(150, (i) => `const value${i + 1} = ${i + 1 === changed ? "edited" : i};`).join("\n");
  shop.write("long.js", source(0));
  const ranges = [...times(9, (i) => `long.js:${i + 1}`), "long.js:10-150"];
  const hub = shop.memvault("note", "add", ...ranges.flatMap((range) => ["--file", range]), "The hub");
  times(665, (i) => shop.note(`note${i}`, { title: `Parcel ${i}` }, i < 43 ? `See [[${hub}]].` : ""));
  shop.write("long.js", source(120));
  await shop.visit("/search?q=parcel", async (page) => {
    assert.equal(await text(page, ".total"), "665 notes");
    assert.match(await text(page, ".pager"), /1–20 of 665/);
    await open(page, `/note/${hub}`);
    await page.getByRole("heading", { name: "Linked from 43 notes" }).waitFor();
    assert.equal((await listed(page)).length, 43);
    assert.equal(await page.locator(".excerpt").count(), 10);
    assert.match(await page.locator(".excerpt").last().innerText(), /value120 = edited/);
  });
});

test("a note reads as it does in Obsidian", async (t) => {
  const shop = new Repository(t);
  shop.write(".memory/pictures/a map.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="60"/>');
  shop.note("guide", { title: "The guide" }, "## Rounding\n\nHalf up.\n\n## Tax\n\nBy country.");
  const body = [
    "> [!warning] Mind the gap\n> It is wide.",
    "![[guide#Rounding]]",
    "![[a map.svg|300]]",
    "[[#Results]] ==marked== %%aside%%\nnext line 这是**「重要」**的",
    "filler\n\n".repeat(60) + "## Results",
  ];
  shop.note("page", { related: "[[guide|the guide]]" }, body.join("\n\n"));
  await shop.visit("/note/page", async (page) => {
    assert.equal(await text(page, ".callout[data-callout=warning] .title"), "Mind the gap");
    assert.equal(await text(page, ".embed"), "The guide Rounding Half up.");
    await page.waitForFunction(() => document.querySelector(".prose img").naturalWidth === 600);
    assert.equal((await page.locator(".prose img").boundingBox()).width, 300);
    assert.equal(await page.locator(".prose p:has(mark)").innerText(), "Results marked\nnext line 这是「重要」的");
    assert.equal(await text(page, ".prose strong"), "「重要」");
    assert.doesNotMatch(await page.locator(".prose").innerText(), /aside|%%|\[/);
    await page.locator(".prose").getByRole("link", { name: "Results" }).click();
    await page.waitForFunction(() => scrollY > 1000);
    await page.locator("aside").getByRole("link", { name: "the guide" }).click();
    await page.waitForURL("/note/guide");
  });
});

test("a date in the future does not bend the chart", async (t) => {
  const shop = new Repository(t);
  shop.note("today", { created: "2026-03-04" });
  shop.note("typo", { created: "2207-03-04" });
  await shop.visit("/activity", async (page) => {
    assert.deepEqual(await page.locator(".chart a title").allTextContents(), ["4 March 2026: 1 note"]);
    await page.getByText("leaves out 1 note dated in the future").waitFor();
  });
});

test("a session's page has what `memvault log` prints", async (t) => {
  const shop = new Repository(t);
  shop.note("cents", { type: "decision", title: "Keep money in cents", description: "Floats round wrongly." });
  shop.commit();
  await shop.visit("/sessions", async (page) => {
    shop.hook({ hook_event_name: "SessionStart", session_id: "morning", source: "startup" });
    await page.locator("main .stop").click();
    await page.waitForURL("/session/morning");
    const [session] = JSON.parse(shop.memvault("log", "--json"));
    assert.deepEqual(await listed(page, ".told-at"), ["cents"]);
    assert.ok((await text(page, ".told-at .gist")).includes(session.injections[0].notes[0].why.slice(1)));
    assert.ok((await text(page, "#cost")).includes(`About ${session.tokens} tokens`));
  });
});
