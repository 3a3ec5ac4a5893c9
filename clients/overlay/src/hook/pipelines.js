// The page's pipelines: their shaders, and a name for each that outlasts an edit to those.
import { patch } from "./patch.js";
import { bindings, entryPoints, fingerprint } from "./wgsl.js";

const BINDINGS_SHOWN = 3;
const MAX_FAMILIES = 4096;

/**
 * @typedef {import("./shaders.js").Shader} Shader
 *
 * @typedef {object} Family the unlabelled pipelines of one entry point and one list of bindings
 * @property {number} frame the last in which one of them ran
 * @property {string} hash of that one's source
 * @property {boolean} isCrowded whether different sources have run in one frame
 */

/**
 * A label without the running number that three.js gives it, which shifts as a scene grows.
 * @param {string} label
 */
function steadyLabel(label) {
  return label
    .replace(/^renderPipeline_(.*)_\d+$/, "$1")
    .replace(/^computePipeline_(compute_?)?/, "");
}

/**
 * Names an unlabelled pipeline by its shader's label, or else by what that is called with, as in
 * `main(scene, lights)`. An edit to the code changes neither.
 * @param {string} label
 * @param {string} source
 * @param {string} stage
 * @param {string | undefined} entryPoint
 */
function stemOf(label, source, stage, entryPoint) {
  const entries = entryPoints(source, stage);
  const entry = entryPoint ?? entries[0] ?? stage;
  if (label && label !== stage) return entries.length > 1 ? `${label}.${entry}` : label;
  const names = bindings(source);
  const rest = names.length > BINDINGS_SHOWN ? `, ${fingerprint(names.join()).slice(0, 4)}` : "";
  return `${entry}(${names.slice(0, BINDINGS_SHOWN).join(", ")}${rest})`;
}

export class Pipeline {
  /** @type {Pipeline[] | undefined} */
  #lastList;

  /**
   * @param {string} stem
   * @param {Shader[]} shaders
   * @param {Family} [family]
   */
  constructor(stem, shaders, family, hash = "") {
    this.stem = stem;
    this.shaders = shaders;
    this.family = family;
    this.hash = hash;
  }

  /** Holds the source's hash only where nothing else tells it from another in the same frame. */
  get name() {
    return this.family?.isCrowded ? `${this.stem} ${this.hash}` : this.stem;
  }

  /** @param {Pipeline[]} list gets it once, however many draws set it */
  addTo(list) {
    if (this.#lastList !== list) list.push(this);
    this.#lastList = list;
  }

  /** @param {number} frame */
  ranIn(frame) {
    const { family, hash } = this;
    if (!family) return;
    family.isCrowded ||= family.frame === frame && family.hash !== hash;
    family.frame = frame;
    family.hash = hash;
  }
}

export class Pipelines {
  /** @type {WeakMap<object, Pipeline>} */
  #known = new WeakMap();
  /** @type {Map<string, Family>} */
  #families = new Map();
  #hook;

  /** @param {import("./hook.js").Hook} hook */
  constructor(hook) {
    this.#hook = hook;
  }

  watch() {
    const hook = this.#hook;
    const devices = GPUDevice.prototype;
    this.#watch(
      "createShaderModule",
      (module, { code }) => hook.shaders.add(module, `${code}`).name,
    );
    for (const name of ["createRenderPipeline", "createComputePipeline"]) {
      this.#watch(name, (made, descriptor) => this.#add(made, this.#describe(descriptor)));
      patch(devices, `${name}Async`, (create) => this.#timedAsync(`${name}Async`, create));
    }
  }

  /**
   * @param {Pipeline[] | undefined} list
   * @param {GPUPipelineBase} pipeline
   */
  addTo(list, pipeline) {
    if (list) this.#known.get(pipeline)?.addTo(list);
  }

  /**
   * @param {string} method
   * @param {(made: any, descriptor: any) => string} add gives the name of what was made
   */
  #watch(method, add) {
    const hook = this.#hook;
    hook.cpu.watchCalls(GPUDevice.prototype, method, (startMs, made, descriptor) => {
      const endMs = performance.now();
      hook.cpu.compiled(method, add(made, descriptor), startMs, endMs);
    });
  }

  /**
   * @param {string} method
   * @param {import("./patch.js").Method} create
   * @returns {import("./patch.js").Method}
   */
  #timedAsync(method, create) {
    const pipelines = this;
    const hook = this.#hook;
    return function (...args) {
      const startMs = performance.now();
      const promise = create.apply(this, args);
      // Pages reuse descriptors, so it is read now.
      const pipeline = hook.paused ? undefined : pipelines.#tryToDescribe(args[0]);
      if (!pipeline) return promise;
      return promise.then((/** @type {GPUPipelineBase} */ made) => {
        hook.cpu.compiled(method, pipelines.#add(made, pipeline), startMs, performance.now());
        return made;
      });
    };
  }

  /**
   * @param {GPUPipelineBase} made
   * @param {Pipeline} pipeline
   */
  #add(made, pipeline) {
    this.#known.set(made, pipeline);
    return pipeline.stem;
  }

  /** @param {any} descriptor */
  #tryToDescribe(descriptor) {
    try {
      return this.#describe(descriptor);
    } catch {
      return undefined; // the browser will tell the page what is wrong with it
    }
  }

  /** @param {any} descriptor */
  #describe(descriptor) {
    const stages = ["compute", "fragment", "vertex"].filter((stage) => descriptor[stage]);
    const found = stages.map((stage) => this.#hook.shaders.ofModule(descriptor[stage].module));
    const shaders = [...new Set(found)].filter((shader) => shader !== undefined);
    const label = steadyLabel(`${descriptor.label ?? ""}`);
    if (label) return new Pipeline(label, shaders);

    // three.js numbers its buffers as it does its pipelines.
    const source = (found[0]?.source ?? "").replace(/\bNodeBuffer_\d+/g, "NodeBuffer");
    const { entryPoint } = descriptor[stages[0]];
    const stem = stemOf(found[0]?.label ?? "", source, stages[0], entryPoint);
    return new Pipeline(stem, shaders, this.#family(stem), fingerprint(source));
  }

  /** @param {string} stem */
  #family(stem) {
    const family = this.#families.get(stem) ?? { frame: -1, hash: "", isCrowded: false };
    if (this.#families.size < MAX_FAMILIES) this.#families.set(stem, family);
    return family;
  }
}
