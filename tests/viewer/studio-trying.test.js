// Running tests, searches and scenes from the studio, and its sandbox.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, before, test } from "node:test";
import { Bench, drawn } from "./browser.js";
import { Studio, cursorAfter, keys, node, press, save, selects } from "./studio.js";

const TASKS = 'Tasks({\n    "Ask": Task(ports: [Out("friend", Bool)]),\n    "IsRaining": Task(instant: true),\n})\n';
const SENTRY = `Tree(
    blackboard: {"visitor": Entity, "friend": Bool, "word": Text, "post": Vec3, "fear": Int},
    events: {"Knock": On(payload: Entity, run: Set("visitor", "event"))},
    root: Priority([
        When("fear > 3", Emit("Flee")),
        When("has(visitor)", Branch("answer")),
        Idle,
    ]),
    branches: {
        "answer": Sequence([
            Ask("friend"),
            If("friend", Emit("Open"), Emit("Alarm")),
            Clear("visitor"),
        ]),
    },
)
`;
const TESTS = `Tests(
    tree: "sentry.ron",
    cases: {
        // The usual visit.
        "asks": Case(steps: [Send("Knock", Entity(7)), Tick(3), ExpectRunning("Ask")]),
    },
)
`;
const FAILING = TESTS.replace('ExpectRunning("Ask")', 'Expect("friend")');
const SCENE = 'Scene(\n    seconds: 2,\n    actors: [Bot(name: "ann", tree: "sentry.ron", at: (5, 0, 5))],\n    expect: [Within(1, "ann", "friend")],\n)\n';

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

const visit = (files, file, use) => Studio.visit(bench, { "tasks.ron": TASKS, "sentry.ron": SENTRY, ...files }, file, async (page, studio) => {
  if (file === "sentry.ron") await selects(page, "Priority");
  await use(page, studio);
});
const tally = (page, text) => page.locator(".dock-tab", { hasText: new RegExp(`^Results${text}$`) }).waitFor();
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const steps = (page) => page.locator("#sandbox-steps code").allTextContents();
const atTick = (page, tick) => shows(page, "#sandbox-clock", `tick ${tick} `);
const key = (page, name) => page.locator(".sandbox-keys label", { hasText: name }).locator("input");

async function openSandbox(page, tick = 0) {
  await keys(page, "Alt+s");
  await atTick(page, tick);
}

async function saveCase(page, name) {
  await keys(page, "Alt+k");
  await page.getByLabel("Name", { exact: true }).fill(name);
  await keys(page, "Enter");
}

test("tests run on the unsaved text, and a failure opens the viewer at its tick", () =>
  visit({ "sentry.test.ron": TESTS }, "sentry.test.ron", async (page, studio) => {
    await keys(page, "Alt+r");
    await tally(page, "1 passed");
    await cursorAfter(page, "Tick(3), ");
    await page.keyboard.insertText('Expect("friend"), ');
    await shows(page, ".run-status", "Edited since");
    await keys(page, "Alt+r");
    await tally(page, "1 failed");
    await shows(page, ".run-details", "it is false, with friend = false");
    assert.equal(studio.read("sentry.test.ron"), TESTS);

    await keys(page, "Alt+v");
    const viewer = page.frameLocator(".viewer iframe");
    await viewer.locator("#fault", { hasText: "sentry.test.ron:5" }).waitFor();
    await viewer.locator("#tick", { hasText: /\b3\b/ }).waitFor();
    const address = await page.locator(".viewer iframe").evaluate((frame) => frame.src);
    assert.equal((await fetch(address)).headers.get("content-security-policy"), "frame-ancestors 'self'");
    assert.equal((await fetch(address.replace(/[0-9a-f]{32}/, "0".repeat(32)))).status, 403);
    assert.equal((await fetch(`${address}0`)).status, 404);
    await page.keyboard.press("Escape");
    await page.locator(".viewer").waitFor({ state: "detached" });
  }));

test("coverage shows on the tree, however its file was saved, until that is edited", () =>
  visit({ "sentry.ron": `\ufeff// é\n${SENTRY}`.replaceAll("\n", "\r\n"), "sentry.test.ron": TESTS }, "sentry.ron", async (page, studio) => {
    await keys(page, "Alt+r");
    await tally(page, "1 passed");
    assert.equal(await node(page, "Flee").locator(".mark").textContent(), "never ran");
    assert.equal(await node(page, "Ask").locator(".mark").textContent(), "1×");
    await keys(page, "Alt+c");
    assert.equal(await page.locator(".node .mark").count(), 0);
    await keys(page, "Alt+c");
    studio.write("sentry.ron", SENTRY.replace("Flee", "Hide"));
    await node(page, "Hide").waitFor();
    assert.equal(await page.locator(".node .mark").count(), 0);
  }));

test("a file with an error says so, and the others still run", () =>
  visit({ "sentry.test.ron": FAILING, "bad.test.ron": TESTS.replace("Knock", "Knok"), "gate.ron": SCENE }, "sentry.ron", async (page) => {
    await keys(page, "Alt+Shift+r");
    await tally(page, "1 did not run, 2 failed");
    await shows(page, "#results .refusal", /bad\.test\.ron has an error: .*Knok/);
  }));

test("a scene opens in the viewer where its expectation broke", () =>
  visit({ "gate.ron": SCENE }, "gate.ron", async (page) => {
    await keys(page, "Alt+r");
    await page.frameLocator(".viewer iframe").locator("#fault", { hasText: /^[^/]*gate\.ron:4/ }).waitFor();
  }));

test("a long run leaves the page free, and can be stopped", () =>
  visit({ "sentry.test.ron": TESTS.replace("Tick(3)", "Tick(9999999)").replace(/ {8}"asks".*\n/, (line) => [..."abcdefghij"].map((it) => line.replace("asks", it)).join("")) }, "sentry.test.ron", async (page, studio) => {
    await page.keyboard.press("Alt+r");
    await shows(page, ".run-status", "Running sentry.test.ron");
    await cursorAfter(page, "usual");
    await page.keyboard.insertText(" long");
    await save(page);
    assert.match(studio.read("sentry.test.ron"), /usual long visit/);
    await page.keyboard.press("Alt+q");
    await tally(page, "\\d+ stopped.*");
  }));

test("a case that exploring finds can be viewed and kept", () =>
  visit({ "sentry.test.ron": 'Tests(\n    tree: "sentry.ron",\n    inputs: {"fear": Range(0, 9)},\n    properties: {"is calm": Always("fear < 5")},\n)\n' }, "sentry.ron", async (page, studio) => {
    await page.keyboard.press("Alt+x");
    await tally(page, "1 failed");
    await press(page, "View");
    await page.frameLocator(".viewer iframe").locator("#fault", { hasText: "is calm" }).waitFor();
    await page.keyboard.press("Escape");
    await press(page, "Keep as a case");
    await save(page);
    assert.match(studio.read("sentry.test.ron"), /\n {4}cases: \{\n {8}"is calm": Case\(steps: \[\n {12}Set\("fear", \d\),\n/);
    bench.exits(0, "check", studio.folder);
  }));

test("what was done in the sandbox is saved as a case that passes", () =>
  visit({}, "sentry.ron", async (page, studio) => {
    await openSandbox(page);
    await keys(page, "Alt+t", "Alt+t");
    await atTick(page, 2);
    await shows(page, ".node.started", "Idle");
    await press(page, "Send Knock");
    await keys(page, "7", "Enter");
    await shows(page, ".node.started", "Ask");
    await shows(page, ".node.started", "answer");
    assert.equal(await key(page, "visitor").inputValue(), "Entity(7)");
    await press(page, "Ask succeeds");
    await page.getByLabel("friend · Bool").selectOption("true");
    await press(page, "Finish");
    await shows(page, ".node.succeeded", "Open");
    await saveCase(page, "opens to a friend");
    await shows(page, "#toast", "is saved");
    assert.equal(studio.read("sentry.test.ron"), `Tests(
    tree: "sentry.ron",
    cases: {
        "opens to a friend": Case(steps: [
            Tick(2),
            Send("Knock", Entity(7)),
            Tick(1),
            ExpectActive("answer"),
            ExpectRunning("Ask"),
            Expect("has(visitor)"),
            Finish("Ask", Success, {"friend": true}),
            Tick(1),
            Expect("!has(visitor)"),
            Expect("friend"),
            ExpectEmit("Open"),
        ]),
    },
)
`);
    bench.exits(0, "test", studio.folder);
    bench.exits(0, "fmt", "--check", studio.folder);
  }));

test("the sandbox begins after a file's setup, and adds only its own lines to that file", () => {
  const text = TESTS.replace("    cases", "    setup: [Tick(5)],\n    cases").replaceAll("\n", "\r\n");
  return visit({ "sentry.test.ron": text }, "sentry.ron", async (page, studio) => {
    await openSandbox(page, 5);
    await key(page, "fear").fill("2 + 2");
    await keys(page, "Enter");
    await atTick(page, 6);
    await saveCase(page, "asks");
    await shows(page, "dialog .refusal", "already");
    await page.getByLabel("Name", { exact: true }).fill("flees");
    await keys(page, "Enter");
    await shows(page, "#toast", "is saved");
    const added = '        "flees": Case(steps: [\n            Set("fear", "2 + 2"),\n            Tick(1),\n            ExpectEmit("Flee"),\n        ]),\n';
    assert.equal(studio.read("sentry.test.ron"), text.replace("    },", `${added.replaceAll("\n", "\r\n")}    },`));
    bench.exits(0, "test", studio.folder);
  });
});

test("the sandbox takes values as they are typed, and refuses a wrong one", () =>
  visit({}, "sentry.ron", async (page) => {
    await openSandbox(page);
    await page.getByLabel("Tick after each input").uncheck();
    for (const [name, text] of [["word", `<b>"it's"\\`], ["post", "1,2, 3"], ["post", ""], ["fear", "lots"]]) {
      await key(page, name).fill(text);
      await keys(page, "Enter");
    }
    await shows(page, "#toast.error", "lots");
    assert.equal(await key(page, "word").inputValue(), `<b>"it's"\\`);
    assert.equal(await key(page, "fear").inputValue(), "0");
    assert.deepEqual((await steps(page)).slice(1), ['Set("post", (1, 2, 3))', 'Clear("post")']);
  }));

test("the sandbox plays, goes back, and follows edits of the tree", () =>
  visit({}, "sentry.ron", async (page, studio) => {
    await openSandbox(page);
    await page.keyboard.press("Alt+p");
    await shows(page, "#sandbox-clock", /tick ([3-9]|\d\d+) /);
    await keys(page, "Alt+p");
    assert.match((await steps(page)).join(), /^Tick\(\d+\)$/);
    await keys(page, "Alt+z");
    await atTick(page, 0);
    await keys(page, "Alt+t");
    studio.write("sentry.ron", SENTRY.replace("Idle", "Wiat(9)"));
    await shows(page, ".sandbox .refusal", "Wiat");
    studio.write("sentry.ron", SENTRY.replace("Idle", "Wait(9)"));
    await shows(page, ".node.started", "Wait");
  }));

test("a task is stubbed and any step is added, and the steps outlast the page and the server", () =>
  visit({}, "sentry.ron", async (page, studio) => {
    await openSandbox(page);
    await press(page, "Stub Ask");
    await page.getByLabel("friend · Bool").selectOption("false");
    await press(page, "Stub");
    await atTick(page, 1);
    for (const step of ['Send("Knock", Entity(7))', "Tick(2)"]) {
      await press(page, "Add a step…");
      await page.locator("dialog input").fill("Tock(2)");
      await keys(page, "Enter");
      await shows(page, "dialog .refusal", "Tock");
      await page.locator("dialog input").fill(step);
      await keys(page, "Enter");
      await page.locator("dialog").waitFor({ state: "detached" });
    }
    await shows(page, ".happened", "emitted Alarm");
    await studio.stop();
    await studio.start();
    const next = await studio.open("sentry.ron");
    await selects(next, "Priority");
    await openSandbox(next, 3);
    assert.deepEqual(await steps(next), ['Stub("Ask", Success, {"friend": false})', "Tick(1)", 'Send("Knock", Entity(7))', "Tick(2)"]);
    await press(next, "Restart");
    await atTick(next, 0);
    assert.ok(!existsSync(studio.path(".ronwood-unsaved")));
    await press(next, "Sandbox: close");
    await next.waitForSelector("#bottom-dock.folded");
  }));

test("the sandbox completes an expression, for a key and in a dialog", () =>
  visit({ "a.ron": 'Tree(blackboard: {"health": Int, "most": Int(9)}, events: {"Heal": On(payload: Int, run: Success)}, root: Priority([Idle]))' }, "a.ron", async (page) => {
    await openSandbox(page);
    for (const [tick, enter] of [[1, () => page.getByLabel("health").fill("")], [2, () => press(page, "Send Heal")]]) {
      await enter();
      await page.keyboard.type("1 + mo");
      await page.getByRole("option", { name: "most" }).click();
      await page.keyboard.press("Enter");
      await atTick(page, tick);
    }
    assert.deepEqual(await steps(page), ['Set("health", "1 + most")', "Tick(1)", 'Send("Heal", "1 + most")', "Tick(1)"]);
  }));

test("the viewer opens at the sandbox's last tick, in the studio's theme", () =>
  visit({}, "sentry.ron", async (page) => {
    await openSandbox(page);
    await keys(page, "Alt+t", "Alt+t", "Alt+t");
    await atTick(page, 3);
    const viewer = page.frameLocator(".viewer iframe");
    for (const theme of ["dark", "light"]) {
      await press(page, "View");
      await viewer.locator("#tick", { hasText: "tick 3" }).waitFor();
      assert.equal(await viewer.locator("html").evaluate((it) => getComputedStyle(it).colorScheme), theme);
      assert.equal(await viewer.locator("#tree-file").textContent(), "sentry.ron");
      await page.getByRole("button", { name: "Back to the studio" }).click();
      await page.click("#theme");
    }
  }));

test("on a small screen, the sandbox's panels leave the whole tree in view", () =>
  Studio.visit(bench, { "tasks.ron": TASKS, "sentry.ron": SENTRY.replace(/ {4}events.*\n/, "") }, "sentry.ron", async (page) => {
    await selects(page, "Priority");
    await openSandbox(page);
    await drawn(page);
    const [last, surface] = [await node(page, "Clear").boundingBox(), await page.locator(".tree-surface").boundingBox()];
    assert.ok(last.y + last.height <= surface.y + surface.height);
  }, { viewport: { width: 1024, height: 640 } }));
