// What the level editor does by keyboard, by menu and by button.

import { edgesOf, fromAbove, middleOf, shifted } from "./geometry.js";
import { KINDS } from "./shapes.js";

/** @type {[ShapeKind | "select", string, string][]} Each with its key and its command's title. */
export const TOOLS = [
  ["select", "V", "Select and move"],
  ["floor", "F", "Draw floors"],
  ["blocked", "B", "Draw blocked zones"],
  ["track", "T", "Draw tracks"],
  ["rebirth", "R", "Place rebirth points"],
];
/** @type {[string, Point][]} */
const DIRECTIONS = [["Left", [-1, 0]], ["Right", [1, 0]], ["Up", [0, -1]], ["Down", [0, 1]]];
/** How far an arrow moves without snapping, in metres. */
const FREE_STEP = 0.1;
/** A longer pause between arrows begins a new step of undo. */
const PAUSE_MS = 1000;

/** @param {LevelEditor} editor */
export function levelCommands(editor) {
  const { shapes, canvas: within } = editor;
  const isDrawing = () => editor.tool !== "select";
  const canEdit = () => editor.isEditable && editor.selected.length > 0;
  /** @type {(title: string, keys: string[], isEnabled: () => boolean, run: () => unknown) => Command} */
  const command = (title, keys, isEnabled, run) => ({ title, keys, isEnabled, run, within });

  const nudging = { merge: "", time: -Infinity, selected: editor.selected[0], point: editor.point };
  /** @param {Point} by In steps of the grid. */
  const nudge = ([right, down]) => {
    const { selected, point, cursor } = editor;
    const step = editor.step || FREE_STEP;
    if (isDrawing() && cursor) {
      editor.cursor = editor.snapped([cursor[0] + right * step, cursor[1] + down * step]);
      editor.bringIntoView([editor.cursor]);
      return editor.redraw();
    }
    const goesOn = performance.now() - nudging.time < PAUSE_MS && nudging.selected === selected[0] && nudging.point === point;
    Object.assign(nudging, { merge: goesOn ? nudging.merge : `${Math.random()}`, time: performance.now(), selected: selected[0], point });
    const moved = (/** @type {Shape} */ { points }) => (point === undefined ? points : [points[point]]).map((it) => shifted(it, [right * step, down * step]));
    editor.change("Move", selected.map((shape) => ({ op: "move", shape, at: point ?? 0, points: moved(shape) })), nudging.merge);
    editor.select(selected, point, true);
  };
  const arrows = DIRECTIONS.flatMap(([name, [right, down]]) => [1, 5].map((steps) => command(
    `Move ${name.toLowerCase()}${steps > 1 ? ` by ${steps} steps` : ""}`,
    [`${steps > 1 ? "Shift+" : ""}Arrow${name}`],
    () => isDrawing() || canEdit(),
    () => nudge([right * steps, down * steps]),
  )));

  /** @type {(at: number, by: number, count: number) => number} From -1, it goes to either end. */
  const turned = (at, by, count) => (at < 0 && by < 0 ? count - 1 : (at + by + count) % count);
  /** @param {number} by */
  const nextShape = (by) => {
    const { all } = shapes;
    editor.choose("select");
    editor.select([all[turned(all.indexOf(editor.selected[0]), by, all.length)]], undefined, true);
  };
  /** @param {number} by */
  const nextPoint = (by) => {
    editor.choose("select");
    editor.select(editor.selected, turned(editor.point ?? -1, by, editor.selected[0].points.length), true);
  };
  const hasShapes = () => shapes.all.length > 0;
  const hasPoints = () => Boolean(editor.only?.points.length);

  const escape = () => {
    const isDragging = editor.cancelDrag();
    if (editor.drawn.length) editor.drawn = [];
    else if (isDragging) return;
    else if (isDrawing()) editor.choose("select");
    else editor.select(editor.point === undefined ? [] : editor.selected);
    editor.shell.changed();
  };

  const addPoint = command("Add a point", ["E", "Insert"], () => canEdit() && Boolean(editor.only) && editor.only?.kind !== "rebirth", () => {
    const [shape] = editor.selected;
    const at = editor.point ?? shape.points.length - 1;
    const [[x, y, z], edge] = [shape.points[at] ?? [0, 0, 0], edgesOf(shape.points.map(fromAbove))[at]];
    const middle = editor.snapped(edge ? middleOf(edge) : [x + (editor.step || 1), z], true);
    editor.change(`Add a ${KINDS[shape.kind].point}`, [{ op: "insert_point", shape, at: at + 1, point: [middle[0], y, middle[1]] }]);
    editor.select([shape], at + 1, true);
  });
  const removePoint = command("Delete the point", ["Delete", "Backspace"], () => canEdit() && editor.point !== undefined, () => {
    const [[shape], at] = [editor.selected, editor.point ?? 0];
    const { fewest, point, title } = KINDS[shape.kind];
    if (shape.points.length <= fewest) throw new Error(`a ${title.toLowerCase()} needs at least ${fewest === 1 ? `one ${point}` : `${fewest} ${point}s`}`);
    editor.change(`Delete a ${point}`, [{ op: "remove_point", shape, at }]);
    editor.select([shape], Math.max(at - 1, 0));
  });
  const remove = command("Delete", ["Delete", "Backspace"], canEdit, () => {
    editor.change(`Delete ${editor.only ? shapes.titleOf(editor.only) : "shapes"}`, editor.selected.map((shape) => ({ op: "remove", shape })));
    editor.select([]);
  });
  const duplicate = command("Duplicate", ["Mod+D"], canEdit, () => {
    const [by, names] = [editor.step || 1, shapes.byKind.track.map(({ name }) => name)];
    const copies = editor.selected.map(({ kind, name, points }) => {
      const copy = { kind, name: kind === "track" ? shapes.freeName(name, names) : "", points: points.map((it) => shifted(it, [by, by])), properties: [], ranges: [] };
      names.push(copy.name);
      return copy;
    });
    editor.change("Duplicate", copies.map((shape) => ({ op: "add", shape })));
    editor.choose("select");
    editor.select(copies, undefined, true);
  });

  // Of the commands that share a key, the first that is enabled has it.
  return {
    drawing: [
      command("Place a point", ["Space"], isDrawing, () => editor.cursor && editor.place(editor.cursor)),
      command("Finish the shape", ["Enter"], () => editor.drawn.length > 0, () => editor.finish()),
      command("Take the last point back", ["Backspace", "Delete"], () => editor.drawn.length > 0, () => (editor.drawn.pop(), editor.shell.changed())),
      command("Cancel, or select less", ["Escape"], () => true, escape),
    ],
    edits: [
      command("Edit the name or the numbers", ["Enter", "F2"], () => Boolean(editor.only) && canEdit(), () => editor.form.enter()),
      addPoint, removePoint, duplicate, remove,
    ],
    tools: TOOLS.map(([tool, key, title]) => command(title, [key], () => tool === "select" || editor.isEditable, () => editor.choose(tool))),
    selecting: [
      command("Select the next shape", ["N", "PageDown"], hasShapes, () => nextShape(1)),
      command("Select the previous shape", ["Shift+N", "PageUp"], hasShapes, () => nextShape(-1)),
      command("Select the next point", ["P"], hasPoints, () => nextPoint(1)),
      command("Select the previous point", ["Shift+P"], hasPoints, () => nextPoint(-1)),
      command("Select all", ["Mod+A"], hasShapes, () => (editor.choose("select"), editor.select(shapes.all))),
    ],
    fit: command("Fit the level in view", ["0"], () => true, () => editor.fit()),
    zooms: [command("Zoom in", ["+", "="], () => true, () => editor.zoom(1.25)), command("Zoom out", ["-"], () => true, () => editor.zoom(0.8))],
    arrows,
  };
}
