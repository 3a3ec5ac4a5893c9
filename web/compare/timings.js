// A pass over time on both sides, one above the other, on the same scales.
import { overTime, spanOf } from "../charts/over-time.js";
import { paddedRange } from "../charts/plot.js";
import { address, go, here, parameter } from "../core/address.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { menu } from "../ui/controls.js";
import { key, panel, SIDE_NAMES, sideMark, SIDES } from "../ui/labels.js";
import { limitTo } from "../ui/range.js";
import { distinctName } from "./names.js";
import { rowKey } from "./rows.js";
import { runsOf } from "./toolbar.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Chart, Comparison, Row, Stretch } from "../core/types.js" */
/** @import { Side } from "../ui/labels.js" */
/** @import { Context } from "./evidence.js" */

const CHART_PX = 114;
const AXIS_PX = 18;

/**
 * The repeat that a side shows, and its series for the row (null if it has none).
 * @param {Comparison} comparison
 * @param {Side} side
 * @param {Row} row
 */
export function shownRun(comparison, side, row) {
  const runs = runsOf(comparison, side);
  const index = Math.max(0, runs.map((run) => run.id).indexOf(parameter(`${side}_run`) ?? ""));
  const series = rowKey(row) === "total" ? "total" : (row[`${side}_series`][index] ?? null);
  return { head: runs[index], series };
}

/**
 * @param {AbortSignal} signal
 * @param {Context} context
 * @param {Row} row
 * @param {Side} side
 */
async function fetchSide(signal, { comparison, query, runOf }, row, side) {
  const { head, series } = shownRun(comparison, side, row);
  if (!series) return null;
  const wanted = { series, from_ns: query.from_ns, to_ns: query.to_ns };
  /** @type {(arm: number | null) => Promise<Chart>} */
  const chartOf = (arm) => get(`/runs/${head.id}/chart`, { ...wanted, arm }, signal);
  const coming = chartOf(query.run ? SIDES.indexOf(side) : null);
  const [first, run] = await Promise.all([coming, runOf(head.id)]);
  // Between runs, a verdict takes only the baseline arm of an interleaved one.
  const chart = run.interleaved && !query.run ? await chartOf(0) : first;
  return chart.series[0]?.frames > 0 ? { chart, line: chart.series[0], run } : null;
}

/**
 * @param {Comparison} comparison
 * @param {Side} side
 * @param {Row} row
 */
function repeatMenu(comparison, side, row) {
  const runs = runsOf(comparison, side);
  if (runs.length < 2) return null;
  /** @type {[string, string][]} */
  const names = runs.map((run) => [run.id, distinctName(run, runs)]);
  const choose = (/** @type {string} */ id) => go(here({ [`${side}_run`]: id }));
  const chosen = shownRun(comparison, side, row).head.id;
  return [sideMark(side), menu(`${side}-run`, `${SIDE_NAMES[side]} run`, names, chosen, choose)];
}

/**
 * A state's speed is relative to its own run, so a run that was throttled throughout would look
 * untroubled. A state that either run knows to be slow is shaded in both.
 * @param {Stretch[]} states
 * @param {Stretch[]} all of both sides
 */
function shadedAlike(states, all) {
  return states.map((state) => {
    const alike = all.filter(({ label }) => label === state.label && label !== "unknown");
    const speeds = alike.flatMap(({ speed }) => speed ?? []);
    const alone = states.length === 1 && speeds.length > 0;
    return alone ? { ...state, speed: Math.min(...speeds) } : state;
  });
}

/**
 * @param {Scope} scope
 * @param {Context} context
 * @param {Row} row
 */
export async function timingsPanel({ signal }, context, row) {
  const sides = await Promise.all(SIDES.map((side) => fetchSide(signal, context, row, side)));
  const drawn = sides.filter((side) => side !== null);
  const sameAxis = drawn.length === 2 && drawn[0].chart.axis === drawn[1].chart.axis;
  const xRange = sameAxis ? spanOf(drawn.map(({ chart }) => chart)) : undefined;
  const states = drawn.flatMap(({ run }) => run.states);
  const extremes = drawn.flatMap(({ line }) => [line.min, line.max]);

  const lanes = SIDES.map((side, i) => {
    const data = sides[i];
    if (!data)
      return h("div", "lane", sideMark(side), h("p", "caption", "No samples on this side."));
    const bare = sameAxis && i === 0;
    const chart = overTime(signal, {
      ...data,
      label: `${SIDE_NAMES[side]}: ${row.name}`,
      states: shadedAlike(data.run.states, states),
      colour: side,
      height: CHART_PX + (bare ? 0 : AXIS_PX),
      bare,
      stepped: row.kind === "frame" && !data.chart.reduced,
      xRange,
      yRange: paddedRange(extremes, 0.18),
      onRange: data.chart.axis === "time" ? limitTo : undefined,
      onFrame: (frame) => go(address(`/runs/${data.run.id}/timeline`, { frame })),
    });
    return h("div", "lane", sideMark(side), chart);
  });
  const menus = SIDES.flatMap((side) => repeatMenu(context.comparison, side, row) ?? []);
  const legend = states.length > drawn.length && key("band", "Slower states");
  return panel("Over time", menus.length > 0 ? menus : legend, lanes);
}
