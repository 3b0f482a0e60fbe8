// What some keys write in place of themselves: indentation, and closing brackets.

/** @typedef {{start: number, end: number, text: string, select: [number, number]}} Replacement The selection counts from `start`. */

const INDENT = "    ";
/** @type {Record<string, string>} */
const CLOSERS = { "(": ")", "[": "]", "{": "}", '"': '"' };

/**
 * @param {string} key
 * @param {string} text
 * @param {number} start Of the selection.
 * @param {number} end
 * @returns {Replacement | undefined} Nothing if the key should do as it always does.
 */
export function replacementFor(key, text, start, end) {
  const lineStart = lineStartOf(text, start);
  const [before, next] = [text.slice(lineStart, start), text[end] ?? "\n"];
  const isBetweenPair = start === end && CLOSERS[text[start - 1]] === next;
  const isInString = before.replace(/\\./g, "").split('"').length % 2 === 0;
  /** @type {(written: string, cursor?: number) => Replacement} */
  const write = (written, cursor = written.length) => ({ start, end, text: written, select: [cursor, cursor] });

  if (key === "Enter") {
    const indent = `\n${indentAt(text, start)}`;
    const inner = /[([{]\s*$/.test(before) ? indent + INDENT : indent;
    return write(isBetweenPair && inner !== indent ? inner + indent : inner, inner.length);
  }
  if (key === "Tab" && start === end) return write(INDENT.slice(before.length % INDENT.length));
  if (key === "Tab" || key === "Shift+Tab" || key === "Mod+/") {
    const lineEnd = `${text}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = text.slice(lineStart, lineEnd);
    const changed = key === "Tab" ? lines.replace(/^(?=.)/gm, INDENT) : key === "Shift+Tab" ? lines.replace(/^( {1,4}|\t)/gm, "") : commented(lines);
    return { start: lineStart, end: lineEnd, text: changed, select: [start === end ? changed.length : 0, changed.length] };
  }
  if (key === "Backspace" && isBetweenPair) return { start: start - 1, end: end + 1, text: "", select: [0, 0] };
  if (start === end && key === next && Object.values(CLOSERS).includes(key)) return write("", 1);
  if (start === end && key in CLOSERS && /[\s)\]},]/.test(next) && !(key === '"' && isInString)) return write(key + CLOSERS[key], 1);
  return undefined;
}

/** @type {(text: string, index: number) => number} */
function lineStartOf(text, index) {
  return index && text.lastIndexOf("\n", index - 1) + 1;
}

/** @type {(text: string, index: number) => string} The indentation of the line that `index` is in. */
export function indentAt(text, index) {
  return /^[ \t]*/.exec(text.slice(lineStartOf(text, index), index))?.[0] ?? "";
}

/** @param {string} lines */
function commented(lines) {
  const isComment = lines.split("\n").every((line) => /^\s*(\/\/|$)/.test(line));
  return isComment ? lines.replace(/^([ \t]*)\/\/ ?/gm, "$1") : lines.replace(/^([ \t]*)(?=\S)/gm, "$1// ");
}
