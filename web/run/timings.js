// Frame times, and below them the probe and the state readings, all on one time axis.
import { distributionChart } from "../charts/distribution.js";
import { overTime } from "../charts/over-time.js";
import { address, go, here, parameterMap } from "../core/address.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { duration, UNKNOWN, words } from "../core/format.js";
import { key, panel } from "../ui/labels.js";
import { limitTo, rangeControl, rangeText } from "../ui/range.js";
import { costChart, frameSeries } from "./frames.js";

/** @import { OverTime } from "../charts/over-time.js" */
/** @import { Scope } from "../core/region.js" */
/** @import { Budget, Chart, Figure, Reading, Run, Series } from "../core/types.js" */

const [MAIN_PX, SERIES_PX, MINOR_PX, AXIS_PX] = [150, 96, 66, 18];
const LIMITS = ["from_ns", "to_ns", "from_frame", "to_frame"];

/** The readings that get a chart. The others only name the states. */
const READINGS = new Map([
  ["clock_mhz", ["Clock", "MHz"]],
  ["memory_mhz", ["Memory clock", "MHz"]],
  ["temperature_c", ["Temperature", "°C"]],
  ["power_w", ["Power", "W"]],
  ["level", ["Level", ""]],
  ["thermal", ["Thermal state", ""]],
]);

/**
 * @param {Reading} reading
 * @returns {Pick<OverTime, "label" | "line" | "format" | "y" | "yRange">}
 */
function readingLane(reading) {
  const [label, unit] = READINGS.get(reading.field) ?? [words(reading.field), ""];
  const names = reading.words;
  const format = (/** @type {Figure} */ value) => {
    if (value === null) return UNKNOWN;
    return names ? (names[Math.round(value)] ?? UNKNOWN) : `${Number(value.toFixed(1))} ${unit}`;
  };
  const steps = names && { splits: names.map((_, i) => i) };
  /** @type {OverTime["y"]} */
  const y = { values: (_plot, splits) => splits.map(format), space: 20, ...steps };
  return {
    label,
    line: reading,
    format,
    y,
    yRange: names ? [-0.4, names.length - 0.6] : undefined,
  };
}

/**
 * @param {Run} run
 * @param {Chart} chart
 */
function gestures(run, { axis }) {
  /** @type {typeof limitTo} */
  const limitToFrames = (from, to) => go(here({ from_frame: from, to_frame: to }));
  return {
    onRange: axis === "time" ? limitTo : limitToFrames,
    onFrame: (/** @type {number} */ frame) => go(address(`/runs/${run.id}/timeline`, { frame })),
  };
}

/**
 * @param {AbortSignal} signal
 * @param {Run} run
 * @param {Chart} chart
 */
function lanes(signal, run, chart) {
  const costs = chart.series.filter((line) => line.frames > 0);
  const gauges = [
    ...chart.probes.map((line) => ({ label: line.name, line })),
    ...chart.readings.filter(({ field }) => READINGS.has(field)).map(readingLane),
  ];
  const shared = (/** @type {number} */ index, /** @type {number} */ height) => {
    const bare = index < costs.length + gauges.length - 1;
    return {
      chart,
      bare,
      minor: index > 0,
      height: height + (bare ? 0 : AXIS_PX),
      ...gestures(run, chart),
    };
  };
  const lane = (/** @type {string} */ title, /** @type {HTMLElement} */ plot) =>
    h("div", "gauge", h("span", { class: "name", title }, title), plot);
  return [
    ...costs.map((line, i) =>
      lane(line.name, costChart(signal, run, line, shared(i, i ? SERIES_PX : MAIN_PX))),
    ),
    ...gauges.map((gauge, i) => {
      const options = { ...shared(costs.length + i, MINOR_PX), ...gauge, states: run.states };
      return lane(gauge.label, overTime(signal, { ...options, colour: "faint" }));
    }),
  ];
}

/**
 * @param {AbortSignal} signal
 * @param {Run} run
 * @param {string[]} ids
 * @returns {Promise<Chart>}
 */
function fetchChart(signal, run, ids) {
  return get(
    `/runs/${run.id}/chart`,
    { series: [...new Set(ids)].join(","), ...parameterMap(...LIMITS) },
    signal,
  );
}

/**
 * One series by itself: over time, and its distribution.
 * @param {Scope} scope
 * @param {Run} run
 * @param {Series} series
 */
export async function seriesPanels({ signal }, run, { id, path }) {
  const [chart, { distribution }] = await Promise.all([
    fetchChart(signal, run, [id]),
    get(`/runs/${run.id}/distribution`, { series: id, ...parameterMap(...LIMITS) }, signal),
  ]);
  const [line, title] = [chart.series[0], path.join(" › ")];
  if (!line?.frames) return panel(title, "No timed samples here.");
  const options = { chart, height: MAIN_PX + AXIS_PX, ...gestures(run, chart) };
  return h(
    "div",
    "panels",
    panel(
      title,
      run.frames ? "Cost per frame" : "Cost per call",
      costChart(signal, run, line, options),
    ),
    panel("Distribution", null, distributionChart(signal, distribution, options.height)),
  );
}

/**
 * A run that nobody gave a budget, and that keeps to no display, can only have hitches.
 * @param {Budget} budget
 */
function budgetKeys({ source, budget_ns: ns, missed }) {
  const [line, mark] = source === "typical" ? ["Twice typical:", "Hitch"] : ["Budget", "Missed"];
  return [key("budget", `${line} ${duration(ns)}`), missed > 0 && key("missed", mark)];
}

/**
 * @param {Scope} scope
 * @param {Run} run
 */
export async function timingsPanel({ signal }, run) {
  const ids = [frameSeries(run), ...(run.gpu.sum_ns === null ? [] : ["total"])];
  const chart = await fetchChart(signal, run, ids);
  // Without a probe or readings, a heavier scene looks just like a slower GPU.
  const band = run.state_source === "timings" ? "Longer timings" : "Slower states";
  const aside = [
    run.budget && budgetKeys(run.budget),
    run.states.length > 1 && key("band", band),
    (chart.axis === "time" || rangeText()) && rangeControl(),
  ];
  if (chart.x.length === 0) return panel("Over time", aside, h("p", "caption", "No frames here."));
  const ignored = chart.range_ignored && "This run has no start times, so all of it is shown. ";
  const help = `Click a ${run.frames ? "frame" : "call"} to see its timeline. Drag to zoom in.`;
  const hint = h("p", "caption", ignored, help);
  return panel(
    chart.axis === "time" ? "Over time" : "By frame",
    aside,
    lanes(signal, run, chart),
    hint,
  );
}
