// One recording: the frames that belong to it, and its way to the daemon or to a file.
import { fieldPairs } from "./fields.js";
import { Tape } from "./tape.js";
import { Uplink } from "./uplink.js";
import { Writer } from "./writer.js";

/**
 * @typedef {object} RunOptions
 * @property {number} [firstFrame] which becomes the run's frame 0
 * @property {import("./fields.js").Fields} [fields] these win over the page's
 * @property {string} [id] 16 hex digits, to share the run with another writer
 */
/**
 * @typedef {object} Surroundings
 * @property {WebAssembly.Module} module
 * @property {import("./catalog.js").Catalog} catalog
 * @property {import("./daemon.js").Daemon} daemon
 * @property {number} spoolBytes
 */

const SPOILED_FRAMES = 1024; // far more than a reading lags behind its frame

function randomId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0] || 1n;
}

/** @param {string} id */
function parseId(id) {
  if (/^(?!0+$)[\da-f]{16}$/i.test(id)) return BigInt(`0x${id}`);
  throw new Error(`"${id}" is not a run's id, which is 16 hex digits.`);
}

/** @param {number} nowMs by performance.now() */
function unixNs(nowMs) {
  const fineMs = performance.timeOrigin + nowMs;
  // That clock stands still while some systems sleep.
  const unixMs = Math.abs(fineMs - Date.now()) < 1000 ? fineMs : Date.now();
  return BigInt(Math.round(unixMs * 1000)) * 1000n;
}

export class Run {
  /** Why file() last gave null. */
  fileProblem = "";
  ended = false;
  #tape;
  #catalog;
  #firstFrame;
  #lastFrame = Infinity;
  #latestFrame;
  #spoiled = new Float64Array(SPOILED_FRAMES).fill(-1);
  /** @type {Set<string>} */
  #ownKeys = new Set();

  /** @param {Surroundings} surroundings @param {RunOptions} options */
  constructor({ module, catalog, daemon, spoolBytes }, { firstFrame = 0, fields = {}, id }) {
    const run = id === undefined ? randomId() : parseId(id);
    const nowMs = performance.now();
    const originUnixNs = unixNs(nowMs);
    this.id = run.toString(16).padStart(16, "0");
    this.url = `${daemon.url}/runs/${this.id}`;
    this.#catalog = catalog;
    this.#firstFrame = Math.max(firstFrame, 0);
    this.#latestFrame = this.#firstFrame - 1;
    this.#tape = new Tape(module, { run, writer: randomId(), originUnixNs, spoolBytes });
    this.writer = new Writer(this.#tape, catalog, nowMs * 1e6);
    this.#describe(fields);
    this.uplink = new Uplink(this.#tape, daemon);
  }

  /** How many it spans so far. */
  get frames() {
    return Math.max(Math.min(this.#latestFrame, this.#lastFrame) - this.#firstFrame + 1, 0);
  }

  get link() {
    return this.uplink.link;
  }

  /** Whether new frames go into it. */
  get open() {
    return this.#lastFrame === Infinity;
  }

  /** Leaves out later frames. Late readings of earlier ones still go in, until end(). */
  close(lastFrame = this.#latestFrame) {
    if (this.open) this.#lastFrame = lastFrame;
  }

  /**
   * For this run alone. In arm 0 it stands in for the page's shader of the same name.
   * @param {number} handle @param {import("./catalog.js").Shader} shader @param {number} arm
   */
  uses(handle, shader, arm) {
    this.writer.runUses(handle, shader, arm);
  }

  /** A warning for this run alone. @param {string} text */
  warn(text) {
    this.writer.warn(text);
  }

  /** The frame's samples count as lost readings from now on. @param {number} frame */
  spoil(frame) {
    this.#spoiled[frame % SPOILED_FRAMES] = frame;
  }

  /** Sends what it has, now. True if the daemon stored it all. */
  flush() {
    return this.uplink.send();
  }

  /** True once all is stored. After false it keeps trying, and may be called again. */
  end() {
    this.finish(false);
    return this.flush();
  }

  /** The run so far, for `samegear import`. */
  file() {
    const all = this.#tape.bytes("all");
    const type = "application/octet-stream";
    if (all.length) return new Blob([all, this.#tape.bytes("ending")], { type });
    this.fileProblem =
      "The run outgrew the overlay's buffer, so its start is only in the daemon. " +
      `Save it with: samegear export ${this.id}`;
    return null;
  }

  // The rest is for the recorder.

  /**
   * @param {number} handle @param {number} frame @param {number} startNs
   * @param {number} durationNs @param {number} arm
   */
  sample(handle, frame, startNs, durationNs, arm) {
    if (!(frame >= 0)) {
      if (this.open) this.writer.sample(handle, -1, startNs, durationNs, arm);
    } else if (frame >= this.#firstFrame && frame <= this.#lastFrame) {
      if (frame > this.#latestFrame) this.#latestFrame = frame;
      if (this.#spoiled[frame % SPOILED_FRAMES] === frame) durationNs = -1;
      this.writer.sample(handle, frame - this.#firstFrame, startNs, durationNs, arm);
    }
  }

  /** @param {string} key @param {string} value */
  setFromPage(key, value) {
    if (!this.#ownKeys.has(key)) this.writer.field(key, value);
  }

  /** @param {boolean} interrupted */
  finish(interrupted) {
    if (this.ended) return;
    this.close();
    for (const series of this.#catalog.series) {
      if (series.notMeasurable) this.writer.declare(series);
    }
    this.uplink.end(interrupted);
    this.ended = true;
  }

  /** @param {import("./fields.js").Fields} fields */
  #describe(fields) {
    for (const [key, value] of fieldPairs(fields)) {
      this.writer.field(key, value);
      if (key !== "tag" && value) this.#ownKeys.add(key);
    }
    const catalog = this.#catalog;
    catalog.fields.forEach((value, key) => this.setFromPage(key, value));
    catalog.warnings.forEach((text) => this.writer.warn(text));
    catalog.readings.forEach((value, field) => this.writer.reading(field, value));
  }
}
