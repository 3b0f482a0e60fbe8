// The commands that change a tree's shape.

import { question } from "../dialogs.js";
import { holdingKeys } from "../typeahead.js";
import { labelled, textInput } from "../widgets.js";
import { remove, rename } from "./declarations.js";
import { isList, placeText, stackTop, title, usualPlace } from "./model.js";
import { stackBottom } from "./navigation.js";
import { pickNode } from "./palette.js";

/** @typedef {import("./model.js").Row} Row */

/** @param {Row[]} rows */
export function named(rows) {
  return rows.length === 1 ? title(rows[0]) : `${rows.length} nodes`;
}

/** @param {Row[]} rows */
const idsOf = (rows) => rows.map(({ id }) => id);

export class Edits {
  /**
   * @param {import("./session.js").TreeSession} session
   * @param {() => void} fillIn Goes on to what a new node still lacks.
   */
  constructor(session, fillIn) {
    this.session = session;
    this.fillIn = fillIn;
    const within = session.picture.surface;
    /** @type {(title: string, keys: string[], applies: (row: Row) => unknown, run: (row: Row) => unknown) => Command} */
    const command = (name, keys, applies, run) => ({
      title: name,
      keys,
      within,
      isEnabled: () => session.isEditable && session.active !== undefined && Boolean(applies(session.active)),
      run: () => session.active && run(session.active),
    });
    const hasNodes = () => session.nodes.length > 0;
    const isOne = () => session.nodes.length === 1;
    /** @type {(op: string, verb: string) => () => Promise<void>} */
    const onNodes = (op, verb) => () => this.apply(`${verb} ${named(session.nodes)}`, { op, nodes: idsOf(session.nodes) });
    /** @type {(row: Row, by: number) => Row | undefined} */
    const sibling = (row, by) => (row.node ? stackTop(row).parent?.children[(stackTop(row).parent?.children.indexOf(stackTop(row)) ?? 0) + by] : undefined);
    /** @param {number} by */
    const reorder = (by) => (/** @type {Row} */ row) => this.apply(`Move ${title(row)}`, { op: "reorder", node: stackTop(row).id, by });
    const listAbove = (/** @type {Row} */ row) => [sibling(row, -1)].flatMap((it) => (it ? stackBottom(it) : [])).find(isList);
    const listAround = (/** @type {Row} */ row) => [stackTop(row).parent].find((it) => it?.node && stackTop(it).parent?.node);
    const own = () => (session.isEditable && !session.declared?.declaration.file ? session.declared?.declaration : undefined);
    const renamed = () => own() ?? session.model?.file.branches.find(({ name, file }) => !file && name === session.active?.node?.link?.branch);

    this.commands = {
      add: command("Add a node", ["N", "Insert"], (row) => row.node ?? row.children.length, (row) => this.add(usualPlace(row))),
      addAfter: command("Add a node after", ["Shift+N"], isOne, (row) => this.add({ after: stackTop(row).id })),
      addBefore: command("Add a node before", ["P"], isOne, (row) => this.add({ before: stackTop(row).id })),
      wrap: command("Wrap", ["R"], hasNodes, () => this.#wrap()),
      unwrap: command("Unwrap", ["U"], (row) => isOne() && row.children.length, (row) => this.apply(`Unwrap ${title(row)}`, { op: "unwrap", node: row.id })),
      change: command("Change to another node", ["C"], isOne, (row) => this.#change(row)),
      extract: command("Extract as a branch", ["E"], hasNodes, () => this.#extract()),
      duplicate: command("Duplicate", ["Mod+D"], hasNodes, onNodes("duplicate", "Duplicate")),
      delete: command("Delete", ["Delete", "Backspace"], hasNodes, onNodes("delete", "Delete")),
      up: command("Move up", ["Alt+ArrowUp"], (row) => isOne() && sibling(row, -1), reorder(-1)),
      down: command("Move down", ["Alt+ArrowDown"], (row) => isOne() && sibling(row, 1), reorder(1)),
      inward: command("Move into the node above", ["Alt+ArrowRight"], (row) => isOne() && listAbove(row), (row) => this.move([stackTop(row)], { into: listAbove(row)?.id ?? "" })),
      outward: command("Move out of its parent", ["Alt+ArrowLeft"], (row) => isOne() && listAround(row), (row) => this.move([stackTop(row)], { after: stackTop(listAround(row) ?? row).id })),
      // Their keys are the browser's, which sends the events below.
      cut: { ...command("Cut", [], hasNodes, () => this.#copy(true)), shownKey: "Mod+X" },
      copy: { ...command("Copy as RON", [], hasNodes, () => this.#copy(false)), shownKey: "Mod+C" },
      paste: { ...command("Paste", [], () => true, async () => this.#paste(await navigator.clipboard.readText().catch(noClipboard))), shownKey: "Mod+V" },
      rename: { title: "Rename", keys: ["F2"], isEnabled: () => Boolean(renamed()), run: () => [renamed()].map((it) => it && rename(session, it))[0] },
      remove: { title: "Delete the declaration", keys: ["Delete"], within, isEnabled: () => Boolean(own()), run: () => [own()].map((it) => it && remove(session, it))[0] },
    };
    for (const kind of /** @type {const} */ (["copy", "cut", "paste"])) {
      // Some browsers send these to the body, as nothing here is text that can be selected.
      document.addEventListener(kind, (event) => {
        if (document.activeElement !== within || !this.commands[kind].isEnabled?.()) return;
        event.preventDefault();
        const text = event.clipboardData?.getData("text/plain") ?? "";
        session.shell.run({ run: () => (kind === "paste" ? this.#paste(text) : this.#copy(kind === "cut")) });
      });
    }
  }

  /**
   * @param {string} label
   * @param {TreeEdit} edit
   * @param {number} [shape] For a node that the user was asked for: the session's, before that.
   */
  apply(label, edit, shape) {
    return holdingKeys(async () => {
      await this.session.edit(label, edit, shape);
      this.session.picture.surface.focus();
      if (shape !== undefined) this.fillIn();
    });
  }

  /**
   * @param {Place} place
   * @param {PaletteItem} [given] Without it, the user is asked.
   */
  async add(place, given) {
    const { model, shape } = this.session;
    const item = given ?? (model && (await pickNode(this.session, `Add a node ${placeText(model, place)}`)));
    if (item) await this.apply(`Add ${item.name}`, { op: "add", ron: item.ron, place }, shape);
  }

  /**
   * @param {Row[]} rows
   * @param {Place} place
   */
  async move(rows, place, isCopy = false) {
    if (!isCopy) return this.apply(`Move ${named(rows)}`, { op: "move", nodes: idsOf(rows), place });
    const ron = await this.session.document.ask("tree/copy", { version: this.session.model?.version, nodes: idsOf(rows) });
    return this.apply(`Copy ${named(rows)}`, { op: "add", ron, place });
  }

  async #wrap() {
    const { nodes, shape } = this.session;
    const item = await pickNode(this.session, `Wrap ${named(nodes)} in`, (it) => it.can_wrap);
    if (item) await this.apply(`Wrap in ${item.name}`, { op: "wrap", nodes: idsOf(nodes), name: item.name }, shape);
  }

  /** @param {Row} row */
  async #change(row) {
    const fits = (/** @type {PaletteItem} */ it) => it.ron === it.name && (it.can_wrap || !row.size);
    const { shape } = this.session;
    const item = await pickNode(this.session, `Change ${title(row)} to`, fits);
    if (item) await this.apply(`Change to ${item.name}`, { op: "change", node: row.id, name: item.name }, shape);
  }

  #extract() {
    const [{ session }, name] = [this, textInput("")];
    const [nodes, { shape }] = [idsOf(session.nodes), session];
    const extract = () => session.edit(`Extract ${name.value}`, { op: "extract", nodes, name: name.value.trim() }, shape);
    return question(`Extract ${named(session.nodes)} as a branch`, [labelled("Name", name)], [["Extract", extract]]);
  }

  /** @param {boolean} cuts */
  #copy(cuts) {
    const { session } = this;
    return holdingKeys(() => session.enqueue(async () => {
      const { nodes } = session;
      const text = await session.document.ask("tree/copy", { version: session.model?.version, nodes: idsOf(nodes) });
      await navigator.clipboard.writeText(text).catch(noClipboard);
      if (cuts) await session.send(`Cut ${named(nodes)}`, { op: "delete", nodes: idsOf(nodes) });
      else session.shell.say(`Copied ${named(nodes)} as text`);
    }));
  }

  /** @param {string} ron */
  #paste(ron) {
    const { session } = this;
    return holdingKeys(() => session.enqueue(() => session.active && session.send("Paste", { op: "add", ron, place: usualPlace(session.active) })));
  }
}

/** @returns {never} */
function noClipboard() {
  throw new Error("the browser has not allowed the use of the clipboard");
}
