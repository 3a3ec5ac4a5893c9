// Times frames, animation callbacks, submits, uploads and compiles on the page's own thread.
//
// Browsers round this clock to as much as 100 µs, which is more than most calls take. So the calls
// of a method are added up, and sampled once for each callback or frame.
import { patch } from "./patch.js";
import { LOST } from "./timer.js";

const UPLOADS = ["writeBuffer", "writeTexture", "copyExternalImageToTexture"];
/** Compiles get a series for each shader or pipeline, up to this many. */
const MAX_NAMED_COMPILES = 100;

/** @param {number} ms */
const toNs = (ms) => Math.round(ms * 1e6);

/** The calls of one method since its last sample. */
class Total {
  handle = 0;
  startMs = NaN;
  durationMs = 0;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /**
   * @param {number} startMs
   * @param {number} durationMs
   */
  add(startMs, durationMs) {
    if (Number.isNaN(this.startMs)) this.startMs = startMs;
    this.durationMs += durationMs;
  }

  clear() {
    this.startMs = NaN;
    this.durationMs = 0;
  }
}

export class CpuTimes {
  #track = globalThis.document ? "main thread" : "worker";
  #frame = 0;
  #callback = new Total("requestAnimationFrame");
  /** Calls inside an animation callback are its children. */
  #inside = ["submit", ...UPLOADS].map((name) => new Total(name));
  #outside = ["submit", ...UPLOADS].map((name) => new Total(name));
  /** @type {Set<number>} */
  #compiles = new Set();
  #budgetNs = 0;
  #hook;

  /** @param {import("./hook.js").Hook} hook */
  constructor(hook) {
    this.#hook = hook;
  }

  watch() {
    const { frames } = this.#hook;
    frames.onCallback((durationMs) => this.#afterCallback(durationMs));
    frames.onEnd((index) => this.#afterFrame(index));
    this.#inside.forEach((inside, i) =>
      this.watchCalls(GPUQueue.prototype, inside.name, (startMs) =>
        (frames.inCallback ? inside : this.#outside[i]).add(startMs, performance.now() - startMs),
      ),
    );
  }

  /**
   * Like the hook's `observe`, but says when each call began.
   * @param {any} owner
   * @param {string} name
   * @param {(startMs: number, result: any, first: any) => void} after
   */
  watchCalls(owner, name, after) {
    const hook = this.#hook;
    patch(
      owner,
      name,
      (original) =>
        function (...args) {
          const startMs = performance.now();
          const result = original.apply(this, args);
          try {
            if (!hook.paused) after(startMs, result, args[0]);
          } catch (error) {
            hook.fault(error);
          }
          return result;
        },
    );
  }

  /**
   * @param {string} method
   * @param {string} subject the name of the shader or pipeline
   * @param {number} startMs
   * @param {number} endMs when it returned or, for an async method, resolved
   */
  compiled(method, subject, startMs, endMs) {
    const { recorder, frames } = this.#hook;
    const isAsync = method.endsWith("Async");
    // A hash would make an edited shader a new series.
    const steady = subject.replace(/ [0-9a-f]{8}$/, "").slice(0, 200);
    const handle = recorder.series({
      name: this.#compiles.size < MAX_NAMED_COMPILES ? `${method} ${steady}` : method,
      kind: "compile",
      track: isAsync ? "async compiles" : this.#track,
      parent: frames.inCallback && !isAsync ? this.#handle(this.#callback, 0) : 0,
    });
    this.#compiles.add(handle);
    recorder.sample(handle, frames.index, toNs(startMs), toNs(endMs - startMs), frames.arm);
  }

  handles() {
    /** @param {Total[]} totals */
    const seen = (totals) => totals.map(({ handle }) => handle).filter(Boolean);
    const calls = [...this.#inside, ...this.#outside];
    return {
      frame: this.#frame,
      callback: this.#callback.handle,
      submits: seen(calls.filter(({ name }) => name === "submit")),
      uploads: seen(calls.filter(({ name }) => name !== "submit")),
      compiles: [...this.#compiles],
    };
  }

  /** @param {number} durationMs */
  #afterCallback(durationMs) {
    const { frames } = this.#hook;
    // Ticks that drew nothing before this frame began are no part of it.
    if (this.#callback.startMs < frames.startMs - 1) this.#callback.clear();
    this.#callback.add(frames.callbackStartMs, durationMs);
    if (!frames.hasWork) return;
    this.#sample(this.#callback, 0);
    for (const total of this.#inside) this.#sample(total, this.#callback.handle);
    if (frames.budgetNs === this.#budgetNs) return;
    this.#budgetNs = frames.budgetNs;
    this.#hook.recorder.set("budget_ns", `${frames.budgetNs}`);
  }

  /** @param {number} index */
  #afterFrame(index) {
    const { recorder, frames } = this.#hook;
    for (const total of this.#outside) this.#sample(total, 0);
    if (Number.isNaN(frames.startMs)) return;
    const durationNs = Number.isNaN(frames.durationMs) ? LOST : toNs(frames.durationMs);
    this.#frame ||= recorder.series({ name: "frame", kind: "frame" });
    recorder.sample(this.#frame, index, toNs(frames.startMs), durationNs, frames.arm);
  }

  /**
   * @param {Total} total
   * @param {number} parent
   */
  #handle(total, parent) {
    const { name } = total;
    return (total.handle ||= this.#hook.recorder.series({
      name,
      kind: "cpu",
      track: this.#track,
      parent,
    }));
  }

  /**
   * Hands a total over if it has any calls, and empties it.
   * @param {Total} total
   * @param {number} parent
   */
  #sample(total, parent) {
    if (Number.isNaN(total.startMs)) return;
    const { recorder, frames } = this.#hook;
    const { startMs, durationMs } = total;
    recorder.sample(
      this.#handle(total, parent),
      frames.index,
      toNs(startMs),
      toNs(durationMs),
      frames.arm,
    );
    total.clear();
  }
}
