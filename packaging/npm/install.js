// @ts-check
// Replaces the launcher with this platform's binary. Hooks run `memvault` at
// each step of an agent, and starting Node.js takes far longer than they do.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** @returns {string} the path of the binary in this platform's package */
function findBinary() {
  /** @type {{name: string, optionalDependencies: Record<string, string>}} */
  const manifest = JSON.parse(fs.readFileSync(path.join(__dirname, "package.json"), "utf8"));
  const platform = `${process.platform}-${process.arch}`;
  const name = `${manifest.name}-${platform}`;
  if (!(name in manifest.optionalDependencies)) {
    throw new Error(`there is no release for ${platform}; build memvault from source`);
  }
  try {
    return require.resolve(`${name}/${process.platform === "win32" ? "memvault.exe" : "memvault"}`);
  } catch {
    throw new Error(`${name} is missing; install ${manifest.name} again, with its optional dependencies`);
  }
}

/**
 * @param {string} launcher
 * @param {string} binary
 */
function replace(launcher, binary) {
  const next = `${launcher}.${process.pid}`;
  try {
    try {
      fs.linkSync(binary, next);
    } catch {
      fs.copyFileSync(binary, next); // not every file system has hard links
    }
    fs.chmodSync(next, 0o755);
    fs.renameSync(next, launcher);
  } catch (error) {
    throw new Error(`could not put the binary in place (${error}); run memvault once as the user who installed it`);
  } finally {
    fs.rmSync(next, { force: true });
  }
}

try {
  replace(path.join(__dirname, "bin", "memvault.exe"), findBinary());
} catch (error) {
  console.error(`memvault: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
