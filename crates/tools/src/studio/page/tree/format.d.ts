// A tree file as the server describes it. The Rust side is in ../../../structure.

interface TreeFile {
  /** False while it has a syntax error. */
  editable: boolean;
  comment: string;
  root: string | null;
  branches: Declaration[];
  events: Declaration[];
  keys: Declaration[];
  params: Declaration[];
  includes: { written: string; file: string }[];
  /** A parent comes before its children. */
  nodes: WrittenNode[];
  forms: Record<string, ArgumentForm>;
  problems: TreeProblem[];
}

interface Described {
  /** Without its nodes. */
  file: TreeFile;
  /** New nodes, and runs of those that the request has given as `known`. */
  nodes: (WrittenNode | { start: number; count: number; bytes: number; lines: number; ids: [string, string] })[];
  /** What a request calls these nodes. */
  number: number;
  version: number;
  /** What an edit has made. */
  select: string | null;
}

type Section = "keys" | "events" | "params" | "branches";

interface TreeProblem extends Problem {
  node: string | null;
  argument: string | null;
  item: string | null;
}

interface WrittenNode {
  id: string;
  parent: string | null;
  name: string;
  kind: "composite" | "decorator" | "leaf" | "task" | "unknown" | "empty";
  summary: string;
  /** Its case or its score. */
  label?: string;
  comment: string;
  range: ByteRange;
  line: number;
  link?: { branch?: string; node: string | null; file: string | null };
  slots: { name: string; many: boolean; required: boolean; children: string[] }[];
  arguments: { name: string; value?: string; is_expression: boolean; form: string }[];
}

interface ArgumentForm {
  type: string;
  doc: string;
  required: boolean;
  direction: string | null;
  input: "expression" | "text" | "key" | "name";
  default: string | null;
  choices: string[];
}

interface DeclaredType {
  name: string;
  list: boolean;
  optional: boolean;
  variants: string[];
  initial: string;
}

interface Declaration {
  id: string;
  name: string;
  comment: string;
  line: number;
  /** The included file that declares it. */
  file: string | null;
  written: string;
  type: DeclaredType | null;
  shared: boolean;
  direction: string | null;
  key: string | null;
  doc: string | null;
  node: string | null;
  used_by: string[];
}

interface PaletteItem {
  name: string;
  kind: string;
  usage: string;
  doc: string;
  can_wrap: boolean;
  is_standard: boolean;
  ron: string;
  ports: { name: string; type: string; doc: string }[];
}

interface FieldSuggestion {
  label: string;
  kind: string;
  detail: string;
  doc: Runs;
  from: number;
  to: number;
  text: string;
  cursor: number;
}

type Place = { before: string } | { after: string } | { replace: string } | { into: string; slot?: string };
type TreeEdit = { op: string } & Record<string, unknown>;

/** What a run has to say of a node. */
interface NodeMark {
  status?: string;
  text?: string;
  isDimmed?: boolean;
  breakpoint?: "on" | "off" | "hit";
  tip?: string;
}
