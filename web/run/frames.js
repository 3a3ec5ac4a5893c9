// Frame times against the budget, with the frames that missed it marked.
import { overTime } from "../charts/over-time.js";
import { palette } from "../charts/palette.js";
import { paddedRange } from "../charts/plot.js";

/** @import uPlot from "/vendor/uplot.js" */
/** @import { OverTime } from "../charts/over-time.js" */
/** @import { Budget, Chart, Line, Run } from "../core/types.js" */

const MARK_PX = 4;

/**
 * In a run without frame times, the budget applies to each frame's GPU time.
 * @param {Budget} budget
 */
function budgeted({ series }) {
  return series ?? "total";
}

/**
 * The series that stands for a whole frame.
 * @param {Run} run
 */
export function frameSeries({ budget, series, gpu }) {
  const measured = series.filter((one) => one.measurable !== false && one.count);
  const frame = budget ? budgeted(budget) : measured.find((one) => one.kind === "frame")?.id;
  return frame ?? (gpu.sum_ns === null ? measured[0]?.id : null) ?? "total";
}

/**
 * @param {Budget} budget
 * @param {Chart} chart
 * @param {Line} line
 * @returns {uPlot.Plugin}
 */
function budgetMarks(budget, chart, line) {
  const draw = (/** @type {uPlot} */ plot) => {
    const [{ ctx, bbox }, size] = [plot, MARK_PX * devicePixelRatio];
    const level = Math.round(plot.valToPos(budget.budget_ns, "y", true));
    ctx.save();
    ctx.fillStyle = palette().slower;
    for (let x = 0; x < bbox.width; x += 2 * size)
      ctx.fillRect(bbox.left + x, level, size, devicePixelRatio);
    ctx.beginPath();
    line.max.forEach((ns, i) => {
      if (ns === null || ns <= budget.on_time_ns) return;
      const middle = (chart.x[i] + (chart.x[i + 1] ?? chart.x[i])) / 2;
      const [x, y] = [plot.valToPos(middle, "x", true), plot.valToPos(ns, "y", true) - size / 2];
      ctx.moveTo(x, y);
      ctx.lineTo(x - size, y - 1.6 * size);
      ctx.lineTo(x + size, y - 1.6 * size);
    });
    ctx.fill();
    ctx.restore();
  };
  return { hooks: { draw } };
}

/**
 * @param {AbortSignal} signal
 * @param {Run} run
 * @param {Line} line
 * @param {Omit<OverTime, "label" | "line" | "states" | "colour">} options
 */
export function costChart(signal, run, line, options) {
  const budget = run.budget && budgeted(run.budget) === line.id ? run.budget : null;
  const marks = budget ? [budgetMarks(budget, options.chart, line)] : [];
  return overTime(signal, {
    ...options,
    label: line.name,
    line,
    states: run.states,
    colour: "baseline",
    stepped: !!budget && !options.chart.reduced,
    yRange: budget ? paddedRange([line.max, [0, budget.budget_ns]], 0.2) : undefined,
    plugins: [...marks, ...(options.plugins ?? [])],
  });
}
