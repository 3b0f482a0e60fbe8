// Who the studio lets in, and which files it touches.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { after, before, test } from "node:test";
import { Bench } from "./browser.js";
import { Studio } from "./studio.js";

const TREE = "Tree(root: Idle)\n";
const SOCKET = { connection: "Upgrade", upgrade: "websocket", "sec-websocket-version": "13", "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==" };

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

function status(address, path, headers = {}) {
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port: new URL(address).port, path, headers, agent: false })
      .on("response", (response) => resolve(response.resume().statusCode))
      .on("upgrade", (response, socket) => (socket.destroy(), resolve(response.statusCode)))
      .on("error", reject)
      .end();
  });
}

/** Sends messages on a socket of its own, and gives each reply, or "closed". */
function send(page, messages) {
  return page.evaluate(async (all) => {
    const socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
    await new Promise((done) => (socket.onopen = done));
    const replies = [];
    for (const message of all) {
      socket.send(typeof message === "string" ? message : JSON.stringify({ id: 1, method: message[0], params: message[1] }));
      replies.push(await new Promise((done) => {
        socket.onmessage = ({ data }) => JSON.parse(data).id && done(JSON.parse(data));
        socket.onclose = () => done("closed");
      }));
    }
    return replies;
  }, messages);
}

test("a request needs the token, the studio's own host, and no other origin", () =>
  Studio.visit(bench, { "a.ron": TREE }, "", async (_, { address }) => {
    const { pathname: home, port, origin, hostname } = new URL(address);
    assert.equal(hostname, "127.0.0.1");
    assert.match(home, /^\/[0-9a-f]{32}\/$/);
    for (const [expected, path, headers] of [
      [200, home],
      [200, home, { host: `localhost:${port}` }],
      [307, home.slice(0, -1)],
      [101, `${home}socket`, { ...SOCKET, origin }],
      [403, "/"],
      [403, `/${"0".repeat(32)}/`],
      [403, `${home.slice(0, -2)}/`],
      [403, "/studio/page/main.js"],
      [403, "/socket", { ...SOCKET, origin }],
      [403, home, { host: `other.example:${port}` }],
      [403, home, { host: "127.0.0.1:1" }],
      [403, home, { origin: "null" }],
      [403, `${home}socket`, SOCKET],
      [403, `${home}socket`, { ...SOCKET, origin: "http://other.example" }],
      [403, `${home}socket`, { ...SOCKET, origin: "http://127.0.0.1:1" }],
      [404, `${home}a.ron`],
      [404, `${home}../a.ron`],
    ]) {
      assert.equal(await status(address, path, headers), expected, `${path} ${JSON.stringify(headers)}`);
    }
  }));

test("only the project's own kinds of file, inside its folder, are read or written", () => {
  const files = { "a.ron": 'Tree(root: Subtree("../outside.ron"))', "notes.txt": "private", "config.ron": "Config(volume: 3)", ".git/b.ron": TREE };
  return Studio.visit(bench, files, "a.ron", async (page, studio) => {
    await page.locator("#files .count").waitFor();
    assert.match((await send(page, [["open", { path: "config.ron" }]]))[0].error, /another program's file/);
    writeFileSync(studio.path("../outside.ron"), "Tree(root: Private)");
    symlinkSync(studio.path(".."), studio.path("up"));
    symlinkSync(studio.path("../outside.ron"), studio.path("link.ron"));
    symlinkSync(studio.path("../absent.ron"), studio.path("dangling.ron"));
    symlinkSync(studio.path("notes.txt"), studio.path("notes.ron"));
    symlinkSync(studio.path(".git"), studio.path("git"));
    const read = ["git/b.ron", "../outside.ron", studio.path("../outside.ron"), "up/outside.ron", "link.ron", "notes.txt", "notes.ron", "config.ron", ".git/b.ron", ""];
    const written = ["git/new.ron", "../new.ron", "up/new.ron", "dangling.ron", "new.sh", ".git/new.ron", "a.ron", "config.ron", "new.trace.ron"];
    const messages = [...read.map((path) => ["open", { path }]), ...written.map((path) => ["create", { path, kind: "tree" }])];
    (await send(page, messages)).forEach((reply, index) => assert.ok(reply.error, JSON.stringify(messages[index])));
    assert.deepEqual(readdirSync(studio.path("..")).sort(), ["game", "outside.ron"]);
    assert.equal(readFileSync(studio.path("config.ron"), "utf8"), files["config.ron"]);
    assert.ok(!existsSync(studio.path("new.sh")));

    await page.getByRole("button", { name: "Problems" }).click();
    await page.locator("#problems").getByText("outside the folder").waitFor();
    assert.deepEqual(await page.locator("#files .name").allTextContents(), ["a.ron"]);
  });
});

test("a malformed message ends only its own connection, and any offset is answered", () =>
  Studio.visit(bench, { "a.ron": "// é\nTree(root: Idle)" }, "a.ron", async (page) => {
    const [unknown, shapeless, closed] = await send(page, [["nothing", {}], ["change", { path: 3 }], "{"]);
    assert.match(unknown.error, /unknown request/);
    assert.match(shapeless.error, /malformed/);
    assert.equal(closed, "closed");
    const [{ result: { version } }] = await send(page, [["open", { path: "a.ron" }]]);
    const asked = ["complete", "hover", "signature", "definition"].flatMap((it) => [4, 1e9].map((offset) => [`text/${it}`, { path: "a.ron", version, offset }]));
    for (const reply of await send(page, asked)) assert.equal(reply.error, undefined);
  }));

test("a folder that is not there or has a studio already, or a port that is taken, is a clear error", () =>
  Studio.visit(bench, {}, "", async (_, { address, folder }) => {
    assert.equal(bench.exits(1, "studio", "nowhere", "--no-open"), "");
    assert.equal(bench.exits(1, "studio", folder, "--no-open"), "");
    assert.equal(bench.exits(1, "studio", new Studio(bench).folder, "--no-open", "--port", new URL(address).port), "");
  }));
