// No edit is lost: not to the disk, another tab, a failed save, a reload or a stopped server.

import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { after, before, test } from "node:test";
import { Bench } from "./browser.js";
import { Studio, cursorAfter, holdMessages, press, save, showsText } from "./studio.js";

const TASKS = 'Tasks({\n    "Bark": Task(),\n\n\n\n    "Sit": Task(),\n})\n';
const MINE = TASKS.replace("Bark", "Barks");
const THEIRS = TASKS.replace("Sit", "Beg");

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

/** Opens a file, and makes an edit that the server has and the disk has not. */
const withEdit = (use) => Studio.visit(bench, { "tasks.ron": TASKS }, "tasks.ron", async (page, studio) => {
  await cursorAfter(page, "Bark");
  await page.keyboard.type("s");
  await page.waitForSelector('#undo[title*="Typing"]');
  await use(page, studio);
});

test("a file keeps its encoding and its line ends, and saving an undone edit changes no byte", async () => {
  const text = `// é😀\n${TASKS}`;
  const crlf = (it) => `\ufeff${it.replaceAll("\n", "\r\n")}`;
  const map = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!-- é Bark -->\n<Logic><Rebirth pos="1 0 1"/></Logic>\n';
  for (const [name, original, encode] of [
    ["tasks.ron", text, (it) => Buffer.from(crlf(it))],
    ["tasks.ron", text, (it) => Buffer.from(crlf(it), "utf16le")],
    ["tasks.ron", text, (it) => Buffer.from(it, "utf16le").swap16()],
    ["map.xml", map, (it) => Buffer.from(it, "latin1")],
  ]) {
    await Studio.visit(bench, { [name]: encode(original) }, name, async (page, studio) => {
      const written = statSync(studio.path(name)).mtimeMs;
      await page.keyboard.press("Control+s");
      if (await page.locator("#editor-switch button").count()) await press(page, "Text");
      await cursorAfter(page, "Bark");
      await page.keyboard.insertText("ü\n");
      assert.equal(statSync(studio.path(name)).mtimeMs, written);
      await save(page);
      assert.deepEqual(studio.read(name, null), encode(original.replace("Bark", "Barkü\n")));
      await page.keyboard.press("Control+z");
      await save(page);
      assert.deepEqual(studio.read(name, null), encode(original));
      assert.deepEqual(readdirSync(studio.folder), [name]);
    });
  }
});

test("a change on disk shows, and so does a file that comes or goes", () =>
  Studio.visit(bench, { "tasks.ron": TASKS }, "tasks.ron", async (page, studio) => {
    studio.write("tasks.ron", THEIRS);
    await showsText(page, THEIRS);
    studio.write("ai/dog.ron", "Tree(root: Sit)");
    await page.locator('#files [title="ai/dog.ron"] .count.error').waitFor();
    rmSync(studio.path("tasks.ron"));
    await page.locator(".welcome").waitFor();
  }));

for (const [choice, kept, undone] of [["Keep mine", MINE, THEIRS], ["Take the disk's", THEIRS, MINE], ["Keep both", MINE.replace("Sit", "Beg"), THEIRS]]) {
  test(`a change on disk that meets unsaved edits waits for a choice: ${choice}`, () =>
    withEdit(async (page, studio) => {
      studio.write("tasks.ron", THEIRS);
      await page.keyboard.press("Control+s");
      await press(page, "Compare…");
      await page.locator(".comparison").waitFor();
      assert.deepEqual(await page.locator(".added").allTextContents(), ['+     "Barks": Task(),', '+     "Beg": Task(),']);
      assert.equal(studio.read("tasks.ron"), THEIRS);
      await showsText(page, MINE);
      await press(page, choice);
      await page.locator("dialog, .banner").first().waitFor({ state: "detached" });
      await showsText(page, kept);
      if (kept !== THEIRS) await save(page);
      assert.equal(studio.read("tasks.ron"), kept);
      await page.keyboard.press("Control+z");
      await showsText(page, undone);
    }));
}

test("a conflict still waits for a choice once the edits are undone", () =>
  withEdit(async (page, studio) => {
    studio.write("tasks.ron", THEIRS);
    await page.locator(".banner").waitFor();
    await page.keyboard.press("Control+z");
    await showsText(page, TASKS);
    await press(page, "Take the disk's");
    await showsText(page, THEIRS);
  }));

test("a file that is deleted under unsaved edits can be written again", () =>
  withEdit(async (page, studio) => {
    rmSync(studio.path("tasks.ron"));
    await press(page, "Keep mine");
    await save(page);
    assert.equal(studio.read("tasks.ron"), MINE);
  }));

test("a second tab has the same edits, and typing that crosses them waits for a choice", () =>
  withEdit(async (first, studio) => {
    const second = await studio.open("tasks.ron");
    await showsText(second, MINE);
    const release = await holdMessages(second);
    await cursorAfter(second, "Sit");
    await second.keyboard.type("2");
    await cursorAfter(first, "Sit");
    await first.keyboard.type("1");
    await save(first);
    await release();
    await second.getByText("changed elsewhere while you typed").waitFor();
    await showsText(second, MINE.replace("Sit", "Sit2"));
    await press(second, "Keep mine");
    await showsText(first, MINE.replace("Sit", "Sit2"));
    await first.keyboard.press("Control+z");
    await showsText(second, MINE.replace("Sit", "Sit1"));
  }));

test("a save that fails says why, keeps the edits, and can be tried again", () =>
  withEdit(async (page, studio) => {
    chmodSync(studio.path("tasks.ron"), 0o444);
    await page.keyboard.press("Control+s");
    await page.locator(".banner").getByText("cannot write tasks.ron: the file is read-only").waitFor();
    assert.equal(studio.read("tasks.ron"), TASKS);
    chmodSync(studio.path("tasks.ron"), 0o644);
    await press(page, "Try again");
    await page.locator(".banner").waitFor({ state: "detached" });
    assert.equal(studio.read("tasks.ron"), MINE);
  }));

test("a reload of the page keeps the edits and their history", () =>
  withEdit(async (page) => {
    await page.reload();
    await showsText(page, MINE);
    await page.keyboard.press("Control+z");
    await showsText(page, TASKS);
  }));

test("the next server has the edits of one that was killed, and sees that the file has changed since", () =>
  withEdit(async (page, studio) => {
    const { address } = studio;
    await studio.stop();
    await page.getByText("The studio has stopped. Your unsaved edits are kept.").waitFor();
    studio.write("tasks.ron", THEIRS);
    await studio.start();
    assert.notEqual(new URL(studio.address).pathname, new URL(address).pathname);
    const next = await studio.open();
    await showsText(next, MINE);
    await press(next, "Keep mine");
    await save(next);
    assert.equal(studio.read("tasks.ron"), MINE);
    assert.ok(!existsSync(studio.path(".ronwood-unsaved")));
  }));

test("edits that cannot be kept for the next server say so, and can be downloaded", () =>
  Studio.visit(bench, { "tasks.ron": TASKS, ".ronwood-unsaved": "in the way" }, "tasks.ron", async (page) => {
    await cursorAfter(page, "Bark");
    await page.keyboard.type("s");
    await page.getByText("would be lost if the studio stopped").waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download a copy")]);
    assert.equal((await (await download.createReadStream()).toArray()).join(""), MINE);
  }));

test("closing a tab with unsaved edits asks first", () =>
  withEdit(async (page, studio) => {
    await page.keyboard.press("Alt+w");
    await press(page, "Cancel");
    await showsText(page, MINE);
    await page.keyboard.press("Alt+w");
    await press(page, "Discard");
    await page.locator(".welcome").waitFor();
    assert.deepEqual([readdirSync(studio.folder), studio.read("tasks.ron")], [["tasks.ron"], TASKS]);
  }));

test("a file that is not text shows where, and cannot be edited", () =>
  Studio.visit(bench, { "tasks.ron": Buffer.from("Tasks({\n// caf\xe9\n})", "latin1") }, "tasks.ron", async (page) => {
    await page.getByText("Read-only: the file is not valid UTF-8").waitFor();
    assert.equal(await page.locator(".numbers .error").textContent(), "2");
    assert.ok(!(await page.locator(".sheet textarea").isEditable()));
  }));
