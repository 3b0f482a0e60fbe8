// Keys that are pressed while an edit is on its way are meant for the page as that leaves it.

/** What the browser itself must see as it is pressed. */
const isNative = (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey }) => /^(Tab|F\d+|Shift|Control|Alt|Meta)$/.test(key) || ((ctrlKey || metaKey) && !/^[dszy]$/i.test(key));

/** @type {KeyboardEvent[]} */
const held = [];
let holders = 0;

addEventListener("keydown", (event) => {
  if (!event.isTrusted || isNative(event) || (!holders && !held.length)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  held.push(event);
}, true);

/**
 * Holds the keys back until some work is done, and then presses them again.
 * @template T
 * @param {() => Promise<T>} work
 */
export async function holdingKeys(work) {
  holders++;
  try {
    return await work();
  } finally {
    holders--;
    setTimeout(release);
  }
}

/** One key at a time, because each may move the focus or begin another edit. */
function release() {
  const [event, target] = [holders ? undefined : held.shift(), document.activeElement];
  if (!event) return;
  const isUnused = target?.dispatchEvent(new KeyboardEvent("keydown", event));
  if (isUnused && (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) && target.selectionStart !== null) {
    const [start, end] = [target.selectionStart, target.selectionEnd ?? 0];
    if (event.key.length === 1) target.setRangeText(event.key, start, end, "end");
    else if (event.key === "Backspace") target.setRangeText("", start === end ? Math.max(0, start - 1) : start, end, "end");
    else if (event.key === "Enter") target.form?.requestSubmit();
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }
  setTimeout(release);
}
