// Asks for timestamps on each of the page's devices, and turns their readings into samples.
import { gpuName } from "./host.js";
import { patch } from "./patch.js";
import { LOST, PassTimer } from "./timer.js";

const FEATURE = "timestamp-query";
const BUSY_WINDOW_FRAMES = 30;

/**
 * @typedef {import("./hook.js").Hook} Hook
 * @typedef {import("./encoders.js").Pass} Pass
 * @typedef {import("./encoders.js").Group} Group
 */

export class Device {
  lost = false;
  track = "";
  /** How long the page's passes have kept this GPU busy, in all and in a recent frame. */
  gpuNs = 0;
  busyNs = 0;
  /** @type {PassTimer | undefined} */
  timer;

  #hook;
  #last = { startNs: 0, endNs: 0 };
  #window = { frame: NaN, gpuNs: 0 };

  /**
   * @param {Hook} hook
   * @param {GPUDevice} device
   * @param {Partial<GPUAdapterInfo>} info
   */
  constructor(hook, device, info) {
    this.#hook = hook;
    this.device = device;
    this.info = info;
  }

  get timestamps() {
    return this.timer !== undefined;
  }

  get stepNs() {
    return this.timer?.clock.stepNs ?? 1;
  }

  /**
   * Submits one timed pass of the overlay's own.
   * @param {number} handle the series that gets the sample, or 0 for none
   * @param {(encoder: GPUCommandEncoder, writes: GPUComputePassTimestampWrites) => void} encode
   * @param {(durationNs: number) => void} [done] called later, once, with -1 if there is no reading
   */
  timeOwn(handle, encode, done) {
    const { recorder, frames } = this.#hook;
    const { index, arm } = frames;
    /** @type {import("./timer.js").Timing} */
    const timing = {
      slot: -1,
      borrowed: 0,
      frame: index,
      deliver(startNs, durationNs) {
        if (handle && durationNs !== LOST) recorder.sample(handle, index, startNs, durationNs, arm);
        done?.(durationNs);
      },
    };
    const { timer, device } = this;
    const writes = timer?.claim(timing);
    if (!timer || !writes) return queueMicrotask(() => timing.deliver(NaN, LOST));
    this.#hook.unhooked(() => {
      const encoder = device.createCommandEncoder({ label: "samegear" });
      encode(encoder, writes);
      device.queue.submit([encoder.finish()]);
    });
    timer.submitted(timing);
    if (!handle) timer.drained(); // only `done` wants it, and is waiting
  }

  /** @param {Pass} pass of the page's, just submitted */
  submitted(pass) {
    if (this.timer) this.timer.submitted(pass);
    else this.#hook.names.ofPass(pass);
  }

  /**
   * @param {Pass} pass
   * @param {number} startNs
   * @param {number} durationNs
   */
  record(pass, startNs, durationNs) {
    const { recorder, names } = this.#hook;
    recorder.sample(names.ofPass(pass), pass.frame, startNs, durationNs, pass.arm);
    const endNs = startNs + durationNs;
    if (durationNs !== LOST) this.#addBusy(pass.frame, startNs, endNs);
    // WebGPU cannot time a group, so it spans its passes. The NaN of a lost one spoils it.
    for (let group = pass.group; group; group = group.parent) {
      group.startNs = Math.min(group.startNs, startNs);
      group.endNs = Math.max(group.endNs, endNs);
      if (--group.awaited > 0) continue;
      const spanNs = Number.isNaN(group.startNs) ? LOST : group.endNs - group.startNs;
      recorder.sample(names.ofGroup(group, this), pass.frame, group.startNs, spanNs, pass.arm);
    }
  }

  /**
   * @param {number} frame
   * @param {number} startNs
   * @param {number} endNs
   */
  #addBusy(frame, startNs, endNs) {
    const frames = frame - this.#window.frame;
    if (!(frames < BUSY_WINDOW_FRAMES)) {
      this.busyNs = (this.gpuNs - this.#window.gpuNs) / frames || 0;
      this.#window = { frame, gpuNs: this.gpuNs };
    }
    const last = this.#last;
    const overlapNs = Math.min(endNs, last.endNs) - Math.max(startNs, last.startNs);
    this.gpuNs += endNs - startNs - Math.max(overlapNs, 0);
    last.startNs = overlapNs > 0 ? Math.min(startNs, last.startNs) : startNs;
    last.endNs = overlapNs > 0 ? Math.max(endNs, last.endNs) : endNs;
  }
}

/**
 * A page that found a feature it never asked for might take another path than it does for users.
 * @param {GPUSupportedFeatures} features
 */
function hideFeature(features) {
  /** @type {any} */
  const shown = new Set([...features].filter((name) => name !== FEATURE));
  for (const key of ["has", "keys", "values", "entries", "forEach", Symbol.iterator])
    Object.defineProperty(features, key, { value: shown[key].bind(shown) });
  Object.defineProperty(features, "size", { value: shown.size });
}

/**
 * @param {Hook} hook
 * @param {Device} entry
 */
function enlist({ devices, deviceOf, recorder }, entry) {
  const name = gpuName(entry.info);
  const first = devices.find(({ lost }) => !lost);
  if (!first) recorder.set("gpu", name);
  else if (gpuName(first.info) !== name)
    recorder.warn(`The page also uses the GPU "${name}". The run is filed under its first.`);
  const vacant = devices.findIndex(({ lost }) => lost);
  const place = vacant < 0 ? devices.length : vacant;
  devices[place] = entry;
  entry.track = place ? `GPU ${place + 1}` : "GPU";
  deviceOf.set(entry.device, entry).set(entry.device.queue, entry);
}

/**
 * @param {Hook} hook
 * @param {Device} entry
 */
function watchLoss({ recorder }, entry) {
  entry.device.lost.then(({ reason, message }) => {
    entry.lost = true;
    entry.timer?.close();
    if (reason !== "destroyed") recorder.warn(`The page lost its GPU device: ${message}`);
  });
}

/**
 * @param {Hook} hook
 * @param {GPUAdapter} adapter
 * @param {GPUDevice} device
 * @param {boolean} addedFeature
 */
async function adopt(hook, adapter, device, addedFeature) {
  const entry = new Device(hook, device, adapter.info ?? {});
  if (device.features.has(FEATURE)) entry.timer = await PassTimer.open(hook, device);
  if (addedFeature) hideFeature(device.features);
  if (!entry.timer)
    hook.recorder.warn("This browser or GPU gives no timestamps, so only CPU times were recorded.");
  enlist(hook, entry);
  watchLoss(hook, entry);
  hook.newDevices.call(entry);
}

/**
 * The page's request with timestamps added, and whether it lacked them.
 * @param {GPUAdapter} adapter
 * @param {GPUDeviceDescriptor | undefined} asked
 * @returns {[GPUDeviceDescriptor | undefined, boolean]}
 */
function withTimestamps(adapter, asked) {
  try {
    if (!adapter.features.has(FEATURE)) return [asked, false];
    const { label, requiredLimits, defaultQueue, requiredFeatures: wanted = [] } = asked ?? {};
    const requiredFeatures = [...wanted];
    const lacks = !requiredFeatures.includes(FEATURE);
    if (lacks) requiredFeatures.push(FEATURE);
    return [{ ...asked, label, requiredLimits, defaultQueue, requiredFeatures }, lacks];
  } catch {
    return [asked, false]; // the browser will tell the page what is wrong with it
  }
}

/** @param {Hook} hook */
export function watchDevices(hook) {
  patch(
    GPUAdapter.prototype,
    "requestDevice",
    (requestDevice) =>
      async function (asked) {
        if (hook.paused) return requestDevice.call(this, asked);
        const [descriptor, addedFeature] = withTimestamps(this, asked);
        const device = await requestDevice.call(this, descriptor);
        await adopt(hook, this, device, addedFeature).catch(hook.fault);
        return device;
      },
  );
}
