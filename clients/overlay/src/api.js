// Joins the overlay's parts, and gives the public API.
import { Frames } from "./hook/frames.js";
import { installHook } from "./hook/hook.js";
import { Shaders } from "./hook/shaders.js";
import { Meter } from "./meter.js";
import { DEFAULT_URL, checkOptions } from "./options.js";
import { Panel } from "./panel/panel.js";
import { Probes } from "./probes/probes.js";
import { fieldPairs } from "./recorder/fields.js";
import { Recorder } from "./recorder/recorder.js";
import { startRecording } from "./recording.js";
import { readStats, readStatus } from "./status.js";
import { installSwap } from "./swap/swapper.js";

/** @import { Fields, Options, Settings } from "./options.js" */
/** @import { Run } from "./recorder/run.js" */
/** @import { Experiment, SwapOptions } from "./swap/experiment.js" */
/** @typedef {ReturnType<typeof installParts>} Parts */
/** @typedef {(daemonUrl: string) => Promise<unknown>} EditorLoader */
/** @typedef {ReturnType<typeof publicApi>} Samegear */

const INSTALLED = Symbol.for("samegear.overlay");
const DEFAULTS = { url: DEFAULT_URL, panel: true, probes: true, eager: false, seconds: 10 };

/** @param {Options & { url: string }} options */
function installParts({ url, token, post }) {
  const recorder = new Recorder({ url, token, post });
  const shaders = new Shaders();
  const frames = new Frames();
  // The swap goes beneath the hook, which then sees the page's own objects in both arms.
  const swapper = installSwap({ recorder, shaders, frames });
  const hook = installHook({ recorder, shaders, frames });
  swapper.hook = hook;
  const probes = new Probes({ recorder, hook, frames });
  const meter = new Meter({ recorder, shaders, frames, hook });
  return { recorder, shaders, frames, swapper, hook, probes, meter };
}

/** What the API and the panel both drive, so that the panel shows what a script has started. */
export class Overlay {
  /** @type {Run | undefined} the latest, open or not */
  run;
  /** @type {Experiment | undefined} the latest, running or not */
  experiment;
  /** @type {Panel | undefined} */
  #panel;

  /**
   * @param {Record<string, unknown>} given
   * @param {EditorLoader} loadEditor
   */
  constructor(given, loadEditor) {
    const { options, problems } = checkOptions(given);
    /** Options that were refused. They are shown, since loading must not throw into the page. */
    this.problems = problems;
    /** @type {Options & typeof DEFAULTS} */
    this.options = { ...DEFAULTS, benchmark: defaultBenchmark(), ...options };
    this.loadEditor = () => loadEditor(this.options.url);
    this.parts = installParts(this.options);
    this.#apply();
  }

  /** @param {Settings} settings */
  configure(settings) {
    const { options, problems } = checkOptions(settings);
    if (options.url || options.token || options.post)
      problems.push("The daemon is chosen before the overlay loads.");
    if (problems.length) throw new TypeError(problems.join(" "));
    const fields = { ...this.options.fields, ...options.fields };
    Object.assign(this.options, options, { fields });
    this.#apply();
  }

  #apply() {
    const { project, benchmark, machine, fields, panel } = this.options;
    for (const [key, value] of fieldPairs({ project, benchmark, machine, ...fields }))
      if (key !== "tag") this.parts.recorder.set(key, value);
    this.parts.probes.enabled = this.options.probes;
    this.parts.recorder.eager = this.options.eager;
    if (panel && globalThis.document) this.#panel ??= new Panel(this);
    this.#panel?.show(panel);
  }

  /**
   * The recorder holds one value for each field of the page's, so tags go with each run.
   * @param {Fields} fields
   */
  #tagged(fields = {}) {
    const pairs = [...fieldPairs(this.options.fields ?? {}), ...fieldPairs(fields)];
    return { ...fields, tags: pairs.filter(([key]) => key === "tag").map(([, tag]) => tag) };
  }

  /** @param {Fields} fields */
  record(fields) {
    const { run, recording } = startRecording(this.parts, this.#tagged(fields));
    this.run = run;
    return recording;
  }

  /**
   * @param {string} shader
   * @param {string} source
   * @param {SwapOptions} [options]
   */
  async swap(shader, source, options) {
    const fields = this.#tagged(options?.fields);
    const experiment = await this.parts.swapper.start(shader, source, { ...options, fields });
    this.run = experiment.run;
    this.experiment = experiment;
    return experiment;
  }
}

/** Two pages are two benchmarks. The port and the query often change between visits to one. */
function defaultBenchmark() {
  const { protocol = "", pathname = "" } = globalThis.location ?? {};
  const path = pathname.replace(/^\/|\/?index\.html?$|\/$/g, "");
  // A file's folders name its user, and differ from one checkout to the next.
  const name = protocol === "file:" ? path.split("/").pop() : /^https?:$/.test(protocol) && path;
  return (name || "page").slice(-200);
}

/** @param {Overlay} overlay */
function publicApi(overlay) {
  return Object.freeze({
    /** Starts a run at the first frame that has not begun. Throws if one is open already. */
    record: (/** @type {Fields} */ fields = {}) => overlay.record(fields),
    /** The page's shader modules, under the names that `swap` takes. */
    shaders: () =>
      overlay.parts.shaders
        .list()
        .map(({ name, label, source, passes }) => ({ name, label, source, passes: [...passes] })),
    /**
     * Alternates a shader with `source`, and follows the daemon's verdict.
     * @type {(name: string, source: string, options?: SwapOptions) => Promise<Experiment>}
     */
    swap: (name, source, options) => overlay.swap(name, source, options),
    /** Stops any experiment, and goes back to the page's own shaders. */
    restore: () => overlay.parts.swapper.restore(),
    /** What each pass and CPU call has cost in recent frames. */
    stats: () => readStats(overlay.parts),
    /** The devices, the state, what bounds the frame, and anything that is wrong. */
    status: () => readStatus(overlay),
    /** Changes options. Throws if one is not valid. */
    configure: (/** @type {Settings} */ settings) => overlay.configure(settings),
  });
}

/**
 * Installs the overlay, once: a second copy gets the API of the first.
 * @param {Record<string, unknown>} given options
 * @param {EditorLoader} loadEditor
 * @returns {Samegear}
 */
export function install(given, loadEditor) {
  if (!(INSTALLED in globalThis)) {
    const samegear = publicApi(new Overlay(given, loadEditor));
    Reflect.defineProperty(globalThis, INSTALLED, { value: samegear });
    Reflect.set(globalThis, "samegear", samegear);
  }
  return Reflect.get(globalThis, INSTALLED);
}
