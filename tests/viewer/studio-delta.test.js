// The nodes that a page puts together from the changes that it is sent are those of the file.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Bench } from "./browser.js";
import { Studio } from "./studio.js";

const group = (at) => `        // Group ${at}.\n        When("hp > ${at}", Sequence([Wait(${at}), Branch("rest"), Race([Idle, Yield])])),\n`;
const TREE = `Tree(\n    blackboard: {"hp": Int},\n    root: Selector([\n${Array.from({ length: 12 }, (_, at) => group(at)).join("")}    ]),\n    branches: {"rest": Wait(1)},\n)\n`;

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

/** Runs in the page. Gives, for each edit, the patched nodes, the whole ones, and how many were sent. */
async function editAtRandom() {
  const [{ Connection }, { patched }] = await Promise.all(["connection.js", "tree/delta.js"].map((it) => import(`./studio/page/${it}`)));
  const connection = new Connection();
  await new Promise((done) => (connection.on("hello", done), connection.start()));
  const path = "a.ron";
  await connection.ask("open", { path });
  let seed = 1;
  const any = (all) => all[(seed = (seed * 48271) % 2147483647) % all.length];
  const rounds = [];
  for (let old = await connection.ask("tree/describe", { path }); rounds.length < 80;) {
    const [node, other] = [any(old.nodes.slice(1)).id, any(old.nodes).id];
    const edit = rounds.length ? any([
      { op: "duplicate", nodes: [node] }, { op: "delete", nodes: [node] }, { op: "wrap", nodes: [node], name: "Invert" }, { op: "unwrap", node },
      { op: "move", nodes: [node], place: { before: other } }, { op: "set_comment", target: node, text: "é\nb" },
      { op: "set_argument", node, name: "seconds", value: `${seed}`, is_expression: true },
    ]) : { op: "add", ron: "Idle", place: { before: old.nodes[1].id } };
    const sent = await connection.ask("tree/edit", { path, version: old.version, known: old.number, edit }).catch(() => {});
    if (!sent) continue;
    const whole = await connection.ask("tree/describe", { path });
    rounds.push([patched(old.nodes, sent.nodes), whole.nodes, sent.nodes.filter((it) => it.id).length]);
    old = whole;
  }
  return JSON.stringify(rounds);
}

test("random edits give the same nodes as a whole description, and one that shifts every id sends only its own", () =>
  Studio.visit(bench, { "a.ron": TREE }, undefined, async (page) => {
    const rounds = JSON.parse(await page.evaluate(editAtRandom));
    for (const [patched, whole] of rounds) assert.deepEqual(patched, whole);
    assert.equal(rounds[0][2], 2);
  }));
