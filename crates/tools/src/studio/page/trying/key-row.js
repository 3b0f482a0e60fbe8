// A key of a blackboard, whose value the user can change.

import { element } from "../../../view/page/dom.js";
import { dropDown, textInput } from "../widgets.js";

/**
 * @param {Shell} shell
 * @param {TakesInput} agent
 * @param {SandboxField} key
 */
export function keyRow(shell, agent, { name, type, choices }) {
  const input = Object.assign(textInput("", type === "Text" ? "" : "unset"), type === "Bool" ? { type: "checkbox" } : {});
  const control = type === "Enum" ? dropDown(choices) : input;
  // What the user is changing is not overwritten while it plays.
  const release = () => (delete control.dataset.isEdited, shell.changed());
  const edited = () => void (control.dataset.isEdited = "typed");
  const set = () => {
    if (control.dataset.isEdited !== "typed") return;
    control.dataset.isEdited = "sent";
    const text = type === "Bool" ? `${input.checked}` : control.value;
    shell.run({ run: () => agent.act({ kind: "set", key: name, value: { type, text } }).finally(release) });
  };
  agent.complete?.(control, type, { key: name }, edited);
  control.addEventListener("input", edited);
  control.addEventListener("change", set);
  // A completion alone leads to no `change`.
  input.addEventListener("keydown", ({ key }) => (key === "Enter" ? set() : key === "Escape" && release()));
  input.addEventListener("blur", () => (set(), release()));
  return element("label", "", Object.assign(element("span", "name", name), { title: `${name}: ${type}` }), control);
}

/**
 * @param {Element} row
 * @param {string} value
 */
export function showValue(row, value) {
  const control = /** @type {HTMLInputElement} */ (row.querySelector("input, select"));
  if (control.dataset.isEdited !== undefined) return;
  if (control.type === "checkbox") return void (control.checked = value === "true");
  if (control.value === value) return;
  // The user is about to type over a value that is selected.
  const isSelected = control === document.activeElement && control.selectionStart === 0 && control.selectionEnd === control.value.length;
  control.value = value;
  if (isSelected) control.select();
}
