// The bar along the bottom: how the game stands, its controls, and the timeline.

import { button, element, fill, prose, setText } from "../../../view/page/dom.js";
import { baseName, icon, sentence } from "../widgets.js";

/** @typedef {[text: string, className: string, actions: [string, () => unknown][]]} Notice */

export class Strip {
  #state = Object.assign(element("b", "state"), { id: "game-state", role: "status" });
  #clock = Object.assign(element("span", "clock"), { id: "game-clock" });
  #message = Object.assign(element("span", "message"), { id: "game-message", role: "status" });
  #notices = Object.assign(element("div", ""), { id: "game-notices", role: "status" });

  /**
   * @param {Debugger} live
   * @param {import("./follower.js").Follower} follower
   * @param {Record<string, Command>} commands
   * @param {import("./timeline.js").Timeline} timeline
   */
  constructor(live, follower, commands, timeline) {
    const { shell } = live;
    this.live = live;
    this.follower = follower;
    this.timeline = timeline;
    this.hold = shell.button(commands.hold, "Hold", "hold");
    this.now = shell.button(commands.now, "Back to now", "main");
    this.follow = shell.button(commands.follow, "Follow");
    const [back, forward] = [shell.button(commands.previous, icon("M2.5 2v8M9.5 2L4.5 6l5 4z")), shell.button(commands.next, icon("M9.5 2v8M2.5 2l5 4-5 4z"))];
    const bar = element("div", "bar", this.#state, this.hold, shell.button(commands.step, "Step"), back, forward, this.#clock, this.now, this.#message,
      this.follow, shell.button(commands.view, "View"), shell.button(commands.save, "Save trace…"), shell.button(commands.detach, "Detach"));
    this.element = Object.assign(element("section", "", bar, this.#notices, timeline.element), { id: "game", ariaLabel: "The running game" });
  }

  /** @param {GameLook} game */
  update(game) {
    const { live, follower } = this;
    const { tick, agent, shell } = live;
    const [state, word] = !game.connection ? ["waiting", "Waiting"] : game.is_held ? ["held", "Held"] : game.is_still ? ["still", "No ticks"] : ["running", "Running"];
    this.element.className = `${state} ${tick === null ? "" : "past"}`;
    setText(this.#state, word);
    this.#state.title = `The game at ${game.address}`;
    setText(this.hold, game.is_held ? "Go on" : "Hold");
    this.hold.classList.toggle("main", game.is_held);
    this.follow.ariaPressed = `${follower.isFollowing}`;
    this.now.hidden = tick === null;
    const seconds = tick === null ? game.seconds : agent?.tick === tick ? agent.seconds : undefined;
    const time = `tick ${tick ?? game.tick}${seconds === undefined ? "" : ` · ${seconds.toFixed(2)} s`}`;
    setText(this.#clock, tick !== null ? `Past: ${time}` : game.connection ? `Now: ${time}` : game.lanes.some(({ span }) => span) ? `Last: ${time}` : "");

    const hits = game.hits.toSorted((a, b) => Number(b.agent === live.lane?.id) - Number(a.agent === live.lane?.id));
    const trouble = game.connection ? "" : game.trouble ? `${game.trouble.replace(/[^.?]$/, "$&.")} The studio keeps trying` : `connecting to ${game.address}`;
    fill(this.#message, [hits, trouble], () => (trouble ? sentence(trouble) : hits.flatMap(({ agent: id, name, words }, index) => [
      index ? ", " : "Breakpoint: ",
      button("link", () => shell.run({ run: async () => follower.pick(await live.ask("watch", { agent: id })) }), name),
      ...(index && words === hits[index - 1].words ? [] : prose(` · ${words}`)),
    ])));
    this.#message.title = this.#message.textContent ?? "";
    const notices = this.#noticesOf(game);
    fill(this.#notices, notices, () => notices.map(([text, className, actions]) => (
      element("div", `notice ${className}`, element("p", "", ...prose(text)), ...actions.map(([label, run]) => button("", () => shell.run({ run }), label)))
    )));
    this.timeline.paint();
  }

  /**
   * @param {GameLook} game
   * @returns {Notice[]}
   */
  #noticesOf({ outdated, reloads, agent }) {
    const { live, follower } = this;
    const shown = live.shell.document;
    const differs = !shown?.isCopy && agent?.files.some(({ name, is_same }) => name === shown?.path && is_same === false);
    /** @type {Notice[2]} */
    const showCopy = differs ? [["Show the game's text", () => follower.show()]] : [];
    /** @type {Notice[]} */
    const all = outdated.map(([tree, file]) => {
      const refusal = reloads.find((it) => it.tree === tree)?.refusal;
      const text = refusal ? `\`${baseName(tree)}\` is not reloaded: ${refusal}.` : `The game runs other text than the saved \`${file}\`${baseName(tree) === baseName(file) ? "" : ` in \`${baseName(tree)}\``}.`;
      return [text, refusal ? "refused" : "", [...(file === shown?.path ? showCopy : []), [refusal ? "Try again" : "Reload it", () => live.ask("reload", { tree })]]];
    });
    if (differs && !outdated.some(([, file]) => file === shown?.path) && (live.tick !== null || shown?.isUnsaved)) {
      all.push([live.tick === null ? "The game does not run your unsaved edits. Save, and it reloads the tree." : "At that tick the game ran other text than this.", "", showCopy]);
    }
    return all;
  }
}
