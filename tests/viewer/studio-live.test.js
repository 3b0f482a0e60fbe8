// Debugging a running game: watching, holding, going back, and writing.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Bench } from "./browser.js";
import { debug, hasValue, hold, isHeld, isRunning, key, lacks, passes, pick, shows, tickOf, write } from "./game.js";
import { keys, node, press, selects } from "./studio.js";

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

const listed = (page, ...names) => page.waitForFunction((it) => `${[...document.querySelectorAll("#agents .name")].map((name) => name.textContent)}` === it, `${names}`);
const atTick = (page, tick) => shows(page, "#game-clock", `tick ${tick} `);

test("agents are found by name, tree and branch, and each shows its tree, keys, group, claims and reasons", () => debug(bench, async (page) => {
  await listed(page, "ann", "bob", "<b>tom</b>");
  const search = page.getByLabel("Search the agents");
  for (const [words, ...names] of [["BO", "bob"], ["cat.ron", "<b>tom</b>"], ["guard", "ann", "bob"], ["nobody"], ["", "ann", "bob", "<b>tom</b>"]]) {
    await search.fill(words);
    await listed(page, ...names);
  }
  await pick(page, "ann");
  await shows(page, ".node.started", "guard");
  await shows(page, "#agent-heading", /sentry\.ron · group \d+ guard/);
  await shows(page, ".claims", "has held 7");
  await page.waitForFunction(([input, before]) => Number(input.value) > before, [await key(page, "rounds").elementHandle(), Number(await key(page, "rounds").inputValue())]);
  await node(page, "fear > 3").click();
  await shows(page, "#agent-why", /not running: .*fear/);
  assert.equal(await page.locator("#timeline").getAttribute("aria-valuemin"), "0", "the flight recorder's past is there");

  await pick(page, "bob");
  await shows(page, ".node.queued", "Claim");
  await shows(page, ".claims", 'ann holds 7 in the pool "posts"');
  await pick(page, "tom");
  await shows(page, ".tab.current", "cat.ron");
  await shows(page, ".node.started", "Subtree");
  await page.getByLabel("Stop watching bob").click();
  await listed(page, "ann", "<b>tom</b>", "bob");
  await press(page, "Detach");
  await page.locator("#game").waitFor({ state: "hidden" });
  await lacks(page, ".node.started");
}));

test("a write shows at once while the game holds, a step runs it, and the past can be looked at", () => debug(bench, async (page) => {
  await pick(page, "ann");
  await passes(page, 20);
  await hold(page);
  const held = await tickOf(page);
  await write(page, "fear", "lots");
  await shows(page, "#toast.error", "lots");
  await write(page, "word", `<i>"it's"</i>`);
  await hasValue(page, "word", `<i>"it's"</i>`);
  await write(page, "fear", "2 + 3");
  await hasValue(page, "fear", "5");
  assert.equal(await page.locator(".node.started", { hasText: "flee" }).count(), 0);
  await keys(page, "F10");
  await atTick(page, held + 1);
  await isHeld(page);
  await shows(page, ".node.halted", "Claim");
  await shows(page, ".node.started", "flee");
  await shows(page, "#happened", /guard halted: fear/);

  await keys(page, "Alt+y", "ArrowLeft");
  await shows(page, "#game-clock", `Past: tick ${held} `);
  await hasValue(page, "fear", "0");
  await shows(page, ".node.started", "Claim");
  assert.ok(await key(page, "fear").isDisabled());
  await keys(page, "End");
  await hasValue(page, "fear", "5");

  await keys(page, "Alt+h");
  await isRunning(page);
  await page.locator("#timeline").click({ position: { x: 96, y: 22 } });
  await shows(page, "#game-clock", "Past: tick 0 ");
  await hasValue(page, "rounds", "0");
  await passes(page, held + 20);
  await atTick(page, 0);
  await press(page, "Game: on to the next thing that happened");
  await atTick(page, 1);
  await press(page, "Back to now");
  await shows(page, "#game-clock", "Now");

  await write(page, "fear", "0");
  await press(page, "Send Knock");
  await page.getByLabel("Payload").fill("bob");
  await press(page, "Send");
  await shows(page, "#happened", "was sent Knock bob");
  // The lines move while the game runs.
  await hold(page);
  await page.locator("#happened p", { hasText: "was sent Knock bob" }).click();
  await hasValue(page, "visitor", "bob");
  await press(page, "View");
  await shows(page.frameLocator(".viewer iframe"), "#tick", `tick ${await tickOf(page)}`);
}));

test("the game holds when a node starts, ends or is halted, and the page goes to that node", () => debug(bench, async (page) => {
  await pick(page, "ann");
  await node(page, "Wait 0.3").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Break when it ends" }).click();
  await shows(page, "#game-message", "ann · Wait 0.3 ends");
  await isHeld(page);
  await page.locator(".node .breakpoint.hit").waitFor();
  const first = await tickOf(page);
  await keys(page, "Alt+h");
  await atTick(page, first + 15);
  await isHeld(page);
  await selects(page, "Wait");
  await keys(page, "Shift+F9");
  await lacks(page, ".node .breakpoint");

  await node(page, "Claim").click();
  await keys(page, "Control+F9");
  await node(page, "answer").click();
  await keys(page, "F9", "Alt+h");
  await isRunning(page);
  await write(page, "fear", "9");
  await shows(page, "#game-message", /Claim.* is halted/);
  await shows(page, "#agent-why", /halted on tick \d+: .*fear/);
  await write(page, "fear", "0");
  await write(page, "visitor", "3");
  await keys(page, "Alt+h");
  await shows(page, "#game-message", "Sequence starts");
  await shows(page, ".node.started", "0.1");
}));

test("breakpoints on keys and conditions, for one agent or all, can be switched off and removed", () => debug(bench, async (page) => {
  await pick(page, "ann");
  await page.getByLabel("Break when rounds changes").click();
  await shows(page, "#game-message", "ann · rounds changes");
  await shows(page, ".key.changed", "rounds");
  await keys(page, "Alt+F9");
  await page.locator("#breakpoints input").uncheck();
  await page.getByLabel("Condition").fill("feer > 1");
  await page.getByLabel("Condition").press("Enter");
  await shows(page, ".breakpoints .refusal", "feer");

  // Only bob will meet it, and he is not watched. He gets the post when ann has fled.
  await page.getByLabel("Condition").fill("rounds == 1 && fear == 0");
  await page.locator(".breakpoints form select").selectOption("all");
  await write(page, "fear", "9");
  await page.getByLabel("Condition").press("Enter");
  await shows(page, ".dock-tab", "Breakpoints2");
  await keys(page, "Alt+h");
  await shows(page, "#game-message", "bob · rounds == 1 && fear == 0 becomes true");
  await shows(page, "#agent-heading", "bob");
  await hasValue(page, "rounds", "1");
  await page.getByLabel("Remove the breakpoint: rounds changes").click();
  await shows(page, ".dock-tab", "Breakpoints1");
}));

const CROWD = {
  "ant.ron": `Tree(
    blackboard: {"friend": Entity, "word": Text, "spot": Vec3, "rests": Bool},
    events: {"Say": On(payload: Text, run: Set("word", "event"))},
    root: Parallel([Pause("rests", Idle, Branch("work")), Branch("look")]),
    branches: {"work": Sequence([Branch("dig"), Yield]), "dig": Idle, "look": Idle},
  )`,
  "scene.ron": 'Scene(seconds: 3600, actors: [Bot(name: "ant", count: 230, spread: 20, tree: "ant.ron", at: (20, 0, 20))])',
};

test("agents that are not listed have their names, and values are edited in full and stay as typed", () => debug(bench, async (page, _, game) => {
  await pick(page, "ant-30");
  await shows(page, "#agent-heading", "work › dig, look");
  await key(page, "rests").click();
  await shows(page, "#agent-heading b", /^look$/);
  await write(page, "friend", "ant-222");
  await hasValue(page, "friend", "ant-222");

  const long = `${"long ".repeat(60)}end`;
  for (const [name, exact, shown] of [["spot", "(1.23456, 0.001, 3)", "(1.23, 0, 3)"], ["word", long, `${long.slice(0, 159)}…`]]) {
    await write(page, name, exact);
    await key(page, name).blur();
    await hasValue(page, name, shown);
    await key(page, name).focus();
    assert.equal(await key(page, name).inputValue(), exact);
  }
  await press(page, "Send Say");
  await page.getByLabel("Payload").fill("Entity(3) `is` <b>");
  await press(page, "Send");
  await shows(page, "#happened", 'was sent Say "Entity(3) `is` <b>"');

  await page.getByLabel("Search the agents").fill("nobody");
  await listed(page, "ant-30");
  await shows(page, "#agents .doing", "look");
  await keys(page, "Alt+F9");
  await page.getByLabel("Condition").fill("self == Entity(228)");
  await page.locator(".breakpoints form select").selectOption("all");
  await page.getByLabel("Condition").press("Enter");
  await shows(page, "#game-message", /Breakpoint: ant-22\d/);

  await keys(page, "Alt+h");
  await isRunning(page);
  game.process.kill("SIGSTOP");
  await shows(page, "#game-state", "No ticks");
  game.process.kill("SIGCONT");
  await isRunning(page);
}, { files: CROWD }));
