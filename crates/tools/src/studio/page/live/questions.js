// The debugger's questions: where the game is, and where a trace goes.

import { element, prose } from "../../../view/page/dom.js";
import { question } from "../dialogs.js";
import { labelled, textInput } from "../widgets.js";

const STORED = `game ${location.pathname}`;

/** @param {Debugger} live */
export function attach(live) {
  const address = textInput(sessionStorage.getItem(STORED) ?? "7457", "[TOKEN@][HOST:]PORT");
  const help = element("p", "", ...prose("The game opens a debug port, as `ronwood sim SCENE --live` does. It need not be running yet."));
  return question("Debug a running game", [labelled("Its address: a port, or TOKEN@HOST:PORT", address), help], [["Attach", async () => {
    await live.ask("attach", { address: address.value });
    sessionStorage.setItem(STORED, address.value);
  }]]);
}

/** @param {Debugger} live */
export async function saveTrace(live) {
  // A reload while the question is open does not change which stretch is meant.
  const params = { watch: live.watch, tick: live.tick ?? live.agent?.tick ?? null };
  /** @type {{span: TickRange, is_part: boolean, is_current: boolean}} */
  const { span, is_part, is_current } = await live.ask("save", { ...params, name: null });
  const [who, goesOn] = [live.lane?.name ?? "", live.isConnected && !live.game?.is_held && span[1] >= (live.lane?.span?.[1] ?? 0) - 50 && live.tick === null];
  const name = textInput(`traces/${who.replace(/[^\p{L}\p{N}_-]+/gu, "-")}-${span[1]}.trace.ron`);
  const notes = [
    `It holds what \`${who}\` did from tick ${span[0]} to ${goesOn ? "now" : `tick ${span[1]}`}.${is_part ? " That is the stretch in view, as far as it has no reload and no gap." : ""}`,
    is_current ? "`ronwood replay` checks the tree against it." : "The game ran other text than the project has saved. So replay it with `--recorded`, which uses the trace's own copy.",
  ];
  await question("Save as a trace", [labelled("File", name), ...notes.map((it) => element("p", "", ...prose(it)))], [["Save the trace", async () => {
    const saved = await live.ask("save", { ...params, name: name.value.trim() });
    live.shell.say(`ticks ${saved.span[0]} to ${saved.span[1]} are saved in \`${name.value.trim()}\``);
  }]]);
}
