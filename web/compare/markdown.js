// A comparison as Markdown, for a pull request or a chat.
import { change, duration, interval } from "../core/format.js";
import { allRuns, distinctName, settingName } from "./names.js";
import { allRows, byEffect } from "./rows.js";

/** @import { Comparison, Row, RunHead } from "../core/types.js" */

const MAX_ROWS = 50;

/**
 * Keeps names from turning into markup, links, mentions or further cells.
 * @param {string} text
 */
function escaped(text) {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|~&#$!]/g, "\\$&")
    .replace(/@|:(?=\/\/)|\bwww(?=\.)/g, "$&\u200b");
}

/** @param {Row} row */
function tableRow(row) {
  const name = row.path.join(" › ") + (row.track ? ` (${row.track})` : "");
  const judged = [row.verdict, change(row.change), interval(row)];
  const asRun = [duration(row.baseline_ns), duration(row.candidate_ns), change(row.raw_change)];
  return `| ${[escaped(name), ...judged, ...asRun, row.evidence].join(" | ")} |`;
}

/**
 * @param {Comparison} comparison
 * @param {string | null} range
 */
function footer(comparison, range) {
  const { baseline, candidate, threshold } = comparison;
  const names = (/** @type {RunHead[]} */ runs) =>
    runs.map((run) => distinctName(run, allRuns(comparison))).join(", ");
  const parts = [
    candidate.length === 0
      ? `The arms of ${names(baseline)}`
      : `Baseline: ${names(baseline)}; candidate: ${names(candidate)}`,
    settingName(comparison),
    `threshold ${Number((100 * threshold).toPrecision(6))}%`,
    range && `only ${range}`,
  ];
  return `${escaped(parts.filter(Boolean).join("; "))}.`;
}

/**
 * @param {Comparison} comparison
 * @param {string | null} range the part of the runs that it is limited to
 */
export function markdown(comparison, range) {
  const all = allRows(comparison);
  const rows = all.filter((row) => row.kind !== "probe").sort(byEffect(all));
  const listed = rows.filter((row, i) => i < MAX_ROWS || row.verdict === "slower");
  const leftOut = rows.length - listed.length + (comparison.series_omitted ?? 0);
  const table = [
    "| Pass | Verdict | Change | 95% interval | Baseline | Candidate | As run | Evidence |",
    "|---|---|--:|--:|--:|--:|--:|---|",
    ...listed.map(tableRow),
  ];
  const blocks = [
    `**Verdict: ${comparison.verdict}.** ${escaped(comparison.summary)}`,
    table.join("\n"),
    leftOut > 0 && `Left out: ${leftOut} more series, none of them slower.`,
    [...comparison.warnings, ...comparison.advice].map((text) => `- ${escaped(text)}`).join("\n"),
    "Times are means per frame, as run. Change allows for the GPU's state, given evidence of it.",
    footer(comparison, range),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
