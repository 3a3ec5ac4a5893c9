// Reads a device's raw timestamps, and tells the good ones from the rest.

/** Chrome floors timestamps to this, unless its developer features are on. */
const COARSE_STEP_NS = 65536;
/** An exact clock gives this many multiples of the step in a row once in 2^64 tries. */
const STAMPS_TO_TRUST_THE_STEP = 4;
const WORD = 2 ** 32;

export class GpuClock {
  stepNs = 1;

  #coarseStamps = 0;
  #isExact = false;
  #originHigh = NaN;
  #offsetNs = 0;
  #previous;
  #onCoarse;

  /**
   * @param {number} places how many timestamps the results hold
   * @param {() => void} onCoarse
   */
  constructor(places, onCoarse) {
    this.#previous = new Uint32Array(2 * places);
    this.#onCoarse = onCoarse;
  }

  /**
   * A timestamp in nanoseconds, or NaN if the GPU did not write it: it is then 0, or still what
   * that place held the last time, as after a submit that failed validation.
   * @param {number} place
   * @param {number} low
   * @param {number} high
   */
  read(place, low, high) {
    const previous = this.#previous;
    const isStale = previous[2 * place] === low && previous[2 * place + 1] === high;
    if (isStale || (low === 0 && high === 0)) return NaN;
    previous[2 * place] = low;
    previous[2 * place + 1] = high;
    if (!this.#isExact) this.#learnStep(low);
    if (Number.isNaN(this.#originHigh)) this.#start(low, high);
    const timeNs = (high - this.#originHigh) * WORD + low + this.#offsetNs;
    return Number.isSafeInteger(timeNs) ? timeNs : NaN;
  }

  /**
   * Raw values are too large for a Number. Counting from about now also keeps the work of a device
   * from seeming to overlap that of the one it replaced.
   * @param {number} low
   * @param {number} high
   */
  #start(low, high) {
    this.#originHigh = high;
    this.#offsetNs = Math.round((performance.now() * 1e6) / COARSE_STEP_NS) * COARSE_STEP_NS - low;
  }

  /** @param {number} low */
  #learnStep(low) {
    if (low % COARSE_STEP_NS) {
      this.#isExact = true;
      this.stepNs = 1;
    } else if (++this.#coarseStamps === STAMPS_TO_TRUST_THE_STEP) {
      this.stepNs = COARSE_STEP_NS;
      this.#onCoarse();
    }
  }
}
