// Takes the page's samples. They always feed the rolling statistics, and go to a run while one is
// recorded. Everything in here is bounded, and nothing waits for the daemon.
import { Catalog, OVERFLOW, OVERFLOW_WARNING } from "./catalog.js";
import { compileCore } from "./core.js";
import { Daemon } from "./daemon.js";
import { fieldText, readingNumbers } from "./fields.js";
import { Rolling } from "./rolling.js";
import { Run } from "./run.js";
import { SPOOL_BYTES } from "./tape.js";
import { HIDDEN_WARNING, Visibility } from "./visibility.js";

const MAX_UNSENT_RUNS = 4;
const NO_STATS = { count: 0, lastFrame: -1, meanNs: NaN, p95Ns: NaN, maxNs: NaN };

/** @param {unknown} error */
function whyNoCore(error) {
  return /Content Security|CSP|unsafe-eval/i.test(String(error))
    ? "The page's Content Security Policy forbids WebAssembly. Add 'wasm-unsafe-eval' to script-src."
    : `The overlay needs WebAssembly, which did not start: ${error}`;
}

export class Recorder {
  /** Why nothing can be recorded, or "". */
  problem = "";
  eager = false;
  #catalog = new Catalog();
  #visibility = new Visibility(() => this.#open?.flush());
  #daemon;
  #spoolBytes;
  #module;
  #rolling;
  /** Those that still take samples or still send, oldest first. @type {Run[]} */
  #runs = [];

  /**
   * @param {{url: string, token?: string, post?: import("./daemon.js").Post, spoolBytes?: number}} options
   */
  constructor({ url, token, post, spoolBytes = SPOOL_BYTES }) {
    this.#daemon = new Daemon(String(url), post, token);
    this.#spoolBytes = spoolBytes;
    try {
      this.#module = compileCore();
      this.#rolling = new Rolling(this.#module);
    } catch (error) {
      this.problem = whyNoCore(error);
    }
    globalThis.addEventListener?.("pagehide", (event) => this.#leave(event.persisted));
  }

  get url() {
    return this.#daemon.url;
  }

  get recording() {
    return Boolean(this.#open);
  }

  /**
   * The same parent, kind, track and name give the same handle, for the page's life.
   * @param {import("./catalog.js").SeriesOptions} options
   */
  series(options) {
    const handle = this.#catalog.handleOf(options);
    if (handle === OVERFLOW) this.warn(OVERFLOW_WARNING);
    return handle;
  }

  list() {
    return this.#catalog.series.map(({ handle, name, kind, parent, track }) => {
      return { handle, name, kind, parent, track };
    });
  }

  /**
   * Says that a series runs a shader. For later runs it replaces an earlier one of that name. Arm 1
   * holds for the open run alone.
   * @param {number} handle @param {import("./catalog.js").Shader} shader
   */
  uses(handle, shader, arm = 0) {
    if (arm === 1) this.#open?.uses(handle, shader, arm);
    else if (this.#catalog.addShader(handle, shader)) this.#open?.writer.pageUses(handle, shader);
  }

  /**
   * @param {number} handle
   * @param {number} frame or -1 outside any
   * @param {number} startNs by performance.now() unless the series has its own clock; or NaN
   * @param {number} durationNs or -1 for a lost reading
   * @param {number} arm 0 or 1 in an experiment
   */
  sample(handle, frame, startNs, durationNs, arm = -1) {
    if (this.#visibility.overlaps(startNs, durationNs) && this.#isFrame(handle)) {
      this.#open?.warn(HIDDEN_WARNING);
      durationNs = -1;
    }
    this.#rolling?.add(handle, frame, durationNs);
    const runs = this.#runs;
    for (let index = 0; index < runs.length; index++) {
      if (!runs[index].ended) runs[index].sample(handle, frame, startNs, durationNs, arm);
    }
  }

  /** A field of this run and of later ones. @param {string} key @param {unknown} value */
  set(key, value) {
    const text = fieldText(key, value);
    if (this.#catalog.addField(key, text)) this.#open?.setFromPage(key, text);
  }

  /** A warning for this run and later ones. @param {string} text */
  warn(text) {
    if (this.#catalog.addWarning(text)) this.#open?.warn(text);
  }

  /**
   * The state from now on, as in reading("thermal", "fair").
   * @param {string} field @param {import("./fields.js").Plain} value
   */
  reading(field, value) {
    const [number, level] = readingNumbers(field, value);
    if (Object.is(this.#catalog.readings.get(number), level)) return;
    this.#catalog.readings.set(number, level);
    this.#open?.writer.reading(number, level, performance.now() * 1e6);
  }

  /** Counts samples that were never taken. @param {number} count */
  lost(count) {
    this.#runs.at(-1)?.writer.lose(count);
  }

  /** @param {number} handle @returns {import("./rolling.js").Stats} */
  stats(handle) {
    return this.#rolling?.stats(handle) ?? { ...NO_STATS };
  }

  /** The costs behind stats(), oldest first. @param {number} handle */
  history(handle) {
    return this.#rolling?.history(handle) ?? new Float64Array();
  }

  /**
   * The cost in each of up to 120 recent frames: 0 where the series did not run, NaN where unknown.
   * @param {number} handle @param {number} firstFrame @param {number} count
   */
  byFrame(handle, firstFrame, count) {
    return this.#rolling?.byFrame(handle, firstFrame, count) ?? new Float64Array(count).fill(NaN);
  }

  /** Throws if there is a problem, or an open run. @param {import("./run.js").RunOptions} options */
  start(options = {}) {
    const module = this.#module;
    if (!module || this.problem) throw new Error(this.problem);
    if (this.#open) throw new Error("A run is being recorded already. Stop that one first.");
    this.#retire();
    const catalog = this.#catalog;
    const surroundings = { module, catalog, daemon: this.#daemon, spoolBytes: this.#spoolBytes };
    const run = new Run(surroundings, options);
    this.#runs.push(run);
    return run;
  }

  /** Says that timings have come in. Only an eager recorder spends a request on each such lot. */
  timingsArrived() {
    if (this.eager) this.#open?.uplink.hurry();
  }

  /**
   * GET /compare. Rejects with the daemon's message, or with why it cannot be reached.
   * @param {string | Record<string, string | number | boolean> | URLSearchParams} query
   * @returns {Promise<any>}
   */
  async compare(query) {
    const path = `/compare?${new URLSearchParams(/** @type {string} */ (query))}`;
    return JSON.parse(new TextDecoder().decode(await this.#daemon.request(path)));
  }

  get #open() {
    const latest = this.#runs.at(-1);
    return latest?.open ? latest : undefined;
  }

  /** @param {number} handle */
  #isFrame(handle) {
    const series = this.#catalog.series[handle - 1];
    return series?.kind === "frame" && !series.ownClock;
  }

  /** Makes room for another run. One that is let go can still be saved by whoever holds it. */
  #retire() {
    this.#runs = this.#runs.filter((run) => !(run.ended && run.uplink.done));
    if (this.#runs.length < MAX_UNSENT_RUNS) return;
    const [oldest] = this.#runs.splice(0, 1);
    oldest.finish(false);
    oldest.uplink.giveUp(`Only the latest ${MAX_UNSENT_RUNS} runs wait for the daemon.`);
  }

  /** @param {boolean} mayReturn whether the browser keeps the page for its Back button */
  #leave(mayReturn) {
    for (const run of this.#runs) {
      if (!mayReturn) run.finish(true);
      run.uplink.part();
    }
  }
}
