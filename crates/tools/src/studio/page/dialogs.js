// Modal questions and menus.

import { button, clamp, element } from "../../view/page/dom.js";
import { keyLabel } from "./keys.js";
import { holdingKeys } from "./typeahead.js";
import { addArrowKeys, sentence } from "./widgets.js";

/**
 * Shows a modal dialog, which Esc or a click beside it closes, and which is gone once it is closed.
 * @param {string} className
 * @param {string} name
 * @param {...Node} content
 */
export function modal(className, name, ...content) {
  const dialog = /** @type {HTMLDialogElement} */ (element("dialog", className, ...content));
  dialog.ariaLabel = name;
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("pointerdown", ({ clientX: x, clientY: y, target }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A question with buttons, of which Enter presses the first. If an action throws, the dialog stays
 * and says why.
 * @param {string} title
 * @param {Node[]} content
 * @param {[string, () => unknown][]} actions
 * @returns {Promise<boolean>} Whether an action was carried out.
 */
export function question(title, content, actions, className = "") {
  const error = Object.assign(element("p", "refusal"), { role: "alert" });
  const buttons = actions.map(([label], index) => element("button", index ? "" : "main", label));
  const cancel = Object.assign(button("", () => dialog.close(), actions.length ? "Cancel" : "Close"), { type: "button" });
  const form = element("form", "", element("h2", "", title), ...content, error, element("div", "buttons", ...buttons, cancel));
  const dialog = modal(`question ${className}`, title, form);
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
  return new Promise((resolve) => {
    let isBusy = false;
    dialog.addEventListener("close", () => resolve(false));
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (isBusy) return;
      isBusy = true;
      try {
        await holdingKeys(async () => actions[Math.max(0, buttons.findIndex((it) => it === event.submitter))][1]());
        resolve(true);
        dialog.close();
      } catch (cause) {
        error.replaceChildren(...sentence(/** @type {Error} */ (cause).message));
      }
      isBusy = false;
    });
  });
}

/**
 * A menu at a point of the window.
 * @param {number} x
 * @param {number} y
 * @param {Command[][]} groups
 * @param {(command: Command) => void} run
 */
export function menu(x, y, groups, run) {
  /** @param {Command} command */
  const item = (command) => Object.assign(button("", () => {
    dialog.close();
    run(command);
  }, command.title, element("kbd", "", keyLabel(command))), { role: "menuitem" });
  const offered = groups.map((group) => group.filter((it) => it.isEnabled?.() ?? true)).filter((group) => group.length);
  const list = Object.assign(element("div", "", ...offered.map((group) => element("div", "group", ...group.map(item)))), { role: "menu" });
  addArrowKeys(list);
  const dialog = modal("menu", "Menu", list);
  dialog.addEventListener("contextmenu", (event) => event.preventDefault());
  dialog.style.left = `${clamp(x, 0, innerWidth - dialog.offsetWidth - 4)}px`;
  dialog.style.top = `${clamp(y, 0, Math.max(0, innerHeight - dialog.offsetHeight - 4))}px`;
}
