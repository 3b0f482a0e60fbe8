// A tree file while it is edited: its picture, what is selected, and the edits on their way.

import { patched } from "./delta.js";
import { matchRows } from "./matching.js";
import { FILE, TreeModel, ancestry, title } from "./model.js";
import { Picture } from "./picture.js";

/** @typedef {import("./model.js").Row} Row */

/** A file with more nodes than this opens with its deeper levels folded. */
const MOST_UNFOLDED = 400;

export class TreeSession {
  picture = new Picture();
  /** @type {TreeModel | undefined} */
  model;
  /** @type {string[]} Nodes, or one heading or declaration. The last is the active one. */
  selection = [FILE];
  /** Whether the model comes from what is being typed in a form, whose fields then keep their text. */
  isTyped = false;
  /** Goes up whenever an id may have come to name another node. */
  shape = 0;
  /** Goes up whenever what was selected has been removed by another tab or on disk. */
  losses = 0;
  /** How many fields have input that waits in the queue. Their ids are those of the present model. */
  waitingFields = 0;
  /** @type {string[]} Where the user has stepped into a branch from. */
  trail = [];
  /** @type {string[]} The types that can be declared. */
  types = [];
  /** @type {PaletteItem[]} As it was last asked for. */
  items = [];
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #pending = 0;
  /** The server's number for the model's nodes. */
  #known = 0;
  /** The version that was last asked for, and the listing then: another file can cause a problem here. */
  #asked = { version: 0, files: /** @type {unknown} */ (null) };
  #marks = { signature: "[]", all: /** @type {(NodeMark | undefined)[]} */ ([]) };

  /**
   * @param {OpenDocument} document
   * @param {Shell} shell
   */
  constructor(document, shell) {
    this.document = document;
    this.shell = shell;
  }

  get active() {
    return this.model?.byId.get(this.selection[this.selection.length - 1]);
  }

  /** The selected nodes in the order of the text, without empty places and without those below another. */
  get nodes() {
    const rows = this.selection.flatMap((id) => this.model?.byId.get(id) ?? []).filter(({ node }) => node && node.kind !== "empty");
    return rows.filter((row) => !ancestry(row.parent).some((it) => rows.includes(it))).sort((a, b) => a.index - b.index);
  }

  get declared() {
    return this.model?.declarations.get(this.selection[0]);
  }

  get isEditable() {
    return Boolean(this.model?.file.editable) && !this.document.state.read_only;
  }

  /**
   * Runs some work once all before it is done and drawn.
   * @template T
   * @param {() => T | Promise<T>} work
   */
  enqueue(work) {
    this.#pending++;
    const done = this.#queue.then(work).finally(() => (this.#pending--, this.shell.changed()));
    this.#queue = done.catch(() => {});
    return done;
  }

  async settle() {
    while (this.#pending) await this.#queue;
  }

  /** Another file may have changed what this one's forms and palette have. */
  refresh() {
    if (!this.model) return;
    this.#asked.version = 0;
    this.palette().catch(() => {});
  }

  /** Asks for the tree if it has changed, and draws it. */
  update() {
    const [{ version }, { files }] = [this.document.state, this.shell];
    if (!this.#pending && !this.document.typed) {
      const listed = files.find(({ path }) => path === this.document.path)?.problems;
      const isStale = version !== this.#asked.version || (files !== this.#asked.files && gist(listed) !== gist(this.model?.file.problems));
      this.#asked = { version, files };
      if (isStale) this.enqueue(() => this.#load()).catch(() => {});
    }
    if (!this.model) return;
    const { signature } = this.#marks;
    if (this.#mark(this.model) !== signature) this.#arrange(this.selection);
    this.picture.selection = this.selection;
    this.picture.classes.using = new Set(this.declared?.declaration.used_by);
    this.picture.paint();
  }

  /** @param {TreeModel} model */
  #mark(model) {
    const { shell: { nodeMarkers }, document } = this;
    const all = nodeMarkers.length ? model.rows.map(({ node }) => nodeMarkers.reduce((/** @type {NodeMark | undefined} */ found, marker) => found ?? (node && marker(document, node)), undefined)) : [];
    this.#marks = { all, signature: JSON.stringify(all.some(Boolean) ? all : []) };
    return this.#marks.signature;
  }

  async #load() {
    if (!this.model) await this.#loadPalette();
    /** @type {Described} */
    const described = await this.document.ask("tree/describe", { known: this.#known });
    if (this.waitingFields) return void (this.#asked.version = 0);
    const [before, { version }] = [this.active?.node ? title(this.active) : this.declared?.declaration.name, described];
    const isKept = this.#take(described, this.isTyped && this.model?.version === version);
    if (isKept || version === this.document.steppedTo) return;
    this.losses++;
    if (before && this.isEditable) this.shell.say(`\`${before}\` has been removed elsewhere. Undo brings it back`);
  }

  /**
   * Draws a description. Says whether it still has what was selected.
   * @param {Described} described
   * @param {boolean} isTyped
   */
  #take({ file, nodes, number, version, select }, isTyped) {
    [file.nodes, this.#known] = [patched(this.model?.file.nodes ?? [], nodes), number];
    const [old, model] = [this.model, new TreeModel(file, this.document.drawnText, version)];
    const anchors = old ? ancestry(this.active).map(({ id }) => id) : [];
    const { picture } = this;
    let isKept = true;
    if (old && old.version !== version) {
      this.shape += Number(!isTyped);
      const matches = isTyped ? undefined : matchRows(old, model);
      /** @type {(ids: Iterable<string>) => string[]} */
      const carry = (ids) => [...ids].flatMap((id) => {
        const row = old.byId.get(id);
        return matches && row?.node ? (matches.get(row)?.id ?? []) : model.has(id) ? id : [];
      });
      picture.folded = new Set(carry(picture.folded));
      const kept = carry(this.selection);
      isKept = kept.length > 0;
      this.selection = isKept ? kept : [carry(anchors)[0] ?? FILE];
    } else if (!old) {
      if (model.rows.length > MOST_UNFOLDED) picture.folded = new Set(model.rows.filter((row) => ancestry(row).filter((it) => it.children.length > 1).length > 1).map(({ id }) => id));
      this.selection = [file.root ?? FILE];
    }
    [this.model, this.isTyped, this.#asked.version] = [model, isTyped, version];
    this.#mark(model);
    const selected = select ? model.own(select) : undefined;
    const reveals = selected !== undefined && !isTyped && model.has(selected) && !(this.declared?.declaration.id === select && this.declared?.section === "branches");
    if (reveals) this.selection = [selected];
    this.#arrange(isTyped ? anchors : [...ancestry(this.active?.parent).map(({ id }) => id), ...anchors]);
    if (reveals) this.select(selected);
    return isKept;
  }

  /** @param {string[]} anchors */
  #arrange(anchors) {
    if (this.model) this.picture.arrange(this.model, this.#marks.all, anchors);
  }

  /**
   * Changes the tree, and selects what the edit has made.
   * @param {string} label
   * @param {TreeEdit} edit
   * @param {number} shape What that was when the edit's ids were read.
   */
  edit(label, edit, shape = this.shape) {
    return this.enqueue(() => this.send(label, edit, { shape }));
  }

  /**
   * As `edit`, for work that is in the queue already.
   * @param {string} label
   * @param {TreeEdit} edit
   * @param {{shape?: number, merge?: string, note?: string}} options The last two are for what is typed in a form.
   */
  async send(label, edit, { shape = this.shape, merge, note = label } = {}) {
    const { document, model } = this;
    if (!model || shape !== this.shape) throw new Error("the tree has changed meanwhile, so try that again");
    const [isTyped, params] = [merge !== undefined, { edit, label, merge, known: this.#known }];
    // Only typing leaves the ids as they are, so that more of it can follow while a choice is due.
    const sent = isTyped ? document.edit("tree", model, params) : document.ask("tree/edit", { ...params, version: model.version });
    /** @type {Described} */
    const described = await document.noting(note, sent, merge);
    this.#take(described, isTyped);
  }

  palette() {
    return this.enqueue(() => this.#loadPalette());
  }

  async #loadPalette() {
    ({ items: this.items, types: this.types } = await this.document.ask("tree/palette"));
    return this.items;
  }

  /**
   * Selects something, and unfolds and pans as far as it takes to show it.
   * @param {string} id
   */
  select(id, isAdded = false) {
    const others = isAdded ? this.selection.filter((it) => it !== id && this.model?.byId.get(it)?.node) : [];
    this.selection = [...others, id];
    const hiding = ancestry(this.active?.parent).filter((row) => this.picture.folded.delete(row.id));
    if (hiding.length) this.#arrange(ancestry(this.active).map((row) => row.id));
    this.picture.reveal(id);
    this.shell.changed();
  }

  /**
   * @param {Row[]} rows
   * @param {boolean} isFolded
   */
  fold(rows, isFolded) {
    for (const { id } of rows) this.picture.folded[isFolded ? "add" : "delete"](id);
    const path = ancestry(this.active).map(({ id }) => id);
    this.#arrange(rows.length === 1 ? [rows[0].id] : path);
    const shown = path.find((id) => this.picture.boxes.has(id));
    if (shown !== undefined && shown !== path[0]) this.selection = [shown];
    this.shell.changed();
  }

  /** @param {Row} row Goes to the branch or the file that it runs. */
  async stepInto({ id, node }) {
    const [link, { shell }] = [node?.link, this];
    const heading = link?.node ? this.model?.byId.get(link.node)?.parent : undefined;
    if (heading) {
      this.trail.push(id);
      this.select(heading.children[0].id);
      this.picture.frame(heading);
    } else if (link?.file) {
      const found = link.branch === undefined ? null : await this.document.ask("text/definition", { offset: this.#nameOffset(id) });
      await shell.open(link.file, found?.range);
      callers.set(link.file, this.document.path);
    } else if (link) {
      shell.say(`\`${link.branch}\` is not a branch of this file`);
    }
  }

  /** @param {string} id */
  #nameOffset(id) {
    const range = this.model?.byId.get(id)?.node?.range;
    return range && range[1] - '")'.length;
  }

  get canStepOut() {
    return this.trail.length > 0 || callers.has(this.document.path);
  }

  async stepOut() {
    const [id, caller] = [this.trail.pop(), callers.get(this.document.path)];
    if (id !== undefined) return this.select(this.model?.has(id) ? id : FILE);
    callers.delete(this.document.path);
    if (caller) await this.shell.open(caller);
  }
}

/** @type {Map<string, string>} The file that each was stepped into from. */
const callers = new Map();

/** @param {Problem[]} problems */
function gist(problems = []) {
  return problems.map(({ message, range }) => message + range).join();
}
