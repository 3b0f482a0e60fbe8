// The sandbox's commands and its two panels: the controls, and the steps with what came of them.

import { element, fill, prose, setText } from "../../../view/page/dom.js";
import { addArrowKeys, baseName, dropDown, fillLog, labelled, sentence } from "../widgets.js";
import { keyRow, showValue } from "./key-row.js";
import { finishTask, saveCase, sendEvent, stubTask, writeStep } from "./sandbox-dialogs.js";
import { Sandbox, TICK } from "./sandbox.js";
import { showViewer } from "./viewer.js";

export class SandboxPanels {
  /** @type {Sandbox | undefined} The one that is open. */
  sandbox;
  /** @type {Map<string, Sandbox>} By tree. One that is closed keeps its steps. */
  #all = new Map();
  #clock = Object.assign(element("p", "clock"), { id: "sandbox-clock" });
  #error = Object.assign(element("p", "refusal"), { role: "alert" });
  #running = Object.assign(element("div", ""), { tabIndex: -1 });
  #events = element("div", "chips");
  #keys = element("div", "sandbox-keys");
  #stubs = element("div", "chips");
  #settings = element("div", "settings");
  #steps = Object.assign(element("div", "list"), { id: "sandbox-steps", ariaLabel: "Steps" });
  #lines = Object.assign(element("div", "list happened"), { tabIndex: 0, role: "region", ariaLabel: "What happened" });

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    /** @type {(title: string, key: string, run: (sandbox: Sandbox) => unknown, needsSteps?: boolean) => Command} */
    const command = (title, key, run, needsSteps) => ({
      title,
      keys: key ? [key] : undefined,
      isEnabled: () => this.sandbox !== undefined && (!needsSteps || this.sandbox.steps.length > 0),
      run: () => this.sandbox && run(this.sandbox),
    });
    /** @type {Record<string, Command>} */
    this.commands = {
      open: { title: "Try this tree in the sandbox", keys: ["Alt+S"], isEnabled: () => shell.document?.state.kind === "tree", run: () => this.#open() },
      tick: command("Sandbox: tick", "Alt+T", (it) => it.act(TICK)),
      play: command("Sandbox: play or pause", "Alt+P", (it) => it.togglePlay()),
      back: command("Sandbox: take back the last step", "Alt+Z", (it) => it.changeSteps((steps) => steps.slice(0, -1)), true),
      restart: command("Sandbox: restart", "", (it) => it.changeSteps(() => []), true),
      write: command("Sandbox: add any step", "", writeStep),
      view: command("Sandbox: open in the viewer", "", async (it) => {
        it.playing = null;
        await it.inTurn();
        await showViewer(shell, it.tree, "sandbox/view", it.params, it.error ? undefined : it.state?.tick);
      }, true),
      save: command("Sandbox: save as a test case", "Alt+K", saveCase, true),
      close: command("Sandbox: close", "Alt+Shift+S", (it) => ((it.playing = null), (this.sandbox = undefined), shell.show(shell.document))),
    };
    const { tick, play, back, restart, write, view, save, close } = this.commands;
    this.tickButton = shell.button(tick, "Tick", "main");
    this.playButton = shell.button(play, "Play");
    const group = (/** @type {string} */ title, /** @type {HTMLElement} */ content) => element("div", "group", element("h3", "", title), content);
    const controls = element("div", "list", group("Running tasks", this.#running), group("Send an event", this.#events), group("Blackboard", this.#keys), group("Stub a task", this.#stubs), group("Settings", this.#settings));
    const transport = element("div", "bar", this.tickButton, this.playButton, shell.button(back, "Back"), shell.button(restart, "Restart"), shell.button(close, "×", "last"));
    const tools = element("div", "bar", shell.button(save, "Save as a test case…", "main"), shell.button(write, "Add a step…"), shell.button(view, "View"));
    const isOffered = () => this.sandbox !== undefined;
    /** @type {Panel[]} */
    this.panels = [
      { title: "Sandbox", place: "right", element: element("div", "trying sandbox", transport, this.#clock, this.#error, controls), isOffered, update: () => this.sandbox && this.#paintControls(this.sandbox) },
      { title: "Steps", place: "bottom", element: element("div", "trying", tools, element("div", "halves", this.#steps, this.#lines)), isOffered, update: () => this.sandbox && this.#paintSteps(this.sandbox) },
    ];
    addArrowKeys(this.#steps);
    for (const event of ["document", "files", "hello"]) shell.connection.on(event, () => this.sandbox?.refresh());
  }

  async #open() {
    const [{ shell }, tree] = [this, this.shell.document?.path ?? ""];
    const [testFiles, kept] = await Promise.all(["sandbox/files", "sandbox/kept"].map((method) => shell.connection.ask(method, { tree })));
    if (this.sandbox) this.sandbox.playing = null;
    const sandbox = (this.sandbox = this.#all.get(tree) ?? new Sandbox(shell, tree, testFiles, kept));
    this.#all.set(tree, Object.assign(sandbox, { testFiles: [...new Set([...testFiles, sandbox.tests])] }));
    sandbox.refresh();
    for (const panel of this.panels) shell.showPanel(panel);
    this.tickButton.focus();
  }

  /** @param {Sandbox} sandbox */
  #paintControls(sandbox) {
    const [{ shell }, { state, tree, error }] = [this, sandbox];
    const { tasks = [], events = [], keys = [] } = state ?? {};
    /** @type {(face: string, title: string, run: () => unknown, className?: string) => HTMLElement} */
    const action = (face, title, run, className) => Object.assign(shell.button({ title, run }, face, className), { ariaLabel: title });
    setText(this.playButton, sandbox.playing ? "Pause" : "Play");
    const doing = state?.branches.join(" › ") || (state?.root ?? "not ticked yet");
    fill(this.#clock, [tree, state?.tick, state?.seconds, doing], () => (state ? [`${baseName(tree)} · tick ${state.tick} · ${state.seconds} s `, element("b", "", doing)] : [baseName(tree)]));
    fill(this.#error, error, () => (error ? sentence(error) : []));
    const running = tasks.filter((task) => task.is_running);
    fill(this.#running, [tree, running], () => (running.length ? running.map((task) => element("div", "task-row",
      element("span", "name", task.name),
      action("✓ Succeed", `${task.name} succeeds`, () => finishTask(sandbox, task, "Success"), "succeeded"),
      action("✗ Fail", `${task.name} fails`, () => finishTask(sandbox, task, "Failure"), "failed"),
    )) : [element("p", "task-row faint", "None")]));
    fill(this.#events, [tree, events], () => events.map((event) => action(event.name, `Send ${event.name}`, () => sendEvent(sandbox, event))));
    const all = tasks.map((task) => ({ ...task, is_running: false }));
    fill(this.#stubs, [tree, all], () => all.map((task) => action(task.name, `Stub ${task.name}`, () => stubTask(sandbox, task))));
    fill(this.#keys, [tree, keys.map(({ name, type, choices }) => [name, type, choices])], () => keys.map((key) => keyRow(shell, sandbox, key)));
    keys.forEach(({ name, value }, index) => {
      const row = this.#keys.children[index];
      row.classList.toggle("changed", sandbox.changedKeys.has(name));
      showValue(row, value);
    });
    fill(this.#settings, [tree, sandbox.testFiles], () => this.#settingsOf(sandbox));
  }

  /** @param {Sandbox} sandbox */
  #settingsOf(sandbox) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: sandbox.ticksAfterInput });
    box.addEventListener("change", () => (sandbox.ticksAfterInput = box.checked));
    const file = dropDown(sandbox.testFiles, sandbox.tests);
    file.addEventListener("change", () => ((sandbox.tests = file.value), sandbox.refresh()));
    return [element("label", "task-row", box, "Tick after each input"), labelled("Test file, with its setup, map and dt", file)];
  }

  /** @param {Sandbox} sandbox */
  #paintSteps(sandbox) {
    const { tree, steps, state } = sandbox;
    fillLog(this.#steps, [tree, steps], () => (steps.length ? steps.map((step, index) => element("div", "row",
      element("code", "name", step),
      this.shell.button({ title: `Remove ${step}`, run: () => sandbox.changeSteps((all) => all.filter((_, at) => at !== index)) }, "×"),
    )) : [element("p", "nothing", "Tick, set a key, send an event or finish a task. Each becomes a step of a test case.")]));
    fillLog(this.#lines, state?.lines ?? [], () => (state?.lines ?? []).map(([tick, line]) => element("p", "", element("span", "faint", `${tick}`), element("span", "message", ...prose(line)))));
  }
}
