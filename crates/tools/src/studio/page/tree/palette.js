// The nodes that can be added, with their docs.

import { button, element, fill, prose } from "../../../view/page/dom.js";
import { fitting, pick } from "../picker.js";
import { addArrowKeys, textInput } from "../widgets.js";
import { watchForDrag } from "./dragging.js";
import { usualPlace } from "./model.js";
import { kindIcon } from "./rows.js";

const GROUPS = ["Composites", "Decorators", "The game's tasks", "Leaves", "Standard tasks", "Branches", "Subtrees"];

/** @param {PaletteItem} item */
function groupOf({ kind, is_standard: isStandard }) {
  return { composite: 0, decorator: 1, task: isStandard ? 4 : 2, leaf: 3, branch: 5 }[kind] ?? 6;
}

/** @param {PaletteItem[]} items */
function entries(items) {
  return items.toSorted((a, b) => groupOf(a) - groupOf(b)).map((item) => ({
    item,
    label: item.name,
    group: GROUPS[groupOf(item)],
    detail: item.kind,
    words: item.doc,
    sign: () => kindIcon(item.kind),
    preview: () => [
      element("code", "usage", item.usage),
      element("p", "", ...prose(item.doc)),
      ...item.ports.map(({ name, type, doc }) => element("p", "port", element("code", "", name), ` ${type}`, element("br", ""), ...prose(doc))),
    ],
  }));
}

/**
 * @param {import("./session.js").TreeSession} session
 * @param {string} title
 * @param {(item: PaletteItem) => boolean} isOffered
 */
export async function pickNode(session, title, isOffered = () => true) {
  return (await pick(title, session.palette().then((items) => entries(items.filter(isOffered)))))?.item;
}

/**
 * The palette as a list to drag from.
 * @param {import("./session.js").TreeSession} session
 * @param {(item: PaletteItem, place: Place) => void} add
 * @returns {Panel}
 */
export function palettePanel(session, add) {
  const search = Object.assign(textInput("", "Search, then drag or click"), { ariaLabel: "Search the palette" });
  const [list, preview] = [element("div", "list"), element("div", "preview")];
  /** @type {unknown} */
  let source;
  const paint = () => fill(list, [session.items, search.value], () => fitting(entries(session.items), search.value.trim()).flatMap((entry, index, all) => {
    const { item } = entry;
    const row = button("row", () => session.active && add(item, usualPlace(session.active)), entry.sign(), element("span", "name", entry.label));
    row.addEventListener("pointerdown", (event) => watchForDrag(event, session.picture, () => ({ describe: () => `Add ${item.name}`, rows: [], drop: (place) => add(item, place) })));
    for (const event of ["pointerenter", "focus"]) row.addEventListener(event, () => preview.replaceChildren(...entry.preview()));
    return search.value || entry.group === all[index - 1]?.group ? [row] : [element("h3", "", entry.group), row];
  }));
  search.addEventListener("input", paint);
  addArrowKeys(list);
  return {
    title: "Palette",
    place: "right",
    element: element("div", "palette", search, list, preview),
    update() {
      if (source === session.model) return;
      source = session.model;
      session.palette().then(paint, () => {});
    },
  };
}
