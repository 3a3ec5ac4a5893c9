// Histograms of the cost per frame, one over the other.
import uPlot from "../vendor/uplot.js";
import { h } from "../core/dom.js";
import { duration, share } from "../core/format.js";
import { SIDE_NAMES, SIDES } from "../ui/labels.js";
import { faded, palette } from "./palette.js";
import { plot, timeTicks } from "./plot.js";

/** @import { Distribution } from "../core/types.js" */
/** @import { Details } from "./tooltip.js" */

/** The baseline is dashed wherever the two sides share a chart. */
export const DASHES = { baseline: [4, 3], candidate: [] };

/**
 * @param {Distribution} distribution
 * @param {number} index
 */
function sideName({ sides }, index) {
  return sides.length > 1 ? SIDE_NAMES[SIDES[index]] : "Frames";
}

/**
 * @param {Distribution} distribution
 * @param {number} bin
 * @returns {Details | null}
 */
function details(distribution, bin) {
  const { edges_ns: edges, sides } = distribution;
  if (bin + 1 >= edges.length) return null;
  return {
    title: `${duration(edges[bin], 4)} to ${duration(edges[bin + 1], 4)}`,
    rows: sides.map((side, i) => [sideName(distribution, i), share(side.shares[bin])]),
  };
}

/** @param {Distribution} distribution */
function outside(distribution) {
  const parts = distribution.sides.flatMap(({ below, above }, i) => {
    const part = (below ?? 0) + (above ?? 0);
    return part > 0 ? `${share(part)} of ${sideName(distribution, i).toLowerCase()}` : [];
  });
  return parts.length > 0 && h("p", "caption", `Beyond this range: ${parts.join(", ")}.`);
}

/**
 * @param {AbortSignal} signal
 * @param {Distribution} distribution
 * @param {number} height
 */
export function distributionChart(signal, distribution, height) {
  const { edges_ns: edges, sides } = distribution;
  if (edges.length === 0) return h("p", "caption", "There are no frames to count.");
  const colours = palette();
  const medians = sides.map(
    (side, i) => `${sideName(distribution, i)} ${duration(side.median_ns)}`,
  );
  const chart = plot(signal, {
    label: `Distribution of the cost per frame. Medians: ${medians.join(", ")}`,
    height,
    data: [edges, ...sides.map(({ shares }) => edges.map((_, bin) => shares[bin] ?? 0))],
    series: sides.map((_, i) => ({
      stroke: colours[SIDES[i]],
      fill: faded(colours[SIDES[i]], 0.22),
      dash: sides.length > 1 ? DASHES[SIDES[i]] : [],
      width: 1.25,
      points: { show: false },
      paths: uPlot.paths.stepped?.({ align: 1 }),
    })),
    x: { values: timeTicks },
    y: { values: (_plot, splits) => splits.map((part) => `${Number((100 * part).toFixed(1))}%`) },
    details: (bin) => details(distribution, bin),
    more: { scales: { x: { time: false }, y: { range: (_plot, _low, top) => [0, 1.08 * top] } } },
  });
  return [chart, outside(distribution)];
}
