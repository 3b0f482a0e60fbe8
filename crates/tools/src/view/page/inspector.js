// The selected node: why it is as it is, its arguments, and its source.

import { IDLE, STARTED, STATUSES, button, byId, element, fill, prose, setText, sign } from "./dom.js";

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
    } else if (status !== IDLE) {
      lead = `${status === STARTED ? "running since" : `${manifest.verbs[status]} at`} ${this.session.time(last.tick)}`;
      reason = last.text;
    }
    byId("why").className = STATUSES[status].name;
    fill(byId("why"), [lead, reason], () => [element("b", "", `${lead}:`), " ", ...prose(this.session.withNames(reason))]);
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
    const entries = different.map((entry) => ({ ...entry, verb: entry.code % 4, node: isOwn ? node : Math.floor(entry.code / 4) }));
    // The sentence above has said the newest already.
    const told = period.status(node, session.tick) === IDLE ? -1 : entries.findIndex((entry) => entry.node === node);
    const others = entries.filter((_, index) => index !== told);
    fill(byId("history"), [identity, isUnreached, others], () => {
      if (isUnreached) return [element("p", "", sign(IDLE), `It has not been reached since ${session.time(period.from)}, where its record begins.`)];
      return others.map(({ tick, text, verb, node: subject }) => {
        const go = () => {
          session.jump(tick);
          session.selectNode(subject);
        };
        const who = isOwn ? "" : `${period.shape.nodes[subject].title} `;
        return button("", go, sign(verb), element("span", "", ...prose(`${who}${session.manifest.verbs[verb]} at ${session.time(tick)}: ${session.withNames(text)}`)));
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
