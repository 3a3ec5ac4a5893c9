// What is being compared, and the controls that change the question.
import { go, here, listParameter, parameter } from "../core/address.js";
import { h, spoken } from "../core/dom.js";
import { deviceName, runName } from "../core/format.js";
import { button, copyText, iconButton } from "../ui/controls.js";
import { SIDE_NAMES, sideMark } from "../ui/labels.js";
import { attempt, toast } from "../ui/notice.js";
import { rangeControl } from "../ui/range.js";
import { markdown } from "./markdown.js";

/** @import { Comparison, RunHead } from "../core/types.js" */
/** @import { Side } from "../ui/labels.js" */

/**
 * The arms of one run both come from that run.
 * @param {Comparison} comparison
 * @param {Side} side
 */
export function runsOf(comparison, side) {
  return comparison[side].length > 0 ? comparison[side] : comparison.baseline;
}

/**
 * @param {Comparison} comparison
 * @param {Side} side
 */
function sideLabel(comparison, side) {
  const runs = runsOf(comparison, side);
  const arm = parameter("run") && (side === "baseline" ? "baseline arm" : "modified arm");
  const more = runs.length > 1 && `and ${runs.length - 1} more`;
  const link = { class: "name", href: `/runs/${runs[0].id}`, title: runs.map(runName).join("\n") };
  const hint = (arm || more) && h("span", "tag", arm || more);
  const mark = [sideMark(side), spoken(`${SIDE_NAMES[side]}: `)];
  return h("div", "line", mark, h("a", link, runName(runs[0])), hint);
}

/**
 * With several candidates, the one on show trades places with the baseline.
 * @param {Comparison} comparison
 */
function swap({ candidate }) {
  const shown = candidate.map((run) => run.id).join(",");
  const baseline = listParameter("baseline").join(",");
  const also = new URLSearchParams(location.search).getAll("also");
  const at = Number(parameter("shown") ?? 0) - 1;
  const traded = at in also ? { also: also.with(at, baseline) } : { candidate: baseline };
  const repeats = {
    baseline_run: parameter("candidate_run"),
    candidate_run: parameter("baseline_run"),
  };
  go(here({ baseline: shown, ...traded, ...repeats }));
}

/** @param {number} threshold */
function thresholdControl(threshold) {
  const value = Number((100 * threshold).toPrecision(6));
  const input = h("input", {
    id: "threshold",
    type: "number",
    min: 0,
    max: 99,
    step: "any",
    value,
  });
  input.addEventListener("change", () => {
    const fraction = input.value === "" ? null : Number((input.valueAsNumber / 100).toPrecision(6));
    if (input.reportValidity()) go(here({ threshold: fraction }));
  });
  return h("label", "inline", "Threshold", input, "%");
}

/** @param {RunHead} run */
function setting(run) {
  return h("span", "hint", `${run.benchmark} on ${deviceName(run.device)}`);
}

/** @param {Comparison} comparison */
export function toolbar(comparison) {
  const copy = () =>
    attempt(() => copyText(markdown(comparison)).then(() => toast("Copied as Markdown.")));
  const between = parameter("run")
    ? h("span", "faint", "against")
    : iconButton("swap", "Swap sides", () => swap(comparison), { id: "swap" });
  const sides = [sideLabel(comparison, "baseline"), between, sideLabel(comparison, "candidate")];
  const controls = [thresholdControl(comparison.threshold), rangeControl()];
  return h(
    "div",
    "title-row",
    h("div", "line sides", sides, setting(comparison.baseline[0])),
    h("div", "actions", controls, button("Copy as Markdown", copy, { id: "copy" })),
  );
}
