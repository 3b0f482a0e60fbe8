// What can be added to the shell.

type Shell = import("./shell.js").Shell;
type OpenDocument = import("./documents.js").OpenDocument;

interface Command {
  title: string;
  /** Such as `Mod+Shift+Z`, where `Mod` is Ctrl or ⌘. The first is the one that is shown. */
  keys?: string[];
  /** A key that is shown, and that the browser handles. */
  shownKey?: string;
  /** What it throws is shown to the user. */
  run(): unknown;
  isEnabled?(): boolean;
  /** Its keys work only while the focus is in this element. */
  within?: HTMLElement;
}

interface Panel {
  title: string;
  place: "left" | "right" | "bottom";
  element: HTMLElement;
  /** Follows the title: a count, say. */
  badge?(): string;
  isOffered?(): boolean;
  /** Called after any change, while it shows. */
  update?(): void;
}

/** One document in one kind of editor. It lives until the document's tab is closed. */
interface Editor {
  element: HTMLElement;
  /** For the bar above it. */
  tools?: HTMLElement;
  panels?: Panel[];
  commands?: Command[];
  /** If it is a tree's picture. */
  session?: import("./tree/session.js").TreeSession;
  /** Called after any change, while it shows. Compare versions to see whether the text has changed. */
  update(): void;
  focus(): void;
  /** Resolves once the server has every edit that the user has made. */
  settle?(): Promise<unknown>;
  /** Goes to these bytes of the present text. */
  reveal?(range: ByteRange): void;
  /** The byte that the user is at, to which another editor of the document then goes. */
  position?(): number | undefined;
}

interface EditorKind {
  title: string;
  fits(document: OpenDocument): boolean;
  create(document: OpenDocument, shell: Shell): Editor;
}
