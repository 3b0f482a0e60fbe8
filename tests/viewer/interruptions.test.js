// Pauses, wind-downs, claims, shared keys and drifting keys in the page.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, before, test } from "node:test";
import { Bench, branch, drawn, key, text, tickOf } from "./browser.js";

const SITTER = `Tree(
    shared: {"sat": Int},
    blackboard: {"greeted": Bool, "called": Bool},
    events: {"Hello": On(run: Success)},
    root: Priority([
        When("called", Branch("come")),
        Pause("greeted", Branch("talk"), Claim("bench", [1], Outro(Branch("sit"), Branch("stand")))),
    ]),
    branches: {"come": Idle, "talk": Idle, "sit": Sequence([Set("sat", 7), Tell("Hello"), Idle]), "stand": Wait(1)},
)`;

/** The first sits from tick 2, talks from 1 s to 2 s, and stands up from 3 s to 4 s. The second waits for the bench. */
const PARK = `Scene(
    seconds: 5,
    actors: [Bot(name: "first", tree: "sitter.ron", at: (0, 0, 0)), Bot(name: "second", tree: "sitter.ron", at: (2, 0, 0))],
    script: [At(1, "first", Set("greeted", true)), At(2, "first", Set("greeted", false)), At(3, "first", Set("called", true))],
)`;

let bench;

before(async () => {
  bench = await Bench.start();
  bench.write("sitter.ron", SITTER);
  bench.write("park.ron", PARK);
  bench.exits(0, "sim", "park.ron", "--view", "park.html", "--record", "traces");
});

after(() => bench.stop());

const named = (page, name) => page.locator(".node", { has: page.locator(`.name:text-is("${name}")`) }).first();
const signOf = (node) => node.locator(".sign").textContent();

test("what is set aside has its own sign, is not followed, and names its pause", () =>
  bench.visit("park.html", "#agent=first&tick=30", async (page) => {
    const paused = "sit has been paused since 1.0 s (greeted became true)";
    assert.equal(await text(page, "#why"), "running since 1.0 s: greeted became true, which paused sit");
    assert.deepEqual(await page.locator("#standing button span").allTextContents(), [paused, 'sit has held 1 of the pool "bench" since 0.1 s']);
    assert.deepEqual(await Promise.all([named(page, "Pause"), branch(page, "talk"), branch(page, "sit")].map(signOf)), ["‖", "►", "○"]);
    await branch(page, "sit").click();
    assert.equal(await text(page, "#why"), `set aside: ${paused}`);
    await page.keyboard.press("Shift+ArrowRight");
    assert.equal(await tickOf(page), 40);
    assert.match(await text(page, "#why"), /^running since 0\.1 s/);
  }));

test("an interruption that waits shows the exit that it waits for, and then why it came late", () =>
  bench.visit("park.html", "#agent=first&tick=70", async (page) => {
    await branch(page, "come").click();
    assert.match(await text(page, "#why"), /^not running: .* winding down since 3\.0 s \(called became true, which opened come\), and waits for stand to end$/);
    assert.deepEqual(await Promise.all([named(page, "Priority"), named(page, "Outro"), branch(page, "stand")].map(signOf)), ["▼", "▼", "►"]);
    await page.keyboard.press("End");
    assert.equal(await text(page, "#why"), "running since 4.0 s: called became true, which opened come (decided at 3.0 s); an exit had to end first");
  }));

test("a queued claim names who holds what it wants, which a trace does not know", async () => {
  const queued = 'queued: sit has been queued in the pool "bench" since 0.05 s, for one of [1]';
  await bench.visit("park.html", "#agent=second&tick=30", async (page) => {
    assert.equal(await text(page, "#why"), `${queued}; first holds 1`);
    assert.equal(await signOf(named(page, "Claim")), "◊");
    assert.match(await text(page, "#group"), /^in group \d+$/);
  });
  bench.exits(0, "view", "traces", "-o", "traces.html");
  await bench.visit("traces.html", "#agent=second&tick=30", async (page) => {
    assert.deepEqual([await text(page, "#why"), await text(page, "#group")], [queued, ""]);
  });
});

test("a shared key is marked and comes from the group, and a told event says so", () =>
  bench.visit("park.html", "#agent=second&tick=30", async (page) => {
    assert.ok(await page.isVisible("#shared-legend"));
    assert.deepEqual(await page.locator(".key.shared .name").allTextContents(), ["sat"]);
    assert.match(await text(page, "#history"), /Hello arrived, from a Tell/);
    await key(page, "sat").click();
    assert.equal(await text(page, "#writer"), "sat (shared Int) changed from 0 to 7 at 0.15 s. It came from the group.");
  }));

test("the legends give each way of being held up a shape, and the timeline draws and names it", () =>
  bench.visit("park.html", "", async (page) => {
    const signs = await page.locator(".legend .sign").allTextContents();
    assert.deepEqual([signs.length, new Set(signs).size], [8, 8]);
    assert.deepEqual(await page.locator("#timeline-legend span").allTextContents(), ["winding down", "paused", "queued"]);
    const box = await page.locator("#timeline").boundingBox();
    const strips = new Set();
    for (const [lane, tick, tip] of [[0, 10, / sit$/], [0, 30, / talk, paused$/], [0, 70, / stand, winding down$/], [1, 30, /, queued$/]]) {
      // A multiple of the patterns' width, so that equal patterns give equal pixels.
      const [x, y] = [6 * Math.round((120 + ((box.width - 134) * tick) / 101) / 6), 40 + 27 * lane];
      await page.mouse.move(box.x + x, box.y + y);
      await drawn(page);
      assert.match(await text(page, "#tip"), tip);
      strips.add((await page.screenshot({ clip: { x: box.x + x - 6, y: box.y + y, width: 6, height: 6 } })).toString("hex"));
    }
    assert.equal(strips.size, 4);
  }));

test("a key that drifts takes little room, and shows its exact value and its writer", async () => {
  const tree = (rate) => `Tree(blackboard: {"x": Float(-0.0), "y": Float(123456.79)}, root: Drift("x", ${rate}, -9, 9, Idle))`;
  const sizes = [0, -0.0137].map((rate) => {
    bench.write("drift.ron", tree(rate));
    bench.write("drifter.ron", 'Scene(seconds: 300, actors: [Bot("drift.ron", (0, 0, 0))])');
    bench.exits(0, "sim", "drifter.ron", "--view", "drift.html");
    return statSync(bench.path("drift.html")).size;
  });
  assert.ok(sizes[1] - sizes[0] < 6000, `${sizes} bytes, for 6000 ticks`);
  await bench.visit("drift.html", "#tick=201", async (page) => {
    assert.equal(await key(page, "y").locator(".value").textContent(), "123456.79");
    await key(page, "x").click();
    assert.equal(await text(page, "#writer"), "x (Float) changed from -0.136315 to -0.137 at 10.05 s. Drift at line 1 wrote it.");
  });
});
