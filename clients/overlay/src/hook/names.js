// Finds the series of each pass and debug group.
//
// Runs are compared series by series, by name. So a name rests on nothing that another pass could
// shift: no position and no running number. Passes that are alike in every way share a series.

/** Past this many names, numbers in labels are taken to be counters. Past twice it, all is one. */
const MANY_NAMES = 400;
const MAX_NAME_LENGTH = 200;
/** three.js labels compute passes with a running number alone. */
const MEANINGLESS_LABEL = /^computeGroup_[\d,]*(undefined)?$/;

/**
 * @typedef {import("./encoders.js").Pass} Pass
 * @typedef {import("./devices.js").Device} Device
 */

class Series {
  /** @type {Map<string, Series>} */
  groups = new Map();
  /** @type {Map<string, Series>} */
  passes = new Map();
  /** @type {Map<string, Map<string, Series>>} unlabelled passes, by target and then by pipeline */
  unlabelled = new Map();
  /** @type {WeakSet<object>} the pipelines and shaders that it is known to run */
  ran = new WeakSet();

  constructor(handle = 0, name = "") {
    this.handle = handle;
    this.name = name;
  }
}

export class Names {
  /** @type {Map<string, Series>} */
  #tracks = new Map();
  #count = 0;
  #recorder;
  #targets;

  /**
   * @param {import("../recorder/recorder.js").Recorder} recorder
   * @param {import("./targets.js").Targets} targets
   */
  constructor(recorder, targets) {
    this.#recorder = recorder;
    this.#targets = targets;
  }

  /**
   * The handle of a pass's series, which also learns of its shaders.
   * @param {Pass} pass
   */
  ofPass(pass) {
    const parent = this.#parent(pass.group, pass.device);
    const label = (MEANINGLESS_LABEL.test(pass.label) ? "" : pass.label) || pass.section;
    const series = label
      ? this.#child(parent, "pass", label, pass.device)
      : this.#unlabelled(parent, pass);
    for (const pipeline of pass.pipelines)
      if (!series.ran.has(pipeline)) this.#noteShaders(series, pipeline);
    return series.handle;
  }

  /**
   * @param {import("./encoders.js").Group} group
   * @param {Device} device
   */
  ofGroup(group, device) {
    return this.#parent(group, device).handle;
  }

  /**
   * @param {import("./encoders.js").Group | undefined} group
   * @param {Device} device
   * @returns {Series}
   */
  #parent(group, device) {
    if (group)
      return this.#child(
        this.#parent(group.parent, device),
        "group",
        group.name || "group",
        device,
      );
    let root = this.#tracks.get(device.track);
    if (!root) this.#tracks.set(device.track, (root = new Series()));
    return root;
  }

  /**
   * A scene's pipelines come and go with what is in view. So a pass keeps the name that it got at
   * first sight for as long as it has the same target, and any pipeline that it had before.
   * @param {Series} parent
   * @param {Pass} pass
   */
  #unlabelled(parent, { views, pipelines, device }) {
    const target = this.#targets.describe(views);
    const byPipeline = parent.unlabelled.get(target) ?? new Map();
    /** @type {Series | undefined} */
    let series;
    for (let i = 0; i < pipelines.length && !series; i++)
      series = byPipeline.get(pipelines[i].name);
    if (!series) {
      const first = pipelines.map(({ name }) => name).sort()[0] ?? "empty";
      series = this.#child(parent, "pass", target ? `${first} → ${target}` : first, device);
      if (this.#count < 2 * MANY_NAMES) parent.unlabelled.set(target, byPipeline);
    }
    for (const { name } of pipelines)
      if (!byPipeline.has(name) && byPipeline.size < 10 * MANY_NAMES) byPipeline.set(name, series);
    return series;
  }

  /**
   * @param {Series} parent
   * @param {"pass" | "group"} kind
   * @param {string} wanted
   * @param {Device} device
   */
  #child(parent, kind, wanted, { track, timestamps }) {
    const children = kind === "pass" ? parent.passes : parent.groups;
    const known = children.get(wanted);
    if (known) return known;
    const name = this.#bounded(wanted);
    let series = children.get(name);
    if (!series) {
      const options = { name, kind, track, parent: parent.handle, ownClock: true };
      series = new Series(this.#recorder.series({ ...options, notMeasurable: !timestamps }), name);
      children.set(name, series);
      this.#count++;
    }
    return series;
  }

  /**
   * Keeps labels such as "frame 1234" from making series without end.
   * @param {string} wanted
   */
  #bounded(wanted) {
    const name = wanted.slice(0, MAX_NAME_LENGTH);
    if (this.#count < MANY_NAMES) return name;
    if (this.#count === MANY_NAMES || this.#count === 2 * MANY_NAMES)
      this.#recorder.warn(
        `The page has over ${MANY_NAMES} names for its passes, so later ones were merged.`,
      );
    return this.#count < 2 * MANY_NAMES ? name.replace(/\d+/g, "#") : "other";
  }

  /**
   * @param {Series} series
   * @param {import("./pipelines.js").Pipeline} pipeline
   */
  #noteShaders(series, pipeline) {
    series.ran.add(pipeline);
    for (const shader of pipeline.shaders) {
      if (series.ran.has(shader)) continue;
      series.ran.add(shader);
      shader.handles.push(series.handle);
      if (!shader.passes.includes(series.name)) shader.passes.push(series.name);
      this.#recorder.uses(series.handle, {
        name: shader.name,
        language: "wgsl",
        source: shader.source,
      });
    }
  }
}
