import assert from "node:assert/strict";
import { test } from "node:test";
import { layOut } from "../../crates/tools/src/view/page/layout.js";

test("in random trees no two stacks overlap, and children keep their order to the right of their parent", () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 40; round++) {
    const children = [[], []];
    for (let node = 2; node < 150; node++) {
      children[Math.max(0, node - 1 - below(round + 2))].push(node);
      children.push([]);
    }
    const widths = children.map(() => 50 + below(200));
    const stacks = layOut({ roots: [0, 1], children }, (node) => round % 2 || node % 7 !== 3, (node) => widths[node]);
    if (round % 2) assert.equal(stacks.flatMap((stack) => stack.rows).length, children.length);
    stacks.forEach((a, index) => {
      for (const b of stacks.slice(0, index)) {
        assert.ok(a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top, `round ${round}`);
      }
      a.children.forEach((child, n) => assert.ok(child.left > a.right && (n === 0 || child.top > a.children[n - 1].bottom)));
    });
  }
});
