// A change and its interval, drawn against the threshold on a scale that all rows share.
import { h, spoken } from "../core/dom.js";
import { change, interval } from "../core/format.js";

/** @import { Estimate, Figure, Verdict } from "../core/types.js" */
/** @typedef {Estimate & { verdict?: Verdict, raw_change?: Figure, tolerance?: Figure }} Result */
/** @typedef {{ extent: number, threshold: number }} Scale */

const EXTENTS = [0.01, 0.02, 0.04, 0.06, 0.1, 0.15, 0.2, 0.3, 0.5, 1];

/**
 * The narrowest round extent that shows every result. What lies past 100% is drawn at the edge.
 * @param {Result[]} results
 * @param {number} threshold
 * @returns {Scale}
 */
export function scaleFor(results, threshold) {
  const reach = results
    .filter((result) => result.change !== null)
    .flatMap(({ low, high, raw_change: raw }) => [low, high, raw])
    .reduce((/** @type {number} */ most, value) => Math.max(most, Math.abs(value ?? 0)), 0);
  const needed = Math.max(1.05 * reach, 1.5 * threshold);
  return { extent: EXTENTS.find((extent) => extent >= needed) ?? 1, threshold };
}

/**
 * @param {Scale} scale
 * @param {string} classes
 * @param {number} from
 * @param {number} [to]
 */
function mark({ extent }, classes, from, to = from) {
  const percent = (/** @type {number} */ value) =>
    50 + 50 * Math.max(-1, Math.min(1, value / extent));
  const style = { left: `${percent(from)}%`, right: `${100 - percent(to)}%` };
  const cut = `${from < -extent ? " cut-left" : ""}${to > extent ? " cut-right" : ""}`;
  return h("span", { class: classes + cut, style });
}

/**
 * @param {Scale} scale
 * @param {Result} result
 */
export function intervalPlot(scale, result) {
  const { change: middle, low, high, raw_change: raw, verdict = "" } = result;
  const tolerance = result.tolerance ?? scale.threshold;
  const differs = raw != null && (low === null || high === null || raw < low || raw > high);
  const title = middle === null ? null : `${change(middle)} (${interval(result)})`;
  return h(
    "div",
    { class: `interval ${verdict}`, title },
    middle !== null && mark(scale, "tolerance", -tolerance, tolerance),
    differs && Math.abs(raw) <= scale.extent && mark(scale, "raw", raw),
    low !== null && high !== null && mark(scale, "range", low, high),
    middle !== null && mark(scale, "middle", middle),
  );
}

/**
 * @param {Scale} scale
 * @param {{ brief?: boolean }} [options] `brief` is for a narrow column
 */
export function intervalAxis({ extent }, { brief = false } = {}) {
  const end = `${Math.round(100 * extent)}%`;
  const texts = brief ? [`−${end}`, "0", `+${end}`] : [`${end} faster`, "0", `${end} slower`];
  const labels = texts.map((text) => h("span", null, text));
  return [
    spoken("Change against the threshold"),
    h("div", { class: "interval-axis", "aria-hidden": "true" }, labels),
  ];
}
