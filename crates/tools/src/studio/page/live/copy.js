// The picture of a file as the game has run it, for when that is not the editor's text.

import { element, fill } from "../../../view/page/dom.js";
import { menu } from "../dialogs.js";
import { OpenDocument } from "../documents.js";
import { Search, cornerButtons, navigationCommands } from "../tree/navigation.js";
import { TreeSession } from "../tree/session.js";
import { baseName, dropDown } from "../widgets.js";

/** It has the text of the agent and the tick in view. */
export class GameCopy extends OpenDocument {
  isCopy = true;

  /**
   * @param {string} path
   * @param {Debugger} live
   */
  constructor(path, live) {
    const state = { path, version: 0, text: "", unsaved: false, undo: null, redo: null, conflict: null, draft_error: null };
    super({ ...state, kind: "part", read_only: "it is the game's" }, live.shell.connection, () => live.shell.changed());
    this.live = live;
  }

  /** @param {string} method */
  async ask(method) {
    if (method === "tree/palette") return { items: [], types: [] };
    if (method !== "tree/describe") throw new Error("this is the game's text, which cannot be changed");
    const described = await this.connection.ask("live/describe", { ...this.live.params, file: this.path });
    this.state = { ...this.state, text: described.text };
    return described;
  }
}

export class CopyEditor {
  #files = element("span", "of-game");
  #note = element("span", "note");

  /**
   * @param {OpenDocument} document
   * @param {Debugger} live
   * @param {(file: string) => unknown} showFile
   */
  constructor(document, live, showFile) {
    const { shell } = live;
    const session = (this.session = new TreeSession(document, shell));
    const [{ picture }, navigation] = [session, navigationCommands(session)];
    const within = picture.surface;
    this.live = live;
    this.showFile = showFile;
    this.search = new Search(session);
    /** @type {Command} */
    const stepInto = {
      title: "Step into",
      keys: ["G", "F12"],
      within,
      isEnabled: () => Boolean(session.active?.node?.link),
      run: () => (session.active?.node?.link?.file ? showFile(session.active.node.link.file) : session.active && session.stepInto(session.active)),
    };
    /** @type {(x: number, y: number) => void} */
    const openMenu = (x, y) => menu(x, y, [shell.nodeMenu, [stepInto]], (command) => shell.run(command));
    const menuAtSelection = () => {
      const { left, bottom } = (within.querySelector('[aria-selected="true"]') ?? within).getBoundingClientRect();
      openMenu(left, bottom + 4);
    };
    this.commands = [
      ...navigation,
      stepInto,
      { title: "Step back out", keys: ["B"], within, isEnabled: () => session.trail.length > 0, run: () => session.stepOut() },
      { title: "Search the tree", keys: ["Mod+F"], run: () => this.search.input.focus() },
      { title: "More for this node", keys: ["M", "Shift+F10", "ContextMenu"], within, run: menuAtSelection },
    ];
    within.addEventListener("click", ({ target, detail }) => {
      const row = picture.rowOf(target);
      if (row && /** @type {Element} */ (target).matches(".fold")) session.fold([row], !picture.folded.has(row.id));
      else if (row) session.select(row.id);
      if (detail === 2 && row?.node?.link) shell.run(stepInto);
    });
    within.addEventListener("contextmenu", (event) => {
      const row = picture.rowOf(event.target);
      if (!row?.node) return;
      event.preventDefault();
      session.select(row.id);
      openMenu(event.clientX, event.clientY);
    });
    this.edit = shell.button({ title: "Edit the file", run: () => shell.open(document.path) });
    this.tools = element("div", "tools", this.#files, this.#note, this.edit, this.search.element);
    this.element = element("div", "tree-editor game-copy", within, cornerButtons(shell, navigation));
  }

  update() {
    const [{ document }, { agent, tick }] = [this.session, this.live];
    const file = agent?.files.find(({ name }) => name === document.path);
    if (agent && file) {
      document.state = { ...document.state, version: file.version };
      const names = agent.files.map(({ name }) => name);
      fill(this.#files, names, () => {
        const choice = Object.assign(dropDown([...new Set(names)].map((name) => /** @type {[string, string]} */ ([name, baseName(name)])), document.path), { ariaLabel: "The tree's files" });
        choice.addEventListener("change", () => (this.showFile(choice.value), (choice.value = document.path)));
        return [choice];
      });
      const note = file.is_same === null ? "The project lacks this file" : tick === null ? "The game's text" : "The game's text at that tick";
      fill(this.#note, note, () => [note]);
      this.edit.hidden = file.is_same === null;
    }
    this.search.update();
    this.session.update();
  }

  focus() {
    this.session.picture.surface.focus();
  }
}
