// Why a pass got its verdict.
import { againstChart, gaugeOf, sharedSpans } from "../charts/against.js";
import { distributionChart } from "../charts/distribution.js";
import { go, here, numberParameter } from "../core/address.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { change, duration, integer, interval, sentence } from "../core/format.js";
import { later } from "../core/region.js";
import { menu } from "../ui/controls.js";
import { key, panel, tableHead } from "../ui/labels.js";
import { intervalAxis, intervalPlot, scaleFor } from "./interval.js";
import { rowKey } from "./rows.js";
import { shaderPanels } from "./shaders.js";
import { timingsPanel } from "./timings.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Against, Comparison, Distribution, Row, Run } from "../core/types.js" */
/** @import { ComparisonQuery } from "./query.js" */

/**
 * @typedef {object} Context
 * @property {Comparison} comparison
 * @property {ComparisonQuery} query
 * @property {(id: string, series?: string | null) => Promise<Run>} runOf
 */

const AGAINST_PX = 252;
const DISTRIBUTION_PX = 180;

function sideKeys() {
  return [key("curve baseline", "Baseline"), key("curve candidate", "Candidate")];
}

/**
 * @param {AbortSignal} signal
 * @param {Against[]} choices
 */
function againstPanel(signal, choices) {
  const drawable = choices.filter(({ sides }) => sides.every(({ x }) => x.length > 0));
  if (drawable.length === 0) {
    const why = "These runs share no probe, clock or level, so the GPU's state cannot be drawn.";
    return panel("Against the GPU's state", null, h("p", "caption", why));
  }
  const index = numberParameter("against") ?? 0;
  const shown = drawable[index] ?? drawable[0];
  /** @type {[string, string][]} */
  const names = drawable.map((one, i) => [String(i), gaugeOf(one).name]);
  const choose = (/** @type {string} */ value) => go(here({ against: value }));
  const chooser = menu("against", "Draw against", names, String(drawable.indexOf(shown)), choose);
  const title = drawable.length > 1 ? ["Against ", chooser] : `Against the ${names[0][1]}`;
  const keys = [...sideKeys(), sharedSpans(shown).length > 0 && key("shared", "Seen in both")];
  return panel(title, keys, againstChart(signal, shown, AGAINST_PX));
}

/** @param {Row} row */
function tailText({ tail }) {
  const both = (/** @type {string} */ a, /** @type {string} */ b) => `${a} → ${b}`;
  if (tail.baseline_p99_ns === null || tail.candidate_p99_ns === null) return null;
  const p99 = both(duration(tail.baseline_p99_ns), duration(tail.candidate_p99_ns));
  const hitches = both(integer(tail.baseline_hitches), integer(tail.candidate_hitches));
  return h("p", "caption", `99th percentile ${p99}. Hitches ${hitches}.`);
}

/**
 * @param {Row} row
 * @param {number} threshold
 */
function statesPanel({ states, evidence, tolerance }, threshold) {
  if (states.length === 0) {
    const why =
      evidence === "interleaved"
        ? "The arms took turns within one run, so both saw every state."
        : "No state was measured in both runs for long enough to give a result of its own.";
    return panel("In each state", null, h("p", "caption", why));
  }
  const scale = scaleFor(states, threshold);
  const rows = states.map((state) =>
    h(
      "tr",
      null,
      h("td", { title: state.label }, state.label),
      h("td", "number", h("strong", { title: interval(state) }, change(state.change))),
      h("td", "interval-cell", intervalPlot(scale, { ...state, tolerance })),
      h(
        "td",
        "number faint",
        `${integer(state.baseline_frames)} / ${integer(state.candidate_frames)}`,
      ),
    ),
  );
  const head = tableHead(
    ["State"],
    ["Change", "number narrow"],
    [intervalAxis(scale, { brief: true }), "interval-cell"],
    ["Frames A / B", "number"],
  );
  return panel("In each state", null, h("table", "states", head, h("tbody", null, rows)));
}

/**
 * What a narrow window has no columns for.
 * @param {Row} row
 */
function figures(row) {
  const judged = row.change !== null && `${change(row.change)} (${interval(row)}). `;
  const asRun = `As run ${duration(row.baseline_ns)} → ${duration(row.candidate_ns)}.`;
  return h("div", "narrow-only", judged, asRun);
}

/**
 * @param {Scope} scope
 * @param {Context} context
 * @param {Row} row
 */
export async function evidence(scope, context, row) {
  const { threshold: _threshold, force: _force, sequential: _sequential, ...runs } = context.query;
  /** @type {[{ distribution: Distribution, against: Against[] }, HTMLElement]} */
  const [charts, timings] = await Promise.all([
    get("/compare/chart", { ...runs, series: rowKey(row) }, scope.signal),
    timingsPanel(scope, context, row),
  ]);
  const histograms = distributionChart(scope.signal, charts.distribution, DISTRIBUTION_PX);
  // Setting the sides against each other by state would suggest a verdict that was refused.
  const paired = row.verdict !== "incomparable" && !!row.baseline_frames && !!row.candidate_frames;
  const title = h("h2", "name", row.path.join(" › "));
  const basis = row.kind !== "probe" && h("span", "tag", `evidence: ${row.evidence}`);
  return h(
    "section",
    "evidence",
    h("div", "subject", title, basis, figures(row), h("p", null, sentence(row.reason))),
    h(
      "div",
      "panels",
      timings,
      paired && againstPanel(scope.signal, charts.against),
      panel("Distribution as run", sideKeys(), histograms, tailText(row)),
      paired && row.kind !== "probe" && statesPanel(row, context.comparison.threshold),
    ),
    later(scope, (inner) => shaderPanels(inner, context, row), h("div", "unannounced")),
  );
}
