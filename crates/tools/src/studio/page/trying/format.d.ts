// What the server says of runs. The Rust side is in ../../trying.

/** Something for each node of a file, by its offset in `text`, which has no byte-order mark and only `\n` line ends. */
interface NodeFile<T> {
  path: string;
  text: string;
  nodes: [number, T][];
}

/** How often a node started, succeeded, failed and was halted. */
type NodeCounts = number[];

interface RunRow {
  name: string;
  status: "passed" | "failed" | "stopped" | "warning" | "ran";
  summary: string;
  details: string;
  /** A file and a line. */
  place: [string, number] | null;
  /** The number by which it can be viewed. */
  subject: number | null;
  /** Whether a search has found its case, which is in no file yet. */
  is_found: boolean;
}

interface RunOutcome {
  rows: RunRow[];
  note: string;
  coverage: NodeFile<NodeCounts>[];
}

/** A key, a payload or an output. */
interface SandboxField {
  name: string;
  type: string;
  choices: string[];
  value: string;
}

interface SandboxTask {
  name: string;
  is_instant: boolean;
  is_running: boolean;
  outputs: SandboxField[];
}

interface SandboxState {
  tick: number;
  seconds: number;
  root: string | null;
  branches: string[];
  /** Why the steps stop before their end. */
  failure: string | null;
  keys: SandboxField[];
  events: { name: string; payload: SandboxField | null }[];
  tasks: SandboxTask[];
  /** What has happened, each with its tick. */
  lines: [number, string][];
  /** Each node's status and the reason for it. */
  files: NodeFile<[string | null, string]>[];
}

/** An `Action` of steps.rs. */
interface SandboxAction {
  kind: "tick" | "set" | "send" | "answer" | "written";
  [field: string]: unknown;
}

/** The sandbox, or an agent of a running game. */
interface TakesInput {
  act(action: SandboxAction): Promise<unknown>;
  complete?: import("./sandbox.js").Sandbox["complete"];
}
