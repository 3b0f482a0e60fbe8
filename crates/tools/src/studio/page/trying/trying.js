// Trying a tree: its tests, its properties, a scene, or the sandbox.

import { byId } from "../../../view/page/dom.js";
import { Results } from "./results.js";
import { SandboxPanels } from "./sandbox-panels.js";

/** @param {Shell} shell */
export function addTrying(shell) {
  const [results, sandboxes] = [new Results(shell), new SandboxPanels(shell)];
  shell.commands.push(...Object.values(results.commands), ...Object.values(sandboxes.commands));
  shell.panels.push(results.panel, ...sandboxes.panels);
  shell.nodeMarkers.push((document, node) => sandboxes.sandbox?.mark(document, node), (document, node) => results.mark(document, node));
  byId("actions").prepend(shell.button(results.commands.run, "► Run"), shell.button(sandboxes.commands.open, "Sandbox"));
}
