// The keys at this tick.

import { BY_GAME, BY_GROUP, BY_NOBODY } from "./period.js";
import { button, byId, element, fill, prose } from "./dom.js";

/** @typedef {import("./period.js").Period} KeyedPeriod */

export class Blackboard {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    /** @type {import("./period.js").TreeShape | undefined} */
    this.shape = undefined;
    /** @type {Map<number, HTMLElement>} */
    this.rows = new Map();
  }

  paint() {
    const { period, tick, focus, key: selected } = this.session;
    if (period?.shape !== this.shape) this.build(period?.shape);
    if (!period || selected === null) fill(byId("writer"), null, () => []);
    if (!period) return;
    const used = period.shape.keysOf(focus);
    for (const [key, row] of this.rows) {
      const change = period.keyChange(key, tick);
      const value = this.session.withNames(period.key(key, tick));
      if (row.children[1].textContent !== value) Object.assign(row.children[1], { textContent: value, title: value });
      row.classList.toggle("changed", change?.tick === tick && change.from !== undefined && change.from !== change.text);
      row.classList.toggle("unset", value === "unset");
      row.classList.toggle("read", used.has(key));
      row.classList.toggle("selected", key === selected);
    }
    if (selected !== null) this.paintWriter(period, selected);
  }

  /** @param {import("./period.js").TreeShape | undefined} shape */
  build(shape) {
    this.shape = shape;
    this.rows.clear();
    const list = byId("keys");
    list.replaceChildren();
    byId("shared-legend").hidden = !shape?.keys.some(({ shared }) => shared);
    /** @type {number | null} */
    let heading = null;
    shape?.keys.forEach(({ name, ty, owner, declared, shared }, key) => {
      if (!declared) return;
      if (owner !== heading && owner !== null) {
        list.append(element("h3", "", ...prose(`Private to ${shape.nodes[owner].title}, called at line ${shape.nodes[owner].line}`)));
      }
      heading = owner;
      const row = button("key", () => this.select(key), element("span", "name", name), element("span", "value"));
      row.title = `${name}: ${shared ? "shared " : ""}${ty}`;
      row.classList.toggle("shared", shared);
      this.rows.set(key, list.appendChild(row));
    });
  }

  /**
   * Goes to a key's last change. Asked again there, it goes to the one before.
   * @param {number} key
   */
  select(key) {
    const { session } = this;
    const [write] = session.period?.latest("key", key, session.tick - Number(session.key === key)) ?? [];
    session.key = key;
    session.jump(write?.tick ?? session.tick);
  }

  /**
   * @param {KeyedPeriod} period
   * @param {number} key
   */
  paintWriter(period, key) {
    const { session } = this;
    const declared = period.shape.keys[key];
    const write = period.keyChange(key, session.tick);
    fill(byId("writer"), [session.lane, key, write], () => {
      const name = element("span", "", element("code", "", declared.name), ` (${declared.shared ? "shared " : ""}${declared.ty})`);
      if (!write) return [name];
      const time = session.time(write.tick);
      if (write.from === undefined) return [name, session.withNames(` has been ${write.text} since ${time}, where its record begins.`)];
      const between = write.between.slice(0, 4).join(", then ") + (write.between.length > 4 ? ", …" : "");
      const told = session.withNames(
        write.from === write.text
          ? ` was ${between} within the tick at ${time}, and went back to ${write.text}`
          : ` changed from ${write.from} to ${write.text} at ${time}${between && `, by way of ${between}`}`,
      );
      if (write.code === BY_NOBODY) return [name, `${told}, when the agent was reset or restored.`];
      if (write.code === BY_GAME) return [name, `${told}. The game wrote it.`];
      if (write.code === BY_GROUP) return [name, `${told}. It came from the group.`];
      const writer = period.shape.nodes[write.code];
      return [name, `${told}. `, button("", () => session.selectNode(write.code), `${writer.name} at line ${writer.line}`), " wrote it."];
    });
  }
}
