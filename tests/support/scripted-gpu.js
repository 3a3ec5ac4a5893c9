// Gives a WebGPU page's passes and frames scripted times. SwiftShader still draws them, but its own
// times follow the machine's load, so no verdict or figure can be checked on those.
/* global GPUBufferUsage, GPUCommandEncoder, GPUDevice, GPUQueue, requestAnimationFrame */

/** Chrome floors timestamps to this, unless its developer features are on. */
export const COARSE_STEP_NS = 65536;
/** What a pass is charged for each of the OCTAVES in a pipeline that it really binds. */
export const OCTAVE_NS = 10e6;

const COSTS = {
  passNs: 100 * COARSE_STEP_NS,
  octaveNs: OCTAVE_NS,
  probeNs: 1000, // for each unit of a probe's size
  wobble: 0.002, // far under any threshold, so that chance cannot make a verdict
};

/** Runs in the page, beneath the overlay. */
function scriptPasses({ passNs, octaveNs, probeNs, wobble, stepNs }) {
  const costs = new WeakMap(); // of modules and pipelines
  const querySets = new WeakMap();
  let [nowNs, passes, probeSize] = [1e9, 0, 0];

  function observe(owner, name, after) {
    const original = owner[name];
    owner[name] = function (...args) {
      const result = original.apply(this, args);
      after(result, ...args);
      return result;
    };
  }

  const device = GPUDevice.prototype;
  observe(device, "createShaderModule", (module, { code }) =>
    costs.set(module, octaveNs * (/OCTAVES = (\d+)/.exec(code)?.[1] ?? 0)),
  );
  const price = (pipeline, { fragment }) => costs.set(pipeline, costs.get(fragment?.module));
  observe(device, "createRenderPipeline", price);
  observe(device, "createRenderPipelineAsync", (making, { fragment }) =>
    making.then((pipeline) => price(pipeline, { fragment })).catch(() => {}),
  );
  observe(GPUQueue.prototype, "writeBuffer", (_, buffer, _offset, data) => {
    if (buffer.label === "samegear probe") probeSize = data[0];
  });

  const tally = new WeakMap();
  for (const kind of ["Render", "Compute"]) {
    observe(GPUCommandEncoder.prototype, `begin${kind}Pass`, (pass, { timestampWrites } = {}) => {
      const ns = pass.label === "samegear probe" ? probeNs * probeSize : passNs;
      tally.set(pass, { ns, ...timestampWrites });
    });
    const encoder = globalThis[`GPU${kind}PassEncoder`].prototype;
    const { setPipeline, end } = encoder;
    encoder.setPipeline = function (pipeline) {
      tally.get(this).ns += costs.get(pipeline) ?? 0;
      setPipeline.call(this, pipeline);
    };
    encoder.end = function () {
      const { ns, querySet, beginningOfPassWriteIndex, endOfPassWriteIndex } = tally.get(this);
      const stamps = querySets.get(querySet)?.stamps ?? [];
      stamps[beginningOfPassWriteIndex] = BigInt(nowNs - (nowNs % stepNs));
      nowNs += Math.round(ns * (1 + wobble * Math.sin((++passes) ** 2)));
      stamps[endOfPassWriteIndex] = BigInt(nowNs - (nowNs % stepNs));
      end.call(this);
    };
  }

  const { createBuffer, createQuerySet } = device;
  device.createBuffer = function (descriptor) {
    const { usage } = descriptor;
    const more = usage & GPUBufferUsage.QUERY_RESOLVE ? GPUBufferUsage.COPY_DST : 0;
    return createBuffer.call(this, { ...descriptor, usage: usage | more });
  };
  device.createQuerySet = function (descriptor) {
    const querySet = createQuerySet.call(this, descriptor);
    querySets.set(querySet, { queue: this.queue, stamps: new BigUint64Array(descriptor.count) });
    return querySet;
  };
  const { writeBuffer } = GPUQueue.prototype;
  // The overlay submits a resolve as soon as it is encoded, so a write lands in the same place.
  GPUCommandEncoder.prototype.resolveQuerySet = (querySet, first, count, buffer, offset) => {
    const { queue, stamps } = querySets.get(querySet);
    writeBuffer.call(queue, buffer, offset, stamps, first, count);
  };
}

/** Runs in the page. Frame times have a say in a verdict, so each is made a sixtieth of a second. */
function scriptTicks() {
  const request = requestAnimationFrame;
  let realMs, toldMs;
  globalThis.requestAnimationFrame = (callback) =>
    request((tickMs) => {
      if (tickMs !== realMs) toldMs = (toldMs ?? tickMs) + 1000 / 60;
      realMs = tickMs;
      callback(toldMs);
    });
}

/** Call it before the page loads. The page must write no timestamps of its own. */
export async function scriptGpu(page, { coarse = false } = {}) {
  await page.addInitScript(scriptPasses, { ...COSTS, stepNs: coarse ? COARSE_STEP_NS : 1 });
  await page.addInitScript(scriptTicks);
}
