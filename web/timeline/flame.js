// The flame chart. It repaints what it has at once, and asks the daemon for finer slices when the
// view comes to rest. Its canvas is only ever as large as its box.
import { palette } from "../charts/palette.js";
import { remember } from "../core/address.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted, duration, integer, words } from "../core/format.js";
import { attempt } from "../ui/notice.js";
import { listen } from "./gestures.js";
import { bottomOf, layOut, paint, RULER_PX, SLICE_PX, TITLE_PX } from "./paint.js";
import { View } from "./view.js";

/** @import { Details } from "../charts/tooltip.js" */
/** @import { SliceRow, Timeline } from "../core/types.js" */

/**
 * @typedef {object} Marked
 * @property {string} id of its series
 * @property {number} start_ns
 * @property {number} tied its place, from 1, among the matches that start in that nanosecond
 */

const REST_MS = 120;
const MARGIN = 0.25; // of a view, fetched on each side so that a short pan shows no gap
const MAX_WIDTH_PX = 4000;
const REACH_PX = 2;
const SURROUNDINGS = 1; // lengths of a sought slice that are shown on each side of it

/**
 * The chart on show. Stepping through frames and following a live run both replace it.
 * @type {Flame | null}
 */
let onShow = null;

export class Flame {
  search = "";
  /** @type {Marked | null} */
  marked = null;
  canvas = h("canvas");
  #extent = h("div", null, this.canvas);
  #colours = palette();
  #timer = 0;
  #scroll = 0;
  #movedAt = -Infinity;
  #seeking = false;
  #request = new AbortController();

  /**
   * @param {AbortSignal} signal
   * @param {string} run
   * @param {Timeline} timeline
   * @param {{ from: number, to: number } | null} span by default, the timeline's own
   * @param {number} askedAt when the address was read, by `performance.now`
   */
  constructor(signal, run, timeline, span, askedAt) {
    const given = { from: timeline.from_ns ?? 0, to: timeline.to_ns ?? 0 };
    this.signal = signal;
    this.run = run;
    this.timeline = timeline;
    this.lanes = layOut(timeline.tracks, []);
    this.view = new View(span ?? given, {
      from: timeline.first_ns ?? 0,
      to: timeline.last_ns ?? 0,
    });
    const label = `Flame chart of ${timeline.tracks.map(({ name }) => name).join(", ")}`;
    const box = { id: "flame", class: "flame", tabindex: 0, role: "img", "aria-label": label };
    this.node = h("div", box, this.#extent);

    this.view.addEventListener("change", () => {
      this.#movedAt = performance.now();
      this.#onMove();
    });
    this.node.addEventListener("scroll", () => this.repaint());
    const observer = new ResizeObserver(() => {
      this.repaint();
      if (onShow !== this && this.node.isConnected) this.#takeOver(askedAt);
    });
    observer.observe(this.node);
    signal.addEventListener("abort", () => observer.disconnect());
    listen(signal, this);
    if (span && timeline.frame) this.#onMove();
  }

  /**
   * Marks a slice, and brings it into view.
   * @param {Marked} slice
   * @param {number} length
   */
  seek(slice, length) {
    [this.marked, this.#seeking] = [slice, true];
    this.view.fit(slice.start_ns, length, SURROUNDINGS);
  }

  /**
   * Keeps the reader's place, and any move that the address did not have when it was read.
   * @param {number} askedAt
   */
  #takeOver(askedAt) {
    const before = onShow;
    onShow = this;
    if (before?.run !== this.run) return;
    this.lanes = layOut(this.timeline.tracks, before.lanes);
    this.repaint();
    this.node.scrollTop = before.#scroll;
    if (before.timeline.frame?.number !== this.timeline.frame?.number) return;
    if (before.search === this.search) this.marked = before.marked;
    if (before.#movedAt > askedAt - REST_MS) this.view.show(before.view.from, before.view.to);
    else this.repaint();
  }

  #scrollToMarked() {
    const { marked, timeline, node } = this;
    const isMarked = (/** @type {SliceRow} */ row) =>
      row.start_ns.some(
        (start, i) =>
          start === marked?.start_ns && timeline.series[row.series[i] ?? -1]?.id === marked.id,
      );
    const lane = this.lanes.find(({ track }) => track.rows.some(isMarked));
    this.#seeking = false;
    if (!lane) return;
    const top = lane.top + TITLE_PX + lane.track.rows.findIndex(isMarked) * SLICE_PX;
    const y = top - node.scrollTop;
    if (y < RULER_PX || y + SLICE_PX > node.clientHeight)
      node.scrollTop = top - node.clientHeight / 2;
  }

  #onMove() {
    this.repaint();
    this.node.ariaBusy = "true";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.signal.aborted || attempt(() => this.#refine()), REST_MS);
  }

  async #refine() {
    const { from, to, span } = this.view;
    remember({ from_ns: Math.floor(from), to_ns: Math.ceil(to) });
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    const width = Math.min(
      MAX_WIDTH_PX,
      Math.round((1 + 2 * MARGIN) * (this.node.clientWidth || 1200)),
    );
    const query = {
      from_ns: Math.floor(from - MARGIN * span),
      to_ns: Math.ceil(to + MARGIN * span),
      width,
    };
    try {
      const finer = await get(`/runs/${this.run}/timeline`, query, signal);
      this.timeline = { ...finer, frame: this.timeline.frame };
      this.lanes = layOut(finer.tracks, this.lanes);
      this.repaint();
      if (this.#seeking) this.#scrollToMarked();
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (from === this.view.from && to === this.view.to) this.node.ariaBusy = null;
    }
  }

  repaint() {
    const { canvas, timeline, view, search, marked, lanes } = this;
    const { clientWidth: width, clientHeight: height, scrollTop: scroll } = this.node;
    const context = canvas.getContext("2d");
    if (!context || width === 0) return;
    this.#scroll = scroll;
    this.#extent.style.height = `${Math.max(height, bottomOf(lanes[lanes.length - 1]))}px`;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    canvas.style.height = `${height}px`;
    context.scale(devicePixelRatio, devicePixelRatio);
    const colours = this.#colours;
    paint({ context, colours, timeline, view, width, height, scroll, search, marked }, lanes);
  }

  /**
   * The slice at a point of the canvas.
   * @param {number} x
   * @param {number} y
   */
  sliceAt(x, y) {
    const top = y + this.node.scrollTop;
    const lane = this.lanes.findLast((one) => one.top <= top);
    const row = lane?.track.rows[Math.floor((top - lane.top - TITLE_PX) / SLICE_PX)];
    if (!lane || !row || y < RULER_PX) return null;
    const nsPerPx = this.view.span / this.node.clientWidth;
    const ns = this.view.from + x * nsPerPx;
    const within = (/** @type {number} */ reach) =>
      row.start_ns.findIndex(
        (start, i) => start - reach <= ns && ns <= start + row.duration_ns[i] + reach,
      );
    const i = within(0) >= 0 ? within(0) : within(REACH_PX * nsPerPx);
    if (i < 0) return null;
    const [start, length, count, frame] = [
      row.start_ns[i],
      row.duration_ns[i],
      row.count[i],
      row.frame[i],
    ];
    const series = this.timeline.series[row.series[i] ?? -1];
    /** @type {Details["rows"]} */
    const rows = [
      [count > 1 ? "Together" : "Took", duration(length, 4)],
      ["Start", duration(start, 6)],
      ["Track", lane.track.name],
    ];
    if (series) rows.push(["Kind", words(series.kind)]);
    if (frame !== null) rows.push(["Frame", integer(frame)]);
    const hint = count > 1 ? `${counted(count, "slice")}. Zoom in to tell them apart.` : undefined;
    return { start, length, details: { title: series?.name ?? "Several slices", rows, hint } };
  }
}
