// One quantity along a run. Where a point stands for many frames, a band keeps their extremes.
import uPlot from "../vendor/uplot.js";
import { duration, integer } from "../core/format.js";
import { faded, palette } from "./palette.js";
import { paddedRange, plot, timeTicks, wholeTicks } from "./plot.js";
import { bandsOf, stateBands, stateName } from "./state-bands.js";

/** @import { Chart, Column, Range, Stretch } from "../core/types.js" */
/** @import { ColourName } from "./palette.js" */
/** @import { Details } from "./tooltip.js" */

const DRAG_PX = 4;
const DOTTED_POINTS = 60; // so few that each deserves a dot

/**
 * @typedef {object} OverTime
 * @property {string} label
 * @property {Chart} chart
 * @property {Range & { max_frame?: Column }} line
 * @property {Stretch[]} states
 * @property {ColourName} colour
 * @property {number} height
 * @property {boolean} [stepped] draws each value up to the next, as befits the time of a frame
 * @property {boolean} [minor] leaves the states unlabelled
 * @property {boolean} [bare] leaves the time axis to a chart below
 * @property {(value: number | null) => string} [format] durations by default
 * @property {uPlot.Axis} [y]
 * @property {[number, number]} [xRange]
 * @property {[number, number]} [yRange]
 * @property {uPlot.Plugin[]} [plugins]
 * @property {(from: number, to: number) => void} [onRange] after a drag
 * @property {(frame: number) => void} [onFrame] after a click
 */

/**
 * @param {Chart[]} charts
 * @returns {[number, number]}
 */
export function spanOf(charts) {
  const ends = charts.flatMap(({ x }) => (x.length > 0 ? [x[0], x[x.length - 1]] : []));
  const [from, to] = ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [0, 0];
  return from < to ? [from, to] : [from - 1, to + 1];
}

/**
 * The point with the highest peak within a few pixels, so that a thin spike is easy to hit.
 * @param {OverTime} options
 * @param {uPlot} plot
 * @param {number} nearest
 */
function snap({ chart, line, stepped }, plot, nearest) {
  const ahead = chart.x[nearest] > plot.posToVal(plot.cursor.left ?? 0, "x");
  if (stepped && ahead && nearest > 0) nearest--;
  const near = (/** @type {number} */ i) =>
    i in chart.x && Math.abs(plot.valToPos(chart.x[i], "x") - (plot.cursor.left ?? 0)) <= DRAG_PX;
  let best = nearest;
  for (const step of [-1, 1]) {
    for (let i = nearest + step; near(i); i += step)
      if ((line.max[i] ?? -1) > 1.2 * (line.max[best] ?? -1)) best = i;
  }
  return best;
}

/**
 * @param {OverTime} options
 * @param {number} index
 */
function frameAt({ chart, line }, index) {
  return line.max_frame?.[index] ?? chart.frame[index];
}

/**
 * @param {OverTime} options
 * @param {number} index
 * @returns {Details | null}
 */
function details(options, index) {
  const { chart, line, states, label, onFrame, format = duration } = options;
  const [x, frame] = [chart.x[index], frameAt(options, index)];
  if (line.mean[index] == null) return null;
  const band = bandsOf(states, chart.axis).findLast(({ from }) => from <= x);
  /** @type {Details["rows"]} */
  const rows = [[chart.reduced ? "Mean" : "Value", format(line.mean[index])]];
  if (chart.reduced)
    rows.push(["Range", `${format(line.min[index])} to ${format(line.max[index])}`]);
  if (frame !== null) rows.push(["Frame", integer(frame)]);
  if (chart.axis === "time") rows.push(["At", duration(x, 4)]);
  if (band) rows.push(["State", stateName(band.state)]);
  return { title: label, rows, hint: onFrame && "Click to open the frame" };
}

/**
 * @param {OverTime} options
 * @returns {uPlot.Plugin}
 */
function gestures(options) {
  const { onRange, onFrame } = options;
  const setSelect = (/** @type {uPlot} */ plot) => {
    const { left, width } = plot.select;
    const [from, to] = [plot.posToVal(left, "x"), plot.posToVal(left + width, "x")];
    if (width >= DRAG_PX) onRange?.(Math.max(0, Math.floor(from)), Math.ceil(to));
  };
  const init = (/** @type {uPlot} */ plot) => {
    plot.over.classList.toggle("clickable", !!onFrame);
    plot.over.addEventListener("click", () => {
      const frame = plot.cursor.idx == null ? null : frameAt(options, snapped(plot));
      if (frame !== null && plot.select.width < DRAG_PX) onFrame?.(frame);
    });
  };
  const snapped = (/** @type {uPlot} */ plot) => snap(options, plot, plot.cursor.idx ?? 0);
  return { hooks: { init, setSelect } };
}

/**
 * @param {OverTime} options
 * @returns {uPlot.Series[]}
 */
function lines({ chart, colour, stepped }) {
  const stroke = palette()[colour];
  const points = { show: chart.x.length <= DOTTED_POINTS, size: 5, fill: stroke };
  const edge = { stroke: faded(stroke, 0.45), width: 0.6, spanGaps: true, points: { show: false } };
  const mean = { stroke, width: 1.25, spanGaps: true, points };
  if (stepped) return [{ ...mean, fill: faded(stroke, 0.1), paths: uPlot.paths.stepped?.({}) }];
  return chart.reduced ? [edge, edge, mean] : [mean];
}

/**
 * @param {AbortSignal} signal
 * @param {OverTime} options
 */
export function overTime(signal, options) {
  const { chart, line, states, label, height, colour, minor, bare, onRange } = options;
  const bands = bandsOf(states, chart.axis);
  const yRange = options.yRange ?? paddedRange([line.min, line.max], minor ? 0 : 0.15);
  /** @type {uPlot | undefined} */
  let made;
  return plot(signal, {
    label: `${label} over ${chart.axis === "time" ? "time" : "frames"}`,
    height,
    data: chart.reduced ? [chart.x, line.max, line.min, line.mean] : [chart.x, line.mean],
    series: lines(options),
    x: bare ? { show: false } : { values: chart.axis === "time" ? timeTicks : wholeTicks },
    y: options.y ?? { values: timeTicks, space: minor ? 18 : 26 },
    details: (index) => details(options, made ? snap(options, made, index) : index),
    more: {
      scales: {
        x: { time: false, range: options.xRange ?? spanOf([chart]) },
        y: { range: yRange },
      },
      bands: chart.reduced ? [{ series: [1, 2], fill: faded(palette()[colour], 0.2) }] : [],
      cursor: {
        drag: { x: !!onRange, y: false, setScale: false, dist: DRAG_PX },
        sync: {
          key: "time",
          filters: { pub: (type) => type === "mousemove" || type === "mouseleave" },
        },
      },
      hooks: { init: [(plot) => (made = plot)] },
      plugins: [stateBands(bands, !minor), gestures(options), ...(options.plugins ?? [])],
    },
  });
}
