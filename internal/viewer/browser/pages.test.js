// Reading the example vault, which browser_test.go puts in $SHOP.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { open, Repository } from "./harness.js";

const hitsAre = (page, count) => page.waitForFunction((n) => document.querySelectorAll("#results .entry").length === n, count);
const pages = {
  timeline: "/",
  decisions: "/decisions",
  graph: "/graph",
  activity: "/activity",
  attention: "/attention",
  context: "/context",
  inbox: "/inbox",
  sessions: "/sessions",
  file: "/file?path=checkout/total.go",
  search: "/search?q=checkout",
  note: "/note/k7f3q9d2mx",
};

for (const [colorScheme, width] of [["light", 1280], ["dark", 320]]) {
  test(`every page is accessible and fits, ${colorScheme} and ${width} wide`, (t) => {
    const shop = new Repository(t, process.env.SHOP);
    shop.note("inbox/labels", { type: "discovery", title: "Labels are printed twice" }, "The printer retries.");
    shop.note("rival", { type: "decision", title: "Use a decimal library", supersedes: "b4n8w2j6hs" });
    shop.hook({ hook_event_name: "SessionStart", session_id: "morning", source: "startup" });

    const examine = async (page, name) => {
      await page.evaluate(() => document.fonts.ready);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} scrolls sideways`);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => axe.run({ runOnly: ["wcag2a", "wcag2aa"], preload: false }));
      assert.deepEqual(violations.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`), []);
    };
    return shop.visit("/", async (page) => {
      const ends = await page.locator("#sections a").evaluateAll((links) => links.map((a) => a.getBoundingClientRect().right));
      assert.ok(Math.max(...ends) <= width, "the menu is cut");
      for (const [name, path] of Object.entries({ session: "/session/morning", ...pages })) {
        await open(page, path);
        if (name === "graph") await page.locator(".graph.placed").waitFor();
        if (name === "note") await page.locator(".hljs-keyword").first().waitFor();
        await examine(page, name);
      }
      await page.keyboard.press("e");
      await page.locator("#sheet[open]").waitFor();
      await examine(page, "edit");
    }, { colorScheme, viewport: { width, height: 800 } });
  });
}

test("search as you type, by keyboard alone", (t) =>
  new Repository(t, process.env.SHOP).visit("/decisions", async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("deadlo");
    await page.locator("#results h1", { hasText: "deadlo" }).waitFor();
    await hitsAre(page, 1);
    assert.equal(await page.locator("#results mark").first().textContent(), "deadlocked");
    assert.match(page.url(), /\/search\?q=deadlo$/);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { level: 1, name: "Lock stock rows in SKU order" }).waitFor();
    await page.goBack();
    await hitsAre(page, 1);
    await page.goBack();
    await page.getByRole("heading", { level: 1, name: "Decisions" }).waitFor();
  }));

test("filters narrow the list and live in the address", (t) =>
  new Repository(t, process.env.SHOP).visit("/search", async (page) => {
    await page.locator("[name=type]").selectOption("bugfix");
    await hitsAre(page, 5);
    await page.locator("[name=tag]").pressSequentially("checkout");
    await hitsAre(page, 2);
    await page.locator("[name=since]").fill("2027-01-01");
    await hitsAre(page, 1);
    await page.reload();
    await hitsAre(page, 1);
    assert.equal(await page.locator("[name=tag]").inputValue(), "checkout");
    await page.locator("[name=trust]").selectOption("draft");
    await page.getByText("No note matches").waitFor();
    await page.getByRole("link", { name: "Trust: draft" }).click();
    await hitsAre(page, 1);
  }));

test("a note shows its code, and leads to what it replaced", (t) =>
  new Repository(t, process.env.SHOP).visit("/note/k7f3", async (page) => {
    assert.equal(await page.locator(".excerpt .hljs-keyword").first().textContent(), "func");
    await page.locator(".history", { hasText: "Charge the total in cents" }).waitFor();
    await page.getByRole("button", { name: "k7f3q9d2mx" }).click();
    await page.getByText("copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "k7f3q9d2mx");
    await page.locator(".prose").getByRole("link", { name: "Store prices as floats" }).click();
    await page.locator(".notice", { hasText: "Keep all money in integer cents" }).waitFor();
    await page.getByRole("link", { name: "In the graph" }).click();
    await page.locator(".graph.placed a", { hasText: "Keep all money" }).locator("circle").click();
    await page.waitForURL("/note/k7f3q9d2mx");
  }, { permissions: ["clipboard-read", "clipboard-write"] }));

test("the theme that was chosen stays", (t) =>
  new Repository(t, process.env.SHOP).visit("/", async (page) => {
    await page.getByRole("button", { name: "Light or dark" }).click();
    await page.keyboard.press("2");
    await page.waitForURL("/decisions");
    assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
  }, { colorScheme: "light" }));

test("a hostile note is only text", async (t) => {
  const shop = new Repository(t, process.env.SHOP);
  const fetched = [];
  const bait = createServer((request, response) => response.end(String(fetched.push(request.url))));
  await once(bait.listen(0, "127.0.0.1"), "listening");
  t.after(() => bait.close());
  const remote = `http://127.0.0.1:${bait.address().port}`;
  const markup = `"'></title></text></svg></pre><img src=${remote}/field onerror=alert(1)><script>alert(2)</script>`;
  const properties = ["title", "description", "author", "source", "branch", "status", "session", "tags", "files", "aliases", "other"];
  shop.write(
    ".memory/hostile.md",
    `---
id: hostile
type: decision
${properties.map((name) => `${name}: ${JSON.stringify(markup)}`).join("\n")}
---

<script>alert(3)</script>

<iframe src="${remote}/frame"></iframe> <style>@import "${remote}/style";</style>
<meta http-equiv="refresh" content="0;url=${remote}/refresh">

![image](${remote}/image) ![[../checkout/total.go]] [script](javascript:alert(4)) [file](../../../outside.md)

\`\`\`html
${markup}
\`\`\`
`,
  );
  await shop.visit("/note/hostile", async (page) => {
    assert.equal(await page.locator("h1").textContent(), markup);
    await page.locator(".prose .hljs-tag").first().waitFor();
    await page.getByText("<script>alert(3)</script>").waitFor();
    assert.deepEqual(await page.locator(".prose a").evaluateAll((links) => links.map((a) => a.href)), [`${remote}/image`]);
    const echoing = ["/file?path=", "/search?q=", "/graph?file="].map((address) => address + encodeURIComponent(markup));
    for (const path of ["/note/hostile", "/edit?note=/hostile.md", ...Object.values(pages), ...echoing]) {
      await page.goto(path);
      assert.equal(await page.locator("body :is(script, img, iframe, style, meta, [onerror])").count(), 0, path);
    }
  });
  assert.deepEqual(fetched, []);
});
