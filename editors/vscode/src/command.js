// Finding the `ronwood` command, and saying what to do if it cannot serve.

const { execFile } = require("node:child_process");
const { homedir } = require("node:os");
const { promisify } = require("node:util");

const INSTALL = 'run "cargo install --path crates/cli" in a checkout of Ronwood';
const TIMEOUT_SECONDS = 20;

/**
 * The command that the setting `ronwood.path` names.
 * @param {string} setting
 * @returns {string}
 */
function commandOf(setting) {
  return setting.trim().replace(/^~(?=[/\\])/, homedir) || "ronwood";
}

/**
 * Why `command` cannot be the language server, if it cannot.
 * @param {string} command
 * @param {string | undefined} cwd
 * @returns {Promise<string | undefined>}
 */
async function problemWith(command, cwd) {
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { cwd, timeout: TIMEOUT_SECONDS * 1000 });
    return undefined;
  } catch (error) {
    const { code, killed, message } = /** @type {import("node:child_process").ExecFileException} */ (error);
    if (code === "ENOENT") {
      return `The command "${command}" was not found. To install it, ${INSTALL}. If you have it, set "ronwood.path".`;
    }
    if (typeof code === "number") {
      return `The command "${command}" has no language server. To update it, ${INSTALL}.`;
    }
    const cause = killed ? `no answer in ${TIMEOUT_SECONDS} seconds` : (code ?? message.trim());
    return `The command "${command}" does not run (${cause}). Set "ronwood.path" to the program's file.`;
  }
}

module.exports = { commandOf, problemWith };
