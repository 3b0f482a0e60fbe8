// The list of completions under a cursor.

import { clamp, element } from "../../view/page/dom.js";
import { keyName } from "./keys.js";
import { styled } from "./widgets.js";

/** @typedef {{label: string, kind: string, detail: string, doc: Runs, accept: () => void}} Offer */

const MOST_SHOWN = 80;

export class Suggestions {
  /** @type {Offer[]} */
  offers = [];
  /** -1 while Enter should still do what it does without the list. */
  at = 0;
  list = Object.assign(element("div", "options"), { role: "listbox", ariaLabel: "Completions" });
  help = element("div", "help-text");
  element = element("div", "suggestions", this.list, this.help);

  /** @param {HTMLElement} input It keeps the focus, and its keys work the list. */
  constructor(input) {
    this.input = input;
    this.element.addEventListener("pointerdown", (event) => event.preventDefault());
    input.addEventListener("blur", () => this.hide());
    input.addEventListener("keydown", (event) => {
      if (!this.isOpen || !this.#press(keyName(event))) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    });
  }

  get isOpen() {
    return this.element.isConnected;
  }

  /**
   * @param {Offer[]} offers
   * @param {{left: number, top: number, bottom: number}} cursor In the window.
   * @param {boolean} choosesFirst
   */
  show(offers, cursor, choosesFirst) {
    if (!offers.length) return this.hide();
    this.offers = offers.slice(0, MOST_SHOWN);
    this.list.replaceChildren(...this.offers.map(({ label, kind, detail }, index) => {
      const row = element("div", "option", element("span", `name colour-${kind}`, label), element("span", "detail", detail));
      row.addEventListener("click", () => this.#accept(index));
      return Object.assign(row, { role: "option" });
    }));
    (this.input.closest("dialog") ?? document.body).append(this.element);
    const isBelow = innerHeight - cursor.bottom > Math.min(280, cursor.top);
    Object.assign(this.element.style, {
      left: `${clamp(cursor.left, 0, innerWidth - this.element.offsetWidth - 6)}px`,
      top: isBelow ? `${cursor.bottom + 2}px` : "",
      bottom: isBelow ? "" : `${innerHeight - cursor.top + 2}px`,
      flexDirection: isBelow ? "column" : "column-reverse",
    });
    this.#highlight(choosesFirst ? 0 : -1);
  }

  hide() {
    this.element.remove();
  }

  /** @param {string} key */
  #press(key) {
    const count = this.offers.length;
    if (key === "ArrowDown") this.#highlight((this.at + 1) % count);
    else if (key === "ArrowUp") this.#highlight((Math.max(this.at, 0) + count - 1) % count);
    else if ((key === "Enter" || key === "Tab") && this.at >= 0) this.#accept(this.at);
    else if (key === "Escape") this.hide();
    else return false;
    return true;
  }

  /** @param {number} at */
  #highlight(at) {
    this.at = at;
    [...this.list.children].forEach((row, index) => (row.ariaSelected = `${index === at}`));
    this.list.children[Math.max(at, 0)].scrollIntoView({ block: "nearest" });
    this.help.replaceChildren(...styled(this.offers[at]?.doc ?? []));
  }

  /** @param {number} index */
  #accept(index) {
    this.hide();
    this.offers[index].accept();
  }
}

/**
 * Completes what is typed in a field, and on ↓ or Ctrl+Space.
 * @param {HTMLInputElement} input
 * @param {object} source
 * @param {() => boolean} source.isExpression In an expression, only a name opens the list unasked.
 * @param {(typed: {value: string, cursor: number, isAsked: boolean}, isWanted: () => boolean) => Promise<FieldSuggestion[]>} source.find
 * @param {() => void} source.accepted
 * @returns {() => void} Opens the list, as typing does.
 */
export function addCompletion(input, { isExpression, find, accepted }) {
  const suggestions = new Suggestions(input);
  let asked = 0;
  /** @param {boolean} isAsked */
  async function suggest(isAsked) {
    const [turn, value, cursor] = [++asked, input.value, input.selectionStart ?? 0];
    const isWanted = () => turn === asked && input.matches(":focus");
    suggestions.hide();
    const word = /\w*$/.exec(value.slice(0, cursor))?.[0] ?? "";
    if (!isAsked && isExpression() && value && !/^[a-z_]/i.test(word)) return;
    const all = await find({ value, cursor, isAsked }, isWanted).catch(() => []);
    if (!isWanted() || (!isAsked && all.some(({ from, to, text }) => value.slice(from, to) === text))) return;
    suggestions.show(all.map((it) => ({
      ...it,
      accept() {
        input.value = value.slice(0, it.from) + it.text + value.slice(it.to);
        input.setSelectionRange(it.cursor, it.cursor);
        accepted();
      },
    })), input.getBoundingClientRect(), isAsked || value !== "");
  }
  input.addEventListener("input", () => suggest(false));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      asked++;
      suggestions.hide();
    } else if (event.key === "ArrowDown" || (event.key === " " && event.ctrlKey)) {
      event.preventDefault();
      suggest(true);
    }
  });
  return () => suggest(false);
}
