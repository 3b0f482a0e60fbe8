// One agent's time on one tree. All that it says was worked out by the command, and is only
// looked up here.

import { IDLE, PAUSED, STARTED, isEnding } from "./dom.js";
import { Table, floatText } from "./table.js";

/** @typedef {{tick: number, text: string, code: number}} Entry */

export const [BY_GAME, BY_NOBODY, BY_GROUP] = [-1, -2, -3];

/** A tree, with what the page needs to walk it. */
export class TreeShape {
  /** @param {TreeInfo} tree */
  constructor(tree) {
    this.nodes = tree.nodes;
    this.keys = tree.keys;
    this.docs = new Map(tree.docs);
    this.files = tree.files.map(([path, text]) => ({ path, bytes: new TextEncoder().encode(text) }));
    /** @type {number[][]} */
    this.children = tree.nodes.map(() => []);
    /** @type {number[]} The root, and then the handlers. */
    this.roots = [];
    tree.nodes.forEach(({ parent }, id) => (parent === null ? this.roots : this.children[parent]).push(id));
    this.names = new Set(tree.nodes.filter(({ kind }) => kind !== "task").map(({ name }) => name));
    this.descendants = tree.nodes.map(() => 0);
    for (let id = tree.nodes.length - 1; id >= 0; id--) {
      const { parent } = tree.nodes[id];
      if (parent !== null) this.descendants[parent] += this.descendants[id] + 1;
    }
    /** @type {Map<number, boolean>} Whether each node that the user has folded or unfolded is open. */
    this.folds = new Map();
  }

  /**
   * The score of a node that is an option of a `Utility`.
   * @param {number} node
   */
  score(node) {
    const { parent, score } = this.nodes[node];
    return parent === null || score === undefined ? undefined : this.nodes[parent].arguments[score];
  }

  /**
   * The keys that a node reads or writes.
   * @param {number} node
   */
  keysOf(node) {
    return new Set(this.nodes[node].arguments.flatMap((it) => it.key ?? it.reads));
  }

  /**
   * A node and those above it, upwards.
   * @param {number | null} node
   */
  *ancestry(node) {
    for (; node !== null; node = this.nodes[node].parent) yield node;
  }
}

export class Period {
  /**
   * @param {TreeShape} shape
   * @param {TreePeriod | null} data Null for a tree without a run.
   * @param {string[]} strings
   */
  constructor(shape, data, strings) {
    this.shape = shape;
    this.hasRun = data !== null;
    this.from = data?.from ?? 0;
    this.strings = strings;
    this.series = new Map(Object.entries(data?.series ?? {}).map(([name, columns]) => [name, new Table(columns)]));
  }

  /** @param {number} number From the text column of a series. */
  string(number) {
    return number < 0 ? floatText(-1 - number) : this.strings[number];
  }

  /**
   * The latest entries of a series up to a tick, the newest first.
   * @param {string} kind
   * @param {number} number
   * @param {number} tick
   * @returns {Entry[]}
   */
  latest(kind, number, tick, count = 1) {
    const table = this.series.get(`${kind} ${number}`);
    const entries = [];
    for (let index = table?.find(tick) ?? -1; table && index >= 0 && entries.length < count; index--) {
      const [at, text, code] = table.row(index);
      entries.push({ tick: at, text: this.string(text), code });
    }
    return entries;
  }

  /**
   * @param {string} kind
   * @param {number} number
   * @param {number} tick
   */
  text(kind, number, tick) {
    return this.latest(kind, number, tick)[0]?.text ?? "";
  }

  /**
   * Running, how it is held up, how it ended in this very tick, or idle.
   * @param {number} node
   * @param {number} tick
   */
  status(node, tick) {
    const [last] = this.latest("did", node, tick);
    if (!last || isEnding(last.code)) return last?.tick === tick ? last.code : IDLE;
    const [wait] = this.latest("wait", node, tick);
    return wait?.text ? PAUSED + wait.code : STARTED;
  }

  /**
   * Whether a node has started and not ended, even if it is held up.
   * @param {number} node
   * @param {number} tick
   */
  runs(node, tick) {
    const [last] = this.latest("did", node, tick);
    return last !== undefined && !isEnding(last.code);
  }

  /**
   * The start of a node that is running.
   * @param {number} node
   * @param {number} tick
   */
  start(node, tick) {
    const table = /** @type {Table} */ (this.series.get(`did ${node}`));
    const [at, text] = table.row(table.columns[2].lastIndexOf(STARTED, table.find(tick)));
    return { tick: at, text: this.string(text) };
  }

  /**
   * The nodes that are running, or with `alsoEnded` that did anything in this tick, parents first.
   * @param {number} tick
   */
  active(tick, alsoEnded = false) {
    /** @param {number} node */
    const counts = (node) => (alsoEnded ? this.status(node, tick) !== IDLE : this.runs(node, tick));
    const found = this.shape.roots.filter(counts);
    for (const node of found) for (const child of this.shape.children[node]) if (counts(child)) found.push(child);
    return found;
  }

  /**
   * @param {number} node
   * @param {number} tick
   */
  whyNotRunning(node, tick) {
    for (const above of this.shape.ancestry(node)) {
      const { parent } = this.shape.nodes[above];
      const reason = this.text("idle", above, tick) || (parent === null ? "" : this.text("others", parent, tick));
      if (reason) return reason;
    }
    return "";
  }

  /**
   * @param {number} key
   * @param {number} tick
   */
  key(key, tick) {
    return this.hasRun ? this.text("key", key, tick) : this.shape.keys[key].initial;
  }

  /**
   * The last tick up to `tick` in which a key was written: its last write there, the value that it
   * had before that tick, and those in between.
   * @param {number} key
   * @param {number} tick
   */
  keyChange(key, tick) {
    const [last] = this.latest("key", key, tick);
    if (!last) return undefined;
    const rows = [...(this.series.get(`key ${key}`)?.between(last.tick, last.tick) ?? [])];
    const between = rows.slice(0, -1).map(([, text]) => this.string(text));
    const from = this.latest("key", key, last.tick - 1).at(0)?.text ?? between.shift();
    return { ...last, from, between };
  }

  /**
   * Empty for a constant, whose text is its value.
   * @param {ArgumentInfo} argument
   * @param {number} tick
   */
  argument({ key, formula }, tick) {
    if (key !== undefined) return this.key(key, tick);
    return formula === undefined ? "" : this.text("formula", formula, tick);
  }

  /** The ticks in which a run that spans several ticks began, ended or did anything in between. */
  turningPoints() {
    const ticks = [];
    for (const [name, table] of this.series) {
      if (!name.startsWith("did ")) continue;
      const [at, , verbs] = table.columns;
      for (let first = 0, last = 0; first < at.length; first = ++last) {
        while (last < at.length && !isEnding(verbs[last])) last++;
        if (at[last] !== at[first]) for (const tick of at.subarray(first, last + 1)) ticks.push(tick);
      }
    }
    return ticks;
  }
}
