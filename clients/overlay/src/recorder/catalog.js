// What the page has told the recorder so far, from which each run is described.

/** In the order of schema/wire.md. */
export const KINDS = "frame command_buffer group pass draw probe cpu compile js".split(" ");

const MAX_SERIES = 4096; // CORE_MAX_SERIES
const MAX_DEPTH = 256;
const MAX_SHADERS_OF_SERIES = 256;
const MAX_WARNINGS = 100;
const MAX_FIELDS = 100;

/** The handle of every series past the limits. Its samples count as lost. */
export const OVERFLOW = MAX_SERIES + 1;
export const OVERFLOW_WARNING =
  `The page has more than ${MAX_SERIES} differently named passes and timers, or nests them more ` +
  `than ${MAX_DEPTH} deep. The rest count as lost. Keep frame numbers and ids out of labels.`;

/** @typedef {{name: string, language: string, source: string}} Shader */
/**
 * @typedef {object} SeriesOptions
 * @property {string} name
 * @property {string} kind one of KINDS
 * @property {number} [parent] a handle
 * @property {string} [track]
 * @property {boolean} [ownClock] its starts are not on the clock of performance.now()
 * @property {boolean} [notMeasurable]
 */
/**
 * `shaders` are by name.
 * @typedef {Required<SeriesOptions> & {handle: number, depth: number, shaders: Map<string, Shader>}} Series
 */

export class Catalog {
  /** A series' handle is its index plus 1. @type {Series[]} */
  series = [];
  /** @type {Map<string, string>} */
  fields = new Map();
  /** @type {Set<string>} */
  warnings = new Set();
  /** The latest of each field. @type {Map<number, number>} */
  readings = new Map();
  /** @type {Map<string, number>} */
  #handles = new Map();

  /** @param {SeriesOptions} options */
  handleOf({ name, kind, parent = 0, track = "", ownClock = false, notMeasurable = false }) {
    name ||= "(unnamed)";
    const key = JSON.stringify([parent, kind, track, name]);
    const known = this.#handles.get(key);
    if (known) return known;
    const depth = parent ? (this.series[parent - 1]?.depth ?? MAX_DEPTH) + 1 : 1;
    if (this.series.length === MAX_SERIES || depth > MAX_DEPTH) return OVERFLOW;
    if (!KINDS.includes(kind)) throw new TypeError(`"${kind}" is not a kind of series`);
    const handle = this.series.length + 1;
    const shaders = new Map();
    this.series.push({
      handle,
      name,
      kind,
      parent,
      track,
      ownClock,
      notMeasurable,
      depth,
      shaders,
    });
    this.#handles.set(key, handle);
    return handle;
  }

  /**
   * These three say whether they were told something new.
   * @param {number} handle @param {Shader} shader
   */
  addShader(handle, { name, language, source }) {
    const shaders = this.series[handle - 1]?.shaders;
    if (!shaders || shaders.get(name)?.source === source) return false;
    shaders.set(name, { name, language, source });
    if (shaders.size > MAX_SHADERS_OF_SERIES) shaders.delete([...shaders.keys()][0]);
    return true;
  }

  /** @param {string} key @param {string} value */
  addField(key, value) {
    const old = this.fields.get(key);
    if (old === value || (old === undefined && this.fields.size === MAX_FIELDS)) return false;
    this.fields.set(key, value);
    return true;
  }

  /** @param {string} text */
  addWarning(text) {
    if (this.warnings.has(text) || this.warnings.size === MAX_WARNINGS) return false;
    this.warnings.add(text);
    return true;
  }
}
