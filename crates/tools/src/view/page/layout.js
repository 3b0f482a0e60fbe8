// Laying a tree out from left to right.
//
// A node that has one child sits on top of it, so that a chain of decorators is one stack and the
// tree stays narrow. Sibling subtrees are pushed together until their outlines touch.

/** @typedef {Box & {rows: number[], children: Stack[]}} Stack */
/** @typedef {{first: number, top: number[], bottom: number[]}} Outline By column of `CELL` pixels, from the column `first` on. */

export const ROW = 20;
const COLUMN_GAP = 26;
export const BAND_GAP = 32;
/** Room for the count on a folded stack. */
const BADGE = 32;
const CELL = 8;

/**
 * Returns every stack, parents first.
 * @param {{roots: number[], children: number[][]}} shape
 * @param {(node: number) => boolean} isOpen Asked of the nodes that end a stack.
 * @param {(node: number) => number} width
 * @param {object} [options]
 * @param {(node: number) => boolean} [options.isStacked] Whether a node sits on top of its one child.
 * @param {boolean} [options.isSpacious] Whether to leave room for drops between stacks, and give each root a band of its own.
 */
export function layOut(shape, isOpen, width, { isStacked = (node) => shape.children[node].length === 1, isSpacious = false } = {}) {
  const [rowGap, rootGap] = isSpacious ? [8, BAND_GAP] : [5, 14];
  /** @type {Stack[]} */
  const stacks = [];

  /**
   * Places a subtree with its own top at zero, and its children's tops relative to that.
   * @param {number} node
   * @param {number} left
   * @returns {[Stack, Outline]}
   */
  function place(node, left) {
    const rows = [node];
    while (isStacked(node)) rows.push((node = shape.children[node][0]));
    const right = left + Math.max(...rows.map(width));
    /** @type {Stack} */
    const stack = { rows, children: [], left, right, top: 0, bottom: rows.length * ROW };
    stacks.push(stack);
    /** @type {Outline} */
    const outline = { first: Math.floor(left / CELL), top: [], bottom: [] };
    const children = shape.children[node].length && isOpen(node) ? shape.children[node] : [];
    stack.children = pile(children, right + COLUMN_GAP, rowGap, outline);
    if (children.length) {
      const [first, last] = [stack.children[0].top, stack.children[children.length - 1].top];
      const shift = Math.round(stack.bottom - ROW - (first + last) / 2);
      for (const child of stack.children) move(child, shift);
      for (const side of [outline.top, outline.bottom]) for (let at = 0; at < side.length; at++) side[at] += shift;
      cover(outline, right + COLUMN_GAP / 2, right + COLUMN_GAP, first + shift, last + shift + ROW);
    }
    cover(outline, left, right + (shape.children[node].length ? BADGE : 0), 0, stack.bottom);
    return [stack, outline];
  }

  /**
   * Puts subtrees one under another, and adds them to `outline`.
   * @param {number[]} nodes
   * @param {number} left
   * @param {number} gap
   * @param {Outline} outline
   */
  function pile(nodes, left, gap, outline) {
    return nodes.map((node) => {
      const [stack, own] = place(node, left);
      if (isSpacious && nodes === shape.roots) cover(own, 0, 0, Math.min(...own.top), Math.max(...own.bottom));
      const offset = own.first - outline.first;
      let shift = 0;
      for (let at = 0; at < own.top.length && at + offset < outline.bottom.length; at++) shift = Math.max(shift, outline.bottom[at + offset] + gap - own.top[at]);
      move(stack, shift);
      for (let at = 0; at < own.top.length; at++) widen(outline, own.first + at, own.top[at] + shift, own.bottom[at] + shift);
      return stack;
    });
  }

  pile(shape.roots, 0, rootGap, { first: 0, top: [], bottom: [] });
  for (const stack of stacks) for (const child of stack.children) move(child, stack.top);
  return stacks;
}

/**
 * @param {Box} box
 * @param {number} down
 */
function move(box, down) {
  box.top += down;
  box.bottom += down;
}

/** @type {(outline: Outline, cell: number, top: number, bottom: number) => void} */
function widen(outline, cell, top, bottom) {
  const at = cell - outline.first;
  while (outline.top.length <= at) {
    outline.top.push(Infinity);
    outline.bottom.push(-Infinity);
  }
  outline.top[at] = Math.min(outline.top[at], top);
  outline.bottom[at] = Math.max(outline.bottom[at], bottom);
}

/** @type {(outline: Outline, left: number, right: number, top: number, bottom: number) => void} */
function cover(outline, left, right, top, bottom) {
  for (let cell = Math.floor(left / CELL); cell * CELL <= right; cell++) widen(outline, cell, top, bottom);
}

/**
 * The line from a stack's last row to the first row of a child, as an SVG path.
 * @param {Stack} parent
 * @param {Stack} child
 */
export function edge(parent, child) {
  const [from, to] = [parent.bottom - ROW / 2, child.top + ROW / 2];
  const [trunk, bend] = [child.left - COLUMN_GAP / 2 + 3, Math.min(5, Math.abs(to - from))];
  const turn = `V${to - Math.sign(to - from) * bend}Q${trunk} ${to} ${trunk + bend} ${to}`;
  return `M${parent.right} ${from}H${trunk}${turn}H${child.left}`;
}
