// One agent's time on one tree. All that it says was worked out by the command, and is only
// looked up here.

import { IDLE, STARTED } from "./dom.js";
import { Table } from "./table.js";

/** @typedef {{tick: number, text: string, code: number}} Entry */

export const [BY_GAME, BY_NOBODY] = [-1, -2];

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
      entries.push({ tick: at, text: this.strings[text], code });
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
   * Running, what it did in this very tick, or idle.
   * @param {number} node
   * @param {number} tick
   */
  status(node, tick) {
    const [last] = this.latest("did", node, tick);
    return last && (last.code === STARTED || last.tick === tick) ? last.code : IDLE;
  }

  /**
   * The nodes that are running, or with `alsoEnded` that did anything in this tick, parents first.
   * @param {number} tick
   */
  active(tick, alsoEnded = false) {
    /** @param {number} node */
    const counts = (node) => (alsoEnded ? this.status(node, tick) !== IDLE : this.status(node, tick) === STARTED);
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
    const between = rows.slice(0, -1).map(([, text]) => this.strings[text]);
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

  /** The ticks in which a run that spans several ticks began or ended. */
  turningPoints() {
    const ticks = [];
    for (const [name, table] of this.series) {
      if (!name.startsWith("did ")) continue;
      const [at, , verbs] = table.columns;
      for (let index = 0; index < at.length; index++) {
        if (verbs[index] !== STARTED || at[index + 1] === at[index]) continue;
        ticks.push(at[index], at[index + 1] ?? at[index]);
      }
    }
    return ticks;
  }
}
