// Setting breakpoints, and their list.

import { button, element, fill, prose } from "../../../view/page/dom.js";
import { baseName, dropDown, sentence, signButton, textInput } from "../widgets.js";

/** @typedef {{key: string} | {node: [id: string, on: NodeEvent]}} Cause */

/**
 * Those with this cause that are for the agent in view.
 * @param {Debugger} live
 * @param {Cause} cause
 */
export function breakpointsOf({ game, lane, agent, marked }, cause) {
  const runsFile = agent?.files.some(({ name }) => name === marked?.path);
  const covers = (/** @type {LiveBreakpoint} */ it) => (it.is_for_all ? it.tree === lane?.tree : it.agent === lane?.name);
  return (game?.breakpoints ?? []).filter((it) => ("key" in cause ? it.key === cause.key && covers(it) : it.node === cause.node[0] && it.on === cause.node[1] && (!runsFile || covers(it))));
}

/**
 * @param {Debugger} live
 * @param {Cause} cause
 */
export async function toggleBreakpoint(live, cause) {
  await live.refresh();
  const ids = breakpointsOf(live, cause).map(({ id }) => id);
  await (ids.length ? live.ask("change-break", { ids, is_removed: true }) : live.ask("break", { cause }));
}

/**
 * @param {Debugger} live
 * @returns {Command[]}
 */
export function nodeCommands(live) {
  const selected = () => live.shell.editor?.session?.active?.node;
  /** @type {[NodeEvent, string, string][]} */
  const events = [["Starts", "starts", "F9"], ["Ends", "ends", "Shift+F9"], ["IsHalted", "is halted", "Mod+F9"]];
  return events.map(([on, words, key]) => {
    /** @returns {Cause} A call of a branch is that branch's top. */
    const cause = () => ({ node: [selected()?.link?.node ?? selected()?.id ?? "", on] });
    return {
      get title() {
        return `${breakpointsOf(live, cause()).length ? "Do not break" : "Break"} when it ${words}`;
      },
      keys: [key],
      isEnabled: () => live.game !== null && (selected()?.kind ?? "empty") !== "empty",
      async run() {
        await live.shell.editor?.settle?.();
        const link = selected()?.link;
        if (link?.branch !== undefined && !link.node) throw new Error(`\`${link.branch}\` is in another file: step into it, and break there`);
        await toggleBreakpoint(live, cause());
      },
    };
  });
}

export class BreakpointPanel {
  title = "Breakpoints";
  place = /** @type {const} */ ("bottom");
  condition = Object.assign(textInput("", "health < 20 && !has(target)"), { ariaLabel: "Condition" });
  #scope = element("span", "");
  #error = Object.assign(element("p", "refusal"), { role: "alert" });
  #list = Object.assign(element("div", "list"), { id: "breakpoints", tabIndex: -1 });

  /**
   * @param {Debugger} live
   * @param {(breakpoint: LiveBreakpoint) => unknown} reveal
   */
  constructor(live, reveal) {
    this.live = live;
    this.reveal = reveal;
    const form = element("form", "bar", "Break when", this.condition, this.#scope, element("button", "", "Add"));
    this.condition.addEventListener("input", () => this.#error.replaceChildren());
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      try {
        await live.ask("break", { cause: { condition: this.condition.value }, is_for_all: this.#scope.querySelector("select")?.value === "all" });
        this.condition.value = "";
      } catch (error) {
        this.#error.replaceChildren(...sentence(/** @type {Error} */ (error).message));
      }
    });
    this.element = element("div", "trying breakpoints", form, this.#error, this.#list);
  }

  isOffered = () => this.live.game !== null;
  badge = () => `${this.live.game?.breakpoints.length || ""}`;

  update() {
    const [{ lane }, { breakpoints = [], hits = [] }] = [this.live, this.live.game ?? {}];
    fill(this.#scope, [lane?.name, lane?.tree], () => (lane ? [scopes(lane.name, lane.tree, false)] : []));
    const hit = hits.map(({ breakpoint }) => breakpoint);
    const focused = document.activeElement instanceof HTMLElement ? [...this.#list.querySelectorAll("input, select")].indexOf(document.activeElement) : -1;
    fill(this.#list, [breakpoints, hit], () => (breakpoints.length ? breakpoints.map((it) => this.#row(it, hit.includes(it.id))) : [
      element("p", "nothing", "Break on a node by its menu or F9, on a key by the dot beside it, or on a condition."),
    ]));
    if (focused >= 0) /** @type {HTMLElement | undefined} */ (this.#list.querySelectorAll("input, select")[focused])?.focus();
  }

  /**
   * @param {LiveBreakpoint} breakpoint
   * @param {boolean} isHit
   */
  #row(breakpoint, isHit) {
    const [{ live }, { id, is_on, words, file, line, agent, tree, is_for_all }] = [this, breakpoint];
    const change = (/** @type {object} */ to) => live.shell.run({ run: () => live.ask("change-break", { ids: [id], ...to }) });
    const plain = words.replaceAll("`", "");
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: is_on, ariaLabel: `Break when ${plain}` });
    box.addEventListener("change", () => change({ is_on: box.checked }));
    const scope = scopes(agent, tree, is_for_all);
    scope.addEventListener("change", () => change({ is_for_all: scope.value === "all" }));
    const problem = line === null ? "an edit has removed this node" : breakpoint.problem;
    const name = button("name", () => this.reveal(breakpoint), ...prose(words), element("span", "faint", file && line ? ` ${baseName(file)}:${line}` : ""), element("span", "problem-text", ...(problem ? prose(` ${problem}`) : [])));
    return element("div", `row ${isHit ? "hit" : ""}`, box, Object.assign(name, { title: problem ?? plain }), scope, signButton(`Remove the breakpoint: ${plain}`, "×", () => change({ is_removed: true })));
  }
}

/** @type {(agent: string | null, tree: string, isForAll: boolean) => HTMLSelectElement} */
function scopes(agent, tree, isForAll) {
  /** @type {[string, string][]} */
  const choices = [["one", `for ${agent}`], ["all", `for all of ${baseName(tree)}`]];
  return Object.assign(dropDown(choices.slice(agent === null ? 1 : 0), isForAll ? "all" : "one"), { ariaLabel: "For whom" });
}
