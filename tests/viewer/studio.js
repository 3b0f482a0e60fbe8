// Running `ronwood studio` on a project of its own, and using its page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { RONWOOD, ROOT } from "./browser.js";

export class Studio {
  /** What its pages should never do: throw, or log an error. */
  faults = [];
  pages = [];

  /** `files` gives each path's contents. With `starter`, the project begins as `ronwood new` writes it. */
  constructor(bench, files = {}, { starter = false } = {}) {
    this.bench = bench;
    this.folder = join(mkdtempSync(bench.path("studio-")), "game");
    if (starter) bench.exits(0, "new", this.folder);
    mkdirSync(this.folder, { recursive: true });
    for (const [name, contents] of Object.entries(files)) this.write(name, contents);
  }

  /** Starts one, opens a file in it, and fails if a page did what it should never do. */
  static async visit(bench, files, file, use, { starter, ...options } = {}) {
    const studio = await new Studio(bench, files, { starter }).start();
    try {
      await use(await studio.open(file, options), studio);
    } finally {
      for (const page of studio.pages) await page.close();
      await studio.stop();
      assert.deepEqual(studio.faults, []);
    }
  }

  async start(...words) {
    this.process = spawn(RONWOOD, ["studio", this.folder, "--no-open", ...words], { stdio: ["ignore", "pipe", "pipe"] });
    this.process.stderr.on("data", (data) => /panicked|error/.test(data) && this.faults.push(`${data}`));
    this.ended = once(this.process, "exit");
    const failed = this.ended.then(() => assert.fail(`the studio has ended: ${this.faults}`));
    [this.address] = await Promise.race([once(createInterface(this.process.stdout), "line"), failed]);
    return this;
  }

  /** With no warning, as a crash would. */
  async stop() {
    this.process.kill("SIGKILL");
    await this.ended;
  }

  async open(file, options = {}) {
    const page = await this.bench.browser.newPage({ viewport: { width: 1280, height: 800 }, colorScheme: "dark", ...options });
    this.pages.push(page);
    page.on("console", (it) => it.type() === "error" && !it.text().startsWith("WebSocket connection") && this.faults.push(it.text()));
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.setDefaultTimeout(Number(process.env.STUDIO_TIMEOUT ?? 30_000));
    // For work on the page: its scripts and styles then come from the repository, with no new build.
    if (process.env.STUDIO_FROM_SOURCE) {
      await page.route(/\/page\/.*\.(js|css)$/, (route) => route.fulfill({ path: join(ROOT, "crates/tools/src", route.request().url().slice(this.address.length)) }));
    }
    await page.goto(this.address + (file ? `#file=${encodeURIComponent(file)}` : ""));
    await page.waitForSelector("body[data-ready]");
    return page;
  }

  path(name) {
    return join(this.folder, name);
  }

  read(name, encoding = "utf8") {
    return readFileSync(this.path(name), encoding);
  }

  write(name, contents) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), contents);
  }
}

/** Saves every file by keyboard, and waits until that is done. */
export async function save(page) {
  await page.waitForSelector("#save.main");
  await page.keyboard.press("Control+s");
  await page.waitForSelector("#save:not(.main)");
}

/** Holds back what a page sends from now on, if it has the text `only`. Gives the function that lets it all go. */
export async function holdMessages(page, only = "") {
  await page.evaluate((only) => {
    const { send } = WebSocket.prototype;
    const released = new Promise((done) => (window.release = done));
    WebSocket.prototype.send = function (message) {
      if (message.includes(only)) released.then(() => send.call(this, message));
      else send.call(this, message);
    };
  }, only);
  return () => page.evaluate(() => window.release());
}

/** Waits until the text editor shows a text. */
export const showsText = (page, text) => page.waitForFunction((it) => document.querySelector(".sheet textarea")?.value === it, text);

/** Puts the text editor's cursor after the first `text`. */
export function cursorAfter(page, text) {
  return page.locator(".sheet textarea").evaluate((input, it) => {
    input.focus();
    input.setSelectionRange(input.value.indexOf(it) + it.length, input.value.indexOf(it) + it.length);
  }, text);
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();

/** Presses keys, each once the page has the answers to the last. */
export async function keys(page, ...all) {
  for (const key of all) {
    await page.keyboard.press(key);
    await page.waitForFunction(() => document.body.ariaBusy !== "true", null, { polling: 5 });
  }
}

/** The row of the tree that has these words. */
export const node = (page, words) => page.locator(".node", { hasText: new RegExp(words.replace(/[$()*+.?[\]^|]/g, "\\$&").replace(" ", " ?")) }).first();
export const selects = (page, name) => page.locator('.node[aria-selected="true"]', { hasText: name }).waitFor();
