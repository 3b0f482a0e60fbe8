// The bar above the level, and the line of advice below it.

import { element } from "../../../view/page/dom.js";
import { dropDown, icon } from "../widgets.js";
import { TOOLS } from "./commands.js";
import { KINDS, isZone } from "./shapes.js";

/** @type {Record<ShapeKind | "select", [string, string]>} A word, and a path in a square of 12. */
const FACES = {
  select: ["Select", "M2.5 1v9l2.4-2.3L6.5 11l1.6-.8-1.5-3.1H10z"],
  floor: ["Floor", "M1.5 1.5h9v9h-9z"],
  blocked: ["Blocked", "M1.5 1.5h9v9h-9zM1.5 6L6 1.5M1.5 10.5l9-9M6 10.5L10.5 6"],
  track: ["Track", "M2 9.5L4.5 2.5l5.5 2-2 5z"],
  rebirth: ["Rebirth", "M6 1l5 5-5 5-5-5z"],
};
const STEPS = [0.1, 0.25, 0.5, 1, 2, 5];

/** @param {ShapeKind | "select"} kind */
export function shapeIcon(kind) {
  return icon(FACES[kind][1], `of-${kind}`);
}

/** @param {LevelEditor} editor */
export function toolbar(editor) {
  const { shell, actions } = editor;
  const buttons = TOOLS.map(([tool], index) => shell.button(actions.tools[index], element("span", "", shapeIcon(tool), FACES[tool][0])));
  const grid = dropDown([["0", "No snapping"], ...STEPS.map((step) => /** @type {[string, string]} */ ([`${step}`, `Grid ${step} m`]))]);
  Object.assign(grid, { ariaLabel: "Snap to the grid", title: "Hold Alt to leave the grid" });
  grid.addEventListener("change", () => {
    editor.step = Number(grid.value);
    localStorage.setItem("grid", grid.value);
    shell.changed();
  });
  const [tools, note] = [element("div", "switch", ...buttons), element("span", "note")];
  return {
    element: element("div", "tools level-tools", tools, grid, note, shell.button(actions.fit, "Fit")),
    update() {
      buttons.forEach((made, index) => (made.ariaPressed = `${TOOLS[index][0] === editor.tool}`));
      grid.value = `${editor.step}`;
      tools.hidden = grid.hidden = editor.shapes.isFromTiled;
      note.textContent = editor.shapes.isFromTiled ? "A Tiled map is shown here, and edited in Tiled." : "";
    },
  };
}

/**
 * What is selected, or what can be done next.
 * @param {LevelEditor} editor
 */
export function hint({ tool, drawn, only, point, selected, shapes, isEditable }) {
  if (tool === "rebirth") return "Click to place a point, or use the arrows and Space.";
  if (drawn.length) return tool !== "select" && isZone(tool) && drawn.length < 3 ? "Add corners, or press Enter after two for a rectangle." : "Enter or a double click finishes. Esc cancels.";
  if (tool === "track") return "Click each waypoint, or use the arrows and Space.";
  if (tool !== "select") return "Drag a rectangle or click each corner. The arrows and Space work too.";
  if (selected.length > 1) return `${selected.length} shapes${isEditable ? ": drag them, or use the arrows." : ""}`;
  if (!only) return "Click a shape, or press N. Shift selects several. Drag to pan.";
  const what = shapes.titleOf(only) + (point === undefined ? "" : `, ${KINDS[only.kind].point} ${point}`);
  if (!isEditable) return what;
  return only.kind === "rebirth" || point !== undefined ? `${what}: drag it, or use the arrows.` : `${what}: drag any part. P selects a point, and E adds one.`;
}
