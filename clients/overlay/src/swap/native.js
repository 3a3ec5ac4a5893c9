// The browser's own methods, for work that neither the hook nor the ledger should see.

/** @typedef {Record<string, Function>} Methods */
/** @typedef {ReturnType<typeof nativeMethods>} Native */

/** @param {object} prototype @returns {Methods} */
function methodsOf(prototype) {
  const properties = Object.entries(Object.getOwnPropertyDescriptors(prototype));
  return Object.fromEntries(properties.map(([name, { value }]) => [name, value]));
}

/** Call before anything is patched. */
export function nativeMethods() {
  return {
    device: methodsOf(GPUDevice.prototype),
    encoder: methodsOf(GPUCommandEncoder.prototype),
    render: methodsOf(GPURenderPassEncoder.prototype),
    compute: methodsOf(GPUComputePassEncoder.prototype),
    bundle: methodsOf(GPURenderBundleEncoder.prototype),
  };
}
