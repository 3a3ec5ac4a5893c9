// Some faults of an edit show only in a draw, such as a struct that has outgrown its buffer, and
// there they would void the page's whole frame. So a twin draws with a new kind of resource first
// in commands of our own, which are validated and never submitted.

/** @import { Native, Methods } from "./native.js" */
/** @import { Ledger, Pipeline, PipelineRecord } from "./ledger.js" */
/** @typedef {{group: GPUBindGroup, offsets: number[]}} Bound  a group, with its dynamic offsets */

/**
 * What decides whether a shader accepts a resource.
 * @param {Ledger} ledger
 * @param {any} resource
 */
function shapeOf(ledger, resource) {
  const buffer = resource.buffer ?? resource;
  if (!(buffer instanceof GPUBuffer)) {
    return { kind: ledger.viewFormats.get(resource) ?? resource.format ?? "", bytes: 0 };
  }
  return { kind: buffer.usage, bytes: resource.size ?? buffer.size - (resource.offset ?? 0) };
}

/**
 * The resources that a twin is known to accept. They are kept by shape and not by identity, since
 * many pages make their bind groups anew in each frame.
 */
export class Shapes {
  /** @type {Map<string, number>} the fewest bytes seen, for each place and kind */
  #least = new Map();
  #ledger;

  /** @param {Ledger} ledger */
  constructor(ledger) {
    this.#ledger = ledger;
  }

  /** @param {number} index of the group @param {GPUBindGroupEntry[]} entries */
  has(index, entries) {
    return entries.every(({ binding, resource }) => {
      const { kind, bytes } = shapeOf(this.#ledger, resource);
      return bytes >= (this.#least.get(`${index} ${binding} ${kind}`) ?? Infinity);
    });
  }

  /** @param {number} index @param {GPUBindGroupEntry[]} entries */
  add(index, entries) {
    for (const { binding, resource } of entries) {
      const { kind, bytes } = shapeOf(this.#ledger, resource);
      const key = `${index} ${binding} ${kind}`;
      this.#least.set(key, Math.min(bytes, this.#least.get(key) ?? Infinity));
    }
  }
}

/**
 * @param {Methods} methods
 * @param {object} encoder
 * @param {Pipeline} pipeline
 * @param {(Bound | undefined)[]} groups
 */
function setState(methods, encoder, pipeline, groups) {
  methods.setPipeline.call(encoder, pipeline);
  groups.forEach((bound, index) => {
    if (bound) methods.setBindGroup.call(encoder, index, bound.group, bound.offsets);
  });
}

/** @param {Methods} methods @param {object} encoder @param {GPUDevice} device */
function setImmediates(methods, encoder, device) {
  const bytes = /** @type {any} */ (device.limits).maxImmediateSize;
  if (bytes) methods.setImmediates?.call(encoder, 0, new Uint8Array(bytes));
}

/** @typedef {(native: Native, record: PipelineRecord, pipeline: Pipeline, groups: (Bound | undefined)[]) => void} Rehearse */

/** @type {Rehearse} */
function rehearseDispatch(native, { device }, pipeline, groups) {
  const encoder = native.device.createCommandEncoder.call(device);
  const pass = native.encoder.beginComputePass.call(encoder);
  setState(native.compute, pass, pipeline, groups);
  setImmediates(native.compute, pass, device);
  native.compute.dispatchWorkgroups.call(pass, 1);
  native.compute.end.call(pass);
  native.encoder.finish.call(encoder);
}

/**
 * In a bundle, which needs no attachments.
 * @type {Rehearse}
 */
function rehearseDraw(native, { device, descriptor }, pipeline, groups) {
  const { vertex, fragment, depthStencil, multisample } = descriptor;
  const encoder = native.device.createRenderBundleEncoder.call(device, {
    colorFormats: (fragment?.targets ?? []).map((/** @type {any} */ target) => target?.format),
    depthStencilFormat: depthStencil?.format,
    sampleCount: multisample?.count,
  });
  const size = device.limits.maxVertexBufferArrayStride;
  const vertices = native.device.createBuffer.call(device, { size, usage: GPUBufferUsage.VERTEX });
  for (const slot of vertex.buffers?.keys() ?? []) {
    native.bundle.setVertexBuffer.call(encoder, slot, vertices);
  }
  setState(native.bundle, encoder, pipeline, groups);
  setImmediates(native.bundle, encoder, device);
  native.bundle.draw.call(encoder, 1);
  native.bundle.finish.call(encoder);
  vertices.destroy();
}

/**
 * Call inside an error scope.
 * @type {Rehearse}
 */
export function rehearse(native, record, pipeline, groups) {
  (record.descriptor.compute ? rehearseDispatch : rehearseDraw)(native, record, pipeline, groups);
}
