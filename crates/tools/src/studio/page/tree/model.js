// One version of a tree file, as the rows of a picture.

/**
 * A node, or the heading above the root, a handler or a branch.
 * @typedef {object} Row
 * @property {number} index
 * @property {string} id
 * @property {Row | undefined} parent
 * @property {Row[]} children
 * @property {WrittenNode} [node]
 * @property {string} [heading] `root`, `event` or `branch`.
 * @property {string} name
 * @property {string} role Its case, its score, or its slot where its parent has several.
 * @property {string} comment
 * @property {number} size How many nodes are below it.
 * @property {boolean} hasProblemBelow
 */

/** The id of the root's heading, which stands for the file. */
export const FILE = "";
/** @type {Section[]} */
export const SECTIONS = ["keys", "events", "params", "branches"];

export class TreeModel {
  /** @type {Row[]} */
  rows = [];
  /** @type {Row[]} The headings. */
  roots = [];
  /** @type {Map<string, Row>} */
  byId = new Map();
  /** @type {Map<string, {section: Section, declaration: Declaration}>} */
  declarations = new Map();
  /** @type {Map<string, TreeProblem[]>} By the id of a node or a declaration. */
  problems = new Map();

  /**
   * @param {TreeFile} file
   * @param {string} text
   * @param {number} version
   */
  constructor(file, text, version) {
    this.file = file;
    this.text = text;
    this.version = version;
    /** @type {Map<string | null, {parent: Row, role: string}>} Where each node that is still to come belongs. */
    const places = new Map();
    /** @type {(node: string | null, id: string, heading: string, name: string, comment: string) => void} */
    const head = (node, id, heading, name, comment) => {
      const parent = this.#add({ id, heading, name, comment, role: "", parent: undefined });
      this.roots.push(parent);
      places.set(node, { parent, role: "" });
    };
    head(file.root, FILE, file.root ? "root" : "file", "", file.comment);
    for (const section of SECTIONS) {
      for (const declaration of file[section]) {
        const { id, node, name, comment } = declaration;
        // A branch and its top node may share an id.
        const own = `#${id}`;
        this.declarations.set(own, { section, declaration });
        if (node) head(node, own, section === "events" ? "event" : "branch", name, comment);
      }
    }
    for (const node of file.nodes) {
      const place = places.get(node.id);
      if (!place) continue;
      const parent = this.#add({ id: node.id, node, name: node.name, comment: node.comment, parent: place.parent, role: node.label ?? place.role });
      const isPlain = node.slots.filter(({ children }) => children.length).length === 1;
      for (const { name, children, many } of node.slots) {
        for (const child of children) places.set(child, { parent, role: isPlain || many ? "" : name.replace(/^with\./, "") });
      }
    }
    for (const problem of file.problems) {
      const id = problem.node ?? (problem.item === null ? FILE : `#${problem.item}`);
      this.problems.set(id, [...(this.problems.get(id) ?? []), problem]);
    }
    for (const { parent, size, id, hasProblemBelow } of this.rows.toReversed()) {
      if (!parent) continue;
      parent.size += size + 1;
      parent.hasProblemBelow ||= hasProblemBelow || this.problems.has(id);
    }
  }

  /** @param {Omit<Row, "index" | "children" | "size" | "hasProblemBelow">} fields */
  #add(fields) {
    /** @type {Row} */
    const row = { ...fields, index: this.rows.length, children: [], size: 0, hasProblemBelow: false };
    this.rows.push(row);
    this.byId.set(row.id, row);
    row.parent?.children.push(row);
    return row;
  }

  /** @param {string} id */
  has(id) {
    return this.byId.has(id) || this.declarations.has(id);
  }

  /** @param {string} id The id that the server has given to a node or a declaration. */
  own(id) {
    return this.byId.has(id) ? id : `#${id}`;
  }

  /** @param {string} id */
  problemsOf(id) {
    return this.problems.get(id) ?? [];
  }

  /** @param {ByteRange} range The id of what a user would say is there. */
  at([from, to]) {
    const problem = this.file.problems.find(({ range }) => range[0] === from && range[1] === to && from < to);
    if (problem) return problem.node ?? (problem.item === null ? FILE : `#${problem.item}`);
    const { nodes } = this.file;
    const node = nodes.find(({ range }) => from <= range[0] && range[0] < to) ?? nodes.findLast(({ range }) => range[0] <= from && from <= range[1]);
    if (node) return node.id;
    const line = new TextEncoder().encode(this.text).subarray(0, (from + to) >> 1).filter((byte) => byte === 10).length + 1;
    return [...this.declarations].find(([, { declaration }]) => !declaration.file && declaration.line === line)?.[0];
  }
}

/** @param {Row | undefined} row It, and then each row above it. */
export function ancestry(row) {
  const all = [];
  for (; row; row = row.parent) all.push(row);
  return all;
}

/** @param {Row} row Whether it takes any number of children. */
export function isList(row) {
  return row.node?.slots.some(({ many }) => many) ?? false;
}

/** @param {Row} row Whether its child is drawn under it, and not beside it. */
export function isStacked(row) {
  return row.children.length === 1 && !isList(row);
}

/** @param {Row} row The first node of the stack that it is in. */
export function stackTop(row) {
  while (row.parent?.node && isStacked(row.parent)) row = row.parent;
  return row;
}

/** @param {Row} row */
export function title({ node, name, heading }) {
  return node?.kind === "empty" ? "the empty place" : (node?.link?.branch ?? name) || `the ${heading}`;
}

/**
 * Where a new node goes if the user has only said "here".
 * @param {Row} row
 * @returns {Place}
 */
export function usualPlace(row) {
  if (!row.node) return row.children.length ? usualPlace(row.children[0]) : { replace: row.id };
  // What a new tree, branch or handler starts with.
  const isStandIn = !row.parent?.node && row.node.kind === "leaf" && !row.node.arguments.length;
  if (row.node.kind === "empty" || isStandIn) return { replace: row.id };
  return isList(row) || row.children.some(({ node }) => node?.kind === "empty") ? { into: row.id } : { after: row.id };
}

/**
 * @param {TreeModel} model
 * @param {Place} place
 */
export function placeText(model, place) {
  const [[side, id]] = Object.entries(place);
  const row = model.byId.get(id);
  if (!row || row.node?.kind === "empty") return "here";
  if ("slot" in place) return `as the ${place.slot} of ${title(row)}`;
  return `${{ into: "inside", replace: "in place of" }[side] ?? side} ${title(row)}`;
}
