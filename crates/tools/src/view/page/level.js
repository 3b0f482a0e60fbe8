// The level from above.

import { Camera, enclosing } from "./camera.js";
import { FONT, INK, addTip, blankCanvas, byId, clamp, setText, sizeOf, themed } from "./dom.js";
import { Ground, Pen } from "./ground.js";
import { Table } from "./table.js";

/** @typedef {import("./session.js").Session} LevelSession */
/** @typedef {ReturnType<RecordedLevel["actors"]>[number]} Actor */

const [BULLET, HEALTH, LAMP, AMMO] = themed(["#fff3b0", "#7be0a0", "#ffe9a8", "#e8c15a"], ["#8a5a00", "#17753a", "#c98a00", "#a87400"]);
const TEAM_COLOURS = themed(["#ff9d5c", "#5cc8ff", "#8fdc7a", "#e58cf0", "#f5dd6b", "#7ee0d0"], ["#d9620f", "#0b84c9", "#3a9422", "#b13fc2", "#a88a00", "#14917d"]);
const NAMED_COLOURS = new Map([["red", "#ff7070"], ["blue", "#62a8ff"], ["green", themed("#72d67f", "#2a9439")], ["yellow", TEAM_COLOURS[4]]]);
/** With more actors than this, only the selected one has its cone, path and name drawn. */
const CROWD = 24;
const LEVEL_MARGIN = 14;
const SOUND_SECONDS = 0.6;

/** @type {Point[]} */
const PENNANT = [[0, 0], [0, -17], [11, -13], [1, -9], [1, 0]];
/** @type {Point[]} */
const CROSS = [[-4, -1.5], [-1.5, -1.5], [-1.5, -4], [1.5, -4], [1.5, -1.5], [4, -1.5], [4, 1.5], [1.5, 1.5], [1.5, 4], [-1.5, 4], [-1.5, 1.5], [-4, 1.5]];
/** @type {Point[]} */
const CARTRIDGE = [[0, -5], [2.5, -2], [2.5, 4], [-2.5, 4], [-2.5, -2]];
/** @type {Point[][]} */
const STATE_SHAPES = [
  [[-1, -1], [1, -1], [1, 1], [-1, 1]],
  [[0, -1.4], [1.3, 1], [-1.3, 1]],
  [[0, -1.4], [1.4, 0], [0, 1.4], [-1.4, 0]],
  [[0, 1.4], [1.3, -1], [-1.3, -1]],
  CROSS.map(([x, y]) => [x / 3, y / 3]),
  [[1.4, 0], [-1, 1.3], [-1, -1.3]],
  [[-1.4, 0], [1, 1.3], [1, -1.3]],
  [[-1.5, -0.6], [1.5, -0.6], [1.5, 0.6], [-1.5, 0.6]],
];

/** @type {(x: number, z: number) => Point} */
const metres = (x, z) => [x / 100, z / 100];
/** @type {(degrees: number) => number} */
const radians = (degrees) => (degrees * Math.PI) / 180;
/** @type {(point: Point, radius?: number) => Box} */
const around = ([x, y], radius = 0) => ({ left: x - radius, top: y - radius, right: x + radius, bottom: y + radius });

/** All that moved. */
class RecordedLevel {
  /** @param {LevelHistory} data */
  constructor(data) {
    this.data = data;
    this.score = new Table(data.score);
    this.bullets = new Table(data.bullets);
    this.longestFlight = this.bullets.ticks.reduce((most, first, n) => Math.max(most, this.bullets.columns[1][n] - first), 0);
    this.sounds = new Table(data.sounds);
    this.figures = data.actors.map(({ kind, poses, status, paths }) => ({
      kind, poses: new Table(poses), status: new Table(status), paths: new Table(paths),
    }));
    this.flags = Object.entries(data.flags).map(([team, { stand, places }]) => ({ team: Number(team), stand, places: new Table(places) }));
    this.pickups = data.pickups.map((pickup) => ({ ...pickup, stock: new Table(pickup.stock) }));
  }

  /** @param {number} team */
  colour(team) {
    return NAMED_COLOURS.get(this.data.teams[team]?.toLowerCase()) ?? TEAM_COLOURS[team % TEAM_COLOURS.length] ?? INK.faint;
  }

  /** @param {number} tick */
  actors(tick) {
    return this.figures.map(({ kind, poses, status }, lane) => {
      const [, x, z, heading, aim] = poses.along(tick);
      const [, alive, team, health, range, cone] = status.at(tick);
      return {
        lane, kind, health, team, at: metres(x, z), isAlive: alive > 0, colour: this.colour(team),
        heading: radians(heading), aim: radians(aim), range: range / 100, cone: radians(cone),
      };
    });
  }

  /**
   * @param {Actor} actor
   * @param {number} tick
   */
  path({ lane, at }, tick) {
    const numbers = this.data.strings[this.figures[lane].paths.at(tick)[1]].split(" ").map(Number);
    return [at, ...numbers.flatMap((z, index) => (index % 2 ? [metres(numbers[index - 1], z)] : []))];
  }

  *extent() {
    for (const { poses: { columns: [, xs, zs] } } of this.figures) {
      for (let index = 0; index < xs.length; index++) yield around(metres(xs[index], zs[index]), 2);
    }
  }
}

export class Level {
  /**
   * @param {LevelSession} session
   * @param {LevelHistory | null} recorded
   */
  constructor(session, recorded) {
    this.session = session;
    this.canvas = byId("level");
    this.ground = new Ground(session.manifest.ground ?? { floors: [], blocked: [], rebirths: [], tracks: [] });
    this.recorded = recorded && new RecordedLevel(recorded);
    const boxes = this.ground.points.map((point) => around(point, this.ground.data.floors.length ? 0.1 : 2));
    if (this.recorded && !this.ground.data.floors.length) boxes.push(enclosing(this.recorded.extent()));
    const extent = enclosing(boxes);
    this.extent = extent.left < extent.right ? extent : around([0, 0], 10);
    this.camera = new Camera(this.canvas, [1e-6, 200], () => {
      [this.isFitted, this.isFollowing] = [false, this.isFollowing && this.scale !== this.camera.scale];
      session.changed();
    });
    this.isFitted = this.isFollowing = true;
    this.scale = 0;
    this.lane = session.lane;
    /** @type {Actor[]} */
    this.actors = [];

    byId("level-fit").addEventListener("click", () => {
      this.isFitted = true;
      session.changed();
    });
    this.canvas.addEventListener("click", (event) => {
      const actor = this.actorAt(event.offsetX, event.offsetY);
      if (!actor) return;
      this.isFollowing = true;
      session.selectLane(actor.lane);
      session.changed();
    });
    this.canvas.addEventListener("focus", () => session.changed());
    this.showTip = addTip(this.canvas, (x, y) => {
      const actor = this.actorAt(x, y);
      const [px, pz] = [x - this.camera.x, y - this.camera.y].map((it) => (it / this.camera.scale).toFixed(1));
      if (!actor) return this.recorded ? "" : `x ${px}, z ${pz}`;
      return [this.caption(actor), this.recorded?.data.teams[actor.team], `health ${actor.health}%`].filter(Boolean).join("\n");
    });
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  actorAt(x, y) {
    /** @param {Actor} actor */
    const distance = (actor) => {
      const [ax, ay] = this.camera.project(actor.at);
      return Math.hypot(ax - x, ay - y) + (actor.isAlive ? 0 : 6);
    };
    return this.actors.filter((actor) => distance(actor) < 14).sort((a, b) => distance(a) - distance(b)).at(0);
  }

  /** @param {Actor} actor */
  caption({ lane }) {
    const state = this.session.bands[lane]?.state(this.session.tick);
    return this.session.lanes[lane].name + (state ? ` · ${state}` : "");
  }

  paint() {
    const { session, camera, recorded, extent } = this;
    if (!sizeOf(this.canvas).width) return;
    this.actors = recorded?.actors(session.tick) ?? [];
    const selected = this.actors.at(session.lane);
    if (this.lane !== session.lane) [this.lane, this.isFollowing] = [session.lane, true];
    if (this.isFitted) camera.scale = camera.fitting(extent, LEVEL_MARGIN);
    if (this.isFitted || (this.isFollowing && selected)) camera.centre(selected ? around(selected.at) : extent, extent, LEVEL_MARGIN);
    this.scale = camera.scale;

    const pen = new Pen(blankCanvas(this.canvas), camera);
    const radius = clamp(camera.scale * 0.42, this.actors.length > CROWD ? 2.2 : 5, 14);
    const isCrowd = this.actors.length > CROWD;
    const detailed = this.actors.filter((actor) => actor === selected || (actor.isAlive && (!isCrowd || actor.kind === "player")));
    const pins = this.pins();
    this.ground.draw(pen);
    if (recorded) {
      this.drawFixtures(pen, recorded);
      for (const actor of detailed) this.drawIntent(pen, recorded, actor, actor === selected);
      this.drawSounds(pen, recorded);
      for (const actor of this.actors) if (!actor.isAlive) drawActor(pen, actor, radius);
      for (const actor of this.actors) if (actor.isAlive && !isCrowd) drawActor(pen, actor, radius);
      if (isCrowd) this.drawCrowd(pen, radius);
      this.drawBullets(pen, recorded);
      for (const { team, places } of recorded.flags) {
        const [, x, z] = places.along(session.tick);
        if (places.find(session.tick) >= 0) pen.symbol(metres(x, z), PENNANT).stroke(INK.page, 3).fill(recorded.colour(team)).stroke(INK.strong, 0.7);
      }
      setText(byId("score"), recorded.data.strings[recorded.score.at(session.tick)[1]]);
    }
    if (selected) {
      if (isCrowd) drawActor(pen, selected, radius + 1);
      pen.circle(selected.at, radius + 4).stroke(INK.strong, 1.5);
    }
    for (const actor of detailed.slice(0, CROWD)) pen.reserve(actor.at, radius);
    if (selected) pen.caption(selected.at, this.caption(selected), INK.strong, radius + 6, true);
    for (const actor of detailed.slice(0, CROWD)) if (actor !== selected) pen.caption(actor.at, this.caption(actor), INK.text, radius + 4);
    for (const { name, at } of pins) pen.circle(at, 3).stroke(INK.code, 1.5).caption(at, name, INK.code, 5);
    for (const [x, z] of recorded?.data.exits ?? []) pen.caption([x, z], "exit", INK.good, -5);
    this.ground.label(pen, !session.hasRun);
    if (selected) this.showTip(...camera.project(selected.at));
  }

  /**
   * A crowd has no room for captions, so each state has a shape, and a legend counts them.
   * @param {Pen} pen
   * @param {number} radius
   */
  drawCrowd(pen, radius) {
    const { session, camera } = this;
    /** @type {Map<string, number>} */
    const counts = new Map();
    /** @type {(state: string, at: Point, size: number) => void} */
    const mark = (state, at, size) => {
      const outline = STATE_SHAPES[(session.stateNumbers.get(state) ?? 0) % STATE_SHAPES.length];
      pen.symbol(at, outline.map(([x, y]) => [x * size, y * size])).fill(session.colour(state));
    };
    for (const actor of this.actors.filter(({ isAlive }) => isAlive)) {
      const state = session.bands[actor.lane]?.state(session.tick);
      if (state) mark(state, actor.at, radius);
      else drawActor(pen, actor, radius);
      if (state) counts.set(state, (counts.get(state) ?? 0) + 1);
    }
    let [x, y] = [12, sizeOf(this.canvas).height - 10];
    pen.context.font = `12px ${FONT}`;
    for (const state of [...session.stateNumbers.keys()].filter((it) => counts.has(it))) {
      const text = `${state} ${counts.get(state)}`;
      const width = pen.context.measureText(text).width + 22;
      if (x + width > sizeOf(this.canvas).width) [x, y] = [12, y - 15];
      mark(state, [(x - camera.x) / camera.scale, (y - camera.y) / camera.scale], 3.5);
      Object.assign(pen.context, { fillStyle: INK.text }).fillText(text, x + 7, y + 4);
      x += width;
    }
  }

  /** The points that the selected key and node hold. Without a run of the level, all the agent's points. */
  pins() {
    const { period, tick, focus, key: selected } = this.session;
    if (!period) return [];
    const used = period.shape.keysOf(focus);
    return period.shape.keys.flatMap(({ name, ty, declared }, key) => {
      if (ty !== "Vec3" || !(key === selected || used.has(key) || (declared && !this.recorded))) return [];
      const [x, , z] = period.key(key, tick).slice(1, -1).split(",").map(Number);
      return Number.isFinite(z) ? [{ name, at: /** @type {Point} */ ([x, z]) }] : [];
    });
  }

  /**
   * @param {Pen} pen
   * @param {RecordedLevel} recorded
   */
  drawFixtures(pen, recorded) {
    const { scale } = this.camera;
    pen.context.save();
    if (this.ground.data.floors.length) pen.path(this.ground.data.floors, true).context.clip();
    for (const [x, z, radius] of recorded.data.lights) pen.circle([x, z], radius * scale).fill(LAMP, 0.06).circle([x, z], 1.5).fill(LAMP, 0.7);
    pen.context.restore();
    for (const [x, z, radius] of recorded.data.exits) pen.circle([x, z], radius * scale).fill(INK.good, 0.15).stroke(INK.good, 1, 0.8);
    for (const { team, stand } of recorded.flags) pen.circle(stand, 10).fill(recorded.colour(team), 0.15).stroke(recorded.colour(team), 1, 0.8);
    for (const { name, at, stock } of recorded.pickups) {
      const [shape, colour] = name === "health" ? [CROSS, HEALTH] : [CARTRIDGE, AMMO];
      if (stock.at(this.session.tick)[1]) pen.symbol(at, shape).fill(colour, 0.9);
      else pen.symbol(at, shape).stroke(colour, 1, 0.35);
    }
  }

  /**
   * Where an actor looks and where it is going.
   * @param {Pen} pen
   * @param {RecordedLevel} recorded
   * @param {Actor} actor
   * @param {boolean} isSelected
   */
  drawIntent(pen, recorded, actor, isSelected) {
    const { at, aim, cone, range, colour } = actor;
    if (!actor.isAlive) return;
    if (range > 0) {
      const rays = Math.ceil(cone * (isSelected ? 80 : 40));
      const rim = Array.from({ length: rays + 1 }, (_, ray) => this.ground.sightEnd(at, aim + cone * (ray / rays - 0.5), range));
      pen.path([cone < 6.28 ? [at, ...rim] : rim], true).fill(colour, isSelected ? 0.2 : 0.07);
      if (isSelected) pen.stroke(colour, 1, 0.45);
    }
    pen.path([recorded.path(actor, this.session.tick)]).stroke(isSelected ? INK.strong : colour, isSelected ? 1.5 : 1, isSelected ? 0.9 : 0.5, [4, 4]);
  }

  /**
   * A sound is a ring that fades.
   * @param {Pen} pen
   * @param {RecordedLevel} recorded
   */
  drawSounds(pen, recorded) {
    const { tick, band } = this.session;
    if (!band) return;
    const [since] = band.clock.along(band.clock.along(tick)[1] - SOUND_SECONDS * 1e9, 1);
    const heard = [...recorded.sounds.between(since, tick)].slice(-CROWD);
    for (const [at, x, z, radius] of heard) {
      const strength = (at - since + 1) / (tick - since + 1) / Math.sqrt(heard.length);
      pen.circle(metres(x, z), (radius / 100) * this.camera.scale).stroke(INK.strong, 1, 0.55 * strength, [1, 4]);
      pen.circle(metres(x, z), 5 + 2 * Math.min(tick - at, 6)).stroke(INK.strong, 1, 0.8 * strength);
    }
  }

  /**
   * @param {Pen} pen
   * @param {RecordedLevel} recorded
   */
  drawBullets(pen, recorded) {
    const { tick } = this.session;
    for (const [first, last, , x0, z0, x1, z1, step] of recorded.bullets.between(tick - recorded.longestFlight, tick)) {
      if (last < tick) continue;
      const [tail, head] = [tick - first, tick - first + 1].map((steps) => {
        const share = Math.min(1, (steps * step) / (Math.hypot(x1 - x0, z1 - z0) || 1) || 0);
        return metres(x0 + (x1 - x0) * share, z0 + (z1 - z0) * share);
      });
      pen.path([[tail, head]]).stroke(BULLET, 1.5, 0.8).circle(head, 1.8).fill(BULLET);
    }
  }
}

/**
 * A player is a diamond, a vehicle a box, a bot a disc, and the dead a cross.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {number} r The radius in pixels.
 */
function drawActor(pen, actor, r) {
  const { at, aim, heading, health, colour } = actor;
  if (!actor.isAlive) {
    pen.symbol(at, CROSS.map(([x, y]) => [(x * r) / 5, (y * r) / 5]), Math.PI / 4).fill(colour, 0.45);
    return;
  }
  pen.symbol(at, [[0, 0], [r * 2.4, 0]], aim).stroke(INK.text, r > 3 ? 1.5 : 0.7, 0.9);
  if (actor.kind === "vehicle") pen.symbol(at, [[1.6 * r, r], [-1.6 * r, r], [-1.6 * r, -r], [1.6 * r, -r], [2.1 * r, 0]], heading);
  else if (actor.kind === "player") pen.symbol(at, [[r + 2.5, 0], [0, r + 2.5], [-r - 2.5, 0], [0, -r - 2.5]]);
  else pen.circle(at, r);
  pen.fill(colour).stroke(INK.page, r > 3 ? 1.2 : 0.6);
  if (health < 100 && r > 3) {
    /** @type {(share: number) => Point[]} */
    const bar = (share) => [[-r, r + 2.5], [r * (2 * share - 1), r + 2.5]];
    pen.symbol(at, bar(1)).stroke(INK.page, 3).symbol(at, bar(health / 100)).stroke(HEALTH, 2);
  }
}
