// A debugger whose game is not up yet, restarts, refuses or falls silent, and a game whose debugger goes away.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { Bench } from "./browser.js";
import { FILES, TOKEN, debug, hold, isHeld, isRunning, passes, pick, shows, tickOf, write } from "./game.js";
import { Studio, keys, node, press } from "./studio.js";

let bench;
const servers = [];
before(async () => (bench = await Bench.start()));
after(() => (servers.forEach((it) => it.close()), bench.stop()));

/** Gives the address of a server of this test's. */
async function listen(serve) {
  const server = createServer((socket) => serve(socket.on("error", () => {}))).listen(0, "127.0.0.1");
  servers.push(server);
  await once(server, "listening");
  return `${TOKEN}@${server.address().port}`;
}

/** Stands between the studio and a game. It passes on the lines for which `passes` holds. */
function relay(game, passes) {
  return listen((studio) => {
    const own = connect(game.port, "127.0.0.1").on("error", () => {}).on("close", () => studio.destroy());
    studio.on("close", () => own.destroy()).pipe(own);
    createInterface(own).on("error", () => {}).on("line", (line) => passes(line, own) && studio.write(`${line}\n`));
  });
}

async function attach(page, address) {
  await keys(page, "Alt+g");
  await page.getByLabel("Its address").fill(address);
  await page.keyboard.press("Enter");
}

test("after a restart of the game, its agents and breakpoints are found again", () => debug(bench, async (page, _, game) => {
  await pick(page, "ann");
  await node(page, "Emit").click();
  await keys(page, "F9");
  await passes(page, 20);
  await game.stop();
  await shows(page, "#game-message", "The game has stopped. The studio keeps trying.");
  await keys(page, "Alt+y", "Home", "ArrowRight");
  await shows(page, "#game-clock", "Past: tick 1 ");
  await shows(page, ".node.queued", "guard");
  await game.start();
  await isRunning(page);
  await shows(page, "#game-clock", "Now");
  await write(page, "fear", "9");
  await shows(page, "#game-message", /ann · Emit.* starts/);
}));

test("a held game stays so while a page is reloaded, and goes on when the last page or the studio has gone", async () => {
  let heard;
  const hears = (pattern) => new Promise((resolve) => (heard = (line) => pattern.test(line) && resolve()));
  await debug(bench, async (page, studio, game) => {
    await pick(page, "ann");
    await page.getByLabel("Break when rounds changes").click();
    await isHeld(page);
    const tick = await tickOf(page);
    await page.reload();
    await isHeld(page);
    assert.equal(await tickOf(page), tick);
    // Well past the breakpoint's next hit.
    await Promise.all([hears({ test: (line) => Number(/^Status\(tick: (\d+)/.exec(line)?.[1]) > tick + 40 }), page.close()]);

    page = await studio.open();
    await isHeld(page);
    const last = await tickOf(page);
    await studio.stop();
    await studio.start("--attach", game.address);
    page = await studio.open();
    await isRunning(page);
    await pick(page, "ann");
    await passes(page, last);
  }, { addressOf: (game) => relay(game, (line) => (heard?.(line), true)) });
});

test("a gap is shown as a gap, and a trace is saved from one side of it", async () => {
  let [isLosing, rewatch] = [false, () => {}];
  const lossy = (line, game) => {
    const agent = /^Watching\(\(agent: (\d+)/.exec(line)?.[1];
    if (agent) [isLosing, rewatch] = [false, () => game.write(`Watch(id: 0, agent: ${agent})\n`)];
    return !isLosing || !/^\d/.test(line);
  };
  await debug(bench, async (page, studio) => {
    await pick(page, "ann");
    await passes(page, (await tickOf(page)) + 20);
    isLosing = true;
    await passes(page, (await tickOf(page)) + 20);
    rewatch();
    await shows(page, "#happened", /ticks \d+ to \d+ are missing/);
    await passes(page, (await tickOf(page)) + 20);
    await hold(page);
    await page.locator("#happened p", { hasText: "are missing" }).click();
    await shows(page, "#game-clock", "Past");
    const first = await tickOf(page);
    await keys(page, "Alt+y", "ArrowLeft");
    await shows(page, ".agent .nothing", `There is no record of tick ${first - 1}.`);
    assert.equal(await page.locator(".node.started").count(), 0);
    await keys(page, "End");
    await press(page, "Save trace…");
    await shows(page, "dialog", `from tick ${first} `);
    await page.getByLabel("File", { exact: true }).fill("ann.trace.ron");
    await press(page, "Save the trace");
    await shows(page, "#toast", "saved");
    bench.exits(0, "replay", studio.path("ann.trace.ron"));
    // With `--record` the game has no flight recorder, whose past would fill the gap.
  }, { words: ["--record", "traces"], addressOf: (game) => relay(game, lossy) });
});

test("a game that was watched, held, stepped and sent nonsense ends as it would have alone", async () => {
  let link;
  const stranger = (game, line) => {
    const socket = connect(game.port, "127.0.0.1");
    socket.write(line);
    return text(socket);
  };
  await debug(bench, async (page, studio, game) => {
    await pick(page, "ann");
    await page.getByLabel("Break when rounds changes").click();
    await isHeld(page);
    // The breakpoint holds the short run soon after it has begun.
    await game.stop();
    await shows(page, "#game-message", "The game has stopped.");
    studio.write("scene.ron", FILES["scene.ron"].replace("3600", "12"));
    await game.start();
    await isHeld(page);
    const tick = await tickOf(page);

    assert.match(await stranger(game, "<b>nonsense</b>\n"), /a line is malformed/);
    assert.match(await stranger(game, "x".repeat(2000)), /limit/);
    await keys(page, "F10");
    await shows(page, "#game-clock", `tick ${tick + 1} `);
    await isHeld(page);

    // The studio's own connection is closed, so the game goes on until the studio is back.
    link.write("Step(\n");
    await passes(page, tick + 1);
    await isHeld(page);
    await studio.stop();
    const alone = bench.exits(0, "sim", studio.path("scene.ron"));
    assert.match(alone, /hash \w+/);
    assert.equal(await game.report, alone);
  }, { addressOf: (game) => relay(game, (_, own) => (link = own)) });
});

test("a wrong token is refused, and a game that is not up yet is waited for", () => debug(bench, async (page, _, game) => {
  await shows(page, "#game-message", "The game refuses: the token is wrong");
  await game.stop();
  await attach(page, game.address);
  await shows(page, "#game-message", `No game listens at 127.0.0.1:${game.port} yet`);
  await game.start();
  await pick(page, "ann");
}, { addressOf: (game) => `another-token@${game.port}` }));

test("a bad address, and whatever else answers at one, get a clear message", () => Studio.visit(bench, FILES, "sentry.ron", async (page, studio) => {
  bench.exits(2, "studio", studio.folder, "--attach", `${TOKEN}@99999`);
  await attach(page, `${TOKEN}@port`);
  await shows(page, "dialog .refusal", "port is no address of a debug port");
  await press(page, "Cancel");
  for (const [answer, message] of [
    ["HTTP/1.1 400 Bad Request\r\n", "is not a game's debug port"],
    ["Welcome(version: 99)\n", "speaks version 99 of the protocol"],
    ["x".repeat(100_000), "is not a game's debug port"],
    ["Welcome(version: 1)\n<b>nonsense</b>\n", "has sent a malformed line"],
    ["", "does not answer"],
  ]) {
    await attach(page, await listen((socket) => socket.resume().write(answer)));
    await shows(page, "#game-message", message);
  }
}));
