// A row for each watched agent, with what it has done over time. Dragging goes back.

import { FONT, addTip, blankCanvas, clamp, element, sizeOf, watchSizes } from "../../../view/page/dom.js";

const [NAMES, ROW, AXIS, MOST_ROWS] = [96, 18, 14, 4];
/** The fewest ticks that it can be zoomed in to. */
const LEAST_WIDTH = 20;
const COLOURS = ["--accent", "--succeeded", "--running", "--halted", "--queued", "--winding", "--paused", "--failed"];

export class Timeline {
  canvas = Object.assign(document.createElement("canvas"), { id: "timeline", tabIndex: 0, role: "slider", ariaLabel: "The tick in view" });
  element = element("div", "timeline", this.canvas);
  /** @type {Map<string, string>} Each state keeps the colour that it got first. */
  #colours = new Map();
  /** @type {TickRange | undefined} While it is dragged, it does not move on. */
  #frozen;

  /**
   * @param {Debugger} live
   * @param {import("./follower.js").Follower} follower
   */
  constructor(live, follower) {
    this.live = live;
    const { canvas } = this;
    const run = (/** @type {() => unknown} */ work) => live.shell.run({ run: work });
    watchSizes([canvas], () => this.paint());
    addTip(canvas, (x, y) => this.#tip(x, y));
    const scrub = (/** @type {PointerEvent} */ { offsetX }) => run(() => follower.goTo(offsetX >= sizeOf(canvas).width - 2 && live.zoom.end === null ? null : this.#tickAt(offsetX)));
    canvas.addEventListener("pointerdown", (event) => {
      const lane = this.#laneAt(event.offsetY);
      if (lane && lane.number !== live.watch) run(() => follower.pick(lane.number));
      if (event.offsetX < NAMES || event.button !== 0) return;
      this.#frozen = live.game?.window;
      canvas.setPointerCapture(event.pointerId);
      scrub(event);
    });
    canvas.addEventListener("pointermove", (event) => this.#frozen && scrub(event));
    canvas.addEventListener("lostpointercapture", () => ((this.#frozen = undefined), this.paint()));
    canvas.addEventListener("wheel", (event) => (event.preventDefault(), this.#zoom(event.deltaY > 0 ? 1.25 : 0.8)), { passive: false });
    canvas.addEventListener("keydown", (event) => {
      const [{ tick, agent, game }, step] = [live, event.shiftKey ? 10 : 1];
      const at = tick ?? agent?.tick ?? game?.tick ?? 0;
      /** @type {Record<string, number | null | undefined>} */
      const ticks = { ArrowLeft: at - step, ArrowRight: tick === null ? null : at + step, PageUp: agent?.previous ?? 0, PageDown: agent?.next ?? null, Home: 0, End: null };
      const [to, factor] = [ticks[event.key], { "+": 0.5, "=": 0.5, "-": 2 }[event.key]];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (factor) this.#zoom(factor);
      else if (to !== undefined) (event.preventDefault(), run(() => follower.goTo(to)));
    });
  }

  get #window() {
    return this.#frozen ?? this.live.game?.window ?? [0, 0];
  }

  /** The agent in view is always among them. */
  get #lanes() {
    const all = this.live.game?.lanes ?? [];
    const from = Math.max(0, all.findIndex(({ number }) => number === this.live.watch) + 1 - MOST_ROWS);
    return all.slice(from, from + MOST_ROWS);
  }

  /** @param {number} factor Around the tick in view. */
  #zoom(factor) {
    const [{ live }, [from, to]] = [this, this.#window];
    const [[first, last], width] = [live.game?.kept ?? [0, 0], Math.max(LEAST_WIDTH, Math.round((to - from) * factor))];
    const end = live.tick === null ? null : Math.max(first + width, live.tick + Math.round(width / 2));
    live.zoom = width >= last - first ? { end: null, width: null } : { end, width };
    live.refresh();
  }

  /** @param {number} tick Where it begins. */
  #xOf(tick) {
    const [[from, to], { width }] = [this.#window, sizeOf(this.canvas)];
    return NAMES + clamp((tick - from) / (to + 1 - from), 0, 1) * (width - NAMES);
  }

  /** @param {number} x */
  #tickAt(x) {
    const [[from, to], { width }] = [this.#window, sizeOf(this.canvas)];
    return clamp(Math.floor(from + ((x - NAMES) / (width - NAMES)) * (to + 1 - from)), from, to);
  }

  /** @param {number} y */
  #laneAt(y) {
    return y < AXIS ? undefined : this.#lanes.at(Math.floor((y - AXIS) / ROW));
  }

  /** @type {(x: number, y: number) => string} */
  #tip(x, y) {
    const [lane, tick] = [this.#laneAt(y), this.#tickAt(x)];
    if (x < NAMES) return lane?.name ?? "";
    const state = lane?.span && tick >= lane.span[0] && tick <= lane.span[1] ? lane.states.findLast(([from]) => from <= tick)?.[1] : undefined;
    const jump = lane?.jumps.find(([at]) => Math.abs(this.#xOf(at + 0.5) - x) < 4);
    return [`Tick ${tick}${state ? `: ${state}` : ""}`, state === null && "A gap: the studio fell behind", jump && `A ${jump[1]} on tick ${jump[0]}`].filter(Boolean).join("\n");
  }

  paint() {
    const { canvas, live } = this;
    const [lanes, [from, to]] = [this.#lanes, this.#window];
    this.element.hidden = !lanes.length;
    canvas.style.height = `${AXIS + lanes.length * ROW}px`;
    const [{ width, height }, style] = [sizeOf(canvas), getComputedStyle(canvas)];
    const [context, ink] = [blankCanvas(canvas), (/** @type {string} */ name) => style.getPropertyValue(name)];
    const at = live.tick ?? live.game?.tick ?? 0;
    Object.assign(canvas, { ariaValueMin: `${live.game?.kept[0]}`, ariaValueMax: `${live.game?.kept[1]}`, ariaValueNow: `${at}`, ariaValueText: live.tick === null ? "now" : `tick ${at}` });
    /** @type {(text: string, x: number, y: number, room: number, colour: string) => void} */
    const write = (text, x, y, room, colour) => {
      context.fillStyle = ink(colour);
      if (context.measureText(text).width <= room) context.fillText(text, x, y);
    };
    Object.assign(context, { font: `10px ${FONT}`, textBaseline: "middle" });
    const least = Math.max(1, ((to - from) * 70) / (width - NAMES || 1));
    const step = [1, 2, 5, 10].map((it) => it * 10 ** Math.floor(Math.log10(least))).find((it) => it >= least) ?? 1;
    write("tick", 0, AXIS / 2, NAMES, "--faint");
    for (let tick = Math.ceil(from / step) * step; tick <= to; tick += step) {
      const x = this.#xOf(tick + 0.5);
      write(`${tick}`, x + 3, AXIS / 2, width - x - 3, "--faint");
      context.fillRect(x, 3, 1, AXIS - 4);
    }
    lanes.forEach(({ name, number, span, states, jumps }, index) => {
      const [top, isShown] = [AXIS + index * ROW + 1, number === live.watch];
      context.font = `${isShown ? 600 : 400} 11px ${FONT}`;
      write(name.length > 14 ? `${name.slice(0, 13)}…` : name, 0, top + 8, Infinity, isShown ? "--text" : "--faint");
      context.font = `11px ${FONT}`;
      context.fillStyle = ink("--raised");
      context.fillRect(NAMES, top, width - NAMES, ROW - 2);
      states.forEach(([first, state], next) => {
        const [left, right] = [this.#xOf(Math.max(first, span?.[0] ?? 0)), this.#xOf(states.at(next + 1)?.[0] ?? (span?.[1] ?? 0) + 1)];
        if (state && !this.#colours.has(state)) this.#colours.set(state, COLOURS[this.#colours.size % COLOURS.length]);
        Object.assign(context, { fillStyle: ink(state === null ? "--faint" : (this.#colours.get(state) ?? "--line")), globalAlpha: isShown ? 0.4 : 0.22 });
        if (state === null) for (let x = left; x < right; x += 4) context.fillRect(x, top, 1, ROW - 2);
        else context.fillRect(left, top, right - left, ROW - 2);
        context.globalAlpha = 1;
        write(state ?? "gap", left + 4, top + 8, right - left - 6, "--text");
      });
      for (const [tick, jump] of jumps.filter(([tick]) => tick >= from)) {
        const x = this.#xOf(tick + 0.5);
        context.fillStyle = ink(jump === "reload" ? "--succeeded" : "--failed");
        context.fill(new Path2D(`M${x - 4} ${top}h8l-3.2 5v${ROW - 7}h-1.6v${7 - ROW}z`));
      }
    });
    context.fillStyle = ink(live.tick === null ? "--text" : "--winding");
    if (at >= from) context.fillRect(Math.min(this.#xOf(at + 0.5) - 1, width - 2), 0, 2, height);
  }
}
