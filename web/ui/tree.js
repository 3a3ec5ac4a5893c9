// Orders a list of items with parents as the lines of a tree.

/** @import { Named } from "../core/types.js" */

/**
 * @template T
 * @typedef {{ item: T, depth: number, branch: boolean }} TreeLine
 */

/**
 * Depth first, with siblings in the given order.
 * @template {Named} T
 * @param {T[]} items
 * @param {{ order?: (a: T, b: T) => number, isClosed: (item: T) => boolean }} options
 * @returns {TreeLine<T>[]}
 */
export function treeLines(items, { order, isClosed }) {
  /** @type {Map<T | null, T[]>} */
  const children = new Map();
  for (const item of order ? [...items].sort(order) : items) {
    const parent = item.parent === null ? null : items[item.parent];
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent)?.push(item);
  }

  /** @type {TreeLine<T>[]} */
  const lines = [];
  const visit = (/** @type {T | null} */ parent, /** @type {number} */ depth) => {
    for (const item of children.get(parent) ?? []) {
      lines.push({ item, depth, branch: children.has(item) });
      if (!isClosed(item)) visit(item, depth + 1);
    }
  };
  visit(null, 0);
  return lines;
}

/**
 * The items whose name holds `text`, as a flat list.
 * @template {Named} T
 * @param {T[]} items
 * @param {string} text
 * @param {(a: T, b: T) => number} [order]
 * @returns {TreeLine<T>[]}
 */
export function matchingLines(items, text, order) {
  const wanted = text.toLowerCase();
  const found = items.filter((item) => item.name.toLowerCase().includes(wanted));
  return (order ? found.sort(order) : found).map((item) => ({ item, depth: 0, branch: false }));
}
