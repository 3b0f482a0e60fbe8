// A place for panels, which shows one at a time.

import { button, element, fill } from "../../view/page/dom.js";

export class Dock {
  /** The title of the panel that the user has chosen. It carries over from file to file. */
  chosen = "";
  /** Whether it was folded until that panel was shown. It folds again if the panel goes. */
  #wasFolded = false;
  tabs = element("div", "bar");
  body = element("div", "dock-body");

  /**
   * @param {HTMLElement} section
   * @param {() => void} changed
   * @param {boolean} isFolded
   */
  constructor(section, changed, isFolded) {
    this.section = section;
    this.changed = changed;
    this.isFolded = isFolded;
    this.canFold = isFolded;
    section.append(this.tabs, this.body);
  }

  /** @param {string} title */
  show(title) {
    this.#wasFolded = this.isFolded || (this.#wasFolded && title === this.chosen);
    [this.chosen, this.isFolded] = [title, false];
    this.changed();
  }

  /** @param {Panel[]} panels */
  paint(panels) {
    const current = panels.find(({ title }) => title === this.chosen) ?? panels[0];
    if (this.#wasFolded && current?.title !== this.chosen) [this.isFolded, this.#wasFolded] = [true, false];
    const shown = this.isFolded ? undefined : current;
    this.section.hidden = !panels.length;
    this.section.classList.toggle("folded", this.isFolded);
    fill(this.tabs, panels.map(({ title }) => title), () => panels.map(({ title }, index) => button("dock-tab", () => {
      const isShown = this.tabs.children[index].ariaExpanded === "true";
      this.show(title);
      this.isFolded = this.canFold && isShown;
    }, title, element("span", "badge"))));
    panels.forEach((panel, index) => {
      const [tab, badge] = [this.tabs.children[index], panel.badge?.() ?? ""];
      tab.ariaExpanded = `${panel === shown}`;
      fill(tab.children[0], badge, () => (badge ? [badge] : []));
    });
    if (this.body.firstChild !== (shown?.element ?? null)) this.body.replaceChildren(...(shown ? [shown.element] : []));
    shown?.update?.();
  }
}
