// Running the command, and opening what it writes in headless Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const RONWOOD = process.env.RONWOOD ?? join(ROOT, "target/debug/ronwood");

function findChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(found, "Chromium is not on the PATH: install it, or name it in CHROMIUM");
  return found;
}

/** A temporary folder and a browser. */
export class Bench {
  static async start() {
    const bench = new Bench();
    bench.browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
    bench.folder = mkdtempSync(join(tmpdir(), "ronwood-view-"));
    return bench;
  }

  async stop() {
    await this.browser.close();
    rmSync(this.folder, { recursive: true });
  }

  path(name) {
    return resolve(this.folder, name);
  }

  write(name, text) {
    writeFileSync(this.path(name), text);
  }

  /** Runs the command in the folder, and gives its standard output. */
  exits(code, ...words) {
    const ran = spawnSync(RONWOOD, words, { cwd: this.folder, encoding: "utf8", maxBuffer: 1 << 28 });
    assert.equal(ran.status, code, `${ran.error ?? ""}${ran.stdout}${ran.stderr}`);
    return ran.stdout;
  }

  /** Opens a page, and collects what it should never do: log an error, or ask for anything. */
  async open(name, address = "", options = {}) {
    const page = await this.browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
    const [url, faults] = [pathToFileURL(this.path(name)).href, []];
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("request", (request) => request.url().split("#")[0] !== url && faults.push(`requested ${request.url()}`));
    page.setDefaultTimeout(30_000);
    await page.goto(url + address);
    await page.waitForFunction(() => "ready" in document.body.dataset || /cannot/.test(document.querySelector("#notice").textContent)).catch((error) => faults.push(`${error}`));
    return { page, faults };
  }

  /** Uses a page, and fails if it did anything that it should never do. */
  async visit(name, address, use, options = {}) {
    const { page, faults } = await this.open(name, address, options);
    try {
      assert.deepEqual(faults, []);
      await use(page);
    } finally {
      await page.close();
      assert.deepEqual(faults, []);
    }
  }
}

/** Waits until what has changed is drawn. */
export function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export async function text(page, selector) {
  await drawn(page);
  return page.locator(selector).textContent();
}

export const tickOf = async (page) => Number((await text(page, "#tick")).replace("tick ", ""));
export const branch = (page, name) => page.locator(".node", { has: page.locator(`.label:text-is("${name}")`) }).first();
export const key = (page, name) => page.locator(".key", { has: page.locator(`.name:text-is("${name}")`) });
export const showsAgent = (page, name) => page.waitForFunction((it) => document.querySelector("#agent").value === it, name);
export const picture = (page, id) => drawn(page).then(() => page.locator(id).evaluate((canvas) => canvas.toDataURL()));
