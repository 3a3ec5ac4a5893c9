// New source for one of the page's shaders, compiled for each device that needs it.
import { attempt, errorAt, errorInSource } from "./errors.js";
import { Wgsl } from "./wgsl.js";

/** @import { Native } from "./native.js" */

export class Edit {
  /** @type {WeakMap<GPUDevice, Promise<GPUShaderModule>>} */
  #modules = new WeakMap();
  /** @type {Wgsl | undefined} */
  #wgsl;
  #native;

  /** @param {Native} native @param {string} name the shader's @param {string} source */
  constructor(native, name, source) {
    this.#native = native;
    this.name = name;
    // Some editors save a byte order mark, which WGSL forbids.
    this.source = source.replace(/^\uFEFF/, "");
  }

  /** Ask only once the source has compiled. */
  get wgsl() {
    return (this.#wgsl ??= new Wgsl(this.source));
  }

  /**
   * Rejects with a SwapError.
   * @param {GPUDevice} device
   */
  moduleFor(device) {
    const module = this.#modules.get(device) ?? this.#compile(device);
    this.#modules.set(device, module);
    return module;
  }

  /** @param {GPUDevice} device @returns {Promise<GPUShaderModule>} */
  async #compile(device) {
    const descriptor = { label: this.name, code: this.source };
    const { made, error } = attempt(device, () =>
      this.#native.device.createShaderModule.call(device, descriptor),
    );
    const text = await error;
    if (text === undefined) return made;
    /** @type {GPUCompilationMessage[]} */
    const reported = (await made?.getCompilationInfo())?.messages ?? [];
    const messages = reported
      .filter(({ type }) => type === "error")
      .map(({ lineNum, linePos, length, message }) => ({
        line: lineNum || 1,
        column: linePos || 1,
        length,
        text: message,
      }));
    throw messages.length > 0 ? errorInSource(this.name, messages) : errorAt(this, undefined, text);
  }
}
