// The page's address, which holds the selection.

import { byId, setText } from "./dom.js";

/** Browsers refuse to change the address many times a second. */
const ADDRESS_PAUSE_MS = 350;

export class Address {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.isPausing = false;
    this.isReading = false;
    /** The address as last read or written. Any other has been entered since, and is about to be read. */
    this.known = location.hash;
    /** The agent that was shown for the address last read. */
    this.lane = -1;
    addEventListener("hashchange", () => this.read());
  }

  /** Without an address, the page opens at the first fault, or else on the first agent. */
  async read() {
    const { session } = this;
    const address = new URLSearchParams(location.hash.slice(1));
    const [agent, tick, node] = ["agent", "tick", "node"].map((name) => address.get(name));
    /** @type {((lane: AgentTimeline, index: number) => unknown)[]} */
    const wishes = [(lane) => lane.name === agent, (_, index) => index === session.manifest.opening, (lane) => lane.fault, (lane) => lane.trees.length];
    [this.isReading, this.known] = [true, location.hash];
    await session.selectLane(wishes.map((wish) => session.lanes.findIndex(wish)).find((lane) => lane >= 0) ?? 0);
    [this.isReading, this.lane] = [false, session.lane];

    const lane = session.lanes.at(session.lane);
    const isKnown = agent === null || agent === lane?.name;
    const problems = isKnown ? [] : [`This view has no agent named “${agent}”.${lane ? ` It shows ${lane.name}.` : ""}`];
    /** @param {string | null} text */
    const whole = (text) => (/^\d+$/.test(text ?? "") ? Number(text) : NaN);
    if (lane?.fault && Number.isNaN(whole(tick))) {
      session.goToFault();
    } else {
      session.jump(Number.isNaN(whole(tick)) ? (session.band?.first ?? -1) + 1 : whole(tick));
      session.selectNode(null);
    }
    if (tick !== null && session.tick !== whole(tick)) problems.push(`This view has no tick ${tick}. It shows tick ${session.tick}.`);
    // A node's number means nothing in another agent's tree.
    if (node !== null && isKnown) {
      if (session.period?.shape.nodes[whole(node)]) session.selectNode(whole(node));
      else problems.push(`This agent's tree has no node ${node}.`);
    }
    setText(byId("wrong-address"), problems.join(" "));
  }

  paint() {
    const { lanes, lane, tick, node, hasRun } = this.session;
    if (this.isReading || location.hash !== this.known || !lanes[lane]) return;
    if (lane !== this.lane) setText(byId("wrong-address"), "");
    const address = new URLSearchParams({ agent: lanes[lane].name });
    if (hasRun) address.set("tick", `${tick}`);
    if (node !== null) address.set("node", `${node}`);
    if (this.isPausing || location.hash === `#${address}`) return;
    history.replaceState(null, "", `#${address}`);
    [this.isPausing, this.known] = [true, location.hash];
    setTimeout(() => {
      this.isPausing = false;
      this.paint();
    }, ADDRESS_PAUSE_MS);
  }
}
