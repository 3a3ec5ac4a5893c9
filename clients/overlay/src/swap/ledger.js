// Remembers how the page made its pipelines, bind groups and bundles, since WebGPU cannot be asked
// later. This is all the work that is done outside an experiment. Every record is a copy, since
// engines reuse their descriptors, and lives only as long as the object that it describes.
import { patch } from "../hook/patch.js";

/**
 * @typedef {GPURenderPipeline | GPUComputePipeline} Pipeline
 * @typedef {{device: GPUDevice, descriptor: any}} PipelineRecord
 * @typedef {{entries: GPUBindGroupEntry[]}} GroupRecord
 * @typedef {object} BundleRecord
 * @property {GPUDevice} device
 * @property {GPURenderBundleEncoderDescriptor} descriptor
 * @property {[string, any[]][]} commands  each method's name, with its arguments
 * @property {Set<Pipeline>} pipelines
 */

const RECORDS = new Set([
  ...["vertex", "fragment", "compute", "constants", "primitive", "multisample"],
  ...["depthStencil", "stencilFront", "stencilBack", "blend", "color", "alpha"],
]);
const LISTS = new Set(["buffers", "attributes", "targets", "colorFormats"]);

/**
 * Follows only WebGPU's members, as engines hang their own objects here too.
 * @param {any} from
 * @returns {any}
 */
function copyDescriptor(from) {
  if (from === null || typeof from !== "object") return from;
  /** @type {Record<string, unknown>} */
  const copy = {};
  for (const key in from) {
    const value = from[key];
    if (value && LISTS.has(key)) copy[key] = Array.from(value, copyDescriptor);
    else if (RECORDS.has(key)) copy[key] = copyDescriptor(value);
    else if (typeof value !== "object" || key === "module" || key === "layout") copy[key] = value;
  }
  return copy;
}

/** @param {GPUBindGroupDescriptor} descriptor @returns {GroupRecord} */
function copyGroup(descriptor) {
  const entries = [];
  for (const { binding, resource } of descriptor.entries) {
    const { buffer, offset, size } = /** @type {GPUBufferBinding} */ (resource);
    const isRange = buffer !== undefined && !(/** @type {any} */ (resource)[Symbol.toStringTag]);
    entries.push({ binding, resource: isRange ? { buffer, offset, size } : resource });
  }
  return { entries };
}

/**
 * The dynamic offsets among the arguments of setBindGroup.
 * @param {any[]} args
 * @returns {number[]}
 */
export function copyOffsets([, , offsets = [], start, length]) {
  return Array.from(length === undefined ? offsets : offsets.subarray(start, start + length));
}

/**
 * Takes just the range that is meant: the data may be a view of a whole wasm heap.
 * @param {string} method
 * @param {any[]} args
 */
function copyArguments(method, args) {
  const [first, second, start, length] = args;
  if (method === "setBindGroup" && args.length > 2) return [first, second, copyOffsets(args)];
  if (method !== "setImmediates") return args;
  const data = second.BYTES_PER_ELEMENT
    ? second
    : new Uint8Array(second.buffer ?? second, second.byteOffset, second.byteLength);
  return [first, data.slice(start, length === undefined ? undefined : (start ?? 0) + length)];
}

/**
 * Calls `note(self, result, args)` after each call that succeeds.
 * @param {any} prototype
 * @param {string} method
 * @param {(self: any, result: any, args: any[]) => unknown} note
 */
function after(prototype, method, note) {
  patch(
    prototype,
    method,
    (original) =>
      function (...args) {
        const result = original.apply(this, args);
        try {
          note(this, result, args);
        } catch {
          // An object without a record cannot be swapped, and the page is none the worse.
        }
        return result;
      },
  );
}

export class Ledger {
  /** @type {WeakMap<Pipeline, PipelineRecord>} */
  pipelines = new WeakMap();
  /** @type {WeakMap<GPUBindGroup, GroupRecord>} */
  groups = new WeakMap();
  /** @type {WeakMap<GPURenderBundle | GPURenderBundleEncoder, BundleRecord>} */
  bundles = new WeakMap();
  /** @type {WeakMap<object, string>} */
  viewFormats = new WeakMap();

  /** Patches the prototypes, for good. */
  constructor() {
    this.#watchPipelines("createRenderPipeline");
    this.#watchPipelines("createComputePipeline");
    this.#watchBundles();
    after(GPUDevice.prototype, "createBindGroup", (_, group, args) =>
      this.groups.set(group, copyGroup(args[0])),
    );
    after(GPUTexture.prototype, "createView", (texture, view, args) =>
      this.viewFormats.set(view, args[0]?.format ?? texture.format),
    );
  }

  /** @param {string} method */
  #watchPipelines(method) {
    after(GPUDevice.prototype, method, (device, pipeline, args) =>
      this.pipelines.set(pipeline, { device, descriptor: copyDescriptor(args[0]) }),
    );
    const { pipelines } = this;
    patch(
      GPUDevice.prototype,
      `${method}Async`,
      (original) =>
        function (...args) {
          const promise = original.apply(this, args);
          try {
            const record = { device: this, descriptor: copyDescriptor(args[0]) };
            // The page gets the derived promise, so a rejection that it ignores is still reported.
            return promise.then(
              (/** @type {Pipeline} */ made) => (pipelines.set(made, record), made),
            );
          } catch {
            return promise;
          }
        },
    );
  }

  #watchBundles() {
    const { bundles } = this;
    after(GPUDevice.prototype, "createRenderBundleEncoder", (device, encoder, args) => {
      const descriptor = copyDescriptor(args[0]);
      bundles.set(encoder, { device, descriptor, commands: [], pipelines: new Set() });
    });
    const { prototype } = GPURenderBundleEncoder;
    for (const [method, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof value !== "function" || method === "constructor" || method === "finish") continue;
      after(prototype, method, (encoder, _, args) => {
        const record = bundles.get(encoder);
        record?.commands.push([method, copyArguments(method, args)]);
        if (method === "setPipeline") record?.pipelines.add(args[0]);
      });
    }
    after(prototype, "finish", (encoder, bundle) => {
      const record = bundles.get(encoder);
      if (record) bundles.set(bundle, record);
    });
  }
}
