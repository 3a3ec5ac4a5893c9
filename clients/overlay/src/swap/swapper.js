// Live A/B of a shader: the page draws with its own source and with an edit by turns.
import { Edit } from "./edit.js";
import { Edition } from "./edition.js";
import { SwapError } from "./errors.js";
import { Experiment } from "./experiment.js";
import { Ledger } from "./ledger.js";
import { nativeMethods } from "./native.js";
import { Show } from "./show.js";
import { Director } from "./steering.js";
import { warmUp } from "./warmup.js";

/** @import { SwapOptions } from "./experiment.js" */

/**
 * @typedef {object} Parts
 * @property {import("../recorder/recorder.js").Recorder} recorder
 * @property {import("../hook/shaders.js").Shaders} shaders
 * @property {import("../hook/frames.js").Frames} frames
 * @property {{devices: {device: GPUDevice, timestamps: boolean, lost: unknown}[], drained(): Promise<unknown>}} hook
 */

/** The most that a run can store of one shader. */
const MAX_SOURCE_BYTES = 786_432;
const NAMES_IN_A_HINT = 12;

/** @param {unknown} source @param {SwapOptions} options */
function checkArguments(source, { threshold }) {
  if (typeof source !== "string") throw new SwapError("The new source must be a string of WGSL.");
  if (new Blob([source]).size > MAX_SOURCE_BYTES) {
    throw new SwapError(`The new source is over the limit of ${MAX_SOURCE_BYTES / 1024} KiB.`);
  }
  if (threshold !== undefined && !(threshold >= 0 && threshold < 1)) {
    throw new SwapError(`The threshold is a fraction, such as 0.02 for 2%, and not ${threshold}.`);
  }
}

/**
 * The browser's side, which needs WebGPU to exist.
 * @param {Parts["shaders"]} shaders
 */
function patchWebgpu(shaders) {
  const native = nativeMethods();
  const ledger = new Ledger();
  const original = new Edition({ native, ledger, shaders });
  return { native, original, kept: original, director: new Director(native, ledger) };
}

export class Swapper {
  /** @type {Parts["hook"]} to be set once the hook is installed */
  hook = { devices: [], drained: async () => {} };
  /** @type {Experiment | null} the one that is running */
  experiment = null;

  /** @type {Promise<unknown>} starts take their turns */
  #turn = Promise.resolve();
  /** @type {Promise<unknown>} until the latest experiment's run is closed */
  #closing = Promise.resolve();
  /** @type {Show | null | undefined} from the next frame on */
  #next;
  #parts;
  #gpu;

  /** @param {Omit<Parts, "hook">} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#gpu = globalThis.GPUDevice && patchWebgpu(parts.shaders);
    parts.frames.onBegin(() => this.#presentNext());
  }

  /**
   * Tries `source` in place of the shader `name`, and resolves once it has drawn. An experiment
   * that is running is stopped as soon as `source` has compiled. Rejects with a SwapError.
   * @param {string} name as in `shaders.list()`
   * @param {string} source
   * @param {SwapOptions} [options]
   * @returns {Promise<Experiment>}
   */
  start(name, source, options) {
    const started = this.#turn.then(() => this.#start(name, source, options ?? {}));
    this.#turn = started.catch(() => {});
    return started;
  }

  /**
   * The kept edit of a shader, which is the baseline of its next experiment.
   * @param {string} name
   */
  sourceOf(name) {
    return this.#gpu?.kept.editOf(name)?.source;
  }

  /** Stops any experiment, and drops every kept edit. */
  async restore() {
    await this.#turn;
    const stopped = this.experiment?.stop();
    if (this.#gpu) this.#keep(this.#gpu.original);
    await stopped;
  }

  /** @param {string} name @param {string} source @param {SwapOptions} options */
  async #start(name, source, options) {
    checkArguments(source, options);
    const shader = this.#shaderNamed(name);
    const edit = await this.#compile(new Edit(this.#gpu.native, name, source));
    this.experiment?.stop();
    await this.#closing;
    this.#refuseIfRecording();
    const baseline = this.#gpu.kept;
    const show = new Show([baseline, baseline.with(edit)]);
    const leave = (/** @type {boolean} */ keep) => {
      const { experiment } = this;
      this.#closing = Promise.resolve().then(() => experiment?.stop());
      this.experiment = null;
      this.#keep(keep ? show.last : baseline);
    };
    try {
      await this.#warm(show);
      const sources = [baseline.editOf(name) ?? shader, edit];
      const parts = { ...this.#parts, hook: this.hook };
      return (this.experiment = new Experiment(parts, show, sources, options, leave));
    } catch (error) {
      this.#keep(baseline);
      throw error;
    }
  }

  /** @param {string} name */
  #shaderNamed(name) {
    const all = this.#parts.shaders.list();
    const shader = all.find((candidate) => candidate.name === name);
    if (shader) return shader;
    const names = all.slice(0, NAMES_IN_A_HINT).map((other) => `"${other.name}"`);
    const hint = all.length > 0 ? `It has ${names.join(", ")}` : "It has made none yet";
    const more = all.length > names.length ? " and more: see samegear.shaders()" : "";
    throw new SwapError(`The page has no shader named "${name}". ${hint}${more}.`);
  }

  /**
   * Devices differ in features, so one that accepts the source is enough here.
   * @param {Edit} edit
   */
  async #compile(edit) {
    const devices = this.hook.devices.filter(({ lost }) => !lost);
    if (devices.length === 0) throw new SwapError("The page has lost its GPU device. Reload it.");
    await Promise.any(devices.map(({ device }) => edit.moduleFor(device))).catch(
      (/** @type {AggregateError} */ { errors }) => Promise.reject(errors[0]),
    );
    return edit;
  }

  /** @param {Show} show */
  async #warm(show) {
    this.#present(show);
    await warmUp(show, this.#parts.frames);
    if (
      this.hook.devices.some(({ device, timestamps }) => show.devices.has(device) && !timestamps)
    ) {
      throw new SwapError(
        "This browser gives no GPU timestamps, so it cannot compare shaders. Use one whose WebGPU has timestamp-query.",
      );
    }
    this.#refuseIfRecording();
  }

  #refuseIfRecording() {
    if (this.#parts.recorder.recording) {
      throw new SwapError("A run is being recorded. Stop it, and then try the edit.");
    }
  }

  /** @param {Edition} edition */
  #keep(edition) {
    const { recorder, shaders } = this.#parts;
    // Later runs must hold the source that really runs.
    for (const { name, source, handles } of shaders.list()) {
      const edit = edition.editOf(name);
      if (edit === this.#gpu.kept.editOf(name)) continue;
      const shader = { name, language: "wgsl", source: edit?.source ?? source };
      for (const handle of handles) recorder.uses(handle, shader);
    }
    this.#gpu.kept = edition;
    this.#present(edition.edits.length > 0 ? new Show([edition]) : null);
  }

  /**
   * A frame that has begun is finished as it began.
   * @param {Show | null} show
   */
  #present(show) {
    this.#next = show;
    if (!this.#parts.frames.hasWork) this.#presentNext();
  }

  #presentNext() {
    if (this.#next === undefined) return;
    this.#gpu.director.show = this.#next;
    this.#next = undefined;
    this.#parts.frames.arm = -1;
  }
}

/**
 * Install it before the hook, which then sees only the page's own objects, under the same names in
 * both arms.
 * @param {Omit<Parts, "hook">} parts
 */
export function installSwap(parts) {
  return new Swapper(parts);
}
