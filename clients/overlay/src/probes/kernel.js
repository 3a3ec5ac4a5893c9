// A probe's objects on one device. Make every call with the hook turned aside.
import { MEMORY_KIB } from "./shaders.js";

/** @import { Kind } from "./shaders.js" */

const LABEL = "samegear probe";
const SINK_BYTES = 128;

export class Kernel {
  #device;
  #kind;
  #pipeline;
  #buffers;
  #group;
  #work = new Uint32Array(2);

  /**
   * Rejects if the device has no room for it. The page's own error handlers never hear of that.
   * @param {GPUDevice} device
   * @param {Kind} kind
   * @param {<T>(calls: () => T) => T} unhooked
   */
  static async build(device, kind, unhooked) {
    const pipeline = await unhooked(() => {
      const module = device.createShaderModule({ label: LABEL, code: kind.source });
      return device.createComputePipelineAsync({
        label: LABEL,
        layout: "auto",
        compute: { module },
      });
    });
    device.pushErrorScope("out-of-memory");
    device.pushErrorScope("validation");
    const kernel = unhooked(() => new Kernel(device, kind, pipeline));
    const [invalid, full] = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
    const error = full ?? invalid;
    if (!error) return kernel;
    kernel.destroy();
    throw new Error(error.message);
  }

  /**
   * @param {GPUDevice} device
   * @param {Kind} kind
   * @param {GPUComputePipeline} pipeline
   */
  constructor(device, kind, pipeline) {
    const { UNIFORM, COPY_DST, STORAGE } = GPUBufferUsage;
    this.#device = device;
    this.#kind = kind;
    this.#pipeline = pipeline;
    this.#buffers = [
      { size: this.#work.byteLength, usage: UNIFORM | COPY_DST },
      { size: SINK_BYTES, usage: STORAGE },
      ...(kind.readsMemory ? [{ size: MEMORY_KIB * 1024, usage: STORAGE }] : []),
    ].map((buffer) => device.createBuffer({ label: LABEL, ...buffer }));
    this.#group = device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: this.#buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
    });
    // A new buffer is zeroed at its first use, which must not be within a reading.
    const encoder = device.createCommandEncoder({ label: LABEL });
    this.encode(encoder, kind.leastSize);
    device.queue.submit([encoder.finish()]);
  }

  /**
   * @param {GPUCommandEncoder} encoder which must be submitted before the next call
   * @param {number} size
   * @param {GPUComputePassTimestampWrites} [timestampWrites]
   */
  encode(encoder, size, timestampWrites) {
    const [lastSize, lastFirst] = this.#work;
    this.#work.set([size, (lastFirst + lastSize) % MEMORY_KIB]);
    this.#device.queue.writeBuffer(this.#buffers[0], 0, this.#work);
    const pass = encoder.beginComputePass({ label: LABEL, timestampWrites });
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, this.#group);
    pass.dispatchWorkgroups(this.#kind.groups(size));
    pass.end();
  }

  destroy() {
    for (const buffer of this.#buffers) buffer.destroy();
  }
}
