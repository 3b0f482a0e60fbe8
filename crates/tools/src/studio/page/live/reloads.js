// What each tree's last reload has carried over, or why there was none.

import { element, fill, prose } from "../../../view/page/dom.js";
import { baseName } from "../widgets.js";

/** @param {ReloadReport} report */
function reloadSummary({ tree, refusal, tick, agents, disturbed }) {
  if (refusal) return `\`${baseName(tree)}\` is not reloaded: ${refusal}`;
  const loss = disturbed ? `${disturbed} of ${agents} lost a value or had a node stopped` : `nothing was lost`;
  return `\`${baseName(tree)}\` was reloaded for ${agents === 1 ? "1 agent" : `${agents} agents`} on tick ${tick}: ${loss}`;
}

/**
 * @param {Debugger} live
 * @returns {Panel}
 */
export function reloadPanel(live) {
  const list = Object.assign(element("div", "list"), { id: "reloads", tabIndex: 0, role: "log", ariaLabel: "What carried over" });
  /** @type {(label: string, names: string[], className: string) => HTMLElement[]} */
  const fact = (label, names, className) => (names.length ? [element("dt", className, label), element("dd", "", names.join(", "))] : []);
  function update() {
    const reports = (live.game?.reloads ?? []).toSorted((a, b) => b.number - a.number);
    fill(list, reports, () => reports.flatMap((report) => [
      element("p", report.refusal ? "refusal" : "", ...prose(`${reloadSummary(report)}.`)),
      ...(report.details ?? []).map(({ name, keys, lost, running, stopped }) => element("div", "carried", element("b", "", name), element("dl", "",
        ...fact("Stopped", stopped, "failed"),
        ...fact("Lost", lost.map(([key, value]) => `${key} (was ${value})`), "failed"),
        ...fact("Runs on", running, "succeeded"),
        ...fact("Kept", keys, "succeeded"),
      ))),
    ]));
  }
  return { title: "Reload", place: "bottom", element: element("div", "trying", list), isOffered: () => Boolean(live.game?.reloads.length), update };
}
