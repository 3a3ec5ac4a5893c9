// Timeline: what ran when, on every thread and on the GPU.
import { go, here } from "../core/address.js";
import { ApiError, get } from "../core/api.js";
import { h, nodes } from "../core/dom.js";
import { duration, integer, runName } from "../core/format.js";
import { followLiveRuns } from "../core/live.js";
import { later } from "../core/region.js";
import { TOP_SERIES } from "../core/top.js";
import { costChart, frameSeries } from "../run/frames.js";
import { runHeader } from "../run/header.js";
import { button } from "../ui/controls.js";
import { bar, panel, setTitle } from "../ui/labels.js";
import { emptyState, note, notes } from "../ui/notice.js";
import { shownPlace } from "./early.js";
import { Flame } from "./flame.js";
import { searchControls } from "./search.js";

/** @import uPlot from "/vendor/uplot.js" */
/** @import { Scope } from "../core/region.js" */
/** @import { Chart, Run, Timeline } from "../core/types.js" */

const OVERVIEW_PX = 92;
const MAX_UNTIMED = 200;

/** @param {number | null} frame */
function openFrame(frame) {
  go(here({ frame, from_ns: null, to_ns: null }));
}

/**
 * Marks the part of the run that the flame chart shows.
 * @param {Flame} flame
 * @returns {uPlot.Plugin}
 */
function windowMark(flame) {
  const mark = h("div", "window-mark");
  const place = (/** @type {uPlot} */ plot) => {
    const within = (/** @type {number} */ ns) =>
      Math.max(0, Math.min(plot.bbox.width / devicePixelRatio, plot.valToPos(ns, "x")));
    mark.style.left = `${within(flame.view.from)}px`;
    mark.style.width = `${within(flame.view.to) - within(flame.view.from)}px`;
  };
  const init = (/** @type {uPlot} */ plot) => {
    plot.over.append(mark);
    flame.view.addEventListener("change", () => place(plot));
  };
  return { hooks: { init, draw: place } };
}

/**
 * @param {Scope} scope
 * @param {Run} run
 * @param {Flame | null} flame
 */
async function overview({ signal }, run, flame) {
  /** @type {Chart} */
  const chart = await get(`/runs/${run.id}/chart`, { series: frameSeries(run) }, signal);
  if (!chart.series[0]?.frames) return null;
  const linked = flame && chart.axis === "time" ? flame : null;
  return costChart(signal, run, chart.series[0], {
    chart,
    height: OVERVIEW_PX,
    minor: true,
    onFrame: openFrame,
    onRange: linked ? (from, to) => linked.view.show(from, to) : undefined,
    plugins: linked ? [windowMark(linked)] : [],
  });
}

/** @param {Timeline} timeline */
function frameControls({ frame }) {
  const step = (/** @type {string} */ text, /** @type {number | null | undefined} */ to) =>
    button(text, () => openFrame(to ?? null), { id: text, disabled: to == null });
  const number = h("input", { id: "frame", type: "number", min: 0, value: frame?.number });
  number.addEventListener("change", () => {
    if (number.reportValidity()) openFrame(number.value === "" ? null : number.valueAsNumber);
  });
  return [
    h("label", "inline", "Frame", number),
    step("Previous", frame?.previous),
    step("Next", frame?.next),
    button("Whole run", () => openFrame(null), { id: "whole" }),
  ];
}

/**
 * Work without start times has no place on the time axis.
 * @param {Timeline} timeline
 */
function untimedPanel({ untimed, frame }) {
  if (untimed.length === 0) return null;
  const most = untimed.reduce((high, one) => Math.max(high, one.duration_ns ?? 0), 0);
  const rows = untimed.slice(0, MAX_UNTIMED).map(({ name, depth, duration_ns: ns }) => {
    const label = h(
      "div",
      { class: "indent", style: { "--depth": depth } },
      h("span", "name", name),
    );
    const cells = [h("td", "bar-cell", bar((ns ?? 0) / most)), h("td", "number", duration(ns))];
    return h("tr", null, h("th", { scope: "row" }, label), cells);
  });
  const aside =
    rows.length < untimed.length ? `The first ${rows.length}` : "Recorded without start times";
  return panel(`In frame ${frame?.number}`, aside, h("table", "breakdown", h("tbody", null, rows)));
}

function keys() {
  const [w, a, s, d] = [..."WASD"].map((letter) => h("kbd", null, letter));
  return h(
    "p",
    "caption",
    "Zoom with the wheel, or ",
    [w, " and ", s],
    ". Pan by dragging, or ",
    [a, " and ", d],
    ". Scroll the tracks with ",
    h("kbd", null, "Shift"),
    " and the wheel. Double-click a slice to fit it.",
  );
}

/**
 * A frame that the run lacks gives the whole run, so that the controls stay at hand.
 * @param {AbortSignal} signal
 * @param {string} id
 * @param {{ frame?: number, from_ns?: number, to_ns?: number }} place
 * @returns {Promise<Timeline>}
 */
async function fetchTimeline(signal, id, place) {
  try {
    return await get(`/runs/${id}/timeline`, place, signal);
  } catch (error) {
    if (!("frame" in place && error instanceof ApiError && error.status === 404)) throw error;
    const whole = await fetchTimeline(signal, id, {});
    const missing = `This run has no frame ${integer(place.frame)}, so all of it is shown.`;
    return { ...whole, notes: [missing, ...whole.notes] };
  }
}

/**
 * @param {Scope} scope
 * @param {string} id
 */
export async function draw(scope, id) {
  const askedAt = performance.now();
  const { span, place } = shownPlace();
  /** @type {[Run, Timeline]} */
  const [run, timeline] = await Promise.all([
    get(`/runs/${id}`, { top: TOP_SERIES }, scope.signal),
    fetchTimeline(scope.signal, id, place),
  ]);
  setTitle("Timeline", runName(run));
  followLiveRuns(scope.signal, [run]);
  const header = runHeader(scope, run, "Timeline");
  if (run.series.length === 0) return [header, emptyState("This run has no samples yet")];

  const timed = timeline.from_ns !== null && timeline.tracks.length > 0;
  const flame = timed ? new Flame(scope.signal, run.id, timeline, span, askedAt) : null;
  const untimed = untimedPanel(timeline);
  const strip = later(
    scope,
    (inner) => overview(inner, run, flame),
    h("div", "overview unannounced"),
  );
  flame?.node.classList.toggle("short", !!untimed);
  return nodes([
    header,
    h("div", "title-row", frameControls(timeline), flame && searchControls(scope, run.id, flame)),
    notes(timeline.notes.map((text) => note("info", text))),
    h("div", "boxed", strip, flame?.node),
    flame && keys(),
    untimed,
    !flame &&
      !untimed &&
      emptyState("Nothing here has a start time", "Click a frame above to see what ran in it."),
  ]);
}
