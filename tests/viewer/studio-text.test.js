// The studio's text editor.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Source } from "../../crates/tools/src/studio/page/text/source.js";
import { Bench } from "./browser.js";
import { Studio, cursorAfter, save, showsText } from "./studio.js";

const DOG = 'Tree(blackboard: {"hunger": Int}, root: Check("hunger > 0"))\n';
const TESTS = '// é😀\nTests(\n    tree: "dog.ron",\n    cases: {\n        "eats": Case(steps: [Set("hunger", 1), Expect("true")]),\n    },\n)\n';
const FILES = { "dog.ron": DOG, "dog.test.ron": TESTS };

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

test("every index of the shown text has its byte in the file, and back", () => {
  const text = "\ufeffa\r\né😀\r€\nz";
  const source = new Source(text);
  assert.equal(source.shown, "a\né😀\n€\nz");
  for (const letter of ["a", "é", "😀", "€", "z"]) {
    const [index, byte] = [source.shown.indexOf(letter), Buffer.from(text).indexOf(letter)];
    assert.deepEqual([source.bytes[index], source.index(byte)], [byte, index]);
  }
  assert.equal(source.edited("a\né😀\n€\nz\n"), `${text}\r\n`);
});

test("it completes steps and keys, and closes brackets", () =>
  Studio.visit(bench, FILES, "dog.test.ron", async (page, studio) => {
    await cursorAfter(page, ", 1)");
    await page.keyboard.type(', Expect("hun');
    await page.locator('.suggestions [aria-selected="true"]', { hasText: "hunger" }).waitFor();
    await page.keyboard.press("Enter");
    await page.keyboard.type(' == 1")');
    await save(page);
    assert.equal(studio.read("dog.test.ron"), TESTS.replace(", 1)", ', 1), Expect("hunger == 1")'));
  }));

test("a mistake is marked as it is typed, and has a fix", () =>
  Studio.visit(bench, FILES, "dog.test.ron", async (page) => {
    await cursorAfter(page, "hunger");
    await page.keyboard.type("r");
    await page.locator(".lines .error:not(.remark)", { hasText: "hungerr" }).waitFor();
    await page.keyboard.press("Control+.");
    await page.locator(".picker").getByText("Write hunger").click();
    await showsText(page, TESTS);
  }));

test("a file with a syntax error opens at the place", () =>
  Studio.visit(bench, { ...FILES, "dog.test.ron": "\n".repeat(200) + TESTS.replace('.ron",', '.ron"') }, "dog.test.ron", async (page) => {
    assert.match(await page.locator(".numbers .error").first().textContent(), /^20[34]$/);
  }));

test("a rename changes every file, and one undo takes it all back", () =>
  Studio.visit(bench, FILES, "dog.test.ron", async (page, studio) => {
    await cursorAfter(page, "hun");
    await page.keyboard.press("F2");
    await page.getByLabel("New name").fill("self");
    await page.keyboard.press("Enter");
    await page.locator(".refusal:not(:empty)").waitFor();
    await page.getByLabel("New name").fill("appetite");
    await page.keyboard.press("Enter");
    await page.locator("dialog").waitFor({ state: "detached" });
    await save(page);
    for (const [name, text] of Object.entries(FILES)) assert.equal(studio.read(name), text.replaceAll("hunger", "appetite"));
    await page.keyboard.press("Control+z");
    await save(page);
    for (const [name, text] of Object.entries(FILES)) assert.equal(studio.read(name), text);
  }));

test("each kind of new file passes the check and is formatted", () =>
  Studio.visit(bench, {}, "", async (page, studio) => {
    for (const [kind, name] of [["tree", "ai/dog.ron"], ["map", "maps/pen.xml"], ["tests", "tests/dog.test.ron"], ["scene", "walk.ron"], ["tasks", "tasks.ron"]]) {
      await page.keyboard.press("Alt+n");
      await page.getByLabel("Kind").selectOption(kind);
      await page.locator("dialog input").fill(name);
      await page.keyboard.press("Enter");
      await page.locator(`#files [title="${name}"][aria-current="true"]`).waitFor();
    }
    assert.match(studio.read("tests/dog.test.ron"), /tree: "..\/ai\/dog.ron"/);
    assert.match(studio.read("walk.ron"), /map: "maps\/pen.xml"/);
    for (const words of [["check"], ["test"], ["fmt", "--check"]]) bench.exits(0, ...words, studio.folder);
  }));
