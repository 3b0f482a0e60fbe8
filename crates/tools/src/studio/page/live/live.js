// Debugging a running game: puts its parts together.

import { byId } from "../../../view/page/dom.js";
import { showViewer } from "../trying/viewer.js";
import { agentPanel, happenedPanel } from "./agent.js";
import { AgentList } from "./agents.js";
import { BreakpointPanel, nodeCommands } from "./breakpoints.js";
import { Debugger } from "./debugger.js";
import { Follower } from "./follower.js";
import { attach, saveTrace } from "./questions.js";
import { reloadPanel } from "./reloads.js";
import { Strip } from "./strip.js";
import { Timeline } from "./timeline.js";

/** @param {Shell} shell */
export function addLive(shell) {
  const live = new Debugger(shell);
  const [agent, reloads] = [agentPanel(live), reloadPanel(live)];
  const follower = new Follower(live, agent);
  const [timeline, breakpoints] = [new Timeline(live, follower), new BreakpointPanel(live, (it) => follower.reveal(it))];
  const happened = happenedPanel(live, (tick) => shell.run({ run: () => follower.goTo(tick) }));
  const agents = new AgentList(live, async (id) => {
    if (!live.game?.lanes.length) shell.showPanel(happened);
    await follower.pick(await live.ask("watch", { agent: id }));
  }, (watch) => follower.pick(watch));

  const [isAttached, isConnected, hasRecord] = [() => live.game !== null, () => live.isConnected, () => live.agent !== undefined];
  const drive = async (/** @type {string} */ method) => void (await Promise.all([live.tick !== null && follower.goTo(null), live.ask(method)]));
  /** @type {Record<string, Command>} */
  const commands = {
    attach: { title: "Debug a running game", keys: ["Alt+G"], run: () => attach(live) },
    detach: { title: "Game: detach", isEnabled: isAttached, run: () => live.ask("attach", { address: null }) },
    search: { title: "Game: search the agents", keys: ["Alt+A"], isEnabled: isAttached, run: () => ((byId("left-column").hidden = false), agents.search.focus(), agents.search.select()) },
    hold: { title: "Game: hold, or go on", keys: ["Alt+H"], isEnabled: isConnected, run: () => (live.game?.is_held ? drive("resume") : live.ask("hold")) },
    step: { title: "Game: run one tick", keys: ["F10"], isEnabled: isConnected, run: () => drive("step") },
    previous: { title: "Game: back to the last thing that happened", keys: ["Alt+B"], isEnabled: () => typeof live.agent?.previous === "number", run: () => follower.goTo(live.agent?.previous ?? null) },
    next: { title: "Game: on to the next thing that happened", keys: ["Alt+Shift+B"], isEnabled: () => live.tick !== null, run: () => follower.goTo(live.agent?.next ?? null) },
    now: { title: "Game: back to now", keys: ["Alt+L"], isEnabled: () => live.tick !== null, run: () => follower.goTo(null) },
    timeline: { title: "Game: go to the timeline", keys: ["Alt+Y"], isEnabled: () => live.lane !== undefined, run: () => timeline.canvas.focus() },
    condition: { title: "Game: break on a condition", keys: ["Alt+F9"], isEnabled: isAttached, run: () => (shell.showPanel(breakpoints), breakpoints.condition.focus()) },
    follow: { title: "Game: keep the running node selected", isEnabled: hasRecord, run: () => (follower.isFollowing ? ((follower.isFollowing = false), shell.changed()) : follower.pick(live.watch)) },
    view: { title: "Game: open what was seen in the viewer", isEnabled: hasRecord, run: () => showViewer(shell, live.lane?.name ?? "", "live/view", live.params, live.agent?.tick) },
    save: { title: "Game: save what was seen as a trace", isEnabled: hasRecord, run: () => saveTrace(live) },
  };
  const [strip, onNodes] = [new Strip(live, follower, commands, timeline), nodeCommands(live)];
  shell.commands.push(...Object.values(commands), ...onNodes);
  shell.nodeMenu.push(...onNodes);
  shell.panels.push(agent, happened, breakpoints, reloads);
  shell.nodeMarkers.push((document, node) => live.mark(document, node));
  byId("actions").prepend(shell.button(commands.attach, "Attach"));
  byId("left-column").prepend(agents.element);
  byId("toast").before(strip.element);
  shell.painters.push(() => {
    agents.element.hidden = strip.element.hidden = !live.game;
    if (live.game) (agents.update(live.game), strip.update(live.game));
  });

  live.listeners.push(async (old, { lanes, hits, stop, reloads: reports, breakpoints: all }) => {
    const report = old && reports.find(({ number }) => !old.reloads.some((it) => it.number === number));
    // A refusal has a notice of its own.
    if (report && !report.refusal) shell.showPanel(reloads);
    const [hit] = stop === old?.stop && old.hits.length ? [] : hits.flatMap((it) => lanes.filter(({ id }) => id === it.agent).map((lane) => ({ ...it, lane }))).sort((a, b) => Number(b.lane === live.lane) - Number(a.lane === live.lane));
    const isTyping = document.activeElement?.matches("textarea, .form input");
    if (hit && !isTyping) {
      await live.goTo(null);
      await follower.pick(hit.lane.number);
      for (const breakpoint of all.filter(({ id }) => id === hit.breakpoint)) follower.reveal(breakpoint);
    } else if (!live.lane && lanes.length) {
      await live.look(lanes[0].number);
    } else if (!old) {
      shell.showPanel(agent);
    }
  });
}
