// Measuring shapes from above, and finding the one at a place.

import { enclosing } from "../../../view/page/camera.js";
import { clamp } from "../../../view/page/dom.js";
import { isInside } from "../../../view/page/ground.js";
import { isZone } from "./shapes.js";

/** How near the pointer has to be, in pixels. */
export const REACH = 8;
/** A shorter edge, in pixels, has no handle in its middle. */
const SHORTEST_EDGE = 36;

/** @type {(spot: Spot) => Point} */
export const fromAbove = ([x, , z]) => [x, z];
/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * Drops the digits that only arithmetic has added.
 * @param {number} value
 */
export function rounded(value, digits = 6) {
  return Number(value.toFixed(digits)) + 0;
}

/** @type {(spot: Spot, by: Point) => Spot} */
export const shifted = ([x, y, z], [right, down]) => [right ? rounded(x + right) : x, y, down ? rounded(z + down) : z];

/** @type {(a: Point, b: Point) => Point[]} */
export function rectangle(a, b) {
  const { left, top, right, bottom } = boxOf([a, b]);
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
}

/** @param {Point[]} points */
export function boxOf(points) {
  return enclosing(points.map(([x, y]) => ({ left: x, top: y, right: x, bottom: y })));
}

/** @param {Point[]} points */
export function areaOf(points) {
  return Math.abs(edgesOf(points).reduce((sum, [a, b]) => sum + a[0] * b[1] - a[1] * b[0], 0)) / 2;
}

/**
 * Those of a loop.
 * @param {Point[]} points
 * @returns {[Point, Point][]}
 */
export function edgesOf(points) {
  return points.length < 2 ? [] : points.map((from, at) => [from, points[(at + 1) % points.length]]);
}

/** @type {(edge: [Point, Point]) => Point} */
export const middleOf = ([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/**
 * The handles by which points are added, each with the number of its edge.
 * @param {Point[]} points
 * @param {number} scale
 */
export function middles(points, scale) {
  const edges = edgesOf(points).slice(0, points.length === 2 ? 1 : undefined);
  return edges.flatMap((edge, at) => (distance(...edge) * scale < SHORTEST_EDGE ? [] : [{ at, point: middleOf(edge) }]));
}

/** @type {(point: Point, edge: [Point, Point]) => number} */
function distanceToEdge(point, [a, b]) {
  const [right, down] = [b[0] - a[0], b[1] - a[1]];
  const share = clamp(((point[0] - a[0]) * right + (point[1] - a[1]) * down) / (right * right + down * down) || 0, 0, 1);
  return distance(point, [a[0] + share * right, a[1] + share * down]);
}

/**
 * The handles of the shape that is being edited come first. Then points come before lines, and lines before areas.
 * @param {Shape[]} shapes From the bottom up.
 * @param {Shape | undefined} edited
 * @param {Point} point
 * @param {number} scale
 * @returns {Hit | undefined}
 */
export function hitAt(shapes, edited, point, scale) {
  /** @type {(all: Shape[], part: Hit["part"], distances: (points: Point[]) => [number, number][]) => Hit | undefined} */
  const nearest = (all, part, distances) => {
    let [best, least] = [/** @type {Hit | undefined} */ (undefined), REACH / scale];
    for (const shape of all) {
      for (const [at, far] of distances(shape.points.map(fromAbove))) if (far <= least) [best, least] = [{ shape, part, at }, far];
    }
    return best;
  };
  /** @type {(points: Point[]) => [number, number][]} */
  const toPoints = (points) => points.map((it, at) => [at, distance(it, point)]);
  /** @type {(points: Point[]) => [number, number][]} */
  const toEdges = (points) => edgesOf(points).map((it, at) => [at, distanceToEdge(point, it)]);
  const [own, zones, others] = [edited ? [edited] : [], shapes.filter((it) => isZone(it.kind)), shapes.filter((it) => !isZone(it.kind))];
  const around = zones.filter((it) => isInside(it.points.map(fromAbove), point));
  const size = (/** @type {Shape} */ it) => areaOf(it.points.map(fromAbove));
  const inside = around.sort((a, b) => a.kind.localeCompare(b.kind) || size(a) - size(b)).at(0);
  return nearest(own, "point", toPoints)
    ?? nearest(own, "middle", (points) => middles(points, scale).map((it) => [it.at, distance(it.point, point)]))
    ?? nearest(others, "point", toPoints)
    ?? nearest(own, "edge", toEdges)
    ?? nearest(others, "edge", toEdges)
    ?? (inside?.kind === "blocked" ? undefined : nearest(zones.filter((it) => it.kind === "blocked" || !inside), "edge", toEdges))
    ?? (inside && { shape: inside, part: "inside", at: 0 });
}
