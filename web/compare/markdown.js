// A comparison as Markdown, for a pull request or a chat.
import { change, deviceName, duration, interval, runName } from "../core/format.js";
import { rangeText } from "../ui/range.js";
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
  const judged = [row.verdict, change(row.change), interval(row)];
  const asRun = [duration(row.baseline_ns), duration(row.candidate_ns), change(row.raw_change)];
  return `| ${[escaped(row.path.join(" › ")), ...judged, ...asRun, row.evidence].join(" | ")} |`;
}

/** @param {Comparison} comparison */
function footer({ baseline, candidate, threshold }) {
  const names = (/** @type {RunHead[]} */ runs) => runs.map(runName).join(", ");
  const arms = candidate.length === 0 || candidate[0].id === baseline[0].id;
  const parts = [
    arms ? `The arms of ${names(baseline)}` : `${names(candidate)} against ${names(baseline)}`,
    `${baseline[0].benchmark} on ${deviceName(baseline[0].device)}`,
    `threshold ${Number((100 * threshold).toPrecision(6))}%`,
    rangeText(),
  ];
  return `${escaped(parts.filter(Boolean).join("; "))}.`;
}

/** @param {Comparison} comparison */
export function markdown(comparison) {
  const all = allRows(comparison);
  const rows = all.filter((row) => row.kind !== "probe").sort(byEffect(all));
  const leftOut = Math.max(0, rows.length - MAX_ROWS) + (comparison.series_omitted ?? 0);
  const table = [
    "| Pass | Verdict | Change | 95% interval | Baseline | Candidate | As run | Evidence |",
    "|---|---|--:|--:|--:|--:|--:|---|",
    ...rows.slice(0, MAX_ROWS).map(tableRow),
  ];
  const blocks = [
    `**${escaped(comparison.summary)}**`,
    table.join("\n"),
    leftOut > 0 && `${leftOut} smaller effects are left out.`,
    [...comparison.warnings, ...comparison.advice].map((text) => `- ${escaped(text)}`).join("\n"),
    footer(comparison),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
