// The fields of a form, which write to the tree as they are typed in.

import { button, element, fill, prose } from "../../../view/page/dom.js";
import { fitting } from "../picker.js";
import { addCompletion } from "../suggestions.js";
import { labelled, problemText, sentence, textInput } from "../widgets.js";
import { title } from "./model.js";

/** @typedef {import("./session.js").TreeSession} TreeSession */
/** @typedef {{element: HTMLElement, update(): void}} Part A piece of a form. */

/** @param {HTMLElement} control What it holds, or those that show in it. */
function valuesOf(control) {
  const all = /** @type {HTMLInputElement[]} */ ([control, ...control.querySelectorAll("input, select")].filter((it) => "value" in it && !it.closest("[hidden]")));
  return all.map((it) => (it.type === "checkbox" ? it.checked && it.parentElement?.textContent : it.value)).filter(Boolean).join(", ");
}

/**
 * Ties controls to the tree. While an edit is on its way, only the newest input waits.
 * @param {TreeSession} session
 * @param {HTMLElement} control One, or an element with several in it.
 * @param {string} label
 * @param {() => void} show Puts what the tree has in the controls.
 * @param {() => TreeEdit} edit
 * @returns {Part & {write(): void}} Its element shows why an edit was refused.
 */
export function bind(session, control, label, show, edit) {
  const refusal = Object.assign(element("p", "refusal"), { role: "alert" });
  let [merge, isWaiting, unsent] = [crypto.randomUUID(), false, 0];
  const write = () => {
    if (isWaiting) return;
    [isWaiting, unsent] = [true, unsent + 1];
    const { shape, active, declared } = session;
    const owner = active?.node ? ` of ${title(active)} in line ${active.node.line}` : declared ? ` of ${declared.declaration.name}` : "";
    const send = () => {
      isWaiting = false;
      session.waitingFields--;
      return session.send(label, edit(), { merge, shape, note: `${label}${declared && label.endsWith(declared.declaration.name) ? "" : owner}: ${valuesOf(control)}` });
    };
    session.waitingFields++;
    session.enqueue(send)
      .then(() => refusal.replaceChildren(), (error) => refusal.replaceChildren(...sentence(error.message)))
      .finally(() => (unsent--, session.shell.changed()));
  };
  control.addEventListener("focusin", () => (merge = crypto.randomUUID()));
  control.addEventListener("input", write);
  show();
  let { model } = session;
  const update = () => {
    if (unsent || model === session.model || (session.isTyped && control.matches(":focus-within"))) return;
    ({ model } = session);
    if (!refusal.firstChild) show();
  };
  return { element: refusal, update, write };
}

/**
 * @param {TreeSession} session
 * @param {string} target The server's id of a node or a declaration.
 * @param {() => string} read
 * @returns {Part}
 */
export function commentField(session, target, read) {
  const area = Object.assign(document.createElement("textarea"), { className: "comment", name: "//", placeholder: "Why it is here" });
  const bound = bind(session, area, "Edit the comment", () => (area.value = read()), () => ({ op: "set_comment", target, text: area.value }));
  return { element: element("div", "", labelled("Comment", area), bound.element), update: bound.update };
}

/**
 * Some problems, each with the buttons that fix it.
 * @param {TreeSession} session
 * @param {() => TreeProblem[]} read
 * @returns {Part}
 */
export function problemList(session, read) {
  const list = element("div", "faults");
  /** @type {(problem: TreeProblem, index: number, all: TreeProblem[]) => HTMLElement} */
  const item = (problem, index, all) => {
    const [fixes, { range }, { document, shell }] = [element("div", "fixes"), problem, session];
    /** @param {string} title */
    const fix = (title) => button("", () => shell.run({
      run: () => session.enqueue(() => document.ask("text/fix", { version: session.model?.version, range, title, label: title.replaceAll("`", "") })),
    }), ...prose(title));
    // Fixes are found by place, so those of several problems stand once, below the last.
    const isLast = !all.slice(index + 1).some((it) => `${it.range}` === `${range}`);
    // Finding fixes takes several checks, so it waits for a pause in typing.
    setTimeout(async () => {
      if (isLast && fixes.isConnected) fixes.append(...(await document.ask("text/fixes", { version: session.model?.version, range }).catch(() => [])).map(fix));
    }, 300);
    return element("div", "", element("p", "problem", ...problemText(problem)), fixes);
  };
  return { element: list, update: () => fill(list, read(), () => read().map(item)) };
}

/**
 * @param {TreeSession} session
 * @param {string} node
 * @param {string} name
 * @returns {Part}
 */
export function argumentField(session, node, name) {
  const argument = () => session.model?.byId.get(node)?.node?.arguments.find((it) => it.name === name);
  const form = () => session.model?.file.forms[argument()?.form ?? ""];
  const [input, shown] = [textInput(""), name.replace(/^with\./, "")];
  const isExpression = Object.assign(document.createElement("input"), { type: "checkbox" });
  const edit = () => ({ op: "set_argument", node, name, value: input.value === "" && !form()?.required ? null : input.value, is_expression: isExpression.checked });
  const bound = bind(session, input, `Set ${shown}`, () => (input.value = argument()?.value ?? ""), edit);
  const problems = () => session.model?.problemsOf(node).filter((it) => it.argument === name) ?? [];
  const faults = problemList(session, problems);

  const suggest = addCompletion(input, {
    isExpression: () => form()?.input === "expression" || isExpression.checked,
    async find({ value, cursor, isAsked }, isWanted) {
      const field = { node, name, value, cursor, is_expression: isExpression.checked };
      /** @type {FieldSuggestion[]} */
      const found = await session.enqueue(() => (isWanted() ? session.document.ask("tree/suggest", { field }) : []));
      const choices = (form()?.choices ?? []).map((text) => ({ label: text, kind: "", detail: "", doc: [], from: 0, to: value.length, text, cursor: text.length }));
      return found.length ? found : fitting(choices, isAsked ? "" : value);
    },
    accepted: bound.write,
  });
  input.addEventListener("focus", () => input.value === "" && suggest());
  isExpression.addEventListener("change", () => bound.write());
  isExpression.checked = Boolean(argument()?.is_expression);

  const [type, doc] = [element("span", "type"), element("p", "doc")];
  const toggle = element("label", "check", isExpression, "An expression, not text");
  const label = element("label", "field", element("span", "", element("b", "", shown), type), input);
  Object.assign(input, { name, ariaLabel: shown });
  return {
    element: element("div", "argument", label, toggle, bound.element, faults.element, doc),
    update() {
      const own = form();
      bound.update();
      faults.update();
      if (!session.isTyped && argument()?.value) isExpression.checked = Boolean(argument()?.is_expression);
      Object.assign(input, { required: own?.required, placeholder: own?.default?.replaceAll("`", "") ?? (own?.required ? "required" : "optional"), ariaInvalid: `${problems().some(({ error }) => error)}` });
      toggle.hidden = own?.input !== "text";
      type.textContent = [own?.direction, own?.type].filter(Boolean).join(" ");
      fill(doc, own?.doc, () => prose(own?.doc ?? ""));
    },
  };
}
