// Reading what the command stored.

/**
 * @param {Packed} packed
 * @returns {Promise<any>}
 */
export function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * A `Float` as the command writes it: the fewest digits that give it again, and a point.
 * @param {number} bits
 */
export function floatText(bits) {
  const [value] = new Float32Array(Uint32Array.of(bits).buffer);
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value && digits < 9) digits++;
  const text = Object.is(value, -0) ? "-0" : `${Number(value.toPrecision(digits))}`;
  return text.includes(".") ? text : `${text}.0`;
}

/**
 * The index of the last number that is at most `most`, or -1.
 * @param {ArrayLike<number>} sorted
 * @param {number} most
 */
export function lastUpTo(sorted, most) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= most) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Rows in the order of their ticks. */
export class Table {
  /** @param {Columns} differences */
  constructor(differences) {
    this.columns = differences.map((column) => {
      let sum = 0;
      return Float64Array.from(column, (difference) => (sum += difference));
    });
    this.ticks = this.columns[0];
  }

  /**
   * The row in force at a tick, or -1.
   * @param {number} tick
   */
  find(tick) {
    return lastUpTo(this.ticks, tick);
  }

  /** @param {number} index */
  row(index) {
    return this.columns.map((column) => column[index] ?? 0);
  }

  /**
   * The row in force at a tick. Before the first, it is all zeros.
   * @param {number} tick
   */
  at(tick) {
    return this.row(this.find(tick));
  }

  /**
   * The rows from one tick to another, both included.
   * @param {number} first
   * @param {number} last
   */
  *between(first, last) {
    for (let index = this.find(Math.ceil(first) - 1) + 1; this.ticks[index] <= last; index++) yield this.row(index);
  }

  /**
   * The point on the straight line between the rows around `value`, which is a tick unless
   * `column` says otherwise.
   * @param {number} value
   */
  along(value, column = 0) {
    const along = this.columns[column];
    const index = Math.max(0, lastUpTo(along, value));
    if (index + 1 >= along.length || value <= along[index]) return this.row(index);
    const share = (value - along[index]) / (along[index + 1] - along[index]);
    return this.columns.map((each) => each[index] + (each[index + 1] - each[index]) * share);
  }
}
