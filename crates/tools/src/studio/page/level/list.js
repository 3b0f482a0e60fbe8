// The panel that lists a level's shapes.

import { button, element, fill } from "../../../view/page/dom.js";
import { addArrowKeys } from "../widgets.js";
import { KINDS, KIND_NAMES } from "./shapes.js";
import { shapeIcon } from "./toolbar.js";

/** Of one kind. The others are found in the picture. */
const MOST_LISTED = 300;

/**
 * @param {LevelEditor} editor
 * @returns {Panel}
 */
export function shapeList(editor) {
  const { shapes } = editor;
  const list = Object.assign(element("div", "list shape-list"), { ariaLabel: "Shapes" });
  addArrowKeys(list);
  const listed = (/** @type {ShapeKind} */ kind) => shapes.byKind[kind].slice(0, MOST_LISTED);
  /** @type {(kind: ShapeKind, id: number, title: string) => HTMLElement} */
  const row = (kind, id, title) => button("row", () => {
    editor.choose("select");
    editor.select([shapes.byKind[kind][id]], undefined, true);
  }, shapeIcon(kind), element("span", "name", title));
  /** @type {Element | undefined} */
  let current;
  return {
    title: "Shapes",
    place: "left",
    element: list,
    update() {
      const titles = KIND_NAMES.map((kind) => listed(kind).map((shape, id) => shapes.titleOf(shape, id)));
      const unlisted = KIND_NAMES.map((kind, index) => shapes.byKind[kind].length - titles[index].length);
      fill(list, [titles, unlisted], () => KIND_NAMES.flatMap((kind, index) => (titles[index].length ? [
        element("h3", "", KINDS[kind].plural),
        ...titles[index].map((title, id) => row(kind, id, title)),
        unlisted[index] ? element("p", "nothing", `and ${unlisted[index]} more`) : "",
      ] : [])));
      const [rows, selected] = [[...list.querySelectorAll(".row")], new Set(editor.selected)];
      KIND_NAMES.flatMap(listed).forEach((shape, index) => (rows[index].ariaCurrent = `${selected.has(shape)}`));
      const first = rows.find((it) => it.ariaCurrent === "true");
      if (first !== current) first?.scrollIntoView({ block: "nearest" });
      current = first;
    },
  };
}
