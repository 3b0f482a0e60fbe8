// The dialog that makes a file.

import { question } from "./dialogs.js";
import { baseName, dropDown, labelled, textInput } from "./widgets.js";

/** Each kind's name for the user, and the end of its files' names. */
const KINDS = { tree: ["Tree", ".ron"], tests: ["Tests of a tree", ".test.ron"], scene: ["Scene", ".ron"], map: ["Level", ".xml"], tasks: ["The game's tasks", ".ron"] };

/**
 * @param {Shell} shell
 * @param {keyof KINDS} first
 */
export async function newFile(shell, first = "tree") {
  /** @param {FileKind} wanted */
  const pathsOf = (wanted) => shell.files.filter((file) => file.kind === wanted).map(({ path }) => path);
  /** @param {FileKind} wanted The open one, if there is one. */
  const nearest = (wanted) => [...shell.documents.all.values(), shell.document].findLast((it) => it?.state.kind === wanted)?.path;
  const kind = dropDown(Object.entries(KINDS).map(([value, [label]]) => [value, label]), first);
  const [name, tree, map] = [textInput(""), dropDown(pathsOf("tree"), nearest("tree")), dropDown([["", "An empty field"], ...pathsOf("map")], nearest("map"))];
  const fields = [labelled("Kind", kind), labelled("Tree", tree), labelled("Level", map), labelled("File", name)];
  const ending = () => KINDS[/** @type {keyof KINDS} */ (kind.value)][1];

  const suggest = () => {
    fields[1].hidden = !["tests", "scene"].includes(kind.value);
    fields[2].hidden = kind.value !== "scene";
    const beside = nearest(/** @type {FileKind} */ (kind.value)) ?? pathsOf(/** @type {FileKind} */ (kind.value))[0] ?? "";
    const folder = beside.slice(0, beside.length - baseName(beside).length);
    name.value = { tests: tree.value.replace(/(\.ron)?$/i, ending()), tasks: "tasks.ron" }[kind.value] ?? `${folder}new${ending()}`;
  };
  const selectStem = () => name.setSelectionRange(name.value.lastIndexOf("/") + 1, name.value.length - ending().length);
  kind.addEventListener("change", suggest);
  tree.addEventListener("change", () => kind.value === "tests" && suggest());
  name.addEventListener("focus", selectStem);
  name.autofocus = true;
  suggest();

  let path = "";
  const create = () => {
    if (!fields[1].hidden && !tree.value) throw new Error("make a tree first");
    path = name.value.trim().replaceAll("\\", "/");
    if (!baseName(path).includes(".")) path += ending();
    return shell.connection.ask("create", { path, kind: kind.value, tree: tree.value, map: map.value || null });
  };
  const asked = question("New file", fields, [["Create", create]]);
  selectStem();
  if (await asked) await shell.open(path);
}
