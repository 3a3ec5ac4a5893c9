// The tree of passes, each with its verdict and its interval.
import { parameter } from "../core/address.js";
import { fill, h, spoken } from "../core/dom.js";
import { change, duration, interval } from "../core/format.js";
import { searchBox } from "../ui/controls.js";
import { key, verdictBadge } from "../ui/labels.js";
import { omittedSeries } from "../ui/omitted.js";
import { seriesLabel, TreeTable } from "../ui/tree-table.js";
import { intervalAxis, intervalPlot, scaleFor } from "./interval.js";
import { allRows, byEffect, chosenRow, rowKey } from "./rows.js";
import { getComparison } from "./query.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Comparison, Row } from "../core/types.js" */
/** @import { TreeColumn } from "../ui/tree-table.js" */
/** @import { Scale } from "./interval.js" */
/** @import { ComparisonQuery } from "./query.js" */

const SEARCHED_ROWS = 10; // fewer need no search box
const WIDEST_CHANGE = 9.995;
const NO_SAY = "has no say in the verdict at the top";

/**
 * A total without a say was moved by ignored passes, and is set aside like them.
 * @param {Row} row
 */
function hasNoSay(row) {
  return !row.decides && row.kind !== "probe";
}

/**
 * A probe measures the GPU, not the change, so it gets no verdict.
 * @param {Row} row
 * @param {boolean} judged whether any row has a say
 */
function rowVerdict(row, judged) {
  if (row.kind === "probe") return h("span", "faint", "shows the state");
  const badge = verdictBadge(row.verdict);
  if (!judged || !hasNoSay(row)) return badge;
  return h("span", { class: "no-say", title: NO_SAY }, badge, "*", spoken(NO_SAY));
}

/**
 * @param {Row} row
 * @param {number} threshold that of the rows without a rule
 */
function rowName(row, threshold) {
  const name = rowKey(row) === "total" ? h("span", "name total", row.name) : seriesLabel(row);
  const rule = row.ignored ? "ignored" : row.threshold !== threshold && band(row.threshold);
  return [name, rule && h("span", { class: "tag", title: "Set by samegear.json" }, rule)];
}

/** @param {number} threshold */
function band(threshold) {
  return `±${Number((100 * threshold).toPrecision(6))}%`;
}

/**
 * A bound too long for its column would be cut off, and read as a smaller number.
 * @param {Row} row
 */
function intervalCell(row) {
  const bound = row.low !== null && row.low < WIDEST_CHANGE ? change(row.low) : null;
  const vast = row.high !== null && row.high >= WIDEST_CHANGE;
  if (!vast) return interval(row);
  return h("span", { title: interval(row) }, bound ? `${bound} to >999%` : "over +999%");
}

/**
 * @param {Scale} scale
 * @param {boolean} judged
 * @returns {TreeColumn<Row>[]}
 */
function columns(scale, judged) {
  const asRun = { title: "The plain means, whatever state the GPU was in" };
  return [
    { title: "Pass", cell: (row) => rowName(row, scale.threshold) },
    { title: "Verdict", classes: "verdict-cell", cell: (row) => rowVerdict(row, judged) },
    {
      title: "Change",
      classes: "number narrow",
      head: { title: "Allows for the GPU's state, given evidence of it" },
      cell: (row) => h("strong", null, change(row.change)),
    },
    { title: "95% interval", classes: "number span widest-only faint", cell: intervalCell },
    {
      title: intervalAxis(scale),
      classes: "interval-cell",
      cell: (row) => intervalPlot(scale, row),
    },
    { title: "Baseline", classes: "number wide-only", cell: (row) => duration(row.baseline_ns) },
    { title: "Candidate", classes: "number wide-only", cell: (row) => duration(row.candidate_ns) },
    {
      title: "As run",
      classes: "number narrow widest-only",
      head: asRun,
      cell: (row) => change(row.raw_change),
    },
  ];
}

/** @param {Comparison} comparison */
function legend({ threshold, series }) {
  const known = series.some((row) => row.change !== null && row.evidence !== "none");
  return h(
    "div",
    "legend",
    key("estimate", `change${known ? " in the same state" : ""}, with its 95% interval`),
    key("raw", "as run, where that differs"),
    key("tolerance", `threshold: ${band(threshold)}, or 1 µs`),
    series.some((row) => row.decides) && series.some(hasNoSay) && h("span", "key", `* ${NO_SAY}`),
  );
}

/**
 * @param {Comparison} comparison
 * @param {(row: Row) => void} onSelect
 * @param {string | null} key of the row to select
 */
function tree(comparison, onSelect, key) {
  const items = allRows(comparison);
  const deciding = items.filter((row) => row.decides);
  const judged = deciding.length > 0;
  return new TreeTable({
    label: "Passes",
    items,
    columns: columns(scaleFor(judged ? deciding : items, comparison.threshold), judged),
    keyOf: rowKey,
    order: byEffect(items),
    selected: chosenRow(items, key, comparison.verdict),
    onSelect,
  });
}

/**
 * @param {Scope} scope
 * @param {Comparison} comparison
 * @param {ComparisonQuery} query
 * @param {(row: Row) => void} onSelect is also called with the row that starts out selected
 */
export function passesTable(scope, comparison, query, onSelect) {
  let table = tree(comparison, onSelect, parameter("series"));
  if (!table.selected) return null;
  onSelect(table.selected);

  const holder = h("div", null, table.node);
  const listed = "Every series that is slower is listed, with the largest other effects.";
  const rest = omittedSeries(scope, comparison, listed, async () => {
    const whole = await getComparison(query, scope.signal);
    table = tree(whole, onSelect, table.selected ? rowKey(table.selected) : null);
    fill(holder, table.node);
  });
  const find = (/** @type {string} */ text) => {
    table.search(text);
    rest.load();
  };
  const searched = table.options.items.length > SEARCHED_ROWS || parameter("find");
  const search = searched && searchBox(scope.signal, "Find a pass", parameter("find"), find);
  const under = h("div", "under", search, legend(comparison));
  return h("section", "passes", holder, rest.node, under);
}
