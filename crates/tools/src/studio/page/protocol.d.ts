// What the server sends. The Rust side is in requests/ and problems.rs. Ranges count bytes of UTF-8.

type FileKind = "tree" | "part" | "tasks" | "tests" | "scene" | "map";
type ByteRange = [number, number];
/** Help text, as runs that each have a style: `text`, `code`, `strong` or `block`. */
type Runs = [string, string][];

interface Problem {
  error: boolean;
  message: string;
  help: string | null;
  line: number;
  column: number;
  range: ByteRange;
}

interface ListedFile {
  path: string;
  kind: FileKind;
  problems: Problem[];
}

interface DocumentState {
  path: string;
  kind: FileKind;
  version: number;
  /** With its byte-order mark and its own line ends. */
  text: string;
  unsaved: boolean;
  /** What the next step would be. */
  undo: string | null;
  redo: string | null;
  /** Why it cannot be edited. */
  read_only: string | null;
  /** What has become of the file while there were unsaved edits. */
  conflict: "changed" | "deleted" | "unreadable" | null;
  /** Why the unsaved edits would not outlast the server. */
  draft_error: string | null;
}

interface Hello {
  project: string;
  /** Null until the first check is over. */
  files: ListedFile[] | null;
  unsaved: DocumentState[];
}

interface Comparison {
  /** Lines with their marks: `@` for a line number, or `+`, `-` or a space. */
  mine: [string, string][];
  theirs: [string, string][];
  /** Both together, if they touch different lines. */
  merged: string | null;
}

interface TextCompletion {
  label: string;
  kind: string;
  detail: string;
  doc: Runs;
  range: ByteRange;
  /** What it writes. There is a blank to fill in between each two. */
  parts: string[];
}
