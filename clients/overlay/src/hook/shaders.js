// The page's WGSL sources, each under a name of its own.
import { entryPoints, fingerprint } from "./wgsl.js";

/** The list forgets its oldest shader past this, for pages that make shaders without end. */
const MAX_SHADERS = 2048;
const MAX_LABEL_LENGTH = 200;

/**
 * @typedef {object} Shader
 * @property {string} name the label, else the entry points; with a hash where that is not unique
 * @property {string} source
 * @property {string} label
 * @property {string[]} passes the names of the passes that ran it
 * @property {number[]} handles their series
 */

export class Shaders {
  /** @type {WeakMap<GPUShaderModule, Shader>} */
  #ofModule = new WeakMap();
  /** @type {Map<string, Shader>} */
  #byName = new Map();

  /**
   * Modules of one label and source are one shader.
   * @param {GPUShaderModule} module
   * @param {string} source
   */
  add(module, source) {
    const { label } = module;
    const stem = label.slice(0, MAX_LABEL_LENGTH) || entryPoints(source).join("+") || "shader";
    const isFree = (this.#byName.get(stem)?.source ?? source) === source;
    const name = label && isFree ? stem : `${stem} ${fingerprint(source)}`;
    const shader = this.#byName.get(name) ?? { name, source, label, passes: [], handles: [] };
    this.#byName.set(name, shader);
    this.#ofModule.set(module, shader);
    if (this.#byName.size > MAX_SHADERS)
      this.#byName.delete(this.#byName.keys().next().value ?? "");
    return shader;
  }

  /** @param {GPUShaderModule} module */
  ofModule(module) {
    return this.#ofModule.get(module);
  }

  /** @param {string} name @returns {number[]} the series of the passes known to have run it */
  handlesOf(name) {
    return this.#byName.get(name)?.handles ?? [];
  }

  /** @returns {Shader[]} in the order of their making */
  list() {
    return [...this.#byName.values()];
  }
}
