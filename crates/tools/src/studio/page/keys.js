// The names of keys.

const IS_MAC = /Mac|iP/.test(navigator.platform);
/** @type {Record<string, string>} */
const LABELS = { Mod: IS_MAC ? "⌘" : "Ctrl", ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", Delete: "Del" };

/**
 * A press as a command's `keys` would have it.
 * @param {KeyboardEvent} event
 */
export function keyName(event) {
  // With Alt on a Mac, or in another alphabet, a letter's key gives some other character.
  const isOther = /^Key/.test(event.code) && !/^[ -~]$/.test(event.key);
  const key = isOther ? event.code.slice(3) : event.key === " " ? "Space" : event.key;
  const isSign = key.length === 1 && !/[a-z]/i.test(key);
  const held = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", event.shiftKey && !isSign && "Shift"];
  return [...held, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join("+");
}

/** @param {Command} command */
export function keyLabel({ keys, shownKey }) {
  return (shownKey ?? keys?.[0])?.replace(/\w+/g, (part) => LABELS[part] ?? part) ?? "";
}

/**
 * A command's title with its key, for a button.
 * @param {Command} command
 */
export function tooltip(command) {
  return keyLabel(command) ? `${command.title} (${keyLabel(command)})` : command.title;
}
