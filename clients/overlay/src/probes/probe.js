// One probe on one device: finds its size, then takes readings and keeps the latest.
import { Sizing } from "./sizing.js";

/** @import { Device } from "../hook/devices.js" */
/** @import { Recorder } from "../recorder/recorder.js" */
/** @import { Kernel } from "./kernel.js" */
/** @import { Kind } from "./shaders.js" */

const RECENT = 5;

export class Probe {
  /** @type {Kernel | undefined} only while recording, since one holds much memory */
  kernel;
  /** Readings that the GPU has yet to give. */
  awaited = 0;
  /** The median of the latest readings, and the least that it has been. NaN until known. */
  usualNs = NaN;
  bestNs = NaN;

  #recorder;
  #device;
  #sizing;
  #handle = 0;
  /** @type {number[]} */
  #recent = [];

  /**
   * @param {Recorder} recorder
   * @param {Device} device
   * @param {Kind} kind
   */
  constructor(recorder, device, kind) {
    this.#recorder = recorder;
    this.#device = device;
    this.kind = kind;
    const { vendor, architecture } = device.info;
    this.#sizing = new Sizing(kind, `${vendor} ${architecture}`, device.stepNs);
  }

  get isSized() {
    return this.#sizing.settled;
  }

  get expectedNs() {
    return this.usualNs || this.#sizing.expectedNs;
  }

  /** @param {{ spentNs: number }} budget is charged the expected cost now, and the rest later */
  read(budget) {
    const { kernel, expectedNs, isSized } = this;
    const { size } = this.#sizing;
    if (!kernel) return;
    budget.spentNs += expectedNs;
    this.awaited++;
    this.#device.timeOwn(
      isSized ? this.#series() : 0,
      (encoder, writes) => kernel.encode(encoder, size, writes),
      (tookNs) => {
        this.awaited--;
        if (tookNs < 0) return;
        budget.spentNs += tookNs - expectedNs;
        if (isSized) this.#note(tookNs);
        else this.#sizing.take(tookNs);
      },
    );
  }

  release() {
    this.kernel?.destroy();
    this.kernel = undefined;
  }

  #series() {
    const name = this.kind.name(this.#sizing.size);
    const { track } = this.#device;
    return (this.#handle ||= this.#recorder.series({ name, kind: "probe", track, ownClock: true }));
  }

  /** @param {number} tookNs */
  #note(tookNs) {
    this.#recent = [...this.#recent.slice(1 - RECENT), tookNs];
    if (this.#recent.length < RECENT) return;
    this.usualNs = [...this.#recent].sort((a, b) => a - b)[RECENT >> 1];
    if (!(this.bestNs <= this.usualNs)) this.bestNs = this.usualNs;
  }
}
