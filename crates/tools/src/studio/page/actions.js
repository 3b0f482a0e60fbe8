// Undo, saving, the theme and the list of commands, with their buttons.

import { byId } from "../../view/page/dom.js";
import { keyLabel, tooltip } from "./keys.js";
import { pick } from "./picker.js";
import { holdingKeys } from "./typeahead.js";
import { icon } from "./widgets.js";

const LIGHT = matchMedia("(prefers-color-scheme: light)");

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? (LIGHT.matches ? "light" : "dark");
}

/** @param {Shell} shell */
export function addActions(shell) {
  /** @type {(method: "undo" | "redo", title: string, keys: string[]) => Command} */
  const stepper = (method, title, keys) => ({
    title,
    keys,
    isEnabled: () => Boolean(shell.document?.state[method] ?? shell.document?.typed),
    async run() {
      const { document: shown, editor } = shell;
      const step = async () => {
        await editor?.settle?.();
        const range = await shown?.step(method);
        if (range && editor === shell.editor) editor?.reveal?.(range);
        await editor?.settle?.();
      };
      // A key that edits a picture before that is drawn again would conflict with the step.
      await (editor?.settle ? holdingKeys(step) : step());
    },
  });
  const [undo, redo] = [stepper("undo", "Undo", ["Mod+Z"]), stepper("redo", "Redo", ["Mod+Shift+Z", "Mod+Y"])];
  /** @type {Command} One edit can change several files, and a project that is half saved is broken. */
  const saveAll = {
    title: "Save all",
    keys: ["Mod+S"],
    async run() {
      await shell.editor?.settle?.();
      for (const unsaved of shell.documents.unsaved) await unsaved.save();
    },
  };
  /** @type {Command} */
  const theme = {
    title: "Switch between light and dark",
    run() {
      const next = document.documentElement.dataset.theme === "light" ? "dark" : "light";
      if (LIGHT.matches === (next === "light")) localStorage.removeItem("theme");
      else localStorage.setItem("theme", next);
      applyTheme();
      shell.changed();
    },
  };
  /** @type {Command} */
  const list = {
    title: "Commands and their keys",
    keys: ["Mod+K", "F1"],
    async run() {
      const offered = shell.allCommands.filter((it) => it !== list && (it.isEnabled?.() ?? true));
      const chosen = await pick("Run a command", offered.map((command) => ({ label: command.title, detail: keyLabel(command), command })));
      chosen?.command.within?.focus();
      await chosen?.command.run();
    },
  };
  const isUnsaved = () => shell.document?.isUnsaved ?? false;
  shell.commands.push(
    undo, redo, saveAll, theme, list,
    { title: "Save this file only", keys: ["Mod+Alt+S"], isEnabled: isUnsaved, run: () => shell.document?.save() },
    { title: "Discard this file's unsaved edits", isEnabled: isUnsaved, run: () => shell.document?.ask("revert") },
    { title: "Show or hide the left side", keys: ["Mod+B"], run: () => (byId("left-column").hidden = !byId("left-column").hidden) },
    { title: "Go to the editor", keys: ["F6"], run: () => shell.editor?.focus() },
    {
      title: "Switch between picture and text",
      keys: ["Mod+E"],
      isEnabled: () => shell.fittingKinds.length > 1,
      run: () => shell.switchEditor(shell.fittingKinds.find((kind) => kind !== shell.editorKind)?.title ?? ""),
    },
  );

  const buttons = {
    undo: shell.button(undo, icon("M4 1.5L1.5 4 4 6.5M1.5 4h6a3.2 3.2 0 010 6.4H4")),
    redo: shell.button(redo, icon("M8 1.5L10.5 4 8 6.5M10.5 4h-6a3.2 3.2 0 000 6.4H8")),
    save: shell.button(saveAll, "Save"),
    theme: shell.button(theme, icon("M6 1a5 5 0 100 10A5 5 0 006 1v10M6 3.5h4M6 6h5M6 8.5h4")),
    commands: shell.button(list, "?"),
  };
  for (const [id, made] of Object.entries(buttons)) byId("actions").append(Object.assign(made, { id }));
  shell.painters.push(() => {
    const { length } = shell.documents.unsaved;
    const isMissing = [...shell.documents.all.values()].some(({ missed }) => missed.size);
    buttons.save.textContent = length > 1 ? `Save ${length}` : length ? "Save" : isMissing ? "Not saved" : "Saved";
    buttons.save.classList.toggle("main", length > 0);
    buttons.undo.title = tooltip({ ...undo, title: `Undo: ${shell.document?.state.undo ?? "nothing"}` });
    buttons.redo.title = tooltip({ ...redo, title: `Redo: ${shell.document?.state.redo ?? "nothing"}` });
  });
  LIGHT.addEventListener("change", () => (applyTheme(), shell.changed()));
  applyTheme();
}
