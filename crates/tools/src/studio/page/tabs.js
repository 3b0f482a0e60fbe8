// The tabs of open files, which a reload of the page keeps.

import { button, byId, element, fill, prose } from "../../view/page/dom.js";
import { question } from "./dialogs.js";
import { baseName, fileIcon, signButton } from "./widgets.js";

const STORED = `tabs ${location.pathname}`;
const STORED_TYPING = `typing ${location.pathname}`;

/** @param {Shell} shell */
export function addTabs(shell) {
  const { documents, connection } = shell;
  const all = () => [...documents.all.values()];

  /** @param {OpenDocument} closed */
  function drop(closed) {
    const index = all().indexOf(closed);
    documents.all.delete(closed.path);
    if (shell.document === closed) shell.show(all()[index] ?? all()[index - 1]);
    shell.changed();
  }

  /** @param {OpenDocument} closing */
  async function close(closing) {
    const save = async () => {
      if (!(await closing.save())) throw new Error(closing.isGone ? "it is no longer on disk" : closing.error || "it has changed elsewhere: choose what to keep first");
    };
    const discard = () => ((closing.typed = null), closing.isGone || closing.ask("revert"));
    const warning = element("p", "", ...prose(`\`${closing.path}\` has unsaved edits.`));
    if (!closing.isUnsaved || (await question("Save before closing?", [warning], [["Save", save], ["Discard", discard]]))) drop(closing);
  }

  /** @param {number} step */
  const turn = (step) => shell.document && shell.show(all().at((all().indexOf(shell.document) + step) % all().length));
  const isEnabled = () => shell.document?.isCopy === false;
  shell.commands.push(
    { title: "Close the file", keys: ["Alt+W"], isEnabled, run: () => shell.document && close(shell.document) },
    { title: "Next file", keys: ["Alt+PageDown"], isEnabled, run: () => turn(1) },
    { title: "Previous file", keys: ["Alt+PageUp"], isEnabled, run: () => turn(-1) },
  );

  function restoreTyping() {
    for (const { state, typed } of JSON.parse(sessionStorage.getItem(STORED_TYPING) ?? "[]")) {
      const own = documents.all.get(state.path);
      if (!own) documents.take(state).keepAlone(typed);
      else own.typed = { ...typed, isFromPicture: false };
      own?.send();
    }
    sessionStorage.removeItem(STORED_TYPING);
  }

  connection.on("closed", (/** @type {string} */ path) => {
    const closed = documents.all.get(path);
    if (!closed) return;
    if (closed.typed) return closed.keepAlone(closed.typed);
    shell.say(`\`${path}\` is no longer on disk`);
    drop(closed);
  });

  connection.on("hello", async (/** @type {Hello} */ { project, files, unsaved }) => {
    const isFirst = !("ready" in document.body.dataset);
    const named = new URLSearchParams(location.hash.slice(1)).get("file");
    /** @type {string[]} */
    const paths = isFirst ? [...JSON.parse(sessionStorage.getItem(STORED) ?? "[]"), ...(named ? [named] : [])] : [...documents.all.keys()];
    [shell.project, shell.files] = [project, files ?? shell.files];
    byId("project").textContent = project;
    await Promise.all(paths.map((path) => documents.open(path).then((it) => it.send(), (error) => shell.say(error.message, true))));
    for (const state of unsaved) if (!documents.all.has(state.path)) documents.take(state);
    if (!isFirst) return shell.changed();
    byId("notice").hidden = true;
    document.body.dataset.ready = "";
    restoreTyping();
    shell.show(documents.all.get(named ?? "") ?? all()[0]);
    if (documents.unsaved.length) shell.say("Your unsaved edits are as you left them");
  });

  // All else that is unsaved is with the server.
  addEventListener("beforeunload", (event) => all().some((it) => it.isAtRisk) && event.preventDefault());
  addEventListener("pagehide", () => {
    if ("ready" in document.body.dataset) sessionStorage.setItem(STORED_TYPING, JSON.stringify(all().filter((it) => it.typed).map(({ state, typed }) => ({ state, typed }))));
  });

  shell.painters.push(() => {
    if (!("ready" in document.body.dataset)) return;
    const states = all().map((it) => [it.path, it.state.kind, it.isUnsaved, it.state.conflict, it === shell.document]);
    fill(byId("tabs"), states, () => {
      sessionStorage.setItem(STORED, JSON.stringify([...documents.all.keys()]));
      history.replaceState(null, "", isEnabled() && shell.document ? `#file=${encodeURIComponent(shell.document.path).replaceAll("%2F", "/")}` : "#");
      queueMicrotask(() => byId("tabs").querySelector(".current")?.scrollIntoView({ inline: "nearest" }));
      return all().map((it) => {
        const isAlone = all().filter(({ path }) => baseName(path) === baseName(it.path)).length === 1;
        const name = button("name", () => shell.show(it), fileIcon(it.state.kind), isAlone ? baseName(it.path) : it.path);
        const closer = signButton(`Close ${it.path}${it.isUnsaved ? ", which is unsaved" : ""}`, "", () => shell.run({ run: () => close(it) }), "close");
        const tab = element("div", "tab", Object.assign(name, { title: it.path, ariaCurrent: `${it === shell.document}` }), closer);
        tab.addEventListener("auxclick", (event) => event.button === 1 && closer.click());
        for (const [mark, isSet] of Object.entries({ current: it === shell.document, unsaved: it.isUnsaved, conflict: it.state.conflict })) tab.classList.toggle(mark, Boolean(isSet));
        return tab;
      });
    });
  });
}
