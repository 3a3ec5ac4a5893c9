// One series' cost over commits, with its levels and steps. A click opens a comparison.
import uPlot from "../vendor/uplot.js";
import { faded, palette } from "../charts/palette.js";
import { paddedRange, plot, timeTicks } from "../charts/plot.js";
import { address, go } from "../core/address.js";
import { change, counted, duration, moment } from "../core/format.js";
import { comparisonAddress, excuseOf, rangeName, shortCommit } from "./steps.js";

/** @import { Details } from "../charts/tooltip.js" */
/** @import { History, Step, Trend } from "./types.js" */
/** @typedef {{ step: Step, from: number, to: number }} Span a step, by the places of its commits */
/** @typedef {{ history: History, trend: Trend, spans: Span[], first: number }} View */

const HEIGHT_PX = 320;
const LABEL_PX = 48;
const CROWDED_COMMITS = 200;

/**
 * @param {View} view
 * @param {number} index
 */
function spanAt({ spans }, index) {
  return spans.find(({ from, to }) => from <= index && index <= to);
}

/**
 * Either end of a step leads to that step, and any other commit to its own change.
 * @param {View} view
 * @param {number} index
 */
function target(view, index) {
  const { commits } = view.history;
  const span = spanAt(view, index);
  if (span) return { href: comparisonAddress(span.step), hint: "Click to compare across the step" };
  if (index === 0)
    return { href: `/runs/${commits[0].runs.at(-1)}`, hint: "Click to open the run" };
  const [baseline, candidate] = [index - 1, index].map((i) => commits[i].runs.join(","));
  const hint = `Click to compare with ${shortCommit(commits[index - 1].commit)}`;
  return { href: address("/compare", { baseline, candidate }), hint };
}

/**
 * @param {View} view
 * @param {number} index
 * @returns {Details}
 */
function details(view, index) {
  const { commit, at, state, runs } = view.history.commits[index];
  const step = spanAt(view, index)?.step;
  const corrected = view.history.evidence !== "none";
  /** @type {Details["rows"]} */
  const rows = [
    ["At equal state", corrected ? duration(view.trend.cost_ns[index], 4) : ""],
    ["As run", duration(view.trend.raw_ns[index], 4)],
    ["State", corrected ? (state ?? "") : ""],
    ["Median of", runs.length > 1 ? counted(runs.length, "run") : ""],
    ["Spike", view.trend.spikes.includes(index) ? "no lasting change so far" : ""],
    ["Step", step ? `${change(step.change)} at ${rangeName(step)}` : ""],
  ];
  const title = `${shortCommit(commit)} · ${moment(at)}`;
  return { title, rows: rows.filter(([, text]) => text), hint: target(view, index).hint };
}

/**
 * Shades the range of each step, and names its size where there is room.
 * @param {View} view
 * @param {uPlot} chart
 */
function drawSteps({ spans, first }, chart) {
  const [{ ctx, bbox }, colours, scale] = [chart, palette(), devicePixelRatio];
  let labelled = -Infinity;
  ctx.save();
  ctx.font = `600 ${11 * scale}px ${colours.family}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "top";
  for (const { step, from, to } of spans.filter((span) => span.to >= first)) {
    const [left, right] = [Math.max(from, first), to].map((x) => chart.valToPos(x, "x", true));
    const [middle, width] = [(left + right) / 2, Math.max(right - left, 3 * scale)];
    const colour = excuseOf(step) ? colours.faint : colours[step.verdict];
    ctx.fillStyle = faded(colour, 0.18);
    ctx.fillRect(middle - width / 2, bbox.top + 16 * scale, width, bbox.height - 16 * scale);
    if (middle - labelled < LABEL_PX * scale) continue;
    labelled = middle;
    ctx.fillStyle = colour;
    ctx.fillText(change(step.change), middle, bbox.top);
  }
  ctx.restore();
}

/**
 * @param {View} view
 * @returns {uPlot.Plugin}
 */
function stepsAndClicks(view) {
  const init = (/** @type {uPlot} */ chart) => {
    chart.over.classList.add("clickable");
    chart.over.addEventListener("click", (event) => {
      const index = chart.posToIdx(event.clientX - chart.over.getBoundingClientRect().left);
      go(target(view, view.first + index).href);
    });
  };
  return { hooks: { init, drawAxes: (chart) => drawSteps(view, chart) } };
}

/**
 * @param {number} count of commits
 * @returns {uPlot.Series[]} as run, the level, the cost, and the spikes
 */
function curves(count) {
  const colours = palette();
  const size = count > CROWDED_COMMITS ? 3.5 : 6;
  /** @type {(stroke: string, fill: string, size: number) => uPlot.Series} */
  const dots = (stroke, fill, size) => ({
    stroke,
    paths: () => null,
    points: { show: true, size, width: 1.25, fill },
  });
  const level = { stroke: colours.text, width: 1.5, spanGaps: true, points: { show: false } };
  return [
    dots(faded(colours.faint, 0.55), colours.surface, size),
    { ...level, paths: uPlot.paths.stepped?.({ align: 1 }) },
    dots(colours.baseline, colours.baseline, size),
    dots(colours.warn, colours.surface, 8),
  ];
}

/**
 * @param {History} history
 * @param {Trend} trend
 * @returns {Span[]} oldest first
 */
function spansOf({ commits, steps }, trend) {
  const places = new Map(commits.map(({ commit }, i) => [commit, i]));
  return steps
    .filter((step) => step.series === trend.series)
    .map((step) => ({ step, from: places.get(step.from) ?? 0, to: places.get(step.to) ?? 0 }))
    .reverse();
}

/**
 * @param {AbortSignal} signal
 * @param {History} history
 * @param {Trend} trend
 * @param {{ name: string, last: number, raw: boolean }} options `last` commits are shown
 */
export function trendChart(signal, history, trend, { name, last, raw }) {
  const { commits } = history;
  const first = Math.max(0, commits.length - last);
  const view = { history, trend, spans: spansOf(history, trend), first };
  const spikes = new Set(trend.spikes);
  const data = [
    commits.map((_, i) => i),
    trend.raw_ns.map((ns) => (raw ? ns : null)),
    trend.level_ns,
    trend.cost_ns.map((ns, i) => (spikes.has(i) ? null : ns)),
    trend.cost_ns.map((ns, i) => (spikes.has(i) ? ns : null)),
  ].map((column) => column.slice(first));
  /** @type {uPlot.Axis.DynamicValues} */
  const values = (_chart, splits) => splits.map((i) => shortCommit(commits[i]?.commit ?? ""));
  /** @type {[number, number]} */
  const range = [first - 0.5, commits.length - 0.5];
  return plot(signal, {
    label: `Cost per frame of ${name} over ${counted(data[0].length, "commit")}`,
    height: HEIGHT_PX,
    data,
    series: curves(data[0].length),
    x: { values, space: 80, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000] },
    y: { values: timeTicks, space: 40 },
    details: (index) => details(view, first + index),
    more: {
      scales: { x: { time: false, range }, y: { range: paddedRange(data.slice(1), 0.06) } },
      plugins: [stepsAndClicks(view)],
    },
  });
}
