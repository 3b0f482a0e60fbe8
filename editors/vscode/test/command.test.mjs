import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { commandOf, problemWith } from "../src/command.js";

const folder = mkdtempSync(join(tmpdir(), "my game "));
after(() => rmSync(folder, { recursive: true }));

test("the setting may be empty or start at the home folder", () => {
  assert.deepEqual([" ", "~/bin/ronwood", "~ronwood"].map(commandOf), ["ronwood", `${homedir()}/bin/ronwood`, "~ronwood"]);
});

test("a command that is missing, too old or no program is told apart from one that works", async () => {
  writeFileSync(join(folder, "new"), '#!/bin/sh\n[ "$1" = lsp ]\n', { mode: 0o755 });
  writeFileSync(join(folder, "old"), "#!/bin/sh\nexit 2\n", { mode: 0o755 });
  assert.equal(await problemWith("./new", folder), undefined);
  assert.match(String(await problemWith("./missing", folder)), /not found.*cargo install.*ronwood\.path/);
  assert.match(String(await problemWith("./old", folder)), /no language server.*cargo install/);
  assert.match(String(await problemWith(folder, folder)), /does not run \(EACCES\)/);
});
