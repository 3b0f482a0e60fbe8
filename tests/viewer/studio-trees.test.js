// The studio's tree editor.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Bench, drawn } from "./browser.js";
import { Studio, keys, node, press, save, selects } from "./studio.js";

const DOG = `// A dog.
Tree(
    blackboard: {
        "hunger": Int,
        "bone": Vec3,
    },
    root: Priority([
        // Food comes first.
        When("hunger > 0", Branch("eat")),
        Wait(2),
        Idle,
    ]),
    branches: {
        "eat": Sequence([
            MoveTo("bone"),
            Clear("hunger"),
        ]),
    },
)
`;
const FOOD = '        // Food comes first.\n        When("hunger > 0", Branch("eat")),\n';
const WAIT = "        Wait(2),\n";
const IDLE = "        Idle,\n";
const MOVE = '            MoveTo("bone"),\n';

let bench;
before(async () => (bench = await Bench.start()));
after(() => bench.stop());

const withDog = (use, files = {}, options = {}) => Studio.visit(bench, { "dog.ron": DOG, ...files }, "dog.ron", async (page, studio) => {
  await selects(page, "Priority");
  await use(page, studio);
}, options);

/** Saves, compares, and sees that undoing restores every byte. */
async function gives(page, studio, expected) {
  await save(page);
  assert.equal(studio.read("dog.ron"), expected);
  while ((await page.getAttribute("#undo", "aria-disabled")) === "false") await keys(page, "Control+z");
  await save(page);
  assert.equal(studio.read("dog.ron"), DOG);
}

async function drag(page, from, to, share) {
  const [start, end] = [await from.boundingBox(), await to.boundingBox()];
  await page.mouse.move(start.x + 30, start.y + start.height / 2);
  await page.mouse.down();
  await page.mouse.move(end.x + 30, end.y + end.height * share, { steps: 4 });
  await drawn(page);
  const told = await page.locator(".ghost").textContent();
  await page.mouse.up();
  return told;
}

test("each edit by keyboard changes only its own lines, and is undone byte for byte", () =>
  withDog(async (page, studio) => {
    const toWait = ["Home", "ArrowRight", "ArrowDown", "ArrowDown"];
    for (const [pressed, expected] of [
      [["Home", "ArrowRight", "Alt+ArrowDown"], DOG.replace(FOOD + WAIT, WAIT + FOOD)],
      [[...toWait, "Delete"], DOG.replace(WAIT, "")],
      [[...toWait, "Control+d"], DOG.replace(WAIT, WAIT + WAIT)],
      [[...toWait, "Shift+ArrowDown", "Delete"], DOG.replace(WAIT + IDLE, "")],
      [[...toWait, "r", ..."forev", "Enter"], DOG.replace("Wait(2)", "Forever(Wait(2))")],
      [[...toWait, "r", ..."repeat", "Enter", "u"], undefined],
      [[...toWait, "p", ..."chance", "Enter", ..."0.5", "Enter"], DOG.replace(WAIT, `        Chance(0.5),\n${WAIT}`)],
      [["Home", "c", ..."selector", "Enter"], DOG.replace("Priority", "Selector")],
      [[...toWait, "e", ..."nap", "Enter"], DOG.replace("Wait(2)", 'Branch("nap")').replace("]),\n    },", ']),\n\n        "nap": Wait(2),\n    },')],
    ]) {
      await keys(page, ...pressed);
      if (expected) await gives(page, studio, expected);
      else await page.waitForSelector('#save:not(.main)');
    }
  }));

test("keys that are pressed faster than the server answers all count", () =>
  withDog(async (page, studio) => {
    await page.evaluate(() => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (message) {
        setTimeout(() => send.call(this, message), 60);
      };
    });
    await page.keyboard.type("nwhen\nhunger > 9\nnwait\n1\n");
    await node(page, "Wait 1").waitFor();
    await gives(page, studio, DOG.replace(IDLE, `${IDLE}        When("hunger > 9", Wait(1)),\n`));
  }));

test("a node is dragged to reorder, to another parent, and from the palette", () =>
  withDog(async (page, studio) => {
    assert.equal(await drag(page, node(page, "When"), node(page, "Wait"), 0.9), "Move When after Wait");
    await gives(page, studio, DOG.replace(FOOD + WAIT, WAIT + FOOD));
    assert.equal(await drag(page, node(page, "Wait"), node(page, "MoveTo"), 0.1), "Move Wait before MoveTo");
    await gives(page, studio, DOG.replace(WAIT, "").replace(MOVE, `    ${WAIT}${MOVE}`));
    assert.equal(await drag(page, node(page, "Priority"), node(page, "Wait"), 0.1), "Move Priority");
    await press(page, "Palette");
    await page.getByLabel("Search the palette").fill("bark");
    await page.locator(".palette .row").first().hover();
    assert.match(await page.locator(".palette .preview").textContent(), /Makes a noise/);
    assert.equal(await drag(page, page.locator(".palette .row").first(), node(page, "Idle"), 0.1), "Add Bark before Idle");
    await gives(page, studio, DOG.replace(IDLE, `        Bark,\n${IDLE}`));
  }, { "tasks.ron": 'Tasks({"Bark": Task(doc: "Makes a noise.")})' }));

test("nodes are copied, cut and pasted as RON, and other text is refused", () =>
  withDog(async (page, studio) => {
    await keys(page, "ArrowRight", "Control+x");
    await node(page, "When").waitFor({ state: "detached" });
    assert.equal((await page.evaluate(() => navigator.clipboard.readText())).trim().replace(/,$/, ""), '// Food comes first.\nWhen("hunger > 0", Branch("eat"))');
    await node(page, "Idle").click();
    await keys(page, "Control+v");
    await gives(page, studio, DOG.replace(FOOD, "").replace(IDLE, IDLE + FOOD));
    await page.evaluate(() => navigator.clipboard.writeText("Dear diary ("));
    await keys(page, "Control+v");
    await page.locator("#toast.error:not(:empty)").waitFor();
    assert.equal(await page.locator("#save").textContent(), "Saved");
  }, {}, { permissions: ["clipboard-read", "clipboard-write"] }));

test("an argument is completed, and a mistake shows on its node, can be saved, and has a fix", () =>
  withDog(async (page, studio) => {
    await node(page, "When").dblclick();
    await page.keyboard.type("has(bo");
    await page.locator('.suggestions [aria-selected="true"]', { hasText: "bone" }).waitFor();
    await keys(page, "Enter", ...") && tired");
    await page.locator(".node.error", { hasText: "has(bone) && tired" }).waitFor();
    await page.locator(".form").getByText("unknown key").waitFor();
    await save(page);
    assert.equal(studio.read("dog.ron"), DOG.replace("hunger > 0", "has(bone) && tired"));
    await page.locator(".fixes button", { hasText: "tired" }).first().click();
    await page.locator(".declarations .row", { hasText: "tired" }).waitFor();
    await page.locator(".node.error").waitFor({ state: "detached" });
  }));

test("a comment is edited with its node, as one step", () =>
  withDog(async (page, studio) => {
    await node(page, "Wait").click();
    await page.getByLabel("Comment").pressSequentially("A short\nnap.");
    await save(page);
    assert.equal(studio.read("dog.ron"), DOG.replace(WAIT, `        // A short\n        // nap.\n${WAIT}`));
    await keys(page, "Control+z");
    await page.waitForFunction(() => document.querySelector("textarea.comment").value === "" && document.querySelector("#undo").ariaDisabled === "true");
  }));

test("keys, events and parameters are declared, changed and renamed", () =>
  withDog(async (page, studio) => {
    await page.locator(".declarations .row", { hasText: "hunger" }).click();
    await page.locator(".node.using").nth(1).waitFor();
    await page.getByLabel("Initial value").fill("3");
    await keys(page, "F2", ..."appetite", "Enter");
    await node(page, "appetite > 0").waitFor();
    for (const [tab, noun, name, type] of [["Keys", "key", "home", "Vec3"], ["Events", "event", "Whistle", "Entity"], ["Params", "parameter", "pace", "Float"]]) {
      await press(page, tab);
      await press(page, `+ New ${noun}`);
      await page.keyboard.type(name);
      await page.locator("dialog").getByLabel(/^(Type|Payload)/).selectOption(type);
      await press(page, "Add");
      await page.locator(".declarations .row", { hasText: name }).waitFor();
    }
    await save(page);
    for (const part of ['"appetite": Int(3),', '"home": Vec3,', '"Whistle": On(payload: Entity', 'In("pace", Float)', 'Clear("appetite")']) assert.ok(studio.read("dog.ron").includes(part), part);
    assert.match(studio.read("dog.test.ron"), /Expect\("appetite == 0"\)/);
    bench.exits(0, "fmt", "--check", studio.path("dog.ron"));
  }, { "dog.test.ron": 'Tests(tree: "dog.ron", cases: {"fed": Case(steps: [Expect("hunger == 0")])})' }));

test("far out, only the selected row has text, and a mistake still shows", () =>
  withDog(async (page) => {
    const colour = (name) => node(page, name).evaluate((it) => getComputedStyle(it).backgroundColor);
    const words = (name) => node(page, name).locator(".name");
    await keys(page, ..."--------");
    await words("Idle").waitFor({ state: "hidden" });
    assert.ok(await words("Priority").isVisible());
    assert.notEqual(await colour("Wait"), await colour("Idle"));
    await node(page, "Idle").click();
    await selects(page, "Idle");
    await keys(page, "0");
    await words("Wait").waitFor();
  }, { "dog.ron": DOG.replace("Wait(2)", 'Wait("nap")') }));

test("it steps into a branch and a subtree and back, and a search unfolds what it finds", () =>
  withDog(async (page, studio) => {
    await keys(page, "ArrowRight", "ArrowDown", "g");
    await selects(page, "Sequence");
    await keys(page, "f");
    await node(page, "MoveTo").waitFor({ state: "detached" });
    await keys(page, "b");
    await selects(page, "eat");
    await keys(page, "Control+f", ..."moveto");
    await selects(page, "MoveTo");
    await keys(page, "Escape");

    studio.write("dog.ron", DOG.replace("Idle", 'Subtree("ai/nap.ron")'));
    await node(page, "Subtree").dblclick();
    await selects(page, "Yield");
    await press(page, "← Back");
    await selects(page, "Subtree");
  }, { "ai/nap.ron": "Tree(root: Yield)" }));

test("a fold stays with its node when an edit moves that", () =>
  Studio.visit(bench, { "a.ron": "Tree(root: Race([Wait(1), Sequence([Yield, Failure]), Sequence([Idle, Success])]))" }, "a.ron", async (page) => {
    await selects(page, "Race");
    await keys(page, "ArrowRight", "ArrowDown", "f", "ArrowUp", "Delete");
    await node(page, "Wait").waitFor({ state: "detached" });
    assert.deepEqual(await page.locator(".node .name").allTextContents().then((it) => it.sort()), ["Idle", "Race", "Sequence", "Sequence", "Success"]);
  }));

test("a tree with a syntax error opens as text at the place, and as a picture once it is repaired", () =>
  Studio.visit(bench, { "dog.ron": DOG.replace("Wait(2),", "Wait(2)") }, "dog.ron", async (page) => {
    await page.locator(".numbers .error").waitFor();
    assert.equal(await page.locator(".sheet textarea").evaluate((it) => it.value.slice(0, it.selectionStart).split("\n").length), Number(await page.locator(".numbers .error").first().textContent()));
    await keys(page, "Control+e");
    await page.locator(".syntax-error").getByText("Line 1").waitFor();
    assert.equal(await page.getByRole("button", { name: "+ Add" }).getAttribute("aria-disabled"), "true");
    await press(page, "Show the text");
    await page.locator(".sheet textarea").fill(DOG);
    await keys(page, "Control+e");
    await page.locator(".syntax-error").waitFor({ state: "hidden" });
  }));

test("users' text stays text", () => {
  const markup = "<img src=x onerror=alert(1)>";
  const tree = `Tree(blackboard: {"${markup}": Int}, branches: {"${markup}": Idle}, root: Race([\n// ${markup}\nEmit("${markup}"), Branch("${markup}")]))`;
  return Studio.visit(bench, { [`${markup}.ron`]: tree, "tasks.ron": `Tasks({"Bark": Task(doc: "${markup}")})` }, `${markup}.ron`, async (page) => {
    await node(page, "Emit").click();
    await page.getByRole("button", { name: "Problems" }).click();
    await keys(page, "F6", "n", ..."bark");
    for (const part of ["#tabs", "#files", ".declarations", ".tree-surface", "#problems", ".picker .preview"]) await page.locator(part, { hasText: markup }).waitFor();
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("the fixes of two mistakes in one place are offered once", () =>
  Studio.visit(bench, { "a.ron": "Tree(root: NextWaypoint)" }, "a.ron", async (page) => {
    await page.locator(".faults > div:last-child .fixes button").first().waitFor();
    assert.deepEqual([await page.locator(".faults .problem").count(), await page.locator(".fixes button").count()], [2, 2]);
  }));
