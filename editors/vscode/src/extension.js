// Runs `ronwood lsp`. Every feature but the grammar is the server's.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { commandOf, problemWith } = require("./command.js");

const SETTING = "ronwood.path";

/** The server tells which of these are Ronwood's. */
const DOCUMENTS = [
  { scheme: "file", language: "ron" },
  { scheme: "file", pattern: "**/*.{ron,xml,tmx}" },
];

/** @type {LanguageClient | undefined} */
let client;

/** The last start or stop. Each waits for the one before it, so that two servers never run. */
let last = Promise.resolve();

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const outputChannel = vscode.window.createOutputChannel("Ronwood");
  const restart = () => {
    last = last
      .then(stop)
      .then(() => start(outputChannel))
      .catch((error) => outputChannel.appendLine(String(error)));
    return last;
  };
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("ronwood.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && restart()),
  );
  return restart();
}

function deactivate() {
  return last.then(stop);
}

/** @param {vscode.OutputChannel} outputChannel */
async function start(outputChannel) {
  // A workspace can choose the program through its settings.
  if (!vscode.workspace.isTrusted) {
    const problem = "Ronwood checks your files once you trust this workspace.";
    void offer(vscode.window.showInformationMessage, problem, { "Manage Trust": ["workbench.trust.manage"] });
    return;
  }
  const command = commandOf(vscode.workspace.getConfiguration().get(SETTING) ?? "");
  const cwd = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri.fsPath;
  const problem = await problemWith(command, cwd);
  if (problem) {
    outputChannel.appendLine(problem);
    void offer(vscode.window.showErrorMessage, problem, {
      "Set the Path": ["workbench.action.openSettings", SETTING],
      "Try Again": ["ronwood.restart"],
    });
    return;
  }
  const server = { command, args: ["lsp"], options: { cwd } };
  client = new LanguageClient("ronwood", "Ronwood", server, {
    documentSelector: DOCUMENTS,
    outputChannel,
    middleware: {
      provideCompletionItem: async (document, position, context, token, next) =>
        withParameterHints(await next(document, position, context, token)),
    },
  });
  await client.start();
}

/**
 * Shows a call's parameters once it is completed. VS Code does so by itself only for a typed bracket.
 * @param {vscode.CompletionItem[] | vscode.CompletionList | null | undefined} offers
 */
function withParameterHints(offers) {
  for (const offer of Array.isArray(offers) ? offers : []) {
    if (offer.insertText instanceof vscode.SnippetString) {
      offer.command = { title: "Show Parameters", command: "editor.action.triggerParameterHints" };
    }
  }
  return offers;
}

async function stop() {
  const old = client;
  client = undefined;
  // A server that has failed cannot be stopped in good order, and must not hold up the next one.
  await old?.dispose().catch(() => {});
}

/**
 * Shows a message with buttons. Nothing waits for it, since it may never be answered.
 * @param {(message: string, ...buttons: string[]) => Thenable<string | undefined>} show
 * @param {string} message
 * @param {Record<string, [string, ...string[]]>} buttons The command of each, with its arguments.
 */
async function offer(show, message, buttons) {
  const choice = await show(message, ...Object.keys(buttons));
  if (choice) await vscode.commands.executeCommand(...buttons[choice]);
}

module.exports = { activate, deactivate };
