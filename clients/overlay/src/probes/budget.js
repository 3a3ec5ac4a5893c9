// Decides in which frames the probes run: at random, so that they cannot fall in step with work
// that recurs, and never on credit, so that their share holds for a run of any length.

const MOST_SHARE = 0.018; // of the page's GPU time; the rest of 2% covers a probe that runs long
const USUAL_SHARE = 0.016;
const MOST_CHANCE = 0.5;
const SMOOTHING = 1 / 32; // or probes would follow each heavy frame

export class Budget {
  pageNs = 0;
  spentNs = 0;
  #frames = 0;
  #frameNs = 0;
  #random;

  constructor(random = Math.random) {
    this.#random = random;
  }

  /** The probes' time so far, as a fraction of the page's. */
  get share() {
    return this.pageNs ? this.spentNs / this.pageNs : 0;
  }

  /** @param {number} pageNs the page's GPU time since the last frame */
  earn(pageNs) {
    this.pageNs += pageNs;
    this.#frameNs += (pageNs - this.#frameNs) * Math.max(SMOOTHING, 1 / ++this.#frames);
  }

  /** @param {number} costNs */
  affords(costNs) {
    return this.spentNs + costNs <= MOST_SHARE * this.pageNs;
  }

  /**
   * Whether probes that take `costNs` run in this frame.
   * @param {number} costNs
   */
  draws(costNs) {
    const chance = Math.min(MOST_CHANCE, (USUAL_SHARE * this.#frameNs) / costNs);
    return this.affords(costNs) && this.#random() < chance;
  }
}
