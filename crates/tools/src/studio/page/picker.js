// Choosing from a list by typing.

import { element } from "../../view/page/dom.js";
import { modal } from "./dialogs.js";
import { holdingKeys } from "./typeahead.js";
import { textInput } from "./widgets.js";

/**
 * @typedef {object} Pickable
 * @property {string} label
 * @property {string} [detail]
 * @property {string} [group] Its heading while nothing is typed.
 * @property {string} [words] More that a search looks at.
 * @property {() => Node} [sign]
 * @property {() => (Node | string)[]} [preview]
 */

const MOST_SHOWN = 200;

/**
 * How well what is typed fits a label: the lower the better, and Infinity for not at all.
 * @param {string} typed
 * @param {string} label
 */
export function fit(typed, label, words = "") {
  const [wanted, name] = [typed.toLowerCase(), label.toLowerCase()];
  let from = 0;
  const hasLetters = () => [...wanted].every((letter) => (from = name.indexOf(letter, from) + 1));
  const tests = [() => name === wanted, () => name.startsWith(wanted), () => name.includes(wanted), hasLetters, () => words.toLowerCase().includes(wanted)];
  const rank = tests.findIndex((test) => test());
  return rank < 0 ? Infinity : rank;
}

/**
 * The items that fit, the best first.
 * @template {{label: string, words?: string}} T
 * @param {T[]} items
 * @param {string} typed
 */
export function fitting(items, typed) {
  const ranked = items.map((item) => ({ item, rank: typed ? fit(typed, item.label, item.words) : 0 }));
  return ranked.filter(({ rank }) => rank < Infinity).sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/**
 * Opens at once, so that no key is lost while the items are on their way.
 * @template {Pickable} T
 * @param {string} title
 * @param {T[] | Promise<T[]>} coming
 * @returns {Promise<T | undefined>}
 */
export function pick(title, coming) {
  const input = Object.assign(textInput("", title), { role: "combobox", ariaLabel: title, ariaExpanded: "true" });
  const list = Object.assign(element("div", "options"), { role: "listbox", id: "picker-options", tabIndex: -1 });
  const preview = Object.assign(element("div", "preview"), { tabIndex: -1 });
  input.setAttribute("aria-controls", list.id);
  const dialog = modal("picker", title, input, element("div", "columns", list, preview));
  /** @type {T[]} */
  let items = [];
  let shown = items;
  /** @type {HTMLElement[]} */
  let rows = [];
  let at = 0;

  return new Promise((resolve, reject) => {
    /** @param {number} index */
    const highlight = (index) => {
      rows[at]?.setAttribute("aria-selected", "false");
      at = index;
      rows[at]?.setAttribute("aria-selected", "true");
      rows[at]?.scrollIntoView({ block: "nearest" });
      input.setAttribute("aria-activedescendant", rows[at]?.id ?? "");
      preview.replaceChildren(...(shown[at]?.preview?.() ?? []));
    };
    const accept = () => {
      if (!shown[at]) return;
      resolve(shown[at]);
      dialog.close();
    };
    const search = () => {
      const typed = input.value.trim();
      shown = fitting(items, typed).slice(0, MOST_SHOWN);
      rows = shown.map((item, index) => {
        const row = element("div", "option", item.sign?.() ?? "", element("span", "name", item.label), element("span", "detail", item.detail ?? ""));
        row.addEventListener("pointermove", () => at !== index && highlight(index));
        row.addEventListener("click", () => (highlight(index), accept()));
        return Object.assign(row, { role: "option", id: `option-${index}` });
      });
      /** @type {(index: number) => Node[]} */
      const heading = (index) => (!typed && shown[index].group !== shown[index - 1]?.group ? [element("h3", "", shown[index].group ?? "")] : []);
      list.replaceChildren(...rows.flatMap((row, index) => [...heading(index), row]));
      if (!rows.length) list.append(element("p", "nothing", "Nothing fits."));
      highlight(0);
    };
    const ready = Promise.resolve(coming).then((all) => {
      items = all;
      dialog.classList.toggle("with-preview", all.some((item) => item.preview));
      search();
    }, (error) => (reject(error), dialog.close()));
    input.addEventListener("input", search);
    input.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) highlight((at + step + shown.length) % shown.length || 0);
      else if (event.key === "Enter") holdingKeys(() => ready.then(accept));
      else return;
      event.preventDefault();
    });
    dialog.addEventListener("close", () => resolve(undefined));
  });
}
