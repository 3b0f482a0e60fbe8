// Times editing a tree of 2,000 nodes, from the key to the frame that shows its result.
//
//   RONWOOD=target/release/ronwood node tests/viewer/measure-studio.js

import { Bench } from "./browser.js";
import { Studio, keys, node, selects } from "./studio.js";

const ROUNDS = 15;

const errand = (at) => `            When("hunger > ${at}", Sequence([MoveTo("bone"), Wait(${at + 1}), Set("hunger", ${at})])),\n`;
const group = (at) => `        Priority([\n${Array.from({ length: 10 }, (_, index) => errand(at * 10 + index)).join("")}        ]),\n`;
const TREE = `Tree(\n    blackboard: {"hunger": Int, "bone": Vec3},\n    root: Selector([\n${Array.from({ length: 40 }, (_, at) => group(at)).join("")}    ]),\n)\n`;

/** The median, in milliseconds, from a key until the server has answered and the tree is drawn. */
async function timed(page, pressed) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await page.evaluate(() => {
      window.timing = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        });
        observer.observe(document.querySelector(".tree-sheet > div"), { subtree: true, childList: true, attributeFilter: ["style", "aria-selected"] });
      }, { capture: true, once: true }));
    });
    await keys(page, pressed[round % pressed.length]);
    times.push(await page.evaluate(() => window.timing));
    await page.waitForTimeout(400);
  }
  return Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1]);
}

/** The mean time of a frame while the tree pans. */
function panning(page) {
  return page.evaluate(async () => {
    const start = performance.now();
    for (let frame = 0; frame < 60; frame++) {
      document.querySelector(".tree-surface").dispatchEvent(new KeyboardEvent("keydown", { key: frame < 30 ? "s" : "w" }));
      await new Promise(requestAnimationFrame);
    }
    return Math.round((performance.now() - start) / 60);
  });
}

const bench = await Bench.start();
await Studio.visit(bench, { "large.ron": TREE }, "large.ron", async (page) => {
  await selects(page, "Selector");
  const results = { opening: Math.round(await page.evaluate(() => performance.now())) };
  await keys(page, "Shift+U", "ArrowRight", "ArrowRight");
  results.selecting = await timed(page, ["ArrowDown"]);
  results.duplicating = await timed(page, ["Control+d"]);
  results.undoing = await timed(page, ["Control+z"]);
  await keys(page, "Home", "ArrowRight", "ArrowRight", "Enter", "End");
  await node(page, "When").waitFor();
  results.typing = await timed(page, ["1", "Backspace"]);
  await keys(page, "Escape");
  results.panning = await panning(page);
  await keys(page, "0");
  results["panning, zoomed out"] = await panning(page);
  console.table(results);
}).finally(() => bench.stop());
