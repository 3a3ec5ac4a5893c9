// Runs the probes while a run is recorded. Their times show the GPU's state, which no browser tells.
import { Budget } from "./budget.js";
import { Kernel } from "./kernel.js";
import { Probe } from "./probe.js";
import { KINDS } from "./shaders.js";

/** @import { Device } from "../hook/devices.js" */
/** @import { Frames } from "../hook/frames.js" */
/** @import { Hook } from "../hook/hook.js" */
/** @import { Recorder } from "../recorder/recorder.js" */
/** @typedef {{ recorder: Recorder, hook: Hook, frames: Frames }} Parts */

/** By then the hook knows which device does the work, and whether its timestamps are coarse. */
const FIRST_FRAME = 10;
const NEAR_BEST = 0.97;

/** @param {Probe[]} probes */
function costOf(probes) {
  return probes.reduce((sum, probe) => sum + probe.expectedNs, 0);
}

export class Probes {
  enabled = true;
  #parts;
  #budget = new Budget();
  /** @type {Probe[]} */
  #probes = [];
  /** @type {{ device: Device, stepNs: number } | undefined} what the probes were made for */
  #fit;
  /** @type {{ gpuNs: number } | undefined} while they are on */
  #stint;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    parts.frames.onEnd((frame) => this.#afterFrame(frame));
  }

  /** Their GPU time in the latest recording, as a fraction of the page's. */
  get share() {
    return this.#budget.share;
  }

  /** @returns {{ label: string, detail: string }} */
  state() {
    if (!this.enabled) return { label: "unknown", detail: "The probes are off." };
    if (!this.#stint) return { label: "unknown", detail: "The probes run while you record." };
    const read = this.#probes.filter(({ usualNs }) => usualNs > 0);
    if (read.length === 0) return { label: "unknown", detail: "The probes have few readings yet." };
    const speeds = read.map(({ bestNs, usualNs }) => bestNs / usualNs);
    const percent = (/** @type {number} */ speed) => `${Math.round(100 * speed)}%`;
    const each = read.map(({ kind }, i) => `${kind.id} ${percent(speeds[i])}`).join(", ");
    const slowest = Math.min(...speeds);
    return {
      label: slowest >= NEAR_BEST ? "at its best so far" : `${percent(slowest)} of its best`,
      detail: `Speed against the fastest seen on this page: ${each}.`,
    };
  }

  /** @param {number} frame */
  #afterFrame(frame) {
    const isOn = this.enabled && this.#parts.recorder.recording && frame >= FIRST_FRAME;
    const fit = this.#fit;
    const fits = fit && !fit.device.lost && fit.stepNs === fit.device.stepNs;
    if (this.#stint && !(isOn && fits)) this.#stop();
    if (!isOn) return;
    if (!fits) this.#choose();
    if (!this.#fit) return;
    const { device } = this.#fit;
    const stint = this.#stint ?? this.#start(device);
    this.#budget.earn(device.gpuNs - stint.gpuNs);
    stint.gpuNs = device.gpuNs;
    this.#run(this.#probes.filter(({ kernel }) => kernel));
  }

  /** A run has one state, so the probes go to the busiest device. */
  #choose() {
    const { hook, recorder } = this.#parts;
    const usable = hook.devices.filter(
      ({ timestamps, lost, gpuNs }) => timestamps && !lost && gpuNs,
    );
    const device = usable.sort((a, b) => b.gpuNs - a.gpuNs).at(0);
    this.#fit = device && { device, stepNs: device.stepNs };
    this.#probes = device ? KINDS.map((kind) => new Probe(recorder, device, kind)) : [];
  }

  /** @param {Device} device */
  #start({ device, gpuNs }) {
    const { hook, recorder } = this.#parts;
    const stint = (this.#stint = { gpuNs });
    this.#budget = new Budget();
    for (const probe of this.#probes) {
      Kernel.build(device, probe.kind, (calls) => hook.unhooked(calls)).then(
        (kernel) => (this.#stint === stint ? (probe.kernel = kernel) : kernel.destroy()),
        (error) => recorder.warn(`The ${probe.kind.id} probe cannot run: ${error.message}`),
      );
    }
    return stint;
  }

  #stop() {
    this.#stint = undefined;
    for (const probe of this.#probes) probe.release();
  }

  /** @param {Probe[]} probes */
  #run(probes) {
    const budget = this.#budget;
    const unsized = probes.filter(({ isSized }) => !isSized);
    for (const probe of unsized)
      if (probe.awaited === 0 && budget.affords(probe.expectedNs)) probe.read(budget);
    if (unsized.length === 0 && budget.draws(costOf(probes)))
      for (const probe of probes) probe.read(budget);
  }
}
