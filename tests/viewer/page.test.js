import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, ROOT, branch, drawn, key, picture, showsAgent, text, tickOf } from "./browser.js";
import { VILLAGE, VILLAGER } from "./village.js";

const HEIST = join(ROOT, "examples/scenes/heist.ron");

let bench;
/** When a guard of the heist first sees the thief: who, at which tick and time, and in place of what. */
let sighting;

before(async () => {
  bench = await Bench.start();
  const run = JSON.parse(bench.exits(0, "sim", HEIST, "--json", "--record", "traces", "--view", "heist.html"));
  const aim = run.events.find((event) => event.detail === "Aim");
  const earlier = run.events.findLast((event) => event.actor === aim.actor && event.kind === "state" && event.time < aim.time);
  const tick = Math.round((aim.time / run.events.at(-1).time) * run.ticks);
  const time = `${aim.time.toFixed(2).replace(/0$/, "")} s`;
  sighting = { actor: aim.actor, tick, time, branch: earlier.detail.toLowerCase(), ticks: run.ticks };
  sighting.address = `#agent=${aim.actor}&tick=${tick}`;
});

after(() => bench.stop());

test("a halted branch says which key opened which branch, with a sign beside the colour", () =>
  bench.visit("heist.html", sighting.address, async (page) => {
    await branch(page, sighting.branch).click();
    assert.equal(await text(page, "#why"), `halted at ${sighting.time}: sees_player became true, which opened engage`);
    assert.equal(await branch(page, sighting.branch).locator(".sign").textContent(), "■");
    assert.equal(await branch(page, "engage").locator(".sign").textContent(), "►");
    await page.keyboard.press("ArrowRight");
    assert.equal(await text(page, "#why"), "not running: engage has priority");
    await page.locator(".node", { hasText: "count(Sound)" }).first().click();
    assert.equal(await text(page, "#why"), "not running: engage has priority");
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowRight");
    assert.equal(await text(page, "#why"), "not running: noise is unset");
  }));

test("a node shows its source and its arguments' values, and whether it was ever reached", () =>
  bench.visit("heist.html", sighting.address, async (page) => {
    await page.locator(".node", { hasText: "Waitaim_time" }).click();
    assert.equal(await text(page, "#arguments"), "secondsaim_time = 1.0");
    assert.equal(await text(page, "#source mark"), 'Wait("aim_time")');
    await page.keyboard.press("Home");
    assert.match(await text(page, "#history"), /not been reached since 0\.0 s/);
  }));

test("a key is marked when it changes, and a click goes to that change and names the writer", () =>
  bench.visit("heist.html", sighting.address, async (page) => {
    assert.match(await key(page, "sees_player").getAttribute("class"), /changed/);
    await page.keyboard.press("ArrowRight");
    await drawn(page);
    assert.doesNotMatch(await key(page, "sees_player").getAttribute("class"), /changed/);
    await key(page, "sees_player").click();
    assert.equal(await tickOf(page), sighting.tick);
    assert.equal(await text(page, "#writer"), `sees_player (Bool) changed from false to true at ${sighting.time}. The game wrote it.`);
    await key(page, "state").click();
    await drawn(page);
    await page.locator("#writer button").click();
    assert.equal(await text(page, "#source mark"), 'Set("state", "Aim")');
    await key(page, "state").click();
    assert.ok((await tickOf(page)) < sighting.tick);
  }));

test("a key's history tells only changes from one tick to the next as such", async () => {
  bench.exits(0, "sim", join(ROOT, "examples/scenes/zombies.ron"), "--seconds", "27", "--view", "zombies.html");
  await bench.visit("zombies.html", "#agent=zombie-4&tick=520", async (page) => {
    assert.match(await text(page, "#why"), /^not running: the tree has not run since the game reset the agent at 21\.55 s$/);
    await key(page, "walk_speed").click();
    assert.equal(await text(page, "#writer"), "walk_speed (Float) has been 2.0 since 0.0 s, where its record begins.");
  });
  const writes = 'Set("n", 5), Set("n", 9), Wait(0.5), Set("n", 1), Set("n", 9)';
  bench.write("count.ron", `Tree(blackboard: {"n": Int}, root: Sequence([${writes}, Idle]))`);
  bench.write("counter.ron", 'Scene(seconds: 1, actors: [Bot("count.ron", (0, 0, 0))])');
  bench.exits(0, "sim", "counter.ron", "--view", "count.html");
  await bench.visit("count.html", "#tick=20", async (page) => {
    await key(page, "n").click();
    assert.match(await text(page, "#writer"), /was 1 within the tick at 0\.55 s, and went back to 9\./);
    assert.doesNotMatch(await key(page, "n").getAttribute("class"), /changed/);
    await key(page, "n").click();
    assert.match(await text(page, "#writer"), /changed from 0 to 9 at 0\.05 s, by way of 5\./);
  });
});

test("dragging on the timeline scrubs, picks the lane, redraws the level and keeps the address", () =>
  bench.visit("heist.html", sighting.address, async (page) => {
    const [level, box] = [await picture(page, "#level"), await page.locator("#timeline").boundingBox()];
    const second = await page.locator("#agent option").nth(1).textContent();
    await page.mouse.move(box.x + 200, box.y + 50);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width * 0.8, box.y + 50, { steps: 20 });
    await page.mouse.up();
    await showsAgent(page, second);
    const tick = await tickOf(page);
    assert.ok(Math.abs(tick / sighting.ticks - 0.79) < 0.03, `tick ${tick}`);
    assert.notEqual(await picture(page, "#level"), level);
    await page.waitForURL((url) => url.hash === `#agent=${second}&tick=${tick}`);
    await page.reload();
    await showsAgent(page, second);
    assert.equal(await tickOf(page), tick);
  }));

test("the keys and the buttons step, go to the next change, play and pause", () =>
  bench.visit("heist.html", sighting.address, async (page) => {
    await page.keyboard.press("Shift+ArrowLeft");
    assert.ok((await tickOf(page)) < sighting.tick - 1);
    await page.click("#next-change");
    await page.click("#step-back");
    assert.equal(await tickOf(page), sighting.tick - 1);
    await page.keyboard.press("Space");
    await page.waitForFunction((tick) => document.querySelector("#timeline").ariaValueNow > tick + 3, sighting.tick);
    await page.click("#play");
    const paused = await tickOf(page);
    await page.waitForTimeout(200);
    assert.equal(await tickOf(page), paused);
    for (const press of "+++++") await page.keyboard.press(press);
    await page.keyboard.press("Space");
    await page.waitForFunction((last) => Number(document.querySelector("#timeline").ariaValueNow) === last, sighting.ticks);
    assert.equal(await text(page, "#play"), "Play");
  }));

test("a click on an actor follows it", () => {
  bench.write("square.xml", '<Logic><Floor points="0 0, 20 0, 20 20, 0 20"/></Logic>');
  bench.write("idle.ron", "Tree(root: Idle)");
  const bots = 'Bot(name: "edge", tree: "idle.ron", at: (2, 0, 2)), Bot(name: "middle", tree: "idle.ron", at: (10, 0, 10))';
  bench.write("pair.ron", `Scene(map: "square.xml", actors: [${bots}])`);
  bench.exits(0, "sim", "pair.ron", "--seconds", "1", "--view", "pair.html");
  return bench.visit("pair.html", "", async (page) => {
    await showsAgent(page, "edge");
    await page.click("#level");
    await showsAgent(page, "middle");
  });
});

test("the page of a trace and `replay --explain` give the same sentence", async () => {
  const trace = `traces/${sighting.actor}.trace.ron`;
  const explained = bench.exits(0, "replay", trace, "--explain").replaceAll("`", "");
  bench.exits(0, "view", "traces", "--map", join(ROOT, "maps", /map: ".*\/(.*)"/.exec(readFileSync(HEIST, "utf8"))[1]), "-o", "traces.html");
  await bench.visit("traces.html", sighting.address, async (page) => {
    await branch(page, sighting.branch).click();
    assert.ok(explained.includes(`: ${sighting.branch} ${await text(page, "#why")}\n`));
  });
});

test("a failed test opens at its tick with what was expected", () => {
  bench.write("dog.ron", 'Tree(blackboard: {"cat": Bool}, root: Priority([When("cat", Wait(1)), Idle]))');
  bench.write("dog.test.ron", 'Tests(tree: "dog.ron", cases: {"barks": Case(steps: [Tick(7), Expect("cat")])})');
  bench.exits(1, "test", "dog.test.ron", "--view", "failed.html");
  return bench.visit("failed.html", "", async (page) => {
    assert.equal(await tickOf(page), 7);
    assert.match(await text(page, "#fault"), /dog\.test\.ron:1: barks\s+expected: .*cat/);
  });
});

test("a scene opens on the actor and the tick of its earliest broken expectation", () => {
  bench.write("cook.ron", 'Tree(blackboard: {"done": Bool, "time": Float}, root: Sequence([Wait("time"), Set("done", true), Idle]))');
  const cook = (name, time) => `Bot("cook.ron", (${time}, 0, 0), "${name}", {"time": ${time}})`;
  const expect = 'Always("slow", "!done"), Always("quick", "!done")';
  bench.write("kitchen.ron", `Scene(seconds: 3, actors: [${cook("slow", 2)}, ${cook("quick", 1)}], expect: [${expect}])`);
  bench.exits(1, "sim", "kitchen.ron", "--view", "kitchen.html");
  return bench.visit("kitchen.html", "", async (page) => {
    await showsAgent(page, "quick");
    assert.equal(await tickOf(page), 21);
    assert.match(await text(page, "#fault"), /kitchen\.ron:1: Always\("quick".*quick: false, with done = true/s);
    await page.selectOption("#agent", { label: "slow" });
    await page.waitForFunction(() => document.querySelector("#tick").textContent === "tick 41");
  });
});

test("a diverged replay opens on the node that differs, which has not failed", () => {
  const tree = (first) => `Tree(root: Sequence([Wait(0.2), Parallel([Idle, Selector([${first}((9, 0, 9)), Idle]), Idle])]))`;
  bench.write("smith.ron", tree("MoveTo"));
  bench.write("town.ron", 'Scene(seconds: 1, actors: [Bot("smith.ron", (1, 0, 1))])');
  bench.exits(0, "sim", "town.ron", "--record", "town");
  bench.write("smith.ron", tree("FaceTowards"));
  bench.exits(1, "replay", "town", "--view", "diverged.html");
  return bench.visit("diverged.html", "", async (page) => {
    assert.equal(await tickOf(page), 5);
    assert.match(await text(page, '.node.started[aria-selected="true"]'), /FaceTowards/);
    assert.equal(await page.locator(".node.failed").count(), 0);
    await page.keyboard.press("ArrowDown");
    assert.equal(await text(page, "#why"), "not running: the replay diverged here, and goes no further");
    await page.click("#fault");
    assert.match(await text(page, "#node-name"), /FaceTowards/);
  });
});

test("in a tree of 300 nodes the running leaf stays in view, and the rest folds and unfolds", () => {
  bench.write("villager.ron", VILLAGER);
  bench.write("village.ron", VILLAGE);
  bench.exits(0, "sim", "village.ron", "--seconds", "30", "--view", "village.html");
  return bench.visit("village.html", "", async (page) => {
    const panel = await page.locator("#tree").boundingBox();
    for (let change = 0; change < 40; change++) {
      await page.keyboard.press("Shift+ArrowRight");
      await drawn(page);
      const leaf = await page.locator('.node[aria-selected="true"]').boundingBox();
      assert.ok(leaf.x >= panel.x && leaf.x + leaf.width <= panel.x + panel.width && leaf.height >= 15);
      assert.ok(leaf.y >= panel.y && leaf.y + leaf.height <= panel.y + panel.height);
    }
    const count = () => drawn(page).then(() => page.locator(".node").count());
    const folded = await count();
    assert.ok(folded < 80);
    await page.locator('.node.started[aria-expanded="true"] .fold').last().click();
    assert.ok((await count()) < folded);
    await page.click("#tree-unfold");
    assert.ok((await count()) >= 300);

    const sheet = () => drawn(page).then(() => page.locator("#tree-sheet").evaluate((it) => new DOMMatrix(it.style.transform).toJSON()));
    const start = await sheet();
    await page.mouse.move(panel.x + 200, panel.y + 200);
    await page.mouse.down();
    await page.mouse.move(panel.x + 260, panel.y + 200, { steps: 3 });
    await page.mouse.up();
    assert.equal((await sheet()).e, start.e + 60);
    await page.mouse.wheel(0, 100);
    await page.waitForFunction((scale) => new DOMMatrix(document.querySelector("#tree-sheet").style.transform).a < scale, start.a);
  });
});

test("of a node with thousands of children, the page holds only those in view", () => {
  bench.write("long.ron", `Tree(root: Sequence([${Array.from({ length: 3000 }, (_, step) => `Wait(0.1, "0 * ${step}")`)}]))`);
  bench.write("queue.ron", 'Scene(actors: [Bot(tree: "long.ron", at: (0, 0, 0))])');
  bench.exits(0, "sim", "queue.ron", "--seconds", "10", "--view", "long.html");
  return bench.visit("long.html", "", async (page) => {
    await page.keyboard.press("End");
    assert.match(await text(page, ".node.leaf.started"), /0 \* 99$/);
    assert.ok((await page.locator(".node").count()) < 60);
  });
});

test("a tree alone and a map alone show only their own panels", async () => {
  const visible = (page) => Promise.all(["#level", "#tree", "#timeline"].map((id) => page.isVisible(id)));
  bench.exits(0, "view", join(ROOT, "trees/zombie.ron"), "-o", "tree.html");
  await bench.visit("tree.html", "", async (page) => {
    assert.deepEqual(await visible(page), [false, true, false]);
    await page.keyboard.press("ArrowDown");
    assert.match(await text(page, "#source mark"), /^Switch\(/);
  });
  bench.write("point.xml", '<Logic><Rebirth pos="1 0 1"/></Logic>');
  bench.exits(0, "view", "point.xml", "-o", "map.html");
  await bench.visit("map.html", "", async (page) => {
    assert.deepEqual(await visible(page), [true, false, false]);
    const isDrawn = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    assert.ok(await page.locator("#level").evaluate(isDrawn));
  });
});

test("markup in names and values stays text", () => {
  const odd = "</script><!--<b id=made>@@script@@ & é";
  const quoted = JSON.stringify(odd);
  bench.write("odd.ron", `Tree(blackboard: {"word": Text(${quoted})}, root: Branch(${quoted}), branches: {${quoted}: Sequence([Emit(${quoted}), Idle])})`);
  bench.write("odd.xml", `<Logic><Track name="&lt;/script>"><Waypoint pos="1 0 1"/></Track></Logic>`);
  bench.write("<i>.ron", `Scene(map: "odd.xml", actors: [Bot(name: ${quoted}, tree: "odd.ron", at: (0, 0, 0))])`);
  bench.exits(0, "sim", "<i>.ron", "--seconds", "1", "--view", "odd.html");
  return bench.visit("odd.html", "", async (page) => {
    assert.equal(await text(page, ".label"), odd);
    assert.equal(await text(page, "#agent"), odd);
    assert.equal(await text(page, ".key .value"), quoted);
    assert.match(await text(page, "#title"), /^<i>\.ron/);
    assert.equal(await page.locator("#made").count(), 0);
  });
});

test("a match and a crowd are drawn at every stage", async () => {
  for (const [scene, seconds] of [["ctf", "25"], ["horde", "1"]]) {
    bench.exits(0, "sim", join(ROOT, `examples/scenes/${scene}.ron`), "--seconds", seconds, "--view", `${scene}.html`);
    await bench.visit(`${scene}.html`, "", async (page) => {
      const [box, pictures] = [await page.locator("#timeline").boundingBox(), new Set()];
      for (let stage = 0; stage < 8; stage++) {
        await page.mouse.click(box.x + 200 + stage * 140, box.y + 28 + stage * 20);
        pictures.add(await picture(page, "#level"));
      }
      assert.equal(pictures.size, 8);
    });
  }
});

test("the page's policy refuses a request, and these tests notice that and a damaged page", async () => {
  const { page, faults } = await bench.open("heist.html");
  const isLoaded = (url) => new Promise((done) => Object.assign(new Image(), { onload: () => done(true), onerror: () => done(false), src: url }));
  bench.write("own.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');
  assert.equal(await page.evaluate(isLoaded, "own.svg"), false);
  assert.match(faults.join(), /Content Security Policy/);
  await page.close();

  bench.write("damaged.html", readFileSync(bench.path("heist.html"), "utf8").replace('"bands":"', '"bands":"AAAA'));
  await assert.rejects(bench.visit("damaged.html", "", () => {}));
});
