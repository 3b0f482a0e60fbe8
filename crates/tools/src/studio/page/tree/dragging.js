// Dragging nodes to a new place, from the picture or from the palette.

import { element } from "../../../view/page/dom.js";
import { ancestry, isList, isStacked, placeText, stackTop } from "./model.js";

/** @typedef {import("./model.js").Row} Row */
/** @typedef {import("./picture.js").Picture} Picture */

/**
 * @typedef {object} Dragged
 * @property {(isCopy: boolean) => string} describe "Move Wait".
 * @property {Row[]} rows Those that move, into which nothing can be dropped.
 * @property {(place: Place, isCopy: boolean) => void} drop
 */

/** In pixels: what still counts as a click, how near a drop must be, and where the picture pans. */
const [SLACK, REACH, EDGE] = [5, 60, 36];

/**
 * Follows the pointer from a press, which becomes a drag once it has moved.
 * @param {PointerEvent} press
 * @param {Picture} picture
 * @param {() => Dragged} begin
 */
export function watchForDrag(press, picture, begin) {
  const [ghost, marker, listening] = [element("div", "ghost"), element("div", ""), new AbortController()];
  /** @type {Dragged | undefined} */
  let dragged;
  /** @type {ReturnType<typeof targetAt>} */
  let target;
  let [pointer, frame] = [press, 0];
  const isCopy = () => pointer.ctrlKey || pointer.altKey;

  const follow = () => {
    if (!dragged || !picture.model) return;
    const view = picture.surface.getBoundingClientRect();
    const { clientX: x, clientY: y } = pointer;
    const isInside = x >= view.left && x <= view.right && y >= view.top && y <= view.bottom;
    target = isInside ? targetAt(picture, picture.pointAt(pointer), isCopy() ? [] : dragged.rows) : undefined;
    ghost.textContent = `${dragged.describe(isCopy())}${target ? ` ${placeText(picture.model, target.place)}` : ""}`;
    ghost.style.translate = `${x + 14}px ${y + 14}px`;
    marker.className = target ? `drop ${target.box.top === target.box.bottom ? "line" : "frame"}` : "";
    const { left, right, top, bottom } = target?.box ?? { left: 0, right: 0, top: 0, bottom: 0 };
    Object.assign(marker.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
    /** @type {(at: number, low: number, high: number) => number} */
    const push = (at, low, high) => (isInside ? (Math.max(0, low + EDGE - at) - Math.max(0, at - high + EDGE)) / 3 : 0);
    picture.camera.x += push(x, view.left, view.right);
    picture.camera.y += push(y, view.top, view.bottom);
    picture.paint();
  };
  const animate = () => (follow(), (frame = requestAnimationFrame(animate)));
  const end = () => {
    listening.abort();
    cancelAnimationFrame(frame);
    ghost.remove();
    marker.remove();
    picture.classes.moving = new Set();
    picture.paint();
  };

  // Before the camera, which would otherwise pan.
  const options = { capture: true, signal: listening.signal };
  addEventListener("pointermove", (event) => {
    event.stopPropagation();
    pointer = event;
    if (dragged || Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLACK) return;
    dragged = begin();
    const moving = picture.model?.rows.filter((row) => ancestry(row).some((it) => dragged?.rows.includes(it))) ?? [];
    picture.classes.moving = new Set(moving.map(({ id }) => id));
    document.body.append(ghost);
    picture.overlay.append(marker);
    animate();
  }, options);
  addEventListener("pointerup", (event) => {
    pointer = event;
    follow();
    end();
    if (!dragged) return;
    addEventListener("click", (click) => click.stopPropagation(), { capture: true, signal: AbortSignal.timeout(0) });
    if (target) dragged.drop(target.place, isCopy());
  }, options);
  addEventListener("pointercancel", end, options);
  addEventListener("keydown", (event) => event.key === "Escape" && (event.stopPropagation(), end()), options);
}

/**
 * What a drop at a point of the sheet means, with the line or the box that shows it.
 * @param {Picture} picture
 * @param {{x: number, y: number}} point
 * @param {Row[]} moving
 * @returns {{place: Place, box: Box} | undefined}
 */
function targetAt({ boxes, model }, { x, y }, moving) {
  let nearest;
  for (const [id, box] of boxes) {
    // Siblings are above one another, so being level with a row counts for more than being near it.
    const distance = Math.hypot(Math.max(box.left - x, x - box.right, 0), 2 * Math.max(box.top - y, y - box.bottom, 0));
    if (distance < (nearest?.distance ?? REACH)) nearest = { id, box, distance };
  }
  const row = nearest && model?.byId.get(nearest.id);
  if (!nearest || !row?.node || ancestry(row).some((it) => moving.includes(it))) return undefined;
  const { box, id } = nearest;
  if (row.node.kind === "empty") return { place: { replace: id }, box };

  const [top, share] = [stackTop(row), (y - box.top) / (box.bottom - box.top)];
  const hasSiblings = top.parent !== undefined && isList(top.parent);
  const takesMore = isList(row) || row.node.slots.some(({ children }) => !children.length) && !isStacked(row);
  if (takesMore && (!hasSiblings || x > box.right || (share > 0.25 && share < 0.75))) return { place: { into: id }, box };
  if (share < 0.5) return { place: { before: id }, box: { ...box, bottom: box.top } };
  if (isStacked(row) && !moving.includes(row.children[0])) return { place: { before: row.children[0].id }, box: { ...box, top: box.bottom } };
  const { bottom } = isStacked(row) ? (boxes.get(row.children[0].id) ?? box) : box;
  return { place: { after: top.id }, box: { ...box, top: bottom, bottom } };
}
