// A game in a process of its own, and the parts of the studio that debug it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { RONWOOD } from "./browser.js";
import { Studio } from "./studio.js";

export const TOKEN = "token-of-the-test";

/** Only the nodes in view are in the page. */
const ROOMY = { width: 1280, height: 1300 };

export const SENTRY = `Tree(
    blackboard: {"visitor": Entity, "fear": Int, "word": Text, "rounds": Int},
    shared: {"alert": Bool},
    events: {"Knock": On(payload: Entity, run: Set("visitor", "event"))},
    root: Priority([
        When("fear > 3", Branch("flee")),
        When("has(visitor)", Branch("answer")),
        Branch("guard"),
    ]),
    branches: {
        "flee": Sequence([Emit("Flee"), Idle]),
        "answer": Sequence([Wait(0.1), Clear("visitor")]),
        "guard": Claim("posts", [7], Forever(Sequence([Wait(0.3), Set("rounds", "rounds + 1")]))),
    },
)
`;
export const CAT = 'Tree(blackboard: {"naps": Int}, root: Subtree("nap.ron"))\n';
export const FILES = {
  "sentry.ron": SENTRY,
  "cat.ron": CAT,
  "nap.ron": "Tree(root: Forever(Sequence([Wait(0.2), Yield])))\n",
  "scene.ron": `Scene(seconds: 3600, step: 0.02, actors: [
    Bot(name: "ann", tree: "sentry.ron", at: (5, 0, 5)),
    Bot(name: "bob", tree: "sentry.ron", at: (9, 0, 5)),
    Bot(name: "<b>tom</b>", tree: "cat.ron", at: (9, 0, 9)),
  ])\n`,
};

export class Game {
  port = 0;

  /** `words` are more arguments of `ronwood sim`. */
  constructor(folder, ...words) {
    Object.assign(this, { folder, words });
  }

  get address() {
    return `${TOKEN}@${this.port}`;
  }

  /** After the first time, on the same port. */
  async start() {
    this.process = spawn(RONWOOD, ["sim", "scene.ron", `--live=${this.address}`, ...this.words], { cwd: this.folder, stdio: ["ignore", "pipe", "pipe"] });
    this.report = text(this.process.stdout);
    this.ended = once(this.process, "exit");
    const said = [];
    for await (const line of createInterface(this.process.stderr)) {
      this.port = Number(/--attach .*@(\d+)/.exec(line)?.[1] ?? 0);
      if (this.port) return this;
      said.push(line);
    }
    assert.fail(`the game has ended: ${said.join("\n")}`);
  }

  async stop() {
    this.process?.kill("SIGKILL");
    await this.ended;
  }
}

/** Runs a game in a project, and a studio that is attached to it. `use` gets a page, the studio and the game. */
export async function debug(bench, use, { files = FILES, words = [], folderOf = (studio) => studio.folder, addressOf = (game) => game.address, ...options } = {}) {
  const studio = new Studio(bench, files);
  const game = await new Game(folderOf(studio), ...words).start();
  try {
    await studio.start("--attach", await addressOf(game));
    await use(await studio.open(undefined, { viewport: ROOMY, ...options }), studio, game);
  } finally {
    for (const page of studio.pages) await page.close();
    await Promise.all([studio.stop(), game.stop()]);
    assert.deepEqual(studio.faults, []);
  }
}

export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const lacks = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: "detached" });
export const isHeld = (page) => shows(page, "#game-state", "Held");
export const isRunning = (page) => shows(page, "#game-state", "Running");
export const tickOf = async (page) => Number(/tick (\d+)/.exec(await page.locator("#game-clock").textContent())[1]);
export const key = (page, name) => page.locator(".agent .key", { has: page.locator(`.name:text-is("${name}")`) }).locator("input");
export const hasValue = (page, name, value) => page.waitForFunction(([name, value]) => (
  [...document.querySelectorAll(".agent .key label")].some((it) => it.firstChild.textContent === name && it.lastChild.value === value && !("isEdited" in it.lastChild.dataset))
), [name, value]);

export const passes = (page, tick) => page.waitForFunction((it) => Number(document.querySelector("#timeline").ariaValueMax) > it, tick);

export async function pick(page, name) {
  await page.locator("#agents .pick", { hasText: name }).click();
  await shows(page, "#agent-heading", name);
  await page.locator(".node.started").first().waitFor();
}

export async function hold(page) {
  await page.keyboard.press("Alt+h");
  await isHeld(page);
}

export async function write(page, name, value) {
  await key(page, name).fill(value);
  await key(page, name).press("Enter");
}
