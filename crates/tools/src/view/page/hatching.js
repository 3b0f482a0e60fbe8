// The patterns by which the timeline shows that an agent is held up.

import { INK, PAUSED, QUEUED, STATUSES, WINDING, element } from "./dom.js";

const TILE = 6;
/** Each is a status and its shape within a tile. Of several at once, the first is drawn. */
const HATCHINGS = [
  { status: WINDING, path: "M0 0h2l4 4v2zM0 4l2 2h-2z" },
  { status: PAUSED, path: "M0 0h2.5v6h-2.5z" },
  { status: QUEUED, path: "M0 2h6v2h-6z" },
].map(({ status, path }) => {
  const tile = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
  const context = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  Object.assign(context, { fillStyle: INK.page }).fillRect(0, 0, TILE, TILE);
  Object.assign(context, { fillStyle: INK.text }).fill(new Path2D(path));
  return { word: STATUSES[status].word, bit: 1 << (status - PAUSED), tile };
});

/** @param {number} stances A bit for each. */
export function hatchingsOf(stances) {
  return HATCHINGS.filter(({ bit }) => stances & bit);
}

/**
 * Fills a strip with the pattern of `stances`, if they have one.
 * @param {CanvasRenderingContext2D} context
 * @param {number} stances
 * @param {number} left
 * @param {number} right
 * @param {number} bottom
 */
export function hatch(context, stances, left, right, bottom) {
  const [first] = hatchingsOf(stances);
  if (!first) return;
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(first.tile, "repeat"));
  pattern.setTransform(new DOMMatrix().translate(0, bottom));
  Object.assign(context, { fillStyle: pattern }).fillRect(left, bottom - TILE, Math.max(right - left, 1), TILE);
}

/** @param {number} stances Those that the timeline has anywhere. */
export function hatchingLegend(stances) {
  return hatchingsOf(stances).map(({ word, bit }) => {
    const swatch = Object.assign(document.createElement("canvas"), { width: 5 * TILE, height: TILE });
    hatch(/** @type {CanvasRenderingContext2D} */ (swatch.getContext("2d")), bit, 0, swatch.width, TILE);
    return element("span", "", swatch, word);
  });
}
