// What the page is looking at: an agent, a tick, and perhaps a node and a key.

import { Period, TreeShape } from "./period.js";
import { ASIDE, clamp, themed } from "./dom.js";
import { Table, lastUpTo, unpack } from "./table.js";

const STATE_COLOURS = ["#5fa8e8", "#62c992", "#e8c15a", "#b595f0", "#f0955c", "#ee7fb0", "#f06f6f", "#5ccfcf", "#aecb62", "#c7a98c"];
const ABSENT = new Set(["dead", "kicked"]);

/** What the timeline shows of one lane. */
export class Band {
  /** @param {Overview} data */
  constructor(data) {
    this.strings = data.strings;
    this.clock = new Table(data.clock);
    this.states = new Table(data.states);
    this.stances = new Table(data.stances);
    this.marks = new Table(data.marks);
    this.first = this.clock.ticks[0];
    this.last = this.clock.ticks[this.clock.ticks.length - 1];
  }

  /** @param {number} tick */
  state(tick) {
    return this.strings[this.states.at(tick)[1]];
  }
}

export class Session {
  /**
   * @param {Manifest} manifest
   * @param {(Overview | null)[]} bands
   */
  constructor(manifest, bands) {
    this.manifest = manifest;
    this.lanes = manifest.lanes;
    this.bands = bands.map((data) => data && new Band(data));
    const runs = this.bands.filter((band) => band !== null);
    this.hasRun = runs.length > 0;
    this.first = runs.reduce((least, band) => Math.min(least, band.first), runs[0]?.first ?? 0);
    this.last = runs.reduce((most, band) => Math.max(most, band.last), 0);
    this.entities = new Map(this.lanes.map((lane) => [lane.entity, lane.name]));
    const states = runs.flatMap((band) => [...new Set(band.states.columns[1])].map((text) => band.strings[text]));
    this.stateNumbers = new Map([...new Set(states)].filter((it) => it && !ABSENT.has(it)).map((it, n) => [it, n]));

    this.lane = -1;
    this.tick = this.first;
    /** @type {number | null} Null follows the running leaf. */
    this.node = null;
    /** @type {number | null} */
    this.key = null;
    this.isPlaying = false;
    /** @type {Period[]} */
    this.periods = [];
    this.changes = new Float64Array();
    /** @type {Map<number, Promise<TreeShape>>} */
    this.shapes = new Map();
    /** @type {TreeShape | undefined} The tree that `node` and `key` belong to. */
    this.chosenIn = undefined;
    /** @type {(() => void)[]} */
    this.painters = [];
    this.requests = 0;
    this.isStale = false;
  }

  /** The selected agent's tree and record at the present tick. */
  get period() {
    return this.periods.findLast((period) => period.from <= this.tick) ?? this.periods.at(0);
  }

  get band() {
    return this.bands[this.lane] ?? this.bands.find((band) => band !== null) ?? null;
  }

  /** The selected node, or else the running leaf that started last, of those that are not set aside. */
  get focus() {
    const { period, tick } = this;
    if (this.node !== null || !period) return this.node ?? 0;
    /** @param {number} node */
    const since = (node) => period.start(node, tick).tick;
    const running = period.active(tick).filter((node) => period.status(node, tick) !== ASIDE);
    const isLeaf = running.map((node) => !period.shape.children[node].length);
    // A loop between its rounds, a `Pause` or a queued `Claim` can be the lowest node that runs.
    const leaves = isLeaf.includes(true) ? running.filter((_, index) => isLeaf[index]) : running.slice(-1);
    return leaves.reduce((best, node) => (since(node) >= since(best) ? node : best), leaves[0] ?? 0);
  }

  /** Has everything drawn again, once, before the next frame. */
  changed() {
    if (this.isStale) return;
    this.isStale = true;
    requestAnimationFrame(() => this.paint());
  }

  paint() {
    if (!this.isStale) return;
    this.isStale = false;
    const shape = this.period?.shape;
    if (shape !== this.chosenIn) [this.node, this.key, this.chosenIn] = [null, null, shape];
    for (const painter of this.painters) painter();
  }

  /** @param {number} tick */
  seek(tick) {
    this.tick = clamp(Math.round(tick), this.first, this.last);
    this.changed();
  }

  /**
   * Pauses, and seeks.
   * @param {number} tick
   */
  jump(tick) {
    this.isPlaying = false;
    this.seek(tick);
  }

  /** @param {number} direction 1 or -1. */
  jumpToChange(direction) {
    const index = direction > 0 ? lastUpTo(this.changes, this.tick) + 1 : lastUpTo(this.changes, this.tick - 1);
    this.jump(this.changes[index] ?? (direction > 0 ? this.last : this.first));
  }

  /** @param {number | null} node */
  selectNode(node) {
    const shape = this.period?.shape;
    [this.node, this.key, this.chosenIn] = [node, shape === this.chosenIn ? this.key : null, shape];
    this.changed();
  }

  /** @param {number} lane */
  async selectLane(lane) {
    if (lane === this.lane || !this.lanes[lane]) return;
    const request = ++this.requests;
    const { trees, record: packed } = this.lanes[lane];
    /** @type {AgentDetails | null} */
    const record = packed && (await unpack(packed));
    const shapes = await Promise.all(trees.map((tree) => this.shape(tree)));
    if (request !== this.requests) return;

    this.lane = lane;
    this.periods = shapes.map((shape, n) => new Period(shape, record?.periods[n] ?? null, record?.strings ?? []));
    const band = this.bands[lane];
    const events = band ? [...band.states.ticks, ...band.marks.ticks] : [];
    this.changes = Float64Array.from(new Set(events.concat(this.periods.flatMap((it) => it.turningPoints())))).sort();
    this.goToFault();
    this.changed();
  }

  /** Goes to where the selected agent's test, replay or scene went wrong, if it did. */
  goToFault() {
    const { fault } = this.lanes[this.lane];
    if (!fault) return;
    this.jump(fault.tick);
    this.selectNode(fault.node);
  }

  /** @param {number} tree */
  shape(tree) {
    const shape = this.shapes.get(tree) ?? unpack(this.manifest.trees[tree]).then((it) => new TreeShape(it));
    this.shapes.set(tree, shape);
    return shape;
  }

  /**
   * The game time of a tick, as sentences give it.
   * @param {number} tick
   */
  time(tick, band = this.band) {
    const hundredths = Math.floor(((band?.clock.along(tick)[1] ?? 0) + 5e6) / 1e7);
    return `${(hundredths / 100).toFixed(hundredths % 10 ? 2 : 1)} s`;
  }

  /** @param {string} state */
  colour(state) {
    const number = this.stateNumbers.get(state);
    return number === undefined ? themed("#4a5668", "#aab6c7") : STATE_COLOURS[number % STATE_COLOURS.length];
  }

  /**
   * A sentence with actors' names in place of their entities, except in names and quoted text.
   * @param {string} text
   */
  withNames(text) {
    return text.replace(/`[^`]*`|"(?:[^"\\]|\\.)*"|Entity\((\d+)\)/g, (whole, id) => (id && this.entities.get(id)) || whole);
  }
}
