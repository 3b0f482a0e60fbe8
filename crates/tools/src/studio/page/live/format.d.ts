// What the server says of a running game. The Rust side is in ../../live/sight.rs and ../../requests/live_look.rs.

type Debugger = import("./debugger.js").Debugger;
type TickRange = [first: number, last: number];

interface GameLook {
  /** Without the token. */
  address: string;
  /** A number that is new with each connection, or null while there is none. */
  connection: number | null;
  /** Why there is none. */
  trouble: string;
  tick: number;
  seconds: number;
  is_held: boolean;
  /** Whether it has had no tick for a while, though it is not held. */
  is_still: boolean;
  /** A number that is new with each stop at a breakpoint. */
  stop: number;
  hits: { breakpoint: number; agent: string; name: string; words: string }[];
  search: string;
  /** How many agents the game has, and how many of them the search has found. `agents` has the first of those. */
  all: number;
  found: number;
  agents: { id: string; name: string; tree: string; branches: string[] }[];
  reloads: ReloadReport[];
  /** Each tree that runs other text than is saved, with that file. */
  outdated: [tree: string, file: string][];
  /** The ticks that any watched agent has a record of, and those that the timeline shows. */
  kept: TickRange;
  window: TickRange;
  lanes: Lane[];
  breakpoints: LiveBreakpoint[];
  /** Missing if there is no record of the tick in view. */
  agent?: AgentLook;
  /** For the file in view. The number is an index into `reasons`. A node that the game lacks is `absent`. */
  marks?: { nodes: Record<string, [status: string | null, reason: number]>; reasons: string[] };
}

/** A watched agent. */
interface Lane {
  number: number;
  /** Null until it is found in the game. */
  id: string | null;
  name: string;
  tree: string;
  /** The last of those that are active now. */
  branch: string | null;
  is_despawned: boolean;
  fault: string | null;
  span: TickRange | null;
  /** What it does from each tick on. Null is a gap. */
  states: [number, string | null][];
  /** Its resets, reloads, rollbacks and restores. */
  jumps: [number, string][];
}

interface LiveKey extends SandboxField {
  /** For editing, as `value` is rounded and cut short. Null in the past, and for an entity. */
  exact: string | null;
  /** The tick and the writer. */
  written: [number, string] | null;
  is_public: boolean;
  is_shared: boolean;
}

interface AgentLook {
  tick: number;
  seconds: number;
  state: string;
  /** Those that run side by side, each with the ones inside it. */
  branches: string[];
  group: string | null;
  keys: LiveKey[];
  events: SandboxState["events"];
  /** The events that wait for the next tick. */
  sent: string[];
  claims: string[];
  lines: [number, string][];
  /** The nearest ticks in which something happened. */
  previous: number | null;
  next: number | null;
  /** The tree's own is first. `is_same` compares it with the editor's text, and is null if the project lacks the file. */
  files: { name: string; version: number; is_same: boolean | null }[];
}

type NodeEvent = "Starts" | "Ends" | "IsHalted";

interface LiveBreakpoint {
  id: number;
  is_on: boolean;
  words: string;
  tree: string;
  agent: string | null;
  is_for_all: boolean;
  problem: string | null;
  key?: string;
  file?: string;
  on?: NodeEvent;
  /** Null if an edit has removed the node. */
  line?: number | null;
  /** Its id in the file in view. */
  node?: string | null;
}

interface ReloadReport {
  tree: string;
  /** New with each reload. */
  number: number;
  refusal?: string;
  tick?: number;
  agents?: number;
  disturbed?: number;
  details?: { name: string; keys: string[]; lost: [string, string][]; running: string[]; stopped: string[] }[];
}
