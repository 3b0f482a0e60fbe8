// Drawing the level that is being edited.

import { FONT, blankCanvas, sizeOf } from "../../../view/page/dom.js";
import { DIAMOND, Pen, drawGrid, drawZones } from "../../../view/page/ground.js";
import { boxOf, distance, edgesOf, fromAbove, middleOf, middles, rectangle, rounded } from "./geometry.js";
import { isZone } from "./shapes.js";

const COLOURS = /** @type {const} */ (["panel", "text", "faint", "accent", "floor", "blocked", "wall", "track", "rebirth", "grid", "grid-strong"]);
/** @typedef {Record<typeof COLOURS[number], string>} LevelInk */

/** @type {Point[]} */
const HANDLE = [[-3.5, -3.5], [3.5, -3.5], [3.5, 3.5], [-3.5, 3.5]];
/** @type {Point[]} */
const ARROW = [[4, 0], [-4, 3.5], [-2, 0], [-4, -3.5]];
/** @type {(corners: Point[], factor: number) => Point[]} */
const scaled = (corners, factor) => corners.map(([x, y]) => [x * factor, y * factor]);
const MOST_CAPTIONS = 200;

/** @param {LevelEditor} editor */
export function paint(editor) {
  const style = getComputedStyle(editor.canvas);
  const ink = /** @type {LevelInk} */ (Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)])));
  const pen = new Pen(blankCanvas(editor.canvas), editor.camera, ink.panel);
  const pointsOf = (/** @type {Shape} */ shape) => (editor.dragged.get(shape) ?? shape.points).map(fromAbove);
  const { floor, blocked, track, rebirth } = editor.shapes.byKind;

  drawZones(pen, floor.map(pointsOf), blocked.map(pointsOf), ink);
  // The viewer hides the edges that rooms share. Here each can be dragged.
  pen.path(floor.map(pointsOf), true).stroke(ink.wall, 1, 0.35);
  const gap = paintGrid(pen, editor.step || 1, ink);
  for (const shape of track) paintTrack(pen, pointsOf(shape), ink.track, ink);
  for (const point of rebirth.flatMap(pointsOf)) pen.symbol(point, scaled(DIAMOND, 1.6)).stroke(ink.panel, 3).fill(ink.rebirth);

  const { hovered, only } = editor;
  if (hovered && !editor.selected.includes(hovered.shape)) paintOutline(pen, hovered.shape.kind, pointsOf(hovered.shape), ink, 0.5);
  for (const shape of editor.selected) paintOutline(pen, shape.kind, pointsOf(shape), ink, 1);
  if (only && only.kind !== "rebirth" && editor.tool === "select") paintHandles(pen, editor, pointsOf(only), ink);
  if (editor.band) pen.path([rectangle(...editor.band)], true).fill(ink.accent, 0.1).stroke(ink.accent, 1, 1, [4, 3]);
  paintDrawing(pen, editor, ink);

  if (only && editor.dragged.size && isZone(only.kind)) paintSize(pen, pointsOf(only), ink);
  for (const shape of [...track, ...rebirth, ...blocked, ...floor].filter(({ name, points }) => name && points.length).slice(0, MOST_CAPTIONS)) {
    const [points, { kind, name }] = [pointsOf(shape), shape];
    const { left, top, right, bottom } = boxOf(points);
    if (kind === "track" || kind === "rebirth") pen.caption(points[0], name, ink[kind], 9);
    else if ((right - left) * pen.camera.scale > 7 * name.length) pen.caption([(left + right) / 2, (top + bottom) / 2], name, kind === "floor" ? ink.faint : ink.text, -6);
  }
  if (only?.kind === "track") pointsOf(only).slice(0, MOST_CAPTIONS).forEach((point, at) => pen.caption(point, `${at}`, ink.text, 8));
  paintRulers(pen, gap, ink);
}

/**
 * Gives the metres between its stronger lines.
 * @param {Pen} pen
 * @param {number} step
 * @param {LevelInk} ink
 */
function paintGrid(pen, step, ink) {
  /** @type {(least: number, pixels: number) => number} The least power of five times that, which is this far on screen. */
  const spaced = (least, pixels) => least * 5 ** Math.max(0, Math.ceil(Math.log(pixels / (least * pen.camera.scale)) / Math.log(5)));
  const strong = spaced(step < 1 ? 1 : step * (step === 5 ? 1 : 5), 34);
  if (step * pen.camera.scale >= 6) drawGrid(pen, step, ink.grid);
  drawGrid(pen, strong, ink["grid-strong"]);
  return strong;
}

/**
 * @param {Pen} pen
 * @param {number} gap
 * @param {LevelInk} ink
 */
function paintRulers({ context, camera }, gap, ink) {
  const [{ width, height }, pixels] = [sizeOf(camera.surface), gap * camera.scale];
  Object.assign(context, { font: `10px ${FONT}`, fillStyle: ink.faint, globalAlpha: 1 });
  const metres = (/** @type {number} */ offset) => `${rounded(Math.round(offset / pixels) * gap)}`;
  for (let at = camera.x % pixels; at < width; at += pixels) if (at > 24) context.fillText(metres(at - camera.x), at + 3, 11);
  for (let at = camera.y % pixels; at < height; at += pixels) if (at > 24) context.fillText(metres(at - camera.y), 3, at - 3);
}

/**
 * Its arrows show the way round, and its first waypoint is the largest.
 * @param {Pen} pen
 * @param {Point[]} points
 * @param {string} colour
 * @param {LevelInk} ink
 */
function paintTrack(pen, points, colour, ink) {
  pen.path([points]).stroke(colour, 1.5);
  const edges = edgesOf(points);
  if (points.length > 2) pen.path(edges.slice(-1)).stroke(colour, 1.5, 1, [3, 5]);
  for (const [a, b] of edges.filter((edge) => distance(...edge) * pen.camera.scale > 44)) {
    pen.symbol(middleOf([a, middleOf([a, b])]), ARROW, Math.atan2(b[1] - a[1], b[0] - a[0])).fill(colour);
  }
  points.forEach((point, at) => pen.circle(point, at ? 3.2 : 5).stroke(ink.panel, 2).fill(colour));
}

/**
 * @param {Pen} pen
 * @param {ShapeKind} kind
 * @param {Point[]} points
 * @param {LevelInk} ink
 * @param {number} strength
 */
function paintOutline(pen, kind, points, ink, strength) {
  if (isZone(kind)) pen.path([points], true).fill(ink.accent, 0.1 * strength).stroke(ink.accent, 2, strength);
  else if (points.length === 1) pen.circle(points[0], 10).stroke(ink.accent, 2, strength);
  else pen.path([points], true).stroke(ink.accent, 6, 0.3 * strength);
}

/**
 * @param {Pen} pen
 * @param {LevelEditor} editor
 * @param {Point[]} points
 * @param {LevelInk} ink
 */
function paintHandles(pen, { point: selected, hovered, only, isEditable, dragged }, points, ink) {
  /** @type {(part: Hit["part"], at: number) => boolean} */
  const isHovered = (part, at) => hovered?.shape === only && hovered?.part === part && hovered.at === at;
  for (const { at, point } of isEditable && !dragged.size ? middles(points, pen.camera.scale) : []) {
    pen.circle(point, isHovered("middle", at) ? 6.5 : 5).fill(ink.panel).stroke(ink.accent, 1, 0.8);
    for (const angle of [0, Math.PI / 2]) pen.symbol(point, [[-2.5, 0], [2.5, 0]], angle).stroke(ink.accent, 1.2);
  }
  points.forEach((point, at) => {
    pen.symbol(point, scaled(HANDLE, at === selected || isHovered("point", at) ? 1.4 : 1)).fill(at === selected ? ink.accent : ink.panel).stroke(ink.accent, 1.5);
  });
}

/**
 * @param {Pen} pen
 * @param {Point[]} points
 * @param {LevelInk} ink
 */
function paintSize(pen, points, ink) {
  const { left, top, right, bottom } = boxOf(points);
  pen.caption([(left + right) / 2, top], `${rounded(right - left, 2)} × ${rounded(bottom - top, 2)} m`, ink.text, 8, true);
}

/**
 * The shape as it would be with one more point at the cursor.
 * @param {Pen} pen
 * @param {LevelEditor} editor
 * @param {LevelInk} ink
 */
function paintDrawing(pen, { tool, drawn, cursor }, ink) {
  if (tool === "select" || !cursor) return;
  const points = [...drawn, cursor];
  if (tool === "track" && drawn.length) paintTrack(pen, points, ink.accent, ink);
  if (isZone(tool) && drawn.length) {
    const outline = points.length === 2 ? rectangle(points[0], points[1]) : points;
    pen.path([outline], true).fill(ink.accent, 0.15).stroke(ink.accent, 1, 1, [4, 4]).path([points]).stroke(ink.accent, 2, drawn.length > 1 ? 1 : 0.35);
    for (const point of drawn) pen.symbol(point, HANDLE).fill(ink.panel).stroke(ink.accent, 1.5);
    paintSize(pen, outline, ink);
  }
  if (tool === "rebirth") pen.symbol(cursor, scaled(DIAMOND, 1.6)).fill(ink.rebirth, 0.5);
  for (const angle of [0, Math.PI / 2]) pen.symbol(cursor, [[-9, 0], [9, 0]], angle).stroke(ink.accent, 1.5);
}
