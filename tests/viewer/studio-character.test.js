// The studio as a whole: a new character by keyboard alone, and the page on a small screen.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Bench } from "./browser.js";
import { Studio, keys, node, save, selects } from "./studio.js";

const SMALL = { width: 1024, height: 640 };
const DOG = `Tree(
    blackboard: {
        "sees_cat": Bool,
        "bone": Vec3(9, 0, 9),
    },

    root: Priority([
        // A cat comes before anything.
        When("sees_cat", Forever(Emit("bark"))),
        When("has(bone)", Sequence([
            MoveTo("bone"),
            Clear("bone"),
        ])),
        Idle,
    ]),
)
`;

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

async function tabTo(page, selector) {
  for (let presses = 0; !(await page.evaluate((it) => document.activeElement.matches(it), selector)); presses++) {
    assert.ok(presses < 60, `Tab does not reach ${selector}`);
    await keys(page, "Tab");
  }
}

test("a new character with a level, a test and a scene is made by keyboard alone", () =>
  Studio.visit(bench, {}, "", async (page, studio) => {
    const type = (text) => keys(page, ...[...text].map((it) => ({ "\n": "Enter", "\t": "Tab" })[it] ?? it));
    const create = async (kind, name) => {
      await keys(page, "Alt+n");
      await tabTo(page, "dialog select");
      await type(kind);
      await tabTo(page, "dialog input");
      await type(`${name}\n`);
    };
    await page.locator("#files .row").first().waitFor();
    await create("Tree", "dog");
    await selects(page, "Idle");
    await type("ksees_cat\n");
    await type("kbone\tVec3\t\t9, 0, 9\n");
    await type("rprior\n");
    await keys(page, "ArrowRight");
    await type("pwhen\nsees_cat\nnforever\nnemit\nbark\n");
    await keys(page, "ArrowUp", "ArrowUp", "Enter");
    await tabTo(page, "textarea.comment");
    await type("A cat comes before anything.");
    await keys(page, "Escape", "Shift+N");
    await type("when\nhas(bone)\nnseq\nnmoveto\nbone\nnclear\nbone\n");
    await save(page);
    assert.equal(studio.read("trees/dog.ron"), DOG);

    await create("Tests", "");
    await keys(page, ...Array(5).fill("ArrowDown"), "End");
    await type('\nExpectCalls(["start MoveTo"]),');
    await create("Level", "garden");
    await create("Scene", "walk");
    await save(page);
    assert.match(studio.read("walk.ron"), /map: "maps\/garden.xml"[^]*tree: "trees\/dog.ron"/);
    for (const words of [["check"], ["fmt", "--check"]]) bench.exits(0, ...words, studio.folder);
    assert.match(studio.read("trees/dog.test.ron"), /start MoveTo/);
    bench.exits(0, "test", studio.path("trees/dog.test.ron"));
    bench.exits(0, "sim", studio.path("walk.ron"), "--seconds", "2");
  }, { starter: true, viewport: SMALL }));

/** Runs in the page: the texts whose contrast with what is behind them is under 4.5. */
function faintTexts() {
  const paint = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) Object.assign(paint, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...paint.getImageData(0, 0, 1, 1).data].map((it) => (it / 255 <= 0.04045 ? it / 255 / 12.92 : ((it / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (it) => (it ? [...behind(it.parentElement), getComputedStyle(it).backgroundColor] : []);
  const hasText = (it) => it.checkVisibility() && !it.closest('[aria-disabled="true"]') && [...it.childNodes].some((child) => child.data?.trim());
  return [...document.querySelectorAll("body *")].filter(hasText).filter((it) => {
    const [back, front] = [luminance(behind(it)), luminance([getComputedStyle(it).color])];
    return Math.max(back / front, front / back) < 4.5;
  }).map((it) => it.outerHTML);
}

for (const colorScheme of ["light", "dark"]) {
  test(`at 1024×640 in ${colorScheme}, every control is in view and every text can be read`, () =>
    Studio.visit(bench, {}, "trees/guard.ron", async (page) => {
      await node(page, "When sees_player").dblclick();
      await keys(page, ..."nothing", "Escape");
      await page.locator(".node.error").waitFor();
      assert.equal(await page.getAttribute("html", "data-theme"), colorScheme);
      const clipped = await page.locator("header button, .bar button, .bar input, .corner button").evaluateAll((all) => all.filter((it) => {
        const { left, right, top, bottom } = it.getBoundingClientRect();
        return it.checkVisibility() && ![left + 3, right - 3].every((x) => it.contains(document.elementFromPoint(x, (top + bottom) / 2)));
      }).map((it) => it.outerHTML));
      assert.deepEqual(clipped, []);
      assert.deepEqual(await page.evaluate(faintTexts), []);
      await keys(page, "Control+e");
      await page.locator(".colour-key").first().waitFor();
      assert.deepEqual(await page.evaluate(faintTexts), []);
      await page.locator("h1").evaluate((it) => (it.style.color = "var(--line)"));
      assert.equal((await page.evaluate(faintTexts)).length, 1);
    }, { starter: true, viewport: SMALL, colorScheme }));
}
