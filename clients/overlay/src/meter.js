// Where the time of recent frames went, read from the rolling statistics when someone asks.

/** @import { Costs } from "./bound.js" */

const HISTORY_FRAMES = 90;
const MEAN_FRAMES = 30;
const IDLE_MS = 2000;
/** A compile returns at once, and holds up the browser's GPU process within this many frames. */
const STALL_FRAMES = 4;

/**
 * The mean of the latest costs that are known. NaN if none is.
 * @param {Float64Array} costs
 */
function recentMean(costs) {
  const known = costs.filter((ns) => ns >= 0).slice(-MEAN_FRAMES);
  return known.reduce((sum, ns) => sum + ns, 0) / known.length;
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
    const [frame, script, gpu] = [this.#intervals(), this.#sum([callback]), this.#gpu()];
    const compile = this.#sum(this.#blockingCompiles());
    const [frameNs, passesNs] = [recentMean(frame), recentMean(gpu)];
    const { budgetNs } = frames;
    // Passes overlap on some GPUs, which are then busy for less than the sum.
    const gpuNs = Math.min(passesNs, gpuBusyNs || passesNs);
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
    const histories = { frame, script, gpu: gpu.map((ns) => ns * (gpuNs / passesNs || 1)) };
    return { costs: isDrawing ? costs : null, histories };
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
  #gpu() {
    const passes = this.#parts.recorder.list().filter(({ kind }) => kind === "pass");
    const sums = this.#sum(passes.map(({ handle }) => handle));
    return sums.fill(NaN, sums.findLastIndex((ns) => ns > 0) + 1);
  }
}
