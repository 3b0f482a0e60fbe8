// What this page has in view of a running game: an agent, a tick and a file. It keeps asking the server about those.

const LOOK_MS = 100;
const STORED = `watch ${location.pathname}`;

export class Debugger {
  /** @type {GameLook | null} The last answer. Null while the studio is not attached. */
  game = null;
  /** @type {number | null} The number of the agent in view. */
  watch = JSON.parse(sessionStorage.getItem(STORED) ?? "null");
  /** @type {number | null} Null is now. */
  tick = null;
  /** @type {{end: number | null, width: number | null}} The part of the timeline that shows. */
  zoom = { end: null, width: null };
  /** @type {OpenDocument | undefined} The one that the answer's marks are for. */
  marked;
  /** @type {((old: GameLook | null, game: GameLook) => unknown)[]} Called after each answer that differs from the last. */
  listeners = [];
  /** While this is set, answers wait: a node that is drawn anew would miss its click. */
  isPressed = false;
  #signature = "null";
  #timer = 0;
  /** @type {Promise<void> | undefined} */
  #asking;
  /** @type {Promise<void> | undefined} */
  #due;

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    for (const event of ["hello", "live"]) shell.connection.on(event, () => this.refresh());
    let shown = shell.document;
    shell.painters.push(() => shown !== (shown = shell.document) && this.game && this.refresh());
  }

  get lane() {
    return this.game?.lanes.find(({ number }) => number === this.watch);
  }

  get agent() {
    return this.game?.agent;
  }

  get isConnected() {
    return Boolean(this.game?.connection);
  }

  /** Whether a key can be written, or an event sent. */
  get takesInput() {
    return this.tick === null && Boolean(this.lane?.id) && !this.lane?.is_despawned;
  }

  get params() {
    const shown = this.shell.editor?.session?.document;
    return { watch: this.watch, tick: this.tick, file: shown?.path ?? null, is_copy: shown?.isCopy ?? false, ...this.zoom };
  }

  /** Resolves with an answer that was asked for after this call. */
  refresh() {
    return (this.#due ??= Promise.resolve(this.#asking).then(() => {
      this.#due = undefined;
      clearTimeout(this.#timer);
      return (this.#asking = this.#look().finally(() => {
        if (this.game && this.shell.connection.isOpen) this.#timer = setTimeout(() => this.refresh(), LOOK_MS);
      }));
    }));
  }

  async #look() {
    const { params, shell } = this;
    const shown = shell.editor?.session?.document;
    /** @type {GameLook | null | undefined} */
    const game = await shell.connection.ask("live/look", params, true).catch(() => undefined);
    const [old, signature] = [this.game, JSON.stringify(game)];
    const isOutdated = params.watch !== this.watch || (params.tick === null) !== (this.tick === null);
    if (game === undefined || isOutdated || this.isPressed || (signature === this.#signature && shown === this.marked)) return;
    [this.game, this.#signature, this.marked] = [game, signature, shown];
    // The ticks of another run of the game are other ticks.
    if (!game || (game.connection && game.connection !== old?.connection)) this.goTo(null);
    if (game) for (const listener of this.listeners) shell.run({ run: () => listener(old, game) });
    shell.changed();
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  async ask(method, params = {}) {
    const answer = await this.shell.connection.ask(`live/${method}`, { ...this.params, ...params });
    await this.refresh();
    return answer;
  }

  /** @param {SandboxAction} action */
  act(action) {
    return this.ask("input", action);
  }

  /** @param {number | null} watch */
  look(watch) {
    this.watch = watch;
    sessionStorage.setItem(STORED, `${watch}`);
    return this.refresh();
  }

  /** @param {number | null} tick Null, or one after the last, is now. */
  goTo(tick) {
    const [first, last] = this.lane?.span ?? this.game?.kept ?? [0, 0];
    const next = tick === null || tick >= Math.max(last, this.game?.tick ?? 0) ? null : Math.min(Math.max(tick, first), last);
    if (next === this.tick && next === null) return Promise.resolve();
    this.tick = next;
    const [{ width }, [from, to]] = [this.zoom, this.game?.window ?? [0, 0]];
    // In the past, a part of the timeline stays where it is until the tick leaves it.
    if (next === null || width === null) this.zoom.end = null;
    else this.zoom.end = next < from || next > to ? Math.round(next + width / 2) : to;
    this.shell.changed();
    return this.refresh();
  }

  /**
   * @param {OpenDocument} document
   * @param {WrittenNode} node
   * @returns {NodeMark | undefined}
   */
  mark(document, { id }) {
    if (!this.game || document !== this.marked) return undefined;
    const { marks, breakpoints, hits } = this.game;
    const [found, own] = [marks?.nodes[id], breakpoints.filter(({ node }) => node === id)];
    if (!found && !own.length) return undefined;
    const isHit = this.tick === null && own.some((it) => hits.some(({ breakpoint }) => breakpoint === it.id));
    const tips = [found && marks?.reasons[found[1]], ...own.map(({ words }) => `Breaks when ${words}`)];
    return {
      status: found?.[0] && found[0] !== "absent" ? found[0] : undefined,
      isDimmed: found?.[0] === "absent",
      breakpoint: isHit ? "hit" : own.some(({ is_on }) => is_on) ? "on" : own.length ? "off" : undefined,
      tip: tips.filter(Boolean).join("\n").replaceAll("`", ""),
    };
  }
}
