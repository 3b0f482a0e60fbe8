// The panel that runs tests, searches and scenes, and the coverage that they leave on the tree.

import { button, element, fill, setText } from "../../../view/page/dom.js";
import { addArrowKeys, sentence } from "../widgets.js";
import { Job } from "./job.js";
import { NodeTable } from "./node-table.js";
import { showViewer } from "./viewer.js";

/** Each status's sign and colour, in the order in which rows are listed. */
const LOOKS = { failed: ["✗", "failed"], stopped: ["■", "halted"], warning: ["!", "started"], ran: ["►", "idle"], passed: ["✓", "succeeded"] };

/** @typedef {{path: string, rows: RunRow[], note: string, error?: string}} FileResult */

export class Results {
  /** @type {FileResult[]} */
  files = [];
  /** @type {Job | undefined} The run that is under way. */
  job;
  progress = "";
  /** @type {NodeTable<NodeCounts>} */
  coverage = new NodeTable();
  showsCoverage = true;
  /** @type {RunRow | undefined} */
  selected;
  /** @type {Map<string, number>} The version of each open document when the run began. */
  #versions = new Map();
  #list = Object.assign(element("div", "list"), { id: "results" });
  #details = Object.assign(element("div", "run-details"), { tabIndex: 0, role: "region", ariaLabel: "Details" });
  #status = Object.assign(element("span", "run-status"), { role: "status" });

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    const canRun = () => !this.job && shell.document !== undefined;
    const firstFailure = () => this.rows.find((row) => row.status === "failed" && row.subject !== null);
    /** @type {Record<string, Command>} */
    this.commands = {
      run: { title: "Run this file, or its tests", keys: ["Alt+R"], isEnabled: canRun, run: () => this.run(shell.document?.path, false) },
      all: { title: "Run all tests", keys: ["Alt+Shift+R"], isEnabled: () => !this.job, run: () => this.run(undefined, false) },
      explore: { title: "Explore the properties", keys: ["Alt+X"], isEnabled: canRun, run: () => this.run(shell.document?.path, true) },
      stop: { title: "Stop the run", keys: ["Alt+Q"], isEnabled: () => this.job !== undefined, run: () => this.job?.stop() },
      view: { title: "View the first failure", keys: ["Alt+V"], isEnabled: () => firstFailure() !== undefined, run: () => this.view(firstFailure()) },
      coverage: { title: "Show or hide the coverage", keys: ["Alt+C"], isEnabled: () => this.coverage.files.size > 0, run: () => ((this.showsCoverage = !this.showsCoverage), shell.changed()) },
      show: { title: "Show the results", keys: ["Alt+Shift+V"], run: () => (shell.showPanel(this.panel), this.#list.focus()) },
    };
    const { all, explore, stop, coverage } = this.commands;
    const toggle = shell.button(coverage, "Coverage");
    const bar = element("div", "bar", shell.button(all, "Run all"), shell.button(explore, "Explore"), shell.button(stop, "Stop"), this.#status, toggle);
    /** @type {Panel} */
    this.panel = {
      title: "Results",
      place: "bottom",
      element: element("div", "trying", bar, element("div", "halves", this.#list, this.#details)),
      badge: () => (this.job ? "running…" : this.#tally()),
      update: () => {
        toggle.ariaPressed = `${this.showsCoverage && this.coverage.files.size > 0}`;
        this.#paint();
      },
    };
    addArrowKeys(this.#list);
  }

  get rows() {
    return this.files.flatMap((file) => file.rows);
  }

  /**
   * @param {string | undefined} path With none, the whole project's.
   * @param {boolean} explore
   */
  async run(path, explore) {
    const [{ shell }, job] = [this, (this.job = new Job(this.shell))];
    try {
      /** @type {string[]} */
      const paths = (await job.ask("run/list", { path, explore })) ?? [];
      if (!paths.length && !job.isStopped) throw new Error(explore ? "there is nothing to explore: give a test file `inputs` and `properties`" : "there is no test to run: save one from the sandbox");
      [this.files, this.selected, this.coverage] = [[], undefined, new NodeTable()];
      this.#versions = new Map([...shell.documents.all].map(([name, it]) => [name, it.state.version]));
      shell.showPanel(this.panel);
      for (const [index, file] of paths.entries()) {
        this.progress = `${explore ? "Exploring" : "Running"} ${file}${paths.length > 1 ? ` (${index + 1} of ${paths.length})` : ""}…`;
        shell.changed();
        if (!job.isStopped) await this.#runFile(job, file, explore);
      }
    } finally {
      [this.job, this.progress] = [undefined, job.isStopped ? "Stopped." : ""];
      shell.changed();
    }
    // A scene is run to be watched, unless the user has gone on to something else.
    const isWatched = shell.document?.state.kind === "scene" && shell.document.path === path && !this.#isOld() && !document.querySelector("dialog[open]");
    if (isWatched && !job.isStopped) await this.view(this.rows[0]);
  }

  /**
   * @param {Job} job
   * @param {string} path
   * @param {boolean} explore
   */
  async #runFile(job, path, explore) {
    /** @type {RunOutcome | null} */
    const outcome = await job.ask("run/file", { path, explore }).catch((error) => (this.files.unshift({ path, rows: [], note: "", error: error.message }), null));
    if (!outcome) return;
    const rank = (/** @type {RunRow} */ row) => Object.keys(LOOKS).indexOf(row.status);
    const isWell = (/** @type {FileResult} */ file) => Number(!file.error && file.rows[0]?.status !== "failed");
    this.files.push({ path, rows: outcome.rows.sort((a, b) => rank(a) - rank(b)), note: outcome.note });
    this.files.sort((a, b) => isWell(a) - isWell(b));
    this.coverage.add(outcome.coverage, (old, added) => old.map((count, index) => count + added[index]));
    this.selected ??= this.rows.find((row) => row.status === "failed");
  }

  /** @param {RunRow | undefined} row */
  async view(row) {
    const file = this.files.find(({ rows }) => row && rows.includes(row));
    if (file && row?.subject) await showViewer(this.shell, file.path, "run/view", { subject: row.subject });
  }

  /**
   * @param {OpenDocument} document
   * @param {WrittenNode} node
   * @returns {NodeMark | undefined}
   */
  mark(document, node) {
    const counts = this.showsCoverage ? this.coverage.get(document, node) : undefined;
    if (!counts) return undefined;
    const [started, succeeded, failed, halted] = counts;
    if (!started) return { text: "never ran", isDimmed: true };
    return { text: `${started}×`, tip: `Started ${started}, succeeded ${succeeded}, failed ${failed}, halted ${halted}` };
  }

  #isOld() {
    return [...this.shell.documents.all].some(([name, it]) => it.typed || (this.#versions.get(name) ?? it.state.version) !== it.state.version);
  }

  #tally() {
    const counts = ["failed", "stopped", "passed"].map((status) => [this.rows.filter((row) => row.status === status).length, status]);
    counts.unshift([this.files.filter((file) => file.error).length, "did not run"]);
    return counts.filter(([count]) => count).map((it) => it.join(" ")).join(", ");
  }

  #paint() {
    const nodes = [...(this.coverage.files.get(this.shell.document?.path ?? "")?.nodes.values() ?? [])];
    const covered = nodes.length ? `${nodes.filter(([started]) => started).length} of this file's ${nodes.length} nodes ran` : "";
    setText(this.#status, this.progress || (this.#isOld() ? "Edited since this run." : covered));
    fill(this.#list, [this.files, !this.job], () => (this.files.length || this.job ? this.files.flatMap((file) => this.#fileRows(file)) : [
      element("p", "nothing", "Run a tree's tests or a scene, as they are now. Nothing needs saving first."),
    ]));
    const { rows, selected } = this;
    this.#list.querySelectorAll(".row").forEach((it, index) => (it.ariaCurrent = `${rows[index] === selected}`));
    this.#details.hidden = !selected;
    fill(this.#details, selected ?? null, () => (selected ? this.#detailsOf(selected) : []));
  }

  /** @param {FileResult} file */
  #fileRows({ path, rows, note, error }) {
    const refusal = error ? [element("p", "refusal", ...sentence(error))] : [];
    return [element("h3", "", note ? `${path} · ${note}` : path), ...refusal, ...rows.map((row) => {
      const [sign, colour] = LOOKS[row.status];
      const mark = Object.assign(element("i", `sign ${colour}`, sign), { role: "img", ariaLabel: row.status });
      const made = button("row", () => this.shell.run({ run: () => this.view(row) }), mark, element("span", "name", row.name, element("span", "help", row.summary && ` · ${row.summary}`)));
      made.title = row.subject ? "Open in the viewer" : "";
      made.addEventListener("focus", () => ((this.selected = row), this.shell.changed()));
      return made;
    })];
  }

  /** @param {RunRow} row */
  #detailsOf(row) {
    const { shell } = this;
    const { place, subject } = row;
    const buttons = [
      subject && shell.button({ title: "Open in the viewer", run: () => this.view(row) }, "View", "main"),
      place && shell.button({ title: "Go to the line", run: () => this.#goTo(...place) }, `Line ${place[1]}`),
      row.is_found && shell.button({ title: "Add this case to the test file", run: () => shell.connection.ask("run/keep", { subject }).then(() => shell.say("the case is added, and not yet saved")) }, "Keep as a case"),
    ];
    return [element("div", "bar", ...buttons.filter((it) => it instanceof Node)), element("pre", "", row.details.replace(/^ {2}/gm, "") || row.summary || `It ${row.status === "stopped" ? "was stopped" : row.status}.`)];
  }

  /**
   * @param {string} path
   * @param {number} line
   */
  async #goTo(path, line) {
    await this.shell.open(path);
    const lines = this.shell.document?.text.split(/(?<=\n|\r(?!\n))/) ?? [];
    const at = new TextEncoder().encode(lines.slice(0, line - 1).join("") + (lines[line - 1]?.match(/^[ \t]*/)?.[0] ?? "")).length;
    this.shell.editor?.reveal?.([at, at]);
  }
}
