// The list of files: empty ones, renaming and deleting.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, before, test } from "node:test";
import { Bench } from "./browser.js";
import { Studio, keys, node, press, save } from "./studio.js";

const FILES = { "dog.ron": 'Tree(root: Subtree("nap.ron"))\n', "nap.ron": "Tree(root: Yield)\n" };

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

const row = (page, path) => page.locator(`#files [title="${path}"]`);

async function choose(page, path, command) {
  await row(page, path).click({ button: "right" });
  await page.getByRole("menuitem", { name: command }).click();
  await page.locator("dialog.question").waitFor();
}

test("an empty file is listed, opens as text, and has a picture once it is written", () =>
  Studio.visit(bench, { "a.ron": "", "b.xml": "\ufeff\r\n", "other.xml": "<Menu/>" }, undefined, async (page, studio) => {
    for (const [path, text, picture] of [["a.ron", "Tree(root: Idle)", ".node.leaf"], ["b.xml", '<Logic><Rebirth pos="1 0 1"/></Logic>', ".shape-list .row"]]) {
      await row(page, path).click();
      await page.locator(`.tab.current [title="${path}"]`).waitFor();
      await page.locator(".sheet textarea").fill(text);
      await save(page);
      assert.equal(studio.read(path).replace("\ufeff", ""), text);
      await keys(page, "Control+e");
      await page.waitForSelector(picture);
    }
    assert.equal(await row(page, "other.xml").count(), 0);
  }));

test("a file that is renamed stays open, and its users follow", () =>
  Studio.visit(bench, FILES, "nap.ron", async (page, studio) => {
    await choose(page, "nap.ron", "Rename");
    await keys(page, ..."ai/doze", "Enter");
    await page.getByText("Renamed to ai/doze.ron, also in dog.ron.").waitFor();
    await page.locator('.tab.current [title="ai/doze.ron"]').waitFor();
    await node(page, "Yield").waitFor();
    await row(page, "nap.ron").waitFor({ state: "detached" });
    assert.deepEqual([studio.read("dog.ron"), studio.read("ai/doze.ron")], [FILES["dog.ron"].replace("nap", "ai/doze"), FILES["nap.ron"]]);
  }));

test("deleting a file says who needs it, and keeps a copy", () =>
  Studio.visit(bench, FILES, "nap.ron", async (page, studio) => {
    await choose(page, "nap.ron", "Delete");
    await page.getByText("It is still needed by dog.ron.").waitFor();
    await press(page, "Delete");
    await row(page, "dog.ron").locator(".count.error").waitFor();
    await page.locator(".welcome").waitFor();
    assert.deepEqual([existsSync(studio.path("nap.ron")), studio.read(".ronwood-deleted/nap.ron")], [false, FILES["nap.ron"]]);
  }));
