// The rows of a comparison: their order, and how the address names one.

/** @import { Comparison, Row, Verdict } from "../core/types.js" */

const GPU_KINDS = /^(command_buffer|group|pass|draw)$/;

/**
 * The total comes last in the array, so that the indexes of parents still hold.
 * @param {Comparison} comparison
 */
export function allRows({ series, total }) {
  const parts = series.filter((row) => GPU_KINDS.test(row.kind));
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
 * Real changes outrank doubtful ones, and rows with a say in the verdict outrank those without.
 * A trace has hundreds of tiny CPU slices that only one side ran, which are no news.
 * @param {Row} row
 */
function rankOf({ kind, verdict, decides, ignored }) {
  if (kind === "probe") return 0;
  if (verdict === "same" || ignored) return 1;
  if (verdict === "slower" || verdict === "faster") return decides ? 6 : 5;
  if (verdict === "added" || verdict === "removed") return GPU_KINDS.test(kind) ? 4 : 2;
  return decides ? 3 : 2;
}

/**
 * Within a rank, the time gained or lost decides.
 * @param {Row} row
 */
function weight(row) {
  const { change, baseline_ns: before, candidate_ns: after } = row;
  const ns = change === null ? (after ?? 0) - (before ?? 0) : change * (before ?? 0);
  return rankOf(row) * 1e12 + Math.min(Math.abs(ns), 1e12 - 1);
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
 * The row that `key` names. Or else, of those that carry the verdict on the whole, the innermost
 * one that changed most: the evidence on show should be that of the headline.
 * @param {Row[]} rows
 * @param {string | null} key
 * @param {Verdict} verdict
 * @returns {Row | undefined}
 */
export function chosenRow(rows, key, verdict) {
  const named = key && rows.find((row) => rowKey(row) === key || seriesIds(row).includes(key));
  if (named) return named;
  const parents = new Set(rows.map(({ parent }) => parent !== null && rows[parent]));
  /** @type {((row: Row) => boolean)[]} */
  const wishes = [
    (row) => row.decides,
    (row) => row.verdict === verdict,
    (row) => rowKey(row) !== "total",
    (row) => !parents.has(row),
  ];
  const best = wishes.reduce((left, wish) => (left.some(wish) ? left.filter(wish) : left), rows);
  return best.toSorted((a, b) => weight(b) - weight(a))[0];
}
