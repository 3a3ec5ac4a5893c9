// What the page is made to draw: one edition, or two by turns. Also notes how each frame went.

/** @import { Edition } from "./edition.js" */
/** @import { Twin } from "./twin.js" */

/** A shader is out of use after both: a few very slow frames, or many quick ones, prove nothing. */
const OUT_OF_USE = { frames: 8, ms: 5000 };

export class Show {
  /** How many frames were samples: they drew the edited shader, or its baseline, and were fair. */
  samples = 0;
  /** The frames since the latest sample, and when that was. */
  idleFrames = 0;
  idleSinceMs = performance.now();
  /** Called when the frame turns out to be no fair sample of its arm. */
  onSpoiled = () => {};
  /** @type {Set<GPUDevice>} those that have drawn the edited shader */
  devices = new Set();
  /**
   * A bundle for each arm, and the twins that draw in them. Null where no edit touches the bundle.
   * @type {WeakMap<GPURenderBundle, {bundles: GPURenderBundle[], twins: Set<Twin>} | null>}
   */
  replayed = new WeakMap();
  /** The idle frames in which no twin was being waited for. */
  #unusedFrames = 0;
  #drew = false;
  #spoiled = false;

  /** @param {Edition[]} editions by arm; each edits at least the shaders of the one before */
  constructor(editions) {
    this.editions = editions;
    this.arm = editions.length - 1;
    this.last = editions[this.arm];
  }

  get error() {
    return this.last.error ?? this.editions[0].error;
  }

  /** Neither the time nor the frames that the browser spends on twins are held against the page. */
  get isOutOfUse() {
    const sinceMs = Math.max(this.idleSinceMs, this.last.idleSinceMs);
    const isLong =
      this.#unusedFrames >= OUT_OF_USE.frames && performance.now() - sinceMs > OUT_OF_USE.ms;
    return isLong && this.last.pending === 0;
  }

  /** @param {Twin} twin of the last edition, whichever arm drew @param {number} arm */
  noteDraw(twin, arm) {
    if (twin.hasLatest) {
      this.#drew = true;
      this.devices.add(twin.device);
    }
    if (twin.warm || this.editions[arm] !== this.last) return;
    twin.warm = true;
    this.spoil();
  }

  spoil() {
    if (!this.#spoiled) this.onSpoiled();
    this.#spoiled = true;
  }

  /** Whether the frame that ends was a sample. */
  endFrame() {
    const isSample = this.#drew && !this.#spoiled;
    this.#drew = this.#spoiled = false;
    this.samples += Number(isSample);
    this.idleFrames = isSample ? 0 : this.idleFrames + 1;
    this.#unusedFrames = isSample || this.last.pending > 0 ? 0 : this.#unusedFrames + 1;
    if (isSample) this.idleSinceMs = performance.now();
    return isSample;
  }
}
