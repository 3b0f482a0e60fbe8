// The frame that editors, panels and commands are added to.

import { button, byId, element, fill } from "../../view/page/dom.js";
import { Connection } from "./connection.js";
import { Dock } from "./dock.js";
import { Documents } from "./documents.js";
import { keyName, tooltip } from "./keys.js";
import { baseName, sentence } from "./widgets.js";

const TOAST_MS = 6000;

export class Shell {
  project = "";
  /** @type {ListedFile[]} */
  files = [];
  connection = new Connection();
  documents = new Documents(this.connection, () => this.changed());
  /** @type {OpenDocument | undefined} The one that shows. */
  document;
  /** @type {Editor | undefined} */
  editor;
  /** @type {EditorKind[]} A document opens in the first that fits. */
  editorKinds = [];
  /** @type {Panel[]} */
  panels = [];
  /** @type {Command[]} */
  commands = [];
  /** @type {(() => void)[]} Called after any change. */
  painters = [];
  /** @type {((document: OpenDocument, node: WrittenNode) => NodeMark | undefined)[]} The first that has a mark for a node gives it. */
  nodeMarkers = [];
  /** @type {Command[]} More for the menu of a tree's selected node. */
  nodeMenu = [];
  /** What shows while no file is open. */
  welcome = element("div", "welcome");

  #docks = {
    left: new Dock(byId("left-dock"), () => this.changed(), false),
    right: new Dock(byId("right-dock"), () => this.changed(), false),
    bottom: new Dock(byId("bottom-dock"), () => this.changed(), true),
  };
  /** @type {WeakMap<OpenDocument, {chosen?: EditorKind, made: Map<EditorKind, Editor>}>} */
  #editors = new WeakMap();
  #isDue = false;
  #toastTimer = 0;

  constructor() {
    this.connection.on("files", (files) => ((this.files = files), this.changed()));
    this.connection.on("lost", () => this.changed());
    addEventListener("keydown", (event) => {
      if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
      const key = keyName(event);
      const fits = (/** @type {Command} */ it) => it.keys?.includes(key) && (it.within?.contains(document.activeElement) ?? true);
      const commands = this.allCommands.filter(fits);
      if (!commands.length) return;
      event.preventDefault();
      const command = commands.find((it) => it.isEnabled?.() ?? true);
      if (command) this.run(command);
    });
  }

  get allCommands() {
    return [...(this.editor?.commands ?? []), ...this.commands];
  }

  /** Paints the page again, once however often it is called. */
  changed() {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => this.#isDue && this.paint());
  }

  /**
   * Opens a file in its tab.
   * @param {string} path
   * @param {ByteRange} [range] Where to go in it.
   */
  async open(path, range) {
    this.show(this.documents.all.get(path) ?? (await this.documents.open(path)));
    if (range) this.editor?.reveal?.(range);
  }

  /** @param {OpenDocument | undefined} shown */
  show(shown) {
    this.document = shown;
    // An empty file has no picture yet.
    if (shown && !shown.text.trim() && !this.#editors.has(shown)) this.#editors.set(shown, { chosen: this.editorKinds.at(-1), made: new Map() });
    this.paint();
    this.editor?.focus();
  }

  /**
   * Shows the document in another editor, at the same place.
   * @param {string} title
   */
  switchEditor(title) {
    const [editors, at] = [this.document && this.#editors.get(this.document), this.editor?.position?.()];
    if (editors) editors.chosen = this.editorKinds.find((kind) => kind.title === title);
    this.show(this.document);
    if (at !== undefined) this.editor?.reveal?.([at, at]);
  }

  /** The kinds of editor that the document can be shown in. */
  get fittingKinds() {
    // Text that waits for a choice has no picture, unless it was made in one.
    const kinds = this.document?.typed?.isLate && !this.document.held ? this.editorKinds.slice(-1) : this.editorKinds;
    return kinds.filter((kind) => this.document && kind.fits(this.document));
  }

  get editorKind() {
    const chosen = this.document && this.#editors.get(this.document)?.chosen;
    return this.fittingKinds.find((kind) => kind === chosen) ?? this.fittingKinds.at(0);
  }

  /** @param {Panel} panel */
  showPanel(panel) {
    this.#docks[panel.place].show(panel.title);
    this.paint();
  }

  /**
   * Does something for the user, who is told if it fails.
   * @param {{run(): unknown}} command
   */
  async run(command) {
    try {
      await command.run();
    } catch (error) {
      // Anything but a plain error is a fault of the page.
      if (/** @type {Error} */ (error).name !== "Error") reportError(error);
      this.say(/** @type {Error} */ (error).message, true);
    }
  }

  /**
   * A button that runs a command, and is greyed while that is not enabled.
   * @param {Command} command
   * @param {Node | string} face
   */
  button(command, face = command.title, className = "") {
    const made = button(className, () => (command.isEnabled?.() ?? true) && this.run(command), face);
    if (typeof face !== "string" || !/\w\w/.test(face)) made.ariaLabel = command.title;
    made.title = tooltip(command);
    made.dataset.command = "";
    buttonCommands.set(made, command);
    return made;
  }

  /**
   * Shows a line for a few seconds.
   * @param {string} message With names between backticks.
   */
  say(message, isError = false) {
    const toast = byId("toast");
    toast.replaceChildren(...sentence(message));
    toast.classList.toggle("error", isError);
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
  }

  paint() {
    this.#isDue = false;
    const [shown, kind] = [this.document, this.editorKind];
    this.editor = shown && kind && this.#editorOf(shown, kind);
    mount(byId("editor"), this.editor?.element ?? this.welcome);
    mount(byId("editor-tools"), this.editor?.tools);
    const titles = this.fittingKinds.length > 1 ? this.fittingKinds.map(({ title }) => title) : [];
    fill(byId("editor-switch"), [titles, kind?.title], () => titles.map((title) => (
      Object.assign(button("", () => this.switchEditor(title), title), { ariaPressed: `${title === kind?.title}` })
    )));
    this.editor?.update();
    const panels = [...(this.editor?.panels ?? []), ...this.panels].filter((panel) => panel.isOffered?.() ?? true);
    for (const [place, dock] of Object.entries(this.#docks)) dock.paint(panels.filter((panel) => panel.place === place));
    for (const painter of this.painters) painter();
    for (const made of document.querySelectorAll("[data-command]")) made.ariaDisabled = `${buttonCommands.get(made)?.isEnabled?.() === false}`;
    document.title = `${shown ? `${shown.isUnsaved ? "● " : ""}${baseName(shown.path)} · ` : ""}${this.project} · Ronwood`;
  }

  /**
   * @param {OpenDocument} shown
   * @param {EditorKind} kind
   */
  #editorOf(shown, kind) {
    const editors = this.#editors.get(shown) ?? { made: new Map() };
    this.#editors.set(shown, editors);
    if (!editors.made.has(kind)) editors.made.set(kind, kind.create(shown, this));
    return editors.made.get(kind);
  }
}

/** @type {WeakMap<Element, Command>} */
const buttonCommands = new WeakMap();

/**
 * @param {HTMLElement} parent
 * @param {HTMLElement | undefined} child
 */
function mount(parent, child) {
  if (parent.firstChild !== (child ?? null)) parent.replaceChildren(...(child ? [child] : []));
}
