// The level editor: what is selected, what is being drawn, and the view.

import { Camera } from "../../../view/page/camera.js";
import { element, fill, setText, sizeOf, watchSizes } from "../../../view/page/dom.js";
import { problemText } from "../widgets.js";
import { levelCommands } from "./commands.js";
import { shapeForm } from "./form.js";
import { areaOf, boxOf, distance, fromAbove, rectangle, rounded } from "./geometry.js";
import { shapeList } from "./list.js";
import { paint } from "./paint.js";
import { followPointer } from "./pointer.js";
import { KINDS, Shapes, isZone } from "./shapes.js";
import { hint, toolbar } from "./toolbar.js";

const MARGIN = 36;
/** The most pixels to a metre that fitting gives. */
const CLOSEST_FIT = 40;

/** @param {Shell} shell */
export function addLevelEditor(shell) {
  shell.editorKinds.push({ title: "Level", fits: ({ state }) => state.kind === "map", create: (document) => new LevelEditor(document, shell) });
}

export class LevelEditor {
  canvas = element("canvas", "");
  #hint = Object.assign(element("span", "advice"), { role: "status" });
  #place = element("span", "place");
  #fault = element("div", "fault");
  element = element("div", "level-editor", this.canvas, this.#fault, element("p", "status", this.#hint, this.#place));

  /** @type {ShapeKind | "select"} */
  tool = "select";
  /** In metres. It is 0 without snapping. */
  step = Number(localStorage.getItem("grid") ?? 1);
  /** @type {Shape[]} */
  selected = [];
  /** @type {number | undefined} The selected point, if one shape is selected. */
  point;
  /** @type {Point[]} The points so far of the shape that is being drawn. */
  drawn = [];
  /** @type {Point | undefined} Where the next would go. */
  cursor;
  /** @type {Hit | undefined} */
  hovered;
  /** @type {Map<Shape, Spot[]>} Where a drag has taken shapes so far. */
  dragged = new Map();
  /** @type {[Point, Point] | undefined} The corners of a drag that selects. */
  band;
  #isFitted = true;
  #isDue = false;

  /**
   * @param {OpenDocument} document
   * @param {Shell} shell
   */
  constructor(document, shell) {
    this.document = document;
    this.shell = shell;
    this.shapes = new Shapes(document, shell);
    Object.assign(this.canvas, { tabIndex: 0, role: "application", ariaLabel: `The level ${document.path}, from above` });
    // These listeners come before the camera's, so that a drag that edits does not pan.
    this.cancelDrag = followPointer(this);
    this.camera = new Camera(this.canvas, [1e-6, 2000], () => {
      this.#isFitted = false;
      this.redraw();
    });
    watchSizes([this.canvas], () => this.#draw());
    this.actions = levelCommands(this);
    this.commands = Object.values(this.actions).flat();
    this.toolbar = toolbar(this);
    this.tools = this.toolbar.element;
    this.form = shapeForm(this);
    this.panels = [shapeList(this), this.form];
  }

  get isEditable() {
    return this.shapes.version > 0 && !this.shapes.isBroken && !this.shapes.isFromTiled && !this.document.state.read_only;
  }

  /** The selected shape, if there is just one. */
  get only() {
    return this.selected.length === 1 ? this.selected[0] : undefined;
  }

  update() {
    const { shapes, shell, document } = this;
    // What is typed in the form and not yet entered would otherwise be overwritten, or lost with the server.
    if (shapes.isOutdated || !shell.connection.isOpen) this.form.commit();
    shapes.refresh();
    const all = new Set(shapes.all);
    this.selected = this.selected.filter((shape) => all.has(shape));
    if (this.hovered && !all.has(this.hovered.shape)) this.hovered = undefined;
    if (!this.only?.points[this.point ?? -1]) this.point = undefined;
    if (!this.isEditable) [this.tool, this.drawn] = ["select", []];
    const problems = shell.files.find(({ path }) => path === document.path)?.problems ?? [];
    const first = shapes.isBroken ? problems.find(({ error }) => error) : undefined;
    this.#fault.hidden = !shapes.isBroken;
    fill(this.#fault, first, () => [
      element("h2", "", "This map does not load"),
      first ? element("p", "problem", ...problemText(first)) : "",
      shell.button({ title: first ? `Show line ${first.line}` : "Show the text", run: () => this.showText(first?.range) }, undefined, "main"),
    ]);
    this.toolbar.update();
    setText(this.#hint, hint(this));
    this.redraw();
  }

  /** @param {ByteRange} [range] */
  showText(range) {
    this.shell.switchEditor("Text");
    if (range) this.shell.editor?.reveal?.(range);
  }

  focus() {
    this.canvas.focus();
  }

  async settle() {
    this.form.commit();
    await this.shapes.settle();
  }

  /** @param {ByteRange} range */
  async reveal([start, end]) {
    const before = this.selected;
    await this.shapes.settle();
    if (this.shapes.isBroken) return this.shell.editor === this && start !== end && this.showText([start, end]);
    const tagOf = (/** @type {Shape} */ shape) => shape.ranges.findIndex(([from, to]) => from <= start && end <= to);
    const shape = this.shapes.all.find((it) => tagOf(it) >= 0);
    if (shape && !this.selected.includes(shape) && this.selected.every((it) => before.includes(it))) {
      this.select([shape], shape.kind === "track" ? tagOf(shape) : undefined, true);
    }
  }

  position() {
    return this.only?.ranges[this.only.kind === "track" ? this.point ?? 0 : 0]?.[0];
  }

  /**
   * @param {Shape[]} shapes
   * @param {number} [point]
   */
  select(shapes, point, bringsIntoView = false) {
    [this.selected, this.point] = [shapes, shapes[0]?.kind === "rebirth" ? undefined : point];
    const points = point === undefined ? shapes.flatMap((shape) => shape.points) : [shapes[0].points[point]];
    if (bringsIntoView) this.bringIntoView(points.map(fromAbove));
    this.shell.changed();
  }

  /** @param {Point[]} points */
  bringIntoView(points) {
    const [{ camera }, box] = [this, boxOf(points)];
    if (!points.length || camera.fitting(box, MARGIN / 2) < camera.scale) return;
    const [x, y] = [camera.x, camera.y];
    camera.reveal(box, MARGIN / 2);
    this.#isFitted &&= x === camera.x && y === camera.y;
  }

  /** @param {number} factor */
  zoom(factor) {
    const { width, height } = sizeOf(this.canvas);
    this.camera.zoom(factor, width / 2, height / 2);
  }

  fit() {
    this.#isFitted = true;
    this.redraw();
  }

  /**
   * Edits the shapes. The view then stays as it is.
   * @param {string} label
   * @param {ShapeChange[]} changes
   * @param {string} [merge]
   */
  change(label, changes, merge) {
    this.#isFitted = false;
    if (changes.length) this.shapes.change(label, changes, merge);
  }

  /** @param {ShapeKind | "select"} tool */
  choose(tool) {
    this.cancelDrag();
    [this.tool, this.drawn, this.hovered] = [tool, [], undefined];
    const { width, height } = sizeOf(this.canvas);
    if (tool !== "select") [this.selected, this.cursor] = [[], this.snapped(this.cursor ?? this.inMetres(width / 2, height / 2))];
    this.focus();
    this.shell.changed();
  }

  /** @type {(x: number, y: number) => Point} */
  inMetres = (x, y) => [(x - this.camera.x) / this.camera.scale, (y - this.camera.y) / this.camera.scale];

  /**
   * Off the grid, a place is given to the centimetre.
   * @param {Point} point
   * @returns {Point}
   */
  snapped([x, z], isFree = false) {
    const step = (!isFree && this.step) || 0.01;
    return [rounded(Math.round(x / step) * step), rounded(Math.round(z / step) * step)];
  }

  /**
   * Adds a point to what is being drawn. The first or the last again finishes it.
   * @param {Point} point
   */
  place(point) {
    const isAgain = [this.drawn.at(0), this.drawn.at(-1)].some((it) => it && distance(it, point) === 0);
    if (!isAgain) this.drawn.push(point);
    if (this.tool === "rebirth" || (isAgain && this.drawn.length > 1)) this.finish();
    this.shell.changed();
  }

  /** Two corners of a zone make a rectangle. */
  finish() {
    const { tool: kind, drawn } = this;
    if (kind === "select" || !drawn.length) return;
    const points = isZone(kind) && drawn.length === 2 ? rectangle(drawn[0], drawn[1]) : drawn;
    if (isZone(kind) && !areaOf(points)) return this.shell.say("a zone needs some area: add a corner", true);
    // The standard tasks follow the track `default` unless they are given another.
    const name = kind === "track" ? this.shapes.freeName(this.shapes.byKind.track.length ? "track" : "default") : "";
    /** @type {Shape} */
    const shape = { kind, name, points: points.map(([x, z]) => [x, 0, z]), properties: [], ranges: [] };
    this.change(`Draw a ${KINDS[kind].title.toLowerCase()}`, [{ op: "add", shape }]);
    this.drawn = [];
    this.select([shape]);
  }

  /** Draws in the next frame. */
  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#isDue = false;
    const { camera, cursor } = this;
    if (!sizeOf(this.canvas).width) return;
    if (this.#isFitted) {
      const points = this.shapes.all.flatMap((shape) => shape.points.map(fromAbove));
      const box = boxOf(points.length ? points : [[0, 0], [20, 20]]);
      camera.scale = Math.min(camera.fitting(box, MARGIN), CLOSEST_FIT);
      camera.centre(box, box, MARGIN);
    }
    setText(this.#place, cursor ? `x ${cursor[0]}  z ${cursor[1]}` : "");
    paint(this);
  }
}
