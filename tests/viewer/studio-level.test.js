// The studio's level editor.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Bench, ROOT, picture, text } from "./browser.js";
import { Studio, press, save } from "./studio.js";

const FLOOR = '  <Floor points="0 0, 30 0, 30 20, 0 20"/>\n';
const YARD = `<Logic>
  <!-- draft 2 -->
${FLOOR}  <Blocked points="11 7, 19 7, 19 13, 11 13" name="shed"/>
  <Rebirth pos="2 1.5 18" team="red"/>
  <Track name="around">
    <Waypoint pos="8 0 4" wait="3"/>
    <Waypoint pos="22 0 4"/>
    <Waypoint pos="22 0 16"/>
  </Track>
</Logic>
`;

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

/** The mouse, in metres. It finds the view's scale from the place that the page shows under it. */
async function mouseOn(page) {
  const box = await page.locator(".level-editor canvas").boundingBox();
  const read = async (x, y) => {
    await page.mouse.move(x, y);
    return (await text(page, ".level-editor .place")).match(/-?[\d.]+/g).map(Number);
  };
  await page.keyboard.down("Alt");
  const [[x0, z0], [x1]] = [await read(box.x + 10, box.y + 10), await read(box.x + 410, box.y + 10)];
  await page.keyboard.up("Alt");
  const to = (x, z) => page.mouse.move(box.x + 10 + ((x - x0) * 400) / (x1 - x0), box.y + 10 + ((z - z0) * 400) / (x1 - x0));
  const hold = async (from, ...rest) => {
    await to(...from);
    await page.mouse.down();
    for (const point of rest) await to(...point);
  };
  const drag = (...points) => hold(...points).then(() => page.mouse.up());
  return { hold, drag, click: (x, z) => drag([x, z]) };
}

function edit(map, use) {
  return Studio.visit(bench, { "yard.xml": map }, "yard.xml", async (page, studio) => {
    await page.waitForSelector(".shape-list .row");
    const saved = () => save(page).then(() => studio.read("yard.xml"));
    await use({ page, studio, saved, mouse: await mouseOn(page), keys: async (all) => {
      for (const key of all.split(" ")) await page.keyboard.press(key);
    } });
  });
}

test("each kind of shape is drawn with the mouse, on the grid", () => edit(`<Logic>\n${FLOOR}</Logic>\n`, async ({ page, mouse, saved }) => {
  await press(page, "Draw blocked zones");
  await mouse.drag([8.2, 5.9], [3.1, 2.2]);
  for (const corner of [[20, 2], [26, 2], [23.3, 7], [20.1, 2.1]]) await mouse.click(...corner);
  await press(page, "Draw tracks");
  for (const waypoint of [[5, 10], [15, 10], [15, 15], [15, 15]]) await mouse.click(...waypoint);
  await press(page, "Place rebirth points");
  await page.getByLabel("Snap to the grid").selectOption("0.5");
  await mouse.click(1.4, 18.1);
  assert.equal(await saved(), `<Logic>
${FLOOR}  <Blocked points="3 2, 8 2, 8 6, 3 6"/>
  <Blocked points="20 2, 26 2, 23 7"/>
  <Track name="default">
    <Waypoint pos="5 0 10"/>
    <Waypoint pos="15 0 10"/>
    <Waypoint pos="15 0 15"/>
  </Track>
  <Rebirth pos="1.5 0 18"/>
</Logic>
`);
}));

test("a drag changes only its own numbers, and is undone in one step", () => {
  const map = `\ufeff${YARD.replaceAll("\n", "\r\n")}`;
  return edit(map, async ({ page, mouse, keys, saved }) => {
    await mouse.drag([2, 18], [3, 17], [4.2, 16.9]);
    await mouse.drag([8, 4], [6, 3]);
    await mouse.drag([22, 10], [25, 10]);
    await mouse.drag([14, 9], [14, 10]);
    await mouse.drag([19, 9.3], [21, 12]);
    const expected = map.replace("2 1.5 18", "4 1.5 17").replace("8 0 4", "6 0 3").replace("11 7, 19 7, 19 13, 11 13", "11 8, 21 8, 21 14, 11 14")
      .replace('<Waypoint pos="22 0 16"/>', '<Waypoint pos="25 0 10"/>\r\n    $&');
    assert.equal(await saved(), expected);
    await keys("Control+z Control+z Control+z Control+z Control+z");
    await page.waitForSelector('#undo[aria-disabled="true"]');
    assert.equal(await saved(), map);
  });
});

test("a level is built by keyboard alone", () => edit(`<Logic>\n${FLOOR}</Logic>\n`, async ({ page, keys, saved }) => {
  await page.mouse.move(0, 0);
  await keys("b Space Shift+ArrowRight ArrowDown ArrowDown Space Enter");
  await keys("t ArrowDown Space ArrowLeft Space ArrowDown Space Backspace Enter Escape F2");
  await page.keyboard.type("<b>north\n");
  await page.waitForFunction(() => document.activeElement.matches("canvas"));
  await keys("p ArrowUp e Shift+N Control+d ArrowRight p Delete");
  assert.equal(await saved(), `<Logic>
${FLOOR}  <Blocked points="15 10, 20 10, 20 12, 15 12"/>
  <Blocked points="22 11, 22 13, 17 13"/>
  <Track name="&lt;b&gt;north">
    <Waypoint pos="20 0 12"/>
    <Waypoint pos="19.5 0 12.5"/>
    <Waypoint pos="19 0 13"/>
  </Track>
</Logic>
`);
  assert.equal(await page.locator(".shape-list .row").last().textContent(), "<b>north");
}));

test("several shapes are selected, moved and deleted together", () => edit(YARD, async ({ page, mouse, keys, saved }) => {
  await page.keyboard.down("Shift");
  await mouse.drag([1, 6], [20, 19]);
  await page.keyboard.up("Shift");
  await mouse.drag([17, 8], [17, 7]);
  assert.equal(await saved(), YARD.replace("1.5 18", "1.5 17").replace("11 7, 19 7, 19 13, 11 13", "11 6, 19 6, 19 12, 11 12"));
  await keys("Delete");
  assert.equal(await saved(), YARD.replace(/ {2}<Blocked.*\n.*\n/, ""));
}));

test("numbers are typed in the form, and what cannot be is refused with the reason", () => edit(YARD, async ({ page, keys, saved }) => {
  const says = (words) => page.waitForSelector(`#toast:has-text("${words}")`);
  await press(page, "Rebirth point 0");
  assert.equal(await text(page, ".shape-form dl"), "teamred");
  await page.getByLabel("x of point 0").fill("far");
  await keys("Tab");
  await says("far is not a number");
  await page.getByLabel("y of point 0").fill("2,25");
  await keys("Control+s");
  await page.waitForSelector('#undo[title*="Set a position"]');
  await keys("F6 Control+a Delete");
  await says("cannot be empty");
  await press(page, "around");
  await keys("ArrowUp");
  assert.equal(await saved(), YARD.replace("1.5", "2.25").replaceAll(' 4"', ' 3"').replace(' 16"', ' 15"'));
}));

test("a drag is dropped by Esc, and when its shape changes under it", () => edit(YARD, async ({ page, studio, mouse, keys }) => {
  await mouse.hold([2, 18], [5, 15]);
  await keys("Escape");
  await page.mouse.up();
  await mouse.hold([2, 18], [5, 15]);
  studio.write("yard.xml", YARD.replace('"2 1.5 18"', '"9 0 9"/><Rebirth pos="3 0 3"'));
  await page.waitForSelector('.row:has-text("Rebirth point 1")');
  await page.mouse.up();
  await page.getByText("What you were dragging has been changed elsewhere").waitFor();
  await keys("Control+z");
  await page.waitForSelector('#redo[title*="Change on disk"]');
}));

test("a drag goes on when other shapes change under it", () => edit(YARD, async ({ page, studio, mouse, keys, saved }) => {
  const moved = YARD.replace("<Rebirth", '<Rebirth pos="9 0 9"/><Rebirth');
  await mouse.hold([2, 18], [5, 15]);
  studio.write("yard.xml", moved);
  await page.waitForSelector('.row:has-text("Rebirth point 1")');
  await page.mouse.up();
  assert.equal(await saved(), moved.replace("2 1.5 18", "5 1.5 15"));

  await keys("b");
  await mouse.hold([24, 2], [27, 5]);
  studio.write("yard.xml", YARD);
  await page.waitForSelector('.row:has-text("Rebirth point 1")', { state: "detached" });
  await page.mouse.up();
  assert.match(await saved(), /<Blocked points="24 2, 27 2, 27 5, 24 5"/);
}));

test("a map that does not load shows the place", () => Studio.visit(bench, { "bad.xml": YARD.replace("8 0 4", "8 0") }, "bad.xml", async (page) => {
  await press(page, "Show line 7");
  await page.waitForSelector(".sheet textarea");
}));

test("a Tiled map is shown in both themes, and not edited", () => Studio.visit(bench, {}, "", async (first, studio) => {
  cpSync(join(ROOT, "maps"), studio.path("maps"), { recursive: true });
  const page = await studio.open("maps/warehouse.tmx");
  await page.waitForSelector(".shape-list .row");
  for (const key of ["n", "ArrowUp", "Delete", "r", "Space"]) await page.keyboard.press(key);
  assert.match(await text(page, ".level-tools"), /edited in Tiled/);
  assert.equal(await page.locator(".shape-form input:not([readonly]), #toast.error, #save.main").count(), 0);
  const dark = await picture(page, ".level-editor canvas");
  await press(page, "Switch between light and dark");
  assert.notEqual(await picture(page, ".level-editor canvas"), dark);
}));

test("the keys that zoom a tree also zoom a level", () => edit(YARD, async ({ page, keys }) => {
  const fitted = await picture(page, ".level-editor canvas");
  await keys("+");
  const closer = await picture(page, ".level-editor canvas");
  await keys("- -");
  assert.equal(new Set([fitted, closer, await picture(page, ".level-editor canvas")]).size, 3);
}));

test("the selection stays with its shape when a change on disk renumbers that", () => edit(YARD, async ({ page, studio, keys, saved }) => {
  await press(page, "Rebirth point 0");
  const changed = YARD.replace("<Rebirth", '<Rebirth pos="9 0 9"/>\n  <Rebirth');
  studio.write("yard.xml", changed);
  await page.waitForSelector('.row:has-text("Rebirth point 1")');
  await keys("F6 ArrowUp");
  assert.equal(await saved(), changed.replace("1.5 18", "1.5 17"));
}));
