// The tree panel.

import { Camera, enclosing } from "./camera.js";
import { ASIDE, FAILED, FONT, HALTED, PAUSED, QUEUED, STARTED, STATUSES, SUCCEEDED, WINDING, byId, clamp, element, setText, sign, sizeOf } from "./dom.js";
import { ROW, edge, layOut } from "./layout.js";

/** @typedef {import("./period.js").Period} TreePeriod */
/** @typedef {import("./period.js").TreeShape} TreeShape */

/** A tree starts with about this many leaves and folded stacks showing, besides its running path. */
const OVERVIEW = { running: 8, alone: 24 };
/** "Unfold all" stops here, so that the page stays quick. */
const MOST_UNFOLDED = 3000;
const MOST_MOUNTED = 400;
/** The page enlarges a tree that has the room, but never shrinks its text. */
const ROOMY = 1.1;
/** The statuses that only trees with these nodes can show. */
const HELD_UP_BY = { Pause: [PAUSED, ASIDE], Outro: [WINDING], Claim: [QUEUED] };
const [TREE_MARGIN, WIDEST_SUMMARY] = [12, 160];

export class TreePanel {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.camera = new Camera(byId("tree"), [0.05, 2.5], () => session.changed());
    /** @type {Map<string, CanvasRenderingContext2D>} One for each font, since setting a font is slow. */
    this.rulers = new Map();
    this.mono = getComputedStyle(document.body).getPropertyValue("--mono");
    /** @type {TreeShape | undefined} */
    this.shape = undefined;
    /** @type {number[]} */
    this.widths = [];
    /** @type {HTMLElement[]} Each stack that has been shown, by its first node. */
    this.piles = [];
    this.hasRun = false;
    /** @type {Set<number>} What is open whatever runs. */
    this.overview = new Set();
    /** @type {Set<number>} */
    this.open = new Set();
    this.signature = "";
    /** @type {import("./layout.js").Stack[]} */
    this.stacks = [];
    /** @type {import("./layout.js").Stack[] | null} Those in the page, or null after a new layout. */
    this.mounted = null;
    /** @type {Map<number, Box>} The nodes that show, from the top down. */
    this.shown = new Map();
    /** @type {Set<number>} What was open when the user last clicked a node, and stays so. */
    this.kept = new Set();
    this.focus = -1;

    byId("legend").append(...[STARTED, SUCCEEDED, FAILED, HALTED].map(legendEntry));
    byId("nodes").addEventListener("click", (event) => {
      const target = /** @type {HTMLElement} */ (event.target);
      const node = Number(target.closest("[data-node]")?.getAttribute("data-node") ?? NaN);
      if (Number.isNaN(node)) return;
      if (target.matches(".fold") || event.detail === 2) this.toggle(node);
      else this.select(node);
    });
    byId("tree-follow").addEventListener("click", () => this.follow());
    byId("tree-unfold").addEventListener("click", () => {
      if (!this.shape) return;
      for (const node of breadthFirst(this.shape, MOST_UNFOLDED)) this.shape.folds.set(node, true);
      this.camera.isPanned = false;
      session.changed();
    });
  }

  /** Forgets the user's selection, folds and panning. */
  follow() {
    this.shape?.folds.clear();
    this.kept.clear();
    this.camera.isPanned = false;
    this.session.selectNode(null);
  }

  /**
   * Selects a node that shows, without moving anything under the pointer.
   * @param {number} node
   */
  select(node) {
    this.kept = new Set(this.open);
    this.camera.isPanned = true;
    this.session.selectNode(node);
  }

  /** @param {number} direction 1 or -1. */
  selectNext(direction) {
    const order = [...this.shown.keys()];
    if (order.length) this.select(order[clamp(order.indexOf(this.session.focus) + direction, 0, order.length - 1)]);
  }

  /**
   * Folds or unfolds the stack that a node is in.
   * @param {number} node
   */
  toggle(node) {
    const stack = this.stacks.find(({ rows }) => rows.includes(node));
    if (!stack) return;
    this.select(node);
    this.shape?.folds.set(stack.rows[stack.rows.length - 1], !stack.children.length);
  }

  paint() {
    const { period, tick, focus } = this.session;
    setText(byId("tree-note"), period ? "" : "This actor has no tree.");
    // Of an absolute path, only the start would fit.
    setText(byId("tree-file"), period?.shape.files[0].path.replace(/^(\w:)?(?=[\\/]).*[\\/]/, "") ?? "");
    byId("tree-sheet").hidden = !period;
    if (!period) return;
    const { shape } = period;
    if (shape !== this.shape || period.hasRun !== this.hasRun) this.begin(period);
    const running = period.active(tick);
    const ticked = running.filter((node) => period.status(node, tick) !== ASIDE);
    const anchor = this.shown.get(focus);
    this.arrange(period, running);
    this.aim(shape, ticked, anchor);
    for (const { rows } of this.mount(period)) {
      rows.forEach((node, index) => paintRow(this.piles[rows[0]].children[index], period, node, tick, node === focus));
    }
    const isRunning = new Set(ticked);
    const lit = this.stacks.flatMap((up) => up.children.filter(({ rows }) => isRunning.has(rows[0])).map((down) => edge(up, down)));
    byId("running-edges").setAttribute("d", lit.join(""));
    byId("tree").setAttribute("aria-activedescendant", `node-${focus}`);
  }

  /** @param {TreePeriod} period */
  begin({ shape, hasRun }) {
    [this.shape, this.hasRun, this.camera.isPanned] = [shape, hasRun, false];
    [this.widths, this.piles, this.signature] = [[], [], ""];
    this.overview = new Set(breadthFirst(shape, hasRun ? OVERVIEW.running : OVERVIEW.alone, !hasRun));
    this.kept.clear();
    this.shown.clear();
    const heldUp = Object.entries(HELD_UP_BY).flatMap(([name, statuses]) => (shape.names.has(name) ? statuses : []));
    byId("held-up-legend").replaceChildren(...heldUp.map(legendEntry));
  }

  /**
   * Opens what matters at this tick, and lays the tree out again if that is not what was open.
   * @param {TreePeriod} period
   * @param {number[]} running
   */
  arrange(period, running) {
    const { shape } = period;
    const { tick, focus, isPlaying, node: selected } = this.session;
    if (selected === null) this.kept.clear();
    const above = [...shape.ancestry(focus)].slice(1);
    if (selected !== null && focus !== this.focus) for (const node of above) shape.folds.delete(node);
    const showsAll = !running.length || this.session.lanes[this.session.lane].fault?.tick === tick;
    /** @param {number} node */
    const isNews = (node) => showsAll || period.status(node, tick) === HALTED || period.runs(node, tick - 1);
    const ended = isPlaying && running.length ? [] : period.active(tick, true).filter(isNews);
    const open = new Set([...this.overview, ...this.kept, ...running, ...ended, ...above]);
    for (const [node, isOpen] of shape.folds) open[isOpen ? "add" : "delete"](node);
    this.open = open;
    const signature = `${[...open].filter((node) => shape.children[node].length > 1).sort((a, b) => a - b)};`;
    if (signature === this.signature) return;

    this.signature = signature;
    this.stacks = layOut(shape, (node) => open.has(node), (node) => (this.widths[node] ??= this.measure(period, node)));
    this.shown.clear();
    for (const { left, right, top, rows } of this.stacks) {
      rows.forEach((node, index) => this.shown.set(node, { left, right, top: top + index * ROW, bottom: top + (index + 1) * ROW }));
    }
    this.mounted = null;
  }

  /**
   * Puts the stacks in the page: of a great many, only those in view.
   * @param {TreePeriod} period
   */
  mount(period) {
    const { camera, stacks } = this;
    const isCulled = stacks.length > MOST_MOUNTED;
    if (this.mounted && !isCulled) return this.mounted;
    const [from, to] = [-camera.y / camera.scale, (sizeOf(camera.surface).height - camera.y) / camera.scale];
    /** @type {(top: number, bottom: number) => boolean} */
    const shows = (top, bottom) => !isCulled || (bottom >= from && top <= to);
    this.mounted = stacks.filter(({ top, bottom }) => shows(top, bottom));

    const list = byId("nodes");
    const gone = new Set(list.children);
    /** @type {HTMLElement | undefined} */
    let previous;
    for (const { left, right, top, rows, children } of this.mounted) {
      const pile = (this.piles[rows[0]] ??= element("div", "stack", ...rows.map((node) => this.row(period, node))));
      Object.assign(pile.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px` });
      const fold = pile.querySelector(".fold");
      if (fold?.parentElement) {
        setText(fold, children.length ? "−" : `+${period.shape.descendants[rows[rows.length - 1]]}`);
        fold.parentElement.ariaExpanded = `${children.length > 0}`;
      }
      if (!gone.delete(pile)) list.insertBefore(pile, previous ? previous.nextSibling : list.firstChild);
      previous = pile;
    }
    for (const pile of gone) pile.remove();
    // The edges to the first and the last child draw the trunk that the others share.
    const edges = stacks.flatMap((up) => up.children
      .filter((down, index) => index === 0 || index === up.children.length - 1 || shows(down.top, down.bottom))
      .map((down) => edge(up, down)));
    byId("edges").setAttribute("d", edges.join(""));
    return this.mounted;
  }

  /**
   * @param {TreePeriod} period
   * @param {number} node
   */
  row(period, node) {
    const { shape } = period;
    const { role, label, name, summary } = shape.nodes[node];
    const row = element("div", "", element("i", "sign"));
    for (const [part, text] of Object.entries({ role, label, name, summary })) if (text) row.append(element("span", part, text));
    if (liveScore(period, node)) row.children[1].classList.add("score");
    if (showsTruth(period, node)) row.append(element("span", "truth"));
    if (shape.children[node].length > 1) row.append(element("span", "fold"));
    Object.assign(row, { id: `node-${node}`, role: "treeitem", title: `${name} ${summary}`, ariaLevel: [...shape.ancestry(node)].length });
    row.dataset.node = `${node}`;
    return row;
  }

  /**
   * The width of a row, by the sizes in style.css.
   * @param {TreePeriod} period
   * @param {number} node
   */
  measure(period, node) {
    const { role, label, name, summary, kind } = period.shape.nodes[node];
    /** @type {(text: string, font: string, most: number, padding?: number) => number} */
    const part = (text, font, most, padding = 0) => {
      if (!text) return 0;
      const ruler = this.rulers.get(font) ?? newRuler(font);
      this.rulers.set(font, ruler);
      return Math.min(Math.ceil(ruler.measureText(text).width) + padding + 1, most) + 4;
    };
    return (
      23 + (showsTruth(period, node) ? 36 : 0) +
      (liveScore(period, node) ? 42 : part(role, `12px ${this.mono}`, 140)) +
      part(label, `600 12px ${FONT}`, 140, 10) +
      part(name, `${kind === "task" ? 600 : 400} 12px ${FONT}`, Infinity) +
      part(summary, `12px ${this.mono}`, WIDEST_SUMMARY)
    );
  }

  /**
   * Keeps the running path in view, unless the user has taken the camera.
   * @param {TreeShape} shape
   * @param {number[]} running
   * @param {Box | undefined} anchor Where the focus was before the tree was laid out again.
   */
  aim(shape, running, anchor) {
    const { camera, session: { focus } } = this;
    /** @param {number[]} nodes */
    const boxes = (nodes) => nodes.flatMap((node) => this.shown.get(node) ?? []);
    const [target] = boxes([...shape.ancestry(focus)]);
    if (!camera.isPanned) {
      const whole = enclosing(this.stacks);
      whole.right += 16;
      const path = enclosing([target, ...boxes(running)]);
      camera.scale = camera.fitting(whole, TREE_MARGIN) >= ROOMY ? ROOMY : 1;
      // Of a path that is too long to show, the leaves matter most.
      path.left = Math.max(path.left, path.right - (sizeOf(camera.surface).width - 2 * TREE_MARGIN) / camera.scale);
      camera.centre(path, whole, TREE_MARGIN);
    } else if (anchor) {
      camera.y += (anchor.top - target.top) * camera.scale;
    }
    if (!camera.isPanned || (focus !== this.focus && this.session.node !== null)) camera.reveal(target, TREE_MARGIN);
    this.focus = focus;
    byId("tree-follow").ariaPressed = `${!camera.isPanned && this.session.node === null}`;
    byId("tree-sheet").style.transform = `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px) scale(${camera.scale})`;
  }
}

/** @param {number} status */
function legendEntry(status) {
  return element("span", "", sign(status), STATUSES[status].word);
}

/**
 * @param {Element} row
 * @param {TreePeriod} period
 * @param {number} node
 * @param {number} tick
 * @param {boolean} isSelected
 */
function paintRow(row, period, node, tick, isSelected) {
  const { kind, arguments: all } = period.shape.nodes[node];
  const status = STATUSES[period.status(node, tick)];
  const className = `node ${kind} ${status.name}`;
  if (row.className !== className) row.className = className;
  if (row.ariaSelected !== `${isSelected}`) row.ariaSelected = `${isSelected}`;
  setText(row.children[0], status.sign);
  const score = liveScore(period, node);
  if (score) setText(row.children[1], shortScore(period.argument(score, tick) || score.text));
  const truth = row.querySelector(".truth");
  if (truth) {
    const holds = period.argument(all[0], tick) === "true";
    setText(truth, `${holds}`);
    truth.classList.toggle("holds", holds);
  }
}

/**
 * @param {TreePeriod} period
 * @param {number} node
 */
function showsTruth({ shape, hasRun }, node) {
  const [first] = shape.nodes[node].arguments;
  return hasRun && shape.nodes[node].kind !== "task" && first?.name === "cond" && first.formula !== undefined;
}

/**
 * In a run, an option shows the value of its score in place of the expression.
 * @param {TreePeriod} period
 * @param {number} node
 */
function liveScore({ shape, hasRun }, node) {
  return hasRun ? shape.score(node) : undefined;
}

/** @param {string} font */
function newRuler(font) {
  return Object.assign(/** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d")), { font });
}

/** @param {string} value */
function shortScore(value) {
  const number = Number(value);
  return Number.isNaN(number) ? "none" : number.toFixed(Math.abs(number) < 10 ? 2 : 0);
}

/**
 * The nodes to open, level by level, for at most `most` leaves and folded stacks to show. The first
 * level always opens.
 * @param {TreeShape} shape
 * @param {number} most
 */
function breadthFirst(shape, most, withHandlers = true) {
  /** @type {(node: number) => number} The last row of its stack. */
  const lowest = (node) => (shape.children[node].length === 1 ? lowest(shape.children[node][0]) : node);
  /** @type {number[]} */
  let opened = [];
  let [level, showing] = [withHandlers ? shape.roots : [0], shape.roots.length];
  while (level.length) {
    const forks = level.map(lowest).filter((node) => shape.children[node].length);
    level = forks.flatMap((node) => shape.children[node]);
    showing += level.length - forks.length;
    if (opened.length && showing > most) break;
    opened = opened.concat(forks);
  }
  return opened;
}
