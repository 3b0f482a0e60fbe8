// What the command writes into a page. The Rust side is in html.rs, timeline.rs and level.rs.

/** JSON, deflated, in base 64. */
type Packed = string;
/** Columns of differences. The first column is the tick. */
type Columns = number[][];
/** x and z, in metres. */
type Point = [number, number];
type Box = { left: number; top: number; right: number; bottom: number };

interface Manifest {
  title: string;
  verbs: string[];
  lanes: AgentTimeline[];
  /** The lane to open on, if not the first that has a fault. */
  opening: number | null;
  /** Each is a `TreeInfo`. */
  trees: Packed[];
  /** An `Overview`, or null, for each lane. */
  bands: Packed;
  ground: GroundData | null;
  /** A `LevelHistory`. */
  level: Packed | null;
}

interface AgentTimeline {
  name: string;
  entity: string | null;
  fault: { tick: number; message: string; node: number | null } | null;
  /** One for each period of the record, or one for a tree without a run. */
  trees: number[];
  /** An `AgentDetails`. */
  record: Packed | null;
}

interface Overview {
  strings: string[];
  /** Tick and nanoseconds, with straight lines between the rows. */
  clock: Columns;
  /** Tick and state. */
  states: Columns;
  /** Tick, and a bit for each stance that any node is in. */
  stances: Columns;
  /** Tick, kind and detail. */
  marks: Columns;
}

interface AgentDetails {
  strings: string[];
  periods: TreePeriod[];
}

/**
 * A series is named by its kind and a number, and has the columns tick, text and code. A text is
 * an index into `strings` or, below zero, -1 less the bits of a `Float`.
 *
 * | Kind | Number | Text | Code |
 * |---|---|---|---|
 * | did | node | the reason | the verb |
 * | headline | 0 | the reason | node × the number of verbs + verb |
 * | idle | node | why it and all below it is not running | |
 * | others | node | the same, for its children that have no `idle` | |
 * | wait | node | why it is held up, if it is | its stance: paused, set aside, winding down or queued |
 * | claim | node | what it holds or is queued for, while it runs | |
 * | holders | node | who holds what it is queued for, if that is known | |
 * | group | 0 | the agent's group, if that is known | |
 * | key | key | the value | the node that wrote it, -1 for the game, -2 for nobody, -3 for the group |
 * | formula | formula | the value | |
 * | turned | formula | the change that turned a condition, or none on record | 1 if it holds |
 */
interface TreePeriod {
  from: number;
  series: Record<string, Columns>;
}

interface TreeInfo {
  /** Path and text. */
  files: [string, string][];
  nodes: NodeInfo[];
  keys: KeyInfo[];
  docs: [string, string][];
}

interface NodeInfo {
  name: string;
  kind: string;
  label: string;
  role: string;
  /** For an option of a `Utility`, which of its parent's arguments is its score. */
  score?: number;
  summary: string;
  title: string;
  parent: number | null;
  file: number;
  line: number;
  /** In bytes of UTF-8. */
  span: [number, number];
  arguments: ArgumentInfo[];
}

interface ArgumentInfo {
  name: string;
  text: string;
  key?: number;
  formula?: number;
  reads: number[];
  writes: boolean;
}

interface KeyInfo {
  name: string;
  ty: string;
  owner: number | null;
  declared: boolean;
  shared: boolean;
  initial: string;
}

interface GroundData {
  floors: Point[][];
  blocked: Point[][];
  rebirths: Point[];
  tracks: { name: string; points: Point[] }[];
}

/** Lengths in columns are in centimetres. level.rs names the columns. */
interface LevelHistory {
  strings: string[];
  teams: string[];
  score: Columns;
  actors: { kind: string; poses: Columns; status: Columns; paths: Columns }[];
  bullets: Columns;
  sounds: Columns;
  flags: Record<string, { stand: Point; places: Columns }>;
  pickups: { name: string; at: Point; stock: Columns }[];
  lights: [number, number, number][];
  exits: [number, number, number][];
}
