// The grammar, run by the engine that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const file = "syntaxes/ron.tmLanguage.json";
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(readFileSync(file, "utf8"), file),
}).loadGrammar("source.ron");

/**
 * The text of each run of `line` that is in a scope of `kind`.
 * @param {string} kind
 * @param {string} line
 * @returns {string[]}
 */
function marked(kind, line) {
  const tokens = grammar?.tokenizeLine(line, null).tokens ?? [];
  const texts = tokens.map(({ scopes, startIndex, endIndex }) =>
    scopes.some((scope) => scope.startsWith(kind)) ? line.slice(startIndex, endIndex) : "\n",
  );
  return texts.join("").split("\n").filter(Boolean);
}

test("names, fields and constants are told apart", () => {
  const line = "Größe(r#if: Vec3, on: true, x: infinite, y: None)";
  assert.deepEqual(marked("entity", line), ["Größe", "Vec3", "infinite"]);
  assert.deepEqual(marked("variable", line), ["r#if", "on", "x", "y"]);
  assert.deepEqual(marked("constant", line), ["true", "None"]);
});

test("every spelling of a number is one", () => {
  const numbers = ["0", "-7", "+1_0i8", "0xff", "0o17u64", ".5", "1.", "-2.5f32", "1e-3", "-inf", "NaN"];
  assert.deepEqual(marked("constant.numeric", numbers.join(", ")), numbers);
});

test("a string ends at its own closing quote", () => {
  const strings = ['"a\\"b\\\\"', 'r"\\"', 'r##"a"#b"##', '"// no"', "'\"'"];
  assert.deepEqual(marked("string", strings.join(", ")), strings);
});

test("comments nest", () => {
  assert.deepEqual(marked("comment", 'A /* a /* " */ b */ B // "c'), ['/* a /* " */ b */', '// "c']);
});
