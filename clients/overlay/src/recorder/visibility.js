// When the page was last hidden. Browsers stop or slow a hidden page's frames, so the length of a
// frame that overlaps that time says nothing about the page.

export const HIDDEN_WARNING =
  "The page was hidden for part of this run. The lengths of those frames were left out.";

export class Visibility {
  #fromNs = Infinity;
  #untilNs = -Infinity;

  /** @param {() => void} onHide */
  constructor(onHide) {
    const page = globalThis.document;
    if (page?.hidden) this.#change(true);
    page?.addEventListener("visibilitychange", () => {
      this.#change(page.hidden);
      if (page.hidden) onHide();
    });
  }

  /** Times are by performance.now(). @param {number} startNs @param {number} durationNs */
  overlaps(startNs, durationNs) {
    return startNs < this.#untilNs && startNs + durationNs > this.#fromNs;
  }

  /** @param {boolean} hidden */
  #change(hidden) {
    const nowNs = performance.now() * 1e6;
    if (hidden) this.#fromNs = nowNs;
    this.#untilNs = hidden ? Infinity : nowNs;
  }
}
