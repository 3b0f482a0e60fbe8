// The map, and the shapes that are drawn on it.

import { FONT, INK, clamp, sizeOf, themed } from "./dom.js";

/** @typedef {import("./camera.js").Camera} LevelCamera */

/** Draws in pixels, at places given in metres. */
export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {LevelCamera} camera
   * @param {string} background What captions stand out from.
   */
  constructor(context, camera, background = INK.page) {
    this.context = context;
    this.background = background;
    this.camera = camera;
    /** @type {Box[]} Where there is text already. */
    this.taken = [];
    context.lineJoin = context.lineCap = "round";
  }

  /** @param {Point[][]} lines */
  path(lines, closed = false) {
    this.context.beginPath();
    for (const points of lines) {
      points.forEach((point, index) => this.context[index ? "lineTo" : "moveTo"](...this.camera.project(point)));
      if (closed) this.context.closePath();
    }
    return this;
  }

  /**
   * @param {Point} centre
   * @param {number} radius In pixels.
   */
  circle(centre, radius) {
    this.context.beginPath();
    this.context.arc(...this.camera.project(centre), radius, 0, 2 * Math.PI);
    return this;
  }

  /**
   * An outline of a fixed size on screen.
   * @param {Point} centre
   * @param {Point[]} corners In pixels from the centre.
   */
  symbol(centre, corners, angle = 0) {
    const [cos, sin] = [Math.cos(angle) / this.camera.scale, Math.sin(angle) / this.camera.scale];
    return this.path([corners.map(([x, y]) => [centre[0] + x * cos - y * sin, centre[1] + x * sin + y * cos])], true);
  }

  /** @param {string} colour */
  fill(colour, alpha = 1) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha }).fill();
    return this;
  }

  /**
   * @param {string} colour
   * @param {number[]} dashes
   */
  stroke(colour, width = 1, alpha = 1, dashes = []) {
    this.context.setLineDash(dashes);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha }).stroke();
    return this;
  }

  /**
   * Keeps captions off something.
   * @param {Point} at
   * @param {number} radius In pixels.
   */
  reserve(at, radius) {
    const [x, y] = this.camera.project(at);
    this.taken.push({ left: x - radius, top: y - radius, right: x + radius, bottom: y + radius });
  }

  /**
   * Writes beside a point, wherever there is room. Without room, only a main caption is written.
   * @param {Point} at
   * @param {string} text
   * @param {string} colour
   */
  caption(at, text, colour, gap = 9, isMain = false) {
    const { context } = this;
    const [x, y] = this.camera.project(at);
    const view = sizeOf(this.camera.surface);
    if (x < 0 || y < 0 || x > view.width || y > view.height) return;
    context.font = `${isMain ? 600 : 400} 12px ${FONT}`;
    const width = context.measureText(text).width;
    const middle = clamp(x - width / 2, 2, view.width - width - 2);
    const corners = [[middle, y - gap - 13], [middle, y + gap], [x + gap + 1, y - 7], [x - gap - 1 - width, y - 7]];
    const boxes = corners.map(([left, top]) => ({ left, top, right: left + width, bottom: top + 13 }));
    /** @type {(a: Box, b: Box) => boolean} */
    const overlap = (a, b) => a.left < b.right + 3 && b.left < a.right + 3 && a.top < b.bottom && b.top < a.bottom;
    const inView = boxes.filter((box) => box.top >= 0 && box.left >= 0 && box.right <= view.width);
    const free = inView.find((box) => !this.taken.some((other) => overlap(box, other))) ?? (isMain && inView[0]);
    if (!free) return;
    this.taken.push(free);
    context.setLineDash([]);
    Object.assign(context, { globalAlpha: 0.8, strokeStyle: this.background, lineWidth: 3 }).strokeText(text, free.left, free.top + 11);
    Object.assign(context, { globalAlpha: 1, fillStyle: colour }).fillText(text, free.left, free.top + 11);
  }
}

/** @type {Point[]} */
export const DIAMOND = [[0, -4], [4, 0], [0, 4], [-4, 0]];
const TRACK = themed("#7f93b2", "#556a8c");
const REBIRTH = themed("#7fd1b9", "#0d8062");
const ZONE_INK = { floor: themed("#222c3a", "#eef2f7"), blocked: themed("#3e4b5f", "#aab6c7"), wall: "#66778f" };

/** Beyond this many corners, sight cones are not cut at the walls. */
const MOST_CORNERS = 4000;

export class Ground {
  /** @param {GroundData} data */
  constructor(data) {
    this.data = data;
    const outlines = [...data.floors, ...data.blocked];
    this.points = [...outlines.flat(), ...data.rebirths, ...data.tracks.flatMap((track) => track.points)];
    /** @type {[Point, Point][]} */
    const edges = outlines.flatMap((all) => all.map((from, n) => /** @type {[Point, Point]} */ ([from, all[(n + 1) % all.length]])));
    this.edges = edges.length > MOST_CORNERS ? [] : edges;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { floors, blocked, tracks, rebirths } = this.data;
    // A grid stands in for a floor.
    if (!floors.length) drawGrid(pen, 5 ** Math.ceil(Math.log(16 / pen.camera.scale) / Math.log(5)), ZONE_INK.floor);
    drawZones(pen, floors, blocked, ZONE_INK);
    for (const { points } of tracks) {
      pen.path([points], true).stroke(TRACK, 1, 0.5, [2, 4]);
      for (const point of points) pen.circle(point, 2).fill(TRACK, 0.9);
    }
    for (const point of rebirths) pen.symbol(point, DIAMOND).stroke(REBIRTH, 1.2, 0.7);
  }

  /**
   * @param {Pen} pen
   * @param {boolean} inFull Whether to number the waypoints and the rebirth points too.
   */
  label(pen, inFull) {
    const few = 200;
    for (const { name, points } of this.data.tracks.slice(0, few)) {
      const named = points.slice(0, inFull ? few : 1);
      named.forEach((point, id) => pen.caption(point, id ? `${id}` : name, TRACK, 4));
    }
    if (inFull) this.data.rebirths.slice(0, few).forEach((point, id) => pen.caption(point, `rebirth ${id}`, REBIRTH, 6));
  }

  /** @param {Point} point */
  isOpen(point) {
    const holds = (/** @type {Point[]} */ outline) => isInside(outline, point);
    return (!this.data.floors.length || this.data.floors.some(holds)) && !this.data.blocked.some(holds);
  }

  /**
   * Where a line of sight ends.
   * @param {Point} from
   * @param {number} angle
   * @param {number} range
   * @returns {Point}
   */
  sightEnd([x, y], angle, range) {
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    const crossings = [];
    for (const [a, b] of this.edges) {
      const ex = b[0] - a[0];
      const ey = b[1] - a[1];
      const across = dx * ey - dy * ex;
      const distance = ((a[0] - x) * ey - (a[1] - y) * ex) / across;
      const share = ((a[0] - x) * dy - (a[1] - y) * dx) / across;
      if (distance > 0 && distance < range && share >= 0 && share <= 1) crossings.push(distance);
    }
    /** @type {(distance: number) => Point} */
    const at = (distance) => [x + dx * distance, y + dy * distance];
    return at(crossings.sort((a, b) => a - b).find((distance) => !this.isOpen(at(distance + 0.01))) ?? range);
  }
}

/**
 * @param {Point[]} outline
 * @param {Point} point
 */
export function isInside(outline, [x, y]) {
  let inside = false;
  outline.forEach(([ax, ay], index) => {
    const [bx, by] = outline[(index + 1) % outline.length];
    if (ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)) inside = !inside;
  });
  return inside;
}

/**
 * @param {Pen} pen
 * @param {Point[][]} floors
 * @param {Point[][]} blocked
 * @param {{floor: string, blocked: string, wall: string}} ink
 */
export function drawZones(pen, floors, blocked, ink) {
  // Filling after stroking hides the edges that two rooms share.
  pen.path(floors, true).stroke(ink.wall, 4);
  for (const floor of floors) pen.path([floor], true).fill(ink.floor).stroke(ink.floor);
  for (const zone of blocked) pen.path([zone], true).stroke(ink.wall, 2);
  for (const zone of blocked) pen.path([zone], true).fill(ink.blocked);
}

/**
 * @param {Pen} pen
 * @param {number} metres Between its lines.
 * @param {string} colour
 */
export function drawGrid({ camera, context }, metres, colour) {
  const [{ x, y, surface }, gap] = [camera, metres * camera.scale];
  Object.assign(context, { fillStyle: colour, globalAlpha: 1 });
  for (let at = x % gap; at < sizeOf(surface).width; at += gap) context.fillRect(Math.round(at), 0, 1, sizeOf(surface).height);
  for (let at = y % gap; at < sizeOf(surface).height; at += gap) context.fillRect(0, Math.round(at), sizeOf(surface).width, 1);
}
