// Where the time of recent frames went, read from the rolling statistics when someone asks.

/** @import { Costs } from "./bound.js" */

const HISTORY_FRAMES = 90;
/** The stretch of frames that the hook measures busy time over. */
const BUSY_FRAMES = 30;
const IDLE_MS = 2000;
/** A compile returns at once, and holds up the browser's GPU process within this many frames. */
const STALL_FRAMES = 4;

/**
 * The mean of the costs that are known. NaN if none is.
 * @param {Float64Array} costs
 */
function recentMean(costs) {
  const known = costs.filter((ns) => ns >= 0);
  return known.reduce((sum, ns) => sum + ns, 0) / known.length;
}

/**
 * Passes overlap on some GPUs, which are then busy for only this share of their sum. The busy time
 * is of some recent stretch, so the cheapest one keeps a change of load from passing for overlap.
 * @param {Float64Array} sums
 * @param {number} busyNs 0 if unknown
 */
function busyShare(sums, busyNs) {
  let leastNs = Infinity;
  for (let at = 0; at + BUSY_FRAMES <= sums.length; at += BUSY_FRAMES / 2)
    leastNs = Math.min(leastNs, recentMean(sums.subarray(at, at + BUSY_FRAMES)) || Infinity);
  return Math.min(1, busyNs / leastNs || 1);
}

export class Meter {
  #parts;
  #drewMs = -Infinity;

  /** @param {import("./hook/hook.js").Parts & { hook: import("./hook/hook.js").Hook }} parts */
  constructor(parts) {
    this.#parts = parts;
    parts.frames.onBegin(() => (this.#drewMs = parts.frames.startMs));
  }

  /** `costs` is null while the page draws nothing. `histories` has a time, or NaN, for each frame. */
  read() {
    const { hook, frames } = this.#parts;
    const { callback, uploads, gpuBusyNs } = hook.summary();
    const [frame, script, passes] = [this.#intervals(), this.#sum([callback]), this.#passes()];
    const share = busyShare(passes, gpuBusyNs);
    const gpu = passes.map((ns) => ns * share);
    const compile = this.#sum(this.#blockingCompiles());
    const [frameNs, gpuNs] = [recentMean(frame), recentMean(gpu)];
    const { budgetNs } = frames;
    /** @type {(ns: number, at: number) => number} */
    const stall = (ns, at) =>
      compile.subarray(Math.max(0, at - STALL_FRAMES), at + 1).some(Boolean) ? ns - budgetNs : 0;
    /** @type {Costs} */
    const costs = {
      frameNs,
      budgetNs,
      gpuNs: gpuNs >= 0 ? gpuNs : null,
      scriptNs: recentMean(script),
      uploadNs: recentMean(this.#sum(uploads)),
      compileNs: recentMean(compile),
      stallNs: recentMean(frame.map(stall)),
    };
    const isDrawing = frameNs > 0 && performance.now() - this.#drewMs < IDLE_MS + frameNs / 5e5;
    return { costs: isDrawing ? costs : null, histories: { frame, script, gpu } };
  }

  get #firstFrame() {
    return this.#parts.frames.index - HISTORY_FRAMES;
  }

  /** @param {number[]} handles */
  #sum(handles) {
    const first = this.#firstFrame;
    const sums = new Float64Array(HISTORY_FRAMES).fill(NaN, 0, Math.max(0, -first));
    for (const handle of handles) {
      const costs = this.#parts.recorder.byFrame(handle, first, HISTORY_FRAMES);
      for (let at = 0; at < HISTORY_FRAMES; at++) sums[at] += costs[at];
    }
    return sums;
  }

  #intervals() {
    return this.#sum([this.#parts.hook.summary().frame]).map((ns) => ns || NaN);
  }

  #blockingCompiles() {
    const compiles = this.#parts.recorder.list().filter(({ kind }) => kind === "compile");
    return compiles.filter(({ name }) => !/^\w+Async\b/.test(name)).map(({ handle }) => handle);
  }

  /** The newest frames are unknown, since their readings are still on their way back. */
  #passes() {
    const passes = this.#parts.recorder.list().filter(({ kind }) => kind === "pass");
    const sums = this.#sum(passes.map(({ handle }) => handle));
    return sums.fill(NaN, sums.findLastIndex((ns) => ns > 0) + 1);
  }
}
