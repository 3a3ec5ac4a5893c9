// Run: what happened in one recording, in words first.
import { get } from "../core/api.js";
import { h, nodes } from "../core/dom.js";
import { counted, duration, integer, moment, runName, share } from "../core/format.js";
import { followLiveRuns } from "../core/live.js";
import { later } from "../core/region.js";
import { topQuery } from "../core/top.js";
import { PASS_TIME, setTitle } from "../ui/labels.js";
import { emptyState, note, notes } from "../ui/notice.js";
import { breakdownPanel } from "./breakdown.js";
import { runHeader } from "./header.js";
import { missedPanel } from "./missed.js";
import { seriesTable } from "./series.js";
import { timingsPanel } from "./timings.js";

/** @import { Child } from "../core/dom.js" */
/** @import { Scope } from "../core/region.js" */
/** @import { Finding, Run } from "../core/types.js" */

/** @param {Run} run */
function stateText({ states }) {
  const labels = [...new Set(states.map(({ label }) => label))];
  return labels.length > 1 ? counted(labels.length, "state") : labels[0] !== "unknown" && labels[0];
}

/** @param {NonNullable<Run["bound"]>} bound */
function boundText({ by, inferred }) {
  return `${inferred ? "probably " : ""}${by === "vsync" ? by : by.toUpperCase()}`;
}

/** @param {Run} run */
function figures(run) {
  const { frames, duration_ns: length, gpu_per_frame_ns: gpu, budget, bound, lost } = run;
  const missed = budget && `${integer(budget.missed)} (${share(budget.missed / budget.frames)})`;
  /** @type {[label: string, value: Child, title?: string][]} */
  const entries = [
    ["Frames", frames ? integer(frames) : "none marked"],
    ["Length", length !== null && duration(length)],
    ["State", stateText(run)],
    ["Typical frame", bound?.frame_ns != null && duration(bound.frame_ns)],
    [PASS_TIME.label, gpu !== null && duration(gpu), PASS_TIME.meaning],
    [budget?.source === "typical" ? "Hitches" : "Missed frames", !!budget?.frames && missed],
    ["Bound by", bound && boundText(bound)],
    ["Lost", lost > 0 && counted(lost, "sample")],
  ];
  const item = (/** @type {(typeof entries)[number]} */ [label, value, title]) =>
    value && h("div", { title }, h("dt", null, label), h("dd", null, value));
  return h("dl", "figures", entries.map(item));
}

/**
 * The first sentence leads, and each slow frame that is told of gets a line.
 * @param {Finding} finding
 */
function findingNote({ type, text }) {
  const [, lead = text, rest = ""] = /^(.*?\.) (.*)$/s.exec(text) ?? [];
  const lines = type === "over_budget" ? rest.split(/(?<=\.) (?=(?:Frame \d+|A frame) took )/) : [];
  return note(
    type === "bound" ? "info" : "warning",
    h("strong", null, lead),
    " ",
    h("span", "faint", lines.length > 1 ? lines.map((line) => h("div", null, line)) : rest),
  );
}

/** @param {Run} run */
function noSamples({ status, warnings }) {
  if (status === "recording") return emptyState("This run has no samples yet");
  return emptyState("This run has no timings", ...warnings);
}

/** @param {string} at */
function droppedNote(at) {
  const text = `Its samples were dropped on ${moment(at)} to save space. It still counts in histories, but cannot be drawn, compared or exported.`;
  return notes([
    note("info", h("strong", null, "Only the summary of this run is left."), " ", text),
  ]);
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
  if (run.series.length === 0) return [header, noSamples(run)];

  const panels = nodes([missedPanel(run), breakdownPanel(run)]);
  return nodes([
    header,
    figures(run),
    findings(run),
    run.samples_dropped_at
      ? droppedNote(run.samples_dropped_at)
      : later(scope, (inner) => timingsPanel(inner, run), h("div", "timings")),
    panels.length > 0 && h("div", "panels", panels),
    seriesTable(scope, run),
  ]);
}
