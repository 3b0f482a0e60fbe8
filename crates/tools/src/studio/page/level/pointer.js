// What clicks and drags do. A drag that edits nothing is left to the camera.

import { CLICK_SLACK } from "../../../view/page/camera.js";
import { menu } from "../dialogs.js";
import { REACH, boxOf, distance, edgesOf, fromAbove, hitAt, shifted } from "./geometry.js";
import { KINDS, isZone } from "./shapes.js";

/**
 * @typedef {object} Drag
 * @property {(to: Point, isFree: boolean) => void} move
 * @property {() => void} drop
 */

/**
 * @param {LevelEditor} editor
 * @returns {() => boolean} Cancels the drag, and says whether there was one.
 */
export function followPointer(editor) {
  const { canvas } = editor;
  /** @type {{x: number, y: number, loads: number, dragged: [Shape, string][], hasMoved: boolean, drag?: Drag, click(): void} | undefined} */
  let press;
  const placeOf = (/** @type {MouseEvent} */ event) => editor.inMetres(event.offsetX, event.offsetY);
  const hitOf = (/** @type {MouseEvent} */ event) => hitAt(editor.shapes.all, editor.isEditable ? editor.only : undefined, placeOf(event), editor.camera.scale);
  /** @param {MouseEvent} event A point that is being drawn pulls more than the grid. */
  const cursorOf = (event) => (
    [editor.drawn.at(0), editor.drawn.at(-1)].find((it) => it && distance(it, placeOf(event)) * editor.camera.scale < REACH)
    ?? editor.snapped(placeOf(event), event.altKey)
  );
  const cancel = () => {
    const hadDrag = Boolean(press?.drag && press.hasMoved);
    if (press?.drag) press = { ...press, hasMoved: true, drag: { move() {}, drop() {} } };
    [editor.dragged, editor.band] = [new Map(), undefined];
    editor.redraw();
    return hadDrag;
  };
  /** A drag outlasts a change on disk or in another tab, unless that touches its own shapes. */
  const checkShapes = () => {
    const { shapes, shell } = editor;
    if (!press || press.loads === shapes.loads) return;
    const isTouched = !editor.isEditable || press.dragged.some(([shape, points]) => shapes.idOf(shape) < 0 || `${shape.points}` !== points);
    press.loads = shapes.loads;
    if (isTouched && cancel()) shell.say("What you were dragging has been changed elsewhere, so drag it again", true);
  };

  canvas.addEventListener("pointerdown", (event) => {
    editor.focus();
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    const hit = editor.tool === "select" ? hitOf(event) : undefined;
    const gesture = editor.tool === "select" ? selecting(editor, hit, placeOf(event), event.shiftKey) : drawing(editor, cursorOf(event));
    const dragged = !hit || event.shiftKey ? [] : editor.selected.includes(hit.shape) ? editor.selected : [hit.shape];
    press = { x: event.offsetX, y: event.offsetY, loads: editor.shapes.loads, dragged: dragged.map((it) => [it, `${it.points}`]), hasMoved: false, ...gesture };
  });
  canvas.addEventListener("pointermove", (event) => {
    editor.cursor = cursorOf(event);
    if (press) {
      press.hasMoved ||= Math.hypot(event.offsetX - press.x, event.offsetY - press.y) >= CLICK_SLACK;
      checkShapes();
      if (press.drag) event.stopImmediatePropagation();
      if (press.hasMoved) press.drag?.move(placeOf(event), event.altKey);
    } else {
      editor.hovered = editor.tool === "select" ? hitOf(event) : undefined;
      canvas.style.cursor = pointerShape(editor);
    }
    editor.redraw();
  });
  canvas.addEventListener("pointerup", () => {
    checkShapes();
    if (press?.hasMoved) press.drag?.drop();
    else press?.click();
    press = undefined;
    cancel();
  });
  canvas.addEventListener("pointercancel", () => ((press = undefined), cancel()));
  canvas.addEventListener("pointerleave", () => {
    editor.hovered = undefined;
    if (editor.tool === "select") editor.cursor = undefined;
    editor.redraw();
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (editor.drawn.length) return editor.finish();
    const hit = event.button === 2 ? hitOf(event) : undefined;
    if (hit && (editor.only || !editor.selected.includes(hit.shape))) editor.select([hit.shape], hit.part === "point" ? hit.at : undefined);
    const { edits, tools, fit } = editor.actions;
    menu(event.clientX, event.clientY, [edits, tools, [fit]], (command) => editor.shell.run(command));
  });
  return cancel;
}

/** @param {LevelEditor} editor */
function pointerShape(editor) {
  const { tool, hovered } = editor;
  if (tool !== "select") return "crosshair";
  if (!hovered || !editor.isEditable || !isDraggable(editor, hovered)) return "";
  if (hovered.part === "middle") return "copy";
  const [right, down] = (hovered.part === "edge" && sideOf(editor, hovered)) || [1, 1];
  return right && down ? "move" : right ? "ew-resize" : "ns-resize";
}

/**
 * Floors fill the view, so dragging one pans until it is selected.
 * @param {LevelEditor} editor
 * @param {Hit} hit
 */
function isDraggable(editor, { shape }) {
  return shape.kind !== "floor" || editor.selected.includes(shape);
}

/**
 * The axes along which an edge moves, if it moves alone: one that runs along an axis keeps its length.
 * @param {LevelEditor} editor
 * @param {Hit} hit
 * @returns {Point | undefined}
 */
function sideOf(editor, { shape, at }) {
  if (!isZone(shape.kind) || editor.only !== shape) return undefined;
  const edge = edgesOf(shape.points.map(fromAbove)).at(at);
  return edge && [Number(edge[0][1] !== edge[1][1]), Number(edge[0][0] !== edge[1][0])];
}

/**
 * @param {LevelEditor} editor
 * @param {Point} from
 */
function drawing(editor, from) {
  /** @type {Drag} */
  const drag = {
    move: () => (editor.drawn = [from]),
    drop() {
      const to = editor.cursor ?? from;
      editor.drawn = to[0] === from[0] || to[1] === from[1] ? [] : [from, to];
      editor.finish();
    },
  };
  const isRectangle = editor.tool !== "select" && isZone(editor.tool) && !editor.drawn.length;
  return { click: () => editor.place(from), drag: isRectangle ? drag : undefined };
}

/**
 * @param {LevelEditor} editor
 * @param {Hit | undefined} hit
 * @param {Point} from
 * @param {boolean} adds Whether Shift is held.
 * @returns {{click(): void, drag?: Drag}}
 */
function selecting(editor, hit, from, adds) {
  const { selected } = editor;
  if (adds) {
    const toggled = (/** @type {Shape} */ shape) => (selected.includes(shape) ? selected.filter((it) => it !== shape) : [...selected, shape]);
    return { click: () => hit && editor.select(toggled(hit.shape)), drag: banding(editor, from) };
  }
  if (!hit) return { click: () => editor.select([]) };
  if (hit.part === "middle") return inserting(editor, hit, from);
  const click = () => editor.select([hit.shape], hit.part === "point" ? hit.at : undefined);
  return { click, drag: editor.isEditable && isDraggable(editor, hit) ? moving(editor, hit, from) : undefined };
}

/**
 * @param {LevelEditor} editor
 * @param {Point} from
 * @returns {Drag}
 */
function banding(editor, from) {
  return {
    move: (to) => (editor.band = [from, to]),
    drop() {
      const { left, top, right, bottom } = boxOf(editor.band ?? []);
      const isIn = (/** @type {Spot} */ [x, , z]) => left <= x && x <= right && top <= z && z <= bottom;
      editor.select([...new Set([...editor.selected, ...editor.shapes.all.filter(({ points }) => points.length && points.every(isIn))])]);
    },
  };
}

/**
 * @param {LevelEditor} editor
 * @param {Hit} hit
 * @param {Point} from
 */
function inserting(editor, { shape, at }, from) {
  /** @type {Spot} */
  let point;
  /** @type {Drag["move"]} */
  const aim = (to, isFree) => {
    const [x, z] = editor.snapped(to, isFree);
    point = [x, shape.points[at][1], z];
  };
  const drop = () => {
    editor.change(`Add a ${KINDS[shape.kind].point}`, [{ op: "insert_point", shape, at: at + 1, point }]);
    editor.select([shape], at + 1);
  };
  /** @type {Drag["move"]} */
  const move = (to, isFree) => {
    aim(to, isFree);
    editor.dragged.set(shape, shape.points.toSpliced(at + 1, 0, point));
  };
  return { click: () => (aim(from, false), drop()), drag: { move, drop } };
}

/**
 * A point, a side of a zone, or whole shapes. The point that is nearest to the press lands on the grid.
 * @param {LevelEditor} editor
 * @param {Hit} hit
 * @param {Point} from
 * @returns {Drag}
 */
function moving(editor, hit, from) {
  const { shape, part, at } = hit;
  const shapes = editor.selected.includes(shape) ? editor.selected : [shape];
  const isPoint = part === "point" && shapes.length === 1;
  const side = part === "edge" ? sideOf(editor, hit) : undefined;
  const own = isPoint ? [at] : side && [at, (at + 1) % shape.points.length];
  const points = shape.points.map(fromAbove).filter((_, index) => own?.includes(index) ?? true);
  const anchor = points.reduce((a, b) => (distance(a, from) <= distance(b, from) ? a : b));
  /** @type {Point} */
  let by = [0, 0];
  return {
    move(to, isFree) {
      if (editor.selected !== shapes || editor.point !== (isPoint ? at : undefined)) editor.select(shapes, isPoint ? at : undefined);
      const landing = editor.snapped([anchor[0] + to[0] - from[0], anchor[1] + to[1] - from[1]], isFree);
      by = [(landing[0] - anchor[0]) * (side?.[0] ?? 1), (landing[1] - anchor[1]) * (side?.[1] ?? 1)];
      for (const it of shapes) editor.dragged.set(it, it.points.map((point, index) => (own?.includes(index) ?? true ? shifted(point, by) : point)));
    },
    drop() {
      const what = shapes.length > 1 ? "shapes" : isPoint ? `a ${KINDS[shape.kind].point}` : side ? "a side" : editor.shapes.titleOf(shape);
      if (by[0] || by[1]) editor.change(`Move ${what}`, [...editor.dragged].map(([it, points]) => ({ op: "move", shape: it, at: 0, points })));
    },
  };
}
