// The list of the project's files.

import { button, byId, element, fill } from "../../view/page/dom.js";
import { menu } from "./dialogs.js";
import { keyLabel } from "./keys.js";
import { deleteFile, renameFile } from "./move-file.js";
import { newFile } from "./new-file.js";
import { pick } from "./picker.js";
import { addArrowKeys, baseName, fileIcon, signButton } from "./widgets.js";

/** @param {string} path */
const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** @param {Shell} shell */
export function addFiles(shell) {
  /** @type {Command} */
  const create = { title: "New file", keys: ["Alt+N"], run: () => newFile(shell) };
  /** @type {Command} */
  const find = {
    title: "Open a file",
    keys: ["Mod+P"],
    async run() {
      const items = shell.files.map(({ path, kind }) => ({ label: baseName(path), detail: folderOf(path), words: path, sign: () => fileIcon(kind), path }));
      const chosen = await pick("Open a file", items);
      if (chosen) await shell.open(chosen.path);
    },
  };
  /** @type {(path: () => string | undefined) => Command[]} */
  const commandsOf = (path) => /** @type {const} */ ([["Rename or move the file", renameFile], ["Delete the file", deleteFile]]).map(([title, run]) => (
    { title, isEnabled: () => path() !== undefined, run: () => run(shell, path() ?? "") }
  ));
  const onShown = commandsOf(() => shell.document?.path);
  shell.commands.push(create, find, ...onShown);
  const more = signButton("More for this file", "⋯", () => {
    const { left, bottom } = more.getBoundingClientRect();
    menu(left, bottom + 4, [onShown, [find]], (command) => shell.run(command));
  });
  byId("new-file").after(more);
  shell.welcome.append(
    element("h2", "", "Ronwood studio"),
    element("p", "", "Choose a file on the left, or make one. What you save is the same text that you would write by hand."),
    ...[find, create].map((command) => shell.button(command, element("span", "", command.title, element("kbd", "", keyLabel(command))))),
  );
  byId("new-file").addEventListener("click", () => shell.run(create));
  addArrowKeys(byId("files"));

  shell.painters.push(() => {
    const rows = shell.files.map(({ path, kind, problems }) => ({
      path,
      kind,
      errors: problems.filter(({ error }) => error).length,
      problems: problems.length,
      isUnsaved: shell.documents.all.get(path)?.isUnsaved ?? false,
      isCurrent: path === shell.document?.path,
    }));
    rows.sort((a, b) => folderOf(a.path).localeCompare(folderOf(b.path)) || a.path.localeCompare(b.path));
    fill(byId("files"), rows, () => {
      queueMicrotask(() => byId("files").matches(":hover") || byId("files").querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" }));
      return rows.flatMap(({ path, kind, errors, problems, isUnsaved, isCurrent }, index) => {
        const count = problems ? element("span", `count ${errors ? "error" : "warning"}`, `${errors || problems}`) : "";
        const name = element("span", "name", baseName(path));
        const row = button("row", () => shell.run({ run: () => shell.open(path) }), fileIcon(kind), name, isUnsaved ? "●" : "", count);
        row.addEventListener("contextmenu", (event) => {
          event.preventDefault();
          menu(event.clientX, event.clientY, [commandsOf(() => path), [create]], (command) => shell.run(command));
        });
        Object.assign(row, { title: path, ariaCurrent: `${isCurrent}` });
        return folderOf(path) === folderOf(rows[index - 1]?.path ?? "") ? [row] : [element("h3", "", folderOf(path)), row];
      });
    });
  });
}
