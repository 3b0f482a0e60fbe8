// The text editor, which any file can be opened in.

import { clamp, element, fill, prose } from "../../../view/page/dom.js";
import { question } from "../dialogs.js";
import { keyName } from "../keys.js";
import { fitting, pick } from "../picker.js";
import { Suggestions } from "../suggestions.js";
import { labelled, problemText, sentence, styled, textInput } from "../widgets.js";
import { Sheet } from "./sheet.js";
import { indentAt, replacementFor } from "./typing.js";

/** A longer pause in typing begins a new step of undo. */
const PAUSE_MS = 1000;
const HOVER_MS = 400;

/** @param {Shell} shell */
export function addTextEditor(shell) {
  shell.editorKinds.push({ title: "Text", fits: ({ isCopy }) => !isCopy, create: (document) => new TextEditor(document, shell) });
}

class TextEditor {
  sheet = new Sheet();
  input = this.sheet.input;
  suggestions = new Suggestions(this.input);
  status = element("p", "status");
  hint = element("div", "hint help-text");
  element = element("div", "text-editor", this.sheet.element, this.status);
  note = element("span", "note");
  /** The text and the listing that the marks were last asked for with. */
  #marked = { version: 0, files: /** @type {unknown} */ (null), isWaiting: false };
  #typing = { merge: "", time: -Infinity };
  #hoverTimer = 0;
  /** Whether a question about the cursor is on its way, and whether to ask again after it. */
  #help = { isWaiting: false, isDue: false, completes: false, isAsked: false };
  /** After Esc, Tab moves the focus on. */
  #leavesByTab = false;

  /**
   * @param {OpenDocument} document
   * @param {Shell} shell
   */
  constructor(document, shell) {
    this.document = document;
    this.shell = shell;
    const { input } = this;
    const isEnabled = () => !document.state.read_only && /\.ron$/i.test(document.path);
    /** @type {Command[]} */
    this.commands = [
      { title: "Format", keys: ["Alt+Shift+F"], isEnabled, run: () => document.ask("text/format", { label: "Format" }) },
      { title: "Complete", keys: ["Mod+Space"], within: input, isEnabled, run: () => this.#assist(true, true) },
      { title: "Fix the problem here", keys: ["Mod+."], within: input, isEnabled, run: () => this.#fix() },
      { title: "Rename", keys: ["F2"], within: input, isEnabled, run: () => this.#rename() },
      { title: "Go to the declaration", keys: ["F12", "Mod+Enter"], within: input, run: () => this.#follow() },
      { title: "Explain this word", keys: ["Mod+I"], within: input, run: () => this.#explain(input.selectionStart) },
    ];
    this.tools = element("div", "tools", element("span", "path", document.path), this.note, shell.button(this.commands[0]));
    input.ariaLabel = `The text of ${document.path}. To leave it, press Escape and then Tab.`;
    input.addEventListener("input", (event) => this.#typed(/** @type {InputEvent} */ (event).data ?? ""));
    input.addEventListener("beforeinput", (event) => event.inputType.startsWith("history") && event.preventDefault());
    input.addEventListener("keydown", (event) => this.#press(event));
    input.addEventListener("keyup", ({ key }) => /^(Arrow|Home|End|Page)/.test(key) && !this.suggestions.isOpen && this.#assist(false));
    input.addEventListener("click", (event) => (event.ctrlKey || event.metaKey ? shell.run({ run: () => this.#follow() }) : this.#assist(false)));
    input.addEventListener("pointermove", (event) => {
      this.#hideHint();
      if (!event.buttons) this.#hoverTimer = setTimeout(() => this.#explain(this.sheet.indexAt(event)), HOVER_MS);
    });
    for (const leaving of ["pointerleave", "blur", "scroll"]) input.addEventListener(leaving, () => this.#hideHint());
    this.sheet.setText(document.text);
    input.setSelectionRange(0, 0);
  }

  update() {
    const { document, sheet } = this;
    const { version, read_only: why } = document.state;
    if (sheet.source.text !== document.text) sheet.setText(document.text);
    this.input.readOnly = why !== null;
    fill(this.note, why, () => (why ? sentence(`read-only: ${why}`) : []));
    const marked = this.#marked;
    if (marked.isWaiting || document.typed || (marked.version === version && marked.files === this.shell.files)) return;
    this.#marked = { version, files: this.shell.files, isWaiting: true };
    this.#query("text/marks").then((found) => {
      if (found) sheet.setMarks(found);
      // A file opens at its first error, unless the user has gone somewhere already.
      const first = marked.files === null && this.input.selectionEnd === 0 && sheet.problems.find(({ error }) => error);
      if (first) sheet.select(first.start, first.start);
      Object.assign(this.#marked, { isWaiting: false, version: found === undefined && this.shell.connection.isOpen ? 0 : version });
      if (found || document.state.version !== version) this.shell.changed();
    });
  }

  focus() {
    this.input.focus({ preventScroll: true });
  }

  /** @param {ByteRange} range */
  reveal([from, to]) {
    this.update();
    this.sheet.select(this.sheet.source.index(from), this.sheet.source.index(to));
  }

  position() {
    return this.sheet.source.bytes[this.input.selectionStart];
  }

  /**
   * Gives nothing if the request fails, or if the text has changed before the answer has come.
   * @param {string} method
   */
  async #query(method, params = {}) {
    const { text } = this.document;
    const answer = await this.document.ask(method, params).catch(() => undefined);
    return text === this.document.text ? answer : undefined;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [key, { input }] = [keyName(event), this];
    const leaves = this.#leavesByTab && event.key === "Tab";
    if (event.key !== "Shift") this.#leavesByTab = key === "Escape";
    this.#hideHint();
    if (/^(Arrow|Home|End|Page|Escape)/.test(event.key)) {
      this.suggestions.hide();
      [this.#help.completes, this.#typing.time] = [false, -Infinity];
    }
    const replacement = leaves || input.readOnly || event.isComposing ? undefined : replacementFor(key, input.value, input.selectionStart, input.selectionEnd);
    if (!replacement) return;
    event.preventDefault();
    this.#replace(replacement, replacement.text && key.length === 1 ? key : "");
  }

  /**
   * @param {import("./typing.js").Replacement} replacement
   * @param {string} typed
   */
  #replace({ start, end, text, select }, typed) {
    this.input.setRangeText(text, start, end);
    this.input.setSelectionRange(start + select[0], start + select[1]);
    this.#typed(typed);
    this.sheet.select(start + select[0], start + select[1]);
  }

  /** @param {string} typed */
  #typed(typed) {
    const { sheet, input } = this;
    const merge = performance.now() - this.#typing.time < PAUSE_MS ? this.#typing.merge : crypto.randomUUID();
    this.#typing = { merge, time: performance.now() };
    if (input.value !== sheet.source.shown) {
      sheet.setText(sheet.source.edited(input.value));
      this.document.setText(sheet.source.text, "Typing", merge);
    }
    const isInWord = this.suggestions.isOpen && /\w/.test(input.value[input.selectionStart - 1] ?? "");
    this.#assist(/^[\w"./]$/.test(typed) || isInWord);
  }

  /**
   * Shows what the cursor is in, and perhaps the completions. One question is on its way at a time.
   * @param {boolean} completes
   */
  async #assist(completes, isAsked = false) {
    const help = Object.assign(this.#help, { isDue: true, completes, isAsked });
    // What is listed would replace a range of an older text.
    this.suggestions.hide();
    if (help.isWaiting) return;
    help.isWaiting = true;
    while (help.isDue) {
      help.isDue = false;
      const offset = this.position();
      const found = help.completes && (await this.#query("text/complete", { offset }));
      if (help.isDue) continue;
      if (found && help.completes && this.input.matches(":focus")) this.#offer(found, help.isAsked);
      const signature = await this.#query("text/signature", { offset });
      const at = this.input.selectionStart;
      const problem = this.sheet.problems.find(({ start, end }) => start <= at && at <= end);
      const usage = signature ? [element("code", "", signature.usage[0], element("b", "", signature.usage[1]), signature.usage[2]), element("span", "message", ...styled(signature.doc))] : [];
      this.status.replaceChildren(...(problem ? problemText(problem) : usage));
    }
    help.isWaiting = false;
  }

  /**
   * @param {TextCompletion[]} all
   * @param {boolean} isAsked
   */
  #offer(all, isAsked) {
    const { source } = this.sheet;
    const cursor = this.input.selectionStart;
    const offers = all.map((it) => {
      const [start, end] = it.range.map((byte) => source.index(byte));
      const parts = it.parts.map((part) => part.replace(/\r\n?|\n/g, `\n${indentAt(source.shown, start)}`));
      const accept = () => this.#replace({ start, end, text: parts.join(""), select: [parts[0].length, parts[0].length] }, parts.length > 1 && parts[0].endsWith('"') ? '"' : "");
      return { ...it, start, accept, isWritten: parts.join("") === source.shown.slice(start, end) };
    });
    const start = offers[0]?.start ?? cursor;
    const typed = source.shown.slice(start, cursor).replace(/^"/, "");
    const fit = /^\d/.test(typed) && !isAsked ? [] : fitting(offers, typed);
    this.suggestions.show(fit[0]?.isWritten && !isAsked ? [] : fit, this.sheet.boxOf(start), isAsked || typed !== "");
  }

  #hideHint() {
    clearTimeout(this.#hoverTimer);
    this.hint.remove();
  }

  /** @param {number | undefined} index */
  async #explain(index) {
    if (index === undefined) return;
    const timer = this.#hoverTimer;
    const runs = await this.#query("text/hover", { offset: this.sheet.source.bytes[index] });
    const problems = this.sheet.problems.filter(({ start, end }) => start <= index && index <= end);
    if (timer !== this.#hoverTimer || this.suggestions.isOpen || (!runs && !problems.length)) return;
    this.hint.replaceChildren(...problems.map((it) => element("p", "problem", ...problemText(it))), ...styled(runs ?? []));
    this.element.append(this.hint);
    const { left, top, bottom } = this.sheet.boxOf(index);
    this.hint.style.left = `${clamp(left, 0, innerWidth - this.hint.offsetWidth - 6)}px`;
    this.hint.style.top = `${bottom + this.hint.offsetHeight < innerHeight ? bottom + 2 : Math.max(0, top - this.hint.offsetHeight - 2)}px`;
  }

  async #follow() {
    const found = await this.document.ask("text/definition", { offset: this.position() });
    if (found) await this.shell.open(found.path, found.range);
    else this.shell.say("Nothing in the project declares this");
  }

  async #fix() {
    const { source } = this.sheet;
    const line = source.line(this.input.selectionStart);
    await offerFixes(this.document, [source.bytes[source.lineStarts[line]], source.bytes[source.lineEnd(line)]]);
  }

  async #rename() {
    const offset = this.position();
    const old = await this.document.ask("text/name", { offset });
    const [name, { version }] = [textInput(old), this.document.state];
    const rename = () => this.document.ask("text/rename", { version, offset, name: name.value, label: `Rename ${old}` });
    await question("Rename", [labelled("New name", name), element("p", "", ...prose(`Every file that names \`${old}\` follows.`))], [["Rename", rename]]);
  }
}

/**
 * Lets the user choose among the fixes for the problems in a range.
 * @param {OpenDocument} document
 * @param {ByteRange} range
 */
async function offerFixes(document, range) {
  /** @type {string[]} */
  const titles = await document.ask("text/fixes", { range });
  const { version } = document.state;
  if (!titles.length) throw new Error("there is no fix for this line");
  const chosen = await pick("Fix", titles.map((title) => ({ label: title.replaceAll("`", ""), title })));
  if (chosen) await document.ask("text/fix", { version, range, title: chosen.title, label: chosen.label });
}
