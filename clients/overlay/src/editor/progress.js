// The verdict of a live A/B, as it firms up.
import { intervalAxis, intervalPlot, scaleFor } from "../../../../web/compare/interval.js";
import { h } from "../../../../web/core/dom.js";
import { change, duration, interval } from "../../../../web/core/format.js";
import { verdictBadge } from "../../../../web/ui/labels.js";
import { verdictLine } from "../panel/verdict.js";

/** @import { Comparison, Row } from "../../../../web/core/types.js" */

const MAX_PASSES = 4;

/**
 * The passes that ran the shader, any other that has changed, and the frame's total.
 * @param {Comparison} comparison
 * @param {string[]} passes
 */
function rowsOf({ series, total }, passes) {
  const timed = series.filter(({ kind }) => kind === "pass");
  const ran = timed.filter(({ name }) => passes.includes(name));
  const moved = timed.filter((row) => !ran.includes(row) && /^(fast|slow)er$/.test(row.verdict));
  const rows = [...ran, ...moved].slice(0, MAX_PASSES);
  return total ? [...rows, { ...total, name: "Total GPU time" }] : rows;
}

/**
 * @param {Row} row
 * @param {ReturnType<typeof scaleFor>} scale
 */
function rowElement(row, scale) {
  const times = `${duration(row.baseline_ns)} to ${duration(row.candidate_ns)}`;
  return h(
    "tr",
    null,
    h("th", { scope: "row", title: `${row.name}: ${times}` }, row.name),
    h("td", null, verdictBadge(row.verdict)),
    h("td", null, h("strong", null, change(row.change))),
    h("td", "faint", interval(row)),
    h("td", null, intervalPlot(scale, row)),
  );
}

/**
 * @param {Comparison} comparison
 * @param {string[]} passes the names of those that run the shader
 */
export function verdictTable(comparison, passes) {
  const rows = rowsOf(comparison, passes);
  const scale = scaleFor(rows, comparison.threshold);
  const titles = [
    "Pass",
    "Verdict",
    "Change",
    "95% interval",
    intervalAxis(scale, { brief: true }),
  ];
  const head = h(
    "tr",
    null,
    titles.map((title) => h("th", { scope: "col" }, title)),
  );
  const body = rows.map((row) => rowElement(row, scale));
  return [
    verdictLine(comparison),
    rows.length > 0 && h("table", null, h("thead", null, head), h("tbody", null, body)),
  ];
}

/** @param {{ isRunning: boolean, isSettled: boolean, isKept: boolean }} progress */
export function progressText({ isRunning, isSettled, isKept }) {
  if (isRunning) return isSettled ? "Settled." : "Still measuring.";
  return `${isKept ? "Kept until a reload" : "Stopped"}${isSettled ? "" : ", not settled"}.`;
}
