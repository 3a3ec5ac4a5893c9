// A part of the page that is drawn from the daemon's replies, with its loading and error states.
import { failure } from "../ui/notice.js";
import { fill, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * The life of one drawing. `signal` ends when it is replaced, which cancels its requests and frees
 * its charts. `pending` holds the drawings of the regions inside it.
 * @typedef {{ signal: AbortSignal, pending: Promise<unknown>[] }} Scope
 * @typedef {(scope: Scope) => Promise<Child> | Child} Drawing
 */

export class Region {
  /** @type {AbortController | undefined} */
  #shown;
  /** @type {AbortController | undefined} */
  #coming;

  /**
   * @param {Scope | null} outer
   * @param {HTMLElement} [node]
   */
  constructor(outer, node = h("div")) {
    this.outer = outer;
    this.node = node;
    node.classList.add("region");
    outer?.signal.addEventListener("abort", () => this.#end());
  }

  #end() {
    this.#shown?.abort();
    this.#coming?.abort();
    this.#shown = undefined;
  }

  clear() {
    this.#end();
    fill(this.node);
  }

  /**
   * What is on show stays until its replacement is whole, so nothing flickers. An empty region
   * shows each part as it comes. Gives false if a later call overtook this one.
   * @param {Drawing} drawing
   * @param {{ quiet?: boolean }} [options] `quiet` shows no sign of loading
   */
  show(drawing, { quiet = false } = {}) {
    if (this.#coming !== this.#shown) this.#coming?.abort();
    this.#coming = new AbortController();
    if (this.outer?.signal.aborted) this.#coming.abort();
    if (!quiet) this.node.ariaBusy = "true";
    const done = this.#draw(drawing, this.#coming);
    this.outer?.pending.push(done);
    return done;
  }

  /**
   * @param {Drawing} drawing
   * @param {AbortController} life
   */
  async #draw(drawing, life) {
    /** @type {Scope} */
    const scope = { signal: life.signal, pending: [] };
    let content;
    try {
      content = await drawing(scope);
      while (this.#shown && scope.pending.length > 0) await scope.pending.pop();
    } catch (error) {
      if (!life.signal.aborted) content = failure(error, () => this.show(drawing));
    }
    if (life.signal.aborted) return false;
    this.#shown?.abort();
    this.#shown = life;
    fill(this.node, content);
    this.node.ariaBusy = null;
    while (scope.pending.length > 0 && this.outer) await scope.pending.pop();
    return true;
  }
}

/**
 * An element that fills itself in when `drawing` is done.
 * @param {Scope} scope
 * @param {Drawing} drawing
 * @param {HTMLElement} [node]
 */
export function later(scope, drawing, node) {
  const region = new Region(scope, node);
  region.show(drawing);
  return region.node;
}
