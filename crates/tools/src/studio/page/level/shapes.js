// The page's copy of a map's shapes. A change shows at once, and the server makes it in its turn.

/** @type {Record<ShapeKind, {title: string, plural: string, point: string, fewest: number}>} From the bottom up. */
export const KINDS = {
  floor: { title: "Floor", plural: "Floors", point: "corner", fewest: 3 },
  blocked: { title: "Blocked zone", plural: "Blocked zones", point: "corner", fewest: 3 },
  track: { title: "Track", plural: "Tracks", point: "waypoint", fewest: 1 },
  rebirth: { title: "Rebirth point", plural: "Rebirth points", point: "point", fewest: 1 },
};
export const KIND_NAMES = /** @type {ShapeKind[]} */ (Object.keys(KINDS));

/** @param {ShapeKind} kind */
export function isZone(kind) {
  return kind === "floor" || kind === "blocked";
}

/**
 * The new shapes in the objects of the old ones, so that a selection stays with its shape.
 * @param {Shape[]} old
 * @param {Shape[]} shapes
 */
function carried(old, shapes) {
  const [unused, byPoints] = [new Set(old), new Map(old.map((it) => [`${it.points}`, it]))];
  /** @param {Shape | undefined} shape */
  const take = (shape) => (shape && unused.delete(shape) ? shape : undefined);
  const same = shapes.map(({ points }, id) => take(`${old[id]?.points}` === `${points}` ? old[id] : byPoints.get(`${points}`)));
  return shapes.map((it, id) => Object.assign(same[id] ?? take(old[id]) ?? {}, it));
}

export class Shapes {
  /** @type {Record<ShapeKind, Shape[]>} A shape stays the same object while it keeps its points or its id. */
  byKind = { floor: [], blocked: [], track: [], rebirth: [] };
  /** That of the text which the shapes are from. It is 0 until they have come. */
  version = 0;
  text = "";
  /** Whether that text does not load. The shapes are then the last that did. */
  isBroken = false;
  isFromTiled = false;
  /** Counts the times that the server has replaced the shapes with others. */
  loads = 0;
  #described = { version: 0, files: /** @type {unknown} */ (null) };
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  /** The changes after one that is refused were made to shapes that the server never had. */
  #isRefused = false;

  /**
   * @param {OpenDocument} document
   * @param {Shell} shell
   */
  constructor(document, shell) {
    this.document = document;
    this.shell = shell;
  }

  get all() {
    return KIND_NAMES.flatMap((kind) => this.byKind[kind]);
  }

  /** Whether another tab or the disk has changed the text, and the shapes have yet to follow. */
  get isOutdated() {
    return !this.#waiting && !this.document.typed && this.version !== this.document.state.version;
  }

  /** @param {Shape} shape */
  idOf(shape) {
    return this.byKind[shape.kind].indexOf(shape);
  }

  /** @param {Shape} shape */
  titleOf(shape, id = this.idOf(shape)) {
    return shape.name || `${KINDS[shape.kind].title} ${id}`;
  }

  /** @param {string} wanted */
  freeName(wanted, taken = this.byKind.track.map(({ name }) => name)) {
    const stem = wanted.replace(/_\d+$/, "");
    let name = wanted;
    for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
    return name;
  }

  /** Resolves once the server has every change, and the shapes are those of its text. */
  async settle() {
    for (this.refresh(); this.#waiting; this.refresh()) await this.#queue;
  }

  /** @param {() => Promise<unknown>} run */
  #enqueue(run) {
    this.#waiting++;
    this.#queue = this.#queue.then(() => this.shell.run({ run })).then(() => {
      this.#waiting--;
      this.shell.changed();
    });
  }

  /** Asks for the shapes if the text has changed, or a Tiled map's other files may have. */
  refresh() {
    const now = { version: this.document.state.version, files: this.isFromTiled || this.isBroken ? this.shell.files : this.#described.files };
    const isCurrent = now.version === this.#described.version && now.files === this.#described.files;
    if (this.#waiting || isCurrent || this.document.typed?.isLate || !this.shell.connection.isOpen) return;
    this.#described = now;
    this.#enqueue(async () => {
      /** @type {{version: number, is_from_tiled: boolean, shapes: Shape[] | null}} */
      const { version, is_from_tiled, shapes } = await this.document.ask("level/describe");
      // A change that was made meanwhile is not in the answer.
      if (this.#waiting > 1) return void (this.#described.version = 0);
      if (version !== this.version || this.#isRefused) this.loads++;
      [this.version, this.isFromTiled, this.isBroken, this.#isRefused] = [version, is_from_tiled, !shapes, false];
      this.text = this.document.state.text;
      for (const kind of shapes ? KIND_NAMES : []) {
        this.byKind[kind] = carried(this.byKind[kind], (shapes ?? []).filter((it) => it.kind === kind));
      }
    });
  }

  /**
   * Makes changes that are undone together.
   * @param {string} label What Undo calls them.
   * @param {ShapeChange[]} all
   * @param {string} [merge] Those in a row with the same one are undone as one.
   */
  change(label, all, merge) {
    const changes = all.map((change) => this.#make(change));
    const { document } = this;
    const note = `${label}: ${[...new Set(all.map(({ shape }) => shape))].map((it) => this.#inWords(it)).join(", ")}`;
    this.#enqueue(async () => {
      if (this.#isRefused && document.connection.isOpen) return;
      try {
        const params = { changes, label, merge };
        const version = await document.noting(note, document.edit("level", this, params), merge);
        [this.version, this.text] = [version, document.drawnText];
      } catch (error) {
        [this.#isRefused, this.#described.version] = [true, 0];
        throw error;
      }
    });
    this.shell.changed();
  }

  /** @param {Shape} shape */
  #inWords(shape) {
    const points = shape.points.map(([x, y, z]) => (isZone(shape.kind) ? `${x} ${z}` : `${x} ${y} ${z}`));
    return `${this.idOf(shape) < 0 ? KINDS[shape.kind].title : this.titleOf(shape)} at \`${points.join(", ")}\``;
  }

  /**
   * Gives the change as the server takes it.
   * @param {ShapeChange} change
   */
  #make(change) {
    const { shape, ...rest } = change;
    const [{ kind, name, points }, id] = [shape, this.idOf(shape)];
    switch (change.op) {
      case "add":
        this.byKind[kind].push(shape);
        return { op: "add", kind, name, points };
      case "rename":
        shape.name = change.name;
        return { ...rest, id };
      case "remove":
        this.byKind[kind].splice(id, 1);
        break;
      case "move":
        shape.points = points.map((point, at) => change.points[at - change.at] ?? point);
        break;
      case "insert_point":
        shape.points = points.toSpliced(change.at, 0, change.point);
        break;
      case "remove_point":
        shape.points = points.toSpliced(change.at, 1);
    }
    return { ...rest, kind, id };
  }
}
