// Every series of a run, sortable by any figure. The selected one is drawn over time.
import { parameter, remember } from "../core/address.js";
import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { duration, integer } from "../core/format.js";
import { Region } from "../core/region.js";
import { button, searchBox } from "../ui/controls.js";
import { bar } from "../ui/labels.js";
import { omittedSeries } from "../ui/omitted.js";
import { seriesLabel, TreeTable } from "../ui/tree-table.js";
import { seriesPanels } from "./timings.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Run, Series, Statistic } from "../core/types.js" */
/** @import { TreeColumn } from "../ui/tree-table.js" */
/** @typedef {{ by: Statistic | "name", descending: boolean }} Sorting */

/** @type {[Statistic, string, string][]} */
const STATISTICS = [
  ["per_frame_ns", "Per frame", "number"],
  ["count", "Count", "number wide-only"],
  ["mean_ns", "Mean", "number wide-only"],
  ["median_ns", "Median", "number"],
  ["p95_ns", "p95", "number widest-only"],
  ["p99_ns", "p99", "number wide-only"],
  ["max_ns", "Longest", "number wide-only"],
];

/**
 * `sort=-p99_ns` is descending.
 * @returns {Sorting}
 */
function sorting() {
  const given = parameter("sort") ?? "-per_frame_ns";
  const by = STATISTICS.find(([name]) => name === given.replace(/^-/, ""))?.[0] ?? "name";
  return { by, descending: given.startsWith("-") };
}

/**
 * @param {Sorting} sorting
 * @returns {(a: Series, b: Series) => number}
 */
function order({ by, descending }) {
  const [sign, names] = [descending ? -1 : 1, new Intl.Collator("en", { numeric: true })];
  return (a, b) =>
    sign * (by === "name" ? names.compare(a.name, b.name) : (a[by] ?? -1) - (b[by] ?? -1));
}

/**
 * @param {Sorting["by"]} by
 * @param {string} title
 * @param {() => void} onSort
 */
function heading(by, title, onSort) {
  const now = sorting();
  const descending = now.by === by ? !now.descending : by !== "name";
  const sort = () => {
    remember({ sort: descending ? `-${by}` : by });
    onSort();
  };
  const head = { "aria-sort": now.by === by && (now.descending ? "descending" : "ascending") };
  return { title: button(title, sort, { id: `sort-${by}`, class: "sorter" }), head };
}

/**
 * @param {Run} run
 * @param {() => void} onSort
 * @returns {TreeColumn<Series>[]}
 */
function columns({ series, frames }, onSort) {
  const most = series.reduce((high, one) => Math.max(high, one.per_frame_ns ?? 0), 0);
  const size = (/** @type {Series} */ one) => bar(most ? (one.per_frame_ns ?? 0) / most : null);
  const figures = STATISTICS.map(([by, title, classes]) => ({
    ...heading(by, by === "per_frame_ns" && !frames ? "Per call" : title, onSort),
    classes,
    cell: (/** @type {Series} */ one) => (by === "count" ? integer : duration)(one[by]),
  }));
  return [
    { ...heading("name", "Series", onSort), cell: seriesLabel },
    { title: h("span", "spoken", "Cost per frame"), classes: "size widest-only", cell: size },
    ...figures,
  ];
}

/**
 * @param {Scope} scope
 * @param {Run} run
 */
export function seriesTable(scope, run) {
  const { signal } = scope;
  const [holder, detail] = [h("div"), new Region(scope)];
  const selected = () => run.series.find(({ id }) => id === parameter("series"));
  const onSelect = () => {
    const series = selected();
    return (
      series && !run.samples_dropped_at && detail.show((inner) => seriesPanels(inner, run, series))
    );
  };
  /** @type {TreeTable<Series>} */
  let table;
  const onSort = () => {
    build();
    rest.load();
  };
  const build = () => {
    table = new TreeTable({
      label: "Series",
      items: run.series,
      columns: columns(run, onSort),
      keyOf: ({ id }) => id,
      order: order(sorting()),
      selected: selected(),
      onSelect: async () => (await onSelect()) && detail.node.scrollIntoView({ block: "nearest" }),
    });
    fill(holder, table.node);
  };
  const rest = omittedSeries(scope, run, "The costliest series are listed.", async () => {
    run = await get(`/runs/${run.id}`, {}, signal);
    build();
  });
  build();
  onSelect();
  const search = searchBox(signal, "Find a series", parameter("find"), (text) => {
    table.search(text);
    rest.load();
  });
  const count = run.series.length + (run.series_omitted ?? 0);
  const offer = run.samples_dropped_at ? "" : " Select one to draw it.";
  const hint = h("span", "hint", `${integer(count)} in all.${offer}`);
  const title = h("div", "title-row", h("h2", null, "Series"), hint, h("div", "actions", search));
  return h("section", "evidence", title, holder, rest.node, detail.node);
}
