// Bringing into the editor what the user has asked to see: an agent's tree, its running node, a breakpoint.

import { keyName } from "../keys.js";
import { matchRows } from "../tree/matching.js";
import { ancestry } from "../tree/model.js";
import { RUNNING } from "../tree/rows.js";
import { CopyEditor, GameCopy } from "./copy.js";

export class Follower {
  /** Whether the selection moves with the running node. Touching the picture ends that. */
  isFollowing = false;
  /** @type {Map<string, GameCopy>} */
  #copies = new Map();
  /** @type {{file?: string, breakpoint?: number} | undefined} What is to be shown once there is a record of it. */
  #wanted;
  #isShowing = false;

  /**
   * @param {Debugger} live
   * @param {Panel} panel The agent's. The selection stays while another has its place.
   */
  constructor(live, panel) {
    const { shell } = (this.live = live);
    this.panel = panel;
    shell.editorKinds.push({ title: "Game", fits: ({ isCopy }) => isCopy, create: (document) => new CopyEditor(document, live, (file) => this.show({ file })) });
    shell.painters.push(() => this.#update());
    for (const type of ["pointerdown", "keydown", "wheel"]) {
      addEventListener(type, (event) => {
        const isNotForPicture = event instanceof KeyboardEvent && (event.altKey || keyName(event) === "Mod+S" || /^(F\d+|Alt|Control|Shift|Meta|Tab)$/.test(event.key));
        if (isNotForPicture || !(event.target instanceof Element) || !event.target.closest(".tree-surface")) return;
        [this.isFollowing, live.isPressed] = [false, live.isPressed || type === "pointerdown"];
        if (live.game) shell.changed();
      }, true);
    }
    for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(type, () => (live.isPressed = false), type !== "blur");
  }

  /** @param {{file?: string, breakpoint?: number}} wanted By default the file that shows, if the agent runs it, or else its tree. */
  show(wanted = {}) {
    this.#wanted = wanted;
    this.live.shell.changed();
  }

  /** @param {number | null} watch */
  async pick(watch) {
    await this.live.look(watch);
    this.isFollowing = true;
    this.live.shell.showPanel(this.panel);
    this.show();
  }

  /** @param {number | null} tick */
  async goTo(tick) {
    await this.live.goTo(tick);
    this.show();
  }

  /** @param {LiveBreakpoint} breakpoint */
  reveal({ file, id }) {
    this.isFollowing &&= file === undefined;
    this.show(file === undefined ? {} : { file, breakpoint: id });
  }

  #update() {
    const [{ live }, wanted] = [this, this.#wanted];
    const { shell, agent, game } = live;
    const shown = shell.document;
    if (this.#isShowing) return;
    if (shown?.isCopy && !(game && live.lane)) return shell.show(shell.documents.all.get(shown.path) ?? [...shell.documents.all.values()][0]);
    const own = agent?.files.find(({ name }) => name === shown?.path);
    // A copy gives way as soon as the editor has the same text.
    if (agent ? wanted ?? (shown?.isCopy && (own?.is_same ?? !own)) : wanted?.file && !live.lane) {
      [this.#wanted, this.#isShowing] = [undefined, true];
      return void shell.run({ run: () => this.#open(wanted ?? {}).finally(() => ((this.#isShowing = false), shell.changed())) });
    }
    const session = shell.editor?.session;
    if (!this.isFollowing || !this.panel.element.isConnected || !session?.model || live.marked !== shown) return;
    const runs = (/** @type {{id: string}} */ { id }) => RUNNING.includes(game?.marks?.nodes[id]?.[0] ?? "");
    const tips = session.model.rows.filter((row) => row.node && runs(row) && !row.children.some(runs) && !row.node.link?.node);
    if (!tips.length || tips.some((it) => it === session.active)) return;
    const heading = ancestry(tips[0]).pop();
    if (heading && heading !== ancestry(session.active).pop()) session.picture.frame(heading);
    session.select(tips[0].id);
  }

  /** @param {{file?: string, breakpoint?: number}} wanted */
  async #open({ file, breakpoint }) {
    const { live } = this;
    const [{ shell }, files, focus] = [live, live.agent?.files ?? [], document.activeElement];
    const path = file ?? (files.find(({ name }) => name === shell.document?.path) ?? files[0]).name;
    const before = shell.editor?.session;
    if (files.some(({ name, is_same }) => name === path && !is_same)) {
      if (!this.#copies.has(path)) this.#copies.set(path, new GameCopy(path, live));
      if (shell.document !== this.#copies.get(path)) shell.show(this.#copies.get(path));
    } else if (shell.document?.path !== path || shell.document.isCopy) {
      await shell.open(path);
    }
    if (!shell.editor?.session) shell.switchEditor("Tree");
    if (focus instanceof HTMLElement && focus !== document.body && focus.isConnected) focus.focus();
    const session = shell.editor?.session;
    if (session && before && session !== before && before.document.path === path) await takeOverView(session, before);
    if (breakpoint === undefined) return;
    await Promise.all([session?.settle(), live.refresh()]);
    const node = live.game?.breakpoints.find(({ id }) => id === breakpoint)?.node;
    if (node) session?.select(node);
  }
}

/**
 * Shows the same part of another version of a file.
 * @param {import("../tree/session.js").TreeSession} session
 * @param {import("../tree/session.js").TreeSession} before
 */
async function takeOverView(session, before) {
  await session.settle();
  const [{ picture, model }, { x, y, scale }] = [session, before.picture.camera];
  const same = model && before.model && before.active && matchRows(before.model, model).get(before.active);
  // Its first painting places the camera.
  picture.paint();
  Object.assign(picture.camera, { x, y, scale });
  if (same) session.selection = [same.id];
}
