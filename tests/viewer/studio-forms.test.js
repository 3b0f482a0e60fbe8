// What is typed in a form or drawn in a level is not lost to the disk, another tab or a stopped server.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { after, before, test } from "node:test";
import { Bench, drawn } from "./browser.js";
import { Studio, cursorAfter, holdMessages, keys, node, press, save, showsText } from "./studio.js";

const DOG = `// A dog.
Tree(
    root: Sequence([
        Yield,
        Wait(2),
        Wait(3),
    ]),
)
`;
const WAIT = "        Wait(2),\n";
const YARD = '<Logic>\n  <Rebirth pos="2 0 1"/>\n  <Rebirth pos="3 0 9"/>\n</Logic>\n';

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

async function enterWait(page, name = "Wait 2") {
  await node(page, name).dblclick();
  await page.locator(".form input:focus").waitFor();
  await keys(page, "End");
}

async function enterPoint(page) {
  await page.waitForSelector(".shape-list .row");
  await keys(page, "n", "Enter", "End");
}

const inWait = (use, options) => Studio.visit(bench, { "dog.ron": DOG }, "dog.ron", (page, studio) => enterWait(page).then(() => use(page, studio)), options);
const inPoint = (use) => Studio.visit(bench, { "yard.xml": YARD }, "yard.xml", (page, studio) => enterPoint(page).then(() => use(page, studio)));

for (const [change, edited, value = "2"] of [
  ["adds a like node before it", DOG.replace(WAIT, `        Wait(8),\n${WAIT}`)],
  ["also changes lines around it", DOG.replace(WAIT, `        Wait(8),\n${WAIT}`).replace("A dog", "A pup").replace("(3)", "(4)")],
  ["wraps it", DOG.replace("Wait(2)", "Race([Wait(8), Wait(2)])")],
  ["moves it and gives it another value", DOG.replace("Yield", "Yield, Idle").replace("(2)", "(8)"), "8"],
]) {
  test(`typing stays with its node when a change on disk ${change}`, () =>
    inWait(async (page, studio) => {
      studio.write("dog.ron", edited);
      await node(page, "Wait 8").waitFor();
      await keys(page, "5");
      await save(page);
      assert.equal(studio.read("dog.ron"), edited.replace(`Wait(${value})`, `Wait(${value}5)`));
    }));
}

for (const [change, edited] of [["", DOG.replace(WAIT, "")], [", and its sibling is changed", DOG.replace(WAIT, "").replace("(3)", "(4)")]]) {
  test(`typing goes nowhere once its node is deleted on disk${change}`, () =>
    inWait(async (page, studio) => {
      studio.write("dog.ron", edited);
      await page.getByText("Wait has been removed elsewhere").waitFor();
      await keys(page, "5", "Backspace", "u");
      assert.equal(await page.textContent("#save"), "Saved");
      await keys(page, "Control+z");
      await save(page);
      assert.equal(studio.read("dog.ron"), DOG);
    }));
}

/** The second tab has `Wait(255)` and is asked to choose, since the first's `Wait(21)` came before it. */
const crossed = (use) => inWait(async (first, studio) => {
  const second = await studio.open("dog.ron");
  await enterWait(second);
  const release = await holdMessages(second);
  await second.keyboard.type("55");
  await keys(first, "1");
  await release();
  await node(second, "Wait 255").waitFor();
  await second.getByText("changed elsewhere while you typed").waitFor();
  await use(first, second, studio);
});

for (const [choice, kept, undone] of [["Keep mine", "2556", "21"], ["Take the other", "21", "2556"]]) {
  test(`of two tabs that type in one node's form, the later chooses: ${choice}`, () =>
    crossed(async (first, second, studio) => {
      await keys(second, "6");
      await press(second, choice);
      await second.locator(".banner").waitFor({ state: "detached" });
      for (const page of [first, second]) await node(page, `Wait ${kept}`).waitFor();
      await keys(second, "Control+z");
      await save(second);
      assert.equal(studio.read("dog.ron"), DOG.replace("(2)", `(${undone})`));
    }));
}

for (const [choice, kept, undone] of [["Keep mine", "255", "217"], ["Take the other", "217", "255"]]) {
  test(`a choice that crosses more typing of the other tab loses neither side: ${choice}`, () =>
    crossed(async (first, second, studio) => {
      const release = await holdMessages(second);
      await press(second, choice);
      await keys(first, "7");
      await release();
      await second.locator(".banner").waitFor({ state: "detached" });
      for (const page of [first, second]) await node(page, `Wait ${kept}`).waitFor();
      await keys(second, "Control+z");
      await save(second);
      assert.equal(studio.read("dog.ron"), DOG.replace("(2)", `(${undone})`));
    }));
}

test("while a choice is due, the forms show and add to this tab's own edits", () =>
  crossed(async (_, second, studio) => {
    for (const name of ["Wait 3", "Wait 255"]) {
      await enterWait(second, name);
      await keys(second, "6");
    }
    await press(second, "Compare…");
    await second.locator("dialog .added").first().waitFor();
    assert.deepEqual(await second.locator("dialog .added").allTextContents().then((all) => all.map((it) => it.replace(/[+ ,]/g, ""))), ["Wait(2556)", "Wait(36)", "Wait(21)"]);
    await press(second, "Keep mine");
    await second.locator(".banner").waitFor({ state: "detached" });
    await save(second);
    assert.equal(studio.read("dog.ron"), DOG.replace("(2)", "(2556)").replace("(3)", "(36)"));
  }));

test("edits that wait for a choice outlast a reload of the page", () =>
  crossed(async (first, second) => {
    second.on("dialog", (warning) => warning.accept());
    await second.reload();
    await showsText(second, DOG.replace("(2)", "(255)"));
    await press(second, "Keep mine");
    await node(first, "Wait 255").waitFor();
  }));

test("text that waits for a choice has no picture until it is made", () =>
  crossed(async (_, second) => {
    const left = () => second.evaluate(() => document.querySelector(".node[aria-selected=true]").getBoundingClientRect().left);
    const before = await left();
    await press(second, "Text");
    await drawn(second);
    await press(second, "Tree");
    await drawn(second);
    assert.equal(await left(), before);
    await press(second, "Text");
    await cursorAfter(second, "255");
    await keys(second, "6", "Control+e");
    await showsText(second, DOG.replace("(2)", "(2556)"));
    assert.equal(await second.getByRole("button", { name: "Tree", exact: true }).count(), 0);
    await press(second, "Keep mine");
    await press(second, "Tree");
    await node(second, "Wait 2556").waitFor();
  }));

test("edits that wait for a choice stay in the page when their file is deleted", () =>
  crossed(async (first, second, studio) => {
    await save(first);
    rmSync(studio.path("dog.ron"));
    second.on("dialog", (warning) => warning.accept());
    for (const reloads of [false, true]) {
      if (reloads) await second.reload();
      await second.getByText("was renamed or deleted").waitFor();
      await showsText(second, DOG.replace("(2)", "(255)"));
    }
    await keys(second, "Alt+w");
    await press(second, "Discard");
    await second.locator(".banner").waitFor({ state: "detached" });
  }));

test("an edit of a level straight after a choice is made to the text that was kept", () =>
  inPoint(async (page, studio) => {
    await keys(page, "Escape");
    await page.locator(".level-editor canvas:focus").waitFor();
    let release = await holdMessages(page);
    await page.keyboard.press("Delete");
    studio.write("yard.xml", YARD.replace("3 0 9", "3 0 8"));
    await page.waitForSelector('#undo[title*="Change on disk"]');
    await release();
    await page.getByText("changed elsewhere while you typed").waitFor();
    release = await holdMessages(page, "level/describe");
    await press(page, "Keep mine");
    await page.locator(".banner").waitFor({ state: "detached" });
    await page.locator(".shape-list .row", { hasText: "Rebirth point 0" }).click();
    await page.locator(".level-editor canvas").press("ArrowRight");
    await release();
    await save(page);
    assert.equal(studio.read("yard.xml"), '<Logic>\n  <Rebirth pos="4 0 9"/>\n</Logic>\n');
  }));

test("typing that crosses the deletion of its node can be kept", () =>
  inWait(async (page, studio) => {
    const release = await holdMessages(page);
    await page.keyboard.type("5");
    studio.write("dog.ron", DOG.replace(WAIT, ""));
    await page.waitForSelector('#undo[title*="Change on disk"]');
    await page.keyboard.type("6");
    await release();
    await page.getByText("changed elsewhere while you typed").waitFor();
    await keys(page, "Shift");
    await press(page, "Keep mine");
    await node(page, "Wait 256").waitFor();
    await save(page);
    assert.equal(studio.read("dog.ron"), DOG.replace("(2)", "(256)"));
  }));

test("a number that is being typed in a level when its shape is deleted on disk waits for a choice", () =>
  inPoint(async (page, studio) => {
    await keys(page, "5");
    studio.write("yard.xml", YARD.replace(/.*"2 0 1".*\n/, ""));
    await page.getByText("changed elsewhere while you typed").waitFor();
    await keys(page, "6");
    await press(page, "Keep mine");
    await page.locator(".banner").waitFor({ state: "detached" });
    await save(page);
    assert.equal(studio.read("yard.xml"), YARD.replace("2 0 1", "256 0 1"));
  }));

test("a killed server has kept what it got from a form, and the page offers the rest", () =>
  inWait(async (page, studio) => {
    await keys(page, "5");
    await holdMessages(page);
    await page.keyboard.type("67");
    await studio.stop();
    await page.getByText("Some edits are only in this page").waitFor();
    await press(page, "Copy them");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "Set seconds of Wait in line 5: 2567");
    await studio.start();
    await node(await studio.open(), "Wait 25").waitFor();
  }, { permissions: ["clipboard-read", "clipboard-write"] }));

test("a killed server has kept what it got from a level, and the page shows the rest, entered or not", () =>
  inPoint(async (page, studio) => {
    await keys(page, "5", "Tab");
    await holdMessages(page);
    await page.keyboard.type("4");
    await page.keyboard.press("Tab");
    await page.keyboard.type("7");
    await studio.stop();
    await page.locator(".banner", { hasText: "at 25 4 1; Set a position: Rebirth point 0 at 25 4 7" }).waitFor();
    await studio.start();
    await save(await studio.open());
    assert.equal(studio.read("yard.xml"), YARD.replace("2 0 1", "25 0 1"));
  }));
