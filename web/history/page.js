// History: a benchmark's cost over the commits of one branch, on one device, and where it stepped.
import { address, go, here, numberParameter, parameter, parameterMap } from "../core/address.js";
import { get } from "../core/api.js";
import { h, nodes } from "../core/dom.js";
import { change, counted, duration, share } from "../core/format.js";
import { menu } from "../ui/controls.js";
import { key, panel, scroller, setTitle, tableHead } from "../ui/labels.js";
import { emptyState, note, notes } from "../ui/notice.js";
import { trendChart } from "./chart.js";
import { choices } from "./choices.js";
import { excuseOf, pathName, stepsTable } from "./steps.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Course, History, Trend } from "./types.js" */

const LINE = ["project", "benchmark", "device", "branch", "variant", "like"];
const WINDOWS = [50, 200];

/** @param {History} history */
function remarks({ warnings, unlike_run: like }) {
  const link = h("a", { href: address("/history", { like }) }, "See their history");
  const about = (/** @type {string} */ text) => like && text.includes(like) && [" ", link];
  return notes(warnings.map((text) => note("warning", text, about(text))));
}

/** @param {History} history */
function chartControls({ commits, evidence }) {
  /** @type {[string, string][]} */
  const windows = WINDOWS.filter((count) => count < commits.length).map((count) => [
    String(count),
    `Last ${count} commits`,
  ]);
  windows.unshift(["", `All ${counted(commits.length, "commit")}`]);
  const raw = h("input", { id: "raw", type: "checkbox", checked: parameter("raw") === "true" });
  raw.addEventListener("change", () => go(here({ raw: raw.checked ? "true" : null })));
  return [
    evidence !== "none" && h("label", "key", raw, "Also as run"),
    windows.length > 1 &&
      menu("last", "Commits shown", windows, parameter("last"), (last) => go(here({ last }))),
  ];
}

/**
 * @param {AbortSignal} signal
 * @param {History} history
 * @param {Trend} trend
 */
function trendPanel(signal, history, trend) {
  const name = pathName(history.series.find(({ id }) => id === trend.series) ?? { path: [] });
  const raw = parameter("raw") === "true";
  const last = Math.max(1, Math.floor(numberParameter("last") ?? Infinity));
  const state = history.reference_state;
  const legend = [
    key("commit", state ? `corrected to one state: ${state}` : "as run"),
    raw && key("commit raw", "as run"),
    key("level", "level"),
    trend.spikes.length > 0 && key("commit spike", "spike"),
  ];
  const chart = trendChart(signal, history, trend, { name, last, raw });
  return panel(name, [...legend, ...chartControls(history)], chart);
}

/**
 * @param {History} history
 * @param {Course} course
 */
function seriesRow({ steps, trend }, course) {
  const open = steps.filter(
    (step) => step.series === course.id && step.verdict === "slower" && !excuseOf(step),
  );
  const current = course.id === trend?.series;
  const link = { href: here({ series: course.id }), "aria-current": current && "true" };
  return h(
    "tr",
    current ? "current" : null,
    h("td", { title: pathName(course) }, h("a", link, pathName(course))),
    h("td", "number", duration(course.level_ns, 4)),
    h("td", "number span", change(course.change)),
    h("td", "number wide-only faint", course.ignored ? "ignored" : share(course.threshold)),
    h("td", "number span", open.length || ""),
  );
}

/** @param {History} history */
function seriesTable(history) {
  const head = tableHead(
    ["Series"],
    ["Now", "number"],
    ["Since the first", "number span"],
    ["Threshold", "number wide-only"],
    ["Open regressions", "number span"],
  );
  const rows = history.series.map((course) => seriesRow(history, course));
  return scroller("Series", h("table", { id: "courses" }, head, h("tbody", null, rows)));
}

/** @param {Scope} scope */
export async function draw({ signal }) {
  setTitle("History");
  const { histories } = await get("/histories", {}, signal);
  if (histories.length === 0) {
    const how = [h("code", null, "samegear check"), " stores such runs from CI."];
    return [
      emptyState("No history yet", "It takes runs that name a commit and are not dirty.", how),
    ];
  }
  /** @type {History} */
  const history = await get(
    "/history",
    parameterMap(...LINE, "state", "series", "threshold"),
    signal,
  );
  setTitle(history.benchmark, "History");
  const steps = history.steps.length > 0 && stepsTable(history);
  return nodes([
    h("div", "title-row", h("h1", null, "History"), choices(histories, history)),
    remarks(history),
    history.trend && trendPanel(signal, history, history.trend),
    panel("Steps", steps ? "Lasting changes in any series, newest first" : "None was found", steps),
    panel("Series", "Cost per frame", seriesTable(history)),
  ]);
}
