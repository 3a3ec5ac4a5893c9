// uPlot in the dashboard's look: sized by its box, with a tooltip, and freed with its page.
import uPlot from "../vendor/uplot.js";
import { h } from "../core/dom.js";
import { integer, tick } from "../core/format.js";
import { palette } from "./palette.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

/** @import { Details } from "./tooltip.js" */

const Y_AXIS_PX = 62; // the same for every chart, so that stacked ones line up

/**
 * @typedef {object} PlotOptions
 * @property {string} label what a screen reader says in the chart's place
 * @property {number} height
 * @property {(number | null | undefined)[][]} data
 * @property {uPlot.Series[]} series one for each column but the first
 * @property {uPlot.Axis} x
 * @property {uPlot.Axis} y
 * @property {(index: number) => Details | null} details
 * @property {Partial<uPlot.Options>} more
 */

/** @type {uPlot.Axis.DynamicValues} */
export const timeTicks = (_plot, splits, _axis, _space, step) =>
  splits.map((ns) => tick(ns, step, Math.max(...splits.map(Math.abs))));

/** @type {uPlot.Axis.DynamicValues} */
export const wholeTicks = (_plot, splits) =>
  splits.map((value) => (Number.isInteger(value) ? integer(value) : null));

/**
 * From the least to the greatest value, with a margin. It is never so narrow that rounding
 * passes for a change.
 * @param {(number | null | undefined)[][]} columns
 * @param {number} [headroom] more room on top, as a share of the range
 * @returns {[number, number]}
 */
export function paddedRange(columns, headroom = 0) {
  const values = columns.flat().filter((value) => typeof value === "number");
  if (values.length === 0) return [0, 1];
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const margin = Math.max(0.08 * (high - low), 0.005 * Math.abs(high)) || 1;
  const bottom = low >= 0 ? Math.max(0, low - margin) : low - margin;
  return [bottom, high + margin + headroom * (high + margin - bottom)];
}

/** @param {PlotOptions} options */
function axes({ x, y }) {
  const colours = palette();
  const font = `11px ${colours.family}`;
  const common = { stroke: colours.faint, font, labelFont: font, labelSize: 16, gap: 3 };
  const grid = { stroke: colours.grid, width: 1 };
  const ticks = { stroke: colours.line, width: 1, size: 4 };
  return [
    { ...common, size: 24, space: 70, grid: { show: false }, ticks, border: ticks, ...x },
    { ...common, size: Y_AXIS_PX, space: 28, grid, ticks: { show: false }, gap: 6, ...y },
  ];
}

/**
 * @param {PlotOptions["details"]} details
 * @returns {uPlot.Plugin}
 */
function tooltip(details) {
  const setCursor = (/** @type {uPlot} */ plot) => {
    if (!plot.over.matches(":hover")) return;
    const { idx, left = 0, top = 0 } = plot.cursor;
    const found = idx == null ? null : details(idx);
    const box = plot.over.getBoundingClientRect();
    if (found) showTooltip(found, box.left + left, box.top + top);
    else hideTooltip();
  };
  const init = (/** @type {uPlot} */ plot) => plot.over.addEventListener("mouseleave", hideTooltip);
  return { hooks: { init, setCursor, destroy: hideTooltip } };
}

/**
 * @param {PlotOptions} options
 * @param {HTMLElement} box
 */
function create(options, box) {
  const { height, data, series, details, more } = options;
  const settings = {
    width: box.clientWidth,
    height,
    padding: /** @type {uPlot.Padding} */ ([6, 14, "show" in options.x ? 6 : 0, 0]),
    legend: { show: false },
    series: [{}, ...series],
    axes: axes(options),
    ...more,
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false }, ...more.cursor },
    plugins: [...(more.plugins ?? []), tooltip(details)],
  };
  return new uPlot(settings, /** @type {uPlot.AlignedData} */ (data), box);
}

/**
 * @param {AbortSignal} signal
 * @param {PlotOptions} options
 */
export function plot(signal, options) {
  const { label, height } = options;
  const style = { height: `${height}px` };
  const box = h("div", { class: "plot", role: "img", "aria-label": label, style });
  /** @type {uPlot | undefined} */
  let chart;
  const observer = new ResizeObserver(() => {
    if (box.clientWidth === 0) return;
    if (chart) chart.setSize({ width: box.clientWidth, height });
    else chart = create(options, box);
  });
  observer.observe(box);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    chart?.destroy();
  });
  return box;
}
