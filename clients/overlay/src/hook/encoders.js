// Follows each pass from its encoder to its submit, and gives it timestamps on the way.
import { patch } from "./patch.js";
import { Recent } from "./recent.js";

const LATE_WARNING =
  "The page made its device before the overlay loaded, so only CPU times were recorded. " +
  "Load the overlay before the page's other scripts.";

/**
 * @typedef {import("./hook.js").Hook} Hook
 * @typedef {import("./devices.js").Device} Device
 * @typedef {import("./pipelines.js").Pipeline} Pipeline
 *
 * @typedef {object} Group one debug group of an encoder
 * @property {string} name
 * @property {Group | undefined} parent
 * @property {number} awaited its passes whose readings are still to come
 * @property {number} startNs
 * @property {number} endNs
 *
 * @typedef {object} Commands an encoder, and later its command buffer
 * @property {Device} device
 * @property {Pass[]} passes
 * @property {Group | undefined} group
 */

export class Pass {
  slot = -1;
  borrowed = 0;
  isSubmitted = false;
  isSpoiled = false;
  /** @type {Pipeline[]} */
  pipelines = [];
  /** @type {(import("./targets.js").View | undefined)[]} */
  views = [];
  /** The debug groups that it opened, not counting those inside others. */
  sections = 0;
  section = "";
  depth = 0;
  /** @type {(() => void) | undefined} */
  afterEnd = undefined;

  /**
   * @param {Commands} commands
   * @param {string} label
   * @param {import("./frames.js").Frames} frames
   */
  constructor({ device, group }, label, { index, arm }) {
    this.device = device;
    this.group = group;
    this.label = label;
    this.frame = index;
    this.arm = arm;
  }

  /**
   * @param {number} startNs
   * @param {number} durationNs
   */
  deliver(startNs, durationNs) {
    this.device.record(this, startNs, durationNs);
  }
}

/**
 * A copy, since pages freeze and reuse descriptors. Members are named in case they are inherited.
 * @param {any} descriptor
 * @param {GPURenderPassTimestampWrites} timestampWrites
 */
function withWrites(descriptor, timestampWrites) {
  const { label, colorAttachments, depthStencilAttachment, occlusionQuerySet, maxDrawCount } =
    descriptor;
  const copy = {
    label,
    colorAttachments,
    depthStencilAttachment,
    occlusionQuerySet,
    maxDrawCount,
    timestampWrites,
  };
  // A spread is slow, so it is kept for members that a later WebGPU may bring.
  for (const key in descriptor) if (!(key in copy)) return { ...descriptor, ...copy };
  return copy;
}

class Encoders {
  /** By encoder, and then by command buffer. @type {Recent<Commands>} */
  #commands = new Recent();
  /** @type {Recent<Pass>} */
  #passes = new Recent();
  /** @type {WeakMap<GPURenderBundleEncoder | GPURenderBundle, Pipeline[]>} */
  #bundles = new WeakMap();
  #hook;

  /** @param {Hook} hook */
  constructor(hook) {
    this.#hook = hook;
  }

  watchCommands() {
    const hook = this.#hook;
    const encoders = GPUCommandEncoder.prototype;
    hook.observe(GPUDevice.prototype, "createCommandEncoder", (owner, encoder) => {
      const device = hook.deviceOf.get(owner);
      if (device) this.#commands.set(encoder, { device, passes: [], group: undefined });
      else hook.recorder.warn(LATE_WARNING);
    });
    hook.observe(encoders, "pushDebugGroup", (encoder, _, name) => this.#push(encoder, `${name}`));
    hook.observe(encoders, "popDebugGroup", (encoder) => {
      const commands = this.#commands.get(encoder);
      if (commands) commands.group = commands.group?.parent;
    });
    hook.observe(encoders, "finish", (encoder, buffer) => {
      const commands = this.#commands.take(encoder);
      if (commands) this.#commands.set(buffer, commands);
    });
    this.#watchBegin("beginRenderPass");
    this.#watchBegin("beginComputePass");
    this.#watchSubmit();
  }

  /** @param {GPURenderPassEncoder | GPUComputePassEncoder} passes a prototype */
  watchPasses(passes) {
    const hook = this.#hook;
    this.#watchSetPipeline(passes);
    this.#watchEnd(passes);
    hook.observe(passes, "pushDebugGroup", (encoder, _, name) => {
      const pass = this.#passes.get(encoder);
      if (pass && pass.depth++ === 0) pass.section = pass.sections++ ? "" : `${name}`;
    });
    hook.observe(passes, "popDebugGroup", (encoder) => {
      const pass = this.#passes.get(encoder);
      if (pass) pass.depth--;
    });
  }

  /**
   * The calls of every pass have wrappers of their own, which the compiler can fit to one method and
   * inline. Those of `observe` share their code with all others.
   * @param {object} prototype
   */
  #watchSetPipeline(prototype) {
    const [hook, passes] = [this.#hook, this.#passes];
    patch(
      prototype,
      "setPipeline",
      (setPipeline) =>
        function (pipeline) {
          setPipeline.apply(this, /** @type {any} */ (arguments));
          if (!hook.paused) hook.pipelines.addTo(passes.get(this)?.pipelines, pipeline);
        },
    );
  }

  /** @param {object} prototype */
  #watchEnd(prototype) {
    const [hook, passes] = [this.#hook, this.#passes];
    patch(
      prototype,
      "end",
      (end) =>
        function () {
          end.call(this);
          try {
            if (!hook.paused) passes.take(this)?.afterEnd?.();
          } catch (error) {
            hook.fault(error);
          }
        },
    );
  }

  watchBundles() {
    const hook = this.#hook;
    const bundles = this.#bundles;
    const encoders = GPURenderBundleEncoder.prototype;
    hook.observe(GPUDevice.prototype, "createRenderBundleEncoder", (_, made) =>
      bundles.set(made, []),
    );
    hook.observe(encoders, "setPipeline", (encoder, _, pipeline) =>
      hook.pipelines.addTo(bundles.get(encoder), pipeline),
    );
    hook.observe(encoders, "finish", (encoder, made) =>
      bundles.set(made, bundles.get(encoder) ?? []),
    );
    hook.observe(GPURenderPassEncoder.prototype, "executeBundles", (encoder, _, executed) => {
      const pipelines = this.#passes.get(encoder)?.pipelines;
      for (const bundle of executed)
        for (const pipeline of bundles.get(bundle) ?? []) if (pipelines) pipeline.addTo(pipelines);
    });
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {string} name
   */
  #push(encoder, name) {
    const commands = this.#commands.get(encoder);
    if (!commands) return;
    const parent = commands.group;
    commands.group = { name, parent, awaited: 0, startNs: Infinity, endNs: -Infinity };
  }

  /** @param {string} name */
  #watchBegin(name) {
    const encoders = this;
    patch(
      GPUCommandEncoder.prototype,
      name,
      (begin) =>
        function (given) {
          const descriptor = name === "beginComputePass" ? (given ?? {}) : given;
          if (typeof descriptor === "object") return encoders.#begin(this, begin, descriptor);
          return begin.apply(this, /** @type {any} */ (arguments));
        },
    );
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {import("./patch.js").Method} begin
   * @param {any} descriptor
   */
  #begin(encoder, begin, descriptor) {
    const hook = this.#hook;
    const commands = hook.paused ? undefined : this.#commands.get(encoder);
    if (!commands) return begin.call(encoder, descriptor);
    let pass, timed;
    try {
      pass = new Pass(commands, `${descriptor.label ?? ""}`, hook.frames);
      pass.views = hook.targets.viewsOf(descriptor);
      timed = this.#time(encoder, pass, descriptor);
    } catch {
      return begin.call(encoder, descriptor); // the browser will tell the page what is wrong with it
    }
    const passEncoder = begin.call(encoder, timed);
    this.#passes.set(passEncoder, pass);
    commands.passes.push(pass);
    for (let group = pass.group; group; group = group.parent) group.awaited++;
    return passEncoder;
  }

  /**
   * Gives the descriptor to begin the pass with.
   * @param {GPUCommandEncoder} encoder
   * @param {Pass} pass
   * @param {GPUComputePassDescriptor} descriptor
   */
  #time(encoder, pass, descriptor) {
    const { timer } = pass.device;
    const writes = timer?.claim(pass);
    if (!timer || !writes) return descriptor;
    if (descriptor.timestampWrites === undefined) return withWrites(descriptor, writes);

    this.#borrow(encoder, pass, timer, descriptor.timestampWrites);
    return descriptor;
  }

  /**
   * Times a pass by the page's own timestampWrites.
   * @param {GPUCommandEncoder} encoder
   * @param {Pass} pass
   * @param {import("./timer.js").PassTimer} timer
   * @param {GPUComputePassTimestampWrites} writes
   */
  #borrow(encoder, pass, timer, { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex }) {
    if (beginningOfPassWriteIndex === undefined) timer.mark(encoder, pass, 0);
    pass.afterEnd = () => {
      // A command on a finished encoder would raise an error of its own.
      if (!this.#commands.get(encoder)) return;
      if (endOfPassWriteIndex === undefined) timer.mark(encoder, pass, 1);
      else timer.borrow(encoder, pass, 1, querySet, endOfPassWriteIndex);
      if (beginningOfPassWriteIndex !== undefined)
        timer.borrow(encoder, pass, 0, querySet, beginningOfPassWriteIndex);
    };
  }

  #watchSubmit() {
    this.#hook.observe(GPUQueue.prototype, "submit", (_queue, _, buffers) => {
      for (const buffer of buffers) this.#submitted(this.#commands.take(buffer));
    });
    // An iterator can be read only once, and both the browser and we need to.
    patch(
      GPUQueue.prototype,
      "submit",
      (submit) =>
        function (...args) {
          if (args[0]?.next && args[0][Symbol.iterator]) args[0] = [...args[0]];
          return submit.apply(this, args);
        },
    );
  }

  /** @param {Commands | undefined} commands */
  #submitted(commands) {
    const { frames } = this.#hook;
    frames.submitted();
    if (!commands) return;
    for (const pass of commands.passes) {
      // In an experiment it stays with the frame that encoded it, whose arm it drew.
      if (pass.arm < 0 && frames.arm < 0) pass.frame = frames.index;
      for (const pipeline of pass.pipelines) pipeline.ranIn(frames.index);
    }
    for (const pass of commands.passes) commands.device.submitted(pass);
  }
}

/** @param {Hook} hook */
export function watchEncoders(hook) {
  const encoders = new Encoders(hook);
  encoders.watchCommands();
  encoders.watchPasses(GPURenderPassEncoder.prototype);
  encoders.watchPasses(GPUComputePassEncoder.prototype);
  encoders.watchBundles();
}
