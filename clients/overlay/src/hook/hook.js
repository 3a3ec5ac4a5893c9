// Watches a page's WebGPU calls, and hands what they cost to the recorder.
import { CpuTimes } from "./cpu.js";
import { watchDevices } from "./devices.js";
import { watchEncoders } from "./encoders.js";
import { describeHost } from "./host.js";
import { Names } from "./names.js";
import { Listeners, patch } from "./patch.js";
import { Pipelines } from "./pipelines.js";
import { Targets } from "./targets.js";

/**
 * @typedef {import("./devices.js").Device} Device
 * @typedef {object} Parts
 * @property {import("../recorder/recorder.js").Recorder} recorder
 * @property {import("./shaders.js").Shaders} shaders
 * @property {import("./frames.js").Frames} frames
 */

export class Hook {
  /** @type {Device[]} A lost device stays until a new one takes its place and its track. */
  devices = [];
  /** @type {WeakMap<GPUDevice | GPUQueue, Device>} */
  deviceOf = new WeakMap();
  /** Whether the calls being made are the overlay's own. */
  paused = false;

  /** A fault of ours ends up in the run's warnings, never in the page. @param {unknown} error */
  fault = (error) => this.recorder.warn(`The overlay failed to record a call: ${error}`);
  newDevices = new Listeners(this.fault);

  /** @param {Parts} parts */
  constructor({ recorder, shaders, frames }) {
    this.recorder = recorder;
    this.shaders = shaders;
    this.frames = frames;
    frames.onFault = this.fault;
    this.cpu = new CpuTimes(this);
    this.pipelines = new Pipelines(this);
    this.targets = new Targets(this);
    this.names = new Names(recorder, this.targets);
  }

  /** @param {(device: Device) => void} callback also hears of the devices that exist already */
  onDevice(callback) {
    for (const device of this.devices) if (!device.lost) callback(device);
    return this.newDevices.add(callback);
  }

  /**
   * Leaves out the WebGPU calls that `work` makes before it returns.
   * @template T
   * @param {() => T} work
   */
  unhooked(work) {
    const { paused } = this;
    this.paused = true;
    try {
      return work();
    } finally {
      this.paused = paused;
    }
  }

  /** Resolves once every reading submitted so far has been delivered or lost. */
  async drained() {
    await Promise.all(this.devices.map((device) => device.timer?.drained()));
  }

  /**
   * What says where a frame's time goes: handles of series, 0 or left out until they are seen, and
   * the time for which the busiest GPU worked in a recent frame, with overlap counted once.
   */
  summary() {
    const busy = this.devices.filter(({ lost }) => !lost).map(({ busyNs }) => busyNs);
    return { ...this.cpu.handles(), gpuBusyNs: Math.max(0, ...busy) };
  }

  /**
   * Tells `after` of each call of a method that the page makes and that does not throw.
   * @param {any} owner
   * @param {string} name
   * @param {(self: any, result: any, first: any) => void} after
   */
  observe(owner, name, after) {
    const hook = this;
    patch(
      owner,
      name,
      (original) =>
        function (...args) {
          const result = original.apply(this, args);
          try {
            if (!hook.paused) after(this, result, args[0]);
          } catch (error) {
            hook.fault(error);
          }
          return result;
        },
    );
  }
}

/**
 * Call it once, before the page asks for a device. Without WebGPU it patches nothing.
 * @param {Parts} parts
 */
export function installHook(parts) {
  const hook = new Hook(parts);
  describeHost(parts.recorder);
  if (!globalThis.GPUDevice) return hook;
  watchDevices(hook);
  // The timers go on first, so that they time the browser's work and none of ours.
  hook.cpu.watch();
  hook.pipelines.watch();
  hook.targets.watch();
  watchEncoders(hook);
  return hook;
}
