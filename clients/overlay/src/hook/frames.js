// Cuts the page's work into frames.
//
// A frame lasts from one animation tick to the next that follows a submit. So all callbacks of a
// tick share a frame, and the ticks that a page skips do not dilute its cost per frame. Where
// animation callbacks submit nothing, each uninterrupted run of code that submits is a frame.
import { Listeners, patch } from "./patch.js";

/** A page that asks for no frame for this long has stopped animating, and is not merely slow. */
const PAUSE_MS = 1000;
/** Ticks that draw nothing for this long belong to no frame. */
const IDLE_MS = 250;
const DISPLAY_RATES_HZ = [60, 72, 75, 90, 100, 120, 144, 165, 240, 360];
const TICKS_TO_TRUST_A_RATE = 12;

export class Frames {
  index = 0;
  /** -1 outside an experiment. It is read when a pass is encoded. */
  arm = -1;
  /** The period of the fastest display rate seen, and at most that of 60 Hz. */
  budgetNs = Math.round(1e9 / 60);
  /** When this frame began, on the clock of performance.now(). NaN before the first. */
  startMs = NaN;
  /** In onEnd, the frame's length. NaN if the page paused or was hidden in it. */
  durationMs = NaN;
  /** When the running animation callback began. NaN outside one. */
  callbackStartMs = NaN;
  /** Whether this frame has submitted anything yet. */
  hasWork = false;
  /** @type {(error: unknown) => void} */
  onFault = () => {};

  #begin = new Listeners((error) => this.onFault(error));
  #end = new Listeners((error) => this.onFault(error));
  #callback = new Listeners((error) => this.onFault(error));
  #tickMs = NaN;
  #requestedMs = NaN;
  #callbackEndMs = NaN;
  #animatedMs = -Infinity;
  #wasHidden = false;
  #isEnding = false;
  #rateHz = 0;
  #ticksAtRate = 0;

  constructor() {
    patch(globalThis, "requestAnimationFrame", (request) => (callback) => {
      if (typeof callback !== "function") return request(callback);
      this.#requestedMs = performance.now();
      const id = request((/** @type {number} */ tickMs) => {
        this.#enter(tickMs);
        callback(tickMs);
      });
      // This runs after the callback's microtasks, where an async render loop does its work.
      request(this.#leave);
      return id;
    });
    globalThis.document?.addEventListener("visibilitychange", () => (this.#wasHidden = true));
  }

  /** @param {(index: number) => void} callback runs before the page's code for that frame */
  onBegin(callback) {
    return this.#begin.add(callback);
  }

  /** @param {(index: number) => void} callback runs just before the next frame begins */
  onEnd(callback) {
    return this.#end.add(callback);
  }

  /** @param {(durationMs: number) => void} callback runs after each animation callback */
  onCallback(callback) {
    return this.#callback.add(callback);
  }

  get inCallback() {
    return !Number.isNaN(this.callbackStartMs);
  }

  /** The hook calls this for each submit of the page's. */
  submitted() {
    this.hasWork = true;
    if (this.inCallback) this.#animatedMs = this.callbackStartMs;
    else if (!this.#isEnding && performance.now() - this.#animatedMs > PAUSE_MS) {
      this.#isEnding = true;
      queueMicrotask(this.#endWithoutTick);
    }
  }

  #endWithoutTick = () => {
    this.#isEnding = false;
    const nowMs = performance.now();
    this.#advance(nowMs, nowMs - this.startMs > PAUSE_MS);
  };

  /** @param {number} tickMs */
  #enter(tickMs) {
    if (tickMs !== this.#tickMs) this.#tick(tickMs);
    this.callbackStartMs = performance.now();
  }

  #leave = () => {
    if (!this.inCallback) return; // the page cancelled its request
    this.#callbackEndMs = performance.now();
    if (this.#animatedMs === this.callbackStartMs) this.#animatedMs = this.#callbackEndMs;
    this.#callback.call(this.#callbackEndMs - this.callbackStartMs);
    this.callbackStartMs = NaN;
  };

  /** @param {number} tickMs */
  #tick(tickMs) {
    this.#learnRate(1000 / (tickMs - this.#tickMs));
    this.#tickMs = tickMs;
    const paused = this.#wasHidden || this.#requestedMs - this.#callbackEndMs > PAUSE_MS;
    this.#wasHidden = false;
    if (this.hasWork) this.#advance(tickMs, paused);
    else if (!(tickMs - this.startMs < IDLE_MS)) this.startMs = tickMs;
  }

  /**
   * @param {number} nowMs
   * @param {boolean} paused
   */
  #advance(nowMs, paused) {
    this.durationMs = paused ? NaN : Math.max(nowMs - this.startMs, 0);
    this.#end.call(this.index);
    this.startMs = nowMs;
    this.hasWork = false;
    this.#begin.call(++this.index);
  }

  /** @param {number} seenHz */
  #learnRate(seenHz) {
    if (Math.abs(seenHz / this.#rateHz - 1) < 0.06) {
      if (++this.#ticksAtRate === TICKS_TO_TRUST_A_RATE)
        this.budgetNs = Math.min(this.budgetNs, Math.round(1e9 / this.#rateHz));
      return;
    }
    this.#rateHz = DISPLAY_RATES_HZ.find((rateHz) => Math.abs(seenHz / rateHz - 1) < 0.02) ?? 0;
    this.#ticksAtRate = 0;
  }
}
