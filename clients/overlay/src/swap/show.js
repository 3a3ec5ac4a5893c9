// What the page is made to draw: one edition, or two by turns. Also notes how each frame went.

/** @import { Edition } from "./edition.js" */
/** @import { Twin } from "./twin.js" */

export class Show {
  /** Called when the frame turns out to be no fair sample of its arm. */
  onSpoiled = () => {};
  /** @type {Set<GPUDevice>} those that have drawn the edited shader */
  devices = new Set();
  /**
   * A bundle for each arm, and the twins that draw in them. Null where no edit touches the bundle.
   * @type {WeakMap<GPURenderBundle, {bundles: GPURenderBundle[], twins: Set<Twin>} | null>}
   */
  replayed = new WeakMap();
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

  /** Whether the frame that ends drew the edited shader, or its baseline, and was fair. */
  endFrame() {
    const isSample = this.#drew && !this.#spoiled;
    this.#drew = this.#spoiled = false;
    return isSample;
  }
}
