// Small pieces that several parts of the page are made of.

import { button, element, fill, prose } from "../../view/page/dom.js";

/** @type {Record<FileKind, string>} Paths in a square of 12. */
const FILE_ICONS = {
  tree: "M1 4.5h3v3H1zM8 1h3v3H8zM8 8h3v3H8zM4 6h2M8 2.5H6v7h2",
  part: "M8 1h3v3H8zM8 8h3v3H8zM2 6h4M8 2.5H6v7h2",
  tests: "M1.5 6.5l3 3 6-7",
  scene: "M3 1.5v9l7.5-4.5z",
  map: "M1 2.5l3.3-1 3.4 1 3.3-1v8l-3.3 1-3.4-1-3.3 1zM4.3 1.5v8M7.7 2.5v8",
  tasks: "M1 2.5h10M1 6h10M1 9.5h6",
};

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
export function svg(tag, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** @param {string} outline A path in a square of 12. */
export function icon(outline, className = "") {
  const made = svg("svg", { viewBox: "0 0 12 12", class: `icon ${className}`, "aria-hidden": "true" });
  made.append(svg("path", { d: outline }));
  return made;
}

/** @param {FileKind} kind */
export function fileIcon(kind) {
  return icon(FILE_ICONS[kind], `of-${kind}`);
}

/**
 * A button whose face is a sign, and which therefore needs a name.
 * @param {string} name
 * @param {Node | string} face
 * @param {() => void} action
 */
export function signButton(name, face, action, className = "") {
  return Object.assign(button(className, action, face), { title: name, ariaLabel: name });
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {Runs} runs */
export function styled(runs) {
  /** @type {Record<string, string>} */
  const tags = { code: "code", strong: "b", block: "pre" };
  return runs.map(([style, text]) => (style in tags ? element(tags[style], "", text) : text));
}

/** @param {Problem} problem */
export function problemText({ error, message, help }) {
  const sign = element("i", `severity ${error ? "error" : "warning"}`, error ? "✗" : "!");
  return [sign, element("span", "message", ...prose(message), help ? element("span", "help", " · ", ...prose(help)) : "")];
}

/** @param {string} message One of the server's, which begin in lower case. */
export function sentence(message) {
  return prose(message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : "."));
}

/**
 * A label above its control.
 * @param {string} label
 * @param {...Node} controls
 */
export function labelled(label, ...controls) {
  return element("label", "field", element("span", "", label), ...controls);
}

/** @param {string} value */
export function textInput(value, placeholder = "") {
  return Object.assign(document.createElement("input"), { value, placeholder, spellcheck: false, autocomplete: "off" });
}

/**
 * @param {(string | [string, string])[]} choices Values, or values with their labels.
 * @param {string} [value]
 */
export function dropDown(choices, value) {
  const made = document.createElement("select");
  made.append(...choices.map((it) => (Array.isArray(it) ? new Option(it[1], it[0]) : new Option(it, it))));
  if (value !== undefined) made.value = value;
  return made;
}

/**
 * Makes a list of buttons one stop for Tab, with the arrows moving within it.
 * @param {HTMLElement} list
 */
export function addArrowKeys(list, selector = "button") {
  const items = () => /** @type {HTMLElement[]} */ ([...list.querySelectorAll(selector)]);
  list.tabIndex = 0;
  list.addEventListener("keydown", (event) => {
    const all = items();
    const at = all.findIndex((it) => it.contains(document.activeElement));
    const from = at < 0 ? all.findIndex((it) => it.ariaCurrent === "true") : at;
    const to = { ArrowDown: from + 1, ArrowUp: from - 1, Home: 0, End: all.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    all.at(Math.max(to, -1) % all.length)?.focus();
  });
  new MutationObserver(() => items().forEach((it) => (it.tabIndex = -1))).observe(list, { childList: true });
}

/**
 * As `fill`, for a list that stays scrolled to its end as it grows.
 * @type {(list: HTMLElement, contents: unknown, build: () => Node[]) => void}
 */
export function fillLog(list, contents, build) {
  const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 30;
  fill(list, contents, build);
  if (isAtEnd) list.scrollTop = list.scrollHeight;
}
