// Small marks that every page shares. Each has a letter, a shape or a word besides its colour.
import { h, spoken } from "../core/dom.js";
import { counted } from "../core/format.js";
import { icon } from "./icon.js";

/** @import { Child } from "../core/dom.js" */
/** @import { RunHead, Verdict } from "../core/types.js" */

export const SIDES = /** @type {const} */ (["baseline", "candidate"]);
/** @typedef {(typeof SIDES)[number]} Side */

export const SIDE_LETTERS = { baseline: "A", candidate: "B" };
export const SIDE_NAMES = { baseline: "Baseline", candidate: "Candidate" };

/** How `gpu_per_frame_ns` is shown. It is not the total that charts and comparisons give. */
export const PASS_TIME = {
  label: "Passes / frame",
  meaning:
    "GPU time in the innermost timed work. The total of a chart or a comparison also has the " +
    "unaccounted time around it.",
};

/** @param {Side} side */
export function sideMark(side) {
  return h("span", { class: `side ${side}`, "aria-hidden": "true" }, SIDE_LETTERS[side]);
}

/** @param {Verdict} verdict */
export function verdictBadge(verdict) {
  return h("span", `verdict ${verdict}`, icon(verdict), verdict);
}

/**
 * What is unusual about a run.
 * @param {RunHead} run
 */
export function runTags(run) {
  return [
    run.status === "recording" &&
      h("span", "tag live", `recording: ${counted(run.samples, "sample")}`),
    run.status === "interrupted" && h("span", "tag warn", "interrupted"),
    run.samples_dropped_at && h("span", "tag", "summary only"),
    run.lost > 0 && h("span", "tag warn", "lost samples"),
    run.timing === "capture" && h("span", "tag", "capture"),
    run.title &&
      run.variant &&
      !run.title.split(", ").includes(run.variant) &&
      h("span", "tag", run.variant),
    ...run.tags.map((tag) => h("span", "tag", tag)),
  ];
}

/**
 * A titled box around a chart or a table.
 * @param {Child} title
 * @param {Child} aside a legend, a hint or controls, beside the title
 * @param {...Child} content
 */
export function panel(title, aside, ...content) {
  const head = h("header", null, h("h3", null, title), h("div", "aside", aside));
  return h("section", "panel", head, ...content);
}

/**
 * One entry of a legend.
 * @param {string} look the classes of its swatch
 * @param {string} text
 */
export function key(look, text) {
  return h("span", "key", h("span", `swatch ${look}`), text);
}

/**
 * A table that is too wide scrolls by itself, and the keyboard can scroll it.
 * @param {string} label
 * @param {HTMLElement} content
 */
export function scroller(label, content) {
  return h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label }, content);
}

/**
 * The head of a plain table.
 * @param {...[title: Child, classes?: string]} columns a class of "unseen" keeps a title unseen
 */
export function tableHead(...columns) {
  const cells = columns.map(([title, classes]) =>
    h("th", { scope: "col", class: classes }, classes?.includes("unseen") ? spoken(title) : title),
  );
  return h("thead", null, h("tr", null, cells));
}

/** @param {...Child} parts */
export function setTitle(...parts) {
  document.title = [...parts, "samegear"].join(" · ");
}

/**
 * A bar that stands beside its number.
 * @param {number | null} fraction
 * @param {string} [look]
 */
export function bar(fraction, look = "") {
  const width = `${100 * Math.min(1, fraction ?? 0)}%`;
  return !!fraction && fraction > 0 && h("div", { class: `bar ${look}`, style: { width } });
}
