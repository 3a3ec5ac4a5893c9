// Picks how much work a probe does. Two runs must pick alike, or they share no probe. So the sizes
// are far apart, and the browser remembers its choice for as long as that is at all usable.

/** @import { Kind } from "./shaders.js" */

const LEAST_NS = 50_000; // well above the cost of starting a pass
const LEAST_STEPS = 12; // of a coarse clock; the daemon averages readings for the rest
const RUNG = 4;
const LEEWAY = 3; // for a remembered size: the GPU may be in another state today

/** Searches upwards, so that the search costs little more than its last reading. */
export class Sizing {
  settled = false;
  #kind;
  #key;
  #leastNs;
  #remembered;
  #passed = false;

  /**
   * @param {Kind} kind
   * @param {string} gpu
   * @param {number} stepNs of the GPU's timestamps
   */
  constructor(kind, gpu, stepNs) {
    this.#kind = kind;
    this.#key = `samegear.probe.${kind.id}.${stepNs}.${gpu}`;
    this.#leastNs = Math.max(LEAST_NS, LEAST_STEPS * stepNs);
    this.#remembered = this.#recall();
    this.size = this.#remembered || kind.leastSize;
    /** What the next reading may take. */
    this.expectedNs = this.#remembered ? RUNG * this.#leastNs : LEAST_NS;
  }

  /** @param {number} tookNs a reading at the present size */
  take(tookNs) {
    this.expectedNs = Math.max(tookNs, LEAST_NS);
    const { size } = this;
    const leastNs = this.#remembered ? this.#leastNs / LEEWAY : this.#leastNs;
    if (tookNs < leastNs && size * RUNG <= this.#kind.mostSize) {
      this.#resize(size * RUNG);
      this.expectedNs = Math.max(RUNG * tookNs, LEAST_NS);
    } else if (!this.#passed) {
      this.#passed = true; // a first use, or a reading that was interrupted, runs long
    } else if (this.#remembered && tookNs > LEEWAY * RUNG * this.#leastNs) {
      this.#resize(this.#kind.leastSize);
    } else {
      this.settled = true;
      this.#remember();
    }
  }

  /** @param {number} size */
  #resize(size) {
    this.size = size;
    this.#remembered = 0;
    this.#passed = false;
  }

  #recall() {
    try {
      const stored = Number(localStorage.getItem(this.#key));
      for (let size = this.#kind.leastSize; size <= this.#kind.mostSize; size *= RUNG)
        if (size === stored) return size;
    } catch {
      // Workers and sandboxed frames have no storage.
    }
    return 0;
  }

  #remember() {
    try {
      localStorage.setItem(this.#key, String(this.size));
    } catch {
      // The next page load searches again.
    }
  }
}
