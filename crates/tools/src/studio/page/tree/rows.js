// What a row of the picture shows, and how wide it is.

import { FONT, STATUSES, element, sign } from "../../../view/page/dom.js";
import { icon } from "../widgets.js";
import { ancestry, isStacked } from "./model.js";

/** @typedef {import("./model.js").Row} Row */

/** @type {Record<string, string>} Paths in a square of 12. */
const ICONS = {
  composite: "M1 6h4M11 2H5v8h6M5 6h6",
  decorator: "M6 1.5L10.5 6 6 10.5 1.5 6z",
  leaf: "M6 3a3 3 0 100 6 3 3 0 000-6",
  task: "M7 1L2.5 7H6l-1 4 4.5-6H6z",
  branch: "M2 2v3a3 3 0 003 3h5M8 5.5L10.5 8 8 10.5",
  subtree: "M2.5 1h4.5l2.5 2.5V11h-7zM7 1v2.5h2.5",
  unknown: "M4 4a2 2 0 113 1.7C6.3 6.1 6 6.5 6 7.5M6 10v.1",
  empty: "M6 2v8M2 6h8",
};
const COMMENT = "M1.5 2h9v6H6l-2.5 2.5V8h-2z";
const WIDEST_SUMMARY = 220;
/** The statuses of a node that runs, and is not set aside. */
export const RUNNING = ["started", "paused", "winding", "queued"];

/** @param {string} kind */
export function kindIcon(kind) {
  return icon(ICONS[kind] ?? ICONS.unknown, `kind-${kind}`);
}

/** @param {WrittenNode} node */
export function kindOf({ kind, link }) {
  return link ? (link.branch === undefined ? "subtree" : "branch") : kind;
}

/**
 * All that is drawn of a row. Equal faces can share an element.
 * @param {import("./model.js").TreeModel} model
 * @param {Row} row
 * @param {NodeMark | undefined} mark
 */
export function faceOf(model, row, mark) {
  const { node, heading } = row;
  const problems = model.problemsOf(row.id);
  const branch = node?.link?.branch;
  return {
    kind: node ? kindOf(node) : "heading",
    role: heading ?? row.role,
    label: heading ? row.name : (branch ?? ""),
    name: node?.kind === "empty" ? "Add a node" : heading || branch ? "" : row.name,
    summary: branch ? "" : (node?.summary ?? ""),
    hasComment: row.comment !== "",
    severity: problems.length && node?.kind !== "empty" ? (problems.some(({ error }) => error) ? "error" : "warning") : "",
    canFold: row.children.length > 0 && !isStacked(row),
    level: ancestry(row).length,
    mark,
  };
}

/** @typedef {ReturnType<typeof faceOf>} Face */

/** @param {Face} face */
export function rowElement({ kind, role, label, name, summary, hasComment, severity, canFold, level, mark }) {
  const status = STATUSES.findIndex((it) => it.name === mark?.status);
  const row = element("div", `node ${kind} ${mark?.status ?? "edited"} ${severity} ${mark?.isDimmed ? "dimmed" : ""}`);
  if (kind !== "heading") row.append(status < 0 ? kindIcon(kind) : sign(status));
  for (const [part, text] of Object.entries({ role, label, name, summary })) if (text) row.append(element("span", part, text));
  const extras = [hasComment && icon(COMMENT, "comment"), mark?.text && element("span", "mark", mark.text), severity && element("i", `severity ${severity}`, severity === "error" ? "✗" : "!")];
  row.append(element("span", "extras", ...extras.filter((it) => typeof it === "object")));
  if (mark?.breakpoint) row.append(Object.assign(element("i", `breakpoint ${mark.breakpoint}`), { role: "img", ariaLabel: `Breakpoint, ${mark.breakpoint}` }));
  if (canFold) row.append(element("span", "fold"));
  return Object.assign(row, { role: "treeitem", ariaLevel: `${level}` });
}

/** @type {Map<string, {ruler: CanvasRenderingContext2D, widths: Map<string, number>}>} By font. */
const rulers = new Map();

/** @type {(text: string, font: string, most: number, padding?: number) => number} */
function partWidth(text, font, most, padding = 0) {
  if (!text) return 0;
  let known = rulers.get(font);
  if (!known) {
    const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
    ruler.font = font.replace("mono", getComputedStyle(document.body).getPropertyValue("--mono"));
    rulers.set(font, (known = { ruler, widths: new Map() }));
  }
  const width = known.widths.get(text) ?? Math.ceil(known.ruler.measureText(text).width);
  known.widths.set(text, width);
  return Math.min(width + padding + 1, most) + 4;
}

/** @param {Face} face By the sizes in tree.css. */
export function widthOf({ kind, role, label, name, summary, hasComment, severity, mark }) {
  return (
    (kind === "heading" ? 14 : 28) + (hasComment ? 16 : 0) + (severity ? 14 : 0) +
    partWidth(role, "12px mono", 140) +
    partWidth(label, `600 12px ${FONT}`, 140, 10) +
    partWidth(name, `${kind === "task" ? 600 : 400} 12px ${FONT}`, Infinity) +
    partWidth(summary, "12px mono", WIDEST_SUMMARY) +
    partWidth(mark?.text ?? "", `12px ${FONT}`, Infinity)
  );
}
