// Playback and the keyboard.

import { byId, clamp, setText } from "./dom.js";

/** @typedef {import("./session.js").Session} ControlledSession */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

export class Controls {
  /**
   * @param {ControlledSession} session
   * @param {import("./tree.js").TreePanel} tree
   */
  constructor(session, tree) {
    this.session = session;
    this.agent = /** @type {HTMLSelectElement} */ (byId("agent"));
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    this.frame = 0;
    for (const { name } of session.lanes) this.agent.add(new Option(name));
    for (const speed of SPEEDS) this.speed.add(new Option(`${speed}×`, "", speed === 1, speed === 1));
    this.agent.addEventListener("change", () => session.selectLane(this.agent.selectedIndex));
    // The keys go on working after a choice made with the mouse.
    for (const list of [this.agent, this.speed]) list.addEventListener("change", () => list.matches(":hover") && list.blur());

    /** @param {number} steps */
    const quicken = (steps) => (this.speed.selectedIndex = clamp(this.speed.selectedIndex + steps, 0, SPEEDS.length - 1));
    /** @type {[string, string[], () => unknown][]} A button, its keys, and what they do. */
    const actions = [
      ["play", [" "], () => this.togglePlay()],
      ["step", ["ArrowRight"], () => session.jump(session.tick + 1)],
      ["step-back", ["ArrowLeft"], () => session.jump(session.tick - 1)],
      ["next-change", ["Shift ArrowRight"], () => session.jumpToChange(1)],
      ["previous-change", ["Shift ArrowLeft"], () => session.jumpToChange(-1)],
      ["help", ["?"], () => /** @type {HTMLDialogElement} */ (byId("keys-help")).showModal()],
      ["fault", [], () => session.goToFault()],
      ["", ["Home"], () => session.jump(session.first)],
      ["", ["End"], () => session.jump(session.last)],
      ["", ["+", "="], () => quicken(1)],
      ["", ["-"], () => quicken(-1)],
      ["", ["PageDown"], () => session.selectLane(session.lane + 1)],
      ["", ["PageUp"], () => session.selectLane(session.lane - 1)],
      ["", ["ArrowDown"], () => tree.selectNext(1)],
      ["", ["ArrowUp"], () => tree.selectNext(-1)],
      ["", ["f", "F"], () => tree.toggle(session.focus)],
      ["", ["Escape"], () => tree.follow()],
    ];
    for (const [id, , action] of actions) if (id) byId(id).addEventListener("click", action);
    addEventListener("keydown", (event) => {
      if (isForFocus(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift ${event.key}` : event.key;
      const found = actions.find(([, keys]) => keys.includes(key));
      if (!found) return;
      event.preventDefault();
      found[2]();
    });
    // After a click with the mouse, Space goes on playing and does not press that button again.
    addEventListener("click", ({ detail }) => {
      if (detail && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
    });
    for (const enlarge of document.querySelectorAll(".enlarge")) {
      enlarge.addEventListener("click", () => {
        const panel = enlarge.closest("section");
        const isEnlarged = panel?.classList.toggle("enlarged") ?? false;
        setText(enlarge, isEnlarged ? "Shrink" : "Enlarge");
        // Tab must not stop in the panels that are covered.
        for (const other of document.querySelectorAll("main section")) other.toggleAttribute("inert", isEnlarged && other !== panel);
      });
    }
  }

  togglePlay() {
    const { session } = this;
    session.isPlaying = session.hasRun && !session.isPlaying;
    session.changed();
    cancelAnimationFrame(this.frame);
    if (!session.isPlaying) return;
    if (session.tick >= session.last) session.seek(session.first);
    let [position, then] = [session.tick, performance.now()];
    const advance = () => {
      const { band, isPlaying } = session;
      if (!isPlaying || !band) return;
      const now = performance.now();
      const nanos = Math.min(now - then, 250) * 1e6 * SPEEDS[this.speed.selectedIndex];
      const [next] = band.clock.along(band.clock.along(position)[1] + nanos, 1);
      // Where this agent's clock says nothing, other agents may still have a record.
      position = position < band.first || position >= band.last ? position + nanos / (1e9 / 30) : Math.max(position, next);
      then = now;
      session.isPlaying = position < session.last;
      if (Math.floor(position) !== session.tick || !session.isPlaying) session.seek(Math.floor(position));
      session.paint();
      this.frame = requestAnimationFrame(advance);
    };
    this.frame = requestAnimationFrame(advance);
  }

  paint() {
    const { session } = this;
    if (this.agent.dataset.lane !== `${session.lane}`) {
      [this.agent.selectedIndex, this.agent.dataset.lane] = [session.lane, `${session.lane}`];
    }
    setText(byId("play"), session.isPlaying ? "Pause" : "Play");
    setText(byId("time"), session.time(session.tick));
    setText(byId("tick"), `tick ${session.tick}`);
    const fault = session.lanes[session.lane]?.fault;
    byId("fault").hidden = !fault;
    setText(byId("fault"), fault ? `✗ ${fault.message}` : "");
  }
}

/**
 * Whether the element that has the focus has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isForFocus({ target, key }) {
  if (!(target instanceof Element)) return false;
  const scrolls = target.matches(".text:focus-visible") && target.scrollHeight > target.clientHeight;
  return !!target.closest("select, dialog") || (key === " " && target.matches("button")) || (scrolls && SCROLL_KEYS.includes(key));
}
