// The panel with the selected shape's name and numbers.

import { clamp, element, fill, setText } from "../../../view/page/dom.js";
import { labelled, textInput } from "../widgets.js";
import { areaOf, boxOf, distance, edgesOf, fromAbove, rounded } from "./geometry.js";
import { KINDS, isZone } from "./shapes.js";
import { shapeIcon } from "./toolbar.js";

/** The points are listed a page at a time: that of the selected one. */
const PAGE = 100;

/** @param {Shape} shape */
function measures({ kind, points }) {
  const flat = points.map(fromAbove);
  if (kind === "rebirth" || !points.length) return "";
  if (kind === "track") return `A loop of ${rounded(edgesOf(flat).reduce((sum, edge) => sum + distance(...edge), 0), 1)} m`;
  const { left, top, right, bottom } = boxOf(flat);
  return `${rounded(right - left, 2)} × ${rounded(bottom - top, 2)} m, ${rounded(areaOf(flat), 1)} m²`;
}

/**
 * @param {LevelEditor} editor
 * @returns {Panel & {commit(): void, enter(): void}}
 */
export function shapeForm(editor) {
  const { shapes, shell } = editor;
  const form = Object.assign(element("div", "shape-form"), { tabIndex: -1 });
  const [title, size] = [element("span", ""), element("p", "size")];
  /** @type {Map<Element | null, {show(): void, commit(): void}>} */
  const inputs = new Map();
  /** @type {Shape | undefined} The one that the inputs are for. */
  let built;
  let builds = 0;

  /**
   * @param {string} name
   * @param {() => string} read
   * @param {(typed: string) => void} write What it throws is shown, and the input goes back.
   */
  function input(name, read, write) {
    const made = Object.assign(textInput(read()), { ariaLabel: name, readOnly: !editor.isEditable });
    let shown = made.value;
    const show = () => {
      if (shown !== read()) made.value = shown = read();
    };
    const commit = () => {
      const typed = made.value;
      made.value = shown;
      if (typed !== shown) shell.run({ run: () => (write(typed), show()) });
    };
    made.addEventListener("change", commit);
    made.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") made.value = shown;
      if (key === "Escape" || key === "Enter") setTimeout(() => editor.focus());
    });
    inputs.set(made, { show, commit });
    return made;
  }

  /** @type {(shape: Shape, at: number, axis: number) => HTMLElement} */
  const coordinate = (shape, at, axis) => {
    const made = input(`${"xyz"[axis]} of ${KINDS[shape.kind].point} ${at}`, () => `${shape.points[at]?.[axis]}`, (typed) => {
      const value = typed.trim() ? Number(typed.replace(",", ".")) : NaN;
      if (!Number.isFinite(Math.fround(value))) throw new Error(`\`${typed}\` is not a number of metres`);
      editor.change("Set a position", [{ op: "move", shape, at, points: [/** @type {Spot} */ (shape.points[at].with(axis, value))] }]);
    });
    made.addEventListener("focus", () => editor.only === shape && editor.select([shape], at, true));
    return made;
  };

  /** @type {(shape: Shape, first: number) => (Node | string)[]} */
  const fields = (shape, first) => {
    const axes = isZone(shape.kind) ? [0, 2] : [0, 1, 2];
    const rows = shape.points.slice(first, first + PAGE).map((_, index) => (
      element("div", "point", element("span", "", shape.kind === "rebirth" ? "" : `${first + index}`), ...axes.map((axis) => coordinate(shape, first + index, axis)))
    ));
    const rename = (/** @type {string} */ name) => editor.change("Rename the track", [{ op: "rename", shape, name: name.trim() }]);
    const properties = shape.properties.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
    return [
      shape.kind === "track" ? labelled("Name", input("Name", () => shape.name, rename)) : "",
      element("div", "points", element("div", "point", element("span", ""), ...axes.map((axis) => element("span", "", axis === 1 ? "y (up)" : "xyz"[axis]))), ...rows),
      shape.points.length > PAGE ? element("p", "size", `Of ${shape.points.length}. Select another point to list those around it.`) : "",
      properties.length ? element("div", "", element("h3", "", "The game's own properties"), element("dl", "", ...properties)) : "",
    ];
  };

  return {
    title: "Shape",
    place: "right",
    element: form,
    update() {
      const { only, selected, point, isEditable } = editor;
      const first = Math.floor((point ?? 0) / PAGE) * PAGE;
      if (built !== only) [built, builds] = [only, builds + 1];
      fill(form, [builds, only?.points.length, only?.properties, first, isEditable, clamp(selected.length, 0, 2)], () => {
        inputs.clear();
        if (!selected.length) return [element("p", "size", "Select a shape to see its numbers.")];
        const [, addPoint, , duplicate, remove] = editor.actions.edits;
        const buttons = [...(only && only.kind !== "rebirth" ? [addPoint] : []), duplicate, remove].map((command) => shell.button(command));
        return [
          element("div", "", element("h2", "", only ? shapeIcon(only.kind) : "", title), size),
          isEditable ? element("div", "actions", ...buttons) : "",
          ...(only ? fields(only, first) : []),
        ];
      });
      setText(title, only ? `${KINDS[only.kind].title}${only.kind === "track" ? "" : ` ${shapes.idOf(only)}`}` : `${selected.length} shapes`);
      setText(size, only ? measures(only) : "");
      for (const { show } of inputs.values()) show();
      form.querySelectorAll(".point + .point").forEach((row, index) => (row.ariaCurrent = `${first + index === point}`));
    },
    commit: () => inputs.get(document.activeElement)?.commit(),
    enter() {
      shell.showPanel(this);
      const target = /** @type {HTMLInputElement | null} */ (form.querySelector('[aria-current="true"] input') ?? form.querySelector("input"));
      target?.focus();
      target?.select();
    },
  };
}
