// Panning and zooming.

import { clamp, sizeOf } from "./dom.js";

/** How far the pointer may move, in pixels, in what still counts as a click. */
export const CLICK_SLACK = 4;

/** @type {Map<string, [number, number, number]>} Pixels to the right and down, and a zoom factor. */
const VIEW_KEYS = new Map([
  ["w", [0, -60, 1]], ["a", [-60, 0, 1]], ["s", [0, 60, 1]], ["d", [60, 0, 1]], ["i", [0, 0, 1.25]], ["o", [0, 0, 0.8]],
]);

/** A point of the scene is on screen at `point * scale + (x, y)`. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the user has moved it since the page last placed it. */
  isPanned = false;

  /**
   * @param {HTMLElement} surface
   * @param {[number, number]} scales The least and the greatest.
   * @param {() => void} moved
   */
  constructor(surface, scales, moved) {
    this.surface = surface;
    this.scales = scales;
    this.moved = moved;
    let dragged = 0;
    surface.addEventListener("pointerdown", () => (dragged = 0));
    surface.addEventListener("pointermove", (event) => {
      // The left button, or the middle one.
      if (!(event.buttons & 5)) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      if (dragged < CLICK_SLACK) return;
      surface.setPointerCapture(event.pointerId);
      [this.x, this.y, this.isPanned] = [this.x + event.movementX, this.y + event.movementY, true];
      moved();
    });
    surface.addEventListener("click", (event) => dragged >= CLICK_SLACK && event.stopImmediatePropagation(), true);
    surface.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = surface.getBoundingClientRect();
      this.zoom(wheelFactor(event), event.clientX - left, event.clientY - top);
    });
    onViewKeys(surface, (right, down, factor) => {
      [this.x, this.y] = [this.x - right, this.y - down];
      this.zoom(factor, sizeOf(surface).width / 2, sizeOf(surface).height / 2);
    });
  }

  /** @type {(wanted: number, x: number, y: number) => void} The point on screen stays put. */
  zoom(wanted, x, y) {
    const factor = clamp(this.scale * wanted, ...this.scales) / this.scale;
    [this.x, this.y] = [x + (this.x - x) * factor, y + (this.y - y) * factor];
    [this.scale, this.isPanned] = [this.scale * factor, true];
    this.moved();
  }

  /**
   * The scale at which a box just fits.
   * @param {Box} box
   * @param {number} margin
   */
  fitting(box, margin) {
    const view = sizeOf(this.surface);
    return Math.max(
      1e-9,
      Math.min((view.width - 2 * margin) / (box.right - box.left), (view.height - 2 * margin) / (box.bottom - box.top)),
    );
  }

  /**
   * Centres on `wanted`, as far as that shows no more empty space than it must beyond `whole`.
   * @param {Box} wanted
   * @param {Box} whole
   * @param {number} margin
   */
  centre(wanted, whole, margin) {
    /** @type {(size: number, from: number, to: number, least: number, most: number) => number} */
    const offset = (size, from, to, least, most) => {
      const [low, high] = [size - margin - most * this.scale, margin - least * this.scale];
      return low > high ? (low + high) / 2 : clamp((size - (from + to) * this.scale) / 2, low, high);
    };
    this.x = offset(sizeOf(this.surface).width, wanted.left, wanted.right, whole.left, whole.right);
    this.y = offset(sizeOf(this.surface).height, wanted.top, wanted.bottom, whole.top, whole.bottom);
  }

  /**
   * Pans just enough to have a box in view.
   * @param {Box} box
   * @param {number} margin
   */
  reveal(box, margin) {
    // A surface that has just been shown has no size on record until the next frame.
    const view = sizeOf(this.surface).width ? sizeOf(this.surface) : this.surface.getBoundingClientRect();
    this.x = clamp(this.x, margin - box.left * this.scale, view.width - margin - box.right * this.scale);
    this.y = clamp(this.y, margin - box.top * this.scale, view.height - margin - box.bottom * this.scale);
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  project([x, y]) {
    return [x * this.scale + this.x, y * this.scale + this.y];
  }
}

/**
 * Pans and zooms a panel by keyboard, while it has the focus.
 * @param {HTMLElement} surface
 * @param {(right: number, down: number, factor: number) => void} move
 */
export function onViewKeys(surface, move) {
  surface.addEventListener("keydown", (event) => {
    const step = VIEW_KEYS.get(event.key.toLowerCase());
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(...step);
  });
}

/**
 * How much one turn of the wheel zooms in.
 * @param {WheelEvent} event
 */
export function wheelFactor(event) {
  return Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -150, 150) * 0.002);
}

/**
 * @param {Iterable<Box>} boxes
 * @returns {Box}
 */
export function enclosing(boxes) {
  const all = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { left, top, right, bottom } of boxes) {
    [all.left, all.top] = [Math.min(all.left, left), Math.min(all.top, top)];
    [all.right, all.bottom] = [Math.max(all.right, right), Math.max(all.bottom, bottom)];
  }
  return all;
}
