// A tree that runs with no scene. The server keeps nothing of the run: each request has all the steps.

import { addCompletion } from "../suggestions.js";
import { RUNNING } from "../tree/rows.js";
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
  /** The `params` that the server has last been given to keep. */
  #kept = "";
  /** @type {Set<string>} The nodes that run, and those at the top, by file and id. */
  #mayRunChildren = new Set();

  /**
   * @param {Shell} shell
   * @param {string} tree
   * @param {string[]} testFiles The case begins after the `setup` of the chosen one. The last is a new one.
   * @param {{tests: string, steps: string[]} | null} kept What an earlier page has left.
   */
  constructor(shell, tree, testFiles, kept) {
    this.shell = shell;
    this.tree = tree;
    this.testFiles = testFiles;
    this.tests = kept?.tests ?? testFiles[0];
    this.steps = kept?.steps ?? [];
    this.#kept = JSON.stringify(this.params);
  }

  get params() {
    return { tree: this.tree, tests: this.tests, steps: this.steps };
  }

  /**
   * Resolves after the requests before it, and `work`.
   * @param {() => unknown} work
   */
  inTurn(work = () => {}) {
    const done = this.#queue.then(() => settle(this.shell)).then(work).then(() => this.#keep()).finally(() => this.shell.changed());
    this.#queue = done.catch(() => {});
    return done;
  }

  /** The steps outlast the page and the server. */
  async #keep() {
    if (this.#kept === JSON.stringify(this.params)) return;
    this.#kept = JSON.stringify(this.params);
    await this.shell.connection.ask("sandbox/keep", this.params).catch(({ message }) => this.shell.say(`the steps are only in this page: ${message}`, true));
  }

  /** Once the steps are in a test file, the next page need not have them. */
  forget() {
    return this.shell.connection.ask("sandbox/keep", { ...this.params, steps: [] });
  }

  /**
   * Completes the expressions that are typed in a field. A text is taken as it is.
   * @param {HTMLElement} control
   * @param {string} type
   * @param {{key: string} | {event: string} | {task: string, port: string}} blank Where the value is to go.
   */
  complete(control, type, blank, accepted = () => {}) {
    if (!(control instanceof HTMLInputElement) || control.type !== "text" || type === "Text") return;
    addCompletion(control, { isExpression: () => true, find: (typed) => this.shell.connection.ask("sandbox/suggest", { ...this.params, blank, ...typed }), accepted });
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
    if (RUNNING.includes(found?.[0] ?? "") || node.parent === null) this.#mayRunChildren.add(`${document.path} ${node.id}`);
    if (found) return { status: found[0] ?? undefined, tip: found[1].replaceAll("`", "") };
    // A call of a branch is no node of the run. A parent is marked before its children.
    const isReached = this.#mayRunChildren.has(`${document.path} ${node.parent ?? node.id}`);
    return isReached && this.marks.has(document) && this.state?.branches.includes(node.link?.branch ?? "") ? { status: "started" } : undefined;
  }
}
