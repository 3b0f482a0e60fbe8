// What threatens unsaved edits: a conflict, a failed save, a server that has stopped.

import { button, byId, element, fill, prose } from "../../view/page/dom.js";
import { question } from "./dialogs.js";
import { baseName } from "./widgets.js";

/** @typedef {[string, [string, () => unknown][]]} Banner Its text, and its buttons. */

/** @param {Shell} shell */
export function addBanners(shell) {
  shell.painters.push(() => {
    if (!("ready" in document.body.dataset)) return;
    const all = [...shell.documents.all.values()];
    const banners = [...(shell.connection.isOpen ? shell.documents.unsaved.flatMap((it) => bannersOf(it, shell)) : [stopped(all)]), ...all.flatMap(missed)];
    // With no server to check or to keep an edit, none is taken.
    for (const main of document.getElementsByTagName("main")) main.inert = !shell.connection.isOpen;
    fill(byId("banners"), banners, () => banners.map(([text, actions]) => (
      element("div", "banner", element("p", "", ...prose(text)), ...actions.map(([label, run]) => button("", () => shell.run({ run }), label)))
    )));
  });
}

/**
 * @param {OpenDocument[]} all
 * @returns {Banner}
 */
function stopped(all) {
  const fate = all.some((it) => it.isAtRisk) ? " Some edits are only in this page, so keep them first." : all.some((it) => it.isUnsaved) ? " Your unsaved edits are kept." : "";
  const text = `The studio has stopped.${fate} Run \`ronwood studio\` again, and open its new address.`;
  return [text, all.filter((it) => it.typed ?? it.state.draft_error).map((it) => [`Download ${baseName(it.path)}`, () => download(it)])];
}

/**
 * @param {OpenDocument} it
 * @returns {Banner[]}
 */
function missed(it) {
  const notes = () => [...it.missed.values()];
  const dismiss = () => (it.missed.clear(), it.changed());
  const text = `The last edits to \`${it.path}\` may not have arrived. ${notes().join("; ")}`;
  return it.missed.size ? [[text, [["Copy them", () => navigator.clipboard.writeText(notes().join("\n"))], ["Dismiss", dismiss]]]] : [];
}

/**
 * @param {OpenDocument} it
 * @param {Shell} shell
 * @returns {Banner[]}
 */
function bannersOf(it, shell) {
  const name = `\`${it.path}\``;
  /** @type {[string, () => unknown]} */
  const copy = ["Download a copy", () => download(it)];
  /** @param {() => unknown} run It follows the edits on their way, such as a number that the click has entered. */
  const settled = (run) => () => Promise.resolve(shell.editor?.settle?.()).then(run);
  /** @type {(other: string, take: string) => [string, () => unknown][]} */
  const choices = (other, take) => [["Compare…", settled(() => compare(it, other, take))], ["Keep mine", settled(() => it.resolve("mine"))], [take, settled(() => it.resolve("theirs"))]];
  if (it.isGone) return [[`${name} was renamed or deleted, and your edits are only in this page. Closing its tab discards them.`, [copy]]];
  if (it.typed?.isLate) return [[`${name} was changed elsewhere while you typed.`, choices("The other edits", "Take the other")]];
  switch (it.state.conflict) {
    case "changed":
      return [[`${name} has changed on disk, and you have unsaved edits.`, choices("On disk", "Take the disk's")]];
    case "deleted":
      return [[`${name} was deleted on disk, and you have unsaved edits.`, [["Keep mine", () => it.resolve("mine")], ["Discard mine", () => it.resolve("theirs")]]]];
    case "unreadable":
      return [[`${name} can no longer be read. Your edits are kept: repair or remove the file, and then save.`, [copy]]];
  }
  if (it.error) return [[`${name} is not saved: ${it.error}. Your edits are kept.`, [["Try again", () => it.save()], copy]]];
  if (it.state.draft_error) return [[`The edits to ${name} would be lost if the studio stopped: ${it.state.draft_error}.`, [copy]]];
  return [];
}

/** @param {OpenDocument} it */
function download(it) {
  const href = URL.createObjectURL(new Blob([it.text]));
  Object.assign(document.createElement("a"), { href, download: baseName(it.path) }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {OpenDocument} it
 * @param {string} other
 * @param {string} take
 */
async function compare(it, other, take) {
  const { mine, theirs, merged } = await it.compare();
  /** @type {(title: string, lines: [string, string][]) => HTMLElement} */
  const side = (title, lines) => element("div", "", element("h3", "", title), Object.assign(element("pre", "", ...lines.map(([mark, text]) => (
    mark === "@" ? element("div", "place", `line ${text}`) : element("div", { "+": "added", "-": "removed" }[mark] ?? "", `${mark} ${text}`)
  ))), { tabIndex: 0 }));
  const note = `${merged === null ? "Both have changed the same lines, or lines next to each other." : "The changes are in different lines."} What you do not keep is one Undo away.`;
  /** @type {[string, () => unknown][]} */
  const actions = [["Keep both", () => it.resolve("both")], ["Keep mine", () => it.resolve("mine")], [take, () => it.resolve("theirs")]];
  const content = [element("div", "sides", side("Your edits", mine), side(other, theirs)), element("p", "", note)];
  await question(it.path, content, actions.slice(merged === null ? 1 : 0), "comparison");
}
