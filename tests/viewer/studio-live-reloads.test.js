// Editing the tree of a running game, and saving what was seen.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Bench } from "./browser.js";
import { FILES, SENTRY, debug, hasValue, hold, isHeld, lacks, passes, pick, shows, tickOf, write } from "./game.js";
import { Studio, keys, node, press, save, selects } from "./studio.js";

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

async function replaceText(page, from, to) {
  await page.getByRole("button", { name: "Text", exact: true }).click();
  const sheet = page.locator(".sheet textarea");
  await sheet.fill((await sheet.inputValue()).replace(from, to));
  await page.waitForSelector("#save.main");
  await page.getByRole("button", { name: "Tree", exact: true }).click();
}

/** Gives what the question has said. */
async function saveTrace(page, name) {
  await press(page, "Save trace…");
  await page.getByLabel("File", { exact: true }).fill(name);
  const said = await page.locator("dialog").textContent();
  await press(page, "Save the trace");
  await shows(page, "#toast", name);
  return said;
}

test("a saved edit is reloaded, breakpoints follow it, and the past keeps its own tree", () => debug(bench, async (page, studio) => {
  await pick(page, "ann");
  await write(page, "word", "halt");
  await node(page, "Emit").click();
  await keys(page, "F9");
  await replaceText(page, /"word": Text|$/, '"word": Int');
  await replaceText(page, 'Sequence([Emit("Flee")', 'Sequence([Yield, Emit("Run")');
  await shows(page, "#game-notices", "does not run your unsaved edits");
  await shows(page, ".node.dimmed", "Yield");
  await shows(page, ".node.started", "Claim");
  await shows(page, ".node:has(.breakpoint)", "Run");
  const before = await tickOf(page);
  await passes(page, before + 2);
  await save(page);
  await shows(page, "#reloads", /sentry\.ron was reloaded for 2 agents/);
  await shows(page, ".carried", /ann.*Lostword \(was "halt"\).*Runs on.*Kept.*rounds/);
  await lacks(page, ".node.dimmed");
  await write(page, "fear", "9");
  await shows(page, "#game-message", /Emit.*Run.* starts/);

  assert.match(await saveTrace(page, "traces/new.trace.ron"), /stretch in view.*ronwood replay checks/);
  assert.match(studio.read("traces/new.trace.ron"), /^Trace\(version: 2, tree: "\.\.\/sentry\.ron"\)[^]*Set\("fear", Int\(9\)\)/);
  bench.exits(0, "replay", studio.path("traces/new.trace.ron"));

  await keys(page, "Alt+y", "Home", "ArrowRight");
  await shows(page, "#editor-tools", "The game's text at that tick");
  await shows(page, ".node:has(.breakpoint)", "Flee");
  await shows(page, ".node.queued", "guard");
  assert.match(await saveTrace(page, "old.trace.ron"), /from tick 0 .*--recorded/);
  bench.exits(0, "replay", "--recorded", studio.path("old.trace.ron"));
  await press(page, "Back to now");
  await shows(page, ".tab.current", "sentry.ron");
  await press(page, "View");
  await shows(page.frameLocator(".viewer iframe"), ".node", "Run");
}, { files: { ...FILES, "sentry.ron": `\ufeff${SENTRY.replaceAll("\n", "\r\n")}` } }));

test("a tree with errors is not reloaded, a subtree's callers are, and a change on disk is offered", () => debug(bench, async (page, studio) => {
  await pick(page, "tom");
  await page.locator("#files .row", { hasText: "nap.ron" }).click();
  await shows(page, ".node.started", "Forever");
  await replaceText(page, "Yield", 'Check("awake")');
  await save(page);
  await shows(page, "#game-notices", /cat\.ron is not reloaded: nap\.ron has an error: .*awake/);
  await replaceText(page, 'Check("awake")', 'Emit("Purr")');
  await save(page);
  await shows(page, "#reloads", "cat.ron was reloaded for 1 agent");
  await lacks(page, ".notice");

  studio.write("tasks.ron", 'Tasks({"Pounce": Task()})\n');
  studio.write("nap.ron", "Tree(root: Pounce)\n");
  await shows(page, "#game-notices", "other text than the saved nap.ron");
  await press(page, "Reload it");
  await shows(page, "#game-notices", /the game refuses: .*Pounce/);
  await press(page, "Show the game's text");
  await shows(page, ".game-copy .node", "Purr");
}));

test("a breakpoint follows its file through a rename", () => debug(bench, async (page) => {
  await pick(page, "tom");
  await page.locator("#files .row", { hasText: "nap.ron" }).click();
  await node(page, "Yield").click();
  await keys(page, "F9");
  await isHeld(page);
  await page.locator("#files .row", { hasText: "nap.ron" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByLabel("File", { exact: true }).fill("doze.ron");
  await press(page, "Rename");
  await shows(page, "#reloads", "cat.ron was reloaded");
  await shows(page, ".tab.current", "doze.ron");
  await shows(page, ".node:has(.breakpoint)", "Yield");
}));

test("a tree that the project lacks is shown from the game's text, and takes breakpoints", () => debug(bench, async (page, studio) => {
  await pick(page, "ann");
  await shows(page, "#editor-tools", "The project lacks this file");
  await node(page, "rounds + 1").click();
  await keys(page, "Delete", "F9");
  await isHeld(page);
  await selects(page, "Set");
  assert.match(await saveTrace(page, "ann.trace.ron"), /--recorded/);
  bench.exits(0, "replay", "--recorded", studio.path("ann.trace.ron"));
  await page.reload();
  await shows(page, "#agent-heading", "ann");
  await isHeld(page);
  await shows(page, ".game-copy .node.succeeded", "Set");
}, { files: {}, folderOf: () => new Studio(bench, FILES).folder }));

test("a trace holds the debugger's inputs, stays inside the project and replaces nothing", () => debug(bench, async (page, studio) => {
  await pick(page, "ann");
  await write(page, "fear", "9");
  await shows(page, "#happened", "emitted Flee");
  await hold(page);
  await write(page, "fear", "1");
  await hasValue(page, "fear", "1");
  await press(page, "Save trace…");
  for (const [name, refusal] of [["../out.trace.ron", "not inside"], ["sentry.ron", "must end in"], ["kept.trace.ron", "exists already"]]) {
    await page.getByLabel("File", { exact: true }).fill(name);
    await press(page, "Save the trace");
    await shows(page, "dialog .refusal", refusal);
  }
  await press(page, "Cancel");
  assert.equal(studio.read("kept.trace.ron"), "kept");
  await saveTrace(page, "ann.trace.ron");
  assert.match(bench.exits(0, "replay", studio.path("ann.trace.ron")), new RegExp(`${await tickOf(page)} ticks`));
  studio.write("sentry.ron", SENTRY.replace("fear > 3", "fear > 9"));
  bench.exits(1, "replay", studio.path("ann.trace.ron"));
}, { files: { ...FILES, "kept.trace.ron": "kept" } }));
