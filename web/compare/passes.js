// The tree of passes, each with its verdict and its interval.
import { parameter } from "../core/address.js";
import { h } from "../core/dom.js";
import { change, duration, interval } from "../core/format.js";
import { searchBox } from "../ui/controls.js";
import { key, verdictBadge } from "../ui/labels.js";
import { seriesLabel, TreeTable } from "../ui/tree-table.js";
import { intervalAxis, intervalPlot, scaleFor } from "./interval.js";
import { allRows, byEffect, chosenRow, rowKey } from "./rows.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Comparison, Row } from "../core/types.js" */
/** @import { TreeColumn } from "../ui/tree-table.js" */
/** @import { Scale } from "./interval.js" */

const SEARCHED_ROWS = 10; // fewer need no search box

/**
 * A probe measures the GPU, not the change, so it gets no verdict.
 * @param {Row} row
 */
export function rowVerdict(row) {
  return row.kind === "probe" ? h("span", "faint", "shows the state") : verdictBadge(row.verdict);
}

/** @param {Row} row */
function rowName(row) {
  return rowKey(row) === "total" ? h("span", "name total", row.name) : seriesLabel(row);
}

/**
 * @param {Scale} scale
 * @returns {TreeColumn<Row>[]}
 */
function columns(scale) {
  const asRun = { title: "The plain means, whatever state the GPU was in" };
  return [
    { title: "Pass", cell: rowName },
    { title: "Verdict", classes: "verdict-cell", cell: rowVerdict },
    {
      title: "Change",
      classes: "number narrow",
      head: { title: "In the same performance state" },
      cell: (row) => h("strong", null, change(row.change)),
    },
    { title: "95% interval", classes: "number span widest-only faint", cell: interval },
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

/** @param {number} threshold */
function legend(threshold) {
  return h(
    "div",
    "legend",
    key("estimate", "change in the same state, with its 95% interval"),
    key("raw", "as run, where that differs"),
    key("tolerance", `threshold: ±${Number((100 * threshold).toPrecision(6))}%, or 1 µs`),
  );
}

/**
 * @param {Scope} scope
 * @param {Comparison} comparison
 * @param {(row: Row) => void} onSelect is also called with the row that starts out selected
 */
export function passesTable({ signal }, comparison, onSelect) {
  const items = allRows(comparison);
  const selected = chosenRow(items, parameter("series"));
  if (!selected) return null;
  onSelect(selected);

  const deciding = items.filter((row) => row.decides);
  const table = new TreeTable({
    label: "Passes",
    items,
    columns: columns(scaleFor(deciding.length > 0 ? deciding : items, comparison.threshold)),
    keyOf: rowKey,
    order: byEffect(items),
    selected,
    onSelect,
  });
  const searched = items.length > SEARCHED_ROWS || parameter("find");
  const search =
    searched && searchBox(signal, "Find a pass", parameter("find"), (text) => table.search(text));
  return h(
    "section",
    "passes",
    table.node,
    h("div", "under", search, legend(comparison.threshold)),
  );
}
