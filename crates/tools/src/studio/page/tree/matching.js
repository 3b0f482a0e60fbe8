// Finding a file's nodes again in its next version. An id is a path, which an edit can shift.

import { ancestry } from "./model.js";

/** @typedef {import("./model.js").Row} Row */
/** @typedef {import("./model.js").TreeModel} TreeModel */

/**
 * A number for each row, which is the same for rows that read the same with all that is below them.
 * @param {Row[]} rows
 * @param {Map<string, number>} known
 */
function contentsOf(rows, known) {
  const all = new Int32Array(rows.length);
  for (const { index, name, node, comment, children } of rows.toReversed()) {
    let key = `${name}\n${node?.summary}\n${node?.label}\n${comment}`;
    for (const child of children) key += `\n${all[child.index]}`;
    all[index] = known.get(key) ?? known.set(key, known.size).size - 1;
  }
  return all;
}

/**
 * What each row has become. A row that has been removed, or cannot be told from another, has no entry.
 * @param {TreeModel} old
 * @param {TreeModel} model
 */
export function matchRows(old, model) {
  const known = new Map();
  const [before, after] = [contentsOf(old.rows, known), contentsOf(model.rows, known)];
  /** @type {[Map<Row, Row>, Set<Row>]} */
  const [matches, taken] = [new Map(), new Set()];
  /** @type {(was: Row, is: Row) => boolean} */
  const isSame = (was, is) => before[was.index] === after[is.index];

  /** @type {(was: Row, is: Row) => void} */
  function match(was, is) {
    if (matches.has(was) || taken.has(is)) return;
    matches.set(was, is);
    taken.add(is);
    if (isSame(was, is)) was.children.forEach((child, at) => match(child, is.children[at]));
    else matchChildren(was, is);
  }

  /**
   * Matches, in order, the free rows that have the same key, if both sides have equally many.
   * @param {Row[]} olds
   * @param {Row[]} news
   * @param {(row: Row) => unknown} oldKey
   * @param {(row: Row) => unknown} newKey
   */
  function matchGroups(olds, news, oldKey, newKey, most = Infinity) {
    const groups = Map.groupBy(news.filter((it) => !taken.has(it)), newKey);
    for (const [key, group] of Map.groupBy(olds.filter((it) => !matches.has(it)), oldKey)) {
      const others = groups.get(key);
      if (others?.length === group.length && group.length <= most) group.forEach((was, at) => match(was, others[at]));
    }
  }

  /** @type {(olds: Row[], news: Row[], most?: number) => void} */
  const matchContents = (olds, news, most) => matchGroups(olds, news, (it) => before[it.index], (it) => after[it.index], most);
  /** @type {(row: Row) => Row[]} */
  const matchesBelow = (row) => row.children.flatMap((it) => matches.get(it) ?? matchesBelow(it));

  /** @type {(was: Row, is: Row) => void} */
  function matchChildren({ children: olds }, is) {
    const [news, most] = [is.children, Math.min(olds.length, is.children.length)];
    for (let at = 0; at < most && isSame(olds[at], news[at]); at++) match(olds[at], news[at]);
    for (let at = 1; at <= most && isSame(olds[olds.length - at], news[news.length - at]); at++) match(olds[olds.length - at], news[news.length - at]);
    matchContents(olds, news);
    // A row that has changed is known by its name, and by the last unchanged sibling before it.
    /** @type {(rows: Row[], now: (row: Row) => Row | undefined) => (row: Row) => unknown} */
    const placeIn = (rows, now) => {
      let last = -1;
      const places = new Map(rows.map((row) => [row, `${(last = now(row)?.index ?? last)} ${row.name}`]));
      return (row) => places.get(row);
    };
    matchGroups(olds, news, placeIn(olds, (it) => matches.get(it)), placeIn(news, (it) => (taken.has(it) ? it : undefined)));
    // Or else by what is below it.
    for (const was of olds.filter((it) => !matches.has(it))) {
      const found = ancestry(matchesBelow(was)[0]).find((it) => it.parent === is && it.name === was.name);
      if (found) match(was, found);
    }
  }

  // What reads like nothing else is the same node, wherever it has moved to.
  matchContents(old.rows.filter((it) => it.node), model.rows.filter((it) => it.node), 1);
  matchGroups(old.roots, model.roots, (it) => it.id, (it) => it.id);
  return matches;
}
