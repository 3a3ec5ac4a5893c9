// Cost against the GPU's state. The gap between the curves, where they overlap, is the change.
import uPlot from "../vendor/uplot.js";
import { counted, duration, integer } from "../core/format.js";
import { SIDE_NAMES, SIDES } from "../ui/labels.js";
import { DASHES } from "./distribution.js";
import { faded, palette } from "./palette.js";
import { paddedRange, plot, timeTicks, wholeTicks } from "./plot.js";

/** @import { Against } from "../core/types.js" */
/** @import { Details } from "./tooltip.js" */
/** @typedef {{ name: string, axis: uPlot.Axis, format: (x: number) => string }} Gauge */

const LEVELS = ["minimum", "medium", "maximum"];
const NEAR = 0.02; // probe times or clocks this close are drawn as one state

/**
 * @param {Against} against
 * @returns {Gauge}
 */
export function gaugeOf({ by, name }) {
  if (by === "probe") {
    const axis = { values: timeTicks, label: "probe time: further right, the GPU runs slower" };
    return { name: name ?? "probe", axis, format: (ns) => duration(ns, 4) };
  }
  if (by === "level") {
    const axis = { splits: [0, 1, 2], values: () => LEVELS, label: "performance level" };
    return { name: "level", axis, format: (level) => LEVELS[level] };
  }
  const clock = by === "memory_mhz" ? "memory clock" : "clock";
  const axis = { values: wholeTicks, label: `${clock} in MHz` };
  return { name: clock, axis, format: (mhz) => `${integer(mhz)} MHz` };
}

/**
 * Where both sides have points. A side's curve also crosses states that it was never in.
 * @param {Against} against
 */
export function sharedSpans({ by, sides: [baseline, candidate] }) {
  const reach = by === "level" ? 0 : NEAR;
  return baseline.x.flatMap((x) => {
    const near = candidate.x.filter((other) => Math.abs(other - x) <= reach * x);
    return near.length > 0 ? [{ from: Math.min(x, ...near), to: Math.max(x, ...near) }] : [];
  });
}

/**
 * Shades the states that both sides were seen in.
 * @param {Against} against
 * @returns {uPlot.Plugin}
 */
function sharedStates(against) {
  const drawClear = (/** @type {uPlot} */ plot) => {
    const [{ ctx, bbox }, margin] = [plot, 7 * devicePixelRatio];
    ctx.save();
    ctx.beginPath();
    for (const { from, to } of sharedSpans(against)) {
      const [left, right] = [from, to].map((x) => plot.valToPos(x, "x", true));
      ctx.rect(left - margin, bbox.top, right - left + 2 * margin, bbox.height);
    }
    ctx.fillStyle = faded(palette().faint, 0.09);
    ctx.fill();
    ctx.restore();
  };
  return { hooks: { drawClear } };
}

/** @returns {uPlot.Series[]} the top, bottom and middle of each side */
function curves() {
  const colours = palette();
  return SIDES.flatMap((side) => {
    const stroke = colours[side];
    const edge = { width: 0, stroke: faded(stroke, 0), spanGaps: true, points: { show: false } };
    const fill = side === "baseline" ? colours.surface : stroke;
    const points = { show: true, size: 6, width: 1.25, fill };
    return [edge, edge, { stroke, width: 1.5, dash: DASHES[side], spanGaps: true, points }];
  });
}

/**
 * @param {Against} against
 * @param {number} x
 * @returns {Details}
 */
function details(against, x) {
  const gauge = gaugeOf(against);
  /** @type {Details["rows"]} */
  const rows = against.sides.map((side, i) => {
    const at = side.x.indexOf(x);
    const found = `${duration(side.mean_ns[at], 4)} in ${counted(side.frames[at], "frame")}`;
    return [SIDE_NAMES[SIDES[i]], at < 0 ? "" : found];
  });
  return { title: `${gauge.name} at ${gauge.format(x)}`, rows: rows.filter(([, text]) => text) };
}

/**
 * @param {AbortSignal} signal
 * @param {Against} against
 * @param {number} height
 */
export function againstChart(signal, against, height) {
  const tables = against.sides.map((side) => [side.x, side.high_ns, side.low_ns, side.mean_ns]);
  const data = /** @type {number[][]} */ (uPlot.join(/** @type {uPlot.AlignedData[]} */ (tables)));
  const colours = palette();
  /** @type {[number, number]} */
  const xRange = against.by === "level" ? [-0.4, 2.4] : paddedRange([data[0]]);
  return plot(signal, {
    label: `Cost per frame against the ${gaugeOf(against).name}, for baseline and candidate`,
    height,
    data,
    series: curves(),
    x: gaugeOf(against).axis,
    y: { values: timeTicks, space: 36 },
    details: (index) => details(against, data[0][index]),
    more: {
      scales: { x: { time: false, range: xRange }, y: { range: paddedRange(data.slice(1)) } },
      bands: SIDES.map((side, i) => ({
        series: [3 * i + 1, 3 * i + 2],
        fill: faded(colours[side], 0.16),
      })),
      plugins: [sharedStates(against)],
    },
  });
}
