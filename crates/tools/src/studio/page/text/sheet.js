// Coloured text with line numbers. A transparent text area takes the input, over a drawing of the
// lines that are in view.

import { clamp, element } from "../../../view/page/dom.js";
import { Source, difference } from "./source.js";

/** By the sizes in text.css. */
const [LINE, PADDING] = [18, 6];
const COLOURS = ["", "comment", "text", "number", "node", "task", "port", "key", "variant", "branch", "event", "function", "keyword", "operator"];
/** Added to a character's colour. */
const [WARNING, ERROR] = [64, 128];
/** A longer line is drawn in one colour from here on. */
const MOST_COLOURED = 2000;

export class Sheet {
  source = new Source("");
  /** One for each character. They move with the text until the server sends new ones. */
  marks = new Uint8Array();
  /** @type {(Problem & {start: number, end: number})[]} */
  problems = [];
  input = Object.assign(document.createElement("textarea"), { spellcheck: false, wrap: "off", autocapitalize: "off" });
  lines = Object.assign(element("pre", "lines"), { ariaHidden: "true" });
  numbers = Object.assign(element("div", "numbers"), { ariaHidden: "true" });
  element = element("div", "sheet", element("div", "gutter", this.numbers), element("div", "page", this.lines, this.input));
  ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  /** An element forgets how far it was scrolled while it is out of the page. */
  scrolled = { left: 0, top: 0 };

  constructor() {
    this.input.addEventListener("scroll", () => {
      this.scrolled = { left: this.input.scrollLeft, top: this.input.scrollTop };
      this.draw();
    });
    new ResizeObserver(() => {
      if (!this.input.isConnected) return;
      this.input.scrollTo(this.scrolled);
      this.draw();
    }).observe(this.input);
  }

  /** @param {string} text The file's. */
  setText(text) {
    const [old, source] = [this.source, new Source(text)];
    const { start, end, text: added } = difference(old.shown, source.shown);
    /** @param {number} index */
    const moved = (index) => (index <= start ? index : Math.max(index, end) - end + start + added.length);
    const marks = new Uint8Array(source.shown.length);
    marks.set(this.marks.subarray(0, start));
    marks.fill(old.shown[start - 1] === "\n" ? 0 : this.marks[start - 1] % WARNING, start, start + added.length);
    marks.set(this.marks.subarray(end), start + added.length);
    [this.source, this.marks] = [source, marks];
    for (const problem of this.problems) [problem.start, problem.end] = [moved(problem.start), moved(problem.end)];
    if (this.input.value !== source.shown) {
      const [from, to] = [this.input.selectionStart, this.input.selectionEnd];
      this.input.value = source.shown;
      this.input.setSelectionRange(moved(from), moved(to));
      this.input.scrollTo(this.scrolled);
    }
    this.draw();
  }

  /** @param {{colours: [number, number, string][], problems: Problem[]}} found In the present text. */
  setMarks({ colours, problems }) {
    const { source, marks } = this;
    marks.fill(0);
    for (const [from, to, colour] of colours) marks.fill(Math.max(0, COLOURS.indexOf(colour)), source.index(from), source.index(to));
    this.problems = problems.map((it) => ({ ...it, start: source.index(it.range[0]), end: source.index(it.range[1]) }));
    for (const { start, end, error } of this.problems) {
      // What is missing at the end of a line is marked on the character before.
      const from = start === end && start === source.lineEnd(source.line(start)) ? Math.max(0, start - 1) : start;
      for (let index = from; index < clamp(end, from + 1, source.lineEnd(source.line(start))); index++) marks[index] |= error ? ERROR : WARNING;
    }
    this.draw();
  }

  draw() {
    const { input, source, marks } = this;
    const first = Math.max(0, Math.floor((input.scrollTop - PADDING) / LINE));
    const last = Math.min(source.lineStarts.length, first + Math.ceil(input.clientHeight / LINE) + 2);
    const [lines, numbers] = /** @type {HTMLElement[][]} */ ([[], []]);
    for (let line = first; line < last; line++) {
      const [start, end, row] = [source.lineStarts[line], source.lineEnd(line), element("div", "")];
      for (let from = start, to = from; from < end; from = to) {
        const mark = from - start < MOST_COLOURED ? marks[from] : 0;
        while (to < end && (marks[to] === mark || from - start >= MOST_COLOURED)) to++;
        const severity = mark & ERROR ? " error" : mark & WARNING ? " warning" : "";
        row.append(element("span", `colour-${COLOURS[mark % WARNING]}${severity}`, source.shown.slice(from, to)));
      }
      const here = this.problems.filter((it) => it.start >= start && it.start <= end);
      const worst = here.find(({ error }) => error) ?? here.at(0);
      const severity = worst ? (worst.error ? "error" : "warning") : "";
      if (worst) row.append(element("span", `remark ${severity}`, worst.message.replaceAll("`", "")));
      lines.push(row);
      numbers.push(element("div", severity, `${line + 1}`));
    }
    this.lines.replaceChildren(...lines);
    this.numbers.replaceChildren(...numbers);
    const top = first * LINE - input.scrollTop;
    this.lines.style.transform = `translate(${-input.scrollLeft}px, ${top}px)`;
    this.numbers.style.transform = `translateY(${top}px)`;
  }

  /** @param {number} index How far to the right it is in its line. */
  #across(index) {
    const { source, ruler } = this;
    ruler.font = `12px ${getComputedStyle(this.input).fontFamily}`;
    const before = source.shown.slice(source.lineStarts[source.line(index)], index);
    return ruler.measureText(before.replace(/([^\t]*)\t/g, (_, text) => text + " ".repeat(4 - (text.length % 4)))).width;
  }

  /** @param {number} index Where it is in the window. */
  boxOf(index) {
    const { left, top } = this.input.getBoundingClientRect();
    const y = top + PADDING + this.source.line(index) * LINE - this.input.scrollTop;
    return { left: left + PADDING + this.#across(index) - this.input.scrollLeft, top: y, bottom: y + LINE };
  }

  /** @param {MouseEvent} event The index of the character under the pointer, if there is one. */
  indexAt({ offsetX, offsetY }) {
    const [x, line] = [offsetX + this.input.scrollLeft - PADDING, Math.floor((offsetY + this.input.scrollTop - PADDING) / LINE)];
    const start = this.source.lineStarts[line];
    for (let index = start; index < Math.min(this.source.lineEnd(line), start + MOST_COLOURED); index++) if (this.#across(index + 1) > x) return index;
    return undefined;
  }

  /**
   * Selects some text, and brings it into view.
   * @param {number} start
   * @param {number} end
   */
  select(start, end) {
    const { input } = this;
    input.setSelectionRange(start, end);
    const [x, y] = [this.#across(start), this.source.line(start) * LINE];
    if (y < input.scrollTop || y + 2 * LINE > input.scrollTop + input.clientHeight) input.scrollTop = y - input.clientHeight / 2;
    if (x < input.scrollLeft || x + 30 > input.scrollLeft + input.clientWidth) input.scrollLeft = x - input.clientWidth / 2;
    this.scrolled = { left: input.scrollLeft, top: input.scrollTop };
  }
}
