// Moving about a tree by keyboard, and searching it.

import { element } from "../../../view/page/dom.js";
import { icon, textInput } from "../widgets.js";
import { isStacked, stackTop } from "./model.js";

/** @typedef {import("./model.js").Row} Row */
/** @typedef {import("./session.js").TreeSession} TreeSession */

/** @param {Row} row The last row of its stack. */
export function stackBottom(row) {
  while (isStacked(row)) row = row.children[0];
  return row;
}

/**
 * The row above or below: in the stack, or of a sibling, or else of the nearest ancestor that has one.
 * @param {TreeSession} session
 * @param {Row} row
 * @param {number} step
 * @returns {Row | undefined}
 */
function neighbour({ model }, row, step) {
  if (step > 0 && isStacked(row)) return row.children[0];
  if (step < 0 && row.parent && isStacked(row.parent)) return row.parent;
  for (let /** @type {Row | undefined} */ from = row; from; from = from.parent) {
    const siblings = from.parent?.children ?? model?.roots ?? [];
    const next = siblings[siblings.indexOf(from) + step];
    if (next) return step < 0 ? stackBottom(next) : next;
    if (step < 0) return from.parent;
  }
  return undefined;
}

/**
 * @param {TreeSession} session
 * @returns {Command[]}
 */
export function navigationCommands(session) {
  const { picture } = session;
  const top = () => session.model?.roots[0].children[0] ?? session.model?.roots[0];
  /** @type {(find: (row: Row) => Row | undefined, isAdded?: boolean) => () => void} */
  const go = (find, isAdded = false) => () => {
    const found = session.active ? find(session.active) : top();
    if (found) session.select(found.id, isAdded);
  };
  /** @param {number} step */
  const extend = (step) => go((row) => {
    const top = stackTop(row);
    const next = top.parent?.children[top.parent.children.indexOf(top) + step];
    if (next) session.selection = session.selection.includes(next.id) ? session.selection.filter((id) => id !== row.id) : session.selection.map((id) => (id === row.id ? top.id : id));
    return next;
  }, true);
  const forks = () => session.model?.rows.filter((row) => row.children.length && !isStacked(row)) ?? [];
  const toggle = () => {
    const row = session.active && stackBottom(session.active);
    if (row?.children.length) session.fold([row], !picture.folded.has(row.id));
  };
  return [
    { title: "Select the node below", keys: ["ArrowDown"], run: go((row) => neighbour(session, row, 1)) },
    { title: "Select the node above", keys: ["ArrowUp"], run: go((row) => neighbour(session, row, -1)) },
    { title: "Select the parent", keys: ["ArrowLeft"], run: go((row) => stackTop(row).parent) },
    { title: "Select the first child", keys: ["ArrowRight"], run: go((row) => stackBottom(row).children[0]) },
    { title: "Select the root", keys: ["Home"], run: go(top) },
    { title: "Select the next sibling too", keys: ["Shift+ArrowDown"], run: extend(1) },
    { title: "Select the previous sibling too", keys: ["Shift+ArrowUp"], run: extend(-1) },
    { title: "Fold or unfold", keys: ["F", "Space"], run: toggle },
    { title: "Fold all", keys: ["Shift+F"], run: () => session.fold(forks().filter((row) => stackTop(row) !== top()), true) },
    { title: "Unfold all", keys: ["Shift+U"], run: () => session.fold(forks(), false) },
    { title: "Zoom in", keys: ["+", "="], run: () => picture.zoom(1.25) },
    { title: "Zoom out", keys: ["-"], run: () => picture.zoom(0.8) },
    { title: "Show the whole tree", keys: ["0"], run: () => picture.fit() },
  ].map((command) => ({ ...command, within: picture.surface }));
}

/**
 * @param {Shell} shell
 * @param {Command[]} navigation
 */
export function cornerButtons(shell, navigation) {
  const corner = navigation.filter(({ title }) => /^(Zoom|Show the whole|Fold all|Unfold all)/.test(title));
  const faces = [icon("M3 1.5l3 3 3-3M3 10.5l3-3 3 3"), icon("M3 4.5l3-3 3 3M3 7.5l3 3 3-3"), "+", "−", icon("M1 4V1h3M8 1h3v3M11 8v3H8M4 11H1V8")];
  return element("div", "corner", ...corner.map((command, index) => shell.button(command, faces[index])));
}

export class Search {
  input = Object.assign(textInput("", "Search"), { type: "search", ariaLabel: "Search the tree" });
  count = Object.assign(element("span", "found"), { role: "status" });
  element = element("div", "search", this.input, this.count);
  /** @type {Row[]} */
  #found = [];
  /** @type {unknown[]} */
  #searched = [];

  /** @param {TreeSession} session */
  constructor(session) {
    this.session = session;
    this.input.addEventListener("input", () => this.#go(0));
    this.input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.#go(event.shiftKey ? -1 : 1);
      if (event.key !== "Escape") return;
      this.input.value = "";
      session.picture.surface.focus();
      session.shell.changed();
    });
  }

  update() {
    const [{ model, picture, active }, wanted] = [this.session, this.input.value.trim().toLowerCase()];
    if (this.#searched[0] !== model || this.#searched[1] !== wanted) {
      this.#searched = [model, wanted];
      const fits = (/** @type {Row} */ row) => `${row.role} ${row.name} ${row.node?.summary ?? ""} ${row.comment}`.toLowerCase().includes(wanted);
      this.#found = wanted && model ? model.rows.filter(fits) : [];
      picture.classes.found = new Set(this.#found.map(({ id }) => id));
    }
    const at = this.#found.findIndex((row) => row === active) + 1;
    this.count.textContent = wanted ? `${at ? `${at}/` : ""}${this.#found.length}` : "";
  }

  /** @param {number} step */
  #go(step) {
    this.update();
    const at = this.#found.findIndex((row) => row === this.session.active);
    const next = this.#found.at(at < 0 ? 0 : (at + step) % this.#found.length);
    if (next) this.session.select(next.id);
    this.session.shell.changed();
  }
}
