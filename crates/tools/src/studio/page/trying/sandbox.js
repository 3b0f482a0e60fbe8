// A tree that runs with no scene. The server keeps nothing of it: each request has all the steps.

import { settle } from "./job.js";
import { NodeTable } from "./node-table.js";

/** @type {SandboxAction} */
export const TICK = { kind: "tick", count: 1 };

/** The least time between two requests while it plays. */
const FRAME_MS = 100;

export class Sandbox {
  /** @type {string[]} */
  steps = [];
  /** @type {SandboxState | undefined} */
  state;
  /** @type {Set<string>} The keys that the last action has changed. */
  changedKeys = new Set();
  /** @type {NodeTable<[string | null, string]>} */
  marks = new NodeTable();
  /** Why it cannot run as the files are now. */
  error = "";
  ticksAfterInput = true;
  /** @type {object | null} Stands for the spell of playing that is under way. */
  playing = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #isRefreshDue = false;
  /** @type {Set<string>} The nodes that run, and those at the top, by file and id. */
  #mayRunChildren = new Set();

  /**
   * @param {Shell} shell
   * @param {string} tree
   * @param {string[]} testFiles The case begins after the `setup` of the chosen one. The last is a new one.
   */
  constructor(shell, tree, testFiles) {
    this.shell = shell;
    this.tree = tree;
    this.testFiles = testFiles;
    /** @type {{tests: string, steps: string[]}} */
    const { tests, steps } = JSON.parse(sessionStorage.getItem(this.#storedAs) ?? "null") ?? { tests: testFiles[0], steps: [] };
    this.tests = tests;
    this.steps = steps;
  }

  /** The steps outlast a reload of the page. */
  get #storedAs() {
    return `sandbox ${location.pathname} ${this.tree}`;
  }

  get params() {
    return { tree: this.tree, tests: this.tests, steps: this.steps };
  }

  /**
   * Resolves after the requests before it, and `work`.
   * @param {() => unknown} work
   */
  inTurn(work = () => {}) {
    const done = this.#queue.then(() => settle(this.shell)).then(work).finally(() => {
      sessionStorage.setItem(this.#storedAs, JSON.stringify(this.params));
      this.shell.changed();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {SandboxAction[]} actions Refused if the case fails with them. */
  async #run(actions) {
    /** @type {{steps: string[], state: SandboxState}} */
    const { steps, state } = await this.shell.connection.ask("sandbox/run", { ...this.params, actions });
    if (actions.length && state.failure) throw new Error(state.failure);
    const old = new Map(this.state?.keys.map((key) => [key.name, key.value]));
    this.changedKeys = new Set(state.keys.filter((key) => (old.get(key.name) ?? key.value) !== key.value).map((key) => key.name));
    [this.steps, this.state, this.error, this.marks] = [steps, state, state.failure ?? "", new NodeTable()];
    this.marks.add(state.files);
    this.#mayRunChildren.clear();
  }

  async #runAgain() {
    await this.#run([]).catch((error) => ([this.error, this.marks, this.playing] = [error.message, new NodeTable(), null]));
  }

  /** @param {SandboxAction} action */
  act(action) {
    const isInput = action.kind !== "tick" && action.kind !== "written";
    return this.inTurn(() => this.#run(isInput && this.ticksAfterInput ? [action, TICK] : [action]));
  }

  /** After a file has changed. */
  refresh() {
    if (this.#isRefreshDue) return;
    this.#isRefreshDue = true;
    this.inTurn(() => ((this.#isRefreshDue = false), this.#runAgain()));
  }

  /** @param {(steps: string[]) => string[]} change */
  changeSteps(change) {
    this.playing = null;
    return this.inTurn(() => ((this.steps = change(this.steps)), this.#runAgain()));
  }

  /** Plays at the speed of the game's clock, or pauses. */
  async togglePlay() {
    const spell = (this.playing = this.playing ? null : {});
    this.shell.changed();
    try {
      for (let [count, last] = [1, performance.now()]; spell && this.playing === spell;) {
        const before = this.state?.seconds ?? 0;
        await this.act({ kind: "tick", count });
        const tickMs = (((this.state?.seconds ?? 0) - before) * 1000) / count;
        count = tickMs > 0 ? Math.ceil(FRAME_MS / tickMs - 0.001) : 1;
        await new Promise((resolve) => setTimeout(resolve, last + Math.max(FRAME_MS, count * tickMs) - performance.now()));
        last = performance.now();
      }
    } finally {
      if (this.playing === spell) this.playing = null;
      this.shell.changed();
    }
  }

  /**
   * @param {OpenDocument} document
   * @param {WrittenNode} node
   * @returns {NodeMark | undefined}
   */
  mark(document, node) {
    const found = this.marks.get(document, node);
    if (found?.[0] === "started" || node.parent === null) this.#mayRunChildren.add(`${document.path} ${node.id}`);
    if (found) return { status: found[0] ?? undefined, tip: found[1].replaceAll("`", "") };
    // A call of a branch is no node of the run. A parent is marked before its children.
    const isReached = this.#mayRunChildren.has(`${document.path} ${node.parent ?? node.id}`);
    return isReached && this.marks.has(document) && this.state?.branches.includes(node.link?.branch ?? "") ? { status: "started" } : undefined;
  }
}
