// Building elements. Text only ever enters the page as text nodes.

/**
 * The viewer is dark, except in a frame of a light studio.
 * @type {<T>(dark: T, light: T) => T}
 */
export const themed = (dark, light) => (frameElement?.getAttribute("data-theme") === "light" ? light : dark);

export const INK = themed(
  { page: "#0d1117", text: "#e3e9f1", faint: "#97a4b6", accent: "#6cb6ff", strong: "#fff", code: "#a5d6ff", good: "#63d68e" },
  { page: "#ffffff", text: "#1b2430", faint: "#556274", accent: "#0b62c9", strong: "#000", code: "#0a4f9e", good: "#17753a" },
);
export const FONT = "system-ui, sans-serif";

/**
 * Each status has a shape as well as a colour. The first four are in the order of the verbs'
 * numbers, and the last four in that of the stances'.
 */
export const STATUSES = [
  { name: "started", sign: "►", word: "running" },
  { name: "succeeded", sign: "✓", word: "succeeded" },
  { name: "failed", sign: "✗", word: "failed" },
  { name: "halted", sign: "■", word: "halted" },
  { name: "idle", sign: "·", word: "not running" },
  { name: "paused", sign: "‖", word: "paused" },
  { name: "aside", sign: "○", word: "set aside" },
  { name: "winding", sign: "▼", word: "winding down" },
  { name: "queued", sign: "◊", word: "queued" },
];
export const [STARTED, SUCCEEDED, FAILED, HALTED, IDLE, PAUSED, ASIDE, WINDING, QUEUED] = STATUSES.keys();

/** The status whose sign stands for each verb. report.rs lists the verbs. */
export const VERB_STATUSES = [STARTED, SUCCEEDED, FAILED, HALTED, PAUSED, STARTED, ASIDE, STARTED, WINDING, QUEUED, STARTED, QUEUED, IDLE];

/** @param {number} verb */
export function isEnding(verb) {
  return verb >= SUCCEEDED && verb <= HALTED;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
export function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", action);
  return made;
}

/** @param {number} status */
export function sign(status) {
  return element("i", `sign ${STATUSES[status].name}`, STATUSES[status].sign);
}

/**
 * A sentence whose names are between backticks. A backtick in a quoted text is part of that text.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/(`[^`]*`|"(?:[^"\\]|\\.)*")/).map((part, index) => (index % 2 && part.startsWith("`") ? element("code", "", part.slice(1, -1)) : part));
}

/**
 * Writes only what differs, which spares the browser a layout.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const filledWith = new WeakMap();

/**
 * Rebuilds an element only when `contents` differs from the last, so that a click in progress
 * keeps its target while the run plays.
 * @param {Element} target
 * @param {unknown} contents
 * @param {() => (Node | string)[]} build
 */
export function fill(target, contents, build) {
  const signature = JSON.stringify(contents);
  if (filledWith.get(target) === signature) return;
  filledWith.set(target, signature);
  // The focus would otherwise fall back to the top of the page.
  if (target.contains(document.activeElement)) /** @type {HTMLElement | null} */ (target.closest("[tabindex]"))?.focus();
  target.replaceChildren(...build());
}

/** @type {WeakMap<Element, {width: number, height: number}>} */
const sizes = new WeakMap();

/**
 * Asking an element for its size while drawing would make the browser lay the page out each time.
 * @param {Element[]} targets
 * @param {() => void} resized
 */
export function watchSizes(targets, resized) {
  const measure = () => targets.forEach((it) => sizes.set(it, { width: it.clientWidth, height: it.clientHeight }));
  const observer = new ResizeObserver(() => {
    measure();
    resized();
  });
  measure();
  for (const target of targets) observer.observe(target);
}

/** @param {Element} target One that `watchSizes` was given. */
export function sizeOf(target) {
  return sizes.get(target) ?? { width: 0, height: 0 };
}

/**
 * Clears a canvas for drawing in CSS pixels.
 * @param {HTMLElement} target
 */
export function blankCanvas(target) {
  const canvas = /** @type {HTMLCanvasElement} */ (target);
  const [width, height] = [sizeOf(canvas).width, sizeOf(canvas).height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * Shows a line or two by the pointer while it is over `target`.
 * @param {HTMLElement} target
 * @param {(x: number, y: number) => string} describe
 * @returns {(x: number, y: number) => void} Shows the same of the selection, which is at this
 * point, if the keyboard has the focus there.
 */
export function addTip(target, describe) {
  const tip = byId("tip");
  /** @type {(text: string, x: number, y: number) => void} */
  const show = (text, x, y) => {
    [tip.textContent, tip.hidden] = [text, !text];
    if (!text) return;
    const { left, top } = target.getBoundingClientRect();
    tip.style.left = `${Math.min(left + x + 12, innerWidth - tip.offsetWidth - 4)}px`;
    tip.style.top = `${Math.max(0, top + y - tip.offsetHeight - 8)}px`;
  };
  for (const leaving of ["pointerleave", "blur"]) target.addEventListener(leaving, () => (tip.hidden = true));
  target.addEventListener("pointermove", ({ buttons, clientX, clientY }) => {
    const { left, top } = target.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    show(buttons ? "" : describe(x, y), x, y);
  });
  return (x, y) => target.matches(":focus-visible:not(:hover)") && show(describe(x, y), x, y);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
