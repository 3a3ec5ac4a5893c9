// A small WebGPU page that knows nothing of samegear. Its address takes:
//   size=640    the canvas's width and height, in pixels
//   work=48     the cost of the lighting shader
//   frames=N    stop after N frames
import { FIREFLIES, LIGHTS, MOVE, TONEMAP, lighting } from "./shaders.js";

const SCENE_FORMAT = "rgba16float";
const query = new URLSearchParams(location.search);
const size = Number(query.get("size") ?? 640);
const work = Number(query.get("work") ?? 48);
const frames = Number(query.get("frames") ?? Infinity);

/** @typedef {(encoder: GPUCommandEncoder) => void} Pass */

/**
 * @param {GPUDevice} device
 * @param {GPUPipelineBase} pipeline
 * @param {GPUBindingResource[]} resources
 */
function bind(device, pipeline, resources) {
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
}

/**
 * @param {GPUDevice} device
 * @param {string} label
 * @param {string} code
 * @param {GPUColorTargetState} target
 */
function renderPipeline(device, label, code, target) {
  const module = device.createShaderModule({ label, code });
  return device.createRenderPipeline({
    label,
    layout: "auto",
    primitive: { topology: "triangle-strip" },
    vertex: { module },
    fragment: { module, targets: [target] },
  });
}

/**
 * @param {GPUCommandEncoder} encoder
 * @param {string | undefined} label
 * @param {GPUTextureView} view
 * @param {GPULoadOp} loadOp
 */
function beginPass(encoder, label, view, loadOp) {
  return encoder.beginRenderPass({ label, colorAttachments: [{ view, loadOp, storeOp: "store" }] });
}

/** @type {(device: GPUDevice, time: GPUBuffer, lights: GPUBuffer) => Pass} */
function movePass(device, time, lights) {
  const module = device.createShaderModule({ label: "move", code: MOVE });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const group = bind(device, pipeline, [{ buffer: time }, { buffer: lights }]);
  return (encoder) => {
    const pass = encoder.beginComputePass({ label: "move" });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(1);
    pass.end();
  };
}

/**
 * One triangle over the whole of a target.
 * @param {GPUDevice} device
 * @param {string | undefined} label
 * @param {GPURenderPipeline} pipeline
 * @param {GPUBindingResource} input
 * @param {() => GPUTextureView} target
 * @returns {Pass}
 */
function fullScreenPass(device, label, pipeline, input, target) {
  const group = bind(device, pipeline, [input]);
  return (encoder) => {
    const pass = beginPass(encoder, label, target(), "clear");
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.draw(3);
    pass.end();
  };
}

/** @type {(device: GPUDevice, lights: GPUBuffer, scene: GPUTextureView) => Pass} */
function firefliesPass(device, lights, scene) {
  /** @type {GPUBlendComponent} */
  const add = { operation: "add", srcFactor: "one", dstFactor: "one" };
  const pipeline = renderPipeline(device, "fireflies", FIREFLIES, {
    format: SCENE_FORMAT,
    blend: { color: add, alpha: add },
  });
  const commands = device.createRenderBundleEncoder({ colorFormats: [SCENE_FORMAT] });
  commands.setPipeline(pipeline);
  commands.setBindGroup(0, bind(device, pipeline, [{ buffer: lights }]));
  commands.draw(4, LIGHTS);
  const bundle = commands.finish();
  return (encoder) => {
    const pass = beginPass(encoder, "fireflies", scene, "load");
    pass.executeBundles([bundle]);
    pass.end();
  };
}

/** @type {(device: GPUDevice, context: GPUCanvasContext) => (frame: number) => void} */
function renderer(device, context) {
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const { UNIFORM, COPY_DST, STORAGE } = GPUBufferUsage;
  const time = device.createBuffer({ size: 4, usage: UNIFORM | COPY_DST });
  const lights = device.createBuffer({ size: 32 * LIGHTS, usage: STORAGE });
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
  const scene = device
    .createTexture({ size: [size, size], format: SCENE_FORMAT, usage })
    .createView();
  const screen = () => context.getCurrentTexture().createView();

  const lit = renderPipeline(device, "lighting", lighting(work), { format: SCENE_FORMAT });
  const toned = renderPipeline(device, "tonemap", TONEMAP, { format });
  const move = movePass(device, time, lights);
  const light = fullScreenPass(device, "lighting", lit, { buffer: lights }, () => scene);
  const fireflies = firefliesPass(device, lights, scene);
  // Most engines leave their passes unlabelled, as this one is.
  const tonemap = fullScreenPass(device, undefined, toned, scene, screen);

  return (frame) => {
    device.queue.writeBuffer(time, 0, Float32Array.of(frame / 60));
    const encoder = device.createCommandEncoder();
    move(encoder);
    encoder.pushDebugGroup("scene");
    light(encoder);
    fireflies(encoder);
    encoder.popDebugGroup();
    tonemap(encoder);
    device.queue.submit([encoder.finish()]);
  };
}

async function main() {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  canvas.width = canvas.height = size;
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  const context = canvas.getContext("webgpu");
  if (!device || !context) throw new Error("This browser offers no WebGPU.");
  const draw = renderer(device, context);
  let frame = 0;
  requestAnimationFrame(function onFrame() {
    draw(frame++);
    if (frame < frames) requestAnimationFrame(onFrame);
    else device.queue.onSubmittedWorkDone().then(() => (document.body.dataset.done = "true"));
  });
}

main().catch((error) => document.querySelector("p")?.append(error.message));
