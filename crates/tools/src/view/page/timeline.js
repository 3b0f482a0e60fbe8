// A band of states for each agent, with its events.

import { onViewKeys, wheelFactor } from "./camera.js";
import { FONT, INK, addTip, blankCanvas, byId, clamp, sizeOf, themed } from "./dom.js";
import { hatch, hatchingLegend, hatchingsOf } from "./hatching.js";

/** @typedef {import("./session.js").Band} LaneBand */

const [RULER, LANE, NAMES, SCROLLBAR, MOST_LANES] = [20, 20, 120, 14, 8];
/** In a run in which anyone is held up, each lane has this much more, below its states. */
const HATCHED = 7;
/** Events are drawn in a strip this high, above the states. */
const STRIP = 5;
/** A kind of event that a lane has more of than this is drawn thin, so as not to hide the rest. */
const FREQUENT = 8;

export class Timeline {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.canvas = byId("timeline");
    this.scroller = byId("lane-scroll");
    this.lanes = session.bands.flatMap((band, lane) => (band ? [{ band, lane, minor: frequentKinds(band) }] : []));
    const legend = hatchingLegend(this.lanes.reduce((all, { band }) => band.stances.columns[1].reduce((a, b) => a | b, all), 0));
    Object.assign(byId("timeline-legend"), { hidden: !legend.length }).append(...legend);
    this.height = LANE + (legend.length ? HATCHED : 0);
    /** The ticks at the left and the right edge. A tick's state lasts until the next. */
    this.from = session.first;
    this.to = session.last + 1;
    this.lane = -1;
    this.scrolled = 0;
    this.tick = session.tick;
    this.signature = "";
    byId("timeline-panel").style.height = `${RULER + Math.min(this.lanes.length, MOST_LANES) * this.height + 4}px`;
    /** @type {HTMLElement} */ (this.scroller.firstChild).style.height = `${this.lanes.length * this.height}px`;
    Object.assign(this.canvas, { ariaValueMin: session.first, ariaValueMax: session.last });

    this.scroller.addEventListener("scroll", () => {
      this.scrolled = this.scroller.scrollTop;
      session.changed();
    });
    this.canvas.addEventListener("pointerdown", (event) => {
      const picked = this.laneAt(event.offsetY);
      if (picked) session.selectLane(picked.lane);
      if (event.offsetX < NAMES) return;
      this.canvas.setPointerCapture(event.pointerId);
      session.jump(this.tickAt(event.offsetX));
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (this.canvas.hasPointerCapture(event.pointerId)) session.jump(this.tickAt(event.offsetX));
    });
    this.canvas.addEventListener("wheel", (event) => this.turnWheel(event));
    onViewKeys(this.canvas, (right, down, factor) => {
      this.scroller.scrollTop += down;
      this.zoom(factor, clamp(session.tick, this.from, this.to));
      this.show(this.from + right / this.scale, this.to - this.from);
      session.changed();
    });
    this.canvas.addEventListener("focus", () => session.changed());
    this.showTip = addTip(this.canvas, (x, y) => this.describe(x, y));
  }

  /** Pixels to a tick. */
  get scale() {
    return Math.max(1, sizeOf(this.canvas).width - NAMES - SCROLLBAR) / (this.to - this.from);
  }

  /** @param {number} x */
  tickAt(x) {
    return this.from + (x - NAMES) / this.scale;
  }

  /** @param {number} y */
  laneAt(y) {
    return y < RULER ? undefined : this.lanes[Math.floor((y - RULER + this.scrolled) / this.height)];
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  show(from, span) {
    const { first, last } = this.session;
    span = clamp(span, 10, last + 1 - first);
    this.from = clamp(from, first, last + 1 - span);
    this.to = this.from + span;
  }

  /**
   * @param {number} factor
   * @param {number} pivot The tick that stays put.
   */
  zoom(factor, pivot) {
    const span = this.to - this.from;
    const narrowed = Math.max(10, span / factor);
    this.show(pivot - ((pivot - this.from) * narrowed) / span, narrowed);
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    event.preventDefault();
    const span = this.to - this.from;
    if (event.offsetX < NAMES) {
      this.scroller.scrollTop += event.deltaY;
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.show(this.from + (event.deltaX || event.deltaY) / this.scale, span);
    } else {
      this.zoom(wheelFactor(event), this.tickAt(event.offsetX));
    }
    this.session.changed();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  describe(x, y) {
    const picked = this.laneAt(y);
    if (!picked) return "";
    const { band, lane, minor } = picked;
    const { name } = this.session.lanes[lane];
    if (x < NAMES) return name;
    const [tick, reach] = [this.tickAt(x), 4 / this.scale];
    const marks = [...band.marks.between(tick - reach, tick + reach)];
    const major = marks.filter(([, kind]) => !minor.has(kind));
    const lines = (major.length ? major : marks).slice(0, 6).map(
      ([at, kind, detail]) => `${this.session.time(at, band)}: ${band.strings[kind].replace("_", " ")} ${band.strings[detail].slice(0, 200)}`,
    );
    const state = [band.state(Math.round(tick)), ...hatchingsOf(band.stances.at(Math.round(tick))[1]).map(({ word }) => word)];
    return [`${name} at ${this.session.time(Math.round(tick), band)}  ${state.filter(Boolean).join(", ")}`, ...lines].join("\n");
  }

  paint() {
    const { session, scroller } = this;
    if (!this.lanes.length) return;
    const span = this.to - this.from;
    if (this.tick !== session.tick && (session.tick < this.from || session.tick > this.to)) this.show(session.tick - span / 4, span);
    const top = this.lanes.findIndex(({ lane }) => lane === session.lane) * this.height;
    if (this.lane !== session.lane) scroller.scrollTop = clamp(scroller.scrollTop, top + this.height - scroller.clientHeight, top);
    [this.lane, this.tick] = [session.lane, session.tick];
    const x = NAMES + (session.tick - this.from) * this.scale;
    byId("playhead").hidden = session.tick < this.from || session.tick > this.to;
    byId("playhead").style.transform = `translateX(${x}px)`;
    Object.assign(this.canvas, { ariaValueNow: session.tick, ariaValueText: session.time(session.tick) });
    this.showTip(x, RULER + top - this.scrolled);

    const signature = `${[this.from, this.to, this.lane, this.scrolled, sizeOf(this.canvas).width, devicePixelRatio]}`;
    if (signature === this.signature) return;
    this.signature = signature;
    const context = blankCanvas(this.canvas);
    context.textBaseline = "middle";
    const first = Math.floor(this.scrolled / this.height);
    this.lanes.slice(first, first + MOST_LANES + 2).forEach((row, index) => {
      this.drawLane(context, row, RULER + (first + index) * this.height - this.scrolled);
    });
    context.clearRect(0, 0, sizeOf(this.canvas).width, RULER);
    if (session.band) this.drawRuler(context, session.band);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {LaneBand} band
   */
  drawRuler(context, { clock }) {
    const [from, to] = [this.from, this.to].map((tick) => clock.along(tick)[1] / 1e9);
    const pixels = (Math.min(this.to, clock.along(Infinity)[0]) - Math.max(this.from, clock.ticks[0])) * this.scale;
    const least = ((to - from) * 70) / pixels;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((it) => it >= least);
    Object.assign(context, { font: `12px ${FONT}`, fillStyle: INK.faint });
    if (this.lanes.length > MOST_LANES) context.fillText(`${this.lanes.length} actors`, 10, 11);
    if (!step) return;
    for (let count = Math.ceil(from / step), drawn = 0; count * step <= to && drawn < 200; count++, drawn++) {
      const x = NAMES + (clock.along(count * step * 1e9, 1)[0] - this.from) * this.scale;
      context.fillRect(Math.round(x), 12, 1, 6);
      const label = `${Number((count * step).toPrecision(12))} s`;
      if (x + 6 + context.measureText(label).width < sizeOf(this.canvas).width) context.fillText(label, x + 4, 11);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Timeline["lanes"][number]} row
   * @param {number} y
   */
  drawLane(context, { band, lane, minor }, y) {
    const { session, scale } = this;
    const { name, fault } = session.lanes[lane];
    const isSelected = lane === session.lane;
    /** @param {number} tick */
    const place = (tick) => NAMES + (clamp(tick, this.from, this.to) - this.from) * scale;
    if (isSelected) Object.assign(context, { fillStyle: themed("#2b3a50", "#dceafc") }).fillRect(0, y, sizeOf(this.canvas).width, this.height + 1);
    Object.assign(context, { font: `${isSelected ? 600 : 400} 12px ${FONT}`, fillStyle: isSelected ? INK.strong : INK.faint });
    context.fillText(shortened(context, name, NAMES - 16), 10, y + LANE / 2 + 1);

    context.font = `12px ${FONT}`;
    const [ticks, states] = band.states.columns;
    for (let index = Math.max(0, band.states.find(this.from)); ticks[index] < this.to; index++) {
      const [left, right] = [place(ticks[index]), place(ticks[index + 1] ?? band.last + 1)];
      const state = band.strings[states[index]];
      const isKnown = session.stateNumbers.has(state);
      context.fillStyle = state ? session.colour(state) : themed("#303c4d", "#c5ceda");
      context.fillRect(left, y + STRIP, Math.max(right - left - (right - left > 4 ? 1 : 0), 0.7), LANE - STRIP - 1);
      context.fillStyle = isKnown ? "#0d1117" : INK.text;
      if (right - left > 20) context.fillText(shortened(context, state, right - left - 5, "."), left + 3, y + (LANE + STRIP) / 2);
    }
    const [since, stances] = band.stances.columns;
    for (let index = Math.max(0, band.stances.find(this.from)); since[index] < this.to; index++) {
      hatch(context, stances[index], place(since[index]), place(since[index + 1] ?? band.last + 1), y + this.height - 1);
    }
    for (const [tick, kind] of band.marks.between(this.from, this.to)) {
      const x = place(tick);
      context.fillStyle = minor.has(kind) ? "#6b7a90" : INK.strong;
      if (minor.has(kind)) context.fillRect(x, y + 2, 1, STRIP - 3);
      else context.fill(new Path2D(`M${x - 3} ${y + 1}h6l-3 ${STRIP}z`));
    }
    if (fault && fault.tick >= this.from && fault.tick <= this.to) {
      Object.assign(context, { fillStyle: "#d92f3f" }).fillRect(place(fault.tick) - 15, y + 2, 13, LANE - 3);
      Object.assign(context, { fillStyle: "#fff" }).fillText("✗", place(fault.tick) - 13, y + LANE / 2 + 1);
    }
  }
}

/** @param {LaneBand} band */
function frequentKinds({ marks, strings }) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const kind of marks.columns[1]) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  /** @type {(entry: [number, number]) => boolean} A spawn shows as the start of a band. */
  const isMinor = ([kind, count]) => count > FREQUENT || ["spawn", "hit", "shot"].includes(strings[kind]);
  return new Set([...counts].filter(isMinor).map(([kind]) => kind));
}

/**
 * As much of a text as fits.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} width
 */
function shortened(context, text, width, ellipsis = "…") {
  if (context.measureText(text).width <= width) return text;
  const characters = [...text].slice(0, Math.ceil(width / 3));
  while (characters.length && context.measureText(characters.join("") + ellipsis).width > width) characters.pop();
  return characters.join("") + ellipsis;
}
