// The page by keyboard, by address, and for ordinary eyes.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, ROOT, drawn, key, picture, showsAgent, text, tickOf } from "./browser.js";

const AIMING = "#agent=keeper&tick=408";

let bench;

before(async () => {
  bench = await Bench.start();
  for (const scene of ["heist", "zombies"]) {
    bench.exits(0, "sim", join(ROOT, `examples/scenes/${scene}.ron`), "--seconds", "33", "--view", `${scene}.html`);
  }
});

after(() => bench.stop());

const hasFocus = (page, selector) => page.evaluate((it) => document.activeElement.matches(it), selector);
const selected = async (page) => Number(await drawn(page).then(() => page.getAttribute('.node[aria-selected="true"]', "data-node")));

async function tabTo(page, selector) {
  for (let presses = 0; !(await hasFocus(page, selector)); presses++) {
    assert.ok(presses < 120, `Tab does not reach ${selector}`);
    await page.keyboard.press("Tab");
  }
}

test("Tab reaches every control and panel, and each shows that it has the focus", () =>
  bench.visit("heist.html", AIMING, async (page) => {
    const unreached = await page.evaluateHandle(() => {
      const all = document.querySelectorAll("button, select, canvas, #tree, .scroll");
      return new Set([...all].filter((it) => it.checkVisibility()));
    });
    const count = await unreached.evaluate((all) => all.size);
    assert.ok(count > 30);
    for (let presses = 0; presses < count + 3; presses++) {
      await page.keyboard.press("Tab");
      await unreached.evaluate((all) => getComputedStyle(document.activeElement).outlineStyle !== "none" && all.delete(document.activeElement));
    }
    assert.deepEqual(await unreached.evaluate((all) => [...all].map((it) => it.outerHTML.slice(0, 60))), []);
  }));

test("the keyboard pans and zooms the level, the tree and the timeline, and shows what hovering does", () =>
  bench.visit("heist.html", AIMING, async (page) => {
    const transform = () => drawn(page).then(() => page.locator("#tree-sheet").evaluate((it) => it.style.transform));
    for (const [panel, look, tip] of [
      ["#level", () => picture(page, "#level"), /keeper · Aim[^]*health/],
      ["#tree", transform],
      ["#timeline", () => picture(page, "#timeline"), /keeper at 20\.4 s +Aim/],
    ]) {
      await tabTo(page, panel);
      if (tip) assert.match(await text(page, "#tip:visible"), tip);
      const looks = new Set([await look()]);
      for (const press of "iido") looks.add(await page.keyboard.press(press).then(look));
      assert.equal(looks.size, 5, panel);
    }
  }));

test("Space presses the button that has the focus, and the focus stays near a line that it follows", () =>
  bench.visit("heist.html", AIMING, async (page) => {
    await tabTo(page, "#step");
    await page.keyboard.press("Space");
    assert.deepEqual([await tickOf(page), await text(page, "#play")], [409, "Play"]);
    await tabTo(page, "#history button:last-child");
    await page.keyboard.press("Enter");
    assert.ok((await tickOf(page)) < 409);
    assert.ok(await hasFocus(page, "#why-column .scroll"));
  }));

test("the arrows scroll a text that has the focus, and Tab skips what an enlarged panel covers", () =>
  bench.visit("heist.html", `${AIMING}&node=0`, async (page) => {
    await tabTo(page, "#source-column .scroll");
    await page.keyboard.press("ArrowDown");
    await page.waitForFunction(() => document.activeElement.scrollTop > 0);
    assert.equal(await selected(page), 0);
    await tabTo(page, "#level-panel .enlarge");
    for (const press of ["Enter", "Tab", "Tab"]) await page.keyboard.press(press);
    assert.ok(await hasFocus(page, "#timeline"));
  }));

test("the address follows the agent, the tick and the node, also during play, and opens there", () =>
  bench.visit("heist.html", AIMING, async (page) => {
    await page.keyboard.press("PageUp");
    await page.waitForURL((url) => !url.hash.includes("keeper"));
    for (const press of ["ArrowRight", "ArrowUp"]) await page.keyboard.press(press);
    const [agent, node] = [await page.inputValue("#agent"), await selected(page)];
    await page.waitForURL((url) => url.hash === `#agent=${agent}&tick=409&node=${node}`);
    await page.reload();
    await showsAgent(page, agent);
    assert.deepEqual([await tickOf(page), await selected(page)], [409, node]);

    await page.keyboard.press("Space");
    await page.waitForURL((url) => !url.hash.includes("tick=409"));
    assert.equal(await text(page, "#play"), "Pause");
    await page.evaluate(() => (location.hash = "#agent=keeper&tick=7&node=3"));
    await showsAgent(page, "keeper");
    assert.deepEqual([await tickOf(page), await selected(page)], [7, 3]);
  }));

test("an agent, a tick or a node that the view lacks is said plainly", async () => {
  for (const [address, said] of [
    ["#agent=%3Cb%3Ekeper&tick=5&node=3", /^This view has no agent named “<b>keper”\. It shows \w+\.$/],
    ["#agent=keeper&tick=99999", /^This view has no tick 99999\. It shows tick 660\.$/],
    ["#agent=keeper&node=x", /^This agent's tree has no node x\.$/],
  ]) {
    await bench.visit("heist.html", address, async (page) => {
      assert.match(await text(page, "#wrong-address:visible"), said);
      await page.selectOption("#agent", "thief");
      await page.locator("#wrong-address").waitFor({ state: "hidden" });
    });
  }
});

test("no text is smaller than 12 pixels, in the page or on a canvas", () =>
  bench.visit("zombies.html", "#agent=monk&tick=400", async (page) => {
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      globalThis.painted = [];
      CanvasRenderingContext2D.prototype.fillText = function (...all) {
        globalThis.painted.push([all[0], Number(/([\d.]+)px/.exec(this.font)[1])]);
        fillText.apply(this, all);
      };
    });
    await page.setViewportSize({ width: 1100, height: 700 });
    await key(page, "state").click();
    await drawn(page);
    const { written, painted } = await page.evaluate(() => {
      const { a: scale } = new DOMMatrix(document.querySelector("#tree-sheet").style.transform);
      const size = (it) => Number.parseFloat(getComputedStyle(it).fontSize) * (it.closest("#tree-sheet") ? scale : 1);
      return { written: [...document.querySelectorAll("body *")].map((it) => [it.textContent.slice(0, 30), size(it)]), painted: globalThis.painted };
    });
    assert.ok(written.length > 100 && painted.length > 10);
    assert.deepEqual([...written, ...painted].filter(([, size]) => size < 12), []);
  }));
