// What a run has found out about each node, for as long as the node's file is as it was then.

/** @template T */
export class NodeTable {
  /** @type {Map<string, {text: string, nodes: Map<number, T>}>} */
  files = new Map();
  /** @type {WeakMap<DocumentState, number[] | null>} For each line, the bytes before it that a run does not count. */
  #dropped = new WeakMap();

  /**
   * @param {NodeFile<T>[]} files
   * @param {(old: T, added: T) => T} join For a node that is there already.
   */
  add(files, join = (_, added) => added) {
    for (const { path, text, nodes } of files) {
      const known = this.files.get(path);
      const file = known?.text === text ? known : { text, nodes: new Map() };
      for (const [offset, value] of nodes) file.nodes.set(offset, file.nodes.has(offset) ? join(file.nodes.get(offset), value) : value);
      this.files.set(path, file);
    }
    this.#dropped = new WeakMap();
    return this;
  }

  /** @param {DocumentState} state */
  #droppedIn(state) {
    if (!this.#dropped.has(state)) {
      const text = state.text.replace(/^\ufeff+/, "");
      const dropped = [3 * (state.text.length - text.length)];
      const plain = text.replace(/\r\n?|\n/g, (end) => (dropped.push(dropped[dropped.length - 1] + end.length - 1), "\n"));
      this.#dropped.set(state, plain === this.files.get(state.path)?.text ? dropped : null);
    }
    return this.#dropped.get(state);
  }

  /** @param {OpenDocument} document */
  has({ state }) {
    return Boolean(this.#droppedIn(state));
  }

  /**
   * @param {OpenDocument} document
   * @param {{range: ByteRange, line: number}} node
   */
  get({ state }, { range, line }) {
    const dropped = this.#droppedIn(state);
    return dropped ? this.files.get(state.path)?.nodes.get(range[0] - dropped[line - 1]) : undefined;
  }
}
