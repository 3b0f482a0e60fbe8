// The panel with the form of what is selected.

import { button, element, fill, prose } from "../../../view/page/dom.js";
import { keyLabel } from "../keys.js";
import { pick } from "../picker.js";
import { signButton } from "../widgets.js";
import { declarationForm } from "./declarations.js";
import { argumentField, commentField, problemList } from "./fields.js";
import { FILE } from "./model.js";
import { kindIcon, kindOf } from "./rows.js";

/** @typedef {import("./fields.js").Part} Part */

/** @type {(made: HTMLElement) => Part} */
const still = (made) => ({ element: made, update() {} });

export class FormPanel {
  title = "Details";
  place = /** @type {const} */ ("right");
  element = Object.assign(element("fieldset", "form"), { tabIndex: -1 });
  /** @type {Part[]} */
  #parts = [];
  #signature = "";
  #shape = 0;
  #losses = 0;

  /**
   * @param {import("./session.js").TreeSession} session
   * @param {{add(place: Place): unknown, stepInto: Command, change: Command, several: Command[], hinted: Command[], done(): void}} actions
   */
  constructor(session, actions) {
    this.session = session;
    this.actions = actions;
    this.element.addEventListener("keydown", (event) => {
      const isLine = event.target instanceof HTMLInputElement;
      if (event.key === "Escape") session.picture.surface.focus();
      else if (event.key === "Enter" && (isLine || event.ctrlKey || event.metaKey) && !event.isComposing) this.focus(true, event.target) || actions.done();
      else return;
      event.preventDefault();
    });
  }

  /**
   * Moves the focus to the first field, and says whether there is one.
   * @param {boolean} isMissing Whether it must be one that is required, and empty.
   * @param {unknown} [after]
   */
  focus(isMissing, after) {
    this.update();
    const all = /** @type {HTMLInputElement[]} */ ([...this.element.querySelectorAll("input, select, textarea")]);
    const wanted = all.slice(all.findIndex((it) => it === after) + 1).find((it) => !it.closest("[hidden]") && (!isMissing || (it.required && !it.value)));
    if (!wanted) return false;
    this.session.shell.showPanel(this);
    wanted.focus();
    if (wanted.type === "text") wanted.select();
    return true;
  }

  update() {
    const { session } = this;
    const { model, declared, active, selection } = session;
    const node = active?.node;
    const slots = node?.slots.map(({ name, children }) => [name, children.length > 0]);
    const signature = JSON.stringify([Boolean(model), session.losses, selection, node?.name, node?.arguments.map(({ name }) => name), slots, declared?.declaration.file]);
    if (signature !== this.#signature) {
      const focused = this.element.contains(document.activeElement) ? /** @type {HTMLInputElement} */ (document.activeElement) : undefined;
      this.#signature = signature;
      if (!model) this.#parts = [];
      else if (selection.length > 1) this.#parts = this.#several();
      else if (declared) this.#parts = declarationForm(session, declared.section, declared.declaration);
      else this.#parts = node ? this.#node(node) : this.#file();
      this.element.replaceChildren(...this.#parts.map((part) => part.element));
      // The arguments of a subtree change while the name of its file is typed.
      const same = focused?.name && /** @type {HTMLInputElement[]} */ ([...this.element.querySelectorAll("input, textarea")]).find(({ name }) => name === focused.name);
      if (focused && session.losses !== this.#losses) {
        // What is typed next must be neither another node's value nor a command of the picture.
        this.element.focus();
      } else if (same && session.isTyped) {
        same.value = focused.value;
        same.focus();
        if (same.value) same.dispatchEvent(new Event("input"));
      } else if (same && session.shape !== this.#shape) {
        // A change from elsewhere has given the node another id.
        same.focus();
        if (focused.selectionStart !== null) same.setSelectionRange(focused.selectionStart, focused.selectionEnd);
      } else if (focused) session.picture.surface.focus();
    }
    [this.#shape, this.#losses] = [session.shape, session.losses];
    this.element.toggleAttribute("disabled", !session.isEditable);
    for (const part of this.#parts) part.update();
  }

  #several() {
    const { session: { selection, shell }, actions } = this;
    return [still(element("h2", "", `${selection.length} nodes`)), still(element("div", "actions", ...actions.several.map((it) => shell.button(it))))];
  }

  /** @param {WrittenNode} node */
  #node(node) {
    const [{ session, actions }, { id }] = [this, node];
    const { shell } = session;
    /** @type {(label: string, place: Place) => HTMLElement} */
    const adder = (label, place) => button("", () => shell.run({ run: () => actions.add(place) }), label);
    const fields = node.arguments.map(({ name }) => argumentField(session, id, name));
    if (node.kind === "empty") return [still(element("h2", "", "A node is missing here")), still(element("div", "actions", adder("Add a node", { replace: id }))), ...fields];
    const doc = session.items.find(({ name, kind }) => name === node.name && kind === node.kind)?.doc ?? "";
    const open = node.slots.filter(({ many, children }) => many || !children.length);
    const adders = open.map(({ name, many }) => adder(many ? "+ Child" : `+ ${name.replace(/^with\./, "")}`, many ? { into: id } : { into: id, slot: name }));
    const isElsewhere = (/** @type {TreeProblem} */ it) => !node.arguments.some(({ name }) => name === it.argument);
    return [
      still(element("h2", "", kindIcon(kindOf(node)), node.name, element("span", "type", node.kind))),
      still(element("p", "doc", ...prose(doc))),
      still(element("div", "actions", ...(node.link ? [shell.button(actions.stepInto)] : []), ...adders, shell.button(actions.change, "Change…"))),
      problemList(session, () => session.model?.problemsOf(id).filter(isElsewhere) ?? []),
      ...fields,
      commentField(session, id, () => session.model?.byId.get(id)?.comment ?? ""),
      still(element("p", "key-hints", ...actions.hinted.map((it) => element("span", "", element("kbd", "", keyLabel(it)), it.title)))),
    ];
  }

  #file() {
    const { session } = this;
    const { shell, document: { path } } = session;
    const includes = element("div", "uses");
    /** @type {(run: () => unknown) => () => void} */
    const safely = (run) => () => shell.run({ run });
    const include = async () => {
      const others = shell.files.filter((it) => ["tree", "part"].includes(it.kind) && it.path !== path);
      const chosen = await pick("Include the declarations of", others.map((it) => ({ label: it.path })));
      if (!chosen) return;
      const written = await session.document.ask("reference", { to: chosen.label });
      await session.edit(`Include ${written}`, { op: "add_include", written });
    };
    const showIncludes = () => fill(includes, session.model?.file.includes, () => [
      element("h3", "", "Included files"),
      ...(session.model?.file.includes ?? []).map(({ written, file }) => element("div", "row",
        button("name", safely(() => shell.open(file)), element("code", "", written)),
        signButton(`Stop including ${written}`, "×", safely(() => session.edit(`Stop including ${written}`, { op: "remove_include", written }))))),
      button("row add", safely(include), "+ Include a file"),
    ]);
    return [
      still(element("h2", "", path)),
      problemList(session, () => session.model?.problemsOf(FILE) ?? []),
      commentField(session, FILE, () => session.model?.file.comment ?? ""),
      { element: includes, update: showIncludes },
    ];
  }
}
