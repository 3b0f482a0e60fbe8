// The panels and the forms of keys, events, parameters and branches.

import { button, element, fill, prose } from "../../../view/page/dom.js";
import { question } from "../dialogs.js";
import { addArrowKeys, dropDown, labelled, textInput } from "../widgets.js";
import { bind, commentField, problemList } from "./fields.js";
import { ancestry, title } from "./model.js";

/** @typedef {import("./session.js").TreeSession} TreeSession */
/** @typedef {import("./fields.js").Part} Part */

export const NOUNS = { keys: "key", events: "event", params: "parameter", branches: "branch" };
const PANELS = {
  keys: ["Keys", "A key is something that each agent remembers, or that the game tells it."],
  events: ["Events", "An event is something that the game sends, which runs a handler."],
  params: ["Params", "A parameter is what this file takes from a tree that runs it as a subtree."],
  branches: ["Branches", "A branch is a named part of the tree, which can be used in several places."],
};
const MOST_USES = 40;

/**
 * The controls for what a declaration says besides its name.
 * @param {Section} section
 * @param {string[]} types
 */
function controlsFor(section, types) {
  /** @type {(label: string) => [HTMLInputElement, HTMLElement]} */
  const check = (label) => {
    const box = Object.assign(document.createElement("input"), { type: "checkbox" });
    return [box, element("label", "check", box, label)];
  };
  const direction = dropDown(["In", "Out", "InOut", "Node"]);
  const type = dropDown([...(section === "events" ? [/** @type {[string, string]} */ (["", "None"])] : []), ...types.filter((it) => it !== "Place" || section === "params")]);
  const [variants, initial, doc, key] = [textInput("", "Calm, Alert"), textInput("", "none"), textInput(""), textInput("", "none")];
  const [[list, listField], [shared, sharedField], [optional, optionalField]] = ["A list of these", "Shared with the group", "Optional"].map(check);
  const hasType = () => section !== "branches" && type.value !== "" && direction.value !== "Node";
  const isParameter = () => section === "params";
  /** @type {[HTMLElement, () => boolean][]} Each with when it shows. */
  const fields = [
    [labelled("Direction", direction), isParameter],
    [labelled(section === "events" ? "Payload" : "Type", type), () => section !== "branches" && direction.value !== "Node"],
    [labelled("Variants", variants), () => hasType() && type.value === "Enum"],
    [listField, hasType],
    [labelled(isParameter() ? "Default" : "Initial value", initial), () => hasType() && section !== "events"],
    [sharedField, () => section === "keys"],
    [optionalField, () => isParameter() && hasType()],
    [labelled("The caller's key, if it is left out", key), () => isParameter() && hasType()],
    [labelled("What it means", doc), isParameter],
  ];
  const all = element("div", "controls", ...fields.map(([field]) => field));
  const arrange = () => fields.forEach(([field, shows]) => (field.hidden = !shows()));
  type.addEventListener("input", () => {
    initial.value = "";
    if (type.value === "Enum") variants.value ||= "A, B";
  });
  all.addEventListener("input", arrange);
  arrange();
  return {
    element: all,
    /** @param {Declaration} it */
    show(it) {
      [direction.value, type.value, shared.checked] = [it.direction ?? "In", it.type?.name ?? (section === "events" ? "" : types[0]), it.shared];
      [variants.value, initial.value, doc.value, key.value] = [it.type?.variants.join(", ") ?? "", it.type?.initial ?? "", it.doc ?? "", it.key ?? ""];
      [list.checked, optional.checked] = [it.type?.list ?? false, it.type?.optional ?? false];
      arrange();
    },
    /** @type {(name: string) => TreeEdit} */
    edit(name) {
      const words = type.value === "Enum" ? variants.value.split(/[\s,]+/).filter(Boolean) : [];
      const own = hasType() ? { name: type.value, list: list.checked, optional: optional.checked, variants: words, initial: initial.value } : null;
      return {
        keys: { op: "set_key", name, type: own, shared: shared.checked },
        events: { op: "set_event", name, payload: own },
        params: { op: "set_param", name, direction: direction.value, type: own, key: key.value || null, doc: doc.value || null },
        branches: { op: "add_branch", name },
      }[section];
    },
  };
}

/**
 * Asks for a new declaration.
 * @param {TreeSession} session
 * @param {Section} section
 */
export async function declare(session, section) {
  const [name, controls] = [textInput(""), controlsFor(section, session.types)];
  const add = async () => {
    const wanted = name.value.trim();
    if (!wanted) throw new Error("give it a name");
    if (session.model?.file[section].some((it) => it.name === wanted)) throw new Error(`\`${wanted}\` is declared already`);
    const { active, selection } = session;
    await session.edit(`Add the ${NOUNS[section]} ${wanted}`, controls.edit(wanted));
    // A key is declared for the node at hand, and its dialog has asked for all there is.
    if (active?.node && !session.active) session.selection = selection;
    session.shell.changed();
  };
  if (await question(`New ${NOUNS[section]}`, [labelled("Name", name), controls.element], [["Add", add]])) session.picture.surface.focus();
}

/**
 * Asks for a new name for a declaration, or for one of its variants.
 * @param {TreeSession} session
 * @param {Declaration} declaration
 * @param {string} [variant]
 */
export function rename(session, { id, name: own }, variant) {
  const old = variant ?? own;
  const name = textInput(old);
  const apply = () => session.edit(`Rename ${old}`, { op: variant ? "rename_variant" : "rename", item: id, variant, name: name.value.trim() });
  return question("Rename", [labelled("New name", name), element("p", "", ...prose(`Every file that names \`${old}\` follows.`))], [["Rename", apply]]);
}

/**
 * @param {TreeSession} session
 * @param {Declaration} declaration
 */
export function remove(session, { id, name }) {
  return session.edit(`Delete ${name}`, { op: "remove", item: id });
}

/**
 * The form of the declaration that is selected.
 * @param {TreeSession} session
 * @param {Section} section
 * @param {Declaration} first
 * @returns {Part[]}
 */
export function declarationForm(session, section, first) {
  const [{ shell }, id] = [session, `#${first.id}`];
  const current = () => session.model?.declarations.get(id)?.declaration ?? first;
  /** @type {(label: string | Node, run: () => unknown, className?: string) => HTMLElement} */
  const action = (label, run, className = "") => button(className, () => shell.run({ run }), label);
  /** @type {(made: HTMLElement) => Part} */
  const still = (made) => ({ element: made, update() {} });
  const heading = still(element("h2", "", element("code", "", first.name), element("span", "type", NOUNS[section])));

  const uses = element("div", "uses");
  const showUses = () => {
    const rows = current().used_by.flatMap((it) => session.model?.byId.get(it) ?? []);
    const shown = rows.slice(0, MOST_USES).map((row) => [row.id, row.name, row.node?.summary ?? "", title(ancestry(row).at(-1) ?? row)]);
    fill(uses, [shown, rows.length], () => [
      element("h3", "", rows.length ? `Used by ${rows.length} ${rows.length > 1 ? "nodes" : "node"}` : "No node of this file names it"),
      ...shown.map(([node, name, summary, top]) => button("row", () => (session.select(node), session.picture.surface.focus()), element("span", "name", `${name} `, element("code", "", summary)), element("span", "type", top))),
    ]);
  };
  const { file } = first;
  if (file) return [heading, still(element("div", "actions", action(`Declared in ${file}`, () => shell.open(file)))), { element: uses, update: showUses }];

  const controls = controlsFor(section, session.types);
  const bound = bind(session, controls.element, `Change ${first.name}`, () => controls.show(current()), () => controls.edit(first.name));
  const variants = element("div", "actions");
  const showVariants = () => fill(variants, current().type?.variants, () => (current().type?.variants ?? []).flatMap((it, index) => [
    ...(index ? [] : [element("h3", "", "Rename a variant in every file")]),
    action(element("code", "", it), () => rename(session, current(), it)),
  ]));
  return [
    heading,
    still(element("div", "actions", action("Rename", () => rename(session, current())), action("Delete", () => remove(session, current())))),
    problemList(session, () => session.model?.problemsOf(id) ?? []),
    ...(section === "branches" ? [] : [still(controls.element), bound, { element: variants, update: showVariants }]),
    commentField(session, first.id, () => current().comment),
    { element: uses, update: showUses },
  ];
}

/**
 * @param {TreeSession} session
 * @param {Section} section
 * @param {Command} add
 * @param {() => void} edit Goes to the form.
 * @returns {Panel}
 */
export function declarationPanel(session, section, add, edit) {
  const list = Object.assign(element("div", "list"), { ariaLabel: PANELS[section][0] });
  addArrowKeys(list);
  /** @param {string} id */
  const choose = (id) => {
    session.select(id);
    const heading = session.model?.byId.get(id);
    if (heading) session.picture.frame(heading);
  };
  return {
    title: PANELS[section][0],
    place: "left",
    element: element("div", "declarations", list, session.shell.button(add, `+ ${add.title}`, "row add")),
    update() {
      const { model } = session;
      const rows = (model?.file[section] ?? []).map(({ id, name, written, direction, shared, file, comment }) => {
        const problems = model?.problemsOf(`#${id}`) ?? [];
        const severity = problems.length ? (problems.some(({ error }) => error) ? "error" : "warning") : "";
        return { id: `#${id}`, name, type: [shared && "⇄", direction, written].filter(Boolean).join(" "), file, comment, severity };
      });
      fill(list, rows, () => (rows.length ? rows.map(({ id, name, type, file, comment, severity }) => {
        const sign = severity && element("i", `severity ${severity}`, severity === "error" ? "✗" : "!");
        const row = button(`row ${file ? "included" : ""}`, () => (session.selection[0] === id ? edit() : choose(id)), element("code", "name", name), sign, element("span", "type", type));
        return Object.assign(row, { title: [file && `From ${file}`, type, comment].filter(Boolean).join("\n") });
      }) : [element("p", "nothing", PANELS[section][1])]));
      rows.forEach(({ id }, index) => {
        const [row, isCurrent] = [list.children[index], id === session.selection[0]];
        if (isCurrent && row.ariaCurrent !== "true") row.scrollIntoView({ block: "nearest" });
        row.ariaCurrent = `${isCurrent}`;
        row.classList.toggle("used", model?.declarations.get(id)?.declaration.used_by.includes(session.selection[0]) ?? false);
      });
    },
  };
}
