// Writes one run to its tape. A series and its shaders are described with its first sample, so a
// run holds nothing of passes that stopped before it began.
import { KINDS } from "./catalog.js";
import { MAX_SOURCE_BYTES } from "./tape.js";

/** @typedef {import("./catalog.js").Series} Series */
/** @typedef {import("./catalog.js").Shader} Shader */

const MAX_SHADERS = 4096;

export class Writer {
  #tape;
  #catalog;
  #originNs;
  /** By handle. @type {boolean[]} */
  #declared = [];
  /** Sources by the names that they have in this run. @type {Map<string, string>} */
  #sources = new Map();
  /** By handle. @type {Map<number, {shader: Shader, arm: number}[]>} */
  #ownUses = new Map();
  /** @type {Set<string>} */
  #warnings = new Set();

  /**
   * @param {import("./tape.js").Tape} tape
   * @param {import("./catalog.js").Catalog} catalog
   * @param {number} originNs the run's start, by performance.now()
   */
  constructor(tape, catalog, originNs) {
    this.#tape = tape;
    this.#catalog = catalog;
    this.#originNs = originNs;
  }

  /**
   * @param {number} handle @param {number} frame @param {number} startNs
   * @param {number} durationNs @param {number} arm
   */
  sample(handle, frame, startNs, durationNs, arm) {
    const series = this.#catalog.series[handle - 1];
    if (series && !this.#declared[handle]) this.declare(series);
    const originNs = series?.ownClock ? 0 : this.#originNs;
    this.#tape.sample(handle, frame, startNs - originNs, durationNs, arm);
  }

  /** @param {Series} series */
  declare({ handle, parent, kind, ownClock, notMeasurable, track, name, shaders }) {
    if (this.#declared[handle]) return;
    if (parent) this.declare(this.#catalog.series[parent - 1]);
    const flags = Number(ownClock) + 2 * Number(notMeasurable);
    const parts = [handle, parent, KINDS.indexOf(kind), flags, String(track), String(name)];
    this.#declared[handle] = Boolean(this.#tape.call("series", ...parts));
    for (const { shader, arm } of this.#ownUses.get(handle) ?? []) this.#use(handle, shader, arm);
    shaders.forEach((shader) => this.pageUses(handle, shader));
  }

  /** @param {number} handle @param {Shader} shader @param {number} arm */
  runUses(handle, shader, arm) {
    this.#ownUses.set(handle, [...(this.#ownUses.get(handle) ?? []), { shader, arm }]);
    this.#use(handle, shader, arm);
  }

  /** @param {number} handle @param {Shader} shader */
  pageUses(handle, shader) {
    const own = this.#ownUses.get(handle);
    if (!own?.some((use) => use.arm === 0 && use.shader.name === shader.name))
      this.#use(handle, shader, 0);
  }

  /** @param {number} handle @param {Shader} shader @param {number} arm */
  #use(handle, shader, arm) {
    const name = this.#declared[handle] && this.#store(shader);
    if (name) this.#tape.call("uses", handle, arm, name);
  }

  /** @param {string} key @param {string} value */
  field(key, value) {
    this.#tape.call("field", key, value);
  }

  /** @param {string} text */
  warn(text) {
    if (!this.#warnings.has(text) && this.#tape.call("warning", text)) this.#warnings.add(text);
  }

  /** @param {number} field @param {number} value @param {number} [atNs] by performance.now() */
  reading(field, value, atNs = this.#originNs) {
    this.#tape.call("reading", field, atNs - this.#originNs, value);
  }

  /** @param {number} count */
  lose(count) {
    this.#tape.call("lose", count);
  }

  /**
   * Gives the shader's name in this run, where one name has one source; or "" without room.
   * @param {Shader} shader
   */
  #store({ name, language, source }) {
    const stem = name.slice(0, 1000) || "(unnamed)";
    let unique = stem;
    for (let nth = 2; this.#sources.has(unique); unique = `${stem} (${nth++})`) {
      if (this.#sources.get(unique) === source) return unique;
    }
    if (
      this.#sources.size === MAX_SHADERS ||
      !this.#tape.call("shader", unique, language, source)
    ) {
      this.warn("The overlay had no room for the sources of some shaders.");
      return "";
    }
    if (source.length > MAX_SOURCE_BYTES / 3 && new Blob([source]).size > MAX_SOURCE_BYTES)
      this.warn(`A shader's source was cut to ${MAX_SOURCE_BYTES >> 10} KiB.`);
    this.#sources.set(unique, source);
    return unique;
  }
}
