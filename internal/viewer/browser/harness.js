// Starts `memvault view` in a repository, and Chromium beside it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";

export async function start(repository) {
  const binary = process.env.MEMVAULT_BINARY;
  const server = spawn(binary, ["view", "--addr", "127.0.0.1:0"], { cwd: repository, stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  const address = String(await once(server.stdout, "data")).trim();
  const { origin, search: token } = new URL(address);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  return {
    origin,
    address,
    browser,
    memvault: (...args) => execFileSync(binary, args, { cwd: repository, encoding: "utf8" }).trim(),
    stop: () => browser.close().finally(() => server.kill()),

    // Calls use with a new tab, and fails on a console error, a dialog or a request to anywhere else.
    async visit(path, options, use) {
      const context = await browser.newContext({ baseURL: origin, viewport: { width: 1280, height: 800 }, ...options });
      const page = await context.newPage();
      const faults = [];
      page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
      page.on("request", (request) => request.url().startsWith(origin + "/") || faults.push(request.url()));
      try {
        await context.request.get("/static/icon.svg" + token);
        await page.goto(path);
        await page.locator("#live[data-connected]").waitFor();
        await use(page);
        assert.deepEqual(faults, []);
      } finally {
        await context.close();
      }
    },
  };
}
