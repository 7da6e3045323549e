// Signing in where the system does not say whose connection it is, as on macOS
// and Windows. browser_test.go serves such a viewer at $ANONYMOUS_VIEWER.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { newContext, open, order, press } from "./harness.js";

const address = process.env.ANONYMOUS_VIEWER;
const { origin, searchParams } = new URL(address);

test("the printed address signs a browser in, and its cookie alone cannot write (Firefox too)", async (t) => {
  const context = await newContext();
  t.after(() => context.close());
  const page = await context.newPage();
  assert.equal((await page.goto(`${origin}/decisions`)).status(), 403);
  await open(page, address);
  assert.equal(await page.evaluate(() => location.href), `${origin}/`);

  await open(page, `${origin}/note/k7f3q9d2mx`);
  assert.match(await press(page, "article header", "Retire"), /^Retired/);
  assert.match(await order(page, () => page.keyboard.press("u")), /^Undone/);
  await page.evaluate(() => localStorage.clear());
  assert.match(await press(page, "article header", "Retire"), /^Not done: open the address/);
});

test("another origin's page cannot write, even with the token", async (t) => {
  const other = createServer((_, response) => response.end("<title>Another site</title>"));
  await once(other.listen(0, "127.0.0.1"), "listening");
  const context = await newContext();
  t.after(() => context.close().then(() => other.close()));
  const page = await context.newPage();
  await open(page, address);
  await open(page, `${origin}/note/k7f3q9d2mx`);
  const body = JSON.stringify({ action: "drop", notes: [await page.locator("article").getAttribute("data-ref")] });

  await page.goto(`http://127.0.0.1:${other.address().port}/`);
  const target = `${origin}/do?${searchParams}`;
  for (const options of [{ mode: "no-cors" }, { headers: { "Memvault-Token": searchParams.get("token") } }]) {
    const request = { method: "POST", credentials: "include", body, ...options };
    await page.evaluate(([url, init]) => fetch(url, init).catch(() => {}), [target, request]);
  }
  assert.equal((await page.goto(`${origin}/note/k7f3q9d2mx`)).status(), 200);
});
