// Repositories, the viewers that serve them, and a browser to visit those with.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const binary = process.env.MEMVAULT_BINARY;
const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

// Later versions of playwright-core use commands that Debian's Firefox lacks.
const browser = await (process.env.FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({ executablePath: process.env.CHROMIUM, args: quiet }));
after(() => browser.close());

/** @param {import("playwright-core").BrowserContextOptions} [options] */
export function newContext(options) {
  return browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
}

export class Repository {
  /**
   * Makes one that lasts as long as the test, with an empty vault or as a copy of another.
   * @param {import("node:test").TestContext} t
   * @param {string} [original]
   */
  constructor(t, original) {
    const top = mkdtempSync(join(tmpdir(), "viewer-"));
    this.dir = join(top, "shop");
    this.env = { PATH: process.env.PATH, HOME: top, MEMVAULT_NO_BACKGROUND: "1" };
    t.after(async () => {
      await this.stop();
      rmSync(top, { recursive: true, force: true, maxRetries: 3 });
    });
    writeFileSync(join(top, ".gitconfig"), "[user]\nname = dev\nemail = dev@example.com\n");
    if (original) {
      cpSync(original, this.dir, { recursive: true });
      return;
    }
    mkdirSync(this.dir);
    this.git("init", "-qb", "main");
    this.memvault("init", "--agent", "none");
    this.commit();
  }

  /** @param {string[]} args */
  git(...args) {
    return execFileSync("git", args, { cwd: this.dir, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit() {
    this.git("add", "-A");
    this.git("commit", "-qm", "Work", "--allow-empty");
  }

  /** @param {string[]} args */
  memvault(...args) {
    return execFileSync(binary, args, { cwd: this.dir, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** @param {object} payload what Claude Code gives a hook */
  hook(payload) {
    const input = JSON.stringify({ cwd: this.dir, ...payload });
    execFileSync(binary, ["hook", "claude"], { cwd: this.dir, env: this.env, input });
  }

  passesCheck() {
    return spawnSync(binary, ["check"], { cwd: this.dir, env: this.env }).status === 0;
  }

  /**
   * @param {string} path
   * @param {string | Buffer} text
   */
  write(path, text) {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    writeFileSync(join(this.dir, path), text);
  }

  /** @param {string} path */
  read(path) {
    return existsSync(join(this.dir, path)) ? readFileSync(join(this.dir, path), "utf8") : undefined;
  }

  /** @param {string} path */
  remove(path) {
    rmSync(join(this.dir, path));
  }

  /**
   * Writes .memory/NAME.md, whose id is the name without its folder.
   * @param {string} name
   * @param {Record<string, unknown>} properties
   */
  note(name, properties = {}, body = "") {
    const id = name.split("/").at(-1);
    const all = { id, title: id, created: "2026-01-01", ...properties };
    const lines = Object.entries(all).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
    this.write(`.memory/${name}.md`, `---\n${lines.join("")}---\n\n${body}\n`);
  }

  /** @param {string[]} flags */
  async serve(...flags) {
    const port = this.origin ? new URL(this.origin).port : "0";
    const options = { cwd: this.dir, env: this.env, stdio: ["ignore", "pipe", "ignore"] };
    this.server = spawn(binary, ["view", "--addr", `127.0.0.1:${port}`, ...flags], options);
    this.address = String(await once(this.server.stdout, "data")).trim();
    this.origin = new URL(this.address).origin;
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
    this.server = undefined;
  }

  /**
   * Calls use with a new tab, and fails on a script's error, a dialog or a request to anywhere else.
   * @param {string} path
   * @param {(page: Page) => Promise<unknown>} use
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  async visit(path, use, options) {
    if (!this.server) await this.serve();
    const context = await newContext({ baseURL: this.origin, ...options });
    const page = await context.newPage();
    const faults = [];
    // A refusal or a stopped server is for the page to tell of, and the browser logs it too.
    const isFault = (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource");
    page.on("console", (message) => isFault(message) && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(this.origin + "/") || faults.push(request.url()));
    try {
      if (process.platform !== "linux") await page.goto(this.address);
      await open(page, this.origin + path);
      await use(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  }
}

/**
 * Goes to a page, and waits for its scripts.
 * @param {Page} page
 * @param {string} address
 */
export async function open(page, address) {
  await page.goto(address);
  await page.locator("#live[data-connected]").waitFor();
}

/**
 * Does something that sends an order, and returns what the page says came of it.
 * @param {Page} page
 * @param {() => Promise<unknown>} act
 */
export async function order(page, act) {
  await page.evaluate(() => document.body.removeAttribute("aria-busy"));
  await act();
  await page.locator("body[aria-busy=false]").waitFor();
  return (await page.locator("#sheet[open] .fault, body:not(:has(#sheet[open])) #receipt span").textContent()) ?? "";
}

/**
 * Presses the first button of that name in a part of the page.
 * @param {Page} page
 * @param {string} within
 * @param {string} name
 */
export function press(page, within, name) {
  return order(page, () => page.locator(within).getByRole("button", { name }).first().click());
}

/**
 * Returns the ids of the notes that a part of the page lists.
 * @param {Page} page
 */
export function listed(page, within = "main") {
  return page.locator(`${within} [data-id]`).evaluateAll((entries) => entries.map((entry) => entry.dataset.id));
}

/**
 * Returns a time that is some minutes into 2026.
 * @param {number} minutes
 */
export function minute(minutes) {
  return new Date(Date.UTC(2026, 0, 1, 0, minutes)).toISOString();
}
