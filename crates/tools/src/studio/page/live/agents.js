// The game's agents, to search and to pick from.

import { button, element, fill, setText } from "../../../view/page/dom.js";
import { addArrowKeys, baseName, signButton, textInput } from "../widgets.js";

/**
 * Why a watched agent does nothing now, if that is so.
 * @param {Lane} lane
 */
export const absence = ({ id, is_despawned }) => (!id ? "not in the game" : is_despawned ? "despawned" : "");

export class AgentList {
  search = Object.assign(textInput("", "Name, tree or branch"), { type: "search", ariaLabel: "Search the agents" });
  #count = element("span", "");
  #list = Object.assign(element("div", "list"), { id: "agents", ariaLabel: "Agents" });
  element = Object.assign(element("section", "", element("div", "bar", element("h2", "", "Agents"), this.#count), this.search, this.#list), { id: "agents-panel", ariaLabel: "The game's agents" });

  /**
   * @param {Debugger} live
   * @param {(agent: string) => unknown} watch
   * @param {(watch: number) => unknown} pick
   */
  constructor(live, watch, pick) {
    this.live = live;
    this.watch = watch;
    this.pick = pick;
    const { shell } = live;
    this.search.addEventListener("input", () => shell.run({ run: () => live.ask("search", { search: this.search.value }) }));
    this.search.addEventListener("keydown", (event) => {
      const first = /** @type {HTMLElement | null} */ (this.#list.querySelector(".row:not(.watched) .pick") ?? this.#list.querySelector(".pick"));
      if (event.key === "Enter") first?.click();
      else if (event.key === "ArrowDown") (event.preventDefault(), first?.focus());
    });
    addArrowKeys(this.#list, ".pick");
    this.#list.addEventListener("keydown", ({ key, target }) => key === "Delete" && /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).nextElementSibling)?.click());
  }

  /** @param {GameLook} game */
  update({ agents, lanes, all, found, search, connection }) {
    const { live } = this;
    const { shell } = live;
    if (document.activeElement !== this.search) this.search.value = search;
    setText(this.#count, !connection ? "" : found < all ? `${found} of ${all}` : `${all}`);
    const rows = [
      ...lanes.map(({ id, name, tree, number }) => ({ id, name, tree, number })),
      ...agents.filter(({ id }) => !lanes.some((it) => it.id === id)).map(({ id, name, tree }) => ({ id, name, tree, number: undefined })),
    ];
    const rest = found > agents.length ? `${found - agents.length} more: search to find them` : connection && !agents.length ? (all ? "No agent matches" : "The game has no agents yet") : "";
    const focused = document.activeElement?.closest("#agents .row")?.getAttribute("data-agent");
    fill(this.#list, [rows, rest], () => [
      ...rows.map(({ id, name, tree, number }) => {
        const run = () => (number === undefined ? this.watch(id ?? "") : this.pick(number));
        const pick = button("pick", () => shell.run({ run }), element("span", "name", name), element("span", "doing"), element("span", "tree", baseName(tree).replace(/\.ron$/, "")));
        const row = element("div", `row ${number === undefined ? "" : "watched"}`, pick);
        row.setAttribute("data-agent", id ?? "");
        if (number !== undefined) row.append(Object.assign(signButton(`Stop watching ${name}`, "×", () => shell.run({ run: () => live.ask("unwatch", { watch: number }) })), { tabIndex: -1 }));
        if (focused && focused === id) queueMicrotask(() => document.activeElement === this.#list && pick.focus());
        return row;
      }),
      ...(rest ? [element("p", "nothing", rest)] : []),
    ]);
    const branchesOf = new Map(agents.map(({ id, branches }) => [id, branches]));
    rows.forEach(({ id, name, tree, number }, index) => {
      const [row, lane] = [/** @type {HTMLElement} */ (this.#list.children[index]), lanes.at(index)];
      const branches = branchesOf.get(id ?? "") ?? [];
      const doing = lane ? absence(lane) || (lane.branch ?? "") : (branches.at(-1) ?? "");
      setText(/** @type {Element} */ (row.querySelector(".doing")), doing);
      const [title, current] = [[name, tree, branches.join(", ")].filter(Boolean).join("\n"), `${number === live.watch}`];
      if (row.title !== title || row.ariaCurrent !== current) Object.assign(row, { title, ariaCurrent: current });
    });
  }
}
