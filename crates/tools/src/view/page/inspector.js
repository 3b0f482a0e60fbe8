// The selected node: why it is as it is, its arguments, and its source.

import { ASIDE, IDLE, PAUSED, QUEUED, STARTED, STATUSES, VERB_STATUSES, WINDING, button, byId, element, fill, isEnding, prose, setText, sign } from "./dom.js";

/** @typedef {import("./period.js").Period} InspectedPeriod */

const HISTORY = 12;
/** How many headlines are searched for that many different ones. */
const SEARCHED = 400;
/** How much of the source is shown: of the node, and of its line before and after it. */
const EXCERPT_BYTES = { node: 1500, around: 80 };
const NEWLINE = 10;

export class Inspector {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
  }

  paint() {
    const { period, focus, lane, periods } = this.session;
    byId("inspector").hidden = !period;
    if (!period) return;
    const { label, name, summary, file, line } = period.shape.nodes[focus];
    const identity = [lane, periods.indexOf(period), focus];
    fill(byId("node-name"), identity, () => [element("b", "", label ? `${label}: ${name} ` : `${name} `), element("code", "", summary)]);
    setText(byId("node-place"), `${period.shape.files[file].path.split(/[\\/]/).pop()}:${line}`);
    fill(byId("doc"), identity, () => (period.hasRun ? prose(period.shape.docs.get(name) ?? "") : []));
    fill(byId("source"), identity, () => excerpt(period.shape, focus));
    this.paintWhy(period, focus);
    this.paintStanding(period, focus);
    this.paintHistory(period, focus, identity);
    this.paintArguments(period, focus);
  }

  /**
   * @param {InspectedPeriod} period
   * @param {number} node
   */
  paintWhy(period, node) {
    const { tick, band, manifest } = this.session;
    let status = period.status(node, tick);
    const [last] = period.latest("did", node, tick);
    let [lead, reason] = ["not running", period.whyNotRunning(node, tick)];
    if (!period.hasRun) {
      [lead, reason] = [period.shape.nodes[node].name, period.shape.docs.get(period.shape.nodes[node].name) || "a task of the game"];
    } else if (band && (tick < band.first || tick > band.last)) {
      [status, lead, reason] = [IDLE, "no record", `it runs from tick ${band.first} to tick ${band.last}`];
    } else if (status === STARTED) {
      const start = period.start(node, tick);
      [lead, reason] = [`running since ${this.session.time(start.tick)}`, start.text];
    } else if (isEnding(status)) {
      [lead, reason] = [`${manifest.verbs[status]} at ${this.session.time(last.tick)}`, last.text];
    } else if (status !== IDLE) {
      [lead, reason] = [STATUSES[status].word, [period.text("wait", node, tick), period.text("holders", node, tick)].filter(Boolean).join("; ")];
    }
    byId("why").className = STATUSES[status].name;
    fill(byId("why"), [lead, reason], () => [element("b", "", `${lead}:`), " ", ...prose(this.session.withNames(reason))]);
  }

  /**
   * The agent's group, and its claims, pauses and wind-downs but for the one that has just been told.
   * @param {InspectedPeriod} period
   * @param {number} focus
   */
  paintStanding(period, focus) {
    const { session } = this;
    const { tick } = session;
    const { keys, names } = period.shape;
    const group = period.text("group", 0, tick);
    const isGrouped = keys.some(({ shared }) => shared) || names.has("Claim") || names.has("Tell");
    setText(byId("group"), group && (isGrouped || group !== "0") ? `in group ${group}` : "");

    const told = new Set(["", period.text("wait", focus, tick)]);
    const lines = period.active(tick).flatMap((node) => {
      const status = period.status(node, tick);
      const wait = { node, status, text: [PAUSED, WINDING].includes(status) ? period.text("wait", node, tick) : "", holders: "" };
      const claim = { node, status: [QUEUED, ASIDE].includes(status) ? status : STARTED, text: period.text("claim", node, tick), holders: period.text("holders", node, tick) };
      return [wait, claim].filter(({ text }) => !told.has(text) && told.add(text));
    }).slice(0, HISTORY);
    fill(byId("standing"), [session.lane, lines], () => lines.map(({ node, status, text, holders }) =>
      button("", () => session.selectNode(node), sign(status), element("span", "", ...prose(session.withNames(holders ? `${text}; ${holders}` : text))))));
  }

  /**
   * What the selected node did lately or, with none selected, what the agent did.
   * @param {InspectedPeriod} period
   * @param {number} node
   * @param {unknown} identity
   */
  paintHistory(period, node, identity) {
    const { session } = this;
    const isOwn = session.node !== null;
    const latest = period.latest(isOwn ? "did" : "headline", isOwn ? node : 0, session.tick, isOwn ? HISTORY : SEARCHED);
    const isUnreached = isOwn && period.hasRun && !latest.length;
    const seen = new Set();
    const different = latest.filter(({ code }) => isOwn || (!seen.has(code) && seen.add(code))).slice(0, HISTORY);
    const { verbs } = session.manifest;
    const entries = different.map((entry) => ({ ...entry, verb: entry.code % verbs.length, node: isOwn ? node : Math.floor(entry.code / verbs.length) }));
    // The sentence above has told of its start or its end already.
    const status = period.status(node, session.tick);
    const told = status >= IDLE ? -1 : entries.findIndex((entry) => entry.node === node && entry.verb === status);
    const others = entries.filter((_, index) => index !== told);
    fill(byId("history"), [identity, isUnreached, others], () => {
      if (isUnreached) return [element("p", "", sign(IDLE), `It has not been reached since ${session.time(period.from)}, where its record begins.`)];
      return others.map(({ tick, text, verb, node: subject }) => {
        const go = () => {
          session.jump(tick);
          session.selectNode(subject);
        };
        const who = isOwn ? "" : `${period.shape.nodes[subject].title} `;
        return button("", go, sign(VERB_STATUSES[verb]), element("span", "", ...prose(`${who}${verbs[verb]} at ${session.time(tick)}: ${session.withNames(text)}`)));
      });
    });
  }

  /**
   * @param {InspectedPeriod} period
   * @param {number} node
   */
  paintArguments(period, node) {
    const { session } = this;
    const { keys, nodes } = period.shape;
    /** @param {number} key */
    const valueOf = (key) => session.withNames(period.key(key, session.tick));
    const rows = [period.shape.score(node) ?? [], nodes[node].arguments].flat().slice(0, 100).map((argument) => {
      const { name, text, key, formula, reads, writes } = argument;
      const value = session.withNames(period.argument(argument, session.tick));
      const notes = key === undefined ? reads.slice(0, 8).map((read) => `\`${keys[read].name}\` = ${valueOf(read)}`) : [];
      const [turn] = formula === undefined ? [] : period.latest("turned", formula, session.tick);
      if (turn?.text && !!turn.code === (value === "true")) notes.push(`since ${session.time(turn.tick)}, when ${session.withNames(turn.text)}`);
      return { name: writes ? `${name} →` : name, text, value, notes };
    });
    fill(byId("arguments"), rows, () =>
      rows.flatMap(({ name, text, value, notes }) => [
        element("span", "", name),
        element("span", "", element("code", "", text), value && ` = ${value}`, ...notes.map((note) => element("small", "", ...prose(note)))),
      ]),
    );
  }
}

/**
 * A node's source, marked within its lines and without their common indentation.
 * @param {import("./period.js").TreeShape} shape
 * @param {number} node
 */
function excerpt({ nodes, files }, node) {
  const { file, span: [start, end] } = nodes[node];
  const { bytes } = files[file];
  const from = Math.max(start ? bytes.lastIndexOf(NEWLINE, start - 1) + 1 : 0, start - EXCERPT_BYTES.around);
  const cut = Math.min(end, start + EXCERPT_BYTES.node);
  /** @type {(first: number, last: number) => string} A cut may fall within a character. */
  const text = (first, last) => new TextDecoder().decode(bytes.subarray(first, last)).replace(/^\ufffd+|\ufffd+$/g, "");
  const before = text(from, start);
  const indentation = before.slice(0, before.length - before.trimStart().length);
  const after = cut < end ? " …" : text(end, end + EXCERPT_BYTES.around).split("\n")[0];
  return [before.trimStart(), element("mark", "", text(start, cut).replaceAll(`\n${indentation}`, "\n")), after];
}
