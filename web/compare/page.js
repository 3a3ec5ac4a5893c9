// Compare: the answer first, then each pass, then the evidence for the selected one.
import "./early.js";
import { here, parameter, parameters } from "../core/address.js";
import { get } from "../core/api.js";
import { followLiveRuns } from "../core/live.js";
import { h, nodes, spoken } from "../core/dom.js";
import { later, Region } from "../core/region.js";
import { TOP_SERIES, topQuery } from "../core/top.js";
import { icon } from "../ui/icon.js";
import { setTitle, SIDES } from "../ui/labels.js";
import { emptyState, note, notes } from "../ui/notice.js";
import { rangeText } from "../ui/range.js";
import { candidatesTable } from "./candidates.js";
import { evidence } from "./evidence.js";
import { gatePanel } from "./gate.js";
import { summaryParts } from "./names.js";
import { passesTable } from "./passes.js";
import { getComparison, shownComparison } from "./query.js";
import { toolbar } from "./toolbar.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Comparison, Row, Run } from "../core/types.js" */

/**
 * The first sentence is the answer, and the rest explains it.
 * @param {Comparison} comparison
 */
function headline(comparison) {
  const { verdict } = comparison;
  const [answer, rest] = summaryParts(comparison);
  const forced = parameter("force") === "true";
  const override = verdict === "incomparable" ? "Compare them anyway" : forced && "Stop forcing";
  const link = override && h("a", { href: here({ force: forced ? null : "true" }) }, override);
  return h(
    "div",
    `headline ${verdict}`,
    h("span", { class: "emblem", title: verdict }, icon(verdict), spoken(`Verdict: ${verdict}`)),
    h("h1", null, answer),
    (rest || link) && h("p", null, rest, " ", link),
  );
}

/** @param {boolean} settled */
function settledText(settled) {
  const state = settled ? "settled: there is no need to record more" : "not settled yet";
  return `This is ${state}. The intervals allow for watching the run grow.`;
}

/** @param {Comparison} comparison */
function remarks({ warnings, advice, settled }) {
  const watched = settled === undefined ? [] : [settledText(settled)];
  const cautions = warnings.map((text) => note("warning", text));
  return notes([...cautions, ...[...watched, ...advice].map((text) => note("advice", text))]);
}

/**
 * Fetches each run once with its costliest series, and again only for a series that those lack.
 * @param {AbortSignal} signal
 * @returns {(id: string, series?: string | null) => Promise<Run>}
 */
function runCache(signal) {
  const runs = new Map();
  return async (id, series) => {
    if (!runs.has(id)) runs.set(id, get(`/runs/${id}`, { top: TOP_SERIES, keep: series }, signal));
    /** @type {Run} */
    const run = await runs.get(id);
    const lacking = series && !run.series.some((one) => one.id === series);
    return lacking ? get(`/runs/${id}`, { top: 1, keep: series }, signal) : run;
  };
}

function nothingChosen() {
  const how = "Tick A beside a baseline and B beside a candidate.";
  return emptyState("Choose the runs to compare", how, h("a", { href: "/runs" }, "See the runs"));
}

/**
 * Says so if the time range leaves a side without a frame.
 * @param {Comparison} comparison
 */
function emptyRange({ series, series_omitted: omitted }) {
  const empty = SIDES.filter((side) => !series.some((row) => row[`${side}_frames`]));
  if (empty.length === 0 || omitted || !rangeText()) return null;
  const subject = empty.length > 1 ? "Neither side has" : `The ${empty[0]} has no`;
  const whole = h("a", { href: here({ from_ns: null, to_ns: null }) }, "Compare the whole runs");
  return emptyState(`${subject} frames from ${rangeText()}`, whole);
}

/** @param {Scope} scope */
export async function draw(scope) {
  setTitle("Compare");
  const asked = shownComparison();
  if (!asked) return [nothingChosen()];
  const { shown, query } = asked;
  const comparison = await getComparison({ ...query, ...topQuery() }, scope.signal);
  setTitle(comparison.verdict, "Compare");
  followLiveRuns(scope.signal, [...comparison.baseline, ...comparison.candidate]);

  const detail = new Region(scope);
  const context = { comparison, query, runOf: runCache(scope.signal) };
  const showRow = (/** @type {Row} */ row) => detail.show((inner) => evidence(inner, context, row));
  const several = parameters("also").length > 0;
  const top = [
    toolbar(comparison, shown),
    several && later(scope, (inner) => candidatesTable(inner, comparison, shown)),
  ];
  const empty = emptyRange(comparison);
  if (empty) return nodes([top, empty]);
  return nodes([
    top,
    headline(comparison),
    gatePanel(comparison),
    remarks(comparison),
    passesTable(scope, comparison, query, showRow),
    detail.node,
  ]);
}
