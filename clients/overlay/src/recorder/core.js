// Loads the C core. The headers in ../../core/ say what its functions do.
import encoded from "../../../../build/overlay/core.js";

/** @typedef {Record<string, (...args: (number | bigint)[]) => number>} Calls */
/** @typedef {{calls: Calls, memory: ArrayBuffer, state: number}} Core */

const PAGE_BYTES = 65536;

/** Throws where WebAssembly is missing or forbidden. */
export function compileCore() {
  return new WebAssembly.Module(Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0)));
}

/**
 * An instance of its own, with zeroed memory at `state`. The memory never grows again, so views of
 * it stay valid, and the system backs only the pages that get used.
 * @param {WebAssembly.Module} module
 * @param {(calls: Calls) => number} stateBytes
 * @returns {Core}
 */
export function startCore(module, stateBytes) {
  const { exports } = new WebAssembly.Instance(module);
  const calls = /** @type {Calls} */ (exports);
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const state = memory.grow(Math.ceil(stateBytes(calls) / PAGE_BYTES)) * PAGE_BYTES;
  return { calls, memory: memory.buffer, state };
}
