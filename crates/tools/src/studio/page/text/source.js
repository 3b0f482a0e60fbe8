// A document's text as an editor shows it: with no byte-order mark, and `\n` for each line end.

/**
 * The smallest replacement that turns one text into another.
 * @param {string} from
 * @param {string} to
 */
export function difference(from, to) {
  const most = Math.min(from.length, to.length);
  let [start, tail] = [0, 0];
  while (start < most && from[start] === to[start]) start++;
  while (tail < most - start && from[from.length - 1 - tail] === to[to.length - 1 - tail]) tail++;
  return { start, end: from.length - tail, text: to.slice(start, to.length - tail) };
}

/**
 * The index of the last of some rising numbers that is not above `value`.
 * @param {ArrayLike<number>} rising
 * @param {number} value
 */
function lastUpTo(rising, value) {
  let [low, high] = [0, rising.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rising[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** An index counts in the shown text, and a byte in the file's. */
export class Source {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.shown = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    this.lineStarts = [0];
    /** For each index, the byte and the place in `text`. */
    this.bytes = new Uint32Array(this.shown.length + 1);
    this.units = new Uint32Array(this.shown.length + 1);
    let unit = text.startsWith("\ufeff") ? 1 : 0;
    for (let [index, byte] = [0, unit * 3]; index <= this.shown.length; index++) {
      this.bytes[index] = byte;
      this.units[index] = unit;
      const code = text.charCodeAt(unit);
      const isPair = code === 13 && text[unit + 1] === "\n";
      // Each half of a surrogate pair stands for two bytes.
      byte += isPair ? 2 : code < 0x80 ? 1 : code < 0x800 || code >> 11 === 0x1b ? 2 : 3;
      unit += isPair ? 2 : 1;
      if (code === 10 || code === 13) this.lineStarts.push(index + 1);
    }
  }

  /** @param {number} byte */
  index(byte) {
    return lastUpTo(this.bytes, byte);
  }

  /** @param {number} index */
  line(index) {
    return lastUpTo(this.lineStarts, index);
  }

  /** @param {number} line */
  lineEnd(line) {
    return (this.lineStarts[line + 1] ?? this.shown.length + 1) - 1;
  }

  /**
   * The file's text once the shown one has become `shown`. New lines end as the file's first does.
   * @param {string} shown
   */
  edited(shown) {
    const { start, end, text } = difference(this.shown, shown);
    const lineEnd = /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
    return this.text.slice(0, this.units[start]) + text.replaceAll("\n", lineEnd) + this.text.slice(this.units[end]);
  }
}
