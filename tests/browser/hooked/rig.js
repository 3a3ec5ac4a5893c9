// Runs in a page or a worker: the hook on a real recorder, and short ways to make GPU work.
import { Frames } from "../../../clients/overlay/src/hook/frames.js";
import { installHook } from "../../../clients/overlay/src/hook/hook.js";
import { Shaders } from "../../../clients/overlay/src/hook/shaders.js";
import { Recorder } from "../../../clients/overlay/src/recorder/recorder.js";

const VERTEX = "@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {";
const TRIANGLE = `${VERTEX} return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1); }`;

export const tick = () => new Promise(requestAnimationFrame);

/** A shader that fills its target with one shade. */
export const fill = (shade, entry = "main") =>
  `${TRIANGLE} @fragment fn ${entry}() -> @location(0) vec4f { return vec4f(${shade}); }`;

export class Gpu {
  static async open(descriptor) {
    return new Gpu(await (await navigator.gpu.requestAdapter()).requestDevice(descriptor));
  }

  constructor(device) {
    this.device = device;
    this.view = this.target();
    this.plain = this.pipeline(fill(0.5));
  }

  target(size = 8) {
    const usage = GPUTextureUsage.RENDER_ATTACHMENT;
    const texture = this.device.createTexture({ size: [size, size], format: "rgba8unorm", usage });
    return texture.createView();
  }

  pipeline(code, label) {
    const module = this.device.createShaderModule({ code });
    const fragment = { module, targets: [{ format: "rgba8unorm" }] };
    return this.device.createRenderPipeline({
      label,
      layout: "auto",
      vertex: { module },
      fragment,
    });
  }

  draw(encoder, { pipelines = [this.plain], view = this.view, ...descriptor }) {
    const colorAttachments = [{ view, loadOp: "clear", storeOp: "store" }];
    const pass = encoder.beginRenderPass(Object.freeze({ ...descriptor, colorAttachments }));
    for (const pipeline of pipelines) {
      pass.setPipeline(pipeline);
      pass.draw(3);
    }
    pass.end();
  }

  /** A command buffer of passes, each a label or a descriptor. */
  encode(...passes) {
    const encoder = this.device.createCommandEncoder();
    for (const pass of passes) this.draw(encoder, pass.length ? { label: pass } : pass);
    return encoder.finish();
  }

  /** A command buffer of empty compute passes, which cost the least. */
  many(count, label) {
    const encoder = this.device.createCommandEncoder();
    for (let i = 0; i < count; i++) encoder.beginComputePass({ label }).end();
    return encoder.finish();
  }

  send(...buffers) {
    this.device.queue.submit(buffers);
  }

  submit(...passes) {
    this.send(this.encode(...passes));
  }
}

/** Records `scenario`, and gives the run's id and what the scenario returned. */
export async function record(url, scenario) {
  const parts = { recorder: new Recorder({ url }), shaders: new Shaders(), frames: new Frames() };
  const hook = installHook(parts);
  const run = parts.recorder.start();
  const result = await scenario({ ...parts, hook, Gpu, tick, fill });
  await hook.drained();
  if (!(await run.end())) throw new Error(run.link.reason);
  return { id: run.id, result };
}
