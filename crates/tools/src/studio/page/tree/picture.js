// Draws a tree file: its root, and then its handlers and its branches.

import { Camera, enclosing } from "../../../view/page/camera.js";
import { addTip, clamp, element, setText, sizeOf, watchSizes } from "../../../view/page/dom.js";
import { BAND_GAP, ROW, edge, layOut } from "../../../view/page/layout.js";
import { svg } from "../widgets.js";
import { ancestry, isStacked } from "./model.js";
import { faceOf, rowElement, widthOf } from "./rows.js";

/** @typedef {import("./model.js").Row} Row */
/** @typedef {import("./model.js").TreeModel} TreeModel */
/** @typedef {import("../../../view/page/layout.js").Stack} Stack */

const [MARGIN, FAR] = [28, 50_000];
/** @type {[number, number]} */
const SCALES = [0.1, 2.5];
/** A tree opens at a scale between these: no smaller than can be read. */
const [LEAST_READABLE, ROOMY] = [0.9, 1.15];
/** Below this scale no text can be made out, and hundreds of rows are in view. They are drawn as bars. */
const LEAST_WITH_TEXT = 0.3;

export class Picture {
  /** @type {TreeModel | undefined} */
  model;
  /** @type {Set<string>} */
  folded = new Set();
  /** @type {Stack[]} */
  stacks = [];
  /** @type {Map<string, Box>} The rows that are not folded away, in the order of the text. */
  boxes = new Map();
  /** @type {Record<string, Set<string>>} The ids of the rows that have each class. */
  classes = {};
  /** @type {string[]} */
  selection = [];

  edges = svg("path", { class: "edges" });
  litEdges = svg("path", { class: "edges lit" });
  /** The lines between the root, the handlers and the branches. */
  rules = svg("path", { class: "rules" });
  nodes = element("div", "");
  /** For what is drawn over the rows. */
  overlay = element("div", "overlay");
  sheet = element("div", "tree-sheet", svg("svg"), this.nodes, this.overlay);
  surface = Object.assign(element("div", "tree-surface", this.sheet), { role: "tree", tabIndex: 0, ariaLabel: "Nodes", ariaMultiSelectable: "true" });
  camera = new Camera(this.surface, SCALES, () => this.paintSoon());

  /** @type {import("./rows.js").Face[]} */
  #faces = [];
  /** @type {Map<string, {pile: HTMLElement, signature: string, stack?: Stack}>} The stacks in the page, by their first rows. */
  #piles = new Map();
  #frame = 0;
  #isPlaced = false;
  #height = 0;

  constructor() {
    this.sheet.firstElementChild?.append(this.rules, this.edges, this.litEdges);
    watchSizes([this.surface], () => this.surface.isConnected && this.#resized());
    addTip(this.surface, (x, y) => this.#tip(x, y));
  }

  /** A panel that opens below must not cover a tree for which there is still room. */
  #resized() {
    const [{ camera }, { height }] = [this, sizeOf(this.surface)];
    if (this.#isPlaced && !camera.isPanned && height < this.#height) {
      const whole = enclosing(this.stacks);
      const [under, spare] = [camera.project([0, whole.bottom])[1] + MARGIN - height, camera.project([0, whole.top])[1] - MARGIN];
      camera.y -= Math.max(0, Math.min(under, spare));
    }
    this.#height = height;
    this.paint();
  }

  /**
   * Lays the tree out.
   * @param {TreeModel} model
   * @param {(NodeMark | undefined)[]} marks One for each row, or none.
   * @param {string[]} anchors The first of these that shows before and after stays where it is.
   */
  arrange(model, marks, anchors) {
    const { rows } = model;
    const before = this.boxes;
    this.model = model;
    this.#faces = rows.map((row) => faceOf(model, row, marks[row.index]));
    const shape = { roots: model.roots.map(({ index }) => index), children: rows.map((row) => row.children.map(({ index }) => index)) };
    this.stacks = layOut(shape, (at) => !this.folded.has(rows[at].id), (at) => widthOf(this.#faces[at]), { isStacked: (at) => isStacked(rows[at]), isSpacious: true });
    this.boxes = new Map();
    for (const { left, right, top, rows: own } of this.stacks) {
      own.forEach((at, index) => this.boxes.set(rows[at].id, { left, right, top: top + index * ROW, bottom: top + (index + 1) * ROW }));
    }
    const rules = model.roots.slice(1).map((root) => `M${-FAR} ${this.extent(root).top - BAND_GAP / 2}H${FAR}`);
    setPath(this.rules, rules);
    for (const id of anchors) {
      const [old, now] = [before.get(id), this.boxes.get(id)];
      if (!old || !now) continue;
      this.camera.x += (old.left - now.left) * this.camera.scale;
      this.camera.y += (old.top - now.top) * this.camera.scale;
      break;
    }
  }

  /** @param {Row} row The box around it and all that shows below it. */
  extent(row) {
    /** @type {(it: Row) => Box[]} */
    const all = (it) => {
      const box = this.boxes.get(it.id);
      return box ? [box, ...it.children.flatMap(all)] : [];
    };
    return enclosing(all(row));
  }

  /** Shows all that fits. */
  fit() {
    const whole = enclosing(this.stacks);
    this.camera.scale = clamp(this.camera.fitting(whole, MARGIN), SCALES[0], ROOMY);
    this.camera.centre(whole, whole, MARGIN);
    this.paint();
  }

  /** @param {number} factor */
  zoom(factor) {
    const { width, height } = sizeOf(this.surface);
    this.camera.zoom(factor, width / 2, height / 2);
  }

  /** @param {Row} row Brings as much as fits of what is below it into view. */
  frame(row) {
    const [{ camera }, extent, box] = [this, this.extent(row), this.boxes.get(row.id)];
    camera.centre(extent, enclosing(this.stacks), MARGIN);
    if (box) camera.reveal(box, MARGIN);
  }

  /** @param {string} id */
  reveal(id) {
    const box = this.boxes.get(id);
    if (!this.#isPlaced) this.paint();
    if (box && this.#isPlaced) this.camera.reveal(box, MARGIN);
  }

  /** @param {{clientX: number, clientY: number}} event The point of the sheet that is there. */
  pointAt({ clientX, clientY }) {
    const [{ left, top }, { x, y, scale }] = [this.surface.getBoundingClientRect(), this.camera];
    return { x: (clientX - left - x) / scale, y: (clientY - top - y) / scale };
  }

  /** @param {EventTarget | null} target */
  rowOf(target) {
    const id = target instanceof Element ? target.closest("[data-id]")?.getAttribute("data-id") : undefined;
    return typeof id === "string" ? this.model?.byId.get(id) : undefined;
  }

  paintSoon() {
    this.#frame ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    const { camera, model } = this;
    const { width, height } = sizeOf(this.surface);
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    if (!model || !width) return;
    if (!this.#isPlaced) this.#place(model);
    const [top, bottom, left, right] = [-camera.y, height - camera.y, -camera.x - 40, width - camera.x].map((it) => it / camera.scale);
    /** @type {(one: Box, other?: Box) => boolean} Whether the view reaches them, or is between them. */
    const isLevel = (one, other = one) => Math.max(one.bottom, other.bottom) >= top && Math.min(one.top, other.top) <= bottom;
    /** @param {Stack} stack */
    const shows = (stack) => isLevel(stack) && stack.right >= left && stack.left <= right;
    const active = model.byId.get(this.selection.at(-1) ?? "#");
    this.#mount(model, this.stacks.filter((stack) => shows(stack) || (active && stack.rows.includes(active.index))));

    const path = new Set(ancestry(active).map(({ index }) => index));
    const [edges, lit] = /** @type {string[][]} */ ([[], []]);
    for (const up of this.stacks) {
      up.children.forEach((down, index) => {
        // The edges to the first and the last child draw the trunk that the others share.
        const isTrunk = (index === 0 || index === up.children.length - 1) && isLevel(up, down);
        if (isTrunk || isLevel(down)) edges.push(edge(up, down));
        if (path.has(down.rows[0])) lit.push(edge(up, down));
      });
    }
    setPath(this.edges, edges);
    setPath(this.litEdges, lit);
    this.surface.setAttribute("aria-activedescendant", active ? `row-${active.index}` : "");
    this.sheet.style.transform = `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px) scale(${camera.scale})`;
    this.sheet.classList.toggle("far", camera.scale < LEAST_WITH_TEXT);
  }

  /** @param {TreeModel} model */
  #place(model) {
    this.#isPlaced = true;
    const first = this.extent(model.roots[0]);
    this.camera.scale = clamp(this.camera.fitting({ ...first, bottom: first.top + 1 }, MARGIN), LEAST_READABLE, ROOMY);
    this.frame(model.roots[0]);
    // A small tree is likely to grow to the right.
    this.camera.x = MARGIN;
  }

  /**
   * @param {TreeModel} model
   * @param {Stack[]} stacks
   */
  #mount(model, stacks) {
    const [old, selected, classes] = [this.#piles, new Set(this.selection), Object.entries(this.classes)];
    this.#piles = new Map();
    /** @type {HTMLElement | undefined} */
    let previous;
    for (const stack of stacks) {
      const rows = stack.rows.map((at) => model.rows[at]);
      const kept = old.get(rows[0].id) ?? { pile: element("div", "stack"), signature: "" };
      const { pile } = kept;
      if (kept.stack !== stack) this.#renew(kept, stack, rows);
      rows.forEach(({ id }, index) => {
        const row = pile.children[index];
        if (row.ariaSelected !== `${selected.has(id)}`) row.ariaSelected = `${selected.has(id)}`;
        for (const [name, ids] of classes) row.classList.toggle(name, ids.has(id));
      });
      if (!old.delete(rows[0].id)) this.nodes.insertBefore(pile, previous ? previous.nextSibling : this.nodes.firstChild);
      this.#piles.set(rows[0].id, kept);
      previous = pile;
    }
    for (const { pile } of old.values()) pile.remove();
  }

  /**
   * Brings a stack's element up to date with a new layout.
   * @param {{pile: HTMLElement, signature: string, stack?: Stack}} kept
   * @param {Stack} stack
   * @param {Row[]} rows
   */
  #renew(kept, stack, rows) {
    const [{ pile }, faces, last] = [kept, stack.rows.map((at) => this.#faces[at]), rows[rows.length - 1]];
    const signature = JSON.stringify(faces);
    if (signature !== kept.signature) pile.replaceChildren(...faces.map(rowElement));
    Object.assign(kept, { signature, stack });
    rows.forEach(({ id, index }, at) => Object.assign(pile.children[at], { id: `row-${index}` }).setAttribute("data-id", id));
    Object.assign(pile.style, { left: `${stack.left}px`, top: `${stack.top}px`, width: `${stack.right - stack.left}px` });
    const fold = pile.querySelector(".fold");
    if (!fold?.parentElement) return;
    setText(fold, stack.children.length ? "−" : `+${last.size}`);
    fold.classList.toggle("error", !stack.children.length && last.hasProblemBelow);
    fold.parentElement.ariaExpanded = `${stack.children.length > 0}`;
  }

  /** @type {(x: number, y: number) => string} */
  #tip(x, y) {
    const { left, top } = this.surface.getBoundingClientRect();
    const row = this.rowOf(document.elementFromPoint(left + x, top + y));
    if (!row || !this.model) return "";
    const problems = this.model.problemsOf(row.id).map(({ message, help }) => `${message}${help ? `: ${help}` : ""}`.replaceAll("`", ""));
    const summary = row.node?.summary ?? "";
    return [...problems, row.comment, summary.length > 30 && summary, this.#faces[row.index].mark?.tip].filter(Boolean).join("\n");
  }
}

/** @type {(path: Element, parts: string[]) => void} The browser draws a path again even if it is set to what it was. */
function setPath(path, parts) {
  if (path.getAttribute("d") !== parts.join("")) path.setAttribute("d", parts.join(""));
}
