// One interleaved run of a shader against its edit, and the daemon's verdict on it as it grows.
import { BLOCK_FRAMES, armSchedule } from "./schedule.js";

/** @import { Show } from "./show.js" */
/** @import { Parts } from "./swapper.js" */

/**
 * @typedef {{verdict: string, settled: boolean, warnings: string[], series: {verdict: string}[]} & Record<string, any>} Comparison
 *
 * @typedef {object} SwapOptions
 * @property {number} [threshold] the least change that matters, as a fraction
 * @property {Record<string, any>} [fields] of the run
 * @property {(comparison: Comparison | null) => void} [onUpdate] after each look, and at the end
 */

const MAX_MINUTES = 10;
/** Looks thin out as the run grows, since each costs the daemon more and tells less. */
const LOOK = { leastMs: 250, mostMs: 2000, shareOfAge: 0.1 };

/**
 * The arms are bound to be alike where the shader does not run.
 * @param {Comparison} comparison
 * @param {string} why
 */
function withoutSame(comparison, why) {
  /** @type {<T extends {verdict: string}>(judged: T) => T} */
  const doubt = (judged) =>
    judged.verdict === "same" ? { ...judged, verdict: "inconclusive" } : judged;
  return {
    ...doubt(comparison),
    settled: comparison.settled && comparison.verdict !== "same",
    series: comparison.series.map(doubt),
    warnings: [why, ...comparison.warnings],
  };
}

export class Experiment {
  /** @type {Comparison | null} the latest */
  comparison = null;
  /** @type {string | null} why it ended by itself */
  problem = null;
  /** @type {string | null} why the latest look gave no verdict */
  pollProblem = null;
  running = true;

  /** @type {(comparison: Comparison | null) => void} */
  #settle = () => {};
  /** @type {Promise<Comparison | null> | undefined} */
  #ending;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Set<number>} series whose shaders the run knows */
  #described = new Set();
  #startMs = performance.now();
  #ranSinceLook = false;
  #ranInArm = [false, false];
  #armOf = armSchedule();
  #parts;
  #show;
  #options;
  #leave;
  #firstFrame;
  #removers;

  /**
   * @param {Parts} parts
   * @param {Show} show being shown, and warm
   * @param {{name: string, source: string}[]} sources by arm
   * @param {SwapOptions} options
   * @param {(keep: boolean) => void} leave ends the show
   */
  constructor(parts, show, sources, options, leave) {
    const { recorder, frames } = parts;
    this.#parts = parts;
    this.#show = show;
    this.#options = options;
    this.#leave = leave;
    this.sources = sources.map(({ name, source }) => ({ name, source }));
    this.shader = sources[0].name;
    this.#firstFrame = (Math.floor(frames.index / BLOCK_FRAMES) + 1) * BLOCK_FRAMES;
    const fields = { title: `Edit of ${this.shader}`, ...options.fields };
    this.run = recorder.start({ firstFrame: this.#firstFrame, fields });
    /** @type {Promise<Comparison | null>} also resolves when the experiment ends; never rejects */
    this.settled = new Promise((resolve) => (this.#settle = resolve));
    show.onSpoiled = () => this.run.spoil(frames.index);
    this.#removers = [frames.onBegin(this.#beginFrame), frames.onEnd(this.#endFrame)];
    this.#lookLater();
  }

  /**
   * Ends the run, and resolves with the last verdict. The page goes back to the baseline, or with
   * `keep` goes on with the edit. Only the first call counts.
   * @param {{keep?: boolean}} [options]
   */
  stop({ keep = false } = {}) {
    return (this.#ending ??= this.#end(keep));
  }

  #beginFrame = (/** @type {number} */ frame) => {
    if (frame >= this.#firstFrame) this.#parts.frames.arm = this.#show.arm = this.#armOf(frame);
  };

  #endFrame = (/** @type {number} */ frame) => {
    if (this.#show.endFrame() && frame >= this.#firstFrame) {
      this.#ranSinceLook = this.#ranInArm[this.#show.arm] = true;
    }
  };

  #whyEnd() {
    const now = performance.now();
    // A lost device leaves the list as soon as the page has replaced it.
    const live = this.#parts.hook.devices.filter(({ lost }) => !lost).map(({ device }) => device);
    const isLost = [...this.#show.devices].some((device) => !live.includes(device));
    if (this.#show.error) return this.#show.error.message;
    if (isLost) return "The page lost its GPU device.";
    if (this.#show.isOutOfUse) return `The page no longer draws with "${this.shader}".`;
    return now - this.#startMs > MAX_MINUTES * 60_000
      ? `An experiment ends after ${MAX_MINUTES} minutes.`
      : null;
  }

  #lookLater() {
    const dueMs = (performance.now() - this.#startMs) * LOOK.shareOfAge;
    const look = async () => {
      this.problem = this.#whyEnd();
      if (this.problem) return void this.stop();
      this.#describeSeries();
      await this.#look(() => this.running);
      if (!this.running) return;
      this.#lookLater();
      this.#publish();
    };
    this.#timer = setTimeout(look, Math.min(Math.max(dueMs, LOOK.leastMs), LOOK.mostMs));
  }

  /** @param {() => boolean} isWanted false if the answer has been overtaken */
  async #look(isWanted) {
    if (this.run.frames < BLOCK_FRAMES) return;
    const { threshold } = this.#options;
    const query = `run=${this.run.id}&sequential=true${threshold === undefined ? "" : `&threshold=${threshold}`}`;
    try {
      if (!(await this.run.flush())) throw new Error(this.run.link.reason);
      const comparison = /** @type {Comparison} */ (await this.#parts.recorder.compare(query));
      if (!isWanted()) return;
      this.comparison = this.#hasRun()
        ? comparison
        : withoutSame(
            comparison,
            `"${this.shader}" is not being drawn, so the arms cannot differ.`,
          );
      this.pollProblem = null;
      this.#ranSinceLook = false;
    } catch (error) {
      if (isWanted()) this.pollProblem = /** @type {Error} */ (error).message;
    }
  }

  /**
   * The intervals of all looks hold at once. So the few frames that were still under way may
   * contradict a change that had just settled, but cannot make it undecided again.
   */
  async #lookLast() {
    const before = this.comparison;
    await this.#look(() => true);
    const wasChange = before?.settled && /^(fast|slow)er$/.test(before.verdict);
    if (wasChange && this.comparison?.verdict === "inconclusive") this.comparison = before;
  }

  /** Whether it ran in both arms, and still did in the latest frames. */
  #hasRun() {
    return this.#ranInArm.every(Boolean) && (this.#ranSinceLook || this.#show.idleFrames === 0);
  }

  #publish() {
    if (this.comparison?.settled || !this.running) this.#settle(this.comparison);
    // In a task of its own, so that a callback that throws is reported and stops nothing.
    const { comparison } = this;
    queueMicrotask(() => this.#options.onUpdate?.(comparison));
  }

  #describeSeries() {
    const shader = this.#parts.shaders.list().find(({ name }) => name === this.shader);
    for (const handle of shader?.handles ?? []) {
      if (this.#described.has(handle)) continue;
      this.#described.add(handle);
      this.sources.forEach(({ name, source }, arm) =>
        this.run.uses(handle, { name, language: "wgsl", source }, arm),
      );
    }
  }

  /** @param {boolean} keep */
  async #end(keep) {
    const { frames, hook } = this.#parts;
    this.running = false;
    clearTimeout(this.#timer);
    for (const remove of this.#removers) remove();
    this.#describeSeries();
    if (this.problem) this.run.warn(this.problem);
    this.run.close(frames.hasWork ? frames.index : frames.index - 1);
    this.#leave(keep);
    await hook.drained();
    if (await this.run.end()) await this.#lookLast();
    else this.pollProblem = this.run.link.reason;
    // Whoever keeps the result must not keep the twins alive.
    this.#show = this.#leave = /** @type {never} */ (undefined);
    this.#publish();
    return this.comparison;
  }
}
