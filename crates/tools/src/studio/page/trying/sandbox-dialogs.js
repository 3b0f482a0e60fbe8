// The sandbox's questions: a payload, a task's answer, a step, and the case to save.

import { element } from "../../../view/page/dom.js";
import { question } from "../dialogs.js";
import { dropDown, labelled, textInput } from "../widgets.js";

/** @typedef {import("./sandbox.js").Sandbox} Sandbox */

/** @type {Record<string, string>} */
const EXAMPLES = { Vec3: "x, y, z", Entity: "a number" };

/**
 * @param {TakesInput} agent
 * @param {SandboxState["events"][number]} event
 */
export function sendEvent(agent, { name, payload }) {
  if (!payload) return agent.act({ kind: "send", event: name });
  const control = controlOf(payload, payload.choices);
  agent.complete?.(control, payload.type, { event: name });
  const send = () => agent.act({ kind: "send", event: name, payload: { type: payload.type, text: control.value } });
  return question(`Send ${name}`, [labelled(`Payload · ${payload.type}`, control)], [["Send", send]]);
}

/**
 * @param {SandboxField} field
 * @param {(string | [string, string])[]} choices
 */
function controlOf({ type }, choices) {
  return type === "Bool" || type === "Enum" ? dropDown(choices) : textInput("", EXAMPLES[type]);
}

/**
 * @param {Sandbox} sandbox
 * @param {SandboxTask} task
 */
function outputsOf(sandbox, { name: task, outputs }) {
  const controls = outputs.map((it) => controlOf(it, [["", "Not written"], ...it.choices]));
  outputs.forEach(({ name, type }, index) => sandbox.complete(controls[index], type, { task, port: name }));
  return {
    fields: outputs.map(({ name, type }, index) => labelled(`${name} · ${type}`, controls[index])),
    values: () => outputs.map(({ name, type }, index) => [name, { type, text: controls[index].value }]),
  };
}

/**
 * @param {Sandbox} sandbox
 * @param {SandboxTask} task
 * @param {"Success" | "Failure"} status
 */
export function finishTask(sandbox, task, status) {
  const { fields, values } = outputsOf(sandbox, task);
  const finish = () => sandbox.act({ kind: "answer", is_stub: false, task: task.name, status, outputs: values() });
  if (status === "Failure" || !fields.length) return finish();
  return question(`${task.name} succeeds`, [element("p", "", "An output that you leave empty is not written."), ...fields], [["Finish", finish]]);
}

/**
 * @param {Sandbox} sandbox
 * @param {SandboxTask} task
 */
export function stubTask(sandbox, task) {
  const [{ fields, values }, status] = [outputsOf(sandbox, task), dropDown(["Success", "Failure", ...(task.is_instant ? [] : ["Running"])])];
  status.addEventListener("change", () => fields.forEach((it) => (it.hidden = status.value !== "Success")));
  const stub = () => sandbox.act({ kind: "answer", is_stub: true, task: task.name, status: status.value, outputs: status.value === "Success" ? values() : [] });
  return question(`Stub ${task.name}`, [labelled("From now on, every call answers", status), ...fields], [["Stub", stub]]);
}

/** @param {Sandbox} sandbox */
export function writeStep(sandbox) {
  const input = textInput("", "Run(5)");
  return question("Add a step", [labelled("Any step of a test file", input)], [["Add", () => sandbox.act({ kind: "written", text: input.value })]]);
}

/**
 * Shows the case with an expectation for each thing that happened, of which the user can drop any.
 * @param {Sandbox} sandbox
 */
export async function saveCase(sandbox) {
  const { shell } = sandbox;
  sandbox.playing = null;
  await sandbox.inTurn();
  /** @type {[string, string[]][]} */
  const proposal = await shell.connection.ask("sandbox/propose", sandbox.params);
  const lines = proposal.flatMap(([step, expectations]) => [
    { text: step, box: undefined },
    ...expectations.map((text) => ({ text, box: Object.assign(document.createElement("input"), { type: "checkbox", checked: true }) })),
  ]);
  const list = element("div", "case-lines", ...lines.map(({ text, box }) => (box ? element("label", "", box, element("code", "", text)) : element("div", "", text))));
  const name = textInput("", "what the tree does, such as: chases a player who runs");
  const save = async () => {
    const kept = lines.filter(({ box }) => box?.checked ?? true).map(({ text }) => text);
    const isOnDisk = await shell.connection.ask("sandbox/save", { ...sandbox.params, name: name.value, lines: kept });
    await sandbox.forget();
    shell.say(isOnDisk ? `the case is saved in \`${sandbox.tests}\`` : `the case is among the unsaved edits of \`${sandbox.tests}\``);
  };
  const hint = element("p", "", "It expects what you saw. Untick what the case is not about.");
  await question(`Save as a case of ${sandbox.tests}`, [labelled("Name", name), hint, list], [["Save the case", save]], "save-case");
}
