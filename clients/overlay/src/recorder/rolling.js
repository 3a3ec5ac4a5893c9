// The core's rolling statistics.
import { startCore } from "./core.js";

/**
 * A series' cost for each frame, over the latest frames in which it ran and was timed. The three
 * times are NaN while `count` is 0.
 * @typedef {{count: number, lastFrame: number, meanNs: number, p95Ns: number, maxNs: number}} Stats
 */

const FIGURES = 5; // before the costs, in struct rolling_summary

export class Rolling {
  #core;
  #add;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#core = startCore(module, (calls) => calls.rolling_bytes());
    this.#add = this.#core.calls.rolling_add;
  }

  /** @param {number} handle @param {number} frame @param {number} durationNs */
  add(handle, frame, durationNs) {
    this.#add(this.#core.state, handle, frame, durationNs);
  }

  /** @param {number} handle @returns {Stats} */
  stats(handle) {
    const [count, lastFrame, meanNs, p95Ns, maxNs] = this.#summarize(handle);
    return { count, lastFrame, meanNs, p95Ns, maxNs };
  }

  /** @param {number} handle */
  history(handle) {
    return this.#summarize(handle).slice(FIGURES);
  }

  /** @param {number} handle @param {number} firstFrame @param {number} count at most 120 */
  byFrame(handle, firstFrame, count) {
    const { calls, memory, state } = this.#core;
    return new Float64Array(
      memory,
      calls.rolling_by_frame(state, handle, firstFrame),
      count,
    ).slice();
  }

  /** @param {number} handle */
  #summarize(handle) {
    const { calls, memory, state } = this.#core;
    const summary = calls.rolling_summarize(state, handle);
    return new Float64Array(memory, summary, FIGURES + new Float64Array(memory, summary, 1)[0]);
  }
}
