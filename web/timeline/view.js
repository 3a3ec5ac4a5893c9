// The stretch of time that the flame chart shows. It sends "change" whenever that moves.

const LEAST_SPAN_NS = 100;

export class View extends EventTarget {
  /**
   * @param {{ from: number, to: number }} shown
   * @param {{ from: number, to: number }} whole the run, which the view never leaves far behind
   */
  constructor(shown, whole) {
    super();
    const margin = Math.max(LEAST_SPAN_NS, 0.02 * (whole.to - whole.from));
    this.limits = { from: whole.from - margin, to: whole.to + margin };
    this.from = shown.from;
    this.to = Math.max(shown.to, shown.from + LEAST_SPAN_NS);
  }

  get span() {
    return this.to - this.from;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const { limits } = this;
    const span = Math.min(limits.to - limits.from, Math.max(LEAST_SPAN_NS, to - from));
    this.from = Math.max(limits.from, Math.min(limits.to - span, from));
    this.to = this.from + span;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {number} factor under 1 zooms in
   * @param {number} anchor the place that stays put, from 0 at the left to 1 at the right
   */
  zoom(factor, anchor) {
    const span = Math.max(LEAST_SPAN_NS, this.span * factor);
    const from = this.from + anchor * (this.span - span);
    this.show(from, from + span);
  }

  /** @param {number} widths */
  pan(widths) {
    this.show(this.from + widths * this.span, this.to + widths * this.span);
  }

  /**
   * Shows a slice with some of its surroundings.
   * @param {number} start
   * @param {number} length
   * @param {number} margin in lengths
   */
  fit(start, length, margin) {
    this.show(start - margin * length, start + (1 + margin) * length);
  }
}
