// The page's copies of the server's documents.

/** @typedef {import("./connection.js").Connection} Connection */

/**
 * Text that the server does not have yet.
 * @typedef {object} Typed
 * @property {string} text
 * @property {string} base The server's text that it began from.
 * @property {number} version That text's.
 * @property {string} label
 * @property {string | undefined} merge
 * @property {boolean} [isLate] Whether another tab or the disk has changed the document first.
 * @property {boolean} [isFromPicture] Whether all of it comes from `edit`.
 */

export class OpenDocument {
  /** @type {Typed | null} */
  typed = null;
  /** Whether it is only a picture of what a game runs, with no tab. */
  isCopy = false;
  /** Whether the file has been renamed or deleted, which leaves `typed` only here. */
  isGone = false;
  /** Why the last save has failed, or why the server has not taken `typed`. */
  error = "";
  /** @type {Map<unknown, string>} In words, the edits of a picture that were on their way when the connection was lost. */
  missed = new Map();
  /** The version that this page's last undo or redo has made. */
  steppedTo = 0;
  /** @type {Promise<void> | null} */
  #sending = null;

  /**
   * @param {DocumentState} state
   * @param {Connection} connection
   * @param {() => void} changed
   */
  constructor(state, connection, changed) {
    this.path = state.path;
    this.state = state;
    this.connection = connection;
    this.changed = changed;
  }

  get text() {
    return this.typed?.text ?? this.state.text;
  }

  /** The text that a picture shows after an edit. */
  get drawnText() {
    return (this.held ?? this.state).text;
  }

  /** The edits of a picture that wait for a choice. */
  get held() {
    return this.typed?.isLate && this.typed.isFromPicture ? this.typed : undefined;
  }

  get isUnsaved() {
    return this.state.unsaved || this.typed !== null;
  }

  /**
   * Takes a new text at once, and sends it when the server is ready for it.
   * @param {string} text
   * @param {string} label What Undo calls it.
   * @param {string} [merge] Changes in a row with the same one are undone as one.
   */
  setText(text, label, merge) {
    this.typed = { base: this.state.text, version: this.state.version, ...this.typed, text, label, merge, isFromPicture: false };
    this.send();
    this.changed();
  }

  send() {
    return (this.#sending ??= this.#sendTyped()
      .catch((error) => void (this.error = error.message))
      .finally(() => {
        this.#sending = null;
        this.changed();
      }));
  }

  async #sendTyped() {
    while (this.typed && !this.typed.isLate) {
      const { text, version, label, merge } = this.typed;
      const next = await this.connection.ask("change", { path: this.path, version, text, label, merge });
      this.error = "";
      if (this.typed.text === (next === null ? this.state.text : text)) this.typed = null;
      else if (next !== null) Object.assign(this.typed, { version: next, base: text });
      else if (this.typed.base === this.state.text) this.typed.version = this.state.version;
      else this.typed.isLate = true;
    }
  }

  /**
   * A request about this document, once the server has all that was typed.
   * @param {string} method
   * @param {object} params Give `version` if they come from an older text than the present one.
   */
  async ask(method, params = {}) {
    if (this.typed) await this.send();
    if (this.typed) throw new Error(this.error || "choose what to keep first");
    return this.connection.ask(method, { path: this.path, version: this.state.version, ...params });
  }

  /**
   * An edit of a picture. If the document has changed since that was drawn, the edit is made to the
   * picture's own text, which then waits for a choice as late typing does.
   * @param {"tree" | "level"} kind
   * @param {{text: string, version: number}} drawn
   * @param {{label: string, merge?: string}} params
   * @returns {Promise<any>} The server's answer. That to a late edit has the picture's version.
   */
  async edit(kind, drawn, params) {
    const held = this.held;
    if (!held) {
      const version = drawn.text === this.state.text ? this.state.version : drawn.version;
      try {
        return await this.ask(`${kind}/edit`, { ...params, version });
      } catch (error) {
        if (this.typed || this.state.version === version) throw error;
      }
    }
    const { text, answer } = await this.connection.ask(`${kind}/try`, { ...params, path: this.path, text: (held ?? drawn).text, version: drawn.version });
    if (!held && text === this.state.text) return answer;
    this.typed = { text, base: held?.base ?? drawn.text, version: drawn.version, label: params.label, merge: undefined, isLate: true, isFromPicture: true };
    this.changed();
    return answer;
  }

  /**
   * Keeps a note of an edit if the connection is lost before its answer.
   * @template T
   * @param {string} note What the user needs to make it again.
   * @param {Promise<T>} sent
   * @param {unknown} key A note replaces an earlier one with the same.
   */
  async noting(note, sent, key = Symbol()) {
    try {
      return await sent;
    } catch (error) {
      if (!this.connection.isOpen) this.missed.set(key, note);
      throw error;
    }
  }

  /**
   * @param {"undo" | "redo"} method
   * @returns {Promise<ByteRange | null>} What it has written.
   */
  async step(method) {
    const range = await this.ask(method);
    this.steppedTo = this.state.version;
    return range;
  }

  /** @param {Typed} typed Keeps it, now that the server no longer has the document. */
  keepAlone(typed) {
    [this.typed, this.isGone] = [{ ...typed, isLate: true, isFromPicture: false }, true];
    this.changed();
  }

  /** Whether closing the page or stopping the studio would lose an edit. */
  get isAtRisk() {
    return Boolean(this.typed ?? this.state.draft_error) || this.missed.size > 0;
  }

  /** Says whether it is saved. If not, `error` or the conflict says why. */
  async save() {
    try {
      await this.ask("save");
      this.error = "";
    } catch (error) {
      if (!this.state.conflict && !this.typed?.isLate) this.error = /** @type {Error} */ (error).message;
    }
    this.changed();
    return !this.isUnsaved;
  }

  /** @returns {Promise<Comparison>} */
  compare() {
    return this.connection.ask("compare", { path: this.path, typed: this.typed?.isLate ? this.typed : null });
  }

  /**
   * Ends a conflict. The side that is not kept is one undo away.
   * @param {"mine" | "theirs" | "both"} keep
   */
  async resolve(keep) {
    const { typed } = this;
    if (!typed?.isLate) return this.ask("resolve", { keep });
    await this.connection.ask("resolve", { path: this.path, keep, typed });
    // What was typed meanwhile waits for another choice.
    if (this.typed === typed) this.typed = null;
    this.changed();
  }
}

/** The documents that have tabs, in the tabs' order. One with unsaved edits always has. */
export class Documents {
  /** @type {Map<string, OpenDocument>} */
  all = new Map();

  /**
   * @param {Connection} connection
   * @param {() => void} changed
   */
  constructor(connection, changed) {
    this.connection = connection;
    this.changed = changed;
    connection.on("document", (/** @type {DocumentState} */ state) => (state.unsaved || this.all.has(state.path)) && this.take(state));
  }

  /** @param {DocumentState} state */
  take(state) {
    const document = this.all.get(state.path) ?? new OpenDocument(state, this.connection, this.changed);
    [document.state, document.isGone] = [state, false];
    if (!document.isUnsaved) document.error = "";
    this.all.set(state.path, document);
    this.changed();
    return document;
  }

  /** @param {string} path */
  async open(path) {
    return this.take(await this.connection.ask("open", { path }));
  }

  get unsaved() {
    return [...this.all.values()].filter((document) => document.isUnsaved);
  }
}
