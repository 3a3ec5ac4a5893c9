// Runs in the page: draws one pixel in each frame, and tells which colour each frame had.
const FORMAT = "rgba8unorm";
const { COPY_DST, MAP_READ, STORAGE, UNIFORM } = GPUBufferUsage;
const NAMES = { "255,0,0": "r", "0,255,0": "g", "0,0,255": "b", "255,255,255": "w" };

export const RED = "vec4f(1, 0, 0, 1)";
export const GREEN = "vec4f(0, 1, 0, 1)";
export const BLUE = "vec4f(0, 0, 1, 1)";
export const device = await (await navigator.gpu.requestAdapter()).requestDevice();
/** Every error that the page can learn of. */
export const errors = [];
device.onuncapturederror = ({ error }) => errors.push(error.message);

/** A shader that fills the target with `colour`. `globals` start at its line 1. */
export const wgsl = (colour, globals = "") => `${globals}
@vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(f32(i & 1u), f32(i >> 1u)) * 4 - 1, 0, 1);
}
@fragment fn fragment() -> @location(0) vec4f { return ${colour}; }`;

export const uniform = (name, group, binding, type = "vec4f") =>
  `@group(${group}) @binding(${binding}) var<uniform> ${name}: ${type};\n`;

export function descriptorOf(label, code, layout = "auto") {
  const module = device.createShaderModule({ label, code });
  return { layout, vertex: { module }, fragment: { module, targets: [{ format: FORMAT }] } };
}

export const pipelineOf = (...given) => device.createRenderPipeline(descriptorOf(...given));

export function bufferOf(...floats) {
  const usage = UNIFORM | STORAGE | COPY_DST;
  const buffer = device.createBuffer({ size: 4 * floats.length, usage });
  device.queue.writeBuffer(buffer, 0, new Float32Array(floats));
  return buffer;
}

export function groupOf(pipeline, index, ...resources) {
  const entries = resources.map((one, binding) => ({
    binding,
    resource: one instanceof GPUBuffer ? { buffer: one } : one,
  }));
  return device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries });
}

export function draw(encoder, pipeline, ...groups) {
  encoder.setPipeline(pipeline);
  groups.forEach((group, index) => encoder.setBindGroup(index, group));
  encoder.draw(3);
}

export function bundleOf(encode) {
  const encoder = device.createRenderBundleEncoder({ colorFormats: [FORMAT] });
  encode(encoder);
  return encoder.finish();
}

const target = device.createTexture({
  size: [1, 1],
  format: FORMAT,
  usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
});
let scene;
let watcher;

async function colourIn(buffer) {
  await buffer.mapAsync(GPUMapMode.READ);
  return NAMES[new Uint8Array(buffer.getMappedRange(), 0, 3).join()] ?? "?";
}

function drawFrame() {
  requestAnimationFrame(drawFrame);
  device.pushErrorScope("validation");
  const encoder = device.createCommandEncoder();
  scene.before?.(encoder);
  const colorAttachments = [{ view: target.createView(), loadOp: "clear", storeOp: "store" }];
  const pass = encoder.beginRenderPass({ label: "paint", colorAttachments });
  scene.paint(pass);
  pass.end();
  const buffer = watcher && device.createBuffer({ size: 4, usage: COPY_DST | MAP_READ });
  if (buffer) encoder.copyTextureToBuffer({ texture: target }, { buffer }, [1, 1]);
  device.queue.submit([encoder.finish()]);
  const scope = device.popErrorScope().catch(() => null); // it rejects after a GPU crash
  scope.then((error) => error && errors.push(error.message));
  watcher?.(colourIn(buffer));
}

/** From now on each frame calls `before(encoder)` and then `paint(pass)`. */
export function play(paint, before) {
  if (!scene) requestAnimationFrame(drawFrame);
  scene = { paint, before };
}

/** The next frames' colours, a letter for each. */
export async function colours(count) {
  const letters = [];
  await new Promise((resolve) => {
    watcher = (letter) => letters.push(letter) === count && resolve((watcher = undefined));
  });
  return (await Promise.all(letters)).join("");
}

/** The letters among the next frames: enough of them to hold a whole block of an experiment. */
export const palette = async () => [...new Set(await colours(8))].sort().join("");

/** The palette while `source` is tried. */
export async function paletteWith(name, source) {
  const experiment = await globalThis.samegear.swap(name, source);
  const seen = await palette();
  await experiment.stop();
  return seen;
}

/** Why `source` cannot be tried. */
export const refusalOf = (name, source, options) =>
  globalThis.samegear.swap(name, source, options).then(
    () => ({ message: "it was accepted" }),
    ({ message, messages }) => ({ message, ...messages?.[0] }),
  );
