// The dialogs that rename and delete a file.

import { element, prose } from "../../view/page/dom.js";
import { question } from "./dialogs.js";
import { settle } from "./trying/job.js";
import { labelled, textInput } from "./widgets.js";

const MOST_LISTED = 6;

/** @param {string[]} paths */
function listed(paths) {
  const rest = paths.length > MOST_LISTED ? [`${paths.length - MOST_LISTED} more`] : [];
  return new Intl.ListFormat("en-GB").format([...paths.slice(0, MOST_LISTED).map((it) => `\`${it}\``), ...rest]);
}

/**
 * @param {Shell} shell
 * @param {string} path
 * @returns {Promise<string[]>} The files that name it.
 */
async function usersOf(shell, path) {
  await settle(shell);
  return shell.connection.ask("file/users", { path });
}

/** @param {string} text */
const paragraph = (text) => element("p", "", ...prose(text));

/**
 * @param {Shell} shell
 * @param {string} path
 */
export async function renameFile(shell, path) {
  const [users, name] = [await usersOf(shell, path), textInput(path)];
  let [to, isShown] = [path, false];
  const rename = async () => {
    [to, isShown] = [name.value.trim().replaceAll("\\", "/"), shell.documents.all.has(path)];
    if (to === path) return;
    /** @type {{changed: string[], unsaved: string[], stale: string[]}} */
    const { changed, unsaved, stale } = await shell.connection.ask("file/rename", { path, to });
    const left = `${unsaved.length ? `. Still to be saved: ${listed(unsaved)}` : ""}${stale.length ? `. Correct it by hand in ${listed(stale)}` : ""}`;
    shell.say(`renamed to \`${to}\`${changed.length ? `, also in ${listed(changed)}` : ""}${left}`);
  };
  const note = `${users.length ? `Its path is corrected in ${listed(users)}, but not` : "No other file here names it. Its path is not corrected"} in your game's code.`;
  const asked = question("Rename or move", [labelled("File", name), paragraph(note)], [["Rename", rename]]);
  const start = path.lastIndexOf("/") + 1;
  name.setSelectionRange(start, path.indexOf(".", start));
  if ((await asked) && isShown) await shell.open(to);
}

/**
 * @param {Shell} shell
 * @param {string} path
 */
export async function deleteFile(shell, path) {
  const users = await usersOf(shell, path);
  const remove = async () => shell.say(`\`${path}\` is deleted. It is kept as \`${await shell.connection.ask("file/delete", { path })}\``);
  const warning = users.length ? [paragraph(`It is still needed by ${listed(users)}.`)] : [];
  await question(`Delete ${path}?`, [...warning, paragraph("It is moved to a hidden folder, from which you can take it back.")], [["Delete", remove]]);
}
