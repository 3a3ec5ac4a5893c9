// The rows of a comparison: their order, and how the address names one.

/** @import { Comparison, Row } from "../core/types.js" */

/**
 * The total comes last in the array, so that the indexes of parents still hold.
 * @param {Comparison} comparison
 */
export function allRows({ series, total }) {
  const parts = series.filter((row) => /^(command_buffer|group|pass|draw)$/.test(row.kind));
  return total && parts.length > 1 ? [...series, total] : series;
}

/** @param {Row} row */
export function seriesIds(row) {
  return [...row.baseline_series, ...row.candidate_series].filter((id) => id !== null);
}

/**
 * Any of its series' ids, which the chart routes match in the other runs.
 * @param {Row} row
 */
export function rowKey(row) {
  return seriesIds(row)[0] ?? "total";
}

/**
 * Real changes outrank doubtful ones. Within each, the time gained or lost decides.
 * @param {Row} row
 */
function weight({ kind, verdict, change, baseline_ns: before, candidate_ns: after }) {
  const ranks = { slower: 4, faster: 4, added: 3, removed: 3, inconclusive: 2, incomparable: 2 };
  const rank = kind === "probe" ? 0 : verdict === "same" ? 1 : ranks[verdict];
  const ns = change === null ? (after ?? 0) - (before ?? 0) : change * (before ?? 0);
  return rank * 1e12 + Math.min(Math.abs(ns), 1e12 - 1);
}

/**
 * Largest effect first. A parent ranks as high as anything inside it.
 * @param {Row[]} rows
 * @returns {(a: Row, b: Row) => number}
 */
export function byEffect(rows) {
  const weights = new Map(rows.map((row) => [row, weight(row)]));
  const of = (/** @type {Row} */ row) => weights.get(row) ?? 0;
  for (const row of [...rows].reverse()) {
    if (row.parent !== null) weights.set(rows[row.parent], Math.max(of(rows[row.parent]), of(row)));
    // The total sums up the passes, so it stands below them and above the probes.
    if (rowKey(row) === "total") weights.set(row, 1e12 - 0.5);
  }
  return (a, b) => of(b) - of(a);
}

/**
 * The row that `key` names, or else the innermost one that changed most.
 * @param {Row[]} rows
 * @param {string | null} key
 * @returns {Row | undefined}
 */
export function chosenRow(rows, key) {
  const named = key && rows.find((row) => rowKey(row) === key || seriesIds(row).includes(key));
  if (named) return named;
  const parents = new Set(rows.map((row) => row.parent));
  const leaves = rows.filter((row, index) => !parents.has(index) && rowKey(row) !== "total");
  const deciding = leaves.filter((row) => row.decides);
  return (deciding.length > 0 ? deciding : leaves).sort((a, b) => weight(b) - weight(a))[0];
}
