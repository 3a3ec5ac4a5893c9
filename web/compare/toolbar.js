// What is being compared, and the controls that change the question.
import { go, here, parameter, parameters } from "../core/address.js";
import { get } from "../core/api.js";
import { h, spoken } from "../core/dom.js";
import { button, copyText, iconButton } from "../ui/controls.js";
import { SIDE_NAMES, sideMark, SIDES } from "../ui/labels.js";
import { attempt, toast } from "../ui/notice.js";
import { rangeControl } from "../ui/range.js";
import { allRuns, distinctName, settingName } from "./names.js";

/** @import { Child } from "../core/dom.js" */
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
 * @param {RunHead[]} runs
 */
function runsLink(comparison, runs) {
  const names = runs.map((run) => distinctName(run, allRuns(comparison)));
  const link = { class: "name", href: `/runs/${runs[0].id}`, title: names.join("\n") };
  const more = runs.length > 1 && h("span", "tag", `and ${runs.length - 1} more`);
  return [h("a", link, names[0]), more];
}

/**
 * @param {Side} side
 * @param {Child} content
 */
function sideLabel(side, content) {
  return h("div", "line", sideMark(side), spoken(`${SIDE_NAMES[side]}: `), content);
}

/**
 * The candidate on show trades places with the baseline. Both come from the comparison on show,
 * since the address is ahead of it while another is loading.
 * @param {Comparison} comparison
 * @param {number} shown
 */
function swapButton(comparison, shown) {
  const [baseline, candidate] = SIDES.map((side) => comparison[side].map(({ id }) => id).join(","));
  const traded =
    shown > 0 ? { also: parameters("also").with(shown - 1, baseline) } : { candidate: baseline };
  const swapped = {
    baseline: candidate,
    ...traded,
    shown: shown || null,
    baseline_run: parameter("candidate_run"),
    candidate_run: parameter("baseline_run"),
  };
  return iconButton("swap", "Swap sides", () => go(here(swapped)), { id: "swap" });
}

/**
 * @param {Comparison} comparison
 * @param {number} shown
 */
function sides(comparison, shown) {
  const link = (/** @type {Side} */ side) => runsLink(comparison, comparison[side]);
  if (parameter("run")) {
    const arms = [sideLabel("baseline", "original"), sideLabel("candidate", "modified")];
    return [...arms, h("div", "line", h("span", "faint", "in"), link("baseline"))];
  }
  const [first, second] = SIDES.map((side) => sideLabel(side, link(side)));
  return [first, swapButton(comparison, shown), second];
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

/**
 * Asks by the comparison's own `url`, since the address is ahead of it while another is loading.
 * @param {Comparison} comparison
 * @returns {Promise<string>}
 */
function markdown({ url }) {
  return get("/compare", { ...Object.fromEntries(new URL(url).searchParams), format: "markdown" });
}

/**
 * @param {Comparison} comparison
 * @param {number} shown which of the address's candidates it is of
 */
export function toolbar(comparison, shown) {
  const copy = () =>
    attempt(() => copyText(markdown(comparison)).then(() => toast("Copied as Markdown.")));
  const setting = h(
    "span",
    { class: "hint", title: settingName(comparison) },
    settingName(comparison),
  );
  const controls = [thresholdControl(comparison.threshold), rangeControl()];
  return h(
    "div",
    "title-row",
    h("div", "line sides", sides(comparison, shown), setting),
    h("div", "actions", controls, button("Copy as Markdown", copy, { id: "copy" })),
  );
}
