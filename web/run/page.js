// Run: what happened in one recording, in words first.
import { get } from "../core/api.js";
import { h, nodes } from "../core/dom.js";
import { counted, duration, integer, runName, share } from "../core/format.js";
import { followLiveRuns } from "../core/live.js";
import { later } from "../core/region.js";
import { topQuery } from "../core/top.js";
import { setTitle } from "../ui/labels.js";
import { emptyState, note, notes } from "../ui/notice.js";
import { breakdownPanel } from "./breakdown.js";
import { runHeader } from "./header.js";
import { missedPanel } from "./missed.js";
import { seriesTable } from "./series.js";
import { timingsPanel } from "./timings.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Finding, Run } from "../core/types.js" */

/** @param {Run} run */
function figures({ frames, duration_ns: length, gpu_per_frame_ns: gpu, budget, bound, lost }) {
  const missed = budget && `${integer(budget.missed)} (${share(budget.missed / budget.frames)})`;
  const entries = [
    ["Frames", integer(frames)],
    ["Length", length !== null && duration(length)],
    ["Typical frame", bound?.frame_ns != null && duration(bound.frame_ns)],
    ["GPU / frame", gpu !== null && duration(gpu)],
    ["Missed frames", budget && budget.frames > 0 && missed],
    ["Bound by", bound && (bound.by === "vsync" ? bound.by : bound.by.toUpperCase())],
    ["Lost", lost > 0 && counted(lost, "sample")],
  ].filter(([, value]) => value);
  const item = (/** @type {(typeof entries)[number]} */ [label, value]) =>
    h("div", null, h("dt", null, label), h("dd", null, value));
  return h("dl", "figures", entries.map(item));
}

/** @param {Finding} finding */
function findingNote({ type, text }) {
  const [, lead = text, rest] = /^(.*?\.) (.*)$/s.exec(text) ?? [];
  return note(
    type === "bound" ? "info" : "warning",
    h("strong", null, lead),
    " ",
    h("span", "faint", rest),
  );
}

/** @param {Run} run */
function findings(run) {
  const found = notes(run.findings.map(findingNote));
  const cautions = notes(run.warnings.map((text) => note("info", text)));
  const summary = h("summary", null, `${counted(run.warnings.length, "note")} on the recording`);
  return h(
    "section",
    { class: "findings", "aria-label": "Findings" },
    run.notes && h("blockquote", null, run.notes),
    found ?? h("p", "faint", "No findings."),
    cautions && h("details", null, summary, cautions),
  );
}

/**
 * @param {Scope} scope
 * @param {string} id
 */
export async function draw(scope, id) {
  /** @type {Run} */
  const run = await get(`/runs/${id}`, topQuery(), scope.signal);
  setTitle(runName(run));
  followLiveRuns(scope.signal, [run]);
  const header = runHeader(scope, run, "Overview");
  if (run.series.length === 0) return [header, emptyState("This run has no samples yet")];

  const panels = nodes([missedPanel(run), breakdownPanel(run)]);
  return nodes([
    header,
    figures(run),
    findings(run),
    later(scope, (inner) => timingsPanel(inner, run), h("div", "timings")),
    panels.length > 0 && h("div", "panels", panels),
    seriesTable(scope, run),
  ]);
}
