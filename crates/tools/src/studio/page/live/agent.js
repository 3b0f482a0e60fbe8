// The agent in view: why its selected node is as it is, its blackboard, events and claims, and what has happened.

import { button, element, fill, prose } from "../../../view/page/dom.js";
import { title } from "../tree/model.js";
import { keyRow, showValue } from "../trying/key-row.js";
import { sendEvent } from "../trying/sandbox-dialogs.js";
import { baseName, fillLog, sentence } from "../widgets.js";
import { absence } from "./agents.js";
import { breakpointsOf, toggleBreakpoint } from "./breakpoints.js";

/** A key counts as just written for this many seconds. */
const FRESH_SECONDS = 0.5;

/**
 * @param {Debugger} live
 * @returns {Panel}
 */
export function agentPanel(live) {
  const { shell } = live;
  const [heading, why, claims] = [Object.assign(element("p", "clock"), { id: "agent-heading" }), Object.assign(element("div", ""), { id: "agent-why" }), element("div", "claims")];
  const [keys, events, sent] = [element("div", "sandbox-keys"), element("div", "chips"), element("div", "sent")];
  const group = (/** @type {string} */ name, /** @type {HTMLElement[]} */ ...content) => element("div", "group", element("h3", "", name), ...content);
  const note = element("p", "nothing");
  const body = element("div", "list", why, group("Claims", claims), group("Send an event", events), sent, group("Blackboard", keys));

  function paintWhy() {
    const row = shell.editor?.session?.active;
    const marks = live.marked === shell.document ? live.game?.marks : undefined;
    const [status, reason] = (row && marks?.nodes[row.id]) ?? [];
    const lines = reason === undefined ? [] : (marks?.reasons[reason] || "has not run").split("\n");
    why.className = status ?? "idle";
    fill(why, [row && title(row), lines], () => (row && lines.length
      ? lines.map((line, index) => element("p", "", ...(index ? ["Last "] : [element("b", "", title(row)), " "]), ...prose(line)))
      : [element("p", "faint", "Select a node to see why it runs, or does not.")]));
  }

  /** @param {AgentLook} agent */
  function paintKeys({ keys: all, tick, seconds }) {
    fill(keys, [live.watch, all.map(({ name, type, choices, is_public }) => [name, type, choices, is_public])], () => all.map((key) => {
      const name = `Break when ${key.name} changes`;
      const dot = Object.assign(button("break", () => shell.run({ run: () => toggleBreakpoint(live, { key: key.name }) })), { title: name, ariaLabel: name });
      return element("div", "key", key.is_public ? dot : element("span", "break-gap"), keyRow(shell, live, key));
    }));
    // While ticks fly by, one tick would be too short to see.
    const fresh = live.tick === null && !live.game?.is_held && seconds > 0 ? (FRESH_SECONDS * tick) / seconds : 0;
    all.forEach(({ name, type, value, exact, written, is_public, is_shared }, index) => {
      const row = keys.children[index];
      const [label, control] = [/** @type {HTMLElement} */ (row.querySelector(".name")), /** @type {HTMLInputElement} */ (row.querySelector("input, select"))];
      const [at, writer] = written ?? [-Infinity, ""];
      const when = !written ? "" : at > tick ? `\nWritten by ${writer}, for the next tick` : `\nWritten by ${writer.replaceAll("`", "")} on tick ${at}`;
      label.title = `${name}: ${type}${is_shared ? ", shared by the group" : is_public ? "" : ", a subtree's own"}${when}`;
      row.classList.toggle("changed", at >= tick - fresh);
      row.classList.toggle("shared", is_shared);
      row.children[0].ariaPressed = is_public ? `${breakpointsOf(live, { key: name }).length > 0}` : null;
      control.disabled = !is_public || !live.takesInput;
      control.title = exact ?? value;
      showValue(row, control === document.activeElement ? control.title : value);
    });
  }

  keys.addEventListener("focusin", () => live.agent && paintKeys(live.agent));

  function update() {
    const { agent, lane, tick } = live;
    const about = lane ? [baseName(lane.tree), agent?.group && agent.group !== "0" && `group ${agent.group}`].filter(Boolean).join(" · ") : "";
    const doing = (tick === null && lane && absence(lane)) || agent?.branches.join(", ") || (agent?.state ?? "");
    heading.hidden = !lane;
    fill(heading, [lane?.name, about, doing], () => [element("strong", "", lane?.name ?? ""), ` ${about} `, element("b", "", doing)]);
    const missing = !lane ? "pick an agent on the left to see what it does, and why" : lane.span ? `there is no record of tick ${tick}` : "waiting for the game";
    const words = lane?.fault ? `its trace cannot be followed: ${lane.fault}` : agent ? "" : missing;
    fill(note, words, () => (words ? sentence(words) : []));
    [note.hidden, body.hidden] = [!words, !agent];
    if (!agent) return;
    paintWhy();
    paintKeys(agent);
    fill(claims, agent.claims, () => agent.claims.map((it) => element("p", "", ...prose(it))));
    fill(events, agent.events, () => agent.events.map((event) => (
      Object.assign(shell.button({ title: `Send ${event.name}`, isEnabled: () => live.takesInput, run: () => sendEvent(live, event) }, event.name), { ariaLabel: `Send ${event.name}` })
    )));
    fill(sent, agent.sent, () => (agent.sent.length ? [`For the next tick: ${agent.sent.join(", ")}`] : []));
  }
  return { title: "Agent", place: "right", element: element("div", "trying sandbox agent", heading, note, body), isOffered: () => live.game !== null, update };
}

/**
 * @param {Debugger} live
 * @param {(tick: number) => unknown} goTo
 * @returns {Panel}
 */
export function happenedPanel(live, goTo) {
  const list = Object.assign(element("div", "list happened"), { id: "happened", tabIndex: 0, role: "region", ariaLabel: "What happened" });
  // The lines move on while the game runs, so a click could end on another.
  list.addEventListener("pointerdown", ({ target, button }) => {
    const tick = /** @type {Element} */ (target).closest("[data-tick]")?.getAttribute("data-tick");
    if (tick && button === 0) goTo(Number(tick));
  });
  new ResizeObserver(() => (list.scrollTop = list.scrollHeight)).observe(list);
  function update() {
    const { lines = [], tick } = live.agent ?? {};
    const current = lines.at(-1)?.[0] === tick ? tick : undefined;
    fillLog(list, [lines, current], () => (lines.length ? lines.map(([at, line]) => {
      const row = element("p", at === current ? "current" : "", element("span", "faint", `${at}`), element("span", "message", ...prose(line)));
      row.setAttribute("data-tick", `${at}`);
      return row;
    }) : [element("div", "nothing", live.agent ? "Nothing has happened yet." : "What an agent does is listed here, with the reasons.")]));
  }
  return { title: "Happened", place: "bottom", element: element("div", "trying", list), isOffered: () => live.game !== null, update };
}
