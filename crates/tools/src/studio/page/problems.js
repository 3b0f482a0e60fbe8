// The panel of the whole project's errors and warnings.

import { button, element, fill } from "../../view/page/dom.js";
import { addArrowKeys, problemText } from "./widgets.js";

const MOST_SHOWN = 300;

/** @param {Shell} shell */
export function addProblems(shell) {
  const list = Object.assign(element("div", "list problems"), { id: "problems" });
  const all = () => shell.files.flatMap(({ path, problems }) => problems.map((problem) => ({ path, problem })));
  /** @type {Panel} */
  const panel = {
    title: "Problems",
    place: "bottom",
    element: list,
    badge() {
      const errors = all().filter(({ problem }) => problem.error).length;
      const counts = Object.entries({ error: errors, warning: all().length - errors }).filter(([, count]) => count);
      return counts.map(([noun, count]) => `${count} ${noun}${count > 1 ? "s" : ""}`).join(", ") || "none";
    },
    update() {
      const isHere = (/** @type {{path: string}} */ it) => Number(it.path === shell.document?.path);
      const shown = all().sort((a, b) => isHere(b) - isHere(a)).slice(0, MOST_SHOWN);
      fill(list, shown, () => (shown.length ? shown.map(({ path, problem }) => (
        button("row", () => shell.run({ run: () => shell.open(path, problem.range) }), ...problemText(problem), element("span", "place", `${path}:${problem.line}:${problem.column}`))
      )) : [element("p", "nothing", "No file has an error or a warning.")]));
    },
  };
  addArrowKeys(list);
  shell.panels.push(panel);

  let last = -1;
  shell.commands.push(
    { title: "Show the problems", keys: ["Mod+Shift+M"], run: () => (shell.showPanel(panel), list.focus()) },
    {
      title: "Go to the next problem",
      keys: ["F8"],
      isEnabled: () => all().length > 0,
      run() {
        const here = all().filter(({ path }) => path === shell.document?.path);
        const candidates = here.length ? here : all();
        const { path, problem } = candidates[(last = (last + 1) % candidates.length)];
        return shell.open(path, problem.range);
      },
    },
  );
}
