// The tree editor: its picture, its tools and its panels, and what the pointer does there.

import { button, element, fill } from "../../../view/page/dom.js";
import { menu } from "../dialogs.js";
import { problemText, signButton } from "../widgets.js";
import { NOUNS, declarationPanel, declare } from "./declarations.js";
import { watchForDrag } from "./dragging.js";
import { Edits, named } from "./edits.js";
import { FormPanel } from "./form.js";
import { SECTIONS, isList, stackTop } from "./model.js";
import { Search, cornerButtons, navigationCommands, stackBottom } from "./navigation.js";
import { palettePanel } from "./palette.js";
import { TreeSession } from "./session.js";

/** @typedef {import("./model.js").Row} Row */

/** @param {Shell} shell */
export function addTreeEditor(shell) {
  shell.editorKinds.push({
    title: "Tree",
    fits: ({ state }) => ["tree", "part"].includes(state.kind) && !state.read_only,
    create: (document) => new TreeEditor(document, shell),
  });
}

class TreeEditor {
  #hasShown = false;
  /** The buttons that add a node beside the selected one. */
  #handles = element("div", "");
  #notice = element("div", "syntax-error");

  /**
   * @param {OpenDocument} document
   * @param {Shell} shell
   */
  constructor(document, shell) {
    const session = (this.session = new TreeSession(document, shell));
    const { picture } = session;
    const within = picture.surface;
    this.search = new Search(session);
    this.edits = new Edits(session, () => this.#fillIn());
    const edits = this.edits.commands;
    const navigation = navigationCommands(session);
    /** @type {Record<string, Command>} */
    const own = {
      edit: { title: "Edit the details", keys: ["Enter"], within, run: () => (session.active?.node?.kind === "empty" ? edits.add.run() : this.form.focus(false)) },
      stepInto: { title: "Step into", keys: ["G", "F12"], within, isEnabled: () => Boolean(session.active?.node?.link), run: () => session.active && session.stepInto(session.active) },
      stepOut: { title: "Step back out", keys: ["B"], within, isEnabled: () => session.canStepOut, run: () => session.stepOut() },
      search: { title: "Search the tree", keys: ["Mod+F"], run: () => (this.search.input.focus(), this.search.input.select()) },
      menu: { title: "More for this node", keys: ["M", "Shift+F10", "ContextMenu"], within, run: () => this.#menuAtSelection() },
    };
    const declarers = SECTIONS.map((section, index) => ({
      title: `New ${NOUNS[section]}`,
      keys: section === "keys" ? ["K"] : [],
      within,
      isEnabled: () => session.isEditable,
      run: () => (shell.showPanel(lists[index]), declare(session, section)),
    }));
    /** @type {Panel[]} */
    const lists = SECTIONS.map((section, index) => declarationPanel(session, section, declarers[index], () => this.form.focus(false)));
    this.commands = [...Object.values(edits), ...Object.values(own), ...declarers, ...navigation];
    this.menu = [
      shell.nodeMenu,
      [own.stepInto, edits.add, edits.addAfter, edits.addBefore],
      [edits.wrap, edits.unwrap, edits.change, edits.extract, edits.rename],
      [edits.up, edits.down, edits.inward, edits.outward],
      [edits.cut, edits.copy, edits.paste, edits.duplicate, edits.delete, edits.remove],
    ];

    this.form = new FormPanel(session, {
      add: (place) => this.edits.add(place),
      stepInto: own.stepInto,
      change: edits.change,
      several: [edits.wrap, edits.extract, edits.duplicate, edits.delete],
      hinted: [edits.add, own.edit, own.menu],
      done: () => this.#leaveForm(),
    });
    /** @type {Panel[]} */
    this.panels = [
      this.form,
      palettePanel(session, (item, place) => shell.run({ run: () => this.edits.add(place, item) })),
      ...lists,
    ];
    const more = signButton("More for this node (M)", "⋯", () => this.#openMenu(more.getBoundingClientRect().left, more.getBoundingClientRect().bottom + 4));
    this.tools = element("div", "tools",
      shell.button(edits.add, "+ Add", "main"), shell.button(edits.wrap), shell.button(edits.delete), more,
      element("span", "note"), this.search.element);
    this.element = element("div", "tree-editor", within, this.#notice,
      shell.button(own.stepOut, "← Back", "back"),
      cornerButtons(shell, navigation));
    picture.overlay.append(this.#handles);
    this.#listen();
  }

  #listen() {
    const { session } = this;
    const { picture, shell } = session;
    const { surface } = picture;
    surface.addEventListener("pointerdown", (event) => {
      const row = picture.rowOf(event.target);
      if (!row?.node || row.node.kind === "empty" || event.button !== 0 || !session.isEditable) return;
      watchForDrag(event, picture, () => {
        if (!session.selection.includes(row.id)) session.selection = [row.id];
        shell.changed();
        const { nodes: rows, model } = session;
        return {
          rows,
          describe: (isCopy) => `${isCopy ? "Copy" : "Move"} ${named(rows)}`,
          drop: (place, isCopy) => model?.version === session.model?.version && shell.run({ run: () => this.edits.move(rows, place, isCopy) }),
        };
      });
    });
    surface.addEventListener("click", (event) => {
      const row = picture.rowOf(event.target);
      if (!row) return;
      if (/** @type {Element} */ (event.target).matches(".fold")) return session.fold([row], !picture.folded.has(row.id));
      const isAdded = Boolean(row.node) && (event.ctrlKey || event.metaKey || event.shiftKey);
      if (isAdded && session.selection.length > 1 && session.selection.includes(row.id)) session.selection = session.selection.filter((id) => id !== row.id);
      else session.select(row.id, isAdded);
      shell.changed();
      if (row.node?.kind === "empty" && session.isEditable) shell.run(this.edits.commands.add);
      else if (event.detail === 2) shell.run({ run: () => (row.node?.link ? session.stepInto(row) : this.form.focus(false)) });
    });
    surface.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      const row = picture.rowOf(event.target);
      if (row && !session.selection.includes(row.id)) session.select(row.id);
      this.#openMenu(event.clientX, event.clientY);
    });
  }

  /** @type {(x: number, y: number) => void} */
  #openMenu(x, y) {
    this.session.picture.surface.focus();
    menu(x, y, this.menu, (command) => this.session.shell.run(command));
  }

  #menuAtSelection() {
    const { surface } = this.session.picture;
    const { left, bottom } = (surface.querySelector('[aria-selected="true"]') ?? surface).getBoundingClientRect();
    this.#openMenu(left, bottom + 4);
  }

  /** Goes to what a new node lacks. A port with a default key is not required, yet the key may be missing. */
  #fillIn() {
    const { model, active } = this.session;
    const isFaulty = active?.node?.kind === "task" && model?.problemsOf(active.id).some(({ error }) => error);
    if (!this.form.focus(true) && !(isFaulty && this.form.focus(false))) this.#leaveForm();
  }

  /** Back to the picture, at the child that the node still lacks. */
  #leaveForm() {
    const empty = this.session.active?.children.find(({ node }) => node?.kind === "empty");
    if (empty) this.session.select(empty.id);
    this.session.picture.surface.focus();
  }

  update() {
    const { session } = this;
    const { model, shell } = session;
    this.search.update();
    session.update();
    const broken = model?.file.editable === false ? model.file.problems.find(({ error }) => error) : undefined;
    const showText = () => (shell.switchEditor("Text"), broken && shell.editor?.reveal?.(broken.range));
    fill(this.#notice, broken, () => (broken ? [
      element("p", "problem", ...problemText({ ...broken, message: `Line ${broken.line}: ${broken.message}.`, help: "The picture can be edited once the text is repaired." })),
      button("main", showText, "Show the text"),
    ] : []));
    if (broken && !this.#hasShown) queueMicrotask(showText);
    this.#hasShown ||= model !== undefined;
    this.#placeHandles();
  }

  #placeHandles() {
    const { session } = this;
    const { active: row, picture: { boxes }, shell } = session;
    /** @type {[string, Place, number, number][]} */
    const handles = [];
    if (row?.node && row.node.kind !== "empty" && session.isEditable && session.selection.length === 1) {
      const [top, bottom] = [stackTop(row), stackBottom(row)];
      const [first, last] = [boxes.get(top.id), boxes.get(bottom.id)];
      if (first && last && top.parent && (isList(top.parent) || !isList(bottom))) {
        if (top.parent.node) handles.push(["Add a node before", { before: top.id }, first.right - 14, first.top - 3]);
        handles.push(["Add a node after", { after: top.id }, last.right - 14, last.bottom + 3]);
      }
      if (last && isList(bottom)) handles.push(["Add a child", { into: bottom.id }, last.right + 7, last.top - 7]);
    }
    fill(this.#handles, handles, () => handles.map(([name, place, x, y]) => {
      const handle = signButton(name, "+", () => shell.run({ run: () => this.edits.add(place) }), "handle");
      Object.assign(handle.style, { left: `${x}px`, top: `${y}px` });
      return Object.assign(handle, { tabIndex: -1, ariaHidden: "true" });
    }));
  }

  focus() {
    this.session.refresh();
    this.session.picture.surface.focus();
  }

  settle() {
    return this.session.settle();
  }

  /** @param {ByteRange} range */
  reveal(range) {
    const { session } = this;
    session.update();
    session.enqueue(() => {
      const id = session.model?.at(range);
      if (id !== undefined) session.select(id);
    });
  }

  position() {
    return this.session.active?.node?.range[0];
  }
}
