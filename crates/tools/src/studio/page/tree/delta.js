// The server sends only the nodes that an edit has changed. Its side is in ../../delta.rs.

/**
 * @param {WrittenNode[]} old
 * @param {Described["nodes"]} pieces
 * @returns {WrittenNode[]}
 */
export function patched(old, pieces) {
  return pieces.flatMap((piece) => {
    if ("id" in piece) return piece;
    const { start, count, bytes, lines, ids: [was, is] } = piece;
    /** @param {string} id */
    const moved = (id) => (id.startsWith(was) ? is + id.slice(was.length) : id);
    return old.slice(start, start + count).map((node) => ({
      ...node,
      id: moved(node.id),
      parent: node.parent && moved(node.parent),
      range: /** @type {ByteRange} */ ([node.range[0] + bytes, node.range[1] + bytes]),
      line: node.line + lines,
      slots: was === is ? node.slots : node.slots.map((slot) => ({ ...slot, children: slot.children.map(moved) })),
    }));
  });
}
