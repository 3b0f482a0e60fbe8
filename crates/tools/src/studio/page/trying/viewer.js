// The viewer, in front of the studio.

import { button, element } from "../../../view/page/dom.js";
import { modal } from "../dialogs.js";
import { Job } from "./job.js";

/**
 * Shows the page whose number a request gives. Closing it before that stops the request.
 * @param {Shell} shell
 * @param {string} title
 * @param {string} method
 * @param {object} params
 * @param {number} [tick] Without one, it opens at the failure, or else at the start.
 */
export async function showViewer(shell, title, method, params, tick) {
  const [job, waiting] = [new Job(shell), element("p", "nothing", "Running it again for the viewer…")];
  const close = button("", () => dialog.close(), "Back to the studio ", element("kbd", "", "Esc"));
  const dialog = modal("viewer", "Viewer", element("div", "bar", element("h2", "", "Viewer"), element("span", "", title), close), waiting);
  dialog.addEventListener("close", () => dialog.contains(waiting) && job.stop());
  const number = await job.ask(method, params).catch((error) => {
    dialog.close();
    throw error;
  });
  if (number === null || !dialog.open) return;
  const frame = Object.assign(document.createElement("iframe"), { title, src: `views/${number}${tick ? `#tick=${tick}` : ""}` });
  frame.dataset.theme = document.documentElement.dataset.theme;
  frame.addEventListener("load", () => {
    frame.contentWindow?.focus();
    frame.contentWindow?.addEventListener("keydown", ({ key }) => key === "Escape" && !frame.contentDocument?.querySelector("dialog[open]") && dialog.close());
  });
  waiting.replaceWith(frame);
}
